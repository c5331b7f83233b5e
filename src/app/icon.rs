//! The window's icon: the lander's own lines, drawn without a GPU.

use crate::math::geometry::{Point, distance_to_segment, point};
use crate::scene::ui::theme::Theme;
use crate::scene::world::lander;

const SIDE: u32 = 64;
const METRES_ACROSS: f64 = 4.2;

pub fn icon() -> Option<winit::window::Icon> {
    let lines: Vec<[Point; 2]> = lander::parts()
        .iter()
        .flat_map(|(place, part)| part.segments().map(|ends| ends.map(|end| place.transform_point2(end))))
        .collect();
    let pixel = METRES_ACROSS / f64::from(SIDE);
    let paint = |index: u32| {
        let at = (point((index % SIDE).into(), (index / SIDE).into()) + 0.5) * point(pixel, -pixel)
            + point(-0.5, 0.5) * METRES_ACROSS;
        let away = lines.iter().map(|&[a, b]| distance_to_segment(at, a, b)).fold(f64::MAX, f64::min);
        let [red, green, blue] = Theme::DARK.haze.toward(Theme::DARK.landed, 1.3 - away / pixel).rgb;
        let past_the_corners =
            (at.abs() - 0.33 * METRES_ACROSS).max(Point::ZERO).length() - 0.17 * METRES_ACROSS;
        [red, green, blue, (0.5 - past_the_corners / pixel) as f32].map(|channel| (channel * 255.0) as u8)
    };
    winit::window::Icon::from_rgba((0..SIDE * SIDE).flat_map(paint).collect(), SIDE, SIDE).ok()
}
