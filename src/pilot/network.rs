//! A feed-forward network with one hidden layer. Each neuron's genes are its weights, then its bias.
//!
//! Landing from the left is landing from the right in a mirror, and a mirrored network has that built in.
//! Its hidden neurons come in pairs that share their genes, with the weights of sided senses negated in the
//! second. Throttle reads each pair's sum and turning reads its difference. So there are half as many genes
//! to learn and half as many products to work out.

use super::senses::Sense;
use super::view::View;
use crate::choice::choice;
use crate::math::real::Real;
use crate::scenario::Handling;
use crate::sim::commands::{Channel, Steering};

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
    hidden: usize,
    commands: Vec<Channel>,
    wiring: Wiring,
}

impl Network {
    pub fn new(
        senses: Vec<Sense>,
        hidden: usize,
        commands: Vec<Channel>,
        wiring: Wiring,
    ) -> Result<Self, &'static str> {
        let unsided = senses.iter().filter(|sense| !sense.is_sided()).count();
        if wiring == Wiring::Mirrored
            && (hidden % 2 == 1 || !senses.is_sorted_by_key(|sense| sense.is_sided()))
        {
            return Err(
                "a mirrored network needs an even number of hidden neurons, and its sided senses last",
            );
        }
        if !commands.iter().all(|channel| Channel::steering(Handling::Thrusters).contains(channel)) {
            return Err("a network's commands can be only `throttle`, `turn`, `side` and `hold`");
        }
        Ok(Self { senses, unsided, hidden, commands, wiring })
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

    /// The neurons in each layer.
    pub fn shape(&self) -> [usize; 3] {
        [self.senses.len(), self.hidden, self.commands.len()]
    }

    /// How many hidden neurons have genes of their own.
    fn rows(&self) -> usize {
        if self.wiring == Wiring::Mirrored { self.hidden / 2 } else { self.hidden }
    }

    fn has_bias(&self, channel: Channel) -> bool {
        self.wiring == Wiring::Plain || !channel.is_sided()
    }

    pub fn gene_count(&self) -> usize {
        let biases = self.commands.iter().filter(|&&channel| self.has_bias(channel)).count();
        (self.senses.len() + 1 + self.commands.len()) * self.rows() + biases
    }

    /// The weight from a neuron of `layer` (0 or 1) to one of the next. A pair's twins are `rows` apart.
    pub fn weight(&self, genes: &[f32], layer: usize, from: usize, to: usize) -> f32 {
        let (rows, row) = (self.rows(), self.senses.len() + 1);
        let (gene, negated) = if layer == 0 {
            (to % rows * row + from, to >= rows && self.senses[from].is_sided())
        } else {
            let before: usize =
                self.commands[..to].iter().map(|&channel| rows + usize::from(self.has_bias(channel))).sum();
            (rows * row + before + from % rows, from >= rows && self.commands[to].is_sided())
        };
        if negated { -genes[gene] } else { genes[gene] }
    }

    #[cfg(test)]
    pub fn bias(&self, genes: &[f32], layer: usize, to: usize) -> f32 {
        match layer {
            0 => genes[to % self.rows() * (self.senses.len() + 1) + self.senses.len()],
            _ if !self.has_bias(self.commands[to]) => 0.0,
            _ => {
                let after: usize = self.commands[to + 1..]
                    .iter()
                    .map(|&channel| self.rows() + usize::from(self.has_bias(channel)))
                    .sum();
                genes[genes.len() - after - 1]
            }
        }
    }

    /// `neurons` is filled with the inputs, the hidden values and the outputs.
    #[inline(always)]
    pub fn decide<R: Real>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Steering<R> {
        let zero = view.craft.x.constant(0.0);
        let (inputs, rest) = neurons.split_at_mut(self.senses.len());
        let (hidden, outputs) = rest.split_at_mut(self.hidden);
        for (input, sense) in inputs.iter_mut().zip(&self.senses) {
            *input = sense.read(view);
        }
        let (first_genes, mut genes) = genes.split_at((inputs.len() + 1) * self.rows());
        let (firsts, twins) = hidden.split_at_mut(self.rows());
        let rows = first_genes.chunks_exact(inputs.len() + 1);
        if self.wiring == Wiring::Plain {
            for (value, row) in firsts.iter_mut().zip(rows) {
                *value = weigh(row[inputs.len()], row, inputs);
            }
            for value in firsts.iter_mut() {
                *value = value.tanh_pade();
            }
        } else {
            let (unsided, sided) = inputs.split_at(self.unsided);
            for ((value, twin), row) in firsts.iter_mut().zip(twins.iter_mut()).zip(rows) {
                let (shared, opposed) =
                    (weigh(row[inputs.len()], row, unsided), weigh(zero, &row[unsided.len()..], sided));
                (*value, *twin) = ((shared + opposed).softsign(), (shared - opposed).softsign());
            }
        }

        let mut commands = Steering::filled(zero);
        for (output, &channel) in outputs.iter_mut().zip(&self.commands) {
            let row;
            (row, genes) = genes.split_at(firsts.len() + usize::from(self.has_bias(channel)));
            let mut sum = row.get(firsts.len()).copied().unwrap_or(zero);
            *output = if self.wiring == Wiring::Plain {
                weigh(sum, row, firsts).tanh_pade()
            } else {
                for ((&weight, &value), &twin) in row.iter().zip(&*firsts).zip(&*twins) {
                    sum = sum + weight * if channel.is_sided() { value - twin } else { value + twin };
                }
                sum.between(-1.0, 1.0)
            };
            if let Some(command) = commands.channel_mut(channel) {
                *command = if channel.is_sided() { *output } else { output.plus(1.0).times(0.5) };
            }
        }
        commands
    }
}

#[inline(always)]
fn weigh<R: Real>(mut sum: R, weights: &[R], values: &[R]) -> R {
    for (&weight, &value) in weights.iter().zip(values) {
        sum = sum + weight * value;
    }
    sum
}
