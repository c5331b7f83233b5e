//! The mode in which a person flies.

mod attempt;
mod controls;
pub mod debrief;
mod display;
pub mod free;
pub mod occasion;

use std::sync::Arc;

use attempt::Attempt;
use debrief::Debrief;
use occasion::{Leg, Occasion};

use super::bindings::Action;
use super::darkroom::{Framing, flight_notes};
use super::input::{Event, Nav};
use super::menu::{Item, Menu, Step};
use super::mode::{Context, Description, Mode, Next};
use super::pages;
use super::replay::Replay;
use super::sound::{Cue, Mix};
use crate::error::Result;
use crate::math::geometry::Point;
use crate::scene::camera::Camera;
use crate::scene::widgets::Button;
use crate::sim::outcome::Outcome;
use crate::sim::recording::Recording;
use crate::snapshot::flight::{FuelWarning, Moment};
use crate::snapshot::scenery::Scenery;
use crate::store;
use crate::strokes::Canvas;
use crate::train::settings::Choice;

const TIME_SCALES: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];
/// After this long the wreck has settled, and the picture is still.
const AFTERMATH_S: f64 = 12.0;
/// Rivals are flown in full before the start, which a very long flight would hold up.
const LONGEST_RIVALRY_S: f64 = 3_600.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Command {
    Resume,
    Retry,
    Onward,
    Replay,
    Time,
    Settings,
    Leave,
    Quit,
}

pub struct Flight {
    occasion: Box<dyn Occasion>,
    leg: Leg,
    scenery: Arc<Scenery>,
    /// The player's best and an evolved pilot's, where there are such.
    rivals: [Option<Recording>; 2],
    attempt: Attempt,
    camera: Camera,
    time_scale: f64,
    /// The briefing is up, and the clock has not started.
    waiting: bool,
    pause: Option<Menu>,
    /// The coach's present line. It goes in the window's title too, where a screen reader finds it.
    advice: Option<String>,
    debrief: Option<Debrief>,
}

impl Flight {
    pub fn new(occasion: impl Occasion + 'static, context: &Context) -> Result<Self> {
        let leg = occasion.leg()?;
        let (scenery, attempt) = (Scenery::of(&leg.site), Attempt::new(leg.site.clone()));
        let camera = Camera::following(&attempt.moment(&scenery, leg.seed));
        let mut flight = Self {
            occasion: Box::new(occasion),
            leg,
            scenery,
            rivals: [None, None],
            attempt,
            camera,
            time_scale: 1.0,
            waiting: false,
            pause: None,
            advice: None,
            debrief: None,
        };
        flight.begin(true, context)?;
        Ok(flight)
    }

    fn begin(&mut self, briefed: bool, context: &Context) -> Result<()> {
        self.leg = self.occasion.leg()?;
        let Leg { site, seed, rival, pilot, .. } = &self.leg;
        (self.scenery, self.attempt) = (Scenery::of(site), Attempt::new(site.clone()));
        if let Some(pilot) = pilot {
            self.attempt.hand_over(Arc::new(pilot.clone()), "PILOT FLYING", None);
        }
        let evolved = rival
            .as_ref()
            .filter(|_| site.scenario.world.time_limit <= LONGEST_RIVALRY_S)
            .map(|pilot| pilot.fly(site, *seed));
        self.rivals = [
            debrief::best_flight(&self.leg, context),
            evolved.filter(|flight| flight.ending.outcome == Outcome::Landed),
        ];
        (self.waiting, self.pause, self.debrief) = (briefed && self.leg.briefing.is_some(), None, None);
        (self.camera, self.advice) = (self.camera_goal(context), None);
        Ok(())
    }

    fn moment(&self) -> Moment<'_> {
        self.attempt.moment(&self.scenery, self.leg.seed)
    }

    fn commands(&self, context: &Context) -> Vec<Item<Command>> {
        let onward = self.occasion.onward(self.debrief.is_some(), context);
        let mut items = Vec::new();
        items.extend(self.occasion.can_retry().then(|| {
            Item::new(Command::Retry, "Retry", "The same ground, from the start.")
                .showing(context.key_for(Action::Retry))
        }));
        items.extend(
            onward.map(|label| {
                Item::new(Command::Onward, label, "").showing(context.key_for(Action::NewGround))
            }),
        );
        items
    }

    fn pause_items(&self, context: &Context) -> Vec<Item<Command>> {
        let mut items = vec![Item::new(Command::Resume, "Resume", "F1 lists every key.").showing("Esc")];
        items.extend(self.commands(context));
        items.extend([
            Item::new(Command::Time, "Time", "A slowed flight sets no records.")
                .adjustable(format!("×{}", self.time_scale)),
            Item::new(Command::Settings, "Settings", "Keys, sound and picture."),
            Item::new(Command::Leave, "Leave this flight", ""),
            Item::new(Command::Quit, "Quit", ""),
        ]);
        items
    }

    fn debrief_items(&self, context: &Context) -> Vec<Item<Command>> {
        let mut items = self.commands(context);
        items.extend([Item::new(Command::Replay, "Replay", ""), Item::new(Command::Leave, "Leave", "")]);
        items
    }

    fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        match command {
            Command::Resume => self.pause = None,
            Command::Retry if self.occasion.can_retry() => self.begin(false, context)?,
            Command::Onward if self.occasion.onward(self.debrief.is_some(), context).is_some() => {
                self.occasion.advance()?;
                self.begin(true, context)?;
            }
            Command::Retry | Command::Onward => {}
            Command::Time => self.time_scale = step.climb(self.time_scale, &TIME_SCALES),
            Command::Replay => {
                return Ok(self.debrief.as_ref().map_or(Next::Stay, |done| {
                    Next::push(Replay::new(done.recording.clone(), done.file.clone()))
                }));
            }
            Command::Settings => return Ok(pages::settings::open()),
            Command::Leave => return Ok(Next::Pop),
            Command::Quit => return Ok(Next::Quit),
        }
        context.input.forget_taps();
        Ok(Next::Stay)
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Result<Next> {
        match action {
            Action::Retry => return self.obey(Command::Retry, Step::Accept, context),
            Action::NewGround => return self.obey(Command::Onward, Step::Accept, context),
            Action::Slower => return self.obey(Command::Time, Step::Less, context),
            Action::Faster => return self.obey(Command::Time, Step::More, context),
            Action::Hold => self.attempt.controls.stability_hold ^= true,
            Action::Arrows => context.preferences.change(|preferences| preferences.arrows ^= true)?,
            Action::Rivals => context.preferences.change(|preferences| preferences.rivals ^= true)?,
            Action::HandOver | Action::Autopilot if self.attempt.helm.is_some() => self.attempt.take_back(),
            Action::HandOver => {
                self.attempt.hand_over(Arc::new(store::pilot::champion()?), "CHAMPION FLYING", None)
            }
            Action::Autopilot => {
                let craft = self.attempt.craft();
                let pad = self.scenery.ground.nearest_pad(craft.x).map_or(craft.position(), |pad| pad.centre);
                self.attempt.send_to(pad + Point::Y, 0.0)?;
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn conclude(&mut self, context: &mut Context) {
        let mut debrief =
            Debrief::new(self.attempt.clone().into_recording(self.leg.seed), &self.leg, context);
        let outcome = debrief.recording.ending.outcome;
        context.cues.push(ending_cue(outcome));
        let remarks = self.occasion.conclude(&debrief.recording, context);
        debrief.remarks.extend(context.report(remarks).unwrap_or_default());
        // After a landing the way on, which follows Retry, is the one most likely wanted.
        let moves_on = outcome == Outcome::Landed && self.occasion.onward(true, context).is_some();
        debrief.selected = usize::from(moves_on && self.occasion.can_retry());
        self.debrief = Some(debrief);
    }
}

pub fn ending_cue(outcome: Outcome) -> Cue {
    match outcome {
        Outcome::Landed => Cue::Landed,
        Outcome::OffPad => Cue::Touchdown,
        Outcome::Crashed(_) => Cue::Crash,
        Outcome::Timeout | Outcome::Lost => Cue::Empty,
    }
}

pub fn sound_of(moment: &Moment) -> Mix {
    if moment.ending.is_some() {
        return Mix::default();
    }
    let craft = moment.craft.map(|value| value as f32);
    Mix {
        engine: craft.thrust,
        thrusters: craft.torque.abs().max(craft.shove.abs()),
        warning: f32::from(moment.fuel_warning() == Some(FuelWarning::Low)),
    }
}

impl Mode for Flight {
    fn title(&self) -> String {
        let state = match (&self.pause, &self.debrief) {
            (Some(_), _) => "paused",
            (_, Some(debrief)) => debrief.recording.ending.outcome.name(),
            _ if self.waiting => "ready",
            _ => "flying",
        };
        let advice = self.advice.iter().filter(|_| state == "flying").map(String::as_str);
        [&*self.leg.title]
            .into_iter()
            .chain(advice)
            .chain([&*state.replace('_', " ")])
            .collect::<Vec<_>>()
            .join(" - ")
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let action = event.pressed().and_then(|key| Action::of(key, &context.preferences));
        let restarts = matches!(action, Some(Action::Retry | Action::NewGround));
        if event.nav() == Some(Nav::Back) {
            self.pause = self.pause.is_none().then(Menu::default);
            context.input.forget_taps();
            return Ok(Next::Stay);
        }
        if !restarts {
            let (paused, ended) = (self.pause_items(context), self.debrief_items(context));
            if let Some(menu) = &mut self.pause {
                return menu
                    .handle(event, paused, context)
                    .map_or(Ok(Next::Stay), |(command, step)| self.obey(command, step, context));
            }
            if let Some(debrief) = self.debrief.as_mut() {
                // Until the panel is drawn it has no buttons, so a late key cannot choose one unseen.
                let chosen = debrief
                    .handle(event, context)
                    .filter(|_| !debrief.buttons.is_empty())
                    .and_then(|index| ended.get(index));
                return chosen.map_or(Ok(Next::Stay), |item| self.obey(item.action, Step::Accept, context));
            }
        }
        let was_waiting = self.waiting;
        self.waiting &= event.pressed().is_none() && *event != Event::Press;
        match (event, action, context.input.pointer) {
            (Event::Press, _, Some(at)) if !was_waiting => {
                let page = context.page();
                self.attempt
                    .send_to(self.camera.in_world(at, page), 1.0 / self.camera.scale(page))
                    .map(|()| Next::Stay)
            }
            (_, Some(action), _) => self.act(action, context),
            _ => Ok(Next::Stay),
        }
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        self.waiting &= context.input.trigger < 0.1;
        if self.waiting || self.pause.is_some() {
            return Ok(());
        }
        let (was, had_fuel) =
            (self.attempt.craft().position(), self.moment().fuel_warning() != Some(FuelWarning::Empty));
        let time_scale = if self.debrief.is_none() { self.time_scale } else { 1.0 };
        self.attempt.assisted |= time_scale < 1.0;
        self.attempt.advance(elapsed_s * time_scale, context);
        context.cues.extend(
            (had_fuel && self.moment().fuel_warning() == Some(FuelWarning::Empty)).then_some(Cue::Empty),
        );
        if self.attempt.episode.ending.is_some() && self.debrief.is_none() {
            self.conclude(context);
        }
        self.advice = self.occasion.coach(&self.moment(), context).filter(|_| self.debrief.is_none());
        self.camera.track(
            self.camera_goal(context),
            [was, self.attempt.craft().position()],
            elapsed_s * time_scale.max(1.0),
        );
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        self.draw_flight(canvas, context);
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let items = self.pause_items(context);
        match &mut self.pause {
            Some(menu) => menu.draw(canvas, ["PAUSED", &self.leg.title], items, false, context),
            None => self.draw_instruments(canvas, context),
        }
    }

    fn is_moving(&self, _context: &Context) -> bool {
        !self.waiting
            && self.pause.is_none()
            && self.moment().since_end_s().is_none_or(|age_s| age_s < AFTERMATH_S)
    }

    fn interrupt(&mut self) {
        if !self.waiting && self.debrief.is_none() {
            self.pause.get_or_insert_default();
        }
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        let bound = Action::ALL.iter().map(|&action| Button::new(context.keys_for(action), action.label()));
        bound
            .chain([
                Button::new("Click", "Autopilot to that pad or spot"),
                Button::new("Esc", "Pause, and the menu"),
            ])
            .collect()
    }

    fn sound(&self) -> Mix {
        if self.waiting || self.pause.is_some() { Mix::default() } else { sound_of(&self.moment()) }
    }

    /// A picture of a flight that is not over gets a flight file of its own, so that it can be drawn again.
    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        let framing = Framing {
            size,
            view: Some(self.camera.view(context.page())),
            time_s: Some(self.attempt.clock_s),
            theme: context.theme_name(),
            ..Framing::default()
        };
        let (attempt, seed, folder) =
            (self.attempt.clone(), self.leg.seed, context.home.flights().join("photographed"));
        let file = self.debrief.as_ref().and_then(|debrief| debrief.file.clone());
        Box::new(move || {
            let recording = attempt.into_recording(seed);
            Ok(flight_notes(
                &file.map_or_else(|| debrief::save(&folder, &recording), Ok)?,
                &recording,
                &framing,
            ))
        })
    }
}
