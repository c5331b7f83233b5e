//! After a flight: it is saved, its record is kept, and the end panel offers what to do next.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::rules::Assignment;
use crate::error::Result;
use crate::game::input::{Event, Nav};
use crate::game::key::Key;
use crate::game::mode::Context;
use crate::math::geometry::Rect;
use crate::sim::outcome::Outcome;
use crate::sim::recording::Recording;
use crate::store::{self, files, home};

/// The panel waits this long, so that the landing or the wreck is seen first.
pub const DELAY_S: f64 = 0.8;

pub struct Debrief {
    pub recording: Arc<Recording>,
    pub file: Option<PathBuf>,
    pub remarks: Vec<String>,
    pub selected: usize,
    /// The buttons, as last drawn.
    pub buttons: Vec<Rect>,
}

pub fn save(folder: &Path, recording: &Recording) -> Result<PathBuf> {
    files::save_new(folder, &home::stamped(&recording.scenario.name), store::flight::EXTENSION, |out| {
        store::flight::write(out, recording)
    })
}

/// The player's best landing of an assignment, if its file is still there.
pub fn best_flight(assignment: &Assignment, context: &Context) -> Option<Recording> {
    let name = context.scores.records.get(assignment.record.as_ref()?)?.flight.as_ref()?;
    store::flight::load(&context.home.flights().join(Path::new(name).file_name()?)).ok()
}

pub fn sets_records(recording: &Recording) -> bool {
    recording.is_won() && !recording.assisted
}

impl Debrief {
    pub fn new(recording: Recording, assignment: &Assignment, context: &mut Context) -> Self {
        let file = context.report(save(&context.home.flights(), &recording));
        let (mut remarks, score) = (Vec::new(), recording.score.total());
        if let Some(name) = assignment.record.as_ref().filter(|_| sets_records(&recording)) {
            let saved = context.scores.change(|scores| {
                let record = scores.records.entry(name.clone()).or_default();
                remarks.extend((record.score > 0.0).then(|| {
                    format!(
                        "{} {:.0}.",
                        if score > record.score { "A new best. It was" } else { "Your best is" },
                        record.score
                    )
                }));
                if score > record.score {
                    (record.score, record.flight) =
                        (score, file.as_ref().and_then(|file| Some(file.file_name()?.to_str()?.to_owned())));
                }
            });
            context.report(saved);
        } else if recording.ending.outcome == Outcome::Landed && !recording.is_won() {
            remarks.push("The mission's work was left undone.".to_owned());
        } else if recording.assisted && recording.ending.outcome == Outcome::Landed {
            remarks.push("Assisted and slowed flights set no records.".to_owned());
        }
        Self { recording: Arc::new(recording), file, remarks, selected: 0, buttons: Vec::new() }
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
            (_, Some(Nav::Up | Nav::Down)) => self.selected + 2,
            _ => self.selected,
        } % count;
        None
    }
}
