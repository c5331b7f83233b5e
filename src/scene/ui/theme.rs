//! Colours, each with one meaning, and the size of the page.

use crate::choice::choice;
use crate::math::geometry::{Point, point};
use crate::sim::mission::outcome::Outcome;
use crate::snapshot::swarm::outcome_class;
use crate::strokes::{Canvas, Color, TextStyle};

choice!(ThemeName { Dark = "dark", Paper = "paper", Projector = "projector", });

/// Every layout fits in this many logical pixels.
pub const SMALLEST_PAGE: Point = point(960.0, 600.0);
const USUAL_PAGE: Point = point(960.0, 720.0);
pub const MARGIN: f64 = 28.0;

/// `tone` is from 0 to 3.
pub fn between_tones(tones: [Color; 4], tone: f64) -> Color {
    let lower = (tone as usize).min(2);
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
    /// The champion and the player.
    pub hero: Color,
    pub flame: Color,
    /// Whatever fights against the player.
    pub hostile: Color,
    /// The colours of a scale, from low to high.
    pub ramp: [Color; 4],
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
        hero: Color::hex(0xffffff),
        flame: Color::hex(0xffd9a0),
        hostile: Color::hex(0xff4f78),
        ramp: [Color::hex(0xff9a2e), Color::hex(0xff3f8e), Color::hex(0x6a5cff), Color::hex(0x2fe6f5)],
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
        hero: Color::hex(0x000000),
        flame: Color::hex(0xc24a00),
        hostile: Color::hex(0xc4104a),
        ramp: [Color::hex(0xe08000), Color::hex(0xd01c68), Color::hex(0x4a34c8), Color::hex(0x006c86)],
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
    pub fn outcomes(&self) -> [Color; 4] {
        [self.landed, self.off_pad, self.crashed, self.astray]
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
