//! A player's attempts at one flight as a swarm, and the chart of how they got better.

use crate::math::geometry::{Point, Rect, lerp, point};
use crate::math::vectors::turned;
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{Theme, between_tones};
use crate::scene::world::{lander, mission, terrain};
use crate::sim::craft::tick::{Craft, TICK_S};
use crate::sim::mission::outcome::Outcome;
use crate::sim::recording::Recording;
use crate::sim::recording::timeline::Role;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen};

const MOST_SAMPLES: f64 = 400.0;
const FINEST_S: f64 = 0.2;
/// The chart gives an attempt at most this many logical pixels.
const WIDEST_BAR: f64 = 26.0;

/// What is kept of a flight to draw it among many.
pub struct Trace {
    /// The samples are evenly spaced in time. On a round world they move with the first body, so that it keeps still.
    crafts: Vec<Craft<f64>>,
    /// The places and velocities of the bodies at its end.
    bodies: Vec<(Point, Point)>,
    /// A landing that left stages undone is only a safe touchdown.
    pub outcome: Outcome,
    /// The fuel or time that it took, if it succeeded.
    pub cost: Option<f64>,
    pub assisted: bool,
}

impl Trace {
    pub fn of(flight: &Recording) -> Self {
        let (log, duration_s) = (&flight.log, flight.duration_s());
        let bodies = || log.timeline.tracks.iter().filter(|track| track.role == Role::Body);
        let drift = |ticks: f64| {
            bodies().next().map_or(Point::ZERO, |body| body.pose_at(ticks).at - body.pose_at(0.0).at)
        };
        let steps = (duration_s / FINEST_S).ceil().clamp(1.0, MOST_SAMPLES);
        let sample = |step: u32| {
            let craft = log.craft_at(duration_s * f64::from(step) / steps);
            craft.moved(craft.position() - drift(craft.ticks), craft.velocity())
        };
        let ends = bodies().map(|body| body.pose_at(log.last.ticks));
        let is_unfinished = flight.ending.outcome == Outcome::Landed && !flight.is_won();
        Self {
            crafts: (0..=steps as u32).map(sample).collect(),
            bodies: ends.map(|pose| (pose.at - drift(log.last.ticks), pose.velocity)).collect(),
            outcome: if is_unfinished { Outcome::OffPad } else { flight.ending.outcome },
            cost: flight.is_won().then(|| flight.cost()),
            assisted: flight.assisted,
        }
    }

    pub fn duration_s(&self) -> f64 {
        self.crafts[self.crafts.len() - 1].ticks * TICK_S
    }

    /// The samples that it has passed by a time, and the craft then.
    fn until(&self, time_s: f64) -> (&[Craft<f64>], Craft<f64>) {
        let last = self.crafts.len() - 1;
        let along = (time_s / self.duration_s().max(TICK_S)).clamp(0.0, 1.0) * last as f64;
        let index = (along as usize).min(last - 1);
        (&self.crafts[..=index], self.crafts[index].toward(&self.crafts[index + 1], along - index as f64))
    }
}

/// The traces are in the order that they were flown, and there is at least one.
pub struct Swarm<'a> {
    pub traces: &'a [Trace],
    pub best: Option<usize>,
    pub selected: usize,
}

/// The unassisted success that took least.
pub fn best_of(traces: &[Trace]) -> Option<usize> {
    let costs = traces.iter().enumerate().filter(|(_, trace)| !trace.assisted);
    let costs = costs.filter_map(|(index, trace)| Some((index, trace.cost?)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// It leaves out most of a flight that flew away, which would make the rest tiny.
pub fn extent(traces: &[Trace], scenery: &Scenery) -> Rect {
    let grounded = traces.iter().filter(|trace| trace.outcome.touched_ground());
    let places =
        grounded.flat_map(|trace| &trace.crafts).map(|craft| turned(craft.position(), -scenery.roll));
    let all = places.fold(scenery.extent, Rect::including);
    all.grown(0.02 * all.size().max_element())
}

impl Swarm<'_> {
    /// From warm to cool in the order flown, as generations are. The best is white, and an assisted one grey.
    fn color(&self, index: usize, theme: &Theme) -> Color {
        match () {
            () if self.best == Some(index) => theme.hero,
            () if self.traces[index].assisted => theme.dim.faded(0.7),
            () => between_tones(&theme.ramp, 3.0 * index as f64 / (self.traces.len() - 1).max(1) as f64),
        }
    }

    /// `time_of` gives how long an attempt has been flying, which is negative until it sets out.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        scenery: &Scenery,
        camera: &Camera,
        time_of: impl Fn(usize) -> f64,
        theme: &Theme,
    ) {
        let world = scenery.world.with_bodies_at(self.traces[self.selected].bodies.iter().copied());
        // Their light adds up, so each is fainter among many.
        let strength = (1.25 / (self.traces.len() as f64).powf(0.2)).min(0.9);
        let picked: Vec<usize> =
            self.best.filter(|&best| best != self.selected).into_iter().chain([self.selected]).collect();
        terrain::draw_world_at(canvas, scenery, &world, camera, theme, |canvas| {
            mission::draw_at_start(canvas, scenery, theme);
            let pixel = 1.0 / canvas.magnification();
            let others = (0..self.traces.len()).filter(|index| !picked.contains(index));
            for index in others.chain(picked.iter().copied()).filter(|&index| time_of(index) >= 0.0) {
                let (trace, color, is_picked) =
                    (&self.traces[index], self.color(index, theme), picked.contains(&index));
                let (passed, craft) = trace.until(time_of(index));
                let pen = if is_picked {
                    Pen::new(color.faded(1.1), 2.0)
                } else {
                    Pen::new(color.faded(strength), 1.1)
                };
                canvas.path(passed.iter().chain([&craft]).map(Craft::position), pen);
                let end = Pen::new(theme.outcome(trace.outcome), 1.4);
                if time_of(index) < trace.duration_s() {
                    lander::draw(
                        canvas,
                        Some(&world),
                        &craft,
                        if is_picked { 0.7 } else { 0.4 },
                        color,
                        theme,
                    );
                } else if is_picked && trace.outcome.is_safe() {
                    lander::draw(
                        canvas,
                        None,
                        &Craft { thrust: 0.0, torque: 0.0, side_thrust: 0.0, ..craft },
                        0.7,
                        color,
                        theme,
                    );
                } else if trace.outcome.cause().is_some() {
                    canvas.cross(craft.position(), if is_picked { 6.0 } else { 3.5 } * pixel, end);
                } else {
                    canvas.dot(craft.position(), Pen::new(end.color, 4.0));
                }
            }
            mission::label_pads(canvas, scenery, &scenery.layout.at_start, &[], theme);
        });
    }

    /// The part of a chart that belongs to an attempt.
    pub fn column(&self, index: usize, chart: Rect) -> Rect {
        let width = (chart.size().x / self.traces.len() as f64).min(WIDEST_BAR);
        let left = chart.centre().x + width * (index as f64 - self.traces.len() as f64 / 2.0);
        Rect::new(left, chart.min.y, width, chart.size().y)
    }

    /// A success is a dot, higher the more that it took, and a line steps down with each new best. Any other attempt
    /// is a mark at the top, in the colour of its outcome.
    pub fn draw_chart(&self, canvas: &mut Canvas, chart: Rect, theme: &Theme) {
        let costs = || self.traces.iter().filter_map(|trace| trace.cost);
        let (least, most) = (costs().fold(f64::MAX, f64::min), costs().fold(0.0, f64::max));
        let mut record: Option<Point> = None;
        for (index, trace) in self.traces.iter().enumerate() {
            let column = self.column(index, chart);
            let foot = point(column.centre().x, chart.max.y - 4.0);
            let (top, size) = (foot.with_y(chart.min.y + 4.0), (0.3 * column.size().x).min(4.0));
            let (mark, line) = (Pen::new(theme.outcome(trace.outcome), 1.3), Pen::new(theme.dim, 1.0));
            if let Some(record) = &mut record {
                canvas.line(*record, record.with_x(foot.x), line);
                record.x = foot.x;
            }
            match trace.cost {
                Some(cost) => {
                    let at =
                        foot.with_y(lerp(foot.y, top.y + 12.0, (cost - least) / (most - least).max(1e-9)));
                    if !trace.assisted && record.is_none_or(|record| at.y > record.y) {
                        canvas.line(record.replace(at).unwrap_or(at), at, line);
                    }
                    canvas.dot(at, Pen::new(self.color(index, theme), (1.6 * size).max(3.0)));
                }
                None if trace.outcome.cause().is_some() => canvas.cross(top, size, mark),
                None => canvas.circle(top, size, mark),
            }
            if index == self.selected {
                let tip = foot + point(0.0, 9.0);
                canvas.outline(
                    &[tip, tip + point(4.0, 6.0), tip + point(-4.0, 6.0)],
                    Pen::new(theme.hero, 1.3),
                );
            }
        }
    }
}
