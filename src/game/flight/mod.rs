//! The mode in which a person flies.

mod advice;
pub mod attempt;
mod checkpoint;
mod commands;
pub mod controls;
pub mod debrief;
mod destination;
mod display;
mod duel;
pub mod free;
pub mod guide;
mod pictures;
pub mod practice;
mod review;
pub mod rivals;
pub mod rules;
pub mod warp;

use std::sync::Arc;

use attempt::Attempt;
use checkpoint::Progress;
use commands::Command;
use debrief::Debrief;
use rivals::Rival;
use rules::{Assignment, FlightRules, Hint};
use warp::Warp;

use super::opponent::demonstration::Demonstration;
use super::shell::bindings::Action;
use super::shell::chase::Chase;
use super::shell::input::{Event, Nav};
use super::shell::menu::{Menu, Step};
use super::shell::mode::{Context, Description, Mode, Next};
use super::sound::{Cue, Mix, sound_of};
use crate::choice::Choice;
use crate::error::Result;
use crate::scene::flight::result;
use crate::scene::flight::result::Side;
use crate::scene::ui::theme::MARGIN;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::sim::mission::outcome::Outcome;
use crate::snapshot::flight::{FuelWarning, Moment};
use crate::snapshot::scenery::Scenery;
use crate::store::formats::pilot::BuiltinPilot;
use crate::strokes::Canvas;

/// After this long the wreck has settled, and the picture is still.
const AFTERMATH_S: f64 = 12.0;

pub struct Flight {
    rules: Box<dyn FlightRules>,
    assignment: Assignment,
    scenery: Arc<Scenery>,
    best: Option<Rival>,
    /// A pilot that evolution has found for the player to race, in place of the assignment's own rival.
    evolved: Option<Rival>,
    /// While there is one, it has the screen.
    demonstration: Option<Demonstration>,
    attempt: Attempt,
    /// The attempt as Retry would find it, if that is not at its start.
    checkpoint: Option<Attempt>,
    /// It has gone back to a moment in the air, and time stands until a key is pressed.
    is_poised: bool,
    /// How many legs had ended when a result was last shown.
    legs_debriefed: usize,
    chase: Chase,
    warp: Warp,
    /// The briefing is up, and the clock has not started.
    waiting: bool,
    pause: Option<Menu>,
    /// The coach's present line. It goes in the window's title too, where a screen reader finds it.
    hint: Option<Hint>,
    debrief: Option<Debrief>,
    /// Every readout of an orbit, or the score and charts of an end panel.
    shows_details: bool,
}

impl Flight {
    pub fn new(rules: impl FlightRules + 'static, context: &Context) -> Result<Self> {
        let assignment = rules.assignment()?;
        let (scenery, attempt) = (Scenery::of(&assignment.setup), first_attempt(&assignment));
        Ok(Self {
            rules: Box::new(rules),
            best: best(&assignment, context),
            evolved: None,
            demonstration: None,
            shows_details: false,
            chase: Chase::new(&attempt.moment(&scenery, assignment.seed)),
            waiting: assignment.briefing.is_some(),
            is_poised: assignment.practice.is_some(),
            legs_debriefed: attempt.log.timeline.legs.len(),
            assignment,
            scenery,
            attempt,
            checkpoint: None,
            warp: Warp::default(),
            pause: None,
            hint: None,
            debrief: None,
        })
    }

    /// Waits for a key, even if its rules have nothing to say.
    pub fn briefed(mut self) -> Self {
        self.assignment.briefing.get_or_insert_with(|| "Esc, then Leave, goes back.".to_owned());
        self.waiting = true;
        self
    }

    /// Begins with evolution showing how.
    pub fn showing_how(mut self) -> Self {
        self.show_how();
        self
    }

    fn show_how(&mut self) {
        let Assignment { setup, seed, has_opponent, .. } = &self.assignment;
        self.demonstration = has_opponent.then(|| Demonstration::start(setup, *seed));
    }

    fn rival(&self) -> Option<&Rival> {
        self.evolved.as_ref().or(self.assignment.rival.as_ref())
    }

    /// The rival, if the flight is a race against it.
    fn raced(&self) -> Option<&Rival> {
        self.rival().filter(|rival| rival.contest.is_some())
    }

    /// The same flight again, against a pilot that evolution has found.
    fn race(&mut self, rival: Rival, context: &mut Context) -> Result<()> {
        let task = format!("Race {}, which lands {}.", rival.name, rival.flight.spending());
        self.begin(true, context)?;
        // It is the player who races, even where a pilot flew before.
        self.attempt = Attempt::new(self.assignment.setup.clone());
        let judged_by = self.assignment.setup.scenario.judged_by;
        let medals = self.assignment.medals.map(|medals| medals.in_words(judged_by)).unwrap_or_default();
        (self.assignment.briefing, self.waiting, self.evolved) =
            (Some(format!("{task}\n{medals}").trim_end().to_owned()), true, Some(rival.raced_in("RACE")));
        context.preferences.change(|preferences| preferences.rivals = true)
    }

    fn watch_demonstration(&mut self, event: &Event, context: &mut Context) -> Result<()> {
        let Some(demonstration) = &self.demonstration else { return Ok(()) };
        let accepts = *event == Event::Press || event.nav() == Some(Nav::Accept);
        match demonstration.winner().cloned().filter(|_| accepts) {
            Some(winner) => {
                event.pressed().into_iter().for_each(|key| context.input.swallow(key));
                return self.race(winner, context);
            }
            None if event.nav() == Some(Nav::Back) || (accepts && demonstration.is_over()) => {
                self.demonstration = None
            }
            None => {}
        }
        Ok(())
    }

    /// Whether time may go on.
    fn consult_coach(&mut self, context: &Context) -> bool {
        let moment = self.attempt.moment(&self.scenery, self.assignment.seed);
        let is_coached = self.attempt.controller.is_none() && moment.ending.is_none();
        let lesson = is_coached.then(|| self.rules.coach(&moment, context)).flatten();
        let usual = || guide::advice(&self.attempt, &moment, context).map(|text| Hint { text, waits: false });
        let poised = self.is_poised.then(|| Hint { text: self.poised_words().to_owned(), waits: true });
        self.hint = poised.or(lesson).or_else(usual).filter(|_| self.debrief.is_none());
        self.hint.as_ref().is_none_or(|hint| !hint.waits)
    }

    fn begin(&mut self, briefed: bool, context: &Context) -> Result<()> {
        self.assignment = self.rules.assignment()?;
        (self.scenery, self.best) = (Scenery::of(&self.assignment.setup), best(&self.assignment, context));
        (self.checkpoint, self.waiting) = (None, briefed && self.assignment.briefing.is_some());
        self.resume_from(first_attempt(&self.assignment));
        (self.is_poised, self.legs_debriefed) = (self.is_practice(), self.attempt.log.timeline.legs.len());
        Ok(())
    }

    fn resume_from(&mut self, attempt: Attempt) {
        (self.pause, self.debrief, self.hint, self.legs_debriefed) = (None, None, None, 0);
        self.demonstration = None;
        self.is_poised = false;
        if self.scenery.world.has_orbits() {
            self.warp = Warp::default();
        }
        self.attempt = attempt;
        self.chase = Chase::new(&self.moment());
    }

    fn pause_if_flying(&mut self) {
        if !self.waiting && self.debrief.is_none() && self.demonstration.is_none() {
            self.pause.get_or_insert_default();
        }
    }

    fn moment(&self) -> Moment<'_> {
        self.attempt.moment(&self.scenery, self.assignment.seed)
    }

    /// A mission can end on foot, long after its last touchdown.
    fn debrief_age_s(&self) -> Option<f64> {
        self.debrief.as_ref().map(|debrief| self.attempt.clock_s - debrief.recording.duration_s())
    }

    fn conclude(&mut self, context: &mut Context) {
        let mut recording = self.attempt.clone().into_recording(self.assignment.seed);
        if self.is_practice() {
            recording.score = Default::default();
        }
        let rivals = [self.best.as_ref(), self.raced()];
        let mut debrief = Debrief::new(recording, &self.assignment, self.attempt.flown_by, rivals, context);
        // Whoever retries a finished mission wants a better medal, and a flight from a stop wins none.
        self.checkpoint.take_if(|_| debrief.recording.is_won() && debrief.recording.scenario.is_mission());
        let outcome = debrief.recording.ending.outcome;
        (self.legs_debriefed, self.attempt.hands_off) = (self.attempt.log.timeline.legs.len(), true);
        let concluded = self.rules.conclude(&debrief.recording, &mut debrief.report, context);
        context.report(concluded);
        context.cues.extend(
            debrief.report.medal.map(|_| Cue::Medal).or(debrief.report.is_game_over.then_some(Cue::GameOver)),
        );
        // After a landing the way on, which follows Retry, is the one most likely wanted.
        let moves_on = outcome == Outcome::Landed
            && (debrief.recording.is_won() || self.scenery.world.has_orbits())
            && self.rules.onward(true, context).is_some();
        debrief.selected = usize::from(moves_on && self.rules.can_retry());
        (self.debrief, self.hint, self.shows_details) = (Some(debrief), None, false);
    }

    /// The end panel goes on the side of the craft that the pad is not on.
    fn panel_side(&self) -> Side {
        let craft = self.attempt.episode.craft();
        let pad = self.scenery.ground().and_then(|ground| ground.nearest_pad(craft.x));
        if pad.is_some_and(|pad| !pad.spans(craft.x) && pad.centre.x > craft.x) {
            Side::Left
        } else {
            Side::Right
        }
    }
}

fn first_attempt(assignment: &Assignment) -> Attempt {
    let mut attempt = assignment.practice.clone().unwrap_or_else(|| Attempt::new(assignment.setup.clone()));
    if let Some(pilot) = &assignment.pilot {
        attempt.hand_over(Arc::new(pilot.clone()), "PILOT FLYING");
    }
    attempt
}

fn best(assignment: &Assignment, context: &Context) -> Option<Rival> {
    debrief::best_flight(assignment.record.as_ref()?, context)
}

impl Mode for Flight {
    fn title(&self) -> String {
        self.window_title()
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if self.demonstration.is_some() {
            return self.watch_demonstration(event, context).map(|()| Next::Stay);
        }
        let action = event.pressed().and_then(|key| Action::of(key, &context.preferences));
        if action == Some(Action::Photo) {
            return Ok(self.photo_mode(context));
        }
        let restarts = matches!(action, Some(Action::Retry | Action::NewGround));
        if event.nav() == Some(Nav::Back) {
            self.pause = self.pause.is_none().then(Menu::default);
            context.input.forget_taps();
            return Ok(Next::Stay);
        }
        if !restarts {
            if let Some(command) = self.pause_shortcut(event, action, context) {
                return self.obey(command, Step::Accept, context);
            }
            if let Some(mut menu) = self.pause.take() {
                let chosen = menu.handle(event, self.pause_items(context), context);
                self.pause = Some(menu);
                return chosen.map_or(Ok(Next::Stay), |(command, step)| self.obey(command, step, context));
            }
            if let Some(command) = action.filter(|_| self.debrief.is_some()).and_then(Command::after_flight) {
                return self.obey(command, Step::Accept, context);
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
        let looks_first = (action == Some(Action::ShowHow) && self.assignment.has_opponent)
            || (action == Some(Action::Attempts) && self.has_attempts());
        if self.waiting && !looks_first {
            // The key that starts a flight does nothing else, unless it steers.
            let steers = action.is_some_and(Action::steers);
            event.pressed().into_iter().filter(|_| !steers).for_each(|key| context.input.swallow(key));
            self.waiting = event.pressed().is_none() && *event != Event::Press;
            return Ok(Next::Stay);
        }
        self.is_poised &=
            action == Some(Action::Practice) || (event.pressed().is_none() && *event != Event::Press);
        self.chase.handle(event, &self.attempt.moment(&self.scenery, self.assignment.seed), context);
        match (event, action, context.input.pointer) {
            (Event::Press, _, Some(at)) => {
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
        if let Some(demonstration) = &mut self.demonstration {
            return demonstration.update(elapsed_s).inspect_err(|_| self.demonstration = None);
        }
        self.waiting &= context.input.trigger < 0.1;
        self.is_poised &= context.input.trigger < 0.1;
        if self.waiting || self.pause.is_some() {
            return Ok(());
        }
        let flown_s = if self.consult_coach(context) { elapsed_s } else { 0.0 };
        let had_fuel = self.moment().fuel_warning() != Some(FuelWarning::Empty);
        let time_scale = if self.debrief.is_none() { self.warp.scale(&self.attempt) } else { 1.0 };
        let progress = Progress::of(&self.attempt);
        let had_direction = self.attempt.direction.is_some();
        self.attempt.assisted |= time_scale < 1.0;
        self.attempt.advance(flown_s * time_scale, context);
        context.cues.extend(
            (had_fuel && self.moment().fuel_warning() == Some(FuelWarning::Empty)).then_some(Cue::Empty),
        );
        let (episode, legs) = (&self.attempt.episode, self.attempt.log.timeline.legs.len());
        if !self.is_practice() && checkpoint::is_due(progress, &self.attempt) {
            self.checkpoint = Some(self.attempt.clone());
        }
        // A person needs real time for the landing, and for whatever a new stage asks.
        let is_new_work = episode.mission.stages_done != progress.stages_done
            || (had_direction && self.attempt.direction.is_none());
        if is_new_work && self.attempt.controller.is_none() {
            self.warp.chosen = self.warp.chosen.min(1.0);
        }
        let has_result = episode.ending.is_some() && episode.stage().is_none() && legs > self.legs_debriefed;
        if self.debrief.is_none() && (episode.is_over() || has_result) {
            self.conclude(context);
        }
        let moment = self.attempt.moment(&self.scenery, self.assignment.seed);
        // The end panel takes one side of the page, so the craft moves to the middle of what is left.
        let aside_px = match self.debrief {
            Some(_) => self.panel_side().sign() * (result::WIDTH + MARGIN) / 2.0,
            None => 0.0,
        };
        match self.review_camera(elapsed_s, context) {
            Some(camera) => self.chase.camera = camera,
            None => self.chase.follow(&moment, [elapsed_s, elapsed_s * time_scale], aside_px, context),
        }
        let age_s = self.debrief_age_s().unwrap_or_default();
        self.debrief.as_mut().map_or(Ok(()), |debrief| debrief.update(age_s, context))
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        match &self.demonstration {
            Some(demonstration) => demonstration.draw_world(canvas, &context.theme()),
            None => self.draw_flight(canvas, context),
        }
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        if let Some(demonstration) = &self.demonstration {
            let keys = [
                Button::new("Enter", "race the best so far").lit(demonstration.is_over()),
                Button::new("Esc", "back"),
            ];
            demonstration.draw_interface(
                canvas,
                "It is your rival now. Press Enter to race it.",
                &context.theme(),
            );
            widgets::toolbar(
                canvas,
                &keys[usize::from(demonstration.winner().is_none())..],
                None,
                &context.theme(),
            );
            return;
        }
        let Some(mut menu) = self.pause.take() else { return self.draw_instruments(canvas, context) };
        menu.draw(canvas, ["PAUSED", &self.assignment.title], self.pause_items(context), false, context);
        self.pause = Some(menu);
    }

    fn is_moving(&self, _context: &Context) -> bool {
        let is_settling =
            self.debrief_age_s().is_none_or(|age_s| age_s < AFTERMATH_S) || self.chase.is_zooming();
        let is_counting = self.duel().is_some_and(duel::ShownDuel::is_moving);
        self.demonstration.is_some()
            || (!self.waiting && self.pause.is_none() && (is_settling || is_counting))
    }

    fn interrupt(&mut self) {
        self.pause_if_flying();
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        let bound = Action::ALL.iter().map(|&action| Button::new(context.keys_for(action), action.label()));
        bound
            .chain([
                Button::new("Click", "Land on that spot, or walk there"),
                Button::new("Esc", "Pause, and the menu"),
            ])
            .collect()
    }

    fn sound(&self) -> Mix {
        let is_still = self.waiting || self.is_poised || self.pause.is_some() || self.demonstration.is_some();
        if is_still { Mix::default() } else { sound_of(&self.moment()) }
    }

    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        if self.demonstration.is_some() {
            return Box::new(|| Ok(Vec::new()));
        }
        let file = self.debrief.as_ref().and_then(|debrief| debrief.file.clone());
        self.attempt.describe(self.assignment.seed, file, &self.camera(context.page()), size, context)
    }
}
