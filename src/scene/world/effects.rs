//! Exhaust, dust, wreckage and shake. Each is worked out from the flight's past and its clock, with no
//! state of its own, so a replay can be scrubbed either way and a picture drawn again.

use super::lander;
use super::lander::NOZZLE;
use super::sky::decoration;
use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::scene::ui::theme::Theme;
use crate::sim::craft::tick::{Craft, TICK_S, TICKS_PER_SECOND, thrust_left};
use crate::sim::mission::outcome::Ending;
use crate::sim::recording::timeline::EventKind;
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, Pen};

const EXHAUST_LIFE_S: f64 = 0.75;
const DUST_LIFE_S: f64 = 1.7;
/// The blast raises dust from this far off.
const DUST_REACH_M: f64 = 22.0;
const SHAKE_S: f64 = 0.5;

/// How far the craft is from having hung under an airship, from 0 while it does to 1.
fn freedom(moment: &Moment) -> f64 {
    moment
        .scenario
        .carrier()
        .map_or(1.0, |_| moment.since_drop_s().map_or(0.0, |age_s| smoothstep(age_s / 3.0)))
}

/// How many times its true size the craft is drawn. Beside an airship it must not look the larger.
pub fn craft_size(canvas: &Canvas, moment: &Moment) -> f64 {
    (lander::enlargement(canvas) * lerp(0.5, 1.0, freedom(moment))).max(1.0)
}

/// The craft where it is drawn, which for an enlarged one is clear of the ground and of its airship.
pub fn shown(canvas: &Canvas, moment: &Moment, craft: &Craft<f64>) -> Craft<f64> {
    // Where it has an orbit to be on or shots to be hit by, it stays as near its true place as it can.
    let is_exact = moment.world.has_orbits() || moment.scenery.forces.is_some();
    let size = craft_size(canvas, moment);
    let raised =
        lander::raised(craft, size, moment.horizon.up, if is_exact { moment.altitude() } else { 0.0 });
    Craft { y: raised.y - (size - 1.0) * (1.0 - freedom(moment)), ..raised }
}

pub fn exhaust_and_dust(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let (horizon, size) = (moment.horizon, craft_size(canvas, moment));
    let (fall, lift) = (
        moment.world.gravity_at(moment.craft.position()) / 2.0,
        shown(canvas, moment, &moment.craft).position() - moment.craft.position(),
    );
    let ticks =
        ((moment.time_s - DUST_LIFE_S) * TICKS_PER_SECOND).max(0.0) as u32..=moment.craft.ticks as u32;
    for tick in ticks.rev() {
        let (craft, age) =
            (moment.log.craft_at(f64::from(tick) * TICK_S - 1e-9), moment.time_s - f64::from(tick) * TICK_S);
        let is_failing = thrust_left(moment.scenario, tick.into()).is_some();
        if craft.thrust == 0.0 && !is_failing {
            continue;
        }
        // The ground may be moving, and takes the dust along.
        let craft =
            &craft.moved(craft.position() + horizon.velocity * age, craft.velocity() - horizon.velocity);
        let (down, nozzle) = (
            -point(craft.sin, craft.cos),
            lander::world_from_craft(craft, size).transform_point2(NOZZLE) + lift,
        );
        let hit = moment.world.first_hit(craft.position(), craft.position() + down * DUST_REACH_M);
        let mut random = decoration(3, tick.into());
        for _ in 0..3 {
            let (chance, life) = (random.unit(), EXHAUST_LIFE_S * random.range(0.4, 1.0));
            let blast = (down * random.range(9.0, 17.0) + down.perp() * random.normal() * 1.3) * size;
            let at = nozzle + (craft.velocity() + blast) * age;
            if chance < craft.thrust && age < life && !moment.world.is_rock(at) {
                let color =
                    theme.flame.toward(theme.crashed, age / life * 1.5).faded(0.85 * (1.0 - age / life));
                canvas.line(at, at - blast * age.min(0.022), Pen::spark(color, 1.1));
            }
        }
        // A failing engine leaves puffs of smoke, even while it is shut.
        if is_failing && random.unit() < 0.12 + 0.2 * craft.valve {
            let drift = (down * random.range(2.0, 5.0) + down.perp() * random.normal()) * size;
            let (at, spent) = (nozzle + (0.6 * craft.velocity() + drift) * age, age / DUST_LIFE_S);
            if !moment.world.is_rock(at) {
                let color = theme.crashed.toward(theme.dim, 4.0 * spent).faded(0.8 * (1.0 - spent));
                canvas.circle(at, (0.15 + 0.8 * spent) * size, Pen::new(color, 1.0));
            }
        }
        let Some(fraction) = hit else { continue };
        let spot = craft.position() + down * (DUST_REACH_M * fraction - 0.1);
        for _ in 0..5 {
            let (chance, life) = (random.unit(), DUST_LIFE_S * random.range(0.4, 1.0));
            let throw = horizon
                .whole(point(random.range(3.0, 15.0).copysign(random.normal()), random.range(0.4, 3.2)));
            let at = spot + horizon.up.perp() * random.normal() * 0.5 + (throw + fall * age) * age;
            if chance < craft.thrust * (1.0 - fraction) && age < life && !moment.world.is_rock(at) {
                canvas.line(
                    at,
                    at - throw * age.min(0.03),
                    Pen::spark(theme.edge.faded(0.62 * (1.0 - age / life)), 1.0),
                );
            }
        }
    }
}

/// The craft's own lines, thrown apart, each lying where it comes down.
pub fn wreck(canvas: &mut Canvas, moment: &Moment, ending: &Ending, age_s: f64, theme: &Theme) {
    let (craft, horizon, size) = (&ending.craft, moment.horizon, craft_size(canvas, moment));
    let fall = -horizon.up * moment.world.gravity_at(craft.position()).length().max(1.0) / 2.0;
    let violence = (1.2 + 0.13 * ending.speed()).min(5.5);
    let world_from_craft = lander::world_from_craft(&shown(canvas, moment, craft), size);
    let mut random = decoration(4, craft.ticks as u64);
    let color = theme.hero.toward(theme.crashed, age_s / 0.8).faded(1.0 - 0.3 * (age_s / 3.0).min(1.0));
    for (craft_from_part, part) in lander::parts() {
        for ends in part.segments() {
            let [a, b] = ends.map(|end| (world_from_craft * craft_from_part).transform_point2(end));
            let middle = a.midpoint(b);
            let outward = (middle - craft.position()).normalize_or_zero()
                + horizon.whole(point(random.normal() * 0.4, random.range(0.2, 1.0)));
            let throw = outward * violence * random.range(0.3, 1.0)
                + horizon.whole(point((0.2 * ending.local.vx).clamp(-4.0, 4.0), 0.0));
            let place = |time_s: f64| middle + (throw + fall * time_s) * time_s;
            let mut times = (1..=300).map(|step| f64::from(step) * 0.05).take_while(|&time_s| time_s < age_s);
            let flown_s =
                times.find(|&time_s| moment.world.is_rock(place(time_s + 0.05))).unwrap_or(age_s.min(15.0));
            let half = Point::from_angle(random.range(-5.0, 5.0) * flown_s).rotate((b - a) / 2.0);
            canvas.line(place(flown_s) - half, place(flown_s) + half, Pen::new(color, 1.3));
        }
    }
    for _ in 0..70 {
        let (life, throw) = (
            random.range(0.3, 1.3),
            horizon.whole(Point::from_angle(random.range(0.05, 3.09)))
                * random.range(2.0, 5.0)
                * violence
                * size.sqrt(),
        );
        let at = craft.position() + (throw + fall * age_s) * age_s;
        if age_s < life && !moment.world.is_rock(at) {
            canvas.line(
                at,
                at - throw * age_s.min(0.05),
                Pen::spark(
                    theme.flame.toward(theme.crashed, age_s / life).faded(1.3 * (1.0 - age_s / life)),
                    1.3,
                ),
            );
        }
    }
}

/// Streaks that ride the wind, across the part of the world in view.
pub fn wind(canvas: &mut Canvas, moment: &Moment, view: Rect, theme: &Theme) {
    let air = moment.scenario.air;
    let speed = moment.forecast.map_or(air.wind, |forecast| forecast.wind);
    // Two fields a power of two apart in size fade into each other as the view zooms.
    let octave = view.size().x.log2().ceil();
    let blend = octave - view.size().x.log2();
    for (level, strength) in [(octave, blend), (octave + 1.0, 1.0 - blend)] {
        let (field, mut random) = (level.exp2(), decoration(5, level as u64));
        for _ in 0..110 {
            let drifted = point(random.unit(), random.unit()) * field
                + point(air.wind * moment.time_s * random.range(0.8, 1.2), 0.0);
            let at = view.min + (drifted - view.min).rem_euclid(Point::splat(field));
            if !moment.world.is_rock(at) {
                canvas.line(
                    at,
                    at - point(speed * view.size().x * 8e-4, 0.0),
                    Pen::new(theme.flame.faded(0.3 * strength.sqrt()), 0.9),
                );
            }
        }
    }
}

/// How far the camera has been knocked, as a fraction of the page's height.
pub fn shake(moment: &Moment) -> Point {
    crash_shake(moment) + jerk(moment)
}

/// A rope that snaps taut pulls the view toward the pod, by as much as it changed the craft's speed.
fn jerk(moment: &Moment) -> Point {
    let Some(taut) = moment.latest(EventKind::RopeTaut) else { return Point::ZERO };
    let (at_s, age_s) = (taut.ticks * TICK_S, moment.time_s - taut.ticks * TICK_S);
    if !(0.0..SHAKE_S).contains(&age_s) {
        return Point::ZERO;
    }
    let [before, after] = [at_s - TICK_S, at_s + TICK_S].map(|time_s| moment.log.craft_at(time_s).velocity());
    (0.02 * (after - before)).clamp_length_max(0.014) * (age_s * 22.0).sin() * (1.0 - age_s / SHAKE_S).powi(2)
}

fn crash_shake(moment: &Moment) -> Point {
    let crashed = moment.ending.filter(|_| moment.is_wrecked());
    let (Some(ending), Some(age_s @ ..SHAKE_S)) = (crashed, moment.since_end_s()) else { return Point::ZERO };
    point((age_s * 71.0).sin(), (age_s * 53.0).cos())
        * (1.0 - age_s / SHAKE_S).powi(2)
        * (0.006 + 0.0006 * ending.speed()).min(0.02)
}
