//! The exhibit: evolution that shows and explains itself, for as long as it is left alone.

mod director;
mod display;

use std::sync::Arc;

pub use director::Programme;
use director::{Kind, Shot};

use super::glide::Glide;
use crate::error::Result;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::job::Job;
use crate::game::shell::key::Key;
use crate::game::shell::mode::{Context, Mode, Next};
use crate::game::shell::viewport::Viewport;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::{framing, selection};
use crate::scene::ui::theme::MARGIN;
use crate::scene::ui::widgets::Button;
use crate::strokes::Canvas;

/// A swarm's flights are played in this long, and then stay for a while.
const FLIGHT_S: f64 = 6.0;
const HOLD_S: f64 = 1.8;
const EXPOSURE_HOLD_S: f64 = 4.0;
/// Pictures that change more than three times a second can harm people who are sensitive to flicker.
const GLIMPSE_S: f64 = 0.35;
/// A close-up shows the end of a flight for up to this long, and at up to this speed.
const CLOSE_UP_S: f64 = 12.0;
const FASTEST_CLOSE_UP: f64 = 2.5;
/// If the next shot is later than this, the ghosts fly again until it comes.
const PATIENCE_S: f64 = 1.2;
/// The keys are named for this long after someone touches anything.
const HINT_S: f64 = 4.0;

pub struct Exhibit {
    shots: Job<Shot>,
    shot: Option<Shot>,
    /// Of the shot, and of its words, which several shots may share.
    age_s: f64,
    words_age_s: f64,
    glide: Option<Glide>,
    viewport: Viewport,
    has_words: bool,
    hint_s: f64,
    /// It filled the screen itself, and so gives it back.
    took_screen: bool,
}

impl Shot {
    fn length_s(&self) -> f64 {
        match &self.kind {
            Kind::Flight if self.swarm.is_exposure() => FLIGHT_S + EXPOSURE_HOLD_S,
            Kind::Flight => FLIGHT_S + HOLD_S,
            Kind::Glimpse => GLIMPSE_S,
            Kind::Selection => selection::LENGTH_S,
            Kind::CloseUp(picked) => picked.recording.duration_s().min(CLOSE_UP_S) + HOLD_S,
        }
    }

    fn has_frontier(&self) -> bool {
        self.swarm.is_exposure() && self.swarm.world.is_some()
    }

    fn color_by(&self) -> ColorBy {
        ColorBy::for_swarm(None, &self.swarm)
    }

    /// How far into the flights it is at an age, or None while they are shown whole.
    fn time_s(&self, age_s: f64) -> Option<f64> {
        let late_s = age_s - self.length_s() - PATIENCE_S;
        let flown_s = match self.kind {
            _ if late_s >= 0.0 => late_s % (FLIGHT_S + HOLD_S),
            Kind::Flight => age_s,
            _ => return None,
        };
        (flown_s < FLIGHT_S).then(|| self.swarm.duration_s() * flown_s / FLIGHT_S)
    }
}

/// The speed at which a close-up of a flight is played.
fn close_up_speed(duration_s: f64) -> f64 {
    (duration_s / CLOSE_UP_S).clamp(1.0, FASTEST_CLOSE_UP)
}

impl Exhibit {
    pub fn start(programme: Programme, context: &mut Context) -> Self {
        let home = context.home.clone();
        let mut shots = Job::start(move |channel| director::direct(channel, programme, &home));
        context.savers.extend(shots.thread.take());
        Self {
            shots,
            shot: None,
            age_s: 0.0,
            words_age_s: 0.0,
            glide: None,
            viewport: Viewport::default(),
            has_words: true,
            hint_s: HINT_S,
            took_screen: false,
        }
    }

    /// It fills the screen until it is left.
    pub fn in_full_screen(self, context: &mut Context) -> Self {
        Self { took_screen: !std::mem::replace(&mut context.fullscreen, true), ..self }
    }

    fn overview(&self, shot: &Shot, page: Point) -> Camera {
        let has_panel = (matches!(shot.kind, Kind::Selection) || shot.has_frontier()) && self.has_words;
        let right = if has_panel { selection::PANEL.x + 2.0 * MARGIN } else { MARGIN };
        let area = Rect { min: point(190.0, 30.0), max: page - point(right, 96.0) };
        framing::usual(&shot.swarm, shot.time_s(self.age_s), area, page)
    }

    /// Takes the next shot, if the present one is over and the next has come.
    fn cut(&mut self, context: &Context) -> Result<()> {
        let is_calm = context.preferences.reduced_motion;
        let is_over = self.shot.as_ref().is_none_or(|shot| self.age_s >= shot.length_s());
        let Some(next) = is_over.then(|| self.shots.poll()).flatten().transpose()? else { return Ok(()) };
        if is_calm && matches!(next.kind, Kind::Glimpse) {
            return Ok(());
        }
        if let Some(last) = &self.shot {
            if last.words != next.words {
                self.words_age_s = 0.0;
            }
            if last.ground != next.ground {
                let from = self.viewport.camera.take().filter(|_| !is_calm);
                self.glide = from.map(|camera| Glide::new(Arc::clone(&last.swarm), last.color_by(), camera));
            }
        }
        (self.shot, self.age_s) = (Some(next), 0.0);
        Ok(())
    }

    fn move_camera(&mut self, elapsed_s: f64, context: &Context) {
        let page = context.page();
        if let Some((Shot { kind: Kind::CloseUp(picked), .. }, camera)) =
            self.shot.as_mut().zip(self.viewport.camera.as_mut())
        {
            let duration_s = picked.recording.duration_s();
            let speed = close_up_speed(duration_s);
            let first_s = (duration_s - speed * CLOSE_UP_S).max(0.0);
            picked.time_s = first_s + speed * (self.age_s - elapsed_s).max(0.0);
            let was = picked.position();
            picked.time_s = first_s + speed * self.age_s;
            if let Some(goal) = picked.camera_goal(page) {
                camera.track(goal, [was, picked.position()], 1.5 * elapsed_s);
            }
        } else if let Some(shot) = &self.shot {
            // A camera that lagged behind a pack would lose it.
            let is_tracking = shot.time_s(self.age_s).is_some() && framing::is_too_long(&shot.swarm);
            let at_once = context.preferences.reduced_motion || is_tracking;
            self.viewport.ease_toward(self.overview(shot, page), 0.7 * elapsed_s, at_once);
        }
    }
}

impl Mode for Exhibit {
    fn title(&self) -> String {
        let Some(Shot { swarm, kind, .. }) = &self.shot else { return "exhibit".to_owned() };
        let shown = match kind {
            Kind::Flight if swarm.is_exposure() => "long exposure",
            Kind::Flight => "flight",
            Kind::Glimpse => "time lapse",
            Kind::Selection => "selection",
            Kind::CloseUp(_) => "close-up",
        };
        format!("exhibit - generation {} - {shown}", swarm.row.generation)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        match (event.nav(), event.pressed()) {
            (Some(Nav::Back), _) => {
                context.fullscreen &= !self.took_screen;
                return Ok(Next::Pop);
            }
            (Some(Nav::Accept | Nav::Right), _) => {
                self.age_s = self.shot.as_ref().map_or(0.0, Shot::length_s).max(self.age_s);
                self.glide = None;
            }
            (_, Some(Key::KeyH | Key::PadSelect)) => self.has_words ^= true,
            _ => {}
        }
        self.hint_s = HINT_S;
        Ok(Next::Stay)
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        self.hint_s = (self.hint_s - elapsed_s).max(0.0);
        self.words_age_s += elapsed_s;
        self.glide = self.glide.take().and_then(|glide| glide.advanced(elapsed_s));
        if self.glide.is_none() {
            self.age_s += elapsed_s;
        }
        let cut = self.cut(context);
        if let Some(shot) = self.shot.as_mut().filter(|shot| self.age_s > shot.length_s() + PATIENCE_S)
            && matches!(shot.kind, Kind::CloseUp(_) | Kind::Selection)
        {
            (shot.kind, shot.words) = (Kind::Glimpse, String::new());
        }
        self.move_camera(elapsed_s, context);
        cut
    }

    fn has_world(&self) -> bool {
        true
    }

    fn is_moving(&self, _context: &Context) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        self.draw_shot(canvas, &context.theme());
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        if self.has_words {
            self.draw_words(canvas, &context.theme());
        }
        self.draw_hint(canvas, context);
    }

    fn keys(&self, _context: &Context) -> Vec<Button> {
        [("Space", "skip"), ("H", "hide the words"), ("Esc", "leave")]
            .map(|(key, label)| Button::new(key, label))
            .into()
    }
}
