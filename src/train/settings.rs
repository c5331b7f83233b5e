//! What a user can ask of a run. `presets` fills in whatever they leave out.

use super::network_flags::{HiddenLayers, SenseList};
use crate::choice::choice;
use crate::error::{Result, refuse};
use crate::evolve::OptimizerKind;
use crate::evolve::genetic::Crossover;
use crate::pilot::network::Wiring;

pub const MAX_GENOMES: usize = 1_000_000;
const MAX_EPISODES: usize = 10_000;
const MAX_FLIGHTS: usize = 36_000_000;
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

macro_rules! settings {
    ($($field:ident: $type:ty,)*) => {
        /// A value for each of the flags that decide what a run does.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct Settings { $(pub $field: $type,)* }

        /// The settings that were given; the rest follow from them.
        #[derive(Debug, Clone, Copy, Default, PartialEq)]
        pub struct Request { $(pub $field: Option<$type>,)* }

        impl Settings {
            /// Each setting's flag, without its dashes, and its value.
            pub fn listed(&self) -> Vec<(String, String)> {
                let text = |value: serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                vec![$((stringify!($field).replace('_', "-"), text(serde_json::json!(self.$field))),)*]
            }
        }

        impl Request {
            pub fn over(&self, base: Settings) -> Settings {
                Settings { $($field: self.$field.unwrap_or(base.$field),)* }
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
    elites: usize,
    tournament: usize,
    crossover: Crossover,
    senses: SenseList,
    hidden: HiddenLayers,
    wiring: Wiring,
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        let ranges = [
            ("--population", self.population as f64, 2.0, MAX_GENOMES as f64),
            ("--episodes", self.episodes as f64, 1.0, MAX_EPISODES as f64),
            ("--decide-every", self.decide_every.into(), 1.0, MAX_DECIDE_EVERY.into()),
            ("--mutation-rate", self.mutation_rate, 0.0, 1.0),
            (
                "--mutation-strength",
                self.mutation_strength,
                if self.optimizer == OptimizerKind::Ga { 0.0 } else { 0.001 },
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
        Ok(())
    }
}

/// When a run ends. These are totals, and never affect what happens before they are reached.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Limits {
    pub generations: Option<u64>,
    pub steps: Option<u64>,
}

impl Limits {
    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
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
