//! What `compare`, `shot` and `clip` do with many flights, or a folder of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::arguments::Compare;
use super::compare::aligned;
use super::inputs::{Inputs, files_in, names, visible_files};
use super::pictures::{Picture, check_name, save_picture};
use super::progress::Progress;
use super::{report_beside, warn, warn_of_unused};
use crate::error::{Result, refuse};
use crate::pictures::crowd::{CrowdView, crowd_words};
use crate::pictures::overlay::{MOST_FLIGHTS, NamedFlight, overlay_picture};
use crate::pictures::{Framing, argument};
use crate::run::crowd::{Crowd, Member, Rules, Submission, table};
use crate::run::sweep::runs_in;
use crate::scene::flight::result;
use crate::store;
use crate::store::disk::files::resolved;
use crate::store::disk::kind::Kind;
use crate::store::formats::card;
use crate::train::execution::executor::Executor;
use crate::words::counted;

/// `shot` and `clip` give the reasons of up to this many flights that are not ranked.
const MOST_WARNINGS: usize = 5;

/// The flights that the sources name or hold, or None if the first source is neither a flight nor a folder of them.
pub fn submissions(sources: &[PathBuf], inputs: &mut Inputs) -> Result<Option<Vec<Submission>>> {
    let mut files = Vec::new();
    for (place, source) in sources.iter().enumerate() {
        let is_flight = Kind::of(source) == Kind::Flight;
        let found = if is_flight { vec![source.clone()] } else { files_in(source, Kind::Flight) };
        if !is_flight && !found.is_empty() {
            warn_of_plain_pictures(source, &found);
        }
        match found.is_empty() {
            true if place == 0 && holds_nothing(source) => {
                refuse!("{}: there is no run here, nor any flight or pilot", source.display())
            }
            true if place == 0 => return Ok(None),
            true if !source.exists() => refuse!(
                "{}: there is no such flight, and flights go only with other flights",
                source.display()
            ),
            true if source.is_dir() && !store::run::is_run(source) => {
                refuse!("{}: holds no flights", source.display())
            }
            true => refuse!("{}: does not go with the others, which are flights", source.display()),
            false => files.extend(found.into_iter().map(|file| (file, !is_flight))),
        }
    }
    let files = once_each(files);
    let paths: Vec<PathBuf> = files.iter().map(|(file, _)| file.clone()).collect();
    paths.iter().for_each(|path| inputs.add(path));
    let submission = |((file, is_optional), name)| Submission { name, file, is_optional };
    Ok(Some(files.into_iter().zip(names(&paths)).map(submission).collect()))
}

/// A file that is given twice, or by name and in its folder, is one flight. It is optional only if it was never named.
fn once_each(files: Vec<(PathBuf, bool)>) -> Vec<(PathBuf, bool)> {
    let (mut places, mut distinct) = (HashMap::new(), Vec::<(PathBuf, bool)>::new());
    for (file, is_optional) in files {
        let place = *places.entry(resolved(&file)).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some((_, was_optional)) => *was_optional &= is_optional,
            None => distinct.push((file, is_optional)),
        }
    }
    distinct
}

/// Whether a source with no flights is a folder that has no runs or pilots either.
fn holds_nothing(source: &Path) -> bool {
    Kind::of(source) == Kind::Run
        && !store::run::is_run(source)
        && runs_in(source).is_empty()
        && files_in(source, Kind::Pilot).is_empty()
}

/// Such a picture may be a card that lost its flight on the way, and its sender would be missed.
fn warn_of_plain_pictures(folder: &Path, flights: &[PathBuf]) {
    let mut pictures = visible_files(folder);
    pictures.retain(|file| flights.binary_search(file).is_err() && card::is_picture(file));
    if let Some(first) = pictures.first() {
        let count = counted(pictures.len(), "picture");
        warn(format_args!("left out {count} with no flight inside, such as {}", first.display()));
    }
}

/// Whether sources that are flights are more than one flight's file.
pub fn is_crowd(sources: &[PathBuf]) -> bool {
    sources.len() > 1 || sources[0].is_dir()
}

fn check(
    submissions: &[Submission],
    rules: Rules,
    executor: &Executor,
    progress: &Progress,
) -> Result<Crowd> {
    Crowd::check(submissions, rules, executor, |share| progress.set(share, "flying each again".to_owned()))
}

/// For a command that prints no table, so that it warns of what the table would have said.
pub fn check_aloud(submissions: &[Submission], executor: &Executor, progress: &Progress) -> Result<Crowd> {
    let crowd = check(submissions, Rules::default(), executor, progress)?;
    // A swarm can be moved to one pad, but a few flights are looked at one by one, against their ground.
    let readable = crowd.members.iter().filter(|member| member.summary.is_some());
    let (here, elsewhere): (Vec<&Member>, Vec<&Member>) =
        readable.partition(|member| crowd.shares_ground(member));
    if crowd.members.len() <= MOST_FLIGHTS && elsewhere.len() >= here.len() {
        refuse!(
            "{}: was flown over other ground than {}: record them with the same scenario and --seed",
            elsewhere[0].file.display(),
            crowd.example_member().file.display()
        );
    }
    let problems: Vec<_> = crowd.unranked().filter_map(problem_words).collect();
    problems.iter().take(MOST_WARNINGS).for_each(warn);
    if problems.len() > MOST_WARNINGS {
        warn(format_args!("{} flights in all are not ranked: `perilune compare` lists them", problems.len()));
    }
    Ok(crowd)
}

fn problem_words(member: &Member) -> Option<String> {
    let (kind, reason) = member.standing.problem()?;
    Some(format!("{} is not ranked ({kind}): {reason}", member.name))
}

/// A few flights get a colour and a name each, and more are a swarm.
pub fn picture(crowd: &Crowd, command: String, framing: &Framing) -> Result<Picture> {
    let is_few =
        crowd.members.len() <= MOST_FLIGHTS && crowd.members.iter().all(|member| crowd.shares_ground(member));
    let list = if is_few && framing.color_by.is_none() {
        let load = |member: &Member| {
            let recording = store::formats::flight::load(&member.file)?;
            Ok(NamedFlight { name: member.name.clone(), standing: member.standing.clone(), recording })
        };
        overlay_picture(
            &crowd.members.iter().map(load).collect::<Result<Vec<_>>>()?,
            &crowd_words(crowd),
            framing,
        )
    } else {
        view(crowd, framing).picture(framing, 1.0)
    };
    Ok((vec![list], vec![("Scenario", crowd.example.scenario.name.clone()), ("Command", command)]))
}

pub fn view(crowd: &Crowd, framing: &Framing) -> CrowdView {
    let view = CrowdView::new(crowd);
    super::pictures::warn_of_unsuited_colors(framing.color_by, view.swarm());
    view
}

pub fn compare(arguments: &Compare, submissions: &[Submission], mut inputs: Inputs) -> Result<()> {
    let Compare { sources, out, csv, size, theme, unseen, .. } = arguments;
    let sampler = arguments.scenario.as_ref().map(|name| inputs.scenario(&[name])).transpose()?;
    let outputs = [("--out", out.as_ref()), ("--csv", csv.as_ref())];
    inputs.check(&outputs)?;
    out.as_deref().map_or(Ok(()), check_name)?;
    warn_of_unused(&[
        ("--size", out.is_none() && size.is_some(), "without --out"),
        ("--theme", out.is_none() && theme.is_some(), "without --out"),
        ("--curve", arguments.curve.is_some(), "on flights"),
        ("--against", arguments.against.is_some(), "on flights"),
        ("--episodes", unseen.episodes.is_some(), "on flights"),
    ]);
    for folder in sources.iter().filter(|source| !files_in(source, Kind::Pilot).is_empty()) {
        warn(format_args!(
            "{} holds flights, so its pilots are left out: name their files",
            folder.display()
        ));
    }
    let executor = Executor::new(unseen.threads.threads)?;
    let rules = Rules { scenario: sampler.as_ref(), seed: unseen.seed };
    let crowd = check(submissions, rules, &executor, &Progress::new(&executor, "starting", None))?;
    if let Some(path) = csv {
        table::save(path, &crowd)?;
    }
    report_beside(&outputs, &arguments.json, table::to_json(&crowd), &results(&crowd))?;
    let Some(path) = out else { return Ok(()) };
    let usual = Framing::default();
    let framing = Framing { size: size.unwrap_or(usual.size), theme: theme.unwrap_or(usual.theme), ..usual };
    let scenario_flag = |name: &Path| format!("--scenario {}", argument(name));
    let flags =
        [arguments.scenario.as_deref().map(scenario_flag), unseen.seed.map(|seed| format!("--seed {seed}"))];
    let command =
        framing.command_of("compare", sources, &flags.into_iter().flatten().collect::<Vec<_>>().join(" "));
    save_picture(&mut None, path, &picture(&crowd, command, &framing)?, framing.size)
}

/// The results for a person, from the best down.
fn results(crowd: &Crowd) -> String {
    let row = |member: &Member| {
        let ending = member.result().map(|result| &result.ending);
        let figure = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.2}"));
        let is_assisted = member.result().is_some_and(|result| result.assisted);
        let problem = member.standing.problem().map(|(kind, reason)| format!("{kind}: {reason}"));
        [
            member.standing.rank().map_or("-".to_owned(), |rank| rank.to_string()),
            member.name.clone(),
            ending.map_or("-".to_owned(), |ending| result::headline(ending).to_lowercase()),
            figure(ending.map(|ending| ending.craft.fuel_used)),
            figure(ending.map(|ending| ending.craft.time_s())),
            problem.or(is_assisted.then(|| "assisted".to_owned())).unwrap_or_default().replace('\n', " "),
        ]
    };
    let heading = ["rank", "", "outcome", "fuel, kg", "time, s", ""].map(str::to_owned);
    let rows: Vec<_> = [heading].into_iter().chain(crowd.by_rank().into_iter().map(row)).collect();
    let mut text =
        format!("{}: {}.\n\n{}\n\n", crowd.example.scenario.name, crowd_words(crowd), aligned(&rows));
    text += "Each was checked by flying its commands again.";
    if !crowd.has_one_start {
        text +=
            "\nSome starts are easier than others. With --seed, only the flights of that seed are ranked.";
    }
    let unranked = crowd.unranked().count();
    if unranked > 0 {
        text += &format!(
            "\n{} could not be ranked. --scenario and --seed set the physics and the start to go by.",
            counted(unranked, "flight")
        );
    }
    text
}
