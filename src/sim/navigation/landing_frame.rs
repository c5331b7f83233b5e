//! The way down to one pad over flat ground, in the `f32` frame that lanes, pilots and fitness work in.

use std::sync::{Arc, OnceLock};

use super::flow_field::FlowField;
use super::scales::Scales;
use crate::math::geometry::{Point, point};
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::scenario::Scenario;
use crate::sim::craft::shape::{LEG_M, REACH_M};
use crate::sim::craft::tick::Craft;
use crate::sim::flat::world::FlatWorld;
use crate::sim::mission::itinerary::{Task, Waypoint};
use crate::sim::terrain::ground::{Ground, Pad};

/// On flat ground this is the flight itself. A round world supplies one with its ground unrolled round the
/// target, so that nothing which reads a landing frame needs to know of round worlds.
#[derive(Debug, Clone)]
pub struct LandingFrame {
    pub scenario: Arc<Scenario>,
    pub world: FlatWorld,
    /// The pad that pilots make for.
    pub target: Pad,
    pub task: Task,
    /// How far to the right of the target's centre they are to arrive.
    pub aside_m: f64,
    /// Whether the way there may be barred by more than hills, even where neither end has a roof.
    pub needs_route: bool,
    /// Flights are flown in `f32` from here, close to the target, where slow motion matters most.
    pub origin: Point,
    pub start: Craft<f32>,
    pub scales: Scales,
    /// Where in the pattern of gusts the flight begins, in ticks.
    pub gust_phase: f32,
    flow_field: OnceLock<Arc<FlowField>>,
}

lane_struct! {
    /// A box, measured from the origin, inside which a craft can neither touch ground nor be lost.
    pub struct ClearAir {
        left,
        right,
        floor,
        roof,
    }
}

impl<R: Real> ClearAir<R> {
    #[inline(always)]
    pub fn holds(&self, craft: &Craft<R>) -> R::Mask {
        let lowest = craft.y - (craft.sin.abs() + craft.cos.abs()).times(LEG_M);
        craft.x.above(self.left)
            & craft.x.below(self.right)
            & lowest.above(self.floor)
            & craft.y.below(self.roof)
    }
}

impl LandingFrame {
    pub fn new(scenario: Arc<Scenario>, world: FlatWorld, start: &Craft<f64>, gust_phase: f32) -> Self {
        let target = world.natural_target(start);
        // Whole metres, so that a start given in round numbers is held exactly.
        let origin = target.centre.round();
        let frame = Self {
            needs_route: world.ground.has_islands(),
            scenario,
            world,
            target,
            task: Task::Land,
            aside_m: 0.0,
            origin,
            start: start.seen_from(origin),
            scales: Scales::default(),
            gust_phase,
            flow_field: OnceLock::new(),
        };
        Self { scales: Scales::of_descent(&frame), ..frame }
    }

    pub fn from_orbit(scenario: Arc<Scenario>, unrolled: FlatWorld, start: &Craft<f64>) -> Self {
        let frame = Self::new(scenario, unrolled, start, 0.0);
        Self { scales: Scales::from_orbit(&frame), ..frame }
    }

    /// The same flight, with another place to land.
    pub fn bound_for(&self, target: Pad) -> Self {
        let frame =
            Self { target, task: Task::Land, aside_m: 0.0, flow_field: OnceLock::new(), ..self.clone() };
        Self { scales: Scales::of_descent(&frame), ..frame }
    }

    /// The same flight, begun upright and at rest, a share of the way along its route. Close to rock, it is unchanged.
    pub fn partway(self, share: f64) -> Self {
        const CLEARANCE_M: f32 = 10.0;
        let route = self.route_from(self.start_position());
        let at = route[(share * route.len() as f64) as usize];
        let has_room = self.flow_field().read(at - self.goal()).clearance > CLEARANCE_M
            && at.y + f64::from(CLEARANCE_M) < self.scenario.world.ceiling;
        let moved = Craft::default().moved(at, Point::ZERO).turned_to(0.0).seen_from(self.origin);
        Self { start: if has_room { moved } else { self.start }, ..self }
    }

    pub fn waypoint(&self) -> Waypoint {
        Waypoint { pad: self.target, task: self.task, aside_m: self.aside_m }
    }

    /// The next part of a mission, for a craft that has got to `from`.
    pub fn on_to(&self, Waypoint { pad, task, aside_m }: Waypoint, from: &Craft<f32>) -> Self {
        if pad == self.target && matches!(task, Task::Land | Task::Hover(_)) {
            return Self { task, aside_m, ..self.clone() };
        }
        let onward = Self { start: *from, needs_route: true, ..self.clone() };
        Self { task, aside_m, ..onward.bound_for(pad) }
    }

    pub fn ground(&self) -> &Ground {
        &self.world.ground
    }

    pub fn in_world(&self, craft: &Craft<f32>) -> Craft<f64> {
        let craft = craft.map(f64::from);
        Craft { x: craft.x + self.origin.x, y: craft.y + self.origin.y, ..craft }
    }

    pub fn start_position(&self) -> Point {
        self.in_world(&self.start).position()
    }

    /// Where the craft's position is when it stands on the middle of the target.
    pub fn goal(&self) -> Point {
        self.target.centre + point(0.0, LEG_M)
    }

    /// The length of the shortest way through the air to the target.
    pub fn way_to_target(&self, from: Point) -> f64 {
        if self.ground().has_islands() {
            // The graph's cost would grow with the square of the islands.
            return self.route_length(from);
        }
        self.ground().graph_to(self.goal()).length_from(from)
    }

    /// Its places are measured from the goal.
    pub fn flow_field(&self) -> &FlowField {
        self.flow_field.get_or_init(|| self.ground().flow_field_to(self.goal()))
    }

    /// The length of the flow field's way, which keeps off walls.
    pub fn route_length(&self, from: Point) -> f64 {
        self.flow_field().length_from(from - self.goal())
    }

    pub fn route_from(&self, from: Point) -> Vec<Point> {
        self.ground().route(from, self.goal())
    }

    /// Whether the target or the start has rock over it, or the way is otherwise one that has to be followed.
    pub fn is_roofed(&self) -> bool {
        self.needs_route
            || [self.goal(), self.start_position()].into_iter().any(|at| self.ground().is_roofed(at))
    }

    /// A box around the craft that spares its next ticks from being judged. Too close to rock, it is empty.
    pub fn clear_air(&self, craft: &Craft<f32>) -> ClearAir<f32> {
        let (ground, at) = (self.ground(), self.origin + point(craft.x.into(), craft.y.into()));
        let (bounds, ceiling) = (ground.bounds(), self.scenario.world.ceiling);
        let (mut left, mut right, mut floor, mut roof) = (bounds.min.x, bounds.max.x, bounds.max.y, ceiling);
        if at.y < bounds.max.y + 4.0 * REACH_M {
            let mut reach =
                ground.below(at).map_or(0.0, |(_, height)| at.y - height - LEG_M).clamp(0.5, 50.0);
            let [mut under, mut over] = ground.floor_and_roof(at, reach + REACH_M);
            // Beside a wall, only a narrower box has room under the craft.
            while reach > 1.0 && at.y - under < REACH_M + 0.1 * reach {
                reach *= 0.3;
                [under, over] = ground.floor_and_roof(at, reach + REACH_M);
            }
            (left, right) = (left.max(at.x - reach), right.min(at.x + reach));
            (floor, roof) = (under.max(bounds.min.y), roof.min(over - REACH_M));
        }
        // Each side moves inward by more than `f32` can round it.
        let inward = |value: f64, sign: f64| (value + sign * (2e-3 + value.abs() * 1e-6)) as f32;
        let air = ClearAir {
            left: inward(left - self.origin.x, 1.0),
            right: inward(right - self.origin.x, -1.0),
            floor: inward(floor - self.origin.y, 1.0),
            roof: inward(roof - self.origin.y, -1.0),
        };
        if air.holds(craft) { air } else { ClearAir::default() }
    }
}
