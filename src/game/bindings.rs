//! Which keys do what in flight.

use super::input::Input;
use crate::store::persisted::Preferences;
use crate::train::settings::{Choice, choice};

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
});

/// These work the same everywhere, and cannot be given to anything else.
pub const RESERVED: [&str; 6] = ["Escape", "Enter", "F1", "F11", "F12", "KeyC"];

impl Action {
    /// What it does, its usual keys, and its button on a gamepad.
    fn details(self) -> (&'static str, &'static [&'static str], &'static str) {
        match self {
            Self::Thrust => ("Thrust", &["Space", "ArrowUp"], "PadSouth"),
            Self::TurnLeft => ("Turn left", &["KeyA", "ArrowLeft"], "PadLeft"),
            Self::TurnRight => ("Turn right", &["KeyD", "ArrowRight"], "PadRight"),
            Self::ThrottleUp => ("Raise the held throttle", &["KeyW"], "PadUp"),
            Self::ThrottleDown => ("Lower the held throttle", &["KeyS", "ArrowDown"], "PadDown"),
            Self::SideLeft => ("Side thrusters, left", &["KeyQ"], "PadLeftBumper"),
            Self::SideRight => ("Side thrusters, right", &["KeyE"], "PadRightBumper"),
            Self::Hold => ("Stability hold", &["KeyH"], "PadWest"),
            Self::HandOver => ("Hand over, or take back", &["Tab"], "PadNorth"),
            Self::Autopilot => ("Autopilot to the nearest pad", &["KeyP"], "PadLeftThumb"),
            Self::Retry => ("Retry the same ground", &["KeyR"], "PadSelect"),
            Self::NewGround => ("New ground", &["KeyN"], ""),
            Self::Arrows => ("Arrows of the forces", &["KeyV"], "PadRightThumb"),
            Self::Rivals => ("Ghosts to race", &["KeyG"], ""),
            Self::Slower => ("Slow time down", &["Comma"], ""),
            Self::Faster => ("Speed time up", &["Period"], ""),
            Self::Use => ("Step out, board, plant, drop", &["KeyX"], "PadLeftTrigger"),
            Self::Fire => ("Fire", &["KeyF"], "PadRightBumper"),
            Self::Weapon => ("Next weapon", &["KeyZ"], "PadLeftBumper"),
            Self::Map => ("Zoom right out or in, and back", &["KeyM"], ""),
            Self::ZoomIn => ("Zoom in", &["Equal"], ""),
            Self::ZoomOut => ("Zoom out", &["Minus"], ""),
        }
    }

    pub fn label(self) -> &'static str {
        self.details().0
    }

    pub fn keys(self, preferences: &Preferences) -> Vec<&str> {
        preferences
            .keys
            .get(self.name())
            .map_or_else(|| self.details().1.to_vec(), |keys| keys.iter().map(String::as_str).collect())
    }

    pub fn of(key: &str, preferences: &Preferences) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|action| action.keys(preferences).contains(&key) || action.details().2 == key)
    }

    pub fn is_active(self, input: &Input, preferences: &Preferences) -> bool {
        self.keys(preferences).into_iter().chain([self.details().2]).any(|key| input.is_active(key))
    }

    /// Makes `key` this action's first. An action that had it gets the displaced key, so none is left without.
    pub fn bind(self, key: &str, preferences: &mut Preferences) {
        let displaced = self.keys(preferences).first().map(|&key| key.to_owned());
        for &action in Self::ALL {
            let old: Vec<String> = action.keys(preferences).into_iter().map(str::to_owned).collect();
            let swapped = |own: &String| match () {
                () if own == key => displaced.clone(),
                () if Some(own) == displaced.as_ref() => Some(key.to_owned()),
                () => Some(own.clone()),
            };
            let new: Vec<String> = if action == self && old.is_empty() {
                vec![key.to_owned()]
            } else {
                old.iter().filter_map(swapped).collect()
            };
            if new != old {
                preferences.keys.insert(action.name().to_owned(), new);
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
        Action::Thrust.bind("KeyW", &mut preferences);
        assert_eq!(Action::Thrust.keys(&preferences), ["KeyW", "ArrowUp"]);
        assert_eq!(Action::of("Space", &preferences), Some(Action::ThrottleUp));
    }
}
