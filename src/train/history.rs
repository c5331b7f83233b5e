//! A run's figures, generation by generation.

/// The figures of one generation. The field names are the columns of `history.csv`.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
pub struct Row {
    pub generation: u64,
    /// Since the run began, validation flights included.
    pub steps: u64,
    pub best: f64,
    pub mean: f64,
    /// The standard deviation of fitness.
    pub spread: f64,
    pub diversity: f64,
    /// The fraction of this generation's flights.
    pub landed: f64,
    /// The mean difficulty of the newest worlds, in a run that evolves those. In any other it is 0.
    #[serde(default)]
    pub frontier: f64,
}

/// Enough rows for a chart, however long the run: when it is full, every other one goes.
#[derive(Debug, Clone, Default)]
pub struct History {
    rows: Vec<Row>,
    halvings: u32,
}

impl History {
    const CAPACITY: usize = 1024;

    pub fn push(&mut self, row: Row) {
        // The newest row is always shown, but stays only if it is on the stride.
        let on_stride =
            |row: &Row, halvings: u32| row.generation.saturating_sub(1).is_multiple_of(1 << halvings.min(63));
        self.rows.pop_if(|last| !on_stride(last, self.halvings));
        if self.rows.len() >= Self::CAPACITY {
            self.halvings += 1;
            self.rows.retain(|row| on_stride(row, self.halvings));
        }
        self.rows.push(row);
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_stays_small_even_and_up_to_date() {
        let mut history = History::default();
        (1..=100_003).for_each(|generation| history.push(Row { generation, ..Row::default() }));
        let generations: Vec<u64> = history.rows().iter().map(|row| row.generation).collect();
        assert!((512..=1025).contains(&generations.len()));
        assert_eq!((generations[0], generations[1], generations[generations.len() - 1]), (1, 129, 100_003));
    }
}
