//! A card: one flight and its result, as a picture to send to a friend.

use crate::choice::Choice;
use crate::math::geometry::{Rect, point};
use crate::scenario::Medal;
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::flight::verdict::Verdict;
use crate::scene::flight::{Aids, medal, result};
use crate::scene::lab;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::{points, scrim};
use crate::sim::recording::Recording;
use crate::snapshot::scenery::Scenery;
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, Pen, TextStyle};
use crate::train::ghosts::shown_outcome;
use crate::words::grouped;

pub const SIZE: [u32; 2] = [1920, 1080];
const MARGIN: f64 = 52.0;
/// The words lie on the rock, in a band this high along the foot.
const FOOT: f64 = 158.0;
const FIGURE_GAP: f64 = 38.0;
/// The dust has settled by this time after the end.
const SETTLED_S: f64 = 30.0;

pub struct Card<'a> {
    pub title: &'a str,
    pub recording: &'a Recording,
    pub scenery: &'a Scenery,
    pub medal: Option<Medal>,
    /// The picture of how it did against evolution, with the large result and the words that lead up to it.
    pub verdict: Option<(&'a Verdict, [String; 2])>,
}

impl Card<'_> {
    pub fn picture(&self) -> DisplayList {
        let theme = Theme::DARK;
        let mut canvas = theme.canvas(theme.page(SIZE));
        self.draw_world(&mut canvas, &theme);
        self.draw_head(&mut canvas, &theme);
        self.draw_foot(&mut canvas, &theme);
        canvas.finish()
    }

    fn draw_world(&self, canvas: &mut Canvas, theme: &Theme) {
        let (recording, scenery, page) = (self.recording, self.scenery, canvas.size());
        let area = Rect { min: point(150.0, 44.0), max: page - point(150.0, FOOT + 4.0) };
        let Some((verdict, _)) = &self.verdict else {
            let camera = Camera::on_extent(scenery, flight::extent(recording, scenery), area, page);
            return flight::draw_strobed(canvas, recording, scenery, &camera, theme);
        };
        let moment = recording.moment(scenery, recording.duration_s() + SETTLED_S);
        flight::draw(
            canvas,
            &moment,
            &verdict.camera(scenery, area, page),
            &Aids::default(),
            theme,
            |canvas| verdict.draw(canvas, f64::MAX, theme),
        );
    }

    fn draw_head(&self, canvas: &mut Canvas, theme: &Theme) {
        let heading = TextStyle::new(17.0, theme.text).spaced(0.16);
        let title = heading.shortened(&self.title.to_uppercase().replace('-', " "), 620.0);
        lab::corner_scrim(canvas, point(MARGIN + heading.width(&title) - 40.0, 50.0), theme);
        canvas.text(point(MARGIN, MARGIN), &title, heading);
        let outcome = result::verdict(self.recording);
        let words = format!("{outcome}{}", if self.recording.assisted { " · ASSISTED" } else { "" });
        let color = theme.outcome(shown_outcome(&self.recording.ending));
        canvas.text(point(MARGIN, MARGIN + 28.0), &words, TextStyle::new(10.0, color).spaced(0.2));
    }

    fn draw_foot(&self, canvas: &mut Canvas, theme: &Theme) {
        let (recording, page) = (self.recording, canvas.size());
        let (top, right) = (page.y - FOOT, page.x - MARGIN);
        scrim(canvas, Rect::new(0.0, top + 40.0, page.x, FOOT), point(0.0, -64.0), 0.72, theme);
        let is_safe = recording.ending.outcome.is_safe();
        let [lead, large] = match &self.verdict {
            Some((_, words)) => words.clone(),
            None if is_safe => {
                [result::explanation(recording), format!("{} points", points(recording.score.total()))]
            }
            None => [result::explanation(recording), "Can you land it?".to_owned()],
        };
        let mut left = MARGIN;
        if let Some(won) = self.medal {
            medal::award(canvas, point(left + 27.0, top + 44.0), 26.0, won, f64::MAX, theme);
            left += 78.0;
        }
        canvas.text(point(left, top + 22.0), &lead, TextStyle::new(12.5, theme.text));
        let width = canvas.text(point(left - 2.0, top + 63.0), &large, TextStyle::new(38.0, theme.hero));
        if self.verdict.is_some() {
            canvas.text(
                point(left + width + 12.0, top + 76.0),
                "of evolution",
                TextStyle::new(12.5, theme.text),
            );
        }

        let figures = [
            ("FUEL USED", grouped(recording.ending.craft.fuel_used.round() as u64), "kg"),
            ("TIME", format!("{:.1}", recording.duration_s()), "s"),
            (if is_safe { "TOUCHDOWN" } else { "SPEED" }, format!("{:.1}", recording.ending.speed()), "m/s"),
        ];
        let mut end = right;
        for (name, value, unit) in figures.iter().rev() {
            let name_width = canvas.text(point(end, top + 42.0), name, theme.label().right());
            let unit_width =
                6.0 + canvas.text(point(end, top + 76.0), unit, theme.body().colored(theme.dim).right());
            let style = TextStyle::new(21.0, theme.text).right();
            let value_width = canvas.text(point(end - unit_width, top + 71.0), value, style);
            end -= name_width.max(unit_width + value_width) + FIGURE_GAP;
        }

        let rule = top + 108.0;
        canvas.line(point(MARGIN, rule), point(right, rule), Pen::new(theme.faint, 1.0));
        let at = point(MARGIN, rule + 23.0);
        match &self.verdict {
            Some((verdict, _)) => verdict.draw_legend(canvas, at, f64::MAX, theme),
            None => {
                let medal = self.medal.map(|medal| format!(" · {}", medal.name())).unwrap_or_default();
                let line = format!("{} · {}{medal}", recording.scenario.name, recording.seed_words());
                canvas.text(at, &theme.small().shortened(&line, 600.0), theme.small());
            }
        }
        let name = TextStyle::new(11.0, theme.hero).spaced(0.26).right();
        let width = canvas.text(at.with_x(right), "PERILUNE", name);
        let invitation = theme.small().colored(theme.landed).right();
        canvas.text(at.with_x(right - width - 12.0), "To race me, open this picture in", invitation);
    }
}
