//! `perilune compare`, and the results that `sweep` ends with.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments::Compare;
use super::eval::warn_of_repeats;
use super::inputs::{Inputs, files_in};
use super::pictures::{Picture, save_picture};
use super::progress::Progress;
use super::{crowd, report_beside, warn, warn_of_misfits_by_name, warn_of_unused};
use crate::choice::Choice;
use crate::error::{Result, refuse};
use crate::pictures::comparison::{leaderboard, learning_curves};
use crate::pictures::{Framing, argument};
use crate::run::analysis;
use crate::run::analysis::curves::{Against, Curve, CurveRequest};
use crate::run::analysis::{Basis, Entrant, Entry, Group, Spread, table};
use crate::run::sweep;
use crate::scene::ui::theme::ThemeName;
use crate::sim::setup::sampler::FlightSampler;
use crate::store::disk::kind::Kind;
use crate::store::run;
use crate::store::run::Run;
use crate::store::run::archive;
use crate::train::evaluation::UnseenFlights;
use crate::train::execution::executor::Executor;
use crate::words::{counted, grouped};

/// Where pilots that belong to no run are flown.
const USUAL_SCENARIO: &str = "scatter";

#[derive(Default)]
pub(super) struct ChartChoices {
    size: Option<[u32; 2]>,
    theme: Option<ThemeName>,
    curve: Option<Curve>,
    against: Option<Against>,
    /// The flags that chose the flights, for the command that draws the chart again.
    flight_flags: Vec<String>,
}

impl ChartChoices {
    /// The chart, with its size.
    pub fn picture(
        &self,
        groups: &[Group],
        sources: &[PathBuf],
        flights: UnseenFlights,
        executor: &Executor,
    ) -> Result<(Picture, [u32; 2])> {
        let (usual, scenario) = (Framing::default(), &flights.sampler.scenario.name);
        let framing = Framing {
            size: self.size.unwrap_or(usual.size),
            theme: self.theme.unwrap_or(usual.theme),
            ..usual
        };
        let (curve, against) = (self.curve.unwrap_or(Curve::HeldOut), self.against.unwrap_or(Against::Steps));
        let mut flags = self.flight_flags.clone();
        let list = if groups.iter().all(Group::is_pilot) {
            leaderboard(groups, scenario, &framing)
        } else {
            flags.push(format!("--curve {} --against {}", curve.name(), against.name()));
            let request = CurveRequest { curve, against, flights, executor };
            let _progress = Progress::new(executor, "charting", None);
            let curves = groups.iter().map(|group| group.curve(request)).collect::<Result<_>>()?;
            learning_curves(groups, curves, request, &framing)
        };
        let command = framing.command_of("compare", sources, &flags.join(" "));
        let notes = vec![("Scenario", scenario.clone()), ("Command", command)];
        Ok(((vec![list], notes), framing.size))
    }
}

fn open(sources: &[PathBuf], inputs: &mut Inputs) -> Result<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for source in sources {
        let folders = if run::is_run(source) { vec![source.clone()] } else { sweep::runs_in(source) };
        let pilots = files_in(source, Kind::Pilot);
        if folders.is_empty() && pilots.is_empty() {
            if source.is_dir() && !files_in(source, Kind::Flight).is_empty() {
                refuse!("{}: holds flights, which cannot be compared with runs or pilots", source.display());
            }
            entrants.push(Entrant::Pilot(source.clone(), inputs.saved_pilot(source)?));
        }
        for file in pilots {
            match inputs.saved_pilot(&file) {
                Ok(saved) => entrants.push(Entrant::Pilot(file, saved)),
                Err(error) => warn(format_args!("{error}; it is left out")),
            }
        }
        for folder in folders {
            match Run::open(&folder)? {
                run if run.has_generations() => entrants.push(Entrant::Run(run)),
                _ => warn(format_args!("{} has no generations yet, and is left out", folder.display())),
            }
        }
    }
    if entrants.is_empty() {
        refuse!("there is nothing to compare yet: let the training finish");
    }
    Ok(entrants)
}

pub fn compare(arguments: &Compare) -> Result<()> {
    let Compare { sources, out, csv, size, theme, curve, against, unseen, .. } = arguments;
    let (mut inputs, outputs) = (Inputs::default(), [("--out", out.as_ref()), ("--csv", csv.as_ref())]);
    if let Some(submissions) = crowd::submissions(sources, &mut inputs)? {
        return crowd::compare(arguments, &submissions, inputs);
    }
    let entrants = open(sources, &mut inputs)?;
    let first_run = entrants.iter().find_map(Entrant::run);
    let keeper = sources
        .iter()
        .find_map(|name| archive::split_name(name))
        .map(|(folder, _)| Run::open(folder))
        .transpose()?;
    let sampler = match (&arguments.scenario, first_run.or(keeper.as_ref())) {
        (Some(name), _) => inputs.scenario(&[name])?,
        (None, Some(run)) => FlightSampler::new(analysis::latest_scenario(run)?.clone())?,
        (None, None) => crate::store::scenario::builtin(USUAL_SCENARIO)?,
    };
    inputs.check(&outputs)?;
    out.as_deref().map_or(Ok(()), super::pictures::check_name)?;
    let has_no_curves = out.is_none() || first_run.is_none();
    warn_of_unused(&[
        ("--size", out.is_none() && size.is_some(), "without --out"),
        ("--theme", out.is_none() && theme.is_some(), "without --out"),
        ("--curve", has_no_curves && curve.is_some(), "without a run and --out"),
        ("--against", has_no_curves && against.is_some(), "without a run and --out"),
    ]);
    let (executor, flights) = (Executor::new(unseen.threads.threads)?, unseen.flights(&sampler));
    let entries = fly(entrants, &executor, flights, unseen.seed.is_some())?;
    let is_unused = unseen.episodes.is_some() && entries.iter().all(|entry| entry.basis == Basis::OwnFlight);
    warn_of_unused(&[("--episodes", is_unused, "without --seed, since each pilot flies its own flight")]);
    let groups = analysis::groups(&entries);
    let flight_flags = [
        arguments.scenario.as_ref().map(|name| format!("--scenario {}", argument(name))),
        unseen.seed.map(|seed| format!("--seed {seed}")),
        unseen.episodes.map(|episodes| format!("--episodes {episodes}")),
    ];
    let flight_flags = flight_flags.into_iter().flatten().collect();
    let choices = ChartChoices { size: *size, theme: *theme, curve: *curve, against: *against, flight_flags };
    // A chart that cannot be drawn is refused before anything is written.
    let chart = out.as_ref().map(|_| choices.picture(&groups, sources, flights, &executor)).transpose()?;
    if let Some(path) = csv {
        let (settings, ranked) = (analysis::differing(&groups), analysis::by_rank(&groups));
        let rows = ranked.into_iter().flat_map(|group| {
            let values = settings.iter().map(|name| group.value(name).unwrap_or_default().to_owned());
            let cells: Vec<String> = [group.rank.map_or(String::new(), |rank| rank.to_string())]
                .into_iter()
                .chain(values)
                .collect();
            group.entries.iter().map(move |&entry| (cells.clone(), entry))
        });
        table::save(path, &[&["rank"], &settings[..]].concat(), rows)?;
    }
    let (json, text) = results(&groups, flights);
    report_beside(&outputs, &arguments.json, json, &text)?;
    let Some((path, (picture, size))) = out.as_ref().zip(chart) else { return Ok(()) };
    save_picture(&mut None, path, &picture, size)
}

/// A pilot that was evolved for one flight is flown on that, unless `all_fly_unseen`.
pub(super) fn fly(
    entrants: Vec<Entrant>,
    executor: &Executor,
    flights: UnseenFlights,
    all_fly_unseen: bool,
) -> Result<Vec<Entry>> {
    for entrant in &entrants {
        if let Entrant::Pilot(name, saved) = entrant {
            warn_of_misfits_by_name(&name.to_string_lossy(), &saved.pilot.spec, flights.sampler);
        }
    }
    let progress =
        Progress::new(executor, "flying the pilots", Some(flights.episodes * entrants.len() as u64));
    let entries = analysis::entries(entrants, executor, flights, all_fly_unseen)?;
    drop(progress);
    if let Some(entry) = entries.iter().find(|entry| entry.basis != Basis::OwnFlight) {
        warn_of_repeats(&entry.result, &flights.sampler.scenario.name);
    }
    Ok(entries)
}

/// The results for a program, in the order given, and for a person, from the best down.
pub(super) fn results(
    groups: &[Group],
    UnseenFlights { sampler, episodes, .. }: UnseenFlights,
) -> (Value, String) {
    let scenario = &sampler.scenario.name;
    let listed: Vec<Value> = groups.iter().map(group_json).collect();
    let heading =
        ["rank", "", "landed", "95% interval", "fuel, kg", "time, s", "steps", "runs"].map(str::to_owned);
    let factors = analysis::factors(groups);
    let rows: Vec<_> = [heading]
        .into_iter()
        .chain(analysis::by_rank(groups).into_iter().map(|group| group_row(group, &factors)))
        .collect();
    let on_own_flight = groups.iter().filter(|group| group.basis() == Basis::OwnFlight).count();
    let unseen = counted(episodes, "unseen flight");
    let flown = match on_own_flight {
        0 => format!("Each pilot flew the same {unseen} of {scenario}."),
        count if count == groups.len() => {
            format!("Each pilot flew the one flight of {scenario} that it was evolved for.")
        }
        _ => format!("Each pilot flew the same {unseen} of {scenario}, or else its own flight."),
    };
    let mut text = format!("{flown}\n\n{}\n", aligned(&rows));
    text.extend(analysis::also_differing(groups).map(|words| format!("\n{words}")));
    let notes = [
        (
            groups.iter().filter(|group| group.rank.is_some()).count() > 1,
            "A row's rank is one more than the number of rows whose intervals lie wholly above its own.",
        ),
        (
            groups.iter().any(|group| !group.is_finished()),
            "Unfinished runs have no rank. `train --resume`, or the same `sweep` again, finishes them.",
        ),
        (
            groups.iter().any(|group| group.is_finished() && group.rank.is_none()),
            "A pilot that was evolved for one flight is not ranked on others, unless `compare` is given a --seed.",
        ),
        (
            groups.iter().any(|group| group.entries.len() > 1),
            "Of several runs, `landed` is the mean, and the rest are medians with their range in brackets.",
        ),
        (
            groups.iter().any(|group| group.entries.len() == 1 && !group.is_pilot()),
            "One run shows how good its pilot is. To judge its settings, `sweep` trains several seeds.",
        ),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).for_each(|(_, note)| text += &format!("\n{note}"));
    (json!({ "scenario": scenario, "episodes": episodes, "groups": listed }), text.trim_end().to_owned())
}

/// Fuel, time and steps.
fn costs(group: &Group) -> [Option<Spread>; 3] {
    [
        group.spread(|entry| entry.result.mean_fuel_used),
        group.spread(|entry| entry.result.mean_time),
        group.spread(|entry| entry.last.map(|row| row.steps as f64)),
    ]
}

fn group_json(group: &Group) -> Value {
    let settings: serde_json::Map<_, _> =
        group.differences.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
    let run = |entry: &&Entry| json!({ "run": entry.name.to_string_lossy(), "seed": entry.seed(), "eval": entry.result });
    let [fuel, time, steps] = costs(group);
    json!({
        "settings": settings, "runs": group.entries.iter().map(run).collect::<Vec<_>>(), "rank": group.rank,
        "finished": group.is_finished(), "own_flight": group.basis() == Basis::OwnFlight,
        "rate": group.rate, "landed": group.spread(|entry| Some(entry.landed())), "fuel_used": fuel, "time": time,
        "steps": steps,
    })
}

fn group_row(group: &Group, factors: &[&str]) -> [String; 8] {
    let with_range = |spread: Option<Spread>| match spread {
        Some(Spread { median, min, max }) if min < max => format!("{median:.1} ({min:.1} to {max:.1})"),
        _ => spread.map_or("-".to_owned(), |spread| format!("{:.1}", spread.median)),
    };
    let ([fuel, time, steps], rate) = (costs(group), group.rate);
    let runs = match group.entries[..] {
        _ if group.is_pilot() => "-".to_owned(),
        [only] => only.name.display().to_string(),
        _ => counted(group.distinct().count(), "seed"),
    };
    [
        group.rank.map_or("-".to_owned(), |rank| rank.to_string()),
        group.label(factors) + group.remark(),
        format!("{:.1}%", 100.0 * rate.mean),
        format!("{:.1} to {:.1}", 100.0 * rate.low, 100.0 * rate.high),
        with_range(fuel),
        with_range(time),
        steps.map_or("-".to_owned(), |steps| grouped(steps.median as u64)),
        runs,
    ]
}

pub(super) fn aligned<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(200)
    });
    let line = |row: &[String; N]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
