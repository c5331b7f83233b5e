//! Senses in, commands out. A pilot is a design and its genes; how they were found is not its business.

pub mod combat;
mod controller;
mod crossing;
pub mod guidance;
mod lane_controller;
mod layers;
mod misfits;
pub mod navigator;
pub mod network;
pub mod plan;
pub mod senses;
pub mod surroundings;
mod unrolled;
pub mod view;
pub mod walking;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use controller::Controller;
use guidance::Law;
pub use lane_controller::LaneController;
use network::Network;
use plan::Plan;
use senses::Reach;
use surroundings::Sight;
use view::{FlightConstants, GroundBelow, View};

use crate::math::real::Real;
use crate::scenario::Handling;
use crate::sim::approach::Approach;
use crate::sim::commands::{Channel, Steering};
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::sim::tick::Physics;

/// How genes turn what is sensed into commands.
#[derive(Debug, Clone, PartialEq)]
pub enum Policy {
    Network(Network),
    Plan(Plan),
    /// The guidance law, with its settings as genes.
    Gains(Law),
}

/// All of a pilot but its genes. A whole population shares one.
#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    pub policy: Policy,
    /// Commands hold for this many ticks.
    pub decide_every: u32,
}

impl Design {
    pub fn gene_count(&self) -> usize {
        match &self.policy {
            Policy::Network(network) => network.gene_count(),
            Policy::Plan(plan) => plan.gene_count(),
            Policy::Gains(_) => guidance::GAINS.len(),
        }
    }

    /// The commands that it can give.
    pub fn channels(&self) -> &[Channel] {
        match &self.policy {
            Policy::Network(network) => network.commands(),
            Policy::Plan(_) => &[Channel::Throttle, Channel::Turn, Channel::Hold],
            Policy::Gains(_) => Channel::steering(Handling::Thrusters),
        }
    }

    pub fn neuron_count(&self) -> usize {
        if let Policy::Network(network) = &self.policy { network.shape().iter().sum() } else { 0 }
    }

    /// Networks and the guidance law make do with the angle's sine and cosine.
    pub fn reads_angle(&self) -> bool {
        matches!(self.policy, Policy::Plan(_))
    }

    pub fn sight(&self) -> Sight {
        match &self.policy {
            Policy::Network(network) => {
                let reaches = |reach| network.senses().iter().any(|sense| sense.reach() == reach);
                Sight { route: reaches(Reach::Route), only_under_roofs: false, rays: reaches(Reach::Rays) }
            }
            Policy::Gains(Law::Routed) => Sight { route: true, only_under_roofs: true, rays: false },
            Policy::Gains(Law::OpenSky) | Policy::Plan(_) => Sight::default(),
        }
    }

    /// How far down it looks for ground, which spares the search at greater heights.
    pub fn ray_m(&self, constants: &FlightConstants<f32>) -> f32 {
        match &self.policy {
            Policy::Network(network) => {
                network.senses().iter().map(|sense| sense.reach().down_m(constants)).fold(f32::MIN, f32::max)
            }
            Policy::Plan(_) => f32::MIN,
            Policy::Gains(_) => f32::MAX,
        }
    }

    pub fn ground_below(
        &self,
        approach: &Approach,
        constants: &FlightConstants<f32>,
        x: f32,
        y: f32,
    ) -> GroundBelow<f32> {
        GroundBelow::find(approach, x, y, (matches!(self.policy, Policy::Gains(_))).then_some(constants))
    }

    /// `neurons` is working space, and afterwards holds a network's inputs, hidden values and outputs.
    #[inline(always)]
    pub fn decide<R: Real>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Steering<R> {
        match &self.policy {
            Policy::Network(network) => network.decide(genes, view, neurons),
            Policy::Plan(plan) => plan.decide(genes, view, self.decide_every),
            Policy::Gains(law) => guidance::decide(*law, genes, view, self.decide_every),
        }
    }
}

/// The `turn` that closes an error of heading at `gain` per second. Thrusters need the stability hold on.
#[inline(always)]
fn turn_toward<R: Real>(error_degrees: R, gain: R, physics: &Physics<R>) -> R {
    /// The thrusters can stop a spin of `sqrt(2 * error * spin_step / TICK_S)`. This is 70% of that `2 / TICK_S`.
    const STOPPING: f64 = 70.0;
    let mut rate = error_degrees * gain;
    if let Some(thrusters) = &physics.thrusters {
        let stoppable = rate.within((error_degrees.abs() * thrusters.spin_step).times(STOPPING).sqrt());
        rate = R::select(thrusters.fitted.above(rate.constant(0.5)), stoppable, rate);
    }
    (rate / physics.engine.turn_rate.plus(1e-9)).between(-1.0, 1.0)
}

/// Something that can fly any flight. It keeps no state: a `Controller` does that for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Pilot {
    pub design: Design,
    pub genes: Vec<f32>,
}

impl Pilot {
    pub fn autopilot() -> Self {
        Self::hand_tuned(Law::Routed)
    }

    pub fn hand_tuned(law: Law) -> Self {
        Self {
            design: Design { policy: Policy::Gains(law), decide_every: 5 },
            genes: guidance::hand_tuned_genes(),
        }
    }

    pub fn fly(&self, setup: &Arc<FlightSetup>, seed: u64) -> Recording {
        let mut controller = Controller::new(Arc::new(self.clone()), setup);
        Recording {
            assisted: true,
            ..Recording::fly(setup.clone(), seed, |episode| controller.commands(episode))
        }
    }
}
