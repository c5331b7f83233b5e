//! What was asked of a run, and the full settings that follow from it.

use serde::{Deserialize, Serialize};

use super::batch::fits_lanes;
use crate::error::{Result, refuse};
use crate::evolve::genetic::{Breeding, Crossover, Noise};
use crate::scenario::{Scenario, Weights};

pub const MAX_GENOMES: usize = 1_000_000;
const MAX_EPISODES: usize = 10_000;
const MAX_FLIGHTS: usize = 36_000_000;
pub const MAX_DECIDE_EVERY: u32 = 500;

/// One of a few named alternatives, spelt the same in flags, files and menus.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    fn name(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name() == name)
    }
}

macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)* }

        impl $crate::train::settings::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant,)*];
            fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}
pub(crate) use choice;

choice!(Preset { Default = "default", Textbook = "textbook", });
choice!(Genome { Network = "network", Plan = "plan", Gains = "gains", });
choice!(OptimizerKind { Ga = "ga", Es = "es", Cma = "cma", });
choice!(Mating { Uniform = "uniform", None = "none", Line = "line", });
choice!(Objective {
    Land = "land",
    Fuel = "fuel",
    Time = "time",
    Precision = "precision",
    Textbook = "textbook",
    /// The weights in the scenario's `[objective]` table.
    Scenario = "scenario",
});

impl Objective {
    pub fn weights(self, scenario: &Scenario) -> Weights {
        let land = Weights { fuel: 0.06, time: 0.0, precision: 0.0 };
        match self {
            Self::Land | Self::Textbook => land,
            Self::Fuel => Weights { fuel: 1.0, ..Weights::default() },
            Self::Time => Weights { time: 1.0, ..Weights::default() },
            Self::Precision => Weights { precision: 1.0, ..land },
            Self::Scenario => scenario.objective.unwrap_or(land),
        }
    }
}

macro_rules! settings {
    ($($field:ident: $type:ty,)*) => {
        /// Everything but the scenario that decides what a run does.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
    crossover: Mating,
}

impl Request {
    pub fn resolve(&self, scenario: &Scenario) -> Result<Settings> {
        if scenario.bodies.as_ref().is_some_and(Vec::is_empty) {
            refuse!("{} has nothing to land on, so there is nothing to learn", scenario.name);
        }
        let preset = self.preset.unwrap_or(Preset::Default);
        // Blind spots are places, which a plan can learn and a network, sensing only its pad, hardly can.
        let is_gauntlet = scenario.has_battle()
            && preset == Preset::Default
            && self.episodes.is_none_or(|count| count == 1);
        let genome = self.genome.unwrap_or(if is_gauntlet { Genome::Plan } else { Genome::Network });
        // Being seen or not makes cliffs in fitness, which the GA crosses sooner than CMA-ES does.
        let optimizer = self.optimizer.unwrap_or(if genome == Genome::Plan && !scenario.has_battle() {
            OptimizerKind::Cma
        } else {
            OptimizerKind::Ga
        });
        let mut base = Settings {
            seed: 0,
            preset,
            genome,
            optimizer,
            objective: if scenario.objective.is_some() { Objective::Scenario } else { Objective::Land },
            population: 256,
            episodes: 6,
            decide_every: 5,
            mutation_rate: 0.1,
            mutation_strength: match (optimizer, preset) {
                (OptimizerKind::Ga, Preset::Textbook) => 0.2,
                (OptimizerKind::Ga, Preset::Default) => 0.3,
                _ => 0.5,
            },
            elites: 4,
            tournament: 8,
            crossover: Mating::Uniform,
        };
        base = match (preset, genome) {
            (_, Genome::Plan) => {
                let (mutation_rate, mutation_strength) = (0.3, 0.5);
                Settings {
                    population: if scenario.has_battle() { 160 } else { 64 },
                    episodes: 1,
                    tournament: 4,
                    decide_every: 2,
                    mutation_rate,
                    mutation_strength,
                    crossover: Mating::Line,
                    ..base
                }
            }
            // One lane wide, a flight costs tens of times as much.
            (Preset::Default, _) if !fits_lanes(scenario) => {
                Settings { population: 128, episodes: 2, ..base }
            }
            (Preset::Default, Genome::Gains) => {
                Settings { population: 48, episodes: 24, mutation_rate: 0.3, ..base }
            }
            (Preset::Default, Genome::Network) if optimizer == OptimizerKind::Ga => base,
            (Preset::Default, Genome::Network) => Settings { population: 128, episodes: 12, ..base },
            (Preset::Textbook, _) => Settings {
                objective: Objective::Textbook,
                population: 50,
                episodes: 10,
                decide_every: 1,
                elites: 5,
                tournament: 5,
                ..base
            },
        };
        base.elites = base.elites.min(self.population.unwrap_or(base.population) / 4);
        let settings = self.over(base);
        if settings.objective == Objective::Scenario && scenario.objective.is_none() {
            refuse!("--objective scenario needs an [objective] table in the scenario");
        }
        settings.check()?;
        Ok(settings)
    }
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

    pub fn breeding(&self) -> Breeding {
        let Self { elites, tournament, mutation_rate, mutation_strength, .. } = *self;
        let crossover = match self.crossover {
            Mating::Uniform => Crossover::Uniform,
            Mating::None => Crossover::None,
            Mating::Line => Crossover::Line,
        };
        let noise = match (self.preset, self.genome) {
            (Preset::Textbook, _) => Noise::Bounded,
            (_, Genome::Plan) => Noise::Mixed,
            _ => Noise::Cooling,
        };
        Breeding { elites, tournament, crossover, mutation_rate, mutation_strength, noise }
    }

    fn usual_generations(&self, scenario: &Scenario) -> u64 {
        match (self.preset, self.genome) {
            (Preset::Textbook, _) => 100,
            (_, Genome::Network | Genome::Gains) if !fits_lanes(scenario) => 40,
            (_, Genome::Plan) if !fits_lanes(scenario) => 200,
            (_, Genome::Network) => 200,
            (_, Genome::Gains) => 60,
            (_, Genome::Plan) => 6_000,
        }
    }
}

/// When a run ends. These are totals, and never affect what happens before they are reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub generations: Option<u64>,
    pub steps: Option<u64>,
}

impl Limits {
    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }

    pub fn usual(settings: &Settings, scenario: &Scenario) -> Self {
        // A plan's flight may be long, and then it gets fewer generations.
        let steps = (settings.genome == Genome::Plan).then_some(15_000_000 * settings.population as u64);
        Self { generations: Some(settings.usual_generations(scenario)), steps }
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
