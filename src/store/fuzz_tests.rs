//! Seeded fuzzing. Good files are spoilt a little, and each is then either refused or used in earnest.
//! `PERILUNE_FUZZ=N` tries N of each kind, and `PERILUNE_FUZZ_FROM` says where to begin.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::files;
use super::formats::persisted::{Persisted, Preferences, Scores};
use super::formats::{card, flight, pilot};
use super::imports::controls;
use super::run::Run;
use super::scenario;
use super::scenario::builtin;
use crate::error::Result;
use crate::math::random::{Purpose, Random};
use crate::pictures;
use crate::pictures::Framing;
use crate::pilot::{Controller, Pilot};
use crate::run::swarms::Generation;
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::recording::Recording;
use crate::sim::recording::timeline::EventKind;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::execution::executor::Executor;

const EXTREMES: [&str; 21] = [
    "0", "-0", "1", "-1", "2", "0.001", "0.02", "0.5", "7", "90", "180", "-360", "1000", "1e5", "1e6",
    "-1e8", "1e12", "1e30", "1e-300", "1e308", "nan",
];
const TOKENS: [&str; 14] =
    ["\n", ",", ";", "\t", " ", "\"", "[", "]", "{", "}", "#", "null", "[]", "\u{feff}é\0"];
const TICKS: u32 = 250;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1").join(name)
}

fn numbers(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let is_digit = |byte: &u8| byte.is_ascii_digit() || b".-".contains(byte);
    let places = bytes.chunk_by(|a, b| is_digit(a) == is_digit(b)).scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    });
    places.filter(|place| bytes[place.clone()].iter().any(u8::is_ascii_digit)).collect()
}

/// Mostly by changing numbers, which gets past the parser to what is done with them.
fn spoil(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    for _ in 0..=random.index(3) {
        let (at, numbers) = (random.index(bytes.len() + 1), numbers(&bytes));
        let span = at..(at + random.index(24)).min(bytes.len());
        // The first numbers of a long file say how to read the rest, so they are chosen more often.
        let place =
            numbers.get((random.unit().powi(2) * numbers.len() as f64) as usize).cloned().unwrap_or(at..at);
        let (place, with): (_, Vec<u8>) = match random.index(12) {
            0 => (span, Vec::new()),
            1 => (at..at, bytes[span].to_vec()),
            2 => (at..at, TOKENS[random.index(TOKENS.len())].into()),
            3 => (span.clone(), span.map(|_| random.bits() as u8).collect()),
            4..=6 => {
                let value: f64 = String::from_utf8_lossy(&bytes[place.clone()]).parse().unwrap_or(1.0);
                (place, format!("{:?}", value * libm::exp10(random.range(-3.0, 3.0))).into())
            }
            _ => (place, EXTREMES[random.index(EXTREMES.len())].into()),
        };
        bytes.splice(place, with);
    }
    bytes
}

fn fuzz(
    usual_cases: u64,
    originals: &[Vec<u8>],
    name: &str,
    exercise: impl Fn(&Path, &mut Random) -> Result<()>,
) {
    let setting = |name: &str| std::env::var(name).ok().and_then(|value| value.parse::<u64>().ok());
    let (first, folder) = (setting("PERILUNE_FUZZ_FROM").unwrap_or(0), tempfile::tempdir().unwrap());
    let (path, mut accepted, mut failures) = (folder.path().join(name), 0, Vec::new());
    let cases = setting("PERILUNE_FUZZ").unwrap_or(usual_cases);
    for original in originals {
        std::fs::write(&path, original).unwrap();
        exercise(&path, &mut Random::stream(0, Purpose::Decoration, 0, 0))
            .expect("an unspoilt file is accepted");
    }
    for case in first..first + cases {
        let mut random = Random::stream(case, Purpose::Decoration, 0, 0);
        std::fs::write(&path, spoil(originals[case as usize % originals.len()].clone(), &mut random))
            .unwrap();
        match catch_unwind(AssertUnwindSafe(|| exercise(&path, &mut random))) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err(error)) if error.is_bad_input() && !error.to_string().is_empty() => {}
            _ => failures.push(case),
        }
    }
    assert!(failures.is_empty(), "{name}: cases {failures:?}");
    assert!(
        cases < usual_cases || ((cases / 50).max(1)..cases).contains(&accepted),
        "{name}: {accepted} of {cases} were accepted"
    );
}

fn read(names: &[&str]) -> Vec<Vec<u8>> {
    names.iter().map(|name| std::fs::read(stored(name)).unwrap()).collect()
}

fn draw(recording: &Recording, random: &mut Random) {
    let scenery = recording.scenery();
    for time_s in [None, Some(random.unit() * recording.duration_s()), Some(recording.duration_s() + 0.3)] {
        let list =
            pictures::flights::flight_picture(recording, &scenery, &Framing { time_s, ..Framing::default() });
        assert!(list.lines.len() + list.vertices.len() < 2_000_000);
    }
}

fn briefly(sampler: &FlightSampler, seed: u64) -> Result<Arc<FlightSetup>> {
    let mut scenario = crate::scenario::Scenario::clone(&sampler.scenario);
    scenario.world.time_limit = scenario.world.time_limit.min(f64::from(TICKS) / 50.0);
    Ok(Arc::new(FlightSampler::new(scenario)?.showcase(seed)?))
}

/// What must hold of any flight at all.
fn check(flight: &Recording) {
    let (log, timeline) = (&flight.log, &flight.log.timeline);
    let crafts = || log.frames.iter().map(|frame| &frame.craft).chain([&log.last]);
    assert!(crafts().all(|craft| craft.position().is_finite()
        && craft.velocity().is_finite()
        && craft.angle.is_finite()));
    assert!(crafts().is_sorted_by(|a, b| a.fuel_used <= b.fuel_used), "fuel rose");
    assert!(
        timeline
            .tracks
            .iter()
            .flat_map(|track| &track.poses)
            .all(|pose| pose.at.is_finite() && pose.velocity.is_finite())
    );
    let lift_offs = timeline.events.iter().filter(|event| event.what == EventKind::LiftOff).count();
    // Standing on a pad at the start is no leg.
    assert_eq!(timeline.legs.len(), (lift_offs + usize::from(flight.scenario.start.pad.is_none())).max(1));
    assert!(
        timeline.legs.iter().all(|(ending, score)| score.total().is_finite() && ending.speed().is_finite())
    );
}

#[test]
fn any_scenario_that_is_accepted_flies_finitely_under_any_commands_and_round_trips() {
    let whole = builtin::scenarios()
        .map(|entry| scenario::to_toml(&scenario::builtin(entry.name).unwrap().scenario).unwrap());
    let originals: Vec<Vec<u8>> =
        whole.map(String::into_bytes).chain(read(&["flat.toml", "round.toml", "battle.toml"])).collect();
    fuzz(900, &originals, "spoilt.toml", |path, random| {
        let sampler = scenario::load(path)?;
        let again = scenario::parse("again", &scenario::to_toml(&sampler.scenario)?).unwrap();
        assert_eq!(scenario::to_toml(&again.scenario)?, scenario::to_toml(&sampler.scenario)?);
        let setup = briefly(&sampler, 0)?;
        let (mut controller, mut held) = (Controller::new(Arc::new(Pilot::autopilot()), &setup), None);
        let flown = Recording::fly_legs(setup, 0, |episode| {
            if episode.ticks() % 20 == 0 {
                let mut commands = Commands::default();
                Channel::ALL
                    .iter()
                    .for_each(|&channel| *commands.channel_mut(channel) = random.range(-1.5, 2.5) as f32);
                held = (random.unit() < 0.7).then_some(commands);
            }
            Some(
                held.unwrap_or_else(|| controller.commands(episode))
                    .clamped()
                    .only(&Channel::used_in(&sampler.scenario)),
            )
        });
        check(&flown);
        draw(&flown, random);
        let (mut first, mut second) = (Vec::new(), Vec::new());
        flight::write(&mut first, &flown).unwrap();
        std::fs::write(path, &first).unwrap();
        flight::write(&mut second, &flight::load(path).unwrap()).unwrap();
        assert!(first == second);
        Ok(())
    });
}

#[test]
fn spoilt_profiles_and_controls_are_refused_or_flown() {
    fuzz(600, &read(&["profile.csv"]), "spoilt.csv", |path, random| {
        let flown = Pilot::autopilot().fly(&briefly(&scenario::load(path)?, 0)?, 0);
        check(&flown);
        draw(&flown, random);
        Ok(())
    });
    let setup = briefly(&scenario::load(stored("round.toml")).unwrap(), 0).unwrap();
    fuzz(600, &read(&["controls.csv"]), "spoilt.csv", |path, _| {
        controls::load(path).map(|script| check(&script.fly(&setup, 0)))
    });
}

#[test]
fn spoilt_pilots_are_refused_or_fly_and_round_trip() {
    let setups = ["spin", "descent"].map(|name| briefly(&scenario::builtin(name).unwrap(), 0).unwrap());
    fuzz(600, &read(&["ga/best.json", "es/best.json", "cma/best.json"]), "spoilt.json", |path, _| {
        let read = pilot::load(path)?;
        assert_eq!(pilot::parse(&pilot::to_json(&read, serde_json::Value::Null)).unwrap(), read);
        setups.iter().for_each(|setup| check(&read.fly(setup, 0)));
        Ok(())
    });
}

#[test]
fn spoilt_flights_are_refused_or_drawn() {
    fuzz(450, &read(&["flat.flight", "round.flight", "battle.flight"]), "spoilt.flight", |path, random| {
        flight::load(path).map(|recording| draw(&recording, random))
    });
}

#[test]
fn spoilt_cards_are_refused_or_drawn() {
    let flights = read(&["round.flight"]);
    // Checksums catch nearly all damage to a card's own bytes, so its flight is spoilt too before it goes in.
    fuzz(150, &flights, "spoilt.png", |path, random| {
        let flight = std::fs::read(path).unwrap();
        let card = card::tests::card_of(&String::from_utf8_lossy(&flight));
        for _ in 0..4 {
            std::fs::write(path, spoil(card.clone(), random)).unwrap();
            assert!(flight::load(path).err().is_none_or(|error| error.is_bad_input()));
        }
        std::fs::write(path, card).unwrap();
        flight::load(path).map(|recording| draw(&recording, random))
    });
}

#[test]
fn spoilt_settings_and_scores_are_set_aside_or_round_trip() {
    fn reopen<T>(path: &Path) -> Result<()>
    where
        T: Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned,
    {
        let (mut persisted, problem) = Persisted::<T>::open(path.to_owned(), "test");
        problem.map_or(Ok(()), Err)?;
        persisted.change(|_| {})?;
        assert!(*Persisted::<T>::open(path.to_owned(), "test").0 == *persisted);
        Ok(())
    }
    fuzz(200, &read(&["settings.json"]), "settings.json", |path, _| reopen::<Preferences>(path));
    fuzz(200, &read(&["scores.json"]), "scores.json", |path, _| reopen::<Scores>(path));
}

#[test]
fn spoilt_runs_are_refused_or_shown_and_continued() {
    let executor = Executor::new(Some(1)).unwrap();
    for name in ["manifest.json", "history.csv", "checkpoint.bin"] {
        for run in ["ga", "es", "cma"] {
            fuzz(40, &read(&[&format!("{run}/{name}")]), name, |path, _| {
                let folder = files::parent(path);
                for other in ["manifest.json", "history.csv", "checkpoint.bin"]
                    .into_iter()
                    .filter(|other| *other != name)
                {
                    std::fs::copy(stored(run).join(other), folder.join(other)).unwrap();
                }
                // A checksum that fits lets the damage through to the reader behind it.
                let mut bytes = std::fs::read(folder.join("checkpoint.bin")).unwrap();
                let body = bytes.len() - 4;
                let sum = crc32fast::hash(&bytes[..body]);
                bytes[body..].copy_from_slice(&sum.to_le_bytes());
                std::fs::write(folder.join("checkpoint.bin"), bytes).unwrap();

                let run = Run::open(folder)?;
                let (history, settings) = (run.history()?, run.config.settings);
                let stored = Arc::new(crate::run::swarms::stored_swarm(&run, None)?);
                pictures::runs::swarm_picture(
                    &stored,
                    &pictures::runs::summary(&run, history.rows()),
                    &Framing::default(),
                );
                // What is merely a great deal of work is not wrong, but takes too long here.
                let last = history.rows().last().map_or(0, |row| row.generation);
                if settings.episodes <= 10 && run.config.scenario.world.time_limit <= 1e3 && last <= 10 {
                    run.latest(&executor)?.step()?;
                    crate::run::swarms::run_swarm(&run, Generation::Last, history.rows(), &executor, drop)?;
                }
                Ok(())
            });
        }
    }
}
