//! One flight in progress, a tick at a time.

use std::sync::Arc;

use super::battle::Battle;
use super::commands::Commands;
use super::flat_flight::FlatFlight;
use super::outcome::{Ending, Outcome};
use super::round_flight::RoundFlight;
use super::setup::{FlightSetup, SetupKind};
use super::stages;
use super::story::{Event, EventKind, Figure};
use super::tick::{Craft, last_tick};
use super::walker::Walker;
use super::world::World;
use crate::scenario::StageSpec;

/// A flight of any kind. It takes commands and knows nothing of who gives them.
#[derive(Debug, Clone)]
pub struct Episode {
    pub setup: Arc<FlightSetup>,
    pub state: State,
    /// Of the present leg. Lifting off again clears it.
    pub ending: Option<Ending>,
    pub stages_done: usize,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    last_tick: u32,
}

/// What moves in a flight, by the kind of its world.
#[derive(Debug, Clone)]
pub enum State {
    Flat(Box<FlatFlight>),
    Round(Box<RoundFlight>),
}

impl Episode {
    pub fn new(setup: Arc<FlightSetup>) -> Self {
        let state = match &setup.kind {
            SetupKind::Flat(approach) => State::Flat(Box::new(FlatFlight::new(approach.clone()))),
            SetupKind::Round(round) => {
                State::Round(Box::new(RoundFlight::new(setup.scenario.clone(), round)))
            }
        };
        let last_tick = last_tick(&setup.scenario);
        Self { setup, state, ending: None, stages_done: 0, events: Vec::new(), last_tick }
    }

    /// Goes on from a round flight whose world has been changed. `new_index` gives a body's number in the new
    /// world, if it is still there.
    pub fn taking_over(
        setup: Arc<FlightSetup>,
        earlier: &Self,
        is_same_craft: bool,
        new_index: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let mut episode = Self::new(setup);
        if let (State::Round(flight), Some(before)) = (&mut episode.state, earlier.round_flight()) {
            flight.take_over(before, is_same_craft, new_index);
            let at_start = |ending: Ending| Ending { craft: Craft { ticks: 0.0, ..ending.craft }, ..ending };
            episode.ending = flight.parked.and(earlier.ending).map(at_start);
        }
        episode
    }

    fn flat_flight(&self) -> Option<&FlatFlight> {
        if let State::Flat(flight) = &self.state { Some(flight) } else { None }
    }

    pub fn round_flight(&self) -> Option<&RoundFlight> {
        if let State::Round(flight) = &self.state { Some(flight) } else { None }
    }

    /// As it is now.
    pub fn world(&self) -> World {
        match &self.state {
            State::Flat(flight) => World::Flat(flight.approach.world.clone()),
            State::Round(flight) => World::Round(flight.world.clone()),
        }
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.flat_flight()?.battle.as_deref()
    }

    /// The astronaut, while outside.
    pub fn walker(&self) -> Option<Walker> {
        self.round_flight()?.walker
    }

    pub fn wind(&self) -> f64 {
        self.flat_flight().map_or(0.0, FlatFlight::wind)
    }

    /// The craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.flat_flight().is_some_and(FlatFlight::is_slung)
    }

    /// The craft stands on a body, and can lift off again.
    pub fn is_parked(&self) -> bool {
        self.round_flight().is_some_and(|flight| flight.parked.is_some())
    }

    pub fn ticks(&self) -> u32 {
        match &self.state {
            State::Flat(flight) => flight.craft.ticks as u32,
            State::Round(flight) => flight.craft.ticks as u32,
        }
    }

    /// In the world's coordinates. After a contact that ends everything, at the instant of that contact.
    pub fn craft(&self) -> Craft<f64> {
        match (&self.state, &self.ending) {
            (_, Some(ending)) if !self.is_parked() => ending.craft,
            (State::Flat(flight), _) => flight.approach.in_world(&flight.craft),
            (State::Round(flight), _) => flight.craft,
        }
    }

    /// The craft's motion and heading relative to the ground below.
    pub fn level(&self) -> Craft<f64> {
        self.round_flight().map_or_else(|| self.craft(), |flight| flight.horizon().level(&flight.craft))
    }

    /// The craft measured from the setup's anchor, which on a round world moves with its body.
    pub fn seen_from_anchor(&self) -> Craft<f32> {
        let craft = self.ending.map_or_else(|| self.craft(), |ending| ending.craft);
        craft.seen_from(self.round_flight().map_or_else(|| self.setup.anchor(), RoundFlight::anchor))
    }

    pub fn stage(&self) -> Option<&StageSpec> {
        self.setup.scenario.stages.get(self.stages_done)
    }

    /// A safe landing on a round world ends a leg, but not the flight.
    pub fn is_over(&self) -> bool {
        self.ending.is_some() && (!self.is_parked() || self.ticks() >= self.last_tick)
    }

    /// How the leg would end if it were stopped now.
    pub fn out_of_time(&self) -> Ending {
        match &self.state {
            State::Flat(flight) => flight.approach.world.ending(Outcome::Timeout, self.craft()),
            State::Round(flight) => flight.adrift(Outcome::Timeout),
        }
    }

    /// A copy to look ahead with: its engine is shut, and nothing fires at it.
    pub(super) fn coasting(&self) -> Self {
        let mut copy = self.clone();
        match &mut copy.state {
            State::Flat(flight) => (flight.craft.valve, flight.battle) = (0.0, None),
            State::Round(flight) => flight.craft.valve = 0.0,
        }
        copy
    }

    /// Flies one tick, unless the flight is over, and returns the leg's ending if it has one. Commands are
    /// clamped to their ranges.
    pub fn step(&mut self, commands: Commands) -> Option<&Ending> {
        self.events.clear();
        if self.is_over() {
            return self.ending.as_ref();
        }
        let (commands, was_flying) = (commands.clamped(), self.ending.is_none());
        match &mut self.state {
            State::Flat(flight) => self.ending = flight.step(&commands, &mut self.events),
            State::Round(flight) => {
                if let Some(ending) = flight.step(&commands, &mut self.events) {
                    self.ending = Some(*ending);
                } else if flight.parked.is_none() && flight.craft.ticks >= self.last_tick.into() {
                    self.ending = Some(flight.adrift(Outcome::Timeout));
                } else if flight.parked.is_none() && !was_flying {
                    self.ending = None;
                }
            }
        }
        let done_before = self.stages_done;
        self.do_stages();
        if let Some(ending) = self.ending.as_mut().filter(|_| was_flying) {
            ending.stages_left = stages::left_of_leg(&self.setup.scenario, [done_before, self.stages_done]);
        }
        self.ending.as_ref()
    }

    /// Counts off those that the flight, as it is now, has done.
    pub fn do_stages(&mut self) {
        while self.stage().is_some_and(|stage| stages::is_done(stage, self)) {
            let craft = self.craft();
            self.events.push(Event::new(EventKind::StageDone, craft.ticks, craft.position()));
            self.stages_done += 1;
        }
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
        match (self.round_flight(), self.battle()) {
            (Some(flight), _) => flight.figures(visit),
            (_, Some(battle)) => battle.figures(&self.setup.scenario, self.ticks().into(), visit),
            _ => {}
        }
    }
}
