//! The ground: a bright edge over dark rock with strata in it, and its pads.

use super::globe;
use super::globe::Sight;
use super::mission;
use super::sky;
use super::sky::skyline;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::Theme;
use crate::sim::terrain::ground::{Ground, Pad};
use crate::sim::world::World;
use crate::snapshot::scenery::{Scenery, Slab};
use crate::strokes::{Canvas, Color, Pen};

/// Depths in logical pixels, with their brightness.
pub(super) const STRATA: [(f64, f64); 4] = [(6.0, 0.3), (15.0, 0.21), (29.0, 0.15), (50.0, 0.11)];
pub(super) const LIT_DEPTH_PX: f64 = 130.0;

/// Draws the sky, the ground and all that is on it as a flight begins, then `subject` in the world's coordinates.
pub fn draw_world(
    canvas: &mut Canvas,
    scenery: &Scenery,
    camera: &Camera,
    theme: &Theme,
    subject: impl FnOnce(&mut Canvas),
) {
    draw_world_at(canvas, scenery, &scenery.world, camera, theme, |canvas| {
        mission::draw_at_start(canvas, scenery, theme);
        subject(canvas);
        mission::label_pads(canvas, scenery, &scenery.layout.at_start, &[], theme);
    });
}

/// Only the sky and the ground, with the scenery's world as it is at some instant.
pub fn draw_world_at(
    canvas: &mut Canvas,
    scenery: &Scenery,
    world: &World,
    camera: &Camera,
    theme: &Theme,
    subject: impl FnOnce(&mut Canvas),
) {
    let page = canvas.size();
    match scenery.ground() {
        _ if theme.plain => {}
        Some(_) => sky::draw(canvas, scenery, camera, theme),
        None => sky::draw_round(
            canvas,
            world.globes().iter().zip(world.bodies().iter().map(|body| body.at)),
            camera,
            theme,
        ),
    }
    canvas.with(camera.page_from_world(page), |canvas| {
        if let Some(ground) = scenery.ground() {
            rock(canvas, scenery, ground, camera.bounds(page), theme);
        }
        edges(canvas, scenery, world, camera, true, theme);
        subject(canvas);
    });
}

/// Draws the bright line of the ground and its pads, in the world's coordinates. Bodies are filled if `solid`.
pub fn edges(
    canvas: &mut Canvas,
    scenery: &Scenery,
    world: &World,
    camera: &Camera,
    solid: bool,
    theme: &Theme,
) {
    let view = camera.view(canvas.size());
    if let Some(ground) = scenery.ground() {
        let line = &scenery.outline(ground, 0.4 / canvas.magnification()).line;
        line.segments_in(camera.bounds(canvas.size()).grown(0.05 * view.size().y), |_, a, b| {
            canvas.line(a, b, Pen::new(theme.edge, 1.5))
        });
        ground.pads().iter().for_each(|pad| self::pad(canvas, pad, theme));
    }
    let sight = Sight { centre: camera.centre, radius: 0.52 * view.size().length() };
    for (globe, body) in world.globes().iter().zip(world.bodies()) {
        globe::draw(canvas, globe, body.at, sight, solid, theme);
    }
}

/// The colour of rock far under the surface.
pub(super) fn deep(theme: &Theme) -> Color {
    theme.space.toward(theme.rock, 0.5)
}

pub(super) fn stratum(brightness: f64, theme: &Theme) -> Pen {
    Pen::new(theme.edge.toward(theme.off_pad, if theme.paper { 0.0 } else { 0.3 }).faded(brightness), 0.9)
}

/// Past its ends, where a craft is lost, the ground goes on as dim scenery.
fn beyond(scenery: &Scenery, ground: &Ground, view: Rect) -> Vec<Slab> {
    let (points, length) = (ground.points(), scenery.extent.size().max_element());
    let step = (length / 45.0).max(view.size().x / 300.0);
    let mut slabs = Vec::new();
    for (end, direction, layer) in [(points[0], -1.0, 3), (points[points.len() - 1], 1.0, 4)] {
        let at = |index: u64| {
            let away = index as f64 * step;
            end + point(
                direction * away,
                0.06 * length * (skyline(away / length * 5.0, layer) - skyline(0.0, layer)),
            )
        };
        let [near, far] = [view.min.x, view.max.x].map(|x| (x - end.x) * direction / step);
        for index in near.min(far) as u64..near.max(far).ceil() as u64 {
            slabs.push(Slab { top: [at(index), at(index + 1)], bottom: None });
        }
    }
    slabs
}

pub fn rock(canvas: &mut Canvas, scenery: &Scenery, ground: &Ground, view: Rect, theme: &Theme) {
    let metres_per_pixel = 1.0 / canvas.magnification();
    let (outer, inner) = (
        if theme.plain { Vec::new() } else { beyond(scenery, ground, view) },
        scenery.outline(ground, 0.4 * metres_per_pixel).slabs_between(view.min.x, view.max.x),
    );
    let (lit_depth, deep) = (LIT_DEPTH_PX * metres_per_pixel, deep(theme));
    // Shading by depth would show seams wherever one layer of rock ends over another.
    let is_layered = ground.has_overhangs();
    let shade = |depth: f64| -> Color {
        theme.rock.toward(deep, if is_layered || theme.paper { 0.2 } else { depth / lit_depth })
    };
    for Slab { top, bottom } in inner.iter().chain(&outer) {
        let depths =
            [0, 1].map(|side| (top[side].y - bottom.map_or(view.min.y, |bottom| bottom[side])).max(0.0));
        let lit = depths.map(|depth| if bottom.is_some() { depth.min(lit_depth) } else { lit_depth });
        let corner = |side: usize, depth: f64| (top[side] - point(0.0, depth), shade(depth));
        canvas.shade(&[corner(0, 0.0), corner(1, 0.0), corner(1, lit[1]), corner(0, lit[0])]);
        if depths[0] > lit[0] || depths[1] > lit[1] {
            canvas.shade(&[
                corner(0, lit[0]),
                corner(1, lit[1]),
                corner(1, depths[1].max(lit[1])),
                corner(0, depths[0].max(lit[0])),
            ]);
        }
    }
    if theme.plain {
        return;
    }
    if is_layered {
        lining(canvas, &scenery.outline(ground, 0.4 * metres_per_pixel).line, view, theme);
    } else {
        for (slab, (depth_px, brightness)) in
            inner.iter().flat_map(|slab| STRATA.map(|stratum| (slab, stratum)))
        {
            let [a, b] = slab.top.map(|at| at - point(0.0, depth_px * metres_per_pixel));
            canvas.line(a, b, stratum(brightness, theme));
        }
    }
    outer
        .iter()
        .for_each(|slab| canvas.line(slab.top[0], slab.top[1], Pen::new(theme.edge.faded(0.36), 1.2)));
    let points = ground.points();
    for end in [points[0], points[points.len() - 1]] {
        canvas.dashed(
            end,
            end + point(0.0, 60.0 * metres_per_pixel),
            7.0,
            Pen::new(theme.astray.faded(0.6), 1.0),
        );
    }
}

/// Strata that follow walls and roofs too, so that a cave is plainly cut out of rock.
fn lining(canvas: &mut Canvas, line: &Ground, view: Rect, theme: &Theme) {
    let pixel = 1.0 / canvas.magnification();
    let inward = |segment: usize| -line.edge(segment).perp().normalize_or_zero();
    // Mitred, but not so far that a sharp corner throws a spike.
    let mitre = |segment: usize, neighbour: usize| {
        let middle = inward(segment).midpoint(inward(neighbour));
        middle / middle.length_squared().max(0.3)
    };
    line.segments_in(view.grown(60.0 * pixel), |segment, a, b| {
        let [before, after] = line.neighbours(segment);
        for (depth_px, brightness) in STRATA {
            let ends = [(a, before), (b, after)]
                .map(|(at, neighbour)| at + mitre(segment, neighbour) * depth_px * pixel);
            let is_deep =
                |at: &Point| line.nearest(*at).0.distance(*at) > 0.8 * depth_px * pixel && line.is_rock(*at);
            // At an end of the ground, a stratum lies on the very edge of the rock.
            if [1e-6, 1.0 - 1e-6].map(|along| ends[0].lerp(ends[1], along)).iter().all(is_deep) {
                canvas.line(ends[0], ends[1], stratum(brightness, theme));
            }
        }
    });
}

pub fn pad(canvas: &mut Canvas, pad: &Pad, theme: &Theme) {
    let pixel = 1.0 / canvas.magnification();
    let [left, right] = [-0.5, 0.5].map(|side| pad.centre + point(side * pad.width, 0.0));
    canvas.line(left, right, Pen::new(theme.landed.faded(1.15), 2.6));
    let post = point(0.0, (5.0 * pixel).max(0.7));
    for end in [left, right] {
        canvas.line(end, end + post, Pen::new(theme.landed.faded(0.7), 1.0));
        canvas.dot(end + post, Pen::new(theme.landed.faded(1.3), 3.0));
    }
    // Close in, the deck shows its girders.
    let bays = (pad.width / 2.0).round().clamp(2.0, 400.0);
    if pad.width / bays > 9.0 * pixel {
        let joint = |index: u32| -> Point {
            left + point(pad.width * f64::from(index) / (2.0 * bays), if index % 2 == 1 { -0.8 } else { 0.0 })
        };
        canvas.path((0..=2 * bays as u32).map(joint), Pen::new(theme.landed.faded(0.36), 1.0));
        canvas.line(joint(1), joint(2 * bays as u32 - 1), Pen::new(theme.landed.faded(0.36), 1.0));
    }
}
