//! Many stored flights of one scenario, as a class or a club would send them in: checked, ranked and made ghosts.
//!
//! Each file is read, flown again and reduced to a `Summary` before the next, so memory does not follow their size.

mod ranking;
mod summary;
pub mod table;

#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use summary::{Summary, landing_pad, recorded_ghost};

use crate::error::{Result, refuse};
use crate::sim::recording::Recording;
use crate::sim::setup::sampler::FlightSampler;
use crate::store::formats::flight;
use crate::train::execution::executor::Executor;
use crate::train::ghosts::MAX_GHOSTS;

/// Progress is told after this many files.
const FILES_AT_ONCE: usize = 128;

/// A flight's file, and what to call it.
pub struct Submission {
    pub name: String,
    pub file: PathBuf,
    /// It was found in a folder, so it does not stop the rest if it cannot be read.
    pub is_optional: bool,
}

/// What a flight has to be flown on to be ranked. Whatever is not given is that of most of the flights.
#[derive(Default, Clone, Copy)]
pub struct Rules<'a> {
    pub scenario: Option<&'a FlightSampler>,
    pub seed: Option<u64>,
}

/// Each but `Ranked` comes with the reason in full.
#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    /// It counts from 1, and equal flights share a rank.
    Ranked(usize),
    /// It is a real flight of the scenario, from another start or over other ground.
    OtherSeed(String),
    OtherPhysics(String),
    /// Its commands do not give the flight that its file claims.
    Altered(String),
    Unreadable(String),
}

pub struct Member {
    pub name: String,
    pub file: PathBuf,
    pub standing: Standing,
    /// There is none if the file cannot be read. That of an altered flight is only what its file claims.
    pub summary: Option<Summary>,
}

pub struct Crowd {
    /// They are in the order given.
    pub members: Vec<Member>,
    /// The best flight, or if none is ranked the first that can be read. Pictures show its ground.
    pub example: Recording,
    example_index: usize,
    /// Every ranked flight had the same ground and start.
    pub has_one_start: bool,
}

impl Standing {
    pub fn rank(&self) -> Option<usize> {
        if let Self::Ranked(rank) = self { Some(*rank) } else { None }
    }

    /// Whether it was seen to be a real flight of the crowd's scenario.
    pub fn is_verified(&self) -> bool {
        matches!(self, Self::Ranked(_) | Self::OtherSeed(_))
    }

    /// Why it is not ranked: in a word or two, and in full.
    pub fn problem(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Ranked(_) => None,
            Self::OtherSeed(reason) => Some(("other seed", reason)),
            Self::OtherPhysics(reason) => Some(("other physics", reason)),
            Self::Altered(reason) => Some(("altered", reason)),
            Self::Unreadable(reason) => Some(("unreadable", reason)),
        }
    }
}

impl Member {
    /// Its summary, if flying it again gave the same.
    pub fn result(&self) -> Option<&Summary> {
        self.summary.as_ref().filter(|_| !matches!(self.standing, Standing::Altered(_)))
    }

    /// A flight that repeats is ranked first until `ranking` has compared it with the others.
    fn check(submission: &Submission, crowd_size: usize) -> Result<Self> {
        let (standing, summary) = match flight::load(&submission.file) {
            Err(error) if submission.is_optional => (Standing::Unreadable(error.to_string()), None),
            Err(error) => return Err(error),
            Ok(claimed) => match super::verification::fly_again(&claimed) {
                Ok((_, flown)) => (Standing::Ranked(1), Some(Summary::of(&flown, crowd_size))),
                Err(how) => (Standing::Altered(how), Some(Summary::of(&claimed, crowd_size))),
            },
        };
        Ok(Self { name: submission.name.clone(), file: submission.file.clone(), standing, summary })
    }
}

impl Crowd {
    /// `told` is given the share of the files that have been checked.
    pub fn check(
        submissions: &[Submission],
        rules: Rules,
        executor: &Executor,
        mut told: impl FnMut(f64),
    ) -> Result<Self> {
        let size = submissions.len();
        if size > MAX_GHOSTS {
            refuse!("{size} flights are too many: give up to {MAX_GHOSTS}");
        }
        let mut members = Vec::with_capacity(size);
        for some in submissions.chunks(FILES_AT_ONCE) {
            told(members.len() as f64 / size as f64);
            for member in
                executor.each(0..some.len() as u64, |index| Member::check(&some[index as usize], size))
            {
                members.push(member?);
            }
        }
        let has_one_start = ranking::rank(&mut members, rules, executor)?;
        let best = members.iter().position(|member| member.standing.rank() == Some(1));
        // If none can be read, loading the first gives its error.
        let example_index = best.or(members.iter().position(|member| member.summary.is_some())).unwrap_or(0);
        let Some(member) = members.get(example_index) else { refuse!("there are no flights") };
        Ok(Self { example: flight::load(&member.file)?, example_index, members, has_one_start })
    }

    /// The best comes first, and those without a rank last.
    pub fn by_rank(&self) -> Vec<&Member> {
        let mut members: Vec<&Member> = self.members.iter().collect();
        members.sort_by_key(|member| member.standing.rank().unwrap_or(usize::MAX));
        members
    }

    pub fn unranked(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.standing.rank().is_none())
    }

    pub fn example_member(&self) -> &Member {
        &self.members[self.example_index]
    }

    /// Whether a flight was flown over the example's ground.
    pub fn shares_ground(&self, member: &Member) -> bool {
        let ground = |member: &Member| member.summary.as_ref().map(|summary| summary.ground);
        ground(member) == ground(self.example_member())
    }
}
