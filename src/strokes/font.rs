//! The single-stroke font: Hershey's Roman simplex for ASCII, and the signs that it lacks.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::sync::LazyLock;

use crate::math::geometry::{Point, point};

/// The height of a capital, in the font's own units.
const CAP_HEIGHT: f64 = 21.0;
/// The middle of a capital, which becomes y = 0.
const MIDDLE: f64 = -1.5;

/// In cap heights, from its left edge, with y down.
#[derive(Clone)]
pub struct Glyph {
    pub advance: f64,
    pub strokes: Vec<Vec<Point>>,
}

static GLYPHS: LazyLock<HashMap<char, Glyph>> = LazyLock::new(|| {
    let mut glyphs: HashMap<char, Glyph> =
        (' '..='~').zip(include_str!("../../assets/font/rowmans.jhf").lines().map(parse)).collect();
    let drawn = |advance: f64, strokes: &[&[(f64, f64)]]| Glyph {
        advance,
        strokes: strokes.iter().map(|stroke| stroke.iter().copied().map(Point::from).collect()).collect(),
    };
    let ring = |x: f64, y: f64, radius: f64| {
        (0..=10).map(|step| point(x, y) + radius * Point::from_angle(f64::from(step) * TAU / 10.0)).collect()
    };
    let raised = |glyph: &Glyph| Glyph {
        advance: glyph.advance * 0.6,
        strokes: glyph
            .strokes
            .iter()
            .map(|stroke| stroke.iter().map(|&at| at * 0.58 - point(0.0, 0.3)).collect())
            .collect(),
    };
    let own = [
        ('°', Glyph { advance: 0.58, strokes: vec![ring(0.29, -0.33, 0.17)] }),
        ('·', Glyph { advance: 0.5, strokes: vec![ring(0.25, 0.08, 0.04)] }),
        ('…', Glyph { advance: 1.1, strokes: [0.2, 0.55, 0.9].map(|x| ring(x, 0.46, 0.03)).to_vec() }),
        ('²', raised(&glyphs[&'2'])),
        ('³', raised(&glyphs[&'3'])),
        // The font's own dash and plus are wider than a digit, which makes signed numbers jump about.
        ('-', drawn(0.66, &[&[(0.13, 0.1), (0.53, 0.1)]])),
        ('+', drawn(0.95, &[&[(0.15, 0.08), (0.8, 0.08)], &[(0.475, -0.245), (0.475, 0.405)]])),
        ('/', drawn(0.66, &[&[(0.56, -0.55), (0.1, 0.6)]])),
        (
            '±',
            drawn(
                0.95,
                &[
                    &[(0.15, -0.08), (0.8, -0.08)],
                    &[(0.475, -0.38), (0.475, 0.22)],
                    &[(0.15, 0.5), (0.8, 0.5)],
                ],
            ),
        ),
        ('×', drawn(0.9, &[&[(0.18, -0.15), (0.72, 0.39)], &[(0.72, -0.15), (0.18, 0.39)]])),
        ('←', drawn(1.2, &[&[(1.05, 0.0), (0.15, 0.0)], &[(0.45, -0.3), (0.15, 0.0), (0.45, 0.3)]])),
        ('→', drawn(1.2, &[&[(0.15, 0.0), (1.05, 0.0)], &[(0.75, -0.3), (1.05, 0.0), (0.75, 0.3)]])),
        ('↑', drawn(0.95, &[&[(0.475, 0.5), (0.475, -0.5)], &[(0.175, -0.2), (0.475, -0.5), (0.775, -0.2)]])),
        ('↓', drawn(0.95, &[&[(0.475, -0.5), (0.475, 0.5)], &[(0.175, 0.2), (0.475, 0.5), (0.775, 0.2)]])),
        (' ', drawn(0.55, &[])),
        (MISSING, drawn(0.85, &[&[(0.15, -0.3), (0.7, -0.3), (0.7, 0.5), (0.15, 0.5), (0.15, -0.3)]])),
    ];
    glyphs.extend(own);
    glyphs
});

const MISSING: char = char::REPLACEMENT_CHARACTER;

pub fn glyph(character: char) -> &'static Glyph {
    GLYPHS.get(&character).unwrap_or_else(|| &GLYPHS[&MISSING])
}

/// A line is eight columns of numbering, the two edges, then points; each coordinate is a letter's distance
/// from `R`, and a space lifts the pen.
fn parse(line: &str) -> Glyph {
    let value = |letter: u8| f64::from(letter) - f64::from(b'R');
    let (pairs, _) = line.as_bytes()[8..].as_chunks::<2>();
    let [left, right] = pairs[0].map(value);
    let place = |&[x, y]: &[u8; 2]| point(value(x) - left, value(y) - MIDDLE) / CAP_HEIGHT;
    let strokes =
        pairs[1..].split(|pair| pair[0] == b' ').map(|stroke| stroke.iter().map(place).collect()).collect();
    Glyph { advance: (right - left) / CAP_HEIGHT, strokes }
}
