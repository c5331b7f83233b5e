//! Ground as flights and keyframes store it.

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::math::geometry::Point;
use crate::scenario::{BodySpec, RoundPad, Scenario, check_bodies};
use crate::sim::flat::world::FlatWorld;
use crate::sim::round::world::RoundWorld;
use crate::sim::terrain::ground::{Ground, Pad};
use crate::sim::world::World;

const MAX_COORDINATE_M: f64 = 1e15;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoredGround {
    Flat {
        points: Vec<[f64; 2]>,
        /// x, y, width and multiplier.
        pads: Vec<[f64; 4]>,
    },
    Round(Vec<StoredGlobe>),
    WithIslands {
        points: Vec<[f64; 2]>,
        pads: Vec<[f64; 4]>,
        islands: Vec<Vec<[f64; 2]>>,
    },
}

/// The format fixes the generator, so these few numbers are the whole of a body's ground.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct StoredGlobe {
    seed: u64,
    radius: f64,
    relief: f64,
    /// Angle, width and multiplier.
    pads: Vec<[f64; 3]>,
    /// Where the body is as the flight begins.
    at: [f64; 2],
}

impl StoredGround {
    pub fn of(world: &World) -> Self {
        match world {
            World::Flat(FlatWorld { ground, .. }) => {
                let stored = |line: &[Point]| line.iter().map(|at| at.to_array()).collect();
                let points = stored(ground.points());
                let pads = ground
                    .pads()
                    .iter()
                    .map(|pad| [pad.centre.x, pad.centre.y, pad.width, pad.multiplier])
                    .collect();
                match ground.has_islands() {
                    true => {
                        Self::WithIslands { points, pads, islands: ground.islands().map(stored).collect() }
                    }
                    false => Self::Flat { points, pads },
                }
            }
            World::Round(RoundWorld { globes, bodies }) => {
                let stored = globes.iter().zip(bodies).map(|(globe, body)| StoredGlobe {
                    seed: globe.seed,
                    radius: globe.radius,
                    relief: globe.relief,
                    pads: globe.pads.iter().map(|pad| [pad.bearing, pad.width, pad.multiplier]).collect(),
                    at: body.at.into(),
                });
                Self::Round(stored.collect())
            }
        }
    }

    /// The scenario gives what the ground does not: gravity, and the masses and velocities of bodies.
    pub fn restore(self, scenario: &Scenario) -> Result<World> {
        match (self, &scenario.bodies) {
            (Self::Flat { points, pads }, None) => {
                Self::WithIslands { points, pads, islands: Vec::new() }.restore(scenario)
            }
            (Self::WithIslands { points, pads, islands }, None) => {
                let mut numbers =
                    islands.iter().flatten().chain(&points).flatten().chain(pads.iter().flatten());
                if points.len() < 2
                    || islands.iter().any(|island| island.len() < 3)
                    || pads.is_empty()
                    || !numbers.all(|value| value.abs() < MAX_COORDINATE_M)
                {
                    refuse!("its ground is damaged");
                }
                let pads = pads.into_iter().map(|[x, y, width, multiplier]| Pad {
                    centre: [x, y].into(),
                    width,
                    multiplier,
                });
                let line = |line: Vec<[f64; 2]>| line.into_iter().map(Point::from).collect();
                let ground = Ground::with_islands(
                    line(points),
                    islands.into_iter().map(line).collect(),
                    pads.collect(),
                );
                Ok(World::Flat(FlatWorld { ground: ground.into(), gravity: scenario.world.gravity }))
            }
            (Self::Round(stored), Some(bodies)) if stored.len() == bodies.len() => {
                let spec =
                    |(&StoredGlobe { radius, relief, ref pads, at: [x, y], .. }, body): (_, &BodySpec)| {
                        let pads = pads.iter().map(|&[angle, width, multiplier]| RoundPad {
                            angle,
                            width,
                            multiplier,
                        });
                        BodySpec { radius, relief, x, y, pads: Some(pads.collect()), ..body.clone() }
                    };
                let specs: Vec<BodySpec> = stored.iter().zip(bodies).map(spec).collect();
                check_bodies(&specs)?;
                Ok(World::Round(RoundWorld::new(&specs, stored.iter().map(|globe| globe.seed))?))
            }
            _ => refuse!("its ground does not belong to its scenario"),
        }
    }
}
