//! The start of a battle, before anything in it can notice the craft. That is the same for all the flights of a
//! population, so it is worked out once, and a flight takes the battle up only when it comes near.

use std::sync::{Arc, Mutex, PoisonError};

use super::shot::Motion;
use super::turret::{Base, RADIUS_M};
use super::{Battle, TickContext};
use crate::math::geometry::{Point, Rect};
use crate::math::vectors::heading;
use crate::scenario::{Scenario, Side};
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::TICK_S;
use crate::sim::flat::flight::FlatFlight;

/// The battle is kept as it was at every so many ticks.
const SPELL_TICKS: u32 = 64;
/// It is kept at most so many times for one turret, which bounds memory.
const MOST_KEPT: usize = 20_000;
/// The lull ends with the craft this near to being noticed. It is far more than any rounding.
const MARGIN_M: f64 = 2.0;
/// A craft that is here takes no part.
const FAR_AWAY: Motion = (Point::splat(1e30), Point::ZERO);

/// One flight's part in a lull.
#[derive(Debug, Clone)]
pub struct Lull {
    shared: Arc<Shared>,
    /// The craft is unnoticed while it stays within this distance of where it last was,
    pub room_m: f64,
    /// and until this tick begins.
    pub until: u32,
    zones: Arc<[Zone]>,
}

#[derive(Debug)]
struct Shared {
    /// It gives the ground and the wind.
    flight: FlatFlight,
    /// They are worked out as they are first needed.
    spells: Mutex<Vec<Spell>>,
}

#[derive(Debug)]
struct Spell {
    start: Battle,
    /// Those of the spell that ends here. There are none if anything happened in it.
    zones_before: Option<Arc<[Zone]>>,
}

/// The places from which the craft could see or touch something, or be seen by it.
#[derive(Debug, Clone, Copy)]
struct Zone {
    /// It holds everywhere that the thing goes.
    places: Rect,
    reach_m: f64,
    /// For a ground turret, only this wedge counts: its middle, and the sine and cosine of half its angle.
    wedge: Option<[Point; 2]>,
}

impl Zone {
    /// It is never more than the true distance.
    fn distance(&self, at: Point) -> f64 {
        let beyond_reach = self.places.distance_squared(at).sqrt() - self.reach_m;
        let Some([middle, Point { x: sin, y: cos }]) = self.wedge else { return beyond_reach };
        let offset = at - self.places.min;
        beyond_reach.max(middle.perp_dot(offset).abs() * cos - middle.dot(offset) * sin)
    }
}

impl Lull {
    /// For a battle that is about to begin, and whose craft will fire only at what its gun sees.
    pub fn new(battle: &Battle, flight: &FlatFlight) -> Self {
        let spells = Mutex::new(vec![Spell { start: battle.clone(), zones_before: None }]);
        let shared = Arc::new(Shared { flight: flight.clone(), spells });
        Self { shared, room_m: 0.0, until: 1, zones: Arc::default() }
    }

    /// Whether the craft has gone unnoticed in the tick that has just ended.
    pub(super) fn lasts(&mut self, ticks: u32, (at, velocity): Motion) -> bool {
        if ticks >= self.until {
            let spell = (ticks - 1) / SPELL_TICKS;
            let Some(zones) = self.shared.zones(spell as usize) else { return false };
            (self.zones, self.until) = (zones, (spell + 1) * SPELL_TICKS + 1);
        }
        self.room_m = self.zones.iter().map(|zone| zone.distance(at)).fold(f64::MAX, f64::min) - MARGIN_M;
        self.room_m > MARGIN_M + velocity.length() * TICK_S
    }

    /// The battle after so many ticks, through all of which the lull has lasted.
    pub(super) fn battle_after(&self, ticks: u32) -> Battle {
        let spells = self.shared.spells.lock().unwrap_or_else(PoisonError::into_inner);
        let mut battle = spells[(ticks / SPELL_TICKS) as usize].start.clone();
        for tick in ticks - ticks % SPELL_TICKS..ticks {
            self.shared.step(&mut battle, tick);
        }
        battle
    }
}

impl Shared {
    fn zones(&self, spell: usize) -> Option<Arc<[Zone]>> {
        let mut spells = self.spells.lock().unwrap_or_else(PoisonError::into_inner);
        // No flight passes a spell by, so at most one is missing.
        if spells.len() == spell + 1 && spells.len() * spells[0].start.turrets.len() < MOST_KEPT {
            let next = self.go_through(spells[spell].start.clone(), spell as u32 * SPELL_TICKS);
            spells.push(next);
        }
        spells.get(spell + 1)?.zones_before.clone()
    }

    fn go_through(&self, mut battle: Battle, first_tick: u32) -> Spell {
        let mut places: Vec<Rect> = battle.airships.iter().map(|ship| Rect::around([ship.at])).collect();
        let is_quiet = (first_tick..first_tick + SPELL_TICKS).all(|tick| {
            let is_quiet = self.step(&mut battle, tick);
            places.iter_mut().zip(&battle.airships).for_each(|(all, ship)| *all = all.including(ship.at));
            is_quiet
        });
        let zones_before = is_quiet.then(|| zones(&battle, &self.flight.frame.scenario, &places));
        Spell { start: battle, zones_before }
    }

    /// One tick without the craft. Returns whether nothing happened, and no one saw a foe.
    fn step(&self, battle: &mut Battle, tick: u32) -> bool {
        let (commands, mut events) = (Commands::default(), Vec::new());
        let wind = self.flight.wind_at(tick as f32);
        battle.advance(
            &mut TickContext::new(&self.flight.frame, &commands, wind, tick + 1, &mut events),
            FAR_AWAY,
        );
        events.is_empty()
            && battle.turrets.iter().all(|turret| turret.tracked.is_none())
            && battle.bridges.iter().all(|(contact, _)| contact.is_none())
    }
}

/// `airship_places` hold everywhere that each airship has been in a spell.
fn zones(battle: &Battle, scenario: &Scenario, airship_places: &[Rect]) -> Arc<[Zone]> {
    let gun = &battle.mounts[battle.mounts.len() - 1];
    let gun_range = if gun.weapons.is_empty() { 0.0 } else { gun.spec.range };
    // Airships are seen before they are parted, which moves each by less than its length.
    let jostle_m =
        if airship_places.len() > 1 { scenario.airships.iter().map(|ship| ship.length).sum() } else { 0.0 };
    let all_round = |places, reach_m| Zone { places, reach_m, wedge: None };
    let mut zones = Vec::new();
    for (spec, &places) in scenario.airships.iter().zip(airship_places) {
        let reach_m = spec.radar.max(gun_range).max(spec.length);
        zones.extend((spec.side == Side::Hostile).then(|| all_round(places, reach_m + jostle_m)));
    }
    for mount in battle.mounts.iter().filter(|mount| mount.side == Side::Hostile) {
        let spec = &mount.spec;
        match mount.base {
            Base::Ground(at, _) => {
                let (places, half_angle) = (Rect::around([at]), spec.arc + spec.cone);
                let wedge = (half_angle <= 90.0).then(|| [heading(spec.facing), heading(half_angle)]);
                zones.push(Zone { places, reach_m: spec.range, wedge });
                zones.push(all_round(places, gun_range.max(RADIUS_M)));
            }
            Base::Airship(ship, place) => {
                zones.push(all_round(airship_places[ship], spec.range + place.length() + jostle_m))
            }
            Base::Craft => {}
        }
    }
    zones.into()
}
