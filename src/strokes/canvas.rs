//! Draws into a display list through a stack of transforms.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DAffine2;

use super::list::{DisplayList, Layer, Line, Text, TrailLayer, TrailPoint, Trails, Vertex};
use super::{Color, TextStyle};
use crate::math::geometry::{Point, Rect, lerp, point};

/// Width is in logical pixels, whatever the transform.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pen {
    pub color: Color,
    pub width: f64,
    additive: bool,
}

impl Pen {
    pub fn new(color: Color, width: f64) -> Self {
        Self { color, width, additive: false }
    }

    /// A pen whose light adds to what is there.
    pub fn spark(color: Color, width: f64) -> Self {
        Self { color, width, additive: true }
    }

    pub fn faded(self, factor: f64) -> Self {
        Self { color: self.color.faded(factor), ..self }
    }
}

pub struct Canvas {
    list: DisplayList,
    canvas_from_local: DAffine2,
    /// Lines are cut to this, in `f64`, so that a far end cannot cost the near one its precision.
    clip: Rect,
    opacity: f64,
    /// Every stroke is this many times its nominal width.
    weight: f64,
    /// Where text went, so that tests can look for overlaps.
    #[cfg(test)]
    pub labels: Vec<(Rect, String)>,
}

impl Canvas {
    pub fn new(size: Point, background: Color, paper: bool, glow: f64, weight: f64) -> Self {
        Self {
            list: DisplayList {
                size,
                background: background.light(paper),
                paper,
                glow: glow as f32,
                ..DisplayList::default()
            },
            canvas_from_local: DAffine2::IDENTITY,
            clip: Rect { min: Point::ZERO, max: size }.grown(40.0),
            opacity: 1.0,
            weight,
            #[cfg(test)]
            labels: Vec::new(),
        }
    }

    pub fn finish(self) -> DisplayList {
        self.list
    }

    pub fn size(&self) -> Point {
        self.list.size
    }

    pub fn bounds(&self) -> Rect {
        Rect { min: Point::ZERO, max: self.size() }
    }

    pub fn to_canvas(&self, local: Point) -> Point {
        self.canvas_from_local.transform_point2(local)
    }

    /// Logical pixels to a local unit.
    pub fn magnification(&self) -> f64 {
        self.canvas_from_local.matrix2.determinant().abs().sqrt()
    }

    /// The local direction that is up on the page.
    pub fn up(&self) -> Point {
        (self.canvas_from_local.matrix2.inverse() * Point::NEG_Y).normalize_or(Point::Y)
    }

    /// Pushes a transform, draws, and pops it. It multiplies on the right, so it is local to its parent.
    pub fn with(&mut self, parent_from_child: DAffine2, draw: impl FnOnce(&mut Self)) {
        let parent = self.canvas_from_local;
        self.canvas_from_local = parent * parent_from_child;
        draw(self);
        self.canvas_from_local = parent;
    }

    pub fn faded(&mut self, opacity: f64, draw: impl FnOnce(&mut Self)) {
        let outer = self.opacity;
        self.opacity *= opacity.clamp(0.0, 1.0);
        if self.opacity > 0.0 {
            draw(self);
        }
        self.opacity = outer;
    }

    /// Lines and fills drawn inside are cut to an area of the canvas.
    pub fn clipped(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.clip, area);
        draw(self);
        self.clip = outer;
    }

    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        let (from, to) = (self.to_canvas(from), self.to_canvas(to));
        let Some((enter, leave)) = self.clip.clip(from, to).filter(|_| from.is_finite() && to.is_finite())
        else {
            return;
        };
        let strength = pen.color.alpha * self.opacity as f32;
        let index = self.list.lines.len() as u32;
        self.list.lines.push(Line {
            from: lerp(from, to, enter).as_vec2().into(),
            to: lerp(from, to, leave).as_vec2().into(),
            light: pen.color.light(self.list.paper).map(|channel| channel * strength * strength),
            width: (pen.width * self.weight) as f32,
        });
        match (self.list.layers.last_mut(), pen.additive) {
            (Some(Layer::Lines(range)), false) | (Some(Layer::Sparks(range)), true) => range.end += 1,
            (_, false) => self.list.layers.push(Layer::Lines(index..index + 1)),
            (_, true) => self.list.layers.push(Layer::Sparks(index..index + 1)),
        }
    }

    /// Records that the lines which `draw` makes spell these words.
    pub(super) fn spell(&mut self, at: Point, words: &str, style: TextStyle, draw: impl FnOnce(&mut Self)) {
        let first = self.list.lines.len() as u32;
        draw(self);
        let lines = first..self.list.lines.len() as u32;
        if !lines.is_empty() {
            let canvas_from_text = self.canvas_from_local * DAffine2::from_translation(at);
            self.list.texts.push(Text { words: words.to_owned(), lines, canvas_from_text, style });
        }
    }

    pub fn dot(&mut self, at: Point, pen: Pen) {
        self.line(at, at, pen);
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = impl Into<Point>>, pen: Pen) {
        let mut points = points.into_iter().map(Into::into);
        let Some(mut from) = points.next() else { return };
        for to in points {
            self.line(from, to, pen);
            from = to;
        }
    }

    pub fn outline(&mut self, points: &[impl Into<Point> + Copy], pen: Pen) {
        self.path(points.iter().chain(points.first()).copied(), pen);
    }

    /// Dashes and gaps are `period` logical pixels together.
    pub fn dashed(&mut self, from: Point, to: Point, period: f64, pen: Pen) {
        let (start, end) = (self.to_canvas(from), self.to_canvas(to));
        let dashes = start.distance(end) / period;
        let Some((enter, leave)) = self.clip.clip(start, end).filter(|_| dashes.is_normal() && dashes < 1e12)
        else {
            return;
        };
        for dash in (enter * dashes) as u64..=(leave * dashes) as u64 {
            let along = |part: f64| lerp(from, to, ((dash as f64 + part) / dashes).min(1.0));
            self.line(along(0.0), along(0.5), pen);
        }
    }

    /// The points of an arc, enough of them to look round at the present scale. Angles are in radians.
    pub fn arc_points(&self, centre: Point, radius: f64, [from, to]: [f64; 2]) -> Vec<Point> {
        let steps =
            ((radius * self.magnification()).abs().sqrt() * 1.6 * (to - from).abs()).clamp(4.0, 360.0) as u32;
        (0..=steps)
            .map(|step| {
                centre + radius * Point::from_angle(lerp(from, to, f64::from(step) / f64::from(steps)))
            })
            .collect()
    }

    pub fn arc(&mut self, centre: Point, radius: f64, angles: [f64; 2], pen: Pen) {
        self.path(self.arc_points(centre, radius, angles), pen);
    }

    pub fn circle(&mut self, centre: Point, radius: f64, pen: Pen) {
        self.arc(centre, radius, [0.0, TAU], pen);
    }

    /// An ×, which reaches so far along each axis.
    pub fn cross(&mut self, centre: Point, reach: f64, pen: Pen) {
        for arm in [Point::new(reach, reach), Point::new(reach, -reach)] {
            self.line(centre - arm, centre + arm, pen);
        }
    }

    pub fn arrow(&mut self, from: Point, to: Point, pen: Pen) {
        let head = (to - from).clamp_length_max(24.0 / self.magnification()) / 3.0;
        self.line(from, to, pen);
        self.path([to - head + head.perp() * 0.45, to, to - head - head.perp() * 0.45], pen);
    }

    /// Shades the strip between two lines that have the same number of points.
    pub fn shade_between(&mut self, near: &[(Point, Color)], far: &[(Point, Color)]) {
        for (near, far) in near.windows(2).zip(far.windows(2)) {
            self.shade(&[near[0], far[0], far[1], near[1]]);
        }
    }

    /// A convex polygon whose colour blends between its corners.
    pub fn shade(&mut self, corners: &[(Point, Color)]) {
        let mut placed: Vec<(Point, Color)> =
            corners.iter().map(|&(at, color)| (self.to_canvas(at), color)).collect();
        if !self.clip.contains(self.bounds().max) || !self.clip.contains(Point::ZERO) {
            placed = cut_to(self.clip, placed);
        }
        let start = self.list.vertices.len() as u32;
        for index in 2..placed.len() {
            for (at, color) in [placed[0], placed[index - 1], placed[index]] {
                let [red, green, blue] = color.light(self.list.paper);
                // Cover acts on light, so it is squared as colours are to dim by as much as it says.
                let through = 1.0 - (color.alpha * self.opacity as f32).min(1.0);
                let color = [red, green, blue, 1.0 - through * through];
                self.list.vertices.push(Vertex { at: at.as_vec2().into(), color });
            }
        }
        let end = self.list.vertices.len() as u32;
        let is_solid = self.opacity >= 1.0 && corners.iter().all(|(_, color)| color.alpha >= 1.0);
        match (self.list.layers.last_mut(), is_solid) {
            (Some(Layer::Fill(range)), false) | (Some(Layer::Solid(range)), true) => range.end = end,
            (_, false) => self.list.layers.push(Layer::Fill(start..end)),
            (_, true) => self.list.layers.push(Layer::Solid(start..end)),
        }
    }

    /// A convex polygon.
    pub fn fill(&mut self, corners: &[impl Into<Point> + Copy], color: Color) {
        #[cfg(test)]
        if color.alpha >= 0.85 {
            let covered = Rect::around(corners.iter().map(|&at| self.to_canvas(at.into())));
            self.labels.retain(|(area, _)| !covered.contains(area.centre()));
        }
        self.shade(&corners.iter().map(|&at| (at.into(), color)).collect::<Vec<_>>());
    }

    pub fn disc(&mut self, centre: Point, radius: f64, color: Color) {
        self.fill(&self.arc_points(centre, radius, [0.0, TAU]), color);
    }

    /// A picture has one layer of trails; see `TrailLayer` for the arguments.
    pub fn trails(
        &mut self,
        (source, identity): (Arc<dyn Trails>, u64),
        revealed: usize,
        marks: Vec<[TrailPoint; 2]>,
        tones: &[Color],
    ) {
        self.list.layers.retain(|layer| *layer != Layer::Trails);
        self.list.layers.push(Layer::Trails);
        self.list.trails = Some(TrailLayer {
            source,
            identity,
            canvas_from_trail: self.canvas_from_local,
            revealed,
            marks,
            tones: tones.iter().map(|tone| tone.light(self.list.paper)).collect(),
            width: (0.75 * self.weight) as f32,
            brightness: self.opacity as f32,
        });
    }
}

/// The part of a convex polygon that is in an area, found by cutting along each side in turn.
fn cut_to(area: Rect, mut corners: Vec<(Point, Color)>) -> Vec<(Point, Color)> {
    for (axis, side, inward) in
        [(0, area.min, 1.0), (1, area.min, 1.0), (0, area.max, -1.0), (1, area.max, -1.0)]
    {
        let (depth, mut kept) = (|at: Point| (at[axis] - side[axis]) * inward, Vec::new());
        for (&(a, from), &(b, to)) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            kept.extend((depth(a) >= 0.0).then_some((a, from)));
            let share = depth(a) / (depth(a) - depth(b));
            kept.extend((depth(a) * depth(b) < 0.0).then(|| (lerp(a, b, share), from.toward(to, share))));
        }
        corners = kept;
    }
    corners
}

/// Moves the origin to `at`, scales, and turns clockwise by `degrees` in a frame whose y is up.
pub fn placed(at: Point, scale: f64, degrees: f64) -> DAffine2 {
    DAffine2::from_scale_angle_translation(point(scale, scale), -degrees.to_radians(), at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canvas() -> Canvas {
        Canvas::new(point(100.0, 100.0), Color::hex(0), false, 0.0, 1.0)
    }

    #[test]
    fn a_child_transform_is_local_to_its_parent() {
        let mut canvas = canvas();
        canvas.with(placed(point(50.0, 50.0), 2.0, -90.0), |canvas| {
            canvas.with(placed(point(10.0, 0.0), 1.0, 0.0), |canvas| {
                assert!(canvas.to_canvas(Point::ZERO).abs_diff_eq(point(50.0, 70.0), 1e-9));
            });
        });
        assert_eq!(canvas.to_canvas(Point::ONE), Point::ONE);
    }

    #[test]
    fn a_fill_is_cut_to_the_clip() {
        let (mut canvas, area) = (canvas(), Rect::new(10.0, 10.0, 30.0, 20.0));
        canvas.clipped(area, |canvas| {
            canvas.fill(&[(20.0, -90.0), (90.0, 90.0), (20.0, 90.0)], Color::hex(0xffffff))
        });
        let covered = Rect::around(
            canvas.finish().vertices.iter().map(|vertex| glam::Vec2::from(vertex.at).as_dvec2()),
        );
        assert_eq!(covered, Rect::new(20.0, 10.0, 20.0, 20.0));
    }

    #[test]
    fn far_ends_are_cut_and_broken_lines_dropped() {
        let (mut canvas, pen) = (canvas(), Pen::new(Color::hex(0xffffff), 1.0));
        canvas.line(point(50.0, 50.0), point(1e12, 50.0), pen);
        canvas.line(point(f64::NAN, 0.0), point(5.0, 5.0), pen);
        canvas.dashed(point(-1e9, -500.0), point(1e9, -500.0), 4.0, pen);
        let lines = canvas.finish().lines;
        assert_eq!((lines.len(), lines[0].to), (1, [140.0, 50.0]));
    }
}
