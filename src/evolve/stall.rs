//! Noticing when a search on a fitness without noise has stopped getting anywhere.

use super::{OptimizerState, SearchSettings};

/// A gain of less than this share is no progress.
const LEAST_PROGRESS: f64 = 2e-3;

#[derive(Debug, Clone, PartialEq)]
pub struct Stall {
    /// None never stalls.
    patience: Option<u32>,
    best: f64,
    waited: u32,
}

impl Stall {
    pub fn new(settings: &SearchSettings) -> Self {
        Self { patience: settings.restart_after, best: f64::MIN, waited: 0 }
    }

    pub fn restore(settings: &SearchSettings, state: &OptimizerState) -> Option<Self> {
        let fresh = Self::new(settings);
        if settings.restart_after.is_none() {
            return Some(fresh);
        }
        Some(Self {
            best: state.number("stall_best")?,
            waited: state.number("stall_waited")? as u32,
            ..fresh
        })
    }

    pub fn added_to(&self, state: OptimizerState) -> OptimizerState {
        state.with("stall_best", [self.best]).with("stall_waited", [self.waited.into()])
    }

    pub fn reset(&mut self) {
        (self.best, self.waited) = (f64::MIN, 0);
    }

    /// True when it is time to start again, which also begins a new watch.
    pub fn is_over(&mut self, best: f64) -> bool {
        let Some(patience) = self.patience else { return false };
        self.waited = self.waited.saturating_add(1);
        if best - self.best > LEAST_PROGRESS * best.abs() {
            (self.best, self.waited) = (best, 0);
        }
        let stalled = self.waited >= patience;
        if stalled {
            self.reset();
        }
        stalled
    }
}
