//! Pictures of a run: its swarms and its charts.

use std::sync::Arc;

use super::{Charts, Framing, caption};
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point};
use crate::run::swarms::Generation;
use crate::scene::camera::Camera;
use crate::scene::lab;
use crate::scene::lab::archive;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::senses::{map_words, with_map_words};
use crate::scene::lab::{Marker, RunSummary, SIDEBAR};
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::world::terrain;
use crate::snapshot::swarm::{CLASSES, LANDED, OFF_PAD, Swarm, Tally};
use crate::store::exports::picture::Notes;
use crate::store::run::Run;
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, Pen, placed};
use crate::train::config::RunConfig;
use crate::train::config::settings::Limits;
use crate::train::history::Row;
use crate::words::{counted, grouped};

pub const MOST_PANELS: usize = 4;

pub fn run_notes(run: &Run, swarm: &Swarm, framing: &Framing) -> Notes {
    let generation = Generation::of(swarm).word().unwrap_or_default();
    let charts =
        if framing.has_sidebar() { format!(" --charts {}", Charts::Beside.name()) } else { String::new() };
    let command = framing.command(&run.folder, &format!("--generation {generation}{charts}"));
    notes_of(run, [("Generation", generation), ("Command", command)])
}

/// The notes that name a run, followed by a picture's own.
pub fn notes_of(run: &Run, own: impl IntoIterator<Item = (&'static str, String)>) -> Notes {
    let names =
        [("Scenario", run.config.scenario.name.clone()), ("Seed", run.config.settings.seed.to_string())];
    names.into_iter().chain(own).collect()
}

pub fn summary<'a>(run: &'a Run, history: &'a [Row]) -> RunSummary<'a> {
    summary_of(&run.config, run.limits, history)
}

pub fn summary_of<'a>(config: &'a RunConfig, limits: Limits, history: &'a [Row]) -> RunSummary<'a> {
    let (settings, last) = (&config.settings, history.last().copied().unwrap_or_default());
    let total =
        if limits.reached(last.generation, last.steps) { Some(last.generation) } else { limits.generations };
    RunSummary {
        scenario: &config.scenario.name,
        seed: settings.seed,
        population: settings.population,
        episodes: settings.episodes,
        map_words: map_words(&config.spec),
        total,
        is_endless: config.is_endless(),
        keeps_archive: settings.optimizer.keeps_archive(),
        history,
    }
}

/// The view that gives an extent the page, but for any charts.
pub fn swarm_camera(swarm: &Swarm, extent: Rect, page: Point, framing: &Framing) -> Camera {
    let is_narrowed = framing.has_sidebar() || (framing.interface && swarm.archive.is_some());
    let left = if is_narrowed { archive::left_edge(swarm, page) } else { 16.0 };
    let right = if framing.has_sidebar() { SIDEBAR + MARGIN + 40.0 } else { 16.0 };
    let area = Rect { min: point(left, 16.0), max: page - point(right, 56.0) };
    framing.camera_on(&swarm.scenery, extent, area, page)
}

pub fn swarm_picture(swarm: &Arc<Swarm>, summary: &RunSummary, framing: &Framing) -> DisplayList {
    let (mut canvas, _) = framing.canvas();
    let camera = swarm_camera(swarm, swarm.extent(), canvas.size(), framing);
    draw_still(&mut canvas, swarm, summary, &camera, framing);
    canvas.finish()
}

/// A panel for each run, which together fill the picture. Runs on one ground get one view.
pub fn side_by_side(runs: &[(&str, Arc<Swarm>, RunSummary)], framing: &Framing) -> Vec<DisplayList> {
    let (theme, [width, height]) = (framing.theme(), framing.size);
    // Text shrinks if it must, so that each panel has room for its heading.
    let whole = framing.page() * (560.0 * runs.len() as f64 / framing.page().x).max(1.0);
    let edge = |panel: usize| (width as usize * panel / runs.len()) as f64 * whole.y / f64::from(height);
    let panel = |(index, (name, swarm, summary)): (usize, &(&str, Arc<Swarm>, RunSummary))| {
        let page = point(edge(index + 1) - edge(index), whole.y);
        let swarms = runs.iter().map(|(_, other, _)| other);
        let alike = swarms.filter(|other| other.scenery.world.outline().eq(swarm.scenery.world.outline()));
        let extent = alike.map(|other| other.extent()).fold(swarm.extent(), Rect::union);
        let (mut canvas, camera) = (theme.canvas(page), swarm_camera(swarm, extent, page, framing));
        draw_still(&mut canvas, swarm, summary, &camera, framing);
        if framing.interface {
            let (style, x) = match framing.figure {
                true => (theme.body().right(), page.x - MARGIN),
                false => (theme.heading().centred(), page.x / 2.0),
            };
            canvas.text(point(x, page.y - 24.0), &style.shortened(name, 0.4 * page.x), style);
        }
        if index > 0 && !framing.figure {
            canvas.line(Point::ZERO, Point::Y * page, Pen::new(theme.faint, 2.0));
        }
        canvas.finish()
    };
    runs.iter().enumerate().map(panel).collect()
}

fn draw_still(
    canvas: &mut Canvas,
    swarm: &Arc<Swarm>,
    summary: &RunSummary,
    camera: &Camera,
    framing: &Framing,
) {
    let (theme, color_by) = (framing.theme(), ColorBy::for_swarm(framing.color_by, swarm));
    // It needs the legend to say what it is, and whoever chooses a view or a moment wants just that.
    let is_portrait =
        framing.interface && !framing.figure && framing.view.is_none() && framing.time_s.is_none();
    let has_backdrop = is_portrait && !swarm.backdrop.is_empty();
    terrain::draw_world(canvas, &swarm.scenery, camera, &theme, |canvas| {
        if has_backdrop {
            ghosts::draw_backdrop(canvas, swarm, &theme);
        }
        draw_flights(canvas, swarm, color_by, framing.time_s, &theme);
    });
    let last_row = annotate(
        canvas,
        swarm,
        swarm.tally(framing.time_s),
        (summary, Marker::of(swarm)),
        camera,
        &Framing { color_by: Some(color_by), ..*framing },
    );
    if has_backdrop {
        lab::plain_key(
            canvas,
            last_row + 19.0,
            "generation 1",
            ghosts::backdrop_color(&theme).faded(1.5),
            &theme,
        );
    }
}

/// Draws the ghosts, the first few to come down safely, and the champion, in the world's coordinates.
pub fn draw_flights(
    canvas: &mut Canvas,
    swarm: &Arc<Swarm>,
    color_by: ColorBy,
    time_s: Option<f64>,
    theme: &Theme,
) {
    ghosts::draw(canvas, swarm, color_by, time_s, theme);
    if color_by == ColorBy::Outcome && 2 * swarm.counts[LANDED] < swarm.ghosts.flights.len() {
        let best = if swarm.counts[LANDED] > 0 { LANDED } else { OFF_PAD };
        ghosts::pick_out(canvas, swarm, &[best], time_s, theme);
    }
    ghosts::draw_hero(canvas, swarm, &swarm.champion, time_s, theme);
}

/// Whatever goes over the world: axes, heading, legend and charts. Returns the height of the heading's last row.
pub fn annotate(
    canvas: &mut Canvas,
    swarm: &Swarm,
    tally: Tally,
    (summary, marker): (&RunSummary, Marker),
    camera: &Camera,
    framing: &Framing,
) -> f64 {
    let (theme, color_by) = (framing.theme(), ColorBy::for_swarm(framing.color_by, swarm));
    framing.draw_axes(canvas, camera);
    if framing.has_sidebar() {
        lab::sidebar(canvas, canvas.size().y - 2.0 * MARGIN, summary, marker, &theme);
    }
    match (framing.interface, framing.figure) {
        (false, _) => 0.0,
        (true, false) => lab::heading(canvas, swarm, tally, summary, color_by, &theme),
        (true, true) => {
            let generations = match swarm.is_exposure() {
                true => {
                    format!("generations {}-{}", grouped(swarm.first_generation), grouped(tally.generation))
                }
                false => format!("generation {}", grouped(tally.generation)),
            };
            let line = format!("seed {}, {generations}, {}", summary.seed, counted(tally.flights, "flight"));
            figure_legend(canvas, swarm, color_by, &theme);
            caption(canvas, summary.scenario, &with_map_words(line, summary.map_words), &theme).min.y
        }
    }
}

/// It stands over the right of a figure's plot.
pub fn figure_legend(canvas: &mut Canvas, swarm: &Swarm, color_by: ColorBy, theme: &Theme) {
    let corner = point(canvas.size().x - 2.0 * MARGIN - 200.0, 0.0);
    // The row for shot down would reach into the plot, so a battle's legend begins a row higher.
    let top = if color_by == ColorBy::Outcome && swarm.classes() == CLASSES { -3.0 } else { 16.0 };
    canvas.with(placed(corner, 1.0, 0.0), |canvas| lab::legend(canvas, top, swarm, color_by, theme));
}

/// A swarm of kept pilots has its map or front beside the charts.
pub fn fitness_chart(summary: &RunSummary, kept: Option<&Swarm>, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let mut area = caption(
        &mut canvas,
        summary.scenario,
        &with_map_words(
            format!("seed {}, {} pilots a generation", summary.seed, summary.population),
            summary.map_words,
        ),
        &theme,
    );
    if let Some(swarm) = kept {
        let map = Rect { max: point(area.min.x + 0.52 * area.size().x, area.max.y - 14.0), ..area };
        archive::draw(&mut canvas, map, swarm, ColorBy::for_swarm(framing.color_by, swarm), &theme);
        area.min.x = map.max.x + 50.0;
    }
    lab::charts(&mut canvas, area, summary, Marker::default(), &theme);
    canvas.finish()
}
