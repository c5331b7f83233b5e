//! What the flight mode puts on the page.

use super::{Flight, debrief};
use crate::game::bindings::Action;
use crate::game::mode::Context;
use crate::math::geometry::{Rect, point, smooth};
use crate::scenario::Handling;
use crate::scene::camera::Camera;
use crate::scene::flight::{self, Aids};
use crate::scene::hud::{self, Cockpit};
use crate::scene::result;
use crate::scene::theme::MARGIN;
use crate::scene::widgets::{self, Button};
use crate::strokes::{Canvas, Type};

/// The row of keys fades once the flight is this old.
const REMINDER_S: f64 = 10.0;

impl Flight {
    pub(super) fn camera_goal(&self, context: &Context) -> Camera {
        let (moment, page) = (self.moment(), context.page());
        if self.waiting {
            return Camera::framing(
                self.scenery.stage,
                Rect { min: point(240.0, 90.0), max: page - point(240.0, 190.0) },
                page,
            );
        }
        let camera = Camera::following(&moment);
        // The end panel takes the right of the page, so the craft moves to the middle of what is left.
        let aside =
            if moment.ending.is_some() { (result::WIDTH + MARGIN) / 2.0 / camera.scale(page) } else { 0.0 };
        Camera { centre: camera.centre + point(aside, 0.0), ..camera }
    }

    pub(super) fn draw_flight(&mut self, canvas: &mut Canvas, context: &Context) {
        if self.waiting {
            self.camera = self.camera_goal(context);
        }
        let (moment, theme, preferences) = (self.moment(), context.theme(), &context.preferences);
        let names = [("YOUR BEST", theme.hero), ("EVOLVED", theme.landed)];
        let racing = self
            .rivals
            .iter()
            .zip(names)
            .filter(|_| preferences.rivals && !self.waiting && moment.ending.is_none());
        let racing = racing.filter_map(|(flight, (name, color))| {
            flight
                .as_ref()
                .filter(|flight| moment.time_s < flight.duration_s() + 1.0)
                .map(|flight| (flight.craft_at(moment.time_s), name, color))
        });
        let aids = Aids {
            arrows: preferences.arrows,
            shake: !preferences.reduced_motion,
            rivals: &racing.collect::<Vec<_>>(),
            destination: self
                .attempt
                .helm
                .as_ref()
                .filter(|_| moment.altitude() > 6.0)
                .map(|(helm, _)| helm.target.centre),
        };
        flight::draw(canvas, &moment, &self.camera, &aids, &theme, |canvas| {
            self.occasion.backdrop(canvas, moment.time_s, context)
        });
    }

    fn cockpit(&self) -> Cockpit {
        let (attempt, mut notes) = (&self.attempt, self.leg.notes.clone());
        if self.leg.site.scenario.craft.handling == Handling::Thrusters {
            notes.push(format!(
                "STABILITY HOLD {}",
                if attempt.controls.stability_hold { "ON" } else { "OFF" }
            ));
        }
        notes.extend((self.time_scale != 1.0).then(|| format!("TIME ×{}", self.time_scale)));
        notes.extend(
            attempt
                .helm
                .as_ref()
                .map(|(_, name)| *name)
                .or(attempt.assisted.then_some("ASSISTED"))
                .map(str::to_owned),
        );
        Cockpit { held_throttle: attempt.controls.held_throttle, notes }
    }

    fn reminder(&self, context: &Context) -> Vec<Button> {
        let pair = |first, second| format!("{} {}", context.key_for(first), context.key_for(second));
        let mut keys = vec![
            Button::new(context.key_for(Action::Thrust), "thrust"),
            Button::new(pair(Action::TurnLeft, Action::TurnRight), "turn"),
            Button::new(pair(Action::ThrottleUp, Action::ThrottleDown), "set the throttle"),
        ];
        if self.leg.site.scenario.craft.handling == Handling::Thrusters {
            keys.extend([
                Button::new(pair(Action::SideLeft, Action::SideRight), "slide"),
                Button::new(context.key_for(Action::Hold), "stability hold"),
            ]);
        }
        keys.extend([
            Button::new(context.key_for(Action::HandOver), "champion"),
            Button::new("Esc", "menu"),
            Button::new("F1", "all keys"),
        ]);
        keys
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        let (moment, theme, page) = (self.moment(), context.theme(), canvas.size());
        hud::draw(canvas, &moment, &self.cockpit(), &self.camera, &theme);
        if moment.ending.is_none() {
            canvas.faded(REMINDER_S - moment.time_s, |canvas| {
                drop(widgets::toolbar(canvas, &self.reminder(context), None, &theme))
            });
        }
        if let Some(briefing) = self.leg.briefing.as_ref().filter(|_| self.waiting) {
            let style = Type::new(10.5, theme.text);
            let height = 62.0 + style.line_height() * style.wrapped(briefing, 592.0).len() as f64;
            let area = Rect::new(page.x / 2.0 - 320.0, page.y - 46.0 - height, 640.0, height);
            widgets::panel(canvas, area, &theme);
            let title = (&*self.leg.title.to_uppercase(), Type::new(14.0, theme.landed).spaced(0.14));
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
                Type::new(12.0, theme.hero),
                &theme,
            );
        }

        let (Some(debrief), Some(age_s)) = (&self.debrief, moment.since_end_s()) else { return };
        let buttons: Vec<Button> = self
            .debrief_items(context)
            .into_iter()
            .map(|item| Button::new(item.row.value, item.row.label))
            .collect();
        let remarks: Vec<String> =
            debrief.remarks.iter().cloned().chain(self.occasion.news(&debrief.recording)).collect();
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
