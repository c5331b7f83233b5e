//! Matrices that move, turn, scale and shear, and what happens when they are combined.

use glam::{DAffine2, DMat2};

use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::{Board, pair};
use crate::game::school::demo_flight::Shot;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, lerp, point, smoothstep};
use crate::math::vectors::bearing;
use crate::scene::world::lander;
use crate::sim::craft::shape::FEET;
use crate::snapshot::flight::Moment;
use crate::strokes::{Pen, placed};

pub const TURN: Scale = Scale::new([-180.0, 180.0], 5.0, "°");
const SIZE: Scale = Scale::new([0.0, 2.5], 0.1, "");

pub fn steps() -> Result<Vec<Step>> {
    Ok(vec![
        Step::new(
            "Six numbers",
            "A matrix sends every point of a shape somewhere new. Its three columns say where the x axis, \
             the y axis and the origin go, and all the rest follows.\nChange one thing at a time, and watch \
             which numbers move.",
            one_matrix,
        ),
        Step::new(
            "Order matters",
            "Multiplying two matrices does one after the other. A turn is always about the origin, so \
             turning first spins the lander where it stands, while moving first swings it round on a long \
             arm.",
            order,
        ),
        Step::new(
            "Between two poses",
            "Blend two matrices number by number, and the lander shrinks on the way. Take each apart into a \
             move, a turn and a scale, blend those, and it keeps its shape. Easing starts and stops it \
             gently.",
            between,
        ),
        Step::in_flight(
            "The lander is only ever described upright, around the origin. Each frame, its position and \
             angle become one matrix, which carries it into the world. The y column is the way that the \
             engine pushes.",
            Shot::Close,
            in_flight,
        )?,
    ])
}

fn one_matrix(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let at = board.pin("move", (4.0, 2.0), ink.result);
    let (turn, scale) = (board.dial("turn", 20.0, TURN), board.dial("scale", 1.5, SIZE));
    let shear = board.dial("shear", 0.0, Scale::new([-1.5, 1.5], 0.1, ""));
    let matrix = placed(at, scale, turn) * DAffine2::from_mat2(DMat2::from_cols(Point::X, point(shear, 1.0)));
    board.lander(DAffine2::IDENTITY, ink.guide.faded(0.55));
    board.dashed(Point::ZERO, at, ink.guide);
    board.lander(matrix, ink.result);
    board.axes(matrix, 1.0);
    let foot = matrix.transform_point2(FEET[1]);
    board.spot(foot, "foot", ink.other);
    board.matrix((Point::ZERO, 0), "THE MATRIX", matrix);
    board.read("the foot was at", pair(FEET[1], 2), ink.guide);
    board.read("and goes to", pair(foot, 2), ink.other);
    board.measure("areas grow by", matrix.matrix2.determinant(), 2, " ×", ink.result);
}

fn order(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let by = board.pin("move", (4.0, 1.5), ink.first);
    let (moved, turned) = (placed(by, 1.0, 0.0), placed(Point::ZERO, 1.0, board.dial("turn", 80.0, TURN)));
    let (turn_first, move_first) = (moved * turned, turned * moved);
    board.lander(DAffine2::IDENTITY, ink.guide.faded(0.55));
    board.dashed(Point::ZERO, by, ink.first);
    board.dashed(Point::ZERO, move_first.translation, ink.second);
    board.angle(Point::ZERO, [by, move_first.translation], by.length(), ink.second.faded(0.6));
    for (name, matrix, color) in
        [("move, then turn", move_first, ink.second), ("turn, then move", turn_first, ink.first)]
    {
        board.lander(matrix, color);
        let outward = matrix.translation.normalize_or(Point::X);
        board.label(matrix.translation + 1.7 * outward, outward, name, color);
        board.read(name, pair(matrix.translation, 2), color);
    }
    board.matrix((Point::ZERO, 0), "TURN, THEN MOVE", turn_first);
    board.matrix((Point::Y, 0), "MOVE, THEN TURN", move_first);
    board.measure("apart by", turn_first.translation.distance(move_first.translation), 2, "", ink.result);
}

/// Where a matrix without shear puts the origin, how much it scales, and how far it turns.
fn decomposed(pose: DAffine2) -> (Point, f64, f64) {
    (pose.translation, pose.y_axis.length(), bearing(pose.y_axis))
}

fn between(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let from = placed(board.pin("from", (-5.5, -2.5), ink.first), 1.0, 0.0);
    let end = board.pin("to", (4.5, 1.5), ink.first);
    let to = placed(end, board.dial("end scale", 1.5, SIZE), board.dial("end turn", 160.0, TURN));
    let progress = board.clock("progress", Scale::new([0.0, 1.0], 0.05, ""), 0.25);
    let (start, end) = (decomposed(from), decomposed(to));
    let taken_apart = |part: f64| {
        placed(lerp(start.0, end.0, part), lerp(start.1, end.1, part), lerp(start.2, end.2, part))
    };
    let by_numbers = |part: f64| {
        let columns =
            [0, 1, 2].map(|column| [from, to].map(|pose| Point::from(pose.to_cols_array_2d()[column])));
        let [x, y, origin] = columns.map(|[from, to]| lerp(from, to, part));
        DAffine2::from_cols(x, y, origin)
    };
    [from, to].into_iter().for_each(|pose| board.lander(pose, ink.first.faded(0.5)));
    board.draw(|canvas| {
        for moment in 0..=20 {
            canvas
                .dot(taken_apart(smoothstep(f64::from(moment) / 20.0)).translation, Pen::new(ink.guide, 2.6));
        }
    });
    let eased = smoothstep(progress);
    board.lander(taken_apart(eased), ink.result);
    board.lander(by_numbers(eased), ink.second.faded(0.9));
    board.matrix((Point::ZERO, 0), "TAKEN APART", taken_apart(eased));
    board.measure("eased progress", eased, 2, "", ink.guide);
    board.measure("scale, taken apart", decomposed(taken_apart(eased)).1, 2, "", ink.result);
    board.measure("scale, number by number", decomposed(by_numbers(eased)).1, 2, "", ink.second);
}

fn in_flight(board: &mut Board, moment: &Moment) {
    let matrix = lander::world_from_craft(&moment.craft, 1.0);
    board.axes(matrix, 3.2);
    board.matrix((Point::X, 0), "WORLD FROM CRAFT", matrix);
    board.read("position", pair(moment.craft.position(), 1) + " m", board.ink.result);
    board.measure("angle", moment.craft.angle, 1, "°", board.ink.result);
    board.read("its sine and cosine", pair(matrix.y_axis, 2), board.ink.second);
}
