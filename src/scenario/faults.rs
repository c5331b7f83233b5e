//! What goes wrong in a flight: senses that are late or noisy, and an engine that fails.

use serde::{Deserialize, Serialize};

use super::Scenario;
use super::check::{Checked, given_within};

/// A pilot's sensors keep every decision of this long.
const MAX_DELAY_S: f64 = 5.0;

/// How far what a machine pilot is told falls short of the truth.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SensorErrors {
    pub delay: f64,
    /// These are standard deviations, in m, m/s, degrees, and as a share of a range finder's reading.
    pub position: f64,
    pub velocity: f64,
    pub angle: f64,
    pub range: f64,
}

/// From `time` on, the engine gives only a share of its thrust, and burns only that share of its fuel.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineFailure {
    pub time: f64,
    pub thrust: f64,
    /// Without it, the engine never recovers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
}

impl SensorErrors {
    pub fn is_zero(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_noise(&self) -> bool {
        !Self { delay: 0.0, ..*self }.is_zero()
    }
}

impl EngineFailure {
    pub fn end_s(&self) -> f64 {
        self.time + self.duration.unwrap_or(f64::INFINITY)
    }
}

pub(super) fn check(Scenario { sensors, failure, .. }: &Scenario) -> Checked {
    let numbers = [
        ("sensors.delay", Some(sensors.delay), MAX_DELAY_S),
        ("sensors.position", Some(sensors.position), 1e4),
        ("sensors.velocity", Some(sensors.velocity), 1e3),
        ("sensors.angle", Some(sensors.angle), 45.0),
        ("sensors.range", Some(sensors.range), 1.0),
        ("failure.time", failure.map(|failure| failure.time), 1e6),
        ("failure.thrust", failure.map(|failure| failure.thrust), 1.0),
        ("failure.duration", failure.and_then(|failure| failure.duration), 1e6),
    ];
    numbers.into_iter().try_for_each(|(key, value, most)| given_within(key, value, 0.0, most))
}
