use super::*;
use crate::game::editor::level::{Level, Problem, Thing};
use crate::math::geometry::point;
use crate::math::random::{Purpose, Random};
use crate::pilot::Pilot;
use crate::scene::camera::Camera;
use crate::scene::ui::theme::Theme;
use crate::scene::world::terrain;
use crate::sim::mission::tests::TOUR;
use crate::store::scenario::{builtin, parse, to_toml};

/// The places that the pointer goes through, in metres.
type Path = &'static [(f64, f64)];

fn flight_of(name: &str) -> Level {
    Level::of_flight(&builtin(name).unwrap().showcase(4).unwrap()).unwrap()
}

fn plain() -> Level {
    let text =
        "terrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 300 }] }\nstart = { y = 200, vx = 0 }";
    Level::of_fixed(parse("plain", text).unwrap().showcase(0).unwrap().fixed_scenario())
}

fn after(level: &Level, tool: Tool, path: &[(f64, f64)]) -> Level {
    attempt(level, tool, path).unwrap()
}

fn attempt(level: &Level, tool: Tool, path: &[(f64, f64)]) -> Result<Level, Problem> {
    let mut drag = Drag::begin(level, tool, path[0].into(), 1.0)?;
    path.iter().for_each(|&at| drag.follow(at.into()));
    drag.finish(4)
}

#[test]
fn a_moved_start_keeps_its_spread_and_a_moved_pad_keeps_generated_ground() {
    let level = flight_of("scatter");
    let level = after(&level, Tool::Draw, &[level.start().into(), (-450.0, 120.0)]);
    let level = after(&level, Tool::Draw, &[level.pads()[2].centre.into(), (400.0, 90.0)]);
    let (setup, [left, right]) = (level.setup(4).unwrap(), level.scenario.start.x.ends());
    assert!(
        setup.first_craft().position().abs_diff_eq(point(-450.0, 120.0), 1e-3)
            && left >= -490.001
            && right > left + 30.0
    );
    let pads = setup.landing_frame().unwrap().ground().pads().iter().map(|pad| pad.centre.x);
    assert!(pads.eq([-250.0, 0.0, 400.0]) && level.scenario.terrain.points.is_none());
}

#[test]
fn a_cave_is_drawn_either_way_round_and_a_pad_goes_under_its_roof() {
    let mut path =
        [(-100.0, 3.0), (-100.0, -120.0), (150.0, -120.0), (150.0, -60.0), (-30.0, -60.0), (-30.0, -4.0)];
    for _ in 0..2 {
        let level = after(&after(&plain(), Tool::Draw, &path), Tool::Pad, &[(80.0, -100.0)]);
        let level = after(&level, Tool::Erase, &[(300.0, 0.0)]);
        let setup = level.setup(0).unwrap();
        assert!(
            setup
                .landing_frame()
                .is_some_and(|frame| frame.is_roofed() && frame.target.centre == point(80.0, -120.0))
        );
        assert!(Drag::begin(&level, Tool::Erase, point(80.0, -120.0), 1.0).is_err());
        path.reverse();
    }
}

#[test]
fn handles_size_a_pad_aim_a_turret_and_set_the_drift_and_a_pull_makes_an_overhang() {
    let level = after(&plain(), Tool::Draw, &[(329.0, 0.0), (339.0, 0.0)]);
    let level = after(&level, Tool::Turret, &[(-300.0, 50.0)]);
    let level = after(&level, Tool::Turret, &[(-300.0, 180.0), (-200.0, 100.0)]);
    let level = after(&level, Tool::Draw, &[(30.0, 200.0), (-70.0, 200.0)]);
    let level = after(&level, Tool::Pull, &[(-100.0, 0.0), (0.0, 90.0)]);
    let setup = level.setup(0).unwrap();
    let (frame, turret) = (setup.landing_frame().unwrap(), &setup.scenario.turrets[0]);
    assert_eq!(
        [frame.target.width, turret.x.middle(), turret.facing, turret.range, setup.first_craft().vx],
        [40.0, -300.0, 45.0, 141.0, -10.0]
    );
    assert!(frame.ground().has_overhangs() && frame.ground().bounds().max.y == 90.0);
    assert!(after(&level, Tool::Erase, &[(-300.0, 0.0)]).setup(0).unwrap().plain_frame().is_some());
}

#[test]
fn what_cannot_be_flown_is_placed() {
    for (tool, path, text, at) in [
        (
            Tool::Draw,
            &[(-200.0, 0.0), (0.0, 100.0), (-200.0, 100.0), (0.0, 0.0)][..],
            "crosses itself",
            (-100.0, 50.0),
        ),
        (Tool::Draw, &[(0.0, 200.0), (0.0, -30.0)], "buried", (0.0, -30.0)),
        (Tool::Pad, &[(200.0, 50.0), (498.0, 0.0)], "more ground", (498.0, 0.0)),
    ] {
        let problem = attempt(&plain(), tool, path).and_then(|level| level.setup(0)).unwrap_err();
        assert!(problem.text.contains(text) && problem.at.abs_diff_eq(at.into(), 0.1), "{problem:?}");
    }
}

#[test]
fn any_scribbles_leave_a_level_that_can_be_drawn_and_checked() {
    let (theme, mut flyable) = (Theme::DARK, 0);
    for seed in 0..120 {
        let (random, mut level) = (
            &mut Random::stream(seed, Purpose::Decoration, 0, 0),
            flight_of(["wilds", "titan", "the-helm", "classic"][seed as usize % 4]),
        );
        for _ in 0..6 {
            let tool = Tool::ALL[random.index(4)];
            let path: Vec<_> = (0..=random.index(4))
                .map(|_| (random.range(-700.0, 700.0), random.range(-150.0, 300.0)))
                .collect();
            level = attempt(&level, tool, &path).unwrap_or(level);
            let (scenery, mut canvas) = (level.scenery(), theme.canvas(point(960.0, 600.0)));
            terrain::draw_world(
                &mut canvas,
                &scenery,
                &Camera::showing(scenery.extent, point(960.0, 600.0)),
                &theme,
                |_| {},
            );
            flyable += usize::from(level.setup(4).is_ok());
        }
    }
    assert!((100..700).contains(&flyable), "{flyable}");
}

const ISLAND: [(f64, f64); 5] =
    [(-260.0, 150.0), (-140.0, 150.0), (-170.0, 100.0), (-230.0, 100.0), (-258.0, 146.0)];

fn stage_names(level: &Level) -> Vec<&str> {
    level.scenario.stages.iter().map(|stage| &*stage.name).collect()
}

/// It starts on its base, and has an island with a crew on it, a pod, a depot and a gate.
fn mission() -> Level {
    let steps: [(Tool, Path); 6] = [
        (Tool::Draw, &ISLAND),
        (Tool::Pod, &[(100.0, 20.0)]),
        (Tool::Depot, &[(-50.0, 20.0)]),
        (Tool::Crew, &[(-200.0, 170.0)]),
        (Tool::Gate, &[(100.0, 80.0), (100.0, 160.0)]),
        (Tool::Draw, &[(0.0, 200.0), (302.0, 5.0)]),
    ];
    steps.into_iter().fold(plain(), |level, (tool, path)| after(&level, tool, path))
}

#[test]
fn each_thing_brings_its_stage_and_the_autopilot_flies_them_all() {
    let level = mission();
    assert_eq!(
        stage_names(&level),
        ["Pod 1 to base", "Refuel at depot", "Rescue at camp", "Gate 1", "Land at base"]
    );
    assert_eq!((level.start_pad(), level.pads()[2].centre), (Some(0), point(-200.0, 150.0)));
    assert!(Pilot::autopilot().fly(&level.setup(0).unwrap(), 0).is_won());
}

#[test]
fn a_mission_ends_away_from_its_crew_and_from_a_start_with_nothing_to_do() {
    let level = after(&plain(), Tool::Crew, &[(300.0, 0.0)]);
    assert_eq!(stage_names(&level), ["Rescue at camp", "Land at camp"]);
    assert_eq!(stage_names(&after(&level, Tool::Pad, &[(0.0, 0.0)])), ["Rescue at camp", "Land at base"]);

    let level = after(&plain(), Tool::Draw, &[(0.0, 200.0), (300.0, 0.0)]);
    let level = after(&level, Tool::Pad, &[(0.0, 0.0)]);
    assert_eq!(stage_names(&level), ["Land at pad 2"]);
    assert_eq!(stage_names(&after(&level, Tool::Crew, &[(0.0, 0.0)])), ["Rescue at pad 2", "Land at base"]);
}

#[test]
fn stages_follow_their_things_through_erasing_and_renaming() {
    let mut level = after(&after(&plain(), Tool::Pod, &[(0.0, 0.0)]), Tool::Pod, &[(-100.0, 0.0)]);
    level.scenario.stages[1].goal = "Mind the eggs.".to_owned();
    let mut level = after(&level, Tool::Erase, &[(0.0, 0.0)]);
    level.rename_pad(0, "farm").unwrap();
    assert_eq!(stage_names(&level), ["Pod 1 to farm", "Land at farm"]);
    assert_eq!(
        (&*level.scenario.stages[0].goal, level.pods()),
        ("Mind the eggs.", &[point(-100.0, 0.0)][..])
    );
    assert!(!after(&level, Tool::Erase, &[(-100.0, 0.0)]).setup(0).unwrap().scenario.is_mission());

    let mut level = after(&plain(), Tool::Turret, &[(0.0, 0.0)]);
    level.toggle_weapon("missiles");
    assert_eq!(stage_names(&level), ["Silence the guns", "Land at any pad"]);
    let mut level = after(&level, Tool::Erase, &[(0.0, 0.0)]);
    level.toggle_weapon("missiles");
    assert!(level.setup(0).unwrap().plain_frame().is_some() && level.scenario.stages.is_empty());
}

#[test]
fn erasing_things_in_any_order_leaves_a_file_that_loads() {
    let mut armed = after(&mission(), Tool::Turret, &[(-245.0, 170.0)]);
    armed.toggle_weapon("cannon");
    let things =
        [Thing::Pad(0), Thing::Pad(1), Thing::Pod(0), Thing::Island(0), Thing::Turret(0), Thing::Gate(0)];
    for seed in 0..30 {
        let random = &mut Random::stream(seed, Purpose::Decoration, 0, 0);
        let mut level = armed.clone();
        for _ in 0..8 {
            let thing = match things[random.index(things.len())] {
                Thing::Pad(index) => Some(Thing::Pad(index % level.pads().len())),
                Thing::Pod(_) if level.pods().is_empty() => None,
                Thing::Island(_) if level.islands().is_empty() => None,
                Thing::Turret(_) if level.scenario.turrets.is_empty() => None,
                Thing::Gate(_) => level.gates().next().map(|(stage, _)| Thing::Gate(stage)),
                thing => Some(thing),
            };
            let before = level.clone();
            match thing.map(|thing| level.erase(thing)) {
                Some(Ok(())) => assert_ne!(level, before),
                Some(Err(refusal)) => assert!(refusal.contains("needs a pad") && level == before),
                None => continue,
            }
            parse("erased", &to_toml(&level.scenario).unwrap()).unwrap();
        }
    }
}

#[test]
fn an_island_carries_what_stands_on_it_and_can_be_pulled() {
    let level = after(&mission(), Tool::Pod, &[(-240.0, 170.0)]);
    let level = after(&level, Tool::Draw, &[(-278.0, 150.0), (-378.0, 250.0)]);
    let level = after(&level, Tool::Pull, &[(-300.0, 195.0), (-300.0, 160.0)]);
    let setup = level.setup(0).unwrap();
    let ground = setup.flat_frame().unwrap().ground();
    assert_eq!(
        [ground.pads()[2].centre, setup.pods[1].bottom()],
        [point(-300.0, 250.0), point(-340.0, 250.0)]
    );
    assert!(ground.is_rock(point(-300.0, 175.0)) && level.points() == mission().points());
    let level = after(&level, Tool::Erase, &[(-335.0, 225.0)]);
    assert_eq!(level.scenario.stages, after(&mission(), Tool::Erase, &[(-200.0, 125.0)]).scenario.stages);
}

#[test]
fn a_loop_that_overshoots_is_an_island_and_a_cave_with_a_narrow_mouth_is_not() {
    let overshot = [(90.0, 150.0), (200.0, 150.0), (200.0, 80.0), (100.0, 80.0), (100.0, 195.0)];
    assert_eq!(after(&plain(), Tool::Draw, &overshot).islands()[0].len(), 4);
    let cave = after(&plain(), Tool::Draw, &[(0.0, 2.0), (-80.0, -100.0), (110.0, -100.0), (30.0, 2.0)]);
    assert!(cave.islands().is_empty() && cave.bounds().min.y == -100.0);
}

#[test]
fn mistakes_are_refused_in_plain_words() {
    let mistakes: [(Tool, Path, &str); 10] = [
        (Tool::Draw, &[(200.0, 60.0), (250.0, -40.0), (150.0, -40.0), (198.0, 58.0)], "not cross the ground"),
        (Tool::Island, &[(200.0, -60.0), (250.0, -140.0), (150.0, -140.0)], "inside other rock"),
        (Tool::Island, &[(200.0, 200.0), (300.0, 300.0), (300.0, 200.0), (200.0, 300.0)], "cross itself"),
        (Tool::Island, &[(450.0, 200.0), (550.0, 300.0), (450.0, 300.0)], "past the end"),
        (Tool::Island, &[(200.0, 200.0)], "draw round"),
        (Tool::Island, &[(-200.0, 125.0), (-400.0, 0.0)], "not cross the ground"),
        (Tool::Gate, &[(200.0, -80.0)], "open air"),
        (Tool::Pod, &[(600.0, 0.0)], "past the end"),
        (Tool::Pod, &[(100.0, 6.0), (305.0, 6.0)], "would start on the pad"),
        (Tool::Depot, &[(400.0, 0.0), (312.0, 0.0)], "overlap"),
    ];
    let level = mission();
    for (tool, path, words) in mistakes {
        let problem = attempt(&level, tool, path).expect_err(words);
        assert!(problem.text.contains(words), "{words}: {problem:?}");
    }
}

#[test]
fn a_flight_of_the_lab_keeps_its_mission_when_its_ground_and_pads_change() {
    let tour = Level::of_flight(&parse("tour", TOUR).unwrap().showcase(4).unwrap()).unwrap();
    for before in [tour, flight_of("freight")] {
        let pad = before.pads()[1].centre;
        let level = after(&before, Tool::Draw, &[pad.into(), (pad.x + 4.0, pad.y)]);
        let level = after(&level, Tool::Pull, &[(-420.0, -400.0), (-420.0, -405.0)]);
        let [was, is] = [&before, &level].map(|level| {
            let setup = level.setup(4).unwrap();
            let pads = setup.scenario.pad_specs().iter().map(|pad| (pad.name.clone(), pad.fuel, pad.crew));
            let islands = setup.flat_frame().unwrap().ground().islands().count();
            (pads.collect::<Vec<_>>(), setup.scenario.stages.clone(), setup.pods[0].at.round(), islands)
        });
        assert!(level != before && was == is, "{was:?} {is:?}");
    }
}
