//! Many environments, stepped together. One whose flight is over begins its next at the following step.

use super::lanes::{Group, MakeGroup};
use super::{Series, Step, Task};
use crate::error::{Result, refuse};
use crate::math::lanes::each_lane;
use crate::math::simd::SimdLevel;
use crate::sim::lanes::Layout;

const MAX_ENVIRONMENTS: usize = 1_000_000;

pub struct Environments {
    pub task: Task,
    /// A row for each environment.
    pub observations: Vec<f32>,
    pub steps: Vec<Step>,
    simd: SimdLevel,
    /// Both are empty until the first reset.
    series: Vec<Series>,
    groups: Vec<Box<dyn Group>>,
}

impl Environments {
    pub fn new(task: Task, count: usize, simd: SimdLevel) -> Result<Self> {
        if !(1..=MAX_ENVIRONMENTS).contains(&count) {
            refuse!("there may be from 1 to {MAX_ENVIRONMENTS} environments, not {count}");
        }
        // Where the layout may change from flight to flight, each environment needs lanes of its own.
        let scenario = &task.sampler.scenario;
        let is_flat = scenario.members().all(|member| member.bodies.is_none());
        let has_one_body = scenario.bodies.as_ref().is_some_and(|bodies| bodies.len() == 1);
        let has_one_layout =
            is_flat || (has_one_body && scenario.mix.is_empty() && scenario.sometimes.is_empty());
        Ok(Self {
            observations: vec![0.0; count * task.senses.len()],
            steps: vec![Step::default(); count],
            simd: if has_one_layout { simd } else { SimdLevel::SCALAR },
            series: Vec::new(),
            groups: Vec::new(),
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
        let mut first = 0;
        self.groups.clear();
        while first < self.series.len() {
            let mut group = self.simd.run(MakeGroup(&self.task, Layout::of(&self.series[first].setup)));
            for (lane, series) in self.series[first..].iter_mut().take(group.width()).enumerate() {
                group.begin(lane, &self.task, series);
            }
            first += group.width();
            self.groups.push(group);
        }
        self.steps.fill(Step::default());
        let rows = self.observations.chunks_mut(self.groups[0].width() * self.task.senses.len());
        self.groups.iter_mut().zip(rows).for_each(|(group, rows)| group.observe(&self.task, rows));
        Ok(())
    }

    /// `actions` has a row for each environment. That of one whose flight is over is ignored.
    pub fn step(&mut self, actions: &[f32]) -> Result<()> {
        let task = &self.task;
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

        let width = self.groups[0].width();
        let inputs = self.series.chunks_mut(width).zip(actions.chunks(width * task.commands.len()));
        let outputs =
            self.observations.chunks_mut(width * task.senses.len()).zip(self.steps.chunks_mut(width));
        for (group, ((series, actions), (rows, steps))) in self.groups.iter_mut().zip(inputs.zip(outputs)) {
            let over = series.iter().rev().fold(0, |lanes, series| lanes << 1 | u32::from(series.is_over));
            group.step(task, series, actions, steps);
            for (lane, next) in each_lane(over).zip(&mut next) {
                let layout = Layout::of(&next.setup);
                if layout != group.layout() {
                    *group = self.simd.run(MakeGroup(task, layout));
                }
                (series[lane], steps[lane]) = (next, Step::default());
                group.begin(lane, task, &mut series[lane]);
            }
            group.observe(task, rows);
        }
        Ok(())
    }
}
