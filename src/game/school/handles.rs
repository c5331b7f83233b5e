//! What the student can move: pins in the diagram, and dials beside it. One dial may run as a clock.

use glam::DAffine2;

use crate::math::geometry::{Point, Rect, lerp, point};
use crate::scene::ui::widgets::rounded;
use crate::strokes::Color;

/// Pins stay within this of the middle of the diagram.
const PIN_REACH: Point = point(7.5, 5.5);
const PIN_KEY_STEP: f64 = 0.5;
/// A dragged pin stops on tenths, so that the numbers shown are exact and zero can be hit.
const PIN_STOPS_PER_UNIT: f64 = 10.0;
const GRAB_PX: f64 = 22.0;
/// A clock waits so long at its end before it starts again.
const REST_S: f64 = 2.0;

/// The values of a dial.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    step: f64,
    unit: &'static str,
    /// A choice among things has names, and an amount has none.
    pub names: &'static [&'static str],
}

impl Scale {
    pub const fn new([low, high]: [f64; 2], step: f64, unit: &'static str) -> Self {
        Self { low, high, step, unit, names: &[] }
    }

    pub fn among(names: &'static [&'static str]) -> Self {
        Self { names, ..Self::counting(0, names.len().saturating_sub(1)) }
    }

    pub fn counting(first: usize, last: usize) -> Self {
        Self::new([first as f64, last as f64], 1.0, "")
    }

    pub fn text(&self, value: f64) -> String {
        let number = match self.step {
            1.0.. => rounded(value.floor(), 0),
            0.1.. => rounded(value, 1),
            _ => rounded(value, 2),
        };
        self.names.get(value as usize).map_or_else(|| number + self.unit, |&name| name.to_owned())
    }

    pub fn fraction(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low).max(self.step)
    }

    fn limited(&self, value: f64) -> f64 {
        value.min(self.high).max(self.low)
    }

    /// Choices go round, and amounts stop at their ends.
    fn stepped(&self, value: f64, steps: f64) -> f64 {
        let next = ((value / self.step + 1e-6).floor() + steps) * self.step;
        if self.names.is_empty() { self.limited(next) } else { next.rem_euclid(self.high + 1.0) }
    }
}

/// How a pin looks, and where it lives.
#[derive(Debug, Clone, Copy)]
pub struct Pin {
    pub color: Color,
    pub page_from_board: DAffine2,
    /// The point of the board that is in the middle of the diagram.
    pub middle: Point,
}

impl Pin {
    fn limited(&self, at: Point) -> Point {
        at.clamp(self.middle - PIN_REACH, self.middle + PIN_REACH)
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Grip {
    Pin { at: Point, pin: Pin },
    Dial { value: f64, scale: Scale },
}

#[derive(Debug, Clone)]
pub struct Handle {
    pub name: &'static str,
    pub grip: Grip,
    /// Its row beside the diagram, and the track in that row, as last drawn.
    pub row: Rect,
    pub track: Rect,
}

#[derive(Debug, Clone, Copy)]
struct Clock {
    handle: usize,
    per_second: f64,
    rested_s: f64,
}

/// A step asks for its handles by name each time that it is drawn, and the first asking makes them.
#[derive(Default)]
pub struct Handles {
    pub all: Vec<Handle>,
    pub selected: usize,
    pub paused: bool,
    dragging: bool,
    clock: Option<Clock>,
}

impl Handles {
    pub fn new(paused: bool) -> Self {
        Self { paused, ..Self::default() }
    }

    /// The index of the handle with this name, which keeps its value and takes the rest from `fresh`.
    fn renew(&mut self, name: &'static str, fresh: Grip) -> usize {
        let index = self.all.iter().position(|handle| handle.name == name).unwrap_or_else(|| {
            self.all.push(Handle { name, grip: fresh, row: Rect::EMPTY, track: Rect::EMPTY });
            self.all.len() - 1
        });
        self.all[index].grip = match (self.all[index].grip, fresh) {
            (Grip::Pin { at, .. }, Grip::Pin { pin, .. }) => Grip::Pin { at, pin },
            (Grip::Dial { value, .. }, Grip::Dial { scale, .. }) => {
                Grip::Dial { value: scale.limited(value), scale }
            }
            _ => fresh,
        };
        index
    }

    pub fn pin(&mut self, name: &'static str, at: Point, pin: Pin) -> Point {
        let index = self.renew(name, Grip::Pin { at, pin });
        if let Grip::Pin { at, .. } = self.all[index].grip { at } else { at }
    }

    /// With a rate, it is the clock.
    pub fn dial(&mut self, name: &'static str, value: f64, scale: Scale, per_second: Option<f64>) -> f64 {
        let handle = self.renew(name, Grip::Dial { value, scale });
        self.clock = self.clock.or(per_second.map(|per_second| Clock { handle, per_second, rested_s: 0.0 }));
        if let Grip::Dial { value, .. } = self.all[handle].grip { value } else { value }
    }

    pub fn has_clock(&self) -> bool {
        self.clock.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.has_clock() && !self.paused
    }

    pub fn advance(&mut self, elapsed_s: f64) {
        let Some(clock) = self.clock.as_mut().filter(|_| !self.paused) else { return };
        let Grip::Dial { value, scale } = &mut self.all[clock.handle].grip else { return };
        clock.rested_s = if *value >= scale.high { clock.rested_s + elapsed_s } else { 0.0 };
        *value = if clock.rested_s > REST_S {
            scale.low
        } else {
            scale.limited(*value + clock.per_second * elapsed_s)
        };
    }

    pub fn select_next(&mut self, by: isize) {
        self.selected = (self.selected as isize + by).rem_euclid(self.all.len().max(1) as isize) as usize;
        self.dragging = false;
    }

    /// The selected handle, about to be moved. A clock that is set by hand stops.
    fn held(&mut self) -> Option<&mut Handle> {
        self.paused |= self.clock.is_some_and(|clock| clock.handle == self.selected);
        self.all.get_mut(self.selected)
    }

    /// One press of an arrow key. A dial has no up and down, so there they choose another handle.
    pub fn nudge(&mut self, direction: Point) {
        let on_dial = matches!(self.all.get(self.selected), Some(Handle { grip: Grip::Dial { .. }, .. }));
        if on_dial && direction.y != 0.0 {
            return self.select_next(-direction.y as isize);
        }
        match self.held().map(|handle| &mut handle.grip) {
            Some(Grip::Pin { at, pin }) => {
                // From between two stops it goes to the next, so that keys can always reach zero.
                let stops = *at / PIN_KEY_STEP + 0.51 * direction;
                let moved = Point::select(direction.cmpeq(Point::ZERO), *at, stops.round() * PIN_KEY_STEP);
                *at = pin.limited(moved);
            }
            Some(Grip::Dial { value, scale }) => *value = scale.stepped(*value, direction.x),
            None => {}
        }
    }

    pub fn press(&mut self, pointer: Point) {
        let reach = |(index, handle): (usize, &Handle)| match handle.grip {
            Grip::Pin { at, pin } => {
                Some((index, pin.page_from_board.transform_point2(at).distance(pointer)))
            }
            Grip::Dial { .. } => None,
        };
        let pins = self.all.iter().enumerate().filter_map(reach).filter(|pin| pin.1 < GRAB_PX);
        if let Some((index, _)) = pins.min_by(|a, b| a.1.total_cmp(&b.1)) {
            (self.selected, self.dragging) = (index, true);
        } else if let Some(index) = self.all.iter().position(|handle| handle.row.contains(pointer)) {
            self.selected = index;
            let Handle { grip: Grip::Dial { scale, .. }, track, .. } = self.all[index] else { return };
            if scale.names.is_empty() {
                self.dragging = track.grown(12.0).contains(pointer);
                self.drag(pointer);
            } else {
                self.nudge(Point::X);
            }
        }
    }

    pub fn drag(&mut self, pointer: Point) {
        if !self.dragging || !pointer.is_finite() {
            return;
        }
        match self.held() {
            Some(Handle { grip: Grip::Pin { at, pin }, .. }) => {
                let stops = pin.page_from_board.inverse().transform_point2(pointer) * PIN_STOPS_PER_UNIT;
                *at = pin.limited(stops.round() / PIN_STOPS_PER_UNIT);
            }
            Some(Handle { grip: Grip::Dial { value, scale }, track, .. }) => {
                let wanted = lerp(scale.low, scale.high, (pointer.x - track.min.x) / track.size().x);
                *value = scale.limited((wanted / scale.step).round() * scale.step);
            }
            None => {}
        }
    }

    pub fn release(&mut self) {
        self.dragging = false;
    }
}
