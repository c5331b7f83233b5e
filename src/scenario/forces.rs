//! Weapons, turrets and airships, and what the craft has against them.

use serde::{Deserialize, Serialize};

use super::check::{Checked, ValidationError, at_most, coordinate, within};
use super::{Draw, Scenario};

/// The `weapon` channel can choose among this many.
pub const MAX_CARRIED: usize = 16;
const MAX_WEAPONS: usize = 64;
const MAX_UNITS: usize = 1_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
    Hostile,
    Own,
}

/// How a weapon's shots are drawn, which changes nothing else.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    Shell,
    Missile,
    Torpedo,
}

/// A launcher and its projectile. Every weapon is these same numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WeaponSpec {
    pub name: String,
    pub look: Look,
    pub speed: f64,
    pub lifetime: f64,
    pub damage: f64,
    pub reload: f64,
    /// Shots to a salvo, the seconds between them, and the degrees from the first to the last.
    pub count: u32,
    pub interval: f64,
    pub spread: f64,
    /// The push of the shot's own motor.
    pub acceleration: f64,
    /// Area times drag coefficient over mass, in m²/kg.
    pub drag: f64,
    /// The share of gravity that it feels: 0 floats.
    pub weight: f64,
    /// How fast it turns after its target, in °/s.
    pub homing: f64,
    /// It bounces off rock that it meets at under this many degrees.
    pub ricochet: f64,
}

impl Default for WeaponSpec {
    fn default() -> Self {
        Self {
            name: String::new(),
            look: Look::Shell,
            speed: 100.0,
            lifetime: 6.0,
            damage: 1.0,
            reload: 1.5,
            count: 1,
            interval: 0.0,
            spread: 0.0,
            acceleration: 0.0,
            drag: 0.0004,
            weight: 1.0,
            homing: 0.0,
            ricochet: 0.0,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TurretSpec {
    pub weapon: String,
    /// On an airship, its place is in metres toward the bow and above the axis. Only on the ground may it be a range.
    pub x: Draw,
    /// On the ground it stands on the rock nearest to this height, or without it on the topmost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// The barrel keeps within `arc` degrees either side of `facing`.
    pub facing: f64,
    pub arc: f64,
    pub turn_rate: f64,
    /// How fast it looks to and fro with nothing in sight, in °/s.
    pub sweep: f64,
    /// It sees this far, and this many degrees either side of the barrel.
    pub range: f64,
    pub cone: f64,
    pub hull: f64,
}

impl Default for TurretSpec {
    fn default() -> Self {
        let weapon = String::new();
        Self {
            weapon,
            x: Draw::Fixed(0.0),
            y: None,
            facing: 0.0,
            arc: 45.0,
            turn_rate: 40.0,
            sweep: 18.0,
            range: 300.0,
            cone: 20.0,
            hull: 2.0,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AirshipSpec {
    pub side: Side,
    pub x: f64,
    pub y: f64,
    pub heading: f64,
    pub length: f64,
    pub mass: f64,
    pub thrust: f64,
    /// Newtons at each airspeed, joined by straight lines from none at rest. The last line goes on.
    pub drag: Vec<[f64; 2]>,
    /// Degrees for each metre through the air, up to `turn_rate` a second.
    pub turning: f64,
    pub turn_rate: f64,
    pub hull: f64,
    pub radar: f64,
    pub stand_off: f64,
    /// Its captain lets a heading this many degrees out be.
    pub dead_band: f64,
    pub turrets: Vec<TurretSpec>,
}

impl Default for AirshipSpec {
    fn default() -> Self {
        Self {
            side: Side::Hostile,
            x: 0.0,
            y: 300.0,
            heading: 90.0,
            length: 56.0,
            mass: 40_000.0,
            thrust: 60_000.0,
            drag: vec![[4.0, 9_000.0], [10.0, 32_000.0], [16.0, 70_000.0]],
            turning: 1.3,
            turn_rate: 14.0,
            hull: 6.0,
            radar: 330.0,
            stand_off: 130.0,
            dead_band: 5.0,
            turrets: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Combat {
    pub hull: f64,
    /// What the craft carries, by name. Its turret lays itself on the nearest foe in sight.
    pub weapons: Vec<String>,
    pub range: f64,
    /// The craft starts slung under this airship, counting from 1, with the player at its helm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helm: Option<usize>,
}

impl Default for Combat {
    fn default() -> Self {
        Self { hull: 3.0, weapons: Vec::new(), range: 200.0, helm: None }
    }
}

impl WeaponSpec {
    /// About how far a shot gets in its life, in air of some density.
    pub fn reach(&self, density: f64) -> f64 {
        let slowing = (density * self.drag / 2.0).max(1e-9);
        let coasting = libm::log1p(slowing * self.speed * self.lifetime) / slowing;
        coasting.max(
            (self.acceleration / slowing).sqrt().min(self.acceleration * self.lifetime / 2.0) * self.lifetime,
        )
    }
}

impl AirshipSpec {
    pub fn radius(&self) -> f64 {
        self.length / 7.0
    }

    #[inline]
    pub fn drag_at(&self, airspeed: f64) -> f64 {
        let next =
            self.drag.iter().take_while(|[speed, _]| *speed < airspeed).count().min(self.drag.len() - 1);
        let ([slower, less], [faster, more]) =
            (self.drag[..next].last().copied().unwrap_or([0.0; 2]), self.drag[next]);
        less + (more - less) * (airspeed - slower) / (faster - slower)
    }
}

impl Scenario {
    /// The airship that the craft starts under.
    pub fn carrier(&self) -> Option<usize> {
        self.combat.as_ref()?.helm.map(|number| number - 1)
    }

    /// The craft's hull points in a battle.
    pub fn craft_hull(&self) -> f64 {
        self.combat.as_ref().map_or_else(|| Combat::default().hull, |combat| combat.hull)
    }

    /// Counts the guns on the ground and on airships. The craft's own mount comes after them.
    pub fn turret_count(&self) -> usize {
        self.turrets.len() + self.airships.iter().map(|ship| ship.turrets.len()).sum::<usize>()
    }

    pub fn weapon_named(&self, name: &str) -> Option<usize> {
        self.weapons.iter().position(|weapon| weapon.name == name)
    }
}

fn all_within(table: &str, numbers: &[(&str, f64, f64, f64)]) -> Checked {
    numbers
        .iter()
        .try_for_each(|&(key, value, low, high)| within(&format!("{table}.{key}"), value, low, high))
}

fn check_named(scenario: &Scenario, key: &str, name: &str) -> Checked {
    let names = scenario.weapons.iter().map(|weapon| &*weapon.name).collect::<Vec<_>>().join(", ");
    let problem = match () {
        () if scenario.weapon_named(name).is_some() => return Ok(()),
        () if names.is_empty() => "needs a `[[weapon]]` to name: add one, or extend `titan`".to_owned(),
        () if name.is_empty() => format!("must name one of: {names}"),
        () => format!(
            "names `{name}`, but the weapons are: {names}. A file's own `[[weapon]]` tables replace all that it inherits"
        ),
    };
    Err(ValidationError::new(key, problem))
}

fn check_turret(scenario: &Scenario, table: &str, turret: &TurretSpec) -> Checked {
    check_named(scenario, &format!("{table}.weapon"), &turret.weapon)?;
    coordinate(&format!("{table}.x"), turret.x)?;
    let numbers = [
        ("y", turret.y.unwrap_or(0.0), -1e8, 1e8),
        ("facing", turret.facing, -360.0, 360.0),
        ("arc", turret.arc, 0.0, 180.0),
        ("turn_rate", turret.turn_rate, 0.0, 3_600.0),
        ("sweep", turret.sweep, 0.0, 3_600.0),
        ("range", turret.range, 1.0, 1e5),
        ("cone", turret.cone, 0.0, 180.0),
        ("hull", turret.hull, 0.001, 1e6),
    ];
    all_within(table, &numbers)
}

fn check_airship(scenario: &Scenario, table: &str, ship: &AirshipSpec) -> Checked {
    let numbers = [
        ("x", ship.x, -1e8, 1e8),
        ("y", ship.y, -1e8, 1e8),
        ("heading", ship.heading, -360.0, 360.0),
        ("length", ship.length, 7.0, 1e3),
        ("mass", ship.mass, 1.0, 1e12),
        ("thrust", ship.thrust, 0.0, 100.0 * ship.mass),
        ("turning", ship.turning, 0.0, 100.0),
        ("turn_rate", ship.turn_rate, 0.0, 360.0),
        ("hull", ship.hull, 0.001, 1e6),
        ("radar", ship.radar, 0.0, 1e5),
        ("stand_off", ship.stand_off, 1.0, 1e5),
        ("dead_band", ship.dead_band, 0.0, 90.0),
    ];
    all_within(table, &numbers)?;
    let rises = |[a, b]: [[f64; 2]; 2]| b[0] >= a[0] + 1e-3 && b[1] >= a[1] && b[0].max(b[1]) < 1e15;
    let from_rest = [[0.0; 2]].into_iter().chain(ship.drag.iter().copied());
    if ship.drag.is_empty() || !from_rest.zip(&ship.drag).all(|(a, &b)| rises([a, b])) {
        return Err(ValidationError::new(
            &format!("{table}.drag"),
            "must list [speed, newtons] pairs in which both rise, from above rest",
        ));
    }
    if ship.turrets.iter().any(|turret| turret.x.is_range()) {
        return Err(ValidationError::new(&format!("{table}.turrets.x"), "may be a range only on the ground"));
    }
    ship.turrets.iter().try_for_each(|turret| check_turret(scenario, &format!("{table}.turrets"), turret))
}

pub(super) fn check(scenario: &Scenario) -> Checked {
    let Scenario { weapons, turrets, airships, .. } = scenario;
    let combat = scenario.combat.clone().unwrap_or_default();
    let counts = [
        ("weapon", weapons.len(), MAX_WEAPONS),
        ("turret", turrets.len(), MAX_UNITS),
        ("airship", airships.iter().map(|ship| ship.turrets.len().max(1)).sum(), MAX_UNITS),
        ("combat.weapons", combat.weapons.len(), MAX_CARRIED),
    ];
    counts.into_iter().try_for_each(|(key, count, most)| at_most(key, count, most))?;
    for (index, weapon) in weapons.iter().enumerate() {
        let table = format!("weapon[{index}]");
        if weapon.name.is_empty() || scenario.weapon_named(&weapon.name) != Some(index) {
            return Err(ValidationError::new(&table, "needs a `name` that no other weapon has"));
        }
        let numbers = [
            ("speed", weapon.speed, 0.1, 1e5),
            ("lifetime", weapon.lifetime, 0.02, 60.0),
            ("damage", weapon.damage, 0.0, 1e6),
            ("reload", weapon.reload, 0.1, 1e5),
            ("count", weapon.count.into(), 1.0, 32.0),
            ("interval", weapon.interval, 0.0, 60.0),
            ("spread", weapon.spread, 0.0, 360.0),
            ("acceleration", weapon.acceleration, 0.0, 1e4),
            ("drag", weapon.drag, 0.0, 10.0),
            ("weight", weapon.weight, 0.0, 1.0),
            ("homing", weapon.homing, 0.0, 3_600.0),
            ("ricochet", weapon.ricochet, 0.0, 90.0),
        ];
        all_within(&table, &numbers)?;
    }
    turrets
        .iter()
        .enumerate()
        .try_for_each(|(index, turret)| check_turret(scenario, &format!("turret[{index}]"), turret))?;
    airships
        .iter()
        .enumerate()
        .try_for_each(|(index, ship)| check_airship(scenario, &format!("airship[{index}]"), ship))?;
    all_within("combat", &[("hull", combat.hull, 0.001, 1e6), ("range", combat.range, 1.0, 1e5)])?;
    combat.weapons.iter().try_for_each(|name| check_named(scenario, "combat.weapons", name))?;
    match combat.helm.map(|number| airships.get(number.wrapping_sub(1))) {
        None | Some(Some(AirshipSpec { side: Side::Own, .. })) => Ok(()),
        Some(_) => Err(ValidationError::new(
            "combat.helm",
            "must be the number, from 1, of an `[[airship]]` whose `side` is \"own\"",
        )),
    }
}
