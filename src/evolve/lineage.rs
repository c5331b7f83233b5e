//! Whom each genome of a generation comes from.

use super::OptimizerState;

#[derive(Debug, Clone, PartialEq)]
pub struct Lineage {
    /// Places in the generation before. An elite has only the first, and a founder has neither.
    pub parents: Vec<[Option<u32>; 2]>,
    /// The place in the first generation to which the line of first parents leads.
    pub founders: Vec<u32>,
}

impl Lineage {
    pub(super) fn of_founders(size: usize) -> Self {
        Self { parents: vec![[None; 2]; size], founders: (0..size as u32).collect() }
    }

    pub(super) fn next(self, parents: Vec<[Option<u32>; 2]>) -> Self {
        let founders =
            parents.iter().filter_map(|[first, _]| Some(self.founders[(*first)? as usize])).collect();
        Self { parents, founders }
    }

    pub(super) fn added_to(&self, state: OptimizerState) -> OptimizerState {
        state
            .with("parents", self.parents.as_flattened().iter().map(|parent| parent.map_or(-1.0, f64::from)))
            .with("founders", self.founders.iter().copied().map(f64::from))
    }

    pub(super) fn restore(state: &OptimizerState, size: usize) -> Option<Self> {
        let place = |value: f64| (0.0..size as f64).contains(&value).then_some(value as u32);
        Some(Self {
            parents: state
                .list("parents", 2 * size)?
                .as_chunks()
                .0
                .iter()
                .map(|pair| pair.map(place))
                .collect(),
            founders: state.list("founders", size)?.into_iter().map(place).collect::<Option<_>>()?,
        })
    }
}
