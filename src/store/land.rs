//! Ground as flights and keyframes store it.

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::scenario::{BodySpec, RoundPad, Scenario, check_bodies};
use crate::sim::ground::{Ground, Pad};
use crate::sim::setup::Land;
use crate::sim::system;

const MAX_COORDINATE_M: f64 = 1e15;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoredLand {
    Flat {
        points: Vec<[f64; 2]>,
        /// x, y, width and multiplier.
        pads: Vec<[f64; 4]>,
    },
    Round(Vec<StoredGlobe>),
}

/// The format fixes the generator, so these few numbers are the whole of a body's ground.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct StoredGlobe {
    seed: u64,
    radius: f64,
    relief: f64,
    /// Angle, width and multiplier.
    pads: Vec<[f64; 3]>,
    /// As the flight begins.
    at: [f64; 2],
}

impl StoredLand {
    pub fn of(land: &Land, scenario: &Scenario) -> Self {
        match land {
            Land::Flat(ground) => Self::Flat {
                points: ground.points().iter().map(|at| at.to_array()).collect(),
                pads: ground
                    .pads()
                    .iter()
                    .map(|pad| [pad.centre.x, pad.centre.y, pad.width, pad.multiplier])
                    .collect(),
            },
            Land::Round(globes) => {
                let stored =
                    globes.iter().zip(scenario.bodies.iter().flatten()).map(|(globe, spec)| StoredGlobe {
                        seed: globe.seed,
                        radius: spec.radius,
                        relief: spec.relief,
                        pads: globe.pads.iter().map(|pad| [pad.bearing, pad.width, pad.multiplier]).collect(),
                        at: [spec.x, spec.y],
                    });
                Self::Round(stored.collect())
            }
        }
    }

    pub fn restore(self) -> Result<Land> {
        match self {
            Self::Flat { points, pads } => {
                let mut numbers = points.iter().flatten().chain(pads.iter().flatten());
                if points.len() < 2 || pads.is_empty() || !numbers.all(|value| value.abs() < MAX_COORDINATE_M)
                {
                    refuse!("its ground is damaged");
                }
                let pads = pads.into_iter().map(|[x, y, width, multiplier]| Pad {
                    centre: [x, y].into(),
                    width,
                    multiplier,
                });
                Ok(Land::Flat(
                    Ground::new(points.into_iter().map(Into::into).collect(), pads.collect()).into(),
                ))
            }
            Self::Round(stored) => {
                let spec = |&StoredGlobe { radius, relief, ref pads, at: [x, y], .. }| {
                    let pads =
                        pads.iter().map(|&[angle, width, multiplier]| RoundPad { angle, width, multiplier });
                    BodySpec { radius, relief, x, y, pads: Some(pads.collect()), ..BodySpec::default() }
                };
                let specs: Vec<BodySpec> = stored.iter().map(spec).collect();
                check_bodies(&specs)?;
                Ok(Land::Round(system::globes(&specs, stored.iter().map(|globe| globe.seed))?))
            }
        }
    }
}
