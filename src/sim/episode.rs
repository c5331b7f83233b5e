//! One flight in progress, a tick at a time.

use std::sync::Arc;

use super::battle::Battle;
use super::commands::{Commands, Steering};
use super::outcome::{Ending, Outcome};
use super::round_flight::RoundFlight;
use super::setup::{ClearAir, FlightSetup};
use super::stages;
use super::story::{Event, EventKind, Figure};
use super::tick::{Craft, FlatField, Physics, tick};
use crate::scenario::StageSpec;

#[derive(Debug, Clone)]
pub struct Episode {
    pub setup: Arc<FlightSetup>,
    pub physics: Physics<f32>,
    pub state: State,
    pub battle: Option<Box<Battle>>,
    /// Of the present leg. Lifting off again clears it.
    pub ending: Option<Ending>,
    pub stages_done: usize,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    /// Battles train one flight at a time, and like lanes skip the judging inside this. For any other
    /// flight it stays empty, so that lanes can be tested against a flight that skips nothing.
    pub(super) clear_air: ClearAir<f32>,
}

#[derive(Debug, Clone)]
pub enum State {
    /// Measured from the site's origin.
    Flat(Craft<f32>),
    Round(Box<RoundFlight>),
}

impl Episode {
    pub fn new(setup: Arc<FlightSetup>) -> Self {
        let state = match &setup.system {
            Some(system) => State::Round(Box::new(RoundFlight::new(setup.scenario.clone(), system))),
            None => State::Flat(setup.start),
        };
        let physics = Physics::new(&setup.scenario, 0.0);
        let start = setup.first_craft();
        let battle = setup.scenario.has_battle().then(|| {
            Box::new(Battle::new(&setup.scenario, &setup.ground, (start.position(), start.velocity())))
        });
        Self {
            physics,
            state,
            battle,
            ending: None,
            stages_done: 0,
            events: Vec::new(),
            clear_air: ClearAir::default(),
            setup,
        }
    }

    pub fn round_flight(&self) -> Option<&RoundFlight> {
        if let State::Round(round_flight) = &self.state { Some(round_flight) } else { None }
    }

    pub fn ticks(&self) -> u32 {
        match &self.state {
            State::Flat(craft) => craft.ticks as u32,
            State::Round(round_flight) => round_flight.craft.ticks as u32,
        }
    }

    /// In the world's coordinates. After a contact that ends everything, at the instant of that contact.
    pub fn craft(&self) -> Craft<f64> {
        match (&self.state, &self.ending) {
            (State::Round(round_flight), _) if round_flight.parked.is_some() => round_flight.craft,
            (_, Some(ending)) => ending.craft,
            (State::Flat(craft), None) => self.setup.in_world(craft),
            (State::Round(round_flight), None) => round_flight.craft,
        }
    }

    /// The craft's motion and heading relative to the ground below.
    pub fn level(&self) -> Craft<f64> {
        self.round_flight()
            .map_or_else(|| self.craft(), |round_flight| round_flight.horizon().level(&round_flight.craft))
    }

    /// The craft measured from the site's anchor, which on a round world moves with its body.
    pub fn seen_from_anchor(&self) -> Craft<f32> {
        let craft = self.ending.map_or_else(|| self.craft(), |ending| ending.craft);
        craft.seen_from(self.round_flight().map_or(self.setup.origin, RoundFlight::anchor))
    }

    pub fn world(&self) -> FlatField<'_, f32> {
        FlatField { physics: &self.physics, gust_phase: self.setup.gust_phase }
    }

    /// The craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.battle.as_ref().is_some_and(|battle| battle.carrier.is_some())
    }

    pub fn stage(&self) -> Option<&StageSpec> {
        self.setup.scenario.stages.get(self.stages_done)
    }

    /// A safe landing on a round world ends a leg, but not the flight.
    pub fn is_over(&self) -> bool {
        let is_parked = self.round_flight().is_some_and(|round_flight| round_flight.parked.is_some());
        self.ending.is_some() && (!is_parked || self.ticks() >= self.setup.last_tick)
    }

    /// Flies one tick, unless the flight is over, and returns the leg's ending if it has one. Commands are
    /// clamped to their ranges.
    pub fn step(&mut self, commands: Commands) -> Option<&Ending> {
        self.events.clear();
        if self.is_over() {
            return self.ending.as_ref();
        }
        let (commands, is_slung) = (commands.clamped(), self.is_slung());
        match &mut self.state {
            State::Flat(craft) => {
                let world = FlatField { physics: &self.physics, gust_phase: self.setup.gust_phase };
                let steering = if is_slung { Steering::default() } else { commands.steering() };
                let (setup, mut next) = (&*self.setup, tick(craft, &steering, &self.physics, &world));
                let mut destroyed = None;
                if let Some(battle) = &mut self.battle {
                    let mut seen = setup.in_world(&next);
                    let cause = battle.step(
                        setup,
                        &commands,
                        world.wind(craft.ticks).into(),
                        &mut seen,
                        &mut self.events,
                    );
                    next = if is_slung { seen.seen_from(setup.origin) } else { next };
                    destroyed = cause.map(|cause| setup.ending(Outcome::Crashed(cause), seen));
                }
                let is_clear = self.clear_air.holds(craft)
                    && self.clear_air.holds(&next)
                    && next.ticks < setup.last_tick as f32;
                if let Some(ending) =
                    destroyed.or_else(|| (!is_clear).then(|| setup.judge(craft, &next)).flatten())
                {
                    let damage = self.battle.as_ref().map(|battle| stages::damage(battle, &setup.scenario));
                    self.ending = Some(Ending { damage: damage.unwrap_or_default(), ..ending });
                }
                if !is_clear && self.battle.is_some() {
                    self.clear_air = setup.clear_air(&next);
                }
                *craft = next;
            }
            State::Round(round_flight) => {
                if let Some(ending) = round_flight.step(&commands, &mut self.events) {
                    self.ending = Some(*ending);
                } else if round_flight.parked.is_none()
                    && round_flight.craft.ticks >= self.setup.last_tick.into()
                {
                    self.ending = Some(round_flight.adrift(Outcome::Timeout));
                } else if round_flight.parked.is_none() && self.ending.is_some() {
                    self.ending = None;
                }
            }
        }
        while self.stage().is_some_and(|stage| stages::is_done(stage, self)) {
            let craft = self.craft();
            self.events.push(Event::new(EventKind::StageDone, craft.ticks, craft.position()));
            self.stages_done += 1;
        }
        self.ending.as_ref()
    }

    /// Flies on to the end of the leg.
    pub fn finish(&mut self, mut decide: impl FnMut(&Self) -> Commands) -> Ending {
        loop {
            let commands = decide(self);
            if let Some(ending) = self.step(commands) {
                return *ending;
            }
        }
    }

    /// Everything that moves, but the craft.
    pub fn figures(&self, visit: impl FnMut(Figure)) {
        match (self.round_flight(), &self.battle) {
            (Some(round_flight), _) => round_flight.figures(visit),
            (_, Some(battle)) => battle.figures(&self.setup.scenario, self.ticks().into(), visit),
            _ => {}
        }
    }
}
