//! Where the guidance law is making for at this instant.

use super::Law;
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::pilot::senses::view::View;
use crate::sim::craft::shape::LEG_M;

/// Even over a wide pad it waits until it is this near the centre, since that is where it steers.
const LEAST_ROOM_M: f64 = 0.5;
const MOST_ROOM_M: f64 = 10.0;
/// Drift counts as the distance that it covers in this long.
const DRIFT_S: f64 = 1.5;
/// It is lined up by the first of these, less the second for each `room` that it is astray.
const LINED_UP_AT_CENTRE: f64 = 1.6;
const LINED_UP_PER_ROOM: f64 = 1.5;
/// It crosses at full speed from this share of the hover height under the safe height.
const CROSSING_SLACK: f64 = 1.2;
/// On the route it looks as far as this share of its distance from rock, and at least this many metres.
const LOOK_AHEAD_SHARE: f64 = 0.8;
const LEAST_LOOK_AHEAD_M: f64 = 6.0;
/// It leaves the route for the pad when there is this much of it left.
const ROUTE_END_M: f64 = 24.0;
/// A pod is lifted straight up until it is this far from rock.
const LIFT_M: f64 = 3.0;

lane_struct! {
    pub struct Aim {
        /// From the craft to the place.
        across,
        rise,
        /// From 0 to 1: how far it is over the pad and may come down, and how freely it may move across.
        lined_up,
        clear,
    }
}

impl<R: Real> Aim<R> {
    #[inline(always)]
    pub fn new(law: Law, view: &View<R>, hover_height: R) -> Self {
        let View { constants, ground_below, surroundings, load, .. } = view;
        let safe_height = (ground_below.ridge.plus(LEG_M) + hover_height).at_least(constants.pad_y);
        if law == Law::OpenSky {
            return Self::over_pad(view, safe_height, hover_height);
        }
        let (is_roofed, here) = (constants.roofed.above(hover_height.constant(0.5)), &surroundings.here);
        let safe_height = R::select(is_roofed, constants.pad_y + hover_height, safe_height);
        let length = (here.way_x * here.way_x + here.way_y * here.way_y).sqrt().plus(1e-3);
        let (zero, one) = (length.constant(0.0), length.constant(1.0));
        let share = (here.clearance.times(LOOK_AHEAD_SHARE).at_least(one.constant(LEAST_LOOK_AHEAD_M))
            / length)
            .at_most(one);
        let routed =
            Self { across: here.way_x * share, rise: here.way_y * share, lined_up: zero, clear: one };
        let is_far = length.above((constants.delivering * load.rope).times(0.5).plus(ROUTE_END_M));
        let is_routed = is_roofed & (is_far | constants.passing.above(zero));
        let aim = Self::select(is_routed, &routed, &Self::over_pad(view, safe_height, hover_height));
        if law != Law::Mission {
            return aim;
        }
        // A pod that is near the ground is lifted straight up before it is taken anywhere.
        let is_low = load.is_hooked() & surroundings.pod.clearance.below(one.constant(LIFT_M));
        let is_down = !load.falls.above(zero) & constants.delivering.above(zero);
        let lifting = Self { across: load.x, rise: one.constant(LIFT_M), lined_up: zero, clear: one };
        Self::select(is_low & (is_routed | is_down), &lifting, &aim)
    }

    #[inline(always)]
    fn select(mask: R::Mask, yes: &Self, no: &Self) -> Self {
        yes.zip(
            no,
            #[inline(always)]
            |yes, no| R::select(mask, yes, no),
        )
    }

    /// At the safe height over the pad, and once the craft is lined up, the pad itself.
    #[inline(always)]
    fn over_pad(View { craft, constants, .. }: &View<R>, safe_height: R, hover_height: R) -> Self {
        let across = constants.pad_x - craft.x;
        let room = constants.pad_half_width.plus(-LEG_M).clamped(LEAST_ROOM_M, MOST_ROOM_M);
        let astray = across.abs() + craft.vx.abs().times(DRIFT_S);
        let lined_up = (astray / room).times(-LINED_UP_PER_ROOM).plus(LINED_UP_AT_CENTRE).clamped(0.0, 1.0);
        let goal_height = safe_height + lined_up * (constants.pad_y - safe_height);
        // Below the ridge it climbs first and crosses afterwards.
        let clear = ((craft.y - safe_height) / hover_height)
            .plus(CROSSING_SLACK)
            .clamped(0.0, 1.0)
            .at_least(lined_up);
        Self { across, rise: goal_height - craft.y, lined_up, clear }
    }
}
