//! What the flight mode puts on the page.

use super::{Flight, debrief, guide};
use crate::game::mode::Context;
use crate::math::geometry::{Rect, point, smooth};
use crate::scene::camera::Camera;
use crate::scene::flight::{self, Aids};
use crate::scene::hud::{self, Cockpit};
use crate::scene::result;
use crate::scene::widgets::{self, Button};
use crate::strokes::{Canvas, TextStyle};

/// The row of keys fades once the flight is this old.
const REMINDER_S: f64 = 10.0;

impl Flight {
    pub(super) fn draw_flight(&mut self, canvas: &mut Canvas, context: &Context) {
        if self.waiting {
            let area = Rect { min: point(240.0, 90.0), max: context.page() - point(240.0, 190.0) };
            self.chase.camera = Camera::on_extent(&self.scenery, self.scenery.extent, area, context.page());
        }
        let (moment, theme, preferences) = (self.moment(), context.theme(), &context.preferences);
        let names = [("YOUR BEST", theme.hero), ("EVOLVED", theme.landed)];
        let racing = self.rivals.iter().zip(names).filter(|_| {
            preferences.rivals && !self.waiting && self.pause.is_none() && moment.ending.is_none()
        });
        let racing = racing.filter_map(|(flight, (name, color))| {
            flight
                .as_ref()
                .filter(|flight| moment.time_s < flight.duration_s() + 1.0)
                .map(|flight| (flight.log.craft_at(moment.time_s), name, color))
        });
        let aids = Aids {
            arrows: preferences.arrows,
            shake: !preferences.reduced_motion,
            rivals: &racing.collect::<Vec<_>>(),
            destination: self.attempt.destination(&moment),
            direction: self.attempt.direction.as_ref().filter(|direction| {
                direction.wait_s < guide::TURN_NOTICE_S && self.attempt.controller.is_none()
            }),
        };
        flight::draw(canvas, &moment, &self.chase.camera, &aids, &theme, |canvas| {
            self.rules.backdrop(canvas, moment.time_s, context)
        });
    }

    fn cockpit(&self) -> Cockpit {
        let mut cockpit = self.attempt.cockpit(&self.warp);
        cockpit.notes.splice(..0, self.assignment.notes.iter().cloned());
        Cockpit { carries_on: self.debrief.is_none(), is_briefing: self.waiting, ..cockpit }
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        let (moment, theme, page) = (self.moment(), context.theme(), canvas.size());
        hud::draw(canvas, &moment, &self.cockpit(), &self.chase.camera, &theme);
        if self.debrief.is_none() {
            // A mission in stages has more to remember.
            let age_s = if moment.world.has_orbits() || !moment.scenario.stages.is_empty() {
                0.0
            } else {
                moment.time_s
            };
            canvas.faded(REMINDER_S - age_s, |canvas| {
                widgets::scrim(
                    canvas,
                    Rect::new(0.0, page.y - 34.0, page.x, 34.0),
                    point(0.0, -26.0),
                    0.8,
                    &theme,
                );
                drop(widgets::toolbar(canvas, &guide::reminder(&moment, context), None, &theme))
            });
        }
        if let Some(briefing) = self.assignment.briefing.as_ref().filter(|_| self.waiting) {
            let style = TextStyle::new(10.5, theme.text);
            let height = 62.0 + style.line_height() * style.wrapped(briefing, 592.0).len() as f64;
            let area = Rect::new(page.x / 2.0 - 320.0, page.y - 46.0 - height, 640.0, height);
            widgets::panel(canvas, area, &theme);
            let title = (
                &*self.assignment.title.to_uppercase().replace('-', " "),
                TextStyle::new(14.0, theme.landed).spaced(0.14),
            );
            widgets::entry(
                canvas,
                [area.min.x + 24.0, area.max.x - 24.0],
                area.min.y + 27.0,
                title,
                ("any key starts", theme.small()),
            );
            canvas.paragraph(area.min + point(24.0, 56.0), 592.0, briefing, style);
        } else if let Some(advice) = &self.advice {
            widgets::banner(
                canvas,
                point(page.x / 2.0, page.y - 88.0),
                advice,
                TextStyle::new(12.0, theme.hero),
                &theme,
            );
        }

        let (Some(debrief), Some(age_s)) = (&self.debrief, self.debrief_age_s()) else { return };
        let buttons: Vec<Button> = self
            .debrief_items(context)
            .into_iter()
            .map(|item| Button::new(item.row.value, item.row.label))
            .collect();
        let remarks: Vec<String> =
            debrief.remarks.iter().cloned().chain(self.rules.news(&debrief.recording)).collect();
        let mut areas = Vec::new();
        canvas.faded(smooth((age_s - debrief::DELAY_S) / 0.35), |canvas| {
            areas = result::draw(
                canvas,
                (&debrief.recording, &self.scenery),
                &remarks,
                (&buttons, debrief.selected),
                &theme,
            );
        });
        if let Some(debrief) = &mut self.debrief {
            debrief.buttons = areas;
        }
    }
}
