//! The pictures of the flight mode: the verdict's view, the card and the photo mode.

use std::sync::Arc;

use super::Flight;
use super::duel::ShownDuel;
use crate::error::Result;
use crate::game::modes::photo::{PhotoMode, Subject};
use crate::game::shell::cards;
use crate::game::shell::mode::{Context, Mode, Next};
use crate::math::geometry::{Point, Rect, point};
use crate::pictures::card::Card;
use crate::scene::camera::Camera;
use crate::scene::flight::result;
use crate::scene::flight::result::{LEGEND_BAND, Side};
use crate::scene::flight::verdict::Verdict;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::strokes::Canvas;

impl Flight {
    pub(super) fn duel(&self) -> Option<&ShownDuel> {
        self.debrief.as_ref()?.duel.as_ref()
    }

    /// It follows the craft, and after a landing draws back to show the verdict beside the end panel.
    pub(super) fn camera(&self, page: Point) -> Camera {
        let Some(duel) = self.duel() else { return self.chase.camera };
        let (near, far) = (2.0 * MARGIN, result::WIDTH + 2.0 * MARGIN);
        let [left, right] = if self.panel_side() == Side::Left { [far, near] } else { [near, far] };
        let area = Rect { min: point(left, MARGIN), max: page - point(right, LEGEND_BAND + 40.0) };
        let whole = duel.picture.camera(&self.scenery, area, page);
        match Verdict::drawn_back(duel.age_s) {
            // The view has to rest exactly, or the ghosts would be counted again in every frame.
            1.0 => whole,
            share => self.chase.camera.toward(whole, share),
        }
    }

    pub(super) fn draw_legend(&self, canvas: &mut Canvas, theme: &Theme) {
        let Some(duel) = self.duel() else { return };
        let band = Rect::new(0.0, canvas.size().y - LEGEND_BAND, canvas.size().x, LEGEND_BAND);
        canvas.faded(Verdict::drawn_back(duel.age_s), |canvas| {
            widgets::scrim(canvas, band, point(0.0, -36.0), 0.6, theme);
            duel.picture.draw_legend(canvas, point(MARGIN, band.centre().y), duel.age_s, theme);
        });
    }

    pub(super) fn keep_card(&self, context: &mut Context) -> Result<()> {
        let Some(debrief) = self.debrief.as_ref().filter(|_| !self.is_practice()) else {
            let not_yet = "A card can be kept once the flight is over.";
            context.tell(if self.is_practice() { super::practice::NO_CARD } else { not_yet });
            return Ok(());
        };
        let verdict = debrief.duel.as_ref().and_then(ShownDuel::for_card);
        let card = Card {
            title: &self.assignment.title,
            recording: &debrief.recording,
            scenery: &self.scenery,
            medal: debrief.report.medal,
            verdict: verdict.as_ref().map(|(picture, words)| (picture, words.clone())),
        };
        cards::keep(&card, context)
    }

    /// The flight is paused when the player comes back.
    pub(super) fn photo_mode(&mut self, context: &Context) -> Next {
        self.interrupt();
        let (recording, file) = match &self.debrief {
            Some(debrief) => (debrief.recording.clone(), debrief.file.clone()),
            None => (Arc::new(self.attempt.clone().into_recording(self.assignment.seed)), None),
        };
        let is_racing = context.preferences.rivals && self.debrief.is_none() && !self.waiting;
        let subject = Subject {
            scenery: self.scenery.clone(),
            flown_s: self.debrief.is_none().then_some(self.attempt.clock_s),
            rival: self.rival().filter(|_| is_racing).cloned(),
            verdict: self.duel().map(|duel| duel.picture.clone()),
            ..Subject::new(recording, file)
        };
        let time_s =
            self.duel().map_or(self.attempt.clock_s, |duel| subject.recording.duration_s() + duel.age_s);
        Next::push(PhotoMode::new(subject, time_s, self.camera(context.page()), context))
    }
}
