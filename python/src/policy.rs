//! A Python function as the library's `Policy`.

use pyo3::prelude::*;

use crate::environment::{InterfaceParts, interface};
use crate::objects::{Flight, Scenario};
use crate::{buffer, exception, floats};

/// It has the methods `reset` and `act`, and the second takes and gives bytes.
struct Adapter(Py<PyAny>);

/// Whatever the policy raised, or an error of the library's.
struct Raised(PyErr);

impl From<perilune::Error> for Raised {
    fn from(error: perilune::Error) -> Self {
        Self(exception(error))
    }
}

impl perilune::Policy for Adapter {
    type Error = Raised;

    fn reset(&mut self) -> Result<(), Raised> {
        Python::attach(|py| self.0.call_method0(py, "reset").map(drop)).map_err(Raised)
    }

    fn act(&mut self, observations: &[f32]) -> Result<Vec<f32>, Raised> {
        let act = |py: Python| -> PyResult<Vec<f32>> {
            let actions = self.0.bind(py).call_method1("act", (buffer(py, observations),))?;
            Ok(floats(actions.extract::<&[u8]>()?))
        };
        Python::attach(act).map_err(Raised)
    }
}

/// The result is JSON.
#[pyfunction]
pub fn evaluate_policy(
    py: Python,
    scenario: &Scenario,
    policy: Py<PyAny>,
    parts: InterfaceParts,
    seed: u64,
    episodes: u64,
) -> PyResult<String> {
    let (policy, interface) = (&mut Adapter(policy), &interface(parts));
    let evaluation = py.detach(|| scenario.0.evaluate_policy(policy, interface, seed, episodes));
    Ok(serde_json::json!(evaluation.map_err(|Raised(error)| error)?).to_string())
}

/// Each flight comes with its fitness.
#[pyfunction]
pub fn fly_many(
    py: Python,
    scenario: &Scenario,
    policy: Py<PyAny>,
    parts: InterfaceParts,
    seed: u64,
    count: usize,
) -> PyResult<Vec<(Flight, f64)>> {
    let (policy, interface) = (&mut Adapter(policy), &interface(parts));
    let flown =
        py.detach(|| scenario.0.fly_many(policy, interface, seed, count)).map_err(|Raised(error)| error)?;
    Ok(flown.into_iter().map(|(flight, fitness)| (Flight(flight), fitness)).collect())
}
