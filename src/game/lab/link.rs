//! The window's end of the channel to the lab's worker. It never waits.

use std::sync::Arc;

use super::worker::{Answer, Request, Status, Subject};
use crate::error::Result;
use crate::game::shell::job::Job;
use crate::snapshot::swarm::Swarm;

/// What has been asked of the worker, and the latest that it has answered.
pub struct Link {
    pub job: Job<Answer, Request>,
    /// Counts the requests to show something. Answers to those up to `withdrawn` are no longer wanted.
    ticket: u64,
    withdrawn: u64,
    pub status: Arc<Status>,
    /// What was asked for has yet to come.
    pub is_pending: bool,
    /// What was asked for, or while that is pending, a generation on the way to it.
    pub ready: Option<Arc<Swarm>>,
}

impl Link {
    pub fn new(job: Job<Answer, Request>, status: Arc<Status>) -> Self {
        Self { job, ticket: 0, withdrawn: 0, status, is_pending: false, ready: None }
    }

    /// In place of whatever was asked for before.
    pub fn show(&mut self, subject: Option<Subject>) {
        (self.ticket, self.is_pending, self.ready) = (self.ticket + 1, subject.is_some(), None);
        if subject.is_none() {
            self.withdrawn = self.ticket;
        }
        self.job.request(Request::Show(subject.map(|subject| (subject, self.ticket))));
    }

    /// What a later request has overtaken is still on the way to it, and keeps a dragged timeline alive.
    fn receive(&mut self, Answer { status, swarm, has_arrived }: Answer) {
        self.status = status;
        if let Some((swarm, ticket)) = swarm.filter(|&(_, ticket)| self.is_pending && ticket > self.withdrawn)
        {
            self.ready = Some(swarm);
            self.is_pending = !has_arrived || ticket != self.ticket;
        }
    }

    pub fn collect(&mut self) -> Result<()> {
        while let Some(answer) = self.job.poll() {
            let answer = answer.inspect_err(|_| self.is_pending = false)?;
            self.receive(answer);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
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
            families: Default::default(),
        });
        let mut link = Link::new(Job::start(|_| Ok(())), status.clone());
        [Some(Subject::Next), None, Some(Subject::Next), Some(Subject::Exposure)]
            .into_iter()
            .for_each(|subject| link.show(subject));
        let states = [1, 3, 4].map(|ticket| {
            link.receive(Answer {
                status: status.clone(),
                swarm: Some((swarm.clone(), ticket)),
                has_arrived: true,
            });
            (link.ready.take().is_some(), link.is_pending)
        });
        assert_eq!(states, [(false, true), (true, true), (true, false)]);
    }
}
