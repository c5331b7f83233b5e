//! The worlds of an endless run side by side, from the first to the newest.

use super::{Framing, caption};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::lab::RunSummary;
use crate::scene::lab::senses::with_map_words;
use crate::scene::ui::theme::Theme;
use crate::scene::world::{mission, terrain};
use crate::snapshot::swarm::Swarm;
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, Pen, TextStyle};
use crate::train::endless::KeptWorld;
use crate::words::grouped;

pub const MOST_WORLDS: usize = 12;
const GUTTER_PX: f64 = 14.0;
const LABEL_PX: f64 = 50.0;
/// A cell is at its best when it is this many times as wide as it is high.
const CELL_SHAPE: f64 = 1.4;

/// The cells of the grid in which they are largest, in the order of reading.
fn cells(area: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let pitch =
        |columns: usize| (area.size() + GUTTER_PX) / point(columns as f64, count.div_ceil(columns) as f64);
    let size = |columns: &usize| (pitch(*columns) / point(CELL_SHAPE, 1.0)).min_element();
    let columns = (1..=count).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(1);
    let pitch = pitch(columns);
    (0..count).map(move |index| {
        let min = area.min + pitch * point((index % columns) as f64, (index / columns) as f64);
        Rect { min, max: min + pitch - GUTTER_PX }
    })
}

pub fn worlds_picture(worlds: &[(KeptWorld, Swarm)], summary: &RunSummary, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let mut area = canvas.bounds().grown(-GUTTER_PX);
    if let Some((_, swarm)) = worlds.first().filter(|_| framing.interface) {
        let line = format!(
            "seed {}, its worlds from first to newest, flown by generation {}",
            summary.seed,
            grouped(swarm.row.generation)
        );
        area = caption(&mut canvas, summary.scenario, &with_map_words(line, summary.map_words), &theme);
    }
    for ((world, swarm), mut cell) in worlds.iter().zip(cells(area, worlds.len())) {
        if framing.interface {
            cell.max.y -= LABEL_PX;
            label(&mut canvas, world, cell, &theme);
        }
        canvas.clipped(cell, |canvas| draw_world(canvas, swarm, cell, &theme));
        canvas.outline(&cell.corners(), Pen::new(theme.faint, 1.0));
    }
    canvas.finish()
}

fn label(canvas: &mut Canvas, world: &KeptWorld, cell: Rect, theme: &Theme) {
    let title = format!("WORLD {}, GENERATION {}", grouped(world.id), grouped(world.generation));
    let style = TextStyle { size: 0.8 * theme.small().size, ..theme.small() };
    let mut lines = style.wrapped(&world.genome.words(), cell.size().x).into_iter();
    let rows = [
        (title, style.colored(theme.edge)),
        (lines.next().unwrap_or_default(), style),
        (lines.collect::<Vec<_>>().join(" "), style),
    ];
    for (row, (text, style)) in (0..).zip(rows) {
        let at = point(cell.min.x, cell.max.y + 13.0 + 15.0 * f64::from(row));
        canvas.text(at, &style.shortened(&text, cell.size().x), style);
    }
}

/// A picture has only one layer of trails, so these ghosts are lines whose light adds up.
fn draw_world(canvas: &mut Canvas, swarm: &Swarm, cell: Rect, theme: &Theme) {
    const GHOST_LIGHT: f64 = 0.3;
    let (page, scenery) = (canvas.size(), &swarm.scenery);
    let Some(ground) = scenery.ground() else { return };
    let places = swarm.champion.path.iter().map(|sample| swarm.place(sample));
    let places =
        places.chain(ground.pads().iter().map(|pad| pad.centre)).chain(ground.islands().flatten().copied());
    let subject = Rect::around(places);
    let camera = Camera::framing(subject.grown(0.09 * subject.size().max_element()), cell, page);
    let view = Rect::around(cell.corners().map(|corner: Point| camera.in_world(corner, page)));
    canvas.with(camera.page_from_world(page), |canvas| {
        terrain::rock(canvas, scenery, ground, view, theme);
        terrain::edges(canvas, scenery, &scenery.world, &camera, true, theme);
        mission::draw_at_start(canvas, scenery, theme);
        for ghost in &swarm.ghosts.flights {
            let pen = Pen::spark(theme.outcome(ghost.outcome).faded(GHOST_LIGHT), 0.8);
            canvas.path(
                ghost.path.iter().step_by(3).chain(ghost.path.last()).map(|sample| swarm.place(sample)),
                pen,
            );
        }
        canvas.path(swarm.champion.path.iter().map(|sample| swarm.place(sample)), Pen::new(theme.hero, 1.0));
    });
}
