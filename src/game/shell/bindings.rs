//! Which keys do what in flight.

use super::input::Input;
use super::key::Key;
use crate::choice::{Choice, choice};
use crate::store::formats::persisted::Preferences;

choice!(Action {
    Thrust = "thrust",
    TurnLeft = "turn_left",
    TurnRight = "turn_right",
    ThrottleUp = "throttle_up",
    ThrottleDown = "throttle_down",
    SideLeft = "side_left",
    SideRight = "side_right",
    Hold = "hold",
    HandOver = "hand_over",
    Autopilot = "autopilot",
    Retry = "retry",
    NewGround = "new_ground",
    Arrows = "arrows",
    Rivals = "rivals",
    Slower = "slower",
    Faster = "faster",
    Use = "use",
    Fire = "fire",
    Weapon = "weapon",
    Map = "map",
    ZoomIn = "zoom_in",
    ZoomOut = "zoom_out",
    ShowHow = "show_how",
    Readouts = "readouts",
    Card = "card",
    Photo = "photo",
    Practice = "practice",
    Attempts = "attempts",
});

/// These work the same everywhere, and cannot be given to anything else.
pub const RESERVED: [Key; 6] = [Key::Escape, Key::Enter, Key::F1, Key::F11, Key::F12, Key::KeyC];

impl Action {
    /// What it does, its usual keys, and its button on a gamepad.
    fn details(self) -> (&'static str, &'static [Key], Option<Key>) {
        match self {
            Self::Thrust => ("Thrust", &[Key::Space, Key::ArrowUp], Some(Key::PadSouth)),
            Self::TurnLeft => ("Turn left", &[Key::KeyA, Key::ArrowLeft], Some(Key::PadLeft)),
            Self::TurnRight => ("Turn right", &[Key::KeyD, Key::ArrowRight], Some(Key::PadRight)),
            Self::ThrottleUp => ("Raise the held throttle", &[Key::KeyW], Some(Key::PadUp)),
            Self::ThrottleDown => {
                ("Lower the held throttle", &[Key::KeyS, Key::ArrowDown], Some(Key::PadDown))
            }
            Self::SideLeft => ("Side thrusters, left", &[Key::KeyQ], Some(Key::PadLeftBumper)),
            Self::SideRight => ("Side thrusters, right", &[Key::KeyE], Some(Key::PadRightBumper)),
            Self::Hold => ("Stability hold", &[Key::KeyH], Some(Key::PadWest)),
            Self::HandOver => ("Hand over, or take back", &[Key::Tab], Some(Key::PadNorth)),
            Self::Autopilot => ("Autopilot to the nearest pad", &[Key::KeyP], Some(Key::PadLeftThumb)),
            Self::Retry => ("Retry the same ground", &[Key::KeyR], Some(Key::PadSelect)),
            Self::NewGround => ("New ground", &[Key::KeyN], None),
            Self::Arrows => ("Arrows of the forces", &[Key::KeyV], Some(Key::PadRightThumb)),
            Self::Rivals => ("Ghosts to race", &[Key::KeyG], None),
            Self::Slower => ("Slow time down", &[Key::Comma], None),
            Self::Faster => ("Speed time up", &[Key::Period], None),
            Self::Use => ("Let go, drop, step out, board", &[Key::KeyX], Some(Key::PadLeftTrigger)),
            Self::Fire => ("Fire", &[Key::KeyF], Some(Key::PadRightBumper)),
            Self::Weapon => ("Next weapon", &[Key::KeyZ], Some(Key::PadLeftBumper)),
            Self::Map => ("Zoom right out or in, and back", &[Key::KeyM], None),
            Self::ZoomIn => ("Zoom in", &[Key::Equal], None),
            Self::ZoomOut => ("Zoom out", &[Key::Minus], None),
            Self::ShowHow => ("Show me how", &[Key::KeyT], None),
            Self::Readouts => ("More readouts, or details", &[Key::KeyI], None),
            Self::Card => ("Keep a card of a result", &[Key::KeyK], None),
            Self::Photo => ("Photo mode", &[Key::KeyO], None),
            Self::Practice => ("Go back, and fly on as practice", &[Key::KeyY], None),
            Self::Attempts => ("All your attempts", &[Key::KeyL], None),
        }
    }

    pub fn label(self) -> &'static str {
        self.details().0
    }

    /// Whether it moves the craft for as long as its key is down.
    pub fn steers(self) -> bool {
        use Action::*;
        matches!(self, Thrust | TurnLeft | TurnRight | ThrottleUp | ThrottleDown | SideLeft | SideRight)
    }

    pub fn keys(self, preferences: &Preferences) -> Vec<Key> {
        preferences.keys.get(self.name()).map_or_else(
            || self.details().1.to_vec(),
            |keys| keys.iter().filter_map(|name| Key::named(name)).collect(),
        )
    }

    pub fn of(key: Key, preferences: &Preferences) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|action| action.keys(preferences).contains(&key) || action.details().2 == Some(key))
    }

    pub fn is_active(self, input: &Input, preferences: &Preferences) -> bool {
        self.keys(preferences).into_iter().chain(self.details().2).any(|key| input.is_active(key))
    }

    /// Makes `key` this action's first. An action that had it gets the displaced key, so none is left without.
    pub fn bind(self, key: Key, preferences: &mut Preferences) {
        let displaced = self.keys(preferences).first().copied();
        for &action in Self::ALL {
            let old = action.keys(preferences);
            let swapped = |&own: &Key| match () {
                () if own == key => displaced,
                () if Some(own) == displaced => Some(key),
                () => Some(own),
            };
            let new: Vec<Key> = if action == self && old.is_empty() {
                vec![key]
            } else {
                old.iter().filter_map(swapped).collect()
            };
            if new != old {
                preferences
                    .keys
                    .insert(action.name().to_owned(), new.iter().map(|key| key.name().to_owned()).collect());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_a_key_that_is_in_use_swaps_the_two() {
        let mut preferences = Preferences::default();
        Action::Thrust.bind(Key::KeyW, &mut preferences);
        assert_eq!(Action::Thrust.keys(&preferences), [Key::KeyW, Key::ArrowUp]);
        assert_eq!(Action::of(Key::Space, &preferences), Some(Action::ThrottleUp));
    }
}
