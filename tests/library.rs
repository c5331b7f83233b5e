//! The public API, as another crate would use it. A change that breaks this file breaks a promise.

mod common;

use common::Folder;
use perilune::{Error, Evaluation, Evolution, Flight, Picture, Pilot, Scenario};

#[test]
fn a_flight_and_an_evaluation_are_those_of_the_command_line() -> Result<(), Error> {
    let (folder, scenario, pilot) = (Folder::new(), Scenario::load("scatter")?, Pilot::load("autopilot")?);
    let (flight, flown): (Flight, _) =
        (scenario.fly(&pilot, 3)?, folder.json("fly scatter --pilot autopilot --seed 3"));
    assert_eq!(flown["outcome"], flight.outcome());
    assert_eq!(
        [&flown["time"], &flown["fuel_used"], &flown["score"]],
        [flight.seconds(), flight.fuel_used(), flight.score()].each_ref()
    );

    let evaluation: Evaluation = scenario.evaluate(&pilot, 2, 50)?;
    assert_eq!(
        serde_json::json!(evaluation),
        folder.json("eval scatter --pilot autopilot --seed 2 --episodes 50")
    );
    let Evaluation {
        episodes,
        landed,
        off_pad,
        crashed,
        timeout,
        lost,
        mean_fuel_used,
        mean_time,
        mean_distance,
        ..
    } = evaluation;
    assert_eq!((episodes, landed + off_pad + crashed + timeout + lost), (50, 50));
    assert!([mean_fuel_used, mean_time, mean_distance].iter().all(|mean| *mean > Some(0.0)));
    Ok(())
}

#[test]
fn an_evolution_gives_the_pilot_that_train_does_and_its_file_loads() -> Result<(), Error> {
    let (folder, scenario) = (Folder::new(), Scenario::load("scatter")?);
    let mut evolution = Evolution::new(&scenario, 4)?;
    evolution.train(2)?;
    evolution.train(3)?.save(folder.path("mine.json"))?;
    folder.run("train scatter --out run --seed 4 --generations 3 --no-pictures");
    let [mine, trained] =
        ["mine.json", "run"].map(|name| scenario.evaluate(&Pilot::load(folder.path(name))?, 0, 20));
    assert_eq!(mine?, trained?);
    let genes =
        |name| serde_json::from_slice::<serde_json::Value>(&folder.read(name)).unwrap()["genes"].take();
    assert_eq!(genes("mine.json"), genes("run/best.json"));
    assert_eq!(evolution.picture(64, 40)?.rgb().len(), 64 * 40 * 3);
    Ok(())
}

#[test]
fn an_evolution_has_the_settings_of_its_scenarios_training_table() -> Result<(), Error> {
    let folder = Folder::new();
    let table =
        "[training]\noptimizer = 'es'\nhidden = 4\npopulation = 6\nepisodes = 2\nseed = 9\ngenerations = 1";
    folder.write("mine.toml", format!("extends = 'scatter'\nworld.time_limit = 5\n{table}"));
    let pilot = Evolution::new(&Scenario::load(folder.path("mine.toml"))?, 4)?.train(3)?;
    folder.run("train mine.toml --out run --seed 4 --generations 3 --no-pictures");
    assert_eq!(pilot.genes(), Pilot::load(folder.path("run"))?.genes());
    Ok(())
}

#[test]
fn a_picture_is_saved_as_its_pixels_and_mistakes_are_bad_input() -> Result<(), Error> {
    let folder = Folder::new();
    let flight = Scenario::load("classic")?.fly(&Pilot::load("champion")?, 0)?;
    let picture: Picture = flight.picture(96, 60)?;
    picture.save(folder.path("one.png"))?;
    assert_eq!(common::Picture::open(&folder.path("one.png")).pixels.as_raw(), picture.rgb());

    let mistakes = [Scenario::load("scater").err(), Pilot::load("nobody").err(), flight.picture(0, 9).err()];
    assert!(mistakes.iter().all(|error| error.as_ref().is_some_and(Error::is_bad_input)));
    assert!(picture.save(folder.path("one.png/inside.png")).is_err_and(|error| !error.is_bad_input()));
    let _: fn() -> std::process::ExitCode = perilune::run_command_line;
    Ok(())
}

#[test]
fn names_outside_ascii_are_told_apart_and_a_letter_that_no_font_has_is_warned_of() {
    let folder = Folder::new();
    let shoot = |name: &str| {
        folder.write("mine.toml", format!("name = '{name}'"));
        folder.run("fly mine.toml --pilot autopilot --record mine.flight");
        let warnings = folder.warnings("shot mine.flight --size 320x200 --out mine.png");
        (common::Picture::open(&folder.path("mine.png")).pixels, warnings)
    };
    let [moon, mars] = ["Луна", "Марс"].map(shoot);
    assert!(moon.0 != mars.0 && moon.1.is_empty());
    // These are noncharacters, which no font has.
    let (_, warnings) = shoot("\u{fdd0}\u{fdd1}");
    assert!(matches!(&warnings[..], [only] if only.contains("U+FDD0")), "{warnings:?}");
}
