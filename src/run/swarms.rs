//! Flying a run's ghosts: one generation, or the whole run in one long exposure.

use std::sync::Arc;

use super::archive;
use super::forebears::forebears;
use crate::error::{Result, refuse};
use crate::evolve::Population;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::{EvolvedWorld, Source, Swarm, stage_of};
use crate::store::formats::keyframe::KeyframePreview;
use crate::store::run::Run;
use crate::train::execution::executor::Executor;
use crate::train::ghosts::{Ghost, Ghosts, MAX_GHOSTS};
use crate::train::history::Row;
use crate::train::trainer::Trainer;

const MOST_GENERATIONS: u64 = 80;
/// Many more than this blend into an even wash, with no strands left to see.
const EXPOSED_FLIGHTS: f64 = 700.0;
const LAST_SHARE: f64 = 0.05;
const BACKDROP_FLIGHTS: usize = 240;
/// About a second or two of training, spent on generations that have no keyframe.
pub const THOROUGH_STEPS: u64 = 1_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Generation {
    Last,
    Number(u64),
    All,
    Forebears,
}

impl Generation {
    pub fn of(swarm: &Swarm) -> Self {
        match swarm.is_exposure() {
            _ if swarm.are_forebears => Self::Forebears,
            true => Self::All,
            false => Self::Number(swarm.row.generation),
        }
    }

    /// The last one, unless it names another.
    pub fn number_in(self, run: &Run, history: &[Row]) -> Result<u64> {
        let last = last_generation(run, history)?;
        match self {
            Self::Number(number) if !(1..=last).contains(&number) => {
                refuse!("--generation {number} is not in this run, which has generations 1 to {last}")
            }
            Self::Number(number) => Ok(number),
            Self::Last | Self::All | Self::Forebears => Ok(last),
        }
    }

    /// The word that follows `--generation`.
    pub fn word(self) -> Option<String> {
        match self {
            Self::Last => None,
            Self::Number(number) => Some(number.to_string()),
            Self::All => Some("all".to_owned()),
            Self::Forebears => Some("forebears".to_owned()),
        }
    }
}

/// The trainer's present generation, or the pilots that it keeps, flown on its showcase.
pub fn flown_swarm(trainer: &Trainer) -> Swarm {
    sampled_swarm(trainer, MAX_GHOSTS)
}

/// `flown_swarm`, of no more than so many.
pub fn sampled_swarm(trainer: &Trainer, most: usize) -> Swarm {
    if let Some((view, genomes)) = archive::shown(trainer, most) {
        let in_all = genomes.size();
        return Swarm {
            archive: Some(view),
            ..with_champion(trainer, trainer.ghosts(&genomes, in_all), genomes, in_all)
        };
    }
    let in_all = trainer.population().size().min(most);
    let (ghosts, genomes) = trainer.sampled_ghosts(most, in_all);
    with_champion(trainer, ghosts, genomes, in_all)
}

/// A sample of the first generation's ghosts that reached the ground, to lie behind a later generation.
fn backdrop(run: &Run, trainer: &Trainer) -> Result<Vec<Ghost>> {
    if trainer.phase.since > 1 || trainer.generation() == 1 || run.config.settings.optimizer.keeps_archive() {
        return Ok(Vec::new());
    }
    let mut flights =
        sampled_swarm(&reach(run, 1, None, &trainer.executor)?, BACKDROP_FLIGHTS).ghosts.flights;
    flights.retain(|ghost| ghost.outcome.rank() > 0);
    Ok(flights)
}

/// Ghosts of any generations up to the trainer's, on its showcase. `in_all` is as they were flown with.
pub(super) fn with_champion(trainer: &Trainer, ghosts: Ghosts, genomes: Population, in_all: usize) -> Swarm {
    let (phase, config) = (&trainer.phase, &trainer.config);
    let champion = trainer.best_pilot().map_or_else(|| genomes.genome(0).to_vec(), |pilot| pilot.genes);
    let hero =
        trainer.ghosts(&Population::new(champion.len(), champion.clone()), in_all).flights.swap_remove(0);
    let source = Source {
        scenario: phase.scenario.clone(),
        setup: phase.showcase.clone(),
        showcase_seed: phase.showcase_seed,
        since: phase.since,
        spec: config.spec.clone(),
        genomes,
        champion,
        fitness: config.method.fitness,
    };
    let swarm =
        Swarm::new(Scenery::of(&source.setup), source.setup.anchor(), ghosts, hero, trainer.progress.row);
    Swarm { source: Some(source), world: trainer.worlds.as_ref().map(EvolvedWorld::on_show), ..swarm }
}

pub fn last_generation(run: &Run, history: &[Row]) -> Result<u64> {
    match history.last() {
        Some(row) => Ok(row.generation),
        None => refuse!("{}: has no generations yet", run.folder.display()),
    }
}

pub fn run_swarm(
    run: &Run,
    generation: Generation,
    history: &[Row],
    executor: &Executor,
    tell_progress: impl Fn(f64),
) -> Result<Arc<Swarm>> {
    let number = generation.number_in(run, history)?;
    if !run.can_be_flown() {
        return stored_swarm(run, Some(number)).map(Arc::new);
    }
    let trainer = reach(run, number, run.latest(executor).ok(), executor)?;
    let carry_on = |share| {
        tell_progress(share);
        true
    };
    let exposure = match generation {
        Generation::All => long_exposure(run, &trainer, THOROUGH_STEPS, carry_on)?,
        Generation::Forebears => {
            forebears(&trainer, carry_on).map_err(|error| error.at(run.folder.display()))?
        }
        _ => None,
    };
    Ok(Arc::new(match exposure {
        Some(exposure) => exposure,
        None => Swarm { backdrop: backdrop(run, &trainer)?, ..flown_swarm(&trainer) },
    }))
}

/// The sample that was stored with a keyframe or the checkpoint. It needs no physics.
pub fn stored_swarm(run: &Run, generation: Option<u64>) -> Result<Swarm> {
    let KeyframePreview { row, world, origin, ghosts, leader } = run.preview(generation)?;
    let champion = ghosts.flights[leader].clone();
    let start = origin + glam::vec2(champion.path[0].x, champion.path[0].y).as_dvec2();
    let scenery = Scenery::new(world, start, origin, &run.config.scenario);
    Ok(Swarm::new(scenery, origin, ghosts, champion, row))
}

/// The run at a generation, reached from the nearest keyframe, or from `near` if that is nearer.
pub fn reach(run: &Run, generation: u64, near: Option<Trainer>, executor: &Executor) -> Result<Trainer> {
    let mut trainer = run.nearest_trainer(generation, near, executor)?;
    while trainer.generation() < generation {
        trainer.step()?;
    }
    Ok(trainer)
}

/// Generations from the run's last change of scenario up to `last`, laid over each other. Early ones are
/// taken more densely, since that is where most changes. Once recomputing has cost `budget_steps`, only
/// keyframes are used. `None` if `carry_on`, which is told the progress, says to stop.
pub fn long_exposure(
    run: &Run,
    last: &Trainer,
    mut budget_steps: u64,
    mut carry_on: impl FnMut(f64) -> bool,
) -> Result<Option<Swarm>> {
    if last.generation() <= last.phase.since.max(1) {
        return Ok(Some(flown_swarm(last)));
    }
    let (first, end, keyframes) = (last.phase.since.max(1), last.generation(), run.keyframes());
    let steps_each = last.progress.row.steps / end.max(1);
    let wanted = (0..MOST_GENERATIONS).map(|index| {
        first + ((end - first) as f64 * (index as f64 / MOST_GENERATIONS as f64).powi(2)) as u64
    });
    let mut generations: Vec<u64> = Vec::new();
    for generation in wanted.filter(|&generation| generation < end) {
        let (stored, latest) = (
            keyframes.iter().copied().rfind(|&stored| stored <= generation).unwrap_or(0),
            generations.last().copied().unwrap_or(0),
        );
        match budget_steps.checked_sub((generation - stored.max(latest)).saturating_mul(steps_each)) {
            Some(left) if generation > latest => {
                budget_steps = left;
                generations.push(generation);
            }
            None if stored > latest && stored >= first => generations.push(stored),
            _ => {}
        }
    }
    // Each generation stands for those up to the next, so every colour of the ramp gets as many flights.
    let stages: Vec<f64> =
        generations.iter().chain([&end]).map(|&generation| stage_of(generation, [first, end])).collect();
    let shares = stages.array_windows().map(|[this, next]| next - this).chain([LAST_SHARE]);
    let size = last.population().size();
    let counts: Vec<usize> =
        shares.map(|share| ((share * EXPOSED_FLIGHTS).ceil() as usize).min(size)).collect();
    let (in_all, length) = (counts.iter().sum(), last.population().genome_length());
    let (mut genes, mut all) = (Vec::new(), Ghosts { ticks_per_sample: 1, flights: Vec::new() });
    let mut expose = |trainer: &Trainer, count: usize| {
        let (ghosts, genomes) = trainer.sampled_ghosts(count, in_all);
        genes.extend(genomes.genomes().flatten());
        all.ticks_per_sample = ghosts.ticks_per_sample;
        all.flights.extend(ghosts.flights);
    };
    let mut cursor = None;
    for (done, &generation) in generations.iter().enumerate() {
        if !carry_on(done as f64 / generations.len() as f64) {
            return Ok(None);
        }
        let trainer = reach(run, generation, cursor.take(), &last.executor)?;
        expose(cursor.insert(trainer), counts[done]);
    }
    expose(last, counts[generations.len()]);
    Ok(Some(with_champion(last, all, Population::new(length, genes), in_all)))
}
