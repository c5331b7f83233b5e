//! CMA-ES with restarts, with the constants of Hansen's tutorial. The covariance is factored by Cholesky's
//! method (Krause, Arbonès and Igel, 2016), which needs no eigenvectors.

use super::stall::Stall;
use super::{Optimizer, OptimizerState, Population, Scores, SearchSettings, rank_weights, ranking};
use crate::math::random::Random;
use crate::math::vectors::dot;

/// After a change of problem, the step is this share of the first.
const WIDENED: f64 = 0.5;

pub struct Cma {
    settings: SearchSettings,
    step: f64,
    mean: Vec<f64>,
    /// The lower triangle, a row each.
    covariance: Vec<Vec<f64>>,
    factor: Vec<Vec<f64>>,
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
    stall: Stall,
    restarts: u32,
    /// The fittest genome of any restart, kept only where fitness is free of noise.
    record: Option<(f64, Vec<f32>)>,
    population: Population,
}

impl Cma {
    fn sample(&mut self, random: &mut Random) {
        let mut noise = vec![0.0; self.mean.len()];
        for genome in self.population.genes.chunks_exact_mut(self.mean.len()) {
            noise.fill_with(|| random.normal());
            for ((gene, mean), row) in genome.iter_mut().zip(&self.mean).zip(&self.factor) {
                *gene = (mean + self.step * dot(row, &noise)) as f32;
            }
        }
    }

    /// Once from anywhere, then twice from near the best genome yet, where a better valley is often next door.
    fn restart(&mut self, random: &mut Random) {
        let fresh = Self::start(&self.settings, random);
        *self = Self { restarts: self.restarts.wrapping_add(1), record: self.record.take(), ..fresh };
        if let Some((_, genes)) = self.record.as_ref().filter(|_| !self.restarts.is_multiple_of(3)) {
            self.mean = genes.iter().map(|&gene| f64::from(gene).clamp(-2.5, 2.5)).collect();
            self.step *= 0.3 * libm::exp2(random.range(-1.5, 1.0));
        }
    }

    /// False when the distribution has collapsed or blown up.
    fn adapt(&mut self, fitness: &[f64]) -> bool {
        let (n, weights) = (self.mean.len() as f64, rank_weights(fitness.len()));
        let effective = 1.0 / dot(&weights, &weights);
        let step_rate = (effective + 2.0) / (n + effective + 5.0);
        let damping = 1.0 + step_rate + 2.0 * (((effective - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let path_rate = (4.0 + effective / n) / (n + 4.0 + 2.0 * effective / n);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + effective);
        let rank_many = (2.0 * (effective - 2.0 + 1.0 / effective) / ((n + 2.0) * (n + 2.0) + effective))
            .min(0.9 - rank_one);

        self.covariance.iter_mut().flatten().for_each(|entry| *entry *= 1.0 - rank_one - rank_many);
        let mut shift = vec![0.0; self.mean.len()];
        for (index, weight) in ranking(fitness).into_iter().zip(&weights) {
            let genes = self.population.genome(index).iter().zip(&self.mean);
            let offset: Vec<f64> = genes.map(|(&gene, mean)| (f64::from(gene) - mean) / self.step).collect();
            shift.iter_mut().zip(&offset).for_each(|(sum, part)| *sum += weight * part);
            add_outer_product(&mut self.covariance, &offset, rank_many * weight);
        }
        self.mean.iter_mut().zip(&shift).for_each(|(mean, part)| *mean += self.step * part);

        let follow = |path: &mut [f64], rate: f64, direction: &[f64]| {
            let gain = (rate * (2.0 - rate) * effective).sqrt();
            path.iter_mut()
                .zip(direction)
                .for_each(|(value, part)| *value = (1.0 - rate) * *value + gain * part);
        };
        follow(&mut self.step_path, step_rate, &solve_lower(&self.factor, &shift));
        follow(&mut self.shape_path, path_rate, &shift);
        add_outer_product(&mut self.covariance, &self.shape_path, rank_one);
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let surprise = dot(&self.step_path, &self.step_path).sqrt() / expected_length - 1.0;
        self.step *= libm::exp((step_rate / damping * surprise).min(1.0));

        let Some(factor) = cholesky(&self.covariance) else { return false };
        self.factor = factor;
        let widest = self
            .covariance
            .iter()
            .filter_map(|row| row.last())
            .fold(0.0, |widest, variance| variance.max(widest));
        (1e-5..1e3).contains(&(self.step * widest.sqrt()))
    }
}

impl Optimizer for Cma {
    fn start(settings: &SearchSettings, random: &mut Random) -> Self {
        let SearchSettings { genome_length: length, step, .. } = *settings;
        let identity: Vec<Vec<f64>> =
            (0..length).map(|row| (0..=row).map(|column| f64::from(column == row)).collect()).collect();
        let mut search = Self {
            settings: settings.clone(),
            step,
            mean: settings
                .first_mean()
                .unwrap_or_else(|| (0..length).map(|_| random.range(-step, step)).collect()),
            covariance: identity.clone(),
            factor: identity,
            step_path: vec![0.0; length],
            shape_path: vec![0.0; length],
            stall: Stall::new(settings),
            restarts: 0,
            record: None,
            population: Population::new(length, vec![0.0; length * settings.population]),
        };
        search.sample(random);
        search
    }

    fn restore(settings: &SearchSettings, population: Population, state: &OptimizerState) -> Option<Self> {
        let length = settings.genome_length;
        let triangle = |name| {
            let mut entries = state.list(name, length * (length + 1) / 2)?.into_iter();
            Some((1..=length).map(|width| entries.by_ref().take(width).collect()).collect())
        };
        let record_genes =
            state.list("record_genes", length).map(|genes| genes.iter().map(|&gene| gene as f32).collect());
        Some(Self {
            settings: settings.clone(),
            step: state.number("step")?,
            mean: state.list("mean", length)?,
            covariance: triangle("covariance")?,
            factor: triangle("factor")?,
            step_path: state.list("step_path", length)?,
            shape_path: state.list("shape_path", length)?,
            stall: Stall::restore(settings, state)?,
            restarts: state.number("restarts")? as u32,
            record: state.number("record_fitness").zip(record_genes),
            population,
        })
    }

    fn state(&self) -> OptimizerState {
        let state = OptimizerState::default()
            .with("step", [self.step])
            .with("mean", self.mean.clone())
            .with("covariance", self.covariance.concat())
            .with("factor", self.factor.concat())
            .with("step_path", self.step_path.clone())
            .with("shape_path", self.shape_path.clone())
            .with("restarts", [self.restarts.into()])
            .with("record_fitness", self.record.iter().map(|(fitness, _)| *fitness))
            .with("record_genes", self.record.iter().flat_map(|(_, genes)| genes).map(|&gene| gene.into()));
        self.stall.added_to(state)
    }

    fn ask(&self) -> &Population {
        &self.population
    }

    fn tell(&mut self, Scores { fitness, .. }: Scores, random: &mut Random) {
        let leader = ranking(fitness)[0];
        let best = fitness[leader];
        if self.settings.restart_after.is_some()
            && self.record.as_ref().is_none_or(|(record, _)| best > *record)
        {
            self.record = Some((best, self.population.genome(leader).to_vec()));
        }
        if self.stall.is_over(best) || !self.adapt(fitness) {
            self.restart(random);
        }
        self.sample(random);
    }

    fn widen_search(&mut self, random: &mut Random) {
        self.record = None;
        self.stall.reset();
        if self.settings.widens_cma {
            // The shape that it learned belongs to the old problem, so only the mean is kept.
            let (mean, step) = (std::mem::take(&mut self.mean), WIDENED * self.settings.step);
            *self = Self { mean, step, restarts: self.restarts, ..Self::start(&self.settings, random) };
            self.sample(random);
        }
    }

    fn centre(&self) -> Vec<f32> {
        self.mean.iter().map(|&gene| gene as f32).collect()
    }
}

fn add_outer_product(triangle: &mut [Vec<f64>], vector: &[f64], weight: f64) {
    for (row, first) in triangle.iter_mut().zip(vector) {
        row.iter_mut().zip(vector).for_each(|(entry, second)| *entry += weight * first * second);
    }
}

fn solve_lower(triangle: &[Vec<f64>], target: &[f64]) -> Vec<f64> {
    let mut solution = Vec::with_capacity(target.len());
    for (row, value) in triangle.iter().zip(target) {
        solution.push((value - dot(row, &solution)) / row[solution.len()]);
    }
    solution
}

fn cholesky(triangle: &[Vec<f64>]) -> Option<Vec<Vec<f64>>> {
    let mut factor: Vec<Vec<f64>> = Vec::with_capacity(triangle.len());
    for (index, entries) in triangle.iter().enumerate() {
        let mut row = solve_lower(&factor, entries);
        let square = entries[index] - dot(&row, &row);
        row.push(square.is_normal().then_some(square).filter(|&square| square > 0.0)?.sqrt());
        factor.push(row);
    }
    Some(factor)
}
