//! The little that is kept of each flight of a crowd.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::math::geometry::Point;
use crate::scenario::Scenario;
use crate::sim::craft::tick::TICK_S;
use crate::sim::mission::outcome::Ending;
use crate::sim::recording::Recording;
use crate::sim::recording::timeline::Role;
use crate::train::ghosts::{Ghost, Ghosts, PodSample, Sample, shown_outcome};

pub struct Summary {
    pub scenario_name: String,
    pub seed: u64,
    pub episode: Option<u64>,
    /// Its `stages_left` are those of the whole mission.
    pub ending: Ending,
    pub cost: f64,
    pub assisted: bool,
    /// These are hashes: of what `physics_of` keeps, of the ground's outline, and of both with the start.
    pub physics: u64,
    pub ground: u64,
    pub start: u64,
    /// The ghost is measured from here.
    pub origin: Point,
    pub ghost: Ghost,
    /// It is the finest interval times a power of two, so that any ghost can be thinned to any other's.
    pub ticks_per_sample: u32,
}

/// A scenario without the keys that change no flight.
pub(super) fn physics_of(scenario: &Scenario) -> serde_json::Value {
    let bare = Scenario {
        name: String::new(),
        description: String::new(),
        medals: None,
        objective: None,
        ..scenario.clone()
    };
    serde_json::to_value(bare).unwrap_or_default()
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn hash_of_points(points: impl Iterator<Item = Point>) -> u64 {
    hash_of(points.map(|at| at.to_array().map(f64::to_bits)).collect::<Vec<_>>())
}

impl Summary {
    pub(super) fn of(flight: &Recording, crowd_size: usize) -> Self {
        let finest = Ghosts::ticks_per_sample(0, 1);
        let needed = Ghosts::ticks_per_sample(flight.log.last.ticks as u32, crowd_size);
        let ticks_per_sample = finest * needed.div_ceil(finest).next_power_of_two();
        let physics = hash_of(physics_of(&flight.scenario));
        let ground = hash_of_points(flight.world.outline());
        let first = flight.log.frames[0].craft;
        let places = [first.position(), first.velocity(), Point::new(first.angle, first.spin)];
        let start = hash_of_points(places.into_iter().chain(flight.pods.iter().map(|pod| pod.at)));
        let stages_left =
            flight.scenario.stages.len().saturating_sub(flight.log.timeline.stages_done(f64::MAX));
        let ending = Ending { stages_left, ..flight.ending };
        let origin = landing_pad(flight);
        Self {
            scenario_name: flight.scenario.name.clone(),
            seed: flight.seed,
            episode: flight.episode,
            ending,
            cost: flight.cost(),
            assisted: flight.assisted,
            physics,
            ground,
            start: hash_of([physics, ground, start]),
            origin,
            ghost: Ghost {
                outcome: shown_outcome(&ending),
                ..recorded_ghost(flight, origin, ticks_per_sample)
            },
            ticks_per_sample,
        }
    }

    /// Its ghost, moved by `shift` and sampled every so many ticks, which are a multiple of its own.
    pub fn thinned_ghost(&self, shift: Point, ticks_per_sample: u32) -> Ghost {
        let (ghost, shift) = (&self.ghost, shift.as_vec2());
        let last = ghost.path.len() - 1;
        let kept = || (0..last).step_by((ticks_per_sample / self.ticks_per_sample) as usize).chain([last]);
        let moved = |sample: Sample| Sample { x: sample.x + shift.x, y: sample.y + shift.y, ..sample };
        Ghost {
            path: kept().map(|index| moved(ghost.path[index])).collect(),
            pod: kept().filter_map(|index| ghost.pod_at(index).copied()).collect(),
            ..*ghost
        }
    }
}

/// The centre of the pad nearest to a flight's end, or on a round world the origin.
pub fn landing_pad(flight: &Recording) -> Point {
    let pad = flight.world.flat_ground().and_then(|ground| ground.nearest_pad(flight.ending.craft.x));
    pad.map_or(Point::ZERO, |pad| pad.centre)
}

/// Its fitness is the flight's score.
pub fn recorded_ghost(flight: &Recording, origin: Point, ticks_per_sample: u32) -> Ghost {
    let times = (0..)
        .map(|index| f64::from(index * ticks_per_sample) * TICK_S)
        .take_while(|&time_s| time_s < flight.duration_s());
    let crafts: Vec<_> =
        times.chain([flight.duration_s()]).map(|time_s| flight.log.craft_at(time_s)).collect();
    let pods = || flight.log.timeline.tracks.iter().filter(|track| track.role == Role::Pod);
    let mut last_hooked = None;
    let pod = crafts.iter().filter_map(|craft| {
        last_hooked = pods().find(|track| track.pose_at(craft.ticks).loaded > 0.0).or(last_hooked);
        let pod = last_hooked?.pose_at(craft.ticks);
        Some(PodSample::new(pod.at - craft.position(), (pod.loaded > 0.0).then_some(pod.loaded)))
    });
    Ghost {
        path: crafts.iter().map(|craft| Sample::of(&craft.seen_from(origin), glam::Vec2::ZERO)).collect(),
        pod: pod.collect(),
        outcome: shown_outcome(&flight.ending),
        duration_s: flight.duration_s() as f32,
        fitness: flight.score.total() as f32,
        generation: 0,
        founder: None,
    }
}
