//! What the flight mode puts on the page.

use super::{Flight, debrief, guide};
use crate::game::shell::bindings::Action;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, Rect, point, smoothstep};
use crate::scenario::Medal;
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::flight::clearance::Targets;
use crate::scene::flight::hud;
use crate::scene::flight::hud::Cockpit;
use crate::scene::flight::result;
use crate::scene::flight::result::Panel;
use crate::scene::flight::verdict::Verdict;
use crate::scene::flight::{Aids, Racer};
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets;
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, TextStyle};

/// The row of keys fades once the flight is this old.
const REMINDER_S: f64 = 10.0;
const BRIEFING_WIDTH: f64 = 680.0;
const BRIEFING_PADDING: f64 = 24.0;

fn briefing_style(theme: &Theme) -> TextStyle {
    TextStyle::new(10.5, theme.text)
}

impl Flight {
    pub(super) fn window_title(&self) -> String {
        if let Some(demonstration) = &self.demonstration {
            return format!("{} - {}", self.assignment.title, demonstration.title());
        }
        let state = match (&self.pause, &self.debrief) {
            (Some(_), _) => "paused",
            (_, Some(debrief)) => debrief.recording.ending.outcome.name(),
            _ if self.waiting || (self.is_poised && self.is_practice()) => "ready",
            _ if self.moment().walker().is_some() => "on foot",
            _ if self.attempt.episode.is_parked() => "parked",
            _ => "flying",
        };
        let stage = self.attempt.episode.setup.scenario.stage_words(self.attempt.episode.mission.stages_done);
        let advice = stage
            .as_ref()
            .map(|[name, _]| name)
            .filter(|name| !name.is_empty())
            .or(self.hint.as_ref().map(|hint| &hint.text))
            .filter(|_| self.pause.is_none() && !(self.is_poised && self.is_practice()))
            .map(String::as_str);
        let rival = self.evolved.as_ref().map(|rival| format!("against {}", rival.name));
        [&*self.assignment.title]
            .into_iter()
            .chain(rival.as_deref())
            .chain(advice)
            .chain([&*state.replace('_', " ")])
            .collect::<Vec<_>>()
            .join(" - ")
    }

    fn briefing(&self, page: Point, theme: &Theme) -> Option<(&str, Rect)> {
        let (text, style) =
            (self.assignment.briefing.as_deref().filter(|_| self.waiting)?, briefing_style(theme));
        let height = 62.0
            + style.line_height() * style.wrapped(text, BRIEFING_WIDTH - 2.0 * BRIEFING_PADDING).len() as f64;
        Some((
            text,
            Rect::new((page.x - BRIEFING_WIDTH) / 2.0, page.y - 46.0 - height, BRIEFING_WIDTH, height),
        ))
    }

    pub(super) fn draw_flight(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, preferences, page) = (context.theme(), &context.preferences, context.page());
        if let Some((_, card)) = self.briefing(page, &theme) {
            let area = Rect { min: point(240.0, 90.0), max: point(page.x - 240.0, card.min.y - 34.0) };
            self.chase.camera = Camera::on_extent(&self.scenery, self.scenery.extent, area, page);
        }
        let moment = self.moment();
        let is_racing = preferences.rivals
            && !self.waiting
            && self.pause.is_none()
            && self.debrief.is_none()
            && (moment.ending.is_none() || !moment.world.has_orbits());
        let racers = [(self.best.as_ref(), theme.hero), (self.rival(), theme.landed)].into_iter().filter_map(
            |(rival, color)| {
                let rival = rival.filter(|rival| is_racing && rival.is_seen_at(moment.time_s))?;
                Some(Racer { log: &rival.flight.log, name: &rival.name, color })
            },
        );
        let aids = Aids {
            arrows: preferences.arrows,
            shake: !preferences.reduced_motion,
            rivals: &racers.collect::<Vec<_>>(),
            destination: self.attempt.destination(&moment),
            direction: self.attempt.direction.as_ref().filter(|direction| {
                direction.wait_s < guide::TURN_NOTICE_S && self.attempt.controller.is_none()
            }),
        };
        flight::draw(canvas, &moment, &self.camera(page), &aids, &theme, |canvas| {
            // A backdrop gives way to the verdict's own ghosts.
            let drawn_back = self.duel().map_or(0.0, |duel| Verdict::drawn_back(duel.age_s));
            canvas.faded(1.0 - drawn_back, |canvas| self.rules.backdrop(canvas, moment.time_s, context));
            self.duel().inspect(|duel| duel.picture.draw(canvas, duel.age_s, &theme));
        });
    }

    fn cockpit(&self, moment: &Moment) -> Cockpit {
        let mut cockpit = self.attempt.cockpit(&self.warp);
        cockpit.notes.retain(|note| !(self.is_practice() && note == "ASSISTED"));
        cockpit.notes.splice(..0, self.assignment.notes.iter().cloned());
        let medal = self.assignment.medals.filter(|_| !self.attempt.assisted).map(|medals| {
            let medal = medals.won_by(moment.scenario.judged_by.cost(moment.craft.fuel_used, moment.time_s));
            (medal, medals.limit(medal))
        });
        Cockpit {
            is_briefing: self.waiting,
            all_readouts: self.shows_details,
            medal: medal.filter(|(medal, _)| *medal != Medal::Bronze),
            gaps: [
                ("TO THE RIVAL", self.raced().filter(|rival| rival.flight.is_won())),
                ("TO YOUR BEST", self.best.as_ref()),
            ]
            .into_iter()
            .filter(|_| !self.waiting)
            .filter_map(|(label, rival)| Some((label, rival?.gap(&self.attempt.log, &moment.craft)?)))
            .collect(),
            ..cockpit
        }
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        if self.debrief.is_some() {
            self.draw_marks(canvas, &context.theme());
            return self.draw_debrief(canvas, context);
        }
        let (moment, theme, page) = (self.moment(), context.theme(), canvas.size());
        hud::draw(canvas, &moment, &self.cockpit(&moment), &self.chase.camera, &theme);
        let began_s = self.assignment.practice.as_ref().map_or(0.0, |start| start.clock_s);
        // A mission in stages has more to remember.
        let age_s = if moment.world.has_orbits() || !moment.scenario.stages.is_empty() {
            0.0
        } else {
            moment.time_s - began_s
        };
        canvas.faded(REMINDER_S - age_s, |canvas| {
            widgets::scrim(
                canvas,
                Rect::new(0.0, page.y - 34.0, page.x, 34.0),
                point(0.0, -26.0),
                0.8,
                &theme,
            );
            let mut keys = guide::reminder(&moment, context);
            if self.is_practice() {
                keys.insert(0, widgets::Button::new(context.key_for(Action::Practice), "further back"));
            }
            drop(widgets::toolbar(canvas, &keys, None, &theme))
        });
        if let Some((text, area)) = self.briefing(page, &theme) {
            widgets::panel(canvas, area, &theme);
            let title = (
                &*self.assignment.title.to_uppercase().replace('-', " "),
                TextStyle::new(14.0, theme.landed).spaced(0.14),
            );
            let keys = match self.assignment.has_opponent {
                true => format!("{} shows how · any key starts", context.key_for(Action::ShowHow)),
                false => "any key starts".to_owned(),
            };
            let sides = [area.min.x + BRIEFING_PADDING, area.max.x - BRIEFING_PADDING];
            widgets::entry(canvas, sides, area.min.y + 27.0, title, (&keys, theme.small()));
            canvas.paragraph(
                area.min + point(BRIEFING_PADDING, 56.0),
                sides[1] - sides[0],
                text,
                briefing_style(&theme),
            );
        } else if let Some(hint) = &self.hint {
            let style = if hint.waits {
                TextStyle::new(15.0, theme.landed)
            } else {
                TextStyle::new(12.0, theme.hero)
            };
            // A pod hangs in the lower middle of the page, so a mission's hints keep out of that.
            let rises = if moment.scenario.is_mission() { [68.0, page.y - 205.0] } else { [88.0, 210.0] };
            Targets::of(&moment, &self.chase.camera, page).draw_clear(
                canvas,
                &rises.map(|rise| point(page.x / 2.0, page.y - rise)),
                |at| widgets::banner_area(page, at, &hint.text, style),
                |canvas, at| _ = widgets::banner(canvas, at, &hint.text, style, &theme),
            );
        }
    }

    fn draw_debrief(&mut self, canvas: &mut Canvas, context: &Context) {
        let (Some(debrief), Some(age_s)) = (&self.debrief, self.debrief_age_s()) else { return };
        let panel = Panel {
            recording: &debrief.recording,
            scenery: &self.scenery,
            report: &debrief.report,
            shows_details: self.shows_details,
            buttons: &self.debrief_items(context).into_iter().map(|item| item.row).collect::<Vec<_>>(),
            selected: debrief.selected,
            side: self.panel_side(),
            age_s: if context.preferences.reduced_motion { f64::MAX } else { age_s - debrief::DELAY_S },
        };
        self.draw_legend(canvas, &context.theme());
        let mut areas = Vec::new();
        canvas.faded(smoothstep((age_s - debrief::DELAY_S) / 0.35), |canvas| {
            areas = result::draw(canvas, &panel, &context.theme())
        });
        if let Some(debrief) = &mut self.debrief {
            debrief.buttons = areas;
        }
    }
}
