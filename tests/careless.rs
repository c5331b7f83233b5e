//! A careless user destroys nothing, and is never left in silence.
#![cfg(unix)]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use common::{Folder, eventually, press_ctrl_c, succeed};

fn send(signal: &str, child: &Child) {
    succeed(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]));
}

#[test]
fn no_output_replaces_a_file_that_was_read_or_a_part_of_a_run() {
    let folder = Folder::new();
    folder.write("ground.csv", "x,y\n-500,0\n500,0");
    folder.write("base.toml", "terrain.file = 'ground.csv'");
    folder.write("mine.toml", "extends = 'base.toml'");
    folder.write("mix.toml", "mix = [{ scenario = 'classic' }, { scenario = 'mine.toml' }]");
    std::os::unix::fs::symlink("ground.csv", folder.path("link.csv")).unwrap();
    folder.run("train mine.toml --out run --population 8 --generations 1 --no-pictures");
    let kept =
        ["ground.csv", "base.toml", "run/best.json", "run/manifest.json", "run/keyframes/00000001.bin"];
    let before = kept.map(|name| folder.read(name));
    for words in [
        "fly mine.toml --telemetry ground.csv",
        "fly mine.toml --record base.toml",
        "fly mix.toml --telemetry link.csv",
        "fly mine.toml --telemetry new/../ground.csv",
        "eval mine.toml --pilot autopilot --csv ground.csv",
        "eval classic --pilot run --csv run/best.json",
        "shot mine.toml --out base.toml",
        "shot run --out run/manifest.json",
        "clip run --out run/keyframes/00000001.bin",
        "compare run --scenario mine.toml --out base.toml",
        "compare run --out run/best.json",
        "fly classic --telemetry run/history.csv",
        "fly classic --telemetry - --record -",
    ] {
        folder.refuses(words, "would overwrite");
    }
    assert!(before == kept.map(|name| folder.read(name)));
    folder.run("shot run --out run/ghosts.png --size 64x64");
}

#[test]
fn a_dash_is_stdout_and_holds_nothing_else() {
    let folder = Folder::new();
    folder.run("fly classic --telemetry file.csv");
    assert!(folder.run("fly classic --telemetry -").into_bytes() == folder.read("file.csv"));
    assert_eq!(folder.run("eval scatter --pilot autopilot --episodes 3 --csv - --json").lines().count(), 4);
    let png = folder.command("shot classic --size 64x64 --out -").output().unwrap().stdout;
    assert!(image::load_from_memory(&png).is_ok() && folder.names("") == ["file.csv"]);
}

#[test]
fn a_name_finds_a_file_in_the_players_folder_unless_it_is_a_builtin() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("home/scenarios")).unwrap();
    folder.write("home/scenarios/rille.toml", "terrain.points = [[-90, 7], [90, 7]]");
    folder.write("home/scenarios/classic.toml", "terrain.points = [[-90, 7], [90, 7]]");
    assert!(
        ["rille", "rille.toml"]
            .iter()
            .all(|name| folder.run(&format!("terrain {name}")) == "x,y\n-90,7\n90,7\n")
    );
    assert!(folder.run("terrain classic").starts_with("x,y\n-500,"));
    folder.refuses("fly rile", "did you mean `rille`");
}

#[test]
fn a_scenario_chooses_the_columns_and_units_of_its_profile() {
    let folder = Folder::new();
    folder.write("track.txt", "0 71 93 8\n1 72 94 8\n");
    folder.write(
        "mine.toml",
        "start.x = 500\nterrain = { file = 'track.txt', columns = [1, 4], units = ['km', 'm'] }",
    );
    assert_eq!(folder.run("terrain mine.toml"), "x,y\n0,8\n1000,8\n");
    folder.write("mine.toml", "terrain = { file = 'track.txt', columns = [1, 5] }");
    folder.refuses("terrain mine.toml", "has columns 1 to 4");
    folder.write("puzzle.txt", "3\n0 9\n2000 9\n6999 500\n1000 800 0 0 500 0 0\n");
    assert_eq!(folder.json("fly puzzle.txt")["x"], 1000.0);
}

#[test]
fn a_landing_with_turrets_standing_is_no_success_to_any_command() {
    let folder = Folder::new();
    folder.write("unarmed.toml", "extends = 'the-battery'\ncombat = { weapons = [], hull = 1000 }");
    let trained = folder
        .json("train unarmed.toml --from autopilot --population 4 --generations 1 --out run --no-pictures");
    let (flown, compared) =
        (folder.json("eval unarmed.toml --pilot run --episodes 4"), folder.json("compare run --episodes 4"));
    assert_eq!([&flown["landed"], &flown["succeeded"], &trained["validation_landed"]], [4, 0, 0]);
    assert_eq!(compared["groups"][0]["landed"]["max"], 0.0);
}

#[test]
fn compare_shows_no_setting_that_a_run_does_not_use() {
    let folder = Folder::new();
    for (run, flags) in [("a", "--elites 1"), ("b", "--elites 2")] {
        folder.run(&format!(
            "train scatter --optimizer es --population 8 --generations 1 --no-pictures --out {run} {flags}"
        ));
    }
    let groups = &folder.json("compare a b --episodes 2")["groups"];
    assert!(groups.as_array().unwrap().len() == 1 && groups[0]["settings"] == serde_json::json!({}));
}

#[test]
fn telemetry_of_any_length_repeats_its_flight() {
    let folder = Folder::new();
    let flown = folder.json("fly scatter --pilot autopilot --telemetry long.csv");
    let mut file = std::fs::File::options().append(true).open(folder.path("long.csv")).unwrap();
    let later = format!("900,{0},{0},0,0,0,0,0,0\n", "1".repeat(100)).repeat(320_000);
    file.write_all(later.as_bytes()).unwrap();
    assert!(file.metadata().unwrap().len() > 64 << 20);
    assert_eq!(folder.json("fly scatter --controls long.csv"), flown);
    file.write_all(b"901,0,0,0,0,0,0,7,0\n").unwrap();
    folder.refuses("fly scatter --controls long.csv", "throttle must be from 0 to 1");
}

#[test]
fn a_signal_leaves_the_old_file_and_no_temporary_one() {
    let folder = Folder::new();
    folder.write("rows.csv", "old");
    for signal in ["INT", "TERM"].into_iter().chain(cfg!(target_os = "linux").then_some("HUP")) {
        // The tests themselves may have been started with SIGHUP ignored.
        let mut command = Command::new("env");
        command.args(cfg!(target_os = "linux").then_some("--default-signal=HUP"));
        command.arg(env!("CARGO_BIN_EXE_perilune")).current_dir(folder.path(""));
        let words = "eval scatter --pilot autopilot --episodes 1000000000 --threads 1 --csv rows.csv";
        let mut child = command.args(words.split(' ')).spawn().unwrap();
        eventually("the temporary file", || (folder.names("").len() == 2).then_some(()));
        send(signal, &child);
        assert_eq!(child.wait().unwrap().code(), Some(130), "{signal}");
        assert!(folder.names("") == ["rows.csv"] && folder.read("rows.csv") == b"old", "{signal}");
    }
}

#[test]
fn training_under_nohup_outlives_a_hangup_and_saves_on_sigterm() {
    let folder = Folder::new();
    let mut command = Command::new("nohup");
    command.arg(env!("CARGO_BIN_EXE_perilune")).current_dir(folder.path(""));
    command.args("train scatter --out run --population 8 --generations 100000000 --threads 1".split(' '));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let generations =
        || std::fs::read_to_string(folder.path("run/history.csv")).map_or(0, |rows| rows.lines().count());
    eventually("a generation", || (generations() > 1).then_some(()));
    send("HUP", &child);
    let goal = generations() + 5;
    eventually("more generations", || {
        assert!(child.try_wait().unwrap().is_none());
        (generations() > goal).then_some(())
    });
    send("TERM", &child);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("stopped and saved"));
    assert!(folder.names("run").iter().all(|name| !name.starts_with(".saving")));
}

#[test]
fn export_replaces_only_an_earlier_export() {
    let folder = Folder::new();
    folder.run("train scatter --out run --population 8 --generations 2 --no-pictures");
    let refused = |name: &str| {
        let (content, names) = (folder.read(name), folder.names(""));
        folder.refuses("export run --out .", name);
        assert!(folder.read(name) == content && folder.names("") == names);
        std::fs::remove_file(folder.path(name)).unwrap();
    };
    folder.write("trajectories.csv", "id,t,x,y\n0,0,1,2\n");
    refused("trajectories.csv");
    folder.run("export run --out . --generation 1");
    let first = folder.read("genomes.csv");
    folder.run("export run --out .");
    assert!(folder.read("genomes.csv") != first);
    folder.run("eval scatter --pilot run --episodes 2 --csv flights.csv");
    refused("flights.csv");
    folder.write("genomes.csv", String::from_utf8(first).unwrap().replacen('\n', ",my notes\n", 1));
    refused("genomes.csv");
}

#[test]
fn a_scenario_to_which_notepad_added_txt_is_pointed_out_and_read() {
    let folder = Folder::new();
    ["clean.toml", "ridge.toml.txt"].iter().for_each(|name| folder.write(name, "craft.thrust = 40000\r\n"));
    folder.refuses("fly ridge.toml --pilot autopilot", "there is ridge.toml.txt");
    let fuel = |name| folder.json(&format!("fly {name} --pilot autopilot"))["fuel_used"].as_f64().unwrap();
    assert_eq!(fuel("ridge.toml.txt"), fuel("clean.toml"));
}

#[test]
fn a_suggested_command_quotes_its_folder() {
    let folder = Folder::new();
    let mut train = folder.command("train scatter --population 4 --generations 1 --no-pictures");
    let said = train.args(["--out", "my run"]).output().unwrap();
    let said = String::from_utf8([said.stdout, said.stderr].concat()).unwrap();
    assert!(said.contains("--out 'my run' --resume"), "{said}");
}

#[test]
fn a_plain_export_removes_the_worlds_of_an_earlier_one_and_nothing_else() {
    let folder = Folder::new();
    let small = "--population 4 --episodes 4 --generations 1 --no-pictures";
    folder.run(&format!("train endless --out evolving {small}"));
    folder.run(&format!("train scatter --out plain {small}"));
    folder.run("export evolving --out e");
    folder.run("export plain --out e");
    assert_eq!(folder.names("e"), ["flights.csv", "genomes.csv", "trajectories.csv"]);

    folder.run("export evolving --out e");
    let world = folder.read("e/worlds/1.toml");
    folder.write("e/worlds/1.bak", &world);
    folder.write("e/worlds/mine.toml", &world);
    folder.write("e/worlds/2024.toml", &world);
    folder.write("e/worlds/1.toml", [world, b"# mine\n".to_vec()].concat());
    let table = String::from_utf8(folder.read("e/worlds.csv")).unwrap();
    for edited in [table.replacen('\n', ",my notes\n", 1), format!("{}, my favourite\n", table.trim_end())] {
        folder.write("e/worlds.csv", &edited);
        folder.run("export plain --out e");
        assert_eq!(folder.names("e/worlds"), ["1.bak", "1.toml", "2024.toml", "mine.toml"]);
        assert_eq!(folder.read("e/worlds.csv"), edited.as_bytes());
    }
}

#[test]
fn a_sweep_replaces_only_its_own_table_and_charts() {
    let folder = Folder::new();
    folder.write("brief.toml", "world.time_limit = 0.1");
    let sweep = "sweep brief.toml --out s --population 4 --generations 1 --seeds 1";
    folder.run(sweep);
    folder.run(&format!("{sweep} --prepare"));
    for name in ["results.csv", "chart.svg", "chart.png"] {
        let path = format!("s/{name}");
        let own = folder.read(&path);
        folder.write(&path, "mine");
        folder.refuses(sweep, &format!("would replace its `{name}`"));
        assert_eq!(folder.read(&path), b"mine");
        folder.write(&path, own);
    }
    assert!(
        folder
            .command(sweep)
            .env("WGPU_BACKEND", if cfg!(windows) { "metal" } else { "dx12" })
            .status()
            .unwrap()
            .success()
    );
    assert!(!folder.path("s/chart.png").exists(), "a chart of earlier results stayed");
    folder.run("compare s --episodes 2 --csv s/results.csv");
    folder.refuses(sweep, "would replace its `results.csv`");
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let folder = Folder::new();
    let write_all = || {
        folder.run("train scatter --out run --population 4 --generations 1 --no-pictures --force");
        folder.run("fly scatter --telemetry rows.csv");
        folder.run("export run --out tables");
    };
    let modes = [("rows.csv", 0o600), ("run/best.json", 0o640), ("tables/flights.csv", 0o666)];
    write_all();
    for (name, mode) in modes {
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    write_all();
    for (name, mode) in modes {
        assert_eq!(folder.path(name).metadata().unwrap().permissions().mode() & 0o777, mode, "{name}");
    }
}

#[test]
fn a_format_that_cannot_be_written_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.run("train scatter --out run --population 4 --generations 1 --no-pictures");
    // Any work would end in another error, since there is no such generation, or print its table.
    for (words, extension) in [
        ("shot run --generation 9", "pdf"),
        ("shot run --generation 9", "gif"),
        ("clip run --generation 9", "mov"),
        ("clip run --generation 9", "png"),
        ("compare run --episodes 2 --csv rows.csv", "eps"),
    ] {
        folder
            .refuses(&format!("{words} --out x.{extension}"), &format!("cannot be written as .{extension}"));
    }
    for output in [
        "eval scatter --pilot run --csv x.xlsx",
        "compare run --csv x.json",
        "fly scatter --telemetry x.tsv",
        "fly scatter --telemetry x.csv --record x.png",
    ] {
        folder.refuses(output, "cannot be written as .");
    }
    assert_eq!(folder.names(""), ["run"]);
}

#[test]
fn a_huge_generation_shows_progress_and_ctrl_c_does_not_wait_for_it() {
    let folder = Folder::new();
    folder.run("train scatter --out run --population 8 --generations 1 --no-pictures");
    let (before, names) = (folder.results("run"), folder.names("run"));
    // Its first generation would take hours.
    let mut command = folder
        .command("train descent --out run --force --population 3600 --episodes 10000 --threads 1 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.ends_with("flights flown")));
    press_ctrl_c(&child);
    assert!(eventually("it to stop", || child.try_wait().unwrap()).success());
    assert!(said.any(|line| line.contains("run is as it was")));
    assert!(folder.results("run") == before && folder.names("run") == names);
}

#[test]
fn retraining_for_a_picture_shows_progress() {
    let folder = Folder::new();
    folder.run("train scatter --out run --population 8 --generations 16 --no-pictures");
    // Without its checkpoint, and with a history that says it went further, the run must be flown again for hours.
    std::fs::remove_file(folder.path("run/checkpoint.bin")).unwrap();
    let mut history = std::fs::File::options().append(true).open(folder.path("run/history.csv")).unwrap();
    history.write_all(b"90000000,1,0,0,0,0,0\n").unwrap();
    for words in ["shot run --generation all --out a.png", "clip run --size 64x64 --seconds 1 --out a.gif"] {
        let mut child = folder.command(words).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line.contains("%  ")), "{words}");
        press_ctrl_c(&child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
    assert!(folder.names("").iter().all(|name| !name.starts_with(".saving") && !name.starts_with("a.")));
}
