//! Optimisers over plain vectors of genes: ask for a population, then tell its fitness. Higher is better.

mod cma;
pub mod genetic;
mod population;
mod snes;
mod stall;
mod state;

#[cfg(test)]
mod tests;

use std::any::Any;

use genetic::Breeding;
pub use population::Population;
pub use state::OptimizerState;

use crate::choice::choice;
use crate::math::random::Random;

/// A search in progress. Its course depends only on its settings and on what it is told.
pub trait Optimizer: Any + Send + Sync {
    fn start(settings: &SearchSettings, random: &mut Random) -> Self
    where
        Self: Sized;
    /// The reverse of `ask` and `state`. None if the parts do not fit, as those from a file might not.
    fn restore(settings: &SearchSettings, population: Population, state: &OptimizerState) -> Option<Self>
    where
        Self: Sized;
    /// All that it needs to go on, besides its settings and its population.
    fn state(&self) -> OptimizerState;

    fn ask(&self) -> &Population;
    /// Takes the fitness of each genome last asked for, and prepares the next population.
    fn tell(&mut self, fitness: &[f64], random: &mut Random);
    /// The middle of the search, which under noisy fitness is often better than any one sample.
    fn centre(&self) -> Vec<f32>;
    /// The problem has changed: forget past fitness, and search widely again from where it stands.
    fn widen_search(&mut self, random: &mut Random);
}

/// All that any optimiser may be told before it starts. Each reads what concerns it.
#[derive(Debug, Clone, PartialEq)]
pub struct SearchSettings {
    pub genome_length: usize,
    pub population: usize,
    /// Where to begin, in place of a random start.
    pub first_genes: Option<Vec<f32>>,
    /// The size of a mutation, or the first step size of an evolution strategy.
    pub step: f64,
    /// Start again after this many generations without progress. Only for a fitness without noise.
    pub restart_after: Option<u32>,
    /// Whether CMA-ES takes larger steps again when the problem changes.
    pub widens_cma: bool,
    pub breeding: Breeding,
}

impl SearchSettings {
    fn first_mean(&self) -> Option<Vec<f64>> {
        self.first_genes.as_ref().map(|genes| genes.iter().map(|&gene| gene.into()).collect())
    }
}

macro_rules! optimizers {
    ($($variant:ident = $name:literal: $type:ty,)*) => {
        choice!(OptimizerKind { $($variant = $name,)* });

        impl OptimizerKind {
            pub fn start(self, settings: &SearchSettings, random: &mut Random) -> Box<dyn Optimizer> {
                match self { $(Self::$variant => Box::new(<$type>::start(settings, random)),)* }
            }

            pub fn restore(self, settings: &SearchSettings, population: Population, state: &OptimizerState) -> Option<Box<dyn Optimizer>> {
                Some(match self { $(Self::$variant => Box::new(<$type>::restore(settings, population, state)?),)* })
            }
        }
    };
}

optimizers! {
    Ga = "ga": genetic::Genetic,
    Es = "es": snes::Snes,
    Cma = "cma": cma::Cma,
}

/// Indices from the fittest down. Ties keep their order, so that the ranking is the same everywhere.
pub fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}

/// Weights for the better half of a ranking, falling with the logarithm of rank and summing to one.
fn rank_weights(size: usize) -> Vec<f64> {
    let parents = (size / 2).max(1);
    let raw: Vec<f64> = (1..=parents).map(|rank| libm::log((parents as f64 + 0.5) / rank as f64)).collect();
    let total: f64 = raw.iter().sum();
    raw.into_iter().map(|weight| weight / total).collect()
}
