//! The commands without a window, as a script would use them.

mod common;

use common::{Folder, Picture};
#[cfg(target_os = "linux")]
use common::{fail, succeed};

#[test]
fn telemetry_is_a_controls_file_that_repeats_the_flight() {
    let folder = Folder::new();
    for (scenario, header) in [
        ("scatter --seed 7", "throttle,turn\n"),
        ("spin", "throttle,turn,side,hold\n"),
        ("tiny-moon", "throttle,turn,walk,jump,use\n"),
        ("the-helm", "throttle,turn,fire,weapon,use\n"),
    ] {
        let flown = folder.json(&format!("fly {scenario} --pilot autopilot --telemetry first.csv"));
        assert_eq!(flown["outcome"], "landed");
        assert_eq!(
            folder.json(&format!("fly {scenario} --controls first.csv --telemetry second.csv")),
            flown
        );
        assert_eq!(folder.read("first.csv"), folder.read("second.csv"));
        assert!(
            folder.read("first.csv").starts_with(format!("t,x,y,vx,vy,angle,fuel,{header}0,").as_bytes())
        );
    }
}

#[test]
fn a_misspelt_command_is_ignored_with_a_warning_and_telemetry_draws_none() {
    let folder = Folder::new();
    folder.write("slip.csv", "t,Throtle,turn\n0,1,0");
    folder.run("fly classic --telemetry sound.csv");
    let said =
        |name: &str| folder.command(&format!("fly classic --controls {name}")).output().unwrap().stderr;
    assert!(
        String::from_utf8(said("slip.csv")).unwrap().contains("did you mean `throttle`")
            && said("sound.csv").is_empty()
    );
}

#[test]
fn results_have_the_promised_keys() {
    let folder = Folder::new();
    let promised = [
        ("fly orbit --pilot autopilot", "outcome bodies legs stages stages_done"),
        ("fly classic", "outcome time x y vx vy speed tilt fuel_used score"),
        (
            "eval scatter --pilot champion --episodes 9",
            "episodes landed off_pad crashed timeout lost mean_fuel_used mean_time mean_distance mean_fitness succeeded causes distinct_flights",
        ),
        ("train scatter --out run --generations 2 --no-pictures", "generations steps seconds best_fitness"),
        ("bench sim --seconds 0.01", "steps_per_second threads simd"),
        ("bench render --ghosts 20 --size 160x90", "frame_ms accumulate_ms adapter"),
    ];
    for (command, keys) in promised {
        let result = folder.json(command);
        assert!(keys.split(' ').all(|key| !result[key].is_null()), "{command}: {result}");
    }
    assert!(folder.json("eval classic --pilot run --episodes 1")["mean_time"].is_null());
    assert!(
        folder.run("scenarios").starts_with("classic ")
            && folder.run("terrain classic").starts_with("x,y\n-500,")
    );
}

#[test]
fn a_long_profile_is_trained_on_as_it_is() {
    let folder = Folder::new();
    let rows = (0..250)
        .map(|index| f64::from(index) * 200.0)
        .map(|x| format!("{x},{}\n", 900.0 * (x / 6100.0).sin() + 25.0 * (x / 330.0).cos() - 2000.0));
    folder.write("long.csv", format!("distance_m,elevation_m\n{}", rows.collect::<String>()));
    folder.run("train long.csv --out run --steps 300000000 --no-pictures");
    assert!(folder.json("eval long.csv --pilot run")["landed"].as_u64().unwrap() >= 950);
}

#[test]
fn bad_input_gets_one_message_that_names_the_cause() {
    let folder = Folder::new();
    folder.write("light.toml", "[craft]\ndry_mass = -1");
    folder.write("far.toml", "[network]\nhidden = 4");
    let shape = r#""senses":[],"commands":[],"shape":[0,0,0],"wiring":"plain","genes":[]"#;
    folder.write("empty.json", format!(r#"{{"format":1,"genome":"network","decide_every":5,{shape}}}"#));
    folder.write("gap.csv", "x,y\n0,1\n5,NaN\n90,2");
    folder.write("cut.flight", "{\"format\":1,\"seed\"");
    std::fs::File::create(folder.path("huge.csv")).unwrap().set_len(64 << 20).unwrap();
    let mistakes = [
        ("fly missing.toml", "missing.toml: there is no such file"),
        ("fly scater", "did you mean `scatter`"),
        ("play light.toml", "light.toml: line 2: `craft.dry_mass`"),
        ("terrain gap.csv", "gap.csv: line 3"),
        ("fly huge.csv", "64 MiB"),
        ("replay cut.flight", "incomplete"),
        ("shot cut.flight --out ./cut.flight", "--out would overwrite"),
        ("fly classic --telemetry same --record same", "--record would overwrite"),
        ("eval scatter --pilot nobody", "no such pilot"),
        ("train scatter --out run --population 1000001", "--population"),
        ("train scatter --out run --mutation-rate NaN", "--mutation-rate"),
        ("train scatter --out run --senses rout", "did you mean `route`"),
        ("train wilds --out run --hidden 256,256 --optimizer cma", "lower --hidden"),
        ("train wilds --out run --hidden 256,256 --population 20000", "lower --population"),
        ("train scatter --out run --hidden 7", "even number"),
        ("train scatter --out run --from champion --senses basic", "another shape"),
        ("train empty-space --out run", "nothing to land on"),
        ("train scatter --out run --resume", "no run here"),
        ("shot classic --out a.png --size 16385x9", "--size"),
        ("fly champion", "is a pilot, not a scenario"),
        ("fly empty.json", "empty.json: is a pilot, not a scenario"),
        ("fly cut.flight", "is not a scenario"),
        ("fly classic --pilot light.toml", "is not a pilot"),
        ("fly classic --pilot scatter", "is a scenario, not a pilot"),
        ("eval scatter --pilot empty.json", "at least one sense"),
        ("fly far.toml", "`network` is not a known key. Those that can stand there are name,"),
        ("fly xylophone", "nor a built-in. `perilune scenarios`"),
    ];
    mistakes.iter().for_each(|(command, reason)| folder.refuses(command, reason));
    assert!(!folder.path("run").exists());
}

#[test]
fn json_of_the_wrong_kind_is_named_for_what_it_is() {
    let folder = Folder::new();
    folder.run("fly classic --record flown.json");
    folder.run("train scatter --out run --generations 1 --population 4 --no-pictures");
    folder.write("list.json", "[1, 2]");
    folder.write("other.json", r#"{"format": 7, "colour": "red"}"#);
    folder.write("cut.json", &folder.read("run/best.json")[..20]);
    for (command, reason) in [
        ("fly classic --pilot flown.json", "is a flight, not a pilot"),
        ("compare champion flown.json", "is a flight, not a pilot"),
        ("replay run/best.json", "is a pilot, not a flight"),
        ("replay run", "is a run, not a flight"),
        ("shot other.json --out x.svg", "is not a flight"),
        ("fly run/manifest.json", "other JSON"),
        ("fly classic --pilot cut.json", "is an incomplete pilot"),
    ] {
        folder.refuses(command, reason);
    }
    for neither in ["list.json", "other.json", "run/manifest.json"] {
        folder.refuses(&format!("fly classic --pilot {neither}"), "is not a pilot");
        folder.refuses(&format!("replay {neither}"), "is not a flight");
    }
}

#[test]
fn a_plan_or_an_archives_pilot_flies_its_own_flight_unless_a_seed_is_given() {
    let folder = Folder::new();
    let small = "--generations 2 --population 8 --no-pictures";
    folder.run(&format!("train scatter --out plan --genome plan --seed 2 {small}"));
    folder.run(&format!("train scatter --out map --genome network --optimizer map-elites --seed 2 {small}"));
    perilune::Pilot::load(folder.path("map#0")).unwrap().save(folder.path("copy.json")).unwrap();
    for pilot in ["plan", "plan/best.json", "map#0", "map/best.json", "copy.json"] {
        let [unasked, own, other] = ["", "--seed 2", "--seed 0"]
            .map(|seed| folder.json(&format!("fly scatter --pilot {pilot} {seed}")));
        assert!(unasked == own && own != other, "{pilot}");
    }
    let evaluated = folder.json("eval scatter --pilot plan --csv own.csv");
    assert_eq!([&evaluated["episodes"], &evaluated["own_seed"]], [1, 2]);
    let fuel = folder.json("fly scatter --pilot plan")["fuel_used"].to_string();
    assert!(String::from_utf8(folder.read("own.csv")).unwrap().contains(&format!(",{fuel},")));
    assert_eq!(folder.json("eval scatter --pilot plan --seed 2 --episodes 3")["distinct_flights"], 3);
    assert!(folder.warnings("fly classic --pilot plan")[0].contains("that of scatter with seed 2"));

    folder.run("fly scatter --pilot plan --record own.flight");
    let [of_pilot, of_flight] = ["scatter --pilot plan", "own.flight"].map(|subject| {
        folder.run(&format!("shot {subject} --size 200x100 --out seen.svg"));
        String::from_utf8(folder.read("seen.svg")).unwrap().split_once("</desc>").unwrap().1.to_owned()
    });
    assert!(of_pilot == of_flight);

    folder.run(&format!("train scatter --out further --from plan {small}"));
    assert_eq!(perilune::Pilot::load(folder.path("further")).unwrap().own_seed(), Some(2));
    folder.run("sweep scatter --out swept --from plan --seeds 2 --prepare");
    assert_eq!(folder.names("swept"), ["seed-2", "seed-3"]);

    let plan = perilune::Pilot::load(folder.path("plan")).unwrap();
    let mut tested = serde_json::json!(perilune::Scenario::load("scatter").unwrap().test(&plan).unwrap());
    tested["own_seed"] = 2.into();
    assert_eq!(tested, evaluated);
    assert!(plan.save(folder.path("plan.npy")).is_err_and(|error| error.is_bad_input()));
}

#[test]
fn a_battle_gets_a_plan_only_if_its_flights_are_alike() {
    let folder = Folder::new();
    for (change, genome) in
        [("", "plan"), ("start.x = [-100, 100]", "network"), ("craft.thrust = [50000, 60000]", "network")]
    {
        folder.write("battle.toml", format!("extends = 'titan'\nworld.time_limit = 1\n{change}"));
        folder.run("train battle.toml --out run --force --generations 1 --population 4 --no-pictures");
        let pilot: serde_json::Value = serde_json::from_slice(&folder.read("run/best.json")).unwrap();
        assert_eq!(pilot["genome"], genome, "{change}");
    }
}

#[test]
fn a_run_that_ends_without_succeeding_says_so_and_its_advice_works() {
    let folder = Folder::new();
    let train = "train scatter --force --generations 1 --population 4 --no-pictures";
    let said = folder.run(&format!("{train} --out poor"));
    assert!(said.contains("did not succeed"), "{said}");
    let advice = said.split('`').nth(1).unwrap().strip_prefix("perilune ").unwrap();
    let further = folder.json(&format!("{advice} --no-pictures"));
    assert!(further["generations"] == 2 && further["succeeded"] == false);
    assert!(!folder.run(&format!("{train} --out good --from autopilot")).contains("did not succeed"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_display_or_adapter_is_explained_and_training_goes_on() {
    let folder = Folder::new();
    fail(&mut folder.command("play"), 1, "no display");
    fail(
        folder.command("shot classic --out a.png").env("WGPU_BACKEND", "dx12"),
        1,
        "no usable graphics adapter",
    );
    let trained = folder
        .command("train scatter --out run --generations 1")
        .env("WGPU_BACKEND", "dx12")
        .output()
        .unwrap();
    assert!(
        trained.status.success() && String::from_utf8_lossy(&trained.stderr).contains("without its pictures")
    );
    fail(&mut folder.command("fly classic --telemetry /dev/full"), 1, "cannot write /dev/full");
}

#[test]
fn a_picture_carries_the_command_that_draws_it_again() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 20 --population 50 --seed 4");
    folder.run("fly scatter --pilot champion --record one.flight");
    assert_eq!(
        ["ghosts", "fitness"].map(|name| Picture::open(&folder.path(&format!("run/{name}.png"))).size),
        [(1920, 1080); 2]
    );
    let subjects = [
        "run --generation 7 --view -300,-20,300,400 --color-by throttle",
        "run --generation all --theme paper --no-ui",
        "one.flight",
        "one.flight --time 25",
        "the-cave --seed 2",
        "wilds --seed 7 --pilot specialist --episodes 30",
        "descent --time 30 --view=-9e4,1.7e6,9e4,1.8e6 --roll 2",
    ];
    for subject in subjects {
        folder.run(&format!("shot {subject} --size 501x301 --out first.png"));
        let first = Picture::open(&folder.path("first.png"));
        folder.run(first.note("Command").strip_prefix("perilune ").unwrap());
        assert!(
            first.size == (501, 301) && first.pixels == Picture::open(&folder.path("picture.png")).pixels,
            "{subject}"
        );
    }
    folder.run("shot run --generation 3 --size 64x64 --out third.png");
    let third = Picture::open(&folder.path("third.png"));
    assert_eq!(["Scenario", "Seed", "Generation"].map(|keyword| third.note(keyword)), ["scatter", "4", "3"]);
    folder.refuses("shot run --generation 21 --out a.png", "generations 1 to 20");
}

#[test]
#[cfg(target_os = "linux")]
fn vulkan_and_gl_draw_the_same_lab() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 1 --no-pictures");
    for backend in ["gl", "vulkan"] {
        succeed(folder.command("shot run --out lab.png --size 480x300").env("WGPU_BACKEND", backend));
        common::references::assert_looks_like(&Picture::open(&folder.path("lab.png")).pixels, "lab");
    }
}

#[test]
fn compare_groups_runs_by_their_settings() {
    let folder = Folder::new();
    for (name, flags) in [("a", "--seed 1"), ("b", "--seed 2"), ("c", "--tournament 3")] {
        folder.run(&format!(
            "train scatter --out {name} --generations 5 --population 30 --no-pictures {flags}"
        ));
    }
    let groups = &folder.json("compare a b c --episodes 20 --out chart.png --size 480x300")["groups"];
    assert_eq!(
        (&groups[0]["settings"], groups[0]["runs"].as_array().unwrap().len()),
        (&serde_json::json!({ "tournament": "8" }), 2)
    );
    assert_eq!(groups[1]["runs"][0]["eval"], folder.json("eval scatter --pilot c --episodes 20"));
    assert!(Picture::open(&folder.path("chart.png")).size == (480, 300));
}

#[test]
fn each_row_of_an_evaluation_is_a_flight_that_can_be_flown_alone() {
    let folder = Folder::new();
    let result = folder.json("eval wilds --pilot specialist --seed 5 --episodes 12 --csv rows.csv");
    let text = String::from_utf8(folder.read("rows.csv")).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let column = |name| rows[0].iter().position(|own| *own == name).unwrap();
    for row in &rows[1..] {
        let flown = folder.json(&format!("fly wilds --pilot specialist --seed 5 --episode {}", row[0]));
        assert_eq!(flown["outcome"], row[column("outcome")]);
        assert_eq!(flown["fuel_used"].as_f64(), row[column("fuel_used")].parse().ok());
    }
    let too_fast = rows.iter().filter(|row| row[column("cause")] == "too_fast").count();
    assert!(rows.len() == 13 && too_fast > 0 && result["causes"]["too_fast"] == too_fast);
}

#[test]
fn an_evaluation_warns_of_repeated_flights_and_of_a_pilot_that_does_not_suit() {
    let folder = Folder::new();
    assert!(folder.warnings("eval the-cave --pilot champion --episodes 5")[0].contains("all the same one"));
    assert!(folder.warnings("fly spin --pilot specialist")[0].contains("no commands for thrusters"));
    assert!(folder.warnings("eval wilds --pilot champion --episodes 5").is_empty());
}
