//! What a step draws on, takes its handles from and gives its numbers to.

use glam::DAffine2;

use super::handles::{Grip, Handles, Pin, Scale};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::rounded;
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, Color, Pen, TextStyle};

/// So many units are always in view, with y up.
const BOARD: Point = point(16.0, 12.0);

/// A live number, listed beside the diagram.
pub struct Reading {
    pub name: String,
    pub value: String,
    pub color: Color,
}

/// The colours of a page: two things that are given, what follows from them, and one more.
#[derive(Clone, Copy)]
pub struct Inks {
    pub first: Color,
    pub second: Color,
    pub result: Color,
    pub other: Color,
    pub guide: Color,
}

/// A name that waits to be put down where it covers no other. Places are on the page.
struct Label {
    at: Point,
    away: Point,
    text: String,
    color: Color,
}

pub struct Board<'a> {
    pub canvas: &'a mut Canvas,
    pub theme: Theme,
    pub ink: Inks,
    pub diagram: Rect,
    /// A step that shows a world replaces it with its camera's.
    pub page_from_board: DAffine2,
    /// The step has more to work out, and wants to be drawn again.
    pub is_busy: bool,
    /// The point of the board that is in the middle of the diagram.
    pub middle: Point,
    handles: &'a mut Handles,
    readings: Vec<Reading>,
    labels: Vec<Label>,
    taken: Vec<Rect>,
}

pub fn pair(vector: Point, decimals: usize) -> String {
    format!("({}, {})", rounded(vector.x, decimals), rounded(vector.y, decimals))
}

impl<'a> Board<'a> {
    pub fn new(canvas: &'a mut Canvas, diagram: Rect, handles: &'a mut Handles, theme: Theme) -> Self {
        let scale = point(1.0, -1.0) * (diagram.size() / BOARD).min_element();
        let Theme { landed: first, crashed: second, hero: result, astray: other, dim: guide, .. } = theme;
        Self {
            canvas,
            theme,
            ink: Inks { first, second, result, other, guide },
            diagram,
            page_from_board: DAffine2::from_scale_angle_translation(scale, 0.0, diagram.centre()),
            is_busy: false,
            middle: Point::ZERO,
            handles,
            readings: Vec::new(),
            labels: Vec::new(),
            taken: Vec::new(),
        }
    }

    /// Slides the board, so that another point than its origin is in the middle of the diagram.
    pub fn centre_on(&mut self, middle: Point) {
        self.page_from_board *= DAffine2::from_translation(self.middle - middle);
        self.middle = middle;
    }

    pub fn pin(&mut self, name: &'static str, start: (f64, f64), color: Color) -> Point {
        let pin = Pin { color, page_from_board: self.page_from_board, middle: self.middle };
        self.handles.pin(name, start.into(), pin)
    }

    pub fn dial(&mut self, name: &'static str, start: f64, scale: Scale) -> f64 {
        self.handles.dial(name, start, scale, None)
    }

    pub fn choice(&mut self, name: &'static str, start: usize, names: &'static [&'static str]) -> usize {
        self.dial(name, start as f64, Scale::among(names)) as usize
    }

    pub fn switch(&mut self, name: &'static str, start: bool) -> bool {
        self.choice(name, start.into(), &["off", "on"]) == 1
    }

    /// A dial that runs by itself.
    pub fn clock(&mut self, name: &'static str, scale: Scale, per_second: f64) -> f64 {
        self.handles.dial(name, scale.low, scale, Some(per_second))
    }

    /// Seconds, which pass `pace` times as fast as real ones.
    pub fn time(&mut self, duration_s: f64, pace: f64) -> f64 {
        self.clock("time", Scale::new([0.0, duration_s], 0.5, " s"), pace)
    }

    pub fn read(&mut self, name: impl Into<String>, value: impl ToString, color: Color) {
        self.readings.push(Reading { name: name.into(), value: value.to_string(), color });
    }

    pub fn measure(&mut self, name: &str, value: f64, decimals: usize, unit: &str, color: Color) {
        self.read(name, rounded(value, decimals) + unit, color);
    }

    pub fn on_page(&self, at: Point) -> Point {
        self.page_from_board.transform_point2(at)
    }

    /// The part of the page between two opposite corners on the board.
    pub fn area(&self, corners: [(f64, f64); 2]) -> Rect {
        Rect::around(corners.map(|corner| self.on_page(corner.into())))
    }

    /// Logical pixels to a unit.
    pub fn unit(&self) -> f64 {
        self.page_from_board.matrix2.x_axis.length()
    }

    /// Draws in the board's units, cut to the diagram.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Canvas)) {
        self.canvas.clipped(self.diagram, |canvas| canvas.with(self.page_from_board, draw));
    }

    /// Draws, and returns what that adds to the display list.
    pub fn listed(&mut self, draw: impl Fn(&mut Board)) -> DisplayList {
        let mut apart = self.theme.canvas(self.canvas.size());
        draw(&mut Board::new(&mut apart, self.diagram, self.handles, self.theme));
        draw(self);
        apart.finish()
    }

    pub fn line(&mut self, from: Point, to: Point, color: Color) {
        self.draw(|canvas| canvas.line(from, to, Pen::new(color, 1.6)));
    }

    pub fn dashed(&mut self, from: Point, to: Point, color: Color) {
        self.draw(|canvas| canvas.dashed(from, to, 9.0, Pen::new(color.faded(0.7), 1.1)));
    }

    pub fn spot(&mut self, at: Point, name: &str, color: Color) {
        self.draw(|canvas| canvas.dot(at, Pen::new(color.faded(1.2), 7.0)));
        self.label(at, Point::ONE, name, color);
    }

    pub fn arrow(&mut self, from: Point, vector: Point, name: &str, color: Color) {
        self.draw(|canvas| canvas.arrow(from, from + vector, Pen::new(color, 2.2)));
        self.label(from + vector, vector, name, color);
    }

    /// A name near a point, on the side that `away` points to if that is free.
    pub fn label(&mut self, at: Point, away: Point, text: &str, color: Color) {
        let away = self.page_from_board.transform_vector2(away).normalize_or(Point::X);
        let label = Label { at: self.on_page(at), away, text: text.to_owned(), color };
        self.labels.extend((!text.is_empty()).then_some(label));
    }

    /// The type for words in the diagram, which grows a little with it.
    pub fn lettering(&self, color: Color) -> TextStyle {
        TextStyle::new((self.diagram.size() / BOARD / 4.0).min_element().clamp(9.0, 11.0), color)
    }

    /// Words in a fixed place.
    pub fn caption(&mut self, at: Point, text: &str, style: TextStyle) {
        self.canvas.text(self.on_page(at), text, style);
    }

    /// Keeps labels out of a part of the page.
    pub fn reserve(&mut self, area: Rect) {
        self.taken.push(area);
    }

    /// Draws the pins and the labels over all else.
    pub fn finish(mut self) -> Vec<Reading> {
        for (index, handle) in self.handles.all.iter().enumerate() {
            let Grip::Pin { at, pin: Pin { color, page_from_board, .. } } = handle.grip else { continue };
            let at = page_from_board.transform_point2(at);
            if index == self.handles.selected {
                self.canvas.disc(at, 12.0, color.faded(0.03));
                self.canvas.circle(at, 12.0, Pen::new(color.faded(1.15), 1.6));
            } else {
                self.canvas.circle(at, 9.0, Pen::new(color.faded(0.65), 1.1));
            }
            self.canvas.dot(at, Pen::new(color, 3.5));
        }
        for Label { at, away, text, color } in std::mem::take(&mut self.labels) {
            let style = self.lettering(color).centred();
            let size = point(style.width(&text) + 6.0, style.size + 8.0);
            let places = [0.0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4, 3.1].map(|turn| {
                let side = away.rotate(Point::from_angle(turn));
                Rect::centred(at + 13.0 * side + size / 2.0 * side / side.abs().max_element(), size)
            });
            let is_free = |place: &Rect| {
                self.diagram.union(*place) == self.diagram
                    && !self.taken.iter().any(|area| area.overlaps(*place))
            };
            if let Some(place) = places.into_iter().find(is_free) {
                self.canvas.text(place.centre(), &text, style);
                self.taken.push(place);
            }
        }
        self.readings
    }
}
