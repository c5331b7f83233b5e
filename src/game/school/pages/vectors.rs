//! Vectors: adding them, measuring them and taking them apart.

use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::{Board, pair};
use crate::game::school::demo_flight::Shot;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, point};
use crate::math::vectors::{components, heading};
use crate::snapshot::flight::Moment;
use crate::strokes::{Color, Pen};

const ORIGIN: Point = Point::ZERO;
/// An acceleration of 1 m/s² is drawn this long.
const ACCELERATION_PX: f64 = 62.0;

pub fn steps() -> Result<Vec<Step>> {
    Ok(vec![
        Step::new(
            "Sum and difference",
            "A vector is an arrow: so far across, and so far up. To add two, lay them nose to tail, or just \
             add their numbers.\nThe difference a - b is the way from the tip of b to the tip of a.",
            sum,
        ),
        Step::new(
            "Length and direction",
            "Pythagoras gives a vector's length. Multiplying by a number stretches it, and a negative number \
             turns it round. Divide by its own length and only the direction is left: a unit vector.\nA \
             vector of no length has none.",
            length,
        ),
        Step::new(
            "Along any two axes",
            "Across and up are only a habit. Any vector is so much of one axis plus so much of another.\nNow \
             line the axes up. The amounts grow without limit, and once they are parallel nothing off their \
             line can be reached.",
            axes,
        ),
        Step::in_flight(
            "The engine's push and gravity's pull are added nose to tail, and the craft obeys only their \
             sum. The way to the pad is a difference: its position minus the craft's.",
            Shot::Wide(1.0),
            in_flight,
        )?,
    ])
}

/// A vector from the origin whose tip can be dragged.
pub fn given(board: &mut Board, name: &'static str, start: (f64, f64), color: Color) -> Point {
    let vector = board.pin(name, start, color);
    board.arrow(ORIGIN, vector, name, color);
    vector
}

fn sum(board: &mut Board) {
    let ink = board.ink;
    board.centre_on(point(1.0, 1.0));
    board.grid();
    let (a, b) = (given(board, "a", (5.0, 1.0), ink.first), given(board, "b", (-2.0, 4.0), ink.second));
    board.dashed(a, a + b, ink.second);
    board.dashed(b, a + b, ink.first);
    board.arrow(ORIGIN, a + b, "a + b", ink.result);
    board.arrow(b, a - b, "", ink.other);
    board.label(b + (a - b) * 0.72, (a - b).perp(), "a - b", ink.other);
    board.read("a + b", pair(a + b, 1), ink.result);
    board.read("a - b", pair(a - b, 1), ink.other);
}

fn length(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let v = given(board, "v", (4.0, 3.0), ink.first);
    let k = board.dial("k", -0.8, Scale::new([-2.0, 2.0], 0.1, ""));
    board.draw(|canvas| canvas.circle(ORIGIN, 1.0, Pen::new(ink.guide.faded(0.7), 1.0)));
    for (from, to, outward) in [(ORIGIN, v.with_y(0.0), point(0.0, -v.y)), (v.with_y(0.0), v, v.with_y(0.0))]
    {
        board.dashed(from, to, ink.first);
        board.label((from + to) / 2.0, outward, &format!("{:.1}", from.distance(to)), ink.guide);
    }
    board.arrow(ORIGIN, k * v, "k × v", ink.second);
    let unit = v.try_normalize();
    if let Some(unit) = unit {
        board.arrow(ORIGIN, unit, "", ink.result);
        board.label(unit, unit.perp(), "unit", ink.result);
    }
    board.measure("length of v", v.length(), 2, "", ink.first);
    board.read("k × v", pair(k * v, 2), ink.second);
    board.measure("length of k × v", (k * v).length(), 2, "", ink.second);
    board.read("unit vector", unit.map_or("none".to_owned(), |unit| pair(unit, 2)), ink.result);
}

fn axes(board: &mut Board) {
    let ink = board.ink;
    board.centre_on(point(2.0, 1.5));
    let v = board.pin("v", (5.5, 4.0), ink.result);
    let (a, b) = (board.pin("a", (2.0, 0.5), ink.first), board.pin("b", (1.0, 2.0), ink.second));
    board.lattice([a, b]);
    match components(v, [a, b]) {
        Some(amounts) => {
            for (from, to, color) in [(ORIGIN, a * amounts.x, ink.first), (a * amounts.x, v, ink.second)] {
                board.draw(|canvas| canvas.dashed(from, to, 10.0, Pen::new(color, 1.8)));
            }
            board.measure("amount of a", amounts.x, 2, "", ink.first);
            board.measure("amount of b", amounts.y, 2, "", ink.second);
        }
        None => {
            let reach = 20.0 * a.normalize_or(b.normalize_or_zero());
            board.dashed(-reach, reach, ink.other);
            board.read("the axes are parallel", "no one answer", ink.other);
        }
    }
    for (name, vector, color) in [("v", v, ink.result), ("a", a, ink.first), ("b", b, ink.second)] {
        board.arrow(ORIGIN, vector, name, color);
    }
    board.measure("area of one cell", a.perp_dot(b).abs(), 2, "", ink.guide);
}

fn in_flight(board: &mut Board, moment: &Moment) {
    let (craft, spec, ink) = (&moment.craft, &moment.scenario.craft, board.ink);
    let push = heading(craft.angle) * craft.thrust * spec.thrust / (spec.full_mass() - craft.fuel_used);
    let (pull, at) = (moment.world.gravity_at(craft.position()), craft.position());
    let (scale, to_pad) = (ACCELERATION_PX / board.unit(), way_to_pad(moment));
    board.dashed(at, at + to_pad, ink.other);
    board.label(at + to_pad * 0.6, to_pad.perp(), "to the pad", ink.other);
    board.arrow(at, push * scale, "engine", ink.second);
    board.arrow(at + push * scale, pull * scale, "", ink.first);
    board.label(at + (push + pull / 2.0) * scale, push.with_y(0.0), "gravity", ink.first);
    board.arrow(at, (push + pull) * scale, "sum", ink.result);
    for (name, vector, color) in
        [("engine", push, ink.second), ("gravity", pull, ink.first), ("sum", push + pull, ink.result)]
    {
        board.read(name, pair(vector, 2) + " m/s²", color);
    }
    board.read("to the pad", pair(to_pad, 1) + " m", ink.other);
    board.measure("its length", to_pad.length(), 1, " m", ink.other);
}

pub fn way_to_pad(moment: &Moment) -> Point {
    let at = moment.craft.position();
    moment
        .scenery
        .ground()
        .and_then(|ground| ground.nearest_pad(at.x))
        .map_or(Point::ZERO, |pad| pad.centre - at)
}
