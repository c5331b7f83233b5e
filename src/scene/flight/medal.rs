//! Medals. Each has a shape of its own as well as a colour.

use std::f64::consts::TAU;

use crate::math::geometry::{Point, point, smoothstep};
use crate::scenario::Medal;
use crate::scene::ui::theme::Theme;
use crate::strokes::{Canvas, Color, Pen};

pub fn color(medal: Medal, theme: &Theme) -> Color {
    let metal = Color::hex(match medal {
        Medal::Bronze => 0xd98f55,
        Medal::Silver => 0xb4bfd0,
        Medal::Gold => 0xffd045,
        Medal::Platinum => 0xc8f4ff,
    });
    if theme.paper { metal.toward(theme.text, 0.45) } else { metal }
}

fn star(centre: Point, points: usize, [outer, inner]: [f64; 2]) -> Vec<Point> {
    let corner = |step: usize| {
        centre
            + Point::from_angle(TAU * (step as f64 / (2 * points) as f64 - 0.25)) * [outer, inner][step % 2]
    };
    (0..2 * points).map(corner).collect()
}

pub fn draw(canvas: &mut Canvas, centre: Point, radius: f64, medal: Medal, theme: &Theme) {
    let (color, width) = (color(medal, theme), (radius / 16.0).clamp(1.1, 2.2));
    let pen = Pen::new(color, width);
    canvas.disc(centre, radius, theme.space.toward(color, 0.16));
    match medal {
        Medal::Platinum => canvas.outline(&star(centre, 12, [1.16 * radius, 0.94 * radius]), pen),
        _ => canvas.circle(centre, radius, pen),
    }
    let chevron = |drop: f64| {
        [(-0.5, 0.2), (0.0, -0.22), (0.5, 0.2)].map(|(x, y)| centre + point(x, y + drop) * radius)
    };
    match medal {
        Medal::Bronze => canvas.path(chevron(0.0), pen),
        Medal::Silver => [-0.2, 0.2].into_iter().for_each(|drop| canvas.path(chevron(drop), pen)),
        Medal::Gold => canvas.outline(&star(centre, 5, [0.66 * radius, 0.27 * radius]), pen),
        Medal::Platinum => canvas.outline(&star(centre, 4, [0.74 * radius, 0.2 * radius]), pen.faded(1.2)),
    }
}

/// As it is awarded: it grows into place on its ribbon, and throws off rays, the more the better it is.
pub fn award(canvas: &mut Canvas, centre: Point, radius: f64, medal: Medal, age_s: f64, theme: &Theme) {
    let (color, grown) = (color(medal, theme), smoothstep(age_s / 0.45));
    for side in [-1.0, 1.0] {
        let ribbon = [(0.12, 0.8), (0.36, 1.62), (0.56, 1.36), (0.88, 1.42), (0.62, 0.66)];
        canvas.path(
            ribbon.map(|(x, y)| centre + point(side * x, y) * radius * grown),
            Pen::new(color.faded(0.7), 1.3),
        );
    }
    let (rays, spread) = (8 * usize::from(medal.rank()), ((age_s - 0.3) / 1.1).clamp(0.0, 1.0));
    for ray in (0..rays).filter(|_| 0.0 < spread && spread < 1.0) {
        let way = Point::from_angle(TAU * ray as f64 / rays as f64) * radius * (1.0 + 0.3 * (ray % 2) as f64);
        let [near, far] = [spread * spread, spread.sqrt()].map(|share| centre + way * (1.1 + 1.1 * share));
        canvas.line(near, far, Pen::spark(color.faded(1.4 * (1.0 - spread)), 1.6));
    }
    draw(canvas, centre, radius * (0.2 + 0.8 * grown), medal, theme);
}
