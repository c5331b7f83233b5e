//! The lists of saved runs and recorded flights, with a thumbnail of the one selected.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;

use crate::choice::Choice;
use crate::error::Result;
use crate::game::modes::replay::Replay;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next};
use crate::game::shell::opening;
use crate::math::geometry::{Point, point};
use crate::run::swarms::stored_swarm;
use crate::scene::flight::result;
use crate::scene::lab::ghosts;
use crate::scene::ui::menu;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::points;
use crate::snapshot::scenery::Scenery;
use crate::store;
use crate::store::disk::{home, listing};
use crate::store::run;
use crate::store::run::Run;
use crate::strokes::{Canvas, Color, TextStyle};
use crate::words::counted;

const WIDTH: f64 = 520.0;
/// More rows than fit on any page.
const NEAR_ROWS: usize = 40;

struct Preview {
    scenery: Arc<Scenery>,
    paths: Vec<(Vec<Point>, Color)>,
    text: String,
}

struct Library {
    name: &'static str,
    /// What to say while it is empty.
    advice: &'static str,
    files: Vec<PathBuf>,
    read: fn(&Path, &Theme) -> Result<Preview>,
    /// How each flight ended, for the rows that have been near the selection.
    results: HashMap<usize, String>,
    zone: TimeZone,
    /// The last one looked at.
    preview: Option<(usize, Result<Preview>)>,
}

pub fn runs(context: &Context) -> Next {
    let files = listing::newest_first(&context.home.runs())
        .into_iter()
        .filter(|folder| run::is_run(folder))
        .collect();
    PageMode::open(
        Library {
            name: "saved runs",
            advice: "None yet. Whatever you watch evolve is kept here.",
            files,
            read: preview_run,
            preview: None,
            results: HashMap::new(),
            zone: TimeZone::system(),
        },
        0,
    )
}

pub fn flights(context: &Context) -> Next {
    let files =
        listing::newest_first(&context.home.flights()).into_iter().filter(|path| path.is_file()).collect();
    PageMode::open(
        Library {
            name: "replays",
            advice: "None yet. Every flight that you finish is kept here.",
            files,
            read: preview_flight,
            preview: None,
            results: HashMap::new(),
            zone: TimeZone::system(),
        },
        0,
    )
}

fn preview_run(folder: &Path, theme: &Theme) -> Result<Preview> {
    let run = Run::open(folder)?;
    let (last, settings) = (stored_swarm(&run, None)?, run.config.settings);
    let first = stored_swarm(&run, Some(1)).ok().filter(|first| first.scenery.world == last.scenery.world);
    let mut paths = Vec::new();
    for (swarm, brightness) in first.iter().map(|first| (first, 0.4)).chain([(&last, 0.8)]) {
        let path = |ghost: &crate::train::ghosts::Ghost| {
            (
                ghost
                    .path
                    .iter()
                    .step_by(2)
                    .chain(ghost.path.last())
                    .map(|sample| swarm.place(sample))
                    .collect(),
                theme.outcome(ghost.outcome).faded(brightness),
            )
        };
        paths.extend(swarm.ghosts.flights.iter().map(path));
    }
    let text = format!(
        "{} of {}; {:.0}% of the last one's flights landed.\n{}, {}, {}, seed {}",
        counted(last.row.generation, "generation"),
        counted(settings.population as u64, "pilot"),
        100.0 * last.row.landed,
        settings.genome.name(),
        settings.optimizer.name(),
        settings.objective.name(),
        settings.seed,
    );
    Ok(Preview { scenery: last.scenery, paths, text })
}

fn preview_flight(path: &Path, theme: &Theme) -> Result<Preview> {
    let flight = store::formats::flight::load(path)?;
    let path = flight
        .log
        .frames
        .iter()
        .step_by(flight.log.frames.len() / 500 + 1)
        .map(|frame| frame.craft.position())
        .collect();
    let text = format!(
        "{}\n{:.0} kg of fuel{}",
        result::explanation(&flight),
        flight.ending.craft.fuel_used,
        if flight.assisted { ", assisted" } else { "" }
    );
    Ok(Preview { scenery: flight.scenery(), paths: vec![(path, theme.outcome(flight.ending.outcome))], text })
}

impl Page for Library {
    type Action = usize;

    fn name(&self) -> &'static str {
        self.name
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        [
            self.name.to_uppercase(),
            if self.files.is_empty() { self.advice } else { "The newest first." }.to_owned(),
        ]
    }

    fn items(&self, _context: &Context) -> Vec<Item<usize>> {
        let item = |(index, path): (usize, &PathBuf)| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let (name, when) = home::unstamped(&stem, self.zone.clone());
            Item::new(index, name, "").showing(
                self.results.get(&index).map_or(String::new(), |result| format!("{result} · ")) + &when,
            )
        };
        self.files.iter().enumerate().map(item).collect()
    }

    fn width(&self) -> Option<f64> {
        Some(WIDTH)
    }

    fn prepare(&mut self, row: usize) {
        let near = self.files.iter().enumerate().skip(row.saturating_sub(NEAR_ROWS)).take(2 * NEAR_ROWS);
        for (index, path) in near.filter(|(_, path)| path.is_file()) {
            self.results.entry(index).or_insert_with(|| match store::formats::flight::result(path) {
                Ok((outcome, score)) if outcome.is_safe() => {
                    format!("{} · {}", outcome.name().replace('_', " "), points(score))
                }
                Ok((outcome, _)) => outcome.name().to_owned(),
                Err(_) => "damaged".to_owned(),
            });
        }
    }

    fn choose(&mut self, index: usize, _step: Step, context: &mut Context) -> Result<Next> {
        let path = &self.files[index];
        if path.is_dir() {
            // The lab takes the place of any other, so that two never hold one run.
            return Ok(Next::Home(Some(opening::open(path, context)?)));
        }
        Ok(Next::push(Replay::open(path)?))
    }

    fn draw_aside(&mut self, index: usize, canvas: &mut Canvas, context: &Context) {
        let (theme, mut area) = (context.theme(), menu::aside_of(WIDTH, canvas.size()));
        area.max.y -= 40.0;
        self.preview.take_if(|(shown, _)| *shown != index);
        match &self.preview.get_or_insert_with(|| (index, (self.read)(&self.files[index], &theme))).1 {
            Ok(preview) => {
                ghosts::thumbnail(canvas, area, &preview.scenery, &preview.paths, &theme);
                canvas.paragraph(
                    point(area.min.x, area.max.y + 24.0),
                    area.size().x,
                    &preview.text,
                    TextStyle::new(10.0, theme.text),
                )
            }
            Err(error) => canvas.paragraph(
                area.min,
                area.size().x,
                &error.to_string(),
                TextStyle::new(10.0, theme.crashed),
            ),
        };
    }
}
