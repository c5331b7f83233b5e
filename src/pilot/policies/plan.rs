//! A timed sequence for one flight: segments of (duration, heading, throttle), then a last one of
//! (heading, throttle) that runs to the ground. Genes saturate, so idle and full throttle are common.

use crate::math::real::Real;
use crate::pilot::senses::view::View;
use crate::pilot::turn_toward;
use crate::scenario::Scenario;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::{TICK_S, TICKS_PER_SECOND};
use crate::sim::navigation::landing_frame::LandingFrame;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plan {
    pub segments: usize,
    /// Durations are fractions of this.
    pub time_scale_s: f64,
    /// The last heading stays within this many degrees of upright.
    pub final_tilt: f64,
}

impl Plan {
    /// Its time scale is half as long again as a free fall along the way to the pad.
    pub fn suited_to(frame: &LandingFrame, segments: usize) -> Self {
        let Scenario { craft, landing, .. } = &*frame.scenario;
        let pace = frame.world.gravity.max(0.1 * craft.thrust / craft.full_mass()).max(1e-3);
        let way_m = frame.way_to_target(frame.start_position()).max(10.0);
        Self {
            segments,
            time_scale_s: 1.5 * (2.0 * way_m / pace).sqrt(),
            final_tilt: 0.95 * landing.max_tilt,
        }
    }

    pub fn gene_count(&self) -> usize {
        3 * self.segments + 2
    }

    #[inline(always)]
    pub fn decide<R: Real>(&self, genes: &[R], view: &View<R>, decide_every: u32) -> Commands<R> {
        let zero = view.craft.x.constant(0.0);
        let (segments, last) = genes.as_chunks::<3>();
        let (mut heading, mut throttle) = (zero, zero);
        // A segment that ends within this decision gets its share of it, so fitness is smooth in time.
        let (mut ends_in, mut given) = (*view.free_since - view.craft.ticks, zero);
        for &[duration, aim, power] in segments {
            ends_in = ends_in
                + duration.plus(0.8).clamped(0.0, 4.0).times(0.25 * self.time_scale_s * TICKS_PER_SECOND);
            let reached = ends_in.times(1.0 / f64::from(decide_every)).clamped(0.0, 1.0);
            heading = heading + (reached - given) * aim.times(25.0).clamped(-175.0, 175.0);
            throttle = throttle + (reached - given) * power.plus(0.5).clamped(0.0, 1.0);
            given = reached;
        }
        let remaining = (-given).plus(1.0);
        heading = heading + remaining * last[0].clamped(-1.0, 1.0).times(self.final_tilt);
        throttle = throttle + remaining * last[1].plus(0.5).clamped(0.0, 1.0);
        let at_once = zero.constant(1.0 / (TICK_S * f64::from(decide_every)));
        let turn = turn_toward((heading - view.craft.angle).wrapped_degrees(), at_once, view.physics);
        let hold = view.physics.has_thrusters();
        Commands { throttle: throttle.clamped(0.0, 1.0), turn, hold, ..Commands::filled(zero) }
    }
}
