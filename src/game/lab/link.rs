//! The window's end of the channel to the lab's worker. It never waits.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use super::worker::{Answer, Request, Status, Subject};
use crate::error::Error;
use crate::snapshot::swarm::Swarm;

/// What has been asked of the worker, and the latest that it has answered.
pub struct Link {
    requests: Sender<Request>,
    answers: Receiver<Answer>,
    /// Counts the requests to show something. Answers to those up to `withdrawn` are no longer wanted.
    ticket: u64,
    withdrawn: u64,
    pub status: Arc<Status>,
    /// Of a long exposure that is being made, from 0 to 1.
    pub exposure_progress: f64,
    /// What was asked for has yet to come.
    pub is_pending: bool,
    /// What was asked for, or while that is pending, a generation on the way to it.
    pub ready: Option<Arc<Swarm>>,
    pub failure: Option<Error>,
}

impl Link {
    pub fn new(requests: Sender<Request>, answers: Receiver<Answer>, status: Arc<Status>) -> Self {
        let link = Self {
            requests,
            answers,
            ticket: 0,
            withdrawn: 0,
            status,
            exposure_progress: 0.0,
            is_pending: false,
            ready: None,
            failure: None,
        };
        link.send(Request::Report);
        link
    }

    pub fn send(&self, request: Request) {
        // The worker ends only when it is told to.
        let _closed = self.requests.send(request);
    }

    /// In place of whatever was asked for before.
    pub fn show(&mut self, subject: Option<Subject>) {
        (self.ticket, self.is_pending, self.ready) = (self.ticket + 1, subject.is_some(), None);
        if subject.is_none() {
            self.withdrawn = self.ticket;
        }
        self.send(Request::Show(subject.map(|subject| (subject, self.ticket))));
    }

    /// What a later request has overtaken is still on the way to it, and keeps a dragged timeline alive.
    fn receive(&mut self, swarm: Arc<Swarm>, ticket: u64) {
        if self.is_pending && ticket > self.withdrawn {
            self.ready = Some(swarm);
        }
    }

    pub fn collect(&mut self) {
        while let Ok(answer) = self.answers.try_recv() {
            match answer {
                Answer::Report { status, passing } => {
                    self.status = status;
                    passing.into_iter().for_each(|(swarm, ticket)| self.receive(swarm, ticket));
                    self.send(Request::Report);
                }
                Answer::Shown { status, swarm, ticket } => {
                    self.status = status;
                    self.receive(swarm, ticket);
                    self.is_pending &= ticket != self.ticket;
                }
                Answer::Exposing(progress) => self.exposure_progress = progress,
                Answer::Failed(error) => (self.failure, self.is_pending) = (Some(error), false),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;
    use crate::run::swarms::flown_swarm;
    use crate::run::writer::RunWriter;
    use crate::store;
    use crate::train::config::RunConfig;
    use crate::train::execution::executor::Executor;

    #[test]
    fn an_overtaken_swarm_is_shown_on_the_way_and_a_withdrawn_one_is_not() {
        let config =
            RunConfig::new(&store::scenario::builtin("classic").unwrap().scenario, &Default::default())
                .unwrap();
        let (folder, executor) = (tempfile::tempdir().unwrap(), Executor::new(Some(1)).unwrap());
        let writer = RunWriter::start(folder.path(), config, Default::default(), &executor, false).unwrap();
        let (run, swarm) = (writer.run.clone(), Arc::new(flown_swarm(&writer.trainer)));
        let status = Arc::new(Status {
            run,
            head: Default::default(),
            history: Default::default(),
            milestones: Default::default(),
        });
        let ((requests, _unread), (answers, answered)) = (channel(), channel());
        let mut link = Link::new(requests, answered, status.clone());
        [Some(Subject::Next), None, Some(Subject::Next), Some(Subject::Exposure)]
            .into_iter()
            .for_each(|subject| link.show(subject));
        let states = [1, 3, 4].map(|ticket| {
            answers.send(Answer::Shown { status: status.clone(), swarm: swarm.clone(), ticket }).unwrap();
            link.collect();
            (link.ready.take().is_some(), link.is_pending)
        });
        assert_eq!(states, [(false, true), (true, true), (true, false)]);
    }
}
