//! Pictures of runs, flights and scenarios, as display lists, with the notes that go into their files.

use std::path::Path;
use std::sync::Arc;

use super::exposure::{THOROUGH_STEPS, long_exposure, reach, stored_swarm};
use super::mode::Context;
use crate::error::{Result, refuse};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ghosts::ColorBy;
use crate::scene::hud::{self, Cockpit};
use crate::scene::lab::{self, RunSummary};
use crate::scene::theme::{MARGIN, Theme, ThemeName};
use crate::scene::{flight, lander, result, terrain};
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::Swarm;
use crate::store::picture::Notes;
use crate::store::run::Run;
use crate::strokes::Canvas;
use crate::strokes::list::DisplayList;
use crate::train::batch::Executor;
use crate::train::history::Row;
use crate::train::settings::Choice;

/// The choices of `perilune shot`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub size: [u32; 2],
    pub view: Option<Rect>,
    /// Of the view.
    pub roll: f64,
    pub time_s: Option<f64>,
    /// Without one, a long exposure is coloured by generation and anything else by outcome.
    pub color_by: Option<ColorBy>,
    pub theme: ThemeName,
    pub interface: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            size: [1920, 1080],
            view: None,
            roll: 0.0,
            time_s: None,
            color_by: None,
            theme: ThemeName::Dark,
            interface: true,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Generation {
    Last,
    Number(u64),
    All,
}

pub fn usual_colors(swarm: &Swarm) -> ColorBy {
    if swarm.is_exposure() { ColorBy::Generation } else { ColorBy::Outcome }
}

impl Framing {
    /// What a camera in the window shows at a moment of a flight.
    pub fn seen(camera: &Camera, size: [u32; 2], time_s: f64, context: &Context) -> Self {
        let (view, theme) = (Some(camera.view(context.page())), context.theme_name());
        Self { size, view, roll: camera.roll, time_s: Some(time_s), theme, ..Self::default() }
    }

    pub fn canvas(&self) -> (Canvas, Theme) {
        let theme = Theme::named(self.theme);
        (theme.canvas(theme.page(self.size)), theme)
    }

    fn camera(&self, page: Point, usual: Camera) -> Camera {
        self.view.map_or(usual, |view| Camera::showing(view, page).rolled(self.roll))
    }

    /// The command that draws `subject` this way.
    fn command(&self, subject: &Path, flags: &str) -> String {
        self.command_of("shot", &[subject], flags)
    }

    /// Subjects that are paths are made absolute.
    pub fn command_of(&self, verb: &str, subjects: &[impl AsRef<Path>], flags: &str) -> String {
        let absolute = |subject: &Path| {
            std::path::absolute(subject)
                .ok()
                .filter(|path| path.exists())
                .unwrap_or_else(|| subject.to_owned())
        };
        let mut words = vec![format!("perilune {verb}")];
        words.extend(subjects.iter().map(|subject| quoted(&absolute(subject.as_ref()).to_string_lossy())));
        words.extend((!flags.is_empty()).then(|| flags.to_owned()));
        words.push(format!("--size {}x{}", self.size[0], self.size[1]));
        words.extend(
            self.view.map(|Rect { min, max }| format!("--view={},{},{},{}", min.x, min.y, max.x, max.y)),
        );
        words.extend((self.roll != 0.0).then(|| format!("--roll={}", self.roll)));
        words.extend(self.time_s.map(|time_s| format!("--time {time_s}")));
        words.extend(self.color_by.map(|color_by| format!("--color-by {}", color_by.name())));
        words.extend((self.theme != ThemeName::Dark).then(|| format!("--theme {}", self.theme.name())));
        words.extend((!self.interface).then(|| "--no-ui".to_owned()));
        words.join(" ") + " --out picture.png"
    }
}

/// As one word for a POSIX shell, so that a name can never run as a command.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

pub fn flight_notes(file: &Path, recording: &Recording, framing: &Framing) -> Notes {
    vec![
        ("Scenario", recording.scenario.name.clone()),
        ("Seed", recording.seed.to_string()),
        ("Command", framing.command(file, "")),
    ]
}

pub fn scenario_notes(source: &Path, name: &str, seed: u64, framing: &Framing) -> Notes {
    vec![
        ("Scenario", name.to_owned()),
        ("Seed", seed.to_string()),
        ("Command", framing.command(source, &format!("--seed {seed}"))),
    ]
}

pub fn run_notes(run: &Run, swarm: &Swarm, framing: &Framing) -> Notes {
    let generation = if swarm.is_exposure() { "all".to_owned() } else { swarm.row.generation.to_string() };
    let command = framing.command(&run.folder, &format!("--generation {generation}"));
    vec![
        ("Scenario", run.config.scenario.name.clone()),
        ("Seed", run.config.settings.seed.to_string()),
        ("Generation", generation),
        ("Command", command),
    ]
}

pub fn summary<'a>(run: &'a Run, history: &'a [Row]) -> RunSummary<'a> {
    let (settings, last) = (&run.config.settings, history.last().copied().unwrap_or_default());
    let total = if run.limits.reached(last.generation, last.steps) {
        Some(last.generation)
    } else {
        run.limits.generations
    };
    RunSummary {
        scenario: &run.config.scenario.name,
        seed: settings.seed,
        population: settings.population,
        total,
        history,
    }
}

pub fn run_swarm(
    run: &Run,
    generation: Generation,
    history: &[Row],
    executor: &Executor,
) -> Result<Arc<Swarm>> {
    let Some(last) = history.last().map(|row| row.generation) else {
        refuse!("{}: has no generations yet", run.folder.display());
    };
    let number = match generation {
        Generation::Number(number) if !(1..=last).contains(&number) => {
            refuse!("--generation {number} is not in this run, which has generations 1 to {last}")
        }
        Generation::Number(number) => number,
        Generation::Last | Generation::All => last,
    };
    if !run.can_be_flown() {
        return stored_swarm(run, Some(number)).map(Arc::new);
    }
    let trainer = reach(run, number, run.latest(executor).ok(), executor)?;
    let exposure = (generation == Generation::All)
        .then(|| long_exposure(run, &trainer, THOROUGH_STEPS, |_| true))
        .transpose()?;
    Ok(Arc::new(exposure.flatten().unwrap_or_else(|| Swarm::of(&trainer))))
}

pub fn swarm_picture(swarm: &Arc<Swarm>, summary: &RunSummary, framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), color_by) = (framing.canvas(), framing.color_by.unwrap_or(usual_colors(swarm)));
    let camera = framing.camera(canvas.size(), lab::overview(swarm, canvas.size(), framing.interface));
    lab::draw_swarm(&mut canvas, swarm, &camera, color_by, framing.time_s, &theme);
    if framing.interface {
        lab::heading(&mut canvas, swarm, summary, color_by, &theme);
        lab::sidebar(&mut canvas, swarm, summary, &theme);
    }
    canvas.finish()
}

pub fn fitness_chart(summary: &RunSummary, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let area = caption(
        &mut canvas,
        summary.scenario,
        &format!("seed {}, {} pilots a generation", summary.seed, summary.population),
        &theme,
    );
    lab::charts(&mut canvas, area, summary, None, &theme);
    canvas.finish()
}

/// A name at the top left, and a line under it. Returns the rest of the page, within its margins.
pub fn caption(canvas: &mut Canvas, name: &str, line: &str, theme: &Theme) -> Rect {
    canvas.text(
        point(MARGIN, MARGIN + 12.0),
        &theme.heading().shortened(&name.to_uppercase(), canvas.size().x - 500.0),
        theme.heading(),
    );
    canvas.text(
        point(MARGIN, MARGIN + 42.0),
        &theme.small().shortened(line, canvas.size().x - 2.0 * MARGIN),
        theme.small(),
    );
    Rect { min: point(MARGIN, MARGIN + 72.0), max: canvas.size() - MARGIN }
}

fn wide_area(page: Point) -> Rect {
    Rect { min: page * point(0.04, 0.06), max: page * point(0.96, 0.88) }
}

/// With a time, that moment as it was seen in flight. Without, the whole path.
pub fn flight_picture(recording: &Recording, scenery: &Scenery, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let (page, moment) = (canvas.size(), framing.time_s.map(|time_s| recording.moment(scenery, time_s)));
    match &moment {
        Some(moment) => {
            let camera = framing.camera(page, Camera::following(moment));
            flight::draw(&mut canvas, moment, &camera, &Default::default(), &theme, |_| {});
            if framing.interface {
                let cockpit =
                    Cockpit { carries_on: !recording.has_ended_by(moment.time_s), ..Cockpit::default() };
                hud::draw(&mut canvas, moment, &cockpit, &camera, &theme);
            }
        }
        None => {
            let camera = framing.camera(
                page,
                Camera::on_extent(scenery, flight::extent(recording, scenery), wide_area(page), page),
            );
            flight::draw_strobed(&mut canvas, recording, scenery, &camera, &theme);
            if framing.interface {
                caption(&mut canvas, &recording.scenario.name, &format!("seed {}", recording.seed), &theme);
            }
        }
    }
    if framing.interface && framing.time_s.is_none_or(|time_s| recording.has_ended_by(time_s)) {
        result::summary(&mut canvas, point(page.x - MARGIN, MARGIN + 12.0), recording, &theme);
    }
    canvas.finish()
}

/// The ground, its pads and the craft at its start.
pub fn setup_picture(setup: &FlightSetup, seed: u64, framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), scenery) = (framing.canvas(), Scenery::of(setup));
    let (page, ends) = (canvas.size(), setup.ground.bounds());
    // Ground that goes on far past the flight would leave the craft a speck.
    let world = if setup.system.is_none() && ends.size().x < 12.0 * scenery.extent.size().max_element() {
        scenery.extent.union(ends)
    } else {
        scenery.extent
    };
    let camera = framing.camera(page, Camera::on_extent(&scenery, world, wide_area(page), page));
    terrain::draw_world(&mut canvas, &scenery, &camera, &theme, |canvas| {
        lander::draw(canvas, &setup.first_craft(), theme.hero, &theme)
    });
    if framing.interface {
        caption(
            &mut canvas,
            &setup.scenario.name,
            &format!("seed {seed}   {}", setup.scenario.description),
            &theme,
        );
    }
    canvas.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_word_in_a_command() {
        assert_eq!([quoted("runs/a-1"), quoted("it's; $(x)")], ["runs/a-1", "'it'\\''s; $(x)'"]);
    }
}
