//! The separable natural evolution strategy (Schaul, Glasmachers and Schmidhuber, 2011), with mirrored
//! samples: a mean and a step size for each gene, moved along the natural gradient of ranked fitness.

use super::{Optimizer, OptimizerState, Population, Scores, SearchSettings, rank_weights, ranking};
use crate::math::random::Random;

/// A new gene has far to go, while small steps keep what the others have learned.
const NEW_GENE_STEP: f64 = 1.0;

pub struct Snes {
    mean: Vec<f64>,
    steps: Vec<f64>,
    population: Population,
    settling: Option<Settling>,
}

/// Noisy fitness makes the mean wander round the best place. Smaller steps make it wander less, and an average of where
/// it has been lies nearer than it does (Polyak and Juditsky, 1992).
struct Settling {
    /// The steps are multiplied by `half_life / (half_life + generations)` in all.
    half_life: f64,
    generations: f64,
    average: Vec<f64>,
}

impl Settling {
    fn follow(&mut self, mean: &[f64], steps: &mut [f64]) {
        /// The average looks back over about this share of the run, and at most over so many generations.
        const SHARE: f64 = 0.1;
        const LONGEST: f64 = 100.0;
        self.generations += 1.0;
        let window = (SHARE * self.generations).clamp(1.0, LONGEST);
        self.average.iter_mut().zip(mean).for_each(|(average, mean)| *average += (mean - *average) / window);
        let shrinking = 1.0 - 1.0 / (self.half_life + self.generations + 1.0);
        steps.iter_mut().for_each(|step| *step *= shrinking);
    }
}

impl Snes {
    fn sample(&mut self, random: &mut Random) {
        let length = self.mean.len();
        for pair in self.population.genes.chunks_mut(2 * length) {
            for (gene, (mean, step)) in self.mean.iter().zip(&self.steps).enumerate() {
                let offset = step * random.normal();
                pair[gene] = (mean + offset) as f32;
                if let Some(mirrored) = pair.get_mut(length + gene) {
                    *mirrored = (mean - offset) as f32;
                }
            }
        }
    }
}

impl Optimizer for Snes {
    fn start(settings: &SearchSettings, random: &mut Random) -> Self {
        let length = settings.genome_length;
        let population = Population::new(length, vec![0.0; length * settings.population]);
        let mut search = Self {
            mean: settings.first_mean().unwrap_or_else(|| vec![0.0; length]),
            steps: vec![settings.step; length],
            population,
            settling: settings.settling.map(|half_life| Settling {
                half_life: half_life.into(),
                generations: 0.0,
                average: settings.first_mean().unwrap_or_else(|| vec![0.0; length]),
            }),
        };
        settings.new_genes.iter().for_each(|&gene| search.steps[gene] = settings.step.max(NEW_GENE_STEP));
        search.sample(random);
        search
    }

    fn restore(settings: &SearchSettings, population: Population, state: &OptimizerState) -> Option<Self> {
        let list = |name| state.list(name, settings.genome_length);
        let settling = match settings.settling {
            None => None,
            Some(half_life) => Some(Settling {
                half_life: half_life.into(),
                generations: state.number("generations")?.max(0.0),
                average: list("average")?,
            }),
        };
        Some(Self { mean: list("mean")?, steps: list("steps")?, population, settling })
    }

    fn state(&self) -> OptimizerState {
        let state =
            OptimizerState::default().with("mean", self.mean.clone()).with("steps", self.steps.clone());
        match &self.settling {
            Some(own) => state.with("generations", [own.generations]).with("average", own.average.clone()),
            None => state,
        }
    }

    fn ask(&self) -> &Population {
        &self.population
    }

    fn tell(&mut self, Scores { fitness, .. }: Scores, random: &mut Random) {
        let (length, weights) = (self.mean.len(), rank_weights(fitness.len()));
        let (mut shifts, mut stretches) = (vec![0.0; length], vec![0.0; length]);
        for (rank, index) in ranking(fitness).into_iter().enumerate() {
            let utility = weights.get(rank).unwrap_or(&0.0) - 1.0 / fitness.len() as f64;
            for (gene, &value) in self.population.genome(index).iter().enumerate() {
                let noise = (f64::from(value) - self.mean[gene]) / self.steps[gene];
                shifts[gene] += utility * noise;
                stretches[gene] += utility * (noise * noise - 1.0);
            }
        }
        // A third of the usual rate: with noisy fitness the steps otherwise shrink before a valley is chosen.
        let learning_rate = (3.0 + libm::log(length as f64)) / (15.0 * (length as f64).sqrt());
        for gene in 0..length {
            self.mean[gene] = (self.mean[gene] + self.steps[gene] * shifts[gene]).clamp(-1e3, 1e3);
            // Bounded, so that a run left going for days stays within what `f32` genes can resolve.
            self.steps[gene] =
                (self.steps[gene] * libm::exp(learning_rate / 2.0 * stretches[gene])).clamp(5e-3, 10.0);
        }
        if let Some(settling) = &mut self.settling {
            settling.follow(&self.mean, &mut self.steps);
        }
        self.sample(random);
    }

    fn widen_search(&mut self, _: &mut Random) {
        self.steps.iter_mut().for_each(|step| *step = step.max(0.15));
    }

    fn mean(&self) -> Vec<f32> {
        self.mean.iter().map(|&gene| gene as f32).collect()
    }

    fn centre(&self) -> Vec<f32> {
        let centre = self.settling.as_ref().map_or(&self.mean, |settling| &settling.average);
        centre.iter().map(|&gene| gene as f32).collect()
    }
}
