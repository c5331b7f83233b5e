//! An optimiser's state as named lists of numbers, so that storing it depends on no struct's layout.

use std::collections::BTreeMap;

/// The names are stored in checkpoints, so a released one never changes meaning.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OptimizerState(pub BTreeMap<String, Vec<f64>>);

impl OptimizerState {
    pub fn with(mut self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.0.insert(name.to_owned(), values.into_iter().collect());
        self
    }

    /// None unless it is there, and of that length.
    pub fn list(&self, name: &str, length: usize) -> Option<Vec<f64>> {
        self.0.get(name).filter(|values| values.len() == length).cloned()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.list(name, 1)?.pop()
    }
}
