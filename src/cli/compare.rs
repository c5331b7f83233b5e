//! `perilune compare`.

use serde_json::json;

use super::arguments::Compare;
use super::eval::warn_of_repeats;
use super::pictures::save_png;
use super::report;
use crate::analysis::{self, Spread};
use crate::error::Result;
use crate::pictures::Framing;
use crate::pictures::comparison::chart;
use crate::render::Renderer;
use crate::scene::widgets::grouped;
use crate::sim::sampler::FlightSampler;
use crate::store;
use crate::store::run::Run;
use crate::train::executor::Executor;

fn spread_text(spread: Option<Spread>, show: impl Fn(f64) -> String) -> String {
    match spread {
        Some(Spread { median, min, max }) if min < max => {
            format!("{} ({} to {})", show(median), show(min), show(max))
        }
        _ => spread.map_or("-".to_owned(), |spread| show(spread.median)),
    }
}

pub fn compare(arguments: &Compare) -> Result<()> {
    let unseen = &arguments.unseen;
    let runs = arguments.runs.iter().map(|folder| Run::open(folder)).collect::<Result<Vec<_>>>()?;
    let sampler = arguments
        .scenario
        .as_ref()
        .map_or_else(|| Ok(FlightSampler::new(runs[0].config.scenario.clone())?), store::scenario::load)?;
    let executor = Executor::new(unseen.threads.threads)?;
    let entries = analysis::entries(&runs, &executor, unseen.flights(&sampler))?;
    warn_of_repeats(&entries[0].result, &sampler.scenario.name);
    let groups = analysis::groups(&entries);

    let (mut listed, mut text) = (
        Vec::new(),
        format!("Each pilot flew the same {} unseen flights of {}.", unseen.episodes, sampler.scenario.name),
    );
    for group in &groups {
        let landed = group.spread(|entry| Some(entry.result.succeeded as f64 / entry.result.episodes as f64));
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
            spread_text(landed, |share| format!("{:.1}%", 100.0 * share)),
            spread_text(fuel, |fuel| format!("{fuel:.1} kg")),
            spread_text(time, |time| format!("{time:.1} s")),
            spread_text(steps, |steps| grouped(steps as u64)),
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
