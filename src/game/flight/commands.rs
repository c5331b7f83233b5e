//! What the flight mode can be told, by key, pause menu or end panel.

use std::sync::Arc;

use super::Flight;
use super::debrief::Debrief;
use crate::error::Result;
use crate::game::modes::attempts::Attempts;
use crate::game::modes::replay::Replay;
use crate::game::pages;
use crate::game::shell::bindings::Action;
use crate::game::shell::input::Event;
use crate::game::shell::menu::{Item, Step};
use crate::game::shell::mode::{Context, Next};
use crate::math::geometry::Point;
use crate::pilot::Pilot;
use crate::store::formats::pilot::BuiltinPilot;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    Resume,
    Retry,
    StartAgain,
    CarryOn,
    Onward,
    ShowHow,
    Race,
    Details,
    Replay,
    Card,
    Photo,
    Practice,
    Attempts,
    Time,
    Settings,
    Leave,
    Quit,
}

impl Command {
    /// What a key means on the end panel.
    pub fn after_flight(action: Action) -> Option<Self> {
        match action {
            Action::Use => Some(Self::CarryOn),
            Action::ShowHow => Some(Self::ShowHow),
            Action::Rivals => Some(Self::Race),
            Action::Readouts => Some(Self::Details),
            Action::Card => Some(Self::Card),
            Action::Practice => Some(Self::Practice),
            Action::Attempts => Some(Self::Attempts),
            _ => None,
        }
    }
}

impl Flight {
    fn show_how_item(&self, context: &Context) -> Option<Item<Command>> {
        let item = Item::new(
            Command::ShowHow,
            "Show me how",
            "Watch a swarm learn this flight, and race its winner.",
        );
        self.assignment.has_opponent.then(|| item.showing(context.key_for(Action::ShowHow)))
    }

    fn commands(&self, context: &Context) -> Vec<Item<Command>> {
        let onward = self.rules.onward(self.debrief.is_some(), context);
        let mut items = Vec::new();
        let (label, hint) = match self.checkpoint {
            Some(_) if self.assignment.setup.scenario.is_mission() => {
                ("From the last stop", "It counts as done, but sets no record.")
            }
            Some(_) => ("Retry this stage", "From the moment that it began."),
            None if self.is_practice() => ("Retry", "From the same moment."),
            None => ("Retry", "The same ground, from the start."),
        };
        items.extend(
            self.rules
                .can_retry()
                .then(|| Item::new(Command::Retry, label, hint).showing(context.key_for(Action::Retry))),
        );
        items.extend(
            onward.map(|label| {
                Item::new(Command::Onward, label, "").showing(context.key_for(Action::NewGround))
            }),
        );
        items
    }

    pub(super) fn has_attempts(&self) -> bool {
        self.rules.can_retry() && !self.is_practice()
    }

    /// The ways to learn from what has been flown.
    fn practice_items(&self, context: &Context) -> impl Iterator<Item = Item<Command>> {
        let label = if self.is_practice() { "Go back" } else { "Practise" };
        let practice =
            Item::new(Command::Practice, label, "Fly on from a few seconds back. It earns nothing.")
                .showing(context.key_for(Action::Practice));
        let attempts =
            Item::new(Command::Attempts, "Your attempts", "Every flight of yours here, as one swarm.")
                .showing(context.key_for(Action::Attempts));
        self.can_go_back().then_some(practice).into_iter().chain(self.has_attempts().then_some(attempts))
    }

    fn start_again(&self) -> Option<Item<Command>> {
        self.checkpoint
            .is_some()
            .then(|| Item::new(Command::StartAgain, "Start again", "From the first stage."))
    }

    pub(super) fn pause_items(&self, context: &Context) -> Vec<Item<Command>> {
        let mut items = vec![Item::new(Command::Resume, "Resume", "F1 lists every key.").showing("Esc")];
        items.extend(self.commands(context));
        items.extend(self.start_again());
        items.extend(self.practice_items(context));
        items.extend(self.show_how_item(context));
        items.extend([
            Item::new(Command::Time, "Time", "A slowed flight sets no records.")
                .adjustable(format!("×{}", self.warp.chosen)),
            Item::new(Command::Photo, "Photo mode", "Move the camera, and save a poster or a film.")
                .showing(context.key_for(Action::Photo)),
            Item::new(Command::Settings, "Settings", "Keys, sound and picture."),
            Item::new(
                Command::Leave,
                if self.is_practice() { "Leave practice" } else { "Leave this flight" },
                "",
            ),
            Item::new(Command::Quit, "Quit", ""),
        ]);
        items
    }

    /// The key that a row of the pause menu shows chooses that row, unless it also works the menu.
    pub(super) fn pause_shortcut(
        &self,
        event: &Event,
        action: Option<Action>,
        context: &Context,
    ) -> Option<Command> {
        let action = action.filter(|_| self.pause.is_some() && event.nav().is_none())?;
        let command = Command::after_flight(action)?;
        self.pause_items(context).iter().any(|item| item.action == command).then_some(command)
    }

    pub(super) fn debrief_items(&self, context: &Context) -> Vec<Item<Command>> {
        let mut items = self.commands(context);
        items.extend(self.start_again());
        let step_out = Item::new(Command::CarryOn, "Step outside", "").showing(context.key_for(Action::Use));
        items.extend((!self.attempt.episode.is_over()).then_some(step_out));
        items.extend(match self.duel().map(|shown| &shown.duel) {
            Some(duel) if duel.is_over() && duel.winner.is_none() => None,
            Some(_) => Some(
                Item::new(Command::Race, "Race that ghost", "")
                    .showing(context.key_for(Action::Rivals))
                    .locked(self.debrief.as_ref().is_some_and(Debrief::is_counting)),
            ),
            None => self.show_how_item(context),
        });
        let details = Item::new(Command::Details, if self.shows_details { "Result" } else { "Details" }, "");
        items.extend(self.practice_items(context));
        let card = Item::new(Command::Card, "Keep a card", "").showing(context.key_for(Action::Card));
        items.extend((!self.is_practice()).then_some(card));
        items.push(Item::new(Command::Photo, "Photo mode", "").showing(context.key_for(Action::Photo)));
        items.extend((!self.is_practice()).then(|| details.showing(context.key_for(Action::Readouts))));
        items.extend([Item::new(Command::Replay, "Replay", ""), Item::new(Command::Leave, "Leave", "")]);
        items
    }

    pub(super) fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        match command {
            Command::Resume => self.pause = None,
            Command::Retry | Command::StartAgain if self.rules.can_retry() => {
                match self.checkpoint.clone().filter(|_| command == Command::Retry) {
                    Some(mut start) => {
                        start.controller.take_if(|_| self.assignment.pilot.is_none());
                        let is_stop = start.episode.setup.scenario.is_mission();
                        let is_aloft = !start.episode.is_parked() && start.controller.is_none();
                        start.assisted |= is_stop;
                        self.resume_from(start);
                        self.is_poised = is_stop && is_aloft;
                    }
                    None => self.begin(false, context)?,
                }
            }
            Command::CarryOn if !self.attempt.episode.is_over() => {
                (self.debrief, self.attempt.hands_off) = (None, false);
                self.attempt.step_out();
            }
            Command::Onward if self.rules.onward(self.debrief.is_some(), context).is_some() => {
                self.rules.advance()?;
                self.evolved = None;
                self.begin(true, context)?;
            }
            Command::Retry | Command::StartAgain | Command::CarryOn | Command::Onward => {}
            Command::ShowHow => self.show_how(),
            Command::Race => {
                if let Some(winner) = self.debrief.as_ref().and_then(Debrief::winner).cloned() {
                    self.race(winner, context)?;
                }
            }
            Command::Card => self.keep_card(context)?,
            Command::Photo => return Ok(self.photo_mode(context)),
            Command::Details => self.shows_details ^= !self.is_practice(),
            Command::Practice => return self.go_back(context),
            Command::Attempts if self.has_attempts() => {
                self.pause_if_flying();
                return Ok(Next::push(Attempts::open(&self.assignment, context)));
            }
            Command::Attempts => {}
            Command::Time => self.warp.step(step, &self.attempt),
            Command::Replay => {
                return Ok(self.debrief.as_ref().map_or(Next::Stay, |done| {
                    Next::push(
                        Replay::new(done.recording.clone(), done.file.clone())
                            .of_practice(self.is_practice().then(|| self.assignment.setup.clone())),
                    )
                }));
            }
            Command::Settings => return Ok(pages::settings::open()),
            Command::Leave => return Ok(Next::Pop),
            Command::Quit => return Ok(Next::Quit),
        }
        context.input.forget_taps();
        Ok(Next::Stay)
    }

    pub(super) fn act(&mut self, action: Action, context: &mut Context) -> Result<Next> {
        match action {
            Action::Retry => return self.obey(Command::Retry, Step::Accept, context),
            Action::NewGround => return self.obey(Command::Onward, Step::Accept, context),
            Action::Slower => return self.obey(Command::Time, Step::Less, context),
            Action::Faster => return self.obey(Command::Time, Step::More, context),
            Action::Card => self.keep_card(context)?,
            Action::Practice => return self.obey(Command::Practice, Step::Accept, context),
            Action::Attempts => return self.obey(Command::Attempts, Step::Accept, context),
            Action::Readouts => self.shows_details ^= true,
            Action::ShowHow if self.assignment.has_opponent => {
                // The flight is waiting for the player when they come back.
                self.pause = (!self.waiting).then(Default::default);
                self.show_how();
            }
            Action::Hold => self.attempt.controls.stability_hold ^= true,
            Action::Arrows => context.preferences.change(|preferences| preferences.arrows ^= true)?,
            Action::Rivals => context.preferences.change(|preferences| preferences.rivals ^= true)?,
            Action::HandOver | Action::Autopilot if self.attempt.controller.is_some() => {
                self.attempt.take_back()
            }
            Action::HandOver => {
                let copilot = BuiltinPilot::for_scenario(&self.assignment.setup.scenario);
                self.attempt.hand_over(Arc::new(copilot.load()?), super::attempt::flying_note(copilot))
            }
            Action::Autopilot => match self.assignment.setup.plain_frame() {
                Some(frame) if !frame.scenario.is_mission() => {
                    let craft = self.attempt.episode.craft();
                    let pad = frame.ground().nearest_pad(craft.x).map_or(craft.position(), |pad| pad.centre);
                    self.attempt.send_to(pad + Point::Y, 0.0, BuiltinPilot::Autopilot)?;
                }
                _ => self.attempt.hand_over(Arc::new(Pilot::autopilot()), "AUTOPILOT"),
            },
            _ => {}
        }
        Ok(Next::Stay)
    }
}
