//! Display lists as SVG: strokes as paths, words as text, and a swarm as some of its trails. It has no glow.

mod fills;
mod lines;
mod trails;

use std::io::{self, Write};

use super::picture::{Notes, notes_text};
use crate::math::geometry::Point;
use crate::strokes::list::{DisplayList, Layer};

/// Trails get what the rest of the picture leaves of this.
const MOST_BYTES: usize = 4_800_000;

/// How many of a picture's trails are in its file.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PathCount {
    pub drawn: usize,
    pub of: usize,
}

/// One panel, as it is written.
struct Writer<'a> {
    list: &'a DisplayList,
    svg: String,
    /// Starts the names of its gradients.
    panel: usize,
    gradients: usize,
}

/// Panels stand side by side, and fill `size` together.
pub fn write_svg(
    out: &mut dyn Write,
    panels: &[DisplayList],
    [width, height]: [u32; 2],
    notes: &Notes,
) -> io::Result<PathCount> {
    let (mut body, mut page, mut count) = (String::new(), Point::ZERO, PathCount::default());
    for (panel, list) in panels.iter().enumerate() {
        let mut writer = Writer { list, svg: String::new(), panel, gradients: 0 };
        let PathCount { drawn, of } = writer.layers(panels.len());
        let [left, width, height] = [page.x, list.size.x, list.size.y].map(number);
        // A nested `<svg>` would be shorter, but Inkscape does not clip one.
        body += &format!(
            "<clipPath id=\"panel-{panel}\"><rect width=\"{width}\" height=\"{height}\"/></clipPath>\n\
             <g transform=\"translate({left})\" clip-path=\"url(#panel-{panel})\">\n{}</g>\n",
            writer.svg
        );
        page = Point::new(page.x + list.size.x, list.size.y);
        count = PathCount { drawn: count.drawn + drawn, of: count.of + of };
    }
    let paths = (count.of > 0).then(|| ("Paths", format!("{} of {}", count.drawn, count.of)));
    let description = escaped(&notes_text(&notes.iter().cloned().chain(paths).collect()));
    let [page_width, page_height] = page.to_array().map(number);
    write!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {page_width} {page_height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
         font-family=\"Helvetica, Arial, sans-serif\" xml:space=\"preserve\">\n\
         <desc>{description}</desc>\n{body}</svg>\n"
    )?;
    Ok(count)
}

impl Writer<'_> {
    /// The file is shared between so many panels.
    fn layers(&mut self, panels: usize) -> PathCount {
        let (list, mut trails_at) = (self.list, None);
        let [width, height] = list.size.to_array().map(number);
        self.svg += &format!(
            "<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n",
            self.color(list.background)
        );
        for layer in &list.layers {
            match layer {
                Layer::Lines(range) | Layer::Sparks(range) => self.lines(range.clone()),
                Layer::Fill(range) | Layer::Solid(range) => {
                    self.fills(&list.vertices[range.start as usize..range.end as usize])
                }
                Layer::Trails => trails_at = Some(self.svg.len()),
            }
        }
        let Some((at, layer)) = trails_at.zip(list.trails.as_ref()) else { return PathCount::default() };
        let (trails, count) = self.trails(layer, (MOST_BYTES / panels).saturating_sub(self.svg.len()));
        self.svg.insert_str(at, &trails);
        count
    }

    /// The colour that the renderer shows for that light.
    fn color(&self, light: [f32; 3]) -> String {
        let shown = light.map(|channel| channel.clamp(0.0, 1.0).sqrt());
        let [red, green, blue] =
            shown.map(|value| (255.0 * if self.list.paper { 1.0 - value } else { value }).round() as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// To a hundredth, which is a twentieth of a pixel in the largest usual poster.
fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Path data. Each step is from the rounded point before it, so that errors do not add up.
fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let (mut data, mut pen) = (String::new(), Point::ZERO);
    for (index, at) in points.into_iter().map(|at| (at * 100.0).round() / 100.0).enumerate() {
        let step = at - std::mem::replace(&mut pen, at);
        data += &format!("{}{} {}", ["M", "l", " "][index.min(2)], number(step.x), number(step.y));
    }
    data
}

/// Nothing in it can be markup, or a character that XML forbids.
fn escaped(text: &str) -> String {
    let text =
        text.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), "?");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::sync::Arc;

    use super::*;
    use crate::math::geometry::point;
    use crate::strokes::list::{TrailPoint, Trails};
    use crate::strokes::{Canvas, Color};

    /// Trails that no simplifying can shorten.
    struct Zigzags;

    impl Trails for Zigzags {
        fn count(&self) -> usize {
            100_000
        }

        fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>) {
            let at = |step: usize| point(step as f64 * 0.37, (trail % 89 + step % 2 * 7) as f64 * 1.01);
            out.extend(
                (range.start..range.end.min(1_000)).map(|step| TrailPoint { at: at(step), tone: 0.0 }),
            );
        }
    }

    #[test]
    fn the_most_tangled_swarm_is_thinned_to_fit_and_says_to_how_many() {
        let mut canvas = Canvas::new(point(400.0, 100.0), Color::hex(0), false, 0.0, 1.0);
        canvas.trails((Arc::new(Zigzags), 0), usize::MAX, Vec::new(), &[Color::hex(0xffffff); 4]);
        let mut file = Vec::new();
        let count = write_svg(&mut file, &[canvas.finish()], [400, 100], &Notes::new()).unwrap();
        let text = String::from_utf8(file).unwrap();
        assert!((3_000_000..5_000_000).contains(&text.len()), "{}", text.len());
        assert_eq!(text.matches("<path").count(), count.drawn);
        assert!(text.contains(&format!("Paths: {} of 100000", count.drawn)));
    }
}
