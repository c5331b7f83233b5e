//! Keys and a gamepad as commands, worked out tick by tick so that the frame rate cannot matter.

use crate::choice::{Choice, choice};
use crate::game::shell::bindings::Action;
use crate::game::shell::mode::Context;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::TICK_S;
use crate::sim::episode::Episode;
use crate::store::formats::persisted::Preferences;

/// The held throttle goes from nothing to full in this long.
const SET_S: f64 = 2.0;

choice!(ThrottleResponse { Quick = "quick", Gradual = "gradual", });

impl ThrottleResponse {
    pub fn of(preferences: &Preferences) -> Self {
        Self::named(&preferences.throttle).unwrap_or(Self::Quick)
    }

    /// The throttle's time from shut to full, with the thrust key held.
    pub fn rise_s(self) -> f64 {
        if self == Self::Quick { 0.3 } else { 2.0 }
    }

    fn fall_s(self) -> f64 {
        if self == Self::Quick { 0.2 } else { 1.0 }
    }
}

/// What the player's hands are doing in one tick.
pub struct Hands<F> {
    pub is_held: F,
    pub stick: f64,
    pub trigger: f64,
    pub response: ThrottleResponse,
}

pub fn hands(context: &Context) -> Hands<impl Fn(Action) -> bool> {
    let Context { input, preferences, .. } = context;
    Hands {
        is_held: |action: Action| action.is_active(input, preferences),
        stick: input.stick.x,
        trigger: input.trigger,
        response: ThrottleResponse::of(preferences),
    }
}

impl<F: Fn(Action) -> bool> Hands<F> {
    fn on(&self, action: Action) -> f64 {
        (self.is_held)(action).into()
    }

    fn sideways(&self) -> f32 {
        (self.on(Action::TurnRight) - self.on(Action::TurnLeft) + self.stick).clamp(-1.0, 1.0) as f32
    }
}

#[derive(Debug, Clone)]
pub struct Controls {
    pub throttle: f64,
    /// What the throttle falls back to.
    pub held_throttle: f64,
    pub stability_hold: bool,
    /// Counts the presses of the key that chooses the next weapon.
    pub weapon: usize,
    is_choosing: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self { throttle: 0.0, held_throttle: 0.0, stability_hold: true, weapon: 0, is_choosing: false }
    }
}

impl Controls {
    pub fn tick(&mut self, episode: &Episode, hands: &Hands<impl Fn(Action) -> bool>) -> Commands {
        let (on, response) = (|action| hands.on(action), hands.response);
        self.held_throttle = (self.held_throttle
            + (on(Action::ThrottleUp) - on(Action::ThrottleDown)) * TICK_S / SET_S)
            .clamp(0.0, 1.0);
        let change =
            if on(Action::Thrust) > 0.0 { TICK_S / response.rise_s() } else { -TICK_S / response.fall_s() };
        self.throttle = (self.throttle + change).clamp(self.held_throttle, 1.0);
        let was_choosing = std::mem::replace(&mut self.is_choosing, on(Action::Weapon) > 0.0);
        let carried = episode.battle.as_deref().map_or(0, |battle| battle.craft_gun().launchers.len());
        self.weapon = (self.weapon + usize::from(self.is_choosing && !was_choosing)) % carried.max(1);
        if episode.is_slung() {
            // An airship's engine is a switch.
            self.throttle = on(Action::Thrust).max(self.held_throttle.ceil());
        }
        Commands {
            fire: on(Action::Fire) as f32,
            weapon: self.weapon as f32,
            throttle: self.throttle.max(hands.trigger) as f32,
            turn: hands.sideways(),
            side: (on(Action::SideRight) - on(Action::SideLeft)) as f32,
            hold: self.stability_hold.into(),
            r#use: on(Action::Use) as f32,
            ..Commands::default()
        }
    }

    /// The keys that turn the craft walk, and the one that thrusts jumps.
    pub fn on_foot(&mut self, hands: &Hands<impl Fn(Action) -> bool>) -> Commands {
        self.shut_throttle();
        let on = |action| hands.on(action) as f32;
        Commands {
            walk: hands.sideways(),
            jump: on(Action::Thrust),
            r#use: on(Action::Use),
            ..Commands::default()
        }
    }

    pub fn shut_throttle(&mut self) {
        (self.throttle, self.held_throttle) = (0.0, 0.0);
    }
}
