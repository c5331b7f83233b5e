//! Keys and a gamepad as commands, worked out tick by tick so that the frame rate cannot matter.

use crate::game::bindings::Action;
use crate::game::mode::Context;
use crate::sim::commands::Commands;
use crate::sim::episode::Episode;
use crate::sim::tick::TICK_S;

const RISE_S: f64 = 2.0;
const FALL_S: f64 = 1.0;
const SET_S: f64 = 2.0;

#[derive(Debug, Clone)]
pub struct Controls {
    pub throttle: f64,
    /// What the throttle falls back to.
    pub held_throttle: f64,
    pub stability_hold: bool,
    /// Counts the presses of the key that chooses the next weapon.
    weapon: usize,
    is_choosing: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self { throttle: 0.0, held_throttle: 0.0, stability_hold: true, weapon: 0, is_choosing: false }
    }
}

impl Controls {
    pub fn tick(&mut self, episode: &Episode, context: &Context) -> Commands {
        let on = |action: Action| f64::from(action.is_active(&context.input, &context.preferences));
        self.held_throttle = (self.held_throttle
            + (on(Action::ThrottleUp) - on(Action::ThrottleDown)) * TICK_S / SET_S)
            .clamp(0.0, 1.0);
        let change = if on(Action::Thrust) > 0.0 { TICK_S / RISE_S } else { -TICK_S / FALL_S };
        self.throttle = (self.throttle + change).clamp(self.held_throttle, 1.0);
        let was_choosing = std::mem::replace(&mut self.is_choosing, on(Action::Weapon) > 0.0);
        let carried = episode.battle().map_or(0, |battle| battle.craft_gun().launchers.len());
        self.weapon = (self.weapon + usize::from(self.is_choosing && !was_choosing)) % carried.max(1);
        if episode.is_slung() {
            // An airship's engine is a switch.
            self.throttle = on(Action::Thrust).max(self.held_throttle.ceil());
        }
        Commands {
            fire: on(Action::Fire) as f32,
            weapon: self.weapon as f32,
            throttle: self.throttle.max(context.input.trigger) as f32,
            turn: sideways(context),
            side: (on(Action::SideRight) - on(Action::SideLeft)) as f32,
            hold: self.stability_hold.into(),
            r#use: on(Action::Use) as f32,
            ..Commands::default()
        }
    }

    /// The keys that turn the craft walk, and the one that thrusts jumps.
    pub fn on_foot(&mut self, context: &Context) -> Commands {
        self.shut_throttle();
        let on = |action: Action| action.is_active(&context.input, &context.preferences).into();
        Commands {
            walk: sideways(context),
            jump: on(Action::Thrust),
            r#use: on(Action::Use),
            ..Commands::default()
        }
    }

    pub fn shut_throttle(&mut self) {
        (self.throttle, self.held_throttle) = (0.0, 0.0);
    }
}

fn sideways(context: &Context) -> f32 {
    let on = |action: Action| f64::from(action.is_active(&context.input, &context.preferences));
    (on(Action::TurnRight) - on(Action::TurnLeft) + context.input.stick.x).clamp(-1.0, 1.0) as f32
}
