//! What a user can ask of a run. `presets` fills in whatever they leave out.

use super::network_flags::{HiddenLayers, SenseList};
use crate::choice::choice;
use crate::error::{Result, nearest_name, refuse};
use crate::evolve::OptimizerKind;
use crate::evolve::breeding::Crossover;
use crate::evolve::selection::Selection;
use crate::pilot::policies::network::Wiring;
use crate::scenario::{Criterion, Scenario};
use crate::train::fitness::measures::{Measure, MeasurePair};

pub const MAX_GENOMES: usize = 1_000_000;
pub const MAX_EPISODES: usize = 10_000;
const MAX_FLIGHTS: usize = 36_000_000;
const MAX_GENES_IN_ALL: usize = 400_000_000;
/// Its work grows with the cube of this.
const MAX_CMA_GENES: usize = 3_000;
pub const MAX_DECIDE_EVERY: u32 = 500;

choice!(Preset { Default = "default", Textbook = "textbook", });
choice!(Genome { Network = "network", Plan = "plan", Gains = "gains", });
choice!(Objective {
    Land = "land",
    Fuel = "fuel",
    Time = "time",
    Precision = "precision",
    Textbook = "textbook",
    /// The weights in the scenario's `[objective]` table.
    Scenario = "scenario",
});

impl From<Criterion> for Objective {
    fn from(criterion: Criterion) -> Self {
        match criterion {
            Criterion::Fuel => Self::Fuel,
            Criterion::Time => Self::Time,
        }
    }
}

choice!(Switch { On = "on", Off = "off", });

impl From<bool> for Switch {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

macro_rules! settings {
    ($($field:ident: $type:ty,)*) => {
        /// A value for each of the flags that decide what a run does.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct Settings { $(pub $field: $type,)* }

        /// The settings that were given; the rest follow from them.
        #[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct Request { $(pub $field: Option<$type>,)* }

        impl Settings {
            /// Each setting's flag, without its dashes, and its value.
            pub fn listed(&self) -> Vec<(String, String)> {
                let text = |value: serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                vec![$((stringify!($field).replace('_', "-"), text(serde_json::json!(self.$field))),)*]
            }
        }

        impl Request {
            const FIELDS: &[&str] = &[$(stringify!($field),)*];

            /// None if there is no such field.
            fn set(&mut self, field: &str, text: &str) -> Option<Parsed<()>> {
                match field {
                    $(stringify!($field) => Some(parsed(text).map(|value| self.$field = Some(value))),)*
                    _ => None,
                }
            }

            pub fn over(&self, base: Settings) -> Settings {
                Settings { $($field: self.$field.unwrap_or(base.$field),)* }
            }

            /// Whether the flag of this name, without its dashes, was given.
            pub fn has(&self, flag: &str) -> bool {
                $((self.$field.is_some() && flag == stringify!($field).replace('_', "-")))||*
            }

            pub fn or(&self, other: &Self) -> Self {
                Self { $($field: self.$field.or(other.$field),)* }
            }

            /// What has to be asked for to get `settings` where the defaults are `usual`.
            pub fn between(usual: &Settings, settings: &Settings) -> Self {
                Self { $($field: Some(settings.$field).filter(|own| *own != usual.$field),)* }
            }
        }

        impl From<Settings> for Request {
            fn from(settings: Settings) -> Self {
                Self { $($field: Some(settings.$field),)* }
            }
        }
    };
}

settings! {
    seed: u64,
    preset: Preset,
    genome: Genome,
    optimizer: OptimizerKind,
    objective: Objective,
    population: usize,
    episodes: usize,
    decide_every: u32,
    mutation_rate: f64,
    mutation_strength: f64,
    mutation_decay: Switch,
    hard_flights: Switch,
    elites: usize,
    selection: Selection,
    tournament: usize,
    crossover: Crossover,
    senses: SenseList,
    hidden: HiddenLayers,
    wiring: Wiring,
    behaviour: MeasurePair,
    trade: MeasurePair,
}

/// Or what is wrong with the text.
type Parsed<T> = std::result::Result<T, String>;

fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(text: &str) -> Parsed<T> {
    text.parse().map_err(|error| format!("cannot be `{text}`: {error}"))
}

/// The flags of training that were given, on a command line or in a scenario's `[training]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TrainingFlags {
    pub request: Request,
    pub limits: Limits,
}

impl TrainingFlags {
    /// By a flag's name, with dashes or underscores between its words. An error is the rest of a sentence that
    /// begins with that name.
    pub fn set(&mut self, name: &str, text: &str) -> Parsed<()> {
        let limit = || parsed(text).map(|limit: std::num::NonZeroU64| Some(limit.get()));
        match &*name.replace('-', "_") {
            "generations" => limit().map(|limit| self.limits.generations = limit),
            "steps" => limit().map(|limit| self.limits.steps = limit),
            field => self.request.set(field, text).unwrap_or_else(|| {
                let known = Request::FIELDS.iter().copied().chain(["generations", "steps"]);
                let spelt =
                    |field: &str| if name.contains('_') { field.to_owned() } else { field.replace('_', "-") };
                Err(match nearest_name(field, known.clone()) {
                    Some(near) => format!("is not a setting of training: did you mean `{}`?", spelt(near)),
                    None => format!(
                        "is not a setting of training: they are {}",
                        known.map(spelt).collect::<Vec<_>>().join(", ")
                    ),
                })
            }),
        }
    }

    /// Whether the flag of this name, without its dashes, was given.
    pub fn has(&self, flag: &str) -> bool {
        match flag {
            "generations" => self.limits.generations.is_some(),
            "steps" => self.limits.steps.is_some(),
            _ => self.request.has(flag),
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        Self { request: self.request.or(&other.request), limits: self.limits.or(other.limits) }
    }
}

impl Settings {
    /// Those that its archive is kept by, if it has one.
    pub fn measures(&self) -> Option<[Measure; 2]> {
        match self.optimizer {
            OptimizerKind::MapElites => Some(self.behaviour.0),
            OptimizerKind::Nsga2 => Some(self.trade.0),
            _ => None,
        }
    }

    /// The flags that make no difference to a run with these settings, each with what it would need.
    pub fn unused(&self) -> Vec<(&'static str, &'static str)> {
        let is_ga = self.optimizer == OptimizerKind::Ga;
        let (breeds, mutates) = (self.optimizer.breeds(), self.mutation_rate > 0.0);
        let has_tournaments = if is_ga { self.selection == Selection::Tournament } else { breeds };
        let rules: [(&[&str], bool, &str); 10] = [
            (&["elites", "selection"], is_ga, "--optimizer ga"),
            (&["mutation-rate", "crossover"], breeds, "--optimizer ga, map-elites or nsga2"),
            (&["tournament"], has_tournaments, "--optimizer ga and --selection tournament"),
            (&["mutation-strength"], !breeds || mutates, "a --mutation-rate above 0"),
            (&["mutation-decay"], is_ga && mutates, "--optimizer ga and a --mutation-rate above 0"),
            (&["hard-flights"], self.episodes > 1, "--episodes above 1"),
            (&["behaviour"], self.optimizer == OptimizerKind::MapElites, "--optimizer map-elites"),
            (&["trade"], self.optimizer == OptimizerKind::Nsga2, "--optimizer nsga2"),
            (&["hidden", "wiring"], self.genome == Genome::Network, "--genome network"),
            (&["senses"], self.genome != Genome::Plan, "--genome network or gains"),
        ];
        let broken = rules.into_iter().filter(|(_, holds, _)| !holds);
        broken.flat_map(|(flags, _, need)| flags.iter().map(move |&flag| (flag, need))).collect()
    }

    /// `unused`, with those that make no difference on this scenario.
    pub fn unused_on(&self, scenario: &Scenario) -> Vec<(&'static str, &'static str)> {
        let need = "another scenario, since evolved worlds take the place of hard flights";
        self.unused().into_iter().chain(scenario.world.evolves.then_some(("hard-flights", need))).collect()
    }

    /// `listed`, without those that make no difference.
    pub fn used(&self) -> Vec<(String, String)> {
        let (mut listed, unused) = (self.listed(), self.unused());
        listed.retain(|(name, _)| unused.iter().all(|(flag, _)| flag != name));
        listed
    }

    /// For genomes of so many genes.
    pub fn check_size(&self, genes: usize) -> Result<()> {
        if genes * self.population > MAX_GENES_IN_ALL {
            refuse!(
                "{} genomes of {genes} genes are more than the {MAX_GENES_IN_ALL} genes that a population may have: lower --population or --hidden",
                self.population
            );
        }
        if self.optimizer == OptimizerKind::Cma && genes > MAX_CMA_GENES {
            refuse!(
                "--optimizer cma can take {MAX_CMA_GENES} genes, and this network has {genes}: lower --hidden, or use `es`"
            );
        }
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        let ranges = [
            ("--population", self.population as f64, 2.0, MAX_GENOMES as f64),
            ("--episodes", self.episodes as f64, 1.0, MAX_EPISODES as f64),
            ("--decide-every", self.decide_every.into(), 1.0, MAX_DECIDE_EVERY.into()),
            ("--mutation-rate", self.mutation_rate, 0.0, 1.0),
            (
                "--mutation-strength",
                self.mutation_strength,
                if self.optimizer.breeds() { 0.0 } else { 0.001 },
                10.0,
            ),
            ("--elites", self.elites as f64, 0.0, self.population as f64 - 1.0),
            ("--tournament", self.tournament as f64, 1.0, 1_000.0),
        ];
        for (flag, value, low, high) in ranges {
            if !(low..=high).contains(&value) {
                refuse!("{flag} must be from {low} to {high}, not {value}");
            }
        }
        if self.population * self.episodes > MAX_FLIGHTS {
            refuse!("--population times --episodes may be at most {MAX_FLIGHTS} flights a generation");
        }
        if self.genome == Genome::Plan && self.episodes != 1 {
            refuse!("--episodes must be 1 with --genome plan, which is evolved for one flight");
        }
        if self.optimizer.keeps_archive() && self.episodes != 1 {
            refuse!(
                "--episodes must be 1 with map-elites and nsga2, whose pilots are all measured on one flight"
            );
        }
        Ok(())
    }
}

/// When a run ends. These are totals, and never affect what happens before they are reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Limits {
    pub generations: Option<u64>,
    pub steps: Option<u64>,
}

impl Limits {
    /// A run with these goes on until it is stopped.
    pub const NONE: Self = Self { generations: None, steps: Some(u64::MAX) };

    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }

    /// Whether a run that keeps to these is sure to end no later than one that keeps to the others.
    pub fn is_within(self, other: Self) -> bool {
        let pairs = [(self.generations, other.generations), (self.steps, other.steps)];
        (other == Self::NONE
            || pairs.iter().any(|pair| matches!(pair, (Some(own), Some(other)) if own <= other)))
            && pairs.iter().all(|pair| !matches!(pair, (Some(own), Some(other)) if own > other))
    }

    /// From 0 to 1.
    pub fn progress(&self, generation: u64, steps: u64) -> f64 {
        let share =
            |done: u64, limit: Option<u64>| limit.map_or(0.0, |limit| done as f64 / limit.max(1) as f64);
        share(generation, self.generations).max(share(steps, self.steps)).min(1.0)
    }

    pub fn reached(&self, generation: u64, steps: u64) -> bool {
        self.progress(generation, steps) >= 1.0
    }
}
