//! What X11 knows and winit does not tell.

use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt};
use x11rb::rust_connection::RustConnection;

use super::events::key_of;
use crate::game::shell::key::Key;

/// X11's key codes are the kernel's plus this.
const KEYCODE_OFFSET: u32 = 8;

pub struct X11 {
    connection: RustConnection,
    window: u32,
}

impl X11 {
    /// None for a Wayland window.
    pub fn of(window: &Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        Some(Self { connection: x11rb::connect(None).ok()?.0, window: handle.window as u32 })
    }

    pub fn is_fullscreen(&self) -> Option<bool> {
        let atom =
            |name: &str| Some(self.connection.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom);
        let (state, fullscreen) = (atom("_NET_WM_STATE")?, atom("_NET_WM_STATE_FULLSCREEN")?);
        let states = self
            .connection
            .get_property(false, self.window, state, AtomEnum::ATOM, 0, 64)
            .ok()?
            .reply()
            .ok()?;
        Some(states.value32().is_some_and(|mut states| states.any(|own| own == fullscreen)))
    }

    /// What each key types by itself, so that keys are named rightly before any is pressed. For Latin characters,
    /// a keysym is the character's own code.
    pub fn typed_by_keys(&self) -> Option<Vec<(Key, char)>> {
        let connection = &self.connection;
        let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
        let mapping = connection.get_keyboard_mapping(first, last.checked_sub(first)?).ok()?.reply().ok()?;
        let typed = |(keycode, keysyms): (u32, &[u32])| {
            let PhysicalKey::Code(code) = PhysicalKey::from_scancode(keycode.checked_sub(KEYCODE_OFFSET)?)
            else {
                return None;
            };
            Some((key_of(code)?, char::from_u32(keysyms[0])?))
        };
        Some(
            (first.into()..)
                .zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into()))
                .filter_map(typed)
                .collect(),
        )
    }
}
