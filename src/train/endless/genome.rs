//! A world as a few numbers that mutate, and what they say in words.

use crate::choice::{Choice, choice};
use crate::math::random::Random;
use crate::scenario::LandformKind;

choice!(Gene {
    Size = "size",
    Tightness = "tightness",
    Bends = "bends",
    Pad = "pad",
    Wind = "wind",
    Islands = "islands",
    Pod = "pod",
    Failure = "failure",
    Delay = "delay",
    Turrets = "turrets",
});

/// The landforms that worlds are made of. A cave's `Bends` make the winding kinds.
pub const KINDS: [LandformKind; 6] = [
    LandformKind::Hills,
    LandformKind::Range,
    LandformKind::Crater,
    LandformKind::Spire,
    LandformKind::Ledge,
    LandformKind::Cave,
];
/// A world has at most so many of these. Otherwise all would soon have all of them, and look alike.
const FEATURES: [Gene; 6] = [Gene::Wind, Gene::Islands, Gene::Pod, Gene::Failure, Gene::Delay, Gene::Turrets];
const MOST_FEATURES: usize = 3;
const GENES: usize = Gene::ALL.len();
/// A gene at its greatest adds this much to a world's difficulty.
const POINTS_PER_GENE: f64 = 10.0;
const MOST_ISLANDS: f64 = 12.0;
const MOST_TURRETS: f64 = 4.0;

/// All that tells one world from another. Stored runs hold these numbers, so their meaning never changes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WorldGenome {
    pub kind: LandformKind,
    /// It chooses the lie of the land, which therefore stays the same while the genes change its sizes.
    pub ground_seed: u32,
    /// It chooses the craft and the gravity from those of the run's scenario.
    pub craft_seed: u32,
    /// Each is from 0, for gentle or absent, to 1.
    levels: [f64; GENES],
}

impl WorldGenome {
    /// How many numbers `to_numbers` gives.
    pub(super) const NUMBERS: usize = 3 + GENES;

    /// Low hills round a wide pad.
    pub(super) fn gentlest(random: &mut Random) -> Self {
        let [ground_seed, craft_seed] = [random.bits() as u32, random.bits() as u32];
        Self { kind: LandformKind::Hills, ground_seed, craft_seed, levels: [0.0; GENES] }
    }

    pub fn level(&self, gene: Gene) -> f64 {
        self.levels[gene as usize]
    }

    /// The sum of its genes, in points. It says how far a world is from the first, and is not measured by flying.
    pub fn difficulty(&self) -> f64 {
        POINTS_PER_GENE * self.levels.iter().sum::<f64>()
    }

    pub fn islands(&self) -> usize {
        (MOST_ISLANDS * self.level(Gene::Islands)).ceil() as usize
    }

    pub fn turrets(&self) -> usize {
        (MOST_TURRETS * self.level(Gene::Turrets)).ceil() as usize
    }

    /// A turret over a cave would never see the craft inside, and one that saw a loaded craft could not be dodged.
    fn can_have(&self, gene: Gene) -> bool {
        match gene {
            Gene::Bends => self.kind == LandformKind::Cave,
            Gene::Turrets => self.kind != LandformKind::Cave && self.level(Gene::Pod) == 0.0,
            _ => true,
        }
    }

    fn present_features(&self) -> Vec<Gene> {
        FEATURES.into_iter().filter(|&gene| self.level(gene) > 0.0).collect()
    }

    fn can_raise(&self, gene: Gene) -> bool {
        let is_new_feature = FEATURES.contains(&gene) && self.level(gene) == 0.0;
        let has_room = !is_new_feature || self.present_features().len() < MOST_FEATURES;
        has_room && self.can_have(gene) && self.level(gene) < 1.0
    }

    fn without_idle_genes(mut self) -> Self {
        for &gene in Gene::ALL {
            self.levels[gene as usize] *= f64::from(self.can_have(gene));
        }
        self
    }

    /// The same weather, cargo and faults in other country.
    pub(super) fn moved_to(self, kind: LandformKind, random: &mut Random) -> Self {
        let mut moved = Self { kind, levels: self.levels, ..Self::gentlest(random) };
        for gene in [Gene::Size, Gene::Tightness] {
            moved.levels[gene as usize] *= random.unit();
        }
        moved.without_idle_genes()
    }

    /// One gene is raised. The genes of the land are chosen most often, since they are what can be seen.
    pub(super) fn harder(mut self, random: &mut Random) -> Self {
        use Gene::*;
        const CHOICES: [Gene; 19] = [
            Size, Size, Size, Size, Tightness, Tightness, Bends, Bends, Bends, Islands, Islands, Islands,
            Pod, Pod, Pad, Wind, Failure, Delay, Turrets,
        ];
        let open: Vec<Gene> = CHOICES.into_iter().filter(|&gene| self.can_raise(gene)).collect();
        if let Some(&gene) = open.get(random.index(open.len())) {
            self.levels[gene as usize] = (self.level(gene) + random.range(0.05, 0.3)).min(1.0);
        }
        self.without_idle_genes()
    }

    /// A child is harder in one gene, and often easier in another, or without one of its parent's features.
    pub(super) fn mutated(mut self, random: &mut Random) -> Self {
        const EASED: f64 = 0.5;
        const STRIPPED: f64 = 0.25;
        const NEW_GROUND: f64 = 0.5;
        /// A battle costs as much to fly as twenty other worlds.
        const DISARMED: f64 = 0.8;
        if random.unit() < EASED {
            let level = &mut self.levels[random.index(GENES)];
            *level = (*level - random.range(0.1, 0.6)).max(0.0);
        }
        let features = self.present_features();
        if let Some(&gene) = features.get(random.index(features.len())).filter(|_| random.unit() < STRIPPED) {
            self.levels[gene as usize] = 0.0;
        }
        if random.unit() < DISARMED {
            self.levels[Gene::Turrets as usize] = 0.0;
        }
        if random.unit() < NEW_GROUND {
            self = Self { kind: self.kind, levels: self.levels, ..Self::gentlest(random) };
        }
        self.harder(random)
    }

    /// The land alone, such as "A cave 240 m long".
    pub fn land_words(&self) -> String {
        let landform = self.landform();
        let [width, height] =
            [landform.width, landform.height].map(|size| (size.middle() / 10.0).round() * 10.0);
        match landform.kind {
            LandformKind::Hills => "Rough hills".to_owned(),
            LandformKind::Range => format!("Mountains {height} m high"),
            LandformKind::Crater => format!("A crater {height} m deep"),
            LandformKind::Spire => format!("A spire {height} m high"),
            LandformKind::Ledge => format!("A ledge on a cliff of {height} m"),
            LandformKind::Cave => format!("A cave {width} m long"),
            LandformKind::Switchback => "A cave that doubles back".to_owned(),
            LandformKind::Labyrinth => "A cave of three storeys".to_owned(),
        }
    }

    /// What it has besides its land, with what is easiest to see first.
    pub fn features(&self) -> Vec<&'static str> {
        let features = [
            (self.turrets() == 1, "a turret"),
            (self.turrets() > 1, "turrets"),
            (self.level(Gene::Pod) > 0.0, "a pod to fetch"),
            (self.islands() > 0, "floating rock"),
            (self.level(Gene::Wind) > 0.0, "wind"),
            (self.level(Gene::Failure) > 0.0, "a failing engine"),
            (self.level(Gene::Delay) > 0.0, "late senses"),
        ];
        features.into_iter().filter_map(|(is_there, words)| is_there.then_some(words)).collect()
    }

    /// Such as "A cave 240 m long, with a pod to fetch and wind".
    pub fn words(&self) -> String {
        let land = self.land_words();
        match &self.features()[..] {
            [] => land,
            [only] => format!("{land}, with {only}"),
            [others @ .., last] => format!("{land}, with {} and {last}", others.join(", ")),
        }
    }

    pub(super) fn to_numbers(self) -> impl Iterator<Item = f64> {
        let kind = KINDS.iter().position(|&kind| kind == self.kind).unwrap_or(0);
        [kind as f64, self.ground_seed.into(), self.craft_seed.into()].into_iter().chain(self.levels)
    }

    pub(super) fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let (&[kind, ground_seed, craft_seed], levels) = numbers.split_first_chunk()?;
        let levels: [f64; GENES] = levels.try_into().ok()?;
        levels.iter().all(|level| (0.0..=1.0).contains(level)).then_some(Self {
            kind: *KINDS.get(kind as usize)?,
            ground_seed: ground_seed as u32,
            craft_seed: craft_seed as u32,
            levels,
        })
    }
}
