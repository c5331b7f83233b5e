//! Comparing runs and pilots on the same unseen flights, grouped by the settings that differ.

pub mod curves;
mod statistics;
pub mod table;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub use statistics::{Rate, Spread};

use crate::error::Result;
use crate::pilot::Pilot;
use crate::scenario::Scenario;
use crate::store;
use crate::store::run::{self, Run};
use crate::train::evaluation::{Evaluation, UnseenFlights, evaluate};
use crate::train::executor::Executor;
use crate::train::history::Row;

/// The one setting of a pilot that is not a run: its name.
const PILOT: &str = "pilot";

pub enum Entrant {
    Run(Run),
    Pilot(PathBuf, Pilot),
}

/// A run or a pilot, and how it did.
pub struct Entry {
    pub name: PathBuf,
    run: Option<Run>,
    /// A run's latest generation.
    pub last: Option<Row>,
    /// Every setting that it uses but the seed, by name.
    settings: Vec<(String, String)>,
    pub result: Evaluation,
}

/// Runs that differ only by seed, or one pilot.
pub struct Group<'a> {
    /// The settings in which the groups differ.
    pub differences: Vec<&'a (String, String)>,
    pub entries: Vec<&'a Entry>,
    pub rate: Rate,
    /// Groups that cannot be told apart have the same.
    pub rank: usize,
}

impl Entrant {
    pub fn run(&self) -> Option<&Run> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }
}

impl Entry {
    pub fn seed(&self) -> Option<u64> {
        self.run.as_ref().map(|run| run.config.settings.seed)
    }

    /// The fraction of flights that succeeded.
    pub fn landed(&self) -> f64 {
        self.result.succeeded as f64 / self.result.episodes as f64
    }
}

impl Group<'_> {
    pub fn is_pilot(&self) -> bool {
        self.entries[0].run.is_none()
    }

    pub fn value(&self, setting: &str) -> Option<&str> {
        self.differences.iter().find(|(name, _)| name == setting).map(|(_, value)| &**value)
    }

    /// Of those of these settings that it has.
    pub fn values(&self, settings: &[&str]) -> String {
        settings.iter().filter_map(|name| self.value(name)).collect::<Vec<_>>().join(", ")
    }

    /// Runs that are copies of another are left out.
    pub fn distinct(&self) -> impl Iterator<Item = &Entry> {
        distinct(&self.entries)
    }

    /// A pilot's name, or its values of these settings.
    pub fn label(&self, settings: &[&str]) -> String {
        let differences: Vec<String> =
            settings.iter().filter_map(|name| Some(format!("{name} {}", self.value(name)?))).collect();
        match self.value(PILOT) {
            Some(name) => name.to_owned(),
            None if differences.is_empty() => "trained".to_owned(),
            None => differences.join(", "),
        }
    }

    pub fn spread(&self, measure: impl Fn(&Entry) -> Option<f64>) -> Option<Spread> {
        Spread::of(self.entries.iter().filter_map(|entry| measure(entry)))
    }
}

pub fn entries(entrants: Vec<Entrant>, executor: &Executor, flights: UnseenFlights) -> Result<Vec<Entry>> {
    let mut scenarios = Vec::new();
    let entry = |entrant: Entrant| {
        Ok(match entrant {
            Entrant::Run(run) => Entry {
                name: run.folder.clone(),
                last: run.history()?.rows().last().copied(),
                settings: settings_of(&run, &mut scenarios),
                result: evaluate(executor, flights, &store::pilot::load(run.folder.join(run::BEST))?)?,
                run: Some(run),
            },
            Entrant::Pilot(name, pilot) => Entry {
                settings: vec![(PILOT.to_owned(), name.display().to_string())],
                result: evaluate(executor, flights, &pilot)?,
                name,
                run: None,
                last: None,
            },
        })
    };
    entrants.into_iter().map(entry).collect()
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
        ("edits", run.config.edits.len().to_string()),
        ("generations", limit(run.limits.generations)),
        ("steps", limit(run.limits.steps)),
    ];
    let listed = run.config.settings.used().into_iter().filter(|(name, _)| name != "seed");
    [("scenario".to_owned(), name)]
        .into_iter()
        .chain(listed)
        .chain(own.map(|(name, value)| (name.to_owned(), value)))
        .collect()
}

/// The same run again is no more evidence.
fn distinct<'a>(entries: &[&'a Entry]) -> impl Iterator<Item = &'a Entry> {
    let mut seen = HashSet::new();
    entries
        .iter()
        .copied()
        .filter(move |entry| seen.insert((entry.seed(), entry.result.mean_fitness.to_bits())))
}

/// In the order of their first entries.
pub fn groups(entries: &[Entry]) -> Vec<Group<'_>> {
    let (mut first_values, mut differing) = (HashMap::new(), HashSet::from([PILOT]));
    for (name, value) in entries.iter().flat_map(|entry| &entry.settings) {
        if *first_values.entry(name).or_insert(value) != value {
            differing.insert(name);
        }
    }
    let (mut places, mut members) = (HashMap::new(), Vec::<(Vec<_>, Vec<&Entry>)>::new());
    for entry in entries {
        let differences: Vec<_> =
            entry.settings.iter().filter(|(name, _)| differing.contains(&**name)).collect();
        let place = *places.entry(differences.clone()).or_insert(members.len());
        members.extend((place == members.len()).then(|| (differences, Vec::new())));
        members[place].1.push(entry);
    }
    let rate = |(_, entries): &(_, Vec<&Entry>)| {
        Rate::of(
            &distinct(entries).map(|entry| entry.landed()).collect::<Vec<_>>(),
            entries[0].result.episodes,
        )
    };
    let rates: Vec<Rate> = members.iter().map(rate).collect();
    let ranked = members.into_iter().zip(statistics::ranks(&rates)).zip(rates);
    ranked.map(|(((differences, entries), rank), rate)| Group { differences, entries, rate, rank }).collect()
}

/// From the best down.
pub fn by_rank<'a, 'b>(groups: &'a [Group<'b>]) -> Vec<&'a Group<'b>> {
    let mut ranked: Vec<_> = groups.iter().collect();
    ranked.sort_by(|a, b| b.rate.mean.total_cmp(&a.rate.mean));
    ranked
}

/// The names of the settings in which the groups differ.
pub fn differing<'a>(groups: &[Group<'a>]) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let names = groups.iter().flat_map(|group| &group.differences).map(|&(name, _)| &**name);
    names.filter(|name| seen.insert(*name)).collect()
}

/// A sentence that names those which are not factors, if there are any.
pub fn also_differing(groups: &[Group]) -> Option<String> {
    let (mut others, factors) = (differing(groups), factors(groups));
    others.retain(|name| !factors.contains(name) && *name != PILOT);
    (!others.is_empty()).then(|| format!("Also differing: {}.", others.join(", ")))
}

/// Enough of the differing settings to tell the groups of runs apart. A default that follows another setting is left out.
pub fn factors<'a>(groups: &[Group<'a>]) -> Vec<&'a str> {
    let told_apart = |names: &[&str]| {
        let runs = groups.iter().filter(|group| !group.is_pilot());
        runs.map(|group| group.values(names)).collect::<HashSet<_>>().len()
    };
    let mut factors = Vec::new();
    for name in differing(groups) {
        if told_apart(&[&factors[..], &[name]].concat()) > told_apart(&factors) {
            factors.push(name);
        }
    }
    factors
}
