//! Every flag of every command changes the result or draws a warning.

mod common;

use std::collections::BTreeSet;

use common::Folder;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Effect {
    Changes,
    Warns,
    /// It changes only how long the work takes, which for a benchmark is the result.
    OnlySpeed,
}
use Effect::*;

/// Each is a command that works by itself, what some flags do to it, and those flags.
const TABLE: &[(&str, Effect, &str)] = &[
    (
        "train scatter --out o --generations 3 --population 16 --no-pictures",
        Changes,
        "--seed 1; --preset textbook; --genome gains; --optimizer es; --objective textbook; --episodes 3; --steps 1; \
      --decide-every 2; --mutation-rate 0.5; --mutation-strength 1; --elites 1; --tournament 2; --crossover none; \
      --senses route; --hidden 4; --wiring plain; --from specialist; --json; --selection rank; \
      --mutation-decay off; --hard-flights off",
    ),
    ("train scatter --out o --generations 2 --population 16 --no-pictures", OnlySpeed, "--threads 1"),
    ("train scatter --out o --steps 1 --population 16", Changes, "--no-pictures"),
    ("train scatter --out o --steps 1000000 --no-pictures", Changes, "--population 16"),
    ("train scatter --out o --steps 1000000 --population 16 --no-pictures", Changes, "--generations 1"),
    (
        "train scatter --out o --generations 2 --population 16 --optimizer es --no-pictures",
        Warns,
        "--mutation-rate 0.5; --elites 1; --tournament 2; --crossover none",
    ),
    (
        "train scatter --out o --generations 2 --population 16 --optimizer cma --no-pictures",
        Warns,
        "--mutation-rate 0.5; --elites 1; --tournament 2; --crossover none",
    ),
    (
        "train scatter --out o --generations 2 --population 16 --optimizer cma --no-pictures",
        Changes,
        "--mutation-strength 1",
    ),
    (
        "train scatter --out o --generations 2 --population 16 --mutation-rate 0 --no-pictures",
        Warns,
        "--mutation-strength 1",
    ),
    (
        "train scatter --out o --generations 2 --genome plan --no-pictures",
        Warns,
        "--senses route; --hidden 4; --wiring plain",
    ),
    (
        "train scatter --out o --generations 2 --genome gains --no-pictures",
        Warns,
        "--hidden 4; --wiring plain",
    ),
    (
        "train scatter --out o --generations 2 --population 16 --no-pictures",
        Warns,
        "--behaviour fuel,time; --trade fuel,time",
    ),
    (
        "train scatter --out o --generations 2 --population 16 --selection rank --no-pictures",
        Warns,
        "--tournament 2",
    ),
    (
        "train scatter --out o --generations 2 --optimizer map-elites --no-pictures",
        Changes,
        "--behaviour fuel,time",
    ),
    (
        "train scatter --out o --generations 2 --optimizer nsga2 --no-pictures",
        Warns,
        "--selection rank; --hard-flights on",
    ),
    (
        "sweep brief.toml --out o --generations 1 --population 4",
        Changes,
        "--vary elites=0,1; --seeds 2; --prepare",
    ),
    (
        "sweep brief.toml --out o --generations 1 --population 4 --seeds 1 --vary elites=0",
        Warns,
        "--elites 1; --trade fuel,time",
    ),
    ("export run --out o", Changes, "--generation 1"),
    ("train scatter --out run --generations 3 --population 16 --no-pictures", Changes, "--resume; --force"),
    ("train --out run --resume --no-pictures", Warns, "--generations 1; --steps 1"),
    ("watch scatter --optimizer es", Warns, "--elites 1"),
    ("train the-cave --out o --generations 1 --population 8 --no-pictures", Warns, "--episodes 2"),
    ("eval the-cave --pilot autopilot --episodes 1", Warns, "--seed 1"),
    ("watch run", Warns, "--generations 1"),
    ("play the-cave", Warns, "--seed 1"),
    ("play one.flight", Warns, "--seed 1; --pilot autopilot"),
    ("eval scatter --pilot autopilot", Changes, "--episodes 5"),
    ("eval scatter --pilot autopilot --episodes 5", Changes, "--seed 1; --csv o; --json"),
    ("eval scatter --pilot autopilot --episodes 5", OnlySpeed, "--threads 1"),
    (
        "fly scatter",
        Changes,
        "--pilot autopilot; --controls burn.csv; --telemetry o; --record o; --episode 1; --seed 1; --json",
    ),
    ("fly the-cave", Warns, "--seed 1; --episode 1; --controls fire.csv; --controls late.csv"),
    ("terrain scatter", Changes, "--seed 1"),
    ("terrain the-cave", Warns, "--seed 1"),
    ("shot run --out o", Changes, "--size 96x64"),
    (
        "shot run --out o --size 96x64",
        Changes,
        "--generation 1; --time 2; --color-by throttle; --theme paper; --view 0,0,90,90; --no-ui; --figure; \
      --charts beside; --charts only; --generation forebears; --color-by founder",
    ),
    ("shot run --out o --size 96x64", Warns, "--color-by measures"),
    ("shot worlds --out o --size 96x64", Changes, "--worlds"),
    ("shot run --out o --size 96x64 --no-ui", Warns, "--charts beside"),
    ("shot run --out o --size 96x64 --charts only", Warns, "--generation 1; --time 2; --no-ui"),
    ("shot run --out o --size 96x64 --view 0,0,90,90", Changes, "--roll 90"),
    ("shot run --out o --size 96x64", Warns, "--seed 1; --pilot autopilot; --episodes 2"),
    ("shot scatter --out o --size 96x64", Changes, "--seed 1; --pilot autopilot; --time 2"),
    ("shot scatter --out o --size 96x64 --pilot autopilot", Changes, "--episodes 2; --color-by throttle"),
    ("shot scatter --out o --size 96x64", Warns, "--generation 1; --color-by throttle; --episodes 2"),
    (
        "shot one.flight --out o --size 96x64",
        Warns,
        "--generation 1; --color-by throttle; --seed 1; --pilot autopilot",
    ),
    ("clip run --out o --seconds 0.1", Changes, "--size 96x64"),
    ("clip one.flight --out o --size 32x32", Changes, "--seconds 1; --fps 5"),
    (
        "clip run --out o --size 96x64 --seconds 0.3",
        Changes,
        "--color-by throttle; --theme paper; --view 0,0,90,90; --no-ui; --figure; --charts none; --generation 1",
    ),
    ("clip run --out o --size 96x64 --seconds 0.3 --view 0,0,90,90", Changes, "--roll 90"),
    (
        "clip one.flight --out o --size 32x32 --fps 1",
        Warns,
        "--color-by throttle; --generation 1; --charts none",
    ),
    ("compare run", Changes, "--episodes 5"),
    ("compare run --episodes 5 --json", Changes, "--out o; --scenario classic; --seed 1; --csv o"),
    ("compare run --episodes 5", Changes, "--json"),
    ("compare run --episodes 5", OnlySpeed, "--threads 1"),
    (
        "compare run --episodes 5 --out o",
        Changes,
        "--size 96x64; --theme paper; --curve training; --against generations",
    ),
    (
        "compare run --episodes 5",
        Warns,
        "--size 96x64; --theme paper; --curve training; --against generations",
    ),
    (
        "bench sim --seconds 0.000001 --json",
        Changes,
        "--population 16; --decide-every 1; --preset textbook; --threads 7; --seed 1",
    ),
    ("bench sim --population 16 --json", Changes, "--seconds 0.000001"),
    ("bench sim --seconds 0.000001", Changes, "--json"),
    ("bench render --size 32x32 --json", Changes, "--ghosts 5; --scene play"),
    ("bench render --size 32x32 --scene play --json", OnlySpeed, "--quality low"),
    ("bench render --size 32x32 --scene play --json", Warns, "--ghosts 5"),
    ("bench render --ghosts 5 --json", OnlySpeed, "--size 32x32"),
    ("bench render --ghosts 5 --size 32x32 --json", OnlySpeed, "--seed 1"),
    ("bench render --ghosts 5 --size 32x32", Changes, "--json"),
];

/// These show only in a window, where `tests/window.rs` tries them. `watch` and `sweep` have those of `train` too.
const IN_A_WINDOW: [&str; 4] = [
    "edit --fullscreen --windowed",
    "play --pilot --seed --fullscreen --windowed",
    "watch --out --exhibit --fullscreen --windowed",
    "replay --fullscreen --windowed",
];

/// All that a command gives, but for timings and for records of the command itself, and its warnings.
fn outcome(folder: &Folder, words: &str) -> (Vec<u8>, String) {
    let output = folder.command(words).output().unwrap();
    let mut result = match serde_json::from_slice::<serde_json::Map<_, _>>(&output.stdout) {
        Ok(mut json) => {
            json.retain(|key, _| !key.contains("second") && !key.ends_with("_ms"));
            serde_json::to_vec(&json).unwrap()
        }
        Err(_) if words.starts_with("train") || words.starts_with("bench") => {
            vec![output.status.success().into()]
        }
        Err(_) => output.stdout,
    };
    let made = folder.path("o");
    if made.is_dir() {
        let tables =
            ["history.csv", "genomes.csv"].map(|name| std::fs::read(made.join(name)).unwrap_or_default());
        result.extend([tables.concat(), folder.names("o").concat().into_bytes()].concat());
        std::fs::remove_dir_all(made).unwrap();
    } else if made.exists() {
        let bytes = folder.read("o");
        let png = image::load_from_memory_with_format(&bytes, image::ImageFormat::Png);
        result.extend(png.map_or(bytes, image::DynamicImage::into_bytes));
        std::fs::remove_file(made).unwrap();
    }
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    (result, said.lines().filter(|line| line.starts_with("warning: ")).collect())
}

#[test]
fn each_flag_changes_the_result_or_draws_a_warning() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 2 --population 16 --no-pictures");
    folder.run("train endless --out worlds --generations 1 --population 8 --no-pictures");
    folder.write("brief.toml", "world.time_limit = 0.1");
    folder.run("fly brief.toml --record one.flight");
    folder.write("burn.csv", "t,throttle\n0,0.3");
    folder.write("late.csv", "t,throttle\n5000,1");
    folder.write("fire.csv", "t,fire\n0,1");
    for &(command, effect, flags) in TABLE {
        let (plain, said) = outcome(&folder, command);
        assert_eq!(said, "", "{command}");
        for flag in flags.split("; ") {
            let (result, said) = outcome(&folder, &format!("{command} {flag}"));
            let found = match (said.is_empty(), result == plain) {
                (false, _) => Warns,
                (true, false) => Changes,
                (true, true) => OnlySpeed,
            };
            assert!(found == effect && result != [0], "{command} {flag}: {found:?} {said}");
            let name = flag.split(' ').next().unwrap();
            assert!(
                effect != Warns || said.contains(name) || name == "--controls",
                "{command} {flag}: {said}"
            );
            assert!(effect == Warns || !result.is_empty(), "{command} {flag} failed");
        }
    }
}

#[test]
fn the_table_has_every_flag_of_every_command() {
    let folder = Folder::new();
    // The first word of each line of a command's help that is indented under a heading.
    let listed = |command: &str| -> Vec<String> {
        let help = folder.run(&format!("{command} -h"));
        let lines = help.lines().filter(|line| line.starts_with("  ") && !line.starts_with("       "));
        lines.filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect()
    };
    let is_command = |word: &String| word.starts_with(char::is_alphabetic) && word != "help";
    let benches = listed("bench").into_iter().filter(is_command).map(|name| format!("bench {name}"));
    let commands: Vec<String> = listed("").into_iter().filter(is_command).chain(benches).collect();
    assert!(commands.len() > 12);
    for command in commands {
        let is_its = |row: &str| {
            row.starts_with(&command) || (["watch", "sweep"].contains(&&*command) && row.starts_with("train"))
        };
        let rows = TABLE
            .iter()
            .map(|(base, _, flags)| format!("{base} {flags}"))
            .chain(IN_A_WINDOW.map(str::to_owned));
        let words = rows.filter(|row| is_its(row)).collect::<Vec<_>>().join(" ").replace(';', "");
        let tried: BTreeSet<&str> = words.split_whitespace().collect();
        for flag in listed(&command).iter().filter(|word| word.starts_with("--")) {
            assert!(tried.contains(&**flag), "{command} {flag}");
        }
    }
}
