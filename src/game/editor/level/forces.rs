//! A level's turrets, and the weapons that its craft carries.

use std::sync::LazyLock;

use super::{Level, tidy};
use crate::math::geometry::Point;
use crate::scenario::{Combat, Draw, Scenario, Side, TurretSpec, WeaponSpec};
use crate::store;

const NEW_TURRET_RANGE_M: f64 = 180.0;

static STOCK_WEAPONS: LazyLock<Vec<WeaponSpec>> = LazyLock::new(|| {
    store::scenario::builtin("titan").map(|titan| titan.scenario.weapons.clone()).unwrap_or_default()
});

impl Level {
    /// The names of the weapons on offer: those of the campaign's battles, and the level's own.
    pub fn arsenal(&self) -> Vec<String> {
        let is_stock = |weapon: &&WeaponSpec| STOCK_WEAPONS.iter().any(|stock| stock.name == weapon.name);
        let own = self.scenario.weapons.iter().filter(|weapon| !is_stock(weapon));
        STOCK_WEAPONS.iter().chain(own).map(|weapon| weapon.name.clone()).collect()
    }

    /// Makes sure that the scenario describes a weapon of the arsenal.
    fn stock(&mut self, name: &str) {
        if self.scenario.weapon_named(name).is_none() {
            self.scenario.weapons.extend(STOCK_WEAPONS.iter().find(|weapon| weapon.name == name).cloned());
        }
    }

    pub fn turret_place(&self, turret: &TurretSpec) -> Point {
        self.floor_near(Point::new(turret.x.middle(), turret.y.unwrap_or(1e9)))
    }

    pub fn place_turret(&mut self, index: usize, at: Point) {
        let at = tidy(self.floor_near(at));
        let turret = &mut self.scenario.turrets[index];
        turret.x = Draw::Fixed(at.x);
        turret.y = Some(at.y);
    }

    /// Returns its index. It has the weapon of the turret before it, or else a cannon.
    pub fn add_turret(&mut self, at: Point) -> usize {
        let index = self.scenario.turrets.len();
        let usual = self.scenario.turrets.last().map(|turret| turret.weapon.clone());
        let weapon = usual.or_else(|| self.arsenal().into_iter().next()).unwrap_or_default();
        self.scenario.turrets.push(TurretSpec { range: NEW_TURRET_RANGE_M, ..TurretSpec::default() });
        self.arm_turret(index, &weapon);
        self.place_turret(index, at);
        if index == 0 && !self.carried().is_empty() {
            self.change_mission(Self::add_silencing);
        }
        index
    }

    pub fn arm_turret(&mut self, index: usize, weapon: &str) {
        self.stock(weapon);
        self.scenario.turrets[index].weapon = weapon.to_owned();
    }

    pub(super) fn remove_turret(&mut self, index: usize) {
        self.scenario.turrets.remove(index);
        if self.scenario.turrets.is_empty() {
            self.drop_conditions(|_, stage| stage.silenced = false);
        }
        self.forget_idle_weapons();
    }

    fn forget_idle_weapons(&mut self) {
        if !self.scenario.has_battle() {
            self.scenario.weapons.clear();
        }
    }

    /// The names of the craft's weapons.
    pub fn carried(&self) -> &[String] {
        self.scenario.combat.as_ref().map_or(&[], |combat| &combat.weapons)
    }

    /// A level whose craft is as usual has no `[combat]`, which alone would make it a battle.
    pub fn change_combat(&mut self, change: impl FnOnce(&mut Combat)) {
        let was = self.scenario.combat.clone().unwrap_or_default();
        let mut combat = was.clone();
        change(&mut combat);
        if combat != was {
            self.scenario.combat = (combat != Combat::default()).then_some(combat);
            self.forget_idle_weapons();
        }
    }

    /// Gives the craft a weapon, or takes it away. Only an armed craft is asked to destroy anything.
    pub fn toggle_weapon(&mut self, weapon: &str) {
        let was_armed = !self.carried().is_empty();
        self.stock(weapon);
        self.change_combat(|combat| match combat.weapons.iter().position(|carried| carried == weapon) {
            Some(place) => drop(combat.weapons.remove(place)),
            None => combat.weapons.push(weapon.to_owned()),
        });
        self.change_mission(|level| {
            let Scenario { turrets, airships, stages, .. } = &level.scenario;
            let has_allies = airships.iter().any(|ship| ship.side == Side::Own);
            if !was_armed && !turrets.is_empty() && !stages.iter().any(|stage| stage.silenced) {
                level.add_silencing();
            } else if level.carried().is_empty() && !has_allies {
                level.drop_conditions(|_, stage| [stage.silenced, stage.sunk] = [false; 2]);
            }
        });
    }
}
