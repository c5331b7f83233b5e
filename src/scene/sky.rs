//! What lies behind the flight: stars, the Earth and distant ridges. None of it can be touched.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use super::camera::Camera;
use super::theme::Theme;
use crate::math::geometry::{Point, mix, point};
use crate::math::random::{Purpose, Random};
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen, placed};

/// The stars repeat after this many logical pixels.
const STAR_FIELD: Point = point(1_900.0, 1_100.0);

const DUSTY_AIR: Color = Color::hex(0x2c150e);

/// A place, and a magnitude from 0 to 1.
static STARS: LazyLock<Vec<(Point, f64)>> = LazyLock::new(|| {
    let mut random = decoration(0, 0);
    (0..520).map(|_| (point(random.unit(), random.unit()) * STAR_FIELD, random.unit().powi(4))).collect()
});

/// Coasts, roughly, as longitude and latitude: Africa, Europe with Arabia, and South America.
#[rustfmt::skip]
const COASTS: [&[(f64, f64)]; 3] = [
    &[(-6., 36.), (10., 37.), (19., 30.), (32., 31.), (43., 12.), (51., 12.), (40., -4.), (40., -15.), (28., -33.),
      (19., -35.), (12., -17.), (13., -8.), (9., 4.), (-8., 4.), (-17., 14.), (-15., 25.), (-6., 36.)],
    &[(75., 10.), (67., 25.), (49., 30.), (59., 22.), (44., 13.), (35., 29.), (36., 36.), (23., 38.), (13., 45.),
      (3., 42.), (-6., 37.), (-9., 43.), (-1., 45.), (8., 54.), (20., 56.), (6., 60.), (25., 71.), (70., 70.)],
    &[(-72., 11.), (-52., 5.), (-35., -7.), (-41., -22.), (-57., -37.), (-69., -53.), (-71., -19.)],
];

/// Effects have streams of their own, so that they never disturb a flight's.
pub fn decoration(kind: u64, index: u64) -> Random {
    Random::stream(0, Purpose::Decoration, kind, index)
}

/// Jagged hills from 0 to 1, with peaks about a unit apart.
pub fn skyline(x: f64, layer: u64) -> f64 {
    let octave = |x: f64, layer: u64| {
        let height = |step: f64| decoration(100 + layer, step as i64 as u64).unit();
        mix(height(x.floor()), height(x.floor() + 1.0), x - x.floor())
    };
    0.62 * octave(x, layer) + 0.26 * octave(x * 3.0, layer + 10) + 0.12 * octave(x * 9.0, layer + 20)
}

pub fn draw(canvas: &mut Canvas, scenery: &Scenery, camera: &Camera, theme: &Theme) {
    let page = canvas.size();
    let length = scenery.stage.size().max_element();
    let horizon = camera.on_page(point(0.0, scenery.horizon), page).y.clamp(-page.y, 3.0 * page.y);
    let haze = if scenery.has_air && !theme.paper { DUSTY_AIR } else { theme.haze };
    let band = |top: f64, bottom: f64| {
        [point(0.0, top), point(page.x, top), point(page.x, bottom), point(0.0, bottom)]
    };
    if !theme.paper {
        let [a, b, c, d] = band(horizon - 0.5 * page.y, horizon);
        canvas.shade(&[(a, theme.space), (b, theme.space), (c, haze), (d, haze)]);
        stars(canvas, camera.centre / length * point(-26.0, 26.0), theme);
    }
    let planet = page * point(0.25, 0.42)
        + ((camera.centre - scenery.stage.centre()) / length).clamp_length_max(2.0) * point(-9.0, 9.0);
    if !scenery.has_air {
        canvas.with(placed(planet, 27.0, -20.0), |canvas| earth(canvas, theme));
    }
    // Each ridge stands further off, so it slides and grows less than the ground does.
    for (layer, depth, tallness, brightness) in [(0, 1.3, 0.3, 0.62), (1, 0.6, 0.13, 0.95)] {
        let scale = 1.0 / (1.0 / camera.scale(page) + depth * length / 700.0);
        let wavelength = 1.5 * tallness * length;
        let step_px = (wavelength / 9.0 * scale).max(3.0);
        let first = ((camera.centre.x * scale - page.x / 2.0) / step_px).floor();
        let crest = |index: u32| {
            let x = (first + f64::from(index)) * step_px / scale;
            point(
                (x - camera.centre.x) * scale + page.x / 2.0,
                horizon - tallness * length * scale * (skyline(x / wavelength, layer) - 0.1),
            )
        };
        let crests: Vec<Point> = (0..=(page.x / step_px).min(4_000.0) as u32 + 2).map(crest).collect();
        let (shade, foot) =
            (theme.space.toward(haze, 1.25 - 0.7 * brightness), horizon + 0.2 * tallness * length * scale);
        for pair in crests.windows(2) {
            canvas.fill(&[pair[0], pair[1], pair[1].with_y(foot), pair[0].with_y(foot)], shade);
        }
        canvas.fill(&band(foot, page.y.max(foot)), shade);
        canvas.path(crests, Pen::new(theme.ridge.faded(brightness), 1.0));
    }
}

fn stars(canvas: &mut Canvas, drift: Point, theme: &Theme) {
    let repeats = (canvas.size() / STAR_FIELD).ceil().min(Point::splat(4.0)).as_uvec2();
    for &(place, magnitude) in STARS.iter() {
        let at = (place + drift * (0.5 + magnitude)).rem_euclid(STAR_FIELD);
        for copy in 0..repeats.element_product() {
            let offset = point((copy % repeats.x).into(), (copy / repeats.x).into()) * STAR_FIELD;
            canvas
                .dot(at + offset, Pen::new(theme.edge.faded(0.3 + 0.65 * magnitude), 1.0 + 0.9 * magnitude));
        }
    }
}

/// A gibbous globe of unit radius, with y down.
fn earth(canvas: &mut Canvas, theme: &Theme) {
    const NIGHT_BEGINS: f64 = -0.5;
    let ocean = theme.off_pad.toward(theme.edge, 0.4);
    let meridian = |longitude: f64| {
        (0..=24).map(move |step| {
            Point::from_angle(f64::from(step) * PI / 24.0 - FRAC_PI_2) * point(longitude, 1.0)
        })
    };
    canvas.disc(Point::ZERO, 1.0, theme.space);
    canvas.fill(
        &meridian(1.0).chain(meridian(NIGHT_BEGINS).rev()).collect::<Vec<_>>(),
        theme.space.toward(ocean, 0.1),
    );
    for coast in COASTS {
        let on_globe = |&(longitude, latitude): &(f64, f64)| {
            let (longitude, latitude) = ((longitude + 3.0).to_radians(), latitude.to_radians());
            (point(longitude.sin() * latitude.cos(), -latitude.sin()), longitude.sin() > NIGHT_BEGINS - 0.15)
        };
        for pair in coast.windows(2) {
            let ((from, lit), (to, also_lit)) = (on_globe(&pair[0]), on_globe(&pair[1]));
            canvas.line(from, to, Pen::new(ocean.faded(if lit && also_lit { 0.55 } else { 0.2 }), 0.8));
        }
    }
    canvas.arc(Point::ZERO, 1.0, [0.0, TAU], Pen::new(ocean.faded(0.22), 0.9));
    canvas.path(meridian(NIGHT_BEGINS), Pen::new(ocean.faded(0.28), 0.8));
    canvas.path(meridian(1.0), Pen::new(ocean.faded(0.8), 1.2));
}
