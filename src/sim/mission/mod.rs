//! How far a flight has got: its stages, where it stands, what it carries and where it is bound.

pub mod itinerary;
pub mod outcome;
pub mod pods;
pub mod stages;
pub mod stand;
pub mod stations;

#[cfg(test)]
pub mod tests;

use itinerary::{Task, Waypoint};
use pods::{PodState, Pods};
use stand::Stand;
use stations::Stations;

use super::craft::shape::UNDER;
use super::flat::flight::{FlatFlight, Leeway};
use super::recording::timeline::{EntityState, Pose, Role};
use super::setup::{Destination, FlightSetup};
use crate::math::geometry::Point;
use crate::scenario::Scenario;

/// The state of a mission, in either geometry. Round worlds have no pods and no stations.
#[derive(Debug, Clone, Default)]
pub struct Mission {
    pub stages_done: usize,
    /// Where the craft stands, while it does.
    pub stand: Option<Stand>,
    /// Where it stood, until it is clear of that place.
    pub(super) just_left: Option<Stand>,
    /// How long it has stood with nothing coming aboard and no more thrust than before.
    pub(super) idle_ticks: u32,
    /// Whether `use` was held in the last tick.
    pub(super) is_using: bool,
    pub pods: Pods,
    pub stations: Stations,
    /// The present destination, once it is no longer the setup's.
    pub(super) destination: Option<Destination>,
    pub(super) waypoints_passed: usize,
}

impl Mission {
    pub fn new(setup: &FlightSetup) -> Self {
        let Some(frame) = setup.flat_frame() else { return Self::default() };
        let on_pad = || Stand { is_armed: true, ..Stand::on_feet(0, Point::ZERO, Point::Y) };
        Self {
            stand: setup
                .scenario
                .start
                .pad
                .as_ref()
                .map(|_| Stand { offset: setup.first_craft().position(), ..on_pad() }),
            pods: Pods::new(&setup.pods),
            stations: Stations::new(&setup.scenario, frame.ground()),
            ..Self::default()
        }
    }

    /// Whether the craft stands, or has hardly left the ground.
    pub fn is_on_ground(&self) -> bool {
        self.stand.is_some() || self.just_left.is_some()
    }

    /// The index of the pad of flat ground that the craft stands on.
    pub(super) fn pad(&self, flight: &FlatFlight) -> Option<usize> {
        flight.frame.ground().pad_bearing(self.stand?.offset + UNDER)
    }

    /// The pod of the present stage, or else of the next that has one.
    pub fn wanted_pod(&self, scenario: &Scenario) -> Option<usize> {
        scenario.stages.iter().skip(self.stages_done).find_map(|stage| stage.pod())
    }

    pub fn carries_unwanted_pod(&self, scenario: &Scenario) -> bool {
        self.pods.hooked.is_some() && self.pods.hooked != self.wanted_pod(scenario)
    }

    /// Finds the present waypoint, and how far the craft can fly before anything may happen.
    pub(super) fn look_ahead(&mut self, setup: &FlightSetup, flight: &mut FlatFlight) {
        let (stage, at) = (setup.scenario.stages.get(self.stages_done), flight.craft().position());
        let ground = flight.frame.ground();
        let pod = stage.and_then(|stage| stage.pod()).map(|index| (index, self.pods.get(index, flight)));
        let first = setup.itinerary.passed(self.stages_done, 0);
        let steps_done = match (pod, setup.itinerary.0.get(first + 1)) {
            (Some((_, pod)), Some((_, delivery)))
                if pod.state == PodState::Resting && delivery.pad.bears(pod.bottom()) =>
            {
                2
            }
            (Some((index, _)), _) => usize::from(self.pods.hooked == Some(index)),
            (None, _) => 0,
        };
        self.waypoints_passed = setup.itinerary.passed(self.stages_done, steps_done);

        let present = self.destination.as_ref().map_or(&flight.frame, |destination| &destination.frame);
        let nominal = setup.itinerary.0[self.waypoints_passed].1;
        let waypoint = match (nominal.task, pod) {
            (Task::Pass(posts), _) => Waypoint::passing(posts, at, ground),
            (Task::Fetch, Some((_, pod))) if pod.state == PodState::Resting => Waypoint::fetching(&pod),
            // A map for each place that a falling pod passes would cost too much.
            (Task::Fetch, Some(_)) => present.waypoint(),
            _ => nominal,
        };
        if waypoint != present.waypoint() {
            self.destination = Some(Destination::on_flat_ground(present.on_to(waypoint, &flight.now.craft)));
        }

        let (stage_m, slower) = stage.map_or((f64::INFINITY, None), |stage| stages::leeway(stage, flight));
        let craft = &flight.now.craft;
        // Both leave more than `f32` can round.
        let radius = (stage_m.min(self.pods.leeway_m(at)) * 0.999
            - 0.01
            - 1e-6 * f64::from(craft.x.abs() + craft.y.abs()))
        .max(0.0);
        let slowest_squared = slower.map_or(-1.0, |limit| 1.001 * limit * limit) as f32;
        flight.leeway =
            Leeway { x: craft.x, y: craft.y, radius_squared: (radius * radius) as f32, slowest_squared };
    }

    pub(super) fn entities(&self, flight: &FlatFlight, mut visit: impl FnMut(EntityState)) {
        let ticks = flight.now.craft.ticks.into();
        for index in 0..self.pods.len() {
            let pod = self.pods.get(index, flight);
            let pose = Pose {
                ticks,
                at: pod.at,
                velocity: pod.velocity,
                health: (pod.state != PodState::Broken).into(),
                loaded: if self.pods.hooked == Some(index) { pod.rope } else { 0.0 },
                ..Pose::default()
            };
            visit(EntityState { role: Role::Pod, index, pose });
        }
        self.stations.entities(ticks, visit);
    }
}
