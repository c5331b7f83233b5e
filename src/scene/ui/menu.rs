//! A menu: a column on the left of the page, with room beside it for a picture.

use super::theme::Theme;
use super::widgets::{entry, scrim};
use crate::math::geometry::{Point, Rect, point};
use crate::strokes::{Canvas, Pen, TextStyle};

const LEFT: f64 = 64.0;
pub const USUAL_WIDTH: f64 = 380.0;
const HINT_HEIGHT: f64 = 108.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// A line that explains it, shown while it is selected.
    pub hint: String,
    /// Left and right change its value.
    pub adjustable: bool,
    pub locked: bool,
}

pub struct Sheet<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub rows: &'a [Row],
    pub selected: usize,
    /// The title screen's large type.
    pub grand: bool,
    pub width: f64,
}

/// Where a row was drawn, and its arrows if it has them.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    pub row: usize,
    pub area: Rect,
    pub less: Option<Rect>,
}

/// The room beside the menu.
pub fn aside(page: Point) -> Rect {
    aside_of(USUAL_WIDTH, page)
}

pub fn aside_of(width: f64, page: Point) -> Rect {
    let free = Rect { min: point(LEFT + width + 50.0, 70.0), max: page - point(50.0, 70.0) };
    Rect::centred(free.centre(), free.size().min(point(720.0, 0.78 * free.size().x.min(640.0))))
}

impl Sheet<'_> {
    /// `first` is the top row in view, which moves only as far as it must to show the selected one.
    pub fn draw(&self, canvas: &mut Canvas, first: &mut usize, theme: &Theme) -> Vec<Target> {
        let (page, right) = (canvas.size(), LEFT + self.width);
        scrim(
            canvas,
            Rect::new(0.0, 0.0, if self.grand { 300.0 } else { right }, page.y),
            point(240.0, 0.0),
            if self.grand { 0.72 } else { 0.9 },
            theme,
        );
        let (title, style, pitch) = match self.grand {
            true => (TextStyle::new(44.0, theme.hero).spaced(0.24), TextStyle::new(13.5, theme.text), 33.0),
            false => (theme.heading(), theme.body(), 27.0),
        };
        let title_y = if self.grand { (page.y - 380.0) / 2.0 } else { 58.0 };
        canvas.text(point(LEFT, title_y), &title.shortened(self.title, 520.0), title);
        let subtitle = TextStyle::new(if self.grand { 11.0 } else { 9.5 }, theme.dim);
        canvas.text(
            point(LEFT, title_y + 0.7 * title.size + 17.0),
            &subtitle.shortened(self.subtitle, self.width + 140.0),
            subtitle,
        );

        let top = title_y + title.size / 2.0 + if self.grand { 66.0 } else { 56.0 };
        let shown = (((page.y - HINT_HEIGHT - top) / pitch) as usize + 1).min(self.rows.len());
        *first = (*first)
            .min(self.selected)
            .max((self.selected + 1).saturating_sub(shown))
            .min(self.rows.len() - shown);
        let mut targets = Vec::new();
        for (index, row) in self.rows.iter().enumerate().skip(*first).take(shown) {
            let (y, chosen) = (top + pitch * (index - *first) as f64, index == self.selected);
            let color = match (row.locked, chosen) {
                (true, _) => theme.faint.toward(theme.dim, if chosen { 0.9 } else { 0.35 }),
                (false, true) => theme.landed,
                (false, false) => theme.text.faded(0.86),
            };
            if chosen {
                canvas.path(
                    [point(LEFT - 22.0, y - 5.5), point(LEFT - 14.0, y), point(LEFT - 22.0, y + 5.5)],
                    Pen::new(color.faded(1.15), 1.7),
                );
            }
            let value = if row.adjustable && chosen {
                format!("← {} →", style.shortened(&row.value, 180.0))
            } else {
                row.value.clone()
            };
            let value_style = style.colored(if chosen || row.locked { color } else { theme.dim });
            entry(canvas, [LEFT, right], y, (&row.label, style.colored(color)), (&value, value_style));
            let area = Rect::new(LEFT - 30.0, y - pitch / 2.0, self.width + 40.0, pitch);
            let less = row
                .adjustable
                .then(|| Rect::new(right - style.width(&value) - 16.0, area.min.y, 36.0, pitch));
            targets.push(Target { row: index, area, less });
        }
        let bottom = top + pitch * (shown as f64 - 0.5);
        if shown < self.rows.len() {
            let along = |row: usize| {
                point(
                    right + 18.0,
                    top - pitch / 2.0 + pitch * shown as f64 * row as f64 / self.rows.len() as f64,
                )
            };
            canvas.line(along(0), along(self.rows.len()), Pen::new(theme.faint, 1.0));
            canvas.line(along(*first), along(*first + shown), Pen::new(theme.dim, 2.5));
        }
        if let Some(row) = self.rows.get(self.selected).filter(|row| !row.hint.is_empty()) {
            let style = TextStyle::new(9.5, theme.dim);
            let lines: Vec<String> =
                style.wrapped(&row.hint, self.width + 20.0).into_iter().take(3).collect();
            canvas.line(
                point(LEFT, bottom + 8.0),
                point(LEFT + 40.0, bottom + 8.0),
                Pen::new(theme.faint.faded(1.3), 1.0),
            );
            canvas.paragraph(point(LEFT, bottom + 26.0), 2.0 * self.width, &lines.join("\n"), style);
        }
        targets
    }
}
