//! `perilune eval`.

use std::io;
use std::path::Path;

use serde_json::json;

use super::arguments::Eval;
use super::flights::{warn_if_fixed, warn_if_unsuited};
use super::inputs::Inputs;
use super::progress::Progress;
use super::{report_beside, warn};
use crate::error::Result;
use crate::pilot::Pilot;
use crate::store;
use crate::store::disk::files;
use crate::train::evaluation::{Evaluation, TestFlights, evaluate, evaluate_each, unseen_stream};
use crate::train::execution::executor::Executor;

pub fn eval(arguments: &Eval) -> Result<()> {
    let (mut inputs, outputs) = (Inputs::default(), [("--csv", arguments.csv.as_ref())]);
    let sampler = inputs.scenario(&[&arguments.scenario])?;
    let saved = inputs.saved_pilot(&arguments.pilot)?;
    inputs.check(&outputs)?;
    let unseen = arguments.unseen.flights(&sampler);
    if unseen.episodes == 1 {
        warn_if_fixed(&sampler, unseen_stream(unseen.seed, 0), &[("--seed", unseen.seed != 0)]);
    }
    warn_if_unsuited(&saved, &sampler);
    let asks_for_unseen = arguments.unseen.seed.or(arguments.unseen.episodes).is_some();
    let own_seed = saved.own_seed_on(&sampler.scenario).filter(|_| !asks_for_unseen);
    let flights = own_seed.map_or(unseen.into(), |seed| TestFlights::Showcase(&sampler, seed));
    let executor = Executor::new(arguments.unseen.threads.threads)?;
    let progress = Progress::new(&executor, "flying", Some(unseen.episodes));
    let result = match &arguments.csv {
        Some(path) => evaluate_into(path, &executor, flights, &saved.pilot)?,
        None => evaluate(&executor, flights, &saved.pilot)?,
    };
    drop(progress);
    warn_of_repeats(&result, &sampler.scenario.name);
    let mut json = json!(result);
    let mut text = summary(&result);
    if let Some(seed) = own_seed {
        json["own_seed"] = seed.into();
        text += &format!(
            "\nThis is the one flight that it was evolved for, that of seed {seed}. With --seed or --episodes it flies unseen ones."
        );
    }
    report_beside(&outputs, &arguments.json, json, &text)
}

fn evaluate_into(
    path: &Path,
    executor: &Executor,
    flights: TestFlights,
    pilot: &Pilot,
) -> Result<Evaluation> {
    files::save_with(path, |out| {
        let (mut written, mut episodes): (io::Result<()>, _) =
            (writeln!(out, "{}", store::exports::evaluation::header()), 0..);
        let result = evaluate_each(executor, flights, pilot, store::exports::evaluation::row, |row| {
            if let (Ok(()), Some(episode)) = (&written, episodes.next()) {
                written = writeln!(out, "{episode},{row}");
            }
        });
        written.map(|()| result)
    })
}

pub fn warn_of_repeats(&Evaluation { episodes, distinct_flights, .. }: &Evaluation, scenario: &str) {
    if distinct_flights == 1 && episodes > 1 {
        warn(format_args!(
            "{scenario} leaves nothing to chance, so its {episodes} flights are all the same one, which training flies too: give its start or its ground a range"
        ));
    } else if 2 * distinct_flights < episodes {
        warn(format_args!(
            "only {distinct_flights} of the {episodes} flights of {scenario} differ from each other"
        ));
    }
}

fn summary(result: &Evaluation) -> String {
    let Evaluation { episodes, landed, succeeded, off_pad, crashed, timeout, lost, .. } = *result;
    let percent = |count: u64| 100.0 * count as f64 / episodes as f64;
    let mut lines = vec![format!(
        "landed {landed} of {episodes} ({:.2}%); off pad {off_pad}, crashed {crashed}, timeout {timeout}, lost {lost}",
        percent(landed)
    )];
    if succeeded < landed {
        lines.insert(
            0,
            format!(
                "succeeded in {succeeded} of {episodes} ({:.2}%), since landings left stages undone",
                percent(succeeded)
            ),
        );
    }
    let listed = |counts: &[(&str, u64)]| {
        let counted = counts.iter().filter(|(_, count)| *count > 0);
        counted
            .map(|(name, count)| format!("{} {count}", name.replace('_', " ")))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match (listed(&result.causes), listed(&result.struck)) {
        _ if crashed == 0 => {}
        (causes, struck) if struck.is_empty() => lines.push(format!("crashes: {causes}")),
        (causes, struck) => {
            lines.push(format!("crashes: {causes}; of those, into a {}", struck.replace(", ", ", into a ")))
        }
    }
    if let (Some(fuel), Some(time), Some(distance)) =
        (result.mean_fuel_used, result.mean_time, result.mean_distance)
    {
        lines.push(format!("a landing took {fuel:.1} kg and {time:.1} s on average, and was {distance:.2} m from the pad's centre"));
    }
    lines.join("\n")
}
