//! What a pilot senses, drawn on the world itself.

use crate::math::geometry::{Point, point};

use crate::pilot::PilotSpec;
use crate::pilot::senses::surroundings::{RouteReading, Sight, Surroundings};
use crate::pilot::senses::{NEAR_M, POD_NEAR_M};
use crate::scene::ui::theme::Theme;
use crate::sim::mission::itinerary::Task;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::terrain::rays::{RAY_RANGE_M, ray_direction};
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, Pen};

/// What a pilot is told of the way round the rock. One that neither reads the route nor looks for a way has no words.
pub fn map_words(spec: &PilotSpec) -> Option<&'static str> {
    let Sight { route, mission, rays, .. } = spec.sight();
    // The senses of a mission read the route at the pod.
    if route || mission { Some("given the route") } else { rays.then_some("given no map") }
}

/// A caption of some pilots, with their `map_words` after it.
pub fn with_map_words(caption: String, words: Option<&str>) -> String {
    words.map(|words| format!("{caption}, {words}")).unwrap_or(caption)
}

/// Words, and where on the page they go.
pub type Labels = Vec<(Point, &'static str)>;

/// What one decision was made from.
pub struct Sensed<'a> {
    pub sight: Sight,
    pub surroundings: &'a Surroundings<f32>,
    /// On a round world, where the ground that a pilot sees is unrolled, there is none.
    pub frame: Option<&'a LandingFrame>,
    pub target: Point,
    /// The turrets that it sees.
    pub turrets: &'a [Point],
}

/// In the world's coordinates.
pub fn draw(canvas: &mut Canvas, moment: &Moment, sensed: &Sensed, theme: &Theme) -> Labels {
    let &Sensed { sight, surroundings, target, .. } = sensed;
    let from = moment.craft.position();
    let name = match sensed.frame.map(|frame| frame.task) {
        Some(Task::Fetch) => "target pod",
        Some(Task::Pass(_)) => "past the gate",
        _ => "target pad",
    };
    let mut labels = vec![(canvas.to_canvas(target) + point(0.0, 36.0), name)];
    let load = moment.load().filter(|_| sight.mission).map(|(_, pod)| pod.at);
    // With a pod hooked on, the route is read at the middle of the rope.
    let middle = load.map_or(from, |pod| pod.midpoint(from));
    match sensed.frame.filter(|frame| sight.route && (!sight.only_under_roofs || frame.is_roofed())) {
        Some(frame) => {
            route(canvas, middle, frame, &mut labels, theme);
            rock(canvas, middle, &surroundings.here, "nearest rock", &mut labels, theme);
            if let Some(pod) = load.filter(|_| f64::from(surroundings.pod.clearance) < POD_NEAR_M) {
                rock(canvas, pod, &surroundings.pod, "the pod's rock", &mut labels, theme);
            }
            if !sight.only_under_roofs {
                ahead(canvas, middle, surroundings, &mut labels, theme);
            }
        }
        None if let Some(frame) = sensed.frame.filter(|_| sight.lookout) => {
            let is_seen = surroundings.beacon_seen > 0.5;
            labels[0].1 = if is_seen { "beacon in sight" } else { "beacon hidden by rock" };
            beacon(canvas, from, frame, is_seen, &mut labels, theme);
        }
        None => canvas.dashed(target, from, 9.0, Pen::new(theme.landed.faded(0.8), 1.1)),
    }
    if sight.rays && sensed.frame.is_some() {
        rays(canvas, from, surroundings, theme);
    } else if labels.len() == 1 {
        ground_ray(canvas, moment, &mut labels, theme);
    }
    for &turret in sensed.turrets {
        let pen = Pen::new(theme.hostile, 1.2);
        canvas.dashed(turret, from, 7.0, pen);
        canvas.circle(turret, 20.0 / canvas.magnification(), pen);
        labels.push((canvas.to_canvas(turret) + point(0.0, 34.0), "turret in sight"));
    }
    without_overlaps(labels)
}

/// A bright line while the beacon is in sight. Otherwise it is grey, and has a cross where rock cuts it.
fn beacon(
    canvas: &mut Canvas,
    from: Point,
    frame: &LandingFrame,
    is_seen: bool,
    labels: &mut Labels,
    theme: &Theme,
) {
    let (at, pixel) = (frame.goal(), 1.0 / canvas.magnification());
    let pen = if is_seen { Pen::new(theme.landed, 1.4) } else { Pen::new(theme.dim, 1.1) };
    canvas.circle(at, 5.0 * pixel, pen);
    if is_seen {
        canvas.line(from, at, pen);
        return canvas.circle(at, 10.0 * pixel, pen);
    }
    canvas.dashed(at, from, 9.0, pen);
    if let Some(share) = frame.ground().first_hit(from, at) {
        let cut = from.lerp(at, share);
        canvas.cross(cut, 5.0 * pixel, Pen::new(theme.text, 1.4));
        labels.push((canvas.to_canvas(cut) + point(0.0, 20.0), "rock hides the beacon"));
    }
}

fn without_overlaps(labels: Labels) -> Labels {
    let mut kept = Labels::new();
    for (at, words) in labels {
        if kept.iter().all(|(other, _)| (at.x - other.x).abs() > 120.0 || (at.y - other.y).abs() > 14.0) {
            kept.push((at, words));
        }
    }
    kept
}

fn route(canvas: &mut Canvas, from: Point, frame: &LandingFrame, labels: &mut Labels, theme: &Theme) {
    let path = frame.route_from(from);
    for &at in path.iter().rev().step_by((7.0 / canvas.magnification()).ceil() as usize) {
        canvas.dot(at, Pen::new(theme.landed.faded(0.9), 2.0));
    }
    let labelled = path[(path.len() / 2).min((240.0 / canvas.magnification()) as usize)];
    labels.push((canvas.to_canvas(labelled) + point(28.0, -10.0), "route"));
}

/// A line to the rock, if it is near enough to be sensed.
fn rock(
    canvas: &mut Canvas,
    from: Point,
    reading: &RouteReading<f32>,
    label: &'static str,
    labels: &mut Labels,
    theme: &Theme,
) {
    let RouteReading { away_x, away_y, clearance, .. } = reading.map(f64::from);
    if clearance < NEAR_M {
        let (away, pen) =
            (point(away_x, away_y).normalize_or_zero(), Pen::new(theme.crashed.faded(0.9), 1.0));
        canvas.dashed(from - away * clearance, from, 5.0, pen);
        canvas.circle(from - away * clearance, 3.0 / canvas.magnification(), pen);
        labels.extend(
            (!label.is_empty())
                .then(|| (canvas.to_canvas(from - away * clearance) + away * point(-46.0, 18.0), label)),
        );
    }
}

fn ahead(
    canvas: &mut Canvas,
    from: Point,
    Surroundings { here, ahead, .. }: &Surroundings<f32>,
    labels: &mut Labels,
    theme: &Theme,
) {
    let (at, pixel) =
        (from + point((ahead.x - here.x).into(), (ahead.y - here.y).into()), 1.0 / canvas.magnification());
    let (way, pen) = (point(ahead.way_x.into(), ahead.way_y.into()), Pen::new(theme.text.faded(0.85), 1.0));
    canvas.dashed(from, at, 5.0, pen);
    canvas.circle(at, 4.0 * pixel, pen);
    canvas.arrow(at, at + way.clamp_length_max(28.0 * pixel), Pen::new(theme.landed, 1.2));
    rock(canvas, at, ahead, "", labels, theme);
    labels.extend(
        (at.distance(from) > 50.0 * pixel)
            .then(|| (canvas.to_canvas(at) - point(0.0, 16.0), "could stop here")),
    );
}

fn rays(canvas: &mut Canvas, from: Point, surroundings: &Surroundings<f32>, theme: &Theme) {
    for (ray, range) in surroundings.rays.map(f64::from).into_iter().enumerate() {
        let (end, nearness) = (from + ray_direction(ray) * range, 1.0 - range / RAY_RANGE_M);
        let color =
            if nearness > 0.0 { theme.crashed.faded(0.4 + 0.5 * nearness) } else { theme.dim.faded(0.4) };
        canvas.line(from, end, Pen::new(color, 0.9));
        if nearness > 0.0 {
            canvas.dot(end, Pen::new(theme.crashed, 3.5));
        }
    }
}

fn ground_ray(canvas: &mut Canvas, moment: &Moment, labels: &mut Labels, theme: &Theme) {
    let from = moment.craft.position();
    if let Some([a, b]) = moment.world.segment_below(from) {
        let spot = from + moment.horizon.up * (a - from).perp_dot(b - a) / moment.horizon.up.perp_dot(b - a);
        let normal = spot + (b - a).perp().normalize_or_zero() * 30.0 / canvas.magnification();
        canvas.dashed(spot, from, 5.0, Pen::new(theme.text.faded(0.85), 1.0));
        canvas.arrow(spot, normal, Pen::new(theme.text, 1.3));
        labels.push((canvas.to_canvas(spot) + point(0.0, 18.0), "ground ray and normal"));
    }
}
