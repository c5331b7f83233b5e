//! Selection in three steps: the chosen light up, their genes make the next generation's, and the children fly.

use std::sync::Arc;

use super::ghosts;
use super::ghosts::ColorBy;
use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::{entry, panel};
use crate::snapshot::selection::{Birth, Offspring, Selection, Shift};
use crate::snapshot::swarm::Swarm;
use crate::strokes::{Canvas, Color, Pen};
use crate::train::ghosts::Ghost;
use crate::words::grouped;

/// When each step begins, and when all is over.
const BREEDING_S: f64 = 3.5;
const VARYING_S: f64 = 6.0;
const FLYING_S: f64 = 8.5;
pub const LENGTH_S: f64 = 14.0;
/// The children's flights are played in this long.
const FLIGHT_S: f64 = 4.5;
pub const PANEL: Point = point(236.0, 300.0);
const MOST_LIT: usize = 150;
const MOST_GENES: usize = 30;
const MOST_DOTS: usize = 600;

/// From 0 to 1, over the `length_s` after `from_s`.
fn eased(age_s: f64, from_s: f64, length_s: f64) -> f64 {
    smoothstep((age_s - from_s) / length_s)
}

/// The colours of the first parent, of the second, and of a mutation.
fn colors(theme: &Theme) -> [Color; 3] {
    [theme.families[0], theme.families[2], theme.families[3]]
}

/// What is happening, in a sentence.
pub fn words(swarm: &Swarm, selection: &Selection, age_s: f64) -> String {
    let [chosen, all] =
        [selection.chosen.len(), swarm.ghosts.flights.len()].map(|count| grouped(count as u64));
    let judged = match selection.other_flights {
        None => String::new(),
        // An endless run trains on the flight on show too.
        Some(flights) if swarm.world.is_some() => format!(" on this flight and {} others", flights - 1),
        Some(1) => " on another flight".to_owned(),
        Some(flights) => format!(" on {flights} other flights"),
    };
    match (&selection.offspring, age_s) {
        (Offspring::Bred(_), ..BREEDING_S) => {
            format!(
                "{chosen} of {all} become parents. The better a pilot did{judged}, the better its chance."
            )
        }
        (Offspring::Bred(birth), ..VARYING_S) => match (birth.parents.len(), birth.genes[0].parent) {
            (1, _) => "A child begins as a copy of its parent.",
            (_, None) => "A child's genes are a blend of its two parents'.",
            _ => "A child takes each gene from one of its two parents.",
        }
        .to_owned(),
        (Offspring::Bred(Birth { genes, .. }), ..FLYING_S) => {
            let mutated = genes.iter().filter(|gene| gene.mutated_from.is_some()).count();
            format!("Chance changes {mutated} of its {} genes.", grouped(genes.len() as u64))
        }
        (Offspring::Bred(birth), _) => {
            format!(
                "The child flies beside its {}.",
                if birth.parents.len() == 1 { "parent" } else { "parents" }
            )
        }
        (_, ..BREEDING_S) => format!("The {chosen} of {all} that did best{judged} are chosen."),
        (_, ..VARYING_S) => "The centre of the genes moves toward the chosen.".to_owned(),
        (_, ..FLYING_S) => "The children are scattered at random round the new centre.".to_owned(),
        _ => "The new centre flies, and some of its children round it.".to_owned(),
    }
}

/// In the world's coordinates, in place of the swarm's ghosts.
pub fn draw(
    canvas: &mut Canvas,
    swarm: &Arc<Swarm>,
    selection: &Selection,
    color_by: ColorBy,
    age_s: f64,
    theme: &Theme,
) {
    let (flights, lit) = (&swarm.ghosts.flights, eased(age_s, 0.0, 1.2));
    canvas.faded(1.0 - 0.7 * lit, |canvas| ghosts::draw(canvas, swarm, color_by, None, theme));
    let is_bred = matches!(selection.offspring, Offspring::Bred(_));
    let dimmed = eased(age_s, if is_bred { BREEDING_S } else { FLYING_S - 0.8 }, 0.8);
    canvas.faded(lit * (1.0 - dimmed), |canvas| {
        let largest = selection.chosen[0].1;
        for &(index, share) in selection.chosen.iter().take(MOST_LIT).rev() {
            let (color, weight) = (color_by.of_ghost(swarm, index, theme), (share / largest).sqrt());
            let pen = Pen::new(color.faded(0.45 + 0.55 * weight), 0.7 + 0.9 * weight);
            trail(canvas, swarm, &flights[index], f64::MAX, pen);
        }
    });
    let [first, second, _] = colors(theme);
    let (others, own): (Vec<(&Ghost, Pen)>, _) = match &selection.offspring {
        Offspring::Bred(Birth { parents, child, .. }) => {
            let pens = [first, second].map(|color| Pen::new(color, 1.6));
            (parents.iter().map(|&parent| &flights[parent]).zip(pens).collect(), child)
        }
        Offspring::Sampled(shift) => {
            let pen = Pen::new(second.faded(0.75), 0.9);
            (shift.flights.iter().map(|child| (child, pen)).collect(), &shift.centre_flight)
        }
    };
    let flying = eased(age_s, FLYING_S - 0.4, 0.4);
    if is_bred {
        canvas.faded(dimmed * (1.0 - 0.6 * flying), |canvas| {
            others.iter().for_each(|&(ghost, pen)| trail(canvas, swarm, ghost, f64::MAX, pen))
        });
    }
    if age_s >= FLYING_S {
        let mut durations: Vec<f32> = others.iter().map(|(ghost, _)| ghost.duration_s).collect();
        durations.sort_by(f32::total_cmp);
        let longest_s = f64::from(durations[durations.len() * 3 / 4].max(own.duration_s));
        let time_s = longest_s * (age_s - FLYING_S) / FLIGHT_S;
        others.iter().for_each(|&(ghost, pen)| trail(canvas, swarm, ghost, time_s, pen));
        ghosts::draw_hero(canvas, swarm, own, Some(time_s), theme);
    }
}

fn trail(canvas: &mut Canvas, swarm: &Swarm, ghost: &Ghost, time_s: f64, pen: Pen) {
    let until_s = time_s.min(ghost.duration_s.into());
    canvas.path(ghosts::path_until(canvas, swarm, ghost, until_s), pen);
    canvas.dot(swarm.pose(ghost, until_s).position(), Pen::new(pen.color, 1.5 + 2.5 * pen.width));
}

/// The genes, on a card at the top right of the page.
pub fn draw_panel(canvas: &mut Canvas, swarm: &Swarm, selection: &Selection, age_s: f64, theme: &Theme) {
    let area = Rect::new(canvas.size().x - MARGIN - PANEL.x, MARGIN - 8.0, PANEL.x, PANEL.y);
    panel(canvas, area, theme);
    match &selection.offspring {
        Offspring::Bred(birth) => draw_birth(canvas, area.grown(-16.0), swarm, birth, age_s, theme),
        Offspring::Sampled(shift) => draw_shift(canvas, area.grown(-16.0), selection, shift, age_s, theme),
    }
}

/// A row of bars for each parent. The child's row is between them, and its bars slide in from theirs.
fn draw_birth(canvas: &mut Canvas, area: Rect, swarm: &Swarm, birth: &Birth, age_s: f64, theme: &Theme) {
    const TALLEST: f64 = 24.0;
    let Some(source) = &swarm.source else { return };
    let (genes, colors) = (&birth.genes[..birth.genes.len().min(MOST_GENES)], colors(theme));
    let (sides, small) = ([area.min.x, area.max.x], theme.small());
    let count = format!("{} of {}", genes.len(), grouped(birth.genes.len() as u64));
    entry(canvas, sides, area.min.y + 4.0, ("GENES", theme.label()), (&count, small));
    let [first_y, child_y, second_y] = [0.26, 0.58, 0.9].map(|share| lerp(area.min.y, area.max.y, share));
    let parents: Vec<&[f32]> =
        birth.parents.iter().map(|&parent| &source.genomes.genome(parent)[..genes.len()]).collect();
    let values = parents.iter().copied().flatten().chain(genes.iter().map(|gene| &gene.value));
    let largest = values.fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    let pitch = area.size().x / genes.len() as f64;
    let bar = |canvas: &mut Canvas, gene: usize, y: f64, value: f32, color: Color| {
        let foot = point(area.min.x + (gene as f64 + 0.5) * pitch, y);
        let top = foot - point(0.0, TALLEST * f64::from(value / largest));
        canvas.line(foot, top, Pen::new(color, (0.5 * pitch).min(4.0)));
    };
    let mut name = |y: f64, name: &str, color: Color| {
        canvas.text(point(area.min.x, y - TALLEST - 14.0), name, small.colored(color));
        canvas.line(point(area.min.x, y), point(area.max.x, y), Pen::new(theme.faint, 0.8));
    };
    name(child_y, "child", theme.text);
    for (which, parent) in birth.parents.iter().enumerate() {
        name(
            [first_y, second_y][which],
            &format!("parent: pilot {}", grouped(*parent as u64 + 1)),
            colors[which],
        );
    }
    let mutation = eased(age_s, VARYING_S + 0.3, 1.0);
    for (index, gene) in genes.iter().enumerate() {
        let moved = eased(age_s, BREEDING_S + 1.6 * index as f64 / genes.len() as f64, 0.7);
        for (which, genes) in parents.iter().enumerate() {
            let left_out = if gene.parent.is_some_and(|own| own != which) { moved } else { 0.0 };
            bar(
                canvas,
                index,
                [first_y, second_y][which],
                genes[index],
                colors[which].faded(1.0 - 0.6 * left_out),
            );
        }
        let (from_y, color) = match gene.parent {
            Some(which) => ([first_y, second_y][which], colors[which]),
            None => (child_y, theme.text.faded(moved)),
        };
        let before = gene.mutated_from.unwrap_or(gene.value);
        let changed = if gene.mutated_from.is_some() { mutation } else { 0.0 };
        let value = before + (gene.value - before) * changed as f32;
        bar(canvas, index, lerp(from_y, child_y, moved), value, color.toward(colors[2], changed));
        let mark = point(area.min.x + (index as f64 + 0.5) * pitch, child_y + TALLEST + 6.0);
        canvas.faded(changed, |canvas| canvas.dot(mark, Pen::new(colors[2], 4.0)));
    }
    if genes.iter().any(|gene| gene.mutated_from.is_some()) {
        let at = point(area.max.x, child_y - TALLEST - 14.0);
        canvas.faded(mutation, |canvas| _ = canvas.text(at, "mutated", small.colored(colors[2]).right()));
    }
}

/// A dot for each pilot's genes, and a ring for their centre.
fn draw_shift(
    canvas: &mut Canvas,
    area: Rect,
    selection: &Selection,
    shift: &Shift,
    age_s: f64,
    theme: &Theme,
) {
    let (sides, small, [chosen_color, child_color, _]) =
        ([area.min.x, area.max.x], theme.small(), colors(theme));
    entry(canvas, sides, area.min.y + 4.0, ("GENES", theme.label()), ("a dot for each pilot", small));
    let plot = Rect { min: area.min + point(0.0, 22.0), max: area.max - point(0.0, 22.0) };
    // The plane is laid through a few pilots, which therefore lie far out. The scale is that of the rest.
    let reach = [0, 1].map(|axis| {
        let mut distances: Vec<f64> = shift.pilots.iter().map(|pilot| pilot[axis].abs()).collect();
        distances.sort_by(f64::total_cmp);
        1.5 * distances[distances.len() * 9 / 10]
    });
    let reach = Point::from(reach).max(1.2 * shift.centre).max(Point::splat(f64::MIN_POSITIVE));
    let place = |at: Point| plot.centre() + (at / reach).clamp(-Point::ONE, Point::ONE) * plot.size() / 2.0;
    let (lit, moved, born) =
        (eased(age_s, 0.0, 1.2), eased(age_s, BREEDING_S, 2.0), eased(age_s, VARYING_S, 1.6));
    let stride = shift.pilots.len().div_ceil(MOST_DOTS);
    canvas.faded(1.0 - 0.6 * born, |canvas| {
        for &pilot in shift.pilots.iter().step_by(stride) {
            canvas.dot(place(pilot), Pen::new(theme.dim.faded(1.0 - 0.35 * lit), 2.4));
        }
        for &(pilot, share) in selection.chosen.iter().step_by(stride) {
            let size = 2.6 + 4.0 * (share / selection.chosen[0].1).sqrt();
            canvas.dot(place(shift.pilots[pilot]), Pen::new(chosen_color.faded(lit), size));
        }
    });
    canvas.faded(4.0 * born, |canvas| {
        for &child in shift.children.iter().step_by(stride) {
            canvas.dot(place(lerp(shift.centre, child, born)), Pen::new(child_color, 2.8));
        }
    });
    let [old, centre] = [Point::ZERO, moved * shift.centre].map(place);
    canvas.circle(old, 5.0, Pen::new(theme.dim, 1.0));
    canvas.line(old, centre, Pen::new(theme.hero, 1.2));
    canvas.circle(centre, 6.0, Pen::new(theme.hero, 1.8));
    let y = area.max.y - 2.0;
    canvas.text(point(area.min.x, y), "chosen", small.colored(chosen_color));
    canvas.text(point(area.centre().x - 4.0, y), "centre", small.colored(theme.hero).centred());
    canvas.text(point(area.max.x, y), "children", small.colored(child_color).right());
}
