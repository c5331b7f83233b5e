//! What part of the world is in view.

use glam::DAffine2;

use crate::math::geometry::{Point, Rect, mix, point};
use crate::snapshot::flight::Moment;

const CLOSEST_M: f64 = 4.0;
const FURTHEST_M: f64 = 1e9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub centre: Point,
    /// From the top of the page to its bottom.
    pub height_m: f64,
}

impl Camera {
    /// Shows all of `world` inside `area` of the page, with any room to spare above it.
    pub fn framing(world: Rect, area: Rect, page: Point) -> Self {
        let scale = (area.size() / world.size().max(Point::splat(1e-3))).min_element();
        let camera = Self { centre: Point::ZERO, height_m: page.y / scale };
        camera.holding(point(world.centre().x, world.min.y), point(area.centre().x, area.max.y), page)
    }

    /// Shows all of `world`, in the middle of the page.
    pub fn showing(world: Rect, page: Point) -> Self {
        Self { centre: world.centre(), height_m: world.size().y.max(world.size().x * page.y / page.x) }
    }

    /// Where a camera that follows a craft wants to be: the ground in view, and closing in as it comes.
    pub fn following(moment: &Moment) -> Self {
        let (craft, altitude) = (&moment.craft, moment.altitude());
        let to_pad = moment
            .scenery
            .ground
            .nearest_pad(craft.x)
            .map_or(Point::ZERO, |pad| pad.centre - craft.position());
        let (velocity, to_pad) =
            if moment.ending.is_some() { Default::default() } else { (craft.velocity(), to_pad) };
        let height_m =
            34.0 + (1.85 * altitude).max(5.0 * velocity.length()).max((1.3 * to_pad.length()).min(300.0));
        let lead = (2.0 * velocity.x + 0.2 * to_pad.x).clamp(-0.25 * height_m, 0.25 * height_m);
        let rise = (0.26 * height_m - altitude).clamp(-0.27 * height_m, 0.14 * height_m);
        Self { centre: craft.position() + point(lead, rise), height_m }
    }

    /// Eases toward another view, closing the gap by a factor of e every `lag_s`.
    pub fn approach(&mut self, goal: Self, elapsed_s: f64, lag_s: f64) {
        let fraction = 1.0 - (-elapsed_s / lag_s).exp();
        self.height_m *= (goal.height_m / self.height_m).powf(fraction);
        self.centre = mix(self.centre, goal.centre, fraction);
    }

    /// Eases as `approach` does, but in step with a moving subject, which therefore never leaves the page.
    pub fn track(&mut self, goal: Self, [was, is]: [Point; 2], elapsed_s: f64) {
        let mut relative = Self { centre: (self.centre - was) / self.height_m, ..*self };
        relative.approach(Self { centre: (goal.centre - is) / goal.height_m, ..goal }, elapsed_s, 0.7);
        *self = Self { centre: is + relative.centre * relative.height_m, ..relative };
    }

    /// Logical pixels to a metre.
    pub fn scale(&self, page: Point) -> f64 {
        page.y / self.height_m
    }

    pub fn page_from_world(&self, page: Point) -> DAffine2 {
        let scale = point(1.0, -1.0) * self.scale(page);
        DAffine2::from_scale_angle_translation(scale, 0.0, page / 2.0 - self.centre * scale)
    }

    pub fn on_page(&self, at: Point, page: Point) -> Point {
        self.page_from_world(page).transform_point2(at)
    }

    pub fn in_world(&self, at: Point, page: Point) -> Point {
        self.centre + (at - page / 2.0) * point(1.0, -1.0) / self.scale(page)
    }

    pub fn view(&self, page: Point) -> Rect {
        Rect::centred(self.centre, page / self.scale(page))
    }

    /// Moved so that a point of the world is at a point of the page.
    pub fn holding(self, world: Point, at: Point, page: Point) -> Self {
        Self { centre: self.centre + world - self.in_world(at, page), ..self }
    }

    /// Closer by `factor`, around a point of the page that stays where it is.
    pub fn zoomed(self, factor: f64, around: Point, page: Point) -> Self {
        let height_m = (self.height_m / factor).clamp(CLOSEST_M, FURTHEST_M);
        Self { height_m, ..self }.holding(self.in_world(around, page), around, page)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let (page, pointer) = (point(1280.0, 720.0), point(300.0, 500.0));
        let camera = Camera { centre: point(10.0, 200.0), height_m: 600.0 };
        let closer = camera.zoomed(3.0, pointer, page);
        assert_eq!(closer.height_m, 200.0);
        assert!(closer.on_page(camera.in_world(pointer, page), page).abs_diff_eq(pointer, 1e-9));
    }
}
