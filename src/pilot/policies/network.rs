//! A feed-forward network. Its genes go layer by layer and neuron by neuron: the weights, then the bias.
//!
//! Landing from the left is landing from the right in a mirror, and a mirrored network has that built in.
//! Its hidden neurons come in pairs that share their genes, with the weights of sided inputs negated in the
//! second. The next layer reads each pair's sum, which is the same in a mirror, and its difference, which is
//! sided. So there are half as many genes to learn and half as many products to work out.

use std::ops::Range;

use super::layers::Layers;
use super::unrolled::Unrolled;
use crate::choice::choice;
use crate::error::{Result, refuse};
use crate::math::lanes::Lanes;
use crate::math::real::Real;
use crate::pilot::senses::view::View;
use crate::pilot::senses::{Sense, observe};
use crate::sim::craft::commands::{Channel, Commands};

choice!(Wiring {
    /// Every neuron has its own genes, and tanh.
    Plain = "plain",
    /// Hidden pairs with `x / (1 + |x|)`. Outputs are clamped to ±1, so the engine can shut fully, and
    /// sided ones have no bias. Sided senses come last.
    Mirrored = "mirrored",
});

/// The shape of a network, without its genes.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    senses: Vec<Sense>,
    /// How many of the senses look the same in a mirror.
    unsided: usize,
    /// The neurons in each layer, from the senses to the commands.
    shape: Vec<usize>,
    commands: Vec<Channel>,
    wiring: Wiring,
    unrolled: Option<Unrolled>,
}

impl Network {
    pub fn new(senses: Vec<Sense>, hidden: &[usize], commands: Vec<Channel>, wiring: Wiring) -> Result<Self> {
        if senses.is_empty() || commands.is_empty() || hidden.is_empty() || hidden.contains(&0) {
            refuse!("a network needs at least one sense, one neuron in each hidden layer, and one command");
        }
        if wiring == Wiring::Mirrored && hidden.iter().any(|count| count % 2 == 1) {
            refuse!("a mirrored network's hidden neurons come in pairs, so each layer needs an even number");
        }
        if wiring == Wiring::Mirrored && !senses.is_sorted_by_key(|sense| sense.is_sided()) {
            refuse!("a mirrored network needs its sided senses last");
        }
        let unsided = senses.iter().filter(|sense| !sense.is_sided()).count();
        let shape = [&[senses.len()], hidden, &[commands.len()]].concat();
        let unrolled =
            Unrolled::matching(&senses, Layers { unsided, shape: &shape, commands: &commands, wiring });
        Ok(Self { senses, unsided, shape, commands, wiring, unrolled })
    }

    #[cfg(test)]
    pub fn is_unrolled(&self) -> bool {
        self.unrolled.is_some()
    }

    pub fn senses(&self) -> &[Sense] {
        &self.senses
    }

    pub fn commands(&self) -> &[Channel] {
        &self.commands
    }

    pub fn wiring(&self) -> Wiring {
        self.wiring
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn hidden(&self) -> &[usize] {
        &self.shape[1..self.shape.len() - 1]
    }

    #[inline(always)]
    fn layers(&self) -> Layers<'_> {
        Layers { unsided: self.unsided, shape: &self.shape, commands: &self.commands, wiring: self.wiring }
    }

    fn rows(&self, layer: usize) -> usize {
        self.layers().rows(layer)
    }

    /// Which genes a neuron of any layer but the first has. `to` may be one past the last command.
    fn genes_of(&self, layer: usize, to: usize) -> Range<usize> {
        let last = self.shape.len() - 1;
        let before: usize = (1..layer).map(|layer| self.rows(layer) * (self.shape[layer - 1] + 1)).sum();
        if layer < last {
            let count = self.shape[layer - 1] + 1;
            return before + to % self.rows(layer) * count..before + (to % self.rows(layer) + 1) * count;
        }
        let count = |&channel: &Channel| self.rows(last - 1) + usize::from(self.layers().has_bias(channel));
        let first = before + self.commands[..to].iter().map(count).sum::<usize>();
        first..first + self.commands.get(to).map_or(0, count)
    }

    pub fn gene_count(&self) -> usize {
        self.genes_of(self.shape.len() - 1, self.commands.len()).start
    }

    /// The same network with more senses, and with any commands that it lacks after its own. With the genes that
    /// come second, it steers as it did: the new weights are zero.
    pub fn widened(
        &self,
        senses: Vec<Sense>,
        commands: &[Channel],
        genes: &[f32],
    ) -> Result<(Self, Vec<f32>)> {
        let (first_layer, rest) = genes.split_at(self.rows(1) * (self.senses.len() + 1));
        let widened = first_layer.chunks(self.senses.len() + 1).flat_map(|row| {
            let weight =
                |sense| self.senses.iter().position(|own| own == sense).map_or(0.0, |place| row[place]);
            senses.iter().map(weight).chain(row.last().copied())
        });
        let mut genes: Vec<f32> = widened.chain(rest.iter().copied()).collect();
        let added = commands.iter().filter(|command| !self.commands.contains(command));
        let commands = self.commands.iter().chain(added).copied().collect();
        let network = Self::new(senses, self.hidden(), commands, self.wiring)?;
        genes.resize(network.gene_count(), 0.0);
        Ok((network, genes))
    }

    /// The places of the genes of each sense and each command whose genes are all zero.
    pub fn unused_weights(&self, genes: &[f32]) -> Vec<usize> {
        let of_sense = |sense| (0..self.rows(1)).map(|row| self.genes_of(1, row).start + sense).collect();
        let of_command = |command| self.genes_of(self.shape.len() - 1, command).collect();
        let groups = (0..self.senses.len()).map(of_sense).chain((0..self.commands.len()).map(of_command));
        groups
            .filter(|places: &Vec<usize>| places.iter().all(|&place| genes[place] == 0.0))
            .flatten()
            .collect()
    }

    /// The weight from a neuron of `layer` to one of the next, as a plain network would have it.
    pub fn weight(&self, genes: &[f32], layer: usize, from: usize, to: usize) -> f32 {
        let (genes, signed) =
            (&genes[self.genes_of(layer + 1, to)], |is_negated| if is_negated { -1.0 } else { 1.0 });
        let (pairs, is_twin) = (self.rows(layer), to >= self.rows(layer + 1));
        match layer {
            _ if self.wiring == Wiring::Plain => genes[from],
            0 => genes[from] * signed(is_twin && self.senses[from].is_sided()),
            _ if layer + 2 == self.shape.len() => {
                genes[from % pairs] * signed(from >= pairs && self.commands[to].is_sided())
            }
            _ => genes[from % pairs] + genes[pairs + from % pairs] * signed(is_twin != (from >= pairs)),
        }
    }

    /// The bias of a neuron of the layer after `layer`, as a plain network would have it.
    pub fn bias(&self, genes: &[f32], layer: usize, to: usize) -> f32 {
        let has_bias = layer + 2 < self.shape.len() || self.layers().has_bias(self.commands[to]);
        if has_bias { genes[self.genes_of(layer + 1, to).end - 1] } else { 0.0 }
    }

    /// `neurons` is filled with the value of every neuron, layer by layer.
    #[inline(always)]
    pub fn decide<R: Lanes>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Commands<R> {
        if let Some(unrolled) = self.unrolled {
            return unrolled.decide(genes, view, neurons);
        }
        observe(&self.senses, view, neurons);
        self.layers().commands(genes, neurons)
    }

    /// For senses that were read elsewhere.
    pub fn outputs(&self, genes: &[f32], senses: &[f32]) -> Vec<f32> {
        let mut neurons = senses.to_vec();
        neurons.resize(self.shape.iter().sum(), 0.0);
        self.layers().propagate(genes, &mut neurons).to_vec()
    }
}

/// Lays outputs in ±1 over some commands. Those that are not sided are mapped to 0 to 1.
#[inline(always)]
pub fn commands_from<R: Real>(
    outputs: impl Iterator<Item = R>,
    channels: &[Channel],
    mut commands: Commands<R>,
) -> Commands<R> {
    for (output, &channel) in outputs.zip(channels) {
        *commands.channel_mut(channel) =
            if channel.is_sided() { output } else { output.plus(1.0).times(0.5) };
    }
    commands
}
