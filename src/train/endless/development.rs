//! The scenario that a world's genome stands for: one ground, one craft, and a spread of starts.

use std::sync::Arc;

use super::genome::{Gene, WorldGenome};
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::math::random::{Purpose, Random};
use crate::scenario::{
    Air, Combat, CraftSpec, Draw, EngineFailure, Landform, LandformKind, Look, PadSpec, PodSpec, Scenario,
    StageSpec, Start, Terrain, TurretSpec, ValidationError, WeaponSpec,
};
use crate::sim::mission::itinerary::Waypoint;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::sim::terrain::ground::Ground;
use crate::sim::terrain::landform;

const HALF_SPAN_M: f64 = 950.0;
const SEGMENTS: usize = 420;
const HEADROOM_M: f64 = 500.0;
/// With its pod, and after its engine has failed, a craft still has this many times its weight in thrust.
const LEAST_THRUST_TO_WEIGHT: f64 = 1.6;
/// No gap between islands, or under one, is narrower than this.
const LEAST_GAP_M: f64 = 30.0;

impl WorldGenome {
    /// The value of a size that runs from `gentlest` to `hardest`.
    fn between(&self, gene: Gene, gentlest: f64, hardest: f64) -> f64 {
        lerp(gentlest, hardest, self.level(gene))
    }

    /// Each part of a world has a stream of its own, so that adding one leaves the others where they are.
    fn stream(&self, gene: Gene, index: usize) -> Random {
        Random::stream(self.ground_seed.into(), Purpose::Worlds, gene as u64, index as u64)
    }

    pub(super) fn landform(&self) -> Landform {
        let size = |gentlest, hardest| Draw::Fixed(self.between(Gene::Size, gentlest, hardest).round());
        let gap = |gentlest, hardest| Draw::Fixed(self.between(Gene::Tightness, gentlest, hardest).round());
        let open = |width, height| Landform { kind: self.kind, width, height, shaft: None };
        match self.kind {
            LandformKind::Hills => open(gap(420.0, 170.0), size(50.0, 260.0)),
            LandformKind::Range => open(gap(460.0, 260.0), size(120.0, 650.0)),
            LandformKind::Crater => open(gap(440.0, 100.0), size(70.0, 450.0)),
            LandformKind::Spire => open(gap(110.0, 20.0), size(60.0, 420.0)),
            LandformKind::Ledge => open(gap(80.0, 25.0), size(110.0, 500.0)),
            LandformKind::Cave | LandformKind::Switchback | LandformKind::Labyrinth => Landform {
                kind: match self.level(Gene::Bends) {
                    ..0.3 => LandformKind::Cave,
                    ..0.7 => LandformKind::Switchback,
                    _ => LandformKind::Labyrinth,
                },
                width: size(80.0, 560.0),
                height: gap(70.0, 16.0),
                shaft: Some(gap(110.0, 24.0)),
            },
        }
    }

    /// The craft and the gravity come from `base`. An error means that the world cannot be laid out.
    pub fn develop(&self, base: &Scenario, name: String) -> Result<FlightSampler, ValidationError> {
        let random = &mut Random::stream(self.craft_seed.into(), Purpose::Worlds, 0, 0);
        let plain = Scenario { sometimes: Vec::new(), ..base.clone() }.draw(random, 0.0)?.0;
        let mut world = Scenario { name, description: self.words(), medals: None, ..plain };
        let side = if self.stream(Gene::Size, 0).unit() < 0.5 { -1.0 } else { 1.0 };
        let pad_width = Draw::Fixed(self.between(Gene::Pad, 28.0, 6.0).round());
        world.terrain = Terrain {
            span: [-HALF_SPAN_M, HALF_SPAN_M],
            segments: SEGMENTS,
            seed: Some(self.ground_seed),
            landforms: vec![self.landform()],
            pads: Some(vec![PadSpec { width: pad_width, ..PadSpec::at(0.0) }]),
            points: None,
            islands: Default::default(),
            ..world.terrain
        };
        let ground = FlightSampler::fixed_ground_of(&world.terrain)?;
        world.terrain.islands = self.island_outlines(&ground, side).into();
        let nearest_m = if self.turrets() > 0 { 520.0 } else { 320.0 };
        let [near, far] = [nearest_m, nearest_m + 200.0].map(|distance| side * distance);
        world.start = Start {
            pad: None,
            x: Draw::Uniform([near.min(far), near.max(far)]),
            y: None,
            altitude: Some(Draw::Uniform([70.0, 170.0])),
            vx: Draw::Uniform([-8.0, 8.0]),
            vy: Draw::Uniform([-4.0, 1.0]),
            angle: Draw::Uniform([-20.0, 20.0]),
            room_to_stop: true,
        };
        self.add_pod(&mut world, &ground, side);
        self.add_turrets(&mut world);
        self.add_weather_and_faults(&mut world);
        add_thrust_for_load(&mut world);
        let islands = world.terrain.islands.iter().flatten();
        let highest = islands.map(|at| at[1]).fold(ground.bounds().max.y, f64::max);
        world.world.headroom = Some(HEADROOM_M);
        let mut sampler = FlightSampler::new(world.draw(random, highest.round())?.0)?;
        let way_m = way_length(&sampler.example()?);
        allow_time_and_fuel(Arc::make_mut(&mut sampler.scenario), way_m);
        Ok(sampler)
    }

    /// They float over the way from the start to the pad, and each keeps clear of those before it.
    fn island_outlines(&self, ground: &Ground, side: f64) -> Vec<Vec<[f64; 2]>> {
        const TRIES: usize = 12;
        let (mut taken, mut outlines) = (Vec::<Rect>::new(), Vec::new());
        for index in 0..self.islands() {
            let random = &mut self.stream(Gene::Islands, index);
            let shape = landform::island(lerp(22.0, 130.0, random.unit() * random.unit()), random);
            let own = Rect::around(shape.iter().copied());
            let mut places = (0..TRIES).map(|_| {
                let x = side * random.range(-160.0, 420.0);
                let under = ground.highest_between(x + own.min.x - LEAST_GAP_M, x + own.max.x + LEAST_GAP_M);
                point(x, under - own.min.y + LEAST_GAP_M + 260.0 * random.unit() * random.unit())
            });
            let moved = |at: Point| Rect { min: own.min + at, max: own.max + at };
            let is_free =
                |at: &Point| taken.iter().all(|other| !other.overlaps(moved(*at).grown(LEAST_GAP_M)));
            if let Some(at) = places.find(is_free) {
                taken.push(moved(at));
                let rounded = |corner: &Point| (((*corner + at) * 10.0).round() / 10.0).to_array();
                outlines.push(shape.iter().map(rounded).collect());
            }
        }
        outlines
    }

    /// The pod lies where the pad was, and goes to a base in the open. The first pods are light and sturdy, so
    /// that a pilot which has only ever landed can sometimes bring one home.
    fn add_pod(&self, world: &mut Scenario, ground: &Ground, side: f64) {
        if self.level(Gene::Pod) == 0.0 {
            return;
        }
        let named = |name: &str, x: f64, y: Option<f64>, width: f64| PadSpec {
            name: Some(name.to_owned()),
            y,
            width: Draw::Fixed(width.round()),
            ..PadSpec::at(x)
        };
        let base_x = (side * self.stream(Gene::Pod, 0).range(300.0, 560.0)).round();
        let base =
            named("base", base_x, Some(ground.surface(base_x).round()), self.between(Gene::Pad, 40.0, 16.0));
        world.terrain.pads = Some(vec![named("site", 0.0, None, ground.pads()[0].width), base]);
        world.pods = vec![PodSpec {
            y: Some(0.0),
            mass: Draw::Fixed(world.craft.full_mass() * self.between(Gene::Pod, 0.02, 1.2)),
            rope: Draw::Fixed(self.between(Gene::Pod, 8.0, 18.0).round()),
            max_speed: self.between(Gene::Pod, 14.0, 1.5),
            ..PodSpec::at(0.0)
        }];
        let stage = |name: &str, goal: &str| StageSpec {
            name: name.to_owned(),
            goal: goal.to_owned(),
            pad: Some("base".to_owned()),
            ..StageSpec::default()
        };
        world.stages = vec![
            StageSpec { deliver: Some(1), ..stage("haul", "Hook the pod, and set it down at the base.") },
            StageSpec { landed: true, ..stage("land", "Land beside it.") },
        ];
    }

    /// The craft's cannon reaches further than the turrets do, so that it can win.
    fn add_turrets(&self, world: &mut Scenario) {
        if self.turrets() == 0 {
            return;
        }
        let usual = WeaponSpec::default();
        let cannon = WeaponSpec { name: "cannon".to_owned(), speed: 130.0, reload: 1.2, ..usual.clone() };
        let rockets = WeaponSpec {
            name: "rockets".to_owned(),
            look: Look::Missile,
            speed: 160.0,
            lifetime: 2.0,
            reload: 2.5,
            weight: 0.0,
            ..usual
        };
        let turret = |index: usize| TurretSpec {
            weapon: rockets.name.clone(),
            x: Draw::Fixed(
                [-1.0, 1.0][index % 2] * self.stream(Gene::Turrets, index).range(50.0, 240.0).round(),
            ),
            arc: 180.0,
            cone: 180.0,
            range: 220.0,
            ..TurretSpec::default()
        };
        world.turrets = (0..self.turrets()).map(turret).collect();
        world.combat = Some(Combat { weapons: vec![cannon.name.clone()], range: 300.0, ..Combat::default() });
        world.weapons = vec![cannon, rockets];
    }

    fn add_weather_and_faults(&self, world: &mut Scenario) {
        if self.level(Gene::Wind) > 0.0 {
            world.air = Air {
                density: 0.0,
                wind: 20f64.copysign(self.stream(Gene::Wind, 0).range(-1.0, 1.0)),
                gusts: 10.0,
                drag_to_weight: Some(self.between(Gene::Wind, 0.02, 0.6)),
            };
        }
        if self.level(Gene::Failure) > 0.0 {
            let time = self.stream(Gene::Failure, 0).range(5.0, 30.0).round();
            world.failure =
                Some(EngineFailure { time, thrust: self.between(Gene::Failure, 0.95, 0.5), duration: None });
        }
        world.sensors.delay = world.sensors.delay.max(self.between(Gene::Delay, 0.0, 0.6));
    }
}

fn loaded_weight(world: &Scenario) -> f64 {
    let pods: f64 = world.pods.iter().map(|pod| pod.mass.middle()).sum();
    (world.craft.full_mass() + pods) * world.world.gravity
}

/// A weak engine would make a world hard without making it any more to learn from.
fn add_thrust_for_load(world: &mut Scenario) {
    let share_left = world.failure.map_or(1.0, |failure| failure.thrust.max(0.1));
    world.craft.thrust = world.craft.thrust.max(LEAST_THRUST_TO_WEIGHT * loaded_weight(world) / share_left);
}

/// The length of the route from the start to the pad, or to the pod and on to the base.
fn way_length(setup: &FlightSetup) -> f64 {
    let Some(frame) = setup.landing_frame() else { return 0.0 };
    let on_to = |(_, base): &(usize, Waypoint)| frame.ground().route_length(frame.goal(), base.goal());
    frame.route_length(frame.start_position()) + setup.itinerary.0.get(1).map_or(0.0, on_to)
}

/// The time limit grows with the way, and the tank holds enough to hover loaded until then. So no world is hard for want
/// of either, and yet pilots that only hover do not use up the run's steps.
fn allow_time_and_fuel(world: &mut Scenario, way_m: f64) {
    const SPARE_S: f64 = 40.0;
    const LONGEST_S: f64 = 1_200.0;
    /// This is the least mean speed in m/s, where gravity is 1 m/s². Flights are slower in weaker gravity.
    const PACE: f64 = 6.0;
    let time_s = (SPARE_S + way_m / (PACE * world.world.gravity.sqrt())).min(LONGEST_S).ceil();
    let least_isp = loaded_weight(world) * time_s / (world.craft.fuel.max(1.0) * CraftSpec::STANDARD_GRAVITY);
    (world.world.time_limit, world.craft.isp) = (time_s, world.craft.isp.max(least_isp));
}
