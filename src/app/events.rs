//! winit's events, as the game's.

use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::game::shell::input::Event;
use crate::game::shell::key::{Key, with_keyboard_keys};
use crate::game::shell::mode::Context;
use crate::math::geometry::point;

/// A touchpad's scrolling counts this many logical pixels to a notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 50.0;

pub fn key_of(code: KeyCode) -> Option<Key> {
    macro_rules! same_name {
        ($($name:ident)*) => { match code { $(KeyCode::$name => Some(Key::$name),)* _ => None } };
    }
    with_keyboard_keys!(same_name)
}

fn notches(scroll: MouseScrollDelta, scale_factor: f64) -> f64 {
    match scroll {
        MouseScrollDelta::LineDelta(_, notches) => notches.into(),
        MouseScrollDelta::PixelDelta(pixels) => pixels.y / scale_factor / PIXELS_PER_NOTCH,
    }
}

pub fn translate(event: WindowEvent, scale_factor: f64, context: &mut Context) -> Option<Event> {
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
        WindowEvent::MouseWheel { delta, .. } => Event::Wheel(notches(delta, scale_factor)),
        WindowEvent::DroppedFile(path) => Event::Dropped(path),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_touchpad_and_a_wheel_scroll_as_far_at_any_scale() {
        for scale in [1.0, 1.5, 2.0] {
            let swipe = winit::dpi::LogicalPosition::new(0.0, 100.0).to_physical(scale);
            assert_eq!(notches(MouseScrollDelta::PixelDelta(swipe), scale), 2.0);
            assert_eq!(notches(MouseScrollDelta::LineDelta(0.0, 2.0), scale), 2.0);
        }
    }
}
