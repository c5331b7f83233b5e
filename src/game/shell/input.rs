//! What the player does, with no trace of the window system.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::key::Key;
use crate::math::geometry::Point;

/// A press that lasts longer than this is no tap.
const TAP_S: f64 = 0.3;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Key {
        key: Key,
        repeat: bool,
    },
    KeyUp(Key),
    /// The pointer's place, in logical pixels.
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
    pub fn key(key: Key) -> Self {
        Self::Key { key, repeat: false }
    }

    /// The key, if this is a fresh press of one.
    pub fn pressed(&self) -> Option<Key> {
        if let Self::Key { key, repeat: false } = self { Some(*key) } else { None }
    }

    pub fn nav(&self) -> Option<Nav> {
        let Self::Key { key, repeat } = self else { return None };
        Some(match key {
            Key::ArrowUp | Key::KeyW | Key::PadUp | Key::StickUp => Nav::Up,
            Key::ArrowDown | Key::KeyS | Key::PadDown | Key::StickDown => Nav::Down,
            Key::ArrowLeft | Key::KeyA | Key::PadLeft | Key::StickLeft => Nav::Left,
            Key::ArrowRight | Key::KeyD | Key::PadRight | Key::StickRight => Nav::Right,
            Key::Enter | Key::NumpadEnter | Key::Space | Key::PadSouth if !repeat => Nav::Accept,
            Key::Escape | Key::PadEast | Key::PadStart if !repeat => Nav::Back,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
pub struct Input {
    held: HashSet<Key>,
    /// Pressed since the last tick, so that a tap shorter than a frame still counts.
    tapped: HashSet<Key>,
    /// Keys that are down but count as up, with how much longer they will.
    swallowed: HashMap<Key, f64>,
    /// What is printed on the keys, where the platform has said so or they have been pressed.
    printed: HashMap<Key, char>,
    /// What the latest key would type.
    pub typed: Option<char>,
    pub pointer: Option<Point>,
    pub stick: Point,
    pub trigger: f64,
}

impl Input {
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Key { key, repeat: false } => {
                self.held.insert(*key);
                self.tapped.insert(*key);
            }
            Event::KeyUp(key) => {
                self.held.remove(key);
                self.swallowed.remove(key);
            }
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
            Event::Pad(PadEvent::Across(value)) => (self.stick.x, *value, [Key::StickLeft, Key::StickRight]),
            Event::Pad(PadEvent::Up(value)) => (self.stick.y, *value, [Key::StickDown, Key::StickUp]),
            _ => return None,
        };
        (is.abs() > THRESHOLD && was * is.signum() <= THRESHOLD)
            .then(|| Event::key(if is < 0.0 { less } else { more }))
    }

    pub fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    pub fn is_active(&self, key: Key) -> bool {
        self.is_held(key) || self.tapped.contains(&key)
    }

    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    /// Notes what a key types by itself. The top row goes by its digits, which some layouts shift for.
    pub fn learn(&mut self, key: Key, typed: char) {
        let is_usual = key == Key::Equal && typed == '=';
        if typed.is_ascii_graphic() && key.digit().is_none() && key.label().len() == 1 && !is_usual {
            self.printed.insert(key, typed.to_ascii_uppercase());
        }
    }

    /// A tap of this key does nothing more. If it stays down for longer than a tap, it counts as held again.
    pub fn swallow(&mut self, key: Key) {
        if self.held.remove(&key) {
            self.swallowed.insert(key, TAP_S);
        }
        self.tapped.remove(&key);
    }

    pub fn pass_time(&mut self, elapsed_s: f64) {
        self.swallowed.values_mut().for_each(|left_s| *left_s -= elapsed_s);
        self.held.extend(self.swallowed.extract_if(|_, left_s| *left_s <= 0.0).map(|(key, _)| key));
    }

    /// A key as the player would call it.
    pub fn key_name(&self, key: Key) -> String {
        self.printed.get(&key).map_or_else(|| key.label().to_owned(), char::to_string)
    }
}
