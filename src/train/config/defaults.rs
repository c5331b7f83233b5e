//! The defaults of a run, as a table. A run stores what comes of them, so a change affects only new runs.

use super::network_flags::{HiddenLayers, SenseList};
use super::settings::{Genome, Objective, Preset, Switch};
use crate::evolve::OptimizerKind;
use crate::evolve::breeding::{Crossover, Noise};
use crate::pilot::policies::network::Wiring;
use crate::pilot::senses::surroundings::Sight;
use crate::train::flights::{FlightPolicy, Sampling};

/// What the defaults of a run depend on.
#[derive(Clone, Copy)]
pub struct Case {
    pub preset: Preset,
    pub genome: Genome,
    pub optimizer: OptimizerKind,
    pub is_plain: bool,
    pub has_battle: bool,
    /// It is a mission whose flights are all the same.
    pub is_one_mission: bool,
    pub is_endless: bool,
    pub senses: SenseList,
    pub sight: Sight,
    /// The senses show more of the world than the ground straight below.
    pub sees: bool,
}

#[derive(Clone, Copy)]
pub struct Defaults {
    pub objective: Option<Objective>,
    pub population: usize,
    pub episodes: usize,
    pub decide_every: u32,
    pub mutation_rate: f64,
    pub mutation_strength: f64,
    pub mutation_decay: Switch,
    pub hard_flights: Switch,
    pub elites: usize,
    pub tournament: usize,
    pub crossover: Crossover,
    pub generations: u64,
    /// A plan's flight may be long, and then it gets fewer generations.
    pub steps_per_genome: Option<u64>,
    pub flights: FlightPolicy,
    pub validates_centre: bool,
    pub noise: Noise,
    pub restart_after: Option<u32>,
    pub settling: Option<u32>,
    pub plan_segments: usize,
    pub hidden: HiddenLayers,
    pub wiring: Wiring,
}

const USUAL_SAMPLING: Sampling =
    Sampling { search_rounds: 1, time_limit_s: None, shared_grounds: None, partway: 0.0 };
const USUAL: Defaults = Defaults {
    objective: None,
    population: 256,
    episodes: 6,
    decide_every: 5,
    mutation_rate: 0.1,
    mutation_strength: 0.3,
    mutation_decay: Switch::On,
    hard_flights: Switch::On,
    elites: 4,
    tournament: 8,
    crossover: Crossover::Uniform,
    generations: 200,
    steps_per_genome: None,
    flights: FlightPolicy::Sampled(USUAL_SAMPLING),
    validates_centre: true,
    noise: Noise::Gaussian,
    restart_after: None,
    settling: None,
    plan_segments: 5,
    hidden: HiddenLayers::one(8),
    wiring: Wiring::Mirrored,
};

type Rule = (fn(Case) -> bool, fn(Defaults) -> Defaults);

/// Each rule that applies is laid over `USUAL` and the rules before it.
const RULES: &[Rule] = &[
    (
        |case| case.optimizer != OptimizerKind::Ga && case.genome == Genome::Network,
        |base| Defaults { population: 128, episodes: 12, ..base },
    ),
    (
        |case| case.preset == Preset::Default && case.genome == Genome::Gains && case.is_plain,
        |base| Defaults { population: 48, episodes: 24, mutation_rate: 0.3, generations: 60, ..base },
    ),
    // Wild ground has many rare ways to fail, and a generation that meets none of them breeds only for thrift.
    (
        |case| case.sees,
        |base| Defaults {
            flights: FlightPolicy::Sampled(Sampling { search_rounds: 4, ..USUAL_SAMPLING }),
            ..base
        },
    ),
    (
        |case| case.sees && case.genome == Genome::Network,
        |base| Defaults {
            population: 96,
            episodes: 10,
            hidden: HiddenLayers::one(16),
            generations: 300,
            ..base
        },
    ),
    // These flights are longer, and their steps dearer.
    (|case| !case.is_plain, |base| Defaults { population: 128, episodes: 2, generations: 40, ..base }),
    // Whether a shell hits is partly luck, so the flights that a pilot has lost are no guide to the hard ones.
    (
        |case| case.has_battle && case.sees && case.genome == Genome::Network,
        |base| Defaults { population: 96, episodes: 8, generations: 300, hard_flights: Switch::Off, ..base },
    ),
    (
        |case| case.is_one_mission && case.genome == Genome::Network,
        |base| Defaults { population: 200, episodes: 1, generations: 300, hard_flights: Switch::Off, ..base },
    ),
    (
        |case| case.preset == Preset::Textbook && case.genome != Genome::Plan,
        |base| Defaults {
            objective: Some(Objective::Textbook),
            population: 50,
            episodes: 10,
            decide_every: 1,
            mutation_strength: 0.2,
            elites: 5,
            tournament: 5,
            flights: FlightPolicy::Sampled(Sampling { time_limit_s: Some(60.0), ..base.sampling() }),
            validates_centre: false,
            ..base
        },
    ),
    (|case| case.optimizer != OptimizerKind::Ga, |base| Defaults { mutation_strength: 0.5, ..base }),
    (
        |case| case.optimizer == OptimizerKind::Es && case.sees && case.genome == Genome::Network,
        |base| Defaults { mutation_strength: 0.7, ..base },
    ),
    // On these jobs a generation's few flights say little, so the mean wanders unless its steps shrink.
    (
        |case| {
            case.optimizer == OptimizerKind::Es
                && (case.sight.lookout || case.sight.mission || case.sight.combat)
        },
        |base| Defaults { settling: Some(1_000), ..base },
    ),
    // A pilot with no map learns the last part of a cave first. It needs many generations, and rays are dear.
    (
        |case| case.optimizer == OptimizerKind::Es && case.sight.lookout && case.is_plain,
        |base| Defaults {
            episodes: 8,
            decide_every: 10,
            mutation_strength: 0.5,
            generations: 1_000,
            flights: FlightPolicy::Sampled(Sampling { partway: 0.6, ..USUAL_SAMPLING }),
            settling: Some(400),
            ..base
        },
    ),
    // Evolved worlds are the hard flights, and they go on asking for more.
    (
        |case| case.is_endless,
        |base| Defaults {
            episodes: 12,
            hidden: HiddenLayers::one(24),
            generations: 2_000,
            flights: FlightPolicy::Sampled(Sampling { time_limit_s: Some(120.0), ..USUAL_SAMPLING }),
            hard_flights: Switch::Off,
            settling: base.settling.map(|_| 2_000),
            ..base
        },
    ),
    // Only a plan's fitness is free of noise, so only there can a stall be told from bad luck.
    (
        |case| case.genome == Genome::Plan,
        |base| Defaults {
            population: 64,
            episodes: 1,
            decide_every: 2,
            mutation_rate: 0.3,
            mutation_strength: 0.5,
            tournament: 4,
            crossover: Crossover::Line,
            generations: 200,
            steps_per_genome: Some(15_000_000),
            flights: FlightPolicy::Showcase,
            noise: Noise::Mixed,
            mutation_decay: Switch::Off,
            hard_flights: Switch::Off,
            restart_after: Some(30),
            ..base
        },
    ),
    (|case| case.genome == Genome::Plan && case.is_plain, |base| Defaults { generations: 6_000, ..base }),
    // A way round the guns has more turns in it.
    (
        |case| case.genome == Genome::Plan && case.has_battle,
        |base| Defaults { population: 160, plan_segments: 6, ..base },
    ),
    // Kept scores must be comparable, so they are all of one flight.
    (
        |case| case.optimizer.keeps_archive(),
        |base| Defaults {
            population: 256,
            episodes: 1,
            mutation_rate: 0.3,
            mutation_decay: Switch::Off,
            hard_flights: Switch::Off,
            tournament: 8,
            crossover: Crossover::Line,
            generations: 1_500,
            steps_per_genome: Some(4_000_000),
            flights: FlightPolicy::Showcase,
            noise: Noise::Mixed,
            restart_after: None,
            ..base
        },
    ),
    // A detour takes more segments, and steeper headings than a direct flight.
    (
        |case| case.optimizer == OptimizerKind::MapElites && case.genome == Genome::Plan,
        |base| Defaults {
            plan_segments: 7,
            mutation_rate: 0.2,
            mutation_strength: 3.0,
            tournament: 24,
            steps_per_genome: Some(7_000_000),
            ..base
        },
    ),
    (|case| case.optimizer.keeps_archive() && !case.is_plain, |base| Defaults { generations: 200, ..base }),
    (
        |case| case.preset == Preset::Textbook,
        |base| Defaults {
            generations: 100,
            noise: Noise::Bounded,
            mutation_decay: Switch::Off,
            hard_flights: Switch::Off,
            hidden: HiddenLayers::one(12),
            wiring: Wiring::Plain,
            ..base
        },
    ),
];

impl Defaults {
    fn sampling(self) -> Sampling {
        if let FlightPolicy::Sampled(sampling) = self.flights { sampling } else { USUAL_SAMPLING }
    }
}

impl Case {
    pub fn defaults(self) -> Defaults {
        RULES.iter().filter(|(applies, _)| applies(self)).fold(USUAL, |base, (_, change)| change(base))
    }
}
