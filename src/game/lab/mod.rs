//! The evolution lab: a run's generations as ghosts, to be watched, scrubbed, looked into and changed.

mod commands;
mod display;
mod editing;
mod link;
pub mod opening;
mod pace;
mod picked;
mod player;
mod race;
mod worker;

use std::path::Path;
use std::sync::Arc;

use commands::{Command, KEYS};
use editing::Editing;
use picked::Picked;
use player::Player;
use worker::Subject;

use super::editor::tools::Tool;
use super::shell::input::{Event, Nav};
use super::shell::menu::{Menu, Step};
use super::shell::mode::{Context, Description, Mode, Next};
use super::shell::viewport;
use super::shell::viewport::Viewport;
use crate::error::Result;
use crate::math::geometry::{Point, Rect};
use crate::pictures;
use crate::run::writer::RunWriter;
use crate::scene::camera::Camera;
use crate::scene::lab::archive;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::snapshot::swarm::Swarm;
use crate::store::disk::home;
use crate::store::run::Run;
use crate::strokes::Canvas;
use crate::train::config::RunConfig;
use crate::train::config::settings::Limits;
use crate::train::execution::executor::Executor;

/// In logical pixels: how near a ghost a click must be, and how far a press may move and still be a click.
const PICK_PX: f64 = 12.0;
const CLICK_PX: f64 = 5.0;

/// What the mouse is doing while its button is down.
enum Gesture {
    Undecided(Point),
    /// Holds this point of the world under the pointer.
    Pan(Point),
    Scrub,
}

pub struct Lab {
    player: Player,
    viewport: Viewport,
    color_by: Option<ColorBy>,
    interface: bool,
    editing: Option<Editing>,
    picked: Option<Picked>,
    gesture: Option<Gesture>,
    menu: Option<Menu>,
    poster_size: [u32; 2],
    poster_charts: bool,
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
            picked: None,
            gesture: None,
            menu: None,
            poster_size: [7680, 4320],
            poster_charts: false,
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

    /// The pilot at a point of the map or front, or else the ghost that passes there.
    fn pick(&self, at: Point, camera: Camera, context: &Context) -> Option<Picked> {
        let page = context.page();
        let on_show = self.player.swarm.as_ref()?;
        if let Some(view) =
            on_show.archive.as_ref().filter(|_| self.interface && archive::area(page).contains(at))
        {
            return Picked::new(on_show, Some(archive::ghost_at(view, at, page, &context.theme())?), 0.0);
        }
        let (reach_m, time_s) = (PICK_PX / camera.scale(page), self.player.time_s.unwrap_or(f64::MAX));
        let (ghost, time_s) = on_show.nearest(camera.in_world(at, page), reach_m, time_s)?;
        Picked::new(on_show, Some(ghost), time_s)
    }

    fn zoom(&mut self, factor: f64, around: Point, page: Point) {
        match self.picked.as_mut().and_then(|picked| picked.following.as_mut()) {
            Some(closeness) => *closeness = (*closeness * factor).clamp(0.02, 8.0),
            None => self.viewport.set(|camera| camera.zoomed(factor, around, page)),
        }
    }

    fn pan(&mut self, change: impl FnOnce(Camera) -> Camera) {
        self.viewport.set(change);
        self.picked.iter_mut().for_each(|picked| picked.following = None);
    }

    fn point(&mut self, event: &Event, at: Point, camera: Camera, context: &mut Context) -> Result<Next> {
        let (page, track) = (context.page(), widgets::timeline_area(context.page()));
        let (world, metres_per_pixel) = (camera.in_world(at, page), 1.0 / camera.scale(page));
        match (event, self.gesture.take()) {
            (Event::Wheel(notches), gesture) => {
                self.gesture = gesture;
                self.zoom(viewport::ZOOM_PER_NOTCH.powf(*notches), at, page);
            }
            (Event::Press, _) => {
                match self.toolbar.iter().find(|(area, _)| self.interface && area.contains(at)) {
                    Some(&(_, command)) => return self.obey(command, Step::Accept, context),
                    None if self.interface && track.grown(3.0).contains(at) => {
                        self.gesture = Some(Gesture::Scrub)
                    }
                    None if let Some(editing) = &mut self.editing => {
                        editing.press(world, metres_per_pixel)?
                    }
                    None => self.gesture = Some(Gesture::Undecided(at)),
                }
            }
            (Event::Release, Some(Gesture::Undecided(_))) => self.picked = self.pick(at, camera, context),
            (Event::Release, None) => {
                let Some(seed) = self.source().ok().map(|source| source.showcase_seed) else {
                    return Ok(Next::Stay);
                };
                if let Some(scenario) =
                    self.editing.as_mut().map(|editing| editing.release(seed)).transpose()?.flatten()
                {
                    self.change_world(scenario, seed)?;
                    self.viewport.chosen = Some(camera);
                }
            }
            (Event::Pointer(_), Some(Gesture::Undecided(from))) if from.distance(at) > CLICK_PX => {
                self.gesture = Some(Gesture::Pan(camera.in_world(from, page)))
            }
            (Event::Pointer(_), gesture) => self.gesture = gesture,
            _ => {}
        }
        self.editing.iter_mut().for_each(|editing| editing.follow(world));
        match &mut self.gesture {
            Some(Gesture::Pan(held)) => {
                let held = *held;
                self.pan(|camera| camera.holding(held, at, page));
            }
            Some(Gesture::Scrub) => {
                let generation =
                    1.0 + (self.player.span() - 1) as f64 * (at.x - track.min.x) / track.size().x;
                self.player
                    .go_to(Subject::Generation((generation.round() as u64).clamp(1, self.player.span())));
                self.picked = None;
            }
            _ => {}
        }
        Ok(Next::Stay)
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
                    widgets::grouped(*generation)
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
        let (page, held_up) = (
            context.page(),
            self.picked.is_some()
                || self.menu.is_some()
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
            if held_up && self.player.awaited.is_none() { Ok(()) } else { self.player.update(elapsed_s) };
        match (followed, &mut self.viewport.camera, &self.player.swarm) {
            (Some((goal, moved)), Some(camera), _) => camera.track(goal, moved, 2.0 * elapsed_s),
            (.., Some(swarm)) => {
                let goal = self
                    .viewport
                    .chosen
                    .unwrap_or_else(|| crate::scene::lab::overview(swarm, page, self.interface));
                self.viewport.ease_toward(goal, elapsed_s, context.preferences.reduced_motion);
            }
            _ => {}
        }
        if let Some((editing, swarm)) = self.editing.as_mut().zip(self.player.swarm.as_ref()) {
            editing.catch_up(swarm, self.player.awaited.is_some());
        }
        self.announce(elapsed_s);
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
            || (self.menu.is_none() && (playing || steering || self.caption.is_some()))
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
    use crate::game::shell::key::Key;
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
