//! The camera that follows a flight, and the player's say in how close it is.

use super::bindings::Action;
use super::input::Event;
use super::mode::Context;
use crate::math::geometry::Point;
use crate::scene::camera::{CLOSEST_M, Camera, FURTHEST_M};
use crate::snapshot::flight::Moment;

const ZOOM_PER_S: f64 = 12.0;
const ZOOM_PER_NOTCH: f64 = 1.6;
const ZOOM_LAG_S: f64 = 0.3;
/// A map moves up by this much, clear of the advice at the foot of the page.
const ADVICE_PX: f64 = 34.0;
const CLOSE_UP_M: f64 = 40.0;
/// Past this share of the view of the whole body, the picture stops turning with the craft, as a map would.
const MAP_SHARE: f64 = 0.72;

#[derive(Clone)]
pub struct Chase {
    pub camera: Camera,
    /// The height of view that the player has chosen.
    chosen_m: Option<f64>,
    /// The present height over the one that it is easing to. It eases in real time, whatever the warp.
    stretch: f64,
    subject: Point,
}

impl Chase {
    pub fn new(moment: &Moment) -> Self {
        Self { camera: Camera::following(moment), chosen_m: None, stretch: 1.0, subject: moment.subject() }
    }

    fn height_m(&self, moment: &Moment) -> f64 {
        self.chosen_m.unwrap_or_else(|| Camera::usual_height(moment))
    }

    fn choose(&mut self, height_m: Option<f64>, moment: &Moment) {
        let before = self.height_m(moment);
        self.chosen_m = height_m.map(|height_m| height_m.clamp(2.0 * CLOSEST_M, FURTHEST_M));
        self.stretch *= before / self.height_m(moment);
    }

    pub fn handle(&mut self, event: &Event, moment: &Moment, context: &Context) {
        let (height_m, whole_m) = (self.height_m(moment), Camera::whole_height(moment));
        if let Event::Wheel(notches) = event {
            self.choose(Some(height_m / ZOOM_PER_NOTCH.powf(*notches)), moment);
        } else if event.pressed().and_then(|key| Action::of(key, &context.preferences)) == Some(Action::Map) {
            let other_end = if height_m > MAP_SHARE * whole_m { CLOSE_UP_M } else { whole_m };
            self.choose(self.chosen_m.is_none().then_some(other_end), moment);
        }
    }

    /// Straight to a moment that does not follow from the last.
    pub fn cut_to(&mut self, moment: &Moment) {
        (self.camera, self.subject, self.stretch) =
            (Camera::following_at(moment, self.height_m(moment)), moment.subject(), 1.0);
    }

    /// `aside_px` moves the subject to the left, out from under a panel.
    pub fn follow(&mut self, moment: &Moment, [real_s, flown_s]: [f64; 2], aside_px: f64, context: &Context) {
        let closer = Self::zoom_by_keys(real_s, context);
        if closer != 1.0 {
            self.choose(Some(self.height_m(moment) / closer), moment);
        }
        self.stretch = self.stretch.powf((-real_s / ZOOM_LAG_S).exp());
        let mut goal = Camera::following_at(moment, self.height_m(moment) * self.stretch);
        if moment.anchor.is_some() && goal.height_m > MAP_SHARE * Camera::whole_height(moment) {
            goal =
                Camera { roll: self.camera.roll, ..goal }.shifted(Point::NEG_Y * ADVICE_PX, context.page());
        }
        // A zoom that the player asked for is eased already, and need not lag as well.
        let haste = if self.stretch.ln().abs() > 0.02 { 4.0 } else { 1.0 };
        let was = std::mem::replace(&mut self.subject, moment.subject());
        let goal = goal.shifted(Point::X * aside_px, context.page());
        self.camera.track(goal, [was, self.subject], flown_s.max(haste * real_s));
    }

    /// The factor by which the keys that are held bring the view closer.
    pub fn zoom_by_keys(elapsed_s: f64, context: &Context) -> f64 {
        let on = |action: Action| f64::from(action.is_active(&context.input, &context.preferences));
        ZOOM_PER_S.powf((on(Action::ZoomIn) - on(Action::ZoomOut)) * elapsed_s)
    }

    pub fn is_zooming(&self) -> bool {
        self.stretch.ln().abs() > 1e-3
    }
}
