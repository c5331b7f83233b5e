//! The second campaign: its map, its races and its verdicts.

use std::sync::Arc;

use super::Player;
use crate::game::flight::free::FreeFlight;
use crate::game::modes::campaign;
use crate::game::modes::campaign::CampaignMission;
use crate::pilot::Pilot;
use crate::scenario::{Criterion, Medal, Weights};
use crate::sim::recording::Recording;
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::store::scenario::parse;
use crate::train::fitness::Fitness;

fn named(name: &str) -> CampaignMission {
    CampaignMission::new(MISSIONS.iter().position(|mission| mission.scenario.name == name).unwrap()).unwrap()
}

#[test]
fn the_autopilot_finishes_every_mission_and_evolution_does_better() {
    for index in CHAPTERS[2].1.clone() {
        let mission = CampaignMission::new(index).unwrap();
        let flight = Pilot::autopilot().fly(&mission.setup, 0);
        assert!(flight.is_won() && mission.evolved.cost() < flight.cost(), "{}", campaign::title(index));
    }
}

#[test]
fn a_careful_tour_needs_its_depots_and_a_race_has_its_medals_in_seconds() {
    for name in ["the-oasis", "homecoming"] {
        let CampaignMission { setup, medals, evolved, .. } = named(name);
        let careful = Pilot::autopilot().fly(&setup, 0);
        assert!(careful.cost() > setup.scenario.craft.fuel && medals.platinum > evolved.cost(), "{name}");
        // Evolution must care for fuel past the first tank too.
        let fitness = Fitness::Mission(Weights { fuel: 1.0, ..Weights::default() });
        let mut wasteful = careful.ending;
        wasteful.local.fuel_used += 10.0;
        assert!(fitness.total(&setup, &wasteful) < fitness.total(&setup, &careful.ending), "{name}");
    }
    let CampaignMission { setup, medals, evolved, .. } = named("slalom");
    assert_eq!(setup.scenario.judged_by, Criterion::Time);
    assert_eq!(medals.gold, (1.5 * evolved.ending.craft.time_s() + 10.0).ceil());
    assert_eq!(medals.won_by(medals.gold + 0.1), Medal::Silver);
}

#[test]
fn the_long_haul_is_open_from_the_start_and_unlocks_by_itself() {
    let mut player = Player::new(|_| None);
    player.choose("Long haul");
    player.press("ArrowRight ArrowRight Enter");
    assert_eq!(player.game.title(), "Perilune - long haul");
    let scores = &mut player.game.context.scores;
    scores.change(|scores| scores.records.entry("first-lift".to_owned()).or_default().medal = 1).unwrap();
    player.press("Tab");
    assert!(player.texts().iter().any(|text| text.starts_with("0 of 18")));
    player.press("Tab ArrowRight Enter");
    assert!(player.game.title().starts_with("Perilune - The well"), "{}", player.game.title());
}

#[test]
fn a_race_is_scored_and_measured_against_evolution_by_its_time() {
    let text = "
        judged_by = 'time'
        medals = { silver = 9, gold = 6, platinum = 1 }
        world.time_limit = 4
        start = { x = 0, y = 5, vx = 0 }
        terrain = { points = [[-50, 0], [50, 0]], pads = [{ x = 0 }] }
        landing.max_speed = 4
        stage = [{ gate = [[-9, 4], [9, 4]] }, { landed = true }]";
    let sampler = parse("drop", text).unwrap();
    let fall = Arc::new(sampler.showcase(0).unwrap());
    let fall_s = Recording::coast(fall, 0, 4.0).duration_s();
    let mut player = Player::flying(FreeFlight::new(sampler, 0, None));
    player.press("KeyJ");
    player.until_text("GOLD");
    player.until_text(&format!("{fall_s:.1} s; platinum allows 1 s."));
    assert!(player.texts().join(" ").contains("in less time than you"));
    player.check_layout();
}

#[test]
fn where_random_genes_fail_the_champions_take_over_and_the_screen_says_so() {
    let text = "world.time_limit = 0.5\nstage = [{ gate = [[0, 100], [9, 100]] }, { landed = true }]";
    let mut player = Player::flying(FreeFlight::new(parse("hurry", text).unwrap(), 0, None));
    player.press("KeyT");
    player.until_text("200 pilots with random genes");
    assert!(!player.texts().join(" ").contains("champion"));
    player.until_text("Random genes had 100 generations");
    player.check_layout();
    player.until("no landing was found");
}

#[test]
fn the_thrust_key_that_ends_a_briefing_also_lifts_off() {
    let mut player = Player::flying(named("first-lift"));
    player.set("Space", true);
    player.wait(3.0);
    player.set("Space", false);
    player.wait(15.0);
    assert!(player.game.title().ends_with("crashed"), "{}", player.game.title());
}
