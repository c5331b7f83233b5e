//! Optimisers over plain vectors of genes: ask for a population, then tell its fitness. Higher is better.

pub mod cma;
pub mod genetic;
pub mod snes;

use serde::{Deserialize, Serialize};

use crate::math::random::Random;

pub trait Optimizer {
    fn ask(&self) -> &Population;
    /// Takes the fitness of each genome last asked for, and prepares the next population.
    fn tell(&mut self, fitness: &[f64], random: &mut Random);
    /// The middle of the search, which under noisy fitness is often better than any one sample.
    fn centre(&self) -> Vec<f32>;
    /// The problem has changed: forget past fitness, and search widely again from where it stands.
    fn widen_search(&mut self);
    /// Whether its parts fit each other, which one that was read from a file might not.
    fn is_sound(&self) -> bool;
}

/// Any of the optimisers. Checkpoints store its fields in order, and those of all that it holds, so
/// changing any needs a new checkpoint format; the runs in `tests/formats` show when one has been.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Search {
    Genetic(genetic::Genetic),
    Snes(snes::Snes),
    Cma(cma::Cma),
}

impl Search {
    pub fn optimizer(&self) -> &dyn Optimizer {
        match self {
            Self::Genetic(search) => search,
            Self::Snes(search) => search,
            Self::Cma(search) => search,
        }
    }

    pub fn optimizer_mut(&mut self) -> &mut dyn Optimizer {
        match self {
            Self::Genetic(search) => search,
            Self::Snes(search) => search,
            Self::Cma(search) => search,
        }
    }
}

/// Genomes of one length, end to end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Population {
    length: usize,
    genes: Vec<f32>,
}

impl Population {
    pub fn new(length: usize, genes: Vec<f32>) -> Self {
        Self { length, genes }
    }

    pub fn size(&self) -> usize {
        self.genes.len() / self.length.max(1)
    }

    pub fn genome_length(&self) -> usize {
        self.length
    }

    pub fn genome(&self, index: usize) -> &[f32] {
        &self.genes[index * self.length..][..self.length]
    }

    pub fn genomes(&self) -> impl Iterator<Item = &[f32]> {
        self.genes.chunks_exact(self.length)
    }

    pub fn chosen(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self::new(self.length, indices.into_iter().flat_map(|index| self.genome(index)).copied().collect())
    }

    /// The standard deviation of a gene across the population, averaged over the genes.
    pub fn diversity(&self) -> f64 {
        let (mut sums, mut squares) = (vec![0.0; self.length], vec![0.0; self.length]);
        for genome in self.genomes() {
            for ((sum, square), &gene) in sums.iter_mut().zip(&mut squares).zip(genome) {
                *sum += f64::from(gene);
                *square += f64::from(gene) * f64::from(gene);
            }
        }
        let size = self.size() as f64;
        let deviation =
            |(sum, square): (&f64, &f64)| (square / size - (sum / size) * (sum / size)).max(0.0).sqrt();
        sums.iter().zip(&squares).map(deviation).sum::<f64>() / self.length as f64
    }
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

/// Notices when a search on a fitness without noise has stopped getting anywhere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stall {
    patience: u32,
    best: f64,
    waited: u32,
}

impl Stall {
    pub fn after(patience: u32) -> Self {
        Self { patience, best: f64::MIN, waited: 0 }
    }

    fn renewed(&self) -> Self {
        Self::after(self.patience)
    }

    /// True when it is time to start again, which also begins a new watch.
    fn is_over(&mut self, best: f64) -> bool {
        self.waited += 1;
        if best - self.best > 2e-3 * best.abs() {
            (self.best, self.waited) = (best, 0);
        }
        let stalled = self.waited >= self.patience;
        if stalled {
            *self = self.renewed();
        }
        stalled
    }
}

#[cfg(test)]
mod tests {
    use super::genetic::{Breeding, Crossover, Genetic, Noise};
    use super::*;
    use crate::math::random::Purpose;

    fn random() -> Random {
        Random::stream(7, Purpose::Breeding, 0, 0)
    }

    fn best_reached(mut search: Search, generations: usize, fitness: impl Fn(&[f32]) -> f64) -> f64 {
        let (mut random, mut best) = (random(), f64::MIN);
        for _ in 0..generations {
            let scores: Vec<f64> = search.optimizer().ask().genomes().map(&fitness).collect();
            best = scores.iter().copied().fold(best, f64::max);
            search.optimizer_mut().tell(&scores, &mut random);
        }
        best
    }

    fn bowl(genes: &[f32]) -> f64 {
        -genes.iter().map(|&gene| f64::from(gene - 0.5).powi(2)).sum::<f64>()
    }

    fn breeding(noise: Noise) -> Breeding {
        Breeding {
            elites: 2,
            tournament: 3,
            crossover: Crossover::Uniform,
            mutation_rate: 0.2,
            mutation_strength: 0.2,
            noise,
        }
    }

    #[test]
    fn every_optimiser_finds_the_bottom_of_a_bowl() {
        let searches = [
            Search::Genetic(Genetic::new(10, 40, breeding(Noise::Mixed), None, &mut random())),
            Search::Snes(snes::Snes::new(10, 40, 0.5, &mut random())),
            Search::Cma(cma::Cma::new(10, 40, 0.5, None, &mut random())),
        ];
        for search in searches {
            let best = best_reached(search, 300, bowl);
            assert!(best > -1e-3, "{best}");
        }
    }

    #[test]
    fn cma_follows_a_curved_valley() {
        let rosenbrock = |genes: &[f32]| {
            let term = |pair: &[f32]| {
                f64::from(100.0 * (pair[1] - pair[0] * pair[0]).powi(2) + (1.0 - pair[0]).powi(2))
            };
            -genes.windows(2).map(term).sum::<f64>()
        };
        let search = Search::Cma(cma::Cma::new(8, 32, 0.5, Some(Stall::after(60)), &mut random()));
        assert!(best_reached(search, 500, rosenbrock) > -1e-4);
    }

    #[test]
    fn cma_restarts_when_it_has_converged() {
        let (mut search, mut random) =
            (cma::Cma::new(3, 16, 0.5, Some(Stall::after(20)), &mut random()), random());
        let mut spreads = Vec::new();
        for _ in 0..200 {
            let scores: Vec<f64> = search.ask().genomes().map(|genes| bowl(genes) - 1.0).collect();
            search.tell(&scores, &mut random);
            spreads.push(search.ask().diversity());
        }
        assert!(spreads.windows(2).any(|pair| pair[0] < 0.02 && pair[1] > 0.2));
    }

    #[test]
    fn textbook_breeding_keeps_elites_and_bounds() {
        let mut search = Genetic::new(20, 30, breeding(Noise::Bounded), None, &mut random());
        let mut random = random();
        for _ in 0..60 {
            let before = search.ask().clone();
            let scores: Vec<f64> =
                before.genomes().map(|genes| genes.iter().copied().map(f64::from).sum()).collect();
            search.tell(&scores, &mut random);
            assert_eq!(search.ask().chosen(0..2), before.chosen(ranking(&scores)[..2].to_vec()));
            assert!(search.ask().genomes().flatten().all(|gene| gene.abs() <= 1.0));
        }
    }

    #[test]
    fn diversity_is_the_mean_deviation_of_a_gene() {
        assert_eq!(Population::new(2, vec![1.0, 5.0, -1.0, 5.0]).diversity(), 0.5);
    }
}
