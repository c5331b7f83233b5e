//! The keyboard's layout, so that keys are named rightly before any is pressed. Only X11 can be asked.

use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;

use super::events::key_of;
use crate::game::key::Key;

/// X11's key codes are the kernel's plus this.
const KEYCODE_OFFSET: u32 = 8;

/// What each key types by itself. For Latin characters, a keysym is the character's own code.
pub fn typed_by_keys() -> Option<Vec<(Key, char)>> {
    let (connection, _) = x11rb::connect(None).ok()?;
    let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
    let mapping = connection.get_keyboard_mapping(first, last.checked_sub(first)?).ok()?.reply().ok()?;
    let typed = |(keycode, keysyms): (u32, &[u32])| {
        let PhysicalKey::Code(code) = PhysicalKey::from_scancode(keycode.checked_sub(KEYCODE_OFFSET)?) else {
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
