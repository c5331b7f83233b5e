use std::sync::Arc;

use super::Battle;
use super::airship::{Airship, Switches};
use super::shot::{REBOUND, Shot, Weather, lead};
use super::skyline::Skyline;
use super::targets::{FieldOfView, Target, TargetId, TargetIndex, Targets};
use crate::math::geometry::{Point, Rect, point};
use crate::math::vectors::{bearing, heading, signed_degrees, within_cone};
use crate::pilot::Pilot;
use crate::scenario::{AirshipSpec, Side, WeaponSpec};
use crate::sim::craft::commands::{Commands, Script};
use crate::sim::craft::tick::TICK_S;
use crate::sim::episode::Episode;
use crate::sim::mission::outcome::{Cause, Ending, Outcome};
use crate::sim::recording::timeline::{EventKind, Role};
use crate::sim::setup::FlightSetup;
use crate::sim::terrain::ground::Ground;
use crate::sim::tests::{COAST, close};
use crate::store::scenario::{builtin, parse};

const CALM: Weather = Weather { gravity: 1.352, density: 5.3, wind: Point::ZERO };
const AHEAD: Switches = Switches { ahead: true, left: false, right: false };
const FIRE: Commands = Commands { fire: 1.0, ..COAST };
/// No gravity, so that the craft stays where it is put.
const STILL: &str = "world.gravity = 0\nstart = { x = 0, y = 200, vx = 0 }\n";

/// Titan's air and weapons over level ground, with no turrets but those given.
fn arena(text: &str) -> Episode {
    let turrets = if text.contains("turret = ") { "" } else { "turret = []" };
    let ground = "terrain = { points = [[-2000, 0], [2000, 0]], pads = [{ x = 0 }] }";
    let text = format!("extends = 'titan'\nair.gusts = 0\nworld.ceiling = 9000\n{ground}\n{turrets}\n{text}");
    Episode::new(Arc::new(parse("test", &text).unwrap().showcase(0).unwrap()))
}

fn battle(episode: &Episode) -> &Battle {
    episode.battle.as_deref().unwrap()
}

/// Everything that happened, with its time.
fn run(episode: &mut Episode, commands: Commands, seconds: f64) -> Vec<(EventKind, f64)> {
    let mut happened = Vec::new();
    for _ in 0..(seconds / TICK_S).round() as u32 {
        episode.step(commands);
        happened.extend(episode.events.iter().map(|event| (event.what, event.ticks * TICK_S)));
    }
    happened
}

fn times(happened: &[(EventKind, f64)], what: EventKind) -> Vec<f64> {
    happened.iter().filter(|event| event.0 == what).map(|event| event.1).collect()
}

fn weapon(name: &str) -> WeaponSpec {
    let scenario = builtin("titan").unwrap().scenario;
    scenario.weapons[scenario.weapon_named(name).unwrap()].clone()
}

fn shot(at: Point, velocity: Point) -> Shot {
    Shot { serial: 0, weapon: 0, side: Side::Own, at, velocity, age_s: 0.0, tracked: None }
}

fn circle(id: TargetId, at: Point, velocity: Point) -> Target {
    Target { id, at, velocity, radius: 2.0, half_row: None }
}

#[test]
fn the_craft_and_a_shell_each_fall_at_their_terminal_speed() {
    let mut episode = arena("start = { y = 8000, vx = 0 }");
    run(&mut episode, COAST, 100.0);
    let craft = episode.setup.scenario.craft;
    close(episode.craft().vy, -(2.0 * craft.full_mass() * 1.352 / (5.3 * craft.drag_area)).sqrt(), 0.01);
    let (cannon, mut shell) = (weapon("cannon"), shot(Point::ZERO, Point::ZERO));
    (0..10_000).for_each(|_| shell.fly(&cannon, &CALM, None));
    close(shell.velocity.y, -(2.0 * 1.352 / (5.3 * cannon.drag)).sqrt(), 0.01);
}

#[test]
fn an_airship_at_rest_cannot_turn_and_under_way_turns_faster_up_to_its_cap() {
    let spec = AirshipSpec::default();
    let mut ship = Airship::new(&spec);
    (0..500).for_each(|_| ship.step(&spec, Switches { right: true, ..Switches::default() }, &CALM));
    assert_eq!(ship, Airship::new(&spec));
    let rate = |speed: f64| {
        let mut ship = Airship { velocity: Point::X * speed, ..ship };
        ship.step(&spec, Switches { left: true, ..AHEAD }, &CALM);
        (90.0 - ship.heading) / TICK_S
    };
    [(2.0, 2.6), (6.0, 7.8), (14.0, 14.0), (30.0, 14.0)]
        .into_iter()
        .for_each(|(speed, expected)| close(rate(speed), expected, 1e-9));
}

#[test]
fn an_airship_gathers_way_slowly_to_where_its_drag_curve_meets_its_thrust_and_is_slow_to_stop() {
    let spec = AirshipSpec::default();
    let mut ship = Airship::new(&spec);
    let mut after = |switches, seconds: u32| {
        (0..50 * seconds).for_each(|_| ship.step(&spec, switches, &CALM));
        ship.velocity.x
    };
    assert!(after(AHEAD, 2) < 3.0);
    close(after(AHEAD, 120), 10.0 + 6.0 * 28.0 / 38.0, 1e-3);
    assert!(after(Switches::default(), 10) > 5.0);
}

#[test]
fn airships_collide_with_each_other_and_the_ground() {
    let ships = "airship = [{ side = 'own', x = -200, y = 100, drag = [[1, 0]], hull = 99 }, { side = 'own', x = 0, y = 100, mass = 120000, drag = [[1, 0]] }]";
    let mut episode = arena(&format!("combat.helm = 1\n{ships}"));
    run(&mut episode, Commands { throttle: 1.0, ..COAST }, 6.0);
    assert_eq!(times(&run(&mut episode, COAST, 30.0), EventKind::Burst).len(), 1);
    let [first, second] = battle(&episode).airships[..] else { unreachable!() };
    close(first.velocity.x + 3.0 * second.velocity.x, 9.0, 1e-6);
    close(second.velocity.x - first.velocity.x, 0.3 * 9.0, 1e-6);
    assert!(second.hull < 6.0);

    let mut episode =
        arena("combat.helm = 1\nairship = [{ side = 'own', x = 500, y = 100, heading = 150, hull = 99 }]");
    for _ in 0..60 {
        run(&mut episode, Commands { throttle: 1.0, ..COAST }, 0.5);
        let (ship, spec) = (battle(&episode).airships[0], &episode.setup.scenario.airships[0]);
        assert!(ship.circles(spec).iter().all(|at| at.y > spec.radius() - 1e-6) && episode.ending.is_none());
    }
    assert!(battle(&episode).airships[0].hull < 99.0);
}

#[test]
fn a_captain_idles_until_radar_contact_then_turns_the_shorter_way_closes_and_circles() {
    let meet = |ship: &str| {
        arena(&format!(
            "world.gravity = 0\nworld.time_limit = 400\nstart = {{ x = 0, y = 900, vx = 0 }}\nairship = [{{ y = 900, {ship} }}]"
        ))
    };
    let mut far = meet("x = 331");
    run(&mut far, COAST, 20.0);
    assert_eq!(battle(&far).airships[0].at, point(331.0, 900.0));
    for (heading, turn) in [(30.0, -1.0), (150.0, 1.0), (-88.0, 0.0)] {
        let mut near = meet(&format!("x = 325, heading = {heading}"));
        run(&mut near, COAST, 4.0);
        let turned = battle(&near).airships[0].heading - heading;
        assert!(if turn == 0.0 { turned == 0.0 } else { turned * turn > 5.0 }, "{heading}: {turned}");
        run(&mut near, COAST, 90.0);
        let mut swept_degrees = 0.0;
        for _ in 0..80 {
            let was = battle(&near).airships[0].at - near.craft().position();
            run(&mut near, COAST, 1.0);
            let is = battle(&near).airships[0].at - near.craft().position();
            swept_degrees += signed_degrees(was, is);
            close(is.length(), 130.0, 30.0);
        }
        assert!(f64::abs(swept_degrees) > 360.0);
    }
}

#[test]
fn a_led_shot_hits_a_steadily_moving_target_that_a_direct_shot_misses() {
    let (cannon, weather) = (weapon("cannon"), Weather { wind: Point::X * 2.0, ..CALM });
    for (at, velocity) in
        [((200.0, 150.0), (0.0, -15.0)), ((-90.0, 260.0), (12.0, 0.0)), ((250.0, -20.0), (-6.0, 9.0))]
    {
        let (at, velocity) = (Point::from(at), Point::from(velocity));
        let hits = |aim: Point| {
            let (mut shell, mut targets) =
                (shot(Point::ZERO, aim.normalize() * cannon.speed), Targets::default());
            (1..300).any(|tick| {
                let from = shell.at;
                shell.fly(&cannon, &weather, None);
                targets.turrets.rebuild(
                    [circle(TargetId::Craft, at + velocity * f64::from(tick) * TICK_S, velocity)].into_iter(),
                );
                targets.struck([from, shell.at], Side::Own).is_some()
            })
        };
        assert!(
            hits(lead(&cannon, &weather, Default::default(), (at, velocity)).unwrap()) && !hits(at),
            "{at}"
        );
    }
    assert_eq!(lead(&weapon("torpedoes"), &CALM, Default::default(), (Point::X * 400.0, Point::ZERO)), None);
}

#[test]
fn a_ricochet_mirrors_its_angle_and_a_steep_shell_bursts() {
    let (ground, cannon) =
        (Ground::new(vec![point(0.0, 0.0), point(100.0, 30.0)], Vec::new()), weapon("cannon"));
    let (slope, spot) = (point(100.0, 30.0), point(50.0, 15.0));
    let mut shallow = shot(spot, point(80.0, 0.0));
    assert!(shallow.ricochets(&cannon, &ground, 0, spot) && !ground.is_rock(shallow.at));
    close(signed_degrees(slope, shallow.velocity), -signed_degrees(slope, Point::X), 1e-9);
    close(shallow.velocity.length(), 80.0 * REBOUND, 1e-9);
    assert!(!shot(spot, point(80.0, -40.0)).ricochets(&cannon, &ground, 0, spot));
    assert!(!shot(spot, point(80.0, 0.0)).ricochets(&weapon("missiles"), &ground, 0, spot));
}

#[test]
fn sight_ends_at_range_cone_and_rock() {
    let points = [(-500.0, 0.0), (90.0, 0.0), (100.0, 60.0), (110.0, 0.0), (500.0, 0.0)];
    let ground = Ground::new(points.map(Point::from).to_vec(), Vec::new());
    let field_of_view = FieldOfView { from: point(0.0, 10.0), facing: 90.0, cone: 40.0, range: 300.0 };
    let seen = [(80.0, 20.0), (200.0, 20.0), (200.0, 130.0), (270.0, 170.0), (50.0, 90.0)]
        .map(|at| field_of_view.sees(at.into(), &ground));
    assert_eq!(seen, [true, false, true, false, false]);
}

#[test]
fn sight_agrees_with_the_exact_angle_however_near_the_edge_of_the_cone() {
    let ground = Ground::new(vec![point(-500.0, -400.0), point(500.0, -400.0)], Vec::new());
    for (facing, cone) in (-18..=18).flat_map(|step| [0.0, 20.0, 90.0, 135.0, 180.0].map(|cone| (step, cone)))
    {
        let view = FieldOfView { from: Point::ZERO, facing: 10.0 * f64::from(facing), cone, range: 300.0 };
        for beyond in (0..16).flat_map(|digits| [-30.0, 0.0, 30.0].map(|sign| sign / 10f64.powi(digits))) {
            let at = heading(view.facing + cone + beyond) * 200.0;
            assert_eq!(
                view.sees(at, &ground),
                within_cone(at, heading(view.facing), cone, 300.0),
                "{view:?}"
            );
        }
    }
}

#[test]
fn a_tie_between_targets_goes_to_the_leftmost_whichever_index_holds_it() {
    let ground = Ground::new(vec![point(-500.0, -400.0), point(500.0, -400.0)], Vec::new());
    let view = FieldOfView { from: Point::ZERO, facing: 0.0, cone: 180.0, range: 300.0 };
    for (turret_x, expected) in [(-1.0, TargetId::Turret(0)), (1.0, TargetId::Airship(0))] {
        let (mut targets, at) = (Targets::default(), Point::X * turret_x);
        targets.turrets.rebuild([circle(TargetId::Turret(0), at, Point::ZERO)].into_iter());
        targets.hostile_airships.rebuild([circle(TargetId::Airship(0), -at, Point::ZERO)].into_iter());
        assert_eq!(targets.sighted(&view, Side::Own, &ground), Some(expected));
        assert_eq!(targets.struck([Point::ZERO, Point::Y], Side::Own), Some((0.0, expected)));
    }
}

#[test]
fn a_turret_turns_at_its_rate_within_its_arc_and_fires_only_on_target_and_reloaded() {
    let watch = |arc: f64| {
        let turret = format!("{{ weapon = 'cannon', x = -200, arc = {arc}, cone = 60, turn_rate = 10 }}");
        let mut episode = arena(&format!("{STILL}combat.hull = 99\nturret = [{turret}]"));
        let fired = times(&run(&mut episode, COAST, 12.0), EventKind::Fired);
        (battle(&episode).turrets[0].angle, fired, battle(&episode).craft_hull)
    };
    assert_eq!(watch(30.0), (30.0, Vec::new(), 99.0));
    let ((angle, fired, hull), cannon) = (watch(60.0), weapon("cannon"));
    close(angle, bearing(point(200.0, 197.0)), 1e-6);
    close(fired[0], 4.5, 0.06);
    fired.windows(2).for_each(|pair| close(pair[1] - pair[0], cannon.reload, 0.021));
    assert!(fired.len() > 3 && hull < 97.0);
}

#[test]
fn missiles_leave_in_a_salvo_speed_up_and_home_and_torpedoes_fan_out_and_slow() {
    let armed = "combat = { weapons = ['missiles', 'torpedoes'], range = 250 }\nturret = [{ weapon = 'cannon', x = 100, range = 1, hull = 99 }]";
    let (mut episode, missiles) = (arena(&format!("{STILL}{armed}")), weapon("missiles"));
    // They are fired at once, before the barrel has come round.
    run(&mut episode, COAST, 0.1);
    let mut happened = run(&mut episode, FIRE, 2.0);
    assert!(battle(&episode).shots[0].velocity.length() > 2.0 * missiles.speed);
    happened.extend(run(&mut episode, FIRE, missiles.reload - 1.9));
    let fired = times(&happened, EventKind::Fired);
    assert_eq!((fired.len(), times(&happened, EventKind::Hit).len()), (4, 3));
    close(fired[1] - fired[0], missiles.interval, 0.011);
    close(fired[3] - fired[0], missiles.reload, 0.011);

    let (mut episode, torpedoes) = (arena(&format!("{STILL}{armed}")), weapon("torpedoes"));
    run(&mut episode, Commands { weapon: 1.0, ..FIRE }, 2.0);
    let shots = &battle(&episode).shots;
    assert!(shots.len() == 5 && shots.iter().all(|shot| shot.velocity.length() < 0.6 * torpedoes.speed));
    shots.windows(2).for_each(|pair| {
        close(signed_degrees(pair[0].velocity, pair[1].velocity), torpedoes.spread / 4.0, 1e-6)
    });
    run(&mut episode, COAST, torpedoes.lifetime - 1.9);
    assert!(battle(&episode).shots.is_empty());
}

#[test]
fn hits_are_swept_and_pass_through_their_own_side() {
    let bolt = "weapon = [{ name = 'bolt', speed = 20000, drag = 0 }]\nturret = [{ weapon = 'bolt', x = 0 }]";
    let mut episode = arena(&format!("{STILL}{bolt}\nairship = [{{ x = 0, y = 100, radar = 0 }}]"));
    let ending = episode.finish(|_| COAST);
    assert_eq!((ending.outcome, ending.craft.time_s() < 3.3), (Outcome::Crashed(Cause::ShotDown), true));
    assert_eq!((battle(&episode).airships[0].hull, battle(&episode).shots_fired), (6.0, 3));
}

#[test]
fn the_index_looks_at_few_of_many_targets_and_misses_none() {
    let all: Vec<Target> = (0..2_000)
        .map(|index| {
            circle(
                TargetId::Turret(index),
                point((index * 613 % 2_000) as f64 * 9.0, (index % 7) as f64 * 40.0),
                Point::X,
            )
        })
        .collect();
    let mut targets = TargetIndex::default();
    targets.rebuild(all.iter().copied());
    for target in all.iter().step_by(37) {
        let (area, mut looked_at) = (Rect::around([target.at]).grown(45.0), Vec::new());
        targets.near(area, &mut |target| looked_at.push(target.id));
        assert!(
            looked_at.len() < 24
                && all
                    .iter()
                    .filter(|other| area.contains(other.at))
                    .all(|other| looked_at.contains(&other.id))
        );
    }
}

#[test]
fn a_straight_descent_on_titan_is_shot_down() {
    for seed in 0..3 {
        let setup: Arc<FlightSetup> = builtin("titan").unwrap().showcase(seed).unwrap().into();
        for flight in [
            Script::default().fly(&setup, seed),
            Pilot::autopilot().fly(&setup, seed),
            crate::store::formats::pilot::BuiltinPilot::Champion.load().unwrap().fly(&setup, seed),
        ] {
            assert_eq!(flight.ending.outcome, Outcome::Crashed(Cause::ShotDown));
        }
    }
}

#[test]
fn the_skyline_is_under_most_of_the_air_and_never_under_rock() {
    let setup = builtin("under-the-guns").unwrap().showcase(0).unwrap();
    let ground = setup.flat_frame().unwrap().ground();
    let (skyline, mut clear) = (Skyline::of(ground), 0);
    for (x, y) in (-600..500).flat_map(|x| (0..40).map(move |row| (x, 4 * row))) {
        let area = Rect::new(x.into(), y.into(), 2.5, 2.5);
        if skyline.is_under(area) {
            ground.segments_in(area, |_, a, b| panic!("{area:?} has {a} to {b}"));
            clear += 1;
        }
    }
    assert!(clear > 30_000, "{clear}");
}

#[test]
fn a_battle_that_is_taken_up_after_a_lull_is_the_one_that_was_fought_throughout() {
    let foes = [
        "turret = [{ weapon = 'cannon', x = 0, y = 0, range = 500 }]",
        "turret = [{ weapon = 'cannon', x = -300, facing = 90, arc = 10, cone = 10, range = 900 }]",
        "combat.weapons = ['cannon']\nturret = [{ weapon = 'cannon', x = 50, range = 1 }]",
        "air.wind = -6\nairship = [{ x = 100, y = 300, radar = 250 }]",
        "airship = [{ x = 90, y = 300, radar = 0, turrets = [{ weapon = 'missiles', arc = 180 }] }]",
        "airship = [{ x = 900, y = 300, radar = 0, turrets = [{ weapon = 'cannon', facing = -60, arc = 180 }] }, { side = 'own', x = 700, y = 200, radar = 0 }]",
    ];
    for foe in foes {
        let mut whole = arena(&format!("start = {{ x = 0, y = 900, vx = 0 }}\n{foe}"));
        let mut shared = whole.clone();
        shared.share_lull();
        let (mut lulled, entities) = (0, |episode: &Episode| {
            let mut all = Vec::new();
            episode.entities(|entity| all.push((entity.role, entity.pose)));
            all
        });
        while whole.step(COAST).is_none() {
            shared.step(COAST);
            assert_eq!(shared.events, whole.events, "{foe}");
            match battle(&shared).lull {
                Some(_) => lulled += 1,
                None => assert_eq!(entities(&shared), entities(&whole), "{foe}"),
            }
        }
        assert_eq!(shared.step(COAST), whole.ending.as_ref(), "{foe}");
        assert!((300..whole.ticks() - 100).contains(&lulled), "{foe}: {lulled} of {}", whole.ticks());
    }
}

/// How the autopilot ends `the-battery` on some seeds, with these changes, and whether the airship had fired.
fn at_the_battery(changes: &str) -> [(Ending, bool); 3] {
    let sampler = parse("test", &format!("extends = 'the-battery'\n{changes}")).unwrap();
    [0, 1, 2].map(|seed| {
        let flight = Pilot::autopilot().fly(&Arc::new(sampler.showcase(seed).unwrap()), seed);
        let (tracks, on_ground) = (flight.log.timeline.tracks, sampler.scenario.turrets.len());
        let mut aloft = tracks.iter().filter(|track| track.role == Role::Turret && track.index >= on_ground);
        (flight.ending, aloft.any(|track| track.poses.iter().any(|pose| pose.recoil > 0.0)))
    })
}

#[test]
fn the_battery_is_won_low_down_with_every_weapon_but_not_from_above_or_with_the_cannon_alone() {
    for (ending, has_airship_fired) in at_the_battery("") {
        assert!(ending.succeeded() && has_airship_fired && ending.damage.unwrap().taken >= 2.0, "{ending:?}");
    }
    let from_above = "stage = [{ gate = [[-60, 290], [-60, 360]] }, { silenced = true }, { landed = true }]";
    for changes in ["combat.weapons = ['cannon']", from_above] {
        for (ending, _) in at_the_battery(changes) {
            assert_eq!(ending.outcome, Outcome::Crashed(Cause::ShotDown), "{changes}");
        }
    }
}

#[test]
fn shells_and_torpedoes_hit_a_craft_that_holds_its_course_and_miss_one_that_keeps_changing_it() {
    for (weapon, range_m, period_s) in [("cannon", 300, 3.0), ("torpedoes", 130, 4.0)] {
        let hits = |swing: f32| {
            let turret =
                format!("{{ weapon = '{weapon}', x = -{range_m}, facing = 70, cone = 90, range = 400 }}");
            let mut episode =
                arena(&format!("start = {{ x = 0, y = 60, vx = 0 }}\ncombat.hull = 99\nturret = [{turret}]"));
            let hovering = (episode.setup.scenario.craft.full_mass() * 1.352 / 54_000.0) as f32;
            // The thrust goes up, down, down and up, so that the craft stays about where it is.
            let legs = [1.0, -1.0, -1.0, 1.0].iter().cycle().take(20);
            let commands = legs.map(|sign| Commands { throttle: hovering + sign * swing, ..COAST });
            let happened: Vec<_> = commands.flat_map(|own| run(&mut episode, own, period_s / 2.0)).collect();
            times(&happened, EventKind::Hit).len()
        };
        let [steady, weaving] = [0.0, 0.37].map(hits);
        assert!(steady >= 5 && 2 * weaving <= steady, "{weapon}: {steady} and {weaving}");
    }
}
