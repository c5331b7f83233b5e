//! What place a click means, and who is to land there.

use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::math::geometry::{Point, point};
use crate::math::vectors::bearing;
use crate::pilot::{Controller, Pilot};
use crate::sim::craft::shape::FEET;
use crate::sim::episode::Episode;
use crate::sim::geometry::Geometry;
use crate::sim::setup::Destination;
use crate::sim::terrain::ground::{Ground, Pad};
use crate::store::formats::pilot::BuiltinPilot;

/// A click this many logical pixels from a pad means the pad.
const PAD_SNAP_PX: f64 = 24.0;
const SPOT_WIDTH_M: f64 = 6.0;
const REHEARSAL_S: f64 = 600.0;

/// The preferred pilot flies if a rehearsal shows that it comes down safely from here, and else the autopilot.
pub fn pilot_to(
    episode: &Episode,
    at: Point,
    metres_per_pixel: f64,
    preferred: BuiltinPilot,
) -> Result<(Controller, BuiltinPilot)> {
    let (pilot, snap_m) = (Arc::new(Pilot::autopilot()), PAD_SNAP_PX * metres_per_pixel);
    let max_slope = episode.setup.scenario.landing.max_slope;
    let frame = match &episode.geometry {
        Geometry::Flat(flight) => &flight.frame,
        Geometry::Round(flight) => {
            let Some((globe, offset)) = flight.world.globe_under(at) else {
                refuse!("There is nothing to land on.")
            };
            let pad =
                globe.nearest_pad(offset).filter(|pad| pad.arc_to(offset).abs() < pad.width / 2.0 + snap_m);
            let spot = pad.copied().unwrap_or_else(|| globe.spot(bearing(offset), SPOT_WIDTH_M));
            check_slope(&globe.unrolled(&spot), point(0.0, f64::MAX), max_slope)?;
            let destination =
                Destination::on_body(flight.scenario.clone(), &flight.world, &flight.craft, spot);
            return Ok((Controller::bound_for(pilot, Some(destination)), BuiltinPilot::Autopilot));
        }
    };
    let ground = frame.ground();
    let spot = match ground.below(at) {
        Some((_, height)) if !ground.is_rock(at) => at.with_y(height),
        _ => ground.nearest(at).0,
    };
    let pad = ground.pads().iter().find(|pad| pad.centre.distance(spot) < pad.width / 2.0 + snap_m);
    let target = pad.copied().unwrap_or(Pad { centre: spot, width: SPOT_WIDTH_M, multiplier: 1.0 });
    check_slope(ground, target.centre + point(0.0, SPOT_WIDTH_M), max_slope)?;
    let destination = Some(Destination::on_flat_ground(frame.bound_for(target)));
    let controller = Controller::bound_for(Arc::new(preferred.load()?), destination.clone());
    Ok(match comes_down_on(target, episode.clone(), controller.clone()) {
        true => (controller, preferred),
        false => (Controller::bound_for(pilot, destination), BuiltinPilot::Autopilot),
    })
}

fn comes_down_on(target: Pad, mut episode: Episode, mut controller: Controller) -> bool {
    let until_s = episode.craft().time_s() + REHEARSAL_S;
    while episode.ending.is_none() && episode.craft().time_s() < until_s {
        episode.step(controller.commands(&episode));
    }
    episode.ending.is_some_and(|ending| ending.outcome.is_safe() && target.spans(ending.craft.x))
}

/// Checks the ground under a point.
fn check_slope(ground: &Ground, over: Point, max_slope: f64) -> Result<()> {
    let slope = |foot: &Point| {
        ground.below(over + foot.with_y(0.0)).map_or(90.0, |(segment, _)| ground.slope(segment))
    };
    if FEET.iter().any(|foot| slope(foot) >= max_slope) {
        refuse!("That ground is too steep to land on.");
    }
    Ok(())
}
