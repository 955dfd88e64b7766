//! Which exams share students, and large sets of exams that all do.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::problem::Problem;
use super::weights::Cost;

const SEEDS: usize = 300;

/// For each exam, every other that shares students with it, and how many.
pub type Shared = Vec<Vec<(u32, i32)>>;

impl Problem {
    pub fn shared_students(&self) -> Shared {
        let (mut counts, mut met) = (vec![0; self.exams.len()], vec![]);
        let of_exam = |exam: usize| {
            let taken = self.exams[exam]
                .students
                .iter()
                .flat_map(|&student| &self.students[student as usize].exams);
            for &other in taken.filter(|&&other| other as usize != exam) {
                met.extend((counts[other as usize] == 0).then_some(other));
                counts[other as usize] += 1;
            }
            met.sort_unstable();
            met.drain(..)
                .map(|other| (other, std::mem::take(&mut counts[other as usize])))
                .collect()
        };
        (0..self.exams.len()).map(of_exam).collect()
    }

    /// What it costs that one student has exams in these two periods.
    pub fn pair_cost(&self, first: usize, second: usize) -> i64 {
        self.closeness(first, second).map_or(0, |cost| self.weights[cost])
            + self.weights[Cost::Spread] * self.spread(first, second)
    }

    /// What it costs that an exam is in a period, whatever the others do.
    pub fn period_cost(&self, exam: usize, period: usize) -> i64 {
        self.weights[Cost::Period] * self.periods[period].penalty
            + self.weights[Cost::LargeLate] * i64::from(self.is_late(exam, period))
    }

    /// Each set of exams that could give three in a day, with its number of students.
    pub fn cohorts(&self) -> BTreeMap<&[u32], i64> {
        let has_long_day = self
            .periods
            .windows(3)
            .any(|three| three[0].date.is_some() && three[0].date == three[2].date);
        let (matters, mut cohorts) =
            (has_long_day && self.weights[Cost::ThreeInADay] > 0, BTreeMap::new());
        for student in self.students.iter().filter(|student| matters && student.exams.len() >= 3) {
            *cohorts.entry(&student.exams[..]).or_default() += 1;
        }
        cohorts
    }
}

/// Exams that share students pairwise, and so need a period each. It is found greedily.
pub fn large_clique(shared: &Shared) -> Vec<usize> {
    let row = |others: &Vec<(u32, i32)>| {
        let mut row = FixedBitSet::with_capacity(shared.len());
        row.extend(others.iter().map(|&(other, _)| other as usize));
        row
    };
    let adjacent: Vec<FixedBitSet> = shared.iter().map(row).collect();
    let grow = |&seed: &usize| {
        let (mut clique, mut candidates) = (vec![seed], adjacent[seed].clone());
        while let Some(next) =
            candidates.ones().max_by_key(|&exam| candidates.intersection_count(&adjacent[exam]))
        {
            clique.push(next);
            candidates.intersect_with(&adjacent[next]);
        }
        clique
    };
    let mut seeds: Vec<usize> = (0..shared.len()).collect();
    seeds.sort_by_key(|&exam| Reverse(shared[exam].len()));
    seeds.truncate(SEEDS.min(1 + SEEDS * 1_000_000 / shared.len().pow(2)));
    let mut best = seeds.iter().map(grow).max_by_key(Vec::len).unwrap_or_default();
    best.sort_unstable();
    best
}
