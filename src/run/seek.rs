//! Bringing a stored run back to life at one of its generations.

use super::swarms::{Generation, reach};
use crate::error::{Result, refuse};
use crate::pilot::Pilot;
use crate::sim::PHYSICS_REVISION;
use crate::store::formats::keyframe::Keyframe;
use crate::store::formats::pilot;
use crate::store::run::{BEST, Run};
use crate::train::champion::Champion;
use crate::train::execution::executor::Executor;
use crate::train::held_out::{HeldOut, HeldOutRow};
use crate::train::trainer::Trainer;

impl Run {
    pub(super) fn trainer_from(&self, keyframe: Option<&Keyframe>, executor: &Executor) -> Result<Trainer> {
        if !self.can_be_flown() {
            refuse!(
                "{}: was flown with physics revision {}, and this is {PHYSICS_REVISION}: it can be shown, but not continued",
                self.folder.display(),
                self.physics
            );
        }
        match keyframe {
            Some(keyframe) => Trainer::resume(self.config.clone(), executor.clone(), keyframe.checkpoint()?),
            None => Trainer::new(self.config.clone(), executor.clone()),
        }
        .map_err(|error| error.at(self.folder.display()))
    }

    /// The run as it was last saved, with the pilot that it saved.
    pub fn latest(&self, executor: &Executor) -> Result<Trainer> {
        let mut trainer = self.trainer_from(self.checkpoint()?.as_ref(), executor)?;
        let saved = pilot::load(self.folder.join(BEST)).ok().filter(|pilot| pilot.spec == self.config.spec);
        trainer.last_winner = saved
            .zip(trainer.progress.champion.clone())
            .map(|(Pilot { genes, .. }, champion)| Champion { genes, ..champion });
        Ok(trainer)
    }

    /// The run at a generation that the user names, or at its last.
    pub fn seek(&self, generation: Option<u64>, executor: &Executor) -> Result<Trainer> {
        let generation = generation.map_or(Generation::Last, Generation::Number);
        let number = generation.number_in(self, self.history()?.rows())?;
        reach(self, number, self.latest(executor).ok(), executor)
    }

    /// The nearest state from which stepping reaches `generation`: `near` if it is that, or a keyframe.
    pub fn nearest_trainer(
        &self,
        generation: u64,
        near: Option<Trainer>,
        executor: &Executor,
    ) -> Result<Trainer> {
        let near = near.filter(|trainer| trainer.generation() <= generation);
        let floor = near.as_ref().map_or(0, Trainer::generation);
        // A keyframe may be thinned away or damaged; an earlier one only takes longer.
        let mut better =
            self.keyframes().into_iter().rev().filter(|&stored| floor < stored && stored <= generation);
        match (better.find_map(|stored| Keyframe::load(&self.keyframe_path(stored)).ok()), near) {
            (None, Some(near)) => Ok(Trainer { config: self.config.clone(), ..near }),
            (keyframe, _) => self.trainer_from(keyframe.as_ref(), executor),
        }
    }

    /// Where the run recorded nothing, as one of format 1 did not, the champions of its keyframes are flown.
    pub fn learning_curve(&self, executor: &Executor) -> Result<Vec<HeldOutRow>> {
        let (recorded, mut held_out, mut rows) = (self.recorded_curve()?, HeldOut::default(), Vec::new());
        if !self.can_be_flown() {
            return Ok(recorded);
        }
        let mut add = |trainer: Trainer| {
            let row = trainer.champion().map(|champion| held_out.row(&trainer, &champion.genes));
            row.transpose().map(|row| rows.extend(row))
        };
        let first = recorded.first().map_or(u64::MAX, |row| row.generation);
        for generation in self.keyframes().into_iter().filter(|&generation| generation < first) {
            add(self.nearest_trainer(generation, None, executor)?)?;
        }
        let latest = self.latest(executor)?;
        if recorded.last().is_none_or(|row| row.generation < latest.generation()) {
            add(latest)?;
        }
        rows.extend(recorded);
        rows.sort_by_key(|row| row.generation);
        Ok(rows)
    }
}
