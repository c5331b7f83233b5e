//! What lies behind the flight: stars, the Earth and distant ridges. None of it can be touched.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use crate::math::geometry::{Point, lerp, point, smoothstep};
use crate::math::random::{Purpose, Random};
use crate::math::real::normal_degrees;
use crate::math::vectors::{bearing, heading};
use crate::scene::camera::{Camera, LARGE_BODY_M};
use crate::scene::ui::theme::Theme;
use crate::sim::round::globe::Globe;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen, placed};

/// The stars repeat after this many logical pixels.
const STAR_FIELD: Point = point(1_900.0, 1_100.0);

const DUSTY_AIR: Color = Color::hex(0x2c150e);
const SMOG: Color = Color::hex(0x2e1c09);
/// Air denser than this, in kg/m³, is Titan's.
const THICK: f64 = 2.0;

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
        lerp(height(x.floor()), height(x.floor() + 1.0), x - x.floor())
    };
    0.62 * octave(x, layer) + 0.26 * octave(x * 3.0, layer + 10) + 0.12 * octave(x * 9.0, layer + 20)
}

fn band(page: Point, top: f64, bottom: f64) -> [Point; 4] {
    [point(0.0, top), point(page.x, top), point(page.x, bottom), point(0.0, bottom)]
}

fn glow_over(canvas: &mut Canvas, horizon: f64, haze: Color, theme: &Theme) {
    if !theme.paper {
        let [a, b, c, d] = band(canvas.size(), horizon - 0.5 * canvas.size().y, horizon);
        canvas.shade(&[(a, theme.space), (b, theme.space), (c, haze), (d, haze)]);
    }
}

/// Under a turned camera the sky is drawn upright, and then turned and enlarged until it covers the page.
pub fn draw(canvas: &mut Canvas, scenery: &Scenery, camera: &Camera, theme: &Theme) {
    if camera.roll == 0.0 {
        return draw_upright(canvas, scenery, camera, theme);
    }
    let page = canvas.size();
    let cover = (camera.bounds(page).size() / camera.view(page).size()).max_element();
    let upright = Camera { height_m: camera.height_m * cover, roll: 0.0, ..*camera };
    let turn = camera.page_from_world(page) * upright.page_from_world(page).inverse();
    canvas.with(turn, |canvas| draw_upright(canvas, scenery, &upright, theme));
}

fn draw_upright(canvas: &mut Canvas, scenery: &Scenery, camera: &Camera, theme: &Theme) {
    let page = canvas.size();
    let length = scenery.extent.size().max_element();
    let horizon = camera.on_page(point(0.0, scenery.horizon), page).y.clamp(-page.y, 3.0 * page.y);
    let haze = match scenery.air {
        _ if theme.paper => theme.haze,
        THICK.. => SMOG,
        0.0 => theme.haze,
        _ => DUSTY_AIR,
    };
    glow_over(canvas, horizon, haze, theme);
    stars(canvas, camera.centre / length * point(-26.0, 26.0), 0.0, theme);
    let planet = page * point(0.25, 0.42)
        + ((camera.centre - scenery.extent.centre()) / length).clamp_length_max(2.0) * point(-9.0, 9.0);
    match scenery.air {
        0.0 => canvas.with(placed(planet, 27.0, -20.0), |canvas| earth(canvas, theme)),
        THICK.. => canvas
            .with(placed(planet + page * point(0.47, -0.14), 40.0, 16.0), |canvas| saturn(canvas, theme)),
        _ => {}
    }
    ridges(canvas, camera, [horizon, length], haze, theme);
}

/// The stars turn as the camera does. Close to a large body, the sky is that of flat ground.
pub fn draw_round<'a>(
    canvas: &mut Canvas,
    globes: impl Iterator<Item = (&'a Globe, Point)>,
    camera: &Camera,
    theme: &Theme,
) {
    let page = canvas.size();
    let height = |(globe, centre): &(&Globe, Point)| camera.centre.distance(*centre) - globe.radius;
    let nearest = globes.min_by(|a, b| height(a).total_cmp(&height(b)));
    let Some((globe, centre)) = nearest.filter(|(globe, _)| globe.radius > LARGE_BODY_M) else {
        return stars(canvas, camera.centre * point(-0.12, 0.12), camera.roll, theme);
    };
    let under = bearing(camera.centre - centre);
    // A mean over some way keeps the far hills from riding over every boulder.
    let level = (-8..=8)
        .map(|step| globe.surface(under + (f64::from(step) * 40.0 / globe.radius).to_degrees()).length());
    let horizon = camera
        .on_page(centre + heading(under) * level.sum::<f64>() / 17.0, page)
        .y
        .clamp(-page.y, 3.0 * page.y);
    let closeness = (1.0 - smoothstep((camera.height_m - 1_200.0) / 2_500.0))
        * smoothstep(2.0 - normal_degrees(under - camera.roll).abs() / 2.0);
    canvas.faded(closeness, |canvas| glow_over(canvas, horizon, theme.haze, theme));
    stars(canvas, Point::ZERO, camera.roll, theme);
    canvas.with(placed(page / 2.0, 1.0, camera.roll), |canvas| {
        canvas.with(placed(page.y * point(-0.36, -0.33), 20.0, -20.0), |canvas| earth(canvas, theme))
    });
    let along = Camera { centre: point(under.to_radians() * globe.radius, 0.0), ..*camera };
    canvas.faded(closeness, |canvas| ridges(canvas, &along, [horizon, 700.0], theme.haze, theme));
}

/// They stand on a height of the page, and suit a flight of some length.
fn ridges(canvas: &mut Canvas, camera: &Camera, [horizon, length]: [f64; 2], haze: Color, theme: &Theme) {
    let page = canvas.size();
    let line = if haze == theme.haze { theme.ridge } else { haze.toward(theme.flame, 0.16) };
    // Each ridge stands further off, so it slides and grows less than the ground does.
    let ridges = [(0, 1.3, 0.3, 0.62), (1, 0.6, 0.13, 0.95)].map(|(layer, depth, tallness, brightness)| {
        let scale = 1.0 / (1.0 / camera.scale(page) + depth * length / 700.0);
        (layer, scale, tallness, brightness, horizon + 0.2 * tallness * length * scale)
    });
    // The far one is filled only down to where the near one hides it, since every pixel counts without a GPU.
    for ((layer, scale, tallness, brightness, foot), bottom) in ridges.into_iter().zip([ridges[1].4, page.y])
    {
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
        let shade = theme.space.toward(haze, 1.25 - 0.7 * brightness);
        for pair in crests.windows(2) {
            canvas.fill(&[pair[0], pair[1], pair[1].with_y(foot), pair[0].with_y(foot)], shade);
        }
        canvas.fill(&band(page, foot, bottom.max(foot)), shade);
        canvas.path(crests, Pen::new(line.faded(brightness), 1.0));
    }
}

fn stars(canvas: &mut Canvas, drift: Point, roll: f64, theme: &Theme) {
    let page = canvas.size();
    let cover = if roll == 0.0 { page } else { Point::splat(page.length()) };
    // An odd number of fields, so that the middle one stays where it is as more are needed.
    let reach = ((cover / STAR_FIELD - 1.0) / 2.0).ceil().min(Point::splat(2.0)).as_ivec2();
    canvas.with(placed(page / 2.0, 1.0, roll), |canvas| {
        for &(place, magnitude) in STARS.iter().filter(|_| !theme.paper) {
            let at = (place + drift * (0.5 + magnitude)).rem_euclid(STAR_FIELD) - STAR_FIELD / 2.0;
            let pen = Pen::new(theme.edge.faded(0.3 + 0.65 * magnitude), 1.0 + 0.9 * magnitude);
            for (x, y) in (-reach.x..=reach.x).flat_map(|x| (-reach.y..=reach.y).map(move |y| (x, y))) {
                canvas.dot(at + point(x.into(), y.into()) * STAR_FIELD, pen);
            }
        }
    });
}

/// It has unit radius, with y down, and is dim through the haze.
fn saturn(canvas: &mut Canvas, theme: &Theme) {
    let pen = |brightness: f64| Pen::new(theme.flame.faded(brightness), 0.9);
    let rings = |canvas: &mut Canvas, angles: [f64; 2]| {
        for (radius, brightness) in [(1.35, 0.16), (1.6, 0.3), (1.9, 0.26), (2.05, 0.2), (2.25, 0.24)] {
            let ring = canvas.arc_points(Point::ZERO, radius, angles);
            canvas.path(ring.into_iter().map(|at| at * point(1.0, 0.17)), pen(brightness));
        }
    };
    rings(canvas, [PI, TAU]);
    canvas.disc(Point::ZERO, 1.0, theme.space.toward(theme.flame, 0.05));
    canvas.circle(Point::ZERO, 1.0, pen(0.33));
    for height in [-0.7, -0.45, -0.2, 0.55, 0.78f64] {
        let belt = canvas.arc_points(Point::ZERO, (1.0 - height * height).sqrt(), [0.0, PI]);
        canvas.path(belt.into_iter().map(|at| point(at.x, height + 0.12 * at.y)), pen(0.15));
    }
    rings(canvas, [0.0, PI]);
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
