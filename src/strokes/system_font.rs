//! Letters that the line font lacks, traced from the outlines of the system's fonts.

use std::sync::LazyLock;

use fontdb::{Database, FaceInfo, Style};
use ttf_parser::{Face, OutlineBuilder};

use super::font::Glyph;
use crate::math::geometry::{Point, point};

/// The height of a capital in most fonts, in ems.
const CAP_HEIGHT_EM: f64 = 0.72;
/// An outline runs along both edges of a stem, so the usual pen would blot a dense letter.
const OUTLINE_WEIGHT: f64 = 0.5;
const LINES_PER_CURVE: u32 = 4;
/// The two edges of a light stem merge into what looks like one stroke.
const BEST_WEIGHT: u16 = 300;

/// The fonts, and their faces from the most suitable down. Finding them reads the head of every font file.
static FONTS: LazyLock<(Database, Vec<FaceInfo>)> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let mut faces: Vec<FaceInfo> = fonts.faces().cloned().collect();
    faces.sort_by_cached_key(|face| {
        let name = face.post_script_name.clone();
        (face.style != Style::Normal, !name.contains("Sans"), face.weight.0.abs_diff(BEST_WEIGHT), name)
    });
    (fonts, faces)
});

/// None if no font has it.
pub fn glyph(character: char) -> Option<Glyph> {
    let (fonts, faces) = &*FONTS;
    let trace_in = |data: &[u8], index| trace(&Face::parse(data, index).ok()?, character);
    faces.iter().find_map(|face| fonts.with_face_data(face.id, trace_in)?)
}

fn trace(face: &Face, character: char) -> Option<Glyph> {
    let id = face.glyph_index(character).filter(|id| id.0 != 0)?;
    let scale = 1.0 / (CAP_HEIGHT_EM * f64::from(face.units_per_em()));
    let advance = f64::from(face.glyph_hor_advance(id)?) * scale;
    let mut outline = Outline { scale, strokes: Vec::new() };
    // A font of bitmaps, as some of emoji are, has the letter but no outline.
    let is_traced = face.outline_glyph(id, &mut outline).is_some();
    (is_traced || advance == 0.0 || character.is_whitespace()).then_some(Glyph {
        advance,
        strokes: outline.strokes,
        weight: OUTLINE_WEIGHT,
    })
}

struct Outline {
    scale: f64,
    strokes: Vec<Vec<Point>>,
}

impl Outline {
    fn place(&self, x: f32, y: f32) -> Point {
        point(f64::from(x) * self.scale, 0.5 - f64::from(y) * self.scale)
    }

    /// Adds a Bézier curve from the last point, by de Casteljau's algorithm.
    fn curve(&mut self, controls: &[Point], lines: u32) {
        let Some(stroke) = self.strokes.last_mut() else { return };
        let all = [&stroke[stroke.len() - 1..], controls].concat();
        for line in 1..=lines {
            let along = f64::from(line) / f64::from(lines);
            let mut points = all.clone();
            while points.len() > 1 {
                points = points.windows(2).map(|pair| pair[0].lerp(pair[1], along)).collect();
            }
            stroke.push(points[0]);
        }
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.strokes.push(vec![self.place(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.curve(&[self.place(x, y)], 1);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.curve(&[self.place(x1, y1), self.place(x, y)], LINES_PER_CURVE);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.curve(&[self.place(x1, y1), self.place(x2, y2), self.place(x, y)], LINES_PER_CURVE);
    }

    fn close(&mut self) {
        if let Some(stroke) = self.strokes.last_mut().filter(|stroke| stroke.first() != stroke.last()) {
            stroke.push(stroke[0]);
        }
    }
}
