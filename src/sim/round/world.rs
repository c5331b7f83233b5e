//! Round bodies and their ground, and the judging of a tick flown among them.

use std::sync::Arc;

use super::globe::{Globe, Spot};
use super::gravity::{Body, nearest, pull_relative_to};
use super::horizon::Horizon;
use crate::math::geometry::{Point, lerp};
use crate::math::planar::Vector;
use crate::math::real::Real;
use crate::math::vectors::bearing;
use crate::scenario::{BodySpec, Landing, StageSpec, ValidationError};
use crate::sim::craft::shape::{FEET, LEG_M, REACH_M};
use crate::sim::craft::tick::Craft;
use crate::sim::mission::outcome::{Ending, NO_PAD_M, Outcome, Touchdown};
use crate::sim::terrain::contact::sweep;

/// It has a globe for each body, and neither in empty space.
#[derive(Debug, Clone, PartialEq)]
pub struct RoundWorld {
    pub globes: Arc<[Globe]>,
    pub bodies: Vec<Body>,
}

impl RoundWorld {
    /// Each body's ground is made from its own seed, or else from the one given for it.
    pub fn new(specs: &[BodySpec], seeds: impl IntoIterator<Item = u64>) -> Result<Self, ValidationError> {
        let has_pads = specs.iter().any(|spec| spec.pads.is_some());
        let globe = |(index, (spec, seed)): (usize, (&BodySpec, u64))| {
            let seed = spec.seed.map_or(seed, i64::cast_unsigned);
            let usual = (index == 0 && !has_pads).then(|| spec.usual_pad());
            let globe = Globe::new(index, spec, spec.pads.as_deref().unwrap_or(usual.as_slice()), seed);
            match globe.crowded_pad() {
                Some(pad) => Err(ValidationError::new(
                    &format!("body[{index}].pads"),
                    format!("has another pad too near the one at {}°", pad.bearing),
                )),
                None => Ok(globe),
            }
        };
        let globes = specs.iter().zip(seeds).enumerate().map(globe).collect::<Result<_, _>>()?;
        Ok(Self { globes, bodies: specs.iter().map(Body::of).collect() })
    }

    /// The ground of the nearest body, and the point as seen from that body's centre.
    pub fn globe_under(&self, at: Point) -> Option<(&Globe, Point)> {
        nearest(&self.bodies, at).map(|(body, _)| (&self.globes[body], at - self.bodies[body].at))
    }

    pub fn horizon_at(&self, at: Point) -> Horizon {
        nearest(&self.bodies, at).map_or(Horizon::FLAT, |(body, _)| Horizon::over(&self.bodies[body], at))
    }

    /// Where a spot is by now.
    pub fn place(&self, spot: &Spot) -> Point {
        self.bodies[spot.body].at + spot.offset()
    }

    /// The pad that a stage is about, or else the nearest in a straight line, or without any, the ground below.
    pub fn goal(&self, stage: Option<&StageSpec>, at: Point) -> Option<Spot> {
        let of_stage = stage.map(StageSpec::body_index);
        let own = of_stage.and_then(|body| self.globes.get(body)?.nearest_pad(at - self.bodies[body].at));
        let (pads, distance) =
            (self.globes.iter().flat_map(|globe| &globe.pads), |pad: &Spot| at.distance(self.place(pad)));
        let pad = own.or_else(|| pads.min_by(|a, b| distance(a).total_cmp(&distance(b))));
        pad.copied().or_else(|| self.globe_under(at).map(|(globe, offset)| globe.spot(bearing(offset), 0.0)))
    }

    /// The craft on the ground unrolled round a spot: x round the body, y above the spot, and all else
    /// measured from local up.
    pub fn unrolled(&self, craft: &Craft<f64>, spot: &Spot) -> Craft<f64> {
        let body = &self.bodies[spot.body];
        let level = Horizon::over(body, craft.position()).level(craft);
        unroll(level, spot.arc_to(craft.position() - body.at), spot.level)
    }

    /// What gravity does to something at a point, relative to one body.
    pub fn pull_relative_to(&self, body: usize, at: Point) -> Point {
        pull_relative_to(&self.bodies, body, at)
    }

    pub fn is_rock(&self, at: Point) -> bool {
        self.globes.iter().zip(&self.bodies).any(|(globe, body)| globe.is_rock(at - body.at))
    }

    /// Bisection finds it to within a 500th of the way.
    pub fn first_hit(&self, from: Point, to: Point) -> Option<f64> {
        let halve = |[air, rock]: [f64; 2], _| match f64::midpoint(air, rock) {
            middle if self.is_rock(lerp(from, to, middle)) => [air, middle],
            middle => [middle, rock],
        };
        self.is_rock(to).then(|| (0..9).fold([0.0, 1.0], halve)[0])
    }

    pub fn segment_below(&self, at: Point) -> Option<[Point; 2]> {
        let (globe, offset) = self.globe_under(at)?;
        Some(globe.edge(bearing(offset)).map(|corner| self.bodies[globe.index].at + corner))
    }

    pub fn height_of(&self, at: Point) -> f64 {
        self.globe_under(at).map_or(f64::INFINITY, |(globe, offset)| globe.height_of(offset))
    }

    pub fn ground_touched(&self, at: Point) -> Option<(Point, bool)> {
        let (globe, offset) = self.globe_under(at)?;
        let spot = self.bodies[globe.index].at + globe.surface(bearing(offset));
        (globe.height_of(offset) < 2.0 * LEG_M)
            .then(|| (spot, globe.pads.iter().any(|pad| pad.spans(offset))))
    }

    /// Further than `ceiling` above every body. Empty space has no ceiling.
    pub(super) fn is_lost(&self, at: Point, ceiling: f64) -> bool {
        let is_under = |body: &Body| {
            let reach = (body.radius + ceiling).max(0.0);
            body.at.distance_squared(at) <= reach * reach
        };
        !self.bodies.is_empty() && !self.bodies.iter().any(is_under)
    }

    /// Whether the craft met one body during a tick. That body was at `earlier` as the tick began.
    pub(super) fn judge_contact(
        &self,
        (index, earlier): (usize, &Body),
        [before, after]: [&Craft<f64>; 2],
        limits: &Landing,
    ) -> Option<Ending> {
        let (globe, later) = (&self.globes[index], self.bodies[index]);
        let frame = Horizon::over(&later, after.position());
        let bearings = [before.position() - earlier.at, after.position() - later.at].map(bearing);
        let ground = globe.patch(bearings, REACH_M, |corner| frame.parts(corner));
        let contact =
            sweep(&ground, &Horizon { centre: earlier.at, ..frame }.level(before), &frame.level(after))?;

        let at = lerp(earlier.at, later.at, contact.fraction);
        let body = Body { at, velocity: lerp(earlier.velocity, later.velocity, contact.fraction), ..later };
        let craft = before.toward(after, contact.fraction);
        let horizon = Horizon::over(&body, craft.position());
        let (local, edge) = (horizon.level(&craft), horizon.parts(frame.whole(ground.edge(contact.segment))));
        let pad = globe.pads.iter().find(|pad| FEET.iter().all(|&foot| pad.spans(craft.place(foot) - at)));
        let (multiplier, distance) =
            (pad.map(|pad| pad.multiplier), pad_distance(globe, craft.position() - at));
        Some(Ending {
            local,
            ..Touchdown::of(&local, contact.by_foot, edge).judge(limits, multiplier, craft, distance)
        })
    }

    /// An ending that touches nothing, whose speed is therefore that in the inertial frame.
    pub(super) fn ending_adrift(&self, outcome: Outcome, craft: Craft<f64>) -> Ending {
        let at = craft.position();
        let distance = self.globe_under(at).map_or(NO_PAD_M, |(globe, offset)| pad_distance(globe, offset));
        let local = Horizon { velocity: Point::ZERO, ..self.horizon_at(at) }.level(&craft);
        Ending { local, ..Ending::new(outcome, craft, distance) }
    }
}

/// From a craft in its own horizon, `arc` metres round from a spot that is `level` from the centre.
#[inline(always)]
pub(super) fn unroll<R: Real>(craft: Craft<R>, arc: R, level: R) -> Craft<R> {
    Craft { x: arc * craft.y / level, y: craft.y - level, ..craft }
}

/// The gravity over unrolled ground for a craft that goes round `body` at `speed`, which takes some off.
#[inline(always)]
pub fn apparent_gravity<V: Vector>(bodies: &[Body<V>], body: usize, at: V, speed: V::Real) -> V::Real {
    let offset = at - bodies[body].at;
    let pull = -pull_relative_to(bodies, body, at).dot(offset.normalize_or(Point::ZERO));
    pull - speed * speed / offset.length().at_least(speed.constant(1e-9))
}

fn pad_distance(globe: &Globe, offset: Point) -> f64 {
    globe.nearest_pad(offset).map_or(NO_PAD_M, |pad| pad.arc_to(offset).abs())
}
