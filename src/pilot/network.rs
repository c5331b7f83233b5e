//! A feed-forward network with one hidden layer. Each neuron's genes are its weights, then its bias.

use serde::{Deserialize, Serialize};

use super::senses::Sense;
use super::view::View;
use crate::math::real::Real;
use crate::scenario::{CraftSpec, Handling};
use crate::sim::commands::{Channel, Commands};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// tanh in both layers.
    Tanh,
    /// `x / (1 + |x|)` in the hidden layer, and outputs clamped to ±1, which can shut the engine fully.
    Softsign,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    pub senses: Vec<Sense>,
    pub hidden: usize,
    pub commands: Vec<Channel>,
    pub activation: Activation,
}

impl Network {
    pub fn textbook() -> Self {
        let commands = vec![Channel::Throttle, Channel::Turn];
        Self { senses: Sense::TEXTBOOK.to_vec(), hidden: 12, commands, activation: Activation::Tanh }
    }

    pub fn suited_to(craft: &CraftSpec) -> Self {
        let mut senses = Sense::DEFAULT.to_vec();
        senses.extend((craft.handling == Handling::Thrusters).then_some(Sense::Spin));
        senses.extend(craft.throttle_rate.map(|_| Sense::Valve));
        let commands = Channel::used_by(craft.handling).to_vec();
        Self { senses, hidden: crate::knob("HIDDEN", 8.0) as usize, commands, activation: Activation::Softsign }
    }

    pub fn gene_count(&self) -> usize {
        (self.senses.len() + 1) * self.hidden + (self.hidden + 1) * self.commands.len()
    }

    pub fn neuron_count(&self) -> usize {
        self.senses.len() + self.hidden + self.commands.len()
    }

    #[inline(always)]
    pub fn decide<R: Real>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Commands<R> {
        let (inputs, rest) = neurons.split_at_mut(self.senses.len());
        let (hidden, outputs) = rest.split_at_mut(self.hidden);
        let (first_genes, second_genes) = genes.split_at((inputs.len() + 1) * hidden.len());
        for (input, sense) in inputs.iter_mut().zip(&self.senses) {
            *input = sense.read(view);
        }
        weigh::<R, 4>(first_genes, inputs, hidden);
        for value in hidden.iter_mut() {
            *value = match self.activation {
                Activation::Tanh => value.tanh_pade(),
                Activation::Softsign => value.softsign(),
            };
        }
        weigh::<R, 2>(second_genes, hidden, outputs);
        let mut commands = Commands::filled(view.craft.x.constant(0.0));
        for (value, &channel) in outputs.iter_mut().zip(&self.commands) {
            *value = match self.activation {
                Activation::Tanh => value.tanh_pade(),
                Activation::Softsign => value.between(-1.0, 1.0),
            };
            *commands.channel_mut(channel) = if channel.lowest() < 0.0 { *value } else { value.plus(1.0).times(0.5) };
        }
        commands
    }
}

/// One layer's weighted sums. `GROUP` neurons go together, so that each input is loaded once for them all
/// and their additions overlap; the order of each neuron's own sum does not depend on it.
#[inline(always)]
fn weigh<R: Real, const GROUP: usize>(genes: &[R], inputs: &[R], sums: &mut [R]) {
    let row = inputs.len() + 1;
    let (groups, rest) = sums.as_chunks_mut::<GROUP>();
    let mut genes = genes;
    for group in groups {
        let block;
        (block, genes) = genes.split_at(GROUP * row);
        *group = weigh_group(block, inputs);
    }
    for sum in rest {
        let block;
        (block, genes) = genes.split_at(row);
        [*sum] = weigh_group(block, inputs);
    }
}

#[inline(always)]
fn weigh_group<R: Real, const GROUP: usize>(genes: &[R], inputs: &[R]) -> [R; GROUP] {
    let count = inputs.len();
    let mut rows = [&genes[..count]; GROUP];
    let mut sums = [genes[count]; GROUP];
    for neuron in 1..GROUP {
        let row = &genes[neuron * (count + 1)..];
        (rows[neuron], sums[neuron]) = (&row[..count], row[count]);
    }
    for (index, &input) in inputs.iter().enumerate() {
        for neuron in 0..GROUP {
            sums[neuron] = sums[neuron] + rows[neuron][index] * input;
        }
    }
    sums
}
