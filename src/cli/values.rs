//! Parsers for the values of flags. Each error says what was expected.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::choice::Choice;
use crate::math::geometry::{Rect, point};
use crate::run::swarms::Generation;
use crate::store::exports::picture::MAX_SIDE;

pub fn choice<C: Choice + Send + Sync>() -> impl TypedValueParser<Value = C> {
    PossibleValuesParser::new(C::ALL.iter().map(|choice| choice.name()))
        .try_map(|name| C::named(&name).ok_or("unknown"))
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (1e-9..=86_400.0).contains(value))
        .ok_or("expected seconds, above 0 and up to 86400")
}

pub fn moment(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1e6).contains(value))
        .ok_or("expected seconds from the start, such as 12.5")
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    let fits = |sides: &[u32; 2]| sides.iter().all(|side| (1..=MAX_SIDE).contains(side));
    sides
        .filter(fits)
        .ok_or(format!("expected WIDTHxHEIGHT, such as 1920x1080, with each side from 1 to {MAX_SIDE}"))
}

pub fn degrees(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|degrees: &f64| degrees.abs() <= 360.0).ok_or("give degrees from -360 to 360")
}

pub fn view(text: &str) -> Result<Rect, &'static str> {
    let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.abs() < 1e10);
    let corners = match text.split(',').map(number).collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[x0, y0, x1, y1]) => Some(Rect::around([point(x0, y0), point(x1, y1)])),
        _ => None,
    };
    corners
        .filter(|view| view.size().min_element() >= 0.01)
        .ok_or("expected two opposite corners in metres, such as -100,0,100,120")
}

pub fn generation(text: &str) -> Result<Generation, &'static str> {
    match text {
        "all" => Ok(Generation::All),
        "forebears" => Ok(Generation::Forebears),
        _ => text
            .parse()
            .map(Generation::Number)
            .map_err(|_| "expected a generation's number, `all` or `forebears`"),
    }
}
