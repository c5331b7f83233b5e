//! Optimisers over plain vectors of genes: ask for a population, then tell its fitness. Higher is better.

mod archive;
pub mod breeding;
mod cma;
pub mod genetic;
mod lineage;
pub mod map_elites;
mod nsga2;
mod population;
pub mod selection;
mod snes;
mod stall;
mod state;

#[cfg(test)]
mod tests;

use std::any::Any;

use archive::ArchiveSearch;
pub use archive::{Archive, Behaviour};
use breeding::Breeding;
pub use lineage::Lineage;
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
    /// Takes the scores of the genomes last asked for, and prepares the next population.
    fn tell(&mut self, scores: Scores, random: &mut Random);
    /// The middle of the search, which under noisy fitness is often better than any one sample.
    fn centre(&self) -> Vec<f32>;
    /// What a strategy scatters its genomes round.
    fn mean(&self) -> Vec<f32> {
        self.centre()
    }
    /// The problem has changed: forget past fitness, and search widely again from where it stands.
    fn widen_search(&mut self, random: &mut Random);

    /// The parents of the genomes last asked for, if they are children of those before.
    fn lineage(&self) -> Option<&Lineage> {
        None
    }

    /// What it keeps, if it keeps many answers, counting the genomes last asked for. The feasible ones among
    /// the answers are in the order of their measures.
    fn archive(&self, _: Scores) -> Option<Archive> {
        None
    }
}

/// How each genome of a population did.
#[derive(Debug, Clone, Copy)]
pub struct Scores<'a> {
    pub fitness: &'a [f64],
    /// Needed only by an optimiser that keeps an archive.
    pub behaviours: &'a [Behaviour],
}

impl<'a> From<&'a Vec<f64>> for Scores<'a> {
    fn from(fitness: &'a Vec<f64>) -> Self {
        Self { fitness, behaviours: &[] }
    }
}

/// All that any optimiser may be told before it starts. Each reads what concerns it.
#[derive(Debug, Clone, PartialEq)]
pub struct SearchSettings {
    pub genome_length: usize,
    pub population: usize,
    /// Where to begin, in place of a random start.
    pub first_genes: Option<Vec<f32>>,
    /// The places of those first genes that have everything still to learn.
    pub new_genes: Vec<usize>,
    /// The size of a mutation, or the first step size of an evolution strategy.
    pub step: f64,
    /// Start again after this many generations without progress. Only for a fitness without noise.
    pub restart_after: Option<u32>,
    /// Whether CMA-ES takes larger steps again when the problem changes.
    pub widens_cma: bool,
    /// For a noisy fitness: SNES halves its steps over so many generations, and its centre is an average of its means.
    pub settling: Option<u32>,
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
    MapElites = "map-elites": ArchiveSearch<map_elites::MapElites>,
    Nsga2 = "nsga2": ArchiveSearch<nsga2::Nsga2>,
}

impl OptimizerKind {
    pub fn keeps_archive(self) -> bool {
        matches!(self, Self::MapElites | Self::Nsga2)
    }

    /// Whether it uses crossover and mutation, where the others sample a distribution.
    pub fn breeds(self) -> bool {
        self == Self::Ga || self.keeps_archive()
    }
}

/// Indices from the fittest down. Ties keep their order, so that the ranking is the same everywhere.
pub fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}

/// Weights for the better half of a ranking, falling with the logarithm of rank and summing to one.
pub fn rank_weights(size: usize) -> Vec<f64> {
    let parents = (size / 2).max(1);
    let raw: Vec<f64> = (1..=parents).map(|rank| libm::log((parents as f64 + 0.5) / rank as f64)).collect();
    let total: f64 = raw.iter().sum();
    raw.into_iter().map(|weight| weight / total).collect()
}
