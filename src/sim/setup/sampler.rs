//! A scenario made ready to draw flights from: checked, and with any fixed ground built once.

use std::ops::Range;
use std::sync::Arc;

use super::stopping::has_room_to_stop;
use super::{FlightSetup, Traits};
use crate::math::geometry::{Point, Rect};
use crate::math::memo::Memo;
use crate::math::random::{Purpose, Random, weighted_index};
use crate::scenario::{LandformKind, Member, PadSpec, PodSpec, Scenario, Terrain, ValidationError};
use crate::sim::battle::airship::sling;
use crate::sim::craft::tick::Craft;
use crate::sim::flat::world::FlatWorld;
use crate::sim::mission::pods::Pod;
use crate::sim::mission::stand::Stand;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::round::start;
use crate::sim::round::world::RoundWorld;
use crate::sim::terrain::contact::is_buried;
use crate::sim::terrain::ground::Ground;
use crate::sim::terrain::pads::{PadSite, with_pads};
use crate::sim::terrain::{landform, midpoint_displacement};

/// A spread of starts may brush a hill; a start is drawn this often before the scenario is blamed.
const ATTEMPTS: usize = 64;
/// Enough for all the grounds that a run's training and validation share.
const KEPT_GROUNDS: usize = 768;

type Drawn<T> = Result<T, ValidationError>;
type DrawnGround = (Arc<Ground>, Option<LandformKind>);

/// The distribution of flights that a scenario describes. A random stream picks one `FlightSetup` from it.
#[derive(Debug, Clone)]
pub struct FlightSampler {
    pub scenario: Arc<Scenario>,
    /// The members of a mix, each with its weight.
    members: Vec<(f64, FlightSampler)>,
    fixed_ground: Option<DrawnGround>,
    /// They are kept by seed.
    shared_grounds: Arc<Memo<u64, Drawn<DrawnGround>, KEPT_GROUNDS>>,
    /// The share of plain landings that begin partway along their route.
    partway: f64,
}

/// A few grounds for many flights to share, since a ground's flow field costs as much as hundreds of flights.
#[derive(Debug, Clone, PartialEq)]
pub enum SharedGrounds {
    /// Some of an endless list that a seed names.
    Numbered { seed: u64, numbers: Range<u64> },
    /// Only the ground of the flight that this stream draws.
    Of(Random),
}

impl FlightSampler {
    pub fn new(scenario: Scenario) -> Drawn<Self> {
        scenario.check()?;
        let members = scenario
            .mix
            .iter()
            .map(|Member { weight, scenario }| {
                Self::new(scenario.clone()).map(|member| (*weight, member)).map_err(|invalid| {
                    ValidationError {
                        problem: format!("{}, in `{}`", invalid.problem, scenario.name),
                        ..invalid
                    }
                })
            })
            .collect::<Drawn<Vec<_>>>()?;
        let terrain = &scenario.terrain;
        let has_fixed_pads =
            terrain.pads.iter().flatten().all(|pad| !pad.x.is_range() && !pad.width.is_range());
        let has_ground = scenario.bodies.is_none() && members.is_empty();
        let first_ground = (has_ground && (terrain.seed.is_some() || terrain.points.is_some()))
            .then(|| make_fixed_ground(terrain))
            .transpose()?;
        if let Some(at) = first_ground.as_ref().and_then(|(ground, _)| ground.tangle()) {
            return Err(ValidationError::new(
                "terrain.points",
                format!("cross themselves at ({:.1}, {:.1})", at.x, at.y),
            ));
        }
        let fixed_ground = first_ground.filter(|_| has_fixed_pads || terrain.seed.is_some());
        Ok(Self {
            scenario: Arc::new(scenario),
            members,
            fixed_ground,
            shared_grounds: Arc::default(),
            partway: 0.0,
        })
    }

    /// The ground of a terrain that has a seed or points.
    pub fn fixed_ground_of(terrain: &Terrain) -> Drawn<Arc<Ground>> {
        make_fixed_ground(terrain).map(|(ground, _)| ground)
    }

    /// A mix of samplers that are ready, each with its weight. They keep their grounds, and need not be of one kind.
    pub fn with_members(self, members: Vec<(f64, Self)>) -> Self {
        Self { members, ..self }
    }

    fn with_each_member(self, change: impl Fn(Self) -> Self) -> Self {
        let members = self.members.into_iter().map(|(weight, member)| (weight, change(member))).collect();
        Self { members, ..self }
    }

    /// No flight will be longer than this.
    pub fn with_time_limit(mut self, longest_s: f64) -> Self {
        let limit = &mut Arc::make_mut(&mut self.scenario).world.time_limit;
        *limit = limit.min(longest_s);
        self.with_each_member(|member| member.with_time_limit(longest_s))
    }

    /// With a share of its flights begun partway along their route, which is for training alone.
    pub fn with_partway_starts(self, partway: f64) -> Self {
        Self { partway, ..self.with_each_member(|member| member.with_partway_starts(partway)) }
    }

    /// The stream of the flight that `fly`, `play` and a run's ghosts all get for this seed.
    pub fn showcase_stream(seed: u64) -> Random {
        Random::stream(seed, Purpose::Showcase, 0, 0)
    }

    pub fn showcase(&self, seed: u64) -> Drawn<FlightSetup> {
        self.draw(Self::showcase_stream(seed), None)
    }

    /// The first seed from this one on whose showcase is worth watching: a brisk flight with no wind, over a
    /// ridge or into a cave. A scenario without landforms keeps the seed.
    pub fn scenic_seed(&self, first: u64) -> u64 {
        const TRIES: u64 = 400;
        const ACROSS_M: Range<f64> = 280.0..560.0;
        const LEAST_DROP_M: f64 = 120.0;
        const BRISK_S: f64 = 32.0;
        let is_scenic = |&seed: &u64| {
            let Ok(setup) = self.showcase(seed) else { return false };
            let (Some(frame), Traits { landform, variations, .. }) = (setup.landing_frame(), &setup.traits)
            else {
                return false;
            };
            let (start, goal) = (frame.start_position(), frame.goal());
            let is_hidden = frame.ground().first_hit(start, goal).is_some();
            let is_framed = ACROSS_M.contains(&(start - goal).x.abs()) && start.y - goal.y > LEAST_DROP_M;
            let is_grand = matches!(landform, Some(LandformKind::Range | LandformKind::Cave));
            is_grand && is_hidden && is_framed && variations.is_empty() && frame.scales.time_s < BRISK_S
        };
        let is_wild = self.scenario.members().any(|member| !member.terrain.landforms.is_empty());
        (first..first.saturating_add(if is_wild { TRIES } else { 0 })).find(is_scenic).unwrap_or(first)
    }

    /// A start may be in the rock on one seed's ground and clear on another's. Only one that never works is wrong.
    pub fn example(&self) -> Drawn<FlightSetup> {
        let first = |sampler: &Self| {
            (1..16).fold(sampler.showcase(0), |setup, seed| {
                setup.or_else(|invalid| sampler.showcase(seed).or(Err(invalid)))
            })
        };
        self.members.iter().try_for_each(|(_, member)| first(member).map(drop)).and_then(|()| first(self))
    }

    /// A family's draws take nothing from `random` itself. So the drawn scenario, which the setup holds, gives
    /// this same flight again with the same stream.
    pub fn draw(&self, mut random: Random, shared: Option<&SharedGrounds>) -> Drawn<FlightSetup> {
        let own_seed = random.clone().bits();
        let ground_seed = match shared {
            None => own_seed,
            Some(SharedGrounds::Of(stream)) => stream.clone().bits(),
            Some(SharedGrounds::Numbered { seed, numbers }) => {
                let number = numbers.start + own_seed % (numbers.end - numbers.start);
                Random::stream(*seed, Purpose::SharedGround, number, 0).bits()
            }
        };
        if let Some(member) = self.member(Random::stream(ground_seed, Purpose::Variety, 0, 0).unit()) {
            return member.draw(random, shared);
        }
        random.bits();
        // A stream of its own keeps the start where it was when generated ground is replaced by points.
        let mut ground_random = Random::stream(ground_seed, Purpose::Ground, 1, 0);
        let numbers_random = &mut Random::stream(own_seed, Purpose::Variety, 1, 0);
        let terrain = &self.scenario.terrain;
        if let Some(specs) = &self.scenario.bodies {
            if let Some(seed) = terrain.seed {
                ground_random = Random::stream(seed.into(), Purpose::Ground, 0, 0);
            }
            let world = RoundWorld::new(specs, std::iter::repeat_with(|| ground_random.bits()))?;
            let (scenario, variations) = self.draw_numbers(numbers_random, 0.0)?;
            let start = first_that_works(ATTEMPTS, || start::draw_start(&scenario, &world, &mut random))?;
            let traits = Traits { landform: None, variations, episode: None, noise_seed: own_seed as u32 };
            return Ok(FlightSetup::round(scenario, world, start).with_traits(traits));
        }
        let (ground, landform) = match (&self.fixed_ground, shared) {
            (Some(fixed), _) => fixed.clone(),
            (None, Some(_)) => {
                self.shared_grounds.get(ground_seed, || make_ground(terrain, &mut ground_random))?
            }
            (None, None) => make_ground(terrain, &mut ground_random)?,
        };
        self.check_forces(&ground)?;
        let gust_phase = random.index(100_000) as f32;
        // A weak craft under a low ceiling may have no room anywhere, and then another craft is drawn.
        let can_redraw = self.scenario.start.room_to_stop && self.scenario.has_numbers_to_draw();
        let (scenario, variations, start) = first_that_works(if can_redraw { ATTEMPTS } else { 1 }, || {
            let (scenario, variations) = self.draw_numbers(numbers_random, ground.bounds().max.y)?;
            let random = &mut random.clone();
            let start = first_that_works(ATTEMPTS, || draw_start(&scenario, &ground, random))?;
            Ok((scenario, variations, start))
        })?;
        let pods = draw_pods(&scenario, &ground, [ground_seed, own_seed])?;
        let world = FlatWorld { ground, gravity: scenario.world.gravity };
        let mut frame = LandingFrame::new(scenario, world, &start, gust_phase);
        if self.partway > 0.0 && !frame.scenario.is_mission() && numbers_random.unit() < self.partway {
            frame = frame.partway(numbers_random.unit());
        }
        Ok(FlightSetup::flat(frame, pods).with_traits(Traits {
            landform,
            variations,
            episode: None,
            noise_seed: own_seed as u32,
        }))
    }

    /// The member of a mix that is a share of the way through its weights.
    fn member(&self, share: f64) -> Option<&Self> {
        let chosen = weighted_index(self.members.iter().map(|(weight, _)| *weight), share);
        chosen.map_or(self.members.last(), |index| self.members.get(index)).map(|(_, member)| member)
    }

    fn draw_numbers(&self, random: &mut Random, highest_ground: f64) -> Drawn<(Arc<Scenario>, Vec<String>)> {
        if !self.scenario.has_numbers_to_draw() {
            return Ok((self.scenario.clone(), Vec::new()));
        }
        self.scenario
            .draw(random, highest_ground)
            .map(|(scenario, variations)| (Arc::new(scenario), variations))
    }

    fn check_forces(&self, ground: &Ground) -> Result<(), ValidationError> {
        let (ends, Scenario { turrets, airships, .. }) = (ground.bounds(), &*self.scenario);
        let is_on_ground = |x: &f64| (ends.min.x..=ends.max.x).contains(x);
        if let Some(index) = turrets.iter().position(|turret| !turret.x.ends().iter().all(is_on_ground)) {
            let problem = format!("is off the ground, which runs from {} to {}", ends.min.x, ends.max.x);
            return Err(ValidationError::new(&format!("turret[{index}].x"), problem));
        }
        match airships.iter().position(|ship| ground.is_rock(Point::new(ship.x, ship.y))) {
            Some(index) => Err(ValidationError::new(
                &format!("airship[{index}].y"),
                "puts it inside the rock: start it higher",
            )),
            None => Ok(()),
        }
    }
}

fn make_fixed_ground(terrain: &Terrain) -> Drawn<DrawnGround> {
    make_ground(terrain, &mut Random::stream(terrain.seed.unwrap_or(0).into(), Purpose::Ground, 0, 0))
}

fn make_ground(terrain: &Terrain, random: &mut Random) -> Drawn<DrawnGround> {
    let drawn = draw_ground(terrain, random)?;
    check_islands(&drawn.0).map(|()| drawn)
}

fn check_islands(ground: &Ground) -> Drawn<()> {
    let refuse = |problem: &str, at: Point| {
        Err(ValidationError::new(
            "terrain.islands",
            format!("has one that {problem} at ({:.1}, {:.1})", at.x, at.y),
        ))
    };
    let line = ground.points();
    let span = line[0].x..=line[line.len() - 1].x;
    if let Some(&at) = ground.islands().flatten().find(|at| !span.contains(&at.x)) {
        return refuse("reaches past the end of the ground", at);
    }
    if let Some(at) = ground.has_islands().then(|| ground.tangle()).flatten() {
        let crosses_itself = |island: &[Point]| {
            Rect::around(island.iter().copied()).contains(at)
                && Ground::with_islands(
                    vec![Point::splat(-1e15), Point::splat(-1e14)],
                    vec![island.to_vec()],
                    Vec::new(),
                )
                .tangle()
                .is_some()
        };
        let is_own = ground.islands().any(crosses_itself);
        return refuse(if is_own { "crosses itself" } else { "crosses the ground or another island" }, at);
    }
    match ground.buried_island() {
        Some(at) => refuse("lies inside other rock", at),
        None => Ok(()),
    }
}

/// Their places go with the ground, so that the flights which share it share its flow fields too.
fn draw_pods(scenario: &Scenario, ground: &Ground, [ground_seed, own_seed]: [u64; 2]) -> Drawn<Vec<Pod>> {
    let drawn = |(index, spec): (usize, &PodSpec)| {
        let [mut places, mut sizes] =
            [ground_seed, own_seed].map(|seed| Random::stream(seed, Purpose::Ground, 4, index as u64));
        let attempts = if spec.x.is_range() { ATTEMPTS } else { 1 };
        sizes.bits();
        let pod = first_that_works(attempts, || {
            Pod::drawn(index, spec, ground, spec.x.sample(&mut places), &mut sizes)
        })?;
        let Scenario { craft, world, stages, .. } = scenario;
        let least_weight = (craft.dry_mass + pod.mass) * world.gravity;
        if craft.thrust <= least_weight && stages.iter().any(|stage| stage.pod() == Some(index)) {
            let problem = format!(
                "is {:.0} kg, which the engine cannot lift: even with an empty tank the craft and pod {} weigh {least_weight:.0} N, and the thrust is {:.0} N",
                pod.mass,
                index + 1,
                craft.thrust
            );
            return Err(ValidationError::new(&format!("pod[{index}].mass"), problem));
        }
        Ok(pod)
    };
    scenario.pods.iter().enumerate().map(drawn).collect()
}

fn draw_ground(terrain: &Terrain, random: &mut Random) -> Drawn<DrawnGround> {
    // A stream of their own leaves the ground as it was when a pad is moved or becomes a range.
    let pad_random = &mut Random::stream(random.clone().bits(), Purpose::Ground, 3, 0);
    let specs = terrain.pads.as_deref().unwrap_or_default();
    let mut draw_pads = || specs.iter().map(|spec| PadSite::drawn(spec, pad_random)).collect::<Vec<_>>();
    if terrain.points.is_none() && !terrain.landforms.is_empty() {
        let landform = &terrain.landforms[random.index(terrain.landforms.len())];
        let middle = PadSpec::at(terrain.span[0].midpoint(terrain.span[1]));
        return first_that_works(ATTEMPTS, || {
            let mut pads = draw_pads();
            pads.extend(pads.is_empty().then(|| PadSite::drawn(&middle, random)));
            pads[0].y = Some(0.0);
            let ground =
                with_pads(landform::generate(terrain, landform, &pads[0], random), &terrain.islands, pads)?;
            check_islands(&ground)?;
            match ground.tangle() {
                Some(_) => Err(ValidationError::new(
                    "terrain.landforms",
                    "has one too small to be roughened: make it larger",
                )),
                None => Ok((Arc::new(ground), Some(landform.kind))),
            }
        });
    }
    let points: Vec<Point> = match &terrain.points {
        Some(points) => points.iter().copied().map(Point::from).collect(),
        None => midpoint_displacement::generate(terrain, random).0,
    };
    if !specs.iter().any(|pad| pad.x.is_range() || pad.width.is_range()) {
        return Ok((Arc::new(with_pads(points, &terrain.islands, draw_pads())?), None));
    }
    first_that_works(ATTEMPTS, || {
        Ok((Arc::new(with_pads(points.clone(), &terrain.islands, draw_pads())?), None))
    })
}

fn draw_start(scenario: &Scenario, ground: &Ground, random: &mut Random) -> Drawn<Craft<f64>> {
    let drawn = Craft::drawn(&scenario.start, random, |x, altitude| ground.surface(x) + altitude);
    if let Some(pad) =
        scenario.start.pad.as_ref().and_then(|name| ground.pads().get(scenario.pad_named(name)?))
    {
        let craft = Craft::default()
            .moved(Stand::on_feet(0, pad.centre, Point::Y).offset, Point::ZERO)
            .turned_to(0.0);
        return match is_buried(ground, &craft) || craft.y > scenario.world.ceiling {
            true => Err(ValidationError::new(
                "start.pad",
                "has no room for the craft under the rock or the ceiling",
            )),
            false => Ok(craft),
        };
    }
    let carrier = scenario.carrier().map(|index| &scenario.airships[index]);
    let (key, craft @ Craft { x, y, .. }) = carrier.map_or(drawn, |ship| {
        (
            "combat.helm",
            Craft::default().moved(Point::new(ship.x, ship.y) + sling(ship), Point::ZERO).turned_to(0.0),
        )
    });
    let (ends, ceiling) = (ground.bounds(), scenario.world.ceiling);
    if !(ends.min.x..=ends.max.x).contains(&x) {
        let (left, right) = (ends.min.x, ends.max.x);
        Err(ValidationError::new(
            "start.x",
            format!("is {x:.1}, off the ground, which runs from {left} to {right}"),
        ))
    } else if y > ceiling {
        Err(ValidationError::new(
            key,
            format!("puts the craft at y = {y:.1}, over the ceiling at {ceiling}: raise `world.ceiling`"),
        ))
    } else if is_buried(ground, &craft) {
        let surface = ground.surface(x);
        Err(ValidationError::new(
            key,
            format!(
                "puts the craft inside the rock at ({x:.1}, {y:.1}): the ground there is at y = {surface:.1} and the feet reach 1.5 m down, so start higher"
            ),
        ))
    } else if scenario.start.room_to_stop {
        let problem = "finds no start with room to stop: start higher, or give the craft more thrust";
        has_room_to_stop(scenario, ground, &craft)
            .then_some(craft)
            .ok_or_else(|| ValidationError::new("start.room_to_stop", problem))
    } else {
        Ok(craft)
    }
}

fn first_that_works<T>(attempts: usize, mut draw: impl FnMut() -> Drawn<T>) -> Drawn<T> {
    (1..attempts).fold(draw(), |drawn, _| drawn.or_else(|_| draw()))
}
