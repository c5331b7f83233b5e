//! Changing the world with the mouse: dragging the start or a pad, and drawing ground.

use crate::math::geometry::{Point, point, simplified};
use crate::scenario::{Draw, PadSpec, Scenario};
use crate::scene::theme::Theme;
use crate::sim::approach::Approach;
use crate::sim::ground::Pad;
use crate::strokes::{Canvas, Pen};

const GRIP_PX: f64 = 20.0;
/// Starts are kept this far from the ends, the ceiling and the highest ground.
const CLEARANCE_M: f64 = 10.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Drag {
    Start(Point),
    Pad(usize, f64),
    Ground(Vec<Point>),
}

impl Drag {
    pub fn begin(approach: &Approach, at: Point, metres_per_pixel: f64) -> Self {
        let grip = GRIP_PX * metres_per_pixel;
        let is_gripped = |pad: &Pad| {
            (at.x - pad.centre.x).abs() < pad.width / 2.0 + grip / 2.0 && (at.y - pad.centre.y).abs() < grip
        };
        match approach.ground().pads().iter().position(is_gripped) {
            _ if approach.start_position().distance(at) < grip => Self::Start(at),
            Some(index) => Self::Pad(index, at.x),
            None => Self::Ground(vec![at]),
        }
    }

    pub fn follow(&mut self, at: Point) {
        match self {
            Self::Start(place) => *place = at,
            Self::Pad(_, x) => *x = at.x,
            Self::Ground(stroke) => stroke.push(at),
        }
    }

    /// The scenario with this change, or `None` if it was only a click. It has yet to be checked.
    pub fn applied(&self, approach: &Approach, metres_per_pixel: f64) -> Option<Scenario> {
        let (mut scenario, ends) = (Scenario::clone(&approach.scenario), approach.ground().bounds());
        let spec = |pad: &Pad| PadSpec {
            x: Draw::Fixed(pad.centre.x),
            y: approach.ground().has_overhangs().then_some(pad.centre.y),
            width: Draw::Fixed(pad.width),
            multiplier: pad.multiplier,
        };
        let pads = scenario
            .terrain
            .pads
            .clone()
            .filter(|pads| !pads.is_empty() && scenario.terrain.landforms.is_empty())
            .unwrap_or_else(|| approach.ground().pads().iter().map(spec).collect());
        // Wild country is made round its pad, so to be edited it has to stay as it is seen.
        if !scenario.terrain.landforms.is_empty() {
            scenario.terrain.points =
                Some(approach.ground().points().iter().copied().map(Into::into).collect());
            (scenario.terrain.landforms, scenario.terrain.pads) = (Vec::new(), Some(pads.clone()));
        }
        match self {
            Self::Start(to) => {
                scenario.start.room_to_stop = false;
                let (from, start) = (approach.start_position(), &mut scenario.start);
                start.x = moved(start.x, from.x, to.x, [ends.min.x + CLEARANCE_M, ends.max.x - CLEARANCE_M]);
                let heights = [ends.max.y + CLEARANCE_M, scenario.world.ceiling - CLEARANCE_M];
                (start.y, start.altitude) =
                    (Some(start.y.map_or(Draw::Fixed(to.y), |y| moved(y, from.y, to.y, heights))), None);
            }
            Self::Pad(index, x) => {
                let pad = scenario.terrain.pads.insert(pads).get_mut(*index)?;
                (pad.x, pad.y) = (Draw::Fixed(x.round()), None);
            }
            Self::Ground(stroke) => {
                let points = redrawn(approach, stroke, metres_per_pixel)?;
                let terrain = &mut scenario.terrain;
                (terrain.points, terrain.pads) =
                    (Some(points.into_iter().map(Into::into).collect()), Some(pads));
                (terrain.mountains, terrain.craters, terrain.caves, terrain.landforms) = Default::default();
            }
        }
        Some(scenario)
    }

    /// In the world's coordinates.
    pub fn draw(&self, canvas: &mut Canvas, approach: &Approach, theme: &Theme) {
        let (pen, pixel) = (Pen::new(theme.hero, 1.8), 1.0 / canvas.magnification());
        match self {
            Self::Start(to) => {
                canvas.dashed(approach.start_position(), *to, 8.0, pen.faded(0.5));
                canvas.circle(*to, 12.0 * pixel, pen);
            }
            Self::Pad(index, x) => {
                let half = approach.ground().pads().get(*index).map_or(0.0, |pad| pad.width / 2.0);
                let centre = point(*x, approach.ground().surface(*x));
                canvas.line(
                    centre - point(half, 0.0),
                    centre + point(half, 0.0),
                    Pen::new(theme.landed, 3.0),
                );
                canvas.circle(centre, half + 8.0 * pixel, pen);
            }
            Self::Ground(stroke) => canvas.path(stroke.iter().copied(), pen),
        }
    }
}

/// In the world's coordinates: rings around what can be dragged.
pub fn draw_handles(canvas: &mut Canvas, approach: &Approach, theme: &Theme) {
    let (radius, pen) = (14.0 / canvas.magnification(), Pen::new(theme.hero.faded(0.8), 1.2));
    for at in approach.ground().pads().iter().map(|pad| pad.centre).chain([approach.start_position()]) {
        canvas.circle(at, radius, pen);
    }
}

/// A spread of starts, moved so that the draw which gave `from` gives `to`, and narrowed to stay in bounds.
fn moved(draw: Draw, from: f64, to: f64, [least, most]: [f64; 2]) -> Draw {
    let [low, high] = draw.ends();
    let share = (from - low) / (high - low);
    let width = (high - low).min((to - least) / share).min((most - to) / (1.0 - share));
    if width > 0.0 && (0.0..=1.0).contains(&share) {
        Draw::Uniform([to - share * width, to + (1.0 - share) * width])
    } else {
        Draw::Fixed(to)
    }
}

/// The ground with the stretch between a stroke's ends replaced by the stroke, which may double back.
fn redrawn(approach: &Approach, stroke: &[Point], metres_per_pixel: f64) -> Option<Vec<Point>> {
    let (ground, ends) = (approach.ground(), approach.ground().bounds());
    let inside: Vec<Point> =
        stroke.iter().copied().filter(|at| ends.min.x < at.x && at.x < ends.max.x).collect();
    let mut line = simplified(&inside, 1.5 * metres_per_pixel);
    if (line.last()?.x - line[0].x).abs() < GRIP_PX / 2.0 * metres_per_pixel {
        return None;
    }
    if line[0].x > line[line.len() - 1].x {
        line.reverse();
    }
    let segment_under = |at: &Point| ground.below(at.with_y(f64::MAX)).map(|(segment, _)| segment);
    let (first, last) = (segment_under(&line[0])?, segment_under(line.last()?)?);
    Some([&ground.points()[..=first], &line, &ground.points()[last.max(first) + 1..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::sampler::FlightSampler;
    use crate::store::scenario::builtin;

    fn approach_of(setup: crate::sim::setup::FlightSetup) -> Approach {
        Approach::clone(setup.approach().unwrap())
    }

    fn after(from: Point, path: &[Point]) -> Approach {
        let approach = builtin("scatter").unwrap().showcase(4).map(approach_of).unwrap();
        let mut drag = Drag::begin(
            &approach,
            if from.is_nan() {
                approach.start_position()
            } else {
                from.with_y(from.y + approach.ground().surface(from.x))
            },
            1.0,
        );
        path.iter().for_each(|&at| drag.follow(at));
        FlightSampler::new(drag.applied(&approach, 1.0).unwrap())
            .unwrap()
            .showcase(4)
            .map(approach_of)
            .unwrap()
    }

    #[test]
    fn the_showcase_starts_where_the_start_was_dropped_and_training_keeps_a_spread() {
        let approach = after(Point::NAN, &[point(-450.0, 120.0)]);
        assert!(approach.start_position().abs_diff_eq(point(-450.0, 120.0), 1e-3));
        let [left, right] = approach.scenario.start.x.ends();
        assert!(left >= -490.001 && right > left + 30.0);
    }

    #[test]
    fn a_pad_moves_and_drawn_ground_is_flown_over() {
        let pads = after(point(250.0, 0.0), &[point(400.0, 90.0)]).ground().pads().to_vec();
        assert_eq!(pads.iter().map(|pad| pad.centre.x).collect::<Vec<_>>(), [-250.0, 0.0, 400.0]);
        let approach = after(point(200.0, 40.0), &[point(120.0, 200.0), point(60.0, 50.0)]);
        assert_eq!((approach.ground().surface(120.0), approach.ground().pads().len()), (200.0, 3));
    }
}
