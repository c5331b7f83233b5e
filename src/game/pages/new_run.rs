//! The lab's panel of training settings, each explained in a line.

use super::scenario_picker::ScenarioPicker;
use crate::choice::Choice;
use crate::error::Result;
use crate::evolve::OptimizerKind;
use crate::game::lab::Lab;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next};
use crate::sim::setup::sampler::FlightSampler;
use crate::strokes::Canvas;
use crate::train::config::RunConfig;
use crate::train::config::network_flags::HiddenLayers;
use crate::train::config::presets::usual_senses;
use crate::train::config::settings::{Genome, Limits, MAX_GENOMES, Objective, Preset, Request, Settings};
use crate::train::execution::executor::{Executor, MAX_THREADS};
use crate::train::fitness::measures::MeasurePair;
use crate::train::flights::FlightPolicy;
use crate::words::grouped;

struct NewRun {
    scenario: ScenarioPicker,
    settings: Settings,
    /// Whether one flight each means the showcase, as it does in the run that these settings came from.
    is_on_showcase: bool,
    limits: Limits,
    threads: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Start,
    Scenario,
    Seed,
    Preset,
    Genome,
    Senses,
    Hidden,
    Wiring,
    Optimizer,
    Measure(usize),
    Objective,
    Population,
    Episodes,
    Generations,
    Steps,
    DecideEvery,
    MutationRate,
    MutationStrength,
    MutationDecay,
    HardFlights,
    Elites,
    Selection,
    Tournament,
    Crossover,
    Threads,
}

pub fn open(
    sampler: FlightSampler,
    config: &RunConfig,
    limits: Limits,
    threads: usize,
    context: &Context,
) -> Next {
    let (settings, is_on_showcase) = (config.settings, config.method.flights == FlightPolicy::Showcase);
    let scenario = ScenarioPicker::new(Some(sampler), context);
    let limits = if limits == Limits::NONE { Limits::default() } else { limits };
    PageMode::open(NewRun { scenario, settings, is_on_showcase, limits, threads }, 0)
}

impl NewRun {
    /// Another kind of run wants other numbers, so they go back to what suits it, and the user is told which did.
    fn refit(&mut self, changed: Row, context: &mut Context) -> Result<()> {
        let Settings { seed, preset, genome, optimizer, objective, senses, .. } = self.settings;
        let request = Request {
            seed: Some(seed),
            preset: Some(preset),
            genome: Some(genome),
            senses: (changed == Row::Optimizer).then_some(senses),
            optimizer: (changed == Row::Optimizer).then_some(optimizer),
            objective: (changed != Row::Preset && objective != Objective::Scenario).then_some(objective),
            ..Request::default()
        };
        let (scenario, before) = (self.scenario.sampler.clone()?.scenario, self.items(context));
        self.settings = request.resolve(&scenario)?;
        self.limits =
            if scenario.world.evolves { Limits::default() } else { Limits::usual(&self.settings, &scenario) };
        let pairs = self.items(context).into_iter().zip(before);
        let others: Vec<String> = pairs
            .filter(|(new, old)| new.row.value != old.row.value)
            .map(|(new, _)| new.row.label.to_lowercase())
            .collect();
        if !others.is_empty() {
            context.tell(format!("Also changed, to suit this kind of run: {}.", others.join(", ")));
        }
        Ok(())
    }
}

impl Page for NewRun {
    type Action = Row;

    fn name(&self) -> &'static str {
        "training settings"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["TRAINING", "Change any of these, then start a new run."].map(str::to_owned)
    }

    fn items(&self, _context: &Context) -> Vec<Item<Row>> {
        let (settings, limit) =
            (&self.settings, |limit: Option<u64>| limit.map_or("no limit".to_owned(), grouped));
        let sampler = self.scenario.sampler.as_ref();
        let unused = sampler.map_or_else(|_| settings.unused(), |own| settings.unused_on(&own.scenario));
        let planned = settings.genome == Genome::Plan;
        let is_unused = |flag: &str| unused.iter().any(|(own, _)| *own == flag);
        let measure = |which: usize, name: &str| {
            Item::new(
                Row::Measure(which),
                name,
                "map-elites keeps a pilot for each pair of values, and nsga2 the best trades.",
            )
            .adjustable(settings.measures().map_or("none", |pair| pair[which].name()))
            .locked(!settings.optimizer.keeps_archive())
        };
        vec![
            Item::new(Row::Start, "Start a new run", "The present run stays in Saved runs."),
            self.scenario.item(Row::Scenario),
            Item::new(
                Row::Seed,
                "Seed",
                "Chooses the first genomes and every flight. Type one, or Enter draws one.",
            )
            .adjustable(settings.seed),
            Item::new(Row::Preset, "Preset", "Ours, or the textbook's, which seldom finds a pad.")
                .adjustable(settings.preset.name()),
            Item::new(
                Row::Genome,
                "Genome",
                "A network that flies by its senses, a timed plan for one flight, or the autopilot's gains.",
            )
            .adjustable(settings.genome.name()),
            Item::new(
                Row::Senses,
                "Senses",
                "route is given the way; sight and rays have no map. In a battle, combat adds the turrets.",
            )
            .adjustable(settings.senses)
            .locked(planned),
            Item::new(Row::Hidden, "Hidden neurons", "In each layer between the senses and the commands.")
                .adjustable(settings.hidden)
                .locked(settings.genome != Genome::Network),
            Item::new(
                Row::Wiring,
                "Wiring",
                "A mirrored network knows from the start that left is like right.",
            )
            .adjustable(settings.wiring.name())
            .locked(settings.genome != Genome::Network),
            Item::new(
                Row::Optimizer,
                "Optimiser",
                "ga breeds the best pilots, es and cma move a cloud of guesses, and the others keep many.",
            )
            .adjustable(settings.optimizer.name()),
            measure(0, "First measure"),
            measure(1, "Second measure"),
            Item::new(Row::Objective, "Objective", "What to be good at, besides landing.")
                .adjustable(settings.objective.name()),
            Item::new(Row::Population, "Population", "Pilots in each generation. Each is one ghost.")
                .adjustable(grouped(settings.population as u64)),
            Item::new(
                Row::Episodes,
                "Flights each",
                "More flights a generation tell skill from luck better.",
            )
            .adjustable(settings.episodes)
            .locked(planned || settings.optimizer.keeps_archive()),
            Item::new(
                Row::HardFlights,
                "Hard flights",
                "Whether some flights are chosen because the mean pilot fails them.",
            )
            .adjustable(settings.hard_flights.name())
            .locked(is_unused("hard-flights")),
            Item::new(Row::Generations, "Generations", "The run ends after this many.")
                .adjustable(limit(self.limits.generations)),
            Item::new(Row::Steps, "Steps", "Or it ends after this many ticks of flight in all.")
                .adjustable(limit(self.limits.steps)),
            Item::new(Row::DecideEvery, "Decide every", "Ticks of 0.02 s between a pilot's decisions.")
                .adjustable(settings.decide_every),
            Item::new(
                Row::MutationRate,
                "Mutation rate",
                "The chance that each of a child's genes changes at random.",
            )
            .adjustable(settings.mutation_rate)
            .locked(is_unused("mutation-rate")),
            Item::new(
                Row::MutationStrength,
                "Mutation strength",
                "How far a gene moves when it does; for es and cma, the cloud's first width.",
            )
            .adjustable(settings.mutation_strength),
            Item::new(
                Row::MutationDecay,
                "Mutation decay",
                "Whether mutations get gentler as the generations go by.",
            )
            .adjustable(settings.mutation_decay.name())
            .locked(is_unused("mutation-decay")),
            Item::new(
                Row::Selection,
                "Selection",
                "Parents win a tournament, are drawn by fitness or by rank, or are of the best fifth.",
            )
            .adjustable(settings.selection.name())
            .locked(is_unused("selection")),
            Item::new(Row::Elites, "Elites", "How many of the best pass on unchanged.")
                .adjustable(settings.elites)
                .locked(is_unused("elites")),
            Item::new(
                Row::Tournament,
                "Tournament",
                "Each parent is the best of this many picked at random.",
            )
            .adjustable(settings.tournament)
            .locked(is_unused("tournament")),
            Item::new(
                Row::Crossover,
                "Crossover",
                "A child takes each gene from either parent, from only one, or from a line through both.",
            )
            .adjustable(settings.crossover.name())
            .locked(is_unused("crossover")),
            Item::new(
                Row::Threads,
                "Threads",
                "How many cores fly. The results are the same for any number.",
            )
            .adjustable(self.threads),
        ]
    }

    fn choose(&mut self, row: Row, step: Step, context: &mut Context) -> Result<Next> {
        const FEW: [u64; 11] = [0, 1, 2, 3, 4, 5, 8, 10, 16, 32, 64];
        const MANY: [u64; 13] =
            [10, 20, 50, 100, 200, 256, 500, 1_000, 2_000, 5_000, 10_000, 30_000, 100_000];
        const LAYERS: [&[usize]; 9] = [&[4], &[8], &[12], &[16], &[24], &[32], &[8, 8], &[16, 8], &[16, 16]];
        const FRACTIONS: [f64; 9] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1.0];
        let count =
            |value: usize, rungs: &[u64], most: usize| step.count(value as u64, rungs, most as u64) as usize;
        let limit = |limit: Option<u64>, unit: u64| {
            Some(step.count(
                limit.unwrap_or(0),
                &[0].into_iter().chain(MANY.map(|rung| rung * unit)).collect::<Vec<_>>(),
                u64::MAX,
            ))
            .filter(|&limit| limit > 0)
        };
        let kind = |picker: &ScenarioPicker| {
            picker.sampler.as_ref().ok().map(|sampler| {
                (
                    sampler.scenario.is_round(),
                    sampler.scenario.has_battle(),
                    sampler.scenario.world.evolves,
                    usual_senses(Preset::Default, &sampler.scenario),
                )
            })
        };
        let (old_kind, settings) = (kind(&self.scenario), &mut self.settings);
        match row {
            Row::Start => {
                let new = if self.is_on_showcase && settings.episodes == 1 {
                    RunConfig::on_showcase
                } else {
                    RunConfig::new
                };
                let config = new(&self.scenario.sampler.clone()?.scenario, &Request::from(*settings))?;
                let limits = self.limits.or(Limits::NONE);
                return Ok(Next::Home(Some(Box::new(Lab::start(
                    config,
                    limits,
                    None,
                    Executor::new(Some(self.threads))?,
                    context,
                )?))));
            }
            Row::Scenario => self.scenario.step(step),
            Row::Seed => settings.seed = step.seed(settings.seed),
            Row::Preset => settings.preset = step.cycle(settings.preset),
            Row::Genome => settings.genome = step.cycle(settings.genome),
            Row::Senses => settings.senses = settings.senses.with_first_set(|set| step.cycle(set)),
            Row::Hidden => {
                let layers =
                    LAYERS.iter().filter_map(|counts| HiddenLayers::of(counts).ok()).collect::<Vec<_>>();
                let place = layers.iter().position(|&own| own == settings.hidden).unwrap_or(0);
                settings.hidden = layers[step.around(place, layers.len())];
            }
            Row::Wiring => settings.wiring = step.cycle(settings.wiring),
            Row::Optimizer => settings.optimizer = step.cycle(settings.optimizer),
            Row::Objective => settings.objective = step.cycle(settings.objective),
            Row::Population => settings.population = count(settings.population, &MANY, MAX_GENOMES),
            Row::Episodes => settings.episodes = count(settings.episodes, &FEW[1..], 1_000),
            Row::Generations => self.limits.generations = limit(self.limits.generations, 1),
            Row::Steps => self.limits.steps = limit(self.limits.steps, 10_000_000),
            Row::DecideEvery => {
                settings.decide_every = count(settings.decide_every as usize, &FEW[1..], 500) as u32
            }
            Row::MutationRate => settings.mutation_rate = step.climb(settings.mutation_rate, &FRACTIONS),
            Row::MutationStrength => {
                settings.mutation_strength = step.climb(settings.mutation_strength, &FRACTIONS)
            }
            Row::MutationDecay => settings.mutation_decay = step.cycle(settings.mutation_decay),
            Row::HardFlights => settings.hard_flights = step.cycle(settings.hard_flights),
            Row::Selection => settings.selection = step.cycle(settings.selection),
            Row::Measure(which) => {
                let is_map = settings.optimizer == OptimizerKind::MapElites;
                let MeasurePair(pair) = if is_map { &mut settings.behaviour } else { &mut settings.trade };
                let next = step.cycle(pair[which]);
                pair[which] = if next == pair[1 - which] { step.cycle(next) } else { next };
            }
            Row::Elites => settings.elites = count(settings.elites, &FEW, settings.population),
            Row::Tournament => settings.tournament = count(settings.tournament, &FEW[1..], 1_000),
            Row::Crossover => settings.crossover = step.cycle(settings.crossover),
            Row::Threads => self.threads = count(self.threads, &FEW[1..], MAX_THREADS).max(1),
        }
        if matches!(row, Row::Preset | Row::Genome | Row::Optimizer)
            || (self.scenario.sampler.is_ok() && kind(&self.scenario) != old_kind)
        {
            self.refit(row, context)?;
        } else if row == Row::Senses {
            Request::from(self.settings).resolve(&self.scenario.sampler.clone()?.scenario)?;
        }
        Ok(Next::Stay)
    }

    fn draw_aside(&mut self, _row: Row, canvas: &mut Canvas, context: &Context) {
        self.scenario.draw(self.settings.seed, canvas, context);
    }
}
