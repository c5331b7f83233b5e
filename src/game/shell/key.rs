//! The keys of a keyboard, named for their places on a US one whatever is printed on them, and the buttons
//! of a gamepad. The names are stored in settings.

use crate::choice::Choice;

/// Calls a macro with the name of every key of a keyboard. The window system's codes have the same names.
macro_rules! with_keyboard_keys {
    ($callback:ident) => {
        $callback! {
            Backquote Backslash BracketLeft BracketRight Comma Digit0 Digit1 Digit2 Digit3 Digit4 Digit5
            Digit6 Digit7 Digit8 Digit9 Equal IntlBackslash IntlRo IntlYen KeyA KeyB KeyC KeyD KeyE KeyF KeyG
            KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
            Minus Period Quote Semicolon Slash AltLeft AltRight Backspace CapsLock ContextMenu ControlLeft
            ControlRight Enter SuperLeft SuperRight ShiftLeft ShiftRight Space Tab Convert KanaMode Lang1
            Lang2 Lang3 Lang4 Lang5 NonConvert Delete End Help Home Insert PageDown PageUp ArrowDown ArrowLeft
            ArrowRight ArrowUp NumLock Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8
            Numpad9 NumpadAdd NumpadBackspace NumpadClear NumpadClearEntry NumpadComma NumpadDecimal
            NumpadDivide NumpadEnter NumpadEqual NumpadHash NumpadMemoryAdd NumpadMemoryClear
            NumpadMemoryRecall NumpadMemoryStore NumpadMemorySubtract NumpadMultiply NumpadParenLeft
            NumpadParenRight NumpadStar NumpadSubtract Escape Fn FnLock PrintScreen ScrollLock Pause
            BrowserBack BrowserFavorites BrowserForward BrowserHome BrowserRefresh BrowserSearch BrowserStop
            Eject LaunchApp1 LaunchApp2 LaunchMail MediaPlayPause MediaSelect MediaStop MediaTrackNext
            MediaTrackPrevious Power Sleep AudioVolumeDown AudioVolumeMute AudioVolumeUp WakeUp Meta Hyper
            Turbo Abort Resume Suspend Again Copy Cut Find Open Paste Props Select Undo Hiragana Katakana F1
            F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24 F25 F26 F27
            F28 F29 F30 F31 F32 F33 F34 F35
        }
    };
}
pub(crate) use with_keyboard_keys;

macro_rules! declare_keys {
    ($($keyboard:ident)*) => {
        declare_keys! {
            $($keyboard)*;
            PadSouth PadEast PadWest PadNorth PadUp PadDown PadLeft PadRight PadLeftBumper PadLeftTrigger
            PadRightBumper PadLeftThumb PadRightThumb PadStart PadSelect StickUp StickDown StickLeft
            StickRight
        }
    };
    ($($keyboard:ident)*; $($gamepad:ident)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[allow(clippy::enum_variant_names, reason = "`KeyA` is the usual name of that place")]
        pub enum Key { $($keyboard,)* $($gamepad,)* }

        impl Choice for Key {
            const ALL: &'static [Self] = &[$(Self::$keyboard,)* $(Self::$gamepad,)*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$keyboard => stringify!($keyboard),)*
                    $(Self::$gamepad => stringify!($gamepad),)*
                }
            }
        }

        impl Key {
            pub fn is_on_gamepad(self) -> bool {
                matches!(self, $(Self::$gamepad)|*)
            }
        }
    };
}
with_keyboard_keys!(declare_keys);

impl Key {
    pub fn is_alt(self) -> bool {
        matches!(self, Self::AltLeft | Self::AltRight)
    }

    /// The key may be in the top row or on the number pad.
    pub fn digit(self) -> Option<u8> {
        self.name().trim_start_matches("Digit").trim_start_matches("Numpad").parse().ok()
    }

    /// What is printed on it on a US keyboard.
    pub fn label(self) -> &'static str {
        match self {
            Self::ArrowUp => "↑",
            Self::ArrowDown => "↓",
            Self::ArrowLeft => "←",
            Self::ArrowRight => "→",
            Self::Escape => "Esc",
            Self::Minus => "-",
            Self::Equal => "+",
            Self::Slash => "/",
            Self::Semicolon => ";",
            Self::Comma => ",",
            Self::Period => ".",
            Self::Quote => "'",
            Self::Backquote => "`",
            Self::Backslash => "\\",
            Self::BracketLeft => "[",
            Self::BracketRight => "]",
            Self::Delete => "Del",
            Self::ShiftLeft | Self::ShiftRight => "Shift",
            Self::ControlLeft | Self::ControlRight => "Ctrl",
            _ => self.name().trim_start_matches("Key").trim_start_matches("Digit"),
        }
    }
}
