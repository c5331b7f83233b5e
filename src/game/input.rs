//! What the player does, with no trace of the window system.
//!
//! A key is named for its place on a US keyboard (`KeyA`, `Space`), whatever is printed on it. Gamepad
//! buttons are keys too (`PadSouth`, `PadUp`).

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::math::geometry::Point;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Key {
        key: String,
        repeat: bool,
    },
    KeyUp(String),
    /// In logical pixels.
    Pointer(Point),
    Press,
    Release,
    /// Notches away from the player.
    Wheel(f64),
    Dropped(PathBuf),
    FocusLost,
    #[cfg_attr(not(feature = "gamepad"), allow(dead_code, reason = "only a gamepad makes it"))]
    Pad(PadEvent),
}

/// The left stick, from -1 to 1, and the right trigger, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "gamepad"), allow(dead_code, reason = "only a gamepad makes it"))]
pub enum PadEvent {
    Across(f64),
    Up(f64),
    Trigger(f64),
}

/// What a key means in any menu.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nav {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

impl Event {
    pub fn key(key: &str) -> Self {
        Self::Key { key: key.to_owned(), repeat: false }
    }

    /// The key, if this is a fresh press of one.
    pub fn pressed(&self) -> Option<&str> {
        if let Self::Key { key, repeat: false } = self { Some(key) } else { None }
    }

    pub fn nav(&self) -> Option<Nav> {
        let Self::Key { key, repeat } = self else { return None };
        Some(match key.as_str() {
            "ArrowUp" | "KeyW" | "PadUp" | "StickUp" => Nav::Up,
            "ArrowDown" | "KeyS" | "PadDown" | "StickDown" => Nav::Down,
            "ArrowLeft" | "KeyA" | "PadLeft" | "StickLeft" => Nav::Left,
            "ArrowRight" | "KeyD" | "PadRight" | "StickRight" => Nav::Right,
            "Enter" | "NumpadEnter" | "Space" | "PadSouth" if !repeat => Nav::Accept,
            "Escape" | "PadEast" | "PadStart" if !repeat => Nav::Back,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
pub struct Input {
    held: HashSet<String>,
    /// Pressed since the last tick, so that a tap shorter than a frame still counts.
    tapped: HashSet<String>,
    /// What is printed on the keys that have been pressed, where that differs from a US keyboard.
    pub printed: HashMap<String, char>,
    pub pointer: Option<Point>,
    pub stick: Point,
    pub trigger: f64,
}

impl Input {
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Key { key, repeat: false } => {
                self.held.insert(key.clone());
                self.tapped.insert(key.clone());
            }
            Event::KeyUp(key) => drop(self.held.remove(key)),
            Event::Pointer(at) => self.pointer = Some(*at),
            Event::Pad(PadEvent::Across(value)) => self.stick.x = *value,
            Event::Pad(PadEvent::Up(value)) => self.stick.y = *value,
            Event::Pad(PadEvent::Trigger(value)) => self.trigger = *value,
            Event::FocusLost => {
                *self = Self { printed: std::mem::take(&mut self.printed), ..Self::default() }
            }
            _ => {}
        }
    }

    /// The key that a push of the stick stands for in menus, if this event takes it past the threshold.
    pub fn flick(&self, event: &Event) -> Option<Event> {
        const THRESHOLD: f64 = 0.6;
        let (was, is, [less, more]) = match event {
            Event::Pad(PadEvent::Across(value)) => (self.stick.x, *value, ["StickLeft", "StickRight"]),
            Event::Pad(PadEvent::Up(value)) => (self.stick.y, *value, ["StickDown", "StickUp"]),
            _ => return None,
        };
        (is.abs() > THRESHOLD && was * is.signum() <= THRESHOLD)
            .then(|| Event::key(if is < 0.0 { less } else { more }))
    }

    pub fn is_held(&self, key: &str) -> bool {
        self.held.contains(key)
    }

    pub fn is_active(&self, key: &str) -> bool {
        self.is_held(key) || self.tapped.contains(key)
    }

    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    /// A key as the player would call it.
    pub fn key_name(&self, key: &str) -> String {
        let signs = [
            ("ArrowUp", "↑"),
            ("ArrowDown", "↓"),
            ("ArrowLeft", "←"),
            ("ArrowRight", "→"),
            ("Escape", "Esc"),
            ("Minus", "-"),
            ("Equal", "+"),
            ("Slash", "/"),
            ("Semicolon", ";"),
        ];
        match (self.printed.get(key), signs.iter().find(|(name, _)| *name == key)) {
            (Some(letter), _) => letter.to_string(),
            (_, Some((_, sign))) => (*sign).to_owned(),
            _ => key.trim_start_matches("Key").trim_start_matches("Digit").to_owned(),
        }
    }
}
