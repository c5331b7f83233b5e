//! What to tell the player, and which keys to remind them of.

use super::attempt::Attempt;
use crate::choice::Choice;
use crate::game::shell::bindings::Action;
use crate::game::shell::mode::Context;
use crate::math::geometry::Point;
use crate::pilot::control::navigator::Burn;
use crate::scenario::{Handling, StageSpec};
use crate::scene::flight::warnings::ENGINE_NOTICE_S;
use crate::scene::ui::widgets::{Button, clock};
use crate::scene::world::relics;
use crate::scene::world::relics::Search;
use crate::sim::mission::outcome::Outcome;
use crate::sim::mission::pods::HOOKING_SPEED;
use crate::sim::recording::timeline::Role;
use crate::sim::round::flight::LADDER_REACH_M;
use crate::snapshot::flight::{FuelWarning, Moment};
use crate::snapshot::mission::Errand;
use crate::store::formats::pilot::BuiltinPilot;

/// With less than this to wait, it is time to turn and not to warp.
pub const TURN_NOTICE_S: f64 = 45.0;
/// What to do with a pod is said from this far beyond the reach of its rope.
const NEAR_M: f64 = 30.0;
/// The words for a find stay until it is this far behind.
const READING_M: f64 = 25.0;

pub fn advice(attempt: &Attempt, moment: &Moment, context: &Context) -> Option<String> {
    let key = |action| context.key_for(action);
    if let Some(walker) = moment.walker() {
        let is_at_ladder = walker.at.distance(moment.craft.position()) < LADDER_REACH_M;
        return match moment.stage() {
            _ if let Some(search) = attempt.search() => {
                Some(search_words(&search, attempt.episode.walker()?.travelled.abs()))
            }
            Some(stage) if stage.flag && is_at_ladder => Some("Walk a little way from the craft.".to_owned()),
            Some(stage) if stage.flag => Some(format!("{} plants the flag.", key(Action::Use))),
            _ => is_at_ladder.then(|| format!("{} boards the craft.", key(Action::Use))),
        };
    }
    if !moment.world.has_orbits() && !moment.is_slung() {
        return mission_advice(attempt, moment, context);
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

fn search_words(search: &Search, walked: f64) -> String {
    let (found, all) = (search.found, relics::COUNT);
    match (search.latest, search.next_m) {
        (Some((words, ..READING_M)), _) => format!("Found {found} of {all}. {words}"),
        (None, Some(next_m)) => {
            format!("{walked:.0}° of the way round. The first of {all} finds is in {next_m:.0} m.")
        }
        (_, Some(next_m)) => format!("{walked:.0}° of the way round. The next find is in {next_m:.0} m."),
        (_, None) => format!("{walked:.0}° of the way round, with all {all} found. The craft is ahead."),
    }
}

/// It is only for flat ground. A machine at the controls needs none.
fn mission_advice(attempt: &Attempt, moment: &Moment, context: &Context) -> Option<String> {
    let key = |action| context.key_for(action);
    let mission = &attempt.episode.mission;
    if let Some(stand) = mission.stand.filter(|_| moment.is_parked()) {
        let is_awaiting_crew = moment.entities.iter().any(|entity| entity.role == Role::Crew);
        return Some(match mission.stations.is_loading {
            true if is_awaiting_crew => "The crew are on their way. Wait for them to board.".to_owned(),
            true => "Refuelling. Lighting the engine stops the pump.".to_owned(),
            _ if moment.fuel_warning() == Some(FuelWarning::Empty) => {
                format!("The tank is empty. {} tries again.", key(Action::Retry))
            }
            _ if attempt.controller.is_some() => return None,
            _ if !stand.is_armed => {
                "The engine has cut out. Shut the throttle, and it will light again.".to_owned()
            }
            _ => {
                let opening = match moment.ending.map(|ending| ending.outcome) {
                    Some(Outcome::OffPad) => "Down safely, off the pad. ",
                    Some(_) if !moment.scenario.is_mission() => "Down safely, with work still to do. ",
                    _ => "",
                };
                format!("{opening}Hold {} to lift off.", key(Action::Thrust))
            }
        });
    }
    if let Some(words) = failure_advice(moment).filter(|_| moment.is_flying() && attempt.controller.is_none())
    {
        return Some(words.to_owned());
    }
    let target = moment.target().filter(|_| moment.is_flying() && attempt.controller.is_none())?;
    if mission.carries_unwanted_pod(moment.scenario) {
        return Some(format!(
            "This pod is not wanted now. Set it down, and {} lets it go.",
            key(Action::Use)
        ));
    }
    if moment.hover_throttle() > 1.0 {
        return Some("Too heavy to hover, until more fuel is burnt.".to_owned());
    }
    let (facts, pod) = moment.wanted_pod()?;
    let is_near = target.at.distance(moment.craft.position()) < NEAR_M + facts.rope;
    match target.errand {
        Errand::Fetch if is_near && attempt.episode.pod(facts.index)?.is_let_go => {
            Some(format!("{} hooks the pod again from inside its ring.", key(Action::Use)))
        }
        Errand::Fetch if is_near => {
            Some(format!("Enter the ring at under {HOOKING_SPEED} m/s to hook the pod."))
        }
        Errand::Deliver if pod.velocity == Point::ZERO => {
            Some(format!("Hooked on. Climb gently. {} lets go.", key(Action::Use)))
        }
        Errand::Deliver if is_near => {
            Some(format!("Lower the pod onto the pad at under {} m/s.", facts.max_speed))
        }
        _ => None,
    }
}

/// It says nothing of how long the failure will last.
fn failure_advice(moment: &Moment) -> Option<&'static str> {
    match moment.thrust_left()? {
        0.0 => Some("The engine is out. Keep upright, in case it lights again."),
        _ if moment.hover_throttle() > 1.0 => {
            Some("The engine is too weak to hover. Full thrust slows the fall.")
        }
        _ => (moment.since_engine_change_s()? < ENGINE_NOTICE_S)
            .then_some("The engine is weaker. Brake sooner."),
    }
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
        keys.extend(moment.load().map(|_| one(Action::Use, "let go")));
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
