//! Stops, pods, crew, gates and islands.

use std::sync::Arc;

use proptest::prelude::*;

use super::outcome::{Cause, Outcome};
use super::pods::{POD_RADIUS_M, PodState};
use crate::math::geometry::{Point, point};
use crate::pilot::Pilot;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{Craft, TICK_S};
use crate::sim::episode::Episode;
use crate::sim::geometry::Geometry;
use crate::sim::recording::timeline::EventKind;
use crate::sim::setup::FlightSetup;
use crate::store::scenario::parse;

const LEVEL: &str = "terrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 100, name = 'base' }] }\n";

/// It has one of everything.
pub const TOUR: &str = "
world.time_limit = 900
craft = { dry_mass = 12000, fuel = 3000 }
start.pad = 'base'
pod = [{ x = 120, mass = 2500 }]
stage = [
    { gate = [[-150, 30], [-150, 110]] },
    { rescue = 'camp' },
    { landed = true, pad = 'depot' },
    { deliver = 1, pad = 'base' },
    { landed = true, pad = 'base' },
]
[terrain]
points = [[-500, 0], [500, 0]]
islands = [[[-40, 120], [0, 80], [40, 120], [30, 126], [-30, 126]]]
pads = [
    { x = -300, width = 30, name = 'base' },
    { x = 250, name = 'depot', fuel = 400 },
    { x = 0, y = 126, name = 'camp', crew = 3 },
]";

fn setup(text: &str) -> Arc<FlightSetup> {
    Arc::new(parse("test", text).unwrap().showcase(0).unwrap())
}

fn refusal(text: &str) -> String {
    match parse("test", text) {
        Ok(sampler) => crate::error::Error::from(sampler.showcase(0).unwrap_err()).to_string(),
        Err(error) => error.to_string(),
    }
}

fn happened(episode: &Episode, what: EventKind) -> bool {
    episode.events.iter().any(|event| event.what == what)
}

/// A flight whose pod is hooked on, with the craft and the pod then put in the air as given.
fn laden(text: &str, craft: Craft<f32>, [offset, velocity]: [Point; 2]) -> Episode {
    let mut episode = Episode::new(setup(&format!("start = {{ x = 0, y = 8, vx = 0 }}\n{text}")));
    episode.step(Commands::default());
    assert!(happened(&episode, EventKind::Hooked));
    let Geometry::Flat(flight) = &mut episode.geometry else { unreachable!() };
    let ([x, y], [vx, vy]) = (offset.as_vec2().to_array(), velocity.as_vec2().to_array());
    flight.now.craft = Craft { cos: 1.0, ..craft };
    flight.now.load = Load { x, y, vx, vy, falls: 1.0, ..flight.now.load };
    episode.mission.pods.lift_for_test();
    episode
}

#[test]
fn the_rope_keeps_the_momentum_of_craft_and_pod_and_never_stretches() {
    let text = format!("world.gravity = 0\npod = [{{ x = 0, mass = 5000 }}]\n{LEVEL}");
    let craft = Craft { x: -100.0, y: 500.0, vx: 0.5, vy: 1.0, ..Craft::default() };
    let mut episode = laden(&text, craft, [point(3.0, -4.0), point(4.0, -2.0)]);
    let momentum = |episode: &Episode| {
        episode.craft().velocity() * 15_000.0 + episode.pod(0).unwrap().velocity * 5_000.0
    };
    let (first, mut tugs) = (momentum(&episode), 0);
    for _ in 0..5_000 {
        episode.step(Commands::default());
        tugs += usize::from(happened(&episode, EventKind::RopeTaut));
        assert!(episode.pod(0).unwrap().at.distance(episode.craft().position()) < 12.001);
        assert!(momentum(&episode).distance(first) < 1e-4 * first.length(), "{}", momentum(&episode));
    }
    assert!(tugs == 1 && episode.craft().velocity().distance(point(0.5, 1.0)) > 0.3, "{tugs}");
}

#[test]
fn a_pod_under_a_hovering_craft_swings_with_a_pendulums_period_and_keeps_its_swing() {
    // The engine holds up both, and burns next to nothing. A pivot that is free shortens the period.
    let text = format!("craft = {{ thrust = 29250, isp = 1e9 }}\npod = [{{ x = 0, mass = 3000 }}]\n{LEVEL}");
    let expected_s = std::f64::consts::TAU * (12.0 / (1.625 * (1.0 + 3_000.0 / 15_000.0f64))).sqrt();
    let offset = point(0.5, -(144.0f64 - 0.25).sqrt());
    let mut episode = laden(&text, Craft { y: 500.0, ..Craft::default() }, [offset, Point::ZERO]);
    let (mut crossings, mut swing, mut widest) = (Vec::new(), offset.x, 0f64);
    while episode.ticks() < 5_500 {
        episode.step(Commands { throttle: 1.0, ..Commands::default() });
        let now = episode.pod(0).unwrap().at.x - episode.craft().x;
        crossings.extend(
            (swing > 0.0 && now <= 0.0).then(|| episode.craft().time_s() - TICK_S * now / (now - swing)),
        );
        swing = now;
        widest = if episode.ticks() > 4_500 { widest.max(swing) } else { 0.0 };
    }
    let period_s = (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64;
    assert!((period_s / expected_s - 1.0).abs() < 1e-3, "{period_s} s, not {expected_s}");
    assert!((widest / 0.5 - 1.0).abs() < 0.01, "{widest}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_speed_takes_a_pod_through_rock(power in 0.5f64..5.0, height in 2.0f64..30.0, lets_go: bool, is_sturdy: bool) {
        // The wall is a tenth of a metre thick, and the craft passes over it.
        let text = format!(
            "world.gravity = 0.01\npod = [{{ x = 0, rope = 40, max_speed = {} }}]\n\
             terrain = {{ points = [[-500, 0], [50, 0], [50, 32], [50.1, 32], [50.1, 0], [1e5, 0]], pads = [{{ x = 0 }}] }}",
            if is_sturdy { 1e6 } else { 3.0 }
        );
        let speed = 10f64.powf(power);
        let craft = Craft { x: 45.0, y: 38.0, vx: speed as f32, ..Craft::default() };
        let mut episode = laden(&text, craft, [point(0.0, height - 38.0), point(speed, 0.0)]);
        for _ in 0..200 {
            let was = episode.pod(0).unwrap().at;
            episode.step(Commands { r#use: lets_go.into(), ..Commands::default() });
            let (at, world) = (episode.pod(0).unwrap().at, episode.world());
            prop_assert!(world.flat_ground().unwrap().nearest(at).0.distance(at) > 0.99 * POD_RADIUS_M);
            prop_assert!(at.x < 50.0 || was.x > 50.0 || at.y.max(was.y) > 32.0, "from {} to {}", was, at);
        }
        let outcome = episode.ending.map(|ending| ending.outcome);
        prop_assert!(is_sturdy || outcome == Some(Outcome::Crashed(Cause::PodBroken)), "{:?}", outcome);
    }
}

#[test]
fn a_pod_hooks_on_only_in_reach_in_sight_and_at_a_low_speed() {
    let hooks = |start: &str, islands: &str| {
        let text = format!(
            "world.gravity = 0\nstart = {{ {start} }}\npod = [{{ x = 0 }}]\n\
             terrain = {{ points = [[-500, 0], [500, 0]], islands = [{islands}] }}"
        );
        let mut episode = Episode::new(setup(&text));
        (0..1_000)
            .any(|_| episode.step(Commands::default()).is_none() && episode.mission.pods.hooked.is_some())
    };
    assert!(hooks("x = -30, y = 12.9, vx = 3.9", ""));
    assert!(!hooks("x = -30, y = 13.1, vx = 3.9", ""));
    assert!(!hooks("x = -30, y = 10, vx = 4.1", ""));
    assert!(!hooks("x = -30, y = 10, vx = 3", "[[-40, 4], [40, 4], [40, 5], [-40, 5]]"));
}

#[test]
fn a_pod_that_is_let_go_rests_or_breaks_by_how_hard_it_falls_and_is_not_hooked_again_at_once() {
    for (height, state) in [(2.5, PodState::Resting), (3.0, PodState::Broken)] {
        let text = format!("craft = {{ thrust = 24375, isp = 1e9 }}\npod = [{{ x = 0 }}]\n{LEVEL}");
        let craft = Craft { x: -100.0, y: 10.0, ..Craft::default() };
        let mut episode = laden(&text, craft, [point(0.0, POD_RADIUS_M + height - 10.0), Point::ZERO]);
        for _ in 0..200 {
            episode.step(Commands { throttle: 1.0, r#use: 1.0, ..Commands::default() });
        }
        let pod = episode.pod(0).unwrap();
        assert_eq!((pod.state, episode.mission.pods.hooked), (state, None));
        assert!((pod.at.y - POD_RADIUS_M).abs() < 1e-6 && episode.is_over() == (state == PodState::Broken));
    }
}

#[test]
fn the_autopilot_flies_a_tour_with_its_stages_in_order_and_the_sums_of_fuel_and_mass_hold() {
    let setup = setup(TOUR);
    let flight = Pilot::autopilot().fly(&setup, 0);
    assert!(flight.is_won(), "{:?}", flight.ending);
    let told: Vec<_> = flight.log.timeline.events.iter().map(|event| event.what).collect();
    let count = |what| told.iter().filter(|&&own| own == what).count();
    assert_eq!(
        [EventKind::LiftOff, EventKind::Boarded, EventKind::Hooked, EventKind::StageDone].map(count),
        [3, 3, 1, 5]
    );
    assert!(flight.log.timeline.legs.iter().map(|(leg, _)| leg.stages_left).eq([3, 2, 0]));
    assert!((flight.ending.craft.refuelled - 400.0).abs() < 1e-2);

    let (script, mut episode) = (flight.script(), Episode::new(setup));
    while !episode.is_over() {
        episode.step(script.at(episode.ticks()));
    }
    let Geometry::Flat(again) = &episode.geometry else { unreachable!() };
    let expected = 15_000.0 + 300.0 + 400.0 - flight.ending.craft.fuel_used;
    assert!(
        episode.ending == Some(flight.ending)
            && (f64::from(again.physics.mass(&again.now.craft)) - expected).abs() < 1.0
    );
}

#[test]
fn a_depot_fills_the_tank_no_further_than_full_and_a_landing_with_nothing_left_to_do_ends_the_flight() {
    let text = |stages: &str| {
        format!(
            "start = {{ x = 0, y = 30, vx = 0 }}\nstage = [{stages}]\n\
             terrain = {{ points = [[-500, 0], [500, 0]], pads = [{{ x = 0, fuel = 5000 }}, {{ x = 90, name = 'on' }}] }}"
        )
    };
    let flight = Pilot::autopilot().fly(&setup(&text("{ landed = true }, { landed = true, pad = 'on' }")), 0);
    let (first, last) = (flight.log.timeline.legs[0].0.craft, flight.ending.craft);
    assert!(flight.is_won() && first.fuel_used > 10.0 && (last.refuelled - first.fuel_used).abs() < 0.5);
    let flight = Pilot::autopilot().fly(&setup(&text("{ landed = true }")), 0);
    assert!(flight.is_won() && flight.ending.craft.refuelled == 0.0 && flight.log.timeline.legs.len() == 1);
}

#[test]
fn a_gate_counts_only_between_its_posts_and_once_for_each_crossing() {
    let done = |y: f64| {
        let gate = "{ gate = [[50, 400], [50, 450]] }";
        let text =
            format!("world.gravity = 0\nstart = {{ y = {y}, vx = 900 }}\nstage = [{gate}, {gate}]\n{LEVEL}");
        let mut episode = Episode::new(setup(&text));
        episode.finish(|_| Commands::default());
        episode.mission.stages_done
    };
    assert_eq!([399.0, 401.0, 449.0, 451.0].map(done), [0, 1, 1, 0]);
}

#[test]
fn standing_still_is_no_hover_and_starting_on_a_pad_is_no_landing() {
    for stage in ["{ slower = 1 }", "{ landed = true }"] {
        let mut episode = Episode::new(setup(&format!("start.pad = 'base'\nstage = [{stage}]\n{LEVEL}")));
        let ending = episode.finish(|_| Commands::default());
        assert_eq!((ending.outcome, episode.mission.stages_done), (Outcome::Timeout, 0));
        assert!(ending.craft.position().distance(point(100.0, 1.53)) < 1e-3);
    }
}

#[test]
fn an_island_is_rock_to_the_craft_to_rays_and_to_routes_whichever_way_round_it_is_given() {
    for island in [
        "[[-60, 200], [60, 200], [60, 240], [-60, 240]]",
        "[[-60, 240], [60, 240], [60, 200], [-60, 200], [-60, 240]]",
    ] {
        let text = format!(
            "start.vx = 0\nterrain = {{ points = [[-500, 0], [500, 0]], pads = [{{ x = 0 }}], islands = [{island}] }}"
        );
        let setup = setup(&text);
        let (frame, fallen) =
            (setup.landing_frame().unwrap(), Episode::new(setup.clone()).finish(|_| Commands::default()));
        let ground = frame.ground();
        assert_eq!([100.0, 220.0, 300.0].map(|y| ground.is_rock(point(0.0, y))), [false, true, false]);
        let ranges = ground.ray_tile(point(0.0, 140.0)).cast(point(0.0, 140.0));
        assert_eq!([ranges[0], ranges[6]], [60.0, 140.0]);
        assert!((fallen.craft.y - 241.5).abs() < 1e-3);
        assert!(frame.route_from(point(5.0, 300.0)).iter().all(|&at| !ground.is_rock(at)));
        assert!(Pilot::autopilot().fly(&setup, 0).is_won());
    }
}

#[test]
fn each_mistake_in_a_mission_is_named() {
    let islands = |list: &str| format!("terrain = {{ points = [[-500, 0], [500, 0]], islands = [{list}] }}");
    let cases = [
        (format!("pod = [{{ x = 0, y = -30 }}]\n{LEVEL}"), "puts pod 1 inside the rock"),
        (format!("pod = [{{ x = 900 }}]\n{LEVEL}"), "off the ground"),
        (
            format!("pod = [{{ x = 0, mass = 40000 }}]\nstage = [{{ deliver = 1 }}]\n{LEVEL}"),
            "the engine cannot lift",
        ),
        (format!("pod = [{{ x = 0 }}]\nstage = [{{ deliver = 2 }}]\n{LEVEL}"), "from 1 to 1, not 2"),
        (format!("pod = [{}]", "{ x = 0 },".repeat(101)), "at most 100"),
        (format!("start.pad = 'bsae'\n{LEVEL}"), "did you mean `base`?"),
        (format!("stage = [{{ landed = true, pad = 'the far side' }}]\n{LEVEL}"), "the pads are base"),
        (format!("stage = [{{ rescue = 'base' }}]\n{LEVEL}"), "where no one waits"),
        ("terrain.pads = [{ x = 0, name = 'a' }, { x = 99, name = 'a' }]".to_owned(), "for two pads"),
        ("extends = 'tiny-moon'\nstage = [{ gate = [[0, 0], [1, 1]] }]".to_owned(), "is for flat ground"),
        (islands("[[0, 100], [50, 150], [50, 100], [0, 160]]"), "crosses itself"),
        (islands("[[0, -5], [50, 50], [0, 50]]"), "crosses the ground"),
        (islands("[[0, -50], [50, -50], [0, -20]]"), "inside other rock"),
        (islands("[[0, 50], [10, 60], [20, 70]]"), "no area"),
        (islands("[[490, 50], [510, 60], [490, 70]]"), "past the end"),
    ];
    for (text, words) in cases {
        assert!(refusal(&text).contains(words), "{}", refusal(&text));
    }
}
