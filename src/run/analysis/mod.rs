//! Comparing runs and pilots on the same unseen flights, grouped by the settings that differ.

pub mod curves;
mod settings;
mod statistics;
pub mod table;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub use statistics::{Rate, Spread};

use crate::error::Result;
use crate::scenario::Scenario;
use crate::store;
use crate::store::formats::pilot::SavedPilot;
use crate::store::run::Run;
use crate::train::evaluation::{Evaluation, TestFlights, UnseenFlights, evaluate};
use crate::train::execution::executor::Executor;
use crate::train::history::Row;

/// The one setting of a pilot that is not a run: its name.
const PILOT: &str = "pilot";

pub enum Entrant {
    Run(Run),
    Pilot(PathBuf, SavedPilot),
}

/// What an entry was judged on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Basis {
    Unseen,
    /// The one flight that it was evolved for.
    OwnFlight,
    /// The unseen flights, unasked, though it was evolved for one flight of another scenario.
    Foreign,
}

/// A run or a pilot, and how it did.
pub struct Entry {
    pub name: PathBuf,
    run: Option<Run>,
    /// The generation that a run last saved.
    pub last: Option<Row>,
    /// A run is finished once it has reached its limits.
    pub is_finished: bool,
    pub basis: Basis,
    /// Every setting that it uses but the seed, by name.
    settings: Vec<(String, String)>,
    /// It was judged on its own variant of the comparison's scenario.
    has_own_variant: bool,
    pub result: Evaluation,
}

/// Runs that differ only by seed, or one pilot. Unfinished runs are never in a group with finished ones.
pub struct Group<'a> {
    /// The settings in which the groups differ.
    pub differences: Vec<&'a (String, String)>,
    pub entries: Vec<&'a Entry>,
    pub rate: Rate,
    /// It has no rank if one would not be fair.
    pub rank: Option<usize>,
}

impl Entrant {
    pub fn run(&self) -> Option<&Run> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }
}

impl Entry {
    /// For a run that was trained and judged with these keys of the scenario changed. They are settings of it.
    pub fn on_variant(mut self, keys: &[(String, String)]) -> Self {
        self.has_own_variant = !keys.is_empty();
        self.settings.retain(|(name, _)| keys.is_empty() || name != "scenario");
        self.settings.splice(..0, keys.iter().cloned());
        self
    }

    pub fn seed(&self) -> Option<u64> {
        self.run.as_ref().map(|run| run.config.settings.seed)
    }

    /// The fraction of flights that succeeded.
    pub fn landed(&self) -> f64 {
        self.result.succeeded as f64 / self.result.episodes as f64
    }

    /// Whether its flights were bound to be the one that they were.
    fn is_free_of_chance(&self) -> bool {
        self.basis == Basis::OwnFlight || (self.result.distinct_flights == 1 && self.result.episodes > 1)
    }

    /// Pools these rates, which were measured as this entry's was, on so many flights.
    fn rate_of(&self, rates: &[f64], flights: u64) -> Rate {
        if self.is_free_of_chance() { Rate::of_outcomes(rates) } else { Rate::of(rates, flights) }
    }

    pub fn rate(&self) -> Rate {
        self.rate_of(&[self.landed()], self.result.episodes)
    }
}

impl Group<'_> {
    pub fn is_pilot(&self) -> bool {
        self.entries[0].run.is_none()
    }

    pub fn is_finished(&self) -> bool {
        self.entries[0].is_finished
    }

    pub fn basis(&self) -> Basis {
        self.entries[0].basis
    }

    /// What goes after its name to set it apart, if anything.
    pub fn remark(&self) -> &'static str {
        match (self.is_finished(), self.basis()) {
            (true, Basis::OwnFlight) => " (own flight)",
            (false, Basis::OwnFlight) => " (unfinished, own flight)",
            (true, _) => "",
            (false, _) => " (unfinished)",
        }
    }

    pub fn value(&self, setting: &str) -> Option<&str> {
        self.differences.iter().find(|(name, _)| name == setting).map(|(_, value)| &**value)
    }

    /// The values of those of these settings that it has.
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

/// The scenario that a run was last trained on, after any edits in the lab.
pub fn latest_scenario(run: &Run) -> Result<&Scenario> {
    let edit = run.config.edit_at(run.saved_row()?.generation);
    Ok(edit.map_or(&run.config.scenario, |edit| &edit.scenario))
}

/// A copy under another name is the same.
fn is_same_scenario(one: &Scenario, other: &Scenario) -> bool {
    *one == Scenario { name: one.name.clone(), description: one.description.clone(), ..other.clone() }
}

/// A pilot that was evolved for one flight is flown on that, unless `all_fly_unseen`.
pub fn entries(
    entrants: Vec<Entrant>,
    executor: &Executor,
    unseen: UnseenFlights,
    all_fly_unseen: bool,
) -> Result<Vec<Entry>> {
    let scenario = &unseen.sampler.scenario;
    let flown = |name: PathBuf, saved: SavedPilot, is_at_home: bool| -> Result<Entry> {
        let (basis, flights) = match saved.own_seed().filter(|_| !all_fly_unseen) {
            Some(seed) if is_at_home => (Basis::OwnFlight, TestFlights::Showcase(unseen.sampler, seed)),
            Some(_) => (Basis::Foreign, unseen.into()),
            None => (Basis::Unseen, unseen.into()),
        };
        let result = evaluate(executor, flights, &saved.pilot)?;
        let settings = vec![(PILOT.to_owned(), name.display().to_string())];
        Ok(Entry {
            name,
            run: None,
            last: None,
            is_finished: true,
            basis,
            settings,
            has_own_variant: false,
            result,
        })
    };
    let mut scenarios = Vec::new();
    let entry = |entrant: Entrant| match entrant {
        Entrant::Pilot(name, saved) => {
            let is_at_home = saved.own_seed_on(scenario).is_some();
            flown(name, saved, is_at_home)
        }
        Entrant::Run(run) => {
            let is_at_home = is_same_scenario(latest_scenario(&run)?, scenario);
            let entry = flown(run.folder.clone(), store::formats::pilot::open(&run.folder)?, is_at_home)?;
            let (last, limits) = (run.saved_row()?, run.length()?);
            Ok(Entry {
                last: Some(last),
                is_finished: limits.reached(last.generation, last.steps),
                settings: settings::of(&run, limits, &mut scenarios),
                run: Some(run),
                ..entry
            })
        }
    };
    entrants.into_iter().map(entry).collect()
}

/// The same run again is no more evidence.
fn distinct<'a>(entries: &[&'a Entry]) -> impl Iterator<Item = &'a Entry> {
    let mut seen = HashSet::new();
    entries
        .iter()
        .copied()
        .filter(move |entry| seen.insert((entry.seed(), entry.result.mean_fitness.to_bits())))
}

/// The groups, in the order of their first entries.
pub fn groups<'a>(entries: &'a [Entry]) -> Vec<Group<'a>> {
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
        let place =
            *places.entry((differences.clone(), entry.is_finished, entry.basis)).or_insert(members.len());
        members.extend((place == members.len()).then(|| (differences, Vec::new())));
        members[place].1.push(entry);
    }
    let group = |(differences, entries): (_, Vec<&'a Entry>)| {
        let rates: Vec<f64> = distinct(&entries).map(Entry::landed).collect();
        let rate = entries[0].rate_of(&rates, entries[0].result.episodes);
        Group { differences, entries, rate, rank: None }
    };
    let mut groups: Vec<Group> = members.into_iter().map(group).collect();
    // One known flight is an easier test than many unseen ones, unless those are all the same one.
    let is_by_chance = entries.iter().any(|entry| entry.basis == Basis::Unseen && !entry.is_free_of_chance());
    let is_ranked = |group: &Group| match group.basis() {
        Basis::Unseen => group.is_finished(),
        Basis::OwnFlight => group.is_finished() && !is_by_chance,
        Basis::Foreign => false,
    };
    let rivals: Vec<Rate> = groups.iter().filter(|group| is_ranked(group)).map(|group| group.rate).collect();
    for group in &mut groups {
        group.rank = is_ranked(group).then(|| group.rate.rank_among(&rivals));
    }
    groups
}

/// The groups from the best down, and then those without a rank.
pub fn by_rank<'a, 'b>(groups: &'a [Group<'b>]) -> Vec<&'a Group<'b>> {
    let mut ranked: Vec<_> = groups.iter().collect();
    let rank = |group: &Group| group.rank.unwrap_or(usize::MAX);
    ranked.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.rate.mean.total_cmp(&a.rate.mean)));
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

/// Enough of the differing settings to tell the groups of runs apart. A default that follows another setting is
/// left out.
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
