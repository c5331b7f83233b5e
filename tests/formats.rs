//! What a release stored opens in every later one. The files under `formats` are never changed: a new format
//! gets a new folder beside the old. Settings and scores are opened by the tests of their own module.
//! Two tests here also fly them, and so hold only until `PHYSICS_REVISION` is raised.

mod common;

use std::path::Path;

use common::Folder;

fn with_files_of(format: &str) -> Folder {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            if entry.path().is_dir() {
                copy(&entry.path(), &to.join(entry.file_name()));
            } else {
                std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
            }
        }
    }
    let folder = Folder::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(format), &folder.path(""));
    folder
}

#[test]
fn scenarios_controls_and_pilots_of_format_1_fly_the_flights_that_were_stored() {
    let folder = with_files_of("1");
    for (name, flier) in
        [("flat", "--pilot es"), ("round", "--controls controls.csv"), ("battle", "--controls controls.csv")]
    {
        let stored: serde_json::Value =
            serde_json::from_slice(&folder.read(&format!("{name}.flight"))).unwrap();
        let (flown, leg) = (folder.json(&format!("fly {name}.toml {flier}")), &stored["legs"][0]);
        assert_eq!(flown["outcome"], leg["outcome"], "{name}");
        assert_eq!(
            [&flown["x"], &flown["y"]],
            [1, 2].map(|column| &leg["craft"]["rows"][0][column]),
            "{name}"
        );
    }
    assert!(folder.run("terrain profile.csv").starts_with("x,y\n0,12.5\n100,14\n220,9.25\n"));
}

#[test]
fn flights_and_runs_of_format_1_are_drawn() {
    let folder = with_files_of("1");
    for (subject, reference) in [
        ("flat.flight --time 1", "flat-flight"),
        ("round.flight --time 1", "round-flight"),
        ("battle.flight --time 3", "battle-flight"),
        ("ga", "ga-run"),
        ("es", "es-run"),
        ("cma --generation all", "cma-run"),
    ] {
        folder.shot_looks_like(subject, reference);
    }
}

#[test]
fn runs_of_format_1_go_on_as_if_they_had_never_stopped() {
    let folder = with_files_of("1");
    for run in ["ga", "es", "cma"] {
        folder.run(&format!("train {run} --out {run}-again --generations 6 --no-pictures"));
        let stored = folder.read(&format!("{run}/history.csv"));
        folder.run(&format!("train --out {run} --resume --generations 6 --no-pictures"));
        assert!(folder.read(&format!("{run}/history.csv")).starts_with(&stored));
        assert!(folder.results(run) == folder.results(&format!("{run}-again")), "{run}");
    }
}

#[test]
fn files_of_format_2_open_and_its_runs_go_on_as_if_they_had_never_stopped() {
    let folder = with_files_of("2");
    for run in ["ga", "es", "cma"] {
        folder.run(&format!("train {run} --out {run}-again --generations 4 --no-pictures"));
        folder.run(&format!("train --out {run} --resume --generations 4 --no-pictures"));
        assert!(folder.results(run) == folder.results(&format!("{run}-again")), "{run}");
        assert_eq!(folder.json(&format!("eval family.toml --pilot {run} --episodes 3"))["episodes"], 3);
    }
}

#[test]
fn a_run_that_was_edited_in_the_lab_keeps_its_edit_when_it_is_repeated_or_goes_on() {
    let folder = with_files_of("2");
    let manifest = |run: &str| -> serde_json::Value {
        serde_json::from_slice(&folder.read(&format!("{run}/manifest.json"))).unwrap()
    };
    let (stored, history) = (manifest("edited"), folder.read("edited/history.csv"));
    assert_eq!(stored["edits"][0]["generation"], 4);
    folder.run("train edited --out again --generations 105 --no-pictures");
    folder.run("train --out edited --resume --generations 105 --no-pictures");
    assert!(folder.read("again/history.csv").starts_with(&history));
    assert!(folder.results("edited") == folder.results("again"));

    let written = manifest("edited");
    for key in ["format", "scenario", "design", "edits"] {
        assert_eq!(written[key], stored[key], "{key}");
    }
    // The release left out the settings that were as format 1 had them.
    for key in ["senses", "wiring", "selection", "mutation_decay", "hard_flights", "behaviour", "trade"] {
        assert!(stored["settings"][key].is_null() && !written["settings"][key].is_null(), "{key}");
    }
}
