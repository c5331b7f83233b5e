use std::sync::Arc;

use super::policies::network::{Network, Wiring};
use super::senses::Sense;
use super::{Controller, Pilot, PilotSpec, Policy};
use crate::choice::Choice;
use crate::math::geometry::{Point, point};
use crate::math::random::{Purpose, Random};
use crate::math::real::{Real, tanh_pade};
use crate::scenario::Handling;
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::episode::Episode;
use crate::sim::geometry::Geometry;
use crate::store::scenario::{builtin, parse};
use crate::train::config::RunConfig;
use crate::train::config::settings::{Preset, Request};

/// A craft 41.5 m over a slope of 3 in 4, and 200 m over its pad. `side` of -1 gives its mirror image.
fn flight(side: f64) -> Episode {
    let mut points = [[-500.0, 0.0], [10.0, 0.0], [330.0, 240.0], [500.0, 240.0]].map(|[x, y]| [side * x, y]);
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let text = format!(
        "world.gravity = 1\nair = {{ density = 0.01, wind = {} }}\n\
         start = {{ x = {}, y = 201.5, vx = {}, vy = -3, angle = {} }}\n\
         terrain = {{ points = {points:?}, pads = [{{ x = 0 }}] }}",
        side * 10.0,
        side * (10.0 + 160.0 / 0.75),
        side * 4.0,
        side * 30.0,
    );
    let mut episode = Episode::new(Arc::new(parse("slope", &text).unwrap().showcase(0).unwrap()));
    let Geometry::Flat(flight) = &mut episode.geometry else { panic!("the ground is flat") };
    (flight.now.craft.spin, flight.now.craft.valve, flight.now.craft.fuel_used) =
        (side as f32 * 15.0, 0.25, 1_000.0);
    episode
}

fn network_of_all_senses(wiring: Wiring) -> (Network, Vec<f32>) {
    let mut senses = Sense::ALL.to_vec();
    senses.sort_by_key(|sense| sense.is_sided());
    let network =
        Network::new(senses, &[6, 4], Channel::steering(Handling::Thrusters).to_vec(), wiring).unwrap();
    let mut random = Random::stream(5, Purpose::Breeding, 0, 0);
    let genes = (0..network.gene_count()).map(|_| random.range(-0.2, 0.2) as f32).collect();
    (network, genes)
}

/// The commands, and the value of every neuron.
fn decide((network, genes): &(Network, Vec<f32>), episode: &Episode) -> (Commands, Vec<f32>) {
    let spec = PilotSpec { policy: Policy::Network(network.clone()), decide_every: 1 };
    let mut controller = Controller::new(Arc::new(Pilot { spec, genes: genes.clone() }), &episode.setup);
    (controller.commands(episode), controller.neurons)
}

fn rooted(way: Point) -> Point {
    way / (100.0 * (way.length() + 1.0)).sqrt()
}

#[test]
fn each_sense_reads_its_stated_value() {
    use Sense::*;
    let pilot = network_of_all_senses(Wiring::Plain);
    let (length, speed, across) = (201.5, (2.0f64 * 201.5).sqrt(), 10.0 + 160.0 / 0.75);
    let (sin, cos) = (0.5, 0.75f64.sqrt());
    // With the least braking, 0.9 m/s², it wants to cross at 14.1 m/s, and to sink 200 m in 38.7 s.
    let wanted_vx = 7.2 - (1.8f64 * across + 7.2 * 7.2).sqrt();
    let time_s = -wanted_vx / 0.9 + 24.0 * across / (across + 20.0) + 1.0;
    let (x, y): (f64, f64) = (wanted_vx - 4.0, 3.0 - 200.0 / time_s);
    let scale = 3.0 / (x.hypot(y) + 12.0);
    let near = |clearance: f64| (1.0 - clearance / 70.0).powi(2);
    let ray = |degrees: f64| {
        let range = 33.2 / (0.6 * degrees.to_radians().sin() - 0.8 * degrees.to_radians().cos());
        if range > 0.0 { (1.0 - range / 150.0).max(0.0).powi(2) } else { 0.0 }
    };
    let [here, ahead] = [point(across, 200.0), point(across + 14.0, 189.5)].map(|offset| {
        let reading = flight(1.0).setup.landing_frame().unwrap().flow_field().read(offset);
        point(reading.way_x.into(), reading.way_y.into())
    });
    // With 1 m/s² of braking, a closing speed c needs c + c² / 2 metres.
    let threats = (0..12).map(|ray_number| {
        let way = crate::math::vectors::heading(30.0 * f64::from(ray_number));
        let (range, closing) = (33.2 / way.dot(point(0.6, -0.8)), way.dot(point(4.0, -3.0)).max(0.0));
        if (0.0..150.0).contains(&range) {
            way * (closing + closing * closing / 2.0) / (range + 1.0)
        } else {
            Point::ZERO
        }
    });
    for (&sense, read) in pilot.0.senses().iter().zip(decide(&pilot, &flight(1.0)).1) {
        let expected = match sense {
            PadAcross => -2.0 * (across / length).sqrt(),
            PadBelow => 2.0 * (200.0 / length).sqrt(),
            Drift => 8.0 / speed,
            Climb => -6.0 / speed,
            Sin => sin,
            Cos => cos,
            PadAcrossFine => -1.0,
            DriftFine => 0.8,
            ClimbFine => -0.6,
            GroundNear => 0.0,
            Spin => 0.5,
            Wind => 10.0 / speed,
            Valve => 0.25,
            Fuel => 0.9,
            LackAlong => scale * (x * sin + y * cos),
            LackAcross => scale * (x * cos - y * sin),
            Y500 => 0.403,
            Vy20 => -0.15,
            Vx20 => 0.2,
            Ray100 => 0.415,
            Normal100 => 0.8,
            // At 14 t it has 3.21 m/s², so gravity is the lesser of its two ways to stop.
            DriftBraking => 4.0 / 200f64.sqrt(),
            ClimbBraking => -3.0 / 200f64.sqrt(),
            Weight => 2.0 * 14.0 / 45.0 - 1.0,
            Braking | EngineLag | Thrusters => 0.0,
            TurnRate => -0.25,
            AirPush => 5.0 * 0.1 * 6.0 * 6f64.hypot(3.0) / 14_000.0,
            BeaconAcross => -across / (100.0 * (across.hypot(200.0) + 1.0)).sqrt(),
            BeaconUp => -200.0 / (100.0 * (across.hypot(200.0) + 1.0)).sqrt(),
            BeaconAcrossFine | BeaconUpFine => -1.0,
            Ray0 | Ray30 | Ray30Side => 0.0,
            Ray180 => ray(180.0),
            Ray60 | Ray60Side => ray(60.0) / 2.0,
            Ray90 | Ray90Side => ray(90.0) / 2.0,
            Ray120 | Ray120Side => ray(120.0) / 2.0,
            Ray150 => (ray(150.0) + ray(210.0)) / 2.0,
            Ray150Side => (ray(150.0) - ray(210.0)) / 2.0,
            RouteAcrossFine => -1.0,
            RockNear => near(33.2),
            RockAcross => -0.6 * near(33.2),
            RockUp => 0.8 * near(33.2),
            // In 3.5 s it would be 14 m across and 10.5 m down, which is 16.8 m nearer the slope.
            RockAheadNear => near(16.4),
            RockAheadAcross => -0.6 * near(16.4),
            RockAheadUp => 0.8 * near(16.4),
            // The way bends from the slope, so it is taken from the map, which the next test holds to a straight line.
            RouteAcross => rooted(here).x,
            RouteUp => rooted(here).y,
            RouteUpFine => (here.y / 12.0).clamp(-1.0, 1.0),
            RouteAheadAcross => rooted(ahead).x,
            RouteAheadUp => rooted(ahead).y,
            Threat => threats.clone().map(Point::length).fold(0.0, f64::max),
            ThreatAcross => 0.4 * threats.clone().sum::<Point>().x,
            ThreatUp => 0.4 * threats.clone().sum::<Point>().y,
            BeaconSeen => 1.0,
            WeakGravity | WeakAlong | WeakAcross => 0.0,
            ValveNow => 0.25,
            TurnNow => 15.0 / 45.0,
            TurretNear | TurretAcross | TurretUp | TurretAims | Turret2Near | Turret2Across | Turret2Up => {
                0.0
            }
            Turret2Aims | ShotDanger | ShotSoon | ShotAcross | ShotUp | HullLost | OnTarget => 0.0,
            Loaded1 | Loaded2 | Loaded3 => 0.0,
            Fetching | Hovering | Laden | PodMass | Rope | PodAcross | PodSlack | PodDrift | PodClimb => 0.0,
            PodRockNear | PodRockAcross | PodRouteAcross | PodRouteUp => 0.0,
        };
        assert!((f64::from(read) - expected).abs() < 1e-4, "{sense:?} reads {read}, not {expected}");
    }
}

#[test]
fn under_open_sky_the_route_leads_nearly_straight_to_the_pad() {
    let text = "world.gravity = 1\nstart = { x = 60, y = 301.5, vx = 4, vy = -3 }\n\
                terrain = { points = [[-500, 0], [400, 0], [500, 400]], pads = [{ x = 0 }] }";
    let episode = Episode::new(Arc::new(parse("open", text).unwrap().showcase(0).unwrap()));
    let pilot = network_of_all_senses(Wiring::Plain);
    let inputs = decide(&pilot, &episode).1;
    let read =
        |wanted| f64::from(inputs[pilot.0.senses().iter().position(|&sense| sense == wanted).unwrap()]);
    let here = point(read(Sense::RouteAcross), read(Sense::RouteUp));
    let ahead = point(read(Sense::RouteAheadAcross), read(Sense::RouteAheadUp));
    // The route bends a little, to come at the pad from above.
    for (way, straight) in [(here, point(-60.0, -300.0)), (ahead, point(-74.0, -289.5))] {
        assert!((way.length() / rooted(straight).length() - 1.0).abs() < 0.03, "{way}");
        assert!(way.angle_to(straight).abs() < 10f64.to_radians(), "{way}");
    }
    assert!(ahead.x < here.x, "{ahead}");
    assert_eq!(read(Sense::RouteUpFine), -1.0);
}

#[test]
fn a_pod_on_the_rope_is_sensed_and_counts_in_the_weight() {
    use Sense::*;
    let text = "start = { x = 6, y = 9, vx = -1, vy = 0 }\npod = [{ x = 0, rope = 12 }]\n\
                terrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 5, width = 8 }] }\n\
                stage = [{ deliver = 1 }]";
    let mut episode = Episode::new(Arc::new(parse("pod", text).unwrap().showcase(0).unwrap()));
    episode.step(Commands::default());
    let pilot = network_of_all_senses(Wiring::Plain);
    let inputs = decide(&pilot, &episode).1;
    let near = 1.0 - 1.0 / 15.0;
    let expected = [
        (Laden, 1.0),
        (PodMass, 0.5),
        (Rope, 0.8),
        (PodAcross, -1.0),
        (PodSlack, 1.0 / 3.0),
        (PodDrift, 0.25),
        (PodClimb, 0.0),
        (PodRockNear, near),
        (PodRockAcross, 0.0),
        (PodRouteAcross, 5.0 / 12.0),
        (PodRouteUp, 0.5 / 12.0),
        (Weight, 2.0 * 1.625 * 18.0 / 45.0 - 1.0),
    ];
    for (wanted, value) in expected {
        let read = inputs[pilot.0.senses().iter().position(|&sense| sense == wanted).unwrap()];
        assert!((read - value).abs() < 0.02, "{wanted:?} reads {read}, not {value}");
    }
}

#[test]
fn the_senses_of_weak_gravity_fade_in() {
    use Sense::*;
    let episode =
        Episode::new(Arc::new(parse("moon", "world.gravity = 0.125").unwrap().showcase(0).unwrap()));
    let pilot = network_of_all_senses(Wiring::Plain);
    let inputs = decide(&pilot, &episode).1;
    let read = |wanted| inputs[pilot.0.senses().iter().position(|&sense| sense == wanted).unwrap()];
    let whole = [1.0, read(LackAlong), read(LackAcross)];
    assert!(
        !whole.contains(&0.0)
            && [WeakGravity, WeakAlong, WeakAcross].map(read) == whole.map(|own| 0.75 * own)
    );
}

#[test]
fn the_senses_for_the_last_metres_come_into_range() {
    let (pilot, mut episode) = (network_of_all_senses(Wiring::Plain), flight(1.0));
    let Geometry::Flat(flight) = &mut episode.geometry else { panic!("the ground is flat") };
    (flight.now.craft.x, flight.now.craft.y) = (5.0, 20.15 / 4.0);
    let inputs = decide(&pilot, &episode).1;
    let read = |wanted| inputs[pilot.0.senses().iter().position(|&sense| sense == wanted).unwrap()];
    assert!(
        (read(Sense::PadAcrossFine) + 0.25).abs() < 1e-6 && (read(Sense::GroundNear) - 0.75).abs() < 1e-6
    );
}

#[test]
fn in_a_mirror_each_sense_does_as_it_declares_and_a_mirrored_network_flies_the_other_way() {
    let pilot = network_of_all_senses(Wiring::Mirrored);
    let [(right, seen), (left, mirrored)] = [1.0, -1.0].map(|side| decide(&pilot, &flight(side)));
    for ((sense, seen), mirrored) in pilot.0.senses().iter().zip(seen).zip(mirrored) {
        assert!((mirrored - if sense.is_sided() { -seen } else { seen }).abs() < 1e-3, "{sense:?}");
    }
    for &channel in pilot.0.commands() {
        let (right, left) = (right.channel(channel), left.channel(channel));
        assert!(
            right.abs() > 1e-3 && (left - if channel.is_sided() { -right } else { right }).abs() < 1e-3,
            "{channel:?}"
        );
    }
}

#[test]
fn the_presets_networks_are_unrolled_and_decide_as_any_other_would() {
    let scenario = builtin("scatter").unwrap().scenario;
    for &preset in Preset::ALL {
        let config =
            RunConfig::new(&scenario, &Request { preset: Some(preset), ..Request::default() }).unwrap();
        let Policy::Network(network) = &config.spec.policy else { panic!("{preset:?} has no network") };
        assert!(network.is_unrolled(), "{preset:?}");
        let mut random = Random::stream(6, Purpose::Breeding, 0, 0);
        let genes: Vec<f32> = (0..network.gene_count()).map(|_| random.range(-0.2, 0.2) as f32).collect();
        let neurons = decide(&(network.clone(), genes.clone()), &flight(1.0)).1;
        let all_senses = network_of_all_senses(Wiring::Plain);
        let read = decide(&all_senses, &flight(1.0)).1;
        let value = |sense| read[all_senses.0.senses().iter().position(|other| other == sense).unwrap()];
        let senses: Vec<f32> = network.senses().iter().map(value).collect();
        assert!(neurons.starts_with(&senses) && neurons.ends_with(&network.outputs(&genes, &senses)));
    }
}

#[test]
fn the_weights_that_are_drawn_are_those_that_decide() {
    for &wiring in Wiring::ALL {
        let pilot @ (network, genes) = &network_of_all_senses(wiring);
        let (shape, neurons) = (network.shape(), decide(pilot, &flight(1.0)).1);
        let layer = |layer: usize| &neurons[shape[..layer].iter().sum()..][..shape[layer]];
        for (from, to) in (0..shape.len() - 1).flat_map(|from| (0..shape[from + 1]).map(move |to| (from, to)))
        {
            let weighted = layer(from)
                .iter()
                .enumerate()
                .map(|(index, value)| value * network.weight(genes, from, index, to));
            let sum = network.bias(genes, from, to) + weighted.sum::<f32>();
            let expected = match wiring {
                Wiring::Plain => tanh_pade([sum])[0],
                Wiring::Mirrored if from + 2 < shape.len() => sum.softsign(),
                Wiring::Mirrored => sum.clamp(-1.0, 1.0),
            };
            assert!((layer(from + 1)[to] - expected).abs() < 1e-5, "{wiring:?} layer {from} neuron {to}");
        }
    }
}
