//! Small pieces of interface that many screens share.

use super::theme::{MARGIN, Theme};
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::strokes::{Canvas, Color, Pen, TextStyle};
use crate::words::grouped;

/// A score as every screen shows it.
pub fn points(score: f64) -> String {
    grouped(score.round() as u64)
}

/// A value that rounds to zero has no minus sign.
pub fn rounded(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.contains(|c: char| ('1'..='9').contains(&c)) { text } else { text.replace('-', "") }
}

pub fn clock(seconds: f64) -> String {
    match seconds as u64 {
        whole @ ..3_600 => format!("{}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3_600, whole / 60 % 60, whole % 60),
    }
}

/// A length in few digits, and its unit.
pub fn length(metres: f64) -> (String, &'static str) {
    let (size, unit) = match metres.abs() {
        ..1e4 => return (rounded(metres, usize::from(metres.abs() < 100.0)), "m"),
        ..1e7 => (1e3, "km"),
        ..1e10 => (1e6, "Mm"),
        ..1e15 => (1e9, "Gm"),
        _ => return ("-".to_owned(), ""),
    };
    (rounded(metres / size, usize::from(metres.abs() < 1e3 * size)), unit)
}

/// A dark card with its corners marked.
pub fn panel(canvas: &mut Canvas, area: Rect, theme: &Theme) {
    canvas.fill(&area.corners(), theme.space.faded(0.9));
    canvas.outline(&area.corners(), Pen::new(theme.faint.faded(0.7), 1.0));
    for corner in area.corners() {
        let inward = (area.centre() - corner).signum() * 9.0;
        canvas
            .path([corner + inward * Point::X, corner, corner + inward * Point::Y], Pen::new(theme.dim, 1.3));
    }
}

/// Dims what is behind text: fully over `area`, and fading out over `feather` beyond it in one direction.
pub fn scrim(canvas: &mut Canvas, area: Rect, feather: Point, strength: f64, theme: &Theme) {
    let (dark, clear) = (theme.space.faded(strength), theme.space.faded(0.0));
    canvas.fill(&area.corners(), dark);
    let edge: Vec<Point> =
        area.corners().into_iter().filter(|&corner| (corner - area.centre()).dot(feather) > 0.0).collect();
    if let [a, b] = edge[..] {
        // Bands along an eased curve, because one straight ramp shows its ends.
        let shade = |band: u32| {
            (
                feather * f64::from(band) / 6.0,
                dark.toward(clear, crate::math::geometry::smoothstep(f64::from(band) / 6.0)),
            )
        };
        for ((near, from), (far, to)) in (0..6).map(|band| (shade(band), shade(band + 1))) {
            canvas.shade(&[(a + near, from), (b + near, from), (b + far, to), (a + far, to)]);
        }
    }
}

pub fn bar(canvas: &mut Canvas, from: Point, to: Point, fraction: f64, color: Color, theme: &Theme) {
    canvas.line(from, to, Pen::new(theme.faint, 1.0));
    if fraction > 0.0 {
        canvas.line(from, lerp(from, to, fraction.min(1.0)), Pen::new(color, 3.2));
    }
}

/// A name on the left of a row, and a value on its right.
pub fn entry(
    canvas: &mut Canvas,
    [left, right]: [f64; 2],
    y: f64,
    (name, name_style): (&str, TextStyle),
    (value, value_style): (&str, TextStyle),
) {
    let value = value_style
        .shortened(value, (right - left - name_style.width(name) - 12.0).max(0.4 * (right - left)));
    let used = canvas.text(point(right, y), &value, value_style.right());
    canvas.text(point(left, y), &name_style.shortened(name, right - left - used - 10.0), name_style);
}

pub fn padlock(canvas: &mut Canvas, centre: Point, color: Color) {
    canvas
        .outline(&Rect::centred(centre + point(0.0, 3.0), point(14.0, 10.0)).corners(), Pen::new(color, 1.3));
    canvas.arc(centre - point(0.0, 3.0), 4.5, [3.0, 6.4], Pen::new(color, 1.3));
}

fn banner_lines(page: Point, text: &str, style: TextStyle) -> Vec<String> {
    style.wrapped(text, page.x - 520.0)
}

pub fn banner_area(page: Point, centre: Point, text: &str, style: TextStyle) -> Rect {
    let lines = banner_lines(page, text, style);
    let widest = lines.iter().map(|line| style.width(line)).fold(0.0, f64::max);
    Rect::new(
        centre.x - widest / 2.0 - 16.0,
        centre.y - style.size - 5.0,
        widest + 32.0,
        style.line_height() * lines.len() as f64 + 10.0,
    )
}

/// A word on a card of its own, centred on a point. Returns where it went.
pub fn banner(canvas: &mut Canvas, centre: Point, text: &str, style: TextStyle, theme: &Theme) -> Rect {
    let area = banner_area(canvas.size(), centre, text, style);
    canvas.fill(&area.corners(), theme.space.faded(0.84));
    for (index, line) in banner_lines(canvas.size(), text, style).iter().enumerate() {
        canvas.text(centre + point(0.0, style.line_height() * index as f64), line, style.centred());
    }
    area
}

/// Words across the middle of the page. The last line is at `y`, and any others are over it.
pub fn subtitle(canvas: &mut Canvas, y: f64, text: &str, style: TextStyle) {
    let width = canvas.size().x;
    for (index, line) in style.wrapped(text, width - 2.0 * MARGIN).iter().rev().enumerate() {
        canvas.text(point(width / 2.0, y - style.line_height() * index as f64), line, style.centred());
    }
}

/// A message over everything else, such as where a picture was saved.
pub fn notice(canvas: &mut Canvas, text: &str, is_problem: bool, theme: &Theme) {
    let (page, style) =
        (canvas.size(), TextStyle::new(10.0, if is_problem { theme.crashed } else { theme.text }));
    let lines: Vec<String> = style.wrapped(text, page.x - 200.0).into_iter().take(5).collect();
    let size = point(
        lines.iter().map(|line| style.width(line)).fold(0.0, f64::max) + 40.0,
        style.line_height() * lines.len() as f64 + 18.0,
    );
    let area = Rect::centred(point(page.x / 2.0, page.y - 100.0 - size.y / 2.0), size);
    canvas.fill(&area.corners(), theme.space);
    panel(canvas, area, theme);
    canvas.paragraph(area.min + point(20.0, 19.0), size.x, &lines.join("\n"), style);
}

#[derive(Debug, Clone, Default)]
pub struct Button {
    pub key: String,
    pub label: String,
    pub lit: bool,
}

impl Button {
    pub fn new(key: impl Into<String>, label: impl Into<String>) -> Self {
        Self { key: key.into(), label: label.into(), lit: false }
    }

    pub fn lit(self, lit: bool) -> Self {
        Self { lit, ..self }
    }
}

/// A centred row of keys and what they do, along the foot of the page. Returns the area of each.
pub fn toolbar(canvas: &mut Canvas, buttons: &[Button], pointer: Option<Point>, theme: &Theme) -> Vec<Rect> {
    const GAP: f64 = 20.0;
    let page = canvas.size();
    let natural =
        |button: &Button| theme.small().width(&button.key) + theme.small().width(&button.label) + 6.0 + GAP;
    let total: f64 = buttons.iter().map(natural).sum();
    let shrink = ((page.x - 2.0 * MARGIN + GAP) / total).min(1.0);
    let (style, y) = (TextStyle { size: theme.small().size * shrink, ..theme.small() }, page.y - 21.0);
    let mut x = (page.x - total * shrink) / 2.0;
    let mut place = |button: &Button| {
        let area = Rect::new(x, y - 13.0, natural(button) * shrink, 26.0);
        let bright = button.lit || pointer.is_some_and(|at| area.contains(at));
        let key_width = canvas.text(
            point(x + GAP * shrink / 2.0, y),
            &button.key,
            style.colored(if button.lit { theme.landed } else { theme.text }),
        );
        let label_style = if bright { style.colored(theme.landed) } else { style };
        canvas.text(point(x + (GAP / 2.0 + 6.0) * shrink + key_width, y), &button.label, label_style);
        x = area.max.x;
        area
    };
    buttons.iter().map(&mut place).collect()
}

/// The track of a timeline, above the toolbar.
pub fn timeline_area(page: Point) -> Rect {
    Rect::new(MARGIN, page.y - 62.0, page.x - 2.0 * MARGIN, 24.0)
}

/// Places along it are fractions. It is drawn solid as far as `reached`.
pub fn timeline(canvas: &mut Canvas, position: f64, reached: f64, marks: &[(f64, Color)], theme: &Theme) {
    let area = timeline_area(canvas.size());
    let along =
        |fraction: f64| point(lerp(area.min.x, area.max.x, fraction.clamp(0.0, 1.0)), area.centre().y);
    canvas.line(along(0.0), along(1.0), Pen::new(theme.faint, 1.0));
    canvas.line(along(0.0), along(reached), Pen::new(theme.dim, 1.8));
    for &(place, color) in marks {
        canvas.line(along(place) - point(0.0, 5.0), along(place) + point(0.0, 5.0), Pen::new(color, 1.6));
    }
    canvas.dot(along(position), Pen::new(theme.hero, 8.0));
}

/// Every key of a mode, on a card in the middle of the page.
pub fn key_list(canvas: &mut Canvas, keys: &[Button], theme: &Theme) {
    const COLUMN: f64 = 430.0;
    let (columns, page) = (if keys.len() > 12 { 2 } else { 1 }, canvas.size());
    let rows = keys.len().div_ceil(columns);
    let area = Rect::centred(page / 2.0, point(COLUMN * columns as f64 + 32.0, 96.0 + 26.0 * rows as f64));
    canvas.fill(&canvas.bounds().corners(), theme.space.faded(0.6));
    canvas.fill(&area.corners(), theme.space);
    panel(canvas, area, theme);
    canvas.text(area.min + point(32.0, 38.0), "KEYS", theme.heading());
    for (index, button) in keys.iter().enumerate() {
        let at = area.min + point(32.0 + COLUMN * (index / rows) as f64, 82.0 + 26.0 * (index % rows) as f64);
        let style = TextStyle::new(10.0, theme.landed);
        canvas.text(at, &style.shortened(&button.key, 124.0), style);
        canvas.text(
            at + point(134.0, 0.0),
            &style.shortened(&button.label, COLUMN - 150.0),
            style.colored(theme.text),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(points(5_821.6), "5,822");
        assert_eq!([rounded(-0.04, 1), rounded(-0.06, 1), clock(125.9)], ["0.0", "-0.1", "2:05"]);
    }
}
