//! A network's inputs. Their names are stored in pilot files, so a released one never changes meaning.

use serde::{Deserialize, Serialize};

use super::guidance::braking_curve;
use super::view::{FlightConstants, View};
use crate::math::real::Real;
use crate::sim::tick::FlatField;

const TEXTBOOK_RAY_M: f64 = 100.0;
/// The scaled ray reaches this fraction of the flight's typical length.
const RAY_FRACTION: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    PadAcross,
    PadBelow,
    Drift,
    Climb,
    Sin,
    Cos,
    PadAcrossFine,
    DriftFine,
    ClimbFine,
    GroundNear,
    Spin,
    Wind,
    Valve,
    Fuel,
    /// The velocity that it lacks for a steady braking approach, along its engine and across it.
    LackAlong,
    LackAcross,
    #[serde(rename = "y_500")]
    Y500,
    #[serde(rename = "vy_20")]
    Vy20,
    #[serde(rename = "vx_20")]
    Vx20,
    #[serde(rename = "ray_100")]
    Ray100,
    #[serde(rename = "normal_100")]
    Normal100,
}

impl Sense {
    pub const TEXTBOOK: [Self; 8] =
        [Self::Y500, Self::Vy20, Self::Vx20, Self::Sin, Self::Cos, Self::Fuel, Self::Ray100, Self::Normal100];

    /// Whether it changes sign in a mirror.
    pub fn is_sided(self) -> bool {
        use Sense::{Drift, DriftFine, LackAcross, PadAcross, PadAcrossFine, Sin, Spin, Vx20, Wind};
        matches!(self, PadAcross | PadAcrossFine | Drift | DriftFine | Sin | Spin | Wind | Vx20 | LackAcross)
    }

    #[inline(always)]
    pub fn read<R: Real>(self, view: &View<R>) -> R {
        let View { craft, constants, ground_below, physics } = view;
        let one = craft.x.constant(1.0);
        match self {
            Self::PadAcross => ((constants.pad_x - craft.x) * constants.per_length).signed_sqrt().times(2.0),
            Self::PadBelow => ((craft.y - constants.pad_y) * constants.per_length).signed_sqrt().times(2.0),
            Self::Drift => (craft.vx * constants.per_speed).times(2.0),
            Self::Climb => (craft.vy * constants.per_speed).times(2.0),
            Self::Sin => craft.sin,
            Self::Cos => craft.cos,
            Self::PadAcrossFine => ((constants.pad_x - craft.x) * constants.per_pad).between(-1.0, 1.0),
            Self::DriftFine => (craft.vx * constants.per_safe_drift).times(0.4).between(-1.0, 1.0),
            Self::ClimbFine => (craft.vy * constants.per_safe_sink).times(0.4).between(-1.0, 1.0),
            Self::GroundNear => {
                one - (view.clearance() * constants.per_length).times(1.0 / RAY_FRACTION).at_most(one)
            }
            Self::Spin => craft.spin.times(1.0 / 30.0).between(-2.0, 2.0),
            Self::Wind => {
                FlatField { physics, gust_phase: constants.gust_phase }.wind(craft.ticks)
                    * constants.per_speed
            }
            Self::Valve => craft.valve,
            Self::Fuel => (physics.fuel - craft.fuel_used) / physics.fuel.plus(1e-20),
            Self::LackAlong | Self::LackAcross => {
                let (x, y) = lacking_velocity(view);
                if self == Self::LackAlong {
                    x * craft.sin + y * craft.cos
                } else {
                    x * craft.cos - y * craft.sin
                }
            }
            Self::Y500 => (craft.y + constants.origin_y).times(1.0 / 500.0).between(0.0, 1.0),
            Self::Vy20 => craft.vy.times(1.0 / 20.0).between(-1.0, 1.0),
            Self::Vx20 => craft.vx.times(1.0 / 20.0).between(-1.0, 1.0),
            Self::Ray100 => view.clearance().times(1.0 / TEXTBOOK_RAY_M).at_most(one),
            Self::Normal100 => {
                R::select(view.clearance().below(one.constant(TEXTBOOK_RAY_M)), ground_below.normal_up, one)
            }
        }
    }

    /// Ground further down than this makes no difference to the sense.
    pub fn ray_m(self, constants: &FlightConstants<f32>) -> f32 {
        match self {
            Self::GroundNear => RAY_FRACTION as f32 / constants.per_length,
            Self::Ray100 | Self::Normal100 => TEXTBOOK_RAY_M as f32,
            _ => f32::MIN,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::PadAcross => "pad across",
            Self::PadBelow => "pad below",
            Self::Drift | Self::Vx20 => "drift",
            Self::Climb | Self::Vy20 => "climb",
            Self::Sin => "lean",
            Self::Cos => "upright",
            Self::PadAcrossFine => "pad, fine",
            Self::DriftFine => "drift, fine",
            Self::ClimbFine => "climb, fine",
            Self::GroundNear => "ground near",
            Self::Spin => "spin",
            Self::Wind => "wind",
            Self::Valve => "engine",
            Self::Fuel => "fuel",
            Self::LackAlong => "lack, along",
            Self::LackAcross => "lack, across",
            Self::Y500 => "height",
            Self::Ray100 => "ground ray",
            Self::Normal100 => "ground level",
        }
    }
}

/// Toward the velocity from which steady braking stops at the pad, sinking so as to arrive with it. Its
/// length levels off at 3.
#[inline(always)]
fn lacking_velocity<R: Real>(view: &View<R>) -> (R, R) {
    let View { craft, constants, .. } = view;
    let (across, height) = (constants.pad_x - craft.x, craft.y - constants.pad_y);
    let (vx, _) = braking_curve(across, craft.vx, constants.braking, 8.0);
    let (steepest, _) = braking_curve(height, craft.vy, constants.braking.times(0.4), 2.0);
    let time_s = vx.abs() / constants.braking + (across.abs() * constants.per_pad).softsign().times(24.0);
    let (x, y) = (vx - craft.vx, -(height / time_s.plus(1.0)).at_most(steepest) - craft.vy);
    let scale = x.constant(3.0) / (x * x + y * y).sqrt().plus(12.0);
    (x * scale, y * scale)
}
