//! The mode in which a person flies.

pub mod attempt;
mod commands;
mod controls;
pub mod debrief;
mod destination;
mod display;
pub mod free;
pub mod guide;
pub mod rules;
pub mod warp;

use std::sync::Arc;

use attempt::Attempt;
use commands::Command;
use debrief::Debrief;
use rules::{Assignment, FlightRules};
use warp::Warp;

use super::bindings::Action;
use super::chase::Chase;
use super::input::{Event, Nav};
use super::menu::{Menu, Step};
use super::mode::{Context, Description, Mode, Next};
use super::sound::{Cue, Mix};
use crate::choice::Choice;
use crate::error::Result;
use crate::scene::result;
use crate::scene::theme::MARGIN;
use crate::scene::widgets::Button;
use crate::sim::outcome::Outcome;
use crate::sim::recording::Recording;
use crate::snapshot::flight::{FuelWarning, Moment};
use crate::snapshot::scenery::Scenery;
use crate::store::pilot::BuiltinPilot;
use crate::strokes::Canvas;

/// After this long the wreck has settled, and the picture is still.
const AFTERMATH_S: f64 = 12.0;
/// Rivals are flown in full before the start, which a very long flight would hold up.
const LONGEST_RIVALRY_S: f64 = 3_600.0;

pub struct Flight {
    rules: Box<dyn FlightRules>,
    assignment: Assignment,
    scenery: Arc<Scenery>,
    /// The player's best and an evolved pilot's, where there are such.
    rivals: [Option<Recording>; 2],
    attempt: Attempt,
    /// The attempt as its present stage began, after the first.
    stage_start: Option<Attempt>,
    /// How many legs had ended when a result was last shown.
    legs_debriefed: usize,
    chase: Chase,
    warp: Warp,
    /// The briefing is up, and the clock has not started.
    waiting: bool,
    pause: Option<Menu>,
    /// The coach's present line. It goes in the window's title too, where a screen reader finds it.
    advice: Option<String>,
    debrief: Option<Debrief>,
}

impl Flight {
    pub fn new(rules: impl FlightRules + 'static, context: &Context) -> Result<Self> {
        let assignment = rules.assignment()?;
        let (scenery, attempt) = (Scenery::of(&assignment.setup), first_attempt(&assignment));
        Ok(Self {
            rules: Box::new(rules),
            rivals: rivals(&assignment, context),
            chase: Chase::new(&attempt.moment(&scenery, assignment.seed)),
            waiting: assignment.briefing.is_some(),
            assignment,
            scenery,
            attempt,
            stage_start: None,
            legs_debriefed: 0,
            warp: Warp::default(),
            pause: None,
            advice: None,
            debrief: None,
        })
    }

    fn begin(&mut self, briefed: bool, context: &Context) -> Result<()> {
        self.assignment = self.rules.assignment()?;
        (self.scenery, self.rivals) =
            (Scenery::of(&self.assignment.setup), rivals(&self.assignment, context));
        (self.stage_start, self.waiting) = (None, briefed && self.assignment.briefing.is_some());
        self.resume_from(first_attempt(&self.assignment));
        Ok(())
    }

    fn resume_from(&mut self, attempt: Attempt) {
        (self.pause, self.debrief, self.advice, self.legs_debriefed) = (None, None, None, 0);
        if self.scenery.world.has_orbits() {
            self.warp = Warp::default();
        }
        self.attempt = attempt;
        self.chase = Chase::new(&self.moment());
    }

    fn moment(&self) -> Moment<'_> {
        self.attempt.moment(&self.scenery, self.assignment.seed)
    }

    /// A mission can end on foot, long after its last touchdown.
    fn debrief_age_s(&self) -> Option<f64> {
        self.debrief.as_ref().map(|debrief| self.attempt.clock_s - debrief.recording.duration_s())
    }

    fn conclude(&mut self, context: &mut Context) {
        let mut debrief = Debrief::new(
            self.attempt.clone().into_recording(self.assignment.seed),
            &self.assignment,
            context,
        );
        let outcome = debrief.recording.ending.outcome;
        (self.legs_debriefed, self.attempt.hands_off) = (self.attempt.log.story.legs.len(), true);
        let remarks = self.rules.conclude(&debrief.recording, context);
        debrief.remarks.extend(context.report(remarks).unwrap_or_default());
        // After a landing the way on, which follows Retry, is the one most likely wanted.
        let moves_on = outcome == Outcome::Landed && self.rules.onward(true, context).is_some();
        debrief.selected = usize::from(moves_on && self.rules.can_retry());
        self.debrief = Some(debrief);
    }
}

fn first_attempt(assignment: &Assignment) -> Attempt {
    let mut attempt = Attempt::new(assignment.setup.clone());
    if let Some(pilot) = &assignment.pilot {
        attempt.hand_over(Arc::new(pilot.clone()), "PILOT FLYING");
    }
    attempt
}

fn rivals(assignment: &Assignment, context: &Context) -> [Option<Recording>; 2] {
    // A rival is drawn as a craft alone, which under an airship would hang from nothing.
    if assignment.setup.scenario.carrier().is_some() {
        return [None, None];
    }
    let pilot =
        assignment.rival.as_ref().filter(|_| assignment.setup.scenario.world.time_limit <= LONGEST_RIVALRY_S);
    [
        debrief::best_flight(assignment, context),
        pilot.map(|pilot| pilot.fly(&assignment.setup, assignment.seed)).filter(Recording::is_won),
    ]
}

pub fn sound_of(moment: &Moment) -> Mix {
    if moment.ending.is_some() && !moment.is_parked() {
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
            _ if self.moment().walker().is_some() => "on foot",
            _ if self.attempt.episode.ending.is_some() => "parked",
            _ => "flying",
        };
        let stage = self.attempt.episode.stage().map(|stage| &stage.name);
        let advice = stage.or(self.advice.as_ref()).filter(|_| self.pause.is_none()).map(String::as_str);
        [&*self.assignment.title]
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
            if let Some(mut menu) = self.pause.take() {
                let chosen = menu.handle(event, self.pause_items(context), context);
                self.pause = Some(menu);
                return chosen.map_or(Ok(Next::Stay), |(command, step)| self.obey(command, step, context));
            }
            if self.debrief.is_some() && action == Some(Action::Use) {
                return self.obey(Command::CarryOn, Step::Accept, context);
            }
            if let Some(debrief) = self.debrief.as_mut() {
                // Until the panel is drawn it has no buttons, so a late key cannot choose one unseen.
                let chosen = debrief
                    .handle(event, context)
                    .filter(|_| !debrief.buttons.is_empty())
                    .and_then(|index| Some(self.debrief_items(context).get(index)?.action));
                return chosen.map_or(Ok(Next::Stay), |command| self.obey(command, Step::Accept, context));
            }
        }
        self.chase.handle(event, &self.attempt.moment(&self.scenery, self.assignment.seed), context);
        let was_waiting = self.waiting;
        self.waiting &= event.pressed().is_none() && *event != Event::Press;
        match (event, action, context.input.pointer) {
            (Event::Press, _, Some(at)) if !was_waiting => {
                let (page, copilot) =
                    (context.page(), BuiltinPilot::for_scenario(&self.assignment.setup.scenario));
                self.attempt
                    .send_to(
                        self.chase.camera.in_world(at, page),
                        1.0 / self.chase.camera.scale(page),
                        copilot,
                    )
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
        let had_fuel = self.moment().fuel_warning() != Some(FuelWarning::Empty);
        let time_scale = if self.debrief.is_none() { self.warp.scale(&self.attempt) } else { 1.0 };
        let (stages_done, had_direction) =
            (self.attempt.episode.stages_done, self.attempt.direction.is_some());
        self.attempt.assisted |= time_scale < 1.0;
        self.attempt.advance(elapsed_s * time_scale, context);
        context.cues.extend(
            (had_fuel && self.moment().fuel_warning() == Some(FuelWarning::Empty)).then_some(Cue::Empty),
        );
        let (episode, legs) = (&self.attempt.episode, self.attempt.log.story.legs.len());
        if episode.stages_done != stages_done && episode.stage().is_some() {
            self.stage_start = Some(self.attempt.clone());
        }
        // A person needs real time for the landing, and for whatever a new stage asks.
        let is_new_work =
            episode.stages_done != stages_done || (had_direction && self.attempt.direction.is_none());
        if is_new_work && self.attempt.controller.is_none() {
            self.warp.chosen = self.warp.chosen.min(1.0);
        }
        let has_result = episode.ending.is_some() && episode.stage().is_none() && legs > self.legs_debriefed;
        if self.debrief.is_none() && (episode.is_over() || has_result) {
            self.conclude(context);
        }
        let moment = self.attempt.moment(&self.scenery, self.assignment.seed);
        let advice =
            self.rules.coach(&moment, context).or_else(|| guide::advice(&self.attempt, &moment, context));
        self.advice = advice.filter(|_| self.debrief.is_none());
        // The end panel takes the right of the page, so the craft moves to the middle of what is left.
        let aside_px = if self.debrief.is_some() { (result::WIDTH + MARGIN) / 2.0 } else { 0.0 };
        self.chase.follow(&moment, [elapsed_s, elapsed_s * time_scale], aside_px, context);
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        self.draw_flight(canvas, context);
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let Some(mut menu) = self.pause.take() else { return self.draw_instruments(canvas, context) };
        menu.draw(canvas, ["PAUSED", &self.assignment.title], self.pause_items(context), false, context);
        self.pause = Some(menu);
    }

    fn is_moving(&self, _context: &Context) -> bool {
        !self.waiting
            && self.pause.is_none()
            && (self.debrief_age_s().is_none_or(|age_s| age_s < AFTERMATH_S) || self.chase.is_zooming())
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
                Button::new("Click", "Have it landed on that spot, or walk there"),
                Button::new("Esc", "Pause, and the menu"),
            ])
            .collect()
    }

    fn sound(&self) -> Mix {
        if self.waiting || self.pause.is_some() { Mix::default() } else { sound_of(&self.moment()) }
    }

    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        let file = self.debrief.as_ref().and_then(|debrief| debrief.file.clone());
        self.attempt.describe(self.assignment.seed, file, &self.chase.camera, size, context)
    }
}
