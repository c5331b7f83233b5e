//! A group of environments on SIMD lanes, with their observations and rewards.

use std::sync::Arc;

use super::account::Account;
use super::{FlightState, Step, Task, bounded};
use crate::math::geometry::Point;
use crate::math::lanes::{Lanes, LanesOf};
use crate::math::simd::LaneWork;
use crate::pilot::control::lanes::PilotedLanes;
use crate::pilot::senses::sensors::SensorSpec;
use crate::pilot::senses::{Sense, observe};
use crate::sim::craft::tick::Craft;
use crate::sim::episode::Episode;
use crate::sim::geometry::Geometry;
use crate::sim::lanes::Layout;
use crate::sim::navigation::flow_field::FlowField;
use crate::train::fitness::Fitness;
use crate::train::fitness::tolerances::Tolerances;

/// Some flights of one layout that are stepped together, whatever the instruction set.
pub(super) trait Group: Send + Sync {
    fn width(&self) -> usize;
    fn layout(&self) -> Layout;
    /// Begins a flight that has no actions yet.
    fn begin(&mut self, lane: usize, task: &Task, account: &mut Account);
    /// Gives the lanes of a new group flights that are under way.
    fn restore(&mut self, states: &[&FlightState]);
    /// Holds an action for each flight that is not over, and writes what came of it.
    fn step(&mut self, task: &Task, accounts: &mut [Account], actions: &[f32], steps: &mut [Step]);
    /// Fills a row of senses for each flight.
    fn observe(&mut self, task: &Task, rows: &mut [f32]);
    fn episode(&mut self, lane: usize) -> &Episode;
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
            maps: vec![None; L::WIDTH],
            graded: 0,
            routed: 0,
        })
    }
}

struct LaneGroup<L: Lanes> {
    layout: Layout,
    lanes: PilotedLanes<L>,
    observation: Vec<L>,
    origin: [L::Double; 2],
    tolerances: Tolerances<L::Double>,
    /// Each routed lane's map of the way to its goal.
    maps: Vec<Option<Arc<FlowField>>>,
    /// The lanes whose worth in flight follows from their penalty product, and those for which it follows from
    /// their map. A step does not touch their episodes, which in their thousands would not stay in the cache.
    graded: u32,
    routed: u32,
}

impl<L: Lanes> LaneGroup<L> {
    /// The craft in the world's coordinates, and their penalty products.
    fn crafts_and_products(&mut self) -> (Craft<L::Double>, L::Double) {
        let craft = self.lanes.flights.local(0, false).craft;
        let [x, y] = self.origin;
        craft.x.vectorized(
            #[inline(always)]
            || {
                let craft = craft.map(L::widened);
                let craft = Craft { x: craft.x + x, y: craft.y + y, ..craft };
                (craft, self.tolerances.penalty_product(&craft))
            },
        )
    }

    /// It has the bits that `Fitness::Routed` gives a flight that runs out of time.
    fn routed_worth(&self, lane: usize, map: &FlowField, craft: &Craft<f64>) -> f64 {
        let tolerances = self.tolerances.lane(lane);
        let way_m = map.length_from(craft.position() - Point::new(tolerances.goal_x, tolerances.goal_y));
        tolerances.penalties(craft, way_m).fold(Fitness::out_of_time(1.0), |total, (_, part)| total + part)
    }

    fn prepare_rewards(&mut self, lane: usize, fitness: Fitness, episode: &Episode) {
        let setup = &episode.setup;
        let is_near = matches!(&episode.geometry, Geometry::Flat(flight) if !flight.is_extended);
        let routed = setup.plain_frame().filter(|_| is_near && matches!(fitness, Fitness::Routed(_)));
        let graded = fitness.tolerances(setup);
        self.graded = self.graded & !(1 << lane) | u32::from(graded.is_some()) << lane;
        self.routed = self.routed & !(1 << lane) | u32::from(routed.is_some()) << lane;
        self.maps[lane] = routed.map(|frame| frame.ground().flow_field_to(frame.goal()));
        if let Some(tolerances) = graded.or(routed.map(|frame| Tolerances::of(frame))) {
            let origin = setup.anchor();
            self.origin[0].set_lane(lane, origin.x);
            self.origin[1].set_lane(lane, origin.y);
            self.tolerances.set_lane(lane, &tolerances);
        }
    }

    fn look(&mut self, senses: &[Sense], flights: usize) {
        self.lanes.flights.commands.turn.vectorized(
            #[inline(always)]
            || observe(senses, &self.lanes.view((1 << flights) - 1), &mut self.observation),
        );
    }
}

impl<L: Lanes> Group for LaneGroup<L> {
    fn width(&self) -> usize {
        L::WIDTH
    }

    fn layout(&self) -> Layout {
        self.layout
    }

    fn begin(&mut self, lane: usize, task: &Task, account: &mut Account) {
        let mut episode = Episode::new(account.setup.clone());
        task.scripted.sail_to_drop(&mut episode, |episode, commands| _ = episode.step(commands));
        account.worth = account.source.worth(&episode);
        self.lanes.begin(lane, &episode);
        self.prepare_rewards(lane, account.source.fitness, &episode);
    }

    fn restore(&mut self, states: &[&FlightState]) {
        // Late senses tell of earlier decisions, so the sensors are shown those again. A lane with fewer waits.
        let most = states.iter().map(|state| state.recent.len()).max().unwrap_or(0);
        for ago in (0..=most).rev() {
            for (lane, FlightState { recent, episode, account, .. }) in states.iter().enumerate() {
                let then = recent.get(recent.len().saturating_sub(ago)).unwrap_or(episode);
                if ago == most {
                    self.lanes.begin(lane, then);
                    self.prepare_rewards(lane, account.source.fitness, then);
                } else {
                    self.lanes.skip_to(lane, then);
                }
            }
            if ago > 0 {
                self.look(&[], states.len());
            }
        }
    }

    fn step(&mut self, task: &Task, accounts: &mut [Account], actions: &[f32], steps: &mut [Step]) {
        for (lane, (account, action)) in
            accounts.iter_mut().zip(actions.chunks(task.commands.len())).enumerate()
        {
            self.lanes.flights.commands.set_lane(lane, &task.commands_of(action, account.has_thrusters));
            account.unwritten += 1;
        }
        let finished = self.lanes.fly();
        let on_lanes = (self.graded | self.routed != 0).then(|| self.crafts_and_products());
        for (lane, (account, step)) in
            accounts.iter_mut().zip(steps).enumerate().filter(|(_, (own, _))| !own.is_over)
        {
            *step = match (on_lanes.as_ref().filter(|_| finished & 1 << lane == 0), &self.maps[lane]) {
                (Some((_, products)), _) if self.graded & 1 << lane != 0 => {
                    account.settle(Fitness::out_of_time(products.lane(lane)), None)
                }
                (Some((crafts, _)), Some(map)) => {
                    account.settle(self.routed_worth(lane, map, &crafts.lane(lane)), None)
                }
                _ => {
                    let episode = self.lanes.flights.episode(lane);
                    account.settle(account.source.worth(episode), task.result(episode).as_ref())
                }
            };
        }
    }

    fn observe(&mut self, task: &Task, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(task.senses.len());
        self.look(&task.senses, rows.len());
        for (lane, row) in rows.enumerate() {
            row.iter_mut()
                .zip(&self.observation)
                .for_each(|(value, sense)| *value = bounded(sense.lane(lane)));
        }
    }

    fn episode(&mut self, lane: usize) -> &Episode {
        self.lanes.flights.episode(lane)
    }
}
