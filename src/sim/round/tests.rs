use std::f64::consts::TAU;
use std::sync::Arc;

use super::flight::RoundFlight;
use super::gravity::G;
use super::orbit::Orbit;
use super::walker::{JUMP_SPEED, TOP_FALL_SPEED, Walker};
use crate::math::geometry::{Point, distance_to_segment, point};
use crate::math::random::{Purpose, Random};
use crate::math::real::normal_degrees;
use crate::math::vectors::{bearing, heading};
use crate::pilot::control::walking;
use crate::pilot::{Controller, Pilot};
use crate::sim::craft::commands::{Commands, Script};
use crate::sim::episode::Episode;
use crate::sim::mission::outcome::{Cause, Outcome};
use crate::sim::recording::Recording;
use crate::sim::recording::timeline::{EventKind, Role};
use crate::sim::setup::FlightSetup;
use crate::sim::tests::{COAST, close};
use crate::store::scenario::{builtin, parse};

const MU: f64 = G * 7.34e22;
const RADIUS: f64 = 1_738e3;
const MOON: &str = "[[body]]\nmass = 7.34e22\nradius = 1738e3\n";

fn setup(start: &str, rest: &str) -> Arc<FlightSetup> {
    let text = format!("extends = 'orbit'\nworld.time_limit = 86400\nstart = {{ {start} }}\n{rest}");
    Arc::new(parse("test", &text).unwrap().showcase(0).unwrap())
}

fn at_100_km(speed: f64) -> Episode {
    Episode::new(setup(&format!("x = 0, y = 1838e3, vx = {speed}, vy = 0"), MOON))
}

fn round_flight(episode: &Episode) -> &RoundFlight {
    episode.round_flight().unwrap()
}

fn orbit(episode: &Episode) -> Orbit {
    Orbit::new(&round_flight(episode).world.bodies[0], episode.craft().position(), episode.craft().velocity())
}

fn run(episode: &mut Episode, commands: Commands, seconds: f64) {
    (0..(seconds * 50.0).round() as u32).for_each(|_| _ = episode.step(commands));
}

fn walker(episode: &Episode) -> Walker {
    round_flight(episode).walker.unwrap()
}

fn press_use(episode: &mut Episode) {
    run(episode, Commands { r#use: 1.0, ..COAST }, 0.1);
    run(episode, COAST, 0.1);
}

fn landed(setup: Arc<FlightSetup>) -> Episode {
    let (mut controller, mut episode) =
        (Controller::new(Arc::new(Pilot::autopilot()), &setup), Episode::new(setup));
    assert_eq!(episode.finish(|episode| controller.commands(episode)).outcome, Outcome::Landed);
    run(&mut episode, COAST, 2.0);
    episode
}

fn on_foot(setup: Arc<FlightSetup>) -> Episode {
    let mut episode = landed(setup);
    press_use(&mut episode);
    run(&mut episode, COAST, 1.0);
    episode
}

fn tiny_moon() -> Arc<FlightSetup> {
    Arc::new(builtin("tiny-moon").unwrap().showcase(0).unwrap())
}

#[test]
fn ten_circular_orbits_keep_their_radius_and_keplers_period() {
    let radius = RADIUS + 100e3;
    let (mut episode, mut laps) = (at_100_km((MU / radius).sqrt()), 0);
    close(orbit(&episode).orbital_speed(), 1_632.6, 0.05);
    while laps < 10 {
        let was = episode.craft().x;
        assert_eq!(episode.step(COAST), None);
        laps += u32::from(was < 0.0 && episode.craft().x >= 0.0);
        close(episode.craft().position().length(), radius, 10.0);
    }
    let kepler_s = TAU * (radius.powi(3) / MU).sqrt();
    close(kepler_s, 7_074.0, 0.5);
    close(episode.craft().time_s() / 10.0 / kepler_s, 1.0, 1e-3);
}

#[test]
fn energy_keeps_its_sign_on_either_side_of_escape_speed() {
    let escape = (2.0 * MU / (RADIUS + 100e3)).sqrt();
    for share in [1.0001, 0.9999] {
        let mut episode = at_100_km(share * escape);
        let first = orbit(&episode).energy();
        close(orbit(&episode).escape_speed(), escape, 1e-9);
        for _ in 0..20 {
            run(&mut episode, COAST, 1_000.0);
            assert_eq!(
                (orbit(&episode).energy() > 0.0, orbit(&episode).high().is_none()),
                (share > 1.0, share > 1.0)
            );
            close(orbit(&episode).energy(), first, 0.01);
        }
    }
}

#[test]
fn the_predicted_orbit_is_the_one_that_is_flown() {
    for speed in [1_700.0, -1_700.0, 2_500.0] {
        let mut episode = at_100_km(speed);
        run(&mut episode, COAST, 300.0);
        let predicted = orbit(&episode);
        close(predicted.low(), 100e3, 0.1);
        run(&mut episode, COAST, predicted.seconds_to(70.0).unwrap());
        close(episode.craft().position().distance(predicted.place_after(70.0).unwrap()), 0.0, 25.0);
        if let Some(high) = predicted.high() {
            let to_high = (orbit(&episode).degrees_to_low() + 180.0) % 360.0;
            let wait_s = orbit(&episode).seconds_to(to_high).unwrap();
            run(&mut episode, COAST, wait_s);
            close(episode.craft().position().length() - RADIUS, high, 0.1);
        }
    }
}

#[test]
fn the_figure_eight_returns_after_a_period_with_its_momentum() {
    let mut episode = Episode::new(Arc::new(builtin("figure-eight").unwrap().showcase(0).unwrap()));
    let momentum = |episode: &Episode| {
        round_flight(episode).world.bodies.iter().map(|body| body.velocity * body.mu).sum::<Point>()
    };
    let (start, first) = (round_flight(&episode).world.bodies.clone(), momentum(&episode));
    let miss = |episode: &Episode| {
        round_flight(episode)
            .world
            .bodies
            .iter()
            .zip(&start)
            .map(|(now, then)| now.at.distance(then.at))
            .fold(0.0, f64::max)
    };
    run(&mut episode, COAST, 300.0);
    assert!(miss(&episode) > 1_500.0);
    run(&mut episode, COAST, 300.0);
    assert!(episode.ending.is_none() && miss(&episode) < 1e-3 * 1_500.0, "{}", miss(&episode));
    assert!(momentum(&episode).distance(first) < 1e-10 * start[2].mu * start[2].velocity.length());
}

#[test]
fn the_autopilot_flies_the_whole_mission() {
    for seed in 0..3 {
        let setup = Arc::new(builtin("orbit").unwrap().showcase(seed).unwrap());
        let flight = Pilot::autopilot().fly(&setup, seed);
        assert!(
            flight.is_won(),
            "{:?} after {} stages",
            flight.ending,
            flight.log.timeline.stages_done(f64::MAX)
        );
        let lowered = flight
            .log
            .timeline
            .events
            .iter()
            .filter(|event| event.what == EventKind::StageDone)
            .nth(1)
            .unwrap();
        let spent = |fuel_used| setup.scenario.craft.delta_v(fuel_used);
        let descent =
            spent(flight.ending.craft.fuel_used) - spent(flight.log.craft_at(lowered.ticks / 50.0).fuel_used);
        assert!((1_750.0..2_270.0).contains(&descent), "{descent}");
        assert!(flight.log.frames.len() < 20_000, "{}", flight.log.frames.len());
        assert_eq!(flight.script().fly(&setup, seed).ending, flight.ending);
    }
}

#[test]
fn the_autopilot_lands_from_any_orbit_either_way_round() {
    let mut random = Random::stream(0, Purpose::Decoration, 0, 0);
    for _ in 0..40 {
        let (up, radius) = (heading(random.range(0.0, 360.0)), RADIUS + random.range(60e3, 400e3));
        let speed = ((MU / radius).sqrt() + random.range(-8.0, 250.0)).copysign(random.normal());
        let (at, velocity) = (up * radius, up.perp() * speed + up * random.range(-10.0, 10.0));
        let start = format!("x = {}, y = {}, vx = {}, vy = {}", at.x, at.y, velocity.x, velocity.y);
        let ending = Pilot::autopilot().fly(&setup(&start, ""), 0).ending;
        assert_eq!(ending.outcome, Outcome::Landed, "{start}: {:?}", ending.local);
    }
}

#[test]
fn up_is_away_from_the_centre_and_speed_is_that_over_the_ground() {
    let drop = |angle: f64| {
        let start = format!("x = 502, y = 0, vx = 0, vy = 300, angle = {angle}");
        Episode::new(setup(&start, "[[body]]\nmass = 4e15\nradius = 500\nvy = 300\npads = [{ angle = 90 }]"))
            .finish(|_| COAST)
    };
    let (upright, lying) = (drop(90.0), drop(70.0));
    assert_eq!((upright.outcome, lying.outcome), (Outcome::Landed, Outcome::Crashed(Cause::TooTilted)));
    close(upright.speed(), (2.0 * G * 4e15 * (1.0 / 501.5 - 1.0 / 502.0)).sqrt(), 1e-3);
    close(upright.craft.vy, 300.0, 1e-6);
}

#[test]
fn no_speed_passes_through_a_small_body() {
    for offset in 0..20 {
        let start = format!("x = {}, y = {}, vx = 50000, vy = 0", -3_000 - 50 * offset, offset - 10);
        let ending =
            Episode::new(setup(&start, "[[body]]\nmass = 1\nradius = 15\nrelief = 3")).finish(|_| COAST);
        assert!(ending.outcome.cause().is_some() && ending.craft.x < 0.0, "{ending:?}");
    }
}

#[test]
fn round_ground_keeps_within_its_relief_and_is_never_nearer_than_its_clearance() {
    for name in ["orbit", "tiny-moon"] {
        let setup = builtin(name).unwrap().showcase(0).unwrap();
        let (globe, spec) = (&setup.world().globes()[0].clone(), &setup.scenario.bodies.as_ref().unwrap()[0]);
        let heights: Vec<f64> =
            (0..720).map(|step| globe.surface(f64::from(step) / 2.0).length() - globe.radius).collect();
        assert!(
            heights.iter().all(|height| height.abs() <= spec.relief)
                && heights.iter().any(|height| height.abs() > spec.relief / 5.0)
        );
        let pad = globe.pads[0];
        for step in -200..200 {
            let along = pad.bearing + (f64::from(step) * pad.width / 100.0 / globe.radius).to_degrees();
            let ground = globe.surface(along);
            assert!(!pad.spans(ground) || (ground.dot(heading(pad.bearing)) - pad.level).abs() < 1e-6);
            // From under the surface to high above it, near the pad and all the way round.
            let height = spec.relief * f64::from(step % 20 + 20).powi(5) / 1e8 - 0.5;
            for bearing in [along, f64::from(step)] {
                let at = heading(bearing) * (globe.surface(bearing).length() + height);
                let patch = globe.patch([bearing; 2], height + 9.0, |corner| corner);
                let distances =
                    patch.points().windows(2).map(|ends| distance_to_segment(at, ends[0], ends[1]));
                let (nearest, clearance) = (distances.fold(f64::MAX, f64::min), globe.clearance(at));
                assert!(
                    (0.1 * nearest..=nearest).contains(&clearance),
                    "{name} {at}: {clearance}, {nearest}"
                );
            }
        }
    }
}

#[test]
fn the_generator_of_round_ground_is_pinned() {
    let setup = builtin("orbit").unwrap().showcase(0).unwrap();
    let globe = &setup.world().globes()[0].clone();
    assert_eq!(
        [1, 400_000].map(|corner| (globe.corner(corner).length() * 1e3).round()),
        [1_737_839_226.0, 1_736_737_223.0]
    );
}

#[test]
fn a_walk_round_the_tiny_moon_returns_to_its_start_upright_all_the_way() {
    let mut episode = on_foot(tiny_moon());
    let (start, globe) = (walker(&episode).offset, round_flight(&episode).world.globes[0].clone());
    while walker(&episode).travelled > -358.0 {
        episode.step(Commands { walk: -1.0, ..COAST });
        let now = walker(&episode);
        assert!(
            normal_degrees(now.angle - bearing(now.offset)).abs() < 0.1 && episode.craft().time_s() < 200.0
        );
        assert!(now.grounded && globe.height_of(now.offset).abs() < 1e-6);
    }
    assert_eq!(walker(&episode).facing, -1.0);
    for _ in 0..200 {
        let walk = walking::toward(&walker(&episode), bearing(start)).unwrap_or(0.0);
        episode.step(Commands { walk, ..COAST });
    }
    assert!(walker(&episode).offset.distance(start) < 0.06 && walker(&episode).velocity == Point::ZERO);
    assert_eq!(episode.mission.stages_done, 2);
}

#[test]
fn a_jump_reaches_v_squared_over_2g_and_can_be_steered() {
    let mut episode = on_foot(setup("x = 0, altitude = 20, vx = 0, vy = 0, angle = 0", MOON));
    let mut top = 0f64;
    for _ in 0..400 {
        episode.step(Commands { jump: 1.0, ..COAST });
        top = top.max(walker(&episode).offset.length() - RADIUS);
    }
    close(top, JUMP_SPEED * JUMP_SPEED / (2.0 * MU / (RADIUS * RADIUS)), 1e-3);
    assert!(walker(&episode).grounded, "a held key jumps only once");
    let from = walker(&episode).offset.x;
    run(&mut episode, COAST, 0.1);
    run(&mut episode, Commands { jump: 1.0, ..COAST }, 0.1);
    run(&mut episode, Commands { walk: 1.0, ..COAST }, 1.0);
    close(walker(&episode).offset.x - from, 0.75, 0.01);

    let (globe, mut falling) = (&round_flight(&episode).world.globes[0], walker(&episode));
    falling.offset.y += 100.0;
    (0..500).for_each(|_| falling.step(&COAST, globe, point(0.0, -1.62)));
    close(falling.velocity.y, -TOP_FALL_SPEED, 1e-3);
}

#[test]
fn the_tiny_moon_can_be_won_and_each_leg_has_its_own_outcome() {
    let (setup, autopilot) = (tiny_moon(), Arc::new(Pilot::autopilot()));
    let mut controller = Controller::new(autopilot.clone(), &setup);
    let flight = Recording::fly_legs(setup.clone(), 0, |episode| {
        let (round_flight, tap) =
            (round_flight(episode), Commands { r#use: f32::from(episode.ticks() % 50 == 0), ..COAST });
        let gap = |walker: Walker| {
            (round_flight.world.bodies[0].at + walker.offset).distance(round_flight.craft.position())
        };
        Some(match (episode.mission.stages_done, round_flight.walker) {
            (1, None) => tap,
            (2, Some(walker)) if gap(walker) > 6.0 => tap,
            (1 | 2, Some(_)) => Commands { walk: 1.0, ..COAST },
            (3, Some(walker)) if gap(walker) > 3.0 => Commands { walk: -1.0, ..COAST },
            (3, Some(_)) => tap,
            (3, None) if episode.is_parked() => {
                controller = Controller::taking_over(autopilot.clone(), episode);
                Commands { throttle: f32::from(episode.ticks() % 50 > 0), ..COAST }
            }
            (4, _) => return None,
            _ => controller.commands(episode),
        })
    });
    let timeline = &flight.log.timeline;
    assert!(flight.is_won(), "{:?}", flight.ending);
    assert_eq!(timeline.legs.iter().map(|(ending, _)| ending.multiplier).collect::<Vec<_>>(), [1.0, 3.0]);
    assert_eq!(
        timeline.tracks.iter().map(|track| track.role).collect::<Vec<_>>(),
        [Role::Body, Role::Body, Role::Walker, Role::Flag]
    );
    assert_eq!(flight.script().fly(&setup, 0).log.timeline.legs, timeline.legs);
}

#[test]
fn a_script_that_only_holds_its_throttle_ends_at_first_contact() {
    let setup = setup("x = 0, altitude = 2, vx = 0, vy = -1.8, angle = 0", MOON);
    let burn = Commands { throttle: 1.0, ..COAST };
    let held = Script(vec![(0, burn)]).fly(&setup, 0);
    assert!(
        held.log.timeline.legs.len() == 1
            && held.ending.outcome == Outcome::Landed
            && held.duration_s() < 1.0
    );
    let hop = Script(vec![(0, burn), (50, COAST), (150, burn), (350, COAST)]).fly(&setup, 0);
    let outcomes: Vec<_> = hop.log.timeline.legs.iter().map(|(ending, _)| ending.outcome).collect();
    assert_eq!(outcomes, [Outcome::Landed, Outcome::Crashed(Cause::TooFast)]);
}

#[test]
fn empty_space_has_its_speed_cap_and_its_damping() {
    let space = |world: &str| {
        let text = format!("extends = 'empty-space'\nstart.vx = 40\n[world]\n{world}");
        Episode::new(Arc::new(parse("test", &text).unwrap().showcase(0).unwrap()))
    };
    let [mut free, mut capped, mut damped] = ["", "speed_cap = 50", "damping = 0.1"].map(space);
    run(&mut free, COAST, 10.0);
    run(&mut capped, Commands { throttle: 1.0, ..COAST }, 10.0);
    run(&mut damped, COAST, 10.0);
    close(free.craft().x, 400.0, 1e-9);
    close(capped.craft().velocity().length(), 50.0, 1e-9);
    close(damped.craft().vx, 40.0 / std::f64::consts::E, 0.02);
}

#[test]
fn a_thinned_log_gives_back_every_tick() {
    let (setup, mut truth) = (tiny_moon(), Vec::new());
    let mut controller = Controller::new(Arc::new(Pilot::autopilot()), &setup);
    let flight = Recording::fly_legs(setup, 0, |episode| {
        truth.push((episode.craft(), round_flight(episode).world.bodies[1].at));
        (episode.ticks() < 5_000)
            .then(|| if episode.ending.is_none() { controller.commands(episode) } else { COAST })
    });
    assert!(flight.log.frames.len() < 500 && flight.log.timeline.tracks[1].poses.len() < 100);
    for (craft, moon) in truth {
        close(flight.log.craft_at(craft.time_s()).position().distance(craft.position()), 0.0, 0.02);
        close(flight.log.timeline.tracks[1].pose_at(craft.ticks).at.distance(moon), 0.0, 1e-3);
    }
}
