//! A contested landing: airships, turrets and their shots, stepped with the craft's own tick.

pub mod airship;
pub mod captain;
mod fire;
mod fleet;
pub mod lull;
pub mod shot;
mod skyline;
pub mod targets;
pub mod turret;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use airship::{Airship, Switches, aboard};
use lull::Lull;
use shot::{Motion, Shot, Weather};
use skyline::Skyline;
use targets::{Target, TargetId, Targets};
use turret::{Base, Mount, Turret};

use super::craft::commands::Commands;
use super::craft::tick::Craft;
use super::mission::outcome::{Cause, Damage, Ending, Outcome};
use super::navigation::landing_frame::LandingFrame;
use super::recording::timeline::{EntityState, Event, EventKind, Pose, Role};
use super::terrain::ground::Ground;
use crate::math::geometry::{Point, point};
use crate::scenario::{Scenario, Side, StageSpec};

/// Shots hit the craft within this of its position.
const CRAFT_RADIUS_M: f64 = 2.0;
/// Watchers look afresh every so many ticks, and follow what they saw in between.
const TICKS_PER_GLANCE: usize = 5;

/// Everything in a fight but the craft's own flight.
#[derive(Debug, Clone)]
pub struct Battle {
    pub mounts: Arc<[Mount]>,
    /// One for each mount.
    pub turrets: Vec<Turret>,
    /// The craft's hull points.
    pub craft_hull: f64,
    craft_motion: Motion,
    pub airships: Vec<Airship>,
    pub shots: Vec<Shot>,
    /// The airship that the craft is slung under.
    pub carrier: Option<usize>,
    /// The tick at which the craft began to fly by itself.
    pub free_since: u32,
    /// What each captain has on radar, and last ordered.
    bridges: Vec<(Option<TargetId>, Switches)>,
    targets: Targets,
    /// Those on the ground need indexing again.
    have_turrets_changed: bool,
    shots_fired: usize,
    skyline: Arc<Skyline>,
    /// While there is one, all the rest stays as it began. Only its places and angles are then out of date.
    pub lull: Option<Lull>,
}

/// What the parts of one tick share.
struct TickContext<'a> {
    frame: &'a LandingFrame,
    commands: &'a Commands,
    weather: Weather,
    /// At its end.
    ticks: u32,
    events: &'a mut Vec<Event>,
}

impl<'a> TickContext<'a> {
    #[inline]
    fn new(
        frame: &'a LandingFrame,
        commands: &'a Commands,
        wind: f64,
        ticks: u32,
        events: &'a mut Vec<Event>,
    ) -> Self {
        let Scenario { world, air, .. } = &*frame.scenario;
        let weather = Weather { gravity: world.gravity, density: air.density, wind: Point::X * wind };
        Self { frame, commands, weather, ticks, events }
    }

    fn note(&mut self, what: EventKind, at: Point) {
        self.events.push(Event::new(what, self.ticks.into(), at));
    }

    /// Watchers take turns, which spreads the work over the ticks.
    fn is_glance_of(&self, watcher: usize) -> bool {
        (self.ticks as usize + watcher).is_multiple_of(TICKS_PER_GLANCE)
    }
}

impl Battle {
    /// None for a scenario without one.
    pub fn new(scenario: &Scenario, ground: &Ground, craft: Motion) -> Option<Self> {
        if !scenario.has_battle() {
            return None;
        }
        let mounts: Arc<[Mount]> = turret::mounts(scenario, ground).into();
        let mut battle = Self {
            turrets: mounts.iter().map(|mount| Turret::new(mount, scenario)).collect(),
            mounts,
            craft_hull: scenario.craft_hull(),
            craft_motion: craft,
            airships: scenario.airships.iter().map(Airship::new).collect(),
            shots: Vec::new(),
            carrier: scenario.carrier(),
            free_since: 0,
            bridges: vec![Default::default(); scenario.airships.len()],
            targets: Targets::default(),
            have_turrets_changed: true,
            shots_fired: 0,
            skyline: Arc::new(Skyline::of(ground)),
            lull: None,
        };
        battle.take_places(scenario, craft);
        Some(battle)
    }

    /// As a flight begins.
    pub fn on(frame: &LandingFrame) -> Option<Self> {
        let start = frame.in_world(&frame.start);
        Self::new(&frame.scenario, frame.ground(), (start.position(), start.velocity()))
    }

    #[inline]
    pub fn craft_gun(&self) -> &Turret {
        &self.turrets[self.turrets.len() - 1]
    }

    /// Where something is, while it is still in the fight.
    #[inline]
    pub fn motion_of(&self, id: TargetId) -> Option<Motion> {
        match id {
            TargetId::Craft => Some(self.craft_motion),
            TargetId::Airship(index) => Some(&self.airships[index])
                .filter(|ship| ship.is_afloat())
                .map(|ship| (ship.at, ship.velocity)),
            TargetId::Turret(index) => {
                Some(&self.turrets[index]).filter(|turret| turret.hull > 0.0).map(|turret| turret.motion)
            }
        }
    }

    /// The hull points of each hostile airship.
    pub fn hostile_airships<'a>(
        &'a self,
        scenario: &'a Scenario,
    ) -> impl Iterator<Item = (TargetId, f64)> + 'a {
        let ships = self
            .airships
            .iter()
            .zip(&scenario.airships)
            .enumerate()
            .filter(|(_, (_, spec))| spec.side == Side::Hostile);
        ships.map(|(index, (ship, _))| (TargetId::Airship(index), ship.hull.max(0.0)))
    }

    /// Whether anything is left that a stage asks to have destroyed.
    #[inline]
    pub fn has_foes(&self, scenario: &Scenario, stage: &StageSpec) -> bool {
        (stage.silenced && self.turrets[..scenario.turrets.len()].iter().any(|turret| turret.hull > 0.0))
            || (stage.sunk && self.hostile_airships(scenario).any(|(_, hull)| hull > 0.0))
    }

    /// The hull points left to all that the stages ask to have destroyed.
    fn foes_left(&self, scenario: &Scenario) -> f64 {
        let stages = &scenario.stages;
        let (silenced, sunk) =
            (stages.iter().any(|stage| stage.silenced), stages.iter().any(|stage| stage.sunk));
        let on_ground = self.turrets[..scenario.turrets.len()].iter().map(|turret| turret.hull.max(0.0));
        let aloft = self.hostile_airships(scenario).map(|(_, hull)| hull);
        on_ground.filter(|_| silenced).chain(aloft.filter(|_| sunk)).sum()
    }

    pub fn damage(&self, scenario: &Scenario) -> Damage {
        let taken = scenario.craft_hull() - self.craft_hull.max(0.0);
        Damage { taken, foes_left: self.foes_left(scenario) }
    }

    /// Carries the turrets to where their bases now are, and indexes whatever has moved or gone.
    #[inline(always)]
    fn take_places(&mut self, scenario: &Scenario, craft: Motion) {
        self.craft_motion = craft;
        let (on_ground, carried) = self.turrets.split_at_mut(scenario.turrets.len());
        for (turret, mount) in carried.iter_mut().zip(&self.mounts[on_ground.len()..]) {
            turret.motion = craft;
            if let Base::Airship(index, place) = mount.base {
                let ship = &self.airships[index];
                turret.hull = if ship.is_afloat() { turret.hull } else { 0.0 };
                turret.motion = (ship.at + aboard(ship.bow, place), ship.velocity);
            }
        }
        let circle = |id, (at, velocity): Motion, radius| Target { id, at, velocity, radius, half_row: None };
        self.targets.craft = self.carrier.is_none().then(|| circle(TargetId::Craft, craft, CRAFT_RADIUS_M));
        if std::mem::take(&mut self.have_turrets_changed) {
            let standing = on_ground.iter().enumerate().filter(|(_, turret)| turret.hull > 0.0);
            self.targets.turrets.rebuild(
                standing.map(|(index, own)| circle(TargetId::Turret(index), own.motion, turret::RADIUS_M)),
            );
        }
        if !self.airships.is_empty() {
            self.index_airships(scenario);
        }
    }

    /// The tick that has just brought the craft to where it is. One that is slung is put where it hangs. Returns
    /// the ending if it was destroyed, boxed so that other ticks have little to copy.
    #[inline]
    pub fn step(
        &mut self,
        frame: &LandingFrame,
        commands: &Commands,
        wind: f64,
        craft: &mut Craft<f32>,
        events: &mut Vec<Event>,
    ) -> Option<Box<Ending>> {
        let context = &mut TickContext::new(frame, commands, wind, craft.ticks as u32, events);
        let (at, velocity) = (point(craft.x.into(), craft.y.into()), point(craft.vx.into(), craft.vy.into()));
        if self.lull.is_some() && self.rests(context.ticks, (at + frame.origin, velocity)) {
            return None;
        }
        let was_slung = self.carrier.is_some();
        let cause = self.advance(context, (at + frame.origin, velocity));
        if !was_slung && cause.is_none() {
            return None;
        }
        let moved = frame.in_world(craft).moved(self.craft_motion.0, self.craft_motion.1);
        if was_slung {
            *craft = moved.seen_from(frame.origin);
        }
        cause.map(|cause| Box::new(frame.world.ending(Outcome::Crashed(cause), moved)))
    }

    /// Whether the lull lasts through a tick. If not, the battle is brought up to the start of that tick.
    #[inline(never)]
    fn rests(&mut self, ticks: u32, craft: Motion) -> bool {
        if let Some(ended) = self.lull.take_if(|lull| !lull.lasts(ticks, craft)) {
            *self = ended.battle_after(ticks - 1);
        }
        self.lull.is_some()
    }

    /// Returns what, if anything, destroyed the craft.
    fn advance(&mut self, context: &mut TickContext, mut craft: Motion) -> Option<Cause> {
        let scenario = &*context.frame.scenario;
        if !self.airships.is_empty() {
            self.sail(context);
        }
        if let Some(index) = self.carrier {
            let ship = &self.airships[index];
            craft = (ship.at + airship::sling(&scenario.airships[index]), ship.velocity);
            if context.commands.r#use > 0.5 {
                (self.carrier, self.free_since) = (None, context.ticks);
                context.note(EventKind::Dropped, craft.0);
            }
        }
        self.take_places(scenario, craft);
        if self.airships.len() > 1 {
            self.jostle(context);
        }
        if !self.shots.is_empty() {
            self.fly_shots(context);
        }
        self.man_turrets(context);
        let is_down =
            self.craft_hull <= 0.0 || self.carrier.is_some_and(|index| !self.airships[index].is_afloat());
        if is_down { Some(Cause::ShotDown) } else { self.has_rammed().then_some(Cause::HullStrike) }
    }

    fn harm(&mut self, id: TargetId, points: f64, context: &mut TickContext) {
        let Some((at, _)) = self.motion_of(id) else { return };
        let hull = match id {
            TargetId::Craft => return self.craft_hull -= points,
            TargetId::Airship(index) => &mut self.airships[index].hull,
            TargetId::Turret(index) => &mut self.turrets[index].hull,
        };
        *hull -= points;
        if *hull <= 0.0 {
            self.have_turrets_changed |= matches!(id, TargetId::Turret(_));
            context.note(EventKind::Destroyed, at);
        }
    }

    pub fn entities(&self, scenario: &Scenario, ticks: f64, mut visit: impl FnMut(EntityState)) {
        let mut show = |role, index, (at, velocity): Motion, pose: Pose| {
            visit(EntityState { role, index, pose: Pose { ticks, at, velocity, ..pose } })
        };
        let (blank, ships) = (Pose::default(), self.airships.iter().zip(&scenario.airships).enumerate());
        for (index, (ship, spec)) in ships.filter(|(_, (ship, _))| !ship.is_gone) {
            let (health, drive) = (ship.hull.max(0.0) / spec.hull, ship.is_driven.into());
            show(
                Role::Airship,
                index,
                (ship.at, ship.velocity),
                Pose { angle: ship.heading, health, drive, ..blank },
            );
        }
        for (index, (turret, mount)) in self.turrets.iter().zip(self.mounts.iter()).enumerate() {
            let (role, health) = match mount.base {
                Base::Craft => (Role::ArmedCraft, self.craft_hull.max(0.0) / scenario.craft_hull()),
                _ => (Role::Turret, turret.hull.max(0.0) / mount.spec.hull),
            };
            if health > 0.0 || !matches!(mount.base, Base::Airship(..)) {
                show(
                    role,
                    index,
                    turret.motion,
                    Pose { angle: turret.angle, health, recoil: turret.recoil, ..blank },
                );
            }
            if let Some(motion) = turret.tracked.and_then(|id| self.motion_of(id)) {
                show(Role::Lock, index, motion, blank);
            }
        }
        for (index, launcher) in self.craft_gun().launchers.iter().enumerate() {
            let loaded = 1.0 - launcher.wait_s / scenario.weapons[launcher.weapon].reload;
            show(Role::Launcher, index, Motion::default(), Pose { loaded, ..blank });
        }
        for &Shot { serial, side, weapon, at, velocity, .. } in &self.shots {
            show(Role::Shot { side, weapon }, serial, (at, velocity), blank);
        }
    }
}
