//! The evolution lab: a run's generations as ghosts, to be watched, scrubbed, looked into and changed.

mod commands;
mod display;
mod editing;
pub mod exhibit;
mod glide;
mod link;
mod narration;
pub mod opening;
mod pace;
mod picked;
mod player;
mod pointer;
mod race;
mod saving;
mod worker;

use std::path::Path;
use std::sync::Arc;

use commands::{Command, KEYS};
use editing::{Editing, Versions};
use glide::Glide;
use picked::Picked;
use player::Player;
use pointer::Gesture;
use worker::Subject;

use super::editor::tools::Tool;
use super::shell::input::{Event, Nav};
use super::shell::key::Key;
use super::shell::menu::{Menu, Step};
use super::shell::mode::{Context, Description, Mode, Next};
use super::shell::viewport;
use super::shell::viewport::Viewport;
use crate::error::Result;
use crate::math::geometry::{Point, Rect};
use crate::pictures;
use crate::run::writer::RunWriter;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::{flight_area, framing};
use crate::scene::ui::widgets::Button;
use crate::snapshot::swarm::Swarm;
use crate::store::disk::home;
use crate::store::run::Run;
use crate::strokes::Canvas;
use crate::train::config::RunConfig;
use crate::train::config::settings::Limits;
use crate::train::execution::executor::Executor;
use crate::words::grouped;

pub struct Lab {
    player: Player,
    viewport: Viewport,
    color_by: Option<ColorBy>,
    interface: bool,
    editing: Option<Editing>,
    versions: Versions,
    glide: Option<Glide>,
    picked: Option<Picked>,
    gesture: Option<Gesture>,
    menu: Option<Menu>,
    poster_size: [u32; 2],
    poster_charts: bool,
    owes_poster: bool,
    threads: usize,
    /// A milestone's words, and how much longer they show.
    caption: Option<(String, f64)>,
    /// The generation up to which milestones have been announced.
    announced: u64,
    toolbar: Vec<(Rect, Command)>,
}

impl Lab {
    /// A new run, in `folder` or else among the player's saved runs.
    pub fn start(
        config: Arc<RunConfig>,
        limits: Limits,
        folder: Option<&Path>,
        executor: Executor,
        context: &mut Context,
    ) -> Result<Self> {
        let folder = folder.map_or_else(
            || context.home.new_run_folder(&home::stamped(&config.scenario.name)),
            |folder| Ok(folder.to_owned()),
        )?;
        let writer = RunWriter::start(&folder, config, limits, &executor, false)?;
        Self::new(writer.run.clone(), Some(writer), executor, context)
    }

    pub fn open(run: Run, executor: Executor, context: &mut Context) -> Result<Self> {
        Self::new(run, None, executor, context)
    }

    fn new(run: Run, writer: Option<RunWriter>, executor: Executor, context: &mut Context) -> Result<Self> {
        let threads = executor.threads();
        let mut link = worker::spawn(run, writer, executor)?;
        context.savers.extend(link.job.thread.take());
        Ok(Self {
            player: Player::new(link),
            viewport: Viewport::default(),
            color_by: None,
            interface: true,
            editing: None,
            versions: Versions::default(),
            glide: None,
            picked: None,
            gesture: None,
            menu: None,
            poster_size: [7680, 4320],
            poster_charts: false,
            owes_poster: false,
            threads,
            caption: None,
            announced: 0,
            toolbar: Vec::new(),
        })
    }

    /// Whether the long exposure, or the forebears, are on show or on their way.
    fn shows(&self, subject: Subject) -> bool {
        let is_it = |swarm: &Arc<Swarm>| {
            swarm.is_exposure() && swarm.are_forebears == (subject == Subject::Forebears)
        };
        self.player.awaited == Some(subject) || self.player.swarm.as_ref().is_some_and(is_it)
    }

    fn color_by(&self) -> ColorBy {
        self.player.swarm.as_ref().map_or(ColorBy::Outcome, |swarm| ColorBy::for_swarm(self.color_by, swarm))
    }

    /// Of the evolved world on show, in an endless run.
    fn world_id(&self) -> Option<u64> {
        self.player.swarm.as_ref()?.world.as_ref().map(|world| world.id)
    }

    /// Moves the show on. The camera glides to a new world, unless generations are going by quickly.
    fn play_on(&mut self, elapsed_s: f64, context: &Context) -> Result<()> {
        let (last, world, color_by) = (self.player.swarm.clone(), self.world_id(), self.color_by());
        let updated = self.player.update(elapsed_s);
        if let Some(last) = last.filter(|_| world != self.world_id()) {
            let is_leisurely = self.player.time_s.is_some() && !context.preferences.reduced_motion;
            let camera = std::mem::take(&mut self.viewport).camera.filter(|_| is_leisurely);
            self.glide = camera.map(|camera| Glide::new(last, color_by, camera));
        }
        updated
    }

    /// Announces the greatest milestone among the generations that have just been seen to their end.
    fn announce(&mut self, elapsed_s: f64) {
        self.caption = self
            .caption
            .take()
            .map(|(words, left_s)| (words, left_s - elapsed_s))
            .filter(|(_, left_s)| *left_s > 0.0);
        let Some(swarm) =
            self.player.swarm.as_ref().filter(|swarm| !swarm.is_exposure() && self.player.time_s.is_none())
        else {
            return;
        };
        let (now, before) =
            (swarm.row.generation, std::mem::replace(&mut self.announced, swarm.row.generation));
        let passed = |generation: u64| {
            now != before
                && (generation == now || (!self.player.paused && (before + 1..now).contains(&generation)))
        };
        if let Some((generation, milestone)) =
            self.player.status().milestones.reached.iter().rfind(|(generation, _)| passed(*generation))
        {
            self.caption = Some((
                format!(
                    "{}: generation {}",
                    milestone.caption(swarm.scenery.layout.has_errands()),
                    grouped(*generation)
                ),
                4.0,
            ));
        }
    }
}

impl Mode for Lab {
    fn title(&self) -> String {
        let shown = match &self.player.swarm {
            Some(swarm) if swarm.are_forebears => "forebears".to_owned(),
            Some(swarm) if swarm.is_exposure() => "long exposure".to_owned(),
            swarm => format!("generation {}", swarm.as_ref().map_or(0, |swarm| swarm.row.generation)),
        };
        let state = match () {
            () if self.picked.is_some() => " - following a ghost",
            () if self.player.selection_s().is_some() => " - selection",
            () if self.player.paused => " - paused",
            () if !self.player.is_moving() => " - finished",
            () => "",
        };
        format!("lab - {shown}{state}")
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if event.nav() == Some(Nav::Back) {
            // Esc backs out of one thing at a time.
            let backed_out =
                self.menu.is_none() && (self.picked.take().is_some() || self.editing.take().is_some());
            return if backed_out { Ok(Next::Stay) } else { self.obey(Command::Menu, Step::Accept, context) };
        }
        if let Some(mut menu) = self.menu.take() {
            let chosen = menu.handle(event, self.menu_items(context), context);
            self.menu = Some(menu);
            let Some((command, step)) = chosen else { return Ok(Next::Stay) };
            self.menu.take_if(|_| {
                matches!(
                    command,
                    Command::Exposure
                        | Command::Forebears
                        | Command::Champion
                        | Command::Race
                        | Command::Edit
                        | Command::Showcase
                        | Command::Further
                        | Command::Film
                )
            });
            return self.obey(command, step, context);
        }
        match (event, context.input.pointer.zip(self.viewport.camera)) {
            (Event::Key { key, .. }, _)
                if let Some(tool) =
                    Tool::of(*key).filter(|tool| self.editing.is_some() && !tool.adds_stage()) =>
            {
                self.obey(Command::Tool(tool), Step::Accept, context)
            }
            (Event::Key { key: Key::KeyY, repeat: false }, _)
                if self.editing.is_some() && self.picked.is_none() =>
            {
                self.obey(Command::Redo, Step::Accept, context)
            }
            (Event::Key { key, repeat }, _) => match KEYS.iter().find(|(keys, ..)| keys.contains(key)) {
                Some(&(.., command)) if !repeat || matches!(command, Command::Back | Command::Forward) => {
                    self.obey(command, Step::Accept, context)
                }
                _ => Ok(Next::Stay),
            },
            (Event::Press | Event::Release | Event::Pointer(_) | Event::Wheel(_), Some((at, camera))) => {
                self.point(event, at, camera, context)
            }
            _ => Ok(Next::Stay),
        }
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        self.glide = self.glide.take().and_then(|glide| glide.advanced(elapsed_s));
        self.player.skips_selection = self.editing.is_some();
        let (page, held_up) = (
            context.page(),
            self.picked.is_some()
                || self.menu.is_some()
                || self.glide.is_some()
                || self.editing.as_ref().is_some_and(Editing::is_dragging),
        );
        if let Some((pan, zoom)) =
            viewport::steering(&context.input, elapsed_s).filter(|_| self.menu.is_none())
        {
            self.zoom(zoom, page / 2.0, page);
            if pan != Point::ZERO {
                self.pan(|camera| camera.shifted(pan * page.y, page));
            }
        }
        context.input.forget_taps();
        let followed = self.picked.as_mut().and_then(|picked| {
            let was = picked.position();
            picked.advance(elapsed_s * if self.player.pace == pace::Pace::Slow { 0.25 } else { 1.0 });
            Some((picked.camera_goal(page)?, [was, picked.position()]))
        });
        // While something else has the viewer's eye, only what they asked for may replace the swarm.
        let updated =
            if held_up && self.player.awaited.is_none() { Ok(()) } else { self.play_on(elapsed_s, context) };
        match (followed, &mut self.viewport.camera, &self.player.swarm) {
            (Some((goal, moved)), Some(camera), _) => camera.track(goal, moved, 2.0 * elapsed_s),
            (.., Some(swarm)) => {
                let (time_s, area) = (self.player.time_s, flight_area(swarm, page, self.interface));
                let goal = self.viewport.chosen.unwrap_or_else(|| framing::usual(swarm, time_s, area, page));
                // A camera that lagged behind a pack would lose it.
                let is_tracking = time_s.is_some() && framing::is_too_long(swarm);
                let at_once = context.preferences.reduced_motion || is_tracking || self.owes_poster;
                self.viewport.ease_toward(goal, elapsed_s, at_once);
            }
            _ => {}
        }
        if let Some((editing, swarm)) = self.editing.as_mut().zip(self.player.swarm.as_ref()) {
            editing.catch_up(swarm, self.player.awaited.is_some());
        }
        self.announce(elapsed_s);
        if self.owes_poster && updated.is_ok() {
            self.export_poster(context);
        }
        self.owes_poster &= updated.is_ok();
        updated
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        self.draw_ghosts(canvas, context);
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        if let Some(mut menu) = self.menu.take() {
            let config = &self.player.status().run.config;
            let subtitle = format!("{}, seed {}", config.scenario.name, config.settings.seed);
            menu.draw(canvas, ["THE LAB", &subtitle], self.menu_items(context), false, context);
            self.menu = Some(menu);
        } else if self.interface {
            self.draw_instruments(canvas, context);
        }
    }

    fn is_moving(&self, context: &Context) -> bool {
        let playing = self
            .picked
            .as_ref()
            .map_or(self.player.is_moving() || !self.viewport.is_settled, |picked| !picked.paused);
        let steering = viewport::steering(&context.input, 1.0).is_some();
        self.player.awaited.is_some()
            || (self.menu.is_none()
                && (playing || steering || self.caption.is_some() || self.glide.is_some()))
    }

    fn interrupt(&mut self) {
        self.gesture = None;
        self.editing.iter_mut().for_each(Editing::let_go);
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        let listed = KEYS.iter().map(|(keys, label, _)| Button::new(context.input.key_name(keys[0]), *label));
        let others = [
            ("W A S D, drag", "Pan"),
            ("+ -, wheel", "Zoom"),
            ("Click", "Follow a ghost"),
            ("Esc", "The menu"),
        ];
        listed.chain(others.map(|(key, label)| Button::new(key, label))).collect()
    }

    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        let notes = self.player.swarm.as_ref().map(|swarm| {
            pictures::runs::run_notes(&self.player.status().run, swarm, &self.framing(size, context))
        });
        Box::new(|| Ok(notes.unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::camera::Camera;
    use crate::store::scenario::builtin;
    use crate::train::config::settings::Request;

    #[test]
    fn keys_pan_as_far_at_any_frame_rate() {
        for rate in [30, 60, 144] {
            let folder = tempfile::tempdir().unwrap();
            let mut context = Context::new(home::Home::under(folder.path()));
            let request = Request { population: Some(8), ..Request::default() };
            let config = RunConfig::new(&builtin("scatter").unwrap().scenario, &request).unwrap();
            let limits = Limits { generations: Some(1), steps: None };
            let executor = Executor::new(Some(1)).unwrap();
            let mut lab = Lab::start(config, limits, None, executor, &mut context).unwrap();
            lab.viewport.camera = Some(Camera { centre: Point::ZERO, height_m: 100.0, roll: 0.0 });
            context.input.note(&Event::key(Key::KeyD));
            (0..rate).for_each(|_| lab.update(1.0 / f64::from(rate), &mut context).unwrap());
            let moved = lab.viewport.camera.unwrap().centre;
            assert!((moved.x - 90.0).abs() < 1e-6 && moved.y == 0.0, "{moved} at {rate} Hz");
        }
    }
}
