//! Families of scenarios: numbers that are ranges, changes that come only sometimes, and mixes of others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::check::{Checked, ValidationError, at_most, draw_within, within};
use super::{Draw, Handling, Scenario};
use crate::error::nearest_name;
use crate::math::random::Random;

pub const MAX_MEMBERS: usize = 256;
const MAX_VARIATIONS: usize = 32;

/// Values by table and key.
pub type Overrides = BTreeMap<String, BTreeMap<String, Override>>;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, [min, max], or for `handling`, \"direct\" or \"thrusters\""
)]
pub enum Override {
    Number(Draw),
    Handling(Handling),
}

/// Keys that a share of the flights have in place of the scenario's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    pub name: String,
    pub chance: f64,
    #[serde(flatten)]
    pub keys: Overrides,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub weight: f64,
    pub scenario: Scenario,
}

enum Setter {
    /// Drawn evenly.
    Number(fn(&mut Scenario, f64)),
    /// Drawn evenly in its logarithm, so that 500 kg to 5 t is as common as 5 t to 50 t.
    Size(fn(&mut Scenario, f64)),
    /// Left as a range, since a start may have to be drawn more than once.
    Start(fn(&mut super::Start, Draw)),
    Handling,
}

/// The keys that can vary from flight to flight.
const KEYS: &[(&str, &str, Setter)] = &[
    ("world", "gravity", Setter::Number(|to, value| to.world.gravity = value)),
    ("world", "headroom", Setter::Number(|to, value| to.world.headroom = Some(value))),
    ("air", "density", Setter::Number(|to, value| (to.air.density, to.air.drag_to_weight) = (value, None))),
    ("air", "wind", Setter::Number(|to, value| to.air.wind = value)),
    ("air", "gusts", Setter::Number(|to, value| to.air.gusts = value)),
    ("air", "drag_to_weight", Setter::Number(|to, value| to.air.drag_to_weight = Some(value))),
    ("craft", "dry_mass", Setter::Number(|to, value| to.craft.dry_mass = value)),
    ("craft", "fuel", Setter::Number(|to, value| to.craft.fuel = value)),
    ("craft", "mass", Setter::Size(|to, value| to.craft.mass = Some(value))),
    (
        "craft",
        "thrust",
        Setter::Number(|to, value| (to.craft.thrust, to.craft.thrust_to_weight) = (value, None)),
    ),
    ("craft", "thrust_to_weight", Setter::Number(|to, value| to.craft.thrust_to_weight = Some(value))),
    ("craft", "isp", Setter::Number(|to, value| to.craft.isp = value)),
    ("craft", "turn_rate", Setter::Number(|to, value| to.craft.turn_rate = value)),
    ("craft", "throttle_rate", Setter::Number(|to, value| to.craft.throttle_rate = Some(value))),
    ("craft", "drag_area", Setter::Number(|to, value| to.craft.drag_area = value)),
    ("craft", "handling", Setter::Handling),
    ("thrusters", "spin_acceleration", Setter::Number(|to, value| to.thrusters.spin_acceleration = value)),
    ("thrusters", "attitude_thrust", Setter::Number(|to, value| to.thrusters.attitude_thrust = value)),
    ("thrusters", "side_thrust", Setter::Number(|to, value| to.thrusters.side_thrust = value)),
    ("thrusters", "isp", Setter::Number(|to, value| to.thrusters.isp = value)),
    ("sensors", "delay", Setter::Number(|to, value| to.sensors.delay = value)),
    ("sensors", "position", Setter::Number(|to, value| to.sensors.position = value)),
    ("sensors", "velocity", Setter::Number(|to, value| to.sensors.velocity = value)),
    ("sensors", "angle", Setter::Number(|to, value| to.sensors.angle = value)),
    ("sensors", "range", Setter::Number(|to, value| to.sensors.range = value)),
    ("failure", "time", Setter::Number(|to, value| to.failure.get_or_insert_default().time = value)),
    ("failure", "thrust", Setter::Number(|to, value| to.failure.get_or_insert_default().thrust = value)),
    (
        "failure",
        "duration",
        Setter::Number(|to, value| to.failure.get_or_insert_default().duration = Some(value)),
    ),
    ("start", "x", Setter::Start(|to, draw| to.x = draw)),
    ("start", "y", Setter::Start(|to, draw| (to.y, to.altitude) = (Some(draw), None))),
    ("start", "altitude", Setter::Start(|to, draw| (to.y, to.altitude) = (None, Some(draw)))),
    ("start", "vx", Setter::Start(|to, draw| to.vx = draw)),
    ("start", "vy", Setter::Start(|to, draw| to.vy = draw)),
    ("start", "angle", Setter::Start(|to, draw| to.angle = draw)),
];

fn setter(table: &str, key: &str) -> Option<&'static Setter> {
    KEYS.iter().find(|own| (own.0, own.1) == (table, key)).map(|(.., setter)| setter)
}

/// Whether a key that holds one number in a `Scenario` may be a range in a file.
pub fn is_rangeable(table: &str, key: &str) -> bool {
    matches!(setter(table, key), Some(Setter::Number(_) | Setter::Size(_)))
}

fn entries(overrides: &Overrides) -> impl Iterator<Item = (&str, &str, Override)> {
    overrides.iter().flat_map(|(table, keys)| keys.iter().map(move |(key, value)| (&**table, &**key, *value)))
}

impl Scenario {
    /// A weighted mix of scenarios, which may be mixes themselves.
    pub fn mixed(name: String, members: impl IntoIterator<Item = Member>) -> Result<Self, ValidationError> {
        let flattened = |Member { weight, scenario }| {
            let total: f64 = scenario.mix.iter().map(|inner| inner.weight).sum();
            match scenario.mix.is_empty() {
                true => vec![Member { weight, scenario }],
                false => scenario
                    .mix
                    .into_iter()
                    .map(|inner| Member { weight: weight * inner.weight / total, ..inner })
                    .collect(),
            }
        };
        let mix: Vec<Member> = members.into_iter().flat_map(flattened).collect();
        let mut first = mix
            .first()
            .ok_or_else(|| ValidationError::new("mix", "needs at least one scenario"))?
            .scenario
            .clone();
        (first.terrain.points, first.ranges, first.sometimes) = Default::default();
        Ok(Self { name, description: String::new(), mix, ..first })
    }

    /// The members of a mix, or else itself.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.mix.iter().map(|member| &member.scenario).chain(self.mix.is_empty().then_some(self))
    }

    /// Whether `draw` has anything to do.
    pub fn has_numbers_to_draw(&self) -> bool {
        let worked_out =
            [self.world.headroom, self.air.drag_to_weight, self.craft.mass, self.craft.thrust_to_weight];
        self.world.evolves
            || !self.ranges.is_empty()
            || !self.sometimes.is_empty()
            || worked_out.iter().any(Option::is_some)
            || self.turrets.iter().any(|turret| turret.x.is_range())
    }

    /// Whether any of its flights can be like this, judging by each variation at the top of its ranges.
    pub fn may_have(&self, holds: impl Fn(&Self) -> bool) -> bool {
        self.members().any(|member| {
            let each =
                member.sometimes.iter().filter(|variation| variation.chance > 0.0).map(Some).chain([None]);
            each.into_iter().any(|variation| holds(&member.settled(variation, &mut || 1.0).worked_out(0.0)))
        })
    }

    /// One flight's scenario, in which only the ground and the start are left to chance, and the names of
    /// the variations that it got.
    pub fn draw(
        &self,
        random: &mut Random,
        highest_ground: f64,
    ) -> Result<(Self, Vec<String>), ValidationError> {
        let chosen: Vec<_> =
            self.sometimes.iter().filter(|variation| random.unit() < variation.chance).collect();
        let mut drawn =
            self.settled(chosen.iter().copied(), &mut || random.unit()).worked_out(highest_ground);
        for turret in drawn.turrets.iter_mut().filter(|turret| turret.x.is_range()) {
            turret.x = Draw::Fixed(turret.x.sample(random));
        }
        drawn.world.evolves = false;
        drawn.check_numbers()?;
        Ok((drawn, chosen.into_iter().map(|variation| variation.name.clone()).collect()))
    }

    /// Replaces each range by the value at a share of the way through it.
    fn settled<'a>(
        &'a self,
        variations: impl IntoIterator<Item = &'a Variation>,
        share: &mut dyn FnMut() -> f64,
    ) -> Self {
        let Self { name, description, terrain, bodies, stages, combat, weapons, turrets, airships, .. } =
            self;
        let mut drawn = Self {
            name: name.clone(),
            description: description.clone(),
            terrain: terrain.clone(),
            bodies: bodies.clone(),
            start: self.start.clone(),
            pods: self.pods.clone(),
            stages: stages.clone(),
            combat: combat.clone(),
            weapons: weapons.clone(),
            turrets: turrets.clone(),
            airships: airships.clone(),
            ranges: Overrides::new(),
            sometimes: Vec::new(),
            mix: Vec::new(),
            ..*self
        };
        let varied = variations.into_iter().flat_map(|variation| entries(&variation.keys));
        for (table, key, value) in entries(&self.ranges).chain(varied) {
            match (setter(table, key), value) {
                (Some(Setter::Number(set)), Override::Number(draw)) => {
                    let [low, high] = draw.ends();
                    set(&mut drawn, (low + (high - low) * share()).min(high));
                }
                (Some(Setter::Size(set)), Override::Number(draw)) => {
                    let [low, high] = draw.ends();
                    set(&mut drawn, (low * libm::pow(high / low, share())).min(high).max(low));
                }
                (Some(Setter::Start(set)), Override::Number(draw)) => set(&mut drawn.start, draw),
                (Some(Setter::Handling), Override::Handling(handling)) => drawn.craft.handling = handling,
                _ => {}
            }
        }
        drawn
    }

    /// Turns the keys that stand in for others into those others.
    fn worked_out(mut self, highest_ground: f64) -> Self {
        let Self { world, air, craft, thrusters, .. } = &mut self;
        if let Some(headroom) = world.headroom.take() {
            world.ceiling = highest_ground + headroom;
        }
        if let Some(scale) = craft.mass.take().map(|mass| mass / craft.full_mass()) {
            let sizes = [&mut craft.dry_mass, &mut craft.fuel, &mut craft.thrust, &mut craft.drag_area];
            sizes
                .into_iter()
                .chain([&mut thrusters.attitude_thrust, &mut thrusters.side_thrust])
                .for_each(|size| *size *= scale);
        }
        let weight = craft.full_mass() * world.gravity;
        if let Some(ratio) = craft.thrust_to_weight.take() {
            craft.thrust = ratio * weight;
        }
        if let Some(share) = air.drag_to_weight.take() {
            let gust = (air.wind.abs() + air.gusts).max(1.0);
            air.density = 2.0 * share * weight / (craft.drag_area * gust * gust).max(1e-9);
        }
        self
    }

    pub(super) fn check_family(&self) -> Checked {
        at_most("sometimes", self.sometimes.len(), MAX_VARIATIONS)?;
        self.check_overrides("", &self.ranges, None)?;
        for (index, variation) in self.sometimes.iter().enumerate() {
            within(&format!("sometimes[{index}].chance"), variation.chance, 0.0, 1.0)?;
            self.check_overrides(&format!("sometimes[{index}]."), &variation.keys, Some(variation))?;
        }
        at_most("mix", self.mix.len(), MAX_MEMBERS)?;
        let is_one_landing = self.mix.is_empty() && !self.has_battle() && !self.is_mission();
        if self.members().any(|member| member.world.evolves) && !is_one_landing {
            let problem = "needs plain landings to start from: evolution adds the pods and turrets, and it cannot be in a mix";
            return Err(ValidationError::new("world.evolves", problem));
        }
        for (index, Member { weight, scenario }) in self.mix.iter().enumerate() {
            within(&format!("mix[{index}].weight"), *weight, 1e-300, 1e9)?;
            if (scenario.is_round(), scenario.has_battle()) != (self.is_round(), self.has_battle())
                || !scenario.mix.is_empty()
            {
                let problem = format!(
                    "has `{}`, but must be all flat ground, all battles or all round worlds",
                    scenario.name
                );
                return Err(ValidationError::new("mix", problem));
            }
            scenario.check()?;
        }
        Ok(())
    }

    fn check_overrides(&self, prefix: &str, overrides: &Overrides, variation: Option<&Variation>) -> Checked {
        for (table, key, value) in entries(overrides) {
            let path = format!("{prefix}{table}.{key}");
            match (setter(table, key), value) {
                (None, _) => {
                    let known: Vec<String> =
                        KEYS.iter().map(|(table, key, _)| format!("{table}.{key}")).collect();
                    let nearest = nearest_name(&format!("{table}.{key}"), known.iter().map(String::as_str));
                    let hint = nearest.map_or(String::new(), |name| format!(": did you mean `{name}`?"));
                    return Err(ValidationError::new(
                        &path,
                        format!("cannot vary from flight to flight{hint}"),
                    ));
                }
                (Some(Setter::Handling), Override::Handling(_)) => {}
                (Some(Setter::Handling), _) => {
                    return Err(ValidationError::new(&path, "must be \"direct\" or \"thrusters\""));
                }
                (_, Override::Handling(_)) => {
                    return Err(ValidationError::new(&path, "must be a number, or [min, max]"));
                }
                (_, Override::Number(draw)) => draw_within(&path, draw, -1e13, 1e13)?,
            }
        }
        let at_end = |share: f64| {
            let settled = self.settled(variation, &mut || share);
            settled.check_numbers().and_then(|()| settled.check_shape_of_world())
        };
        let checked = if overrides.is_empty() { Ok(()) } else { at_end(0.0).and_then(|()| at_end(1.0)) };
        checked.map_err(|invalid| ValidationError { key: format!("{prefix}{}", invalid.key), ..invalid })
    }
}
