//! The lab's training thread. It takes requests and sends answers, and neither it nor the window ever waits
//! for the other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::link::Link;
use crate::error::Result;
use crate::game::shell::job::{Channel, Job};
use crate::run::forebears::forebears;
use crate::run::milestones::{Milestone, Milestones};
use crate::run::selection::with_selection;
use crate::run::swarms::{THOROUGH_STEPS, flown_swarm, long_exposure, reach, stored_swarm};
use crate::run::writer::RunWriter;
use crate::scenario::Scenario;
use crate::snapshot::families::FamilyHistory;
use crate::snapshot::swarm::Swarm;
use crate::store::run::Run;
use crate::train::config::settings::Limits;
use crate::train::execution::executor::Executor;
use crate::train::history::{History, Row};
use crate::train::trainer::Trainer;

/// On the way to a distant generation, those passed are shown about this often.
const PASSING_EVERY: Duration = Duration::from_millis(120);
/// A run that is left paused is saved after this long, but one that only waits for the next frame is not.
const SAVE_AFTER: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    /// Training as far as is needed and allowed.
    Generation(u64),
    /// The one after all that have been trained by the time that this is read.
    Next,
    Exposure,
    Forebears,
}

impl Subject {
    pub fn spans_the_run(self) -> bool {
        matches!(self, Self::Exposure | Self::Forebears)
    }
}

/// From the window to the worker.
pub enum Request {
    /// With a ticket for the answer to carry. It replaces the one before, and None only withdraws that.
    Show(Option<(Subject, u64)>),
    /// A scenario and a showcase seed, from the next generation on.
    Edit(Box<Scenario>, u64),
    /// Train for at least this many more generations.
    Extend(u64),
    /// Generations up to this one are to come with their selection.
    SelectionUntil(u64),
}

/// From the worker to the window.
pub struct Answer {
    pub status: Arc<Status>,
    /// What a ticket asked for, or a generation that was passed on the way to it.
    pub swarm: Option<(Arc<Swarm>, u64)>,
    pub has_arrived: bool,
}

#[derive(Clone)]
pub struct Status {
    pub run: Run,
    /// The latest generation trained.
    pub head: Row,
    pub history: History,
    pub milestones: Milestones,
    pub families: FamilyHistory,
}

impl Status {
    pub fn is_finished(&self) -> bool {
        !self.run.can_be_flown() || self.run.ends_at(self.head, self.run.limits)
    }
}

struct Worker<'a> {
    channel: &'a Channel<Answer, Request>,
    status: Status,
    executor: Executor,
    /// What it is on its way to, and the ticket for that.
    goal: Option<(Subject, u64)>,
    /// Opened only when there is training to do, so that a run can be looked at without being written.
    writer: Option<RunWriter>,
    unsaved: bool,
    /// For generations behind the head: one that follows the timeline, and one that finds the milestones.
    cursor: Option<Trainer>,
    surveyor: Option<Trainer>,
    is_surveying: bool,
    selection_until: u64,
    /// Unset until the worker passes a generation on its way to a goal.
    next_passing: Option<Instant>,
}

pub fn spawn(run: Run, writer: Option<RunWriter>, executor: Executor) -> Result<Link> {
    // Rows past the checkpoint were lost with a killed process, and will be trained again.
    let head = if run.has_generations() { run.preview(None)?.row } else { Row::default() };
    let is_surveying = run.can_be_flown();
    let status = Status {
        history: run.history_until(head.generation)?,
        run,
        head,
        milestones: Milestones::default(),
        families: FamilyHistory::default(),
    };
    let first = Arc::new(status.clone());
    let job = Job::start(move |channel| {
        let mut worker = Worker {
            channel,
            status,
            executor,
            goal: None,
            writer,
            unsaved: false,
            cursor: None,
            surveyor: None,
            is_surveying,
            selection_until: 0,
            next_passing: None,
        };
        let _cancelled = worker.work();
        worker.save().inspect_err(|error| eprintln!("error: {error}"))
    });
    Ok(Link::new(job, first))
}

impl Worker<'_> {
    /// Requests come first, and between them it takes one small step, so that none is kept waiting long.
    fn work(&mut self) -> Result<()> {
        loop {
            let is_busy = self.goal.is_some() || self.has_surveying();
            let patience = if is_busy { Duration::ZERO } else { SAVE_AFTER };
            let request =
                self.channel.wait(patience, |state| !state.requests.is_empty())?.requests.pop_front();
            let done = match (request, self.goal) {
                (Some(request), _) => self.serve(request),
                (None, Some((subject, ticket))) => self.pursue(subject, ticket),
                (None, None) if is_busy => self.survey_next().inspect_err(|_| self.is_surveying = false),
                (None, None) => self.save(),
            };
            if let Err(error) = done {
                // What is on disk is whole, so whoever asks again starts from there.
                (self.writer, self.goal) = (None, None);
                self.channel.send(Err(error))?;
            }
            self.next_passing.take_if(|_| self.goal.is_none());
        }
    }

    fn has_surveying(&self) -> bool {
        let Status { milestones, head, run, .. } = &self.status;
        let since = run.config.edits.last().map_or(0, |edit| edit.generation);
        milestones.surveyed < head.generation
            && self.is_surveying
            && !milestones.has_reached(Milestone::HalfLanding, since)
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
                (self.status.head, self.status.history) =
                    (writer.trainer.progress.row, writer.run.history()?);
                writer
            }
        };
        Ok(self.writer.insert(writer))
    }

    fn serve(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Show(goal) => {
                let next = Subject::Generation(self.status.head.generation + 1);
                self.goal = goal
                    .map(|(subject, ticket)| (if subject == Subject::Next { next } else { subject }, ticket));
            }
            Request::Edit(scenario, seed) => self.change_run(|writer| writer.edit(*scenario, seed))?,
            Request::SelectionUntil(generation) => self.selection_until = generation,
            Request::Extend(_) if self.status.run.limits == Limits::NONE => {}
            Request::Extend(more) => self.change_run(|writer| {
                let least = writer.trainer.generation() + more;
                writer.set_limits(Limits {
                    generations: writer.run.limits.generations.max(Some(least)),
                    steps: None,
                })
            })?,
        }
        Ok(())
    }

    fn change_run(&mut self, change: impl FnOnce(&mut RunWriter) -> Result<()>) -> Result<()> {
        let writer = self.writer()?;
        change(writer)?;
        self.status.run = writer.run.clone();
        self.answer(None, false);
        Ok(())
    }

    /// It replaces unread news, so that news cannot pile up while the window is not looking.
    fn answer(&self, swarm: Option<(Swarm, u64)>, has_arrived: bool) {
        let swarm = swarm.map(|(swarm, ticket)| (Arc::new(swarm), ticket));
        let answer = Answer { status: Arc::new(self.status.clone()), swarm, has_arrived };
        let unread = &mut self.channel.lock().unread;
        unread.retain(|old| !old.as_ref().is_ok_and(|old| !old.has_arrived));
        unread.push_back(Ok(answer));
    }

    fn arrive(&mut self, swarm: Swarm, ticket: u64) {
        self.goal = None;
        self.answer(Some((swarm, ticket)), true);
    }

    /// Shows a generation that is being passed, if one is due and the window is looking. That takes no more
    /// than a fifth of the time. It returns when the next is due.
    fn pass(&self, trainer: &Trainer) -> Instant {
        let began = Instant::now();
        let due = self.next_passing.unwrap_or(began + PASSING_EVERY);
        if began < due || !self.channel.lock().unread.is_empty() {
            return due;
        }
        self.answer(self.goal.map(|(_, ticket)| (flown_swarm(trainer), ticket)), false);
        Instant::now() + PASSING_EVERY.max(4 * began.elapsed())
    }

    /// Takes one step toward what is to be shown.
    fn pursue(&mut self, subject: Subject, ticket: u64) -> Result<()> {
        let (head, run) = (self.status.head.generation, self.status.run.clone());
        let generation = match subject {
            Subject::Generation(wanted) if wanted > head && !self.status.is_finished() => {
                return self.train(wanted);
            }
            Subject::Generation(wanted) => wanted.clamp(1, head.max(1)),
            Subject::Next | Subject::Exposure | Subject::Forebears => head.max(1),
        };
        if !run.can_be_flown() {
            return stored_swarm(&run, Some(generation)).map(|swarm| self.arrive(swarm, ticket));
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
                let mut cursor = run.nearest_trainer(generation, near, &self.executor)?;
                if cursor.generation() < generation {
                    cursor.step()?;
                    note(&mut self.status, &cursor);
                }
                self.cursor = Some(cursor);
                self.cursor.as_ref().expect("it was just set")
            }
        };
        let carry_on = |progress| {
            let is_show = |request: &Request| matches!(request, Request::Show(_));
            self.channel.set_progress(progress).is_ok() && !self.channel.lock().requests.iter().any(is_show)
        };
        let swarm = match subject {
            _ if trainer.generation() < generation => {
                self.next_passing = Some(self.pass(trainer));
                None
            }
            Subject::Exposure => long_exposure(&run, trainer, THOROUGH_STEPS, carry_on)?,
            Subject::Forebears => forebears(trainer, carry_on)?,
            _ if generation <= self.selection_until => Some(with_selection(trainer, flown_swarm(trainer))),
            _ => Some(flown_swarm(trainer)),
        };
        swarm.into_iter().for_each(|swarm| self.arrive(swarm, ticket));
        Ok(())
    }

    fn train(&mut self, wanted: u64) -> Result<()> {
        let row = self.writer()?.step()?;
        (self.status.head, self.unsaved) = (row, true);
        self.status.history.push(row);
        let Some(writer) = &self.writer else { return Ok(()) };
        note(&mut self.status, &writer.trainer);
        if wanted > row.generation {
            self.next_passing = Some(self.pass(&writer.trainer));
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
        note(&mut self.status, self.surveyor.insert(trainer));
        self.answer(None, false);
        Ok(())
    }
}

fn note(Status { milestones, families, .. }: &mut Status, trainer: &Trainer) {
    if let Some(lineage) = trainer.optimizer.lineage() {
        families.add(trainer.generation(), &lineage.founders);
    }
    if trainer.generation() == milestones.surveyed + 1 {
        milestones.add(trainer.generation(), trainer.phase.since, &trainer.survey());
    }
}
