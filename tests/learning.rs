//! What training achieves within a budget of steps. Together these fly several billion.

mod common;

use common::Folder;
use serde_json::Value;

/// The folder has the scenario as `mine.toml`, and the run as `run`.
fn train(scenario: &str, flags: &str, steps: u64) -> Folder {
    let folder = Folder::new();
    folder.write("mine.toml", scenario);
    folder.run(&format!("train mine.toml --out run {flags} --steps {steps} --no-pictures"));
    folder
}

fn unseen(trained: &Folder, episodes: u64) -> Value {
    trained.json(&format!("eval mine.toml --pilot run --seed 0 --episodes {episodes}"))
}

fn landed(result: &Value) -> u64 {
    result["landed"].as_u64().unwrap()
}

#[test]
fn the_default_algorithm_lands_99_percent_within_its_step_budget_for_five_seeds() {
    for seed in 0..5 {
        let result = unseen(&train("extends = 'scatter'", &format!("--seed {seed}"), 300_000_000), 1_000);
        assert!(landed(&result) >= 990, "seed {seed}: {result}");
    }
}

#[test]
fn each_objective_wins_its_own_measure_and_still_lands() {
    let [land, fuel, time, precision] = ["land", "fuel", "time", "precision"].map(|objective| {
        let flags = format!("--objective {objective} --optimizer es");
        let result = unseen(&train("extends = 'scatter'", &flags, 700_000_000), 1_000);
        assert!(landed(&result) >= 990, "{objective}: {result}");
        result
    });
    for (result, measure) in [(fuel, "mean_fuel_used"), (time, "mean_time"), (precision, "mean_distance")] {
        assert!(result[measure].as_f64().unwrap() < land[measure].as_f64().unwrap(), "{result} {land}");
    }
}

#[test]
fn training_needs_no_tuning_for_another_craft_and_gravity() {
    let heavy = "extends = 'scatter'\nworld.gravity = 9.81\ncraft = { dry_mass = 200000, fuel = 100000, thrust = 5.5e6 }";
    let result = unseen(&train(heavy, "", 300_000_000), 1_000);
    assert!(landed(&result) >= 950, "{result}");
}

#[test]
fn evolved_pilots_fly_a_craft_with_thrusters() {
    let result = unseen(&train("extends = 'scatter'\ncraft.handling = 'thrusters'", "", 600_000_000), 1_000);
    assert!(landed(&result) >= 950, "{result}");
}

#[test]
fn two_billion_steps_on_wilds_give_a_pilot_that_lands_97_percent() {
    let result = unseen(&train("extends = 'wilds'", "", 2_000_000_000), 1_000);
    assert!(landed(&result) >= 970, "{result}");
}

#[test]
fn default_training_lands_in_weak_gravity_and_from_a_fast_approach() {
    let comet = "extends = 'scatter'\nworld = { gravity = 0.01, time_limit = 300 }\ncraft.thrust = 9000\nstart.vx = [-3, 3]";
    let dash = "world = { time_limit = 300, ceiling = 3000 }\ncraft = { fuel = 3000, turn_rate = 15 }\n\
                start = { x = [-5500, -4500], y = [1500, 1800], vx = [110, 130], vy = -30, angle = -45 }\n\
                terrain = { span = [-7000, 3000], pads = [{ x = 0, width = 50 }] }";
    for (scenario, seed) in [(comet, 0), (comet, 1), (dash, 0), (dash, 1)] {
        let result = unseen(&train(scenario, &format!("--seed {seed}"), 300_000_000), 300);
        assert!(landed(&result) >= 291, "{scenario}: {result}");
    }
}

#[test]
fn a_pilot_trained_on_the_descent_lands_nine_in_ten_unseen_flights() {
    let result = unseen(&train("extends = 'descent'", "", 120_000_000), 200);
    assert!(landed(&result) >= 180, "{result}");
}

#[test]
fn a_plan_comes_close_to_the_least_possible_fuel_and_never_beats_it() {
    for (vx, pad, bound) in [(0, 0, 265.5), (10, 0, 309.3), (10, 250, 271.7)] {
        let level = format!(
            "start.vx = {vx}\nterrain = {{ points = [[-500, 0], [500, 0]], pads = [{{ x = {pad} }}] }}"
        );
        let flight =
            train(&level, "--genome plan --objective fuel", 400_000_000).json("fly mine.toml --pilot run");
        let fuel_used = flight["fuel_used"].as_f64().unwrap();
        assert!(
            flight["outcome"] == "landed" && (bound..1.05 * bound).contains(&fuel_used),
            "{bound}: {flight}"
        );
    }
}

#[test]
fn evolution_finds_a_way_past_the_guns_of_titan() {
    let flight =
        train("extends = 'titan'", "--seed 2", 25_000_000).json("fly mine.toml --pilot run --seed 2");
    assert_eq!(flight["succeeded"], true, "{flight}");
}
