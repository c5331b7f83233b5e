//! What a mission on flat ground has besides its stages: named pads, depots, crew, pods and islands.

use serde::{Deserialize, Serialize};

use super::check::{Checked, ValidationError, at_most, coordinate, draw_within, given_within, within};
use super::{Draw, PadSpec, Scenario};
use crate::error::nearest_name;

pub const MAX_CREW: u32 = 20;
const MAX_PODS: usize = 100;
const MAX_ISLANDS: usize = 1_000;
const MAX_ISLAND_POINTS: usize = 100_000;

/// A load that hangs from the craft on a rope.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PodSpec {
    pub x: Draw,
    /// It rests on the ground nearest to this height. Without it, on the lowest ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    #[serde(default = "PodSpec::usual_mass")]
    pub mass: Draw,
    #[serde(default = "PodSpec::usual_rope")]
    pub rope: Draw,
    /// It breaks on meeting anything faster.
    #[serde(default = "PodSpec::usual_max_speed")]
    pub max_speed: f64,
}

impl PodSpec {
    pub fn at(x: f64) -> Self {
        let (mass, rope, max_speed) = (Self::usual_mass(), Self::usual_rope(), Self::usual_max_speed());
        Self { x: Draw::Fixed(x), y: None, mass, rope, max_speed }
    }

    fn usual_mass() -> Draw {
        Draw::Fixed(3_000.0)
    }

    fn usual_rope() -> Draw {
        Draw::Fixed(12.0)
    }

    fn usual_max_speed() -> f64 {
        3.0
    }
}

impl Scenario {
    /// The pads that the file lists, in the order that the ground has them.
    pub fn pad_specs(&self) -> &[PadSpec] {
        self.terrain.pads.as_deref().unwrap_or_default()
    }

    pub fn pad_named(&self, name: &str) -> Option<usize> {
        self.pad_specs().iter().position(|pad| pad.name.as_deref() == Some(name))
    }

    /// Whether its flights are over flat ground and ask for more than one landing, with or without a battle.
    pub fn is_mission(&self) -> bool {
        let stops_early = self.stages.iter().rev().skip(1).any(|stage| stage.landed);
        let has_more = self.start.pad.is_some() || !self.pods.is_empty() || stops_early;
        self.bodies.is_none() && (has_more || self.stages.iter().any(|stage| stage.leads_somewhere()))
    }

    pub(super) fn check_pad_name(&self, key: &str, name: &str) -> Result<&PadSpec, ValidationError> {
        if let Some(index) = self.pad_named(name) {
            return Ok(&self.pad_specs()[index]);
        }
        let names = || self.pad_specs().iter().filter_map(|pad| pad.name.as_deref());
        let hint = match nearest_name(name, names()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if names().next().is_none() => format!("give one of `terrain.pads` `name = {name:?}`"),
            None => format!("the pads are {}", names().take(12).collect::<Vec<_>>().join(", ")),
        };
        Err(ValidationError::new(key, format!("is `{name}`, but no pad has that name: {hint}")))
    }
}

pub(super) fn check(scenario: &Scenario) -> Checked {
    for (index, pad) in scenario.pad_specs().iter().enumerate() {
        let key = |name: &str| format!("terrain.pads[{index}].{name}");
        given_within(&key("fuel"), pad.fuel, 0.0, 1e12)?;
        given_within(&key("crew"), pad.crew.map(f64::from), 0.0, MAX_CREW.into())?;
        if let Some(name) = pad.name.as_ref().filter(|name| scenario.pad_named(name) != Some(index)) {
            return Err(ValidationError::new(&key("name"), format!("is `{name}` for two pads: rename one")));
        }
    }
    if let Some(name) = &scenario.start.pad {
        scenario.check_pad_name("start.pad", name)?;
        if scenario.carrier().is_some() {
            return Err(ValidationError::new("start.pad", "and `combat.helm` both set the start: keep one"));
        }
    }
    at_most("pod", scenario.pods.len(), MAX_PODS)?;
    for (index, pod) in scenario.pods.iter().enumerate() {
        let key = |name: &str| format!("pod[{index}].{name}");
        coordinate(&key("x"), pod.x)?;
        coordinate(&key("y"), Draw::Fixed(pod.y.unwrap_or(0.0)))?;
        draw_within(&key("mass"), pod.mass, 0.001, 1e12)?;
        draw_within(&key("rope"), pod.rope, 3.0, 200.0)?;
        within(&key("max_speed"), pod.max_speed, 0.1, 1e6)?;
    }
    check_islands(&scenario.terrain.islands)
}

fn check_islands(islands: &[Vec<[f64; 2]>]) -> Checked {
    const KEY: &str = "terrain.islands";
    at_most(KEY, islands.len(), MAX_ISLANDS)?;
    if islands.iter().map(Vec::len).sum::<usize>() > MAX_ISLAND_POINTS {
        return Err(ValidationError::new(KEY, format!("may have at most {MAX_ISLAND_POINTS} points in all")));
    }
    for (index, island) in islands.iter().enumerate() {
        island.iter().flatten().try_for_each(|&value| coordinate(KEY, Draw::Fixed(value)))?;
        let is_off_line = |[ax, ay]: [f64; 2], [bx, by]: [f64; 2], [x, y]: [f64; 2]| {
            (bx - ax) * (y - ay) != (by - ay) * (x - ax)
        };
        if !island.windows(2).any(|edge| is_off_line(edge[0], edge[1], island[0])) {
            let problem =
                format!("has no area in island {}: it needs three points that are not in a line", index + 1);
            return Err(ValidationError::new(KEY, problem));
        }
    }
    Ok(())
}
