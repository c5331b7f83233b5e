//! The game against evolution: lessons, medals, verdicts, rivals and challenges.

use super::Player;
use crate::game::modes::campaign;
use crate::game::modes::campaign::CampaignMission;
use crate::game::modes::daily::DailyFlight;
use crate::game::shell::input::Event;
use crate::game::shell::key::Key;
use crate::game::shell::mode::Context;
use crate::pilot::{Controller, Pilot};
use crate::scenario::Medal;
use crate::sim::craft::commands::Commands;
use crate::sim::episode::Episode;
use crate::sim::mission::outcome::Outcome;
use crate::store::disk::home::Home;
use crate::store::disk::listing::newest_first;
use crate::store::scenario::builtin::MISSIONS;

fn mission(index: usize) -> Player {
    Player::flying(CampaignMission::new(index).unwrap())
}

/// The autopilot's commands go through the trigger and the stick, so the flight is the player's own.
pub(super) fn land_by_hand(player: &mut Player, setup: &std::sync::Arc<crate::sim::setup::FlightSetup>) {
    let (mut shadow, mut controller) =
        (Episode::new(setup.clone()), Controller::new(Pilot::autopilot().into(), setup));
    player.press("KeyJ");
    while shadow.ending.is_none() {
        let commands = controller.commands(&shadow);
        let input = &mut player.game.context.input;
        (input.trigger, input.stick.x) = (commands.throttle.into(), commands.turn.into());
        shadow.step(Commands { hold: 1.0, ..commands });
        player.game.update(0.02);
    }
    (player.game.context.input.trigger, player.game.context.input.stick.x) = (0.0, 0.0);
}

#[test]
fn each_missions_pilot_wins_platinum_and_the_released_medals_allow_what_they_did() {
    for index in 0..MISSIONS.len() {
        let CampaignMission { evolved, setup, medals, .. } = CampaignMission::new(index).unwrap();
        let flight = evolved.script().fly(&setup, 0);
        assert!(flight.is_won() && medals.won_by(flight.cost()) == Medal::Platinum);
        assert!(medals.silver > medals.gold && medals.gold > medals.platinum, "{index}");
        assert!(medals.gold > 1.45 * flight.cost(), "{index}");
    }
}

#[test]
fn keys_reach_full_thrust_in_a_third_of_a_second_and_a_command_that_starts_a_flight_does_nothing_else() {
    for key in ["Enter", "Tab", "KeyY"] {
        let mut player = mission(1);
        player.set(key, true);
        player.wait(1.0);
        player.set("ArrowUp", true);
        player.until("lost");
        let flight = player.last_flight();
        let throttles = [49, 56, 64].map(|tick| (100.0 * flight.log.frames[tick].commands.throttle).round());
        assert_eq!(
            (throttles, flight.assisted, flight.ending.craft.angle),
            ([0.0, 47.0, 100.0], false, 0.0),
            "{key}"
        );
    }
}

#[test]
fn a_flight_key_acts_at_once_if_it_starts_the_flight_and_after_a_tap_if_it_chose_it_in_a_menu() {
    let throttles = |player: &mut Player| {
        player.wait(1.0);
        player.set("Space", false);
        player.until("crashed");
        let flight = player.last_flight();
        [5, 45].map(|tick| flight.log.frames[tick].commands.throttle > 0.0)
    };
    let mut player = mission(1);
    player.set("Space", true);
    assert_eq!(throttles(&mut player), [true, true]);

    let mut player = Player::new(|_| None);
    ["More", "Free flight"].into_iter().for_each(|text| player.choose(text));
    player.set("Space", true);
    assert_eq!(throttles(&mut player), [false, true]);
}

#[test]
fn a_burn_that_begins_as_the_countdown_ends_is_in_time_with_either_throttle() {
    for throttle in ["quick", "gradual"] {
        let mut player = mission(1);
        player.prefer_throttle(throttle);
        player.press("KeyJ");
        while !player.texts().iter().any(|text| text == "BURN NOW") {
            player.wait(0.02);
        }
        // That shows for the last half second.
        player.wait(0.4);
        player.set("Space", true);
        player.wait(200.0);
        let flight = player.last_flight();
        let lowest = flight
            .log
            .frames
            .iter()
            .map(|frame| flight.world.altitude(&frame.craft))
            .fold(f64::MAX, f64::min);
        assert!(
            flight.ending.outcome.cause().is_none() || flight.duration_s() > 30.0,
            "{throttle}: {:?}",
            flight.ending
        );
        assert!(lowest < 8.0, "{throttle}: {lowest} m were to spare");
    }
}

#[test]
fn the_first_flight_waits_for_a_slow_reader_who_then_lands_it() {
    for throttle in ["quick", "gradual"] {
        let mut player = mission(0);
        player.prefer_throttle(throttle);
        player.press("KeyJ");
        player.wait(60.0);
        assert!(player.game.title().ends_with("Hold Space to fire the engine. - flying"));
        let mut read = Vec::new();
        while player.game.title().ends_with("flying") {
            let hint = player.game.title();
            if !read.contains(&hint) {
                read.push(hint);
                player.wait(1.0);
                continue;
            }
            for (key, words) in [("Space", "Hold Space"), ("KeyA", "Tap A"), ("KeyD", "Tap D")] {
                player.set(key, hint.contains(words));
            }
            player.wait(0.24);
        }
        let (flight, scores) = (player.last_flight(), Context::new(Home::under(player.home.path())).scores);
        assert!(
            flight.ending.outcome == Outcome::Landed && flight.duration_s() < 60.0,
            "{throttle}: {:?}",
            flight.ending
        );
        assert_eq!(scores.records["first-flight"].score, flight.score.total());
        assert!(campaign::is_open(2, &scores) && !campaign::is_open(3, &scores));
    }
}

#[test]
fn a_landing_is_measured_against_evolution_and_its_first_better_ghost_is_raced() {
    let (mut player, setup) = (mission(2), CampaignMission::new(2).unwrap().setup);
    land_by_hand(&mut player, &setup);
    player.until_text("You beat the first");
    player.wait(2.0);
    player.check_layout();
    assert!(player.texts().join(" ").contains("They are given the route."));
    let beaten = player.game.context.scores.records["crosswise"].generations.unwrap();
    assert!(
        player.texts().contains(&format!("{beaten} generations"))
            && campaign::medal(2, &player.game.context.scores).is_some()
    );
    player.press("KeyI");
    player.check_layout();

    player.press("KeyG");
    assert!(player.game.title().ends_with(&format!("against generation {} - ready", beaten + 1)));
    player.check_layout();
    player.press("KeyJ");
    for _ in 0..12 {
        player.wait(1.0);
        player.check_layout();
        let texts = player.texts();
        assert!(
            ["YOUR BEST", &format!("GENERATION {}", beaten + 1), "TO THE RIVAL", "TO YOUR BEST", "PLATINUM"]
                .iter()
                .all(|text| texts.contains(&(*text).to_owned())),
            "{texts:?}"
        );
    }
}

#[test]
fn a_crash_gets_advice_and_no_score_and_then_a_swarm_shows_how() {
    let mut player = mission(1);
    player.press("KeyJ");
    player.until_text("Burn from");
    player.wait(2.0);
    player.check_layout();
    assert!(
        player.texts().iter().all(|text| !text.to_lowercase().contains("score") && !text.contains("points"))
    );
    player.choose("Show me how");
    player.until_text("These pilots are given the route.");
    player.check_layout();
    player.until("lands it");
    player.check_layout();
    player.press("Enter");
    assert!(
        player.game.title().contains("Touchdown - against generation")
            && player.game.title().ends_with("ready")
    );
}

#[test]
fn a_daily_landing_begins_a_streak_and_its_file_is_a_challenge() {
    let today = crate::daily::today();
    let mut player = Player::flying(DailyFlight::new(today, &Default::default()).unwrap());
    player.check_layout();
    let setup =
        crate::store::scenario::builtin(&crate::daily::name(today)).unwrap().showcase(0).unwrap().into();
    land_by_hand(&mut player, &setup);
    player.until_text("Your streak is 1 day.");
    // A second landing has the most to say.
    player.press("KeyR");
    land_by_hand(&mut player, &setup);
    player.until_text("Your best took");
    player.wait(3.0);
    player.check_layout();

    let file = newest_first(&player.game.context.home.flights()).remove(0);
    player.game.handle(&Event::Dropped(file.clone()));
    assert!(player.game.title().contains("Challenge: daily") && player.game.context.notice.is_none());
    player.check_layout();
    land_by_hand(&mut player, &setup);
    player.until_text("CHALLENGE DRAWN");

    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replacen("\"score\":[1000.0", "\"score\":[9000.0", 1)).unwrap();
    player.game.handle(&Event::Dropped(file));
    assert!(
        player.game.title().contains("replay of")
            && player.game.context.notice.unwrap().text.contains("has been altered")
    );
}

#[test]
fn keys_are_named_as_the_layout_prints_them() {
    let mut player = mission(1);
    [(Key::KeyA, 'q'), (Key::Digit1, '&'), (Key::Space, ' ')]
        .into_iter()
        .for_each(|(key, typed)| player.game.context.input.learn(key, typed));
    let names =
        [Key::KeyA, Key::Digit1, Key::Space, Key::Comma].map(|key| player.game.context.input.key_name(key));
    assert!(names == ["Q", "1", "Space", ","] && player.texts().contains(&"Q D".to_owned()));
}
