//! Pods: where they begin, and how they are hooked, set down and broken.

use super::outcome::{Cause, Outcome};
use crate::math::geometry::{Point, point};
use crate::math::random::Random;
use crate::scenario::{Draw, PodSpec, ValidationError};
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{TICK_S, advance_point};
use crate::sim::flat::flight::FlatFlight;
use crate::sim::recording::timeline::{Event, EventKind};
use crate::sim::terrain::contact::sweep_disc;
use crate::sim::terrain::ground::Ground;

/// Rock meets a pod as a disc of this radius.
pub const POD_RADIUS_M: f64 = 1.0;
/// A pod hooks on only while the craft passes it more slowly than this, in m/s.
pub const HOOKING_SPEED: f64 = 4.0;
/// Coulomb's coefficient, so a pod rests on slopes of up to 45°.
const FRICTION: f64 = 1.0;
/// A pod that slides into a corner has met this many faces of rock.
const MOST_CONTACTS: usize = 3;
/// A knock or a tug that is slower than this, in m/s, is no event.
const AUDIBLE: f64 = 0.2;
/// A pod's `y` may be this far under the ground that it means.
const TOLERANCE_M: f64 = 2.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pod {
    /// While it is hooked on and not resting, these two are in the flight's `Load` instead.
    pub at: Point,
    pub velocity: Point,
    pub mass: f64,
    pub rope: f64,
    pub max_speed: f64,
    pub state: PodState,
    /// It has been let go, and the craft has not yet left the reach of its rope.
    pub is_let_go: bool,
    /// No stage wants it any more, so it stays where it was set down.
    pub is_delivered: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PodState {
    #[default]
    Resting,
    Moving,
    Broken,
}

impl Pod {
    /// `index` is only for messages.
    pub fn drawn(
        index: usize,
        spec: &PodSpec,
        ground: &Ground,
        x: f64,
        random: &mut Random,
    ) -> Result<Self, ValidationError> {
        let refuse =
            |key: &str, problem: String| ValidationError::new(&format!("pod[{index}].{key}"), problem);
        let floors = ground.floors(x);
        let gap = |floor: &f64| spec.y.map_or(*floor, |y| (floor - y).abs());
        let Some(floor) = floors.iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b))) else {
            let ends = ground.bounds();
            return Err(refuse(
                "x",
                format!("is {x:.1}, off the ground, which runs from {} to {}", ends.min.x, ends.max.x),
            ));
        };
        if let Some(y) = spec.y.filter(|&y| ground.is_rock(point(x, y)) && (y - floor).abs() > TOLERANCE_M) {
            let problem = format!(
                "puts pod {} inside the rock at ({x:.1}, {y:.1}): the nearest ground there is at y = {floor:.1}",
                index + 1
            );
            return Err(refuse("y", problem));
        }
        // On a slope or in a notch, its centre has to be higher than its radius.
        let mut places = (0..60).map(|step| point(x, floor + POD_RADIUS_M + 0.05 * f64::from(step)));
        let has_room =
            |at: &Point| !ground.is_rock(*at) && ground.nearest(*at).0.distance(*at) > POD_RADIUS_M - 1e-6;
        let Some(at) = places.find(has_room) else {
            let problem = format!(
                "puts pod {} in the rock at ({x:.1}, {floor:.1}), where it has no room to rest: move it",
                index + 1
            );
            return Err(refuse("x", problem));
        };
        let (mass, rope) = (spec.mass.sample(random), spec.rope.sample(random));
        Ok(Self { at, mass, rope, max_speed: spec.max_speed, ..Self::default() })
    }

    /// What puts it in the same place again.
    pub fn spec(&self) -> PodSpec {
        let [x, mass, rope] = [self.at.x, self.mass, self.rope].map(Draw::Fixed);
        PodSpec { x, y: Some(self.bottom().y), mass, rope, max_speed: self.max_speed }
    }

    pub fn bottom(&self) -> Point {
        self.at - Point::Y * POD_RADIUS_M
    }

    /// The index of the pad that it rests on.
    pub fn pad(&self, ground: &Ground) -> Option<usize> {
        ground.pad_bearing(self.bottom()).filter(|_| self.state == PodState::Resting)
    }

    /// Moves it toward a place at its velocity, sliding along any rock. Returns the speed at which it met that.
    fn slide(&mut self, ground: &Ground, mut to: Point) -> Option<f64> {
        let mut impact = None;
        self.state = PodState::Moving;
        for _ in 0..MOST_CONTACTS {
            let Some((fraction, normal)) = sweep_disc(ground, [self.at, to], POD_RADIUS_M) else {
                self.at = to;
                break;
            };
            self.at = self.at.lerp(to, fraction);
            if *impact.get_or_insert(self.velocity.length()) > self.max_speed {
                (self.state, self.velocity) = (PodState::Broken, Point::ZERO);
                break;
            }
            let along = self.velocity.reject_from_normalized(normal);
            let grip = FRICTION * (-self.velocity.dot(normal)).max(0.0);
            let kept = (1.0 - grip / along.length().max(1e-12)).max(0.0);
            self.velocity = along * kept;
            to = self.at + (to - self.at).reject_from_normalized(normal) * kept;
            if kept == 0.0 && normal.x.abs() < FRICTION * normal.y {
                self.state = PodState::Resting;
                break;
            }
        }
        impact
    }
}

/// All of a flight's pods. The craft carries one at a time.
#[derive(Debug, Clone, Default)]
pub struct Pods {
    list: Vec<Pod>,
    pub hooked: Option<usize>,
}

impl Pods {
    pub fn new(pods: &[Pod]) -> Self {
        Self { list: pods.to_vec(), hooked: None }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// A pod as it is now.
    pub fn get(&self, index: usize, flight: &FlatFlight) -> Pod {
        let (pod, load) = (self.list[index], &flight.now.load);
        if self.hooked != Some(index) || pod.state != PodState::Moving {
            return pod;
        }
        Pod { at: flight.load_place(&flight.now), velocity: point(load.vx.into(), load.vy.into()), ..pod }
    }

    #[cfg(test)]
    pub fn lift_for_test(&mut self) {
        self.list.iter_mut().for_each(|pod| pod.state = PodState::Moving);
    }

    /// Whether any is falling or sliding by itself.
    pub fn has_loose(&self) -> bool {
        (0..self.list.len())
            .any(|index| self.list[index].state == PodState::Moving && self.hooked != Some(index))
    }

    /// How far the craft can move without coming into or out of the reach of a pod's rope.
    pub(super) fn leeway_m(&self, at: Point) -> f64 {
        let free = self
            .list
            .iter()
            .enumerate()
            .filter(|(index, pod)| !pod.is_delivered && self.hooked != Some(*index));
        let gap = |(_, pod): (usize, &Pod)| match pod.at.distance(at) - pod.rope {
            outside if pod.is_let_go => -outside,
            _ if self.hooked.is_some() => f64::INFINITY,
            outside => outside,
        };
        free.map(gap).fold(f64::INFINITY, f64::min)
    }

    /// Their part of the tick that has just moved the craft. Returns the flight's outcome if a pod has ended it.
    pub fn step(&mut self, flight: &mut FlatFlight, events: &mut Vec<Event>) -> Option<Outcome> {
        let ticks = f64::from(flight.now.craft.ticks);
        let mut outcome = None;
        for index in 0..self.list.len() {
            let impact = match self.list[index].state {
                _ if self.hooked == Some(index) => self.follow_rope(index, flight, events),
                PodState::Moving => {
                    let (pod, world) = (&mut self.list[index], &flight.frame.world);
                    let to;
                    (to, pod.velocity) = advance_point(pod.at, pod.velocity, Point::NEG_Y * world.gravity);
                    pod.slide(&world.ground, to)
                }
                PodState::Resting | PodState::Broken => continue,
            };
            let pod = self.get(index, flight);
            if pod.state == PodState::Broken {
                events.push(Event::new(EventKind::PodBroken, ticks, pod.at));
                outcome = Some(Outcome::Crashed(Cause::PodBroken));
            } else if impact.is_some_and(|speed| speed > AUDIBLE && pod.state == PodState::Resting) {
                events.push(Event::new(EventKind::SetDown, ticks, pod.at));
            } else if self.hooked != Some(index) && pod.at.y < flight.frame.ground().bounds().min.y {
                outcome = outcome.or(Some(Outcome::Lost));
            }
        }
        outcome
    }

    /// Sweeps the hooked pod to where the tick has brought the load, and puts the load where the pod has got to.
    fn follow_rope(&mut self, index: usize, flight: &mut FlatFlight, events: &mut Vec<Event>) -> Option<f64> {
        let pod = &mut self.list[index];
        let (before, now) = (flight.before.load, flight.now.load);
        let [was_m, is_m] = [before, now].map(|load| point(load.x.into(), load.y.into()).length());
        let (to, velocity) = (flight.load_place(&flight.now), point(now.vx.into(), now.vy.into()));
        if is_m > pod.rope - 1e-3 && is_m - was_m > AUDIBLE * TICK_S {
            events.push(Event::new(EventKind::RopeTaut, flight.now.craft.ticks.into(), to));
        }
        if flight.now.is_load_clear(&flight.load_air) {
            return None;
        }
        if pod.state == PodState::Moving {
            pod.at = flight.load_place(&flight.before);
        }
        pod.velocity = velocity;
        let impact = pod.slide(flight.frame.ground(), to);
        if impact.is_some() {
            flight.place_load(pod.at);
            [flight.now.load.vx, flight.now.load.vy] = pod.velocity.as_vec2().to_array();
        }
        flight.now.load.falls = (pod.state == PodState::Moving).into();
        flight.load_air = flight.frame.clear_air(&flight.now.load_as_craft());
        impact
    }

    /// Lets the pod go if the pilot asks, and otherwise hooks one that is in reach, the `wanted` before any other.
    pub fn work_hook(
        &mut self,
        flight: &mut FlatFlight,
        begins_using: bool,
        wanted: Option<usize>,
    ) -> Option<Event> {
        let craft = flight.craft();
        for pod in &mut self.list {
            pod.is_let_go &= !begins_using && pod.at.distance(craft.position()) <= pod.rope;
        }
        if let Some(index) = self.hooked {
            return begins_using.then(|| {
                self.let_go(flight);
                Event::new(EventKind::LetGo, craft.ticks, self.list[index].at)
            });
        }
        let is_in_reach = |&index: &usize| {
            let pod = &self.list[index];
            !pod.is_let_go
                && !pod.is_delivered
                && pod.at.distance(craft.position()) <= pod.rope
                && pod.velocity.distance(craft.velocity()) < HOOKING_SPEED
                && flight.frame.ground().first_hit(craft.position(), pod.at).is_none()
        };
        let index = wanted.into_iter().chain(0..self.list.len()).find(is_in_reach)?;
        let Pod { at, velocity, mass, rope, state, .. } = self.list[index];
        let (offset, falls) = (at - craft.position(), (state == PodState::Moving).into());
        let load = Load { x: offset.x, y: offset.y, vx: velocity.x, vy: velocity.y, mass, rope, falls };
        (flight.now.load, flight.load_air) = (load.map(|value| value as f32), Default::default());
        self.hooked = Some(index);
        Some(Event::new(EventKind::Hooked, craft.ticks, at))
    }

    fn let_go(&mut self, flight: &mut FlatFlight) {
        if let Some(index) = self.hooked {
            self.list[index] = Pod { is_let_go: true, ..self.get(index, flight) };
            (self.hooked, flight.now.load) = (None, Load::default());
        }
    }

    /// Unhooks a pod whose last stage is done, for good.
    pub fn deliver(&mut self, index: usize, flight: &mut FlatFlight) {
        if self.hooked == Some(index) {
            self.let_go(flight);
        }
        self.list[index].is_delivered = true;
    }
}
