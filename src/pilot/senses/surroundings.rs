//! What a pilot that sees is shown of the ground round it: the flow field, and a fan of range finders.

use std::sync::LazyLock;

use super::view::FlightConstants;
use crate::math::geometry::{Point, point};
use crate::math::lanes::{Lanes, each_lane, lane_struct};
use crate::math::real::Real;
use crate::math::vectors::heading;
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{Craft, Physics};
use crate::sim::navigation::flow_field::{MapReader, MapReading};
use crate::sim::navigation::landing_frame::LandingFrame;

/// Evenly round the craft, clockwise from straight up, whichever way it is turned.
pub const RAY_COUNT: usize = 12;
pub const RAY_RANGE_M: f64 = 150.0;
/// The place ahead is where the craft would stop if it began to brake after this long.
const REACTION_S: f64 = 1.0;

lane_struct! {
    /// What the flow field says of a place. The ceiling and the ends of the ground count as rock.
    pub struct RouteReading {
        /// The place, from the landing frame's origin.
        x,
        y,
        /// Along the way to the pad, and about as long as it.
        way_x,
        way_y,
        /// The direction out of the nearest rock, and the distance from it, which inside rock is negative.
        away_x,
        away_y,
        clearance,
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Surroundings<R> {
    pub here: RouteReading<R>,
    pub ahead: RouteReading<R>,
    /// It means nothing while no pod is hooked on.
    pub pod: RouteReading<R>,
    /// In metres, up to `RAY_RANGE_M`.
    pub rays: [R; RAY_COUNT],
    readers: [MapReader<R>; 3],
}

/// Which of them a pilot needs.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sight {
    pub route: bool,
    /// The route is wanted only on flights with a roof, so no map is made for the others.
    pub only_under_roofs: bool,
    pub rays: bool,
    /// With a pod hooked on, the route is read at the middle of the rope, and at the pod too.
    pub mission: bool,
}

/// Some flights side by side, or one alone.
pub struct Flights<'a, L, F> {
    /// A bit for each lane that is flying.
    pub live: u32,
    pub craft: &'a Craft<L>,
    pub load: &'a Load<L>,
    pub constants: &'a FlightConstants<L>,
    pub physics: &'a Physics<L>,
    pub frame_of: F,
}

/// What the craft can count on to stop with: the lesser of gravity and of the engine's margin over it.
#[inline(always)]
pub fn braking<R: Real>(mass: R, physics: &Physics<R>) -> R {
    const LEAST_SHARE: f64 = 0.02;
    let push = physics.engine.thrust / mass;
    (push - physics.gravity).at_most(physics.gravity).at_least(push.times(LEAST_SHARE).plus(1e-6))
}

impl<L: Lanes> Surroundings<L> {
    #[inline(always)]
    pub fn filled(zero: L) -> Self {
        let nothing = RouteReading::filled(zero);
        Self {
            here: nothing,
            ahead: nothing,
            pod: nothing,
            rays: [zero; RAY_COUNT],
            readers: [MapReader::new(zero); 3],
        }
    }

    /// For when a lane goes on to another flight.
    pub fn forget(&mut self, lane: usize) {
        self.readers.iter_mut().for_each(|reader| reader.forget(lane));
    }

    #[inline(always)]
    pub fn look<'a>(&mut self, sight: Sight, flights: &Flights<L, impl Fn(usize) -> &'a LandingFrame>) {
        let Flights { craft, load, constants, physics, .. } = *flights;
        let only = |live: u32| Flights { live, craft, load, constants, physics, frame_of: &flights.frame_of };
        let laden = if sight.mission { flights.live & L::bits(load.is_hooked()) } else { 0 };
        let (mut x, mut y, mut vx, mut vy) = (craft.x, craft.y, craft.vx, craft.vy);
        if laden != 0 {
            let is_hooked = load.is_hooked();
            (x, y) = (x + load.x.times(0.5), y + load.y.times(0.5));
            vx = L::select(is_hooked, (vx + load.vx).times(0.5), vx);
            vy = L::select(is_hooked, (vy + load.vy).times(0.5), vy);
            // The other lanes look at one far place, so that their cell is new when they get a pod.
            let pod_x = L::select(is_hooked, craft.x + load.x, x.constant(1e9));
            self.pod.read(pod_x, craft.y + load.y, &mut self.readers[2], &only(laden));
        }
        if sight.only_under_roofs {
            let roofed = flights.live & L::bits(constants.roofed.above(x.constant(0.5)));
            self.here.read(x, y, &mut self.readers[0], &only(roofed));
        } else if sight.route {
            let speed = (vx * vx + vy * vy).sqrt();
            let lead_s =
                (speed / braking(physics.mass(craft) + load.mass, physics)).times(0.5).plus(REACTION_S);
            self.here.read(x, y, &mut self.readers[0], flights);
            self.ahead.read(x + vx * lead_s, y + vy * lead_s, &mut self.readers[1], flights);
        }
        if sight.rays {
            for lane in each_lane(flights.live) {
                let ranges = cast_rays((flights.frame_of)(lane), craft.x.lane(lane), craft.y.lane(lane));
                self.rays.iter_mut().zip(ranges).for_each(|(ray, range)| ray.set_lane(lane, range));
            }
        }
    }
}

impl<R: Real> RouteReading<R> {
    #[inline(always)]
    pub fn way(&self) -> (R, R) {
        (self.way_x, self.way_y)
    }
}

impl<L: Lanes> RouteReading<L> {
    #[inline(always)]
    fn read<'a>(
        &mut self,
        x: L,
        y: L,
        map: &mut MapReader<L>,
        flights: &Flights<L, impl Fn(usize) -> &'a LandingFrame>,
    ) {
        let (constants, zero, one) = (flights.constants, x.constant(0.0), x.constant(1.0));
        let map_of = |lane| (flights.frame_of)(lane).flow_field();
        let MapReading { way_x, way_y, away_x, away_y, clearance, .. } =
            map.read(x - constants.pad_x, y - constants.pad_y, flights.live, map_of);
        *self = Self { x, y, way_x: way_x + constants.aside, way_y, away_x, away_y, clearance };
        for (distance, away_x, away_y) in [
            (constants.ceiling - y, zero, -one),
            (x - constants.left_end, one, zero),
            (constants.right_end - x, -one, zero),
        ] {
            let is_nearer = distance.below(self.clearance);
            self.clearance = L::select(is_nearer, distance, self.clearance);
            self.away_x = L::select(is_nearer, away_x, self.away_x);
            self.away_y = L::select(is_nearer, away_y, self.away_y);
        }
    }
}

pub fn ray_direction(ray: usize) -> Point {
    heading(360.0 * ray as f64 / RAY_COUNT as f64)
}

#[inline(never)]
fn cast_rays(frame: &LandingFrame, x: f32, y: f32) -> [f32; RAY_COUNT] {
    static DIRECTIONS: LazyLock<[Point; RAY_COUNT / 2]> =
        LazyLock::new(|| std::array::from_fn(ray_direction));
    let (from, ground) = (frame.origin + point(x.into(), y.into()), frame.ground());
    let (ends, ceiling) = (ground.bounds(), frame.scenario.world.ceiling);
    let mut ranges = [0.0; RAY_COUNT];
    for (ray, &direction) in DIRECTIONS.iter().enumerate() {
        let both = ground.range_both_ways(from, direction, RAY_RANGE_M);
        for (ray, direction, range) in [(ray, direction, both[0]), (ray + RAY_COUNT / 2, -direction, both[1])]
        {
            let to_end = if direction.x < 0.0 { from.x - ends.min.x } else { ends.max.x - from.x };
            let to_edge = (to_end / direction.x.abs()).min((ceiling - from.y) / direction.y.max(0.0));
            ranges[ray] = range.min(to_edge) as f32;
        }
    }
    ranges
}
