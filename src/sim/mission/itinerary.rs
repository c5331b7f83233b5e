//! The places that a mission on flat ground leads to, in order. Senses, routes and fitness all follow it.

use super::pods::Pod;
use crate::math::geometry::Point;
use crate::scenario::{Scenario, StageSpec};
use crate::sim::craft::shape::LEG_M;
use crate::sim::terrain::ground::{Ground, Pad};

/// The way to a gate leads this far past it, or the second of these where the first is in rock.
const PAST_GATE_M: [f64; 2] = [8.0, 2.0];
/// A pod or a gate counts as a pad of this width.
const NOMINAL_WIDTH_M: f64 = 16.0;
/// A pod is set down this far to the left of a pad's centre, and the craft as far to the right, if there is room.
const ASIDE_M: f64 = 4.0;
const ROOM_FOR_BOTH_M: f64 = 18.0;
/// A hover is held at half of its stage's `within`, but between these heights.
const LOWEST_HOVER_M: f64 = 3.0;
const HIGHEST_HOVER_M: f64 = 10.0;

/// What is to be done at a waypoint.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Task {
    Land,
    /// Come near the pad or slow down, for which this height over it will do.
    Hover(f64),
    Fetch,
    Deliver,
    /// Fly between two posts.
    Pass([Point; 2]),
}

/// A place to make for. One that is no pad is given as the pad on which a craft would stand there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waypoint {
    pub pad: Pad,
    pub task: Task,
    /// How far to the right of the pad's centre it is.
    pub aside_m: f64,
}

impl Waypoint {
    pub fn landing_on(pad: Pad) -> Self {
        Self { pad, task: Task::Land, aside_m: 0.0 }
    }

    fn at(bottom: Point, task: Task) -> Self {
        Self { pad: Pad { centre: bottom, width: NOMINAL_WIDTH_M, multiplier: 1.0 }, task, aside_m: 0.0 }
    }

    pub(super) fn fetching(pod: &Pod) -> Self {
        Self::at(pod.bottom(), Task::Fetch)
    }

    /// Just past a gate, for a craft that is at `from`.
    pub(super) fn passing(posts: [Point; 2], from: Point, ground: &Ground) -> Self {
        let (middle, normal) =
            (posts[0].midpoint(posts[1]), (posts[1] - posts[0]).perp().normalize_or_zero());
        let onward = if normal.dot(from - middle) > 0.0 { -normal } else { normal };
        let [far, near] = PAST_GATE_M.map(|past| middle + onward * past);
        let goal = if ground.first_hit(middle, far + onward * LEG_M).is_none() { far } else { near };
        Self::at(goal - Point::Y * LEG_M, Task::Pass(posts))
    }

    /// Where the craft's position is when it has arrived.
    pub fn goal(&self) -> Point {
        self.pad.centre + Point::Y * LEG_M
    }
}

/// Each waypoint with the index of its stage. The last is always a landing. A plain flight has an empty one.
#[derive(Debug, Clone, Default)]
pub struct Itinerary(pub Vec<(usize, Waypoint)>);

impl Itinerary {
    /// Where any pad will do, it has the nearest, or for the first waypoint the one that the craft is drifting toward.
    pub fn new(scenario: &Scenario, ground: &Ground, pods: &[Pod], start: Point, natural: Pad) -> Self {
        let mut itinerary = Self::default();
        let mut pods: Vec<Waypoint> = pods.iter().map(Waypoint::fetching).collect();
        let last_landing = StageSpec { landed: true, ..StageSpec::default() };
        for (index, stage) in scenario.stages.iter().chain([&last_landing]).enumerate() {
            let has_landed = itinerary.0.last().is_some_and(|(_, last)| last.task == Task::Land);
            if index == scenario.stages.len() && has_landed {
                break;
            }
            let pad_named = |name: &Option<String>, itinerary: &Self| {
                let named = name.as_ref().and_then(|name| ground.pads().get(scenario.pad_named(name)?));
                let nearest = || ground.nearest_pad(itinerary.0.last()?.1.pad.centre.x);
                named.or_else(nearest).copied().unwrap_or(natural)
            };
            if let Some(pod) = stage.pod() {
                itinerary.0.push((index, pods[pod]));
                let pad = pad_named(&stage.pad, &itinerary);
                let aside_m = if pad.width >= ROOM_FOR_BOTH_M { -ASIDE_M } else { 0.0 };
                itinerary.0.push((index, Waypoint { pad, task: Task::Deliver, aside_m }));
                pods[pod] = Waypoint::at(pad.centre + Point::X * aside_m, Task::Fetch);
            }
            if stage.rescue.is_some() {
                itinerary.land(index, pad_named(&stage.rescue, &itinerary));
            }
            if let Some(posts) = stage.gate {
                let from = itinerary.0.last().map_or(start, |(_, last)| last.goal());
                itinerary.0.push((index, Waypoint::passing(posts.map(Point::from), from, ground)));
            } else if stage.landed {
                itinerary.land(index, pad_named(&stage.pad, &itinerary));
            } else if stage.within.or(stage.slower).is_some() {
                let height = stage
                    .within
                    .map_or(HIGHEST_HOVER_M, |within| (within / 2.0).clamp(LOWEST_HOVER_M, HIGHEST_HOVER_M));
                let pad = pad_named(&stage.pad, &itinerary);
                itinerary.0.push((index, Waypoint { pad, task: Task::Hover(height), aside_m: 0.0 }));
            }
        }
        itinerary
    }

    fn land(&mut self, stage: usize, pad: Pad) {
        let delivery = self.0.iter().find(|(_, earlier)| earlier.task == Task::Deliver && earlier.pad == pad);
        let aside_m = delivery.map_or(0.0, |(_, delivery)| -delivery.aside_m);
        self.0.push((stage, Waypoint { pad, task: Task::Land, aside_m }));
    }

    /// How many waypoints are behind a flight that has done so many stages, and so many steps of its next.
    pub fn passed(&self, stages_done: usize, steps_done: usize) -> usize {
        let first = self.0.partition_point(|(stage, _)| *stage < stages_done);
        (first + steps_done).min(self.0.len().saturating_sub(1))
    }
}
