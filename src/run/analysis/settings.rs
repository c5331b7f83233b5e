//! The settings by which runs are told apart.

use crate::choice::Choice;
use crate::scenario::Scenario;
use crate::store::formats::pilot::BuiltinPilot;
use crate::store::run::Run;
use crate::train::config::settings::Limits;

/// Every setting that a run uses but its seed, by name. One that decides the defaults of others comes before them.
/// `scenarios` are those that have been met so far.
pub fn of(run: &Run, limits: Limits, scenarios: &mut Vec<Scenario>) -> Vec<(String, String)> {
    let config = &run.config;
    let limit = |limit: Option<u64>| limit.map_or("unlimited".to_owned(), |limit| limit.to_string());
    let edits = match config.edits.len() {
        0 => "0".to_owned(),
        count => format!("{count} ({})", checksum(format!("{:?}", config.edits).as_bytes())),
    };
    let first = [
        ("scenario", scenario_name(&config.scenario, scenarios)),
        ("from", config.first_genes.as_deref().map_or("none".to_owned(), pilot_name)),
    ];
    let last = [("edits", edits), ("generations", limit(limits.generations)), ("steps", limit(limits.steps))];
    let owned = |(name, value): (&str, String)| (name.to_owned(), value);
    let listed = config.settings.used().into_iter().filter(|(name, _)| name != "seed");
    first.map(owned).into_iter().chain(listed).chain(last.map(owned)).collect()
}

/// A file that was edited between two runs gives two scenarios of one name.
fn scenario_name(scenario: &Scenario, scenarios: &mut Vec<Scenario>) -> String {
    if !scenarios.contains(scenario) {
        scenarios.push(scenario.clone());
    }
    let earlier = scenarios.iter().take_while(|other| *other != scenario);
    match earlier.filter(|other| other.name == scenario.name).count() {
        0 => scenario.name.clone(),
        count => format!("{} (version {})", scenario.name, count + 1),
    }
}

/// A run stores the genes that it began with, and not the name of their file.
fn pilot_name(genes: &[f32]) -> String {
    match BuiltinPilot::ALL.iter().find(|builtin| builtin.load().is_ok_and(|pilot| pilot.genes == genes)) {
        Some(builtin) => builtin.name().to_owned(),
        None => format!("pilot {}", checksum(bytemuck::cast_slice(genes))),
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}
