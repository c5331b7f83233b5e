//! `perilune eval`.

use std::io;
use std::path::Path;

use serde_json::json;

use super::arguments::Eval;
use super::inputs::Inputs;
use super::progress::Progress;
use super::{report_beside, warn, warn_of_misfits};
use crate::error::Result;
use crate::pilot::Pilot;
use crate::store::{self, files};
use crate::train::evaluation::{Evaluation, UnseenFlights, evaluate, evaluate_each, unseen_stream};
use crate::train::executor::Executor;

pub fn eval(arguments: &Eval) -> Result<()> {
    let (mut inputs, outputs) = (Inputs::default(), [("--csv", arguments.csv.as_ref())]);
    let (sampler, pilot) = (inputs.scenario(&[&arguments.scenario])?, inputs.pilot(&arguments.pilot)?);
    inputs.check(&outputs)?;
    let seed = arguments.unseen.seed.seed;
    if arguments.unseen.episodes == 1 {
        super::flights::warn_if_fixed(&sampler, unseen_stream(seed, 0), &[("--seed", seed != 0)]);
    }
    warn_of_misfits(&pilot.design, &sampler);
    let (executor, flights) =
        (Executor::new(arguments.unseen.threads.threads)?, arguments.unseen.flights(&sampler));
    let progress = Progress::new(&executor, "flying", Some(flights.episodes));
    let result = match &arguments.csv {
        Some(path) => evaluate_into(path, &executor, flights, &pilot)?,
        None => evaluate(&executor, flights, &pilot)?,
    };
    drop(progress);
    warn_of_repeats(&result, &sampler.scenario.name);
    report_beside(&outputs, &arguments.json, json!(result), &summary(&result))
}

fn evaluate_into(
    path: &Path,
    executor: &Executor,
    flights: UnseenFlights,
    pilot: &Pilot,
) -> Result<Evaluation> {
    files::save_with(path, |out| {
        let (mut written, mut episodes): (io::Result<()>, _) =
            (writeln!(out, "{}", store::evaluation::header()), 0..);
        let result = evaluate_each(executor, flights, pilot, store::evaluation::row, |row| {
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
