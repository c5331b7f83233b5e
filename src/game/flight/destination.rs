//! What place a click means, and whether the autopilot can land there.

use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::math::geometry::{Point, point};
use crate::math::vectors::bearing;
use crate::pilot::{Controller, Pilot};
use crate::sim::episode::{Episode, State};
use crate::sim::ground::{Ground, Pad};
use crate::sim::shape::FEET;

/// A click this many logical pixels from a pad means the pad.
const PAD_SNAP_PX: f64 = 24.0;
const SPOT_WIDTH_M: f64 = 6.0;

pub fn autopilot_to(episode: &Episode, at: Point, metres_per_pixel: f64) -> Result<Controller> {
    let (pilot, snap_m) = (Arc::new(Pilot::autopilot()), PAD_SNAP_PX * metres_per_pixel);
    let max_slope = episode.setup.scenario.landing.max_slope;
    let approach = match &episode.state {
        State::Flat(flight) => &flight.approach,
        State::Round(flight) => {
            let Some((globe, offset)) = flight.world.globe_under(at) else {
                refuse!("There is nothing to land on.")
            };
            let pad =
                globe.nearest_pad(offset).filter(|pad| pad.arc_to(offset).abs() < pad.width / 2.0 + snap_m);
            let spot = pad.copied().unwrap_or_else(|| globe.spot(bearing(offset), SPOT_WIDTH_M));
            check_slope(&globe.unrolled(&spot), 0.0, max_slope)?;
            return Ok(Controller::bound_for_spot(pilot, flight, spot));
        }
    };
    let (ground, craft) = (approach.ground(), episode.craft());
    let spot = match ground.below(at) {
        Some((_, height)) if !ground.is_rock(at) => at.with_y(height),
        _ => ground.nearest(at).0,
    };
    let pad = ground.pads().iter().find(|pad| pad.centre.distance(spot) < pad.width / 2.0 + snap_m);
    let target = pad.copied().unwrap_or(Pad { centre: spot, width: SPOT_WIDTH_M, multiplier: 1.0 });
    if ground.surface(target.centre.x) > target.centre.y + 0.5 || ground.surface(craft.x) > craft.y {
        refuse!("The autopilot flies only under open sky.");
    }
    check_slope(ground, target.centre.x, max_slope)?;
    Ok(Controller::bound_for_pad(pilot, approach, target))
}

fn check_slope(ground: &Ground, x: f64, max_slope: f64) -> Result<()> {
    let slope = |foot: &Point| {
        ground.below(point(x + foot.x, f64::MAX)).map_or(90.0, |(segment, _)| ground.slope(segment))
    };
    if FEET.iter().any(|foot| slope(foot) >= max_slope) {
        refuse!("That ground is too steep to land on.");
    }
    Ok(())
}
