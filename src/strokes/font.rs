//! The single-stroke font: Hershey's Roman simplex for ASCII, with accented Latin, Cyrillic and some signs to match.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::io::Write;
use std::sync::{LazyLock, Mutex, Once, PoisonError};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use super::system_font;
use crate::math::geometry::{Point, Rect, point};

/// The height of a capital, in the font's own units.
const CAP_HEIGHT: f64 = 21.0;
/// The middle of a capital, which becomes y = 0.
const MIDDLE: f64 = -1.5;
/// A small Cyrillic letter's width and height, as shares of its capital's.
const SMALL_CAPITAL: Point = point(0.84, 14.0 / CAP_HEIGHT);
/// Where `letters.txt` has its origin.
const BASELINE: Point = point(0.0, 0.5);
/// Unicode's combining class of the accents that stand over a letter.
const ABOVE: u8 = 230;
const HORN: char = '\u{31b}';
const OGONEK: char = '\u{328}';

/// A letter's strokes, in cap heights from its left edge, with y down.
#[derive(Clone)]
pub struct Glyph {
    pub advance: f64,
    pub strokes: Vec<Vec<Point>>,
    /// The share of the usual pen's width that it is drawn with.
    pub weight: f64,
}

impl Glyph {
    fn new(advance: f64, strokes: Vec<Vec<Point>>) -> Self {
        Self { advance, strokes, weight: 1.0 }
    }

    fn placed(&self, place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
        self.strokes.iter().map(|stroke| stroke.iter().copied().map(&place).collect()).collect()
    }

    fn ink(&self) -> Rect {
        Rect::around(self.strokes.iter().flatten().copied())
    }
}

static GLYPHS: LazyLock<HashMap<char, Glyph>> = LazyLock::new(|| {
    let mut glyphs: HashMap<char, Glyph> =
        (' '..='~').zip(include_str!("../../assets/font/rowmans.jhf").lines().map(parse)).collect();
    let drawn = |advance: f64, strokes: &[&[(f64, f64)]]| {
        Glyph::new(
            advance,
            strokes.iter().map(|stroke| stroke.iter().copied().map(Point::from).collect()).collect(),
        )
    };
    let ring = |x: f64, y: f64, radius: f64| {
        (0..=10).map(|step| point(x, y) + radius * Point::from_angle(f64::from(step) * TAU / 10.0)).collect()
    };
    let raised =
        |glyph: &Glyph| Glyph::new(glyph.advance * 0.6, glyph.placed(|at| at * 0.58 - point(0.0, 0.3)));
    let own = [
        ('°', Glyph::new(0.58, vec![ring(0.29, -0.33, 0.17)])),
        ('·', Glyph::new(0.5, vec![ring(0.25, 0.08, 0.04)])),
        ('…', Glyph::new(1.1, [0.2, 0.55, 0.9].map(|x| ring(x, 0.46, 0.03)).to_vec())),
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
    let rows = include_str!("../../assets/font/letters.txt").lines();
    for row in rows.filter(|row| !row.is_empty() && !row.starts_with('#')) {
        let (character, glyph) = parse_row(row, &glyphs).expect("letters.txt is well formed");
        glyphs.insert(character, glyph);
    }
    glyphs
});

const MISSING: char = char::REPLACEMENT_CHARACTER;

/// The glyphs that were made when they were first met. They are kept for as long as the program runs.
static MADE: LazyLock<Mutex<HashMap<char, &'static Glyph>>> = LazyLock::new(Mutex::default);

pub fn glyph(character: char) -> &'static Glyph {
    let make = || match in_line_font(character).or_else(|| system_font::glyph(character)) {
        Some(glyph) => &*Box::leak(Box::new(glyph)),
        None => {
            warn_of_missing(character);
            &GLYPHS[&MISSING]
        }
    };
    GLYPHS.get(if character.is_control() { &MISSING } else { &character }).unwrap_or_else(|| {
        *MADE.lock().unwrap_or_else(PoisonError::into_inner).entry(character).or_insert_with(make)
    })
}

/// It warns only of the first, since the rest of a script is usually missing too.
fn warn_of_missing(character: char) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        let _nobody_is_left_to_tell = writeln!(
            std::io::stderr(),
            "warning: no font on this system has `{}` (U+{:04X}), so such letters are drawn as boxes: install one that has, such as a Noto font",
            character.escape_debug(),
            u32::from(character)
        );
    });
}

/// A letter of the line font with its accents, if the font has them all.
fn in_line_font(character: char) -> Option<Glyph> {
    let parts: Vec<char> = character.nfd().collect();
    let (&letter, accents) = parts.split_first()?;
    let is_above = |accent: char| canonical_combining_class(accent) == ABOVE;
    let letter = match letter {
        'i' | 'і' if accents.iter().copied().any(is_above) => 'ı',
        'j' if accents.iter().copied().any(is_above) => 'ȷ',
        other => other,
    };
    let mut glyph = GLYPHS.get(&letter).cloned().or_else(|| small_capital(letter))?;
    let body = glyph.ink();
    let middle = (body.min.x + body.max.x) / 2.0;
    let mut top = body.min.y;
    for &accent in accents {
        let anchor = match accent {
            HORN => point(body.max.x, body.min.y),
            OGONEK => point(body.max.x, BASELINE.y),
            _ if is_above(accent) => point(middle, top),
            _ => point(middle, body.max.y),
        };
        glyph.strokes.extend(GLYPHS.get(&accent)?.placed(|at| at - BASELINE + anchor));
        if is_above(accent) {
            top = glyph.ink().min.y;
        }
    }
    Some(glyph)
}

fn small_capital(letter: char) -> Option<Glyph> {
    let is_cyrillic = ('\u{400}'..='\u{4ff}').contains(&letter);
    let capital = GLYPHS.get(&letter.to_uppercase().next()?).filter(|_| is_cyrillic)?;
    Some(Glyph::new(
        capital.advance * SMALL_CAPITAL.x,
        capital.placed(|at| BASELINE + (at - BASELINE) * SMALL_CAPITAL),
    ))
}

/// `letters.txt` describes its own rows.
fn parse_row(row: &str, earlier: &HashMap<char, Glyph>) -> Option<(char, Glyph)> {
    let character = |word: &str| match word.strip_prefix("U+") {
        Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?),
        None => word.parse().ok(),
    };
    let offset = |word: &str| {
        let (x, y) = word.split_once(',')?;
        Some(point(x.parse().ok()?, -y.parse::<f64>().ok()?) / CAP_HEIGHT)
    };
    let words: Vec<&str> = row.split(' ').collect();
    let [name, advance, parts @ ..] = &words[..] else { return None };
    let advance = match *advance {
        "=" => earlier.get(&character(parts.first()?)?)?.advance,
        units => units.parse::<f64>().ok()? / CAP_HEIGHT,
    };
    let mut glyph = Glyph::new(advance, Vec::new());
    for part in parts.split(|&word| word == "|") {
        if let Some(other) = character(part.first()?) {
            let shift = part.get(1).map_or(Some(Point::ZERO), |word| offset(word))?;
            glyph.strokes.extend(earlier.get(&other)?.placed(|at| at + shift));
        } else {
            glyph
                .strokes
                .push(part.iter().map(|word| Some(BASELINE + offset(word)?)).collect::<Option<_>>()?);
        }
    }
    Some((character(name)?, glyph))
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
    Glyph::new((right - left) / CAP_HEIGHT, strokes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_of_an_alphabet_are_in_the_line_font_and_all_differ() {
        let latin = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿßāăąćčďēėęěğģīįıķļľłńņňőœŕřśşšșţťțūůűųźżžơưạảấẫặệớựỳ";
        let cyrillic = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяґєіїўђјљњћџѓќѕәғқңөұүһ";
        for small in [latin, cyrillic] {
            let mut letters: Vec<char> = small.chars().chain(small.to_uppercase().chars()).collect();
            letters.sort_unstable();
            letters.dedup();
            let drawn = |&letter: &char| in_line_font(letter).unwrap_or_else(|| panic!("{letter}")).strokes;
            let shapes: Vec<_> = letters.iter().map(drawn).collect();
            for (place, shape) in shapes.iter().enumerate() {
                assert!(!shapes[..place].contains(shape), "{}", letters[place]);
            }
        }
    }

    #[test]
    fn accents_stand_clear_of_their_letter_and_of_each_other() {
        let top = |letter| glyph(letter).ink().min.y;
        assert!(top('Ế') < top('Ê') && top('Ê') < top('E') && top('É') < top('é'));
        assert!(glyph('ç').ink().max.y > BASELINE.y + 0.2);
        assert_eq!(glyph('í').strokes.len(), 2, "the accent replaces the dot");
    }

    /// The Liberation fonts have Greek.
    #[test]
    fn other_letters_are_traced_from_a_system_font_at_the_size_of_the_line_font() {
        assert!(in_line_font('Ω').is_none());
        let omega = glyph('Ω');
        let ink = omega.ink();
        assert!((ink.min.y + 0.5).abs() < 0.1 && (ink.max.y - 0.5).abs() < 0.1, "{ink:?}");
        assert!(ink.min.x >= 0.0 && ink.max.x <= omega.advance);
        assert!(omega.strokes.iter().all(|stroke| stroke.len() > 20 && stroke.first() == stroke.last()));
    }
}
