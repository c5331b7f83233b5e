//! `perilune._native`: the library's public API, with arrays as bytes. The Python modules beside it give it
//! NumPy, Gymnasium and its documentation.

mod environment;
mod objects;
mod policy;

use std::any::Any;
use std::cell::Cell;
use std::ffi::OsString;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

trait Raise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for Result<T, perilune::Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

fn exception(error: perilune::Error) -> PyErr {
    match error.is_bad_input() {
        true => PyValueError::new_err(error.to_string()),
        false => PyRuntimeError::new_err(error.to_string()),
    }
}

/// A row for each craft: t, x, y, vx, vy, angle and fuel.
fn craft_rows<'py>(py: Python<'py>, crafts: &[perilune::CraftState]) -> Bound<'py, PyByteArray> {
    let row = |craft: &perilune::CraftState| {
        let ([x, y], [vx, vy]) = (craft.position, craft.velocity);
        [craft.time, x, y, vx, vy, craft.angle, craft.fuel]
    };
    buffer(py, &crafts.iter().flat_map(row).collect::<Vec<_>>())
}

/// For `numpy.frombuffer`, which gives a writable array of it.
fn buffer<'py, T: bytemuck::Pod>(py: Python<'py>, numbers: &[T]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, bytemuck::cast_slice(numbers))
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}

/// Runs long work without the GIL. It is given a function that says whether to go on, which Ctrl-C makes false.
fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Result<T, perilune::Error> + Send,
) -> PyResult<T> {
    let mut signalled = Ok(());
    let done = py.detach(|| {
        work(&mut || {
            signalled = Python::attach(|py| py.check_signals());
            signalled.is_ok()
        })
    });
    signalled.and_then(|()| done.or_raise())
}

#[pyfunction]
fn run_arguments(arguments: Vec<OsString>) -> u8 {
    perilune::run_arguments(arguments)
}

thread_local! {
    /// It is held from just before this thread forks until just after, in the parent and in the child.
    static SUSPENSION: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

#[pyfunction]
fn suspend_drawing(py: Python) {
    py.detach(|| SUSPENSION.set(Some(Box::new(perilune::Picture::suspend_drawing()))));
}

#[pyfunction]
fn resume_drawing() {
    SUSPENSION.set(None);
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("OBSERVATION_LIMIT", perilune::Environment::OBSERVATION_LIMIT)?;
    module.add_function(wrap_pyfunction!(run_arguments, module)?)?;
    module.add_function(wrap_pyfunction!(suspend_drawing, module)?)?;
    module.add_function(wrap_pyfunction!(resume_drawing, module)?)?;
    module.add_function(wrap_pyfunction!(objects::film, module)?)?;
    module.add_function(wrap_pyfunction!(objects::usual_film_size, module)?)?;
    module.add_function(wrap_pyfunction!(policy::evaluate_policy, module)?)?;
    module.add_function(wrap_pyfunction!(policy::fly_many, module)?)?;
    module.add_class::<environment::State>()?;
    module.add_class::<objects::Scenario>()?;
    module.add_class::<objects::Pilot>()?;
    module.add_class::<objects::Flight>()?;
    module.add_class::<objects::Look>()?;
    module.add_class::<objects::Picture>()?;
    module.add_class::<objects::Network>()?;
    module.add_class::<objects::Run>()?;
    module.add_class::<environment::Environment>()?;
    module.add_class::<environment::VectorEnvironment>()
}
