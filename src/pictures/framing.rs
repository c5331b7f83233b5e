//! The choices that every picture has, and the command that makes them again.

use std::path::Path;

use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ghosts::ColorBy;
use crate::scene::theme::{MARGIN, Theme, ThemeName};
use crate::strokes::Canvas;

/// The choices of `perilune shot`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub size: [u32; 2],
    pub view: Option<Rect>,
    /// Of the view.
    pub roll: f64,
    pub time_s: Option<f64>,
    /// Without one, a long exposure is coloured by generation and anything else by outcome.
    pub color_by: Option<ColorBy>,
    pub theme: ThemeName,
    pub interface: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            size: [1920, 1080],
            view: None,
            roll: 0.0,
            time_s: None,
            color_by: None,
            theme: ThemeName::Dark,
            interface: true,
        }
    }
}

impl Framing {
    pub fn canvas(&self) -> (Canvas, Theme) {
        let theme = Theme::named(self.theme);
        (theme.canvas(theme.page(self.size)), theme)
    }

    pub(super) fn camera(&self, page: Point, usual: Camera) -> Camera {
        self.view.map_or(usual, |view| Camera::showing(view, page).rolled(self.roll))
    }

    /// The command that draws `subject` this way.
    pub(super) fn command(&self, subject: &Path, flags: &str) -> String {
        self.command_of("shot", &[subject], flags)
    }

    pub fn command_of(&self, verb: &str, subjects: &[impl AsRef<Path>], flags: &str) -> String {
        let mut words = vec![format!("perilune {verb}")];
        words.extend(subjects.iter().map(|subject| argument(subject.as_ref())));
        words.extend((!flags.is_empty()).then(|| flags.to_owned()));
        words.push(format!("--size {}x{}", self.size[0], self.size[1]));
        words.extend(
            self.view.map(|Rect { min, max }| format!("--view={},{},{},{}", min.x, min.y, max.x, max.y)),
        );
        words.extend((self.roll != 0.0).then(|| format!("--roll={}", self.roll)));
        words.extend(self.time_s.map(|time_s| format!("--time {time_s}")));
        words.extend(self.color_by.map(|color_by| format!("--color-by {}", color_by.name())));
        words.extend((self.theme != ThemeName::Dark).then(|| format!("--theme {}", self.theme.name())));
        words.extend((!self.interface).then(|| "--no-ui".to_owned()));
        words.join(" ") + " --out picture.png"
    }
}

/// A built-in's name, or a path made absolute, as it goes in a command.
pub fn argument(name: &Path) -> String {
    let absolute = std::path::absolute(name).ok().filter(|path| path.exists());
    quoted(&absolute.as_deref().unwrap_or(name).to_string_lossy())
}

/// As one word for a POSIX shell, so that a name can never run as a command.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

/// A name at the top left, and a line under it. Returns the rest of the page, within its margins.
pub fn caption(canvas: &mut Canvas, name: &str, line: &str, theme: &Theme) -> Rect {
    canvas.text(
        point(MARGIN, MARGIN + 12.0),
        &theme.heading().shortened(&name.to_uppercase(), canvas.size().x - 500.0),
        theme.heading(),
    );
    canvas.text(
        point(MARGIN, MARGIN + 42.0),
        &theme.small().shortened(line, canvas.size().x - 2.0 * MARGIN),
        theme.small(),
    );
    Rect { min: point(MARGIN, MARGIN + 72.0), max: canvas.size() - MARGIN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_word_in_a_command() {
        assert_eq!([quoted("runs/a-1"), quoted("it's; $(x)")], ["runs/a-1", "'it'\\''s; $(x)'"]);
    }
}
