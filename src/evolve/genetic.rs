//! The genetic algorithm: elites, tournaments, crossover and mutation.

use super::stall::Stall;
use super::{Optimizer, OptimizerState, Population, SearchSettings, ranking};
use crate::choice::choice;
use crate::math::random::Random;

/// Cooling mutations are about half as strong after this many generations, and never weaker than this share.
const COOLING_GENERATIONS: f64 = 36.0;
const COLDEST: f64 = 0.12;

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
    /// Gaussian, and ever gentler as the generations go by, so that the population settles.
    Cooling = "cooling",
    /// Gaussian, with each child's strength drawn from three orders of magnitude.
    Mixed = "mixed",
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Breeding {
    pub elites: usize,
    pub tournament: usize,
    pub crossover: Crossover,
    pub mutation_rate: f64,
    pub noise: Noise,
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

pub struct Genetic {
    settings: SearchSettings,
    population: Population,
    stall: Stall,
    /// Generations bred since the start, or since the problem changed.
    age: u32,
}

impl Genetic {
    pub fn breed(&self, fitness: &[f64], random: &mut Random, mut observe: impl FnMut(Event)) -> Population {
        let (parents, length) = (&self.population, self.settings.genome_length);
        let mut genes = Vec::with_capacity(parents.genes.len());
        for &genome in ranking(fitness).iter().take(self.settings.breeding.elites) {
            observe(Event::Elite { genome });
            genes.extend_from_slice(parents.genome(genome));
        }
        while genes.len() < parents.genes.len() {
            let start = genes.len();
            genes.extend_from_slice(parents.genome(self.tournament(fitness, random, &mut observe)));
            let child = &mut genes[start..];
            if self.settings.breeding.crossover != Crossover::None {
                let mate = parents.genome(self.tournament(fitness, random, &mut observe));
                self.cross(child, mate, random, &mut observe);
            }
            self.mutate(child, random, &mut observe);
            observe(Event::Born);
        }
        Population::new(length, genes)
    }

    fn tournament(&self, fitness: &[f64], random: &mut Random, observe: &mut impl FnMut(Event)) -> usize {
        let contestants = (0..self.settings.breeding.tournament).map(|_| random.index(fitness.len()));
        let contestants = contestants.inspect(|&genome| observe(Event::Contestant { genome }));
        let genome = contestants.max_by(|&a, &b| fitness[a].total_cmp(&fitness[b])).unwrap_or(0);
        observe(Event::Parent { genome });
        genome
    }

    fn cross(&self, child: &mut [f32], mate: &[f32], random: &mut Random, observe: &mut impl FnMut(Event)) {
        if self.settings.breeding.crossover == Crossover::Line {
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

    fn mutate(&self, child: &mut [f32], random: &mut Random, observe: &mut impl FnMut(Event)) {
        let (Breeding { mutation_rate, noise, .. }, mut strength) =
            (self.settings.breeding, self.settings.step);
        let cooled = f64::from(self.age) / COOLING_GENERATIONS;
        strength *= match noise {
            Noise::Bounded => 1.0,
            Noise::Cooling => COLDEST + (1.0 - COLDEST) / (1.0 + cooled * cooled),
            Noise::Mixed => libm::exp10(-3.0 * random.unit()),
        };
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
                    Noise::Cooling | Noise::Mixed => genes[gene] + (strength * random.normal()) as f32,
                };
            }
        }
    }
}

impl Optimizer for Genetic {
    fn start(settings: &SearchSettings, random: &mut Random) -> Self {
        let length = settings.genome_length;
        let genes = match &settings.first_genes {
            Some(genes) => genes.repeat(settings.population),
            None => (0..length * settings.population).map(|_| random.range(-1.0, 1.0) as f32).collect(),
        };
        let mut search = Self {
            settings: settings.clone(),
            population: Population::new(length, genes),
            stall: Stall::new(settings),
            age: 0,
        };
        if settings.first_genes.is_some() {
            // The first stays as it is, and the others are its mutants.
            let mut genes = std::mem::take(&mut search.population.genes);
            genes.chunks_mut(length).skip(1).for_each(|child| search.mutate(child, random, &mut |_| {}));
            search.population.genes = genes;
        }
        search
    }

    fn restore(settings: &SearchSettings, population: Population, state: &OptimizerState) -> Option<Self> {
        let (stall, age) = (Stall::restore(settings, state)?, state.number("age")? as u32);
        Some(Self { settings: settings.clone(), population, stall, age })
    }

    fn state(&self) -> OptimizerState {
        self.stall.added_to(OptimizerState::default().with("age", [self.age.into()]))
    }

    fn ask(&self) -> &Population {
        &self.population
    }

    fn tell(&mut self, fitness: &[f64], random: &mut Random) {
        let best = fitness.iter().copied().fold(f64::MIN, f64::max);
        if self.stall.is_over(best) {
            *self = Self::start(&self.settings, random);
        } else {
            self.population = self.breed(fitness, random, |_| {});
            self.age = self.age.saturating_add(1);
        }
    }

    fn widen_search(&mut self, _: &mut Random) {
        self.age = 0;
        self.stall.reset();
    }

    fn centre(&self) -> Vec<f32> {
        let size = self.population.size() as f64;
        let mean =
            |gene: usize| self.population.genomes().map(|genome| f64::from(genome[gene])).sum::<f64>() / size;
        (0..self.settings.genome_length).map(|gene| mean(gene) as f32).collect()
    }
}
