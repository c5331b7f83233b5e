//! Choosing parents by their fitness.

use super::breeding::{Breeding, Event};
use super::ranking;
use crate::choice::choice;
use crate::math::random::Random;

/// Truncation breeds from one in so many.
const TRUNCATION: usize = 5;

choice!(Selection {
    /// The best of a few that are picked at random.
    Tournament = "tournament",
    /// Chances go by fitness above the worst, since fitness may be negative.
    Roulette = "roulette",
    /// Chances go by rank: 1 for the worst, 2 for the next, and so on.
    Rank = "rank",
    /// Evenly among the best.
    Truncation = "truncation",
});

/// Draws the parents of one generation.
pub(super) enum Selector<'a> {
    Tournament {
        fitness: &'a [f64],
        size: usize,
    },
    /// Each genome's weight, added to those before it.
    Weighted(Vec<f64>),
}

impl<'a> Selector<'a> {
    pub fn new(breeding: &Breeding, fitness: &'a [f64]) -> Self {
        let size = fitness.len();
        let by_place = |weight: &dyn Fn(usize) -> usize| {
            let mut weights = vec![0.0; size];
            ranking(fitness)
                .into_iter()
                .enumerate()
                .for_each(|(place, genome)| weights[genome] = weight(place) as f64);
            weights
        };
        let mut weights = match breeding.selection {
            Selection::Tournament => return Self::Tournament { fitness, size: breeding.tournament },
            Selection::Roulette => {
                let worst = fitness.iter().copied().fold(f64::MAX, f64::min);
                let are_equal = fitness.iter().all(|&own| own == worst);
                fitness.iter().map(|own| if are_equal { 1.0 } else { own - worst }).collect()
            }
            Selection::Rank => by_place(&|place| size - place),
            Selection::Truncation => by_place(&|place| (place < size.div_ceil(TRUNCATION)).into()),
        };
        (1..size).for_each(|genome| weights[genome] += weights[genome - 1]);
        Self::Weighted(weights)
    }

    pub fn parent(&self, random: &mut Random, observe: &mut impl FnMut(Event)) -> usize {
        let genome = match self {
            Self::Tournament { fitness, size } => {
                let contestants = (0..*size).map(|_| random.index(fitness.len()));
                let contestants = contestants.inspect(|&genome| observe(Event::Contestant { genome }));
                contestants.max_by(|&a, &b| fitness[a].total_cmp(&fitness[b])).unwrap_or(0)
            }
            Self::Weighted(totals) => {
                let drawn = random.unit() * totals[totals.len() - 1];
                totals.partition_point(|&total| total <= drawn).min(totals.len() - 1)
            }
        };
        observe(Event::Parent { genome });
        genome
    }
}
