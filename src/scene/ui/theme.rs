//! Colours, each with one meaning, and the size of the page.

use crate::choice::choice;
use crate::math::geometry::{Point, point};
use crate::sim::mission::outcome::Outcome;
use crate::snapshot::swarm::{CLASSES, outcome_class};
use crate::strokes::{Canvas, Color, TextStyle};

choice!(ThemeName { Dark = "dark", Paper = "paper", Projector = "projector", });

/// Every layout fits in this many logical pixels.
pub const SMALLEST_PAGE: Point = point(960.0, 600.0);
const USUAL_PAGE: Point = point(960.0, 720.0);
pub const MARGIN: f64 = 28.0;

/// `tone` is from 0 to the index of the last.
pub fn between_tones(tones: &[Color], tone: f64) -> Color {
    let lower = (tone as usize).min(tones.len() - 2);
    tones[lower].toward(tones[lower + 1], tone - lower as f64)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Theme {
    pub space: Color,
    pub haze: Color,
    pub ridge: Color,
    pub rock: Color,
    pub edge: Color,
    pub text: Color,
    pub dim: Color,
    pub faint: Color,
    pub landed: Color,
    pub off_pad: Color,
    pub crashed: Color,
    pub astray: Color,
    /// It is much darker than `crashed`, since colour-blind eyes see the two in one hue.
    pub shot_down: Color,
    /// The champion and the player.
    pub hero: Color,
    pub flame: Color,
    /// Whatever fights against the player.
    pub hostile: Color,
    /// The colours of a scale, from low to high.
    pub ramp: [Color; 4],
    /// A scale for lines of descent, in hues that no outcome has.
    pub families: [Color; 4],
    pub paper: bool,
    /// Nothing is drawn that could be taken for data and is not: no sky, no strata, no ground past its ends.
    pub plain: bool,
    pub glow: f64,
    pub weight: f64,
    /// How much larger than usual the interface is drawn, as far as the smallest page allows.
    pub zoom: f64,
}

impl Theme {
    pub const DARK: Self = Self {
        space: Color::hex(0x03050d),
        haze: Color::hex(0x09122a),
        ridge: Color::hex(0x2a3d66),
        rock: Color::hex(0x172036),
        edge: Color::hex(0xb9c9e6),
        text: Color::hex(0xdce6f7),
        dim: Color::hex(0x8c9dbd),
        faint: Color::hex(0x3a4866),
        landed: Color::hex(0x2ff0e0),
        off_pad: Color::hex(0x3f7dff),
        crashed: Color::hex(0xff9a2e),
        astray: Color::hex(0xb35cff),
        shot_down: Color::hex(0xe8202e),
        hero: Color::hex(0xffffff),
        flame: Color::hex(0xffd9a0),
        hostile: Color::hex(0xff4f78),
        ramp: [Color::hex(0xff9a2e), Color::hex(0xff3f8e), Color::hex(0x6a5cff), Color::hex(0x2fe6f5)],
        families: [Color::hex(0xff8cc0), Color::hex(0xb4bca8), Color::hex(0x4cd060), Color::hex(0xf0f25c)],
        paper: false,
        plain: false,
        glow: 0.4,
        weight: 1.0,
        zoom: 1.0,
    };

    const PAPER: Self = Self {
        space: Color::hex(0xffffff),
        haze: Color::hex(0xffffff),
        ridge: Color::hex(0xc4c9d2),
        rock: Color::hex(0xe3e2de),
        edge: Color::hex(0x22262e),
        text: Color::hex(0x14171d),
        dim: Color::hex(0x525a69),
        faint: Color::hex(0xb9bfc9),
        landed: Color::hex(0x00808a),
        off_pad: Color::hex(0x1c46d0),
        crashed: Color::hex(0xd06400),
        astray: Color::hex(0x7d2bc4),
        shot_down: Color::hex(0x860a14),
        hero: Color::hex(0x000000),
        flame: Color::hex(0xc24a00),
        hostile: Color::hex(0xc4104a),
        ramp: [Color::hex(0xe08000), Color::hex(0xd01c68), Color::hex(0x4a34c8), Color::hex(0x006c86)],
        families: [Color::hex(0xc83c88), Color::hex(0x6c7064), Color::hex(0x1c8a2c), Color::hex(0x8c8800)],
        paper: true,
        glow: 0.0,
        ..Self::DARK
    };

    const PROJECTOR: Self = Self {
        dim: Color::hex(0xc0cce2),
        faint: Color::hex(0x66769a),
        ridge: Color::hex(0x40578c),
        glow: 0.3,
        weight: 1.6,
        zoom: 1.2,
        ..Self::DARK
    };

    pub fn named(name: ThemeName) -> Self {
        match name {
            ThemeName::Dark => Self::DARK,
            ThemeName::Paper => Self::PAPER,
            ThemeName::Projector => Self::PROJECTOR,
        }
    }

    /// The size in logical pixels of a page that fills so many real ones.
    pub fn page(&self, pixels: [u32; 2]) -> Point {
        let pixels = Point::from(pixels.map(|side| f64::from(side.max(1))));
        pixels / ((pixels / USUAL_PAGE).min_element() * self.zoom).min((pixels / SMALLEST_PAGE).min_element())
    }

    pub fn canvas(&self, page: Point) -> Canvas {
        Canvas::new(page, self.space, self.paper, self.glow, self.weight)
    }

    /// They are in the order of `outcome_class`.
    pub fn outcomes(&self) -> [Color; CLASSES] {
        [self.landed, self.off_pad, self.crashed, self.astray, self.shot_down]
    }

    pub fn outcome(&self, outcome: Outcome) -> Color {
        self.outcomes()[outcome_class(outcome)]
    }

    /// These tell apart things that have no colour of their own.
    pub fn series(&self) -> [Color; 7] {
        [self.landed, self.crashed, self.astray, self.hero, self.off_pad, self.hostile, self.dim]
    }

    /// Small capitals over or beside a value.
    pub fn label(&self) -> TextStyle {
        TextStyle::new(8.5, self.dim).spaced(0.16)
    }

    pub fn small(&self) -> TextStyle {
        TextStyle::new(9.0, self.dim)
    }

    pub fn body(&self) -> TextStyle {
        TextStyle::new(11.0, self.text)
    }

    pub fn heading(&self) -> TextStyle {
        TextStyle::new(20.0, self.text).spaced(0.14)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Vec3};

    use super::*;
    use crate::choice::Choice;
    use crate::sim::mission::outcome::Cause;

    /// Rows of the matrices for usual sight, protanopia, deuteranopia and tritanopia (Machado and others, 2009).
    const EYES: [[f32; 9]; 4] = [
        [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
        [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969],
        [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
    ];

    /// In Oklab, where black and white are 1 apart and about 0.02 can just be seen.
    fn seen(color: Color, eye: &[f32; 9]) -> Vec3 {
        let times = |rows: &[f32; 9], vector: Vec3| Mat3::from_cols_array(rows).transpose() * vector;
        let light = times(eye, Vec3::from(color.rgb).powf(2.2)).clamp(Vec3::ZERO, Vec3::ONE);
        let cones = times(&[0.412, 0.536, 0.051, 0.212, 0.681, 0.107, 0.088, 0.282, 0.630], light);
        times(&[0.210, 0.794, -0.004, 1.978, -2.429, 0.451, 0.026, 0.783, -0.809], cones.map(f32::cbrt))
    }

    #[test]
    fn any_eye_tells_shot_down_from_the_other_outcomes_in_every_theme() {
        for theme in ThemeName::ALL.iter().map(|&name| Theme::named(name)) {
            let own = theme.outcome(Outcome::Crashed(Cause::ShotDown));
            for other in [theme.landed, theme.off_pad, theme.crashed, theme.astray, theme.hero, theme.space] {
                let apart = EYES.map(|eye| seen(own, &eye).distance(seen(other, &eye)));
                assert!(apart.iter().all(|&apart| apart > 0.15), "{other:?}: {apart:?}");
            }
        }
    }
}
