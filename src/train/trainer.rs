//! A run, one generation at a time. Its course depends only on its recipe, so any checkpoint continues
//! to the same bytes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::batch::{Batch, Executor};
use super::champion::{Champion, Tally, next_contest, validation_flights};
use super::evaluation::fly_stream;
use super::fitness::Fitness;
use super::history::Row;
use super::settings::{Genome, Objective, OptimizerKind, Preset, Request, Settings};
use crate::error::Result;
use crate::evolve::{Population, Search, Stall, cma::Cma, genetic::Genetic, ranking, snes::Snes};
use crate::math::random::{Purpose, Random};
use crate::pilot::network::Network;
use crate::pilot::plan::Plan;
use crate::pilot::{Design, Pilot, Policy};
use crate::scenario::Scenario;
use crate::sim::outcome::{Ending, Outcome};
use crate::sim::sampler::FlightSampler;
use crate::sim::setup::FlightSetup;

const TEXTBOOK_FLIGHT_S: f64 = 60.0;
/// A search for a plan starts again after this many generations without progress.
const PLAN_PATIENCE: u32 = 30;
/// When choosing a champion, a failed flight counts this much worse than its fitness says.
const FAILURE_COST: f64 = 5.0;

/// All that is needed to repeat a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunConfig {
    pub scenario: Scenario,
    pub settings: Settings,
    /// In order of generation.
    pub edits: Vec<Edit>,
}

/// From this generation on, the run has another scenario or showcase flight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub generation: u64,
    pub scenario: Scenario,
    pub showcase_seed: u64,
}

impl RunConfig {
    pub fn new(scenario: &Scenario, request: &Request) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            scenario: scenario.clone(),
            settings: request.resolve(scenario)?,
            edits: Vec::new(),
        }))
    }

    fn edit_at(&self, generation: u64) -> Option<&Edit> {
        self.edits.iter().rev().find(|edit| edit.generation <= generation)
    }

    pub fn phase_at(&self, generation: u64) -> Result<Phase> {
        let (since, scenario, showcase_seed) = match self.edit_at(generation) {
            Some(edit) => (edit.generation, &edit.scenario, edit.showcase_seed),
            None => (0, &self.scenario, self.settings.seed),
        };
        let sampler = FlightSampler::new(scenario.clone())?;
        let showcase = Arc::new(sampler.showcase(showcase_seed)?);
        let mut training = sampler.clone();
        if self.settings.preset == Preset::Textbook {
            let limit = &mut Arc::make_mut(&mut training.scenario).world.time_limit;
            *limit = limit.min(TEXTBOOK_FLIGHT_S);
        }
        Ok(Phase { since, training, showcase, showcase_seed })
    }

    fn design(&self) -> Result<Design> {
        let policy = match (self.settings.genome, self.settings.preset) {
            (Genome::Network, Preset::Default) => Policy::Network(Network::suited_to(&self.scenario)),
            (Genome::Network, Preset::Textbook) => Policy::Network(Network::textbook()),
            (Genome::Plan, _) => Policy::Plan(Plan::suited_to(&self.phase_at(0)?.showcase)),
            (Genome::Gains, _) => Policy::Gains,
        };
        Ok(Design { policy, decide_every: self.settings.decide_every })
    }
}

/// The part of a run between two edits.
#[derive(Debug, Clone)]
pub struct Phase {
    /// The generation of the edit that began it, or 0.
    pub since: u64,
    training: FlightSampler,
    pub showcase: Arc<FlightSetup>,
    pub showcase_seed: u64,
}

/// A run just after a generation has flown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub row: Row,
    pub search: Search,
    /// Of each genome; empty before the first generation.
    pub fitness: Vec<f64>,
    pub champion: Option<Champion>,
    next_contest: u64,
}

#[derive(Debug, Clone)]
pub struct Trainer {
    pub config: Arc<RunConfig>,
    pub design: Design,
    pub phase: Phase,
    pub state: Checkpoint,
    pub executor: Executor,
}

/// What breeding needs to know of one flight.
struct Mark {
    fitness: f32,
    steps: u32,
    landed: bool,
}

impl Trainer {
    pub fn new(config: Arc<RunConfig>, executor: Executor) -> Result<Self> {
        let (settings, design) = (&config.settings, config.design()?);
        let (length, size, step) = (design.gene_count(), settings.population, settings.mutation_strength);
        let random = &mut Random::stream(settings.seed, Purpose::Breeding, 0, 0);
        // Only a plan's fitness is free of noise, so only there can a stall be told from bad luck.
        let stall = (settings.genome == Genome::Plan).then(|| Stall::after(PLAN_PATIENCE));
        let search = match settings.optimizer {
            OptimizerKind::Ga => {
                Search::Genetic(Genetic::new(length, size, settings.breeding(), stall, random))
            }
            OptimizerKind::Es => Search::Snes(Snes::new(length, size, step, random)),
            OptimizerKind::Cma => Search::Cma(Cma::new(length, size, step, stall, random)),
        };
        let state =
            Checkpoint { row: Row::default(), search, fitness: Vec::new(), champion: None, next_contest: 0 };
        Self::resume(config, executor, state)
    }

    pub fn resume(config: Arc<RunConfig>, executor: Executor, state: Checkpoint) -> Result<Self> {
        let (design, phase) = (config.design()?, config.phase_at(state.row.generation)?);
        let population = state.search.optimizer().ask();
        if (population.genome_length(), population.size())
            != (design.gene_count(), config.settings.population)
        {
            crate::error::refuse!(
                "the checkpoint does not belong to these settings: its genomes have another shape"
            );
        }
        let flown = if state.row.generation == 0 { 0 } else { population.size() };
        let has_champion = state.champion.as_ref().map_or(flown == 0, |champion| {
            champion.genes.len() == design.gene_count() && champion.tally.landed <= champion.tally.flights
        });
        let is_in_range = state.row.generation.max(state.row.steps) < 1 << 62;
        if !state.search.optimizer().is_sound()
            || state.fitness.len() != flown
            || !has_champion
            || !is_in_range
        {
            crate::error::refuse!("the checkpoint is damaged: its parts do not fit each other");
        }
        Ok(Self { config, design, phase, state, executor })
    }

    pub fn generation(&self) -> u64 {
        self.state.row.generation
    }

    pub fn population(&self) -> &Population {
        self.state.search.optimizer().ask()
    }

    pub fn best_pilot(&self) -> Option<Pilot> {
        self.state
            .champion
            .as_ref()
            .map(|champion| Pilot { design: self.design.clone(), genes: champion.genes.clone() })
    }

    pub fn fitness(&self) -> Fitness {
        let objective = self.config.settings.objective;
        let weights = objective.weights(&self.phase.showcase.scenario);
        match self.design.policy {
            _ if objective == Objective::Textbook => Fitness::Textbook,
            Policy::Plan(Plan { time_scale_s, .. }) => Fitness::Plan { weights, time_scale_s },
            _ => Fitness::Graded(weights),
        }
    }

    /// Breeds the next generation and flies it.
    pub fn step(&mut self) -> Result<Row> {
        let (generation, seed) = (self.generation() + 1, self.config.settings.seed);
        let edited = self.config.edit_at(generation).is_some_and(|edit| edit.generation != self.phase.since);
        if edited {
            self.phase = self.config.phase_at(generation)?;
        }
        if generation > 1 {
            let random = &mut Random::stream(seed, Purpose::Breeding, generation, 0);
            self.state.search.optimizer_mut().tell(&self.state.fitness, random);
        }
        if edited {
            self.state.search.optimizer_mut().widen_search();
        }
        let episodes = self.config.settings.episodes as u64;
        let mut steps = self.state.row.steps;
        let flights = self.choose_flights(generation, &mut steps)?;
        let stream =
            |index: u64| Random::stream(seed, Purpose::Training, generation, flights[index as usize]);
        let tallies = self.fly(self.population(), episodes, stream, &mut steps)?;
        self.state.fitness = tallies.iter().map(Tally::fitness).collect();
        self.update_champion(generation, &tallies, edited, &mut steps)?;

        let (fitness, size) = (&self.state.fitness, tallies.len() as f64);
        let mean = fitness.iter().sum::<f64>() / size;
        self.state.row = Row {
            generation,
            steps,
            best: fitness.iter().copied().fold(f64::MIN, f64::max),
            mean,
            spread: (fitness.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / size).sqrt(),
            diversity: self.population().diversity(),
            landed: tallies.iter().map(|tally| tally.landed).sum::<u64>() as f64 / (size * episodes as f64),
        };
        Ok(self.state.row)
    }

    /// Which flights of this generation's stream everyone flies.
    ///
    /// A start that goes wrong once in a hundred would seldom come up among a few flights, and so would
    /// never be bred out. So the population's centre scouts many more, and some that it fails are included.
    fn choose_flights(&self, generation: u64, steps: &mut u64) -> Result<Vec<u64>> {
        let Settings { seed, preset, genome, population, episodes, .. } = self.config.settings;
        let (mut flights, most_hard) = (Vec::new(), episodes / 2);
        if preset == Preset::Default && genome != Genome::Plan && most_hard > 0 {
            let scout = Population::new(self.design.gene_count(), self.state.search.optimizer().centre());
            let (count, mut index) = ((population * episodes / 6).min(256) as u64, episodes as u64);
            let stream =
                |index: u64| Random::stream(seed, Purpose::Training, generation, episodes as u64 + index);
            fly_stream(
                &self.executor,
                (&self.design, &scout),
                (&self.phase.training, count),
                stream,
                |_, ending| *ending,
                |_, ending| {
                    flights.extend(
                        (ending.outcome != Outcome::Landed && flights.len() < most_hard).then_some(index),
                    );
                    *steps += ending.steps();
                    index += 1;
                },
            )?;
        }
        flights.extend(0..(episodes - flights.len()) as u64);
        Ok(flights)
    }

    /// Flies each genome on the first flights of a stream, or a plan on the showcase, and counts the steps.
    fn fly(
        &self,
        population: &Population,
        flights: u64,
        stream: impl Fn(u64) -> Random + Sync,
        steps: &mut u64,
    ) -> Result<Vec<Tally>> {
        let (fitness, design) = (self.fitness(), &self.design);
        let mark = |setup: &FlightSetup, ending: &Ending| Mark {
            fitness: fitness.total(setup, ending) as f32,
            steps: ending.steps() as u32,
            landed: ending.outcome == Outcome::Landed && ending.damage.foes == 0.0,
        };
        let mut tallies = vec![Tally::default(); population.size()];
        let mut count = |genome: usize, mark: Mark| {
            let tally = &mut tallies[genome];
            tally.flights += 1;
            tally.landed += u64::from(mark.landed);
            tally.total_fitness += f64::from(mark.fitness);
            *steps += u64::from(mark.steps);
        };
        if self.config.settings.genome == Genome::Plan {
            let batch = Batch {
                design,
                population,
                setups: std::slice::from_ref(&self.phase.showcase),
                sample_every: None,
            };
            let marks = self.executor.fly(batch, |flown| mark(flown.setup, flown.ending));
            marks.into_iter().enumerate().for_each(|(genome, mark)| count(genome, mark));
        } else {
            fly_stream(
                &self.executor,
                (design, population),
                (&self.phase.training, flights),
                stream,
                mark,
                count,
            )?;
        }
        Ok(tallies)
    }

    /// Lets this generation challenge the champion, if a contest is due.
    fn update_champion(
        &mut self,
        generation: u64,
        tallies: &[Tally],
        edited: bool,
        steps: &mut u64,
    ) -> Result<()> {
        let settings = self.config.settings;
        let mut holder = self.state.champion.clone();
        let mut challengers = Vec::new();
        let failure_cost;
        if settings.genome == Genome::Plan {
            // Its training flight is the only one that matters, and a true landing beats any near miss.
            failure_cost = 1e9;
            holder = holder.filter(|_| !edited);
            let best = (0..tallies.len()).reduce(|best, next| {
                if tallies[next].beats(&tallies[best], failure_cost) { next } else { best }
            });
            challengers.extend(best.map(|best| (self.population().genome(best).to_vec(), tallies[best])));
        } else if *steps >= self.state.next_contest || edited {
            failure_cost = if settings.objective == Objective::Textbook { 0.0 } else { FAILURE_COST };
            let flights = validation_flights(*steps);
            let mut entrants = vec![self.population().genome(ranking(&self.state.fitness)[0]).to_vec()];
            entrants.extend(
                (settings.preset != Preset::Textbook).then(|| self.state.search.optimizer().centre()),
            );
            let outdated = holder.as_mut().filter(|holder| edited || holder.tally.flights != flights);
            entrants.extend(outdated.as_ref().map(|holder| holder.genes.clone()));
            let (field, before) = (Population::new(self.design.gene_count(), entrants.concat()), *steps);
            let mut results = self.fly(
                &field,
                flights,
                |index| Random::stream(settings.seed, Purpose::Validation, 0, index),
                steps,
            )?;
            if let Some(holder) = outdated {
                holder.tally = results.pop().unwrap_or_default();
            }
            self.state.next_contest = next_contest(*steps, *steps - before);
            challengers.extend(entrants.into_iter().zip(results));
        } else {
            return Ok(());
        }
        for (genes, tally) in challengers {
            if holder.as_ref().is_none_or(|holder| tally.beats(&holder.tally, failure_cost)) {
                holder = Some(Champion { genes, generation, tally });
            }
        }
        self.state.champion = holder;
        Ok(())
    }
}
