//! Senses in, commands out. A pilot is a design and its genes; how they were found is not its business.

pub mod compatibility;
pub mod control;
pub mod policies;
pub mod senses;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use control::controller::Controller;
use control::scripted::Scripted;
use policies::guidance::Law;
use policies::network::Network;
use policies::plan::Plan;
use senses::Reach;
use senses::sensors::SensorSpec;
use senses::surroundings::Sight;
use senses::view::View;

use crate::math::lanes::Lanes;
use crate::math::real::Real;
use crate::scenario::Handling;
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::craft::tick::Physics;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;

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
pub struct PilotSpec {
    pub policy: Policy,
    /// Commands hold for this many ticks.
    pub decide_every: u32,
}

impl PilotSpec {
    pub fn gene_count(&self) -> usize {
        match &self.policy {
            Policy::Network(network) => network.gene_count(),
            Policy::Plan(plan) => plan.gene_count(),
            Policy::Gains(_) => policies::guidance::GAINS.len(),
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

    pub fn sensors(&self) -> SensorSpec {
        match &self.policy {
            Policy::Network(network) => SensorSpec::of(network.senses()),
            Policy::Plan(_) => SensorSpec { reads_angle: true, is_exact: true, ..SensorSpec::default() },
            Policy::Gains(law) => {
                let (route, mission) = (*law != Law::OpenSky, *law == Law::Mission);
                SensorSpec {
                    sight: Sight { route, only_under_roofs: route, mission, ..Sight::default() },
                    reaches: vec![Reach::Down(f64::INFINITY)],
                    reads_ridge: true,
                    ..SensorSpec::default()
                }
            }
        }
    }

    pub fn sight(&self) -> Sight {
        self.sensors().sight
    }

    pub fn scripted(&self) -> Scripted {
        Scripted::besides(self.channels(), self.decide_every, matches!(self.policy, Policy::Gains(_)))
    }

    /// What flies in its place on a round world, if it does not itself. Round ground has no roofs, and the
    /// weightlessness of orbit is not weak gravity.
    pub fn for_round_ground(&self) -> Option<Self> {
        matches!(self.policy, Policy::Gains(Law::Routed | Law::Mission))
            .then_some(Self { policy: Policy::Gains(Law::OpenSky), ..*self })
    }

    /// `neurons` is working space, and afterwards holds a network's inputs, hidden values and outputs.
    #[inline(always)]
    pub fn decide<R: Lanes>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Commands<R> {
        match &self.policy {
            Policy::Network(network) => network.decide(genes, view, neurons),
            Policy::Plan(plan) => plan.decide(genes, view, self.decide_every),
            Policy::Gains(law) => policies::guidance::decide(*law, genes, view, self.decide_every),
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
    (rate / physics.engine.turn_rate.plus(1e-9)).clamped(-1.0, 1.0)
}

/// Something that can fly any flight. It keeps no state: a `Controller` does that for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Pilot {
    pub spec: PilotSpec,
    pub genes: Vec<f32>,
}

impl Pilot {
    pub fn autopilot() -> Self {
        Self::hand_tuned(Law::Mission)
    }

    pub fn hand_tuned(law: Law) -> Self {
        Self {
            spec: PilotSpec { policy: Policy::Gains(law), decide_every: 5 },
            genes: policies::guidance::hand_tuned_genes(),
        }
    }

    pub fn fly(&self, setup: &Arc<FlightSetup>, seed: u64) -> Recording {
        let mut controller = Controller::new(Arc::new(self.clone()), setup);
        Recording {
            assisted: true,
            ..Recording::fly_until(setup.clone(), seed, self.spec.sensors().until(), |episode| {
                controller.commands(episode)
            })
        }
    }
}
