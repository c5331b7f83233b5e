//! What a pilot that sees is shown of the ground round it: the flow field, and a fan of range finders.

use super::range_finders::Threat;
use super::view::FlightConstants;
use crate::math::lanes::{Lanes, lane_struct};
use crate::math::real::Real;
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{Craft, Physics};
use crate::sim::navigation::flow_field::{MapReader, MapReading};
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::terrain::rays::RAY_COUNT;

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
    pub threat: Threat<R>,
    /// 1 if no rock lies on the straight line to the target, and otherwise 0.
    pub beacon_seen: R,
    readers: [MapReader<R>; 3],
}

/// Which of them a pilot needs.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sight {
    pub route: bool,
    /// The route is wanted only on flights with a roof, so no map is made for the others.
    pub only_under_roofs: bool,
    pub rays: bool,
    /// The threat of what the rays have found, and whether the beacon is in sight.
    pub lookout: bool,
    pub combat: bool,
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
            threat: Threat::filled(zero),
            beacon_seen: zero,
            readers: [MapReader::new(zero); 3],
        }
    }

    /// For when a lane goes on to another flight.
    pub fn forget(&mut self, lane: usize) {
        self.readers.iter_mut().for_each(|reader| reader.forget(lane));
    }

    /// The rays must have been cast.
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
        if sight.lookout {
            self.threat = Threat::new(&self.rays, craft, braking(physics.mass(craft) + load.mass, physics));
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
