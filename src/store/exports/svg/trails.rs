//! A swarm as translucent paths, thinned evenly until they fit.

use glam::Vec3;

use super::{PathCount, Writer, number, polyline};
use crate::math::geometry::{Point, Rect, lerp, simplified};
use crate::strokes::list::{TrailLayer, TrailPoint};

/// Viewers and editors slow down with many more.
const MOST_PATHS: usize = 2_000;
/// The tolerance is in logical pixels.
const TOLERANCE: f64 = 0.1;
/// A trail whose tone changes is cut into pieces, with this many steps from one tone to the next.
const STEPS_PER_TONE: f32 = 3.0;

impl Writer<'_> {
    pub(super) fn trails(&self, layer: &TrailLayer, most_bytes: usize) -> (String, PathCount) {
        let of = layer.source.count();
        let (mut drawn, mut points) = (of.min(MOST_PATHS), Vec::new());
        loop {
            let opacity = (5.0 / (drawn as f64).sqrt()).min(0.6) * f64::from(layer.brightness);
            let width = number(layer.width.into());
            let mut svg = format!("<g stroke-width=\"{width}\" stroke-opacity=\"{}\">\n", number(opacity));
            for trail in (0..drawn).map(|place| place * of / drawn) {
                points.clear();
                layer.source.points(trail, 0..layer.revealed, &mut points);
                svg += &self.trail(layer, &points);
            }
            let marks = layer.marks.iter().step_by(of.div_ceil(drawn.max(1)).max(1));
            svg.extend(marks.take(drawn).map(|mark| self.trail(layer, mark)));
            svg += "</g>\n";
            if svg.len() <= most_bytes || drawn == 0 {
                return (svg, PathCount { drawn, of });
            }
            drawn = (0.97 * drawn as f64 * most_bytes as f64 / svg.len() as f64) as usize;
        }
    }

    fn trail(&self, layer: &TrailLayer, points: &[TrailPoint]) -> String {
        let last_tone = (layer.tones.len() - 1) as f32;
        let step = |point: &TrailPoint| (point.tone.clamp(0.0, last_tone) * STEPS_PER_TONE).round();
        let place = |point: &TrailPoint| layer.canvas_from_trail.transform_point2(point.at);
        let (page, mut svg) = (Rect { min: Point::ZERO, max: self.list.size }.grown(2.0), String::new());
        let Some(mut from) = points.first().map(place) else { return svg };
        for alike in points[1..].chunk_by(|a, b| step(a) == step(b)) {
            let line: Vec<Point> = [from].into_iter().chain(alike.iter().map(place)).collect();
            from = line[line.len() - 1];
            let data: String =
                pieces_in(page, &simplified(&line, TOLERANCE)).into_iter().map(polyline).collect();
            let tone = step(&alike[0]) / STEPS_PER_TONE;
            let [low, high] =
                [tone.floor(), tone.ceil()].map(|index| Vec3::from(layer.tones[index as usize]));
            if !data.is_empty() {
                svg += &format!(
                    "<path stroke=\"{}\" d=\"{data}\"/>\n",
                    self.color(low.lerp(high, tone.fract()).into())
                );
            }
        }
        svg
    }
}

/// The parts of a line that are inside an area.
fn pieces_in(area: Rect, line: &[Point]) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    for &[from, to] in line.array_windows().filter(|[from, to]| from.is_finite() && to.is_finite()) {
        let Some((enter, leave)) = area.clip(from, to) else { continue };
        match pieces.last_mut().filter(|_| enter == 0.0) {
            Some(piece) => piece.push(lerp(from, to, leave)),
            None => pieces.push(vec![lerp(from, to, enter), lerp(from, to, leave)]),
        }
    }
    pieces
}
