//! A run is the same bytes however it was made, stopped or continued.

mod common;

use std::process::Stdio;

use common::{Folder, succeed};

const SMALL: &str = "--population 40 --seed 3 --no-pictures";

/// A change here means that old runs no longer repeat: raise `PHYSICS_REVISION` with it.
const GOLDEN: [(&str, u32); 9] = [
    ("scatter", 0xf36a7af0),
    ("scatter --preset textbook", 0xd6f22c5a),
    ("scatter --optimizer es --objective fuel", 0xc4682b15),
    ("mars-gale --genome gains --optimizer cma", 0xf9ea45c0),
    ("last-resort --genome plan", 0xa326c5b5),
    ("titan", 0x46b4af9f),
    ("tiny-moon", 0xcce488a1),
    ("wilds --episodes 2", 0xa90630e5),
    ("wilds spin --senses rays --hidden 6,4 --episodes 1", 0xea0e9ea5),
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
    succeed(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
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
