//! A network's arithmetic, from its senses to its commands.

use super::network::{Wiring, commands_from};
use crate::math::real::{Real, tanh_pade};
use crate::sim::craft::commands::{Channel, Commands};

/// The fields of a `Network` that its arithmetic needs. Where they are constants, its loops unroll.
#[derive(Clone, Copy, PartialEq)]
pub struct Layers<'a> {
    pub unsided: usize,
    pub shape: &'a [usize],
    pub commands: &'a [Channel],
    pub wiring: Wiring,
}

impl Layers<'_> {
    /// How many of a hidden layer's neurons have genes of their own. A pair's twins are that far apart.
    #[inline(always)]
    pub fn rows(&self, layer: usize) -> usize {
        if self.wiring == Wiring::Mirrored { self.shape[layer] / 2 } else { self.shape[layer] }
    }

    #[inline(always)]
    pub fn has_bias(&self, channel: Channel) -> bool {
        self.wiring == Wiring::Plain || !channel.is_sided()
    }

    #[inline(always)]
    pub fn commands<R: Real>(&self, genes: &[R], neurons: &mut [R]) -> Commands<R> {
        let idle = Commands::filled(neurons[0].constant(0.0));
        commands_from(self.propagate(genes, neurons).iter().copied(), self.commands, idle)
    }

    /// From the senses, which are the first of the neurons, to the outputs, which are the last.
    #[inline(always)]
    pub fn propagate<'a, R: Real>(&self, mut genes: &[R], neurons: &'a mut [R]) -> &'a [R] {
        let zero = neurons[0].constant(0.0);
        let (mut inputs, mut rest) = neurons.split_at_mut(self.shape[0]);
        let last = self.shape.len() - 1;
        for layer in 1..last {
            let count = self.rows(layer);
            let (own_genes, values);
            (own_genes, genes) = genes.split_at((inputs.len() + 1) * count);
            (values, rest) = rest.split_at_mut(self.shape[layer]);
            let mut done = 0;
            while count - done >= 4 {
                done += self.activate::<R, 4>(layer, done, own_genes, inputs, values);
            }
            if count - done >= 2 {
                done += self.activate::<R, 2>(layer, done, own_genes, inputs, values);
            }
            if count > done {
                self.activate::<R, 1>(layer, done, own_genes, inputs, values);
            }
            inputs = values;
        }
        let outputs = &mut rest[..self.commands.len()];
        if self.wiring == Wiring::Plain {
            let mut done = 0;
            while outputs.len() - done >= 2 {
                done += self.activate::<R, 2>(last, done, genes, inputs, outputs);
            }
            if outputs.len() > done {
                self.activate::<R, 1>(last, done, genes, inputs, outputs);
            }
            return outputs;
        }
        let (firsts, twins) = inputs.split_at(inputs.len() / 2);
        for (output, &channel) in outputs.iter_mut().zip(self.commands) {
            let row;
            (row, genes) = genes.split_at(firsts.len() + usize::from(self.has_bias(channel)));
            let bias = row.get(firsts.len()).copied().unwrap_or(zero);
            let [sum] = dot_pairs([bias], [row], firsts, twins, channel.is_sided());
            *output = sum.clamped(-1.0, 1.0);
        }
        outputs
    }

    /// Works out `N` of a layer's rows, from `first` on, and returns `N`. One sum has to wait for each of its
    /// additions, but several side by side keep the processor busy.
    #[inline(always)]
    fn activate<R: Real, const N: usize>(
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
            values[first..first + N].copy_from_slice(&tanh_pade(dot(biases, rows, inputs)));
            return N;
        }
        let (left, right) = inputs.split_at(if layer == 1 { self.unsided } else { inputs.len() / 2 });
        let mut later = rows;
        for row in &mut later {
            *row = &row[left.len()..];
        }
        let (shared, opposed) = match layer {
            1 => (dot(biases, rows, left), dot([zero; N], later, right)),
            _ => {
                (dot_pairs(biases, rows, left, right, false), dot_pairs([zero; N], later, left, right, true))
            }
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

/// Adds to each sum the values times its row of weights.
#[inline(always)]
fn dot<R: Real, const N: usize>(mut sums: [R; N], rows: [&[R]; N], values: &[R]) -> [R; N] {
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
fn dot_pairs<R: Real, const N: usize>(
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
