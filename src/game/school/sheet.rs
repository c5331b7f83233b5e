//! The frame that every page shares: tabs along the top, and a column of words, handles and numbers.

use glam::DAffine2;

use super::board::{Reading, pair};
use super::handles::{Grip, Handle, Handles};
use super::pages::PAGES;
use super::{Place, Step};
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::scene::ui::theme::{MARGIN, SMALLEST_PAGE, Theme};
use crate::scene::ui::widgets::{entry, scrim};
use crate::strokes::{Canvas, Pen, TextStyle};

/// The column's measures are for the smallest page, and grow with a larger one.
const COLUMN: f64 = 300.0;
const GUTTER: f64 = 30.0;
const MOST_GROWTH: f64 = 1.14;
const ROW: f64 = 22.0;
const TRACK: [f64; 2] = [118.0, 214.0];
const TABS_Y: f64 = 28.0;
const TOP: f64 = 62.0;
const FOOT: f64 = 48.0;
/// On a wider page the column and the diagram stay together in the middle.
const WIDEST: f64 = 1_360.0;

pub struct Layout {
    page_from_column: DAffine2,
    content: Rect,
    pub diagram: Rect,
}

impl Layout {
    pub fn of(page: Point) -> Self {
        let side = MARGIN.max((page.x - WIDEST) / 2.0);
        let content = Rect { min: point(side, TOP), max: page - point(side, FOOT) };
        let growth = (page / SMALLEST_PAGE).min_element().min(MOST_GROWTH);
        let diagram = Rect { min: content.min + point((COLUMN + GUTTER) * growth, 0.0), ..content };
        let page_from_column = DAffine2::from_scale_angle_translation(Point::splat(growth), 0.0, content.min);
        Self { page_from_column, content, diagram }
    }

    /// Darkens a world that reaches under the words.
    pub fn shade(&self, canvas: &mut Canvas, theme: &Theme) {
        let (page, left) = (canvas.size(), self.diagram.min.x - GUTTER);
        scrim(canvas, Rect::new(0.0, 0.0, left, page.y), point(GUTTER, 0.0), 1.0, theme);
        scrim(canvas, Rect::new(0.0, 0.0, page.x, TOP - 16.0), point(0.0, 16.0), 1.0, theme);
        scrim(canvas, Rect::new(0.0, page.y - FOOT + 12.0, page.x, FOOT), point(0.0, -12.0), 1.0, theme);
    }

    /// Returns the area of each tab, and where it leads.
    pub fn tabs(&self, canvas: &mut Canvas, current: usize, theme: &Theme) -> Vec<(Rect, Place)> {
        let name = |page: usize| format!("{} {}", page + 1, PAGES[page].name.to_uppercase());
        let style = theme.label().spaced(0.1);
        let words: f64 = (0..PAGES.len()).map(|page| style.width(&name(page))).sum();
        let gap = (self.content.size().x - words) / (PAGES.len() - 1) as f64;
        let rule = TABS_Y + 15.0;
        canvas.line(self.content.min.with_y(rule), self.content.max.with_y(rule), Pen::new(theme.faint, 0.9));
        let mut x = self.content.min.x;
        let place = |page: usize| {
            let color = if page == current { theme.landed } else { theme.dim };
            let width = canvas.text(point(x, TABS_Y), &name(page), style.colored(color));
            if page == current {
                canvas.line(point(x, rule), point(x + width, rule), Pen::new(color, 2.2));
            }
            let area = Rect::new(x - gap / 2.0, 0.0, width + gap, rule);
            x += width + gap;
            (area, Place { page, step: 0 })
        };
        (0..PAGES.len()).map(place).collect()
    }

    /// Returns the area of each step's mark, and where it leads.
    pub fn column(
        &self,
        canvas: &mut Canvas,
        (steps, place): (&[Step], Place),
        handles: &mut Handles,
        readings: &[Reading],
        theme: &Theme,
    ) -> Vec<(Rect, Place)> {
        let (step, mut marks) = (&steps[place.step], Vec::new());
        canvas.with(self.page_from_column, |canvas| {
            canvas.text(
                point(0.0, 10.0),
                &format!("STEP {} OF {}", place.step + 1, steps.len()),
                theme.label(),
            );
            for index in 0..steps.len() {
                let at = point(COLUMN - 4.0 - 20.0 * (steps.len() - 1 - index) as f64, 10.0);
                if index == place.step {
                    canvas.dot(at, Pen::new(theme.landed, 9.0));
                } else {
                    canvas.circle(at, 3.5, Pen::new(theme.dim, 1.1));
                }
                marks.push((
                    on_page(canvas, Rect::centred(at, point(20.0, 28.0))),
                    Place { step: index, ..place },
                ));
            }
            canvas.text(point(0.0, 40.0), step.title, TextStyle::new(16.0, theme.hero));
            let prose = TextStyle::new(9.6, theme.text.faded(0.9));
            let mut y = 66.0;
            for paragraph in step.text.lines() {
                y = canvas.paragraph(point(0.0, y + 8.0), COLUMN, paragraph, prose);
            }
            y = rule(canvas, y, theme);
            for (index, handle) in handles.all.iter_mut().enumerate() {
                handle_row(canvas, y, handle, index == handles.selected, theme);
                y += ROW;
            }
            y = rule(canvas, y - 2.0, theme);
            for Reading { name, value, color } in readings {
                let style = TextStyle::new(9.6, theme.dim);
                entry(canvas, [0.0, COLUMN], y, (name, style), (value, style.colored(*color)));
                y += ROW - 1.0;
            }
        });
        marks
    }
}

fn on_page(canvas: &Canvas, area: Rect) -> Rect {
    Rect { min: canvas.to_canvas(area.min), max: canvas.to_canvas(area.max) }
}

/// Returns the height of the first row under it.
fn rule(canvas: &mut Canvas, y: f64, theme: &Theme) -> f64 {
    canvas.line(point(0.0, y), point(COLUMN, y), Pen::new(theme.faint.faded(0.8), 0.9));
    y + 20.0
}

fn handle_row(canvas: &mut Canvas, y: f64, handle: &mut Handle, selected: bool, theme: &Theme) {
    let style = TextStyle::new(9.6, if selected { theme.hero } else { theme.dim });
    let [left, right] = TRACK.map(|x| point(x, y));
    let (value, color) = match handle.grip {
        Grip::Pin { at, pin } => (pair(at, 1), pin.color),
        Grip::Dial { value, scale } if scale.names.is_empty() => {
            let knob = lerp(left, right, scale.fraction(value));
            canvas.line(left, right, Pen::new(theme.faint.faded(1.2), 1.4));
            canvas.line(left, knob, Pen::new(style.color.faded(0.8), 1.8));
            canvas.dot(knob, Pen::new(style.color, if selected { 10.0 } else { 8.0 }));
            (scale.text(value), theme.text)
        }
        Grip::Dial { value, scale } => (format!("← {} →", scale.text(value)), theme.text),
    };
    if selected {
        canvas.path(
            [point(-15.0, y - 4.5), point(-9.0, y), point(-15.0, y + 4.5)],
            Pen::new(theme.landed, 1.7),
        );
    }
    entry(canvas, [0.0, COLUMN], y, (handle.name, style), (&value, style.colored(color)));
    handle.row = on_page(canvas, Rect::new(-16.0, y - ROW / 2.0, COLUMN + 24.0, ROW));
    handle.track = on_page(canvas, Rect { min: left, max: right });
}
