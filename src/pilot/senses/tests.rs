//! Senses over whole flights: what they may not depend on, faults, and battles.

use std::sync::Arc;

use super::sensors::{SensorSpec, Sensors};
use super::{Sense, observe};
use crate::sim::craft::commands::Commands;
use crate::sim::episode::Episode;
use crate::store::scenario::parse;
use crate::train::config::network_flags::SenseList;

const LEVEL: &str = "terrain = { points = [[-900, 0], [900, 0]], pads = [{ x = 0 }] }";

/// A row for each decision of five ticks, with the same commands throughout.
fn observations(text: &str, seed: u64, senses: &str, commands: Commands, count: usize) -> Vec<Vec<f32>> {
    let mut episode = Episode::new(Arc::new(parse("test", text).unwrap().showcase(seed).unwrap()));
    let in_order = senses.split(',').map(|name| name.parse::<SenseList>().unwrap());
    let senses: Vec<Sense> = in_order.flat_map(|list| list.senses(&episode.setup.scenario)).collect();
    let mut sensors = Sensors::new(SensorSpec::of(&senses), 0.0);
    let decision = |_| {
        let mut row = vec![0.0; senses.len()];
        sensors.read(&episode, episode.destination().unwrap(), |view| observe(&senses, view, &mut row));
        (0..5).for_each(|_| _ = episode.step(commands));
        row
    };
    (0..count).map(decision).collect()
}

#[test]
fn sight_is_the_same_whichever_side_a_hidden_cave_opens_on_and_the_route_is_not() {
    let left =
        "[[-900, 100], [-400, 100], [-400, 0], [50, 0], [50, 50], [-340, 50], [-340, 100], [900, 100]]";
    let right = "[[-900, 100], [340, 100], [340, 50], [-50, 50], [-50, 0], [400, 0], [400, 100], [900, 100]]";
    let furthest_apart = |senses| {
        let [left, right] = [left, right].map(|points| {
            let ground = format!("terrain = {{ points = {points}, pads = [{{ x = 0, y = 0 }}] }}");
            observations(
                &format!("start = {{ y = 180, vx = 3 }}\n{ground}"),
                0,
                senses,
                Commands::default(),
                60,
            )
            .concat()
        });
        left.iter().zip(right).map(|(left, right)| (left - right).abs()).fold(0.0, f32::max)
    };
    assert!(furthest_apart("sight") < 1e-6 && furthest_apart("route") > 1.0);
}

#[test]
fn late_senses_are_those_of_an_earlier_decision_or_lie_between_two() {
    let commands = Commands { throttle: 0.4, turn: 0.2, ..Commands::default() };
    let flown = |delay: f64, senses| {
        observations(&format!("start.y = 100\nsensors.delay = {delay}\n{LEVEL}"), 0, senses, commands, 30)
    };
    let [exact, late] = [0.0, 0.2].map(|delay| flown(delay, "route,rays,basic").concat());
    let two_rows = exact.len() / 15;
    assert!(late[two_rows..].iter().zip(&exact).all(|(late, exact)| (late - exact).abs() < 1e-5));
    assert_eq!(
        late[two_rows / 2..two_rows],
        exact[..two_rows / 2],
        "before the start there is only the start"
    );

    let [exact, late] = [0.0, 0.25].map(|delay| flown(delay, "vy_20,turn_now"));
    assert!((late[10][0] - exact[7][0].midpoint(exact[8][0])).abs() < 1e-6 && exact[7][0] != exact[8][0]);
    assert_eq!([late[1][1], exact[1][1]], [0.2; 2]);
}

#[test]
fn noise_has_the_asked_deviation_and_follows_from_the_seed() {
    let still = format!("world.gravity = 0\nstart = {{ x = 0, y = 50, vx = 0 }}\n{LEVEL}");
    let text = format!("sensors = {{ position = 2, velocity = 0.3, angle = 1.5, range = 0.04 }}\n{still}");
    let flown =
        |seed| observations(&text, seed, "y_500,vx_20,sin,ray_100,ray_180", Commands::default(), 1_100);
    let rows = flown(1);
    type Column = (fn(f32) -> f32, f32);
    let errors: [Column; 5] = [
        (|height| 500.0 * height - 50.0, 2.0),
        (|drift| 20.0 * drift, 0.3),
        (|sin| sin.asin().to_degrees(), 1.5),
        (|ray| 2.0 * ray - 1.0, 0.04),
        (|ray| 3.0 * (1.0 - ray.sqrt()) - 1.0, 0.04),
    ];
    for (column, (error, deviation)) in errors.into_iter().enumerate() {
        let scaled: Vec<f32> = rows.iter().map(|row| error(row[column]) / deviation).collect();
        let mean = |value: fn(&[f32]) -> f32| scaled.windows(2).map(value).sum::<f32>() / 1_099.0;
        let moments =
            [mean(|pair| pair[0]), mean(|pair| pair[0] * pair[0]) - 1.0, mean(|pair| pair[0] * pair[1])];
        assert!(moments.iter().all(|moment| moment.abs() < 0.13), "{column}: {moments:?}");
    }
    assert!(rows == flown(1) && rows != flown(2));
}

#[test]
fn a_failed_engine_pushes_and_burns_less_for_its_duration_and_no_sense_tells() {
    let full = Commands { throttle: 1.0, ..Commands::default() };
    let text = |failure: &str| format!("world.gravity = 0\ncraft.isp = 1e9\n{failure}\n{LEVEL}");
    let failure = text("failure = { time = 1, thrust = 0.25, duration = 2 }");
    let rows = observations(&failure, 0, "vy_20,weight,braking,valve,valve_now", full, 50);
    let push = |decision: usize| 200.0 * (rows[decision + 1][0] - rows[decision][0]);
    assert!(
        [(9, 3.0), (10, 0.75), (29, 0.75), (30, 3.0)]
            .iter()
            .all(|&(at, want)| (push(at) - want).abs() < 1e-3)
    );
    assert_eq!(rows[5][1..], rows[20][1..]);

    let [failed, sound] = [failure, text("")].map(|text| {
        let mut episode = Episode::new(Arc::new(parse("test", &text).unwrap().showcase(0).unwrap()));
        (0..200).for_each(|_| _ = episode.step(full));
        episode.craft().fuel_used
    });
    assert!((failed / sound - 2.5 / 4.0).abs() < 1e-4);
}

#[test]
fn combat_shows_the_turrets_in_sight_and_the_shell_that_is_coming() {
    let text = "world.gravity = 0\nstart = { x = 0, y = 103, vx = 0 }\ncombat.weapons = ['gun']\n\
                weapon = [{ name = 'gun', speed = 50 }]\n\
                terrain = { points = [[-900, 0], [-60, 0], [-50, 300], [-40, 0], [900, 0]], pads = [{ x = 500 }] }\n\
                turret = [{ weapon = 'gun', x = 240, facing = 60, arc = 0 }, { weapon = 'gun', x = -70 }, { weapon = 'gun', x = 0 }]";
    let rows = observations(text, 0, "combat", Commands::default(), 25);
    let near = 1.0 - 260.0 / 400.0;
    let first = [0.75, 0.0, -0.75, 1.0, near, near * 240.0 / 260.0, -near * 100.0 / 260.0, 0.0];
    assert!(rows[0].iter().zip(first).all(|(read, want)| (read - want).abs() < 1e-5), "{:?}", rows[0]);
    let [danger, soon, across] = rows[10][8..11] else { unreachable!() };
    assert!((danger - 0.66).abs() < 0.04 && danger == soon && across.abs() < 1e-6, "{:?}", rows[10]);
    assert_eq!([rows[10][12], rows[24][12], rows[24][14], rows[24][15]], [0.0, 1.0 / 3.0, 1.0, 0.0]);
}

#[test]
fn faults_out_of_range_are_refused_by_name() {
    for (text, words) in [
        ("[sensors]\ndelay = -0.1", "line 2: `sensors.delay` must be a number from 0 to 5"),
        ("[sensors]\ndelay = [-0.1, 0.3]", "`sensors.delay` must be a number from 0 to 5"),
        ("[failure]\nthrust = 70", "`failure.thrust` must be a number from 0 to 1"),
        ("[sensors]\ndealy = 1", "did you mean `delay`"),
    ] {
        let error = parse("test", text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
