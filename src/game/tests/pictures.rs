//! The verdict's picture, cards, the photo mode and the gallery.

use std::path::PathBuf;

use super::Player;
use crate::game::shell::input::Event;
use crate::game::shell::mode::Photo;
use crate::math::geometry::point;
use crate::store::disk::files;
use crate::store::exports::picture::{Notes, title, write_png};

impl Player {
    fn take_photo(&mut self) -> (Photo, Notes) {
        let mut photo = self.game.context.photos.pop().expect("a photo was taken");
        let describe = std::mem::replace(&mut photo.description, Box::new(|| Ok(Notes::new())));
        (photo, describe().unwrap())
    }

    /// Saves notes in a picture among the player's own.
    fn save(&self, name: &str, notes: &Notes) -> PathBuf {
        let (path, image) = (self.game.context.home.screenshots.join(name), image::RgbImage::new(16, 9));
        files::save(&path, |out| write_png(out, &image, notes)).unwrap();
        path
    }
}

fn words(photo: &Photo) -> String {
    photo.list.texts.iter().map(|text| text.words.as_str()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn the_champions_landing_is_its_own_in_the_verdict_and_on_a_card_that_can_be_raced() {
    let mut player = Player::free("touchdown");
    player.press("Tab");
    player.until("landed");
    assert!(player.game.frame().trails.is_none());
    player.until_text("The champion beat");
    // Stragglers may hover for minutes.
    player.wait(30.0);
    player.check_layout();
    let texts = player.texts().join(" ");
    assert!(!texts.to_lowercase().split([' ', '.', ',']).any(|word| word == "you"), "{texts}");
    let ghosts = player.game.frame().trails.unwrap().source.count();
    assert!(ghosts >= 100 && !player.game.needs_frame(), "{ghosts}");

    player.press("KeyK");
    let (card, notes) = player.take_photo();
    assert!(words(&card).contains("The champion beat") && words(&card).contains("ASSISTED"));
    assert_eq!(card.list.trails.unwrap().source.count(), ghosts);
    assert_eq!(title(&notes).unwrap(), "touchdown landed card");
    let home = player.home.path().to_string_lossy().into_owned();
    assert!(
        notes.iter().all(|(_, text)| !text.contains(&home)),
        "a card tells nothing of the sender's files"
    );

    let mut friend = Player::new(|_| None);
    friend.save("sent.png", &notes);
    ["More", "Gallery"].into_iter().for_each(|text| friend.choose(text));
    friend.until_text("A card, with its flight inside");
    friend.check_layout();
    friend.press("Enter");
    assert!(friend.game.title().ends_with("Challenge: touchdown - ready"));
    friend.press("KeyJ");
    friend.until_text("TO THE RIVAL");
    friend.until_text("The challenger wins");

    let forge = |(keyword, text): &(&'static str, String)| {
        (*keyword, text.replacen("\"score\":[1000.0", "\"score\":[9000.0", 1))
    };
    for (notes, said) in
        [(notes.iter().map(forge).collect(), "has been altered"), (Notes::new(), "no flight inside")]
    {
        friend.game.handle(&Event::Dropped(friend.save("other.png", &notes)));
        assert!(friend.game.context.notice.take().unwrap().text.contains(said));
        assert!(!friend.game.title().contains("Challenge"));
    }
}

#[test]
fn the_photo_mode_stops_a_flight_and_saves_a_poster_of_its_own_view() {
    let mut player = Player::free("first-landing");
    player.wait(3.0);
    player.press("KeyO");
    assert!(player.game.title().ends_with("photo mode"));
    player.check_layout();
    player.press("KeyP");
    let (first, first_notes) = player.take_photo();
    assert!(first.size == [3840, 2160] && !first.list.paper && words(&first).contains("at 3.0 s"));

    player.drag(&[point(600.0, 300.0), point(500.0, 340.0)]);
    ["KeyE", "Period"].into_iter().for_each(|key| player.set(key, true));
    player.wait(0.5);
    ["KeyE", "Period"].into_iter().for_each(|key| player.set(key, false));
    player.press("KeyT KeyH KeyZ KeyP");
    let (second, notes) = player.take_photo();
    assert!(second.size == [7680, 4320] && second.list.paper && !words(&second).contains("seed"));
    assert_eq!(title(&notes).unwrap(), "first-landing at 3 s poster", "what has not been flown is not shown");
    let command = |notes: &Notes| notes.iter().find(|(keyword, _)| *keyword == "Command").unwrap().1.clone();
    assert!(command(&notes).contains("--roll=-") && !command(&first_notes).contains("--roll"));
    assert!(player.game.frame().paper);

    player.press("Escape Escape");
    assert!(player.game.title().ends_with("paused") && !player.game.frame().paper);
}

#[test]
fn a_crash_has_a_card_too_from_its_replay() {
    let mut player = Player::free("touchdown");
    player.until("crashed");
    player.wait(2.0);
    player.choose("Replay");
    player.press("KeyK");
    let (card, notes) = player.take_photo();
    assert!(words(&card).contains("CRASHED") && title(&notes).unwrap() == "touchdown crashed card");
    player.press("KeyO KeyL KeyP");
    assert_eq!(title(&player.take_photo().1).unwrap(), "touchdown crashed poster");
}
