//! A group of environments on SIMD lanes, with their observations and rewards.

use super::{Series, Step, Task, bounded};
use crate::math::lanes::{Lanes, LanesOf};
use crate::math::simd::LaneWork;
use crate::pilot::control::lanes::PilotedLanes;
use crate::pilot::senses::observe;
use crate::pilot::senses::sensors::SensorSpec;
use crate::sim::craft::tick::Craft;
use crate::sim::episode::Episode;
use crate::sim::lanes::Layout;
use crate::train::fitness::Fitness;
use crate::train::fitness::tolerances::Tolerances;

/// Some flights of one layout that are stepped together, whatever the instruction set.
pub(super) trait Group: Send + Sync {
    fn width(&self) -> usize;
    fn layout(&self) -> Layout;
    /// Begins the present flight of a series.
    fn begin(&mut self, lane: usize, task: &Task, series: &mut Series);
    /// Holds an action for each series whose flight is not over, and writes what came of it.
    fn step(&mut self, task: &Task, series: &mut [Series], actions: &[f32], steps: &mut [Step]);
    /// Fills a row of senses for each flight.
    fn observe(&mut self, task: &Task, rows: &mut [f32]);
}

pub(super) struct MakeGroup<'a>(pub &'a Task, pub Layout);

impl LaneWork for MakeGroup<'_> {
    type Output = Box<dyn Group>;

    fn run<L: Lanes>(self, zero: L) -> Self::Output {
        let Self(task, layout) = self;
        Box::new(LaneGroup {
            layout,
            lanes: PilotedLanes::new(layout, SensorSpec::of(&task.senses), task.scripted, zero),
            observation: vec![zero; task.senses.len()],
            origin: [zero.widened(); 2],
            tolerances: Tolerances::filled(zero.widened()),
            scored: 0,
        })
    }
}

struct LaneGroup<L: Lanes> {
    layout: Layout,
    lanes: PilotedLanes<L>,
    observation: Vec<L>,
    origin: [L::Double; 2],
    tolerances: Tolerances<L::Double>,
    /// The lanes whose worth in flight follows from their penalty product. A step does not touch their episodes,
    /// which in their thousands would not stay in the cache.
    scored: u32,
}

impl<L: Lanes> LaneGroup<L> {
    fn penalty_products(&mut self) -> L::Double {
        let craft = self.lanes.flights.local(0, false).craft;
        let [x, y] = self.origin;
        craft.x.vectorized(
            #[inline(always)]
            || {
                let craft = craft.map(L::widened);
                self.tolerances.penalty_product(&Craft { x: craft.x + x, y: craft.y + y, ..craft })
            },
        )
    }
}

impl<L: Lanes> Group for LaneGroup<L> {
    fn width(&self) -> usize {
        L::WIDTH
    }

    fn layout(&self) -> Layout {
        self.layout
    }

    fn begin(&mut self, lane: usize, task: &Task, series: &mut Series) {
        let mut episode = Episode::new(series.setup.clone());
        task.scripted.sail_to_drop(&mut episode, |episode, commands| _ = episode.step(commands));
        series.worth = task.worth(&episode);
        self.lanes.begin(lane, &episode);
        self.scored &= !(1 << lane);
        if let Some(tolerances) = task.fitness.tolerances(&series.setup) {
            let origin = series.setup.anchor();
            self.origin[0].set_lane(lane, origin.x);
            self.origin[1].set_lane(lane, origin.y);
            self.tolerances.set_lane(lane, &tolerances);
            self.scored |= 1 << lane;
        }
    }

    fn step(&mut self, task: &Task, series: &mut [Series], actions: &[f32], steps: &mut [Step]) {
        for (lane, (series, action)) in series.iter().zip(actions.chunks(task.commands.len())).enumerate() {
            self.lanes.flights.commands.set_lane(lane, &task.commands_of(action, series));
        }
        let finished = self.lanes.fly();
        let products = (self.scored != 0).then(|| self.penalty_products());
        for (lane, (series, step)) in
            series.iter_mut().zip(steps).enumerate().filter(|(_, (own, _))| !own.is_over)
        {
            *step = if self.scored & !finished & 1 << lane != 0
                && let Some(products) = &products
            {
                series.settle(Fitness::out_of_time(products.lane(lane)), None)
            } else {
                let episode = self.lanes.flights.episode(lane);
                series.settle(task.worth(episode), task.result(episode).as_ref())
            };
        }
    }

    fn observe(&mut self, task: &Task, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(task.senses.len());
        let begun = (1 << rows.len()) - 1;
        self.lanes.flights.commands.turn.vectorized(
            #[inline(always)]
            || observe(&task.senses, &self.lanes.view(begun), &mut self.observation),
        );
        for (lane, row) in rows.enumerate() {
            row.iter_mut()
                .zip(&self.observation)
                .for_each(|(value, sense)| *value = bounded(sense.lane(lane)));
        }
    }
}
