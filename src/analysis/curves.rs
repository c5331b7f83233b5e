//! The learning curve of a group of runs.

use super::{Group, Rate};
use crate::choice::choice;
use crate::error::Result;
use crate::math::geometry::{Point, height_on_line, point};
use crate::store::run::Run;
use crate::train::executor::Executor;

const STOPS: u32 = 200;

choice!(Curve {
    /// The saved pilot, on flights that it never trains on.
    HeldOut = "held-out",
    /// The whole population, on its training flights.
    Training = "training",
});
choice!(Against { Steps = "steps", Generations = "generations", });

/// The landing rate along a run, and how many flights each was measured on.
fn curve_of(run: &Run, curve: Curve, against: Against, executor: &Executor) -> Result<(Vec<Point>, u64)> {
    let at = |generation: u64, steps: u64, landed: f64| {
        point(if against == Against::Steps { steps } else { generation } as f64, landed)
    };
    Ok(match curve {
        Curve::HeldOut => {
            let rows = run.learning_curve(executor)?;
            (
                rows.iter().map(|row| at(row.generation, row.steps, row.landed)).collect(),
                rows.first().map_or(1, |row| row.flights),
            )
        }
        Curve::Training => {
            let (settings, history) = (&run.config.settings, run.history()?);
            let points = history.rows().iter().map(|row| at(row.generation, row.steps, row.landed)).collect();
            (points, (settings.population * settings.episodes) as u64)
        }
    })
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
    /// From when all of its runs have begun to when all have ended. Empty for a pilot.
    pub fn curve(&self, curve: Curve, against: Against, executor: &Executor) -> Result<Vec<(f64, Rate)>> {
        let runs = self.distinct().filter_map(|entry| entry.run.as_ref());
        let mut curves =
            runs.map(|run| curve_of(run, curve, against, executor)).collect::<Result<Vec<_>>>()?;
        curves.retain(|(points, _)| !points.is_empty());
        let Some(flights) = curves.iter().map(|(_, flights)| *flights).min() else { return Ok(Vec::new()) };
        let latest = |x: fn(&[Point]) -> f64| curves.iter().map(|(points, _)| x(points)).fold(0.0, f64::max);
        let (first, last) = (latest(|points| points[0].x), latest(|points| points[points.len() - 1].x));
        let stop = |stop: u32| {
            let x = first + (last - first) * f64::from(stop) / f64::from(STOPS);
            (x, Rate::of(&curves.iter().map(|(points, _)| height_at(points, x)).collect::<Vec<_>>(), flights))
        };
        Ok((0..=STOPS).map(stop).collect())
    }
}
