//! The one physics tick, for play, replay and training, in any precision and at any width.

use super::commands::Commands;
use crate::math::geometry::{Point, point};
use crate::math::lanes::{LanesOf, lane_struct};
use crate::math::planar::Vector;
use crate::math::random::Random;
use crate::math::real::{Real, normal_degrees};
use crate::scenario::{CraftSpec, EngineFailure, Handling, Scenario, Start};

pub const TICKS_PER_SECOND: f64 = 50.0;
pub const TICK_S: f64 = 1.0 / TICKS_PER_SECOND;
/// Spin stops growing here, in °/s, which keeps the turn of one tick small enough to sweep.
const MAX_SPIN: f64 = 720.0;
/// A step wider than the valve's whole travel.
const NO_LAG: f64 = 4.0;

/// The tick at which a flight is out of time.
pub fn last_tick(scenario: &Scenario) -> u32 {
    (scenario.world.time_limit * TICKS_PER_SECOND).round() as u32
}

/// The first tick of a failure, and the first after it.
pub fn failing_ticks(failure: &EngineFailure) -> [f64; 2] {
    [failure.time, failure.end_s()].map(|time_s| (time_s * TICKS_PER_SECOND).round())
}

/// The share of its thrust that the engine had in the tick that brought a craft to `ticks`, if it was failing.
pub fn thrust_left(scenario: &Scenario, ticks: f64) -> Option<f64> {
    let failure = scenario.failure.filter(|failure| failure.thrust < 1.0)?;
    let [from, until] = failing_ticks(&failure);
    (from < ticks && ticks <= until).then_some(failure.thrust)
}

lane_struct! {
    /// All that changes about a lander from tick to tick. What does not change is in `Physics`.
    pub struct Craft {
        x,
        y,
        vx,
        vy,
        /// Degrees clockwise from upright, in ±180.
        angle,
        sin,
        cos,
        spin,
        /// Where the engine's valve stands, which may lag the command.
        valve,
        /// The fraction of full thrust given during the last tick.
        thrust,
        /// The attitude and side thrusters during the last tick, from -1 to 1.
        torque,
        side_thrust,
        /// Counted up from zero, because taking small bites from a large mass drifts in `f32`.
        fuel_used,
        /// What depots have added to the tank.
        refuelled,
        ticks,
    }
}

impl<R: Real> Craft<R> {
    /// Its place and velocity.
    #[inline(always)]
    pub fn motion<V: Vector<Real = R>>(&self) -> (V, V) {
        (V::new(self.x, self.y), V::new(self.vx, self.vy))
    }

    #[inline(always)]
    pub fn moved<V: Vector<Real = R>>(self, at: V, velocity: V) -> Self {
        Self { x: at.x(), y: at.y(), vx: velocity.x(), vy: velocity.y(), ..self }
    }
}

impl Craft<f64> {
    /// A start, and the key that set its height. `above` gives the y that is an altitude over an x.
    pub fn drawn(
        start: &Start,
        random: &mut Random,
        above: impl Fn(f64, f64) -> f64,
    ) -> (&'static str, Self) {
        let x = start.x.sample(random);
        let (key, y) = match start.y {
            Some(y) => ("start.y", y.sample(random)),
            None => ("start.altitude", above(x, start.altitude.map_or(0.0, |height| height.sample(random)))),
        };
        let (vx, vy) = (start.vx.sample(random), start.vy.sample(random));
        (key, Self { x, y, vx, vy, ..Self::default() }.turned_to(start.angle.sample(random)))
    }

    pub fn seen_from(&self, origin: Point) -> Craft<f32> {
        self.moved(self.position() - origin, self.velocity()).map(|value| value as f32)
    }

    pub fn position(&self) -> Point {
        point(self.x, self.y)
    }

    pub fn velocity(&self) -> Point {
        point(self.vx, self.vy)
    }

    pub fn time_s(&self) -> f64 {
        self.ticks / TICKS_PER_SECOND
    }

    /// The kilograms that the tank lacks of being full.
    pub fn fuel_lacking(&self) -> f64 {
        self.fuel_used - self.refuelled
    }

    /// Where a point of the craft is in the world.
    pub fn place(&self, part: Point) -> Point {
        self.position() + point(part.x * self.cos + part.y * self.sin, part.y * self.cos - part.x * self.sin)
    }

    /// Where a point of the world is from the craft's own point of view.
    pub fn locate(&self, at: Point) -> Point {
        let offset = at - self.position();
        point(offset.x * self.cos - offset.y * self.sin, offset.x * self.sin + offset.y * self.cos)
    }

    pub fn turned_to(self, angle: f64) -> Self {
        let angle = normal_degrees(angle);
        let (sin, cos) = angle.sin_cos_degrees();
        Self { angle, sin, cos, ..self }
    }

    /// Stops its engine and thrusters, as a touchdown leaves them at the end of that tick.
    pub fn shut_down(self, ticks: f64) -> Self {
        Self { ticks, valve: 0.0, thrust: 0.0, torque: 0.0, side_thrust: 0.0, spin: 0.0, ..self }
    }

    /// Part of the way to the next state. What acts during a tick is taken whole from its end.
    pub fn toward(&self, next: &Self, fraction: f64) -> Self {
        let blend = self.zip(next, |from, to| from + (to - from) * fraction);
        let angle = self.angle + (next.angle - self.angle).wrapped_degrees() * fraction;
        Self {
            thrust: next.thrust,
            torque: next.torque,
            side_thrust: next.side_thrust,
            ..blend.turned_to(angle)
        }
    }
}

/// What a world does to a craft in it.
pub trait Field<R> {
    /// Held for the coming tick, so anything that varies with place is taken half a tick on.
    fn acceleration(&self, craft: &Craft<R>, inverse_mass: R) -> (R, R);
}

/// A scenario's numbers in the form that the tick uses, worked out once. Each lane has its own.
///
/// A part is `None` if no lane has it. Otherwise a lane without it gets exactly the bits that it would alone.
#[derive(Debug, Clone, Copy)]
pub struct Physics<R> {
    pub gravity: R,
    pub engine: EnginePhysics<R>,
    /// How far a lagging valve moves in a tick.
    pub valve_step: Option<R>,
    pub thrusters: Option<ThrusterPhysics<R>>,
    air: Option<AirPhysics<R>>,
    /// Only the tick reads it, so no sense can give it away.
    failure: Option<FailurePhysics<R>>,
}

lane_struct! {
    pub struct EnginePhysics {
        thrust,
        turn_rate,
        /// All that has been in the tank, refuelling included.
        fuel,
        /// Any crew who have boarded are part of it.
        dry_mass,
        burn_per_tick,
        ticks_per_fuel,
    }
}

lane_struct! {
    pub struct ThrusterPhysics {
        /// 1, or 0 for a lane without them.
        fitted,
        spin_step,
        side_thrust,
        attitude_burn,
        side_burn,
    }
}

lane_struct! {
    pub struct AirPhysics {
        /// 1, or 0 for a lane in a vacuum.
        present,
        drag,
        wind,
        gusts,
    }
}

lane_struct! {
    pub struct FailurePhysics {
        /// The first tick of the failure, and the first after it. Both are 0 for a lane without one.
        from,
        until,
        share,
    }
}

impl<L: Real> Physics<L> {
    /// It fills lanes that have no flights yet.
    pub fn vacant(zero: L) -> Self {
        let engine = EnginePhysics::filled(zero.constant(1.0));
        Self { gravity: zero, engine, valve_step: None, thrusters: None, air: None, failure: None }
    }

    /// It keeps only the optional parts that some lane has, which spares the tick the rest.
    pub fn set_lane<T: Real + Default>(&mut self, lane: usize, own: &Physics<T>)
    where
        L: LanesOf<T>,
    {
        self.gravity.set_lane(lane, own.gravity);
        self.engine.set_lane(lane, &own.engine);
        if !self.has_optional_parts() && !own.has_optional_parts() {
            return;
        }
        let zero = self.gravity.constant(0.0);
        let no_lag = zero.constant(NO_LAG);
        let mut valve_step = self.valve_step.unwrap_or(no_lag);
        let mut thrusters = self.thrusters.unwrap_or(ThrusterPhysics::filled(zero));
        let mut air = self.air.unwrap_or(AirPhysics::filled(zero));
        let mut failure = self.failure.unwrap_or(FailurePhysics::filled(zero));
        failure.set_lane(lane, &own.failure.unwrap_or_default());
        self.failure = (L::bits(failure.until.above(zero)) != 0).then_some(failure);
        valve_step.set_lane(lane, own.valve_step.unwrap_or(own.gravity.constant(NO_LAG)));
        thrusters.set_lane(lane, &own.thrusters.unwrap_or_default());
        air.set_lane(lane, &own.air.unwrap_or_default());
        self.valve_step = (L::bits(valve_step.below(no_lag)) != 0).then_some(valve_step);
        self.thrusters = (L::bits(thrusters.fitted.above(zero)) != 0).then_some(thrusters);
        self.air = (L::bits(air.present.above(zero)) != 0).then_some(air);
    }
}

impl<R: Real> Physics<R> {
    pub fn new(scenario: &Scenario, like: R) -> Self {
        let Scenario { craft, thrusters, air, .. } = scenario;
        let burn_per_tick = craft.thrust / craft.exhaust_speed() * TICK_S;
        let thruster_burn = TICK_S / (thrusters.isp * CraftSpec::STANDARD_GRAVITY);
        let engine = EnginePhysics {
            thrust: craft.thrust,
            turn_rate: craft.turn_rate,
            fuel: craft.fuel,
            dry_mass: craft.dry_mass,
            burn_per_tick,
            ticks_per_fuel: 1.0 / burn_per_tick.max(1e-20),
        };
        let thrusters = ThrusterPhysics {
            fitted: 1.0,
            spin_step: thrusters.spin_acceleration * TICK_S,
            side_thrust: thrusters.side_thrust,
            attitude_burn: thrusters.attitude_thrust * thruster_burn,
            side_burn: thrusters.side_thrust * thruster_burn,
        };
        let drag = AirPhysics {
            present: 1.0,
            drag: air.density * craft.drag_area / 2.0,
            wind: air.wind,
            gusts: air.gusts,
        };
        let failure = scenario.failure.map(|failure| {
            let [from, until] = failing_ticks(&failure);
            FailurePhysics { from, until, share: failure.thrust }
        });
        let convert = |value| like.constant(value);
        Self {
            gravity: convert(scenario.world.gravity),
            engine: engine.map(convert),
            valve_step: craft.throttle_rate.map(|rate| convert(rate * TICK_S)),
            thrusters: (craft.handling == Handling::Thrusters).then(|| thrusters.map(convert)),
            air: (air.density > 0.0).then(|| drag.map(convert)),
            failure: failure.map(|failure| failure.map(convert)),
        }
    }

    /// From now on the engine has this share of its thrust, or else all of it.
    pub fn fix_thrust(&mut self, share: Option<f64>) {
        let lasting = |share| FailurePhysics { from: 0.0, until: f64::INFINITY, share };
        self.failure = share.map(|share| lasting(share).map(|value| self.gravity.constant(value)));
    }

    /// Whether it has a lagging engine, thrusters, air or a failure.
    fn has_optional_parts(&self) -> bool {
        self.valve_step.is_some() || self.thrusters.is_some() || self.air.is_some() || self.failure.is_some()
    }

    /// How long the valve takes from shut to open.
    #[inline(always)]
    pub fn lag_s(&self) -> R {
        let (zero, no_lag) = (self.gravity.constant(0.0), self.gravity.constant(NO_LAG));
        match self.valve_step {
            Some(step) => R::select(step.below(no_lag), zero.constant(TICK_S) / step, zero),
            None => zero,
        }
    }

    /// 1 with thrusters, and 0 without.
    #[inline(always)]
    pub fn has_thrusters(&self) -> R {
        match &self.thrusters {
            Some(thrusters) => thrusters.fitted,
            None => self.gravity.constant(0.0),
        }
    }

    #[inline(always)]
    pub fn mass(&self, craft: &Craft<R>) -> R {
        self.engine.dry_mass + (self.engine.fuel - craft.fuel_used)
    }
}

/// Level ground: the same gravity everywhere, and perhaps air.
#[derive(Clone, Copy)]
pub struct FlatField<'a, R> {
    pub physics: &'a Physics<R>,
    /// Where in the pattern of gusts this flight begins, in ticks.
    pub gust_phase: R,
}

impl<R: Real> FlatField<'_, R> {
    /// A steady part and two waves whose periods, 11.3 s and 4.1 s, rarely line up.
    #[inline(always)]
    pub fn wind(&self, ticks: R) -> R {
        let Some(air) = &self.physics.air else { return ticks.constant(0.0) };
        let clock = ticks + self.gust_phase;
        let gust = wave(clock.times(TICK_S / 11.3)).times(0.65) + wave(clock.times(TICK_S / 4.1)).times(0.35);
        air.wind + air.gusts * gust
    }
}

#[inline(always)]
fn wave<R: Real>(turns: R) -> R {
    (turns - turns.floor()).plus(-0.5).times(360.0).sin_cos_degrees().0
}

impl<R: Real> Field<R> for FlatField<'_, R> {
    #[inline(always)]
    fn acceleration(&self, craft: &Craft<R>, inverse_mass: R) -> (R, R) {
        let gravity = self.physics.gravity;
        let Some(air) = &self.physics.air else { return (gravity.constant(0.0), -gravity) };
        let (through_x, through_y) = (craft.vx - self.wind(craft.ticks), craft.vy);
        let airspeed = (through_x * through_x + through_y * through_y).sqrt();
        // However thick the air, one tick of drag can only stop the craft, never throw it back.
        let braking = (air.drag * airspeed * inverse_mass).at_most(airspeed.constant(TICKS_PER_SECOND));
        let (zero, is_present) = (gravity.constant(0.0), air.present.above(gravity.constant(0.5)));
        (
            R::select(is_present, -(through_x * braking), zero),
            R::select(is_present, -gravity - through_y * braking, -gravity),
        )
    }
}

/// The integrator, along one axis: the new place and speed of anything after a tick's steady acceleration.
#[inline(always)]
pub fn advance<R: Real>(place: R, speed: R, acceleration: R) -> (R, R) {
    let next = speed + acceleration.times(TICK_S);
    (place + (speed + next).times(TICK_S / 2.0), next)
}

#[inline]
pub fn advance_point(at: Point, velocity: Point, acceleration: Point) -> (Point, Point) {
    let [(x, vx), (y, vy)] = [0, 1].map(|axis| advance(at[axis], velocity[axis], acceleration[axis]));
    (point(x, y), point(vx, vy))
}

/// Advances a craft by one tick. Commands must be within their channels' ranges.
#[inline(always)]
pub fn tick<R: Real>(
    craft: &Craft<R>,
    commands: &Commands<R>,
    physics: &Physics<R>,
    field: &impl Field<R>,
) -> Craft<R> {
    let zero = craft.x.constant(0.0);
    let fuel_left = physics.engine.fuel - craft.fuel_used;
    let inverse_mass = zero.constant(1.0) / physics.mass(craft);
    let (mut ax, mut ay) = field.acceleration(craft, inverse_mass);

    let (mut spin, mut torque, mut side_thrust) = (commands.turn * physics.engine.turn_rate, zero, zero);
    if let Some(thrusters) = &physics.thrusters {
        let fitted = thrusters.fitted.above(zero);
        let fed = fitted & fuel_left.above(zero);
        // The stability hold fires whatever brings the spin to the rate that `turn` asks for.
        let holding = ((spin - craft.spin) / thrusters.spin_step).clamped(-1.0, 1.0);
        torque =
            R::select(fed, R::select(commands.hold.above(zero.constant(0.5)), holding, commands.turn), zero);
        side_thrust = R::select(fed, commands.side, zero);
        spin =
            R::select(fitted, (craft.spin + torque * thrusters.spin_step).clamped(-MAX_SPIN, MAX_SPIN), spin);
    }
    let angle = (craft.angle + spin.times(TICK_S)).wrapped_degrees();
    let (sin, cos) = angle.sin_cos_degrees();

    let valve = match physics.valve_step {
        Some(step) => commands.throttle.at_most(craft.valve + step).at_least(craft.valve - step),
        None => commands.throttle,
    };
    let mut flow = valve;
    if let Some(FailurePhysics { from, until, share }) = physics.failure {
        flow = R::select(craft.ticks.below(until) & !craft.ticks.below(from), valve * share, valve);
    }
    let thrust = flow.at_most(fuel_left * physics.engine.ticks_per_fuel);
    let push = thrust * physics.engine.thrust * inverse_mass;
    let mut burnt = flow * physics.engine.burn_per_tick;
    (ax, ay) = (ax + sin * push, ay + cos * push);
    if let Some(thrusters) = &physics.thrusters {
        let sideways = side_thrust * thrusters.side_thrust * inverse_mass;
        let fitted = thrusters.fitted.above(zero);
        (ax, ay) = (R::select(fitted, ax + cos * sideways, ax), R::select(fitted, ay - sin * sideways, ay));
        burnt = burnt + torque.abs() * thrusters.attitude_burn + side_thrust.abs() * thrusters.side_burn;
    }

    let ((x, vx), (y, vy)) = (advance(craft.x, craft.vx, ax), advance(craft.y, craft.vy, ay));
    Craft {
        x,
        y,
        vx,
        vy,
        angle,
        sin,
        cos,
        spin,
        valve,
        thrust,
        torque,
        side_thrust,
        fuel_used: (craft.fuel_used + burnt).at_most(physics.engine.fuel),
        refuelled: craft.refuelled,
        ticks: craft.ticks.plus(1.0),
    }
}
