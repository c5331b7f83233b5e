//! The window's end of the channel to the lab's worker. It never waits.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use super::worker::{Answer, Request, Status, Subject};
use crate::error::Error;
use crate::snapshot::swarm::Swarm;

pub struct Link {
    requests: Sender<Request>,
    answers: Receiver<Answer>,
    /// Counts the requests to show something, so that answers to withdrawn ones can be told apart.
    ticket: u64,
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
        self.send(Request::Show(subject.map(|subject| (subject, self.ticket))));
    }

    pub fn collect(&mut self) {
        while let Ok(answer) = self.answers.try_recv() {
            match answer {
                Answer::Report { status, passing } => {
                    self.status = status;
                    if let Some((swarm, _)) = passing.filter(|(_, ticket)| *ticket == self.ticket) {
                        self.ready = Some(swarm);
                    }
                    self.send(Request::Report);
                }
                Answer::Shown { status, swarm, ticket } => {
                    self.status = status;
                    if ticket == self.ticket {
                        (self.ready, self.is_pending) = (Some(swarm), false);
                    }
                }
                Answer::Exposing(progress) => self.exposure_progress = progress,
                Answer::Failed(error) => (self.failure, self.is_pending) = (Some(error), false),
            }
        }
    }
}
