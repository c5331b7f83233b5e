//! Where one level is kept: its file and its draft, which no other level writes.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::source::Source;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::store;
use crate::store::disk::files;
use crate::store::disk::home::Home;
use crate::store::formats::draft;
use crate::store::formats::draft::{Draft, DraftFile};

pub struct Document {
    /// The level as it was opened or last saved.
    pub saved: Source,
    /// The checksum of the file as the player last saw it, if that is known. A draft may predate `saved`.
    seen: Option<u32>,
    pub draft: DraftFile,
}

impl Document {
    pub fn new(source: Source) -> Self {
        Self { seen: Some(source.checksum), saved: source, draft: DraftFile::default() }
    }

    /// Takes over a draft, and says what the player should know.
    pub fn adopt(&mut self, path: PathBuf, draft: &Draft) -> &'static str {
        self.draft = DraftFile::adopt(path);
        self.seen = draft.file_checksum;
        match self.saved.file.is_some() && self.seen.is_some_and(|seen| seen != self.saved.checksum) {
            true => "Your unsaved work is back, but its file has changed since. Z shows the file.",
            false => "Your unsaved work is back. Z undoes it.",
        }
    }

    /// Keeps the draft in step with what is on show.
    pub fn keep_draft(&mut self, shown: &Scenario, home: &Home) -> Result<()> {
        if *shown == self.saved.scenario {
            self.seen = Some(self.saved.checksum);
            return self.draft.remove();
        }
        let draft = Draft::new(shown.clone(), self.saved.file.as_deref(), self.seen);
        self.draft.save(&draft, home, self.saved.name.as_deref())
    }

    /// Saves to the level's file, or without one to a new file among the player's scenarios, and says where.
    pub fn save(&mut self, scenario: &Scenario, home: &Home) -> Result<String> {
        let text = self.saved.text_of(scenario)?;
        let write = |out: &mut dyn Write| out.write_all(text.as_bytes());
        let (path, remark) = match self.saved.file.as_deref() {
            None => (
                files::save_new(&home.scenarios(), &scenario.name.to_lowercase(), "toml", write)?,
                String::new(),
            ),
            Some(file) if file.exists() && self.seen.is_some_and(|seen| seen != draft::checksum(file)) => {
                let name = file.file_name().unwrap_or_default().display();
                (
                    save_beside(file, "", text.as_bytes())?,
                    format!(", since something else has changed {name}"),
                )
            }
            Some(file) => {
                let copy = self.copy_original(file)?;
                files::save(file, write)?;
                (
                    file.to_owned(),
                    copy.map_or(String::new(), |copy| format!(". The old one is {}", copy.display())),
                )
            }
        };
        let told = format!("Saved {}{remark}", path.display());
        self.saved = Source {
            name: Some(path.clone()),
            scenario: scenario.clone(),
            file: Some(path),
            checksum: crc32fast::hash(text.as_bytes()),
            training: std::mem::take(&mut self.saved.training),
            warnings: Vec::new(),
        };
        self.keep_draft(scenario, home)?;
        Ok(told)
    }

    /// Copies a file that the player may not have seen, or that was written by hand, whose comments and ranges
    /// would be lost.
    fn copy_original(&self, file: &Path) -> Result<Option<PathBuf>> {
        if !file.exists() {
            return Ok(None);
        }
        let old = std::fs::read(file).map_err(|error| files::cannot_read(file, error))?;
        let again = store::scenario::load(file)
            .and_then(|sampler| self.saved.text_of(&sampler.example()?.fixed_scenario()));
        let is_the_editors = again.is_ok_and(|again| again.as_bytes() == old);
        (self.seen.is_none() || !is_the_editors).then(|| save_beside(file, "-original", &old)).transpose()
    }
}

/// Saves a new file that is named after another, and has its permissions.
fn save_beside(file: &Path, suffix: &str, content: &[u8]) -> Result<PathBuf> {
    let stem = format!("{}{suffix}", file.file_stem().unwrap_or_default().display());
    let path = files::save_new(files::parent(file), &stem, "toml", |out| out.write_all(content))?;
    files::inherit_permissions(&path, file);
    Ok(path)
}
