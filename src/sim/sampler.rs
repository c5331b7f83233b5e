//! A scenario made ready to draw flights from: checked, and with any fixed ground built once.

use std::sync::Arc;

use super::approach::Approach;
use super::battle::airship::sling;
use super::contact::is_buried;
use super::flat_world::FlatWorld;
use super::ground::Ground;
use super::round_world::RoundWorld;
use super::setup::FlightSetup;
use super::tick::Craft;
use super::{landscape, pads, round_setup};
use crate::math::geometry::Point;
use crate::math::random::{Purpose, Random};
use crate::scenario::{Scenario, ValidationError};

/// A spread of starts may brush a hill; a start is drawn this often before the scenario is blamed.
const START_ATTEMPTS: usize = 64;

/// The distribution of flights that a scenario describes. A random stream picks one `FlightSetup` from it.
#[derive(Debug, Clone)]
pub struct FlightSampler {
    pub scenario: Arc<Scenario>,
    fixed_ground: Option<Arc<Ground>>,
}

impl FlightSampler {
    pub fn new(scenario: Scenario) -> Result<Self, ValidationError> {
        scenario.check()?;
        let terrain = &scenario.terrain;
        let points = match (&terrain.points, terrain.seed) {
            _ if scenario.bodies.is_some() => None,
            (Some(points), _) => Some(points.iter().copied().map(Point::from).collect()),
            (None, Some(seed)) => {
                Some(landscape::generate(terrain, &mut Random::stream(seed.into(), Purpose::Ground, 0, 0)))
            }
            (None, None) => None,
        };
        let ground = points.map(|points| pads::with_pads(points, terrain.pads.as_deref())).transpose()?;
        if let Some(at) = ground.as_ref().and_then(Ground::tangle) {
            return Err(ValidationError::new(
                "terrain.points",
                format!("cross themselves at ({:.1}, {:.1})", at.x, at.y),
            ));
        }
        Ok(Self { scenario: Arc::new(scenario), fixed_ground: ground.map(Arc::new) })
    }

    /// The flight that `fly`, `play` and a run's ghosts all get for this seed.
    pub fn showcase(&self, seed: u64) -> Result<FlightSetup, ValidationError> {
        self.draw(Random::stream(seed, Purpose::Showcase, 0, 0))
    }

    pub fn draw(&self, mut random: Random) -> Result<FlightSetup, ValidationError> {
        let terrain = &self.scenario.terrain;
        // A stream of its own keeps the start where it was when generated ground is replaced by points.
        let mut ground_random = Random::stream(random.bits(), Purpose::Ground, 1, 0);
        if let Some(specs) = &self.scenario.bodies {
            if let Some(seed) = terrain.seed {
                ground_random = Random::stream(seed.into(), Purpose::Ground, 0, 0);
            }
            let world = RoundWorld::new(specs, std::iter::repeat_with(|| ground_random.bits()))?;
            let start = first_that_works(|| round_setup::draw_start(&self.scenario, &world, &mut random))?;
            return Ok(FlightSetup::round(self.scenario.clone(), world, start));
        }
        let ground = match &self.fixed_ground {
            Some(ground) => ground.clone(),
            None => Arc::new(pads::with_pads(
                landscape::generate(terrain, &mut ground_random),
                terrain.pads.as_deref(),
            )?),
        };
        self.check_forces(&ground)?;
        let gust_phase = random.index(100_000) as f32;
        let start = first_that_works(|| self.draw_start(&ground, &mut random))?;
        let world = FlatWorld { ground, gravity: self.scenario.world.gravity };
        Ok(FlightSetup::flat(Approach::new(self.scenario.clone(), world, &start, gust_phase)))
    }

    fn check_forces(&self, ground: &Ground) -> Result<(), ValidationError> {
        let (ends, Scenario { turrets, airships, .. }) = (ground.bounds(), &*self.scenario);
        if let Some(index) = turrets.iter().position(|turret| !(ends.min.x..=ends.max.x).contains(&turret.x))
        {
            let problem = format!("is off the ground, which runs from {} to {}", ends.min.x, ends.max.x);
            return Err(ValidationError::new(&format!("turret[{index}].x"), problem));
        }
        match airships.iter().position(|ship| ground.is_rock(Point::new(ship.x, ship.y))) {
            Some(index) => Err(ValidationError::new(
                &format!("airship[{index}].y"),
                "puts it inside the rock: start it higher",
            )),
            None => Ok(()),
        }
    }

    fn draw_start(&self, ground: &Ground, random: &mut Random) -> Result<Craft<f64>, ValidationError> {
        let drawn = Craft::drawn(&self.scenario.start, random, |x, altitude| ground.surface(x) + altitude);
        let carrier = self.scenario.carrier().map(|index| &self.scenario.airships[index]);
        let (key, craft @ Craft { x, y, .. }) = carrier.map_or(drawn, |ship| {
            (
                "combat.helm",
                Craft::default().moved(Point::new(ship.x, ship.y) + sling(ship), Point::ZERO).turned_to(0.0),
            )
        });
        let (ends, ceiling) = (ground.bounds(), self.scenario.world.ceiling);
        if !(ends.min.x..=ends.max.x).contains(&x) {
            let (left, right) = (ends.min.x, ends.max.x);
            Err(ValidationError::new(
                "start.x",
                format!("is {x:.1}, off the ground, which runs from {left} to {right}"),
            ))
        } else if y > ceiling {
            Err(ValidationError::new(
                key,
                format!("puts the craft at y = {y:.1}, over the ceiling at {ceiling}: raise `world.ceiling`"),
            ))
        } else if is_buried(ground, &craft) {
            let surface = ground.surface(x);
            Err(ValidationError::new(
                key,
                format!(
                    "puts the craft inside the rock at ({x:.1}, {y:.1}): the ground there is at y = {surface:.1} and the feet reach 1.5 m down, so start higher"
                ),
            ))
        } else {
            Ok(craft)
        }
    }
}

fn first_that_works<T>(mut draw: impl FnMut() -> Result<T, ValidationError>) -> Result<T, ValidationError> {
    (1..START_ATTEMPTS).fold(draw(), |drawn, _| drawn.or_else(|_| draw()))
}
