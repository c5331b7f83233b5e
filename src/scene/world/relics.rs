//! What there is to find on a body that a mission has the astronaut walk round. It is only scenery.

use crate::math::geometry::{Point, point};
use crate::math::vectors::bearing;
use crate::scene::ui::theme::Theme;
use crate::sim::round::walker::Walker;
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, Pen, placed};

/// From this near, the astronaut can make one out.
const NOTICE_M: f64 = 5.0;
pub const COUNT: usize = 3;

pub struct Relic {
    /// Degrees clockwise from the top of the body.
    bearing: f64,
    words: &'static str,
    /// It draws in metres, standing on the origin, and is given the time.
    draw: fn(&mut Canvas, f64, &Theme),
}

static RELICS: [Relic; COUNT] = [
    Relic {
        bearing: 84.0,
        words: "An old probe, still calling home. Nobody has answered in years.",
        draw: probe,
    },
    Relic { bearing: 181.0, words: "A black slab, 1 by 4 by 9. It was not on the survey.", draw: slab },
    Relic { bearing: 272.0, words: "A golf ball. Someone hit it from the other side.", draw: golf },
];

/// Each with where it stands.
fn all<'a>(moment: &'a Moment) -> impl Iterator<Item = (&'static Relic, Point)> + 'a {
    let walked =
        moment.scenario.stages.iter().find(|stage| stage.walk.is_some()).map(|stage| stage.body_index());
    let body =
        walked.and_then(|index| moment.world.globes().get(index).zip(moment.world.bodies().get(index)));
    body.into_iter()
        .flat_map(|(globe, body)| RELICS.iter().map(|relic| (relic, body.at + globe.surface(relic.bearing))))
}

/// How far a walk has got with finding them. Distances are along the ground.
pub struct Search {
    pub found: usize,
    /// The words for the latest find, and how far behind it is.
    pub latest: Option<(&'static str, f64)>,
    pub next_m: Option<f64>,
    /// The distance to the nearest of the relics and the start.
    pub nearest_m: f64,
}

impl Search {
    pub fn of(walker: &Walker) -> Self {
        let metres_per_degree = walker.offset.length().to_radians();
        let (start, walked) = (bearing(walker.offset) - walker.travelled, walker.travelled.abs());
        let ahead_m = |degrees: f64| (degrees - walked) * metres_per_degree;
        let mut relics = RELICS.each_ref().map(|relic| {
            (relic.words, ahead_m(((relic.bearing - start) * walker.travelled.signum()).rem_euclid(360.0)))
        });
        relics.sort_by(|a, b| a.1.total_cmp(&b.1));
        let found = relics.partition_point(|(_, ahead_m)| *ahead_m < NOTICE_M);
        let places = relics.iter().map(|(_, ahead_m)| *ahead_m).chain([0.0, 360.0].map(ahead_m));
        Self {
            found,
            latest: relics[..found].last().map(|&(words, ahead_m)| (words, -ahead_m)),
            next_m: relics.get(found).map(|(_, ahead_m)| *ahead_m),
            nearest_m: places.map(f64::abs).fold(f64::MAX, f64::min),
        }
    }
}

/// It draws in the world's coordinates.
pub fn draw(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    for (relic, at) in all(moment) {
        canvas.with(placed(at, 1.0, relic.bearing), |canvas| (relic.draw)(canvas, moment.time_s, theme));
    }
}

fn probe(canvas: &mut Canvas, time_s: f64, theme: &Theme) {
    let (pen, dish) = (Pen::new(theme.dim, 1.3), point(0.25, 2.35));
    canvas.path([(-1.2, -0.1), (-0.4, 0.9), (0.0, -0.1), (0.4, 0.8), (1.1, -0.2)], pen);
    canvas.outline(&[(-0.6, 0.9), (0.55, 0.78), (0.6, 1.35), (-0.52, 1.47)], pen);
    canvas.path([point(0.0, 1.4), dish - point(0.2, 0.5), dish], pen);
    canvas.arc(dish, 0.55, [3.1, 5.5], pen);
    let swell = (time_s / 2.0).fract();
    canvas.arc(dish, 0.3 + 1.6 * swell, [0.7, 1.7], Pen::new(theme.flame.faded(1.0 - swell), 1.2));
}

fn slab(canvas: &mut Canvas, time_s: f64, theme: &Theme) {
    let corners = [(-1.0, -0.3), (1.0, -0.3), (1.0, 4.2), (-1.0, 4.2)];
    canvas.fill(&corners, theme.space);
    canvas.outline(&corners, Pen::new(theme.astray.faded(0.8 + 0.25 * time_s.sin()), 1.5));
}

fn golf(canvas: &mut Canvas, _time_s: f64, theme: &Theme) {
    canvas.circle(point(-0.7, 0.13), 0.11, Pen::new(theme.hero, 1.4));
    canvas.path([(0.4, -0.1), (0.4, 1.7), (1.05, 1.48), (0.4, 1.26)], Pen::new(theme.crashed, 1.2));
}
