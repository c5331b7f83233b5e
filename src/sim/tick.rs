//! The one physics tick, for play, replay and training, in any precision and at any width.

use super::commands::Steering;
use crate::math::geometry::{Point, point};
use crate::math::lanes::lane_struct;
use crate::math::random::Random;
use crate::math::real::{Real, normal_degrees};
use crate::scenario::{CraftSpec, Handling, Scenario, Start};

pub const TICKS_PER_SECOND: f64 = 50.0;
pub const TICK_S: f64 = 1.0 / TICKS_PER_SECOND;
/// Spin stops growing here, in °/s, which keeps the turn of one tick small enough to sweep.
const MAX_SPIN: f64 = 720.0;

/// The tick at which a flight is out of time.
pub fn last_tick(scenario: &Scenario) -> u32 {
    (scenario.world.time_limit * TICKS_PER_SECOND).round() as u32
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
        shove,
        /// Counted up from zero, because taking small bites from a large mass drifts in `f32`.
        fuel_used,
        ticks,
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

    pub fn moved(self, at: Point, velocity: Point) -> Self {
        Self { x: at.x, y: at.y, vx: velocity.x, vy: velocity.y, ..self }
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

    /// Part of the way to the next state. What acts during a tick is taken whole from its end.
    pub fn toward(&self, next: &Self, fraction: f64) -> Self {
        let blend = self.zip(next, |from, to| from + (to - from) * fraction);
        let angle = self.angle + (next.angle - self.angle).wrapped_degrees() * fraction;
        Self { thrust: next.thrust, torque: next.torque, shove: next.shove, ..blend.turned_to(angle) }
    }
}

/// What a world does to a craft in it.
pub trait Field<R> {
    /// Held for the coming tick, so anything that varies with place is taken half a tick on.
    fn acceleration(&self, craft: &Craft<R>, inverse_mass: R) -> (R, R);
}

/// A scenario's numbers in the form that the tick uses, worked out once.
#[derive(Debug, Clone, Copy)]
pub struct Physics<R> {
    pub gravity: R,
    pub thrust: R,
    pub turn_rate: R,
    pub fuel: R,
    dry_mass: R,
    burn_per_tick: R,
    ticks_per_fuel: R,
    valve_step: Option<R>,
    pub thrusters: Option<ThrusterPhysics<R>>,
    air: Option<AirPhysics<R>>,
}

#[derive(Debug, Clone, Copy)]
pub struct ThrusterPhysics<R> {
    pub spin_step: R,
    side_thrust: R,
    attitude_burn: R,
    side_burn: R,
}

#[derive(Debug, Clone, Copy)]
struct AirPhysics<R> {
    drag: R,
    wind: R,
    gusts: R,
}

impl<R: Real> Physics<R> {
    #[inline(always)]
    pub fn new(scenario: &Scenario, like: R) -> Self {
        let Scenario { craft, thrusters, air, .. } = scenario;
        let burn_per_tick = craft.thrust / craft.exhaust_speed() * TICK_S;
        let thruster_burn = TICK_S / (thrusters.isp * CraftSpec::STANDARD_GRAVITY);
        let valve_step = like.constant(craft.throttle_rate.unwrap_or(0.0) * TICK_S);
        Self {
            gravity: like.constant(scenario.world.gravity),
            thrust: like.constant(craft.thrust),
            turn_rate: like.constant(craft.turn_rate),
            fuel: like.constant(craft.fuel),
            dry_mass: like.constant(craft.dry_mass),
            burn_per_tick: like.constant(burn_per_tick),
            ticks_per_fuel: like.constant(1.0 / burn_per_tick.max(1e-20)),
            valve_step: craft.throttle_rate.is_some().then_some(valve_step),
            thrusters: (craft.handling == Handling::Thrusters).then_some(ThrusterPhysics {
                spin_step: like.constant(thrusters.spin_acceleration * TICK_S),
                side_thrust: like.constant(thrusters.side_thrust),
                attitude_burn: like.constant(thrusters.attitude_thrust * thruster_burn),
                side_burn: like.constant(thrusters.side_thrust * thruster_burn),
            }),
            air: (air.density > 0.0).then_some(AirPhysics {
                drag: like.constant(air.density * craft.drag_area / 2.0),
                wind: like.constant(air.wind),
                gusts: like.constant(air.gusts),
            }),
        }
    }

    #[inline(always)]
    pub fn mass(&self, craft: &Craft<R>) -> R {
        self.dry_mass + (self.fuel - craft.fuel_used)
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
        air.wind
            + air.gusts
                * (wave(clock.times(TICK_S / 11.3)).times(0.65) + wave(clock.times(TICK_S / 4.1)).times(0.35))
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
        (-(through_x * braking), -gravity - through_y * braking)
    }
}

/// The integrator, along one axis: the new place and speed of anything after a tick's steady acceleration.
#[inline(always)]
pub fn advance<R: Real>(place: R, speed: R, acceleration: R) -> (R, R) {
    let next = speed + acceleration.times(TICK_S);
    (place + (speed + next).times(TICK_S / 2.0), next)
}

pub fn advance_point(at: Point, velocity: Point, acceleration: Point) -> (Point, Point) {
    let [(x, vx), (y, vy)] = [0, 1].map(|axis| advance(at[axis], velocity[axis], acceleration[axis]));
    (point(x, y), point(vx, vy))
}

/// Advances a craft by one tick. Commands must be within their channels' ranges.
#[inline(always)]
pub fn tick<R: Real>(
    craft: &Craft<R>,
    commands: &Steering<R>,
    physics: &Physics<R>,
    field: &impl Field<R>,
) -> Craft<R> {
    let zero = craft.x.constant(0.0);
    let fuel_left = physics.fuel - craft.fuel_used;
    let inverse_mass = zero.constant(1.0) / physics.mass(craft);
    let (mut ax, mut ay) = field.acceleration(craft, inverse_mass);

    let (mut spin, mut torque, mut shove) = (commands.turn * physics.turn_rate, zero, zero);
    if let Some(thrusters) = &physics.thrusters {
        let fed = fuel_left.above(zero);
        // The stability hold fires whatever brings the spin to the rate that `turn` asks for.
        let holding = ((spin - craft.spin) / thrusters.spin_step).between(-1.0, 1.0);
        torque =
            R::select(fed, R::select(commands.hold.above(zero.constant(0.5)), holding, commands.turn), zero);
        shove = R::select(fed, commands.side, zero);
        spin = (craft.spin + torque * thrusters.spin_step).between(-MAX_SPIN, MAX_SPIN);
    }
    let angle = (craft.angle + spin.times(TICK_S)).wrapped_degrees();
    let (sin, cos) = angle.sin_cos_degrees();

    let valve = match physics.valve_step {
        Some(step) => commands.throttle.at_most(craft.valve + step).at_least(craft.valve - step),
        None => commands.throttle,
    };
    let thrust = valve.at_most(fuel_left * physics.ticks_per_fuel);
    let push = thrust * physics.thrust * inverse_mass;
    let mut burnt = valve * physics.burn_per_tick;
    (ax, ay) = (ax + sin * push, ay + cos * push);
    if let Some(thrusters) = &physics.thrusters {
        let sideways = shove * thrusters.side_thrust * inverse_mass;
        (ax, ay) = (ax + cos * sideways, ay - sin * sideways);
        burnt = burnt + torque.abs() * thrusters.attitude_burn + shove.abs() * thrusters.side_burn;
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
        shove,
        fuel_used: (craft.fuel_used + burnt).at_most(physics.fuel),
        ticks: craft.ticks.plus(1.0),
    }
}
