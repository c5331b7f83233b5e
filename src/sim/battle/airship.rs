//! An airship: it floats, it goes where its bow points, and it turns only by going.

use super::shot::Weather;
use crate::math::geometry::{Point, Rect, nearest_on_segment, point};
use crate::math::real::normal_degrees;
use crate::math::vectors::{heading, projected};
use crate::scenario::AirshipSpec;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::shape::REACH_M;
use crate::sim::craft::tick::{TICK_S, TICKS_PER_SECOND, advance_point};
use crate::sim::terrain::ground::Ground;

/// The share of its sideways motion that its flanks take off in a second.
const KEEL: f64 = 1.2;
/// The share of its speed into something that it comes off with.
pub const BOUNCE: f64 = 0.3;
/// A knock at under this speed does no harm, and each m/s more costs this many hull points.
const HARMLESS: f64 = 3.0;
const HARM: f64 = 0.25;
/// A hulk falls as a thing with this much drag for its mass, in m²/kg.
const HULK_DRAG: f64 = 0.002;
/// The craft hangs this far under the envelope.
const SLING_M: f64 = 6.5;

/// The same three for a captain and for the player.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Switches {
    pub ahead: bool,
    pub left: bool,
    pub right: bool,
}

impl From<&Commands> for Switches {
    fn from(commands: &Commands) -> Self {
        Self { ahead: commands.throttle > 0.5, left: commands.turn < -0.5, right: commands.turn > 0.5 }
    }
}

impl From<Switches> for Commands {
    fn from(Switches { ahead, left, right }: Switches) -> Self {
        Self { throttle: ahead.into(), turn: f32::from(right) - f32::from(left), ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Airship {
    pub at: Point,
    pub velocity: Point,
    pub heading: f64,
    /// The unit vector along `heading`.
    pub bow: Point,
    /// With none left it is a hulk, and falls.
    pub hull: f64,
    pub is_driven: bool,
    /// It has fallen, and is no longer there.
    pub is_gone: bool,
}

/// From an airship's centre, a place so many metres toward its bow and above its axis. To stay the right way
/// up it rolls over as its bow passes the vertical, so seen from the side its height shrinks there.
pub fn aboard(bow: Point, place: Point) -> Point {
    bow * place.x + bow.perp() * bow.x * place.y
}

pub fn row_of_circles(middle: Point, half_row: Point) -> [Point; 5] {
    [-1.0, -0.5, 0.0, 0.5, 1.0].map(|along| middle + half_row * along)
}

/// From its centre, where the craft hangs.
pub fn sling(spec: &AirshipSpec) -> Point {
    point(0.0, -spec.radius() - SLING_M)
}

pub fn harm_of_knock(speed: f64) -> f64 {
    (speed - HARMLESS).max(0.0) * HARM
}

impl Airship {
    pub fn new(spec: &AirshipSpec) -> Self {
        let (at, bow) = (point(spec.x, spec.y), heading(spec.heading));
        Self {
            at,
            velocity: Point::ZERO,
            heading: normal_degrees(spec.heading),
            bow,
            hull: spec.hull,
            is_driven: false,
            is_gone: false,
        }
    }

    pub fn is_afloat(&self) -> bool {
        self.hull > 0.0
    }

    /// From its centre to that of the foremost of its `circles`.
    pub fn half_row(&self, spec: &AirshipSpec) -> Point {
        self.bow * (spec.length / 2.0 - spec.radius())
    }

    /// The centres of the circles, of its `radius`, that make up its envelope.
    pub fn circles(&self, spec: &AirshipSpec) -> [Point; 5] {
        row_of_circles(self.at, self.half_row(spec))
    }

    #[inline(always)]
    pub fn step(&mut self, spec: &AirshipSpec, switches: Switches, weather: &Weather) {
        self.is_driven = switches.ahead && self.is_afloat();
        let through = self.velocity - weather.wind;
        let acceleration = if self.is_afloat() {
            let rate = (spec.turning * through.dot(self.bow).max(0.0)).min(spec.turn_rate);
            if switches.left != switches.right {
                self.heading =
                    normal_degrees(self.heading + if switches.right { rate } else { -rate } * TICK_S);
                self.bow = heading(self.heading);
            }
            let braking =
                (spec.drag_at(through.length()) / spec.mass).min(through.length() * TICKS_PER_SECOND / 2.0);
            self.bow * f64::from(self.is_driven) * spec.thrust / spec.mass
                - through.normalize_or_zero() * braking
                - (through - projected(through, self.bow)) * KEEL
        } else {
            weather.on(self.velocity, HULK_DRAG, 1.0)
        };
        (self.at, self.velocity) = advance_point(self.at, self.velocity, acceleration);
    }

    /// It holds all that the airship and any load have passed through since `was`.
    #[inline]
    pub fn swept_area(&self, spec: &AirshipSpec, was: Point, is_laden: bool) -> Rect {
        let reach = spec.length / 2.0 + if is_laden { SLING_M + REACH_M + 1.0 } else { 0.1 };
        Rect::spanning(was, self.at).grown(reach)
    }

    /// Pushes it out of any rock, which it has come into from `was`. Gives where, and at what speed.
    #[inline(never)]
    pub fn meet_ground(
        &mut self,
        spec: &AirshipSpec,
        was: Point,
        is_laden: bool,
        ground: &Ground,
    ) -> Option<(Point, f64)> {
        if self.at.y.min(was.y) - spec.length - SLING_M > ground.bounds().max.y {
            return None;
        }
        // One search settles most ticks below the peaks too.
        let swept = self.swept_area(spec, was, is_laden);
        if swept.min.y > ground.highest_between(swept.min.x, swept.max.x) {
            return None;
        }
        if let Some(fraction) = ground.first_hit(was, self.at) {
            self.at = was.lerp(self.at, 0.9 * fraction);
        }
        let load = is_laden.then(|| (sling(spec), REACH_M + 0.5));
        let mut hardest: Option<(Point, f64)> = None;
        for (offset, radius) in
            self.circles(spec).map(|centre| (centre - self.at, spec.radius())).into_iter().chain(load)
        {
            ground.segments_in(Rect::around([self.at + offset]).grown(radius), |_, a, b| {
                let centre = self.at + offset;
                let spot = nearest_on_segment(centre, a, b);
                let Some(out) = (centre - spot).try_normalize().filter(|_| spot.distance(centre) < radius)
                else {
                    return;
                };
                let speed = (-self.velocity.dot(out)).max(0.0);
                self.at += out * (radius - spot.distance(centre));
                self.velocity += out * speed * (1.0 + BOUNCE);
                hardest = hardest.filter(|(_, other)| *other > speed).or(Some((spot, speed)));
            });
        }
        hardest
    }
}
