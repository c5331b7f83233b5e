//! A pod and its rope. Both are drawn in the world's coordinates.

use super::sky::decoration;
use crate::math::geometry::{Point, lerp, path_length, point};
use crate::scene::ui::theme::Theme;
use crate::sim::mission::pods::POD_RADIUS_M;
use crate::sim::terrain::ground::Ground;
use crate::strokes::{Canvas, Color, Pen, placed};

/// Far out, a pod is drawn larger than life, at this many logical pixels to a metre.
const LEAST_SCALE: f64 = 5.5;
/// A rope counts as slack once it has this much to spare.
const SLACK_M: f64 = 0.15;
const ROPE_LINKS: u32 = 24;
/// A pod's corners, in radii from its centre.
const SHELL: [(f64, f64); 8] = [
    (-0.7, -1.0),
    (0.7, -1.0),
    (0.95, -0.7),
    (0.95, 0.55),
    (0.7, 0.85),
    (-0.7, 0.85),
    (-0.95, 0.55),
    (-0.95, -0.7),
];
const EYE: Point = point(0.0, 1.07);

/// The radius that a pod is drawn with.
pub fn radius(canvas: &Canvas) -> f64 {
    POD_RADIUS_M * (LEAST_SCALE / canvas.magnification()).max(1.0)
}

/// Where its centre is drawn. An enlarged pod keeps its bottom where the true one has it.
pub fn centre(canvas: &Canvas, at: Point) -> Point {
    at + Point::Y * (radius(canvas) - POD_RADIUS_M)
}

/// `lean` is in degrees clockwise.
pub fn pod(canvas: &mut Canvas, at: Point, lean: f64, color: Color, theme: &Theme) {
    canvas.with(placed(centre(canvas, at), radius(canvas), lean), |canvas| {
        let pen = Pen::new(color, (0.9 + canvas.magnification() / 22.0).min(1.7));
        if color.alpha >= 1.0 {
            canvas.fill(&SHELL, theme.space.toward(color, 0.2));
        }
        canvas.outline(&SHELL, pen);
        canvas.circle(EYE, 0.22, pen);
        if canvas.magnification() > 7.0 {
            let detail = Pen::new(color.faded(0.65), 0.7 * pen.width);
            canvas.outline(&[SHELL[2], SHELL[3], SHELL[6], SHELL[7]], detail);
            canvas.path([SHELL[2], SHELL[6], SHELL[7], SHELL[3]], detail);
        }
    });
}

/// The plates of its shell, thrown apart `age_s` ago, each lying where it comes down.
pub fn broken_pod(canvas: &mut Canvas, at: Point, age_s: f64, ground: &Ground, theme: &Theme) {
    const STEP_S: f64 = 0.04;
    const LONGEST_FALL_S: f64 = 4.0;
    let size = radius(canvas);
    let middle = centre(canvas, at);
    let mut random = decoration(6, 0);
    let color = theme.flame.toward(theme.crashed, age_s / 0.5);
    for (index, &corner) in SHELL.iter().enumerate() {
        let [a, b] = [corner, SHELL[(index + 1) % SHELL.len()]].map(|corner| Point::from(corner) * size);
        let throw = (a.midpoint(b) + point(random.normal() * 0.5, random.range(0.8, 1.8)) * size) * 1.6;
        let place = |time_s: f64| middle + a.midpoint(b) + (throw - Point::Y * 1.6 * size * time_s) * time_s;
        let until_s = age_s.min(LONGEST_FALL_S);
        let mut times = (1..).map(|step| f64::from(step) * STEP_S).take_while(|&time_s| time_s < until_s);
        let flown_s = times.find(|&time_s| ground.is_rock(place(time_s + STEP_S))).unwrap_or(until_s);
        let half = Point::from_angle(random.range(-4.0, 4.0) * flown_s).rotate((b - a) / 2.0);
        canvas.line(place(flown_s) - half, place(flown_s) + half, Pen::new(color, 1.5));
    }
    for _ in 0..30 {
        let life_s = random.range(0.25, 0.9);
        let throw = Point::from_angle(random.range(0.1, 3.04)) * random.range(4.0, 11.0) * size.sqrt();
        let spark = middle + throw * age_s;
        if age_s < life_s && !ground.is_rock(spark) {
            let pen = Pen::spark(theme.flame.faded(1.3 * (1.0 - age_s / life_s)), 1.2);
            canvas.line(spark, spark - throw * age_s.min(0.05), pen);
        }
    }
}

/// A pod on its rope, under a craft that is drawn at `hook`. `slack_m` is how much of the rope is to spare.
pub fn slung(
    canvas: &mut Canvas,
    [hook, at]: [Point; 2],
    slack_m: f64,
    ground: Option<&Ground>,
    color: Color,
    theme: &Theme,
) {
    let tautness = 1.0 - (slack_m / (3.0 * SLACK_M)).clamp(0.0, 1.0);
    let up_the_rope = hook - centre(canvas, at);
    let lean = tautness * up_the_rope.x.atan2(up_the_rope.y.abs()).to_degrees();
    let eye = placed(centre(canvas, at), radius(canvas), lean).transform_point2(EYE);
    let pen = Pen::new(color.faded(lerp(0.6, 1.1, tautness)), lerp(1.0, 1.4, tautness));
    if slack_m < SLACK_M / 10.0 {
        canvas.line(hook, eye, pen);
    } else {
        let lying = |link: Point| match ground
            .and_then(|ground| ground.below(link.with_y(link.y.max(eye.y.min(hook.y)))))
        {
            Some((_, floor)) => link.with_y(link.y.max(floor + 0.1)),
            None => link,
        };
        canvas.path(hanging([hook, eye], slack_m).into_iter().map(lying), pen);
    }
    pod(canvas, at, lean, color, theme);
}

/// A curve that is `slack_m` longer than the way between its ends. It sags as a parabola, and it also snakes,
/// since a sag cannot be seen in a rope that hangs straight down.
fn hanging([from, to]: [Point; 2], slack_m: f64) -> Vec<Point> {
    let across = (to - from).perp().normalize_or_zero();
    let curve = |sag: f64| -> Vec<Point> {
        let link = |along: f64| {
            let belly = 4.0 * along * (1.0 - along);
            let snake = 0.3 * across.x.abs() * (std::f64::consts::TAU * along).sin();
            lerp(from, to, along) + (Point::NEG_Y + across * snake) * belly * sag
        };
        (0..=ROPE_LINKS).map(|index| link(f64::from(index) / f64::from(ROPE_LINKS))).collect()
    };
    let wanted_m = from.distance(to) + slack_m;
    let mut sags = [0.0, wanted_m];
    for _ in 0..14 {
        let sag = sags[0].midpoint(sags[1]);
        sags[usize::from(path_length(&curve(sag)) > wanted_m)] = sag;
    }
    curve(sags[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slack_rope_joins_its_ends_and_keeps_its_length() {
        for to in [point(0.0, -8.0), point(6.0, -5.0), point(-8.0, 0.0), point(0.5, 3.0)] {
            let rope = hanging([Point::ZERO, to], 12.0 - to.length());
            assert!(rope[0].length() < 1e-9 && rope[rope.len() - 1].distance(to) < 1e-9);
            assert!((path_length(&rope) - 12.0).abs() < 0.02, "{to}: {}", path_length(&rope));
        }
    }
}
