//! One flight in progress, a tick at a time.

use std::sync::Arc;

use super::battle::Battle;
use super::commands::{Commands, Steering};
use super::outcome::{Ending, Outcome};
use super::site::{ClearAir, Site};
use super::stages;
use super::story::{Event, Figure, Happening};
use super::tick::{Craft, Flatland, Physics, tick};
use super::voyage::Voyage;
use crate::scenario::StageSpec;

#[derive(Debug, Clone)]
pub struct Episode {
    pub site: Arc<Site>,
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
    Round(Box<Voyage>),
}

impl Episode {
    pub fn new(site: Arc<Site>) -> Self {
        let state = match &site.system {
            Some(system) => State::Round(Box::new(Voyage::new(site.scenario.clone(), system))),
            None => State::Flat(site.start),
        };
        let physics = Physics::new(&site.scenario, 0.0);
        let start = site.first_craft();
        let battle = site.scenario.has_battle().then(|| {
            Box::new(Battle::new(&site.scenario, &site.ground, (start.position(), start.velocity())))
        });
        Self {
            physics,
            state,
            battle,
            ending: None,
            stages_done: 0,
            events: Vec::new(),
            clear_air: ClearAir::default(),
            site,
        }
    }

    pub fn voyage(&self) -> Option<&Voyage> {
        if let State::Round(voyage) = &self.state { Some(voyage) } else { None }
    }

    pub fn ticks(&self) -> u32 {
        match &self.state {
            State::Flat(craft) => craft.ticks as u32,
            State::Round(voyage) => voyage.craft.ticks as u32,
        }
    }

    /// In the world's coordinates. After a contact that ends everything, at the instant of that contact.
    pub fn craft(&self) -> Craft<f64> {
        match (&self.state, &self.ending) {
            (State::Round(voyage), _) if voyage.parked.is_some() => voyage.craft,
            (_, Some(ending)) => ending.craft,
            (State::Flat(craft), None) => self.site.in_world(craft),
            (State::Round(voyage), None) => voyage.craft,
        }
    }

    /// The craft's motion and heading relative to the ground below.
    pub fn level(&self) -> Craft<f64> {
        self.voyage().map_or_else(|| self.craft(), |voyage| voyage.horizon().level(&voyage.craft))
    }

    /// The craft measured from the site's anchor, which on a round world moves with its body.
    pub fn seen_from_anchor(&self) -> Craft<f32> {
        let craft = self.ending.map_or_else(|| self.craft(), |ending| ending.craft);
        craft.seen_from(self.voyage().map_or(self.site.origin, Voyage::anchor))
    }

    pub fn world(&self) -> Flatland<'_, f32> {
        Flatland { physics: &self.physics, gust_phase: self.site.gust_phase }
    }

    /// The craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.battle.as_ref().is_some_and(|battle| battle.carrier.is_some())
    }

    pub fn stage(&self) -> Option<&StageSpec> {
        self.site.scenario.stages.get(self.stages_done)
    }

    /// A safe landing on a round world ends a leg, but not the flight.
    pub fn is_over(&self) -> bool {
        let is_parked = self.voyage().is_some_and(|voyage| voyage.parked.is_some());
        self.ending.is_some() && (!is_parked || self.ticks() >= self.site.last_tick)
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
                let world = Flatland { physics: &self.physics, gust_phase: self.site.gust_phase };
                let steering = if is_slung { Steering::default() } else { commands.steering() };
                let (site, mut next) = (&*self.site, tick(craft, &steering, &self.physics, &world));
                let mut destroyed = None;
                if let Some(battle) = &mut self.battle {
                    let mut seen = site.in_world(&next);
                    let cause = battle.step(
                        site,
                        &commands,
                        world.wind(craft.ticks).into(),
                        &mut seen,
                        &mut self.events,
                    );
                    next = if is_slung { seen.seen_from(site.origin) } else { next };
                    destroyed = cause.map(|cause| site.ending(Outcome::Crashed(cause), seen));
                }
                let is_clear = self.clear_air.holds(craft)
                    && self.clear_air.holds(&next)
                    && next.ticks < site.last_tick as f32;
                if let Some(ending) =
                    destroyed.or_else(|| (!is_clear).then(|| site.judge(craft, &next)).flatten())
                {
                    let toll = self.battle.as_ref().map(|battle| stages::toll(battle, &site.scenario));
                    self.ending = Some(Ending { toll: toll.unwrap_or_default(), ..ending });
                }
                if !is_clear && self.battle.is_some() {
                    self.clear_air = site.clear_air(&next);
                }
                *craft = next;
            }
            State::Round(voyage) => {
                if let Some(ending) = voyage.step(&commands, &mut self.events) {
                    self.ending = Some(*ending);
                } else if voyage.parked.is_none() && voyage.craft.ticks >= self.site.last_tick.into() {
                    self.ending = Some(voyage.adrift(Outcome::Timeout));
                } else if voyage.parked.is_none() && self.ending.is_some() {
                    self.ending = None;
                }
            }
        }
        while self.stage().is_some_and(|stage| stages::is_done(stage, self)) {
            let craft = self.craft();
            self.events.push(Event::new(Happening::StageDone, craft.ticks, craft.position()));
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
        match (self.voyage(), &self.battle) {
            (Some(voyage), _) => voyage.figures(visit),
            (_, Some(battle)) => battle.figures(&self.site.scenario, self.ticks().into(), visit),
            _ => {}
        }
    }
}
