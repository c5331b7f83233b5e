//! Browsing for a file to open, for desktops that cannot drop one on the window.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next};
use crate::game::shell::opening;
use crate::store::disk::kind::Kind;
use crate::store::disk::{files, listing};
use crate::store::formats::flight;
use crate::store::{run, scenario};

struct Browser {
    folder: PathBuf,
    /// Folders first. A run counts as a file.
    entries: Vec<(PathBuf, bool)>,
}

/// It opens in the folder that the program was started in.
pub fn open() -> Result<Next> {
    let here = std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
    browse(here.or_else(std::env::home_dir).unwrap_or_default())
}

fn can_be_opened(path: &Path) -> bool {
    let is = |known: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known));
    run::is_run(path)
        || scenario::is_profile(path)
        || is("toml")
        || is(flight::EXTENSION)
        || is("png")
        || (is("json") && Kind::of(path) == Kind::Pilot)
}

impl Browser {
    fn of(folder: PathBuf) -> Result<Self> {
        let listed =
            std::fs::read_dir(&folder).map_err(|error| files::cannot_read(&folder, error))?.flatten();
        let shown = listed.map(|entry| entry.path()).filter(|path| !listing::is_hidden(path));
        let mut entries: Vec<_> = shown
            .map(|path| (path.is_dir() && !run::is_run(&path), path))
            .filter(|(is_folder, path)| *is_folder || can_be_opened(path))
            .map(|(is_folder, path)| (path, is_folder))
            .collect();
        entries.sort_by_cached_key(|(path, is_folder)| (!is_folder, path.to_string_lossy().to_lowercase()));
        Ok(Self { folder, entries })
    }
}

fn browse(folder: PathBuf) -> Result<Next> {
    Ok(PageMode::open(Browser::of(folder)?, 0))
}

impl Page for Browser {
    /// A path, and whether it is a folder to go into.
    type Action = (PathBuf, bool);

    fn name(&self) -> &'static str {
        "open a file"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["OPEN A FILE".to_owned(), self.folder.display().to_string()]
    }

    fn width(&self) -> Option<f64> {
        Some(640.0)
    }

    fn items(&self, _context: &Context) -> Vec<Item<Self::Action>> {
        const HINT: &str = "A scenario, a profile, a controls file, a pilot, a flight, a card or a run.";
        let up = self
            .folder
            .parent()
            .map(|parent| Item::new((parent.to_owned(), true), "..", "The folder above."));
        let item = |(path, is_folder): &(PathBuf, bool)| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Item::new((path.clone(), *is_folder), name, HINT).showing(if *is_folder { "folder" } else { "" })
        };
        up.into_iter().chain(self.entries.iter().map(item)).collect()
    }

    fn choose(
        &mut self,
        (path, is_folder): Self::Action,
        _step: Step,
        context: &mut Context,
    ) -> Result<Next> {
        match is_folder {
            true => browse(path).map(Next::replacing),
            false => opening::open(&path, context).map(|mode| Next::Home(Some(mode))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::Player;

    #[test]
    fn a_file_is_reached_through_its_folders_and_opened() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["levels/notes.doc", "levels/rille.toml", ".hidden/a.toml", "a.toml"] {
            files::save(&folder.path().join(name), |out| out.write_all(b"start.x = 5")).unwrap();
        }
        let Ok(Next::Push(browser)) = browse(folder.path().to_owned()) else { panic!() };
        let mut player = Player::new(|_| Some(browser));
        player.press("ArrowDown Enter ArrowDown Enter");
        assert!(player.game.title().contains("rille"), "{}", player.game.title());
    }
}
