//! After a flight: it is saved, its record is kept, and the end panel offers what to do next.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::advice;
use super::advice::Advice;
use super::controls::ThrottleResponse;
use super::duel::{ShownDuel, flier};
use super::rivals::Rival;
use super::rules::Assignment;
use crate::choice::Choice;
use crate::error::Result;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::key::Key;
use crate::game::shell::mode::Context;
use crate::math::geometry::Rect;
use crate::scenario::{Criterion, Medal};
use crate::scene::flight::result::Report;
use crate::scene::ui::widgets::points;
use crate::sim::recording::Recording;
use crate::store;
use crate::store::disk::{files, home};

/// The panel waits this long, so that the landing or the wreck is seen first.
pub const DELAY_S: f64 = 0.8;

pub struct Debrief {
    pub recording: Arc<Recording>,
    pub file: Option<PathBuf>,
    pub report: Report,
    /// There is one after a landing that evolution is to be measured against.
    pub duel: Option<ShownDuel>,
    /// Where the duel's result is to be kept, until it has been.
    record: Option<String>,
    pub selected: usize,
    /// The buttons, as last drawn.
    pub buttons: Vec<Rect>,
}

pub fn save(folder: &Path, recording: &Recording) -> Result<PathBuf> {
    files::save_new(
        folder,
        &home::stamped(&recording.scenario.name),
        store::formats::flight::EXTENSION,
        |out| store::formats::flight::write(out, recording),
    )
}

/// The player's best landing under a record's name, if its file is still there.
pub fn best_flight(record: &str, context: &Context) -> Option<Rival> {
    let name = context.scores.records.get(record)?.flight.as_ref()?;
    let flight =
        store::formats::flight::load(&context.home.flights().join(Path::new(name).file_name()?)).ok()?;
    Some(Rival::new("your best", flight))
}

fn sets_records(recording: &Recording) -> bool {
    recording.is_won() && !recording.assisted
}

/// Keeps what a won flight has earned, and says so. An assisted one only counts as a landing.
fn keep_record(
    name: &str,
    (recording, file): (&Recording, Option<&PathBuf>),
    best: Option<&Rival>,
    report: &mut Report,
    context: &mut Context,
) -> Result<()> {
    let saved = best.map(|best| best.cost() - recording.cost());
    let unit = recording.scenario.judged_by.unit();
    report.lines.extend(saved.filter(|_| !recording.assisted).map(|saved| match saved > 0.0 {
        true => format!("A new best, by {saved:.1} {unit}."),
        false => format!("Your best took {:.1} {unit} less.", -saved),
    }));
    context.scores.change(|scores| {
        let record = scores.records.entry(name.to_owned()).or_default();
        if recording.assisted {
            return;
        }
        record.score = record.score.max(recording.score.total());
        record.medal = record.medal.max(report.medal.map_or(0, Medal::rank));
        if saved.is_none_or(|saved| saved > 0.0) {
            record.flight = file.and_then(|file| Some(file.file_name()?.to_str()?.to_owned()));
        }
    })
}

fn first_report(recording: &Recording, assignment: &Assignment, context: &Context) -> Report {
    let mut report = Report::of(recording);
    let judged_by = recording.scenario.judged_by;
    let cost =
        judged_by.amount(recording.cost()) + if judged_by == Criterion::Fuel { " of fuel" } else { "" };
    let rise_s = ThrottleResponse::of(&context.preferences).rise_s();
    if let Some(Advice { what, why, marks }) = advice::for_flight(&assignment.setup, recording, rise_s) {
        report.large = what;
        report.marks = marks;
        report.lines.insert(0, why);
    } else if !recording.is_won() {
        report.large = "The work was left undone".to_owned();
    } else if recording.assisted {
        let words = match recording.scenario.is_mission() {
            true => {
                "Done, but a mission that was assisted, slowed or taken up from a stop wins no medal, and sets no record."
            }
            false => "An assisted or slowed landing wins no medal, and sets no record.",
        };
        report.lines.push(words.to_owned());
    } else if let Some(medals) = assignment.medals {
        let medal = medals.won_by(recording.cost());
        (report.medal, report.headline) = (Some(medal), medal.name().to_uppercase());
        let next = medal
            .next()
            .map(|next| format!("; {} allows {} {}", next.name(), medals.limit(next), judged_by.unit()));
        report.lines.push(format!("{cost}{}.", next.unwrap_or_default()));
    } else if assignment.has_opponent {
        report.lines.push(format!("{cost}, and {} points.", points(recording.score.total())));
    }
    report
}

impl Debrief {
    /// `machine` is the note of one that had the controls at the end. `best` is the player's best flight before
    /// this one, and `raced` a flight that this one was a race against.
    pub fn new(
        recording: Recording,
        assignment: &Assignment,
        machine: Option<&str>,
        [best, raced]: [Option<&Rival>; 2],
        context: &mut Context,
    ) -> Self {
        let is_kept = assignment.practice.is_none();
        let file = is_kept.then(|| context.report(save(&context.home.flights(), &recording))).flatten();
        let (mut report, is_won) = (first_report(&recording, assignment, context), recording.is_won());
        if let Some(name) = assignment.record.as_ref().filter(|_| is_won) {
            let kept = keep_record(name, (&recording, file.as_ref()), best, &mut report, context);
            context.report(kept);
        }
        let record = assignment.record.clone().filter(|_| sets_records(&recording));
        let own = Rival::new(flier(&recording, machine), recording);
        if let Some(raced) = raced {
            raced.judge(&own, &mut report);
        }
        let duel = (is_won && assignment.has_opponent).then(|| ShownDuel::start(&own, raced, assignment));
        Self { recording: own.flight, file, report, duel, record, selected: 0, buttons: Vec::new() }
    }

    pub fn is_counting(&self) -> bool {
        self.duel.as_ref().is_some_and(|shown| !shown.duel.is_over())
    }

    /// The first ghost that beat the player.
    pub fn winner(&self) -> Option<&Rival> {
        self.duel.as_ref()?.duel.winner.as_ref()
    }

    /// Follows the duel. `age_s` counts from the end of the flight.
    pub fn update(&mut self, age_s: f64, context: &mut Context) -> Result<()> {
        let Some(mut shown) = self.duel.take() else { return Ok(()) };
        shown.update(age_s, context.preferences.reduced_motion)?;
        shown.write(&mut self.report);
        let duel = &self.duel.insert(shown).duel;
        match self.record.take_if(|_| duel.is_over()) {
            Some(name) => context.scores.change(|scores| {
                let record = scores.records.entry(name).or_default();
                record.generations = record.generations.max(Some(duel.beaten));
            }),
            None => Ok(()),
        }
    }

    /// The button that was chosen. Space chooses none, since it may still be being tapped for thrust.
    pub fn handle(&mut self, event: &Event, context: &Context) -> Option<usize> {
        let count = self.buttons.len().max(1);
        let hovered =
            self.buttons.iter().position(|area| context.input.pointer.is_some_and(|at| area.contains(at)));
        self.selected = match (event, event.pressed().and(event.nav())) {
            (Event::Press, _) => return hovered,
            (_, Some(Nav::Accept)) if event.pressed() != Some(Key::Space) => return Some(self.selected),
            (Event::Pointer(_), _) => hovered.unwrap_or(self.selected),
            (_, Some(Nav::Left)) => self.selected + count - 1,
            (_, Some(Nav::Right)) => self.selected + 1,
            (_, Some(Nav::Up)) => self.selected + 2 * count - 2,
            (_, Some(Nav::Down)) => self.selected + 2,
            _ => self.selected,
        } % count;
        None
    }
}
