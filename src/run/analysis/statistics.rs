//! Medians, confidence intervals, and ranks that claim no more than the intervals show.

/// The normal quantile for 95%, two-sided.
const NORMAL_QUANTILE: f64 = 1.96;
/// Student's, from one degree of freedom on.
const T_QUANTILES: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Spread {
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self { median: values[values.len() / 2].midpoint(values[(values.len() - 1) / 2]), min, max })
    }
}

/// A mean landing rate, with its 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Rate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// The rate of pilots on the same flights. The luck of the flights and that of the seeds are independent,
    /// so their squared errors add. The sum gives Wilson's formula its effective number of trials.
    pub fn of(rates: &[f64], flights: u64) -> Self {
        let count = rates.len() as f64;
        let mean = rates.iter().sum::<f64>() / count;
        let squares: f64 = rates.iter().map(|rate| (rate - mean).powi(2)).sum();
        let by_flights = NORMAL_QUANTILE.powi(2) / flights as f64;
        if squares == 0.0 {
            return Self::wilson(mean, by_flights);
        }
        let variance_of_mean = squares / (count - 1.0) / count;
        let by_seeds = t_quantile(rates.len() - 1).powi(2) * variance_of_mean / (mean * (1.0 - mean));
        Self::wilson(mean, by_flights + by_seeds)
    }

    /// The rate of pilots whose flights leave nothing to chance, so that each has 0 or 1. The rate of one pilot
    /// is then exact, and several runs are as many trials of their settings.
    pub fn of_outcomes(rates: &[f64]) -> Self {
        let count = rates.len() as f64;
        let mean = rates.iter().sum::<f64>() / count;
        Self::wilson(mean, if rates.len() == 1 { 0.0 } else { NORMAL_QUANTILE.powi(2) / count })
    }

    /// `weight` is z² / n, for the quantile z and n trials.
    fn wilson(mean: f64, weight: f64) -> Self {
        let centre = (mean + weight / 2.0) / (1.0 + weight);
        let half = (weight * (mean * (1.0 - mean) + weight / 4.0)).sqrt() / (1.0 + weight);
        Self { mean, low: (centre - half).clamp(0.0, mean), high: (centre + half).clamp(mean, 1.0) }
    }

    /// A rank is one more than the number of rivals whose intervals lie wholly above this one. So two rates share a
    /// rank only if their intervals meet.
    pub fn rank_among(&self, rivals: &[Self]) -> usize {
        1 + rivals.iter().filter(|rival| rival.low > self.high).count()
    }
}

fn t_quantile(degrees_of_freedom: usize) -> f64 {
    let freedom = degrees_of_freedom as f64;
    let beyond_table = NORMAL_QUANTILE + 2.37 / freedom + 3.2 / (freedom * freedom);
    T_QUANTILES.get(degrees_of_freedom - 1).copied().unwrap_or(beyond_table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{Purpose, Random};

    #[test]
    fn a_spread_is_the_median_and_the_range() {
        assert_eq!(
            Spread::of([9.0, 1.0, 2.0, 4.0].into_iter()),
            Some(Spread { median: 3.0, min: 1.0, max: 9.0 })
        );
        assert_eq!(Spread::of([].into_iter()), None);
    }

    #[test]
    fn intervals_are_those_of_the_tables() {
        for (rate, ends) in [
            (Rate::of(&[0.5], 100), [0.4038, 0.5962]),
            (Rate::of(&[1.0, 1.0], 100), [0.9630, 1.0]),
            (Rate::of_outcomes(&[1.0; 5]), [0.5655, 1.0]),
            (Rate::of_outcomes(&[1.0]), [1.0, 1.0]),
        ] {
            assert!((rate.low - ends[0]).abs() < 2e-4 && (rate.high - ends[1]).abs() < 2e-4, "{rate:?}");
        }
    }

    /// A flight is landed by every pilot whose skill is above its difficulty. All pilots fly the same flights, so
    /// their luck does not average out over the seeds.
    #[test]
    fn intervals_cover_the_true_rate_in_simulated_experiments() {
        const EXPERIMENTS: u64 = 2_000;
        const FLIGHTS: u64 = 200;
        // A skill is `best - range * u^skew` for a uniform u.
        for (seeds, best, range, skew) in [
            (1, 0.7, 0.0, 1),
            (3, 0.6, 0.1, 1),
            (5, 0.65, 0.25, 1),
            (20, 0.75, 0.5, 1),
            (5, 1.0, 1.0, 1),
            (8, 1.0, 0.5, 3),
        ] {
            let truth = best - range / f64::from(skew + 1);
            let is_covered = |&experiment: &u64| {
                let mut random = Random::stream(seeds, Purpose::Evaluation, 0, experiment);
                let difficulties: Vec<f64> = (0..FLIGHTS).map(|_| random.unit()).collect();
                let landed = |skill: f64| difficulties.iter().filter(|&&own| own < skill).count() as f64;
                let rates: Vec<f64> = (0..seeds)
                    .map(|_| landed(best - range * random.unit().powi(skew)) / FLIGHTS as f64)
                    .collect();
                let Rate { low, high, .. } = Rate::of(&rates, FLIGHTS);
                (low..=high).contains(&truth)
            };
            let coverage = (0..EXPERIMENTS).filter(is_covered).count() as f64 / EXPERIMENTS as f64;
            assert!((0.935..0.995).contains(&coverage), "{seeds} seeds round {truth}: {coverage}");
        }
    }

    #[test]
    fn ties_do_not_chain_through_an_interval_that_meets_two_others() {
        let rates = [[0.1, 0.2], [0.8, 0.9], [0.5, 0.65], [0.6, 0.85], [0.95, 1.0]].map(|[low, high]| Rate {
            mean: f64::midpoint(low, high),
            low,
            high,
        });
        assert_eq!(rates.map(|rate| rate.rank_among(&rates)), [5, 2, 3, 2, 1]);
    }
}
