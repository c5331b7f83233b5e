//! Strokes and text.

use std::ops::Range;

use glam::{DMat2, Vec2};

use super::{Writer, escaped, number, polyline};
use crate::strokes::Align;
use crate::strokes::list::{Line, Text};

/// The height of capitals in Helvetica and Arial, as a share of the font's size.
const CAP_HEIGHT: f64 = 0.72;

impl Writer<'_> {
    pub(super) fn lines(&mut self, Range { start: mut next, end }: Range<u32>) {
        let list = self.list;
        let later = &list.texts[list.texts.partition_point(|text| text.lines.start < next)..];
        for text in later.iter().take_while(|text| text.lines.start < end) {
            self.strokes(&list.lines[next as usize..text.lines.start as usize]);
            self.text(text);
            next = text.lines.end;
        }
        self.strokes(&list.lines[next as usize..end as usize]);
    }

    /// The renderer's lines can only lighten what is under them. So a dim one is a bright one, seen through.
    fn paint(&self, attribute: &str, light: [f32; 3]) -> String {
        let strength = light.into_iter().fold(1e-6, f32::max);
        if strength > 0.25 {
            return format!("{attribute}=\"{}\"", self.color(light));
        }
        let (color, opacity) =
            (self.color(light.map(|part| part / strength)), number(strength.sqrt().into()));
        format!("{attribute}=\"{color}\" {attribute}-opacity=\"{opacity}\"")
    }

    fn strokes(&mut self, lines: &[Line]) {
        for alike in lines.chunk_by(|a, b| (a.light, a.width) == (b.light, b.width)) {
            let joined = alike.chunk_by(|a, b| a.to == b.from).map(|joined| {
                let ends = [joined[0].from].into_iter().chain(joined.iter().map(|line| line.to));
                polyline(ends.map(|end| Vec2::from(end).as_dvec2()))
            });
            let (paint, width) = (self.paint("stroke", alike[0].light), number(alike[0].width.into()));
            self.svg +=
                &format!("<path {paint} stroke-width=\"{width}\" d=\"{}\"/>\n", joined.collect::<String>());
        }
    }

    fn text(&mut self, Text { words, lines, canvas_from_text, style }: &Text) {
        let place = if canvas_from_text.matrix2 == DMat2::IDENTITY {
            let at = canvas_from_text.translation;
            format!("x=\"{}\" y=\"{}\"", number(at.x), number(at.y + style.size / 2.0))
        } else {
            let matrix = canvas_from_text.to_cols_array().map(|value| format!("{value:.4}")).join(" ");
            format!("transform=\"matrix({matrix})\" y=\"{}\"", number(style.size / 2.0))
        };
        let anchor = match style.align {
            Align::Left => "start",
            Align::Centre => "middle",
            Align::Right => "end",
        };
        self.svg += &format!(
            "<text {place} {} font-size=\"{}\" letter-spacing=\"{}\" text-anchor=\"{anchor}\">{}</text>\n",
            self.paint("fill", self.list.lines[lines.start as usize].light),
            number(style.size / CAP_HEIGHT),
            number(style.tracking * style.size),
            escaped(words),
        );
    }
}
