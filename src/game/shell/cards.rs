//! Keeps a card among the player's pictures.

use super::mode::{Context, Photo};
use crate::error::Result;
use crate::pictures::card::{Card, SIZE};
use crate::pictures::flights::flight_title;
use crate::sound::Cue;
use crate::store::formats::card;

/// A card is sent to others, so unlike a screenshot it has no note of where the player's files are.
pub fn keep(shown: &Card, context: &mut Context) -> Result<()> {
    let recording = shown.recording;
    let notes = vec![
        ("Title", format!("{} card", flight_title(recording, None))),
        ("Scenario", recording.scenario.name.clone()),
        ("Seed", recording.seed.to_string()),
        card::note(recording)?,
    ];
    context.photos.push(Photo { list: shown.picture(), size: SIZE, description: Box::new(|| Ok(notes)) });
    context.cues.push(Cue::Shutter);
    Ok(())
}
