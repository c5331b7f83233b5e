//! The scenarios and pilots that are compiled into the program.

pub struct Builtin {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! scenarios {
    ($($name:literal),* $(,)?) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../../assets/scenarios/", $name, ".toml")) }),*]
    };
}

/// The first is the root, which every other extends.
const SCENARIOS: &[Builtin] = scenarios!["classic", "scatter", "first-landing"];

pub const CHAMPION: &str = include_str!("../../assets/champion.json");

pub fn scenarios() -> impl Iterator<Item = &'static Builtin> {
    SCENARIOS.iter()
}
