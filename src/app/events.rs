//! winit's events, as the game's.

use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::game::input::Event;
use crate::game::key::{Key, with_keyboard_keys};
use crate::game::mode::Context;
use crate::math::geometry::point;

/// A touchpad's scrolling counts this many pixels to a notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 50.0;

pub fn key_of(code: KeyCode) -> Option<Key> {
    macro_rules! same_name {
        ($($name:ident)*) => { match code { $(KeyCode::$name => Some(Key::$name),)* _ => None } };
    }
    with_keyboard_keys!(same_name)
}

pub fn translate(event: WindowEvent, context: &mut Context) -> Option<Event> {
    Some(match event {
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
            let PhysicalKey::Code(code) = event.physical_key else { return None };
            let key = key_of(code)?;
            let first = |text: Option<&str>| text?.chars().next();
            first(event.key_without_modifiers().to_text())
                .into_iter()
                .for_each(|typed| context.input.learn(key, typed));
            context.input.typed = first(event.text.as_deref());
            match event.state {
                // Keys that were down when the focus came belong to whatever had it before.
                ElementState::Pressed if is_synthetic => return None,
                ElementState::Pressed => Event::Key { key, repeat: event.repeat },
                ElementState::Released => Event::KeyUp(key),
            }
        }
        WindowEvent::CursorMoved { position, .. } => Event::Pointer(
            point(position.x, position.y) * context.page().x / f64::from(context.pixels[0].max(1)),
        ),
        WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
            if state.is_pressed() {
                Event::Press
            } else {
                Event::Release
            }
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
            Event::Wheel(notches.into())
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
            Event::Wheel(pixels.y / PIXELS_PER_NOTCH)
        }
        WindowEvent::DroppedFile(path) => Event::Dropped(path),
        _ => return None,
    })
}
