//! A small population bred by the game's own algorithm, with notes on every birth.

use std::any::Any;

use crate::error::Result;
use crate::evolve::breeding::Event;
use crate::evolve::genetic::Genetic;
use crate::evolve::{Optimizer, Population};
use crate::math::geometry::Point;
use crate::math::random::{Purpose, Random};
use crate::run::swarms::flown_swarm;
use crate::scenario::Draw;
use crate::scene::ui::theme::Theme;
use crate::snapshot::swarm::Swarm;
use crate::store;
use crate::strokes::Color;
use crate::train::config::RunConfig;
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;
use crate::train::trainer::Trainer;

/// Few enough to list, with tournaments and elites to match.
pub const SIZE: usize = 12;
const TOURNAMENT: usize = 3;
const ELITES: usize = 2;
const SEED: u64 = 0;

pub struct Tournament {
    pub contestants: Vec<usize>,
    pub winner: usize,
}

#[derive(Default)]
pub struct Birth {
    pub tournaments: Vec<Tournament>,
    /// The genes that came from the second parent.
    pub crossed: Vec<usize>,
    /// Genes, with what they were before.
    pub mutated: Vec<(usize, f32)>,
}

/// Genomes, their flights from one start, and how the next generation came of them.
pub struct Generation {
    pub genomes: Population,
    pub swarm: Swarm,
    pub fitness: Vec<f64>,
    pub elites: Vec<usize>,
    pub births: Vec<Birth>,
}

/// Its flights start near the middle pad, so that they fit a narrow picture.
pub fn trainer(request: &Request) -> Result<Trainer> {
    let mut scenario = (*store::scenario::builtin("scatter")?.scenario).clone();
    (scenario.start.x, scenario.start.vx) = (Draw::Uniform([-60.0, 60.0]), Draw::Uniform([-4.0, 4.0]));
    Trainer::new(RunConfig::new(&scenario, request)?, Executor::new(Some(1))?)
}

/// A ghost's path, in the colour of its outcome.
pub fn path(swarm: &Swarm, ghost: usize, theme: &Theme) -> (Vec<Point>, Color) {
    let ghost = &swarm.ghosts.flights[ghost];
    (ghost.path.iter().map(|sample| swarm.place(sample)).collect(), theme.outcome(ghost.outcome))
}

impl Generation {
    /// Every generation flies the one flight that is shown, so that what is seen is what was judged.
    pub fn breed(count: u64) -> Result<Vec<Self>> {
        let mut trainer = trainer(&Request {
            seed: Some(SEED),
            population: Some(SIZE),
            tournament: Some(TOURNAMENT),
            elites: Some(ELITES),
            ..Request::default()
        })?;
        let next = |number: u64| {
            let swarm = flown_swarm(&trainer);
            let fitness = swarm.ghosts.flights.iter().map(|ghost| ghost.fitness.into()).collect();
            let genomes = trainer.population().clone();
            let mut generation = Self { genomes, swarm, fitness, elites: Vec::new(), births: Vec::new() };
            let random = Random::stream(SEED, Purpose::Breeding, number, 0);
            generation.watch(&*trainer.optimizer, random.clone());
            trainer.optimizer.tell((&generation.fitness).into(), &mut { random });
            generation
        };
        Ok((1..=count).map(next).collect())
    }

    fn watch(&mut self, optimizer: &dyn Optimizer, mut random: Random) {
        let Some(genetic) = (optimizer as &dyn Any).downcast_ref::<Genetic>() else { return };
        let (mut birth, mut contestants) = (Birth::default(), Vec::new());
        genetic.breed(&self.fitness, &mut random, |event| match event {
            Event::Elite { genome } => self.elites.push(genome),
            Event::Contestant { genome } => contestants.push(genome),
            Event::Parent { genome } => birth
                .tournaments
                .push(Tournament { contestants: std::mem::take(&mut contestants), winner: genome }),
            Event::Crossed { gene } => birth.crossed.push(gene),
            Event::Mutated { gene, from } => birth.mutated.push((gene, from)),
            Event::Born => self.births.push(std::mem::take(&mut birth)),
        });
    }

    pub fn best(&self) -> f64 {
        self.fitness.iter().copied().fold(f64::MIN, f64::max)
    }
}
