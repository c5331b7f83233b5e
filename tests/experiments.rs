//! Sweeps, comparisons, ancestry, and the optimisers that keep many pilots.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{Folder, Picture, eventually};

type Row = BTreeMap<String, String>;

const LEVEL: &str = "start.vx = 10\nterrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 250 }] }";
/// By `benches/run bounds`.
const LEAST_FUEL_KG: f64 = 271.7;

fn table(folder: &Folder, name: &str) -> Vec<Row> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn genes(row: &Row) -> Vec<&String> {
    row.iter().filter(|(column, _)| column.starts_with("gene_")).map(|(_, gene)| gene).collect()
}

fn all_files(folder: &Folder, run: &str) -> Vec<(String, Vec<u8>)> {
    let keyframes =
        folder.names(&format!("{run}/keyframes")).into_iter().map(|name| format!("keyframes/{name}"));
    let names = folder.names(run).into_iter().filter(|name| name != "keyframes").chain(keyframes);
    names.map(|name| (name.clone(), folder.read(&format!("{run}/{name}")))).collect()
}

#[test]
fn the_manuals_experiment_runs_and_bears_out_what_it_says() {
    let (folder, page) = (Folder::new(), include_str!("../docs/experiments.md"));
    let section = page.split("\n## ").find(|section| section.starts_with("A worked experiment")).unwrap();
    folder.write("exercise.toml", section.split("```toml").nth(1).unwrap().split("```").next().unwrap());
    let commands = section.lines().filter_map(|line| line.strip_prefix("perilune "));
    let said: Vec<String> = commands.map(|command| folder.run(command)).collect();
    let shown = section.split("```text").nth(1).unwrap().split("```").next().unwrap();
    for line in shown.trim().lines() {
        assert!(said[0].contains(line), "{line}\n{}", said[0]);
    }
    assert_eq!(Picture::open(&folder.path("tournaments/chart.png")).size, (1920, 1080));
    assert!(folder.read("slide.svg").starts_with(b"<"));
}

#[test]
fn a_sweep_that_is_killed_goes_on_to_the_runs_that_train_would_make() {
    let (folder, flags) = (Folder::new(), "--generations 20 --population 40");
    let sweep = format!(
        "sweep scatter --out s --vary hidden=4,4+4 --vary selection=rank,roulette --seeds 2 --seed 7 {flags}"
    );
    let mut child = folder.command(&sweep).spawn().unwrap();
    eventually("a run", || {
        folder.path("s/hidden-4_selection-rank_seed-7/checkpoint.bin").exists().then_some(())
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(folder.json(&sweep)["groups"].as_array().unwrap().len(), 4);

    let results = table(&folder, "s/results.csv");
    assert_eq!(results.len(), 8);
    for row in [&results[0], &results[7]] {
        let own = format!(
            "--hidden {} --selection {} --seed {}",
            row["hidden"].replace('+', ","),
            row["selection"],
            row["seed"]
        );
        let trained = folder.json(&format!("train scatter --out run --force --no-pictures {flags} {own}"));
        assert!(all_files(&folder, "run") == all_files(&folder, &row["name"]), "{own}");
        assert_eq!(trained["steps"].as_f64(), Some(number(row, "steps")));
        assert_eq!(
            folder.json("eval scatter --pilot run")["landed"].as_f64().unwrap() / 1000.0,
            number(row, "landed")
        );
    }
    let rates =
        |sources| folder.json(&format!("compare {sources} --episodes 20"))["groups"][0]["rate"].take();
    assert_eq!(rates("s"), rates("s s"));
    let before = folder.read("s/results.csv");
    folder.refuses(&format!("{sweep} --elites 1"), "other settings");
    assert!(folder.read("s/results.csv") == before);

    folder.run("compare s champion --episodes 20 --out chart.svg");
    let chart = String::from_utf8(folder.read("chart.svg")).unwrap();
    for label in ["rank", "roulette", "champion"] {
        assert_eq!(chart.matches(&format!(">{label}</text>")).count(), 2, "{label} is in both panels");
    }
}

#[test]
fn a_sweep_that_cannot_work_is_refused_before_it_starts() {
    let folder = Folder::new();
    for (flags, reason) in [
        ("--vary mutaton-rate=0.1", "did you mean `mutation-rate`"),
        ("--vary population=", "is empty"),
        ("--vary population", "FLAG=A,B"),
        ("--vary population=8,many", "cannot be `many`"),
        ("--vary population=8,1", "--population must be from 2"),
        ("--vary mutation-rate=0.1,0.10", "twice"),
        ("--vary elites=1 --vary elites=2", "twice"),
        ("--vary seed=1,2", "--seeds"),
        ("--vary world.gravty=1,2", "did you mean `gravity`"),
        ("--vary world.gravity=1,-2", "`world.gravity` must be"),
        ("--vary world.gravity=1,1.0", "twice"),
        ("--vary training.population=4,8", "is a flag"),
        ("--vary elites=1,2 --seeds 5001", "10002 runs"),
    ] {
        folder.refuses(&format!("sweep scatter --out s {flags}"), reason);
    }
    assert!(folder.names("").is_empty());
    folder.write("results.csv", "mine");
    folder.refuses("sweep scatter --out .", "would replace its `results.csv`");
}

#[test]
fn the_held_out_curve_is_what_eval_finds_of_the_saved_pilot_and_survives_a_stop() {
    let (folder, train) = (Folder::new(), "train scatter --genome gains --population 12 --no-pictures");
    folder.run(&format!("{train} --out whole --generations 11"));
    folder.run(&format!("{train} --out parts --generations 9"));
    folder.run("train --out parts --resume --generations 11 --no-pictures");
    assert!(folder.read("whole/held_out.csv") == folder.read("parts/held_out.csv"));
    let (curve, flown) =
        (table(&folder, "whole/held_out.csv"), folder.json("eval scatter --pilot whole --episodes 200"));
    assert_eq!(
        curve.iter().map(|row| &*row["generation"]).collect::<Vec<_>>().join(" "),
        "1 2 3 4 5 6 7 8 10 11"
    );
    assert_eq!(number(&curve[9], "landed"), flown["landed"].as_f64().unwrap() / 200.0);
    assert!((number(&curve[9], "fuel_used") - flown["mean_fuel_used"].as_f64().unwrap()).abs() < 1e-9);
    folder.write(
        "whole/held_out.csv",
        String::from_utf8(folder.read("whole/held_out.csv")).unwrap().replace("\n3,", "\n \n3,"),
    );
    let refused = folder.command("compare whole --out c.svg").output().unwrap();
    assert!(
        refused.status.code() == Some(2)
            && String::from_utf8_lossy(&refused.stderr).contains("row 3 is damaged")
    );
}

#[test]
fn pilots_make_a_leaderboard_whose_names_are_never_formulas() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 1 --population 4 --no-pictures");
    std::fs::copy(folder.path("run/best.json"), folder.path("=1+1")).unwrap();
    folder
        .run("compare =1+1 champion autopilot --episodes 50 --csv board.csv --out board.png --size 320x200");
    let rows = table(&folder, "board.csv");
    assert_eq!(rows.iter().map(|row| &*row["rank"]).collect::<Vec<_>>(), ["1", "1", "3"]);
    assert_eq!([&rows[2]["name"], &rows[2]["pilot"]], ["'=1+1"; 2]);
}

const TINY: &str = "--population 4 --episodes 1 --no-pictures";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn a_sweep_of_a_scenarios_key_trains_and_tests_each_run_on_its_own_variant() {
    let folder = Folder::new();
    let flags = "--from specialist --generations 1 --population 4 --episodes 1";
    let said = folder.run(&format!("sweep scatter --out s --seeds 1 --vary craft.fuel=1,3000+4000 {flags}"));
    assert!(said.contains("craft.fuel 3000+4000") && said.contains("variant of scatter"), "{said}");
    folder.write("full.toml", "extends = 'scatter'\ncraft.fuel = [3000, 4000]");
    let landed =
        folder.json("eval full.toml --pilot s/craft.fuel-3000+4000_seed-0")["succeeded"].as_f64().unwrap();
    let rows = table(&folder, "s/results.csv");
    assert_eq!((&*rows[0]["craft.fuel"], number(&rows[0], "landed")), ("1", 0.0));
    assert!(landed > 0.0 && (number(&rows[1], "landed") - landed / 1000.0).abs() < 1e-9);
}

#[test]
fn an_unfinished_run_is_called_so_and_is_neither_ranked_nor_averaged_in() {
    let folder = Folder::new();
    folder.run("sweep scatter --out s --seeds 2 --generations 3 --population 4 --episodes 1 --prepare");
    folder.run("train --out s/seed-0 --resume --no-pictures");
    folder.run("train --out s/seed-1 --resume --generations 1 --no-pictures");
    let groups = folder.json("compare s --episodes 5")["groups"].take();
    assert!(groups[0]["rank"] == 1 && groups[0]["runs"].as_array().unwrap().len() == 1);
    assert!(groups[1]["rank"].is_null() && groups[1]["finished"] == false);
    assert!(folder.run("compare s --episodes 5 --csv s.csv --out s.svg").contains("(unfinished)"));
    assert!(text(&folder, "s.svg").contains("(unfinished)"));
    let rows = table(&folder, "s.csv");
    assert_eq!([&rows[1]["rank"], &rows[1]["finished"]], ["", "0"]);
}

#[test]
fn the_pilot_that_a_run_began_with_is_a_setting() {
    let folder = Folder::new();
    for (run, flags) in [("a", ""), ("b", "--from specialist"), ("c", "--from a")] {
        folder.run(&format!("train scatter --out {run} --generations 1 {TINY} {flags}"));
    }
    let said = folder.run("compare a b c --episodes 5");
    for label in ["from none ", "from specialist ", "from pilot "] {
        assert!(said.contains(label), "{said}");
    }
}

#[test]
fn a_chart_is_of_the_scenario_that_the_table_is_of() {
    let folder = Folder::new();
    folder.write("dry.toml", "extends = 'scatter'\ncraft.fuel = 1");
    for (run, pilot) in [("good", "--from specialist"), ("poor", "")] {
        folder.run(&format!("train scatter --out {run} --generations 2 {TINY} {pilot}"));
    }
    let chart = |run: &str, scenario: &str| {
        folder.run(&format!(
            "compare {run} --scenario {scenario} --episodes 5 --against generations --out c.svg"
        ));
        text(&folder, "c.svg").split_once("</desc>").unwrap().1.to_owned()
    };
    // With no fuel, both runs land nothing from start to end.
    assert!(chart("good", "dry.toml") == chart("poor", "dry.toml"));
    assert!(chart("good", "scatter") != chart("poor", "scatter"));
    folder.refuses(
        "compare good --scenario dry.toml --episodes 5 --curve training --out c.svg",
        "did not train on dry",
    );
}

#[test]
fn plans_are_judged_on_their_own_flights_and_ranked_only_among_themselves() {
    let folder = Folder::new();
    folder.write("near.toml", "start = { x = [-240, 240], y = 50, vx = 0 }\nterrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 0, width = 600 }] }");
    let train = "train near.toml --genome plan --population 32 --no-pictures";
    assert_eq!(folder.json(&format!("{train} --out good --seed 3 --generations 40"))["succeeded"], true);
    let group = |flags: &str| folder.json(&format!("compare good {flags}"))["groups"][0].take();
    let alone = group("--out c.svg");
    assert!(alone["rank"] == 1 && alone["rate"]["mean"] == 1.0 && alone["runs"][0]["eval"]["episodes"] == 1);
    let mixed = group("autopilot --episodes 5");
    assert!(mixed["rank"].is_null() && mixed["own_flight"] == true);
    assert!(group("--scenario scatter --episodes 5")["rank"].is_null());
    let asked = group("autopilot --episodes 5 --seed 0");
    assert!(asked["rank"].is_number() && asked["runs"][0]["eval"]["episodes"] == 5);
}

#[test]
fn a_group_keeps_its_colour_from_chart_to_chart() {
    let folder = Folder::new();
    for crossover in ["none", "uniform", "line"] {
        folder
            .run(&format!("train scatter --out {crossover} --crossover {crossover} --generations 1 {TINY}"));
    }
    let color = |sources: &str, label: &str| {
        folder.run(&format!("compare {sources} --episodes 2 --out c.svg"));
        let chart = text(&folder, "c.svg");
        let before = chart.split_once(&format!(">{label}</text>")).unwrap().0;
        before.rsplit_once("fill=").unwrap().1[1..8].to_owned()
    };
    let first = color("none uniform line", "uniform");
    assert_ne!(first, color("none uniform line", "line"));
    for sources in ["uniform line none", "none uniform", "line uniform autopilot"] {
        assert_eq!(color(sources, "uniform"), first, "{sources}");
    }
}

#[test]
fn a_training_table_gives_flags_that_the_command_line_overrides() {
    let folder = Folder::new();
    folder.write(
        "base.toml",
        "extends = 'scatter'\ntraining = { population = 9, hidden = [4, 4], elites = 1, seed = 3 }",
    );
    folder.write(
        "mine.toml",
        "extends = 'base.toml'\n[training]\npopulation = 12\nmutation_decay = false\ngenerations = 3",
    );
    folder.write("plain.toml", "extends = 'scatter'\nname = 'mine'");
    folder.run("train mine.toml --out a --elites 2 --no-pictures");
    folder.run(
        "train plain.toml --out b --population 12 --hidden 4,4 --elites 2 --seed 3 --mutation-decay off --generations 3 --no-pictures",
    );
    assert!(folder.results("a") == folder.results("b"));
    folder.write("wrong.toml", "[training]\nselection = 'rank'\npopulaton = 3");
    folder.refuses("train wrong.toml --out c", "line 3");
    folder.refuses("fly wrong.toml", "did you mean `population`");
}

#[test]
fn an_export_names_real_parents_and_paths_that_agree_with_their_measures() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 18 --population 20 --mutation-rate 0 --no-pictures");
    folder.run("export run --out before --generation 2");
    folder.run("export run --out after --generation 3");
    let (parents, children) = (table(&folder, "before/genomes.csv"), table(&folder, "after/genomes.csv"));
    for child in &children {
        let own: Vec<&Row> = ["parent_a", "parent_b"]
            .iter()
            .filter_map(|column| child[*column].parse().ok())
            .map(|id: usize| &parents[id])
            .collect();
        assert!(
            genes(child)
                .iter()
                .enumerate()
                .all(|(index, gene)| own.iter().any(|parent| genes(parent)[index] == *gene))
        );
        assert_eq!(child["founder"], own[0]["founder"]);
    }
    let (flights, samples) = (table(&folder, "after/flights.csv"), table(&folder, "after/trajectories.csv"));
    assert_eq!([children.len(), flights.len()], [20, 20]);
    for flight in &flights {
        let own = || samples.iter().filter(|sample| sample["id"] == flight["id"]);
        for (measure, column, sign) in
            [("leftmost", "x", -1.0), ("rightmost", "x", 1.0), ("peak", "y", 1.0), ("time", "t", 1.0)]
        {
            let extreme = sign * own().map(|sample| sign * number(sample, column)).fold(f64::MIN, f64::max);
            assert!((extreme - number(flight, measure)).abs() < 0.01, "{measure}");
        }
    }
    folder.refuses("export run --out x --generation 19", "has generations 1 to 18");
    folder.run("train scatter --out es --generations 1 --population 8 --optimizer es --no-pictures");
    folder.refuses("shot es --generation forebears --out x.png", "no forebears");
}

#[test]
fn map_elites_keeps_a_hundred_landings_that_fly_again_as_their_rows_say() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    folder.run("train level.toml --out map --genome plan --optimizer map-elites --behaviour leftmost,rightmost --no-pictures");
    let mut rows = table(&folder, "map/archive.csv");
    rows.retain(|row| row["outcome"] == "landed");
    let metres = |row: &Row| ["leftmost", "rightmost"].map(|measure| number(row, measure).round() as i64);
    assert!(rows.iter().map(metres).collect::<BTreeSet<_>>().len() >= 100);
    for row in rows.iter().step_by(10) {
        let flown = folder.json(&format!("fly level.toml --pilot map#{} --telemetry t.csv", row["id"]));
        let xs: Vec<f64> =
            table(&folder, "t.csv").iter().map(|tick| number(tick, "x")).chain(flown["x"].as_f64()).collect();
        let ends = [xs.iter().copied().fold(f64::MAX, f64::min), xs.iter().copied().fold(f64::MIN, f64::max)];
        assert_eq!(flown["outcome"], "landed");
        assert!(
            (ends[0] - number(row, "leftmost")).abs() + (ends[1] - number(row, "rightmost")).abs() < 0.005,
            "{row:?}"
        );
    }
    folder.refuses("fly level.toml --pilot map#9999", "has no pilot `9999`");
    folder.shot_looks_like("map", "map-elites");
}

#[test]
fn nsga2_keeps_a_front_from_near_the_least_fuel_to_the_softest_touchdown() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    folder
        .run("train level.toml --out front --genome plan --optimizer nsga2 --trade fuel,speed --no-pictures");
    let rows = table(&folder, "front/archive.csv");
    let costs: Vec<_> = rows.iter().map(|row| (number(row, "fuel"), number(row, "speed"))).collect();
    assert!(rows.len() >= 20 && rows.iter().all(|row| row["outcome"] == "landed"));
    assert!(costs.array_windows().all(|[a, b]| a.0 < b.0 && a.1 > b.1));
    assert!((LEAST_FUEL_KG..1.05 * LEAST_FUEL_KG).contains(&costs[0].0), "{:?}", costs[0]);
    for (id, &(fuel, speed)) in costs.iter().enumerate().step_by(10) {
        let flown = folder.json(&format!("fly level.toml --pilot front#{id}"));
        assert_eq!([&flown["fuel_used"], &flown["speed"]], [fuel, speed]);
    }
}

#[test]
fn clearance_is_the_least_height_over_level_ground_before_the_last_approach() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    folder.run("train level.toml --out map --optimizer map-elites --behaviour clearance,offset --generations 3 --no-pictures");
    for row in table(&folder, "map/archive.csv").iter().filter(|row| row["outcome"] == "crashed").take(8) {
        let flown = folder.json(&format!("fly level.toml --pilot map#{} --telemetry t.csv", row["id"]));
        let (ticks, [x, y]) = (table(&folder, "t.csv"), ["x", "y"].map(|key| flown[key].as_f64().unwrap()));
        let before =
            ticks.iter().rev().skip_while(|tick| (number(tick, "x") - x).hypot(number(tick, "y") - y) < 50.0);
        let least = before.map(|tick| number(tick, "y")).fold(f64::MAX, f64::min);
        // It is measured at every other tick, and a crash may be falling a metre or two in each.
        assert!((least - 1e-3..least + 2.0).contains(&number(row, "clearance")), "{least} {row:?}");
        assert!((x - 250.0 - number(row, "offset")).abs() < 1e-6);
    }
    folder.refuses("train descent --out x --optimizer nsga2 --trade fuel,clearance", "only over flat ground");
}

#[test]
fn an_archive_has_the_same_bytes_on_any_threads_and_after_a_stop() {
    let folder = Folder::new();
    for flags in [
        "scatter --optimizer map-elites",
        "scatter --optimizer nsga2 --genome network --trade fuel,clearance",
    ] {
        let train = format!("train {flags} --population 30 --no-pictures --force");
        folder.run(&format!("{train} --out whole --generations 20 --threads 1"));
        folder.run(&format!("{train} --out parts --generations 7 --threads 3"));
        folder.run("train --out parts --resume --generations 20 --no-pictures");
        assert!(all_files(&folder, "whole") == all_files(&folder, "parts"), "{flags}");
    }
    folder.run("train scatter --out whole --force --generations 1 --population 4 --no-pictures");
    assert!(!folder.path("whole/archive.csv").exists());
    folder.refuses("fly scatter --pilot whole#0", "keeps one pilot");
}
