//! Line charts with axes.

use super::theme::Theme;
use super::widgets::rounded;
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::strokes::{Canvas, Color, Pen, TextStyle};

/// The room for the line that joins the end of a series to its name.
const LEADER: f64 = 22.0;

pub struct Series {
    pub name: String,
    pub color: Color,
    pub points: Vec<Point>,
    /// A low and a high value for each point, or nothing.
    pub band: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(name: &str, color: Color, points: impl IntoIterator<Item = Point>) -> Self {
        Self { name: name.to_owned(), color, points: points.into_iter().collect(), band: Vec::new() }
    }
}

#[derive(Default)]
pub struct Chart {
    pub title: String,
    pub series: Vec<Series>,
    /// Values that the axes reach, whatever the series do.
    pub x_includes: Vec<f64>,
    pub y_includes: Vec<f64>,
    /// Charts that are stacked over one x axis name it only under the last.
    pub x_name: Option<String>,
    pub cursor: Option<f64>,
    /// The series are drawn only as far as this x. The axes are those of the whole.
    pub until: Option<f64>,
    /// Each line has its name at its end, where otherwise the names are over the plot.
    pub labels_ends: bool,
}

/// The part of a chart between its axes, and the values that it spans.
#[derive(Clone, Copy)]
pub struct Plot {
    pub area: Rect,
    x_range: [f64; 2],
    y_range: [f64; 2],
}

impl Plot {
    pub fn place(&self, at: Point) -> Point {
        let (share, Rect { min, max }) =
            (|value: f64, [low, high]: [f64; 2]| (value - low) / (high - low), self.area);
        point(lerp(min.x, max.x, share(at.x, self.x_range)), lerp(max.y, min.y, share(at.y, self.y_range)))
    }
}

/// Heights in order, each moved only as far as it takes to keep them a gap apart and within a range.
fn spread_out(heights: &mut [f64], gap: f64, [top, bottom]: [f64; 2]) {
    let mut least = top;
    for height in heights.iter_mut() {
        *height = height.max(least);
        least = *height + gap;
    }
    let mut most = bottom;
    for height in heights.iter_mut().rev() {
        *height = height.min(most);
        most = *height - gap;
    }
}

/// About `count` round numbers that span a range, and the decimals that they need.
pub(super) fn ticks([low, high]: [f64; 2], count: f64) -> (Vec<f64>, usize) {
    let rough = (high - low) / count.max(1.0);
    let power = 10f64.powf(rough.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|&factor| factor * power >= rough).unwrap_or(10.0);
    let values = ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64)
        .take(50)
        .map(|index| index as f64 * step);
    (values.collect(), (-step.log10()).ceil().clamp(0.0, 6.0) as usize)
}

fn tick_text(value: f64, decimals: usize) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(size, _)| value.abs() >= *size && value.abs() >= 1e4)
    {
        Some((size, suffix)) => format!("{}{suffix}", (value / size * 100.0).round() / 100.0),
        None => rounded(value, decimals),
    }
}

fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    match values
        .filter(|value| value.is_finite())
        .fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
    {
        [low, high] if low > high => [0.0, 1.0],
        [low, high] if high - low < 1e-9 * high.abs().max(1.0) => [low, low + high.abs().max(1.0)],
        range => range,
    }
}

impl Chart {
    fn is_large(&self, area: Rect) -> bool {
        area.size().x > 600.0 || (self.labels_ends && area.size().min_element() > 220.0)
    }

    fn text(&self, area: Rect, theme: &Theme) -> TextStyle {
        if self.is_large(area) { theme.body().colored(theme.dim) } else { TextStyle::new(8.0, theme.dim) }
    }

    pub fn plot(&self, area: Rect, theme: &Theme) -> Plot {
        let text = self.text(area, theme);
        let footer = if self.x_name.is_some() { 3.8 * text.size } else { 0.6 * text.size };
        let labelled = self.series.iter().filter(|_| self.labels_ends);
        let labels = labelled.map(|series| text.width(&series.name) + LEADER + 6.0).fold(0.0, f64::max);
        let points = || self.series.iter().flat_map(|series| &series.points);
        let bands = self.series.iter().flat_map(|series| series.band.iter().flatten());
        Plot {
            area: Rect {
                min: area.min + point(4.4, 2.6) * text.size,
                max: area.max - point(labels.min(0.4 * area.size().x), footer),
            },
            x_range: span(points().map(|at| at.x).chain(self.x_includes.iter().copied())),
            y_range: span(points().map(|at| at.y).chain(bands.chain(&self.y_includes).copied())),
        }
    }

    fn label_ends(&self, canvas: &mut Canvas, plot: &Plot, right: f64, text: TextStyle) {
        let mut ends: Vec<_> = self
            .series
            .iter()
            .filter_map(|series| Some((plot.place(*series.points.last()?), series)))
            .collect();
        ends.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let gap = (1.6 * text.size).min(plot.area.size().y / ends.len() as f64);
        let (mut heights, left): (Vec<f64>, _) =
            (ends.iter().map(|(end, _)| end.y).collect(), plot.area.max.x + LEADER);
        spread_out(&mut heights, gap, [plot.area.min.y, plot.area.max.y]);
        for ((end, series), y) in ends.into_iter().zip(heights) {
            let (style, pen) =
                (TextStyle::new(gap / 1.6, series.color), Pen::new(series.color.faded(0.55), 0.8));
            canvas.dashed(end, end.with_x(plot.area.max.x), 6.0, pen);
            canvas.line(end.with_x(plot.area.max.x), point(left - 4.0, y), pen);
            canvas.text(point(left, y), &style.shortened(&series.name, right - left), style);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, theme: &Theme) -> Plot {
        let (large, text, axes) = (self.is_large(area), self.text(area, theme), self.plot(area, theme));
        let (Plot { area: plot, x_range, y_range }, place) = (axes, |x: f64, y: f64| axes.place(point(x, y)));

        let shown = |series: &Series| {
            series.points.iter().take_while(|at| self.until.is_none_or(|x| at.x <= x)).count()
        };
        for series in &self.series {
            for (ends, ranges) in series.points[..shown(series)].windows(2).zip(series.band.windows(2)) {
                let corner = |end: usize, edge: usize| place(ends[end].x, ranges[end][edge]);
                canvas.fill(
                    &[corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)],
                    series.color.faded(if self.labels_ends { 0.008 } else { 0.035 }),
                );
            }
        }
        let (levels, decimals) = ticks(y_range, plot.size().y / (2.2 * text.size + plot.size().y / 14.0));
        for level in levels {
            let y = place(0.0, level).y;
            canvas.line(plot.min.with_y(y), plot.max.with_y(y), Pen::new(theme.faint.faded(0.6), 0.7));
            canvas.text(point(plot.min.x - 5.0, y), &tick_text(level, decimals), text.right());
        }
        canvas
            .path([plot.min, point(plot.min.x, plot.max.y), plot.max], Pen::new(theme.faint.faded(1.3), 1.0));
        if let Some(name) = &self.x_name {
            let (stops, decimals) = ticks(
                x_range,
                (plot.size().x / (6.0 * text.size)).max(2.5).min(x_range[1] - x_range[0]).clamp(1.0, 10.0),
            );
            for stop in stops {
                let foot = place(stop, y_range[0]);
                canvas.line(foot, foot + point(0.0, 3.0), Pen::new(theme.faint.faded(1.3), 1.0));
                canvas.text(foot + point(0.0, 1.4 * text.size), &tick_text(stop, decimals), text.centred());
            }
            canvas.text(point(plot.centre().x, area.max.y - 0.5 * text.size), name, text.centred());
        }
        if let Some(x) = self.cursor {
            canvas.line(place(x, y_range[0]), place(x, y_range[1]), Pen::new(theme.dim.faded(0.8), 0.9));
        }
        let heading = area.min.y + 0.5 * text.size;
        let title_width = canvas.text(
            point(area.min.x, heading),
            &self.title,
            TextStyle { size: text.size + 0.5, ..theme.label() },
        );
        let mut right = area.max.x;
        for series in self.series.iter().rev() {
            let points = &series.points[..shown(series)];
            let line = points.iter().chain(points.last()).map(|at| place(at.x, at.y));
            let width = if large { 1.7 } else { 1.15 } + 0.8 * f64::from(self.labels_ends);
            canvas.path(line, Pen::new(series.color, width));
            if !self.labels_ends
                && !series.name.is_empty()
                && right - text.width(&series.name) > area.min.x + title_width + 8.0
            {
                right -= canvas.text(point(right, heading), &series.name, text.colored(series.color).right())
                    + text.size;
            }
        }
        if self.labels_ends {
            self.label_ends(canvas, &axes, area.max.x, text);
        }
        axes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_inside_the_range() {
        assert_eq!(ticks([-3.2, 11.0], 4.0), (vec![0.0, 5.0, 10.0], 0));
        assert_eq!(ticks([0.0, 1.0], 2.0), (vec![0.0, 0.5, 1.0], 1));
        assert_eq!(tick_text(250e6, 0), "250M");
    }

    #[test]
    fn labels_keep_their_order_and_their_distance() {
        let mut heights = [0.0, 1.0, 50.0, 99.0, 100.0];
        spread_out(&mut heights, 10.0, [0.0, 100.0]);
        assert_eq!(heights, [0.0, 10.0, 50.0, 90.0, 100.0]);
    }
}
