//! A run is the same bytes however it was made, stopped or continued.

mod common;

use std::process::Stdio;

use common::{Folder, succeed};

const SMALL: &str = "--population 40 --seed 3 --no-pictures";

/// A change here means that old runs no longer repeat: raise `PHYSICS_REVISION` with it.
const GOLDEN: [(&str, u32); 10] = [
    ("scatter", 0xf36a7af0),
    ("scatter --preset textbook", 0xd6f22c5a),
    ("scatter --optimizer es --objective fuel", 0xc4682b15),
    ("mars-gale --genome gains --optimizer cma", 0xf9ea45c0),
    ("last-resort --genome plan", 0xa326c5b5),
    ("titan", 0x46b4af9f),
    ("tiny-moon", 0xa22ff967),
    ("wilds --episodes 2", 0xa90630e5),
    ("wilds spin --senses rays --hidden 6,4 --episodes 1", 0xea0e9ea5),
    ("freight --episodes 2", 0xf7ed031c),
];

#[test]
fn any_thread_count_and_simd_level_and_a_resume_give_the_golden_bytes() {
    let folder = Folder::new();
    let found = GOLDEN.map(|(what, _)| {
        folder.run(&format!("train {what} {SMALL} --out whole --force --generations 20 --threads 3"));
        succeed(
            folder
                .command(&format!("train {what} {SMALL} --out halves --force --generations 10 --threads 1"))
                .env("PERILUNE_SIMD", "scalar"),
        );
        folder.run("train --out halves --resume --generations 20 --no-pictures");
        assert!(folder.results("whole") == folder.results("halves"), "{what}");
        (what, crc32fast::hash(&folder.results("whole")))
    });
    assert_eq!(found, GOLDEN);
}

#[test]
fn an_endless_run_repeats_resumes_exports_and_draws_its_worlds() {
    let folder = Folder::new();
    let train =
        "train endless --from champion --mutation-strength 1 --population 16 --episodes 5 --no-pictures";
    let result = folder.json(&format!("{train} --out whole --generations 40 --threads 3"));
    succeed(
        folder
            .command(&format!("{train} --out halves --generations 27 --threads 1"))
            .env("PERILUNE_SIMD", "scalar"),
    );
    folder.run("train --out halves --resume --generations 40 --no-pictures");
    assert!(folder.results("whole") == folder.results("halves"));
    // A change here means that stored endless runs no longer repeat.
    assert_eq!(crc32fast::hash(&folder.results("whole")), 0xc1b9d430);

    folder.run("export whole --out e");
    let table = folder.read("e/worlds.csv");
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(&table[..]).records().map(Result::unwrap).collect();
    assert!(rows.len() > 3 && result["worlds"] == rows.len() && folder.names("e/worlds").len() == rows.len());
    let newest = format!("e/worlds/{}.toml", &rows[rows.len() - 1][0]);
    assert!(
        folder.json(&format!("eval {newest} --pilot whole --episodes 8"))["succeeded"].as_u64() > Some(0)
    );

    // An earlier generation had fewer worlds, and one that has been edited is neither removed nor replaced.
    folder.write(&newest, [folder.read(&newest), b"# mine\n".to_vec()].concat());
    folder.run("export whole --generation 1 --out e");
    assert_eq!(folder.names("e/worlds"), ["1.toml", "2.toml", "27.toml"]);
    folder.refuses("export whole --out e", "is not as `export` left it");

    folder.run("shot whole --worlds --out worlds.svg");
    assert!(String::from_utf8(folder.read("worlds.svg")).unwrap().contains("WORLD 1, GENERATION 1"));
    folder.refuses("train endless --out plan --genome plan", "the worlds of endless evolve");
}

#[test]
fn a_run_with_no_limits_is_as_long_as_it_has_become() {
    let folder = Folder::new();
    let said = |command: &str| String::from_utf8(folder.command(command).output().unwrap().stderr).unwrap();
    let train = "train endless --population 4 --episodes 4 --generations 1 --no-pictures";
    assert!(said(&format!("{train} --out run --hard-flights on")).contains("--hard-flights has no effect"));
    let limits = serde_json::json!({ "generations": null, "steps": u64::MAX });
    let manifest = || serde_json::from_slice::<serde_json::Value>(&folder.read("run/manifest.json")).unwrap();
    let mut unlimited = manifest();
    unlimited["limits"] = limits.clone();
    folder.write("run/manifest.json", unlimited.to_string());

    folder.run("train --out run --resume --generations 2 --no-pictures");
    assert_eq!(manifest()["limits"], limits);
    assert_eq!(folder.json("train run --out again --no-pictures")["generations"], 2);
    assert!(!folder.run("compare run again --episodes 2").contains("unfinished"));
    folder.run("export run --out e");
    let warnings = said("eval e/worlds/1.toml --pilot run --episodes 1");
    assert!(!warnings.contains("no effect") && !warnings.contains("error"), "{warnings}");
}

#[test]
fn after_kills_at_any_moment_a_resume_finishes_with_the_same_bytes() {
    let folder = Folder::new();
    let train = format!("train scatter {SMALL} --generations 400");
    folder.run(&format!("{train} --out whole"));
    std::fs::create_dir(folder.path("killed")).unwrap();
    for wait_ms in [0, 2, 4, 7, 12, 20, 45, 80, 130, 200] {
        let mut child = folder
            .command(&format!("{train} --out killed --resume"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_millis(wait_ms));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    folder.run(&format!("{train} --out killed --resume"));
    assert!(folder.results("whole") == folder.results("killed"));
}

#[test]
#[cfg(unix)]
fn a_run_has_one_writer_and_ctrl_c_saves_it() {
    let folder = Folder::new();
    let child = folder
        .command(&format!("train scatter {SMALL} --out run --steps 1000000000000 --json"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    common::eventually("a checkpoint", || folder.path("run/checkpoint.bin").exists().then_some(()));
    folder.refuses("train scatter --out run --resume", "another process");
    folder.refuses("train scatter --out run --force", "another process");
    common::press_ctrl_c(&child);
    let result: serde_json::Value =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    folder.run(&format!("train scatter {SMALL} --out same --generations {}", result["generations"]));
    assert!(result["finished"] == false && folder.results("run") == folder.results("same"));
}

#[test]
fn a_run_is_not_overwritten_or_changed_unless_asked_and_damage_is_named() {
    let folder = Folder::new();
    folder.run(&format!("train scatter {SMALL} --out run --generations 20"));
    folder.write("run/notes.txt", "mine");
    let before = folder.results("run");
    folder.refuses("train scatter --out run", "--force");
    folder.refuses("train scatter --out run --resume --population 41", "--population 41 cannot change");
    folder.refuses("train classic --out run --resume", "another scenario");
    let history = String::from_utf8(folder.read("run/history.csv")).unwrap();
    folder.write("run/history.csv", history.replace('\n', "\r\n"));
    folder.refuses("train --out run --resume", "history.csv: is cut short or has been changed");
    folder.write("run/history.csv", history);
    folder.write("run/manifest.json", ["\u{feff}".as_bytes(), &folder.read("run/manifest.json")].concat());
    folder.write("run/checkpoint.bin", &folder.read("run/checkpoint.bin")[..999]);
    folder.refuses("train --out run --resume", "checkpoint.bin: is damaged or cut short");
    std::fs::remove_file(folder.path("run/checkpoint.bin")).unwrap();
    folder.run("train --out run --resume --no-pictures");
    assert!(folder.results("run") == before);
    folder.run("train classic --out run --force --generations 1 --no-pictures");
    assert!(folder.results("run") != before && folder.read("run/notes.txt") == b"mine");
}

#[test]
fn a_run_from_other_physics_shows_what_it_stored_and_a_newer_format_is_refused() {
    let folder = Folder::new();
    folder.run(&format!("train scatter {SMALL} --out run --generations 3"));
    let manifest = String::from_utf8(folder.read("run/manifest.json")).unwrap();
    folder.write("run/manifest.json", manifest.replace("\"physics\": ", "\"physics\": 9"));
    folder.refuses("train --out run --resume", "can be shown, but not continued");
    folder.shot_looks_like("run --no-ui", "stored-ghosts");
    folder.write("run/manifest.json", manifest.replace("\"format\": ", "\"format\": 9"));
    folder.refuses("shot run --out new.png", "update Perilune");
}

#[test]
fn force_replaces_only_a_run_and_only_by_one_that_has_begun() {
    let folder = Folder::new();
    folder.run(&format!("train scatter {SMALL} --out run --generations 20"));
    let (before, names) = (folder.results("run"), folder.names("run"));
    // Its start is clear of the showcase's ground, and buried in others.
    folder.write("buried.toml", "extends = 'scatter'\nstart = { x = 100, y = 20 }");
    folder.refuses("train buried.toml --seed 1 --out run --force", "on one of its grounds");
    assert!(folder.results("run") == before && folder.names("run") == names);
    folder.run("train --out run --resume --generations 21 --no-pictures");

    for name in ["manifest.json", "history.csv", "best.json", "ghosts.png"] {
        let mine = format!("site-{name}/{name}");
        std::fs::create_dir(folder.path(&format!("site-{name}"))).unwrap();
        folder.write(&mine, "{\"format\": 1}");
        folder.refuses(&format!("train scatter --out site-{name} --force"), "is not a run");
        assert_eq!(folder.read(&mine), b"{\"format\": 1}");
    }
    folder.run(&format!("train scatter {SMALL} --out run --force --generations 2"));
    assert_eq!((folder.names("run"), folder.names("run/keyframes").len()), (names, 1));
}

#[test]
fn a_resume_passes_over_bad_keyframes_and_says_what_it_cannot_use() {
    let folder = Folder::new();
    folder.write("mine.toml", "extends = 'scatter'");
    folder.run(&format!("train mine.toml {SMALL} --out run --generations 40"));
    let before = folder.results("run");
    std::fs::remove_file(folder.path("run/checkpoint.bin")).unwrap();
    folder.write("run/keyframes/00000033.bin", "spoilt");
    folder.write("mine.toml", "[oops");
    let said = folder.warnings("train mine.toml --out run --resume --no-pictures");
    assert!(
        said.len() == 2 && said[0].contains("not valid TOML") && said[1].contains("00000033.bin"),
        "{said:?}"
    );
    assert!(folder.results("run") == before);
}

#[test]
fn a_lower_limit_stops_a_resume_early_and_leaves_the_runs_own() {
    let folder = Folder::new();
    let resume = "train --out run --resume --no-pictures";
    folder.run(&format!("train scatter {SMALL} --out run --generations 30"));
    let manifest = folder.read("run/manifest.json");
    assert!(folder.warnings(&format!("{resume} --generations 5"))[0].contains("has 30 already"));
    assert!(folder.warnings(&format!("{resume} --steps 5"))[0].contains("--steps 5 is a total"));
    std::fs::remove_file(folder.path("run/checkpoint.bin")).unwrap();
    assert_eq!(folder.json(&format!("{resume} --generations 20"))["generations"], 20);
    assert!(folder.read("run/manifest.json") == manifest);
    assert_eq!(folder.json(resume)["generations"], 30);
}

#[test]
fn the_last_generation_has_its_contest_and_a_run_that_goes_on_is_not_changed_by_that() {
    let folder = Folder::new();
    folder.write("one.toml", "terrain.seed = 4");
    // Contests are rare by now, and the last of each of these runs would be some generations back.
    let train = |run: &str, more: &str| {
        folder.json(&format!("train one.toml --population 400 --episodes 1 --no-pictures --out {run} {more}"))
    };
    train("parts", "--generations 60");
    for generations in 61..=70 {
        let saved = train("parts", &format!("--resume --generations {generations}"))["best_fitness"]
            .as_f64()
            .unwrap();
        let history = String::from_utf8(folder.read("parts/history.csv")).unwrap();
        let best: f64 = history.lines().last().unwrap().split(',').nth(2).unwrap().parse().unwrap();
        assert!(saved >= best - 1e-6, "generation {generations}: {saved} against {best}");
    }
    train("whole", "--generations 70");
    assert!(folder.results("parts") == folder.results("whole"));
}

#[test]
fn a_repeated_run_gets_the_defaults_and_checks_of_a_new_one() {
    let folder = Folder::new();
    let short = "--generations 2 --no-pictures";
    folder.run(&format!("train scatter --out run {short}"));
    for flags in ["--preset textbook", "--genome plan", "--genome gains", "--objective fuel"] {
        folder.run(&format!("train run --out again --force {flags} {short}"));
        folder.run(&format!("train scatter --out fresh --force {flags} {short}"));
        assert!(folder.results("again") == folder.results("fresh"), "{flags}");
    }
    folder.refuses("train run --out never --objective scenario", "[objective]");
}

#[test]
#[cfg(unix)]
fn training_fails_once_its_folder_is_gone() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("train scatter {SMALL} --out run --steps 1000000000000"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    common::eventually("a checkpoint", || folder.path("run/checkpoint.bin").exists().then_some(()));
    std::fs::rename(folder.path("run"), folder.path("elsewhere")).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write run"));
}
