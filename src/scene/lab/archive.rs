//! A run's map or front: each kept pilot at its two measures, in the colour of its ghost.

use super::ghosts::ColorBy;
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect};
use crate::scene::ui::chart::Chart;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::snapshot::archive::ArchiveView;
use crate::snapshot::swarm::Swarm;
use crate::strokes::{Canvas, Pen};

/// A click this near to a pilot is on it.
const PICK_PX: f64 = 14.0;

/// Under the lab's heading.
pub fn area(page: Point) -> Rect {
    const TOP: f64 = 292.0;
    let side = (page.y - TOP - 96.0).clamp(120.0, 270.0);
    Rect::new(MARGIN, TOP, side, side)
}

fn chart(view: &ArchiveView) -> Chart {
    let ([x, y], Rect { min, max }) = (view.measures, view.bounds);
    Chart {
        title: format!("{}, {}", y.name().to_uppercase(), y.unit()),
        x_name: Some(format!("{}, {}", x.name(), x.unit())),
        x_includes: vec![min.x, max.x],
        y_includes: vec![min.y, max.y],
        ..Chart::default()
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, swarm: &Swarm, color_by: ColorBy, theme: &Theme) {
    let Some(view) = &swarm.archive else { return };
    let plot = chart(view).draw(canvas, area, theme);
    for (index, pilot) in view.pilots.iter().enumerate() {
        let is_answer = pilot.id.is_some() && swarm.ghosts.flights[index].outcome.is_safe();
        let color = color_by.of_ghost(swarm, index, theme).faded(if is_answer { 0.7 } else { 0.12 });
        match view.cell_size {
            Some(size) => canvas
                .fill(&Rect::centred(pilot.place, 0.84 * size).corners().map(|at| plot.place(at)), color),
            None => canvas.disc(plot.place(pilot.place), (area.size().x / 170.0).max(1.8), color),
        }
    }
}

/// Rings the pilot whose ghost is being followed.
pub fn mark(canvas: &mut Canvas, view: &ArchiveView, ghost: usize, theme: &Theme) {
    let at = chart(view).plot(area(canvas.size()), theme).place(view.pilots[ghost].place);
    canvas.circle(at, 7.5, Pen::new(theme.hero, 1.6));
}

pub fn ghost_at(view: &ArchiveView, at: Point, page: Point, theme: &Theme) -> Option<usize> {
    let plot = chart(view).plot(area(page), theme);
    let distances = view.pilots.iter().map(|pilot| plot.place(pilot.place).distance(at)).enumerate();
    distances
        .filter(|(_, distance)| *distance < PICK_PX)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(ghost, _)| ghost)
}

/// Where the world's picture may begin, right of the lab's heading.
pub fn left_edge(swarm: &Swarm, page: Point) -> f64 {
    if swarm.archive.is_some() { area(page).max.x + 30.0 } else { 130.0 }
}
