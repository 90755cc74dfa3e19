//! Learns decision trees that give each sampled subtarget its own answer.
//!
//! The samples change one thing at a time, so the test that best separates the answers is their
//! cause, and the tree carries over to combinations that were not sampled.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::records::narrow;
use crate::tables::processors::{Configuration, Test};
use crate::tables::schema::ABSENT;

/// A set of samples.
type Bits = Vec<u64>;

/// The samples that have each answer. None is empty.
type Groups = Vec<(u16, Bits)>;

pub(super) struct Forest {
    /// Each test that tells samples apart, with those that pass it.
    tests: Vec<(Test, Bits)>,
    pub nodes: Vec<[u16; 3]>,
    node_ids: FxHashMap<[u16; 3], u16>,
}

impl Forest {
    /// Of tests that do equally well, the earliest wins.
    pub fn new(tests: impl Iterator<Item = Test>, samples: &[Configuration]) -> Forest {
        let mut seen = FxHashSet::default();
        let tests = tests
            .map(|test| (test, bits(samples.iter().map(|sample| sample.passes(test)))))
            .filter(|(_, passing)| seen.insert(passing.clone()))
            .collect();
        Forest { tests, nodes: Vec::new(), node_ids: FxHashMap::default() }
    }

    /// Returns the root of a tree for `answers`, one for each sample that gave one. Where no test
    /// separates different answers, the result is `undecided`, or else the most common of them.
    pub fn learn(&mut self, answers: &[Option<u16>], undecided: Option<u16>) -> Result<u16> {
        let mut groups: BTreeMap<u16, Bits> = BTreeMap::new();
        for &answer in answers.iter().flatten() {
            groups
                .entry(answer)
                .or_insert_with(|| bits(answers.iter().map(|&other| other == Some(answer))));
        }
        self.grow(&groups.into_iter().collect(), undecided)
    }

    fn grow(&mut self, groups: &Groups, undecided: Option<u16>) -> Result<u16> {
        let most_common = groups.iter().max_by_key(|(_, samples)| count(samples, samples));
        let most_common = most_common.map_or(ABSENT, |(answer, _)| *answer);
        let node = if groups.len() < 2 {
            [ABSENT, most_common, 0]
        } else if let Some((test, passing)) = self.best_test(groups) {
            let (test, yes, no) =
                (test.0, select(groups, passing, 0), select(groups, passing, u64::MAX));
            [test, self.grow(&yes, undecided)?, self.grow(&no, undecided)?]
        } else {
            [ABSENT, undecided.unwrap_or(most_common), 0]
        };
        let next = narrow(self.nodes.len())?;
        Ok(*self.node_ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            next
        }))
    }

    /// The test that leaves the least Gini impurity.
    fn best_test(&self, groups: &Groups) -> Option<&(Test, Bits)> {
        let sizes: Vec<f64> =
            groups.iter().map(|(_, samples)| count(samples, samples).into()).collect();
        let mut best = None;
        let mut best_purity = 0.0;
        for test in &self.tests {
            let (mut yes, mut yes_squares, mut no, mut no_squares) = (0.0, 0.0, 0.0, 0.0);
            for ((_, samples), size) in groups.iter().zip(&sizes) {
                let passing = f64::from(count(samples, &test.1));
                yes += passing;
                yes_squares += passing * passing;
                no += size - passing;
                no_squares += (size - passing) * (size - passing);
            }
            let purity = yes_squares / yes + no_squares / no;
            if yes > 0.0 && no > 0.0 && purity > best_purity {
                (best, best_purity) = (Some(test), purity);
            }
        }
        best
    }
}

fn bits(members: impl ExactSizeIterator<Item = bool>) -> Bits {
    let mut bits = vec![0; members.len().div_ceil(64)];
    for (index, is_member) in members.enumerate() {
        bits[index / 64] |= u64::from(is_member) << (index % 64);
    }
    bits
}

/// The size of the intersection.
fn count(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

/// The part of `groups` within `passing`, or with `flip` all ones, outside it.
fn select(groups: &Groups, passing: &[u64], flip: u64) -> Groups {
    let part =
        |samples: &Bits| samples.iter().zip(passing).map(|(a, b)| a & (b ^ flip)).collect::<Bits>();
    let parts = groups.iter().map(|(answer, samples)| (*answer, part(samples)));
    parts.filter(|(_, samples)| samples.iter().any(|&word| word != 0)).collect()
}
