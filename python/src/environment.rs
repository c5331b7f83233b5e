//! The single and the vector environment.

use perilune::{FlightResult, Interface};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::objects::{Flight, Look, Picture, Pilot, Scenario};
use crate::{Raise, buffer, craft_rows, floats};

/// Senses, commands, the ticks in a step, and the number of shared grounds.
pub type InterfaceParts = (Option<String>, Option<String>, Option<u32>, Option<u64>);
/// The reward, whether it terminated, whether it was truncated, and its info.
type SingleStep<'py> = (f64, bool, bool, Bound<'py, PyDict>);
/// The rewards, terminations and truncations, and the index and info of each flight that has ended.
type VectorStep<'py> = ([Bound<'py, PyByteArray>; 3], Vec<(usize, Bound<'py, PyDict>)>);

pub fn interface((senses, commands, decide_every, grounds): InterfaceParts) -> Interface {
    let mut interface = Interface::default();
    (interface.senses, interface.commands, interface.decide_every) = (senses, commands, decide_every);
    interface.grounds = grounds;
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

#[pyclass(frozen)]
pub struct State(perilune::State);

#[pymethods]
impl State {
    #[staticmethod]
    fn from_snapshot(py: Python, snapshot: &str) -> PyResult<Self> {
        py.detach(|| perilune::State::from_snapshot(snapshot)).map(Self).or_raise()
    }

    fn snapshot(&self) -> String {
        self.0.snapshot()
    }

    fn craft<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        craft_rows(py, &[self.0.craft()])
    }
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
    fn reset(&mut self, first_seed: u64, index: u64, scenario: Option<&Scenario>) -> PyResult<()> {
        let seed = Some(perilune::Environment::seed_in_series(first_seed, index));
        match scenario {
            Some(scenario) => self.0.reset_to(&scenario.0, seed).or_raise(),
            None => self.0.reset(seed).or_raise(),
        }
    }

    fn state(&self) -> PyResult<State> {
        self.0.state().map(State).or_raise()
    }

    fn restore(&mut self, state: &State) -> PyResult<()> {
        self.0.restore(&state.0).or_raise()
    }

    fn craft<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(craft_rows(py, &[self.0.craft().or_raise()?]))
    }

    fn drawn(&self) -> PyResult<String> {
        self.0.drawn().or_raise()
    }

    fn expert_action<'py>(&self, py: Python<'py>, pilot: &Pilot) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(buffer(py, &self.0.expert_action(&pilot.0).or_raise()?))
    }

    fn clean_picture(&self, py: Python, size: (u32, u32), span: Option<f64>) -> PyResult<Picture> {
        py.detach(|| self.0.clean_picture(size.0, size.1, span)).map(Picture).or_raise()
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
        threads: usize,
    ) -> PyResult<Self> {
        let mut interface = interface(parts);
        interface.max_steps = max_steps;
        perilune::VectorEnvironment::with_threads(&scenario.0, &interface, count, threads)
            .map(Self)
            .or_raise()
    }

    fn reset(
        &mut self,
        py: Python,
        seeds: Vec<Option<u64>>,
        mask: Option<Vec<bool>>,
        scenarios: Option<Vec<Py<Scenario>>>,
    ) -> PyResult<()> {
        let scenarios: Option<Vec<_>> =
            scenarios.as_ref().map(|all| all.iter().map(|own| &own.get().0).collect());
        py.detach(|| self.0.reset_some(&seeds, mask.as_deref(), scenarios.as_deref())).or_raise()
    }

    fn states(&mut self, py: Python) -> PyResult<Vec<State>> {
        Ok(py.detach(|| self.0.states()).or_raise()?.into_iter().map(State).collect())
    }

    fn restore(&mut self, py: Python, states: Vec<Py<State>>) -> PyResult<()> {
        let states: Vec<_> = states.iter().map(|state| &state.get().0).collect();
        py.detach(|| self.0.restore(&states)).or_raise()
    }

    fn crafts<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(craft_rows(py, &self.0.crafts().or_raise()?))
    }

    fn drawn(&self) -> PyResult<Vec<String>> {
        self.0.drawn().or_raise()
    }

    fn expert_actions<'py>(&mut self, py: Python<'py>, pilot: &Pilot) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(buffer(py, &py.detach(|| self.0.expert_actions(&pilot.0)).or_raise()?))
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
