//! `perilune compare`.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::Compare;
use super::pictures::save_png;
use super::report;
use crate::error::Result;
use crate::game::darkroom::{self, Framing};
use crate::math::geometry::{height_on_line, point};
use crate::render::Renderer;
use crate::scenario::Scenario;
use crate::scene::chart::{Chart, Series};
use crate::scene::widgets::grouped;
use crate::sim::sampler::FlightSampler;
use crate::store;
use crate::store::run::{self, Run};
use crate::strokes::Pen;
use crate::strokes::list::DisplayList;
use crate::train::batch::Executor;
use crate::train::evaluation::{Evaluation, evaluate};
use crate::train::history::{History, Row};

struct Entry {
    folder: PathBuf,
    seed: u64,
    /// Every setting but the seed, by name.
    settings: Vec<(String, String)>,
    history: History,
    result: Evaluation,
}

/// Runs that differ only by seed.
struct Group<'a> {
    /// The settings in which the groups differ.
    differences: Vec<&'a (String, String)>,
    entries: Vec<&'a Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
struct Spread {
    median: f64,
    min: f64,
    max: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self { median: values[values.len() / 2].midpoint(values[(values.len() - 1) / 2]), min, max })
    }

    fn text(spread: Option<Self>, show: impl Fn(f64) -> String) -> String {
        match spread {
            Some(Self { median, min, max }) if min < max => {
                format!("{} ({} to {})", show(median), show(min), show(max))
            }
            _ => spread.map_or("-".to_owned(), |spread| show(spread.median)),
        }
    }
}

impl Entry {
    fn steps(&self) -> f64 {
        self.history.rows().last().map_or(0.0, |row| row.steps as f64)
    }

    /// The percentage of training flights that were landing after so many steps.
    fn landing_at(&self, steps: f64) -> Option<f64> {
        let (rows, place) = (self.history.rows(), |row: &Row| point(row.steps as f64, 100.0 * row.landed));
        let next = rows.partition_point(|row| (row.steps as f64) < steps);
        let after = place(rows.get(next)?);
        Some(next.checked_sub(1).map_or(after.y, |before| height_on_line(place(&rows[before]), after, steps)))
    }
}

impl Group<'_> {
    fn label(&self) -> String {
        let differences: Vec<String> =
            self.differences.iter().map(|(name, value)| format!("{name} {value}")).collect();
        if differences.is_empty() { "the same settings".to_owned() } else { differences.join(", ") }
    }

    fn spread(&self, measure: impl Fn(&Entry) -> Option<f64>) -> Option<Spread> {
        Spread::of(self.entries.iter().filter_map(|entry| measure(entry)))
    }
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
    let listed = run.config.settings.listed().into_iter().filter(|(name, _)| name != "seed");
    listed.chain(own.map(|(name, value)| (name.to_owned(), value))).collect()
}

fn groups(entries: &[Entry]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for entry in entries {
        let differences = entry
            .settings
            .iter()
            .filter(|setting| entries.iter().any(|other| !other.settings.contains(setting)))
            .collect();
        match groups.iter_mut().find(|group| group.differences == differences) {
            Some(group) => group.entries.push(entry),
            None => groups.push(Group { differences, entries: vec![entry] }),
        }
    }
    groups
}

fn chart(groups: &[Group], framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let mut area = darkroom::caption(
        &mut canvas,
        "How fast they learned",
        "Runs that differ only by seed are one line: their median, inside their range.",
        &theme,
    );
    let colors =
        [theme.landed, theme.crashed, theme.astray, theme.hero, theme.off_pad, theme.ramp[1], theme.ramp[3]];
    let mut series = Vec::new();
    for (index, (group, color)) in groups.iter().zip(colors.into_iter().cycle()).enumerate() {
        if index < 10 {
            let label = format!(
                "{} ({} {})",
                group.label(),
                group.entries.len(),
                if group.entries.len() == 1 { "run" } else { "runs" }
            );
            canvas.line(area.min, area.min + point(18.0, 0.0), Pen::new(color, 2.4));
            canvas.text(
                area.min + point(28.0, 0.0),
                &theme.small().shortened(&label, area.size().x - 28.0),
                theme.small().colored(theme.text),
            );
            area.min.y += 20.0;
        }
        let end = group.spread(|entry| Some(entry.steps())).map_or(0.0, |steps| steps.min);
        let stops = (0..=200).map(|stop| end * f64::from(stop) / 200.0);
        let (points, band) = stops
            .filter_map(|steps| {
                group
                    .spread(|entry| entry.landing_at(steps))
                    .map(|at| (point(steps, at.median), [at.min, at.max]))
            })
            .unzip();
        series.push(Series { name: String::new(), color, points, band });
    }
    area.min.y += 8.0;
    let chart = Chart {
        title: "LANDED IN TRAINING, %".to_owned(),
        series,
        y_includes: vec![0.0, 100.0],
        x_name: Some("steps".to_owned()),
        ..Chart::default()
    };
    chart.draw(&mut canvas, area, &theme);
    canvas.finish()
}

pub fn compare(arguments: &Compare) -> Result<()> {
    let (unseen, mut scenarios) = (&arguments.unseen, Vec::new());
    let runs = arguments.runs.iter().map(|folder| Run::open(folder)).collect::<Result<Vec<_>>>()?;
    let sampler = arguments
        .scenario
        .as_ref()
        .map_or_else(|| Ok(FlightSampler::new(runs[0].config.scenario.clone())?), store::scenario::load)?;
    let executor = Executor::new(unseen.threads.threads)?;
    let entry = |run: &Run| {
        let result = evaluate(
            &executor,
            &sampler,
            &store::pilot::load(run.folder.join(run::BEST))?,
            unseen.seed.seed,
            unseen.episodes,
        )?;
        Ok(Entry {
            folder: run.folder.clone(),
            seed: run.config.settings.seed,
            settings: settings_of(run, &mut scenarios),
            history: run.history()?,
            result,
        })
    };
    let entries = runs.iter().map(entry).collect::<Result<Vec<_>>>()?;
    let groups = groups(&entries);

    let (mut listed, mut text) = (
        Vec::new(),
        format!("Each pilot flew the same {} unseen flights of {}.", unseen.episodes, sampler.scenario.name),
    );
    for group in &groups {
        let landed = group.spread(|entry| Some(entry.result.landed as f64 / entry.result.episodes as f64));
        let (fuel, time, steps) = (
            group.spread(|entry| entry.result.mean_fuel_used),
            group.spread(|entry| entry.result.mean_time),
            group.spread(|entry| Some(entry.steps())),
        );
        let names: Vec<String> = group
            .entries
            .iter()
            .map(|entry| format!("{} (seed {})", entry.folder.display(), entry.seed))
            .collect();
        text += &format!(
            "\n\n{}\n  runs    {}\n  landed  {}\n  fuel    {}\n  time    {}\n  steps   {}",
            group.label(),
            names.join(", "),
            Spread::text(landed, |share| format!("{:.1}%", 100.0 * share)),
            Spread::text(fuel, |fuel| format!("{fuel:.1} kg")),
            Spread::text(time, |time| format!("{time:.1} s")),
            Spread::text(steps, |steps| grouped(steps as u64)),
        );
        let settings: serde_json::Map<_, _> =
            group.differences.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let runs: Vec<_> = group.entries.iter().map(|entry| json!({ "run": entry.folder.to_string_lossy(), "seed": entry.seed, "eval": entry.result })).collect();
        listed.push(json!({ "settings": settings, "runs": runs, "landed": landed, "fuel_used": fuel, "time": time, "steps": steps }));
    }
    if groups.iter().any(|group| group.entries.len() > 1) {
        text += "\n\nA figure for several runs is their median, with their range in brackets.";
    }
    report(
        &arguments.json,
        json!({ "scenario": sampler.scenario.name, "episodes": unseen.episodes, "groups": listed }),
        &text,
    )?;
    let Some(path) = &arguments.out else { return Ok(()) };
    let framing = Framing { size: arguments.size, theme: arguments.theme, ..Framing::default() };
    let notes = vec![
        ("Scenario", sampler.scenario.name.clone()),
        ("Command", framing.command_of("compare", &arguments.runs, "")),
    ];
    save_png(&mut Renderer::offscreen()?, path, &(chart(&groups, &framing), notes), framing.size)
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
