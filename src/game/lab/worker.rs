//! The lab's training thread. The window says what it wishes to see and collects swarms when they are
//! ready; neither ever waits for the other.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::milestones::{Milestone, Milestones};
use crate::error::{Error, Result};
use crate::game::exposure::{THOROUGH_STEPS, long_exposure, reach, stored_swarm};
use crate::scenario::Scenario;
use crate::snapshot::swarm::Swarm;
use crate::store::run::Run;
use crate::store::writer::RunWriter;
use crate::train::batch::Executor;
use crate::train::history::{History, Row};
use crate::train::settings::Limits;
use crate::train::trainer::Trainer;

/// On the way to a distant generation, those passed are shown about this often.
const GLANCE_EVERY: Duration = Duration::from_millis(120);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Request {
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
    pub milestones: Milestones,
    /// Of a long exposure that is being made, from 0 to 1.
    pub progress: f64,
}

impl Status {
    pub fn is_finished(&self) -> bool {
        !self.run.can_be_flown() || self.run.limits.reached(self.head.generation, self.head.steps)
    }
}

pub struct Mailbox {
    /// Cleared once it is granted.
    pub request: Option<Request>,
    pub orders: Vec<Order>,
    /// A race needs every generation surveyed, and not only those up to the last milestone.
    pub wants_records: bool,
    pub ready: Option<Arc<Swarm>>,
    pub failure: Option<Error>,
    pub status: Arc<Status>,
    closing: bool,
}

pub struct Shared {
    mailbox: Mutex<Mailbox>,
    bell: Condvar,
}

impl Shared {
    pub fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ask(&self, change: impl FnOnce(&mut Mailbox)) {
        change(&mut self.mailbox());
        self.bell.notify_all();
    }

    /// The thread finishes its generation, saves and ends.
    pub fn close(&self) {
        self.ask(|mailbox| mailbox.closing = true);
    }
}

struct Worker {
    shared: Arc<Shared>,
    status: Status,
    executor: Executor,
    /// Opened only when there is training to do, so that a run can be looked at without being written.
    writer: Option<RunWriter>,
    unsaved: bool,
    /// For generations behind the head: one that follows the timeline, and one that fills the chronicle.
    cursor: Option<Trainer>,
    surveyor: Option<Trainer>,
    /// When to show a generation that is only being passed; unset while the worker is not on its way anywhere.
    next_glance: Option<Instant>,
}

pub fn spawn(
    run: Run,
    writer: Option<RunWriter>,
    executor: Executor,
) -> Result<(Arc<Shared>, JoinHandle<()>)> {
    // Rows past the checkpoint were lost with a killed process, and will be trained again.
    let head = if run.has_generations() { run.preview(None)?.row } else { Row::default() };
    let history = run.history_until(head.generation)?;
    let status = Status { run, head, history, milestones: Milestones::default(), progress: 0.0 };
    let mailbox = Mailbox {
        request: None,
        orders: Vec::new(),
        wants_records: false,
        ready: None,
        failure: None,
        status: Arc::new(status.clone()),
        closing: false,
    };
    let shared = Arc::new(Shared { mailbox: Mutex::new(mailbox), bell: Condvar::new() });
    let worker = Worker {
        shared: shared.clone(),
        status,
        executor,
        writer,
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
            let mut mailbox = shared.mailbox();
            let Status { milestones, head, run, .. } = &self.status;
            let since = run.config.edits.last().map_or(0, |edit| edit.generation);
            let curious = mailbox.wants_records || !milestones.has_reached(Milestone::HalfLanding, since);
            let (orders, request) = (std::mem::take(&mut mailbox.orders), mailbox.request);
            let done = match request {
                _ if !orders.is_empty() => {
                    drop(mailbox);
                    orders.into_iter().try_for_each(|order| self.obey(order))
                }
                _ if mailbox.closing => break,
                Some(request) => {
                    drop(mailbox);
                    self.pursue(request)
                }
                None if can_survey && curious && milestones.surveyed < head.generation => {
                    drop(mailbox);
                    self.survey_next().inspect_err(|_| can_survey = false)
                }
                None => {
                    self.next_glance = None;
                    // A run that is left paused is saved, but one that only waits for the next frame is not.
                    let (mailbox, waited) = shared
                        .bell
                        .wait_timeout(mailbox, Duration::from_secs(if self.unsaved { 2 } else { 3_600 }))
                        .unwrap_or_else(PoisonError::into_inner);
                    drop(mailbox);
                    if waited.timed_out() { self.save() } else { Ok(()) }
                }
            };
            if let Err(error) = done {
                // What is on disk is whole, so whoever asks again starts from there.
                self.writer = None;
                shared.ask(|mailbox| (mailbox.failure, mailbox.request) = (Some(error), None));
            }
        }
        if let Err(error) = self.save() {
            eprintln!("error: {error}");
        }
    }

    fn save(&mut self) -> Result<()> {
        self.writer.as_mut().filter(|_| std::mem::take(&mut self.unsaved)).map_or(Ok(()), RunWriter::save)
    }

    fn writer(&mut self) -> Result<&mut RunWriter> {
        let writer = match self.writer.take() {
            Some(writer) => writer,
            None => {
                let writer =
                    RunWriter::resume(&self.status.run.folder, self.status.run.limits, &self.executor)?;
                (self.status.head, self.status.history) = (writer.trainer.state.row, writer.run.history()?);
                writer
            }
        };
        Ok(self.writer.insert(writer))
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        let writer = self.writer()?;
        match order {
            Order::Edit(scenario, seed) => writer.edit(*scenario, seed)?,
            Order::Extend(more) => {
                let (head, limits) = (writer.trainer.generation(), writer.run.limits);
                let generations = Some(limits.generations.unwrap_or(0).max(head + more));
                writer.set_limits(Limits { generations, steps: None })?;
            }
        }
        self.status.run = writer.run.clone();
        self.publish(None, None);
        Ok(())
    }

    fn publish(&mut self, swarm: Option<Swarm>, granted: Option<Request>) {
        let (status, mut mailbox) = (Arc::new(self.status.clone()), self.shared.mailbox());
        mailbox.status = status;
        let replaced = swarm.and_then(|swarm| mailbox.ready.replace(Arc::new(swarm)));
        let is_current = mailbox.orders.is_empty();
        mailbox.request.take_if(|request| is_current && Some(*request) == granted);
        // Freeing a large swarm takes a while, so the window is let in first.
        drop(mailbox);
        drop(replaced);
    }

    /// Takes one step toward a wish, so that a new one is never kept waiting long.
    fn pursue(&mut self, request: Request) -> Result<()> {
        let (head, run) = (self.status.head.generation, self.status.run.clone());
        let generation = match request {
            Request::Generation(wanted) if wanted > head && !self.status.is_finished() => {
                return self.train();
            }
            Request::Generation(wanted) => wanted.clamp(1, head.max(1)),
            Request::Exposure => head.max(1),
        };
        if !run.can_be_flown() {
            self.publish(Some(stored_swarm(&run, Some(generation))?), Some(request));
            return Ok(());
        }
        let trainer = match &self.writer {
            Some(writer) if writer.trainer.generation() == generation => &writer.trainer,
            _ => {
                let near = self
                    .cursor
                    .take()
                    .filter(|cursor| cursor.generation() == generation || generation < head);
                let near =
                    near.or_else(|| (generation == head).then(|| run.latest(&self.executor).ok()).flatten());
                let mut cursor = run.approach(generation, near, &self.executor)?;
                if cursor.generation() < generation {
                    cursor.step()?;
                    note(&mut self.status.milestones, &cursor);
                }
                &*self.cursor.insert(cursor)
            }
        };
        let swarm = match request {
            _ if trainer.generation() < generation => glance(&mut self.next_glance, trainer),
            Request::Generation(_) => Some(Swarm::of(trainer)),
            Request::Exposure => long_exposure(&run, trainer, THOROUGH_STEPS, |progress| {
                let mut mailbox = self.shared.mailbox();
                Arc::make_mut(&mut mailbox.status).progress = progress;
                mailbox.request == Some(request) && !mailbox.closing
            })?,
        };
        let arrived = trainer.generation() == generation && swarm.is_some();
        self.next_glance.take_if(|_| arrived);
        if swarm.is_some() {
            self.publish(swarm, arrived.then_some(request));
        }
        Ok(())
    }

    fn train(&mut self) -> Result<()> {
        let row = self.writer()?.step()?;
        (self.status.head, self.unsaved) = (row, true);
        self.status.history.push(row);
        let Some(writer) = &self.writer else { return Ok(()) };
        note(&mut self.status.milestones, &writer.trainer);
        let passing = matches!(self.shared.mailbox().request, Some(Request::Generation(wanted)) if wanted > row.generation);
        if let Some(swarm) = passing.then(|| glance(&mut self.next_glance, &writer.trainer)).flatten() {
            self.publish(Some(swarm), None);
        }
        if self.status.is_finished() { self.save() } else { Ok(()) }
    }

    fn survey_next(&mut self) -> Result<()> {
        let trainer = reach(
            &self.status.run,
            self.status.milestones.surveyed + 1,
            self.surveyor.take(),
            &self.executor,
        )?;
        note(&mut self.status.milestones, self.surveyor.insert(trainer));
        self.publish(None, None);
        Ok(())
    }
}

fn note(milestones: &mut Milestones, trainer: &Trainer) {
    if trainer.generation() == milestones.surveyed + 1 {
        milestones.add(trainer.generation(), trainer.phase.since, &trainer.survey());
    }
}

/// A swarm, if one is due. Making them takes no more than a fifth of the time.
fn glance(due: &mut Option<Instant>, trainer: &Trainer) -> Option<Swarm> {
    let began = Instant::now();
    let swarm = (began >= *due.get_or_insert(began + GLANCE_EVERY)).then(|| Swarm::of(trainer))?;
    *due = Some(Instant::now() + GLANCE_EVERY.max(4 * began.elapsed()));
    Some(swarm)
}
