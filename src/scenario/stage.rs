//! The stages of a mission. One is done at the first tick at which all that it asks for holds.

use serde::{Deserialize, Serialize};

use super::check::{Checked, ValidationError, coordinate, draw_within, given_within};
use super::{Draw, Scenario, Side};

const MAX_STAGES: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StageSpec {
    pub name: String,
    /// What it asks for, in the words that the player reads.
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
    /// The craft flies between these two points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<[[f64; 2]; 2]>,
    /// The name of a pad, all of whose crew are aboard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rescue: Option<String>,
    /// A pod, counting from 1, that rests on a pad.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deliver: Option<usize>,
    /// The name of the pad that `landed`, `deliver` and `within` are about. Without it, any will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad: Option<String>,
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

    /// A copy with its words, its body and its pad, and none of its conditions.
    pub fn blank(&self) -> Self {
        Self {
            name: self.name.clone(),
            goal: self.goal.clone(),
            body: self.body,
            pad: self.pad.clone(),
            ..Self::default()
        }
    }

    /// The index of the pod that it delivers.
    pub fn pod(&self) -> Option<usize> {
        self.deliver.map(|number| number - 1)
    }

    /// Whether it asks for anything of flat ground but a landing on any pad and the end of some foes.
    pub(super) fn leads_somewhere(&self) -> bool {
        let names_pad = self.pad.is_some() || self.rescue.is_some();
        names_pad || self.gate.is_some() || self.deliver.is_some() || self.within.or(self.slower).is_some()
    }

    pub fn is_orbital(&self) -> bool {
        self.low.is_some() || self.high.is_some()
    }
}

impl Scenario {
    /// What a stage is called, and what it asks for, in the file's words where it has any.
    pub fn stage_words(&self, index: usize) -> Option<[String; 2]> {
        let StageSpec { name, goal, .. } = self.stages.get(index)?;
        let [usual_name, usual_goal] = self.usual_stage_words(index);
        let or_usual = |own: &String, usual| if own.is_empty() { usual } else { own.clone() };
        Some([or_usual(name, usual_name), or_usual(goal, usual_goal)])
    }

    /// The name and the goal that a stage's keys make. Those in orbit or on foot make none.
    pub fn usual_stage_words(&self, index: usize) -> [String; 2] {
        let stage = &self.stages[index];
        let pad = stage.pad.as_deref().unwrap_or("any pad");
        let has_fuel = self.pad_named(pad).is_some_and(|pad| self.pad_specs()[pad].fuel.is_some());
        match stage {
            StageSpec { deliver: Some(pod), .. } => {
                [format!("Pod {pod} to {pad}"), format!("Hook pod {pod}, and set it down gently on {pad}.")]
            }
            StageSpec { rescue: Some(camp), .. } => {
                [format!("Rescue at {camp}"), format!("Land at {camp}, and wait until the crew are aboard.")]
            }
            StageSpec { gate: Some(_), .. } => {
                let number = self.stages[..=index].iter().filter(|stage| stage.gate.is_some()).count();
                [format!("Gate {number}"), "Fly between the posts.".to_owned()]
            }
            StageSpec { silenced: true, .. } => {
                ["Silence the guns", "Destroy every turret."].map(str::to_owned)
            }
            StageSpec { sunk: true, .. } => {
                ["Sink the airships", "Destroy every hostile airship."].map(str::to_owned)
            }
            StageSpec { landed: true, .. } if has_fuel && index + 1 < self.stages.len() => {
                [format!("Refuel at {pad}"), format!("Land at {pad}, and stand there while the tank fills.")]
            }
            StageSpec { landed: true, .. } => {
                [format!("Land at {pad}"), format!("Set the craft down on {pad}.")]
            }
            StageSpec { within: Some(metres), slower: Some(speed), .. } => {
                [format!("Hover at {pad}"), format!("Come within {metres} m of {pad}, at under {speed} m/s.")]
            }
            StageSpec { within: Some(metres), .. } => {
                [format!("Approach {pad}"), format!("Come within {metres} m of {pad}.")]
            }
            StageSpec { slower: Some(speed), .. } => {
                ["Slow down".to_owned(), format!("Fly slower than {speed} m/s.")]
            }
            _ => Default::default(),
        }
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
        check_on_flat_ground(scenario, stage, key)?;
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

fn check_on_flat_ground(scenario: &Scenario, stage: &StageSpec, key: impl Fn(&str) -> String) -> Checked {
    let refuse = |name: &str, problem: &str| Err(ValidationError::new(&key(name), problem));
    let given = [
        ("gate", stage.gate.is_some()),
        ("rescue", stage.rescue.is_some()),
        ("deliver", stage.deliver.is_some()),
        ("pad", stage.pad.is_some()),
    ];
    if let Some((name, _)) = given.into_iter().find(|(_, given)| *given && scenario.bodies.is_some()) {
        return refuse(name, "is for flat ground, and this world has `[[body]]` tables");
    }
    if let Some(name) = &stage.pad {
        scenario.check_pad_name(&key("pad"), name)?;
        if !stage.landed && stage.deliver.is_none() && stage.within.is_none() {
            return refuse(
                "pad",
                "says which pad `landed`, `deliver` or `within` is about, and the stage has none of them",
            );
        }
    }
    if let Some(name) = &stage.rescue
        && scenario.check_pad_name(&key("rescue"), name)?.crew.unwrap_or(0) == 0
    {
        return refuse("rescue", &format!("is `{name}`, where no one waits: give that pad a `crew`"));
    }
    match (stage.deliver, scenario.pods.len()) {
        (Some(_), 0) => return refuse("deliver", "needs a `[[pod]]`"),
        (Some(number), count) if !(1..=count).contains(&number) => {
            return refuse(
                "deliver",
                &format!("must be the number of a pod, from 1 to {count}, not {number}"),
            );
        }
        _ => {}
    }
    let Some(posts) = stage.gate else { return Ok(()) };
    posts.iter().flatten().try_for_each(|&value| coordinate(&key("gate"), Draw::Fixed(value)))?;
    if posts[0] == posts[1] {
        return refuse("gate", "needs two different points");
    }
    if stage.landed {
        return refuse("gate", "is flown through, so it cannot share a stage with `landed`: make them two");
    }
    Ok(())
}
