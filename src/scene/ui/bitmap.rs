//! A picture made of pixels, on a canvas that knows only lines and fills.

use image::RgbImage;

use crate::math::geometry::{Point, Rect, point};
use crate::strokes::{Canvas, Color};

/// A pixel may be off by this many of its 255 levels.
const TOLERANCE: f32 = 2.5;

/// Each row is kept as a few runs of evenly changing colour, since most of a picture here is smooth sky and rock.
pub struct Bitmap {
    size: Point,
    /// The columns at which runs meet, with the colours there.
    rows: Vec<Vec<(f64, Color)>>,
}

impl Bitmap {
    pub fn new(image: &RgbImage) -> Self {
        let row = |y: u32| {
            let levels: Vec<glam::Vec3> =
                (0..image.width()).map(|x| image.get_pixel(x, y).0.map(f32::from).into()).collect();
            let color = |x: usize| Color { rgb: (levels[x] / 255.0).into(), alpha: 1.0 };
            run_ends(&levels).into_iter().map(|x| (x as f64, color(x))).collect()
        };
        let size = point(image.width().into(), image.height().into());
        Self { size, rows: (0..image.height()).map(row).collect() }
    }

    /// As large as fits in the middle of an area. Returns the part of it that is covered.
    pub fn draw(&self, canvas: &mut Canvas, room: Rect) -> Rect {
        let area = Rect::centred(room.centre(), self.size * (room.size() / self.size).min_element());
        let pixel = area.size() / point((self.size.x - 1.0).max(1.0), self.size.y);
        for (y, row) in self.rows.iter().enumerate() {
            let corner = |(x, color): (f64, Color), down: usize| {
                (area.min + point(x, (y + down) as f64) * pixel, color)
            };
            for &[left, right] in row.array_windows() {
                canvas.shade(&[corner(left, 0), corner(right, 0), corner(right, 1), corner(left, 1)]);
            }
        }
        area
    }
}

/// The places to keep, so that straight lines between them stay within the tolerance of all the others.
fn run_ends(levels: &[glam::Vec3]) -> Vec<usize> {
    let (mut ends, mut start) = (vec![0], 0);
    // These bound the slopes of the lines from the start that suit every place so far.
    let (mut least, mut most) = (glam::Vec3::MIN, glam::Vec3::MAX);
    for place in 1..levels.len() {
        let slope = (levels[place] - levels[start]) / (place - start) as f32;
        if slope.cmplt(least).any() || slope.cmpgt(most).any() {
            (start, least, most) = (place - 1, glam::Vec3::MIN, glam::Vec3::MAX);
            ends.push(start);
        }
        let (rise, run) = (levels[place] - levels[start], (place - start) as f32);
        (least, most) = (least.max((rise - TOLERANCE) / run), most.min((rise + TOLERANCE) / run));
    }
    ends.push(levels.len() - 1);
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_is_one_run_and_a_line_keeps_its_edges() {
        let ends = |levels: &[f32]| {
            run_ends(&levels.iter().map(|&level| glam::Vec3::splat(level)).collect::<Vec<_>>())
        };
        assert_eq!(ends(&[0.0, 10.0, 21.0, 30.0, 40.0]), [0, 4]);
        assert_eq!(ends(&[0.0, 0.0, 0.0, 200.0, 0.0, 0.0, 0.0]), [0, 2, 3, 4, 6]);
    }
}
