//! What the exhibit puts on the page.

use super::director::{Kind, Shot};
use super::{Exhibit, close_up_speed};
use crate::game::shell::mode::{Context, Mode};
use crate::math::geometry::{Rect, point};
use crate::pictures::speed_words;
use crate::scene::lab;
use crate::scene::lab::{inspector, selection};
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::snapshot::selection::Selection;
use crate::strokes::{Canvas, TextStyle};
use crate::words::grouped;

const FADE_S: f64 = 0.5;

impl Shot {
    /// Its selection, if that is what it shows.
    fn selection(&self) -> Option<&Selection> {
        self.swarm.selection.as_ref().filter(|_| matches!(self.kind, Kind::Selection))
    }
}

impl Exhibit {
    pub(super) fn draw_shot(&self, canvas: &mut Canvas, theme: &Theme) {
        let Some((shot, camera)) = self.shot.as_ref().zip(self.viewport.camera) else { return };
        let (swarm, color_by) = (&shot.swarm, shot.color_by());
        match (&self.glide, &shot.kind) {
            (Some(glide), _) => glide.draw(canvas, &swarm.scenery, camera, theme),
            (_, Kind::CloseUp(picked)) => picked.draw_world(canvas, &camera, color_by, self.has_words, theme),
            (_, Kind::Selection) => lab::draw_selection(canvas, swarm, &camera, color_by, self.age_s, theme),
            _ => lab::draw_swarm(canvas, swarm, &camera, color_by, shot.time_s(self.age_s), theme),
        }
    }

    pub(super) fn draw_words(&self, canvas: &mut Canvas, theme: &Theme) {
        let page = canvas.size();
        let Some(shot) = &self.shot else {
            canvas.text(page / 2.0, "Flying the first pilots…", theme.body().centred());
            return;
        };
        self.draw_heading(canvas, shot, theme);
        canvas.faded(self.age_s / FADE_S, |canvas| match (&shot.kind, shot.selection()) {
            (_, Some(own)) => selection::draw_panel(canvas, &shot.swarm, own, self.age_s, theme),
            (Kind::CloseUp(picked), _) => {
                let area = Rect::new(
                    page.x - MARGIN - inspector::WIDTH,
                    MARGIN - 8.0,
                    inspector::WIDTH,
                    540f64.min(page.y - 130.0),
                );
                picked.draw_network(canvas, area, theme);
            }
            _ if shot.has_frontier() => {
                let area =
                    Rect::new(page.x - MARGIN - selection::PANEL.x, MARGIN - 8.0, selection::PANEL.x, 190.0);
                widgets::panel(canvas, area, theme);
                lab::frontier_chart(&shot.history, theme).draw(canvas, area.grown(-14.0), theme);
            }
            _ => {}
        });
        let words = shot.selection().map(|own| selection::words(&shot.swarm, own, self.age_s));
        widgets::scrim(canvas, Rect::new(0.0, page.y - 64.0, page.x, 64.0), point(0.0, -44.0), 0.7, theme);
        canvas.faded(self.words_age_s / FADE_S, |canvas| {
            let words = words.as_ref().unwrap_or(&shot.words);
            widgets::subtitle(canvas, page.y - 54.0, words, TextStyle::new(15.0, theme.text));
        });
    }

    fn draw_heading(&self, canvas: &mut Canvas, shot: &Shot, theme: &Theme) {
        let swarm = &shot.swarm;
        lab::corner_scrim(canvas, point(130.0, 130.0), theme);
        let name = match &swarm.world {
            Some(world) => format!("WORLD {} · GENERATION", grouped(world.id)),
            None => "GENERATION".to_owned(),
        };
        canvas.text(point(MARGIN, MARGIN + 4.0), &name, theme.label());
        let number = grouped(swarm.row.generation);
        canvas.text(point(MARGIN - 2.0, MARGIN + 35.0), &number, TextStyle::new(27.0, theme.text));
        let told = swarm.source.as_ref().and_then(|source| lab::senses::map_words(&source.spec));
        let pilots = match &shot.kind {
            Kind::CloseUp(picked) => speed_words(close_up_speed(picked.recording.duration_s())),
            _ if swarm.is_exposure() => format!("{} flights", grouped(swarm.ghosts.flights.len() as u64)),
            _ => format!("{} pilots", grouped(swarm.ghosts.flights.len() as u64)),
        };
        canvas.text(point(MARGIN, MARGIN + 70.0), &lab::senses::with_map_words(pilots, told), theme.small());
        if !matches!(shot.kind, Kind::CloseUp(_)) {
            let counts = swarm.tally(shot.time_s(self.age_s)).counts;
            lab::legend_of(canvas, MARGIN + 76.0, swarm, counts, shot.color_by(), theme);
        }
    }

    pub(super) fn draw_hint(&self, canvas: &mut Canvas, context: &Context) {
        let keys = self.keys(context);
        canvas.faded(self.hint_s / FADE_S, |canvas| {
            _ = widgets::toolbar(canvas, &keys, None, &context.theme())
        });
    }
}
