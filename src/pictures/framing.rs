//! The choices that every picture has, and the command that makes them again.

use std::path::Path;

use crate::choice::{Choice, choice};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::axes;
use crate::scene::ui::theme::{MARGIN, Theme, ThemeName};
use crate::snapshot::scenery::Scenery;
use crate::strokes::Canvas;
use crate::words::shell_word;

choice!(
    /// Where a run's charts go.
    Charts { None = "none", Beside = "beside", Only = "only", }
);

/// The choices of `perilune shot`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub size: [u32; 2],
    pub view: Option<Rect>,
    /// The angle by which the view is turned.
    pub roll: f64,
    pub time_s: Option<f64>,
    /// Without one, `ColorBy::for_swarm` chooses.
    pub color_by: Option<ColorBy>,
    pub theme: ThemeName,
    pub interface: bool,
    pub charts: Charts,
    /// A figure is for a paper: it has axes, and no scenery.
    pub figure: bool,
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
            charts: Charts::Beside,
            figure: false,
        }
    }
}

impl Framing {
    pub fn theme(&self) -> Theme {
        Theme { plain: self.figure, ..Theme::named(self.theme) }
    }

    pub fn page(&self) -> Point {
        self.theme().page(self.size)
    }

    pub fn canvas(&self) -> (Canvas, Theme) {
        (self.theme().canvas(self.page()), self.theme())
    }

    pub fn has_sidebar(&self) -> bool {
        self.interface && self.charts == Charts::Beside
    }

    /// The view that was asked for, or else the usual one.
    pub fn camera(&self, page: Point, usual: Camera) -> Camera {
        match self.view {
            Some(view) if self.figure => {
                let plot = axes::plot_area(page, self.interface);
                let camera = Camera::framing(view, plot, page);
                camera.holding(view.centre(), plot.centre(), page).rolled(self.roll)
            }
            Some(view) => Camera::showing(view, page).rolled(self.roll),
            None => usual,
        }
    }

    /// Fits an extent into an area of the page, or in a figure between the axes.
    pub(super) fn camera_on(&self, scenery: &Scenery, extent: Rect, area: Rect, page: Point) -> Camera {
        let area = if self.figure { axes::plot_area(page, self.interface).grown(-14.0) } else { area };
        let mut camera = Camera::on_extent(scenery, extent, area, page);
        // A figure draws nothing past the ends of the ground, so it spends no room there if it can help it.
        if let Some(ends) =
            scenery.ground().filter(|_| self.figure).map(|ground| ground.bounds().union(extent))
        {
            let [left, right] = [area.min, area.max].map(|corner| camera.in_world(corner, page).x);
            if right - left < ends.size().x {
                camera.centre.x += (ends.min.x - left).max(0.0) + (ends.max.x - right).min(0.0);
            }
        }
        self.camera(page, camera)
    }

    /// The axes go over the world and under the words.
    pub fn draw_axes(&self, canvas: &mut Canvas, camera: &Camera) {
        if self.figure {
            axes::draw(canvas, camera, axes::plot_area(canvas.size(), self.interface), &self.theme());
        }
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
        words.extend(self.figure.then(|| "--figure".to_owned()));
        words.extend(
            (self.theme != ThemeName::Dark || self.figure).then(|| format!("--theme {}", self.theme.name())),
        );
        words.extend((!self.interface).then(|| "--no-ui".to_owned()));
        words.join(" ") + " --out picture.png"
    }
}

/// A built-in's name, or a path made absolute, as it goes in a command.
pub fn argument(name: &Path) -> String {
    let absolute = std::path::absolute(name).ok().filter(|path| path.exists());
    shell_word(absolute.as_deref().unwrap_or(name))
}

/// A name at the top left, and a line under it. Returns the rest of the page, within its margins.
pub fn caption(canvas: &mut Canvas, name: &str, line: &str, theme: &Theme) -> Rect {
    canvas.text(
        point(MARGIN, MARGIN + 12.0),
        &theme
            .heading()
            .shortened(&name.to_uppercase(), (canvas.size().x - 500.0).max(0.5 * canvas.size().x)),
        theme.heading(),
    );
    canvas.text(
        point(MARGIN, MARGIN + 42.0),
        &theme.small().shortened(line, canvas.size().x - 2.0 * MARGIN),
        theme.small(),
    );
    Rect { min: point(MARGIN, MARGIN + 72.0), max: canvas.size() - MARGIN }
}

/// How much faster than life a film is.
pub fn speed_words(speed: f64) -> String {
    let decimals = (1.0 - speed.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("time ×{speed:.decimals$}")
}
