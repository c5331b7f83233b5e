use std::sync::Arc;

use proptest::prelude::*;

use super::craft::commands::{Commands, Script};
use super::episode::Episode;
use super::forecast::Forecast;
use super::mission::outcome::{Cause, Ending, Outcome};
use super::recording::Recording;
use super::setup::FlightSetup;
use crate::math::geometry::point;
use crate::store::scenario::{builtin, parse};

const LEVEL: &str = "[terrain]\npoints = [[-500, 0], [500, 0]]\npads = [{ x = 0, multiplier = 3 }]\n";
pub const COAST: Commands = Commands {
    throttle: 0.0,
    turn: 0.0,
    side: 0.0,
    hold: 0.0,
    fire: 0.0,
    weapon: 0.0,
    walk: 0.0,
    jump: 0.0,
    r#use: 0.0,
};
const BURN: Commands = Commands { throttle: 1.0, ..COAST };

fn setup(text: &str) -> Arc<FlightSetup> {
    Arc::new(parse("test", text).unwrap().showcase(0).unwrap())
}

fn fly(text: &str, commands: Commands) -> Ending {
    Episode::new(setup(text)).finish(|_| commands)
}

fn after(text: &str, commands: Commands, ticks: u32) -> Episode {
    let mut episode = Episode::new(setup(text));
    (0..ticks).for_each(|_| assert_eq!(episode.step(commands), None));
    episode
}

#[track_caller]
pub fn close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[test]
fn free_fall_matches_its_closed_form() {
    let (ending, time_s) = (fly(LEVEL, COAST), (2.0 * 498.5 / 1.625f64).sqrt());
    close(ending.craft.time_s(), time_s, 1e-3);
    close(ending.craft.vy, -1.625 * time_s, 2e-3);
    close(ending.craft.x, 10.0 * time_s, 1e-2);
}

#[test]
fn a_burn_to_empty_matches_the_rocket_equation() {
    let text = "[world]\ngravity = 0\nceiling = 1e7\ntime_limit = 800\n[start]\nvx = 0";
    let craft = fly(text, BURN).craft;
    close(craft.vy, 311.0 * 9.80665 * 3f64.ln(), 2.0);
    assert_eq!((craft.fuel_used, craft.thrust), (10_000.0, 0.0));
    close(after(text, BURN, 500).craft().fuel_used, 10.0 * 45_000.0 / (311.0 * 9.80665), 1e-2);
}

#[test]
fn a_throw_rises_and_returns_on_time() {
    let text = format!("[world]\ngravity = 9.81\n[start]\ny = 1.5\nvx = 0\nvy = 10\n{LEVEL}");
    let flight = Recording::fly(setup(&text), 0, |_| COAST);
    let top = flight.log.frames.iter().map(|frame| frame.craft).max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    close(top.y - 1.5, 5.097, 5e-4);
    close(top.time_s(), 1.019, 2e-3);
    close(flight.duration_s(), 2.039, 5e-4);
}

#[test]
fn a_long_flight_keeps_few_frames_and_a_look_at_its_start_flies_no_further() {
    let setup = setup("world = { gravity = 0, time_limit = 3000 }\nstart.vx = 0.1");
    let turn = |episode: &Episode| Commands { turn: (episode.ticks() == 99_999).into(), ..COAST };
    let flight = Recording::fly(setup.clone(), 0, turn);
    assert!((30_000..31_300).contains(&flight.log.frames.len()), "{}", flight.log.frames.len());
    assert!(flight.script().fly(&setup, 0) == flight && flight.ending.craft.angle > 0.0);
    let start = Recording::coast(setup, 0, 2.0);
    assert_eq!((start.duration_s(), &start.log.frames[..]), (2.0, &flight.log.frames[..100]));
}

#[test]
fn no_speed_passes_through_a_thin_peak() {
    let peak = "[terrain]\npoints = [[-500, 0], [-0.01, 0], [0, 300], [0.01, 0], [500, 0]]";
    for offset in 0..40 {
        let dash = fly(&format!("[start]\nx = {}\ny = 200\nvx = 2000\n{peak}", -400 + offset), COAST);
        assert!(dash.outcome.cause().is_some() && dash.craft.x < 0.0, "{dash:?}");
        let dive = fly(&format!("[start]\nx = 0.3\ny = {}\nvx = 0\nvy = -2000\n{peak}", 900 + offset), COAST);
        close(dive.craft.y, 300.5, 1e-2);
    }
}

#[test]
fn contact_is_judged_by_the_first_cause_that_applies() {
    let ground = "[terrain]\npoints = [[-500, 0], [100, 0], [200, 70], [299.9, 70], [300, 73], [300.1, 70], [500, 70]]\npads = [{ x = 0 }]";
    let outcome = |x: f64, y: f64, vy: f64, angle: f64| {
        fly(&format!("[world]\ngravity = 0\n[start]\nx = {x}\ny = {y}\nvx = 0\nvy = {vy}\nangle = {angle}\n{ground}"), COAST).outcome
    };
    assert_eq!(outcome(8.4, 5.0, -1.9, 0.0), Outcome::Landed);
    assert_eq!(outcome(0.0, 5.0, -1.0, 14.0), Outcome::Landed);
    assert_eq!(outcome(8.6, 5.0, -1.9, 0.0), Outcome::OffPad);
    assert_eq!(outcome(0.0, 5.0, -2.0, 40.0), Outcome::Crashed(Cause::TooFast));
    assert_eq!(outcome(0.0, 5.0, -1.0, -16.0), Outcome::Crashed(Cause::TooTilted));
    assert_eq!(outcome(300.0, 80.0, -1.0, 0.0), Outcome::Crashed(Cause::HullStrike));
    assert_eq!(outcome(150.0, 45.0, -1.0, 0.0), Outcome::Crashed(Cause::TooSteep));
    assert_eq!(outcome(0.0, 50.0, 0.0, 0.0), Outcome::Timeout);
    assert_eq!(outcome(0.0, 50.0, 100.0, 0.0), Outcome::Lost);
}

#[test]
fn a_roof_is_hit_from_below_and_distance_goes_around_it() {
    let cave = "[terrain]\npoints = [[-500, 0], [100, 0], [100, 40], [-100, 40], [-100, 50], [500, 50]]\npads = [{ x = 0 }]";
    let text = format!("[start]\ny = 20\nvx = 0\nvy = 15\n{cave}");
    let ending = fly(&text, COAST);
    assert!(ending.outcome.cause().is_some());
    close(ending.craft.y, 39.5, 1e-3);
    close(
        setup(&text).landing_frame().unwrap().way_to_target(point(0.0, 50.1)),
        100.0 + 10.0 + 100f64.hypot(38.5),
        0.5,
    );
}

#[test]
fn scores_follow_the_rules() {
    let text = |vy: f64| format!("[world]\ngravity = 0\n[start]\nx = 4\ny = 3\nvx = 0\nvy = {vy}\n{LEVEL}");
    let score = |vy: f64| fly(&text(vy), COAST).score(&setup(&text(vy)).scenario).total();
    assert_eq!([score(-1.0), score(-9.0), score(0.0)], [3.0 * (1000.0 + 1000.0 - 20.0 + 960.0), 1000.0, 0.0]);
}

#[test]
fn the_heading_turns_clockwise_and_the_engine_may_lag() {
    let craft = after("[craft]\nthrottle_rate = 0.25", Commands { turn: 1.0, ..BURN }, 100).craft();
    close(craft.angle, 90.0, 1e-3);
    close(craft.thrust, 0.5, 1e-5);
    assert!(craft.vx > 11.0);
}

#[test]
fn with_thrusters_spin_persists_until_the_hold_stops_it() {
    let text = "[craft]\nhandling = 'thrusters'";
    let mut episode = after(text, Commands { turn: 1.0, ..COAST }, 25);
    let burnt = episode.craft().fuel_used;
    close(burnt, 0.5 * 900.0 / (290.0 * 9.80665), 1e-5);
    (0..50).for_each(|_| _ = episode.step(COAST));
    close(episode.craft().spin, 20.0, 1e-3);
    assert_eq!(episode.craft().fuel_used, burnt);
    (0..30).for_each(|_| _ = episode.step(Commands { hold: 1.0, ..COAST }));
    close(episode.craft().spin, 0.0, 1e-4);
    close(after(text, Commands { side: -1.0, ..COAST }, 50).craft().vx, 10.0 - 0.4, 1e-3);
}

#[test]
fn air_gives_a_terminal_speed_and_wind_carries_the_craft() {
    let craft = after(&format!("[air]\ndensity = 100\nwind = -3\n{LEVEL}"), COAST, 2_500).craft();
    close(craft.vy, -(15_000.0 * 1.625 / 1_000f64).sqrt(), 1e-2);
    close(craft.vx, -3.0, 1e-2);
}

#[test]
fn the_forecast_is_the_coasting_flight_and_its_cue_is_the_last_moment() {
    let text = format!("[start]\nvx = 0\n{LEVEL}");
    let forecast = Forecast::of(&Episode::new(setup(&text)), 0.0);
    assert_eq!(forecast.path.last(), Some(&after(&text, COAST, 500).craft().position()));
    assert_eq!(forecast.impact, Some(fly(&text, COAST).craft.position()));
    let outcome = |late_s: f64| {
        let burn_at = forecast.burn_in_s.unwrap() + late_s;
        Episode::new(setup(&text))
            .finish(|episode| if episode.craft().time_s() < burn_at { COAST } else { BURN })
            .outcome
    };
    assert!(outcome(-0.1).cause().is_none() && outcome(0.1).cause().is_some());
}

#[test]
fn generated_ground_uses_its_range_and_has_its_pads() {
    let (sampler, mut tallest) = (builtin("classic").unwrap(), 0f64);
    for seed in 0..50 {
        let ground = sampler.showcase(seed).unwrap().landing_frame().unwrap().world.ground.clone();
        let bounds = ground.bounds();
        assert!(
            bounds.min.y >= -10.0
                && bounds.max.y <= 30.0
                && bounds.size().y > 32.0
                && bounds.size().x == 1000.0
        );
        assert!(
            ground.pads().iter().all(|pad| [-9.9, 9.9]
                .iter()
                .all(|side| ground.surface(pad.centre.x + side) == pad.centre.y))
        );
        tallest = tallest.max(bounds.size().y);
    }
    assert_eq!(tallest, 40.0);
    assert_ne!(
        sampler.showcase(0).unwrap().landing_frame().unwrap().world.ground.clone(),
        sampler.showcase(1).unwrap().landing_frame().unwrap().world.ground.clone()
    );
}

#[test]
fn mountains_rise_craters_sink_and_caves_have_a_roof_over_their_pad() {
    let features = "mountains = [{ x = -350, width = 200, height = 150 }]\ncraters = [{ x = 350, width = 150, depth = 90 }]\ncaves = [{ x = 0, width = 120, height = 40 }]";
    let sampler = parse("test", &format!("[terrain]\npads = [{{ x = 0 }}]\n{features}")).unwrap();
    for seed in 0..30 {
        let ground = sampler.showcase(seed).unwrap().landing_frame().unwrap().world.ground.clone();
        assert!(ground.surface(-350.0) > 130.0 && ground.surface(350.0) < -35.0 && ground.tangle().is_none());
        assert!(ground.surface(0.0) > ground.pads()[0].centre.y + 45.0);
    }
}

#[test]
fn ground_with_no_level_stretch_gets_a_pad_on_its_flattest_part_away_from_the_ends() {
    let ground = &setup("[terrain]\npoints = [[-500, 0], [-460, 0.1], [90, 200], [110, 202], [500, 0]]")
        .landing_frame()
        .unwrap()
        .world
        .ground
        .clone();
    assert_eq!(
        (ground.pads().len(), ground.pads()[0].centre, ground.pads()[0].width),
        (1, point(100.0, 101.0 + 100.0), 20.0)
    );
}

#[test]
fn a_pad_leaves_the_walls_and_pads_beside_it_alone() {
    for height in [50, -50] {
        let points =
            [(-500, 0), (-10, 0), (-10, height), (10, height), (10, 0), (500, 0)].map(|(x, y)| [x, y]);
        let ground = &setup(&format!("[terrain]\npoints = {points:?}\npads = [{{ x = 0 }}]"))
            .landing_frame()
            .unwrap()
            .world
            .ground
            .clone();
        assert_eq!(ground.points(), points.map(|[x, y]| point(x.into(), y.into())));
    }
    assert_eq!(
        setup("[terrain]\npads = [{ x = 0 }, { x = 20 }, { x = -20 }]")
            .landing_frame()
            .unwrap()
            .world
            .ground
            .clone()
            .pads()
            .len(),
        3
    );
}

#[test]
fn a_start_need_only_be_clear_of_its_own_seeds_ground() {
    let sampler = parse("low", "[start]\ny = 20").unwrap();
    assert!(sampler.showcase(0).is_err() && sampler.showcase(1).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_flight_stays_finite_and_out_of_the_rock_and_never_gains_fuel(
        (gravity, density, fuel, thrust) in (0.0..30.0, 0.0..5.0, 0.0..500.0, 0.0..3e6),
        (vx, vy, angle) in (-900.0..900.0, -900.0..50.0, -360.0..360.0),
        (thrusters, seed) in any::<(bool, u64)>(),
        commands in prop::collection::vec(any::<[f32; 4]>(), 1..12),
    ) {
        let handling = if thrusters { "thrusters" } else { "direct" };
        let text = format!(
            "[world]\ngravity = {gravity:?}\ntime_limit = 30\n[air]\ndensity = {density:?}\ngusts = 20\n[craft]\nfuel = {fuel:?}\nthrust = {thrust:?}\nhandling = '{handling}'\n\
             [start]\ny = 90\nvx = {vx:?}\nvy = {vy:?}\nangle = {angle:?}\n[terrain]\npads = [{{ x = 0 }}]\ncaves = [{{ x = 0, width = 120, height = 40 }}]"
        );
        let setup = Arc::new(parse("test", &text).unwrap().showcase(seed).unwrap());
        let flight = Recording::fly(setup.clone(), seed, |episode| {
            let [throttle, turn, side, hold] = commands[episode.ticks() as usize / 20 % commands.len()];
            Commands { throttle, turn, side, hold, ..COAST }
        });
        prop_assert!(flight.log.frames.is_sorted_by(|a, b| a.craft.fuel_used <= b.craft.fuel_used));
        prop_assert!(flight.log.frames.iter().all(|frame| frame.craft.velocity().is_finite() && !setup.landing_frame().unwrap().ground().is_rock(frame.craft.position())));
        prop_assert!(flight.score.total().is_finite() && flight.duration_s() <= 30.0);
    }
}

#[test]
fn a_slow_drift_far_from_the_pad_is_not_rounded_away() {
    for (x, y, speed) in [(-20_000.0, 500.0, 0.04), (-480_000.0, 15_000.0, 0.7), (5_000.0, 90_000.0, -0.003)]
    {
        let text = format!(
            "world = {{ gravity = 0, time_limit = 100, ceiling = 1e5 }}\n\
             start = {{ x = {x}, y = {y}, vx = {speed}, vy = {speed} }}\n\
             terrain = {{ points = [[-500000, 0], [6000, 0]], pads = [{{ x = 0 }}] }}"
        );
        let setup = Arc::new(parse("far", &text).unwrap().showcase(0).unwrap());
        let moved = Script::default().fly(&setup, 0).ending.craft.position() - point(x, y);
        assert!((moved.x / (100.0 * speed) - 1.0).abs() < 1e-4, "{moved}");
        assert!(y < 5_000.0 || (moved.y / (100.0 * speed) - 1.0).abs() < 1e-4, "{moved}");
    }
}
