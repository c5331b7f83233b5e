//! The list of the player's levels.

use std::path::PathBuf;
use std::sync::Arc;

use super::Editor;
use super::level::Level;
use super::source::Source;
use crate::error::Result;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next};
use crate::scenario::Scenario;
use crate::scene::lab::ghosts;
use crate::scene::ui::menu;
use crate::snapshot::scenery::Scenery;
use crate::store::disk::home::Home;
use crate::store::disk::listing;
use crate::store::formats::draft;
use crate::store::formats::draft::Draft;
use crate::strokes::Canvas;

struct Entry {
    path: PathBuf,
    name: String,
    is_draft: bool,
    /// A line about it, and its picture if it can be opened. A file is read only once it is pointed at.
    preview: Option<(String, Option<Arc<Scenery>>)>,
}

/// The player's drafts, and then their scenario files.
struct Levels(Vec<Entry>);

pub fn open(home: &Home) -> Next {
    let drafts = draft::all(home).into_iter().filter_map(|path| {
        let name = Draft::load(&path).ok()?.scenario.name;
        Some(Entry { path, name, is_draft: true, preview: None })
    });
    let files =
        listing::newest_first(&home.scenarios()).into_iter().filter(|path| path.is_file()).map(|path| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Entry { path, name, is_draft: false, preview: None }
        });
    PageMode::open(Levels(drafts.chain(files).collect()), 0)
}

fn summary(scenario: &Scenario) -> String {
    let task = match scenario.stages.len() {
        0 | 1 => "One landing.".to_owned(),
        count => format!("{count} stages."),
    };
    let medals = scenario.medals.map(|medals| medals.in_words(scenario.judged_by));
    format!("{task} {}", medals.as_deref().unwrap_or("It has no medals yet."))
}

impl Entry {
    fn scenario(&self) -> Result<Scenario> {
        Ok(if self.is_draft { Draft::load(&self.path)?.scenario } else { Source::read(&self.path)?.scenario })
    }
}

impl Page for Levels {
    type Action = usize;

    fn name(&self) -> &'static str {
        "your levels"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["YOUR LEVELS", if self.0.is_empty() { "None has been saved yet." } else { "The newest first." }]
            .map(str::to_owned)
    }

    fn items(&self, _context: &Context) -> Vec<Item<usize>> {
        let item = |(index, entry): (usize, &Entry)| {
            let hint = entry.preview.as_ref().map_or("", |(line, _)| line);
            Item::new(index, &entry.name, hint).showing(if entry.is_draft { "not saved" } else { "" })
        };
        self.0.iter().enumerate().map(item).collect()
    }

    fn prepare(&mut self, row: usize) {
        let Some(entry) = self.0.get_mut(row).filter(|entry| entry.preview.is_none()) else { return };
        entry.preview = Some(match entry.scenario() {
            Ok(scenario) => (summary(&scenario), Some(Level::of_fixed(scenario).scenery())),
            Err(error) => (error.to_string(), None),
        });
    }

    fn draw_aside(&mut self, index: usize, canvas: &mut Canvas, context: &Context) {
        if let Some((_, Some(scenery))) = &self.0[index].preview {
            ghosts::thumbnail(canvas, menu::aside(canvas.size()), scenery, &[], &context.theme());
        }
    }

    fn choose(&mut self, index: usize, _step: Step, context: &mut Context) -> Result<Next> {
        let Entry { path, is_draft, .. } = &self.0[index];
        let editor = match is_draft {
            true => Editor::with_draft(Source::blank()?, Some(path.clone()), context)?,
            false => Editor::open(Some(Source::read(path)?), context)?,
        };
        Ok(Next::Home(Some(Box::new(editor))))
    }
}
