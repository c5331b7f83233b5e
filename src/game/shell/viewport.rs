//! A camera that shows the whole flight until the viewer pans or zooms.

use super::input::Input;
use super::key::Key;
use crate::math::geometry::{Point, point};
use crate::scene::camera::Camera;

const PAN_PAGES_PER_S: f64 = 0.9;
const ZOOM_PER_S: f64 = 4.0;
pub const ZOOM_PER_NOTCH: f64 = 1.25;

#[derive(Default)]
pub struct Viewport {
    pub camera: Option<Camera>,
    /// The viewer's own view, if they have left the usual one.
    pub chosen: Option<Camera>,
    pub is_settled: bool,
}

impl Viewport {
    pub fn set(&mut self, change: impl FnOnce(Camera) -> Camera) {
        self.camera = self.camera.map(change);
        self.chosen = self.camera;
    }

    /// Eases toward a view, and then rests exactly on it, so that ghosts need not be counted again.
    pub fn ease_toward(&mut self, goal: Camera, elapsed_s: f64, at_once: bool) {
        let camera = self.camera.get_or_insert(goal);
        camera.ease_toward(goal, elapsed_s, 0.15);
        let gap = camera.centre.distance(goal.centre) + (camera.height_m - goal.height_m).abs();
        self.is_settled = at_once || gap < 2e-3 * goal.height_m;
        if self.is_settled {
            *camera = goal;
        }
    }
}

/// How far the held keys pan, in heights of the page, and by what factor they zoom.
pub fn steering(input: &Input, elapsed_s: f64) -> Option<(Point, f64)> {
    let on = |keys: &[Key]| f64::from(keys.iter().any(|&key| input.is_active(key)));
    let pan = point(
        on(&[Key::KeyD]) - on(&[Key::KeyA]),
        on(&[Key::KeyW, Key::ArrowUp, Key::PadUp]) - on(&[Key::KeyS, Key::ArrowDown, Key::PadDown]),
    );
    steered(pan, input, elapsed_s)
}

/// The same, for a mode with keys of its own for the `way` to pan.
pub fn steered(way: Point, input: &Input, elapsed_s: f64) -> Option<(Point, f64)> {
    let (on, pan) =
        (|keys: &[Key]| f64::from(keys.iter().any(|&key| input.is_active(key))), way + input.stick);
    let zoom = on(&[Key::Equal, Key::NumpadAdd, Key::PadRightBumper])
        - on(&[Key::Minus, Key::NumpadSubtract, Key::PadLeftBumper]);
    (pan != Point::ZERO || zoom != 0.0)
        .then(|| (pan * PAN_PAGES_PER_S * elapsed_s, ZOOM_PER_S.powf(zoom * elapsed_s)))
}
