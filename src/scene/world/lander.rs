//! The lunar module, built from parts on the matrix stack. Coordinates are metres around its position.

use glam::DAffine2;

use super::sky::decoration;
use crate::math::geometry::{Point, point};
use crate::scene::ui::theme::Theme;
use crate::sim::craft::shape::LEG_M;
use crate::sim::craft::tick::Craft;
use crate::sim::world::World;
use crate::strokes::{Canvas, Color, Pen, placed};

/// Far out, the craft is drawn larger than life, at this many logical pixels to a metre.
const LEAST_SCALE: f64 = 9.5;
pub const NOZZLE: Point = point(0.0, -1.08);
const LONGEST_FLAME_M: f64 = 4.2;

type Shape = &'static [(f64, f64)];

/// Closed shapes hide what is behind them, and details are left out when the craft is small.
pub struct Part {
    pub name: &'static str,
    pub bodies: &'static [Shape],
    pub struts: &'static [Shape],
    pub details: &'static [Shape],
}

const DESCENT_STAGE: Part = Part {
    name: "hull",
    bodies: &[&[(-1.0, -0.5), (-0.86, -0.66), (0.86, -0.66), (1.0, -0.5), (1.0, 0.02), (-1.0, 0.02)]],
    struts: &[],
    details: &[
        &[(-0.42, 0.02), (-0.42, -0.66)],
        &[(0.42, 0.02), (0.42, -0.66)],
        &[(-0.14, 0.02), (-0.14, -0.5), (0.14, -0.5), (0.14, 0.02)],
        &[(-0.14, -0.16), (0.14, -0.16)],
        &[(-0.14, -0.33), (0.14, -0.33)],
    ],
};
const CABIN: Part = Part {
    name: "cabin",
    bodies: &[&[
        (-0.5, 0.0),
        (0.5, 0.0),
        (0.74, 0.26),
        (0.74, 0.7),
        (0.36, 1.06),
        (-0.36, 1.06),
        (-0.74, 0.7),
        (-0.74, 0.26),
    ]],
    struts: &[
        &[(0.14, 0.8), (0.5, 0.72), (0.2, 0.48), (0.14, 0.8)],
        &[(-0.14, 0.8), (-0.5, 0.72), (-0.2, 0.48), (-0.14, 0.8)],
    ],
    details: &[
        &[(-0.17, 0.0), (-0.17, 0.32), (0.17, 0.32), (0.17, 0.0)],
        &[(-0.18, 1.06), (-0.18, 1.17), (0.18, 1.17), (0.18, 1.06)],
        &[(0.5, 0.93), (0.7, 1.2)],
        &[(0.57, 1.33), (0.7, 1.2), (0.86, 1.14)],
    ],
};
const ENGINE: Part = Part {
    name: "engine",
    bodies: &[&[(-0.17, 0.0), (0.17, 0.0), (0.34, -0.42), (-0.34, -0.42)]],
    struts: &[],
    details: &[],
};
/// The right one, from its hip. Its foot ends where the physics has it.
const LEG: Part = Part {
    name: "leg",
    bodies: &[],
    struts: &[
        &[(0.0, 0.0), (0.24, -0.22), (0.5, -1.42)],
        &[(0.0, -0.48), (0.39, -0.9)],
        &[(0.27, -1.41), (0.34, -1.5), (0.66, -1.5), (0.73, -1.41), (0.27, -1.41)],
    ],
    details: &[&[(0.24, -0.22), (0.0, -0.48)], &[(-0.2, -0.66), (0.39, -0.9)]],
};
const THRUSTER: Part = Part {
    name: "thruster",
    bodies: &[],
    struts: &[],
    details: &[&[(0.0, 0.0), (0.24, 0.0)], &[(0.15, -0.14), (0.15, 0.14)]],
};
const THRUSTER_AT: Point = point(0.74, 0.5);

/// Each part with its place on the craft. Those on the left are the right ones in a mirror.
pub fn parts() -> [(DAffine2, &'static Part); 7] {
    let (at, mirror) = (DAffine2::from_translation, DAffine2::from_scale(point(-1.0, 1.0)));
    let hip = at(point(LEG_M - 0.5, 0.0));
    [
        (at(point(0.0, -0.66)), &ENGINE),
        (hip, &LEG),
        (mirror * hip, &LEG),
        (DAffine2::IDENTITY, &DESCENT_STAGE),
        (at(point(0.0, 0.02)), &CABIN),
        (at(THRUSTER_AT), &THRUSTER),
        (mirror * at(THRUSTER_AT), &THRUSTER),
    ]
}

impl Part {
    /// Without a colour to fill it with, it is see-through.
    pub fn draw(&self, canvas: &mut Canvas, pen: Pen, fill: Option<Color>) {
        for body in self.bodies {
            fill.into_iter().for_each(|fill| canvas.fill(body, fill));
            canvas.outline(body, pen);
        }
        self.struts
            .iter()
            .for_each(|strut| canvas.path(strut.iter().copied(), Pen::new(pen.color, pen.width * 0.85)));
        let detail = (canvas.magnification() / 5.0 - 1.9).min(1.0);
        if detail > 0.0 {
            self.details.iter().for_each(|line| {
                canvas.path(line.iter().copied(), Pen::new(pen.color.faded(0.62 * detail), pen.width * 0.7))
            });
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = [Point; 2]> {
        let closing = self.bodies.iter().map(|body| [body[body.len() - 1], body[0]]);
        let lines = self
            .bodies
            .iter()
            .chain(self.struts)
            .chain(self.details)
            .flat_map(|line| line.array_windows().copied());
        lines.chain(closing).map(|ends| ends.map(Point::from))
    }
}

/// How many times its true size the craft is drawn, on a canvas that is in the world's coordinates.
pub fn enlargement(canvas: &Canvas) -> f64 {
    (LEAST_SCALE / canvas.magnification()).max(1.0)
}

/// How far the craft reaches to each side on the page, at so many logical pixels to a metre.
pub fn reach_px(scale: f64) -> f64 {
    1.9 * scale.max(LEAST_SCALE)
}

pub fn world_from_craft(craft: &Craft<f64>, enlargement: f64) -> DAffine2 {
    placed(craft.position(), enlargement, craft.angle)
}

/// An enlarged craft is raised, as far as `clearance_m` makes necessary, so that it never seems to sink
/// into the ground.
pub fn raised(craft: &Craft<f64>, enlargement: f64, up: Point, clearance_m: f64) -> Craft<f64> {
    craft
        .moved(craft.position() + up * (LEG_M * (enlargement - 1.0) - clearance_m).max(0.0), craft.velocity())
}

/// Draws the craft at a share of the usual enlargement. Given a world, its flame turns aside at the ground.
pub fn draw(
    canvas: &mut Canvas,
    world: Option<&World>,
    craft: &Craft<f64>,
    share: f64,
    color: Color,
    theme: &Theme,
) {
    let size = (share * enlargement(canvas)).max(1.0);
    draw_sized(canvas, world, &raised(craft, size, canvas.up(), 0.0), size, color, theme);
}

/// How far the flame can reach from the nozzle before it meets rock, in the craft's own metres.
fn flame_room(world: &World, craft: &Craft<f64>, enlargement: f64) -> Option<f64> {
    let reach = LONGEST_FLAME_M - NOZZLE.y;
    let tip = world_from_craft(craft, enlargement).transform_point2(point(0.0, -reach));
    world.first_hit(craft.position(), tip).map(|fraction| (fraction * reach + NOZZLE.y).max(0.0))
}

/// Like `draw`, at a given enlargement and exactly where the craft is.
pub fn draw_sized(
    canvas: &mut Canvas,
    world: Option<&World>,
    craft: &Craft<f64>,
    enlargement: f64,
    color: Color,
    theme: &Theme,
) {
    let room = world.and_then(|world| flame_room(world, craft, enlargement)).unwrap_or(LONGEST_FLAME_M);
    canvas.with(world_from_craft(craft, enlargement), |canvas| {
        canvas.faded(color.alpha.into(), |canvas| {
            canvas.with(DAffine2::from_translation(NOZZLE), |canvas| flame(canvas, craft, room, theme));
            puffs(canvas, craft, theme);
        });
        let pen = Pen::new(color, (0.7 + canvas.magnification() / 22.0).min(1.7));
        for (craft_from_part, part) in parts() {
            canvas.with(craft_from_part, |canvas| {
                part.draw(canvas, pen, (color.alpha >= 1.0).then_some(theme.space))
            });
        }
    });
}

/// What there is no room for spreads to both sides along the ground.
fn flame(canvas: &mut Canvas, craft: &Craft<f64>, room: f64, theme: &Theme) {
    if craft.thrust <= 0.005 {
        return;
    }
    let mut flicker = decoration(1, (craft.ticks / 2.0) as u64);
    let length = (0.5 + 3.1 * craft.thrust) * flicker.range(0.86, 1.12);
    let layers = [
        (1.0, 0.4, theme.flame.toward(theme.crashed, 0.75)),
        (0.68, 0.27, theme.flame.faded(1.2)),
        (0.38, 0.14, theme.hero.faded(1.35)),
    ];
    for (reach, half_width, color) in layers {
        let (tip, belly) = (point(flicker.range(-0.09, 0.09), -length * reach), -length * reach * 0.27);
        let (pen, spill) = (Pen::new(color, 1.3), length * reach - room);
        let mut right = vec![point(0.75 * half_width, 0.0)];
        if spill > 0.0 {
            let waist = half_width * (2.0 * spill / (length * reach)).min(1.0);
            let depth = (0.12 * spill).min(0.6 * room);
            right.extend((-belly < room - depth).then_some(point(half_width, belly)));
            right.push(point(waist, depth - room));
            for side in [point(1.0, 1.0), point(-1.0, 1.0)] {
                let tongue = [
                    point(waist, depth - room),
                    point(waist + 0.7 * spill, 0.7 * depth - room),
                    point(0.0, -room),
                ];
                canvas.fill(&tongue.map(|at| at * side), color.faded(0.1));
                canvas.path(tongue.map(|at| at * side), pen);
                canvas.path(right.iter().map(|&at| at * side), pen);
            }
            continue;
        }
        right.push(point(half_width, belly));
        let left = right.iter().map(|at| point(-at.x, at.y));
        let outline: Vec<Point> = left.chain([tip]).chain(right.iter().rev().copied()).collect();
        canvas.fill(&outline, color.faded(0.1));
        canvas.path(outline, pen);
    }
}

/// To turn clockwise the right thruster blows up and the left one down. To move right, the left one blows out.
fn puffs(canvas: &mut Canvas, craft: &Craft<f64>, theme: &Theme) {
    let mut flicker = decoration(2, craft.ticks as u64);
    for side in [-1.0, 1.0] {
        let from = (THRUSTER_AT + point(0.15, 0.0)) * point(side, 1.0);
        for blow in [point(0.0, side * craft.torque), point(side * (-side * craft.side_thrust).max(0.0), 0.0)]
        {
            if blow.length() > 0.05 {
                for spread in [-0.25, 0.0, 0.25] {
                    let ray =
                        (blow + blow.perp() * spread) * flicker.range(0.6, 1.1) + blow.normalize() * 0.25;
                    canvas.line(
                        from + blow.normalize() * 0.2,
                        from + ray,
                        Pen::new(theme.text.faded(0.85), 1.0),
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::{Rect, distance_to_segment};
    use crate::sim::craft::shape::FEET;

    #[test]
    fn the_drawn_feet_are_where_the_physics_has_them() {
        let lines: Vec<[Point; 2]> = parts()
            .iter()
            .flat_map(|(place, part)| part.segments().map(|ends| ends.map(|at| place.transform_point2(at))))
            .collect();
        assert!(FEET.iter().all(|&foot| lines.iter().any(|&[a, b]| distance_to_segment(foot, a, b) < 1e-9)));
        assert_eq!(Rect::around(lines.into_iter().flatten()).min.y, -LEG_M);
    }

    #[test]
    fn no_flame_is_drawn_under_the_ground() {
        let text = "terrain = { points = [[-300, 0], [300, 0]], pads = [{ x = 0 }] }";
        let world = crate::store::scenario::parse("flat", text).unwrap().showcase(0).unwrap().world();
        for (height, size) in [(0.0, 1.0), (1.0, 1.0), (2.5, 1.0), (0.0, 4.0)] {
            let craft = Craft { y: LEG_M * size + height, thrust: 1.0, ..Craft::default() }.turned_to(0.0);
            let mut canvas = Theme::DARK.canvas(point(100.0, 100.0));
            draw_sized(&mut canvas, Some(&world), &craft, size, Theme::DARK.hero, &Theme::DARK);
            let lowest = canvas.finish().lines.iter().map(|line| line.to[1]).fold(f32::MAX, f32::min);
            assert!(lowest.abs() < 1e-3, "{height} m up, it reaches {lowest} m");
        }
    }

    #[test]
    fn the_drawn_craft_points_the_way_that_it_thrusts() {
        let craft = Craft::default().turned_to(30.0);
        assert!(
            world_from_craft(&craft, 1.0)
                .transform_point2(Point::Y)
                .abs_diff_eq(point(craft.sin, craft.cos), 1e-6)
        );
    }
}
