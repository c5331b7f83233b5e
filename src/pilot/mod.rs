//! Senses in, commands out. A pilot is a design and its genes; how they were found is not its business.

mod crew;
mod crossing;
pub mod guidance;
mod helm;
pub mod navigator;
pub mod network;
pub mod plan;
pub mod senses;
pub mod stroll;
pub mod view;

use std::sync::Arc;

pub use helm::Helm;
use network::Network;
use plan::Plan;
use view::{Bearings, Beneath, View};

use crate::math::real::Real;
use crate::scenario::Handling;
use crate::sim::commands::{Channel, Steering};
use crate::sim::recording::Recording;
use crate::sim::site::Site;
use crate::sim::tick::Physics;

#[derive(Debug, Clone, PartialEq)]
pub enum Brain {
    Network(Network),
    Plan(Plan),
    /// The guidance law, with its settings as genes.
    Gains,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    pub brain: Brain,
    /// Commands hold for this many ticks.
    pub decide_every: u32,
}

impl Design {
    pub fn gene_count(&self) -> usize {
        match &self.brain {
            Brain::Network(network) => network.gene_count(),
            Brain::Plan(plan) => plan.gene_count(),
            Brain::Gains => guidance::GAINS.len(),
        }
    }

    /// The commands that it can give.
    pub fn channels(&self) -> &[Channel] {
        match &self.brain {
            Brain::Network(network) => network.commands(),
            Brain::Plan(_) => &[Channel::Throttle, Channel::Turn, Channel::Hold],
            Brain::Gains => Channel::steering(Handling::Thrusters),
        }
    }

    pub fn neuron_count(&self) -> usize {
        if let Brain::Network(network) = &self.brain { network.shape().iter().sum() } else { 0 }
    }

    /// How far down it looks for ground, which spares the search at greater heights.
    pub fn ray_m(&self, bearings: &Bearings<f32>) -> f32 {
        match &self.brain {
            Brain::Network(network) => {
                network.senses().iter().map(|sense| sense.ray_m(bearings)).fold(f32::MIN, f32::max)
            }
            Brain::Plan(_) => f32::MIN,
            Brain::Gains => f32::MAX,
        }
    }

    pub fn beneath(&self, site: &Site, bearings: &Bearings<f32>, x: f32, y: f32) -> Beneath<f32> {
        Beneath::find(site, x, y, (self.brain == Brain::Gains).then_some(bearings))
    }

    /// `neurons` is working space, and afterwards holds a network's inputs, hidden values and outputs.
    #[inline(always)]
    pub fn decide<R: Real>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Steering<R> {
        match &self.brain {
            Brain::Network(network) => network.decide(genes, view, neurons),
            Brain::Plan(plan) => plan.decide(genes, view, self.decide_every),
            Brain::Gains => guidance::decide(genes, view, self.decide_every),
        }
    }
}

/// The `turn` that closes an error of heading at `gain` per second. Thrusters need the stability hold on.
#[inline(always)]
fn turn_toward<R: Real>(error_degrees: R, gain: R, physics: &Physics<R>) -> R {
    let mut rate = error_degrees * gain;
    if let Some(thrusters) = &physics.thrusters {
        // No faster than the thrusters can stop again, with a margin.
        rate = rate.within((error_degrees.abs() * thrusters.spin_step).times(70.0).sqrt());
    }
    (rate / physics.turn_rate.plus(1e-9)).between(-1.0, 1.0)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Pilot {
    pub design: Design,
    pub genes: Vec<f32>,
}

impl Pilot {
    pub fn autopilot() -> Self {
        Self { design: Design { brain: Brain::Gains, decide_every: 5 }, genes: guidance::hand_tuned_genes() }
    }

    pub fn fly(&self, site: &Arc<Site>, seed: u64) -> Recording {
        let mut helm = Helm::new(Arc::new(self.clone()), site, site.target);
        Recording { assisted: true, ..Recording::fly(site.clone(), seed, |episode| helm.commands(episode)) }
    }
}
