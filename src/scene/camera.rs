//! What part of the world is in view, and which way up.

use glam::DAffine2;

use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::math::real::normal_degrees;
use crate::math::vectors::{bearing, turned};
use crate::sim::recording::Recording;
use crate::sim::round::horizon::Horizon;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;

pub const CLOSEST_M: f64 = 4.0;
pub const FURTHEST_M: f64 = 1e13;
/// In a cave, floor to roof takes at most this share of the view, which leaves the roof under the instruments.
const ROOF_SHARE: f64 = 0.58;

const BATTLE_M: f64 = 560.0;
const ON_FOOT_M: f64 = 19.0;
/// The range for the ground grows by this many seconds of the present fall.
const GROUND_IN_VIEW_S: f64 = 7.0;
const LANDING: Range = Range { ground: f64::INFINITY, roof: 120.0, target: 300.0 };
/// An arrow leads to a mission's target, which therefore need not be in view.
const MISSION: Range = Range { ground: 100.0, roof: 70.0, target: 170.0 };
/// The swing of a pod can be judged only from close by.
const LADEN: Range = Range { ground: 55.0, roof: 35.0, target: 75.0 };
/// At a stop, the view has room for the whole of a usual pad.
const AT_A_STOP_M: f64 = 46.0;
/// The view is at least this many times as tall as a hooked pod is far from the craft.
const LOAD_ROOM: f64 = 4.4;
/// A view this many times as tall as the craft is far from a body's centre holds the body and its orbit.
const WHOLE_BODY: f64 = 3.05;
/// Orbits round bodies smaller than this are flown by eye, and need no map.
pub const LARGE_BODY_M: f64 = 20e3;

/// How far a following view widens for each thing, in metres.
struct Range {
    /// It makes room for ground that is this far below, and for a roof this far above.
    ground: f64,
    roof: f64,
    /// It grows by at most this to take in the target.
    target: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub centre: Point,
    /// The metres from the top of the page to its bottom.
    pub height_m: f64,
    /// The direction in the world that is up on the page, in degrees clockwise.
    pub roll: f64,
}

impl Camera {
    /// Shows all of `world` inside `area` of the page, with any room to spare above it.
    pub fn framing(world: Rect, area: Rect, page: Point) -> Self {
        let scale = (area.size() / world.size().max(Point::splat(1e-3))).min_element();
        let camera = Self { centre: Point::ZERO, height_m: page.y / scale, roll: 0.0 };
        camera.holding(point(world.centre().x, world.min.y), point(area.centre().x, area.max.y), page)
    }

    /// `framing`, for the place where a flight happens.
    pub fn on_extent(scenery: &Scenery, extent: Rect, area: Rect, page: Point) -> Self {
        let camera = Self::framing(extent, area, page);
        // A round world has no floor, so some of the room to spare is under it.
        let spare = area.size().y - extent.size().y * camera.scale(page);
        let lifted = camera.holding(extent.centre(), area.centre() + point(0.0, 0.3 * spare), page);
        if scenery.ground().is_some() { camera } else { lifted.rolled(scenery.roll) }
    }

    /// Shows all of `world`, in the middle of the page.
    pub fn showing(world: Rect, page: Point) -> Self {
        Self {
            centre: world.centre(),
            height_m: world.size().y.max(world.size().x * page.y / page.x),
            roll: 0.0,
        }
    }

    /// An upright view, turned clockwise round the world's origin.
    pub fn rolled(self, roll: f64) -> Self {
        Self { centre: turned(self.centre, roll), roll, ..self }
    }

    /// Where a camera that follows a craft wants to be: the ground in view, and closing in as it comes.
    pub fn following(moment: &Moment) -> Self {
        Self::following_at(moment, Self::usual_height(moment))
    }

    /// `following`, averaged over the seconds round a moment, so that it never jumps in a film that plays
    /// `speed` times as fast as the flight. It has no state, so a still of that moment has the same view.
    pub fn filming(recording: &Recording, moment: &Moment, speed: f64) -> Self {
        const STEPS_EACH_WAY: i32 = 12;
        let (step_s, usual) = (0.125 * speed, Self::following(moment));
        let now = moment.time_s / step_s;
        // Samples are at fixed times, and only their weights change from frame to frame.
        let (mut offset, mut zoom, mut turn, mut total) = (Point::ZERO, 0.0, 0.0, 0.0);
        for step in (-STEPS_EACH_WAY..=STEPS_EACH_WAY).map(|step| now.round() + f64::from(step)) {
            let weight = smoothstep(1.0 - (step - now).abs() / f64::from(STEPS_EACH_WAY));
            let then = recording.moment(moment.scenery, (step * step_s).max(0.0));
            let view = Self::following(&then);
            offset += weight * (view.centre - then.subject()) / view.height_m;
            zoom += weight * view.height_m.ln();
            turn += weight * normal_degrees(view.roll - usual.roll);
            total += weight;
        }
        let height_m = (zoom / total).exp();
        Self {
            centre: moment.subject() + offset / total * height_m,
            height_m,
            roll: usual.roll + turn / total,
        }
    }

    /// Part of the way to another view, as one zoom. Whatever is in both views is in this one.
    pub fn toward(self, goal: Self, fraction: f64) -> Self {
        let (height_m, growth) =
            (self.height_m * (goal.height_m / self.height_m).powf(fraction), goal.height_m - self.height_m);
        let along =
            if growth.abs() > 1e-6 * height_m { (height_m - self.height_m) / growth } else { fraction };
        let roll = self.roll + normal_degrees(goal.roll - self.roll) * fraction;
        Self { centre: lerp(self.centre, goal.centre, along), height_m, roll }
    }

    pub fn usual_height(moment: &Moment) -> f64 {
        match moment.load() {
            Some((_, pod)) => Self::height_for(moment, LADEN)
                .max(LOAD_ROOM * pod.at.distance(moment.craft.position()))
                .max(AT_A_STOP_M),
            None if moment.scenario.is_mission() => Self::height_for(moment, MISSION).max(AT_A_STOP_M),
            None => Self::height_for(moment, LANDING),
        }
    }

    fn height_for(moment: &Moment, range: Range) -> f64 {
        let (velocity, to_pad) = Self::prospect(moment);
        let altitude = moment.altitude().min(range.ground + GROUND_IN_VIEW_S * (-velocity.y).max(0.0));
        let close = 34.0 + (5.0 * velocity.length()).max((1.3 * to_pad.length()).min(range.target));
        match moment.globe() {
            _ if moment.walker().is_some() => ON_FOOT_M,
            // A battle needs what is shooting to be in view, until the last of the landing.
            _ if moment.scenery.forces.is_some() && moment.ending.is_none() => {
                let share =
                    if moment.is_slung() { 1.0 } else { smoothstep((to_pad.length() - 25.0) / 130.0) };
                lerp(close.max(34.0 + 1.85 * altitude).min(BATTLE_M), BATTLE_M.max(1.7 * altitude), share)
            }
            _ if altitude.is_infinite() => close + 200.0,
            Some(globe) if globe.radius > LARGE_BODY_M => {
                let close = close.max(34.0 + 1.85 * altitude);
                close
                    * (Self::whole_height(moment) / close)
                        .powf(smoothstep((altitude / globe.radius - 0.012) / 0.03))
            }
            _ => close
                .max(34.0 + 1.85 * altitude)
                .max((altitude + Self::headroom(moment, range.roof)) / ROOF_SHARE),
        }
    }

    /// Enough for the whole of the nearest body, or for all of the extent of a flight on flat ground.
    pub fn whole_height(moment: &Moment) -> f64 {
        match moment.anchor {
            Some(_) => WHOLE_BODY * moment.subject().distance(moment.horizon.centre),
            None => 2.0 * moment.scenery.extent.size().max_element(),
        }
    }

    /// The distance to any roof over the craft that is near enough to matter.
    fn headroom(moment: &Moment, highest_m: f64) -> f64 {
        let at = moment.craft.position();
        let roof = moment
            .scenery
            .ground()
            .filter(|ground| ground.has_overhangs())
            .map(|ground| ground.floor_and_roof(at, 10.0)[1]);
        roof.map(|roof| roof - at.y).filter(|headroom| *headroom < highest_m).unwrap_or(0.0)
    }

    /// The velocity and the way to the pad, across and up, that the view should make room for.
    fn prospect(moment: &Moment) -> (Point, Point) {
        let craft = &moment.craft;
        let pad = match moment.scenery.ground() {
            Some(_) if let Some(target) = moment.target() => Some(target.at),
            Some(ground) => ground.nearest_pad(craft.x).map(|pad| pad.centre),
            None => moment.goal().map(|(_, pad)| pad),
        };
        let to_pad = pad.map_or(Point::ZERO, |pad| moment.horizon.parts(pad - craft.position()));
        if moment.is_flying() { (moment.level().velocity(), to_pad) } else { Default::default() }
    }

    /// Far out, the middle of the view slides from the craft to the body's centre.
    pub fn following_at(moment: &Moment, height_m: f64) -> Self {
        let (subject, (velocity, to_pad)) = (moment.subject(), Self::prospect(moment));
        let horizon =
            moment.anchor.map_or(moment.horizon, |body| Horizon::over(&moment.world.bodies()[body], subject));
        let lead = (2.0 * velocity.x + 0.2 * to_pad.x).clamp(-0.25 * height_m, 0.25 * height_m);
        let rise = (0.26 * height_m - moment.altitude()).clamp(-0.27 * height_m, 0.14 * height_m);
        let reach = subject.distance(horizon.centre);
        let offset = match moment.anchor {
            Some(_) => {
                let far = point(0.0, -reach.min(height_m / WHOLE_BODY));
                lerp(point(lead, rise), far, smoothstep((height_m / reach - 0.9) / 1.5))
            }
            None if moment.world.has_orbits() => (1.5 * velocity).clamp_length_max(0.2 * height_m),
            None if moment.is_slung() => {
                (4.0 * velocity).clamp_length_max(0.2 * height_m) + point(0.0, 0.4 * rise)
            }
            None if moment.scenario.is_mission() => {
                // With the ground out of sight or the target overhead, the view leans toward the target instead.
                let onward = (0.4 * to_pad.y + velocity.y).clamp(-0.2 * height_m, 0.14 * height_m);
                point(
                    lead,
                    lerp(rise, onward, smoothstep((moment.altitude() / height_m - 0.55) / 0.3))
                        .max(onward.min(rise + to_pad.y)),
                )
            }
            None => point(lead, rise),
        };
        Self { centre: subject + horizon.whole(offset), height_m, roll: bearing(horizon.up) }
    }

    /// Eases toward another view, closing the gap by a factor of e every `lag_s`.
    pub fn ease_toward(&mut self, goal: Self, elapsed_s: f64, lag_s: f64) {
        let fraction = 1.0 - (-elapsed_s / lag_s).exp();
        self.height_m *= (goal.height_m / self.height_m).powf(fraction);
        self.centre = lerp(self.centre, goal.centre, fraction);
        self.roll = normal_degrees(self.roll + normal_degrees(goal.roll - self.roll) * fraction);
    }

    /// Eases as `ease_toward` does, but in step with a moving subject, which therefore never leaves the page.
    pub fn track(&mut self, goal: Self, [was, is]: [Point; 2], elapsed_s: f64) {
        let mut relative = Self { centre: (self.centre - was) / self.height_m, ..*self };
        relative.ease_toward(Self { centre: (goal.centre - is) / goal.height_m, ..goal }, elapsed_s, 0.7);
        *self = Self { centre: is + relative.centre * relative.height_m, ..relative };
    }

    /// Logical pixels to a metre.
    pub fn scale(&self, page: Point) -> f64 {
        page.y / self.height_m
    }

    /// A direction in the world as it lies on the page, where y is down.
    pub fn on_page_along(&self, vector: Point) -> Point {
        turned(vector, -self.roll) * point(1.0, -1.0)
    }

    pub fn page_from_world(&self, page: Point) -> DAffine2 {
        let [x, y] = [Point::X, Point::Y].map(|axis| self.on_page_along(axis) * self.scale(page));
        DAffine2::from_cols(x, y, page / 2.0 - x * self.centre.x - y * self.centre.y)
    }

    pub fn on_page(&self, at: Point, page: Point) -> Point {
        self.page_from_world(page).transform_point2(at)
    }

    pub fn in_world(&self, at: Point, page: Point) -> Point {
        self.centre + turned((at - page / 2.0) * point(1.0, -1.0) / self.scale(page), self.roll)
    }

    /// What it shows, along axes that are rolled with it.
    pub fn view(&self, page: Point) -> Rect {
        Rect::centred(turned(self.centre, -self.roll), page / self.scale(page))
    }

    /// The part of the world that holds all that it shows, along the world's own axes.
    pub fn bounds(&self, page: Point) -> Rect {
        Rect::around(Rect { min: Point::ZERO, max: page }.corners().map(|corner| self.in_world(corner, page)))
    }

    /// Moved by so many logical pixels, with y up.
    pub fn shifted(self, pixels: Point, page: Point) -> Self {
        Self { centre: self.centre + turned(pixels, self.roll) / self.scale(page), ..self }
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
        for roll in [0.0, 130.0] {
            let camera = Camera { centre: point(10.0, 200.0), height_m: 600.0, roll };
            let closer = camera.zoomed(3.0, pointer, page);
            assert_eq!(closer.height_m, 200.0);
            assert!(closer.on_page(camera.in_world(pointer, page), page).abs_diff_eq(pointer, 1e-9));
        }
    }

    #[test]
    fn a_millimetre_on_the_far_side_of_the_moon_moves_the_picture_by_just_that() {
        let (page, up) = (point(1280.0, 720.0), crate::math::vectors::heading(137.0));
        let camera = Camera { centre: up * 1_738_000.0, height_m: 7.2, roll: 137.0 };
        let seen = camera.on_page(up * 1_738_000.001, page);
        assert!(seen.abs_diff_eq(point(640.0, 359.9), 1e-5), "{seen}");
        let again = Camera::showing(camera.view(page), page).rolled(camera.roll);
        assert!(again.centre.abs_diff_eq(camera.centre, 1e-6));
    }
}
