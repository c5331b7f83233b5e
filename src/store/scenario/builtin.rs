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
    "everything",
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
    /// A pilot file: the plan that evolution found for it.
    pub plan: &'static str,
}

macro_rules! missions {
    ($($name:literal),* $(,)?) => {
        &[$(Mission {
            scenario: Builtin { name: $name, text: include_str!(concat!("../../../assets/missions/", $name, ".toml")) },
            plan: include_str!(concat!("../../../assets/missions/", $name, ".json")),
        }),*]
    };
}

/// In the campaign's order.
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
    "titan",
    "the-battery",
    "the-helm"
];

/// Each is opened by itself, and its missions are unlocked within it.
pub const CHAPTERS: [(&str, Range<usize>); 2] = [("campaign", 0..13), ("titan", 13..16)];

pub const CHAMPION: &str = include_str!("../../../assets/champion.json");
pub const SPECIALIST: &str = include_str!("../../../assets/specialist.json");

pub fn scenarios() -> impl Iterator<Item = &'static Builtin> {
    SCENARIOS.iter().chain(MISSIONS.iter().map(|mission| &mission.scenario))
}
