//! The matrix stack, followed as it draws the lander.

use glam::DAffine2;

use super::transforms::TURN;
use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::{Board, pair};
use crate::game::school::demo_flight::Shot;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, point};
use crate::scene::world::lander;
use crate::scene::world::lander::Part;
use crate::sim::craft::shape::FEET;
use crate::snapshot::flight::Moment;
use crate::strokes::{Pen, placed};

/// What `Canvas::with` and its closure do, in order.
const VERBS: [&str; 4] = ["push", "transform", "draw", "pop"];
/// Where each of those begins in a line of the listing, after the part's name.
const VERB_COLUMNS: [f64; 4] = [-5.2, -3.9, -1.5, -0.2];
/// An index into `lander::parts`.
const RIGHT_LEG: usize = 1;

pub fn steps() -> Result<Vec<Step>> {
    Ok(vec![
        Step::new(
            "Push and pop",
            "Each part of the lander is drawn around its own origin. Push saves a copy of the matrix, \
             transform moves the copy to the part's place, and pop throws it away.\nStep through with the \
             arrows. The left leg is the right one in a mirror.",
            walk,
        ),
        Step::new(
            "Children follow parents",
            "Each transform is multiplied onto the one under it, so a part is placed relative to its parent. \
             Move the craft and the legs come along. Fold a leg, and nothing else knows.",
            family,
        ),
        Step::in_flight(
            "The camera is just one more matrix, at the bottom of the stack. A foot passes through them all: \
             from its leg to the craft, to the world, to your screen. Watch which of its places stay \
             the same.",
            Shot::Close,
            in_flight,
        )?,
    ])
}

/// The product of matrices as the canvas's own stack forms it.
fn stacked(board: &mut Board, [parent, child]: [DAffine2; 2]) -> DAffine2 {
    let mut product = DAffine2::IDENTITY;
    board.canvas.with(parent, |canvas| {
        canvas.with(child, |canvas| {
            let [origin, x, y] = [Point::ZERO, Point::X, Point::Y].map(|at| canvas.to_canvas(at));
            product = DAffine2::from_cols(x - origin, y - origin, origin);
        })
    });
    product
}

fn draw_part(board: &mut Board, [parent, child]: [DAffine2; 2], part: &Part, pen: Pen) {
    let fill = (pen.color.alpha >= 1.0).then_some(board.theme.space);
    board.draw(|canvas| {
        canvas.with(parent, |canvas| canvas.with(child, |canvas| part.draw(canvas, pen, fill)))
    });
}

fn walk(board: &mut Board) {
    let (parts, ink, craft) = (lander::parts(), board.ink, placed(point(4.5, 0.0), 2.0, 0.0));
    let now = board.clock("instruction", Scale::counting(1, VERBS.len() * parts.len()), 1.4) as usize - 1;
    let (line, verb) = (now / VERBS.len(), now % VERBS.len());
    parts.iter().for_each(|&(place, part)| {
        draw_part(board, [craft, place], part, Pen::new(board.theme.faint.faded(1.1), 1.0))
    });
    for (index, &(place, part)) in parts.iter().enumerate() {
        let y = 5.5 - 0.8 * index as f64;
        let color = if index == line { ink.result } else { ink.guide };
        board.caption(point(-8.0, y), part.name, board.lettering(color));
        for (word, (name, x)) in VERBS.into_iter().zip(VERB_COLUMNS).enumerate() {
            let color = match (index, word).cmp(&(line, verb)) {
                std::cmp::Ordering::Less => ink.guide,
                std::cmp::Ordering::Equal => ink.first.faded(1.2),
                std::cmp::Ordering::Greater => board.theme.faint,
            };
            board.caption(point(x, y), name, board.lettering(color));
        }
        if (index, 2) <= (line, verb) {
            draw_part(
                board,
                [craft, place],
                part,
                Pen::new(ink.result, if index == line { 2.6 } else { 1.5 }),
            );
        }
    }
    let child = if matches!(VERBS[verb], "transform" | "draw") { parts[line].0 } else { DAffine2::IDENTITY };
    let (top, is_pushed) = (stacked(board, [craft, child]), VERBS[verb] != "pop");
    board.axes(top, 0.6);
    board.matrix((Point::Y, 0), "BOTTOM: CRAFT", craft);
    if is_pushed {
        board.matrix((Point::Y, -1), &format!("TOP: {}", parts[line].1.name.to_uppercase()), top);
    }
    board.read("doing", VERBS[verb], ink.first);
    board.read("matrices on the stack", 1 + usize::from(is_pushed), ink.result);
    board.read("the origin is at", pair(top.translation, 2), ink.result);
}

/// Where the right foot is from its own hip.
fn foot_on_leg() -> Point {
    lander::parts()[RIGHT_LEG].0.inverse().transform_point2(FEET[1])
}

fn family(board: &mut Board) {
    let (ink, mut parts) = (board.ink, lander::parts());
    board.grid();
    let craft =
        placed(board.pin("craft", (-1.0, 1.0), ink.result), 2.0, board.dial("turn craft", -15.0, TURN));
    let fold = placed(Point::ZERO, 1.0, board.dial("fold leg", -40.0, Scale::new([-120.0, 30.0], 5.0, "°")));
    parts[RIGHT_LEG].0 *= fold;
    for (index, (place, part)) in parts.into_iter().enumerate() {
        draw_part(
            board,
            [craft, place],
            part,
            Pen::new(if index == RIGHT_LEG { ink.other } else { ink.result }, 1.7),
        );
    }
    let leg = stacked(board, [craft, parts[RIGHT_LEG].0]);
    board.axes(leg, 0.7);
    board.spot(leg.transform_point2(foot_on_leg()), "foot", ink.other);
    board.matrix((Point::Y, 0), "CRAFT FROM LEG", parts[RIGHT_LEG].0);
    board.matrix((Point::ONE, 0), "WORLD FROM LEG", leg);
    read_foot(board, parts[RIGHT_LEG].0, leg);
}

fn read_foot(board: &mut Board, craft_from_leg: DAffine2, world_from_leg: DAffine2) {
    let frames = [
        ("foot, on its leg", DAffine2::IDENTITY),
        ("on the craft", craft_from_leg),
        ("in the world", world_from_leg),
    ];
    for (name, frame) in frames {
        board.read(name, pair(frame.transform_point2(foot_on_leg()), 2), board.ink.other);
    }
}

fn in_flight(board: &mut Board, moment: &Moment) {
    let (craft, hip) = (lander::world_from_craft(&moment.craft, 1.0), lander::parts()[RIGHT_LEG].0);
    let (leg, ink) = (stacked(board, [craft, hip]), board.ink);
    let foot = leg.transform_point2(foot_on_leg());
    draw_part(board, [craft, hip], lander::parts()[RIGHT_LEG].1, Pen::new(ink.other, 2.6));
    board.spot(foot, "foot", ink.other);
    let stack =
        [("CRAFT FROM LEG", hip), ("WORLD FROM CRAFT", craft), ("SCREEN FROM WORLD", board.page_from_board)];
    for (level, (title, matrix)) in (0..).zip(stack) {
        board.matrix((Point::X, level), title, matrix);
    }
    read_foot(board, hip, leg);
    board.read("on the screen", pair(board.on_page(foot), 0), ink.other);
}
