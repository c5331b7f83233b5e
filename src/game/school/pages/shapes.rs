//! Shapes, and the triangles that they become. The meshes shown are read back from real display lists.

use glam::DAffine2;

use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::Board;
use crate::game::school::demo_flight::{DemoFlight, Shot};
use crate::game::school::figures::draw_parts;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, point};
use crate::strokes::list::{DisplayList, Line};
use crate::strokes::{Canvas, Color, Pen, placed};

const SHAPES: &[&str] = &["circle", "rectangle", "triangle", "rocket", "lander"];
const RECTANGLE: &[(f64, f64)] = &[(-1.0, -0.7), (1.0, -0.7), (1.0, 0.7), (-1.0, 0.7)];
const TRIANGLE: &[(f64, f64)] = &[(-1.0, -0.8), (1.0, -0.8), (0.0, 0.95)];
/// Only convex polygons can be filled, so its fins are apart from its body.
const ROCKET: &[&[(f64, f64)]] = &[
    &[(-0.3, -0.1), (-0.72, -0.7), (-0.72, -1.1), (-0.3, -0.8)],
    &[(0.3, -0.1), (0.72, -0.7), (0.72, -1.1), (0.3, -0.8)],
    &[(-0.3, -0.8), (0.3, -0.8), (0.3, 0.45), (0.0, 1.1), (-0.3, 0.45)],
];

pub fn steps() -> Result<Vec<Step>> {
    let demo_flight = DemoFlight::fly()?;
    Ok(vec![
        Step::new(
            "Points, joined up",
            "Every shape in the game is a list of points, called vertices. Join them and you have an \
             outline; cover the space between them and you have a fill.\nEven a circle is straight lines. \
             Shrink it, and it makes do with fewer.",
            gallery,
        ),
        Step::new(
            "A line is two triangles",
            "A graphics card draws triangles, so each line is a thin box made of two. Pixels of the box that \
             are too far from the line are left dark, which rounds its ends.\nDrag the ends together: a line \
             of no length is a dot.",
            one_line,
        ),
        Step::new(
            "The mesh",
            "Here is a whole shape as the card receives it: two triangles for each line, and a fan of \
             triangles for each fill. Round ends overlap at the corners, so joins need no extra work.",
            mesh,
        ),
        Step::about_flight(
            "Craft, flame, dust, rock and stars are all made like this, afresh for every frame. Nothing in \
             the game is a stored picture, which is why it is sharp at any size.",
            move |board| in_flight(board, &demo_flight),
        ),
    ])
}

/// About two units across.
fn draw_shape(canvas: &mut Canvas, shape: usize, pen: Pen, fill: Option<Color>) {
    let polygons = match SHAPES[shape] {
        "circle" => {
            fill.into_iter().for_each(|fill| canvas.disc(Point::ZERO, 1.0, fill));
            return canvas.circle(Point::ZERO, 1.0, pen);
        }
        "rectangle" => &[RECTANGLE],
        "triangle" => &[TRIANGLE],
        "rocket" => ROCKET,
        _ => return canvas.with(placed(point(0.0, 0.05), 0.68, 0.0), |canvas| draw_parts(canvas, pen, fill)),
    };
    for polygon in polygons {
        fill.into_iter().for_each(|fill| canvas.fill(polygon, fill));
        canvas.outline(polygon, pen);
    }
}

fn draw_at(board: &mut Board, place: DAffine2, draw: impl Fn(&mut Canvas)) -> DisplayList {
    board.listed(|board| board.draw(|canvas| canvas.with(place, &draw)))
}

fn wide(at: [f32; 2]) -> Point {
    point(at[0].into(), at[1].into())
}

/// The corners of the strip that `shaders/lines.wgsl` makes of a line, but for its soft fringe.
fn strip(from: Point, to: Point, width: f64) -> [Point; 4] {
    let along = (to - from).normalize_or(Point::X) * width / 2.0;
    let across = along.perp();
    [from - along - across, to + along - across, from - along + across, to + along + across]
}

fn strip_triangles([a, b, c, d]: [Point; 4]) -> [[Point; 3]; 2] {
    [[a, b, c], [b, c, d]]
}

/// They are fills, which unlike dots show on top of a brighter line.
fn draw_vertices(canvas: &mut Canvas, lines: &[Line], radius: f64, color: Color) {
    lines.iter().flat_map(|line| [line.from, line.to]).for_each(|at| canvas.disc(wide(at), radius, color));
}

fn draw_triangles(board: &mut Board, list: &DisplayList) {
    let (for_fills, for_lines) = (Pen::new(board.ink.second.faded(0.6), 0.8), Pen::new(board.ink.first, 0.9));
    for corners in list.vertices.as_chunks::<3>().0 {
        board.canvas.outline(&corners.map(|corner| wide(corner.at)), for_fills);
    }
    for line in &list.lines {
        for corners in strip_triangles(strip(wide(line.from), wide(line.to), line.width.into())) {
            board.canvas.outline(&corners, for_lines);
        }
    }
}

fn read_counts(board: &mut Board, list: &DisplayList) {
    board.read("lines", list.lines.len(), board.ink.result);
    board.read("triangles for lines", 2 * list.lines.len(), board.ink.first);
    board.read("triangles for fills", list.vertices.len() / 3, board.ink.second);
}

fn gallery(board: &mut Board) {
    let size = board.dial("size", 1.3, Scale::new([0.1, 1.4], 0.1, ""));
    let (vertices, ink) = (board.switch("vertices", true), board.ink);
    let (pen, tint) = (Pen::new(ink.first, 1.7), board.theme.space.toward(ink.first, 0.2));
    for (shape, name) in SHAPES.iter().enumerate() {
        let x = 3.2 * (shape as f64 - 2.0);
        let outline =
            draw_at(board, placed(point(x, 2.4), size, 0.0), |canvas| draw_shape(canvas, shape, pen, None));
        draw_at(board, placed(point(x, -2.4), size, 0.0), |canvas| {
            draw_shape(canvas, shape, pen, Some(tint))
        });
        if vertices {
            draw_vertices(board.canvas, &outline.lines, 1.7, ink.result);
        }
        board.caption(point(x, 0.0), name, board.lettering(ink.guide).centred());
        board.read(*name, format!("{} lines", outline.lines.len()), ink.result);
    }
}

fn one_line(board: &mut Board) {
    let ink = board.ink;
    board.grid();
    let (from, to) =
        (board.pin("one end", (-4.0, -1.5), ink.result), board.pin("other end", (4.0, 1.5), ink.result));
    let width = board.dial("width", 2.4, Scale::new([0.2, 4.0], 0.2, ""));
    let (corners, tint) = (strip(from, to, width), board.theme.space.toward(ink.first, 0.22));
    let thick = Pen::new(tint, width * board.unit() / board.theme.weight);
    board.draw(|canvas| {
        canvas.line(from, to, thick);
        strip_triangles(corners).iter().for_each(|corners| canvas.outline(corners, Pen::new(ink.first, 1.4)));
    });
    board.dashed(from, to, ink.result);
    for (corner, name) in corners.into_iter().zip(["0", "1", "2", "3"]) {
        board.spot(corner, "", ink.first);
        board.label(corner, corner - (from + to) / 2.0, name, ink.first);
    }
    board.measure("length of the line", from.distance(to), 2, "", ink.result);
    board.measure("length of the box", corners[0].distance(corners[1]), 2, "", ink.first);
    board.read("triangles", "0 1 2 and 1 2 3", ink.first);
}

fn mesh(board: &mut Board) {
    let (shape, ink) = (board.choice("shape", 4, SHAPES), board.ink);
    let fill = board.switch("filled", true).then_some(board.theme.space.toward(ink.second, 0.13));
    let (vertices, triangles) = (board.switch("vertices", true), board.switch("triangles", true));
    let width = board.dial("width", 14.0, Scale::new([2.0, 24.0], 2.0, " px"));
    let pen = Pen::new(ink.first.faded(if triangles { 0.3 } else { 0.8 }), width);
    let list = draw_at(board, placed(Point::ZERO, 4.9, 0.0), |canvas| draw_shape(canvas, shape, pen, fill));
    if triangles {
        draw_triangles(board, &list);
    }
    if vertices {
        draw_vertices(board.canvas, &list.lines, 2.8, ink.result);
    }
    read_counts(board, &list);
}

fn in_flight(board: &mut Board, demo_flight: &DemoFlight) {
    let (vertices, triangles) = (board.switch("vertices", true), board.switch("triangles", false));
    let mut list = board.listed(|board| {
        demo_flight.show(board, Shot::Close);
    });
    read_counts(board, &list);
    list.lines.retain(|line| line.from != line.to && board.diagram.contains(wide(line.from)));
    if triangles {
        draw_triangles(board, &list);
    }
    if vertices {
        draw_vertices(board.canvas, &list.lines, 2.4, board.ink.first);
    }
}
