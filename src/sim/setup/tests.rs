//! Families of worlds, and the routes through them.

use super::FlightSetup;
use super::sampler::FlightSampler;
use crate::math::geometry::point;
use crate::scenario::{Handling, LandformKind, Scenario};
use crate::sim::mission::outcome::Obstacle;
use crate::sim::navigation::flow_field::FlowField;
use crate::sim::terrain::ground::Ground;
use crate::store::scenario::{builtin, parse, to_toml};

fn setups(sampler: &FlightSampler, count: u64) -> Vec<FlightSetup> {
    (0..count).map(|seed| sampler.showcase(seed).unwrap()).collect()
}

fn range_of(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

#[test]
fn wilds_fills_its_ranges_and_has_every_variation() {
    let drawn = setups(&builtin("wilds").unwrap(), 1_500);
    type Measure = fn(&Scenario) -> f64;
    let ranges: [(Measure, f64, f64); 4] = [
        (|own| own.world.gravity, 0.5, 4.0),
        (|own| own.craft.first_acceleration() / own.world.gravity, 1.2, 4.0),
        (|own| own.craft.full_mass().ln(), 500f64.ln(), 1e5f64.ln()),
        (|own| own.craft.turn_rate, 30.0, 90.0),
    ];
    for (measure, low, high) in ranges {
        let [least, most] = range_of(drawn.iter().map(|setup| measure(&setup.scenario)));
        assert!(
            (0.0..0.02).contains(&((least - low) / (high - low)))
                && (0.98..=1.0).contains(&((most - low) / (high - low)))
        );
    }
    let share =
        |holds: fn(&FlightSetup) -> bool| drawn.iter().filter(|setup| holds(setup)).count() as f64 / 1_500.0;
    assert!((0.16..0.24).contains(&share(|setup| setup.scenario.air.density > 0.0)));
    assert!((0.10..0.19).contains(&share(|setup| setup.scenario.craft.handling == Handling::Thrusters)));
    assert!((0.04..0.11).contains(&share(|setup| setup.first_craft().angle.abs() > 119.0)));
    for setup in &drawn {
        let frame = setup.landing_frame().unwrap();
        assert!(frame.ground().tangle().is_none() && frame.target.width >= 8.0);
        assert!(frame.is_roofed() || setup.traits.landform != Some(LandformKind::Cave));
    }
}

#[test]
fn a_family_is_written_out_whole_and_a_drawn_scenario_gives_its_flight_again() {
    let wilds = builtin("wilds").unwrap();
    assert_eq!(parse("wilds", &to_toml(&wilds.scenario).unwrap()).unwrap().scenario, wilds.scenario);
    for (seed, setup) in (0..).zip(setups(&wilds, 30)) {
        let again = FlightSampler::new(Scenario::clone(&setup.scenario)).unwrap().showcase(seed).unwrap();
        assert_eq!(
            (again.first_craft(), again.world().flat_ground()),
            (setup.first_craft(), setup.world().flat_ground())
        );
    }
}

#[test]
fn a_mix_draws_its_members_by_weight() {
    let mix = parse("mix", "[[mix]]\nscenario = 'needle'\nweight = 3\n[[mix]]\nscenario = 'spin'").unwrap();
    let needles = setups(&mix, 800).iter().filter(|setup| setup.scenario.name == "needle").count();
    assert!((560..640).contains(&needles), "{needles}");
}

#[test]
fn a_range_the_wrong_way_round_or_out_of_bounds_is_refused_by_its_key() {
    for (text, key) in [
        ("world.gravity = [4, 1]", "world.gravity"),
        ("craft.mass = [-1, 500]", "craft.mass"),
        ("terrain.pads = [{ x = [50, -50] }]", "terrain.pads.x"),
        ("terrain.landforms = [{ kind = 'crater', width = [400, 200], depth = 90 }]", "terrain.landforms"),
        ("[[sometimes]]\nname = 'a'\nchance = 0.5\nair.wind = [9, 1]", "sometimes.air.wind"),
        ("[[sometimes]]\nname = 'a'\nchance = 0.5\nair.winds = 9", "did you mean `air.wind`"),
    ] {
        let error = parse("test", text).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
}

#[test]
fn the_route_leads_from_every_wild_start_to_its_pad_without_touching_rock() {
    for (seed, setup) in setups(&builtin("wilds").unwrap(), 120).iter().enumerate() {
        let frame = setup.landing_frame().unwrap();
        let path = frame.route_from(frame.start_position());
        assert!(path[path.len() - 1].distance(frame.goal()) <= 1.0, "seed {seed}");
        assert!(
            path.array_windows().all(|&[from, to]| frame.ground().first_hit(from, to).is_none()),
            "seed {seed}"
        );
        let ratio = frame.route_length(path[0]) / path.len() as f64;
        assert!((0.93..1.12).contains(&ratio), "seed {seed}: {ratio}");
    }
}

#[test]
fn a_map_grows_with_the_logarithm_of_its_ground_and_is_as_fine_near_its_goal() {
    let map = |half_m: f64, points: u32| {
        let at = |index| point(half_m * (2.0 * f64::from(index) / f64::from(points) - 1.0), 0.0);
        FlowField::toward(&Ground::new((0..=points).map(at).collect(), Vec::new()), point(0.0, 1.5))
    };
    let (small, large) = (map(1e3, 10), map(1e5, 100_000));
    assert!(large.node_count() < 4 * small.node_count());
    for map in [small, large] {
        let reading = map.read(point(133.0, 40.0));
        assert!((reading.clearance - 41.5).abs() < 1e-3 && reading.away_y == 1.0 && reading.way_x < -120.0);
    }
}

#[test]
fn a_crash_into_a_wall_or_a_roof_says_so_and_keeps_its_cause() {
    let cave = "terrain = { points = [[-200, 0], [100, 0], [100, 50], [0, 50], [0, 90], [200, 90]], pads = [{ x = -100 }] }";
    for (start, struck) in [
        ("vx = 30", Some(Obstacle::Mountainside)),
        ("vx = 0, vy = 30", Some(Obstacle::Roof)),
        ("vx = 0", None),
    ] {
        let setup = parse("cave", &format!("start = {{ x = 50, y = 25, {start} }}\n{cave}"))
            .unwrap()
            .showcase(0)
            .unwrap();
        let ending = crate::sim::craft::commands::Script::default().fly(&setup.into(), 0).ending;
        assert_eq!(
            (ending.outcome.cause().map(|cause| cause.name()), ending.struck),
            (Some("too_fast"), struck)
        );
    }
}
