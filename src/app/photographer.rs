//! Renders and saves pictures on a thread and a device of its own, so that the game never waits for one.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Instant;

use super::display::RESET_TIME;
use crate::error::Result;
use crate::game::Game;
use crate::game::shell::mode::Photo;
use crate::render::Renderer;
use crate::store::disk::{files, home};
use crate::store::exports::picture::write_png;

pub struct Photographer {
    photos: Sender<Photo>,
    results: Receiver<Result<String>>,
    thread: JoinHandle<()>,
}

impl Photographer {
    pub fn new(folder: PathBuf) -> Self {
        let ((photos, queue), (done, results)) = (channel::<Photo>(), channel());
        let thread = std::thread::spawn(move || {
            // No device is held between batches: on DirectX a lost one would keep the window from getting another.
            while let Ok(first) = queue.recv() {
                let mut renderer = None;
                for photo in [first].into_iter().chain(queue.try_iter()) {
                    let _nobody_is_left_to_tell = done.send(develop(photo, &mut renderer, &folder));
                }
            }
        });
        Self { photos, results, thread }
    }

    /// Takes the game's new photos, and tells it of those that are done.
    pub fn exchange(&self, game: &mut Game) {
        self.take(std::mem::take(&mut game.context.photos));
        self.results.try_iter().for_each(|result| game.announce(result));
    }

    fn take(&self, photos: Vec<Photo>) {
        photos.into_iter().for_each(|photo| drop(self.photos.send(photo)));
    }

    /// Waits until these and all earlier photos are saved.
    pub fn finish(self, photos: Vec<Photo>) {
        self.take(photos);
        drop(self.photos);
        drop(self.thread.join());
        self.results.try_iter().filter_map(Result::err).for_each(|error| eprintln!("error: {error}"));
    }
}

fn develop(photo: Photo, kept: &mut Option<Renderer>, folder: &Path) -> Result<String> {
    let began = Instant::now();
    let image = loop {
        match Renderer::capture_keeping(kept, &photo.list, photo.size) {
            Err(_) if began.elapsed() < RESET_TIME => std::thread::sleep(RESET_TIME / 20),
            captured => break captured?,
        }
    };
    // The picture is worth having even if what its notes refer to could not be saved.
    let notes = (photo.description)().unwrap_or_default();
    let path =
        files::save_new(folder, &home::stamped("perilune"), "png", |out| write_png(out, &image, &notes))?;
    Ok(format!("Saved {}", path.display()))
}
