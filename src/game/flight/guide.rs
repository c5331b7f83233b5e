//! What to tell the player, and which keys to remind them of.

use super::attempt::Attempt;
use crate::choice::Choice;
use crate::game::shell::bindings::Action;
use crate::game::shell::mode::Context;
use crate::pilot::control::navigator::Burn;
use crate::scenario::{Handling, StageSpec};
use crate::scene::ui::widgets::{Button, clock};
use crate::scene::world::relics;
use crate::sim::mission::outcome::Outcome;
use crate::sim::recording::timeline::Role;
use crate::sim::round::flight::LADDER_REACH_M;
use crate::snapshot::flight::Moment;
use crate::store::formats::pilot::BuiltinPilot;

/// With less than this to wait, it is time to turn and not to warp.
pub const TURN_NOTICE_S: f64 = 45.0;

pub fn advice(attempt: &Attempt, moment: &Moment, context: &Context) -> Option<String> {
    let key = |action| context.key_for(action);
    if let Some(walker) = moment.walker() {
        let is_at_ladder = walker.at.distance(moment.craft.position()) < LADDER_REACH_M;
        return match moment.stage() {
            Some(stage) if stage.walk.is_some() => {
                let walked = attempt.episode.walker()?.travelled.abs();
                let seen = relics::near(moment, walker.at).map(|relic| relic.words.to_owned());
                seen.or(Some(format!("{walked:.0}° of the way round.")))
            }
            Some(stage) if stage.flag && is_at_ladder => Some("Walk a little way from the craft.".to_owned()),
            Some(stage) if stage.flag => Some(format!("{} plants the flag.", key(Action::Use))),
            _ => is_at_ladder.then(|| format!("{} boards the craft.", key(Action::Use))),
        };
    }
    if moment.is_parked() {
        let missed = moment.ending.is_some_and(|ending| ending.outcome == Outcome::OffPad);
        let opening = if missed { "Down safely, off the pad. " } else { "" };
        return Some(format!(
            "{opening}{} steps outside. Hold {} to lift off.",
            key(Action::Use),
            key(Action::Thrust)
        ));
    }
    if moment.is_slung() && moment.stage().is_some_and(|stage| stage.landed) {
        return Some(format!("{} drops the lander.", key(Action::Use)));
    }
    let direction = attempt.direction?;
    if direction.burn == Burn::Braking
        && direction.wait_s == 0.0
        && moment.stage().is_some_and(StageSpec::is_orbital)
    {
        return Some(format!("This stage's goal was missed. {} retries it.", key(Action::Retry)));
    }
    let name = match direction.burn {
        Burn::Capture => "Capture burn",
        Burn::Lowering => "Lowering burn",
        Burn::Braking => "Braking",
    };
    Some(match direction.wait_s {
        TURN_NOTICE_S.. => {
            format!("{name} in {}. Press {} to warp time.", clock(direction.wait_s), key(Action::Faster))
        }
        _ if attempt.controller.is_some() => return None,
        0.0 => {
            format!("{name}: nose on the marker, throttle {:.0}%.", 5.0 * (20.0 * direction.throttle).round())
        }
        wait_s => format!("{name} in {}. Turn the nose to the marker.", clock(wait_s.ceil())),
    })
}

pub fn reminder(moment: &Moment, context: &Context) -> Vec<Button> {
    let one = |action, label| Button::new(context.key_for(action), label);
    let pair = |first, second, label| {
        Button::new(format!("{} {}", context.key_for(first), context.key_for(second)), label)
    };
    let mut keys = Vec::new();
    if moment.walker().is_some() {
        keys.extend([
            pair(Action::TurnLeft, Action::TurnRight, "walk"),
            one(Action::Thrust, "jump"),
            Button::new("Click", "walk there"),
            one(Action::Use, "board, or plant the flag"),
        ]);
    } else if moment.is_slung() {
        keys.extend([
            one(Action::Thrust, "ahead"),
            pair(Action::TurnLeft, Action::TurnRight, "left, right"),
            one(Action::Use, "drop the lander"),
        ]);
    } else {
        keys.extend([
            one(Action::Thrust, "thrust"),
            pair(Action::TurnLeft, Action::TurnRight, "turn"),
            pair(Action::ThrottleUp, Action::ThrottleDown, "set the throttle"),
        ]);
        if moment.scenario.craft.handling == Handling::Thrusters {
            keys.extend([
                pair(Action::SideLeft, Action::SideRight, "slide"),
                one(Action::Hold, "stability hold"),
            ]);
        }
        keys.push(one(Action::HandOver, BuiltinPilot::for_scenario(moment.scenario).name()));
    }
    if moment.entities.iter().any(|entity| entity.role == Role::Launcher) {
        keys.extend([one(Action::Fire, "fire"), one(Action::Weapon, "next weapon")]);
    }
    if moment.world.has_orbits() {
        keys.extend([
            pair(Action::Slower, Action::Faster, "time"),
            one(Action::Map, "zoom"),
            one(Action::Readouts, "readouts"),
        ]);
    }
    keys.extend([Button::new("Esc", "menu"), Button::new("F1", "all keys")]);
    keys
}
