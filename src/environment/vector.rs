//! Many environments, stepped together. One whose flight is over begins its next at the following step.

use std::borrow::Cow;
use std::sync::Arc;

use super::account::Account;
use super::lanes::{Group, MakeGroup};
use super::source::Series;
use super::threads::Threads;
use super::{CraftState, FlightSource, FlightState, Step, Task, clipped};
use crate::error::{Result, refuse};
use crate::math::simd::SimdLevel;
use crate::pilot::Pilot;
use crate::sim::episode::Episode;
use crate::sim::lanes::Layout;

const MAX_ENVIRONMENTS: usize = 1_000_000;
/// Actions are written to their accounts after this many steps. Writing each at once would miss the cache.
const BUFFERED_STEPS: usize = 32;

pub struct Environments {
    pub task: Arc<Task>,
    /// There is a row for each environment.
    pub observations: Vec<f32>,
    pub steps: Vec<Step>,
    sources: Vec<Arc<FlightSource>>,
    series: Vec<Series>,
    simd: SimdLevel,
    threads: Threads,
    /// Both are empty until the first reset.
    accounts: Vec<Account>,
    groups: Vec<Box<dyn Group>>,
    /// All the actions of the latest steps.
    buffered_actions: Vec<f32>,
    /// The layout that all flights have. Where there is none, each environment has lanes of its own.
    layout: Option<Layout>,
}

impl Environments {
    pub fn new(
        task: Arc<Task>,
        source: Arc<FlightSource>,
        count: usize,
        threads: usize,
        simd: SimdLevel,
    ) -> Result<Self> {
        if !(1..=MAX_ENVIRONMENTS).contains(&count) {
            refuse!("there may be from 1 to {MAX_ENVIRONMENTS} environments, not {count}");
        }
        Ok(Self {
            observations: vec![0.0; count * task.senses.len()],
            steps: vec![Step::default(); count],
            sources: vec![source; count],
            series: vec![Series::default(); count],
            simd,
            threads: Threads::new(threads)?,
            accounts: Vec::new(),
            groups: Vec::new(),
            buffered_actions: Vec::new(),
            layout: None,
            task,
        })
    }

    fn check_count(&self, count: usize, things: &str) -> Result<()> {
        match count == self.steps.len() {
            true => Ok(()),
            false => refuse!("{} environments need as many {things}, not {count}", self.steps.len()),
        }
    }

    /// The present flights.
    pub fn accounts(&self) -> Result<&[Account]> {
        match self.accounts.is_empty() {
            true => refuse!("there are no flights until the environments are reset"),
            false => Ok(&self.accounts),
        }
    }

    /// Resets those that the mask chooses, each from its seed or else with the next flight of its series. The
    /// others keep their flights and their sources. If any flight cannot be drawn, all do.
    pub fn reset(
        &mut self,
        seeds: &[Option<u64>],
        mask: Option<&[bool]>,
        sources: Option<Vec<Arc<FlightSource>>>,
    ) -> Result<()> {
        self.check_count(seeds.len(), "seeds")?;
        mask.map_or(Ok(()), |mask| self.check_count(mask.len(), "entries in a mask"))?;
        let sources = sources.unwrap_or_else(|| self.sources.clone());
        self.check_count(sources.len(), "scenarios")?;
        let chosen: Vec<usize> =
            (0..seeds.len()).filter(|&index| mask.is_none_or(|mask| mask[index])).collect();
        if self.accounts.is_empty() && chosen.len() < seeds.len() {
            refuse!("the first reset must be of all the environments");
        }
        let draws =
            chosen.iter().map(|&index| Ok((&sources[index], self.series[index].next_seed(seeds[index])?)));
        let draws = draws.collect::<Result<Vec<_>>>()?;
        let drawn = self.threads.map(draws.into_iter(), |(source, seed)| source.draw(seed));
        let drawn = drawn.into_iter().collect::<Result<Vec<_>>>()?;
        for (&index, account) in chosen.iter().zip(drawn) {
            (self.sources[index], self.steps[index]) = (account.source.clone(), Step::default());
            match self.accounts.get_mut(index) {
                Some(own) => *own = account,
                None => self.accounts.push(account),
            }
        }
        if self.groups.is_empty() || self.layout != self.shared_layout() {
            let task = self.task.clone();
            self.load(|_, account| Cow::Owned(FlightState::new(&task, account.clone(), false)));
            return Ok(());
        }
        let (task, simd, width) = (&*self.task, self.simd_in_use(), self.groups[0].width());
        let rows = self.observations.chunks_mut(width * task.senses.len());
        let blocks = self.groups.iter_mut().zip(self.accounts.chunks_mut(width).zip(rows)).enumerate();
        self.threads.map(blocks, |(block, (group, (accounts, rows)))| {
            let mut has_changed = false;
            for (lane, account) in accounts.iter_mut().enumerate() {
                if mask.is_none_or(|mask| mask[block * width + lane]) {
                    begin(group, lane, task, simd, account);
                    has_changed = true;
                }
            }
            if has_changed {
                group.observe(task, rows);
            }
        });
        Ok(())
    }

    fn shared_layout(&self) -> Option<Layout> {
        let first = Layout::of(&self.accounts[0].setup);
        let fits = |account: &Account| account.source.has_one_layout && Layout::of(&account.setup) == first;
        self.accounts.iter().all(fits).then_some(first)
    }

    fn simd_in_use(&self) -> SimdLevel {
        if self.layout.is_some() { self.simd } else { SimdLevel::SCALAR }
    }

    /// Puts every environment on new lanes, in the state that is given for its index and its account.
    fn load<'a>(&mut self, state_of: impl Fn(usize, &Account) -> Cow<'a, FlightState> + Sync) {
        self.write_actions();
        self.layout = self.shared_layout();
        let (task, simd) = (&*self.task, self.simd_in_use());
        let width = simd.run(MakeGroup(task, Layout::Flat)).width();
        let rows = self.observations.chunks_mut(width * task.senses.len());
        let blocks = self.accounts.chunks_mut(width).zip(rows).enumerate();
        self.groups = self.threads.map(blocks, |(block, (accounts, rows))| {
            let states: Vec<_> =
                accounts.iter().enumerate().map(|(lane, own)| state_of(block * width + lane, own)).collect();
            let mut group = simd.run(MakeGroup(task, Layout::of(&accounts[0].setup)));
            group.restore(&states.iter().map(|state| &**state).collect::<Vec<_>>());
            group.observe(task, rows);
            for (account, state) in accounts.iter_mut().zip(&states) {
                (account.worth, account.is_over) = (state.account.worth, state.account.is_over);
            }
            group
        });
    }

    /// `actions` has a row for each environment. That of one whose flight is over is ignored.
    pub fn step(&mut self, actions: &[f32]) -> Result<()> {
        let (task, simd) = (&*self.task, self.simd_in_use());
        task.check_actions(actions, self.steps.len())?;
        if self.accounts.is_empty() {
            refuse!("reset the environments before their first step");
        }
        // All are drawn first, so that one which cannot be leaves every flight as it was.
        let width = self.groups[0].width();
        let blocks = self.series.chunks_mut(width).zip(self.accounts.chunks(width)).enumerate();
        let drawn = self.threads.map(blocks, |(block, (series, accounts))| {
            let ended = (0..accounts.len()).filter(|&lane| accounts[lane].is_over);
            let sources = &self.sources[block * width..];
            let next = ended.map(|lane| Ok((lane, sources[lane].draw(series[lane].next_seed(None)?)?)));
            next.collect::<Vec<Result<_>>>()
        });
        let next_flights = drawn.into_iter().map(Result::from_iter).collect::<Result<Vec<Vec<_>>>>()?;

        let inputs = self.accounts.chunks_mut(width).zip(actions.chunks(width * task.commands.len()));
        let outputs =
            self.observations.chunks_mut(width * task.senses.len()).zip(self.steps.chunks_mut(width));
        let blocks = self.groups.iter_mut().zip(next_flights).zip(inputs.zip(outputs));
        self.threads.map(blocks, |((group, next_flights), ((accounts, actions), (rows, steps)))| {
            group.step(task, accounts, actions, steps);
            for (lane, next) in next_flights {
                (accounts[lane], steps[lane]) = (next, Step::default());
                begin(group, lane, task, simd, &mut accounts[lane]);
            }
            group.observe(task, rows);
        });
        self.buffered_actions.extend_from_slice(actions);
        if self.buffered_actions.len() == BUFFERED_STEPS * actions.len() {
            self.write_actions();
        }
        Ok(())
    }

    fn write_actions(&mut self) {
        let each = self.task.commands.len();
        let steps: Vec<&[f32]> = self.buffered_actions.chunks(each * self.steps.len()).collect();
        self.threads.map(self.accounts.iter_mut().enumerate(), |(index, account)| {
            for actions in &steps[steps.len() - std::mem::take(&mut account.unwritten)..] {
                account.actions.extend(clipped(&actions[index * each..][..each]));
            }
        });
        self.buffered_actions.clear();
    }

    /// Each flight is flown again from its start, since lanes keep no more of it than they need.
    pub fn states(&mut self) -> Result<Vec<FlightState>> {
        self.write_actions();
        Ok(self.threads.map(self.accounts()?.iter(), |own| FlightState::new(&self.task, own.clone(), false)))
    }

    /// Takes one state for all, or one for each. Later flights are still those of each environment's own series.
    pub fn restore(&mut self, states: &[&FlightState]) -> Result<()> {
        self.accounts()?;
        if states.len() != 1 {
            self.check_count(states.len(), "states")?;
        }
        let state_of = |index: usize| states[index % states.len()];
        for (index, source) in self.sources.iter().enumerate() {
            state_of(index)
                .check_fits(&self.task, source)
                .map_err(|error| error.at(format!("environment {index}")))?;
        }
        self.accounts = (0..self.steps.len()).map(|index| state_of(index).account.clone()).collect();
        self.steps.fill(Step::default());
        self.load(|index, _| Cow::Borrowed(state_of(index)));
        Ok(())
    }

    fn of_episodes<T: Send>(
        &mut self,
        read: impl Fn(&Episode) -> T + Sync,
    ) -> Result<impl Iterator<Item = T>> {
        self.accounts()?;
        let width = self.groups[0].width();
        let blocks = self.groups.iter_mut().zip(self.accounts.chunks(width));
        let read = self.threads.map(blocks, |(group, accounts)| {
            (0..accounts.len()).map(|lane| read(group.episode(lane))).collect::<Vec<_>>()
        });
        Ok(read.into_iter().flatten())
    }

    pub fn crafts(&mut self) -> Result<Vec<CraftState>> {
        let craft = |episode: &Episode| CraftState::of(&episode.craft(), episode.setup.scenario.craft.fuel);
        Ok(self.of_episodes(craft)?.collect())
    }

    /// The action that a pilot would take in each, end to end.
    pub fn actions_of(&mut self, pilot: &Arc<Pilot>) -> Result<Vec<f32>> {
        let task = self.task.clone();
        Ok(self
            .of_episodes(|episode| task.action_of(pilot, episode).collect::<Vec<_>>())?
            .flatten()
            .collect())
    }
}

/// Only a group of one lane can meet a flight of another layout.
fn begin(group: &mut Box<dyn Group>, lane: usize, task: &Task, simd: SimdLevel, account: &mut Account) {
    let layout = Layout::of(&account.setup);
    if layout != group.layout() {
        *group = simd.run(MakeGroup(task, layout));
    }
    group.begin(lane, task, account);
}
