//! The changes that the rows of the editor's menus make to a level.

use super::level::{Edited, Level, NewStage, Thing};
use super::numbers;
use crate::game::shell::menu::Step;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    /// Each of these six has the index of a number in its table, after that of its thing if there may be several.
    Level(usize),
    Start(usize),
    Combat(usize),
    Pad(usize, usize),
    Pod(usize, usize),
    Turret(usize, usize),
    JudgedBy,
    /// The pad that the flight starts on, if any.
    StartPad,
    /// Whether the flight starts on this pad.
    StartsOn(usize),
    TurretWeapon(usize),
    /// Whether the craft carries this weapon of the arsenal.
    Carries(usize),
    StagePlace(usize),
    StagePad(usize),
    AddStage(NewStage),
    RemoveStage(usize),
    Erase(Thing),
}

impl Setting {
    /// The level after a step, or why it is refused. A choice among pads passes over those that will not do.
    pub fn applied(self, step: Step, level: &Level, seed: u64) -> Result<Level, String> {
        let tries = if matches!(self, Self::StartPad | Self::StagePad(_)) { level.pads().len() } else { 1 };
        let mut changed = level.clone();
        let mut refusal = None;
        for _ in 0..tries {
            self.apply(step, &mut changed)?;
            match level.allows(&changed, seed) {
                Ok(()) => return Ok(changed),
                Err(problem) => refusal = refusal.or(Some(problem.text)),
            }
        }
        Err(refusal.unwrap_or_default())
    }

    fn apply(self, step: Step, level: &mut Level) -> Edited {
        let pads = level.pads().len();
        let next_pad =
            |pad: Option<usize>| step.around(pad.map_or(0, |pad| pad + 1), pads + 1).checked_sub(1);
        match self {
            Self::Level(number) => numbers::LEVEL[number].step(step, &mut level.scenario),
            Self::Start(number) => numbers::START[number].step(step, &mut level.scenario),
            Self::Combat(number) => level.change_combat(|combat| numbers::COMBAT[number].step(step, combat)),
            Self::Pad(index, number) => level.equip_pad(index, |pad| numbers::PAD[number].step(step, pad)),
            Self::Pod(index, number) => numbers::POD[number].step(step, &mut level.scenario.pods[index]),
            Self::Turret(index, number) => {
                numbers::TURRET[number].step(step, &mut level.scenario.turrets[index])
            }
            _ if matches!(step, Step::Digit(_) | Step::Erase) => {}
            Self::JudgedBy => level.scenario.judged_by = step.cycle(level.scenario.judged_by),
            Self::StartPad => level.start_on(next_pad(level.start_pad())),
            Self::StartsOn(pad) => level.start_on((level.start_pad() != Some(pad)).then_some(pad)),
            Self::TurretWeapon(index) => {
                let arsenal = level.arsenal();
                let present = arsenal.iter().position(|name| *name == level.scenario.turrets[index].weapon);
                level.arm_turret(index, &arsenal[step.around(present.unwrap_or(0), arsenal.len())]);
            }
            Self::Carries(weapon) => level.toggle_weapon(&level.arsenal()[weapon]),
            Self::StagePlace(index) => {
                level.move_stage(index, step.around(index, level.scenario.stages.len()))
            }
            Self::StagePad(index) => {
                level.aim_stage(index, next_pad(level.pad_called(&level.scenario.stages[index].pad)))
            }
            Self::AddStage(stage) => level.add_stage(stage),
            Self::RemoveStage(index) => level.remove_stage(index),
            Self::Erase(thing) => level.erase(thing)?,
        }
        Ok(())
    }
}
