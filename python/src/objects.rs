//! Scenarios, pilots, flights, pictures, networks and runs.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::{Raise, buffer, craft_rows, floats, interruptible};

/// Flags of training, each with its value.
type Flags = Vec<(String, String)>;

/// The weights, the biases and the name of the activation.
type Layer<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>, &'static str);

fn settings(flags: Flags) -> PyResult<perilune::Settings> {
    let mut settings = perilune::Settings::default();
    flags.iter().try_for_each(|(name, value)| settings.set(name, value)).map(|()| settings).or_raise()
}

#[pyclass(frozen)]
pub struct Scenario(pub perilune::Scenario);

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn load(name: PathBuf) -> PyResult<(Self, Vec<String>)> {
        perilune::Scenario::load_with_warnings(name)
            .map(|(scenario, warnings)| (Self(scenario), warnings))
            .or_raise()
    }

    #[staticmethod]
    fn from_toml(name: &str, text: &str) -> PyResult<(Self, Vec<String>)> {
        perilune::Scenario::from_toml(name, text)
            .map(|(scenario, warnings)| (Self(scenario), warnings))
            .or_raise()
    }

    #[staticmethod]
    fn from_snapshot(snapshot: &str) -> PyResult<Self> {
        perilune::Scenario::from_snapshot(snapshot).map(Self).or_raise()
    }

    fn snapshot(&self) -> String {
        self.0.snapshot()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn fly(&self, py: Python, pilot: &Pilot, seed: Option<u64>) -> PyResult<Flight> {
        let seed = seed.or(pilot.0.own_seed()).unwrap_or(0);
        py.detach(|| self.0.fly(&pilot.0, seed)).map(Flight).or_raise()
    }

    /// As JSON. `unseen` is a seed and a number of flights.
    fn evaluate(&self, py: Python, pilot: &Pilot, unseen: Option<(u64, u64)>) -> PyResult<String> {
        let evaluation = py.detach(|| match unseen {
            Some((seed, episodes)) => self.0.evaluate(&pilot.0, seed, episodes),
            None => self.0.test(&pilot.0),
        });
        Ok(serde_json::json!(evaluation.or_raise()?).to_string())
    }
}

#[pyclass(frozen)]
pub struct Pilot(pub perilune::Pilot);

#[pymethods]
impl Pilot {
    #[staticmethod]
    fn load(name: PathBuf) -> PyResult<Self> {
        perilune::Pilot::load(name).map(Self).or_raise()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).or_raise()
    }

    fn genes<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        buffer(py, self.0.genes())
    }

    fn interface(&self) -> PyResult<(Vec<&'static str>, Vec<&'static str>, u32)> {
        Ok((self.0.senses().or_raise()?, self.0.commands().or_raise()?, self.0.decide_every()))
    }

    /// The observations lie end to end, and each has `width` numbers.
    fn act<'py>(
        &self,
        py: Python<'py>,
        observations: &[u8],
        width: usize,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let actions: Result<Vec<_>, _> =
            floats(observations).chunks(width.max(1)).map(|row| self.0.act(row)).collect();
        Ok(buffer(py, &actions.or_raise()?.concat()))
    }

    fn layers<'py>(&self, py: Python<'py>) -> PyResult<Vec<Layer<'py>>> {
        let parts = |layer: &perilune::Layer| {
            (buffer(py, &layer.weights), buffer(py, &layer.biases), layer.activation)
        };
        Ok(self.0.layers().or_raise()?.iter().map(parts).collect())
    }
}

#[pyclass(frozen)]
pub struct Flight(pub perilune::Flight);

#[pymethods]
impl Flight {
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        perilune::Flight::load(path).map(Self).or_raise()
    }

    #[staticmethod]
    fn ghosts(py: Python, flights: Vec<Py<Self>>, look: &Look) -> PyResult<Picture> {
        let flights: Vec<_> = flights.iter().map(|flight| &flight.get().0).collect();
        py.detach(|| perilune::Flight::ghosts(&flights, &look.0)).map(Picture).or_raise()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).or_raise()
    }

    fn result(&self) -> (&'static str, bool, f64, f64, f64) {
        (self.0.outcome(), self.0.succeeded(), self.0.seconds(), self.0.fuel_used(), self.0.score())
    }

    fn trajectory<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        craft_rows(py, &self.0.trajectory())
    }

    fn picture(&self, py: Python, look: &Look) -> PyResult<Picture> {
        py.detach(|| self.0.picture_with(&look.0)).map(Picture).or_raise()
    }
}

#[pyfunction]
pub fn usual_film_size(path: PathBuf) -> PyResult<(u32, u32)> {
    perilune::Film::usual_size(path).map(Into::into).or_raise()
}

#[pyfunction]
pub fn film(
    py: Python,
    lists: Vec<(String, Vec<Py<Flight>>)>,
    path: PathBuf,
    look: &Look,
    seconds: Option<f64>,
    fps: Option<u32>,
) -> PyResult<()> {
    let lists: Vec<(String, Vec<_>)> = lists
        .iter()
        .map(|(caption, flights)| (caption.clone(), flights.iter().map(|flight| &flight.get().0).collect()))
        .collect();
    interruptible(py, |carry_on| perilune::Film::new(&lists)?.save(path, &look.0, seconds, fps, carry_on))
}

#[pyclass(frozen)]
pub struct Look(pub perilune::Look);

#[pymethods]
impl Look {
    #[new]
    fn new(
        size: (u32, u32),
        theme: &str,
        color_by: Option<&str>,
        camera: (Option<[f64; 4]>, Option<f64>, Option<f64>),
        figure: bool,
        interface: bool,
    ) -> PyResult<Self> {
        let (view, roll, time) = camera;
        let mut look = perilune::Look::new(size.0, size.1).theme(theme).or_raise()?;
        look = color_by.into_iter().try_fold(look, perilune::Look::color_by).or_raise()?;
        look = view.into_iter().try_fold(look, perilune::Look::view).or_raise()?;
        look = roll.into_iter().try_fold(look, perilune::Look::roll).or_raise()?;
        look = time.into_iter().try_fold(look, perilune::Look::time).or_raise()?;
        look = if figure { look.figure() } else { look };
        Ok(Self(if interface { look } else { look.without_interface() }))
    }
}

#[pyclass(frozen)]
pub struct Picture(pub perilune::Picture);

#[pymethods]
impl Picture {
    fn size(&self) -> (u32, u32) {
        self.0.size()
    }

    fn rgb<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        buffer(py, self.0.rgb())
    }

    fn png(&self) -> PyResult<Vec<u8>> {
        self.0.png().or_raise()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).or_raise()
    }
}

#[pyclass(frozen)]
pub struct Network(perilune::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(scenario: &Scenario, flags: Flags) -> PyResult<Self> {
        perilune::Network::new(&scenario.0, &settings(flags)?).map(Self).or_raise()
    }

    fn gene_count(&self) -> usize {
        self.0.gene_count()
    }

    fn pilot(&self, genes: &[u8]) -> PyResult<Pilot> {
        self.0.pilot(&floats(genes)).map(Pilot).or_raise()
    }

    /// The fitness, the landing rate and each measure, end to end; and the steps.
    fn score<'py>(
        &self,
        py: Python<'py>,
        scenario: &Scenario,
        genomes: &[u8],
        flights: (u64, u64, Option<usize>),
        measures: Vec<String>,
    ) -> PyResult<(Bound<'py, PyByteArray>, u64)> {
        let mut trial = perilune::Trial::default();
        ((trial.episodes, trial.seed, trial.threads), trial.measures) = (flights, measures);
        let scores =
            interruptible(py, |carry_on| self.0.score(&scenario.0, &floats(genomes), &trial, carry_on))?;
        let perilune::Scores { fitness, landed, measures, steps, .. } = scores.unwrap_or_default();
        Ok((buffer(py, &[fitness, landed, measures.concat()].concat()), steps))
    }

    fn ghosts(
        &self,
        py: Python,
        scenario: &Scenario,
        genomes: &[u8],
        seed: u64,
        look: &Look,
    ) -> PyResult<Picture> {
        py.detach(|| self.0.ghosts(&scenario.0, &floats(genomes), seed, &look.0)).map(Picture).or_raise()
    }
}

#[pyclass]
pub struct Run(perilune::Run);

#[pymethods]
impl Run {
    #[staticmethod]
    fn create(folder: PathBuf, scenario: &Scenario, flags: Flags, replace: bool) -> PyResult<Self> {
        perilune::Run::create(folder, &scenario.0, &settings(flags)?, replace).map(Self).or_raise()
    }

    #[staticmethod]
    fn open(folder: PathBuf) -> PyResult<Self> {
        perilune::Run::open(folder).map(Self).or_raise()
    }

    fn train(&mut self, py: Python, threads: Option<usize>) -> PyResult<()> {
        interruptible(py, |carry_on| self.0.train(threads, carry_on))
    }

    fn settings(&self) -> Flags {
        self.0.settings()
    }

    fn scenario(&self) -> PyResult<Scenario> {
        self.0.scenario().map(Scenario).or_raise()
    }

    fn network(&self) -> Network {
        Network(self.0.network())
    }

    fn genomes<'py>(&self, py: Python<'py>, generation: Option<u64>) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(buffer(py, &py.detach(|| self.0.genomes(generation)).or_raise()?))
    }

    fn picture(&self, py: Python, generation: Option<u64>, look: &Look) -> PyResult<Picture> {
        py.detach(|| self.0.picture(generation, &look.0)).map(Picture).or_raise()
    }
}
