//! How fast time runs. A warp slows by itself before a burn or the ground, so that neither is missed.

use super::attempt::Attempt;
use crate::game::shell::menu::Step;
use crate::sim::round::walker::WALK_SPEED;

const SCALES: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 300.0, 1000.0];
/// The most on flat ground, and near any.
const NEAR_GROUND: f64 = 4.0;
/// The most under thrust, for a person and for a machine.
const PERSON_BURNING: f64 = 10.0;
const MACHINE_BURNING: f64 = 30.0;
/// A person gets real time back this long before a burn.
const NOTICE_S: f64 = 20.0;
/// What is left until something happens takes at least this long to pass. It outlasts the longest frame.
const SLOWING_S: f64 = 0.8;
/// Ticks a second times pairs of bodies that one core can well afford, in units of real time.
const PAIR_BUDGET: f64 = 1e5;
/// A walk round a body runs up to this fast by itself. It is in real time this near to anything worth seeing, and
/// gains one for every so many metres more.
const WALKING: f64 = 5.0;
const SIGHT_M: f64 = 4.0;
const HASTENING_M: f64 = 2.0;

pub struct Warp {
    pub chosen: f64,
    /// The rate after any slowing.
    pub actual: f64,
}

impl Default for Warp {
    fn default() -> Self {
        Self { chosen: 1.0, actual: 1.0 }
    }
}

impl Warp {
    pub fn step(&mut self, step: Step, attempt: &Attempt) {
        let most = if attempt.episode.round_flight().is_some() { f64::MAX } else { NEAR_GROUND };
        let from = if step == Step::Less { self.chosen.min(self.actual.max(2.0)) } else { self.chosen };
        self.chosen = step.climb(from, &SCALES[..SCALES.partition_point(|&scale| scale <= most)]);
        self.actual = self.chosen;
    }

    /// The scale for the coming frame.
    pub fn scale(&mut self, attempt: &Attempt) -> f64 {
        let mut most = f64::MAX;
        if let Some(round_flight) = attempt.episode.round_flight() {
            let (is_machine, level) = (attempt.controller.is_some(), attempt.episode.level());
            let burning = if is_machine { MACHINE_BURNING } else { PERSON_BURNING };
            let nearest = round_flight.world.bodies.iter().zip(round_flight.world.globes.iter());
            let height = nearest
                .map(|(body, globe)| globe.height_of(round_flight.craft.position() - body.at))
                .fold(f64::MAX, f64::min);
            let fall_s = if attempt.episode.is_parked() { 0.0 } else { height / (-level.vy).max(1e-3) / 3.0 };
            most = (fall_s / SLOWING_S)
                .min(PAIR_BUDGET / round_flight.world.bodies.len().pow(2).max(1) as f64)
                .max(NEAR_GROUND);
            if let Some(wait_s) = attempt.direction.map(|direction| direction.wait_s) {
                let spare = (wait_s - NOTICE_S) / SLOWING_S;
                if !is_machine && wait_s > 0.0 && spare < PERSON_BURNING / 4.0 && self.actual > NEAR_GROUND {
                    self.chosen = 1.0;
                }
                most = most.min(spare.max(burning));
            }
            if level.thrust > 0.0 || level.spin != 0.0 {
                most = most.min(burning);
            }
        }
        self.actual = self.chosen.min(most);
        if let Some((search, walker)) =
            attempt.search().zip(attempt.episode.walker()).filter(|_| self.chosen == 1.0)
        {
            let pace = (walker.velocity.perp_dot(walker.offset.normalize()).abs() / WALK_SPEED).min(1.0);
            self.actual += pace * ((search.nearest_m - SIGHT_M) / HASTENING_M).clamp(0.0, WALKING - 1.0);
        }
        self.actual
    }

    pub fn note(&self) -> Option<String> {
        let scale = if self.actual > 1.0 { self.actual.round() } else { self.actual };
        (self.chosen != 1.0 || scale != 1.0).then(|| format!("TIME ×{scale}"))
    }
}
