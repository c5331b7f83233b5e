//! The pages, in the order in which they are taught.

mod cannon;
mod evolution;
mod generation;
mod gravity;
mod motion;
mod products;
mod rivals;
mod shapes;
mod stack;
mod transforms;
mod vectors;

#[cfg(test)]
mod tests;

use super::Step;
use crate::error::Result;

pub struct Page {
    pub name: &'static str,
    /// Called when the page is opened, so it may fly or breed what its steps show.
    pub steps: fn() -> Result<Vec<Step>>,
}

pub const PAGES: &[Page] = &[
    Page { name: "shapes", steps: shapes::steps },
    Page { name: "transforms", steps: transforms::steps },
    Page { name: "the stack", steps: stack::steps },
    Page { name: "vectors", steps: vectors::steps },
    Page { name: "dot and cross", steps: products::steps },
    Page { name: "motion", steps: motion::steps },
    Page { name: "gravity", steps: gravity::steps },
    Page { name: "evolution", steps: evolution::steps },
];
