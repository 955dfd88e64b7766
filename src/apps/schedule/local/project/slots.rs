//! What is left of each resource over time, as one byte for each unit of time. A vector then tests
//! 64 starts at once, which is many times faster than `Steps` where the numbers are small enough.

use fearless_simd::{prelude::*, u8x64};

use super::serial::Profile;
use crate::schedule::problem::Problem;

const BLOCK: usize = 64;
/// Resources are handled this many at a time, so that the inner loops have no branch.
const GROUP: usize = 4;
const MAX_GROUPS: usize = 16;

/// The free amounts of a group of resources, during a block of time.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Free([[u8; BLOCK]; GROUP]);

pub struct Slots {
    /// By group: a block in which nothing is booked.
    unused: Vec<Free>,
    /// By block, then by group. It grows with the schedule.
    free: Vec<Free>,
    /// By task, then by group.
    demands: Vec<[u8; GROUP]>,
    durations: Vec<u8>,
    /// By task: shifts that turn "free at this time" into "free from here for the whole duration".
    shifts: Vec<[u8; 6]>,
    shifts_needed: usize,
}

impl Slots {
    /// `None` if a duration or a capacity is too large, or the resources too many.
    pub fn new(problem: &Problem) -> Option<Self> {
        let groups =
            Some(problem.resources.len().div_ceil(GROUP).max(1)).filter(|&g| g <= MAX_GROUPS)?;
        let mut unused = vec![Free([[0; BLOCK]; GROUP]); groups];
        for (index, resource) in problem.resources.iter().enumerate() {
            unused[index / GROUP].0[index % GROUP].fill(resource.capacity.try_into().ok()?);
        }
        let (mut demands, mut durations) = (vec![[0; GROUP]; groups * problem.tasks.len()], vec![]);
        for (task, own) in problem.tasks.iter().zip(demands.chunks_mut(groups)) {
            let mode = &task.modes[0];
            durations.push((mode.duration <= BLOCK as i64).then_some(mode.duration as u8)?);
            for &(resource, amount) in mode.held() {
                own[resource / GROUP][resource % GROUP] = amount.try_into().ok()?;
            }
        }
        let doubling = |&duration: &u8| {
            std::array::from_fn(|step| duration.saturating_sub(1 << step).min(1 << step))
        };
        let shifts = durations.iter().map(doubling).collect();
        let shifts_needed = durations.iter().max()?.next_power_of_two().ilog2() as usize;
        Some(Slots { free: unused.repeat(2), unused, demands, durations, shifts, shifts_needed })
    }

    /// Makes sure that a block and the next one exist.
    #[inline(always)]
    fn reach(&mut self, block: usize) {
        while self.free.len() < (block + 2) * self.unused.len() {
            self.free.extend_from_slice(&self.unused);
        }
    }

    /// The times of a block at which every resource has room for a task.
    #[inline(always)]
    fn room<S: Simd>(&self, simd: S, task: usize, block: usize) -> u64 {
        let groups = self.unused.len();
        let mut room = u64::MAX;
        for group in 0..groups {
            let free = &self.free[block * groups + group].0;
            let demands = &self.demands[task * groups + group];
            let mut lacking = u8x64::splat(simd, 0);
            for r in 0..GROUP {
                lacking |= u8x64::splat(simd, demands[r])
                    .saturating_sub(u8x64::load_array_ref(simd, &free[r]));
            }
            room &= lacking.simd_eq(0).to_bitmask();
        }
        room
    }

    /// Books the part of a task that falls in a block, from which `offset` is counted.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, task: usize, block: usize, offset: u8) {
        let groups = self.unused.len();
        let times = u8x64::from_fn(simd, |time| time as u8);
        let is_during = (times - offset).simd_lt(self.durations[task]);
        for group in 0..groups {
            let free = &mut self.free[block * groups + group].0;
            let demands = &self.demands[task * groups + group];
            for r in 0..GROUP {
                let before = u8x64::load_array_ref(simd, &free[r]);
                is_during.select(before - demands[r], before).store_array(&mut free[r]);
            }
        }
    }
}

impl Profile for Slots {
    fn clear(&mut self) {
        self.free
            .chunks_mut(self.unused.len())
            .for_each(|block| block.copy_from_slice(&self.unused));
    }

    #[inline(always)]
    fn book<S: Simd>(&mut self, simd: S, task: usize, earliest: i64, work: &mut usize) -> i64 {
        let mut block = earliest as usize / BLOCK;
        self.reach(block);
        let mut room = self.room(simd, task, block) & u64::MAX << (earliest as usize % BLOCK);
        let start = loop {
            *work += 6 * self.unused.len();
            let next = self.room(simd, task, block + 1);
            let both = u128::from(next) << BLOCK | u128::from(room);
            let shifts = &self.shifts[task][..self.shifts_needed];
            let starts = shifts.iter().fold(both, |starts, shift| starts & starts >> (shift % 64));
            if starts != 0 {
                break block * BLOCK + starts.trailing_zeros() as usize;
            }
            (block, room) = (block + 1, next);
            self.reach(block);
        };
        let block = start / BLOCK;
        let offset = (start % BLOCK) as u8;
        self.reach(block);
        self.take(simd, task, block, offset);
        self.take(simd, task, block + 1, offset.wrapping_sub(BLOCK as u8));
        start as i64
    }
}
