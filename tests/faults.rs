//! Limits, and what goes wrong around the program. Nothing that was saved before may be lost.
#![cfg(target_os = "linux")]

mod common;

use std::process::{Command, Stdio};

use common::{Folder, fail, succeed};

/// The program with a resource limit of the shell's set on it.
fn limited(folder: &Folder, limit: &str, words: &str) -> Command {
    let mut command = Command::new("sh");
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {words}");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_perilune")]).current_dir(folder.path(""));
    command
}

#[test]
fn each_limit_is_refused_within_a_little_memory() {
    let folder = Folder::new();
    let rows = || (0..1_000_001).map(|index| format!("{index},{}", index % 7));
    folder.write("long.csv", rows().collect::<Vec<_>>().join("\n"));
    folder.write("long.toml", format!("[terrain]\npoints = [[{}]]", rows().collect::<Vec<_>>().join("],[")));
    folder.write("fine.toml", "terrain.segments = 1000000");
    folder.write("crowd.toml", "[[body]]\nmass = 1\nradius = 1\n".repeat(257));
    folder.write("horde.toml", "[[body]]\nmass = 1\nradius = 1\n".repeat(900_000));
    folder.write("day.toml", "world.time_limit = 86400.1");
    folder.write("self.toml", "extends = 'self.toml'");
    std::fs::File::create(folder.path("huge.toml")).unwrap().set_len(65 << 20).unwrap();
    folder.write("huge.json", format!("{{ \"genes\": [{}0] }}", "0, ".repeat(22 << 20)));
    let refusals = [
        ("fly long.csv", "1000000"),
        ("fly long.toml", "1000000 terrain points"),
        ("fly fine.toml", "`terrain.segments`"),
        ("fly crowd.toml", "at most 256 bodies"),
        ("fly horde.toml", "at most 256 bodies"),
        ("fly day.toml", "86400"),
        ("fly self.toml", "extends itself"),
        ("fly huge.toml", "64 MiB"),
        ("fly classic --controls huge.toml", "64 MiB"),
        ("fly classic --pilot huge.json", "64 MiB"),
        ("train scatter --out run --population 1000001", "--population"),
        ("shot classic --out a.png --size 9x16385", "--size"),
    ];
    for (words, reason) in refusals {
        fail(&mut limited(&folder, "-d 150000", words), 2, reason);
    }
}

#[test]
fn a_disk_that_fills_loses_nothing_and_the_run_goes_on_afterwards() {
    let folder = Folder::new();
    let train = "train scatter --population 40 --no-pictures";
    folder.run("fly scatter --pilot champion --record old.flight --telemetry old.csv");
    folder.run(&format!("{train} --out run --generations 3"));
    let before = ["old.flight", "old.csv", "run/checkpoint.bin"].map(|name| folder.read(name));
    for words in [
        "fly classic --record old.flight",
        "fly classic --telemetry old.csv",
        &format!("{train} --out run --resume --generations 30"),
    ] {
        fail(&mut limited(&folder, "-f 16", words), 1, "cannot write");
    }
    assert!(before == ["old.flight", "old.csv", "run/checkpoint.bin"].map(|name| folder.read(name)));
    assert_eq!(folder.names(""), ["old.csv", "old.flight", "run"]);
    folder.run(&format!("{train} --out run --resume --generations 30"));
    folder.run(&format!("{train} --out whole --generations 30"));
    assert!(folder.results("run") == folder.results("whole"));
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    // Permissions do not stop root, but nobody can make a file in /proc.
    let folder = Folder::new();
    for (words, extension) in [
        ("fly classic --record", "flight"),
        ("fly classic --telemetry", "csv"),
        ("train scatter --generations 1 --out", "run"),
        ("shot classic --size 64x64 --out", "png"),
    ] {
        let path = format!("/proc/perilune.{extension}");
        fail(&mut folder.command(&format!("{words} {path}")), 1, &format!("cannot write {path}"));
    }
}

#[test]
fn a_closed_pipe_ends_a_listing_quietly_and_does_not_stop_training() {
    let folder = Folder::new();
    for words in [
        "terrain orbit",
        "scenarios",
        "fly classic --json",
        "train scatter --out run --generations 3 --no-pictures",
    ] {
        let closed = || std::io::pipe().map(|(_, writer)| Stdio::from(writer)).unwrap();
        assert!(
            folder.command(words).stdout(closed()).stderr(closed()).status().unwrap().success(),
            "{words}"
        );
    }
    assert_eq!(folder.read("run/history.csv").split(|&byte| byte == b'\n').count(), 5);
}

#[test]
fn a_truncated_file_of_each_kind_is_named_and_left_as_it_is() {
    let folder = Folder::new();
    folder.run("train scatter --out run --population 20 --generations 3 --no-pictures");
    folder.run("fly the-helm --pilot autopilot --record one.flight");
    folder.write("mine.toml", "[terrain]\npoints = [[-500, 0], [0, 9], [500, 0]]");
    let readers = [
        ("one.flight", "shot one.flight --out a.png"),
        ("mine.toml", "fly mine.toml"),
        ("run/best.json", "fly classic --pilot run"),
        ("run/manifest.json", "train --out run --resume"),
        ("run/checkpoint.bin", "train --out run --resume"),
        ("run/history.csv", "train --out run --resume"),
    ];
    for (name, words) in readers {
        let whole = folder.read(name);
        for kept in [3, whole.len() / 2, whole.len() - 3] {
            folder.write(name, &whole[..kept]);
            folder.refuses(words, name);
            assert!(folder.read(name) == whole[..kept]);
        }
        folder.write(name, whole);
    }
}

#[test]
fn a_kill_during_a_save_leaves_the_old_file_or_the_new() {
    let folder = Folder::new();
    let fly = "fly classic --pilot champion --record one.flight --telemetry one.csv";
    let both = || ["one.flight", "one.csv"].map(|name| folder.read(name));
    folder.run(&format!("{fly} --seed 2"));
    let new = both();
    folder.run(&format!("{fly} --seed 1"));
    let old = both();
    for _ in 0..20 {
        let mut child = folder.command(&format!("{fly} --seed 2")).stdout(Stdio::null()).spawn().unwrap();
        let scraps = folder.names("").len();
        while folder.names("").len() <= scraps && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(both().iter().enumerate().all(|(index, bytes)| *bytes == old[index] || *bytes == new[index]));
    }
}

#[test]
fn a_name_in_a_file_stays_text() {
    let folder = Folder::new();
    folder.write("odd.toml", "name = \"=1+1/../../$(touch made)\\u001b[2J\"\n[world]\ntime_limit = 5");
    folder.run("train odd.toml --out run --population 8 --generations 1 --no-pictures");
    let said = [
        folder.run("compare run run --episodes 2"),
        folder.run("fly odd.toml --telemetry t.csv"),
        folder.run("terrain odd.toml"),
    ];
    assert!(said.iter().all(|text| !text.contains('\u{1b}')));
    assert!(["run/history.csv", "t.csv"].iter().all(|name| !folder.read(name).contains(&b'=')));

    folder.write("$(touch made).toml", "");
    succeed(folder.command("shot --size 64x64 --out first.png").arg("$(touch made).toml"));
    let command =
        common::Picture::open(&folder.path("first.png")).note("Command").replacen("perilune", "\"$0\"", 1);
    succeed(
        Command::new("sh")
            .args(["-c", &command, env!("CARGO_BIN_EXE_perilune")])
            .current_dir(folder.path("")),
    );
    assert!(folder.path("picture.png").exists() && !folder.path("made").exists());
}

/// The program with some system calls failing, as strace's `inject` describes them.
fn with_fault(folder: &Folder, fault: &str, words: &str) -> Command {
    let mut command = Command::new("strace");
    command.args(["-f", "-o", "/dev/null", "-e", &format!("inject={fault}")]);
    command.arg(env!("CARGO_BIN_EXE_perilune")).args(words.split(' ')).current_dir(folder.path(""));
    command
}

#[test]
fn a_run_is_saved_where_nothing_can_be_synced_or_locked_but_a_failing_disk_is_an_error() {
    let (folder, train) = (Folder::new(), "train scatter --generations 2 --population 8 --no-pictures --out");
    let training = |fault: &str, out: &str| with_fault(&folder, fault, &format!("{train} {out}"));
    folder.run(&format!("{train} usual"));
    for (calls, error) in
        [("fsync,fdatasync,flock", "EOPNOTSUPP"), ("fsync,fdatasync,flock", "524"), ("flock", "ENOLCK")]
    {
        succeed(&mut training(&format!("{calls}:error={error}"), error));
        assert!(folder.results(error) == folder.results("usual"));
    }
    fail(&mut training("flock:error=EAGAIN", "taken"), 2, "another process");
    fail(&mut training("fsync,fdatasync,flock:error=EIO", "broken"), 1, "broken");
}

#[test]
fn an_export_that_fails_at_any_step_leaves_the_earlier_one_whole() {
    let folder = Folder::new();
    folder.run("train scatter --out run --population 4 --generations 2 --no-pictures");
    folder.run("export run --out tables --generation 1");
    let tables = || -> Vec<_> {
        let names = folder.names("tables").into_iter();
        names.map(|name| (folder.read(&format!("tables/{name}")), name)).collect()
    };
    let before = tables();
    let syncs = (1..=3).map(|nth| format!("fsync:error=ENOSPC:when={nth}"));
    let renames = (1..=6).map(|nth| format!("/^rename:error=EACCES:when={nth}"));
    for fault in syncs.chain(renames) {
        fail(&mut with_fault(&folder, &fault, "export run --out tables"), 1, "cannot write tables/");
        assert!(tables() == before, "{fault}");
    }
    folder.run("export run --out tables");
    assert!(tables().len() == 3 && tables() != before);
}

#[test]
fn drawing_without_a_desktop_prints_no_errors() {
    let folder = Folder::new();
    let drawn = folder
        .command("shot classic --size 32x32 --out a.png")
        .env_remove("XDG_RUNTIME_DIR")
        .output()
        .unwrap();
    assert!(drawn.status.success() && !String::from_utf8_lossy(&drawn.stderr).contains("error"), "{drawn:?}");
}
