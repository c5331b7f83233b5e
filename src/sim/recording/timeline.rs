//! What a flight has in it besides the craft: things that moved, things that happened, and its legs.

use serde::{Deserialize, Serialize};

use crate::math::geometry::{Point, lerp};
use crate::math::real::normal_degrees;
use crate::scenario::Side;
use crate::sim::craft::tick::TICK_S;
use crate::sim::mission::outcome::{Ending, Score};

/// A pose is left out of a track if its neighbours give it to within this, in each of its units.
const TOLERANCE: f64 = 1e-3;
/// The test is made near one end of a gap, so gaps are bounded to bound the error in their middle.
const LONGEST_GAP_TICKS: f64 = 100.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Body,
    Walker,
    /// It has the number of the body that it stands on.
    Flag,
    Airship,
    /// It has the number of its mount.
    Turret,
    /// The craft as a battle sees it: its health, and the angle and recoil of the gun on its mount.
    ArmedCraft,
    /// What the gun on the mount of the same number has in sight.
    Lock,
    /// One of the craft's.
    Launcher,
    Shot {
        side: Side,
        weapon: usize,
    },
    Pod,
    /// These two have the number of their pad.
    Depot,
    Shelter,
    /// One who is walking between a shelter and the craft.
    Crew,
}

/// Something at one instant. What its role does not have is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pose {
    pub ticks: f64,
    pub at: Point,
    pub velocity: Point,
    pub angle: f64,
    /// The share of its hull that is left. A pod has 1 until it breaks.
    pub health: f64,
    /// It falls from 1, as a gun fires, to 0.
    pub recoil: f64,
    /// 1 while an airship's engine runs.
    pub drive: f64,
    /// How far a launcher has reloaded, from 0 to 1; a depot's kilograms; the crew inside a shelter; the length
    /// of the rope that a pod is hooked on.
    pub loaded: f64,
    /// 1 while the astronaut is on the ground.
    pub footing: f64,
    /// It runs from -1, when the astronaut faces left, to 1.
    pub facing: f64,
}

/// Something other than the craft, at one instant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EntityState {
    pub role: Role,
    /// Which one of its role.
    pub index: usize,
    pub pose: Pose,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    pub role: Role,
    pub index: usize,
    /// They are in order of time, and never empty. The thing existed from the first to the last.
    pub poses: Vec<Pose>,
}

/// The names are stored in flight files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    StageDone,
    LiftOff,
    SteppedOut,
    Boarded,
    Flag,
    Footfall,
    Dropped,
    Fired,
    Ricochet,
    /// A shot has ended on rock, or an airship has had a knock.
    Burst,
    Hit,
    Destroyed,
    Hooked,
    RopeTaut,
    LetGo,
    SetDown,
    PodBroken,
    /// The tank is full, or the depot is empty.
    Refuelled,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Event {
    pub what: EventKind,
    pub ticks: f64,
    pub at: Point,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Timeline {
    pub tracks: Vec<Track>,
    /// In order of time, as are the legs.
    pub events: Vec<Event>,
    pub legs: Vec<(Ending, Score)>,
}

/// The place and velocity part of the way along the cubic that joins two of each, `span_s` apart.
pub fn along_curve([from, to]: [(Point, Point); 2], span_s: f64, fraction: f64) -> (Point, Point) {
    let mean = (to.0 - from.0) / span_s.max(1e-9);
    let (early, late, rest) = (from.1 - mean, to.1 - mean, 1.0 - fraction);
    let at = lerp(from.0, to.0, fraction) + (early * rest - late * fraction) * (fraction * rest * span_s);
    (at, lerp(from.1, to.1, fraction))
}

pub fn find_pose(entities: &[EntityState], role: Role, index: usize) -> Option<Pose> {
    entities.iter().find(|entity| (entity.role, entity.index) == (role, index)).map(|entity| entity.pose)
}

impl Event {
    pub fn new(what: EventKind, ticks: f64, at: Point) -> Self {
        Self { what, ticks, at }
    }
}

impl Pose {
    fn toward(&self, next: &Self, ticks: f64) -> Self {
        let span = next.ticks - self.ticks;
        let fraction = ((ticks - self.ticks) / span.max(1e-9)).clamp(0.0, 1.0);
        let (at, velocity) =
            along_curve([self, next].map(|pose| (pose.at, pose.velocity)), span * TICK_S, fraction);
        Self {
            ticks,
            at,
            velocity,
            angle: self.angle + normal_degrees(next.angle - self.angle) * fraction,
            health: lerp(self.health, next.health, fraction),
            recoil: lerp(self.recoil, next.recoil, fraction),
            drive: lerp(self.drive, next.drive, fraction),
            loaded: lerp(self.loaded, next.loaded, fraction),
            footing: lerp(self.footing, next.footing, fraction),
            facing: lerp(self.facing, next.facing, fraction),
        }
    }

    fn is_within(&self, tolerance: f64, other: &Self) -> bool {
        let gaps = [
            normal_degrees(self.angle - other.angle),
            self.health - other.health,
            self.recoil - other.recoil,
            self.drive - other.drive,
            self.loaded - other.loaded,
            self.footing - other.footing,
            self.facing - other.facing,
        ];
        self.at.abs_diff_eq(other.at, tolerance)
            && self.velocity.abs_diff_eq(other.velocity, tolerance)
            && gaps.iter().all(|gap| gap.abs() <= tolerance)
    }
}

impl Track {
    pub fn push(&mut self, pose: Pose) {
        if let [.., kept, latest] = &self.poses[..] {
            let is_still = kept.is_within(0.0, latest) && latest.is_within(0.0, &pose);
            let is_near = pose.ticks - kept.ticks <= LONGEST_GAP_TICKS;
            if is_still || (is_near && kept.toward(&pose, latest.ticks).is_within(TOLERANCE, latest)) {
                self.poses.pop();
            }
        }
        self.poses.push(pose);
    }

    /// A time before its first pose or after its last gives that one.
    pub fn pose_at(&self, ticks: f64) -> Pose {
        let next = self.poses.partition_point(|pose| pose.ticks <= ticks);
        match (self.poses[..next].last(), self.poses.get(next)) {
            (Some(from), Some(to)) => from.toward(to, ticks),
            _ => self.poses[next.saturating_sub(1)],
        }
    }

    pub fn exists_at(&self, ticks: f64) -> bool {
        (self.poses[0].ticks..=self.poses[self.poses.len() - 1].ticks).contains(&ticks)
    }
}

impl Timeline {
    pub fn entities_at(&self, ticks: f64) -> Vec<EntityState> {
        let present = self.tracks.iter().filter(|track| track.exists_at(ticks));
        present
            .map(|track| EntityState { role: track.role, index: track.index, pose: track.pose_at(ticks) })
            .collect()
    }

    pub fn events_until(&self, ticks: f64) -> &[Event] {
        &self.events[..self.events.partition_point(|event| event.ticks <= ticks)]
    }

    pub fn stages_done(&self, ticks: f64) -> usize {
        self.events_until(ticks).iter().filter(|event| event.what == EventKind::StageDone).count()
    }

    /// The end of the latest leg, unless the craft has lifted off again.
    pub fn ending_at(&self, ticks: f64) -> Option<Ending> {
        let lifted = self.events_until(ticks).iter().rfind(|event| event.what == EventKind::LiftOff);
        let latest = self.legs.iter().map(|(ending, _)| *ending).rfind(|ending| ending.craft.ticks <= ticks);
        latest.filter(|ending| lifted.is_none_or(|lifted| lifted.ticks <= ending.craft.ticks))
    }
}
