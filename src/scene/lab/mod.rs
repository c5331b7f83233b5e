//! The evolution lab's picture: ghosts in their world, with a heading, a legend and charts around them.

pub mod archive;
pub mod families;
pub mod framing;
pub mod ghosts;
mod inputs;
pub mod inspector;
pub mod network;
pub mod selection;
pub mod senses;
pub mod standing;

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use ghosts::ColorBy;

use super::camera::Camera;
use super::ui::chart::{Chart, Series};
use super::ui::theme::{MARGIN, Theme, between_tones};
use super::ui::widgets::{entry, scrim};
use super::world::terrain;
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::snapshot::swarm::{ASTRAY, CLASSES, CRASHED, LANDED, OFF_PAD, SHOT_DOWN, Swarm, Tally};
use crate::strokes::{Canvas, Color, Pen, TextStyle};
use crate::train::history::Row;
use crate::words::grouped;

pub const SIDEBAR: f64 = 236.0;
const FRONTIER_TITLE: &str = "WORLDS' DIFFICULTY";
pub const LEGEND_WIDTH: f64 = 200.0;
/// In the legend's order: each class, its name, and its name for flights that have more to do than land.
const OUTCOME_NAMES: [(usize, [&str; 2]); CLASSES] = [
    (LANDED, ["landed", "finished"]),
    (OFF_PAD, ["safe, off the pad", "safe, unfinished"]),
    (CRASHED, ["crashed"; 2]),
    (SHOT_DOWN, ["shot down"; 2]),
    (ASTRAY, ["never arrived"; 2]),
];

/// What is said about a swarm.
pub struct RunSummary<'a> {
    pub scenario: &'a str,
    pub seed: u64,
    pub population: usize,
    /// How many flights each pilot is judged on.
    pub episodes: usize,
    /// As `senses::map_words` gives them.
    pub map_words: Option<&'static str>,
    /// How many generations the run is to have, if that is known.
    pub total: Option<u64>,
    pub history: &'a [Row],
    /// Its history then tells of each generation's children, and not of the pilots that are kept.
    pub keeps_archive: bool,
    pub is_endless: bool,
}

/// The part of the page for the flights, between the legend and the charts if they are there.
pub fn flight_area(swarm: &Swarm, page: Point, with_interface: bool) -> Rect {
    match with_interface {
        true => Rect {
            min: point(archive::left_edge(swarm, page), 20.0),
            max: page - point(SIDEBAR + MARGIN, 100.0),
        },
        false => Rect { min: Point::ZERO, max: page * point(1.0, 0.9) },
    }
}

/// The swarm's selection, at an age of that, in its world.
pub fn draw_selection(
    canvas: &mut Canvas,
    swarm: &Arc<Swarm>,
    camera: &Camera,
    color_by: ColorBy,
    age_s: f64,
    theme: &Theme,
) {
    terrain::draw_world(canvas, &swarm.scenery, camera, theme, |canvas| {
        swarm.selection.iter().for_each(|own| selection::draw(canvas, swarm, own, color_by, age_s, theme))
    });
}

pub fn draw_swarm(
    canvas: &mut Canvas,
    swarm: &Arc<Swarm>,
    camera: &Camera,
    color_by: ColorBy,
    time_s: Option<f64>,
    theme: &Theme,
) {
    terrain::draw_world(canvas, &swarm.scenery, camera, theme, |canvas| {
        ghosts::draw(canvas, swarm, color_by, time_s, theme);
        ghosts::draw_hero(canvas, swarm, &swarm.champion, time_s, theme);
    });
}

/// Returns the height of its last row.
pub fn heading(
    canvas: &mut Canvas,
    swarm: &Swarm,
    tally: Tally,
    summary: &RunSummary,
    color_by: ColorBy,
    theme: &Theme,
) -> f64 {
    let map = archive::area(canvas.size());
    corner_scrim(canvas, if swarm.archive.is_some() { map.max - 50.0 } else { point(190.0, 240.0) }, theme);
    archive::draw(canvas, map, swarm, color_by, theme);
    let generation = tally.generation;
    let (name, number) = match swarm.is_exposure() {
        true => (
            if swarm.are_forebears {
                "THE CHAMPION'S FOREBEARS IN GENERATIONS"
            } else {
                "LONG EXPOSURE OF GENERATIONS"
            },
            format!("{}-{}", grouped(swarm.first_generation), grouped(generation)),
        ),
        false => ("GENERATION", grouped(generation)),
    };
    canvas.text(point(MARGIN, MARGIN + 4.0), name, theme.label());
    let width = canvas.text(point(MARGIN - 2.0, MARGIN + 35.0), &number, TextStyle::new(27.0, theme.text));
    if let Some(total) = summary.total.filter(|_| !swarm.is_exposure()) {
        canvas.text(
            point(MARGIN + width + 8.0, MARGIN + 43.0),
            &format!("of {}", grouped(total.max(generation))),
            theme.body().colored(theme.dim),
        );
    }
    canvas.text(point(MARGIN, MARGIN + 74.0), &standing::success_words(swarm, tally), theme.body());
    let (shown, small) = (tally.flights, theme.small());
    let pilots = match shown < summary.population && !swarm.is_exposure() {
        _ if swarm.archive.is_some() => format!("{} different pilots", grouped(shown as u64)),
        true => format!("{} of {} pilots", grouped(shown as u64), grouped(summary.population as u64)),
        false if swarm.is_exposure() => format!("{} flights", grouped(shown as u64)),
        false if summary.episodes == 1 => format!("{} pilots, one flight each", grouped(shown as u64)),
        false => format!("{} pilots, judged on {} flights", grouped(shown as u64), summary.episodes),
    };
    let name =
        swarm.world.as_ref().map_or(summary.scenario.to_owned(), |world| format!("world {}", world.id));
    canvas.text(
        point(MARGIN, MARGIN + 98.0),
        &small.shortened(&format!("{} · seed {}", small.shortened(&name, 120.0), summary.seed), 230.0),
        small,
    );
    canvas.text(point(MARGIN, MARGIN + 116.0), &pilots, small);
    let mut y = MARGIN + 148.0;
    if let Some(words) = summary.map_words {
        canvas.text(point(MARGIN, y - 15.0), words, small.colored(theme.text));
        y += 6.0;
    }
    key(
        canvas,
        point(MARGIN + LEGEND_WIDTH, y),
        ["champion", &standing::champion_words(swarm)],
        theme.hero,
        theme,
    );
    legend_of(canvas, y, swarm, tally.counts, color_by, theme)
}

/// Dims what is behind the top left of the page, as far as a point and fading out in a round beyond it.
pub fn corner_scrim(canvas: &mut Canvas, corner: Point, theme: &Theme) {
    const FEATHER: f64 = 170.0;
    const BANDS: u32 = 8;
    let ring = |band: u32| -> Vec<(Point, Color)> {
        let share = f64::from(band) / f64::from(BANDS);
        let (reach, color) = (FEATHER * share, theme.space.faded(0.84 * (1.0 - smoothstep(share))));
        let round = (0..=6).map(|step| corner + reach * Point::from_angle(f64::from(step) * FRAC_PI_2 / 6.0));
        let edge =
            [point(corner.x + reach, 0.0)].into_iter().chain(round).chain([point(0.0, corner.y + reach)]);
        edge.map(|at| (at, color)).collect()
    };
    canvas.fill(&Rect { min: Point::ZERO, max: corner }.corners(), ring(0)[0].1);
    (0..BANDS).for_each(|band| canvas.shade_between(&ring(band), &ring(band + 1)));
}

/// A row of the legend that has no count.
pub fn plain_key(canvas: &mut Canvas, y: f64, name: &str, color: Color, theme: &Theme) {
    key(canvas, point(MARGIN + LEGEND_WIDTH, y), [name, ""], color, theme);
}

fn key(canvas: &mut Canvas, at: Point, [name, count]: [&str; 2], color: Color, theme: &Theme) {
    canvas.line(point(MARGIN + 1.0, at.y), point(MARGIN + 15.0, at.y), Pen::new(color, 2.2));
    entry(canvas, [MARGIN + 24.0, at.x], at.y, (name, theme.small()), (count, theme.small().colored(color)));
}

/// What the colours mean, in the rows under `y`.
pub fn legend(canvas: &mut Canvas, y: f64, swarm: &Swarm, color_by: ColorBy, theme: &Theme) {
    legend_of(canvas, y, swarm, swarm.counts, color_by, theme);
}

/// `legend`, with other counts than the swarm's own. Returns the height of its last row.
pub fn legend_of(
    canvas: &mut Canvas,
    mut y: f64,
    swarm: &Swarm,
    counts: [usize; CLASSES],
    color_by: ColorBy,
    theme: &Theme,
) -> f64 {
    let (left, right, small) = (MARGIN, MARGIN + LEGEND_WIDTH, theme.small());
    if color_by == ColorBy::Outcome {
        for (class, names) in OUTCOME_NAMES.into_iter().filter(|(class, _)| *class < swarm.classes()) {
            let name = names[usize::from(swarm.scenery.layout.has_errands())];
            y += 19.0;
            key(
                canvas,
                point(right, y),
                [name, &grouped(counts[class] as u64)],
                theme.outcomes()[class],
                theme,
            );
        }
        return y;
    }
    let tones = &color_by.tones(swarm, theme);
    if color_by == ColorBy::Founder {
        let share =
            |count: usize| format!("{:.0}%", 100.0 * count as f64 / swarm.ghosts.flights.len() as f64);
        for &(founder, count) in swarm.families.iter().take(3) {
            y += 19.0;
            let color = between_tones(tones, ghosts::founder_tone(founder).into());
            key(canvas, point(right, y), [&format!("founder {founder}"), &share(count)], color, theme);
        }
        entry(
            canvas,
            [left, right],
            y + 19.0,
            ("families left", small),
            (&grouped(swarm.families.len() as u64), small),
        );
        return y + 19.0;
    }
    let name = match swarm.archive.as_ref().filter(|_| color_by == ColorBy::Measures) {
        Some(view) if view.cell_size.is_some() => view.measures.map(Choice::name).join(" + "),
        view => view.map_or(color_by.name(), |view| view.measures[0].name()).to_owned(),
    };
    canvas.text(point(left, y + 26.0), &name.to_uppercase(), theme.label());
    for step in 0..48 {
        let (along, tone) = (
            |step: u32| point(lerp(left + 2.0, right, f64::from(step) / 48.0), y + 43.0),
            f64::from(step) / 16.0,
        );
        canvas.line(along(step), along(step + 1), Pen::new(between_tones(tones, tone), 4.0));
    }
    let [low, high] = match color_by {
        ColorBy::Throttle => ["off", "full"].map(str::to_owned),
        ColorBy::Generation => [swarm.first_generation, swarm.row.generation].map(grouped),
        ColorBy::Measures => ["low", "high"].map(str::to_owned),
        _ => ["worst", "best"].map(str::to_owned),
    };
    entry(canvas, [left, right], y + 59.0, (&low, small), (&high, small));
    y + 59.0
}

/// How the charts show where in the run a picture is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Marker {
    pub cursor: Option<f64>,
    /// The generation that the lines have grown to.
    pub until: Option<f64>,
}

impl Marker {
    pub fn of(swarm: &Swarm) -> Self {
        Self { cursor: (!swarm.is_exposure()).then_some(swarm.row.generation as f64), until: None }
    }
}

/// How hard the newest worlds of an endless run have become.
pub fn frontier_chart(history: &[Row], theme: &Theme) -> Chart {
    let points = history.iter().map(|row| point(row.generation as f64, row.frontier));
    Chart {
        title: FRONTIER_TITLE.to_owned(),
        series: vec![Series::new("", theme.flame, points)],
        x_includes: vec![1.0],
        y_includes: vec![0.0],
        x_name: Some("generation".to_owned()),
        ..Chart::default()
    }
}

/// Fitness, landing rate and diversity, stacked over one axis of generations. An endless run has its frontier on
/// top, and no diversity.
pub fn charts(canvas: &mut Canvas, area: Rect, summary: &RunSummary, marker: Marker, theme: &Theme) {
    let rows: Vec<&Row> = summary
        .history
        .iter()
        .step_by(summary.history.len() / area.size().x as usize + 1)
        .chain(summary.history.last())
        .collect();
    let series = |name: &str, color: Color, value: fn(&Row) -> f64| {
        Series::new(name, color, rows.iter().map(|row| point(row.generation as f64, value(row))))
    };
    let band =
        rows.iter().map(|row| [row.mean - row.spread, (row.mean + row.spread).min(row.best)]).collect();
    let fitness = vec![
        Series { band, ..series("mean ± spread", theme.dim, |row| row.mean) },
        series("best", theme.hero, |row| row.best),
    ];
    let titles = if summary.keeps_archive {
        ["CHILDREN'S FITNESS", "CHILDREN LANDED, %"]
    } else {
        ["FITNESS", "LANDED IN TRAINING, %"]
    };
    let mut charts = [
        (titles[0], fitness, vec![], 0.37),
        (titles[1], vec![series("", theme.landed, |row| 100.0 * row.landed)], vec![0.0, 100.0], 0.29),
        ("GENETIC DIVERSITY", vec![series("", theme.dim, |row| row.diversity)], vec![0.0], 0.34),
    ];
    if summary.is_endless {
        charts[2] = (FRONTIER_TITLE, vec![series("", theme.flame, |row| row.frontier)], vec![0.0], 0.34);
        charts.rotate_right(1);
        (charts[1].3, charts[2].3) = (0.3, 0.36);
    }
    let mut top = area.min.y;
    for (index, (title, series, y_includes, share)) in charts.into_iter().enumerate() {
        let (x_includes, x_name) = (vec![1.0], (index == 2).then(|| "generation".to_owned()));
        let chart = Chart {
            title: title.to_owned(),
            series,
            x_includes,
            y_includes,
            x_name,
            cursor: marker.cursor,
            until: marker.until,
            labels_ends: false,
        };
        chart.draw(canvas, Rect::new(area.min.x, top, area.size().x, share * area.size().y - 14.0), theme);
        top += share * area.size().y;
    }
}

pub fn sidebar(canvas: &mut Canvas, height: f64, summary: &RunSummary, marker: Marker, theme: &Theme) {
    let page = canvas.size();
    // No ghost shows through a chart, where it could be taken for one of its lines.
    let (width, feather) = (SIDEBAR + MARGIN - 10.0, point(-120.0, 0.0));
    scrim(canvas, Rect::new(page.x - width, 0.0, width, page.y), feather, 1.0, theme);
    charts(
        canvas,
        Rect::new(page.x - MARGIN - SIDEBAR + 10.0, MARGIN, SIDEBAR - 10.0, height),
        summary,
        marker,
        theme,
    );
}
