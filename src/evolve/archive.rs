//! Searches that keep many answers. They breed from an archive, and differ in who survives in it.

use std::marker::PhantomData;

use super::breeding::Crossover;
use super::{Optimizer, OptimizerState, Population, Scores, SearchSettings};
use crate::math::random::Random;

/// What a genome did, besides its fitness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Behaviour {
    /// One that solves the problem is preferred to any that does not.
    pub is_feasible: bool,
    pub measures: [f64; 2],
}

impl Behaviour {
    pub fn to_numbers(self) -> [f64; 3] {
        [self.is_feasible.into(), self.measures[0], self.measures[1]]
    }

    /// The reverse of `to_numbers`, for each three.
    pub fn from_numbers(numbers: &[f64]) -> Vec<Self> {
        let one = |&[feasible, first, second]: &[f64; 3]| Self {
            is_feasible: feasible > 0.0,
            measures: [first, second],
        };
        numbers.as_chunks().0.iter().map(one).collect()
    }
}

/// Genomes that have survived, with their scores.
#[derive(Debug, Clone, PartialEq)]
pub struct Archive {
    pub genomes: Population,
    pub fitness: Vec<f64>,
    pub behaviours: Vec<Behaviour>,
    /// This many of the first are the search's answer. The rest are only bred from.
    pub kept: usize,
}

impl Archive {
    fn empty(length: usize) -> Self {
        Self {
            genomes: Population::new(length, Vec::new()),
            fitness: Vec::new(),
            behaviours: Vec::new(),
            kept: 0,
        }
    }

    fn chosen(&self, places: &[usize], kept: usize) -> Self {
        Self {
            genomes: self.genomes.chosen(places.iter().copied()),
            fitness: places.iter().map(|&place| self.fitness[place]).collect(),
            behaviours: places.iter().map(|&place| self.behaviours[place]).collect(),
            kept,
        }
    }

    /// How many of the first are feasible.
    pub fn feasible(&self) -> usize {
        self.behaviours.partition_point(|behaviour| behaviour.is_feasible)
    }
}

pub trait Survival: Send + Sync + 'static {
    /// The places of those who survive, best first, and how many of them are the answer. Feasible ones come
    /// before all others. A tie goes to the earlier.
    fn survivors(candidates: Scores, population: usize) -> (Vec<usize>, usize);
    fn parent(archive: &Archive, random: &mut Random) -> usize;
}

pub struct ArchiveSearch<S> {
    settings: SearchSettings,
    archive: Archive,
    children: Population,
    survival: PhantomData<S>,
}

impl<S: Survival> ArchiveSearch<S> {
    fn with_children(&self, scores: Scores) -> Archive {
        let Archive { genomes, fitness, behaviours, .. } = &self.archive;
        let all = Archive {
            genomes: Population::new(
                genomes.genome_length(),
                [genomes.genes(), self.children.genes()].concat(),
            ),
            fitness: [fitness, scores.fitness].concat(),
            behaviours: [behaviours, scores.behaviours].concat(),
            kept: 0,
        };
        let candidates = Scores { fitness: &all.fitness, behaviours: &all.behaviours };
        let (survivors, kept) = S::survivors(candidates, self.settings.population);
        all.chosen(&survivors, kept)
    }

    /// The likest of a few others. Far parts of an archive work in different ways, and a mix of two seldom works.
    fn mate(&self, parent: &[f32], random: &mut Random) -> Option<&[f32]> {
        let others = (0..self.settings.breeding.tournament).map(|_| {
            let other = self.archive.genomes.genome(S::parent(&self.archive, random));
            (other, parent.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f32>())
        });
        others
            .filter(|(_, distance)| *distance > 0.0)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(other, _)| other)
    }
}

impl<S: Survival> Optimizer for ArchiveSearch<S> {
    fn start(settings: &SearchSettings, random: &mut Random) -> Self {
        let (archive, mut children) =
            (Archive::empty(settings.genome_length), settings.first_population(random));
        if settings.first_genes.is_none() {
            // A search that takes large steps begins as widely.
            children.genes.iter_mut().for_each(|gene| *gene *= settings.step.max(1.0) as f32);
        }
        Self { settings: settings.clone(), archive, children, survival: PhantomData }
    }

    fn restore(settings: &SearchSettings, children: Population, state: &OptimizerState) -> Option<Self> {
        let (fitness, length) = (state.0.get("archive_fitness")?.clone(), settings.genome_length);
        let genes = state.list("archive_genes", length * fitness.len())?;
        let archive = Archive {
            genomes: Population::new(length, genes.into_iter().map(|gene| gene as f32).collect()),
            behaviours: Behaviour::from_numbers(&state.list("archive_behaviours", 3 * fitness.len())?),
            fitness,
            kept: 0,
        };
        Some(Self { settings: settings.clone(), archive, children, survival: PhantomData })
    }

    fn state(&self) -> OptimizerState {
        let Archive { genomes, fitness, behaviours, .. } = &self.archive;
        OptimizerState::default()
            .with("archive_genes", genomes.genes().iter().copied().map(f64::from))
            .with("archive_fitness", fitness.iter().copied())
            .with("archive_behaviours", behaviours.iter().flat_map(|behaviour| behaviour.to_numbers()))
    }

    fn ask(&self) -> &Population {
        &self.children
    }

    fn tell(&mut self, scores: Scores, random: &mut Random) {
        self.archive = self.with_children(scores);
        let (settings, mut genes) = (&self.settings, std::mem::take(&mut self.children.genes));
        for child in genes.chunks_mut(settings.genome_length) {
            child.copy_from_slice(self.archive.genomes.genome(S::parent(&self.archive, random)));
            if settings.breeding.crossover != Crossover::None
                && let Some(mate) = self.mate(child, random)
            {
                settings.cross(child, mate, random, &mut |_| {});
            }
            settings.mutate(child, 0, random, &mut |_| {});
        }
        self.children.genes = genes;
    }

    fn centre(&self) -> Vec<f32> {
        self.children.mean()
    }

    /// Old scores cannot be compared with new ones, so the archive's genomes have to earn their places again.
    fn widen_search(&mut self, _: &mut Random) {
        let old = std::mem::replace(&mut self.archive, Archive::empty(self.settings.genome_length)).genomes;
        let again = old.size().min(self.children.size());
        let again = old.chosen((0..again).map(|place| place * old.size() / again));
        self.children.genes[..again.genes.len()].copy_from_slice(&again.genes);
    }

    fn archive(&self, scores: Scores) -> Option<Archive> {
        let archive = self.with_children(scores);
        let mut places: Vec<usize> = (0..archive.fitness.len()).collect();
        places[..archive.kept.min(archive.feasible())].sort_by(|&a, &b| {
            let [a, b] = [a, b].map(|place| archive.behaviours[place].measures);
            a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
        });
        Some(archive.chosen(&places, archive.kept))
    }
}
