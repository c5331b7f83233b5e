//! The lab's training thread. The window says what it wishes to see and collects swarms when they are
//! ready; neither ever waits for the other.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::chronicle::{Chronicle, Milestone};
use crate::error::{Error, Result};
use crate::game::exposure::{THOROUGH_STEPS, long_exposure, reach, stored_swarm};
use crate::scenario::Scenario;
use crate::snapshot::swarm::Swarm;
use crate::store::run::Run;
use crate::store::session::Session;
use crate::train::batch::Crew;
use crate::train::history::{History, Row};
use crate::train::settings::Limits;
use crate::train::trainer::Trainer;

/// On the way to a distant generation, those passed are shown about this often.
const GLANCE_EVERY: Duration = Duration::from_millis(120);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wish {
    /// Training as far as is needed and allowed.
    Generation(u64),
    Exposure,
}

pub enum Order {
    /// A scenario and a showcase seed, from the next generation on.
    Edit(Box<Scenario>, u64),
    /// Train for at least this many more generations.
    Extend(u64),
}

#[derive(Clone)]
pub struct Status {
    pub run: Run,
    /// The latest generation trained.
    pub head: Row,
    pub history: History,
    pub chronicle: Chronicle,
    /// Of a long exposure that is being made, from 0 to 1.
    pub progress: f64,
}

impl Status {
    pub fn is_finished(&self) -> bool {
        !self.run.can_be_flown() || self.run.limits.reached(self.head.generation, self.head.steps)
    }
}

pub struct Desk {
    /// Cleared once it is granted.
    pub wish: Option<Wish>,
    pub orders: Vec<Order>,
    /// A race needs every generation surveyed, and not only those up to the last milestone.
    pub wants_records: bool,
    pub ready: Option<Arc<Swarm>>,
    pub failure: Option<Error>,
    pub status: Arc<Status>,
    closing: bool,
}

pub struct Shared {
    desk: Mutex<Desk>,
    bell: Condvar,
}

impl Shared {
    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ask(&self, change: impl FnOnce(&mut Desk)) {
        change(&mut self.desk());
        self.bell.notify_all();
    }

    /// The thread finishes its generation, saves and ends.
    pub fn close(&self) {
        self.ask(|desk| desk.closing = true);
    }
}

struct Worker {
    shared: Arc<Shared>,
    status: Status,
    crew: Crew,
    /// Opened only when there is training to do, so that a run can be looked at without being written.
    session: Option<Session>,
    unsaved: bool,
    /// For generations behind the head: one that follows the timeline, and one that fills the chronicle.
    cursor: Option<Trainer>,
    surveyor: Option<Trainer>,
    /// When to show a generation that is only being passed; unset while the worker is not on its way anywhere.
    next_glance: Option<Instant>,
}

pub fn spawn(run: Run, session: Option<Session>, crew: Crew) -> Result<(Arc<Shared>, JoinHandle<()>)> {
    // Rows past the checkpoint were lost with a killed process, and will be trained again.
    let head = if run.has_generations() { run.glimpse(None)?.row } else { Row::default() };
    let history = run.history_until(head.generation)?;
    let status = Status { run, head, history, chronicle: Chronicle::default(), progress: 0.0 };
    let desk = Desk {
        wish: None,
        orders: Vec::new(),
        wants_records: false,
        ready: None,
        failure: None,
        status: Arc::new(status.clone()),
        closing: false,
    };
    let shared = Arc::new(Shared { desk: Mutex::new(desk), bell: Condvar::new() });
    let worker = Worker {
        shared: shared.clone(),
        status,
        crew,
        session,
        unsaved: false,
        cursor: None,
        surveyor: None,
        next_glance: None,
    };
    Ok((shared, std::thread::spawn(move || worker.work())))
}

impl Worker {
    fn work(mut self) {
        let shared = self.shared.clone();
        let mut can_survey = self.status.run.can_be_flown();
        loop {
            let mut desk = shared.desk();
            let Status { chronicle, head, run, .. } = &self.status;
            let since = run.recipe.edits.last().map_or(0, |edit| edit.generation);
            let curious = desk.wants_records || !chronicle.has_reached(Milestone::HalfLanding, since);
            let (orders, wish) = (std::mem::take(&mut desk.orders), desk.wish);
            let done = match wish {
                _ if !orders.is_empty() => {
                    drop(desk);
                    orders.into_iter().try_for_each(|order| self.obey(order))
                }
                _ if desk.closing => break,
                Some(wish) => {
                    drop(desk);
                    self.pursue(wish)
                }
                None if can_survey && curious && chronicle.surveyed < head.generation => {
                    drop(desk);
                    self.survey_next().inspect_err(|_| can_survey = false)
                }
                None => {
                    self.next_glance = None;
                    // A run that is left paused is saved, but one that only waits for the next frame is not.
                    let (desk, waited) = shared
                        .bell
                        .wait_timeout(desk, Duration::from_secs(if self.unsaved { 2 } else { 3_600 }))
                        .unwrap_or_else(PoisonError::into_inner);
                    drop(desk);
                    if waited.timed_out() { self.save() } else { Ok(()) }
                }
            };
            if let Err(error) = done {
                // What is on disk is whole, so whoever asks again starts from there.
                self.session = None;
                shared.ask(|desk| (desk.failure, desk.wish) = (Some(error), None));
            }
        }
        if let Err(error) = self.save() {
            eprintln!("error: {error}");
        }
    }

    fn save(&mut self) -> Result<()> {
        self.session.as_mut().filter(|_| std::mem::take(&mut self.unsaved)).map_or(Ok(()), Session::save)
    }

    fn session(&mut self) -> Result<&mut Session> {
        let session = match self.session.take() {
            Some(session) => session,
            None => {
                let session = Session::resume(&self.status.run.folder, self.status.run.limits, &self.crew)?;
                (self.status.head, self.status.history) = (session.trainer.state.row, session.run.history()?);
                session
            }
        };
        Ok(self.session.insert(session))
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        let session = self.session()?;
        match order {
            Order::Edit(scenario, seed) => session.edit(*scenario, seed)?,
            Order::Extend(more) => {
                let (head, limits) = (session.trainer.generation(), session.run.limits);
                let generations = Some(limits.generations.unwrap_or(0).max(head + more));
                session.set_limits(Limits { generations, steps: None })?;
            }
        }
        self.status.run = session.run.clone();
        self.publish(None, None);
        Ok(())
    }

    fn publish(&mut self, swarm: Option<Swarm>, granted: Option<Wish>) {
        let (status, mut desk) = (Arc::new(self.status.clone()), self.shared.desk());
        desk.status = status;
        let replaced = swarm.and_then(|swarm| desk.ready.replace(Arc::new(swarm)));
        let is_current = desk.orders.is_empty();
        desk.wish.take_if(|wish| is_current && Some(*wish) == granted);
        // Freeing a large swarm takes a while, so the window is let in first.
        drop(desk);
        drop(replaced);
    }

    /// Takes one step toward a wish, so that a new one is never kept waiting long.
    fn pursue(&mut self, wish: Wish) -> Result<()> {
        let (head, run) = (self.status.head.generation, self.status.run.clone());
        let generation = match wish {
            Wish::Generation(wanted) if wanted > head && !self.status.is_finished() => return self.train(),
            Wish::Generation(wanted) => wanted.clamp(1, head.max(1)),
            Wish::Exposure => head.max(1),
        };
        if !run.can_be_flown() {
            self.publish(Some(stored_swarm(&run, Some(generation))?), Some(wish));
            return Ok(());
        }
        let trainer = match &self.session {
            Some(session) if session.trainer.generation() == generation => &session.trainer,
            _ => {
                let near = self
                    .cursor
                    .take()
                    .filter(|cursor| cursor.generation() == generation || generation < head);
                let near =
                    near.or_else(|| (generation == head).then(|| run.latest(&self.crew).ok()).flatten());
                let mut cursor = run.approach(generation, near, &self.crew)?;
                if cursor.generation() < generation {
                    cursor.step()?;
                    note(&mut self.status.chronicle, &cursor);
                }
                &*self.cursor.insert(cursor)
            }
        };
        let swarm = match wish {
            _ if trainer.generation() < generation => glance(&mut self.next_glance, trainer),
            Wish::Generation(_) => Some(Swarm::of(trainer)),
            Wish::Exposure => long_exposure(&run, trainer, THOROUGH_STEPS, |progress| {
                let mut desk = self.shared.desk();
                Arc::make_mut(&mut desk.status).progress = progress;
                desk.wish == Some(wish) && !desk.closing
            })?,
        };
        let arrived = trainer.generation() == generation && swarm.is_some();
        self.next_glance.take_if(|_| arrived);
        if swarm.is_some() {
            self.publish(swarm, arrived.then_some(wish));
        }
        Ok(())
    }

    fn train(&mut self) -> Result<()> {
        let row = self.session()?.step()?;
        (self.status.head, self.unsaved) = (row, true);
        self.status.history.push(row);
        let Some(session) = &self.session else { return Ok(()) };
        note(&mut self.status.chronicle, &session.trainer);
        let passing =
            matches!(self.shared.desk().wish, Some(Wish::Generation(wanted)) if wanted > row.generation);
        if let Some(swarm) = passing.then(|| glance(&mut self.next_glance, &session.trainer)).flatten() {
            self.publish(Some(swarm), None);
        }
        if self.status.is_finished() { self.save() } else { Ok(()) }
    }

    fn survey_next(&mut self) -> Result<()> {
        let trainer =
            reach(&self.status.run, self.status.chronicle.surveyed + 1, self.surveyor.take(), &self.crew)?;
        note(&mut self.status.chronicle, self.surveyor.insert(trainer));
        self.publish(None, None);
        Ok(())
    }
}

fn note(chronicle: &mut Chronicle, trainer: &Trainer) {
    if trainer.generation() == chronicle.surveyed + 1 {
        chronicle.add(trainer.generation(), trainer.stage.since, &trainer.survey());
    }
}

/// A swarm, if one is due. Making them takes no more than a fifth of the time.
fn glance(due: &mut Option<Instant>, trainer: &Trainer) -> Option<Swarm> {
    let began = Instant::now();
    let swarm = (began >= *due.get_or_insert(began + GLANCE_EVERY)).then(|| Swarm::of(trainer))?;
    *due = Some(Instant::now() + GLANCE_EVERY.max(4 * began.elapsed()));
    Some(swarm)
}
