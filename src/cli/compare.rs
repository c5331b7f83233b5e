//! `perilune compare`.

use serde_json::json;

use super::arguments::Compare;
use super::eval::warn_of_repeats;
use super::inputs::Inputs;
use super::pictures::save_picture;
use super::progress::Progress;
use super::{report_beside, warn_of_unused};
use crate::analysis::{self, Spread};
use crate::error::Result;
use crate::pictures::Framing;
use crate::pictures::comparison::chart;
use crate::scene::widgets::grouped;
use crate::sim::sampler::FlightSampler;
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
    let (mut inputs, outputs) = (Inputs::default(), [("--out", arguments.out.as_ref())]);
    let sampler = match &arguments.scenario {
        Some(name) => inputs.scenario(&[name])?,
        None => FlightSampler::new(runs[0].config.scenario.clone())?,
    };
    inputs.check(&outputs)?;
    let has_no_chart = arguments.out.is_none();
    warn_of_unused(&[
        ("--size", has_no_chart && arguments.size.is_some(), "without --out"),
        ("--theme", has_no_chart && arguments.theme.is_some(), "without --out"),
    ]);
    let executor = Executor::new(unseen.threads.threads)?;
    let progress = Progress::new(&executor, "flying the pilots", Some(unseen.episodes * runs.len() as u64));
    let entries = analysis::entries(&runs, &executor, unseen.flights(&sampler))?;
    drop(progress);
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
    report_beside(
        &outputs,
        &arguments.json,
        json!({ "scenario": sampler.scenario.name, "episodes": unseen.episodes, "groups": listed }),
        &text,
    )?;
    let Some(path) = &arguments.out else { return Ok(()) };
    let usual = Framing::default();
    let framing = Framing {
        size: arguments.size.unwrap_or(usual.size),
        theme: arguments.theme.unwrap_or(usual.theme),
        ..usual
    };
    let notes = vec![
        ("Scenario", sampler.scenario.name.clone()),
        ("Command", framing.command_of("compare", &arguments.runs, "")),
    ];
    save_picture(&mut None, path, &(vec![chart(&groups, &framing)], notes), framing.size)
}
