//! Many environments, stepped together. One whose flight is over begins its next at the following step.

use super::lanes::MakeLanes;
use super::single::ScalarFlight;
use super::{Group, Series, Step, Task};
use crate::error::{Result, refuse};
use crate::math::simd::SimdLevel;
use crate::scenario::WorldKind;

const MAX_ENVIRONMENTS: usize = 1_000_000;

pub struct Environments {
    pub task: Task,
    /// A row for each environment.
    pub observations: Vec<f32>,
    pub steps: Vec<Step>,
    /// None where flights are flown one at a time.
    simd: Option<SimdLevel>,
    /// Both are empty until the first reset.
    series: Vec<Series>,
    groups: Vec<Box<dyn Group>>,
    width: usize,
}

impl Environments {
    pub fn new(task: Task, count: usize, simd: SimdLevel) -> Result<Self> {
        if !(1..=MAX_ENVIRONMENTS).contains(&count) {
            refuse!("there may be from 1 to {MAX_ENVIRONMENTS} environments, not {count}");
        }
        let fits_lanes = task
            .sampler
            .scenario
            .members()
            .all(|member| member.kind() == WorldKind::Flat && member.stages.is_empty());
        Ok(Self {
            observations: vec![0.0; count * task.senses.len()],
            steps: vec![Step::default(); count],
            simd: fits_lanes.then_some(simd),
            series: Vec::new(),
            groups: Vec::new(),
            width: 1,
            task,
        })
    }

    /// Each from its seed, or without one, with the next flight of its series.
    pub fn reset(&mut self, seeds: &[Option<u64>]) -> Result<()> {
        if seeds.len() != self.steps.len() {
            refuse!("{} environments need as many seeds, not {}", self.steps.len(), seeds.len());
        }
        let next = |(index, &seed)| Series::next(&self.task, seed, self.series.get_mut::<usize>(index));
        self.series = seeds.iter().enumerate().map(next).collect::<Result<_>>()?;
        let Self { task, groups, width, .. } = self;
        for (index, series) in self.series.iter_mut().enumerate() {
            if index == groups.len() * *width {
                let lanes = self.simd.map(|simd| simd.run(MakeLanes(task)));
                let group;
                (group, *width) = lanes.unwrap_or_else(|| {
                    (Box::new(ScalarFlight::new(&task.observer, task.fitness, &series.setup, false)), 1)
                });
                groups.push(group);
            }
            self.steps[index] = begin(&mut *groups[index / *width], index % *width, series);
        }
        let rows = self.observations.chunks_mut(*width * task.senses.len());
        groups.iter_mut().zip(rows).for_each(|(group, rows)| group.observe(rows, task.senses.len()));
        Ok(())
    }

    /// `actions` has a row for each environment. That of one whose flight is over is ignored.
    pub fn step(&mut self, actions: &[f32]) -> Result<()> {
        let (task, width) = (&self.task, self.width);
        task.check_actions(actions, self.steps.len())?;
        if self.series.is_empty() {
            refuse!("reset the environments before their first step");
        }
        // All are drawn first, so that one which cannot be leaves every flight as it was.
        let ended = self.series.iter_mut().filter(|series| series.is_over);
        let mut next = ended
            .map(|series| Series::next(task, None, Some(series)))
            .collect::<Result<Vec<_>>>()?
            .into_iter();

        let (senses, mut actions, mut steering) =
            (task.senses.len(), actions.chunks(task.commands.len()), Vec::new());
        let outputs = self.observations.chunks_mut(width * senses).zip(self.steps.chunks_mut(width));
        for ((group, series), (rows, steps)) in
            self.groups.iter_mut().zip(self.series.chunks_mut(width)).zip(outputs)
        {
            steering.clear();
            let own = series.iter().zip(&mut actions);
            steering
                .extend(own.map(|(series, action)| (!series.is_over).then(|| task.steering(action, series))));
            group.fly(&steering);
            for (place, (series, step)) in series.iter_mut().zip(steps).enumerate() {
                *step = if series.is_over
                    && let Some(next) = next.next()
                {
                    *series = next;
                    begin(&mut **group, place, series)
                } else {
                    series.settle(&**group, place)
                };
            }
            group.observe(rows, senses);
        }
        Ok(())
    }
}

fn begin(group: &mut dyn Group, place: usize, series: &mut Series) -> Step {
    group.begin(place, &series.setup);
    series.worth = group.worth(place);
    Step::default()
}
