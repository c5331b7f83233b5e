//! One flight in progress, a tick at a time. The rules of flight are here, for play, replay and training alike.

use std::sync::Arc;

use super::battle::Battle;
use super::battle::lull::Lull;
use super::craft::commands::Commands;
use super::craft::tick::{Craft, last_tick};
use super::geometry::Geometry;
use super::mission::Mission;
use super::mission::outcome::{Ending, Outcome};
use super::mission::pods::Pod;
use super::mission::stages;
use super::mission::stand::Stand;
use super::recording::timeline::{EntityState, Event, EventKind};
use super::round::flight::RoundFlight;
use super::round::walker::Walker;
use super::setup::{Destination, FlightSetup};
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

/// How much of a flight a machine pilot flies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Until {
    /// It knows nothing of missions, so its flight ends where it first comes down.
    #[default]
    FirstEnding,
    /// It goes on after a landing on flat ground. Round worlds have stages on foot, which it cannot do.
    LastStage,
}

/// A machine pilot that has stood for this long with nothing to wait for has given up.
const GIVING_UP_TICKS: u32 = 250;

impl Episode {
    pub fn new(setup: Arc<FlightSetup>) -> Self {
        let mut episode = Self {
            geometry: Geometry::new(&setup),
            battle: setup.flat_frame().and_then(|frame| Battle::on(frame)).map(Box::new),
            mission: Mission::new(&setup),
            ending: None,
            events: Vec::new(),
            last_tick: last_tick(&setup.scenario),
            setup,
        };
        episode.look_ahead();
        episode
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
            (episode.mission.stand, episode.mission.is_using) = (stand, earlier.mission.is_using);
            episode.ending = stand.and(earlier.ending).map(at_start);
        }
        episode
    }

    /// Lets the copies of a flight that has not begun share its battle for as long as that cannot notice them. It is
    /// for pilots that do not sense the battle, and that fire only at what their gun sees.
    pub fn share_lull(&mut self) {
        let can_share = self.ticks() == 0 && !self.is_slung();
        if let (Some(battle), Geometry::Flat(flight), true) = (&mut self.battle, &self.geometry, can_share) {
            battle.lull = Some(Lull::new(battle, flight));
        }
    }

    /// Lanes have to hand over this tick, whatever the craft does.
    pub(super) fn due_tick(&self) -> u32 {
        let lull = self.battle.as_ref().and_then(|battle| battle.lull.as_ref());
        lull.map_or(self.last_tick, |lull| lull.until.min(self.last_tick))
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
            (Geometry::Flat(flight), Some(ending)) => ending.craft.seen_from(flight.frame.origin),
            (Geometry::Round(flight), ending) => {
                ending.map_or(flight.craft, |ending| ending.craft).seen_from(flight.anchor())
            }
        }
    }

    pub fn stage(&self) -> Option<&StageSpec> {
        self.setup.scenario.stages.get(self.mission.stages_done)
    }

    /// The place that pilots are to make for just now. There is none in empty space.
    pub fn destination(&self) -> Option<&Destination> {
        self.mission.destination.as_ref().or(self.setup.destination.as_ref())
    }

    /// A pod as it is now.
    pub fn pod(&self, index: usize) -> Option<Pod> {
        let Geometry::Flat(flight) = &self.geometry else { return None };
        (index < self.mission.pods.len()).then(|| self.mission.pods.get(index, flight))
    }

    /// The mission's pad from here, or else the one that the craft is drifting toward.
    pub fn destination_from_here(&self) -> Option<Destination> {
        match &self.geometry {
            Geometry::Flat(flight) => {
                let pad = flight.frame.world.natural_target(&self.craft());
                Some(Destination::on_flat_ground(flight.frame.bound_for(pad)))
            }
            Geometry::Round(flight) => {
                let spot = flight.world.goal(self.stage(), flight.craft.position())?;
                Some(Destination::on_body(flight.scenario.clone(), &flight.world, &flight.craft, spot))
            }
        }
    }

    /// A safe landing ends a leg. The flight goes on while it has stages left, and on a round world anyway.
    pub fn is_over(&self) -> bool {
        let has_more = || self.stage().is_some() || self.round_flight().is_some();
        self.ending.is_some() && !(self.is_parked() && self.ticks() < self.last_tick && has_more())
    }

    /// Whether a machine pilot has flown all that it is going to.
    pub fn has_result(&self, until: Until) -> bool {
        let flies_on = until == Until::LastStage && self.round_flight().is_none();
        self.mission.idle_ticks >= GIVING_UP_TICKS
            || if flies_on { self.is_over() } else { self.ending.is_some() }
    }

    /// The ending of the present leg, which if it is under way is out of time.
    pub fn result(&self) -> Ending {
        self.ending.unwrap_or_else(|| self.out_of_time())
    }

    /// Whether the craft may not move as its commands say, so that lanes cannot fly its ticks for it.
    #[inline]
    pub(super) fn is_restrained(&self) -> bool {
        self.ending.is_some() || self.mission.is_on_ground() || self.is_slung()
    }

    /// Whether any tick may bring more than motion, even with the craft in clear air and within its leeway.
    #[inline]
    pub(super) fn is_eventful(&self) -> bool {
        let mission = &self.mission;
        self.battle.as_ref().is_some_and(|battle| battle.lull.is_none() || self.awaits_stage(battle))
            || mission.is_using
            || match self.geometry {
                Geometry::Flat(_) => {
                    mission.pods.has_loose()
                        || mission.stations.has_walkers()
                        || mission.carries_unwanted_pod(&self.setup.scenario)
                }
                Geometry::Round(_) => self.stage().is_some_and(|stage| !stage.landed),
            }
    }

    /// Whether a stage may be done in clear air, with no leeway to say when.
    #[inline(never)]
    fn awaits_stage(&self, battle: &Battle) -> bool {
        let scenario = &self.setup.scenario;
        self.setup.itinerary.0.is_empty()
            && self.stage().is_some_and(|stage| !stage.landed && !battle.has_foes(scenario, stage))
    }

    /// How the leg would end if it were stopped now.
    pub fn out_of_time(&self) -> Ending {
        Ending { waypoints_passed: self.mission.waypoints_passed, ..self.geometry.adrift(Outcome::Timeout) }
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
        if self.is_over() {
            self.events.clear();
            return self.ending.as_ref();
        }
        let commands = commands.clamped();
        if !self.is_parked() {
            let steering = self.steering(&commands);
            self.geometry.advance(&steering);
        }
        self.apply_rules(&commands);
        self.ending.as_ref()
    }

    /// What reaches the controls of a craft that is off the ground.
    fn steering(&mut self, commands: &Commands) -> Commands {
        let geometry = &self.geometry;
        self.mission
            .just_left
            .take_if(|stand| stand.is_cleared_by(&geometry.craft(), geometry.footing(stand)));
        match self.mission.just_left {
            _ if self.is_slung() => Commands::default(),
            Some(_) => Commands { turn: 0.0, ..*commands },
            None => *commands,
        }
    }

    /// All of a tick but the motion of a craft that is off the ground, which `step` or lanes have just worked out.
    #[inline(always)]
    pub(super) fn apply_rules(&mut self, commands: &Commands) {
        self.events.clear();
        let is_using = commands.r#use > 0.5;
        let begins_using = !std::mem::replace(&mut self.mission.is_using, is_using) && is_using;
        let was_flying = self.ending.is_none();
        if let Some(stand) = self.mission.stand {
            self.stand_a_tick(stand, commands, begins_using);
        } else if !self.fight(commands)
            && let Some(contact) = self.geometry.judge()
        {
            (self.ending, self.mission.stand) = (Some(contact.0), contact.1);
        }
        if self.mission.pods.len() > 0 || !self.mission.stations.is_empty() {
            self.work_cargo(begins_using);
        }
        if self.ticks() >= self.last_tick && self.ending.is_none() {
            self.ending = Some(self.out_of_time());
        }
        let done_before = self.mission.stages_done;
        if self.stage().is_some_and(|stage| stages::may_be_done(stage, self)) {
            self.do_stages();
        }
        self.look_ahead();
        if self.ending.is_some() && (was_flying || self.round_flight().is_none()) {
            self.settle_leg(done_before);
        }
    }

    /// Brings the ending up to date with the mission, and lets a craft that has more to do stand.
    #[inline(never)]
    fn settle_leg(&mut self, done_before: usize) {
        let has_more = self.stage().is_some();
        let (scenario, Some(ending)) = (&self.setup.scenario, &mut self.ending) else { return };
        ending.damage = self.battle.as_ref().map(|battle| battle.damage(scenario));
        ending.stages_left = stages::left_of_leg(scenario, [done_before, self.mission.stages_done]);
        ending.waypoints_passed = self.mission.waypoints_passed;
        if !ending.outcome.is_safe() {
            self.mission.stand = None;
        } else if let (Geometry::Flat(flight), None, true) =
            (&mut self.geometry, self.mission.stand, has_more)
        {
            self.mission.stand = Some(flight.park(ending));
        }
    }

    /// The part of a tick that belongs to pods, depots and crew.
    #[inline(never)]
    fn work_cargo(&mut self, begins_using: bool) {
        let is_wrecked = self.ending.is_some_and(|ending| !ending.outcome.is_safe());
        let can_hook = !self.is_slung();
        let (Geometry::Flat(flight), mission) = (&mut self.geometry, &mut self.mission) else { return };
        if is_wrecked {
            // Rock still stops a pod in the tick of a crash.
            mission.pods.step(flight, &mut self.events);
            return;
        }
        mission.stations.step(mission.pad(flight), flight, &mut self.events);
        if mission.stations.is_loading {
            mission.idle_ticks = 0;
        }
        if let Some(outcome) = mission.pods.step(flight, &mut self.events) {
            self.ending = Some(self.geometry.adrift(outcome));
        } else if can_hook {
            let wanted = mission.wanted_pod(&self.setup.scenario);
            self.events.extend(mission.pods.work_hook(flight, begins_using, wanted));
        }
    }

    #[inline]
    fn look_ahead(&mut self) {
        let Geometry::Flat(flight) = &mut self.geometry else { return };
        if !self.setup.itinerary.0.is_empty() {
            self.mission.look_ahead(&self.setup, flight);
        }
        if let Some(lull) = self.battle.as_ref().and_then(|battle| battle.lull.as_ref()) {
            flight.confine(lull.room_m);
        }
    }

    #[inline(never)]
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
                self.mission.idle_ticks += u32::from(held.valve <= was.valve);
            }
            None => {
                (self.mission.stand, self.mission.just_left) = (None, Some(stand));
                (self.ending, self.mission.idle_ticks) = (None, 0);
                self.note(EventKind::LiftOff);
                if self.round_flight().is_some() {
                    self.mission.destination = self.destination_from_here();
                }
            }
        }
        self.fight(commands);
        if let Geometry::Round(flight) = &mut self.geometry {
            flight
                .go_on_foot(stand, commands, begins_using)
                .into_iter()
                .flatten()
                .for_each(|what| self.note(what));
        }
    }

    /// The battle's part of the tick that has just moved the craft. Returns whether it ended the flight.
    #[inline(always)]
    fn fight(&mut self, commands: &Commands) -> bool {
        let (Some(battle), Geometry::Flat(flight)) = (&mut self.battle, &mut self.geometry) else {
            return false;
        };
        let wind = flight.last_wind.into();
        let destroyed = battle.step(&flight.frame, commands, wind, &mut flight.now.craft, &mut self.events);
        destroyed.map(|ending| self.ending = Some(*ending)).is_some()
    }

    fn note(&mut self, what: EventKind) {
        let craft = self.craft();
        self.events.push(Event::new(what, craft.ticks, craft.position()));
    }

    /// Counts off the stages that the flight, as it is now, has done.
    #[inline(never)]
    fn do_stages(&mut self) {
        let mut has_passed_gate = false;
        while let Some(stage) = self.stage().filter(|stage| stages::is_done(stage, self)) {
            // One crossing is one gate, even where the next lap has the same.
            if stage.gate.is_some() && std::mem::replace(&mut has_passed_gate, true) {
                return;
            }
            let delivered = stage.pod();
            self.note(EventKind::StageDone);
            self.mission.stages_done += 1;
            let mut later = self.setup.scenario.stages[self.mission.stages_done..].iter();
            if let (Geometry::Flat(flight), Some(pod)) = (&mut self.geometry, delivered)
                && !later.any(|stage| stage.pod() == delivered)
            {
                self.mission.pods.deliver(pod, flight);
            }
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
    pub fn entities(&self, mut visit: impl FnMut(EntityState)) {
        match &self.geometry {
            Geometry::Flat(flight) => self.mission.entities(flight, &mut visit),
            Geometry::Round(flight) => flight.entities(&mut visit),
        }
        if let Some(battle) = &self.battle {
            battle.entities(&self.setup.scenario, self.ticks().into(), visit);
        }
    }
}
