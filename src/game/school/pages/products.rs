//! The dot and cross products, and the questions that they answer.

use super::vectors::{given, way_to_pad};
use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::{Board, pair};
use crate::game::school::demo_flight::Shot;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, nearest_on_segment, point};
use crate::math::vectors::{
    bearing, crossings_above, heading, is_inside, projected, reflected, signed_degrees, within_cone,
};
use crate::snapshot::flight::Moment;
use crate::strokes::{Pen, placed};

const ORIGIN: Point = Point::ZERO;
/// Long enough to cross the board.
const FAR: f64 = 20.0;

pub fn steps() -> Result<Vec<Step>> {
    Ok(vec![
        Step::new(
            "Dot: how much along",
            "The dot product is ax × bx + ay × by. It is positive when two arrows agree, zero at a right \
             angle and negative when they oppose.\nDivided by the length of b, it is the shadow that a casts \
             on b: its projection.",
            dot,
        ),
        Step::new(
            "Cross: left or right",
            "The cross product is ax × by - ay × bx. Its size is the shaded area, and its sign says on which \
             side of a you will find b.\nDot and cross together give the angle to turn. In this game, \
             clockwise is positive.",
            cross,
        ),
        Step::new(
            "A cone of sight",
            "An eye sees what is near enough, and at a small enough angle from the way that it faces. That \
             is one length and one angle: two comparisons for each thing that it might see.",
            cone,
        ),
        Step::new(
            "Reflection",
            "The normal sticks straight out of a surface. Project a velocity onto it, take that part away \
             twice, and you have the bounce. The part along the surface is untouched, and so is the speed.",
            bounce,
        ),
        Step::new(
            "The nearest point",
            "Project a point onto the line through a segment, and you have the nearest place on that line. \
             If it falls past an end, the end is nearest instead.",
            nearest,
        ),
        Step::new(
            "Inside or outside",
            "Send a ray straight up and count the edges that it crosses. Each one takes it in or out, and it \
             ends outside, so an odd count means that it began inside. This works for any polygon, however \
             bent.",
            inside,
        ),
        Step::in_flight(
            "The ground is a chain of segments. Contact is tested with a cross product: has a foot changed \
             sides? Here are the nearest rock, the part of the velocity that is toward it, and the turn from \
             the craft's course to the pad.",
            Shot::Wide(1.0),
            in_flight,
        )?,
    ])
}

fn side(cross: f64) -> &'static str {
    // Tenths are not exact in binary, so vectors that are in line may leave a crumb.
    match cross {
        ..-1e-9 => "to the right",
        1e-9.. => "to the left",
        _ => "in line",
    }
}

fn whole_line(board: &mut Board, through: Point, along: Point) {
    let reach = FAR * along.normalize_or_zero();
    board.dashed(through - reach, through + reach, board.ink.guide.faded(0.8));
}

fn dot(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let (a, b) = (given(board, "a", (2.0, 4.0), ink.first), given(board, "b", (6.0, 2.0), ink.second));
    let shadow = projected(a, b);
    whole_line(board, ORIGIN, b);
    board.dashed(a, shadow, ink.first);
    board.draw(|canvas| {
        canvas.fill(&[ORIGIN, a, shadow], ink.first.faded(0.006));
        canvas.line(ORIGIN, shadow, Pen::new(ink.result, 4.5));
    });
    board.label(shadow / 2.0, shadow - a, "projection", ink.result);
    board.measure("a · b", a.dot(b), 2, "", ink.result);
    board.measure("length of b", b.length(), 2, "", ink.second);
    board.measure("a along b", a.dot(b.normalize_or_zero()), 2, "", ink.result);
    board.read("projection", pair(shadow, 2), ink.result);
}

fn cross(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let (a, b) = (given(board, "a", (-1.0, 3.0), ink.first), given(board, "b", (4.0, 1.0), ink.second));
    whole_line(board, ORIGIN, a);
    board.draw(|canvas| canvas.fill(&[ORIGIN, a, a + b, b], ink.other.faded(0.025)));
    board.dashed(a, a + b, ink.other);
    board.dashed(b, a + b, ink.other);
    board.angle(ORIGIN, [a, b], 1.2, ink.result);
    for (name, away) in [("left", a.perp()), ("right", -a.perp())] {
        board.label((away * 0.2 - a).normalize_or_zero() * 3.0, away, name, ink.guide);
    }
    board.measure("a × b", a.perp_dot(b), 2, "", ink.other);
    board.read("b is", side(a.perp_dot(b)), ink.second);
    board.measure("a · b", a.dot(b), 2, "", ink.guide);
    board.measure("turn from a to b", signed_degrees(a, b), 1, "°", ink.result);
}

fn cone(board: &mut Board) {
    board.centre_on(point(3.0, 3.0));
    let ink = board.ink;
    let target = board.pin("target", (5.0, 4.0), ink.second);
    let facing = board.pin("facing", (2.0, 2.0), ink.first);
    let half_angle = board.dial("half angle", 25.0, Scale::new([0.0, 180.0], 5.0, "°"));
    let range = board.dial("range", 8.0, Scale::new([0.0, 10.0], 0.5, ""));
    let sees = |at: Point| within_cone(at, facing, half_angle, range);
    let faint = board.theme.faint;
    board.draw(|canvas| {
        for at in (-9..=21).flat_map(|x| (-5..=17).map(move |y| point(x.into(), y.into()) / 2.0)) {
            canvas.dot(at, if sees(at) { Pen::new(ink.first, 3.0) } else { Pen::new(faint, 2.0) });
        }
        let rim = |step: i32| range * heading(bearing(facing) + half_angle * f64::from(step) / 40.0);
        if facing != Point::ZERO {
            canvas.path(
                [ORIGIN].into_iter().chain((-40..=40).map(rim)).chain([ORIGIN]),
                Pen::new(ink.first.faded(0.7), 1.2),
            );
        }
    });
    let color = if sees(target) { ink.result } else { ink.guide };
    board.dashed(ORIGIN, target, color);
    board.lander(placed(target, 0.6, 0.0), color);
    board.arrow(ORIGIN, facing, "", ink.first);
    board.spot(ORIGIN, "", ink.first);
    board.label(ORIGIN, -facing, "eye", ink.first);
    board.measure("distance", target.length(), 2, "", ink.second);
    board.measure("angle", signed_degrees(facing, target), 1, "°", ink.second);
    board.read("the target is", if sees(target) { "seen" } else { "hidden" }, color);
}

fn bounce(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let from = board.pin("comes from", (-5.0, 3.0), ink.first);
    let (velocity, normal) = (-from, given(board, "normal", (0.0, 2.5), ink.second));
    let (after, outward, edge) = (reflected(velocity, normal), normal.normalize_or_zero(), board.theme.edge);
    board.draw(|canvas| {
        for (depth, brightness) in [(0.0, 1.0), (0.15, 0.35), (0.36, 0.24), (0.66, 0.16)] {
            let [left, right] = [-7.0, 7.0].map(|end| outward.perp() * end - outward * depth);
            canvas.line(left, right, Pen::new(edge.faded(brightness), 1.5));
        }
    });
    board.dashed(ORIGIN, velocity, ink.first);
    board.dashed(velocity, after, ink.second);
    board.arrow(from, velocity, "", ink.first);
    board.label(from, from, "before", ink.first);
    board.arrow(ORIGIN, after, "after", ink.result);
    board.read("velocity before", pair(velocity, 2), ink.first);
    board.read("part along the normal", pair(projected(velocity, normal), 2), ink.second);
    board.read("velocity after", pair(after, 2), ink.result);
    board.read("speeds", format!("{:.2} and {:.2}", velocity.length(), after.length()), ink.guide);
}

fn nearest(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let at = board.pin("point", (-1.0, 3.0), ink.first);
    let (a, b) =
        (board.pin("one end", (-4.0, -3.0), ink.second), board.pin("other end", (4.0, 1.0), ink.second));
    let near = nearest_on_segment(at, a, b);
    whole_line(board, a, b - a);
    board.dashed(at, a + projected(at - a, b - a), ink.guide);
    board.draw(|canvas| {
        canvas.circle(at, at.distance(near), Pen::new(ink.first.faded(0.35), 1.0));
        canvas.line(a, b, Pen::new(ink.second, 2.6));
    });
    board.line(at, near, ink.result);
    board.spot(near, "", ink.result);
    board.label(near, near - at, "nearest", ink.result);
    board.read("nearest", pair(near, 2), ink.result);
    board.measure("distance", at.distance(near), 2, "", ink.result);
}

fn inside(board: &mut Board) {
    const CORNERS: [(&str, (f64, f64)); 5] = [
        ("corner 1", (-5.0, -4.0)),
        ("corner 2", (5.5, -3.0)),
        ("corner 3", (-2.0, 0.5)),
        ("corner 4", (4.5, 3.5)),
        ("corner 5", (-4.5, 4.0)),
    ];
    let ink = board.ink;
    board.grid();
    let at = board.pin("point", (0.5, -2.0), ink.first);
    let polygon = CORNERS.map(|(name, start)| board.pin(name, start, ink.second));
    board.draw(|canvas| {
        let samples = (-30..30).flat_map(|x| (-22..22).map(move |y| (point(x.into(), y.into()) + 0.5) / 4.0));
        samples
            .filter(|&at| is_inside(at, &polygon))
            .for_each(|at| canvas.dot(at, Pen::new(ink.second.faded(0.4), 1.6)));
        canvas.outline(&polygon, Pen::new(ink.second, 2.0));
    });
    board.line(at, at + FAR * Point::Y, ink.first);
    let mut crossings: Vec<Point> = crossings_above(at, &polygon).collect();
    crossings.sort_by(|a, b| a.y.total_cmp(&b.y));
    (1..).zip(&crossings).for_each(|(count, &at)| board.spot(at, &format!("{count}"), ink.result));
    board.read("edges crossed", crossings.len(), ink.result);
    board.read("the point is", if is_inside(at, &polygon) { "inside" } else { "outside" }, ink.first);
}

fn in_flight(board: &mut Board, moment: &Moment) {
    /// Velocities are drawn as the way covered in this time.
    const AHEAD_S: f64 = 2.5;
    let (at, velocity, ink) = (moment.craft.position(), moment.craft.velocity(), board.ink);
    let Some(ground) = moment.scenery.ground() else { return };
    let (rock, segment) = ground.nearest(at);
    let ((a, b), to_pad) = (ground.segment(segment), way_to_pad(moment));
    board.draw(|canvas| canvas.line(a, b, Pen::new(ink.second, 3.0)));
    board.dashed(at, rock, ink.second);
    board.spot(rock, "", ink.second);
    board.label(rock, rock - at + (at - rock).perp(), "nearest", ink.second);
    board.dashed(at, at + to_pad, ink.other);
    board.angle(at, [velocity, to_pad], 56.0 / board.unit(), ink.other);
    board.arrow(at, velocity * AHEAD_S, "velocity", ink.first);
    board.arrow(at, projected(velocity, rock - at) * AHEAD_S, "", ink.result);
    board.measure("nearest ground", at.distance(rock), 1, " m", ink.second);
    board.measure("closing on it at", velocity.dot((rock - at).normalize_or_zero()), 2, " m/s", ink.result);
    board.read("the pad is", side(velocity.perp_dot(to_pad)), ink.other);
    board.measure("by", signed_degrees(velocity, to_pad).abs(), 1, "°", ink.other);
}
