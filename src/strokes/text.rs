//! Setting text: measuring, aligning, wrapping and shortening. Text is composed (NFC) first, since a file's
//! name may hold a letter and its accent apart.

use unicode_normalization::UnicodeNormalization;

use super::font::glyph;
use super::{Canvas, Color, Pen};
use crate::math::geometry::{Point, point};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    /// The height of a capital.
    pub size: f64,
    pub color: Color,
    pub align: Align,
    /// Extra space after each letter, in cap heights.
    pub tracking: f64,
}

impl TextStyle {
    pub fn new(size: f64, color: Color) -> Self {
        Self { size, color, align: Align::Left, tracking: 0.0 }
    }

    pub fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    pub fn spaced(self, tracking: f64) -> Self {
        Self { tracking, ..self }
    }

    pub fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub fn line_height(&self) -> f64 {
        self.size * 1.95
    }

    fn advance(&self, character: char) -> f64 {
        (glyph(character).advance + self.tracking) * self.size
    }

    pub fn width(&self, text: &str) -> f64 {
        (text.nfc().map(|character| self.advance(character)).sum::<f64>() - self.tracking * self.size)
            .max(0.0)
    }

    /// Cut short with an ellipsis if it is wider than `room`.
    pub fn shortened(&self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let mut left = room - self.advance('…');
        let fits = |&character: &char| {
            left -= self.advance(character);
            left >= 0.0
        };
        text.nfc().take_while(fits).chain(['…']).collect()
    }

    /// Lines no wider than `room`, broken at spaces, or anywhere in a word that is too long by itself.
    pub fn wrapped(&self, text: &str, room: f64) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let (mut line, mut width) = (String::new(), 0.0);
            for character in paragraph.nfc() {
                if width + self.advance(character) > room && character != ' ' && !line.is_empty() {
                    let carried = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                    lines.push(line.trim_end().to_owned());
                    (width, line) = (self.width(&carried), carried);
                }
                line.push(character);
                width += self.advance(character);
            }
            lines.push(line);
        }
        lines
    }
}

impl Canvas {
    /// One line, with the middle of its capitals at `at.y`. Returns its width.
    pub fn text(&mut self, at: Point, text: &str, style: TextStyle) -> f64 {
        let width = style.width(text);
        let mut cursor = match style.align {
            Align::Left => at,
            Align::Centre => at - point(width / 2.0, 0.0),
            Align::Right => at - point(width, 0.0),
        };
        #[cfg(test)]
        if !text.trim().is_empty() {
            let corners = [cursor - point(0.0, style.size / 2.0), cursor + point(width, style.size / 2.0)];
            self.labels.push((
                crate::math::geometry::Rect::around(corners.map(|at| self.to_canvas(at))),
                text.to_owned(),
            ));
        }
        let pen_width = (0.55 + style.size * 0.058).min(3.2);
        self.spell(at, text, style, |canvas| {
            for character in text.nfc() {
                let glyph = glyph(character);
                let pen = Pen::new(style.color, pen_width * glyph.weight);
                for stroke in &glyph.strokes {
                    canvas.path(stroke.iter().map(|&along| cursor + along * style.size), pen);
                }
                cursor.x += style.advance(character);
            }
        });
        width
    }

    /// Wrapped text whose first line is at `at.y`. Returns where a next line would be.
    pub fn paragraph(&mut self, at: Point, room: f64, text: &str, style: TextStyle) -> f64 {
        style.wrapped(text, room).iter().fold(at.y, |y, line| {
            self.text(point(at.x, y), line, style);
            y + style.line_height()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signs_of_the_instruments_have_glyphs_of_their_own() {
        let missing = &glyph(char::REPLACEMENT_CHARACTER).strokes;
        for character in "°²±×·…←→↑↓".chars().chain('!'..='~') {
            assert!(
                !glyph(character).strokes.is_empty() && glyph(character).strokes != *missing,
                "{character}"
            );
        }
    }

    #[test]
    fn a_letter_and_its_accent_are_drawn_alike_whether_composed_or_not() {
        let [composed, apart] = ["Café", "Cafe\u{301}"].map(|text| {
            let mut canvas = Canvas::new(point(99.0, 99.0), Color::hex(0), false, 0.0, 1.0);
            canvas.text(point(50.0, 50.0), text, TextStyle::new(10.0, Color::hex(0xffffff)).centred());
            bytemuck::cast_slice::<_, u8>(&canvas.finish().lines).to_vec()
        });
        assert_eq!(composed, apart);
    }

    #[test]
    fn wrapped_and_shortened_text_fits_and_wrapping_loses_nothing() {
        let style = TextStyle::new(10.0, Color::hex(0));
        let text = "saved /a/very/long/path/with/no/spaces/in/it/at/all.png just now";
        let lines = style.wrapped(text, 120.0);
        assert!(lines.iter().all(|line| style.width(line) <= 120.0));
        assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        assert!(style.width(&style.shortened(text, 120.0)) <= 120.0);
    }
}
