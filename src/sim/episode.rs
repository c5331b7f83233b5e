//! One flight in progress, a tick at a time. The rules of flight are here, for play, replay and training alike.

use std::sync::Arc;

use super::battle::Battle;
use super::commands::Commands;
use super::geometry::Geometry;
use super::outcome::{Ending, Outcome};
use super::round_flight::RoundFlight;
use super::setup::{Destination, FlightSetup};
use super::stages;
use super::stand::Stand;
use super::story::{Event, EventKind, Figure};
use super::tick::{Craft, last_tick};
use super::walker::Walker;
use super::world::World;
use crate::scenario::StageSpec;

/// A flight in any world. It takes commands and knows nothing of who gives them.
#[derive(Debug, Clone)]
pub struct Episode {
    pub setup: Arc<FlightSetup>,
    pub geometry: Geometry,
    pub battle: Option<Box<Battle>>,
    pub mission: Mission,
    /// How the present leg ended. Lifting off again clears it.
    pub ending: Option<Ending>,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    pub(super) last_tick: u32,
}

/// How far a flight has got, in either geometry.
#[derive(Debug, Clone, Default)]
pub struct Mission {
    pub stages_done: usize,
    /// Where the craft stands, while it does.
    pub stand: Option<Stand>,
    /// Where it stood, until it is clear of that place.
    just_left: Option<Stand>,
    /// Whether `use` was held in the last tick.
    is_using: bool,
}

impl Episode {
    pub fn new(setup: Arc<FlightSetup>) -> Self {
        Self {
            geometry: Geometry::new(&setup),
            battle: setup.flat_approach().and_then(|approach| Battle::on(approach)).map(Box::new),
            mission: Mission::default(),
            ending: None,
            events: Vec::new(),
            last_tick: last_tick(&setup.scenario),
            setup,
        }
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
        if let (Geometry::Round(flight), Some(before)) = (&mut episode.geometry, earlier.round_flight()) {
            let stand = flight.take_over(before, earlier.mission.stand.filter(|_| is_same_craft), new_index);
            let at_start = |ending: Ending| Ending { craft: Craft { ticks: 0.0, ..ending.craft }, ..ending };
            episode.mission = Mission { stand, is_using: earlier.mission.is_using, ..Mission::default() };
            episode.ending = stand.and(earlier.ending).map(at_start);
        }
        episode
    }

    pub fn round_flight(&self) -> Option<&RoundFlight> {
        if let Geometry::Round(flight) = &self.geometry { Some(flight) } else { None }
    }

    /// The world as it is now.
    pub fn world(&self) -> World {
        self.geometry.world()
    }

    /// The astronaut, while outside.
    pub fn walker(&self) -> Option<Walker> {
        self.round_flight()?.walker
    }

    pub fn wind(&self) -> f64 {
        if let Geometry::Flat(flight) = &self.geometry { flight.wind() } else { 0.0 }
    }

    /// Whether the craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.battle.as_ref().is_some_and(|battle| battle.carrier.is_some())
    }

    /// The tick at which the craft began to fly by itself.
    pub fn free_since(&self) -> u32 {
        self.battle.as_ref().map_or(0, |battle| battle.free_since)
    }

    /// Whether the craft stands on the ground, and can lift off again.
    pub fn is_parked(&self) -> bool {
        self.mission.stand.is_some()
    }

    pub fn ticks(&self) -> u32 {
        self.geometry.ticks()
    }

    /// The craft in the world's coordinates. After a contact that ends everything, it is as it was at that instant.
    pub fn craft(&self) -> Craft<f64> {
        match &self.ending {
            Some(ending) if !self.is_parked() => ending.craft,
            _ => self.geometry.craft(),
        }
    }

    /// The craft's motion and heading relative to the ground below.
    pub fn level(&self) -> Craft<f64> {
        self.round_flight().map_or_else(|| self.craft(), |flight| flight.horizon().level(&flight.craft))
    }

    /// The craft measured from the setup's anchor, which on a round world moves with its body.
    pub fn seen_from_anchor(&self) -> Craft<f32> {
        match (&self.geometry, &self.ending) {
            (Geometry::Flat(flight), None) => flight.now.craft,
            (Geometry::Flat(flight), Some(ending)) => ending.craft.seen_from(flight.approach.origin),
            (Geometry::Round(flight), ending) => {
                ending.map_or(flight.craft, |ending| ending.craft).seen_from(flight.anchor())
            }
        }
    }

    pub fn stage(&self) -> Option<&StageSpec> {
        self.setup.scenario.stages.get(self.mission.stages_done)
    }

    /// The mission's pad from here, or else the one that the craft is drifting toward.
    pub fn destination_from_here(&self) -> Option<Destination> {
        match &self.geometry {
            Geometry::Flat(flight) => {
                let pad = flight.approach.world.natural_target(&self.craft());
                Some(Destination::on_flat_ground(flight.approach.bound_for(pad)))
            }
            Geometry::Round(flight) => {
                let spot = flight.world.goal(self.stage(), flight.craft.position())?;
                Some(Destination::on_body(flight.scenario.clone(), &flight.world, &flight.craft, spot))
            }
        }
    }

    /// A safe landing ends a leg, but not the flight if the craft can lift off again.
    pub fn is_over(&self) -> bool {
        self.ending.is_some() && (!self.is_parked() || self.ticks() >= self.last_tick)
    }

    /// Whether any tick may bring more than motion, even with the craft in clear air. Lanes then leave every tick to
    /// `step`.
    pub fn is_eventful(&self) -> bool {
        let Mission { stand, just_left, .. } = &self.mission;
        self.ending.is_some()
            || self.battle.is_some()
            || stand.is_some()
            || just_left.is_some()
            || self.stage().is_some_and(|stage| !stage.landed)
    }

    /// How the leg would end if it were stopped now.
    pub fn out_of_time(&self) -> Ending {
        self.geometry.adrift(Outcome::Timeout)
    }

    /// A copy to look ahead with: its engine is shut, and nothing fires at it.
    pub(super) fn coasting(&self) -> Self {
        let mut copy = Self { battle: None, ..self.clone() };
        copy.geometry.set_craft(Craft { valve: 0.0, ..self.geometry.craft() });
        copy
    }

    /// Flies one tick, unless the flight is over, and returns the leg's ending if it has one. Commands are
    /// clamped to their ranges.
    pub fn step(&mut self, commands: Commands) -> Option<&Ending> {
        self.events.clear();
        if self.is_over() {
            return self.ending.as_ref();
        }
        let commands = commands.clamped();
        let is_using = commands.r#use > 0.5;
        let begins_using = !std::mem::replace(&mut self.mission.is_using, is_using) && is_using;
        let was_flying = self.ending.is_none();
        match self.mission.stand {
            Some(stand) => self.stand_a_tick(stand, &commands, begins_using),
            None => self.fly_a_tick(&commands),
        }
        if self.ticks() >= self.last_tick && self.ending.is_none() {
            self.ending = Some(self.out_of_time());
        }
        let done_before = self.mission.stages_done;
        self.do_stages();
        if let Some(ending) = self.ending.as_mut().filter(|_| was_flying) {
            let scenario = &self.setup.scenario;
            ending.damage = self.battle.as_ref().map(|battle| battle.damage(scenario));
            ending.stages_left = stages::left_of_leg(scenario, [done_before, self.mission.stages_done]);
        }
        self.ending.as_ref()
    }

    fn fly_a_tick(&mut self, commands: &Commands) {
        let geometry = &mut self.geometry;
        self.mission
            .just_left
            .take_if(|stand| stand.is_cleared_by(&geometry.craft(), geometry.footing(stand)));
        let steering = match self.mission.just_left {
            _ if self.is_slung() => Commands::default(),
            Some(_) => Commands { turn: 0.0, ..*commands },
            None => *commands,
        };
        self.geometry.advance(&steering);
        if !self.fight(commands)
            && let Some(contact) = self.geometry.judge()
        {
            self.ending = Some(contact.0);
            self.mission.stand = contact.1;
        }
    }

    fn stand_a_tick(&mut self, mut stand: Stand, commands: &Commands, begins_using: bool) {
        stand.is_armed |= commands.throttle == 0.0;
        let throttle = if stand.is_armed && self.walker().is_none() { commands.throttle } else { 0.0 };
        let was = self.geometry.craft();
        let before = self.geometry.footing(&stand);
        self.geometry.advance(&Commands { throttle, ..Commands::default() });
        match stand.hold([&was, &self.geometry.craft()], [before, self.geometry.footing(&stand)]) {
            Some(held) => {
                self.geometry.set_craft(held);
                self.mission.stand = Some(stand);
            }
            None => {
                (self.mission.stand, self.mission.just_left) = (None, Some(stand));
                self.ending = None;
                self.note(EventKind::LiftOff);
            }
        }
        if let Geometry::Round(flight) = &mut self.geometry {
            flight
                .go_on_foot(stand, commands, begins_using)
                .into_iter()
                .flatten()
                .for_each(|what| self.note(what));
        }
    }

    /// The battle's part of the tick that has just moved the craft. Returns whether it ended the flight.
    #[inline]
    fn fight(&mut self, commands: &Commands) -> bool {
        let (Some(battle), Geometry::Flat(flight)) = (&mut self.battle, &mut self.geometry) else {
            return false;
        };
        let wind = flight.last_wind.into();
        let destroyed =
            battle.step(&flight.approach, commands, wind, &mut flight.now.craft, &mut self.events);
        destroyed.map(|ending| self.ending = Some(*ending)).is_some()
    }

    fn note(&mut self, what: EventKind) {
        let craft = self.craft();
        self.events.push(Event::new(what, craft.ticks, craft.position()));
    }

    /// Counts off the stages that the flight, as it is now, has done.
    fn do_stages(&mut self) {
        while self.stage().is_some_and(|stage| stages::is_done(stage, self)) {
            self.note(EventKind::StageDone);
            self.mission.stages_done += 1;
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

    /// Visits everything that moves, but the craft.
    pub fn figures(&self, mut visit: impl FnMut(Figure)) {
        if let Some(flight) = self.round_flight() {
            flight.figures(&mut visit);
        }
        if let Some(battle) = &self.battle {
            battle.figures(&self.setup.scenario, self.ticks().into(), visit);
        }
    }
}
