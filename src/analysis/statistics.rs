//! Medians, confidence intervals, and ranks that claim no more than the intervals show.

/// For 95%, two-sided.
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
    /// Of one or more pilots on the same flights. The interval covers the luck of the flights, by Wilson's
    /// formula, and that of the seeds, by Student's.
    pub fn of(rates: &[f64], flights: u64) -> Self {
        let (count, flights) = (rates.len() as f64, flights as f64);
        let mean = rates.iter().sum::<f64>() / count;
        let prior = NORMAL_QUANTILE * NORMAL_QUANTILE / flights;
        let centre = (mean + prior / 2.0) / (1.0 + prior);
        let by_flights = (prior * (mean * (1.0 - mean) + prior / 4.0)).sqrt() / (1.0 + prior);
        let by_seeds = rates.len().checked_sub(2).map_or(0.0, |index| {
            let freedom = count - 1.0;
            let beyond_table = NORMAL_QUANTILE + 2.37 / freedom + 3.2 / (freedom * freedom);
            let variance = rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / freedom;
            T_QUANTILES.get(index).unwrap_or(&beyond_table) * (variance / count).sqrt()
        });
        Self {
            mean,
            low: (centre - by_flights).min(mean - by_seeds).max(0.0),
            high: (centre + by_flights).max(mean + by_seeds).min(1.0),
        }
    }
}

/// From 1. A new rank begins only where every interval above it is clear of every one below.
pub fn ranks(rates: &[Rate]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..rates.len()).collect();
    order.sort_by(|&a, &b| rates[b].high.total_cmp(&rates[a].high));
    let (mut ranks, mut rank, mut lowest) = (vec![0; rates.len()], 0, f64::INFINITY);
    for (place, index) in order.into_iter().enumerate() {
        if rates[index].high < lowest {
            rank = place + 1;
        }
        (ranks[index], lowest) = (rank, lowest.min(rates[index].low));
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let eleven = [0.4, 0.4, 0.4, 0.4, 0.4, 0.5, 0.6, 0.6, 0.6, 0.6, 0.6];
        for (rates, flights, ends) in [
            (&[0.5][..], 100, [0.4038, 0.5962]),
            (&[1.0, 1.0], 100, [0.9630, 1.0]),
            (&[0.4, 0.5, 0.6], 1_000, [0.2516, 0.7484]),
            (&eleven, 100_000, [0.4328, 0.5672]),
        ] {
            let Rate { low, high, .. } = Rate::of(rates, flights);
            assert!((low - ends[0]).abs() < 2e-4 && (high - ends[1]).abs() < 2e-4, "{rates:?}: {low} {high}");
        }
    }

    #[test]
    fn intervals_that_overlap_share_a_rank() {
        let rates = [[0.1, 0.2], [0.8, 0.9], [0.5, 0.65], [0.6, 0.85], [0.95, 1.0]];
        assert_eq!(
            ranks(&rates.map(|[low, high]| Rate { mean: f64::midpoint(low, high), low, high })),
            [5, 2, 2, 2, 1]
        );
    }
}
