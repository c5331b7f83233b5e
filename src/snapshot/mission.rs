//! A mission on flat ground as it is shown: its things at the start, and where it leads at any moment.

use super::flight::Moment;
use crate::math::geometry::Point;
use crate::math::random::{Purpose, Random};
use crate::scenario::{PodSpec, Scenario, StageSpec};
use crate::sim::craft::shape::UNDER;
use crate::sim::craft::tick::TICK_S;
use crate::sim::mission::pods::{POD_RADIUS_M, Pod};
use crate::sim::mission::stations::{CREW_KG, Stations};
use crate::sim::recording::Recording;
use crate::sim::recording::timeline::{EntityState, EventKind, Pose, Role};
use crate::sim::terrain::ground::{Ground, Pad};

/// What never changes about a pod.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PodFacts {
    pub index: usize,
    pub start: Point,
    pub mass: f64,
    pub rope: f64,
    pub max_speed: f64,
}

/// A mission's things, as the flight begins. A plain flight has at most some names.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub pods: Vec<PodFacts>,
    pub stages: Vec<StageSpec>,
    /// They are in the order of the ground's pads.
    pub pad_names: Vec<Option<String>>,
    /// The pods, depots and shelters.
    pub at_start: Vec<EntityState>,
}

/// What the player is to do next, and where.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target<'a> {
    pub errand: Errand,
    pub at: Point,
    /// A pad's name, or else what kind of thing it is.
    pub name: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Errand {
    Pass,
    Fetch,
    Deliver,
    Rescue,
    Land,
    Approach,
}

impl PodFacts {
    fn new((index, &Pod { at, mass, rope, max_speed, .. }): (usize, &Pod)) -> Self {
        Self { index, start: at, mass, rope, max_speed }
    }

    pub fn of_pods(pods: &[Pod]) -> Vec<Self> {
        pods.iter().enumerate().map(Self::new).collect()
    }

    /// For a picture of no one flight: the pods that have a fixed place, with room to rest there.
    pub fn of_scenario(scenario: &Scenario, ground: &Ground) -> Vec<Self> {
        let place = |(index, spec): (usize, &PodSpec)| {
            let any = &mut Random::stream(0, Purpose::Variety, 0, 0);
            Some(Self::new((index, &Pod::drawn(index, spec, ground, spec.x.middle(), any).ok()?)))
        };
        scenario.pods.iter().enumerate().filter(|(_, spec)| !spec.x.is_range()).filter_map(place).collect()
    }
}

impl Layout {
    pub fn new(scenario: &Scenario, ground: &Ground, pods: Vec<PodFacts>) -> Self {
        let at_rest = |pod: &PodFacts| EntityState {
            role: Role::Pod,
            index: pod.index,
            pose: Pose { at: pod.start, health: 1.0, ..Pose::default() },
        };
        let mut at_start: Vec<EntityState> = pods.iter().map(at_rest).collect();
        Stations::new(scenario, ground).entities(0.0, |entity| at_start.push(entity));
        Self {
            pods,
            stages: scenario.stages.clone(),
            pad_names: scenario.pad_specs().iter().map(|pad| pad.name.clone()).collect(),
            at_start,
        }
    }

    pub fn pod(&self, index: usize) -> Option<&PodFacts> {
        self.pods.iter().find(|pod| pod.index == index)
    }

    /// Whether a landing is not all that is asked for.
    pub fn has_errands(&self) -> bool {
        self.stages.len() > 1 || self.stages.iter().any(|stage| !stage.landed)
    }

    pub fn is_delivered(&self, pod: usize, stages_done: usize) -> bool {
        self.stages.iter().rposition(|stage| stage.pod() == Some(pod)).is_some_and(|last| last < stages_done)
    }

    pub fn pad_name(&self, pad: usize) -> Option<&str> {
        self.pad_names.get(pad)?.as_deref()
    }

    /// The index of the pad that a stage names.
    pub fn pad_of(&self, stage: &StageSpec) -> Option<usize> {
        let name = stage.rescue.as_ref().or(stage.pad.as_ref())?;
        self.pad_names.iter().position(|other| other.as_ref() == Some(name))
    }

    /// Every place that a picture of the whole mission has to hold.
    pub fn places<'a>(&'a self, ground: &'a Ground) -> impl Iterator<Item = Point> + 'a {
        let posts = self.stages.iter().filter_map(|stage| stage.gate).flatten().map(Point::from);
        let pads = self.stages.iter().filter_map(|stage| ground.pads().get(self.pad_of(stage)?));
        self.at_start.iter().map(|entity| entity.pose.at).chain(posts).chain(pads.map(|pad| pad.centre))
    }
}

impl Recording {
    /// The pod that broke, if one did, as it was a tick before.
    pub fn broken_pod(&self) -> Option<(&PodSpec, Pose)> {
        let mut pods = self.log.timeline.tracks.iter().filter(|track| track.role == Role::Pod);
        pods.find_map(|track| {
            let broken = track.poses.iter().find(|pose| pose.health == 0.0)?;
            Some((self.scenario.pods.get(track.index)?, track.pose_at(broken.ticks - 1.0)))
        })
    }
}

impl<'a> Moment<'a> {
    /// The pod that is on the rope.
    pub fn load(&self) -> Option<(&'a PodFacts, Pose)> {
        let is_hooked = |entity: &&EntityState| entity.role == Role::Pod && entity.pose.loaded > 0.0;
        let entity = self.entities.iter().find(is_hooked)?;
        Some((self.scenery.layout.pod(entity.index)?, entity.pose))
    }

    /// The load, unless it rests on the ground.
    pub fn hanging_load(&self) -> Option<(&'a PodFacts, Pose)> {
        self.load().filter(|(_, pod)| pod.velocity != Point::ZERO)
    }

    /// The height of a pod's bottom over the ground under it.
    pub fn height_of(&self, pod: &Pose) -> f64 {
        let floor = self.scenery.ground().and_then(|ground| ground.below(pod.at));
        floor.map_or(f64::INFINITY, |(_, floor)| (pod.at.y - POD_RADIUS_M - floor).max(0.0))
    }

    /// The gap from a pod's shell to the nearest rock, on any side.
    pub fn clearance_of(&self, pod: &Pose) -> f64 {
        let nearest = self.scenery.ground().map(|ground| ground.nearest(pod.at).0);
        nearest.map_or(f64::INFINITY, |rock| (rock.distance(pod.at) - POD_RADIUS_M).max(0.0))
    }

    /// Whether a hanging pod is getting further from the nearest rock.
    pub fn is_load_leaving_rock(&self) -> bool {
        let later = |pod: Pose| Pose { at: pod.at + 0.3 * pod.velocity, ..pod };
        self.hanging_load()
            .is_some_and(|(_, pod)| self.clearance_of(&later(pod)) > self.clearance_of(&pod) + 0.3)
    }

    pub fn crew_aboard(&self) -> usize {
        let events = self.log.timeline.events_until(self.craft.ticks + 1e-7).iter();
        events.filter(|event| event.what == EventKind::Boarded && self.anchor.is_none()).count()
    }

    /// The craft's mass, with its fuel and its crew but without a pod.
    pub fn mass(&self) -> f64 {
        self.scenario.craft.full_mass() - self.craft.fuel_lacking() + CREW_KG * self.crew_aboard() as f64
    }

    /// The throttle at which the craft would hover with all that hangs from it.
    pub fn hover_throttle(&self) -> f64 {
        let load_kg = self.hanging_load().map_or(0.0, |(facts, _)| facts.mass);
        let gravity = self.world.gravity_at(self.craft.position()).length();
        let thrust = self.scenario.craft.thrust * self.thrust_left().unwrap_or(1.0);
        (self.mass() + load_kg) * gravity / thrust
    }

    pub fn is_refuelling(&self) -> bool {
        self.craft.refuelled > self.log.craft_at(self.time_s - 2.0 * TICK_S).refuelled
    }

    /// The pod of the present stage.
    pub fn wanted_pod(&self) -> Option<(&'a PodFacts, Pose)> {
        let index = self.stage()?.pod()?;
        self.scenery.layout.pod(index).zip(self.pose(Role::Pod, index))
    }

    /// The index of the pad of flat ground that the craft stands on.
    pub fn pad_underfoot(&self) -> Option<usize> {
        let bottom = self.craft.position() + UNDER;
        self.scenery.ground()?.pad_bearing(bottom).filter(|_| self.is_parked())
    }

    /// Only a mission on flat ground has one. Where any pad will do, it is the nearest.
    pub fn target(&self) -> Option<Target<'a>> {
        let ground = self.scenery.ground().filter(|_| self.scenario.is_mission())?;
        let layout = &self.scenery.layout;
        let stage = self.stage();
        if let Some([a, b]) = stage.and_then(|stage| stage.gate) {
            return Some(Target {
                errand: Errand::Pass,
                at: Point::from(a).midpoint(b.into()),
                name: "gate",
            });
        }
        let wanted = self.wanted_pod();
        if let Some((_, pod)) = wanted.filter(|(_, pod)| pod.loaded == 0.0) {
            return Some(Target { errand: Errand::Fetch, at: pod.at, name: "pod" });
        }
        let errand = match stage {
            _ if wanted.is_some() => Errand::Deliver,
            Some(stage) if stage.rescue.is_some() => Errand::Rescue,
            Some(stage) if stage.landed => Errand::Land,
            Some(stage) if stage.within.is_some() => Errand::Approach,
            Some(_) => return None,
            None => Errand::Land,
        };
        let pads = ground.pads();
        let distance = |pad: &Pad| pad.centre.distance(self.craft.position());
        let nearest = || (0..pads.len()).min_by(|&a, &b| distance(&pads[a]).total_cmp(&distance(&pads[b])));
        let pad = stage.and_then(|stage| layout.pad_of(stage)).or_else(nearest)?;
        Some(Target { errand, at: pads.get(pad)?.centre, name: layout.pad_name(pad).unwrap_or("pad") })
    }
}
