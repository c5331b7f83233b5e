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
                    EventType::ButtonPressed(button, _) => name(button).map(Event::key),
                    EventType::ButtonReleased(button, _) => {
                        name(button).map(|key| Event::KeyUp(key.to_owned()))
                    }
                    // Whatever it was holding must not stay held.
                    EventType::Disconnected => Some(Event::FocusLost),
                    _ => None,
                };
                event.iter().for_each(|event| game.handle(event));
            }
        }
    }

    fn name(button: Button) -> Option<&'static str> {
        Some(match button {
            Button::South => "PadSouth",
            Button::East => "PadEast",
            Button::West => "PadWest",
            Button::North => "PadNorth",
            Button::DPadUp => "PadUp",
            Button::DPadDown => "PadDown",
            Button::DPadLeft => "PadLeft",
            Button::DPadRight => "PadRight",
            Button::LeftTrigger => "PadLeftBumper",
            Button::LeftTrigger2 => "PadLeftTrigger",
            Button::RightTrigger => "PadRightBumper",
            Button::LeftThumb => "PadLeftThumb",
            Button::RightThumb => "PadRightThumb",
            Button::Start => "PadStart",
            Button::Select => "PadSelect",
            _ => return None,
        })
    }
}
