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
    use gilrs::{Axis, Button, EventType, Gilrs};

    use crate::game::Game;
    use crate::game::input::{Event, PadEvent};
    use crate::game::key::Key;

    pub struct Gamepads(Option<Gilrs>);

    impl Default for Gamepads {
        fn default() -> Self {
            Self(Gilrs::new().ok())
        }
    }

    impl Gamepads {
        pub fn poll(&mut self, game: &mut Game) {
            while let Some(gilrs::Event { event, .. }) = self.0.as_mut().and_then(Gilrs::next_event) {
                let event = match event {
                    _ if !game.context.focused => None,
                    EventType::ButtonChanged(Button::RightTrigger2, value, _) => {
                        Some(Event::Pad(PadEvent::Trigger(value.into())))
                    }
                    EventType::AxisChanged(Axis::LeftStickX, value, _) => {
                        Some(Event::Pad(PadEvent::Across(value.into())))
                    }
                    EventType::AxisChanged(Axis::LeftStickY, value, _) => {
                        Some(Event::Pad(PadEvent::Up(value.into())))
                    }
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
}
