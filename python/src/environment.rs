//! The single and the vector environment.

use perilune::{FlightResult, Interface};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::objects::{Flight, Look, Picture, Scenario};
use crate::{Raise, buffer, floats};

/// Senses, commands, and the ticks in a step.
type InterfaceParts = (Option<String>, Option<String>, Option<u32>);
/// The reward, whether it terminated, whether it was truncated, and its info.
type SingleStep<'py> = (f64, bool, bool, Bound<'py, PyDict>);
/// The rewards, terminations and truncations, and the index and info of each flight that has ended.
type VectorStep<'py> = ([Bound<'py, PyByteArray>; 3], Vec<(usize, Bound<'py, PyDict>)>);

fn interface((senses, commands, decide_every): InterfaceParts) -> Interface {
    let mut interface = Interface::default();
    (interface.senses, interface.commands, interface.decide_every) = (senses, commands, decide_every);
    interface
}

fn info(py: Python<'_>, result: Option<FlightResult>) -> PyResult<Bound<'_, PyDict>> {
    let info = PyDict::new(py);
    if let Some(result) = result {
        info.set_item("outcome", result.outcome)?;
        info.set_item("is_success", result.succeeded)?;
        info.set_item("fitness", result.fitness)?;
        info.set_item("fuel_used", result.fuel_used)?;
        info.set_item("time", result.time)?;
        info.set_item("seed", result.seed)?;
    }
    Ok(info)
}

#[pyclass]
pub struct Environment(perilune::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(scenario: &Scenario, parts: InterfaceParts) -> PyResult<Self> {
        perilune::Environment::new(&scenario.0, &interface(parts)).map(Self).or_raise()
    }

    fn interface(&self) -> (Vec<&'static str>, Vec<&'static str>, u32) {
        (self.0.senses(), self.0.commands(), self.0.decide_every())
    }

    /// Begins a flight of the series of `first_seed`.
    fn reset(&mut self, first_seed: u64, index: u64) -> PyResult<()> {
        self.0.reset(Some(perilune::Environment::seed_in_series(first_seed, index))).or_raise()
    }

    fn step<'py>(&mut self, py: Python<'py>, action: &[u8]) -> PyResult<SingleStep<'py>> {
        let step = self.0.step(&floats(action)).or_raise()?;
        Ok((step.reward, step.terminated, step.truncated, info(py, step.result)?))
    }

    fn observation<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        buffer(py, self.0.observation())
    }

    fn flight(&self) -> PyResult<Flight> {
        self.0.flight().map(Flight).or_raise()
    }

    fn picture(&self, py: Python, look: &Look) -> PyResult<Picture> {
        py.detach(|| self.0.picture(&look.0)).map(Picture).or_raise()
    }
}

#[pyclass]
pub struct VectorEnvironment(perilune::VectorEnvironment);

#[pymethods]
impl VectorEnvironment {
    #[new]
    fn new(
        scenario: &Scenario,
        parts: InterfaceParts,
        count: usize,
        max_steps: Option<u32>,
    ) -> PyResult<Self> {
        let mut interface = interface(parts);
        interface.max_steps = max_steps;
        perilune::VectorEnvironment::new(&scenario.0, &interface, count).map(Self).or_raise()
    }

    fn reset(&mut self, py: Python, seeds: Vec<Option<u64>>) -> PyResult<()> {
        py.detach(|| self.0.reset(&seeds)).or_raise()
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<VectorStep<'py>> {
        let steps = py.detach(|| self.0.step(&floats(actions))).or_raise()?;
        let rewards: Vec<f64> = steps.iter().map(|step| step.reward).collect();
        let (terminated, truncated): (Vec<u8>, Vec<u8>) =
            steps.iter().map(|step| (u8::from(step.terminated), u8::from(step.truncated))).unzip();
        let ended = steps.iter().enumerate().filter(|(_, step)| step.result.is_some());
        let infos =
            ended.map(|(index, step)| Ok((index, info(py, step.result)?))).collect::<PyResult<_>>()?;
        Ok(([buffer(py, &rewards), buffer(py, &terminated), buffer(py, &truncated)], infos))
    }

    fn observations<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        buffer(py, self.0.observations())
    }
}
