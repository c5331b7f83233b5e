//! Worlds that evolve against the pilots, after ACCEL (Parker-Holder and others, 2022).
//!
//! Each generation flies one untried world, which is kept if some of the pilots manage it and some do not. Kept worlds
//! are flown again in proportion to `p (1 - p)`, where `p` is the share that lately succeeded.

mod development;
mod flights;
pub mod genome;

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use genome::{KINDS, WorldGenome};

use crate::evolve::OptimizerState;
use crate::math::random::{Purpose, Random};
use crate::scenario::LandformKind;

/// A generation needs the world on show, an untried one, a kept one and a plain flight.
pub const FEWEST_EPISODES: usize = 4;
/// A world is kept if the share of the pilots that manage it is within these.
const KEPT_SHARES: RangeInclusive<f64> = 0.2..=0.7;
/// So many worlds are kept. The newer half all stay, and the older half are spread over the whole run.
const MOST_KEPT: usize = 128;
/// The frontier is of so many of the newest worlds.
pub const NEWEST: usize = 40;
/// A world stays on show for between so many generations. It goes sooner once this share of the pilots manage it.
const SHOWN_FOR: [u64; 2] = [24, 72];
const MASTERED: f64 = 0.8;

/// A world that some of the pilots have managed, or the run's first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KeptWorld {
    /// They count from 1, in the order in which worlds were kept.
    pub id: u64,
    pub parent: Option<u64>,
    /// When it appeared, and the share of the population that then succeeded.
    pub generation: u64,
    pub landed: f64,
    /// A running mean of that share, over the times that it has been flown.
    pub lately: f64,
    pub genome: WorldGenome,
}

/// A world that proved too easy to keep, and so is made harder and tried again.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Candidate {
    parent: u64,
    genome: WorldGenome,
}

/// A run's population of worlds.
#[derive(Debug, Clone, PartialEq)]
pub struct Worlds {
    /// From the first to the newest. It is never empty.
    kept: Vec<KeptWorld>,
    too_easy: Option<Candidate>,
    /// The id of the world that ghosts fly, and the generation at which it came on show, or 0 for the first.
    shown: u64,
    shown_since: u64,
}

impl KeptWorld {
    const NUMBERS: usize = 5 + WorldGenome::NUMBERS;

    pub fn name(&self) -> String {
        format!("world-{}", self.id)
    }

    fn to_numbers(self) -> impl Iterator<Item = f64> {
        let counts = [self.id, self.parent.unwrap_or(0), self.generation].map(|count| count as f64);
        counts.into_iter().chain([self.landed, self.lately]).chain(self.genome.to_numbers())
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let (&[id, parent, generation, landed, lately], genome) = numbers.split_first_chunk()?;
        let is_sound =
            (1.0..1e15).contains(&id) && [landed, lately].iter().all(|share| (0.0..=1.0).contains(share));
        is_sound.then_some(Self {
            id: id as u64,
            parent: Some(parent as u64).filter(|&id| id > 0),
            generation: generation as u64,
            landed,
            lately,
            genome: WorldGenome::from_numbers(genome)?,
        })
    }
}

impl Worlds {
    pub(super) fn new(seed: u64) -> Self {
        let genome = WorldGenome::gentlest(&mut Random::stream(seed, Purpose::WorldBreeding, 0, 0));
        let first = KeptWorld { id: 1, parent: None, generation: 1, landed: 0.0, lately: 0.0, genome };
        Self { kept: vec![first], too_easy: None, shown: 1, shown_since: 0 }
    }

    /// From the first to the newest.
    pub fn kept(&self) -> &[KeptWorld] {
        &self.kept
    }

    pub fn newest(&self) -> &[KeptWorld] {
        &self.kept[self.kept.len().saturating_sub(NEWEST)..]
    }

    /// How many have been kept in all, with those that have been thinned away since.
    pub fn count(&self) -> u64 {
        self.kept[self.kept.len() - 1].id
    }

    pub fn on_show(&self) -> &KeptWorld {
        self.kept.iter().find(|world| world.id == self.shown).unwrap_or(&self.kept[0])
    }

    /// The generation at which the world on show came on, or 0 for the run's first.
    pub fn shown_since(&self) -> u64 {
        self.shown_since
    }

    /// Whether the world on show appeared while the one before was on, and is not an older one that takes its turn.
    pub fn is_showing_new(&self) -> bool {
        self.on_show().generation + SHOWN_FOR[1] >= self.shown_since && self.on_show().parent.is_some()
    }

    /// The mean difficulty of the newest worlds.
    pub fn frontier(&self) -> f64 {
        self.newest().iter().map(|world| world.genome.difficulty()).sum::<f64>() / self.newest().len() as f64
    }

    /// Puts another world on show if that is due: the hardest of the last few, in other country if there is any. While no
    /// new ones are found, the older take turns.
    pub(super) fn move_on(&mut self, generation: u64) -> bool {
        const CHOICES: usize = 4;
        let (shown, age) = (*self.on_show(), generation.saturating_sub(self.shown_since));
        let appeal =
            |world: &&KeptWorld| (world.genome.kind != shown.genome.kind, world.genome.difficulty() as u64);
        let unseen = self
            .kept
            .iter()
            .rev()
            .take(CHOICES)
            .filter(|world| world.generation >= self.shown_since && world.id != shown.id);
        let (next, is_due) = match unseen.max_by_key(appeal) {
            Some(new) => (new, age >= SHOWN_FOR[usize::from(shown.lately < MASTERED)]),
            None => (
                self.kept
                    .iter()
                    .rfind(|world| world.id < shown.id)
                    .unwrap_or(&self.kept[self.kept.len() - 1]),
                age >= SHOWN_FOR[1],
            ),
        };
        let moves_on = is_due && next.id != shown.id;
        if moves_on {
            (self.shown, self.shown_since) = (next.id, generation);
        }
        moves_on
    }

    /// The next world to try. Each landform gets its turn, so that the one in which pilots are weakest does not take over.
    fn breed(&self, random: &mut Random) -> Candidate {
        /// The parent is the best mastered of two, from among so many of the newest worlds of its landform.
        const PARENTS: usize = 6;
        /// This share of the children take the features of a world of another landform.
        const MIGRANTS: f64 = 0.1;
        if let Some(Candidate { parent, genome }) = self.too_easy {
            return Candidate { parent, genome: genome.harder(random) };
        }
        // Caves have the most ways to vary, so they get three turns.
        let kind = KINDS.get(random.index(KINDS.len() + 2)).copied().unwrap_or(LandformKind::Cave);
        let is_migrant = random.unit() < MIGRANTS || self.kept.iter().all(|world| world.genome.kind != kind);
        let parents = self.kept.iter().rev().filter(|world| is_migrant || world.genome.kind == kind);
        let parents: Vec<&KeptWorld> = parents.take(PARENTS).collect();
        let [one, other] = [(); 2].map(|()| parents[random.index(parents.len())]);
        let parent = if other.lately > one.lately { other } else { one };
        let genome = match parent.genome.kind == kind {
            true => parent.genome.mutated(random),
            false => parent.genome.moved_to(kind, random),
        };
        Candidate { parent: parent.id, genome }
    }

    /// Keeps a candidate that this share of the population managed, if it has something to teach.
    fn judge(&mut self, candidate: Candidate, landed: f64, generation: u64) {
        let can_harden = self.too_easy.is_none_or(|before| before.genome != candidate.genome);
        self.too_easy = (landed > *KEPT_SHARES.end() && can_harden).then_some(candidate);
        if !KEPT_SHARES.contains(&landed) {
            return;
        }
        let Candidate { parent, genome } = candidate;
        let id = self.count() + 1;
        self.kept.push(KeptWorld { id, parent: Some(parent), generation, landed, lately: landed, genome });
        if self.kept.len() > MOST_KEPT {
            let gap = |&index: &usize| self.kept[index + 1].id - self.kept[index - 1].id;
            let older = (1..MOST_KEPT / 2).filter(|&index| self.kept[index].id != self.shown);
            self.kept.remove(older.min_by_key(gap).unwrap_or(1));
        }
    }

    /// Adds them to the lists of a checkpoint.
    pub fn stored_in(&self, state: OptimizerState) -> OptimizerState {
        let too_easy = self
            .too_easy
            .iter()
            .flat_map(|own| [own.parent as f64].into_iter().chain(own.genome.to_numbers()));
        state
            .with("worlds", self.kept.iter().flat_map(|world| world.to_numbers()))
            .with("world_too_easy", too_easy)
            .with("world_on_show", [self.shown as f64, self.shown_since as f64])
    }

    /// None if the checkpoint has none, or they are damaged.
    pub(super) fn restore(state: &OptimizerState) -> Option<Self> {
        let kept = state.0.get("worlds")?.chunks(KeptWorld::NUMBERS).map(KeptWorld::from_numbers);
        let kept: Vec<KeptWorld> = kept.collect::<Option<_>>()?;
        let too_easy = match state.0.get("world_too_easy")?.split_first() {
            Some((&parent, genome)) => {
                Some(Candidate { parent: parent as u64, genome: WorldGenome::from_numbers(genome)? })
            }
            None => None,
        };
        let &[shown, shown_since] = &state.0.get("world_on_show")?[..] else { return None };
        let is_sound = (1..=MOST_KEPT).contains(&kept.len()) && kept.is_sorted_by(|a, b| a.id < b.id);
        is_sound.then_some(Self { kept, too_easy, shown: shown as u64, shown_since: shown_since as u64 })
    }
}
