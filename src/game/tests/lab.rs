//! What the lab explains, and the exhibit.

use std::sync::Arc;

use super::Player;
use crate::evolve::OptimizerKind;
use crate::game::lab::Lab;
use crate::game::lab::exhibit::{Exhibit, Programme};
use crate::game::shell::input::Event;
use crate::math::geometry::point;
use crate::store::disk::listing::newest_first;
use crate::store::run::Run;
use crate::store::scenario::builtin;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Limits, Request};
use crate::train::execution::executor::Executor;

fn config(scenario: &str, optimizer: OptimizerKind) -> Arc<RunConfig> {
    let request =
        Request { optimizer: Some(optimizer), population: Some(12), episodes: Some(4), ..Request::default() };
    RunConfig::new(&builtin(scenario).unwrap().scenario, &request).unwrap()
}

fn limits(generations: u64) -> Limits {
    Limits { generations: Some(generations), steps: None }
}

fn watching(config: Arc<RunConfig>, generations: u64) -> Player {
    let executor = Executor::new(Some(1)).unwrap();
    Player::new(|context| {
        Some(Box::new(Lab::start(config, limits(generations), None, executor, context).unwrap()))
    })
}

fn saved_run(player: &mut Player) -> Run {
    player.game.close();
    Run::open(&newest_first(&player.game.context.home.runs())[0]).unwrap()
}

#[test]
fn selection_is_told_as_the_optimiser_does_it() {
    let stories = [
        (OptimizerKind::Ga, ["A child takes each gene", "Chance changes", "The child flies"]),
        (
            OptimizerKind::Es,
            ["The 6 of 12 that did best on 4 other", "The centre of the genes", "The new centre flies"],
        ),
    ];
    for (optimizer, story) in stories {
        let mut player = watching(config("scatter", optimizer), 3);
        player.until("generation 1 - selection");
        assert!(player.texts().contains(&"12 pilots, judged on 4 flights".to_owned()));
        for words in story {
            player.until_text(words);
            player.check_layout();
        }
        player.until("generation 2");
    }
}

#[test]
fn the_exhibit_starts_again_in_one_folder_and_leaves_the_users_run_alone() {
    let kept = tempfile::tempdir().unwrap();
    let programme = Programme {
        config: config("scatter", OptimizerKind::Ga),
        limits: limits(3),
        out: Some(kept.path().to_owned()),
        executor: Executor::new(Some(1)).unwrap(),
    };
    let mut player = Player::new(|context| Some(Box::new(Exhibit::start(programme, context))));
    for run in 0..3 {
        for shot in ["generation 1 - flight", "selection", "close-up", "generation 3 - long exposure"] {
            player.until(shot);
            player.wait(1.0);
            if run == 0 {
                player.check_layout();
            }
        }
    }
    player.press("Escape");
    assert_eq!(player.game.title(), "Perilune");
    player.game.close();
    let [own, replaced] =
        [kept.path(), &player.home.path().join("exhibit")].map(|folder| Run::open(folder).unwrap());
    assert_eq!((own.config.settings.seed, own.history().unwrap().rows().len()), (0, 3));
    assert_ne!(replaced.config.settings.seed, 0);
    assert!(!player.home.path().join("exhibit-2").exists() && !player.game.context.home.runs().exists());
}

#[test]
fn an_undone_edit_gives_the_run_its_own_scenario_back() {
    let mut player = watching(config("scatter", OptimizerKind::Ga), 1);
    player.until("generation 1 - finished");
    player.wait(2.0);
    player.press("KeyE");
    player.drag(&[point(300.0, 560.0), point(340.0, 480.0), point(380.0, 560.0)]);
    for (generation, key) in [(2, "KeyZ"), (3, "KeyY"), (4, "KeyY")] {
        // Paused, the lab trains no further than the generation that flies the change.
        player.press("Space");
        player.until(&format!("generation {generation} - paused"));
        player.press(key);
    }
    assert_eq!(player.game.context.notice.as_ref().unwrap().text, "There is nothing to redo.");
    let run = saved_run(&mut player);
    let [edit, undone, redone] = &run.config.edits[..] else { panic!("{}", run.config.edits.len()) };
    assert!(undone.scenario == run.config.scenario && edit.scenario != undone.scenario);
    assert!(redone.scenario == edit.scenario);
}

#[test]
fn a_poster_waits_for_the_long_exposure_that_is_on_its_way() {
    let mut player = watching(config("scatter", OptimizerKind::Ga), 3);
    player.press("Digit5");
    player.until("generation 3 - finished");
    player.press("KeyL KeyP");
    player.until("long exposure - paused");
    let [poster] = <[_; 1]>::try_from(std::mem::take(&mut player.game.context.photos)).ok().unwrap();
    assert!((poster.description)().unwrap().contains(&("Generation", "all".to_owned())));
}

#[test]
fn senses_change_nothing_else_and_another_optimiser_says_what_it_changes() {
    let before = config("scatter", OptimizerKind::Ga);
    let mut player = watching(before.clone(), 1);
    player.until("generation 1 - finished");
    player.press("Tab");
    ["Senses", "Start a new run"].into_iter().for_each(|row| player.choose(row));
    player.until("generation 1 - finished");
    player.press("Tab");
    player.choose("Optimiser");
    assert!(player.game.context.notice.as_ref().unwrap().text.contains("population, flights each"));
    let run = saved_run(&mut player);
    let senses = run.config.settings.senses;
    let changed = Request::between(&before.settings, &run.config.settings);
    assert_eq!((changed, run.limits), (Request { senses: Some(senses), ..Request::default() }, limits(1)));
}

#[test]
fn founders_have_a_chart_and_a_pointed_sense_is_explained() {
    let mut player = watching(config("scatter", OptimizerKind::Ga), 3);
    player.press("Digit5");
    player.until("generation 3 - finished");
    player.press("KeyK KeyK KeyK KeyK");
    assert!(player.texts().contains(&"FOUNDERS' FAMILIES, %".to_owned()));
    player.check_layout();
    player.press("KeyB");
    let labels = player.game.compose(false).labels;
    let place = |text: &str| labels.iter().find(|(_, label)| label == text).expect(text).0.centre();
    assert!(place("How it moves").y < place("lean").y && place("lean").y < place("The rock round it").y);
    player.game.handle(&Event::Pointer(place("lean")));
    player.until_text("How far it leans");
    player.check_layout();
}

#[test]
fn an_evolved_world_can_be_raced_and_opened_in_the_editor() {
    let mut player = watching(config("endless", OptimizerKind::Es), 1);
    player.until("generation 1 - finished");
    assert!(
        ["world 1 · seed 0", "WORLDS' DIFFICULTY"]
            .iter()
            .all(|text| player.texts().contains(&text.to_string()))
    );
    player.check_layout();
    player.press("KeyE");
    assert!(player.game.title().contains("World 1"), "{}", player.game.title());
    let mut player = watching(config("endless", OptimizerKind::Es), 1);
    player.until("generation 1 - finished");
    player.press("KeyG KeyX Tab");
    player.until("landed");
    assert!(!player.last_flight().scenario.world.evolves);
}

#[test]
fn another_flight_is_not_a_new_world_and_endless_settings_have_no_limits() {
    let mut player = watching(config("endless", OptimizerKind::Es), 1);
    player.until("generation 1 - finished");
    player.press("KeyN Space");
    player.until("generation 2 - paused");
    player.until_text("The flight has changed");
    player.press("Tab");
    player.choose("Optimiser");
    assert_eq!(player.texts().iter().filter(|text| *text == "no limit").count(), 2);
}
