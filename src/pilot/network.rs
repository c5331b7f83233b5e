//! A feed-forward network. Its genes go layer by layer and neuron by neuron: the weights, then the bias.
//!
//! Landing from the left is landing from the right in a mirror, and a mirrored network has that built in.
//! Its hidden neurons come in pairs that share their genes, with the weights of sided inputs negated in the
//! second. The next layer reads each pair's sum, which is the same in a mirror, and its difference, which is
//! sided. So there are half as many genes to learn and half as many products to work out.

use std::ops::Range;

use super::senses::Sense;
use super::view::View;
use crate::choice::choice;
use crate::error::{Result, refuse};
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
    /// The neurons in each layer, from the senses to the commands.
    shape: Vec<usize>,
    commands: Vec<Channel>,
    wiring: Wiring,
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
        if !commands.iter().all(|channel| Channel::steering(Handling::Thrusters).contains(channel)) {
            refuse!("a network's commands can be only `throttle`, `turn`, `side` and `hold`");
        }
        let unsided = senses.iter().filter(|sense| !sense.is_sided()).count();
        Ok(Self {
            shape: [&[senses.len()], hidden, &[commands.len()]].concat(),
            senses,
            unsided,
            commands,
            wiring,
        })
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

    /// How many of a hidden layer's neurons have genes of their own. A pair's twins are that far apart.
    #[inline(always)]
    fn rows(&self, layer: usize) -> usize {
        if self.wiring == Wiring::Mirrored { self.shape[layer] / 2 } else { self.shape[layer] }
    }

    #[inline(always)]
    fn has_bias(&self, channel: Channel) -> bool {
        self.wiring == Wiring::Plain || !channel.is_sided()
    }

    /// Which genes a neuron of any layer but the first has. `to` may be one past the last command.
    fn genes_of(&self, layer: usize, to: usize) -> Range<usize> {
        let last = self.shape.len() - 1;
        let before: usize = (1..layer).map(|layer| self.rows(layer) * (self.shape[layer - 1] + 1)).sum();
        if layer < last {
            let count = self.shape[layer - 1] + 1;
            return before + to % self.rows(layer) * count..before + (to % self.rows(layer) + 1) * count;
        }
        let count = |&channel: &Channel| self.rows(last - 1) + usize::from(self.has_bias(channel));
        let first = before + self.commands[..to].iter().map(count).sum::<usize>();
        first..first + self.commands.get(to).map_or(0, count)
    }

    pub fn gene_count(&self) -> usize {
        self.genes_of(self.shape.len() - 1, self.commands.len()).start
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

    #[cfg(test)]
    pub fn bias(&self, genes: &[f32], layer: usize, to: usize) -> f32 {
        let has_bias = layer + 2 < self.shape.len() || self.has_bias(self.commands[to]);
        if has_bias { genes[self.genes_of(layer + 1, to).end - 1] } else { 0.0 }
    }

    /// `neurons` is filled with the value of every neuron, layer by layer.
    #[inline(always)]
    pub fn decide<R: Real>(&self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Steering<R> {
        for (input, sense) in neurons.iter_mut().zip(&self.senses) {
            *input = sense.read(view);
        }
        let outputs = self.propagate(genes, neurons).iter().copied();
        commands_from(outputs, &self.commands, Steering::filled(view.craft.x.constant(0.0)))
    }

    /// For senses that were read elsewhere.
    pub fn outputs(&self, genes: &[f32], senses: &[f32]) -> Vec<f32> {
        let mut neurons = senses.to_vec();
        neurons.resize(self.shape.iter().sum(), 0.0);
        self.propagate(genes, &mut neurons).to_vec()
    }

    /// From the senses, which are the first of the neurons, to the outputs, which are the last.
    #[inline(always)]
    fn propagate<'a, R: Real>(&self, mut genes: &[R], neurons: &'a mut [R]) -> &'a [R] {
        let zero = neurons[0].constant(0.0);
        let (mut inputs, mut rest) = neurons.split_at_mut(self.senses.len());
        // A plain network's commands are a layer like any other.
        let layers = self.shape.len() - usize::from(self.wiring == Wiring::Mirrored);
        for layer in 1..layers {
            let count = self.rows(layer);
            let (own_genes, values);
            (own_genes, genes) = genes.split_at((inputs.len() + 1) * count);
            (values, rest) = rest.split_at_mut(self.shape[layer]);
            let mut done = 0;
            while count - done >= 4 {
                done += self.fire::<R, 4>(layer, done, own_genes, inputs, values);
            }
            if count - done >= 2 {
                done += self.fire::<R, 2>(layer, done, own_genes, inputs, values);
            }
            if count > done {
                self.fire::<R, 1>(layer, done, own_genes, inputs, values);
            }
            inputs = values;
        }
        if self.wiring == Wiring::Mirrored {
            let (firsts, twins) = inputs.split_at(inputs.len() / 2);
            for (output, &channel) in rest.iter_mut().zip(&self.commands) {
                let row;
                (row, genes) = genes.split_at(firsts.len() + usize::from(self.has_bias(channel)));
                let bias = row.get(firsts.len()).copied().unwrap_or(zero);
                let [sum] = weigh_pairs([bias], [row], firsts, twins, channel.is_sided());
                *output = sum.between(-1.0, 1.0);
            }
            inputs = rest;
        }

        inputs
    }

    /// Works out `N` of a layer's rows, from `first` on, and returns `N`. One sum has to wait for each of its
    /// additions, but several side by side keep the processor busy.
    #[inline(always)]
    fn fire<R: Real, const N: usize>(
        &self,
        layer: usize,
        first: usize,
        genes: &[R],
        inputs: &[R],
        values: &mut [R],
    ) -> usize {
        let (zero, length) = (inputs[0].constant(0.0), inputs.len() + 1);
        let (mut rows, mut biases) = ([genes; N], [zero; N]);
        for index in 0..N {
            rows[index] = &genes[(first + index) * length..][..length];
            biases[index] = rows[index][inputs.len()];
        }
        if self.wiring == Wiring::Plain {
            let (sums, values) = (weigh(biases, rows, inputs), &mut values[first..first + N]);
            for index in 0..N {
                values[index] = sums[index].tanh_pade();
            }
            return N;
        }
        let (left, right) = inputs.split_at(if layer == 1 { self.unsided } else { inputs.len() / 2 });
        let mut later = rows;
        for row in &mut later {
            *row = &row[left.len()..];
        }
        let (shared, opposed) = match layer {
            1 => (weigh(biases, rows, left), weigh([zero; N], later, right)),
            _ => (
                weigh_pairs(biases, rows, left, right, false),
                weigh_pairs([zero; N], later, left, right, true),
            ),
        };
        let (firsts, twins) = values.split_at_mut(values.len() / 2);
        let (firsts, twins) = (&mut firsts[first..first + N], &mut twins[first..first + N]);
        for index in 0..N {
            firsts[index] = (shared[index] + opposed[index]).softsign();
            twins[index] = (shared[index] - opposed[index]).softsign();
        }
        N
    }
}

/// Lays outputs in ±1 over some steering. A channel that is not sided runs from 0 to 1.
#[inline(always)]
pub fn commands_from<R: Real>(
    outputs: impl Iterator<Item = R>,
    channels: &[Channel],
    mut commands: Steering<R>,
) -> Steering<R> {
    for (output, &channel) in outputs.zip(channels) {
        if let Some(command) = commands.channel_mut(channel) {
            *command = if channel.is_sided() { output } else { output.plus(1.0).times(0.5) };
        }
    }
    commands
}

/// Adds to each sum the values times its row of weights.
#[inline(always)]
fn weigh<R: Real, const N: usize>(mut sums: [R; N], rows: [&[R]; N], values: &[R]) -> [R; N] {
    let rows = cut(rows, values.len());
    for (input, &value) in values.iter().enumerate() {
        for index in 0..N {
            sums[index] = sums[index] + rows[index][input] * value;
        }
    }
    sums
}

/// Weighs each pair's difference if the result is to be sided, and otherwise its sum.
#[inline(always)]
fn weigh_pairs<R: Real, const N: usize>(
    mut sums: [R; N],
    rows: [&[R]; N],
    firsts: &[R],
    twins: &[R],
    is_sided: bool,
) -> [R; N] {
    let rows = cut(rows, firsts.len());
    for (pair, (&value, &twin)) in firsts.iter().zip(twins).enumerate() {
        let value = if is_sided { value - twin } else { value + twin };
        for index in 0..N {
            sums[index] = sums[index] + rows[index][pair] * value;
        }
    }
    sums
}

/// Rows of a known length need no bounds checks.
#[inline(always)]
fn cut<R, const N: usize>(mut rows: [&[R]; N], length: usize) -> [&[R]; N] {
    for row in &mut rows {
        *row = &row[..length];
    }
    rows
}
