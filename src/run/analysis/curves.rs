//! The learning curve of a group of runs.

use super::{Basis, Entry, Group, Rate, is_same_scenario, latest_scenario};
use crate::choice::choice;
use crate::error::{Result, refuse};
use crate::math::geometry::{Point, height_on_line, point};
use crate::store::run::Run;
use crate::train::evaluation::{UnseenFlights, evaluate};
use crate::train::execution::executor::Executor;
use crate::train::history::Row;

const STOPS: u32 = 200;

choice!(Curve {
    /// The saved pilot, on flights that it never trains on.
    HeldOut = "held-out",
    /// The whole population, on its training flights.
    Training = "training",
});
choice!(Against { Steps = "steps", Generations = "generations", });

/// Which curve to draw. It is always of the scenario that the pilots were compared on.
#[derive(Clone, Copy)]
pub struct CurveRequest<'a> {
    pub curve: Curve,
    pub against: Against,
    pub flights: UnseenFlights<'a>,
    pub executor: &'a Executor,
}

impl CurveRequest<'_> {
    fn point(&self, generation: u64, steps: u64, landed: f64) -> Point {
        point(if self.against == Against::Steps { steps } else { generation } as f64, landed)
    }

    fn point_of(&self, row: &Row, landed: f64) -> Point {
        self.point(row.generation, row.steps, landed)
    }

    /// The landing rate along a run, and how many flights each was measured on.
    fn of(&self, entry: &Entry, run: &Run) -> Result<(Vec<Point>, u64)> {
        let config = &run.config;
        let scenario = &self.flights.sampler.scenario;
        let last = entry.last.unwrap_or_default();
        let history = run.history_until(last.generation)?;
        // Before its last edit, a run was measured on something else.
        let since = config.edit_at(last.generation).map_or(0, |edit| edit.generation);
        let rows = history.rows().iter().filter(|row| row.generation >= since);
        let is_at_home = entry.has_own_variant || is_same_scenario(latest_scenario(run)?, scenario);
        Ok(match self.curve {
            Curve::Training if !is_at_home => refuse!(
                "{} did not train on {}, so it has no training curve there: leave out --curve training",
                run.folder.display(),
                scenario.name
            ),
            Curve::Training => {
                let flights = config.settings.population * config.settings.episodes;
                (rows.map(|row| self.point_of(row, row.landed)).collect(), flights as u64)
            }
            // On its own flight, the saved pilot lands as soon as any genome has.
            Curve::HeldOut if entry.basis == Basis::OwnFlight => {
                let first =
                    rows.clone().find(|row| row.landed > 0.0).map_or(last.generation, |row| row.generation);
                let landed = |row: &Row| if row.generation >= first { entry.landed() } else { 0.0 };
                (rows.map(|row| self.point_of(row, landed(row))).collect(), 1)
            }
            Curve::HeldOut if is_at_home && since == 0 => {
                let rows = run.learning_curve(self.executor)?;
                let points = rows.iter().map(|row| self.point(row.generation, row.steps, row.landed));
                (points.collect(), rows.first().map_or(1, |row| row.flights))
            }
            Curve::HeldOut => {
                let mut points = self.fly_keyframes(run, last.generation)?;
                points.push(self.point_of(&last, entry.landed()));
                (points, self.flights.episodes)
            }
        })
    }

    /// The champion of each keyframe before a generation, on the flights of the comparison.
    fn fly_keyframes(&self, run: &Run, before: u64) -> Result<Vec<Point>> {
        let mut points = Vec::new();
        for generation in run.keyframes().into_iter().filter(|&stored| stored < before && run.can_be_flown())
        {
            let trainer = run.nearest_trainer(generation, None, self.executor)?;
            if let Some(pilot) = trainer.best_pilot() {
                let result = evaluate(self.executor, self.flights, &pilot)?;
                points.push(
                    self.point_of(&trainer.progress.row, result.succeeded as f64 / result.episodes as f64),
                );
            }
        }
        Ok(points)
    }
}

/// Beyond its ends it stays level.
fn height_at(points: &[Point], x: f64) -> f64 {
    match points.partition_point(|at| at.x < x) {
        0 => points[0].y,
        next if next == points.len() => points[next - 1].y,
        next => height_on_line(points[next - 1], points[next], x),
    }
}

impl Group<'_> {
    /// The curve goes from when all runs have begun to when all have ended, or to when the first unfinished one was
    /// stopped. It is empty for a pilot.
    pub fn curve(&self, request: CurveRequest) -> Result<Vec<(f64, Rate)>> {
        let runs = self.distinct().filter_map(|entry| Some(request.of(entry, entry.run.as_ref()?)));
        let mut curves = runs.collect::<Result<Vec<_>>>()?;
        curves.retain(|(points, _)| !points.is_empty());
        let Some(flights) = curves.iter().map(|(_, flights)| *flights).min() else { return Ok(Vec::new()) };
        let first = curves.iter().map(|(points, _)| points[0].x).fold(0.0, f64::max);
        let ends = curves.iter().map(|(points, _)| points[points.len() - 1].x);
        let last =
            ends.reduce(if self.is_finished() { f64::max } else { f64::min }).unwrap_or(first).max(first);
        let stop = |stop: u32| {
            let x = first + (last - first) * f64::from(stop) / f64::from(STOPS);
            let rates: Vec<f64> = curves.iter().map(|(points, _)| height_at(points, x)).collect();
            match request.curve {
                Curve::HeldOut => (x, self.entries[0].rate_of(&rates, flights)),
                Curve::Training => (x, Rate::of(&rates, flights)),
            }
        };
        Ok((0..=STOPS).map(stop).collect())
    }
}
