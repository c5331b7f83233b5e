use super::Player;
use crate::game::flight::attempt::Attempt;
use crate::game::flight::free::FreeFlight;
use crate::game::flight::warp::Warp;
use crate::game::shell::input::Event;
use crate::game::shell::key::Key;
use crate::game::shell::opening;
use crate::math::geometry::point;
use crate::math::vectors::signed_degrees;
use crate::pilot::Pilot;
use crate::sim::mission::outcome::Outcome;
use crate::sim::recording::timeline::EventKind;
use crate::store::disk::listing::newest_first;
use crate::store::scenario::{builtin, load, parse};

fn sandbox() -> Player {
    Player::new(|context| Some(opening::fly(builtin("sandbox").unwrap(), 0, None, context).unwrap()))
}

fn shows(player: &mut Player, words: &str) -> bool {
    player.texts().iter().any(|text| text.contains(words))
}

#[test]
fn the_autopilot_flies_every_stage_under_warp_and_the_astronaut_steps_out() {
    let mut player = Player::free("orbit");
    player.check_layout();
    player.press("KeyJ Tab Period Period Period Period Period Period Period");
    for stage in ["Lower the low point", "Brake", "Approach", "Land"] {
        player.until(&format!("{stage} - flying"));
        player.wait(0.5);
        player.check_layout();
    }
    player.until("landed");
    player.wait(3.0);
    player.check_layout();
    assert!(player.last_flight().is_won() && player.last_flight().assisted);
    player.press("KeyX");
    player.until("on foot");
    player.check_layout();
}

#[test]
fn a_warp_gives_real_time_back_before_a_burn_and_a_stage_is_retried_from_its_start() {
    let mut player = Player::free("orbit");
    player.press("KeyJ Period Period Period Period Period Period Period");
    (0..40).for_each(|_| player.game.update(0.25));
    assert!(
        shows(&mut player, "Capture burn in 0:1") && !shows(&mut player, "TIME ×"),
        "{:?}",
        player.texts()
    );
    player.press("Tab Period Period Period Period");
    player.until("Lower the low point - flying");
    player.press("Tab");
    let fuel =
        |player: &mut Player| player.texts().into_iter().take_while(|text| text != "FUEL").last().unwrap();
    let before = fuel(&mut player);
    player.set("Space", true);
    player.wait(5.0);
    player.set("Space", false);
    assert_ne!(fuel(&mut player), before);
    player.press("KeyR");
    assert!(fuel(&mut player) == before && player.game.title().ends_with("Lower the low point - flying"));
}

/// With on-and-off keys, looked at four times a second, and nothing to go by but the marker.
#[test]
fn following_the_marker_by_keys_gets_from_arrival_to_the_approach() {
    let mut player = Player::new(|_| None);
    let (context, mut warp) = (&mut player.game.context, Warp::default());
    let mut attempt = Attempt::new(builtin("orbit").unwrap().showcase(0).unwrap().into());
    while attempt.episode.mission.stages_done < 3 {
        assert!(attempt.episode.ending.is_none(), "{} stages done", attempt.episode.mission.stages_done);
        let (craft, direction) = (attempt.episode.craft(), attempt.direction);
        let Some(direction) = direction else {
            panic!(
                "{} {:?} {:?}",
                attempt.episode.mission.stages_done,
                attempt.episode.level(),
                attempt.episode.round_flight().unwrap().anchor().distance(craft.position())
            )
        };
        let error = if direction.wait_s < 30.0 {
            signed_degrees(point(craft.sin, craft.cos), direction.heading)
        } else {
            0.0
        };
        let wanted = if error.abs() < 20.0 { direction.throttle } else { 0.0 };
        let keys = [
            (Key::KeyD, error > 3.0),
            (Key::KeyA, error < -3.0),
            (Key::KeyW, wanted > craft.valve + 0.04),
            (Key::KeyS, wanted < craft.valve - 0.04 || wanted == 0.0),
        ];
        for (key, _) in keys.iter().filter(|(_, down)| *down) {
            context.input.note(&Event::key(*key));
        }
        // A tap for a small correction, and the whole quarter second for a large one.
        let held_s = if error.abs() > 12.0 || (wanted - craft.valve).abs() > 0.15 { 0.25 } else { 0.1 };
        attempt.advance(held_s, context);
        keys.iter().for_each(|(key, _)| context.input.note(&Event::KeyUp(*key)));
        warp.chosen = if direction.wait_s > 60.0 { 1_000.0 } else { 1.0 };
        attempt.advance((0.25 - held_s) * warp.scale(&attempt), context);
    }
    assert!(!attempt.assisted && attempt.episode.craft().fuel_used < 9_000.0);
}

#[test]
fn a_click_walks_the_astronaut_there_and_the_craft_lifts_off_again() {
    let mut player = Player::free("tiny-moon");
    player.press("KeyJ Tab");
    player.until("parked");
    player.press("KeyX");
    player.wait(4.0);
    // 379 logical pixels are ten metres when on foot.
    player.drag(&[point(640.0 + 379.0, 500.0)]);
    player.wait(12.0);
    assert!(
        shows(&mut player, "14° of the way round") || shows(&mut player, "15° of the way round"),
        "{:?}",
        player.texts()
    );
    player.press("KeyX");
    player.drag(&[point(640.0 - 379.0, 500.0)]);
    player.wait(8.0);
    player.press("KeyX");
    player.wait(1.0);
    player.set("Space", true);
    player.until("lost");
    let timeline = player.last_flight().log.timeline;
    let outcomes: Vec<Outcome> = timeline.legs.iter().map(|(ending, _)| ending.outcome).collect();
    let events: Vec<EventKind> = timeline.events.iter().map(|event| event.what).collect();
    assert_eq!(outcomes, [Outcome::Landed, Outcome::Lost]);
    assert_eq!(
        events,
        [
            EventKind::StageDone,
            EventKind::SteppedOut,
            EventKind::Flag,
            EventKind::Boarded,
            EventKind::LiftOff
        ]
    );
}

#[test]
fn the_walk_round_the_tiny_moon_has_three_finds_and_takes_under_half_a_minute_either_way() {
    for (key, first) in [("KeyD", "Found 1 of 3. An old probe"), ("KeyA", "Found 1 of 3. A golf ball")] {
        let mut player = Player::free("tiny-moon");
        player.press("KeyJ Tab");
        player.until("parked");
        player.press("KeyX");
        player.set(key, true);
        let mut read = String::new();
        for _ in 0..28 {
            player.wait(1.0);
            read += &player.texts().join(" ");
        }
        assert!(read.contains(first) && read.contains("Found 3 of 3"), "{read}");
        assert!(player.game.title().contains("Plant the flag") && !shows(&mut player, "TIME ×"));
    }
}

#[test]
fn bodies_are_flung_removed_and_saved_in_the_sandbox() {
    let mut player = sandbox();
    player.drag(&[point(400.0, 360.0), point(400.0, 300.0)]);
    assert!(player.game.title().ends_with("3 bodies"));
    player.press("Escape ArrowUp ArrowUp ArrowUp ArrowUp Enter");
    player.check_layout();
    let saved = load(&newest_first(&player.game.context.home.scenarios())[0]).unwrap().scenario;
    let flung = &saved.bodies.as_ref().unwrap()[2];
    // It was dragged a quarter as far as it is from the middle, and would go that far in 25 s.
    assert!(flung.vx == 0.0 && (25.0 * flung.vy / -flung.x - 0.25).abs() < 1e-3, "{flung:?}");
    player.press("Escape Delete");
    assert!(player.game.title().ends_with("2 bodies"));
    for preset in [
        "binary - 2 bodies",
        "figure eight - 3 bodies",
        "empty space - 0 bodies",
        "planet and moon - 2 bodies",
    ] {
        player.press("KeyN");
        player.wait(2.0);
        assert!(player.game.title().ends_with(preset));
        player.check_layout();
    }
}

#[test]
fn the_sandbox_outlives_a_swallowed_craft_and_a_rain_of_bodies() {
    let mut player = sandbox();
    player.press("KeyB KeyB KeyB");
    for index in 0..40 {
        let at = point(300.0 + f64::from(index * 97 % 700), 60.0 + f64::from(index * 61 % 560));
        player.drag(&[at, at + point(f64::from(index % 7) * 9.0, -20.0)]);
        player.wait(0.3);
    }
    player.wait(20.0);
    let left: usize = player.game.title().split(' ').nth_back(1).unwrap().parse().unwrap();
    assert!(player.game.context.notice.is_none() && (1..30).contains(&left), "{}", player.game.title());
}

#[test]
fn a_mission_that_ends_on_foot_shows_its_result() {
    let sampler = parse("flag", "extends = 'tiny-moon'\n[[stage]]\nflag = true").unwrap();
    let mut player = Player::flying(FreeFlight::new(sampler, 0, Some(Pilot::autopilot())));
    player.until("parked");
    player.wait(20.0);
    player.press("KeyX");
    player.set("KeyD", true);
    player.wait(2.0);
    player.press("KeyX");
    player.wait(0.5);
    player.game.frame();
    assert!(player.game.title().ends_with("landed") && player.game.needs_frame());
    player.wait(1.0);
    assert!(shows(&mut player, "LANDED") && player.last_flight().is_won());
}
