//! A flight in progress over flat ground, in `f32`, with its battle if it has one.

use std::sync::Arc;

use super::approach::{Approach, ClearAir};
use super::battle::Battle;
use super::commands::{Commands, Steering};
use super::outcome::{Ending, Outcome};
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
    /// Battles train one flight at a time, and like lanes skip the judging inside this. For any other
    /// flight it stays empty, so that lanes can be tested against a flight that skips nothing.
    clear_air: ClearAir<f32>,
}

impl FlatFlight {
    pub fn new(approach: Arc<Approach>) -> Self {
        let (scenario, start) = (&approach.scenario, approach.in_world(&approach.start));
        Self {
            physics: Physics::new(scenario, 0.0),
            craft: approach.start,
            battle: Battle::new(scenario, approach.ground(), (start.position(), start.velocity()))
                .map(Box::new),
            clear_air: ClearAir::default(),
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
        let mut next = tick(&self.craft, &steering, &self.physics, &self.field());
        let mut destroyed = None;
        if let Some(battle) = &mut self.battle {
            let mut seen = approach.in_world(&next);
            let cause = battle.step(approach, commands, wind, &mut seen, events);
            next = if is_slung { seen.seen_from(approach.origin) } else { next };
            destroyed = cause.map(|cause| approach.world.ending(Outcome::Crashed(cause), seen));
        }
        let before = std::mem::replace(&mut self.craft, next);
        let is_clear = self.clear_air.holds(&before)
            && self.clear_air.holds(&next)
            && next.ticks < approach.last_tick as f32;
        if !is_clear && self.battle.is_some() {
            self.clear_air = approach.clear_air(&next);
        }
        let ending = destroyed.or_else(|| (!is_clear).then(|| approach.judge(&before, &next)).flatten())?;
        Some(Ending {
            damage: self.battle.as_ref().map(|battle| battle.damage(&approach.scenario)),
            ..ending
        })
    }
}
