//! A network's inputs. Their names are stored in pilot files, so a released one never changes meaning.

pub mod combat;
mod faults;
mod range_finders;
pub mod sensors;
pub mod surroundings;
pub mod view;

#[cfg(test)]
mod tests;

use surroundings::{RouteReading, braking};
use view::{FlightConstants, View};

use super::policies::guidance::braking_curve;
use crate::choice::choice;
use crate::math::lanes::Lanes;
use crate::math::real::Real;
use crate::sim::craft::tick::Field;
use crate::sim::terrain::rays::{RAY_COUNT, RAY_RANGE_M};

const TEXTBOOK_HEIGHT_M: f64 = 500.0;
const TEXTBOOK_SPEED: f64 = 20.0;
const TEXTBOOK_RAY_M: f64 = 100.0;
/// The scaled ray reaches this share of the flight's typical length.
const RAY_SHARE: f64 = 0.1;
/// A fine speed reads this much at the landing limit.
const AT_LIMIT: f64 = 0.4;
const TYPICAL_SPIN: f64 = 30.0;
const TYPICAL_WAY_M: f64 = 100.0;
/// A fine distance reads 1 at this.
const FINE_M: f64 = 12.0;
const TYPICAL_ROPE_M: f64 = 15.0;
/// A pod's speed reads 1 at this, and its nearness to rock 0 from this distance on.
const POD_SPEED: f64 = 4.0;
pub const POD_NEAR_M: f64 = 15.0;
/// Rock further than this is not sensed.
pub const NEAR_M: f64 = 70.0;

/// What becomes of a sense in a mirror.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Mirror {
    Same,
    Negated,
}

/// How much of the ground a sense needs to be shown. Nothing is looked up for a pilot that needs none.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only the craft and where its pad is.
    Instruments,
    /// The ground straight below, within this many metres.
    Down(f64),
    /// The same, within this share of the flight's typical length.
    DownScaled(f64),
    /// The flow field, here and ahead.
    Route,
    /// The fan of range finders.
    Rays,
    /// The same, with the threat of what they find and the line to the beacon.
    Lookout,
    /// The task at the destination, and any pod with the flow field there.
    Mission,
    /// Turrets, shots and the craft's own weapons.
    Combat,
}

/// A row is: variant = stored name, label, mirror, reach => value.
macro_rules! senses {
    (|$view:ident, $craft:ident, $constants:ident, $one:ident|
     $($(#[$meta:meta])* $variant:ident = $name:literal, $label:literal, $mirror:ident, $reach:expr => $value:expr;)*) => {
        choice!(Sense { $($(#[$meta])* $variant = $name,)* });

        impl Sense {
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            /// Whether it changes sign in a mirror.
            #[inline(always)]
            pub fn is_sided(self) -> bool {
                Mirror::Negated == match self { $(Self::$variant => Mirror::$mirror,)* }
            }

            pub fn reach(self) -> Reach {
                use Reach::*;
                match self { $(Self::$variant => $reach,)* }
            }

            #[inline(always)]
            pub fn read<R: Real>(self, $view: &View<R>) -> R {
                let ($craft, $constants, $one) = ($view.craft, $view.constants, $view.craft.x.constant(1.0));
                match self { $(Self::$variant => $value,)* }
            }
        }
    };
}

senses! { |view, craft, flight, one|
    PadAcross = "pad_across", "pad across", Negated, Instruments
        => ((flight.pad_x - craft.x) * flight.per_length).signed_sqrt().times(2.0);
    PadBelow = "pad_below", "pad below", Same, Instruments
        => ((craft.y - flight.pad_y) * flight.per_length).signed_sqrt().times(2.0);
    Drift = "drift", "drift", Negated, Instruments => (craft.vx * flight.per_speed).times(2.0);
    Climb = "climb", "climb", Same, Instruments => (craft.vy * flight.per_speed).times(2.0);
    Sin = "sin", "lean", Negated, Instruments => craft.sin;
    Cos = "cos", "upright", Same, Instruments => craft.cos;
    PadAcrossFine = "pad_across_fine", "pad, fine", Negated, Instruments
        => ((flight.pad_x - craft.x) * flight.per_pad).clamped(-1.0, 1.0);
    DriftFine = "drift_fine", "drift, fine", Negated, Instruments
        => (craft.vx * flight.per_safe_drift).times(AT_LIMIT).clamped(-1.0, 1.0);
    ClimbFine = "climb_fine", "climb, fine", Same, Instruments
        => (craft.vy * flight.per_safe_sink).times(AT_LIMIT).clamped(-1.0, 1.0);
    GroundNear = "ground_near", "ground near", Same, DownScaled(RAY_SHARE)
        => one - (view.clearance() * flight.per_length).times(1.0 / RAY_SHARE).at_most(one);
    Spin = "spin", "spin", Negated, Instruments => craft.spin.times(1.0 / TYPICAL_SPIN).clamped(-2.0, 2.0);
    Wind = "wind", "wind", Negated, Instruments => view.field().wind(craft.ticks) * flight.per_speed;
    Valve = "valve", "engine", Same, Instruments => craft.valve;
    Fuel = "fuel", "fuel", Same, Instruments
        => (view.physics.engine.fuel - craft.fuel_used) / (view.physics.engine.fuel - craft.refuelled).plus(1e-20);

    /// The velocity that it lacks for a steady braking approach, along its engine and across it.
    LackAlong = "lack_along", "lack, along", Same, Instruments => lacking_velocity(view).0;
    LackAcross = "lack_across", "lack, across", Negated, Instruments => lacking_velocity(view).1;
    /// These three fade in as gravity grows weak, so a pilot can learn to use them and fly as before elsewhere.
    WeakGravity = "weak_gravity", "weak gravity", Same, Instruments => weakness(view);
    WeakAlong = "weak_along", "weak, along", Same, Instruments => weakness(view) * lacking_velocity(view).0;
    WeakAcross = "weak_across", "weak, across", Negated, Instruments => weakness(view) * lacking_velocity(view).1;

    Y500 = "y_500", "height", Same, Instruments
        => (craft.y + flight.origin_y).times(1.0 / TEXTBOOK_HEIGHT_M).clamped(0.0, 1.0);
    Vy20 = "vy_20", "climb", Same, Instruments => craft.vy.times(1.0 / TEXTBOOK_SPEED).clamped(-1.0, 1.0);
    Vx20 = "vx_20", "drift", Negated, Instruments => craft.vx.times(1.0 / TEXTBOOK_SPEED).clamped(-1.0, 1.0);
    Ray100 = "ray_100", "ground ray", Same, Down(TEXTBOOK_RAY_M)
        => view.clearance().times(1.0 / TEXTBOOK_RAY_M).at_most(one);
    Normal100 = "normal_100", "ground level", Same, Down(TEXTBOOK_RAY_M)
        => R::select(view.clearance().below(one.constant(TEXTBOOK_RAY_M)), view.ground_below.normal_up, one);

    DriftBraking = "drift_braking", "drift", Negated, Instruments => craft.vx / stopping_speed(view);
    ClimbBraking = "climb_braking", "climb", Same, Instruments => craft.vy / stopping_speed(view);
    Weight = "weight", "weight", Same, Instruments
        => (view.physics.gravity * view.mass() / view.physics.engine.thrust.plus(1e-9)).times(2.0).plus(-1.0).at_most(one);
    Braking = "braking", "braking", Same, Instruments
        => braking(view.mass(), view.physics).sqrt().sqrt().plus(-1.0).times(2.0).at_most(one);
    TurnRate = "turn_rate", "turn rate", Same, Instruments
        => view.physics.engine.turn_rate.times(1.0 / 60.0).plus(-1.0).at_most(one);
    EngineLag = "engine_lag", "engine lag", Same, Instruments => view.physics.lag_s().times(0.5).at_most(one.plus(1.0));
    Thrusters = "thrusters", "thrusters", Same, Instruments => view.physics.has_thrusters();
    AirPush = "air_push", "air push", Negated, Instruments => air_push(view);

    RouteAcross = "route_across", "route across", Negated, Route => rooted(view.surroundings.here.way()).0;
    RouteUp = "route_up", "route up", Same, Route => rooted(view.surroundings.here.way()).1;
    RouteAcrossFine = "route_across_fine", "across, fine", Negated, Route => fine(view.surroundings.here.way_x);
    RouteUpFine = "route_up_fine", "up, fine", Same, Route => fine(view.surroundings.here.way_y);
    RouteAheadAcross = "route_ahead_across", "next across", Negated, Route => rooted(view.surroundings.ahead.way()).0;
    RouteAheadUp = "route_ahead_up", "next up", Same, Route => rooted(view.surroundings.ahead.way()).1;
    RockNear = "rock_near", "rock near", Same, Route => nearness(view.surroundings.here.clearance);
    RockAcross = "rock_across", "rock across", Negated, Route => rock(&view.surroundings.here).0;
    RockUp = "rock_up", "rock up", Same, Route => rock(&view.surroundings.here).1;
    RockAheadNear = "rock_ahead_near", "ahead near", Same, Route => nearness(view.surroundings.ahead.clearance);
    RockAheadAcross = "rock_ahead_across", "ahead across", Negated, Route => rock(&view.surroundings.ahead).0;
    RockAheadUp = "rock_ahead_up", "ahead up", Same, Route => rock(&view.surroundings.ahead).1;

    BeaconAcross = "beacon_across", "pad across", Negated, Instruments
        => rooted((flight.pad_x - craft.x, flight.pad_y - craft.y)).0;
    BeaconUp = "beacon_up", "pad up", Same, Instruments => rooted((flight.pad_x - craft.x, flight.pad_y - craft.y)).1;
    BeaconAcrossFine = "beacon_across_fine", "across, fine", Negated, Instruments => fine(flight.pad_x - craft.x);
    BeaconUpFine = "beacon_up_fine", "up, fine", Same, Instruments => fine(flight.pad_y - craft.y);
    /// Degrees from straight up. The rays to the right and the left are read as their mean and half their difference.
    Ray0 = "ray_0", "ray up", Same, Rays => ray_pair(view, 0).0;
    Ray30 = "ray_30", "rays 30°", Same, Rays => ray_pair(view, 1).0;
    Ray60 = "ray_60", "rays 60°", Same, Rays => ray_pair(view, 2).0;
    Ray90 = "ray_90", "rays 90°", Same, Rays => ray_pair(view, 3).0;
    Ray120 = "ray_120", "rays 120°", Same, Rays => ray_pair(view, 4).0;
    Ray150 = "ray_150", "rays 150°", Same, Rays => ray_pair(view, 5).0;
    Ray180 = "ray_180", "ray down", Same, Rays => ray_pair(view, 6).0;
    Ray30Side = "ray_30_side", "side 30°", Negated, Rays => ray_pair(view, 1).1;
    Ray60Side = "ray_60_side", "side 60°", Negated, Rays => ray_pair(view, 2).1;
    Ray90Side = "ray_90_side", "side 90°", Negated, Rays => ray_pair(view, 3).1;
    Ray120Side = "ray_120_side", "side 120°", Negated, Rays => ray_pair(view, 4).1;
    Ray150Side = "ray_150_side", "side 150°", Negated, Rays => ray_pair(view, 5).1;
    Threat = "threat", "threat", Same, Lookout => view.surroundings.threat.greatest;
    ThreatUp = "threat_up", "threat up", Same, Lookout => view.surroundings.threat.y;
    ThreatAcross = "threat_across", "threat across", Negated, Lookout => view.surroundings.threat.x;
    BeaconSeen = "beacon_seen", "pad in sight", Same, Lookout => view.surroundings.beacon_seen;
    ValveNow = "valve_now", "engine now", Same, Instruments => *view.valve_now;
    TurnNow = "turn_now", "turn now", Negated, Instruments
        => (*view.spin_now / view.physics.engine.turn_rate.plus(1e-9)).clamped(-2.0, 2.0);

    TurretNear = "turret_near", "turret near", Same, Combat => view.combat.turret_near;
    TurretAcross = "turret_across", "turret across", Negated, Combat => view.combat.turret_x;
    TurretUp = "turret_up", "turret up", Same, Combat => view.combat.turret_y;
    TurretAims = "turret_aims", "turret aims", Same, Combat => view.combat.turret_aims;
    Turret2Near = "turret_2_near", "second near", Same, Combat => view.combat.second_near;
    Turret2Across = "turret_2_across", "second across", Negated, Combat => view.combat.second_x;
    Turret2Up = "turret_2_up", "second up", Same, Combat => view.combat.second_y;
    Turret2Aims = "turret_2_aims", "second aims", Same, Combat => view.combat.second_aims;
    ShotDanger = "shot_danger", "shot's danger", Same, Combat => view.combat.shot_danger;
    ShotSoon = "shot_soon", "shot soon", Same, Combat => view.combat.shot_soon;
    ShotAcross = "shot_across", "shot across", Negated, Combat => view.combat.shot_x;
    ShotUp = "shot_up", "shot up", Same, Combat => view.combat.shot_y;
    HullLost = "hull_lost", "hull lost", Same, Combat => view.combat.hull_lost;
    OnTarget = "on_target", "on target", Same, Combat => view.combat.on_target;
    Loaded1 = "loaded_1", "weapon 1 ready", Same, Combat => view.combat.first_loaded;
    Loaded2 = "loaded_2", "weapon 2 ready", Same, Combat => view.combat.second_loaded;
    Loaded3 = "loaded_3", "weapon 3 ready", Same, Combat => view.combat.third_loaded;

    Fetching = "fetching", "fetching", Same, Mission => flight.fetching;
    Hovering = "hovering", "hovering", Same, Mission => flight.hover_m.at_most(one);
    /// These are all 0 while no pod is hooked on.
    Laden = "laden", "laden", Same, Mission => of_pod(view, one);
    PodMass = "pod_mass", "pod's mass", Same, Mission => (view.load.mass / view.mass()).times(3.0);
    Rope = "rope", "rope", Same, Mission => view.load.rope.times(1.0 / TYPICAL_ROPE_M).at_most(one.plus(1.0));
    PodAcross = "pod_across", "swing", Negated, Mission => (view.load.x / view.load.rope.plus(1e-6)).times(2.0);
    PodSlack = "pod_slack", "slack", Same, Mission => of_pod(view, one + view.load.y / view.load.rope.plus(1e-6));
    PodDrift = "pod_drift", "swing rate", Negated, Mission => of_pod(view, pod_speed(view.load.vx - craft.vx));
    PodClimb = "pod_climb", "pod climb", Same, Mission => pod_speed(view.load.vy);
    PodRockNear = "pod_rock_near", "pod near rock", Same, Mission => of_pod(view, pod_nearness(view));
    PodRockAcross = "pod_rock_across", "its rock across", Negated, Mission
        => of_pod(view, view.surroundings.pod.away_x * pod_nearness(view));
    PodRouteAcross = "pod_route_across", "pod to pad", Negated, Mission => of_pod(view, fine(view.surroundings.pod.way_x));
    PodRouteUp = "pod_route_up", "pod over pad", Same, Mission => of_pod(view, fine(view.surroundings.pod.way_y));
}

/// Writes the value of each sense.
// Inlined into each caller for each instruction set, it would add minutes to a build.
#[inline(never)]
pub fn observe<L: Lanes>(senses: &[Sense], view: &View<L>, values: &mut [L]) {
    view.craft.x.vectorized(
        #[inline(always)]
        || {
            for (value, sense) in values.iter_mut().zip(senses) {
                *value = sense.read(view);
            }
        },
    );
}

impl Reach {
    /// Ground further down than this makes no difference.
    pub fn down_m(self, constants: &FlightConstants<f32>) -> f32 {
        match self {
            Self::Instruments | Self::Route | Self::Rays | Self::Lookout | Self::Mission | Self::Combat => {
                f32::MIN
            }
            Self::Down(metres) => metres as f32,
            Self::DownScaled(share) => share as f32 / constants.per_length,
        }
    }
}

/// 1 in no gravity, and 0 from the least of `wilds` on.
#[inline(always)]
fn weakness<R: Real>(view: &View<R>) -> R {
    const WEAK_GRAVITY: f64 = 0.5;
    view.physics.gravity.times(-1.0 / WEAK_GRAVITY).plus(1.0).clamped(0.0, 1.0)
}

/// The speed from which the craft can stop within `TYPICAL_WAY_M`.
#[inline(always)]
fn stopping_speed<R: Real>(view: &View<R>) -> R {
    braking(view.mass(), view.physics).times(2.0 * TYPICAL_WAY_M).sqrt()
}

/// A vector's direction times the square root of its length, in `TYPICAL_WAY_M`. So it is the velocity, in
/// stopping speeds, from which the craft can just stop at its end. It levels off, so that a long way is cruised.
#[inline(always)]
fn rooted<R: Real>((x, y): (R, R)) -> (R, R) {
    const LONGEST: f64 = 3.0;
    let length = (x * x + y * y).sqrt().plus(1.0);
    let scale = x.constant(1.0) / length.times(TYPICAL_WAY_M).sqrt().at_least(length.times(1.0 / LONGEST));
    (x * scale, y * scale)
}

#[inline(always)]
fn fine<R: Real>(metres: R) -> R {
    metres.times(1.0 / FINE_M).clamped(-1.0, 1.0)
}

/// 1 at rock, 0 from `NEAR_M` on, and up to 1.5 inside it.
#[inline(always)]
fn nearness<R: Real>(clearance: R) -> R {
    let share = clearance.times(-1.0 / NEAR_M).plus(1.0).clamped(0.0, 1.25);
    share * share
}

/// The direction out of the rock, as long as the rock is near.
#[inline(always)]
fn rock<R: Real>(reading: &RouteReading<R>) -> (R, R) {
    let near = nearness(reading.clearance);
    (reading.away_x * near, reading.away_y * near)
}

#[inline(always)]
fn of_pod<R: Real>(view: &View<R>, value: R) -> R {
    R::select(view.load.is_hooked(), value, value.constant(0.0))
}

#[inline(always)]
fn pod_speed<R: Real>(speed: R) -> R {
    speed.times(1.0 / POD_SPEED).clamped(-1.5, 1.5)
}

#[inline(always)]
fn pod_nearness<R: Real>(view: &View<R>) -> R {
    view.surroundings.pod.clearance.times(-1.0 / POD_NEAR_M).plus(1.0).clamped(0.0, 1.0)
}

#[inline(always)]
fn ray_pair<R: Real>(view: &View<R>, ray: usize) -> (R, R) {
    let rays = &view.surroundings.rays;
    let (right, left) = (
        rays[ray].times(-1.0 / RAY_RANGE_M).plus(1.0),
        rays[(RAY_COUNT - ray) % RAY_COUNT].times(-1.0 / RAY_RANGE_M).plus(1.0),
    );
    ((right * right + left * left).times(0.5), (right * right - left * left).times(0.5))
}

/// The sideways push of the air, as an accelerometer would feel it, in fifths of the weight.
#[inline(always)]
fn air_push<R: Real>(view: &View<R>) -> R {
    let inverse_mass = view.craft.x.constant(1.0) / view.physics.mass(view.craft);
    let (across, _) = view.field().acceleration(view.craft, inverse_mass);
    (across / view.physics.gravity.plus(1e-6)).times(5.0).clamped(-3.0, 3.0)
}

/// Toward the velocity from which steady braking stops at the pad, sinking so as to arrive with it: the
/// parts along the engine and across it.
#[inline(always)]
fn lacking_velocity<R: Real>(view: &View<R>) -> (R, R) {
    const EASE_ACROSS_S: f64 = 8.0;
    const EASE_DOWN_S: f64 = 2.0;
    /// The share of the braking that the steepest descent may need.
    const BRAKING_DOWN: f64 = 0.4;
    /// Allowed for lining up, while it is not over the pad.
    const LINING_UP_S: f64 = 24.0;
    /// The length levels off at this, and is half of it at `HALF_LENGTH_SPEED`.
    const LONGEST: f64 = 3.0;
    const HALF_LENGTH_SPEED: f64 = 12.0;

    let View { craft, constants, .. } = view;
    let (across, height) = (constants.pad_x - craft.x, craft.y - constants.pad_y);
    let (vx, _) = braking_curve(across, craft.vx, constants.braking, height.constant(EASE_ACROSS_S));
    let (steepest, _) =
        braking_curve(height, craft.vy, constants.braking.times(BRAKING_DOWN), height.constant(EASE_DOWN_S));
    let time_s =
        vx.abs() / constants.braking + (across.abs() * constants.per_pad).softsign().times(LINING_UP_S);
    let (x, y) = (vx - craft.vx, -(height / time_s.plus(1.0)).at_most(steepest) - craft.vy);
    let scale = x.constant(LONGEST) / (x * x + y * y).sqrt().plus(HALF_LENGTH_SPEED);
    let (x, y) = (x * scale, y * scale);
    (x * craft.sin + y * craft.cos, x * craft.cos - y * craft.sin)
}
