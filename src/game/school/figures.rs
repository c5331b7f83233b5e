//! Drawings that several pages use.

use glam::DAffine2;

use super::board::Board;
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::math::vectors::{bearing, heading, signed_degrees};
use crate::scene::ui::chart::{Chart, Series};
use crate::scene::ui::widgets::{panel, rounded};
use crate::scene::world::lander;
use crate::sim::craft::tick::Craft;
use crate::strokes::{Canvas, Color, Pen, TextStyle, placed};

const MATRIX_CARD: Point = point(204.0, 84.0);

/// A lander of unit scale, without its flame.
pub fn draw_parts(canvas: &mut Canvas, pen: Pen, fill: Option<Color>) {
    for (craft_from_part, part) in lander::parts() {
        canvas.with(craft_from_part, |canvas| part.draw(canvas, pen, fill));
    }
}

impl Board<'_> {
    pub fn grid(&mut self) {
        self.lattice([Point::X, Point::Y]);
    }

    /// Paper ruled along two axes, which fades toward the edges of the diagram.
    pub fn lattice(&mut self, [first, second]: [Point; 2]) {
        const MOST_CELLS: i32 = 24;
        let (reach, middle, faint) = (self.diagram.size() / self.unit() / 2.0, self.middle, self.theme.faint);
        let cells = || (-MOST_CELLS..=MOST_CELLS).map(f64::from);
        self.draw(|canvas| {
            for (x, y) in cells().flat_map(|x| cells().map(move |y| (x, y))) {
                let at = first * x + second * y;
                for (along, is_axis) in [(first, y == 0.0), (second, x == 0.0)] {
                    let inside = 1.0 - ((at + along / 2.0 - middle) / reach).powf(4.0).element_sum();
                    if inside > 0.0 {
                        let color = faint.faded(inside.sqrt() * if is_axis { 1.25 } else { 0.55 });
                        canvas.line(at, at + along, Pen::new(color, 0.9));
                    }
                }
            }
        });
    }

    /// A faded lander is see-through.
    pub fn lander(&mut self, board_from_craft: DAffine2, color: Color) {
        let fill = (color.alpha >= 1.0).then_some(self.theme.space);
        self.draw(|canvas| {
            canvas.with(board_from_craft, |canvas| draw_parts(canvas, Pen::new(color, 1.6), fill))
        });
    }

    /// A simulated craft with its flame, at a place and a scale of the page's choosing.
    pub fn craft(&mut self, craft: &Craft<f64>, at: Point, scale: f64, color: Color) {
        let (theme, centred) = (self.theme, Craft { x: 0.0, y: 0.0, ..*craft });
        self.draw(|canvas| {
            canvas.with(placed(at, scale, 0.0), |canvas| {
                lander::draw_sized(canvas, None, &centred, 1.0, color, &theme)
            })
        });
    }

    /// The columns of a matrix, as arrows from where it puts the origin.
    pub fn axes(&mut self, frame: DAffine2, length: f64) {
        self.arrow(frame.translation, frame.x_axis * length, "x", self.ink.first);
        self.arrow(frame.translation, frame.y_axis * length, "y", self.ink.second);
    }

    /// The turn between two directions.
    pub fn angle(&mut self, centre: Point, [from, to]: [Point; 2], radius: f64, color: Color) {
        let (start, turn) = (bearing(from), signed_degrees(from, to));
        let along = |step: u32| centre + radius * heading(start + turn * f64::from(step) / 32.0);
        self.draw(|canvas| canvas.path((0..=32).map(along), Pen::new(color, 1.4)));
    }

    /// A matrix on a card, with its columns in the colours of `axes`. It goes so many cards `lower` than
    /// a `corner` of the diagram, which is from 0 to 1 each way.
    pub fn matrix(&mut self, (corner, lower): (Point, i32), title: &str, matrix: DAffine2) {
        let min = self.diagram.min
            + corner * (self.diagram.size() - MATRIX_CARD)
            + point(0.0, f64::from(lower) * (MATRIX_CARD.y + 8.0));
        let card = Rect { min, max: min + MATRIX_CARD };
        panel(self.canvas, card, &self.theme);
        self.reserve(card);
        self.canvas.text(min + point(14.0, 16.0), title, self.theme.label());
        let colors = [self.ink.first, self.ink.second, self.ink.result];
        for ((column, color), right) in
            matrix.to_cols_array_2d().into_iter().zip(colors).zip([66.0, 120.0, 182.0])
        {
            for (value, y) in column.into_iter().zip([41.0, 62.0]) {
                let text =
                    rounded(value, [9.995, 99.95].iter().filter(|&&limit| value.abs() < limit).count());
                self.canvas.text(min + point(right, y), &text, TextStyle::new(10.0, color).right());
            }
        }
        for (x, lip) in [(14.0, 5.0), (190.0, -5.0)] {
            let bracket = [(x + lip, 30.0), (x, 30.0), (x, 73.0), (x + lip, 73.0)];
            self.canvas.path(bracket.map(|at| min + Point::from(at)), Pen::new(self.theme.dim, 1.2));
        }
    }

    /// Charts one above another, over one axis of time. What comes after `now_s` is faint.
    pub fn histories(&mut self, area: Rect, now_s: f64, charts: Vec<(&str, Vec<Series>)>) {
        const FOOTER: f64 = 26.0;
        let count = charts.len();
        let edge = |index: usize| lerp(area.min.y, area.max.y - FOOTER, index as f64 / count as f64);
        self.reserve(area);
        for (index, (title, mut series)) in charts.into_iter().enumerate() {
            let faint = |series: &Series| Series::new("", series.color.faded(0.36), series.points.clone());
            let to_come: Vec<Series> = series.iter().map(faint).collect();
            series.iter_mut().for_each(|series| series.points.retain(|at| at.x <= now_s));
            series.extend(to_come);
            let is_last = index + 1 == count;
            let chart = Chart {
                labels_ends: false,
                title: title.to_owned(),
                series,
                x_includes: vec![0.0],
                y_includes: vec![0.0],
                x_name: is_last.then(|| "seconds".to_owned()),
                until: None,
                cursor: Some(now_s),
            };
            let bottom = if is_last { area.max.y } else { edge(index + 1) - 14.0 };
            let place = Rect { min: area.min.with_y(edge(index)), max: area.max.with_y(bottom) };
            chart.draw(self.canvas, place, &self.theme);
        }
    }
}
