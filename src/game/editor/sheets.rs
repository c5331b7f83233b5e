//! The editor's menus: of the level, of its stages, and of each thing in it.

use super::Editor;
use super::commands::Command;
use super::level::{Edited, Level, NewStage, Thing};
use super::numbers;
use super::numbers::Number;
use super::settings::Setting;
use crate::choice::Choice;
use crate::game::shell::menu::Item;
use crate::words::capitalised;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sheet {
    Level,
    Weapons,
    Stages,
    Stage(usize),
    Thing(Thing),
}

/// What has a name that can be typed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Named {
    Level,
    Pad(usize),
    Stage(usize),
}

impl Named {
    pub fn rename(self, level: &mut Level, name: &str) -> Edited {
        match self {
            Self::Level => level.scenario.name = name.to_owned(),
            Self::Pad(index) => level.rename_pad(index, name)?,
            Self::Stage(index) => level.scenario.stages[index].name = name.to_owned(),
        }
        Ok(())
    }
}

type Items = Vec<Item<Command>>;

fn set(setting: Setting, label: impl Into<String>, hint: &str) -> Item<Command> {
    Item::new(Command::Set(setting), label, hint)
}

fn number_items<T>(table: &[Number<T>], owner: &T, setting: impl Fn(usize) -> Setting) -> Items {
    table.iter().enumerate().map(|(index, number)| number.item(Command::Set(setting(index)), owner)).collect()
}

fn joined<const COUNT: usize>(parts: [Items; COUNT]) -> Items {
    parts.into_iter().flatten().collect()
}

impl Editor {
    /// A menu's title, and a line under that.
    pub(super) fn heading(&self, sheet: Sheet) -> [String; 2] {
        let level = &self.level;
        let (title, line) = match sheet {
            Sheet::Level => ("THE LEVEL".to_owned(), self.medal_line()),
            Sheet::Weapons => ("WEAPONS".to_owned(), "What the craft has against turrets.".to_owned()),
            Sheet::Stages if level.scenario.stages.is_empty() => {
                ("STAGES".to_owned(), "With none, a landing on any pad will do.".to_owned())
            }
            Sheet::Stages => ("STAGES".to_owned(), "They are flown in this order.".to_owned()),
            Sheet::Stage(index) | Sheet::Thing(Thing::Gate(index)) => {
                let [_, goal] = level.scenario.stage_words(index).unwrap_or_default();
                (format!("STAGE {}", index + 1), goal)
            }
            Sheet::Thing(thing) => {
                let title = match thing {
                    Thing::Pad(_) => "PAD".to_owned(),
                    Thing::Pod(index) => format!("POD {}", index + 1),
                    Thing::Turret(_) => "TURRET".to_owned(),
                    Thing::Island(_) => "ISLAND".to_owned(),
                    _ => "THE START".to_owned(),
                };
                let at = level.place(thing);
                (title, format!("At x = {:.0} m, y = {:.0} m.", at.x, at.y))
            }
        };
        [title, line]
    }

    pub(super) fn items(&self, sheet: Sheet) -> Items {
        let own = match sheet {
            Sheet::Level => self.level_items(),
            Sheet::Weapons => self.weapon_items(),
            Sheet::Stages => self.stages_items(),
            Sheet::Stage(index) => self.stage_items(index),
            Sheet::Thing(thing) => self.thing_items(thing),
        };
        joined([vec![Item::new(Command::Back, "Back", "").showing("Esc")], own])
    }

    fn name_item(&self, named: Named, name: &str) -> Item<Command> {
        let item = |hint: &str| Item::new(Command::Rename(named), "Name", hint);
        match &self.typing {
            Some((_, typed)) => {
                item("Type it, then Enter. Esc leaves it as it was.").showing(format!("{typed}_"))
            }
            None => item("Enter changes it.").showing(name),
        }
    }

    fn level_items(&self) -> Items {
        let scenario = &self.level.scenario;
        let carried = match self.level.carried() {
            [] => "none".to_owned(),
            [only] => only.clone(),
            several => several.len().to_string(),
        };
        let rest = vec![
            set(Setting::JudgedBy, "Medals go by", "The least fuel, or for a race the least time.")
                .adjustable(scenario.judged_by.name()),
            Item::new(Command::Show(Sheet::Weapons), "Weapons", "Arm the craft.").showing(carried),
            Item::new(
                Command::Show(Sheet::Thing(Thing::Start)),
                "The start",
                "In the air, or standing on a pad.",
            )
            .locked(scenario.carrier().is_some()),
            Item::new(Command::Show(Sheet::Stages), "Stages", "What is to be done, and in which order.")
                .showing(scenario.stages.len()),
            Item::new(
                Command::Save,
                "Save",
                "As a scenario file, which Free flight lists and a friend can open.",
            ),
            Item::new(Command::New, "New level", "Undo brings this one back."),
            Item::new(Command::Open, "Open one of your levels", ""),
            Item::new(Command::Leave, "Leave the editor", "Unsaved work will be here when you come back."),
            Item::new(Command::Quit, "Quit", ""),
        ];
        let name = vec![self.name_item(Named::Level, &scenario.name)];
        joined([name, number_items(&numbers::LEVEL, scenario, Setting::Level), rest])
    }

    fn weapon_items(&self) -> Items {
        let switch = |(index, name): (usize, &String)| {
            set(Setting::Carries(index), capitalised(name), "An armed craft is asked to silence the turrets.")
                .switch(self.level.carried().contains(name))
        };
        let combat = self.level.scenario.combat.clone().unwrap_or_default();
        let switches = self.level.arsenal().iter().enumerate().map(switch).collect();
        joined([switches, number_items(&numbers::COMBAT, &combat, Setting::Combat)])
    }

    fn stages_items(&self) -> Items {
        let stage = |index: usize| {
            let [name, goal] = self.level.scenario.stage_words(index).unwrap_or_default();
            Item::new(Command::Show(Sheet::Stage(index)), format!("{}  {name}", index + 1), goal)
        };
        let addition = |(stage, words): (NewStage, String)| {
            set(Setting::AddStage(stage), format!("Add: {words}"), "It goes before the last landing.")
        };
        let stages = (0..self.level.scenario.stages.len()).map(stage);
        stages.chain(self.level.new_stages().into_iter().map(addition)).collect()
    }

    fn pad_item(&self, stage: usize, label: &str) -> Item<Command> {
        let pad = self.level.scenario.stages[stage].pad.as_deref().unwrap_or("any pad");
        set(Setting::StagePad(stage), label, "A pad that has no name is given one.").adjustable(pad)
    }

    fn stage_items(&self, index: usize) -> Items {
        let stages = &self.level.scenario.stages;
        let stage = &stages[index];
        let [name, _] = self.level.scenario.stage_words(index).unwrap_or_default();
        let place =
            set(Setting::StagePlace(index), "Place in the order", "Left is earlier, and right is later.")
                .adjustable(format!("{} of {}", index + 1, stages.len()));
        let has_pad = stage.landed || stage.deliver.is_some() || stage.within.is_some();
        let remains = if stage.gate.is_some() {
            "Its gate goes with it."
        } else {
            "What it is about stays where it is."
        };
        joined([
            vec![place],
            has_pad.then(|| self.pad_item(index, "Pad")).into_iter().collect(),
            vec![
                self.name_item(Named::Stage(index), &name),
                set(Setting::RemoveStage(index), "Remove", remains),
            ],
        ])
    }

    fn thing_items(&self, thing: Thing) -> Items {
        const STANDING: &str = "The flight begins with the craft standing there.";
        let level = &self.level;
        let scenario = &level.scenario;
        let remove = |hint: &str| vec![set(Setting::Erase(thing), "Remove", hint)];
        match thing {
            Thing::Start => {
                let pad = set(Setting::StartPad, "On a pad", STANDING)
                    .adjustable(scenario.start.pad.as_deref().unwrap_or("no"));
                let angle = if scenario.start.pad.is_none() { &numbers::START[..] } else { &[] };
                joined([vec![pad], number_items(angle, scenario, Setting::Start)])
            }
            Thing::Pad(index) => {
                let spec = level.pad_spec(index);
                let start = set(Setting::StartsOn(index), "Start here", STANDING)
                    .switch(level.start_pad() == Some(index))
                    .locked(scenario.carrier().is_some());
                joined([
                    vec![self.name_item(Named::Pad(index), spec.name.as_deref().unwrap_or("none"))],
                    number_items(&numbers::PAD, &spec, |number| Setting::Pad(index, number)),
                    vec![start],
                    remove("Stops here are dropped. Deliveries and the last landing go to another pad."),
                ])
            }
            Thing::Pod(index) => {
                let delivery = match scenario.stages.iter().position(|stage| stage.deliver == Some(index + 1))
                {
                    Some(stage) => self.pad_item(stage, "Carry it to"),
                    None => set(
                        Setting::AddStage(NewStage::Deliver(index)),
                        "Add its stage",
                        "No stage asks for it.",
                    ),
                };
                let numbers =
                    number_items(&numbers::POD, &scenario.pods[index], |number| Setting::Pod(index, number));
                joined([numbers, vec![delivery], remove("Its stage goes with it.")])
            }
            Thing::Turret(index) => {
                let turret = &scenario.turrets[index];
                let weapon = set(Setting::TurretWeapon(index), "Weapon", "").adjustable(&turret.weapon);
                let arm =
                    Item::new(Command::Show(Sheet::Weapons), "Arm the craft", "So that it can fire back.");
                let numbers = number_items(&numbers::TURRET, turret, |number| Setting::Turret(index, number));
                joined([vec![weapon], numbers, vec![arm], remove("")])
            }
            Thing::Gate(stage) => self.stage_items(stage),
            Thing::Island(_) => remove("Whatever stands on it goes with it."),
        }
    }
}
