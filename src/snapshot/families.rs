//! How a bred population is shared among its founders' families, generation by generation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_GENERATIONS: usize = 300;
const MOST_FAMILIES: usize = 24;

/// The largest families of each generation from the first on, with their shares of it. It ends when one is left.
#[derive(Debug, Clone, Default)]
pub struct FamilyHistory(pub Vec<Vec<(u32, f64)>>);

/// Each founder and how often it comes, from the most down.
pub fn families(founders: impl Iterator<Item = u32>) -> Vec<(u32, usize)> {
    let mut counts = BTreeMap::new();
    founders.for_each(|founder| *counts.entry(founder).or_insert(0) += 1);
    let mut families: Vec<(u32, usize)> = counts.into_iter().collect();
    families.sort_by_key(|&(_, count)| Reverse(count));
    families
}

impl FamilyHistory {
    /// It takes only the generation after those that it has.
    pub fn add(&mut self, generation: u64, founders: &[u32]) {
        let is_over = self.0.len() >= MOST_GENERATIONS || self.0.last().is_some_and(|last| last.len() == 1);
        if generation == self.0.len() as u64 + 1 && !is_over {
            let largest = families(founders.iter().copied()).into_iter().take(MOST_FAMILIES);
            self.0.push(
                largest.map(|(founder, count)| (founder, count as f64 / founders.len() as f64)).collect(),
            );
        }
    }

    pub fn share(&self, generation: usize, founder: u32) -> f64 {
        self.0[generation - 1].iter().find(|(own, _)| *own == founder).map_or(0.0, |(_, share)| *share)
    }

    /// The founders whose families have grown largest, from the largest down.
    pub fn largest(&self, count: usize) -> Vec<u32> {
        let mut all: Vec<(u32, f64)> = self.0.iter().flatten().copied().collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut founders = Vec::new();
        for (founder, _) in all {
            if founders.len() < count && !founders.contains(&founder) {
                founders.push(founder);
            }
        }
        founders
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_families_in_order_until_one_has_won() {
        let mut history = FamilyHistory::default();
        for (generation, founders) in
            [(1, [0, 1, 2, 3]), (3, [1; 4]), (2, [2, 1, 2, 2]), (3, [2; 4]), (4, [0, 1, 2, 3])]
        {
            history.add(generation, &founders);
        }
        assert_eq!([1, 2, 3].map(|generation| history.share(generation, 2)), [0.25, 0.75, 1.0]);
        assert_eq!((history.0.len(), history.largest(1)), (3, vec![2]));
    }
}
