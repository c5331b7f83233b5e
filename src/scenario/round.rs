//! The bodies of a round world.

use serde::{Deserialize, Serialize};

use super::PadSpec;
use super::check::{Checked, ValidationError, at_most, within};

pub const MAX_BODIES: usize = 256;
/// Out here an `f64` still resolves a tenth of a millimetre.
pub(super) const MAX_DISTANCE_M: f64 = 1e12;
const MAX_PADS: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodySpec {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub mass: f64,
    pub radius: f64,
    #[serde(default)]
    pub x: f64,
    #[serde(default)]
    pub y: f64,
    #[serde(default)]
    pub vx: f64,
    #[serde(default)]
    pub vy: f64,
    /// The ground stays within this of `radius`.
    #[serde(default)]
    pub relief: f64,
    /// Fixes its ground, whatever the flight's seed. It has a sign only because TOML's integers do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<i64>,
    /// If no body lists any, the first has one on top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pads: Option<Vec<RoundPad>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoundPad {
    /// Degrees clockwise from the top of the body.
    pub angle: f64,
    #[serde(default = "PadSpec::usual_width")]
    pub width: f64,
    #[serde(default = "PadSpec::usual_multiplier")]
    pub multiplier: f64,
}

impl BodySpec {
    /// A pad is flat, so on a ball it can be only so wide.
    pub fn widest_pad(&self) -> f64 {
        self.radius / 2.0
    }

    pub fn usual_pad(&self) -> RoundPad {
        RoundPad {
            angle: 0.0,
            width: PadSpec::usual_width().min(self.widest_pad()),
            multiplier: PadSpec::usual_multiplier(),
        }
    }
}

pub fn check_bodies(bodies: &[BodySpec]) -> Checked {
    if bodies.len() > MAX_BODIES {
        return Err(ValidationError::new(
            "body",
            format!("may list at most {MAX_BODIES} bodies, not {}", bodies.len()),
        ));
    }
    for (index, body) in bodies.iter().enumerate() {
        let number = |key: &str, value, low, high| within(&format!("body[{index}].{key}"), value, low, high);
        number("mass", body.mass, 0.0, 1e32)?;
        number("radius", body.radius, 0.01, 1e10)?;
        number("x", body.x, -MAX_DISTANCE_M, MAX_DISTANCE_M)?;
        number("y", body.y, -MAX_DISTANCE_M, MAX_DISTANCE_M)?;
        number("vx", body.vx, -1e6, 1e6)?;
        number("vy", body.vy, -1e6, 1e6)?;
        number("relief", body.relief, 0.0, body.radius / 2.0)?;
        let pads = body.pads.as_deref().unwrap_or_default();
        at_most(&format!("body[{index}].pads"), pads.len(), MAX_PADS)?;
        for pad in pads {
            number("pads.angle", pad.angle, -360.0, 360.0)?;
            number("pads.width", pad.width, 0.0, body.widest_pad())?;
            number("pads.multiplier", pad.multiplier, 0.0, 1e6)?;
        }
    }
    Ok(())
}
