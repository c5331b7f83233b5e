//! The scenarios and pilots that are compiled into the program.

use std::ops::Range;

pub struct Builtin {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! scenarios {
    ($($name:literal),* $(,)?) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../../../assets/scenarios/", $name, ".toml")) }),*]
    };
}

/// The first is the root, which every other extends.
const SCENARIOS: &[Builtin] = scenarios![
    "classic",
    "scatter",
    "wilds",
    "freight",
    "supply",
    "errands",
    "extremes",
    "everything",
    "unknown",
    "gauntlet",
    "endless",
    "first-landing",
    "orbit",
    "descent",
    "tiny-moon",
    "sandbox",
    "binary",
    "figure-eight",
    "empty-space"
];

/// The one that `play` opens when none is named.
pub const FOR_PEOPLE: &str = "first-landing";

pub struct Mission {
    pub scenario: Builtin,
    /// A pilot file: what evolution found for it, which sets its medals.
    pub pilot: &'static str,
}

macro_rules! missions {
    ($($name:literal),* $(,)?) => {
        &[$(Mission {
            scenario: Builtin { name: $name, text: include_str!(concat!("../../../assets/missions/", $name, ".toml")) },
            pilot: include_str!(concat!("../../../assets/missions/", $name, ".json")),
        }),*]
    };
}

/// They are in the order of the campaigns. Scores go by name, so the order may change.
pub const MISSIONS: &[Mission] = missions![
    "first-flight",
    "touchdown",
    "crosswise",
    "thin-margin",
    "needle",
    "crater-floor",
    "the-pass",
    "feeble",
    "rough-country",
    "spin",
    "mars-gale",
    "the-cave",
    "last-resort",
    "organ-pipes",
    "the-rift",
    "titan",
    "the-battery",
    "the-helm",
    "first-lift",
    "stepping-stones",
    "the-well",
    "the-wave",
    "slalom",
    "the-oasis",
    "eggshell",
    "archipelago",
    "the-maw",
    "caldera",
    "under-the-guns",
    "homecoming"
];

/// Each is opened by itself, and its missions are unlocked within it.
pub const CHAPTERS: [(&str, Range<usize>); 3] =
    [("campaign", 0..15), ("titan", 15..18), ("long haul", 18..30)];

pub const CHAMPION: &str = include_str!("../../../assets/champion.json");
pub const EXPLORER: &str = include_str!("../../../assets/explorer.json");
pub const FIGHTER: &str = include_str!("../../../assets/fighter.json");
pub const SPECIALIST: &str = include_str!("../../../assets/specialist.json");

pub fn scenarios() -> impl Iterator<Item = &'static Builtin> {
    SCENARIOS.iter().chain(MISSIONS.iter().map(|mission| &mission.scenario))
}
