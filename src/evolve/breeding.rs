//! Making a child of two parents: crossover, then mutation.

use super::selection::Selection;
use super::{Population, SearchSettings};
use crate::choice::choice;
use crate::math::random::Random;

/// Decaying mutations are about half as strong after this many generations, and never weaker than this share.
const DECAY_GENERATIONS: f64 = 36.0;
const WEAKEST: f64 = 0.12;

choice!(Crossover {
    /// Each gene comes from either parent.
    Uniform = "uniform",
    None = "none",
    /// A point on the line through both parents, which can follow a ridge that no single gene runs along.
    Line = "line",
});

choice!(Noise {
    /// Uniform, and genes stay within ±1.
    Bounded = "bounded",
    #[serde(alias = "cooling")]
    Gaussian = "gaussian",
    /// Gaussian, with each child's strength drawn from three orders of magnitude.
    Mixed = "mixed",
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Breeding {
    pub elites: usize,
    pub selection: Selection,
    pub tournament: usize,
    pub crossover: Crossover,
    pub mutation_rate: f64,
    pub noise: Noise,
    /// Mutations get gentler as the generations go by, so that the population settles.
    pub decays: bool,
}

/// The steps of breeding as they happen, for whoever wants to watch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Elite {
        genome: usize,
    },
    Contestant {
        genome: usize,
    },
    Parent {
        genome: usize,
    },
    /// The child being made took this gene from its second parent.
    Crossed {
        gene: usize,
    },
    Mutated {
        gene: usize,
        from: f32,
    },
    Born,
}

impl SearchSettings {
    /// Random genomes, or the first genes and their mutants.
    pub(super) fn first_population(&self, random: &mut Random) -> Population {
        let length = self.genome_length;
        let genes = match &self.first_genes {
            Some(first) => {
                let mut genes = first.repeat(self.population);
                genes.chunks_mut(length).skip(1).for_each(|child| self.mutate(child, 0, random, &mut |_| {}));
                genes
            }
            None => (0..length * self.population).map(|_| random.range(-1.0, 1.0) as f32).collect(),
        };
        Population::new(length, genes)
    }

    pub(super) fn cross(
        &self,
        child: &mut [f32],
        mate: &[f32],
        random: &mut Random,
        observe: &mut impl FnMut(Event),
    ) {
        if self.breeding.crossover == Crossover::Line {
            let along = random.range(-0.7, 1.7) as f32;
            child
                .iter_mut()
                .zip(mate)
                .for_each(|(gene, other)| *gene = (*gene + along * (other - *gene)).clamp(-1e3, 1e3));
            return;
        }
        let mut coins = 0;
        for (gene, (own, &other)) in child.iter_mut().zip(mate).enumerate() {
            coins = if gene % 64 == 0 { random.bits() } else { coins >> 1 };
            *own = std::hint::select_unpredictable(coins & 1 == 1, other, *own);
            if coins & 1 == 1 {
                observe(Event::Crossed { gene });
            }
        }
    }

    /// `age` is in generations.
    pub(super) fn mutate(
        &self,
        child: &mut [f32],
        age: u32,
        random: &mut Random,
        observe: &mut impl FnMut(Event),
    ) {
        let (Breeding { mutation_rate, noise, decays, .. }, mut strength) = (self.breeding, self.step);
        if decays {
            let decayed = f64::from(age) / DECAY_GENERATIONS;
            strength *= WEAKEST + (1.0 - WEAKEST) / (1.0 + decayed * decayed);
        }
        if noise == Noise::Mixed {
            strength *= libm::exp10(-3.0 * random.unit());
        }
        // Sixty-four genes toss their coins before any mutates, which spares a mispredicted branch for each.
        let threshold = (mutation_rate * 65_536.0).round() as u64;
        for (block, genes) in child.chunks_mut(64).enumerate() {
            let (mut chosen, mut coins) = (0u64, 0);
            for gene in 0..genes.len() {
                coins = if gene % 4 == 0 { random.bits() } else { coins >> 16 };
                chosen |= u64::from(coins & 0xffff < threshold) << gene;
            }
            while chosen != 0 {
                let gene = chosen.trailing_zeros() as usize;
                chosen &= chosen - 1;
                observe(Event::Mutated { gene: 64 * block + gene, from: genes[gene] });
                genes[gene] = match noise {
                    Noise::Bounded => {
                        (genes[gene] + random.range(-strength, strength) as f32).clamp(-1.0, 1.0)
                    }
                    Noise::Gaussian | Noise::Mixed => genes[gene] + (strength * random.normal()) as f32,
                };
            }
        }
    }
}
