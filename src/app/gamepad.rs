//! Gamepads, as keys and two axes. With none, or built without them, nothing happens.

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
pub use present::Gamepads;

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
#[derive(Default)]
pub struct Gamepads {}

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
impl Gamepads {
    pub fn poll(&mut self, _game: &mut crate::game::Game) {}
}

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod present {
    use std::collections::HashMap;

    use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};

    use crate::game::Game;
    use crate::game::shell::input::{Event, PadEvent};
    use crate::game::shell::key::Key;

    /// Linux reports next to no dead zone, and no stick rests at exactly zero.
    const STICK_DEAD_ZONE: f64 = 0.16;
    const TRIGGER_DEAD_ZONE: f64 = 0.05;

    pub struct Gamepads {
        gilrs: Option<Gilrs>,
        axes: HashMap<GamepadId, Axes>,
    }

    /// The axes, as the game was last told of them.
    #[derive(Default)]
    struct Axes {
        across: f64,
        up: f64,
        right_trigger: f64,
        is_left_trigger_down: bool,
        /// Whether the left and the right z axis have been seen at -1, where a trigger rests and a twist grip does not.
        has_rested: [bool; 2],
    }

    /// Beyond the dead zone it rises from zero, so fine control is kept. None if that is no change.
    fn moved(last: &mut f64, raw: f32, dead_zone: f64) -> Option<f64> {
        let value = ((f64::from(raw.abs()) - dead_zone).max(0.0) / (1.0 - dead_zone)).copysign(raw.into());
        (std::mem::replace(last, value) != value).then_some(value)
    }

    impl Axes {
        fn trigger(&mut self, raw: f32) -> Option<Event> {
            moved(&mut self.right_trigger, raw, TRIGGER_DEAD_ZONE).map(PadEvent::Trigger).map(Event::Pad)
        }

        /// A pad with no trigger buttons has them as its z axes, from -1 to 1. On others, those may be a stick.
        fn event(&mut self, axis: Axis, raw: f32, has_trigger_buttons: bool) -> Option<Event> {
            match axis {
                Axis::LeftStickX => {
                    moved(&mut self.across, raw, STICK_DEAD_ZONE).map(PadEvent::Across).map(Event::Pad)
                }
                Axis::LeftStickY => {
                    moved(&mut self.up, raw, STICK_DEAD_ZONE).map(PadEvent::Up).map(Event::Pad)
                }
                _ if has_trigger_buttons => None,
                Axis::LeftZ | Axis::RightZ if !self.has_rested[usize::from(axis == Axis::RightZ)] => {
                    self.has_rested[usize::from(axis == Axis::RightZ)] = raw < -0.8;
                    None
                }
                Axis::RightZ => self.trigger(raw.midpoint(1.0)),
                Axis::LeftZ if self.is_left_trigger_down != (raw > 0.0) => {
                    self.is_left_trigger_down = raw > 0.0;
                    Some(if raw > 0.0 { Event::key } else { Event::KeyUp }(Key::PadLeftTrigger))
                }
                _ => None,
            }
        }
    }

    impl Default for Gamepads {
        fn default() -> Self {
            Self { gilrs: Gilrs::new().ok(), axes: HashMap::new() }
        }
    }

    impl Gamepads {
        pub fn poll(&mut self, game: &mut Game) {
            let Self { gilrs: Some(gilrs), axes } = self else { return };
            while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
                let axes = axes.entry(id).or_default();
                if !game.context.focused || event == EventType::Disconnected {
                    *axes = Axes::default();
                }
                let event = match event {
                    _ if !game.context.focused => None,
                    EventType::ButtonChanged(Button::RightTrigger2, value, _) => axes.trigger(value),
                    EventType::AxisChanged(axis, value, _) => axes.event(
                        axis,
                        value,
                        gilrs.gamepad(id).button_code(Button::RightTrigger2).is_some(),
                    ),
                    EventType::ButtonPressed(button, _) => key_of(button).map(Event::key),
                    EventType::ButtonReleased(button, _) => key_of(button).map(Event::KeyUp),
                    // Whatever it was holding must not stay held.
                    EventType::Disconnected => Some(Event::FocusLost),
                    _ => None,
                };
                event.iter().for_each(|event| game.handle(event));
            }
        }
    }

    fn key_of(button: Button) -> Option<Key> {
        Some(match button {
            Button::South => Key::PadSouth,
            Button::East => Key::PadEast,
            Button::West => Key::PadWest,
            Button::North => Key::PadNorth,
            Button::DPadUp => Key::PadUp,
            Button::DPadDown => Key::PadDown,
            Button::DPadLeft => Key::PadLeft,
            Button::DPadRight => Key::PadRight,
            Button::LeftTrigger => Key::PadLeftBumper,
            Button::LeftTrigger2 => Key::PadLeftTrigger,
            Button::RightTrigger => Key::PadRightBumper,
            Button::LeftThumb => Key::PadLeftThumb,
            Button::RightThumb => Key::PadRightThumb,
            Button::Start => Key::PadStart,
            Button::Select => Key::PadSelect,
            _ => return None,
        })
    }

    #[test]
    fn a_resting_stick_says_nothing_and_triggers_may_be_axes() {
        let mut axes = Axes::default();
        let told = [0.08, -0.11, 1.0, 0.1, -0.05].map(|raw| axes.event(Axis::LeftStickX, raw, true));
        assert_eq!(
            told,
            [None, None, Some(1.0), Some(0.0), None].map(|value| value.map(PadEvent::Across).map(Event::Pad))
        );

        assert_eq!(axes.event(Axis::RightZ, 1.0, true), None);
        let told = [0.02, -1.0, 1.0].map(|raw| axes.event(Axis::RightZ, raw, false));
        assert_eq!(told, [None, None, Some(Event::Pad(PadEvent::Trigger(1.0)))]);
        assert_eq!(axes.event(Axis::LeftZ, -1.0, false), None);
        let told = [0.2, 0.9, -1.0].map(|raw| axes.event(Axis::LeftZ, raw, false));
        assert_eq!(
            told,
            [Some(Event::key(Key::PadLeftTrigger)), None, Some(Event::KeyUp(Key::PadLeftTrigger))]
        );
    }
}
