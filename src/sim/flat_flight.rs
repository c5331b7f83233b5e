//! A flight in progress over flat ground, in `f32`, with its battle if it has one.

use std::sync::Arc;

use super::approach::Approach;
use super::battle::Battle;
use super::commands::{Commands, Steering};
use super::outcome::Ending;
use super::story::Event;
use super::tick::{Craft, FlatField, Physics, tick};

/// The part of an `Episode` that only flat ground has.
#[derive(Debug, Clone)]
pub struct FlatFlight {
    pub approach: Arc<Approach>,
    pub physics: Physics<f32>,
    /// Measured from the approach's origin.
    pub craft: Craft<f32>,
    pub battle: Option<Box<Battle>>,
}

impl FlatFlight {
    pub fn new(approach: Arc<Approach>) -> Self {
        Self {
            physics: Physics::new(&approach.scenario, 0.0),
            craft: approach.start,
            battle: Battle::on(&approach).map(Box::new),
            approach,
        }
    }

    fn field(&self) -> FlatField<'_, f32> {
        FlatField { physics: &self.physics, gust_phase: self.approach.gust_phase }
    }

    pub fn wind(&self) -> f64 {
        self.field().wind(self.craft.ticks).into()
    }

    /// The craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.battle.as_ref().is_some_and(|battle| battle.carrier.is_some())
    }

    /// One tick. Returns the ending, if the flight ended in it.
    pub fn step(&mut self, commands: &Commands, events: &mut Vec<Event>) -> Option<Ending> {
        let (is_slung, wind, approach) = (self.is_slung(), self.wind(), &*self.approach);
        let steering = if is_slung { Steering::default() } else { commands.steering() };
        let before = self.craft;
        self.craft = tick(&before, &steering, &self.physics, &self.field());
        let fight = |battle: &mut Battle| battle.step(approach, commands, wind, (&mut self.craft, 0), events);
        let destroyed = self.battle.as_deref_mut().and_then(fight).map(|ending| *ending);
        let ending = destroyed.or_else(|| approach.judge(&before, &self.craft))?;
        Some(Ending {
            damage: self.battle.as_ref().map(|battle| battle.damage(&approach.scenario)),
            ..ending
        })
    }
}
