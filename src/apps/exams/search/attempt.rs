//! Judges a move and makes it. Most moves fail on their cost in time alone, so rooms and rare rules
//! are looked at only for the few that do not.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::graph::FORBIDDEN;
use super::moves::{Mover, Wish};

impl Mover<'_> {
    /// `cost` is what the steps add, leaving rooms and days of three aside.
    #[inline(always)]
    pub(super) fn attempt(&mut self, cost: i64, wish: Wish) {
        let graph = self.state.graph;
        let mut saving = 0;
        if !graph.sittings.is_empty() && cost > self.allowance && cost < FORBIDDEN / 2 {
            let sittings = self.steps.iter().flat_map(|step| graph.units[step.0].sittings.clone());
            saving = sittings.map(|sitting| self.state.rooms.possible_saving(sitting)).sum();
        }
        if cost - saving <= self.allowance
            && self.keeps_rules()
            && self.change_rooms_and_days(self.allowance - cost, wish)
        {
            for &(unit, to) in &self.steps {
                if to != self.state.periods[unit] {
                    self.state.shift(unit, to);
                }
            }
        }
    }

    /// Checks what the moves do not ensure: allowed periods, orders, and periods that overlap.
    fn keeps_rules(&mut self) -> bool {
        let graph = self.state.graph;
        let periods = &mut self.state.periods;
        self.steps.iter_mut().for_each(|(unit, to)| std::mem::swap(&mut periods[*unit], to));
        let is_kept = self.steps.iter().all(|&(unit, _)| {
            let own = &graph.units[unit];
            let period = periods[unit];
            let clashes = |other: usize| {
                graph.overlaps[period].contains(&periods[other])
                    && graph.clash([unit, other], [period, periods[other]])
            };
            graph.period_cost(unit, period) < FORBIDDEN
                && own
                    .orders
                    .iter()
                    .all(|order| graph.keeps_order(order, period, periods[order.other]))
                && (graph.overlaps[period].is_empty()
                    || !own.neighbours.iter().any(|pair| clashes(pair.0 as usize)))
        });
        self.steps.iter_mut().for_each(|(unit, to)| std::mem::swap(&mut periods[*unit], to));
        is_kept
    }

    /// Seats the moved units and counts their days, unless that adds more than `allowance`.
    fn change_rooms_and_days(&mut self, allowance: i64, wish: Wish) -> bool {
        let graph = self.state.graph;
        let rooms = &mut self.state.rooms;
        let limit = rooms.cost + allowance;
        self.seatings.clear();
        for &(unit, to) in &self.steps {
            for sitting in graph.units[unit].sittings.clone() {
                let wishes = match wish {
                    Wish::Room(wisher, room) if wisher == sitting => [(room, i32::MAX)].into(),
                    Wish::SameRooms => rooms.seatings[sitting]
                        .shares
                        .iter()
                        .map(|share| (share.room, share.count))
                        .collect(),
                    _ => SmallVec::new(),
                };
                self.seatings.push((sitting, to, wishes));
                rooms.lift(sitting);
            }
        }
        self.seatings.sort_unstable_by_key(|(sitting, _, wishes)| {
            (wishes.is_empty(), Reverse(graph.sittings[*sitting].size))
        });
        let mut is_accepted = self.seatings.iter().all(|(sitting, to, wishes)| {
            rooms.seat(*sitting, *to, wishes.iter().copied()) && rooms.cost <= limit
        });
        if is_accepted && !graph.cohort_costs.is_empty() {
            is_accepted = self.count_days(1) + self.state.rooms.cost <= limit;
            if !is_accepted {
                self.count_days(-1);
            }
        }
        if is_accepted {
            self.state.rooms.keep()
        } else {
            self.state.rooms.undo()
        }
        is_accepted
    }

    /// Counts the steps into the loads by day (`sign` 1) or out again. Returns the added cost.
    fn count_days(&mut self, sign: i8) -> i64 {
        let days = &self.state.graph.days;
        let state = &mut self.state;
        let change = |&(unit, to): &(usize, usize)| match state.periods[unit] {
            from if days[from] == days[to] => 0,
            from => state.count_day(unit, from, -sign) + state.count_day(unit, to, sign),
        };
        self.steps.iter().map(change).sum()
    }
}
