//! The genetic algorithm: elites pass on, and the rest are children of selected parents.

use super::breeding::{Crossover, Event};
use super::lineage::Lineage;
use super::selection::Selector;
use super::stall::Stall;
use super::{Optimizer, OptimizerState, Population, Scores, SearchSettings, ranking};
use crate::math::random::Random;

pub struct Genetic {
    settings: SearchSettings,
    population: Population,
    stall: Stall,
    /// Generations bred since the start, or since the problem changed.
    age: u32,
    /// None if it went on from a state that had none.
    lineage: Option<Lineage>,
}

impl Genetic {
    pub fn breed(&self, fitness: &[f64], random: &mut Random, mut observe: impl FnMut(Event)) -> Population {
        let (parents, settings) = (&self.population, &self.settings);
        let (mut genes, selector) =
            (Vec::with_capacity(parents.genes.len()), Selector::new(&settings.breeding, fitness));
        for &genome in ranking(fitness).iter().take(settings.breeding.elites) {
            observe(Event::Elite { genome });
            genes.extend_from_slice(parents.genome(genome));
        }
        while genes.len() < parents.genes.len() {
            let start = genes.len();
            genes.extend_from_slice(parents.genome(selector.parent(random, &mut observe)));
            let child = &mut genes[start..];
            if settings.breeding.crossover != Crossover::None {
                let mate = parents.genome(selector.parent(random, &mut observe));
                settings.cross(child, mate, random, &mut observe);
            }
            settings.mutate(child, self.age, random, &mut observe);
            observe(Event::Born);
        }
        Population::new(settings.genome_length, genes)
    }
}

impl Optimizer for Genetic {
    fn start(settings: &SearchSettings, random: &mut Random) -> Self {
        Self {
            settings: settings.clone(),
            population: settings.first_population(random),
            stall: Stall::new(settings),
            age: 0,
            lineage: Some(Lineage::of_founders(settings.population)),
        }
    }

    fn restore(settings: &SearchSettings, population: Population, state: &OptimizerState) -> Option<Self> {
        let (stall, age) = (Stall::restore(settings, state)?, state.number("age")? as u32);
        let lineage = Lineage::restore(state, population.size());
        Some(Self { settings: settings.clone(), population, stall, age, lineage })
    }

    fn state(&self) -> OptimizerState {
        let state = self.stall.added_to(OptimizerState::default().with("age", [self.age.into()]));
        self.lineage.iter().fold(state, |state, lineage| lineage.added_to(state))
    }

    fn ask(&self) -> &Population {
        &self.population
    }

    fn tell(&mut self, Scores { fitness, .. }: Scores, random: &mut Random) {
        let best = fitness.iter().copied().fold(f64::MIN, f64::max);
        if self.stall.is_over(best) {
            *self = Self::start(&self.settings, random);
            return;
        }
        let (mut parents, mut pair) = (Vec::with_capacity(fitness.len()), [None; 2]);
        self.population = self.breed(fitness, random, |event| match event {
            Event::Elite { genome } => parents.push([Some(genome as u32), None]),
            Event::Parent { genome } => pair[usize::from(pair[0].is_some())] = Some(genome as u32),
            Event::Born => parents.push(std::mem::take(&mut pair)),
            _ => {}
        });
        self.lineage = self.lineage.take().map(|lineage| lineage.next(parents));
        self.age = self.age.saturating_add(1);
    }

    fn widen_search(&mut self, _: &mut Random) {
        self.age = 0;
        self.stall.reset();
    }

    fn centre(&self) -> Vec<f32> {
        self.population.mean()
    }

    fn lineage(&self) -> Option<&Lineage> {
        self.lineage.as_ref()
    }
}
