//! The stages of a mission. One is done at the first tick at which all that it asks for holds.

use serde::{Deserialize, Serialize};

use super::check::{Checked, ValidationError, draw_within, given_within};
use super::{Draw, Scenario, Side};

const MAX_STAGES: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StageSpec {
    pub name: String,
    /// In the words that the player reads.
    pub goal: String,
    /// Which body it is about, counting from 1. Without it, the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<usize>,
    /// The ranges of height for the orbit's low and high points, with the engine off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<[f64; 2]>,
    /// Metres from a pad.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slower: Option<f64>,
    /// Degrees round the body, on foot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walk: Option<f64>,
    /// Standing on a pad.
    #[serde(skip_serializing_if = "is_false")]
    pub landed: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub flag: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub aboard: bool,
    /// Every turret on the ground is destroyed.
    #[serde(skip_serializing_if = "is_false")]
    pub silenced: bool,
    /// Every hostile airship is.
    #[serde(skip_serializing_if = "is_false")]
    pub sunk: bool,
}

pub(super) fn is_false(value: &bool) -> bool {
    !value
}

impl StageSpec {
    pub fn body_index(&self) -> usize {
        self.body.map_or(0, |number| number - 1)
    }

    pub fn is_on_foot(&self) -> bool {
        self.walk.is_some() || self.flag
    }

    /// With its words and its body, and none of its conditions.
    fn blank(&self) -> Self {
        Self { name: self.name.clone(), goal: self.goal.clone(), body: self.body, ..Self::default() }
    }

    pub fn is_orbital(&self) -> bool {
        self.low.is_some() || self.high.is_some()
    }
}

pub(super) fn check(scenario: &Scenario) -> Checked {
    if scenario.stages.len() > MAX_STAGES {
        return Err(ValidationError::new("stage", format!("may list at most {MAX_STAGES} stages")));
    }
    let bodies = scenario.bodies.as_ref().map_or(0, Vec::len);
    for (index, stage) in scenario.stages.iter().enumerate() {
        let key = |name: &str| format!("stage[{index}].{name}");
        let needs_body = [
            ("body", stage.body.is_some()),
            ("low", stage.low.is_some()),
            ("high", stage.high.is_some()),
            ("walk", stage.walk.is_some()),
            ("flag", stage.flag),
        ];
        if let Some((name, _)) = needs_body.into_iter().find(|(_, given)| *given && bodies == 0) {
            return Err(ValidationError::new(
                &key(name),
                "is for round worlds, and this one has no `[[body]]`",
            ));
        }
        let has_foes = scenario.airships.iter().any(|ship| ship.side == Side::Hostile);
        let needs_foes = [
            ("silenced", stage.silenced && scenario.turrets.is_empty(), "a `[[turret]]`"),
            ("sunk", stage.sunk && !has_foes, "a hostile `[[airship]]`"),
        ];
        if let Some((name, _, foe)) = needs_foes.into_iter().find(|(_, lacks, _)| *lacks) {
            return Err(ValidationError::new(&key(name), format!("needs {foe} to destroy")));
        }
        if *stage == stage.blank() {
            return Err(ValidationError::new(
                &format!("stage[{index}]"),
                "asks for nothing: give it a condition, such as `landed = true`",
            ));
        }
        let numbers = [
            ("body", stage.body.map(|number| number as f64), 1.0, bodies as f64),
            ("within", stage.within, 0.0, 1e12),
            ("slower", stage.slower, 0.0, 1e12),
            ("walk", stage.walk, 0.0, 1e6),
        ];
        for (name, value, low, high) in numbers {
            given_within(&key(name), value, low, high)?;
        }
        for (name, range) in [("low", stage.low), ("high", stage.high)] {
            range.map_or(Ok(()), |ends| draw_within(&key(name), Draw::Uniform(ends), -1e12, 1e12))?;
        }
    }
    Ok(())
}
