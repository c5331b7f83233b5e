//! A run, one generation at a time.

use std::sync::Arc;

use super::champion::Champion;
use super::config::{Phase, RunConfig};
use super::endless::Worlds;
use super::execution::executor::{Executor, Pilots};
use super::flights::Tally;
use super::history::Row;
use crate::error::{Result, refuse};
use crate::evolve::{Behaviour, Optimizer, OptimizerState, Population, Scores};
use crate::math::random::{Purpose, Random};
use crate::pilot::Pilot;

/// The loop of a run: breed, fly, keep the champion. Which flights, which fitness and which champion are its
/// config's business. Its course depends only on that config, so any checkpoint continues to the same bytes.
pub struct Trainer {
    pub config: Arc<RunConfig>,
    pub phase: Phase,
    pub optimizer: Box<dyn Optimizer>,
    pub progress: Progress,
    /// Only an endless run has these.
    pub worlds: Option<Worlds>,
    pub executor: Executor,
    /// Of a contest that was held only because the run ends here. It is no part of a checkpoint, so a run
    /// that goes on is as one that never stopped.
    pub last_winner: Option<Champion>,
    /// If the last `step` trained on the showcase, each genome that succeeded and its cost, the cheapest first.
    pub successes: Vec<(usize, f64)>,
}

/// How a run stands just after a generation has flown.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Progress {
    pub row: Row,
    /// Of each genome; empty before the first generation.
    pub fitness: Vec<f64>,
    /// Likewise, if the optimiser keeps an archive.
    pub behaviours: Vec<Behaviour>,
    pub champion: Option<Champion>,
    /// The step count at which the champion is next challenged.
    pub next_contest: u64,
}

impl Progress {
    pub fn scores(&self) -> Scores<'_> {
        Scores { fitness: &self.fitness, behaviours: &self.behaviours }
    }
}

/// With its config, all that a run needs to go on.
pub struct Checkpoint {
    pub progress: Progress,
    pub population: Population,
    pub optimizer: OptimizerState,
}

impl Trainer {
    pub fn new(config: Arc<RunConfig>, executor: Executor) -> Result<Self> {
        let random = &mut Random::stream(config.settings.seed, Purpose::Breeding, 0, 0);
        let optimizer = config.settings.optimizer.start(&config.search_settings(), random);
        let worlds = config.is_endless().then(|| Worlds::new(config.settings.seed));
        Self::assemble(config, executor, optimizer, Progress::default(), worlds)
    }

    fn assemble(
        config: Arc<RunConfig>,
        executor: Executor,
        optimizer: Box<dyn Optimizer>,
        progress: Progress,
        worlds: Option<Worlds>,
    ) -> Result<Self> {
        Ok(Self {
            phase: config.phase_showing(progress.row.generation, worlds.as_ref())?,
            config,
            optimizer,
            progress,
            worlds,
            executor,
            last_winner: None,
            successes: Vec::new(),
        })
    }

    pub fn resume(config: Arc<RunConfig>, executor: Executor, checkpoint: Checkpoint) -> Result<Self> {
        let (Checkpoint { mut progress, population, optimizer }, search) =
            (checkpoint, config.search_settings());
        let (length, size) = (search.genome_length, search.population);
        if (population.genome_length(), population.genes().len()) != (length, length * size) {
            refuse!("the checkpoint does not belong to these settings: its genomes have another shape");
        }
        let Progress { row, fitness, behaviours, champion, .. } = &progress;
        let flown = if row.generation == 0 { 0 } else { size };
        let has_champion = champion.as_ref().map_or(flown == 0, |Champion { genes, tally, .. }| {
            genes.len() == length && tally.succeeded <= tally.flights
        });
        let measured = if config.settings.optimizer.keeps_archive() { flown } else { 0 };
        let worlds = Worlds::restore(&optimizer);
        let is_sound = (fitness.len(), behaviours.len()) == (flown, measured)
            && worlds.is_some() == config.is_endless()
            && has_champion
            && row.generation.max(row.steps) < 1 << 62;
        let optimizer = config.settings.optimizer.restore(&search, population, &optimizer);
        let Some(optimizer) = optimizer.filter(|_| is_sound) else {
            refuse!("the checkpoint is damaged: its parts do not fit each other");
        };
        progress.row.frontier = worlds.as_ref().map_or(0.0, Worlds::frontier);
        Self::assemble(config, executor, optimizer, progress, worlds)
    }

    pub fn generation(&self) -> u64 {
        self.progress.row.generation
    }

    pub fn population(&self) -> &Population {
        self.optimizer.ask()
    }

    pub fn pilots<'a>(&'a self, population: &'a Population) -> Pilots<'a> {
        Pilots { spec: &self.config.spec, population }
    }

    pub fn champion(&self) -> Option<&Champion> {
        self.last_winner.as_ref().or(self.progress.champion.as_ref())
    }

    /// The latest generation's row, and the results that the champion was chosen on.
    pub fn standing(&self) -> (Row, Tally) {
        (self.progress.row, self.champion().map(|champion| champion.tally).unwrap_or_default())
    }

    /// Lets the latest generation challenge the champion, even if no contest is due.
    pub fn hold_last_contest(&mut self) -> Result<()> {
        if self.last_winner.is_none() {
            self.last_winner = self.config.method.champion.last_winner(self)?;
        }
        Ok(())
    }

    pub fn best_pilot(&self) -> Option<Pilot> {
        let genes = self.champion()?.genes.clone();
        Some(Pilot { spec: self.config.spec.clone(), genes })
    }

    /// Breeds the next generation and flies it.
    pub fn step(&mut self) -> Result<Row> {
        let generation = self.generation() + 1;
        let is_edited =
            self.config.edit_at(generation).is_some_and(|edit| edit.generation != self.phase.edited);
        let random = &mut Random::stream(self.config.settings.seed, Purpose::Breeding, generation, 0);
        self.last_winner = None;
        if generation > 1 {
            self.optimizer.tell(self.progress.scores(), random);
        }
        if is_edited {
            self.phase = self.config.phase_at(generation)?;
            self.optimizer.widen_search(random);
        }
        let results = match self.worlds.clone() {
            Some(mut worlds) => {
                if worlds.move_on(generation) || is_edited {
                    self.phase.show(&worlds)?;
                    // Otherwise the search would in time narrow to one pilot, which manages a world or does not.
                    self.optimizer.widen_search(random);
                }
                let results = worlds.fly_generation(self, generation)?;
                self.worlds = Some(worlds);
                results
            }
            None => self.config.method.flights.fly_generation(self, generation)?,
        };
        self.progress.fitness = results.tallies.iter().map(Tally::fitness).collect();
        self.progress.behaviours = results.behaviours;
        self.successes = results.successes;
        self.progress.row =
            self.row_of(generation, self.progress.row.steps + results.steps, &results.tallies);
        self.update_champion(&results.tallies, is_edited)?;
        Ok(self.progress.row)
    }

    fn row_of(&self, generation: u64, steps: u64, tallies: &[Tally]) -> Row {
        let (fitness, size) = (&self.progress.fitness, tallies.len() as f64);
        let mean = fitness.iter().sum::<f64>() / size;
        let total = |count: fn(&Tally) -> u64| tallies.iter().map(count).sum::<u64>() as f64;
        Row {
            generation,
            steps,
            best: fitness.iter().copied().fold(f64::MIN, f64::max),
            mean,
            spread: (fitness.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / size).sqrt(),
            diversity: self.population().diversity(),
            landed: total(|tally| tally.succeeded) / total(|tally| tally.flights),
            frontier: self.worlds.as_ref().map_or(0.0, Worlds::frontier),
        }
    }

    fn update_champion(&mut self, tallies: &[Tally], is_edited: bool) -> Result<()> {
        if let Some(contest) = self.config.method.champion.contest(self, tallies, is_edited)? {
            (self.progress.champion, self.progress.next_contest) = (contest.winner, contest.next_due);
            self.progress.row.steps += contest.steps;
        }
        Ok(())
    }
}
