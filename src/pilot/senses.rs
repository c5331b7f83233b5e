//! A network's inputs. Their names are stored in pilot files, so a released one never changes meaning.

use super::guidance::braking_curve;
use super::view::{FlightConstants, View};
use crate::choice::choice;
use crate::math::real::Real;

const TEXTBOOK_HEIGHT_M: f64 = 500.0;
const TEXTBOOK_SPEED: f64 = 20.0;
const TEXTBOOK_RAY_M: f64 = 100.0;
/// The scaled ray reaches this share of the flight's typical length.
const RAY_SHARE: f64 = 0.1;
/// A fine speed reads this much at the landing limit.
const AT_LIMIT: f64 = 0.4;
const TYPICAL_SPIN: f64 = 30.0;

/// What becomes of a sense in a mirror.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Mirror {
    Same,
    Negated,
}

/// How much of the ground a sense needs to be shown. Nothing is looked up for a pilot that needs none.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only the craft and where its pad is.
    Instruments,
    /// The ground straight below, within this many metres.
    Down(f64),
    /// The same, within this share of the flight's typical length.
    DownScaled(f64),
}

/// A row is: variant = stored name, label, mirror, reach => value.
macro_rules! senses {
    (|$view:ident, $craft:ident, $constants:ident, $one:ident|
     $($(#[$meta:meta])* $variant:ident = $name:literal, $label:literal, $mirror:ident, $reach:expr => $value:expr;)*) => {
        choice!(Sense { $($(#[$meta])* $variant = $name,)* });

        impl Sense {
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            /// Whether it changes sign in a mirror.
            pub fn is_sided(self) -> bool {
                Mirror::Negated == match self { $(Self::$variant => Mirror::$mirror,)* }
            }

            pub fn reach(self) -> Reach {
                use Reach::*;
                match self { $(Self::$variant => $reach,)* }
            }

            #[inline(always)]
            pub fn read<R: Real>(self, $view: &View<R>) -> R {
                let ($craft, $constants, $one) = ($view.craft, $view.constants, $view.craft.x.constant(1.0));
                match self { $(Self::$variant => $value,)* }
            }
        }
    };
}

senses! { |view, craft, flight, one|
    PadAcross = "pad_across", "pad across", Negated, Instruments
        => ((flight.pad_x - craft.x) * flight.per_length).signed_sqrt().times(2.0);
    PadBelow = "pad_below", "pad below", Same, Instruments
        => ((craft.y - flight.pad_y) * flight.per_length).signed_sqrt().times(2.0);
    Drift = "drift", "drift", Negated, Instruments => (craft.vx * flight.per_speed).times(2.0);
    Climb = "climb", "climb", Same, Instruments => (craft.vy * flight.per_speed).times(2.0);
    Sin = "sin", "lean", Negated, Instruments => craft.sin;
    Cos = "cos", "upright", Same, Instruments => craft.cos;
    PadAcrossFine = "pad_across_fine", "pad, fine", Negated, Instruments
        => ((flight.pad_x - craft.x) * flight.per_pad).between(-1.0, 1.0);
    DriftFine = "drift_fine", "drift, fine", Negated, Instruments
        => (craft.vx * flight.per_safe_drift).times(AT_LIMIT).between(-1.0, 1.0);
    ClimbFine = "climb_fine", "climb, fine", Same, Instruments
        => (craft.vy * flight.per_safe_sink).times(AT_LIMIT).between(-1.0, 1.0);
    GroundNear = "ground_near", "ground near", Same, DownScaled(RAY_SHARE)
        => one - (view.clearance() * flight.per_length).times(1.0 / RAY_SHARE).at_most(one);
    Spin = "spin", "spin", Negated, Instruments => craft.spin.times(1.0 / TYPICAL_SPIN).between(-2.0, 2.0);
    Wind = "wind", "wind", Negated, Instruments => view.field().wind(craft.ticks) * flight.per_speed;
    Valve = "valve", "engine", Same, Instruments => craft.valve;
    Fuel = "fuel", "fuel", Same, Instruments
        => (view.physics.fuel - craft.fuel_used) / view.physics.fuel.plus(1e-20);

    /// The velocity that it lacks for a steady braking approach, along its engine and across it.
    LackAlong = "lack_along", "lack, along", Same, Instruments => lacking_velocity(view).0;
    LackAcross = "lack_across", "lack, across", Negated, Instruments => lacking_velocity(view).1;

    Y500 = "y_500", "height", Same, Instruments
        => (craft.y + flight.origin_y).times(1.0 / TEXTBOOK_HEIGHT_M).between(0.0, 1.0);
    Vy20 = "vy_20", "climb", Same, Instruments => craft.vy.times(1.0 / TEXTBOOK_SPEED).between(-1.0, 1.0);
    Vx20 = "vx_20", "drift", Negated, Instruments => craft.vx.times(1.0 / TEXTBOOK_SPEED).between(-1.0, 1.0);
    Ray100 = "ray_100", "ground ray", Same, Down(TEXTBOOK_RAY_M)
        => view.clearance().times(1.0 / TEXTBOOK_RAY_M).at_most(one);
    Normal100 = "normal_100", "ground level", Same, Down(TEXTBOOK_RAY_M)
        => R::select(view.clearance().below(one.constant(TEXTBOOK_RAY_M)), view.ground_below.normal_up, one);
}

impl Reach {
    /// Ground further down than this makes no difference.
    pub fn down_m(self, constants: &FlightConstants<f32>) -> f32 {
        match self {
            Self::Instruments => f32::MIN,
            Self::Down(metres) => metres as f32,
            Self::DownScaled(share) => share as f32 / constants.per_length,
        }
    }
}

/// Toward the velocity from which steady braking stops at the pad, sinking so as to arrive with it: the
/// parts along the engine and across it.
#[inline(always)]
fn lacking_velocity<R: Real>(view: &View<R>) -> (R, R) {
    const EASE_ACROSS_S: f64 = 8.0;
    const EASE_DOWN_S: f64 = 2.0;
    /// The share of the braking that the steepest descent may need.
    const BRAKING_DOWN: f64 = 0.4;
    /// Allowed for lining up, while it is not over the pad.
    const LINING_UP_S: f64 = 24.0;
    /// The length levels off at this, and is half of it at `HALF_LENGTH_SPEED`.
    const LONGEST: f64 = 3.0;
    const HALF_LENGTH_SPEED: f64 = 12.0;

    let View { craft, constants, .. } = view;
    let (across, height) = (constants.pad_x - craft.x, craft.y - constants.pad_y);
    let (vx, _) = braking_curve(across, craft.vx, constants.braking, EASE_ACROSS_S);
    let (steepest, _) = braking_curve(height, craft.vy, constants.braking.times(BRAKING_DOWN), EASE_DOWN_S);
    let time_s =
        vx.abs() / constants.braking + (across.abs() * constants.per_pad).softsign().times(LINING_UP_S);
    let (x, y) = (vx - craft.vx, -(height / time_s.plus(1.0)).at_most(steepest) - craft.vy);
    let scale = x.constant(LONGEST) / (x * x + y * y).sqrt().plus(HALF_LENGTH_SPEED);
    let (x, y) = (x * scale, y * scale);
    (x * craft.sin + y * craft.cos, x * craft.cos - y * craft.sin)
}
