//! Renders and saves pictures on a thread and a device of its own, so that the game never waits for one.

use std::path::Path;
use std::thread::JoinHandle;
use std::time::Instant;

use super::display::RESET_TIME;
use crate::error::Result;
use crate::game::Game;
use crate::game::shell::job::Job;
use crate::game::shell::mode::Photo;
use crate::render::Renderer;
use crate::store::disk::{files, home};
use crate::store::exports::picture::{FLIGHT_KEYWORD, title, write_png};

/// The rest of the work is to compress the picture.
const DRAWING_SHARE: f64 = 0.85;

/// The job saves one batch of photos, and later ones wait in the game's context.
#[derive(Default)]
pub struct Photographer {
    job: Option<Job<String>>,
    /// The batch has a picture larger than the window, which takes long enough to need a bar.
    has_poster: bool,
}

impl Photographer {
    /// Tells the game of the photos that are done, and takes its new ones.
    pub fn exchange(&mut self, game: &mut Game) {
        std::iter::from_fn(|| self.job.as_mut()?.poll()).for_each(|result| game.announce(result));
        if self.job.as_ref().is_none_or(|job| job.is_over) {
            self.has_poster = game.context.photos.iter().any(|photo| photo.size > game.context.pixels);
            self.job = next_batch(game);
        }
        game.show_poster_progress(self.job.as_ref().filter(|_| self.has_poster).map(Job::progress));
    }

    /// Waits until every photo is saved.
    pub fn finish(mut self, game: &mut Game) {
        while let Some(mut job) = self.job.take().or_else(|| next_batch(game)) {
            drop(job.thread.take().map(JoinHandle::join));
            std::iter::from_fn(|| job.poll())
                .filter_map(Result::err)
                .for_each(|error| eprintln!("error: {error}"));
        }
    }
}

/// No device is held between batches: on DirectX a lost one would keep the window from getting another.
fn next_batch(game: &mut Game) -> Option<Job<String>> {
    let photos = Some(std::mem::take(&mut game.context.photos)).filter(|photos| !photos.is_empty())?;
    let folder = game.context.home.screenshots.clone();
    Some(Job::start(move |channel| {
        let mut renderer = None;
        let tell = |share| drop(channel.set_progress(share));
        photos.into_iter().try_for_each(|photo| channel.send(develop(photo, &mut renderer, &folder, &tell)))
    }))
}

fn develop(photo: Photo, kept: &mut Option<Renderer>, folder: &Path, tell: &dyn Fn(f64)) -> Result<String> {
    let began = Instant::now();
    let image = loop {
        match Renderer::capture_keeping(kept, &photo.list, photo.size, &|drawn| tell(DRAWING_SHARE * drawn)) {
            Err(_) if began.elapsed() < RESET_TIME => std::thread::sleep(RESET_TIME / 20),
            captured => break captured?,
        }
    };
    // The picture is worth having even if what its notes refer to could not be saved.
    let notes = (photo.description)().unwrap_or_default();
    let stem = home::stamped(title(&notes).as_deref().unwrap_or("perilune"));
    let path = files::save_new(folder, &stem, "png", |out| write_png(out, &image, &notes))?;
    let is_card = notes.iter().any(|(keyword, _)| *keyword == FLIGHT_KEYWORD);
    let remark =
        if is_card { "\nYour flight is inside. Send it as a file, and a friend can race it." } else { "" };
    Ok(format!("Saved {}{remark}", path.display()))
}
