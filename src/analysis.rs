//! Comparing runs: their pilots on the same unseen flights, grouped by the settings that differ.

use std::path::PathBuf;

use crate::error::Result;
use crate::math::geometry::{height_on_line, point};
use crate::scenario::Scenario;
use crate::store;
use crate::store::run::{self, Run};
use crate::train::evaluation::{Evaluation, UnseenFlights, evaluate};
use crate::train::executor::Executor;
use crate::train::history::{History, Row};

/// One run, and how its pilot did.
pub struct Entry {
    pub folder: PathBuf,
    pub seed: u64,
    /// Every setting that it uses but the seed, by name.
    settings: Vec<(String, String)>,
    history: History,
    pub result: Evaluation,
}

/// Runs that differ only by seed.
pub struct Group<'a> {
    /// The settings in which the groups differ.
    pub differences: Vec<&'a (String, String)>,
    pub entries: Vec<&'a Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Spread {
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self { median: values[values.len() / 2].midpoint(values[(values.len() - 1) / 2]), min, max })
    }
}

impl Entry {
    pub fn steps(&self) -> f64 {
        self.history.rows().last().map_or(0.0, |row| row.steps as f64)
    }

    /// The percentage of training flights that were landing after so many steps.
    pub fn landing_at(&self, steps: f64) -> Option<f64> {
        let (rows, place) = (self.history.rows(), |row: &Row| point(row.steps as f64, 100.0 * row.landed));
        let next = rows.partition_point(|row| (row.steps as f64) < steps);
        let after = place(rows.get(next)?);
        Some(next.checked_sub(1).map_or(after.y, |before| height_on_line(place(&rows[before]), after, steps)))
    }
}

impl Group<'_> {
    pub fn label(&self) -> String {
        let differences: Vec<String> =
            self.differences.iter().map(|(name, value)| format!("{name} {value}")).collect();
        if differences.is_empty() { "the same settings".to_owned() } else { differences.join(", ") }
    }

    pub fn spread(&self, measure: impl Fn(&Entry) -> Option<f64>) -> Option<Spread> {
        Spread::of(self.entries.iter().filter_map(|entry| measure(entry)))
    }
}

pub fn entries(runs: &[Run], executor: &Executor, flights: UnseenFlights) -> Result<Vec<Entry>> {
    let mut scenarios = Vec::new();
    let entry = |run: &Run| {
        let pilot = store::pilot::load(run.folder.join(run::BEST))?;
        Ok(Entry {
            folder: run.folder.clone(),
            seed: run.config.settings.seed,
            settings: settings_of(run, &mut scenarios),
            history: run.history()?,
            result: evaluate(executor, flights, &pilot)?,
        })
    };
    runs.iter().map(entry).collect()
}

fn settings_of(run: &Run, scenarios: &mut Vec<Scenario>) -> Vec<(String, String)> {
    let scenario = &run.config.scenario;
    if !scenarios.contains(scenario) {
        scenarios.push(scenario.clone());
    }
    // A file that was edited between two runs gives two scenarios of one name.
    let version = scenarios
        .iter()
        .take_while(|other| *other != scenario)
        .filter(|other| other.name == scenario.name)
        .count();
    let name = if version == 0 {
        scenario.name.clone()
    } else {
        format!("{} (version {})", scenario.name, version + 1)
    };
    let limit = |limit: Option<u64>| limit.map_or("unlimited".to_owned(), |limit| limit.to_string());
    let own = [
        ("scenario", name),
        ("edits", run.config.edits.len().to_string()),
        ("generations", limit(run.limits.generations)),
        ("steps", limit(run.limits.steps)),
    ];
    let (settings, unused) = (run.config.settings, run.config.settings.unused());
    let listed = settings
        .listed()
        .into_iter()
        .filter(|(name, _)| name != "seed" && unused.iter().all(|(flag, _)| flag != name));
    listed.chain(own.map(|(name, value)| (name.to_owned(), value))).collect()
}

pub fn groups(entries: &[Entry]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for entry in entries {
        let differences = entry
            .settings
            .iter()
            .filter(|(name, value)| {
                entries
                    .iter()
                    .flat_map(|other| &other.settings)
                    .any(|other| other.0 == *name && other.1 != *value)
            })
            .collect();
        match groups.iter_mut().find(|group| group.differences == differences) {
            Some(group) => group.entries.push(entry),
            None => groups.push(Group { differences, entries: vec![entry] }),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_is_the_median_and_the_range() {
        assert_eq!(
            Spread::of([9.0, 1.0, 2.0, 4.0].into_iter()),
            Some(Spread { median: 3.0, min: 1.0, max: 9.0 })
        );
        assert_eq!(Spread::of([].into_iter()), None);
    }
}
