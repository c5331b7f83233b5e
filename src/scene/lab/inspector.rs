//! One ghost up close: how it ended, what its fitness is made of, what it senses and what its network does.

use super::senses::map_words;
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::policies::guidance::GAINS;
use crate::pilot::{Pilot, Policy};
use crate::scene::flight::hud::cause_words;
use crate::scene::flight::result::headline;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::{bar, entry, panel, rounded};
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::mission::outcome::Ending;
use crate::strokes::{Canvas, Pen, TextStyle};
use crate::train::ghosts::shown_outcome;

pub const WIDTH: f64 = 310.0;

pub struct Inspection<'a> {
    pub name: &'a str,
    pub pilot: &'a Pilot,
    pub ending: &'a Ending,
    pub parts: &'a [(&'static str, f64)],
    pub commands: Commands,
    /// A network's inputs, hidden values and outputs at this moment.
    pub neurons: &'a [f32],
    pub pointer: Option<Point>,
}

/// Returns the meaning of the sense that is pointed at.
pub fn draw(canvas: &mut Canvas, inspection: &Inspection, theme: &Theme) -> Option<&'static str> {
    let Inspection { name, pilot, ending, parts, .. } = inspection;
    let page = canvas.size();
    let senses = if let Policy::Network(network) = &pilot.spec.policy { network.senses().len() } else { 0 };
    let height = (330.0 + 15.0 * senses as f64).max(540.0);
    let area = Rect::new(page.x - MARGIN - WIDTH, MARGIN - 8.0, WIDTH, (page.y - 110.0).min(height));
    let (sides @ [left, right], small) = ([area.min.x + 18.0, area.max.x - 18.0], theme.small());
    panel(canvas, area, theme);
    canvas.text(point(left, area.min.y + 22.0), &theme.label().shortened(name, right - left), theme.label());
    canvas.text(
        point(left, area.min.y + 46.0),
        headline(ending),
        TextStyle::new(14.0, theme.outcome(shown_outcome(ending))).spaced(0.14),
    );
    let struck = ending.struck.map(|obstacle| format!("hit a {}", obstacle.name()));
    let cause =
        struck.or(ending.outcome.cause().map(cause_words)).map_or(String::new(), |words| words + ", ");
    let summary = format!(
        "{cause}{:.1} m/s, {:.0} s, {:.0} kg",
        ending.speed(),
        ending.craft.time_s(),
        ending.craft.fuel_used
    );
    canvas.text(point(left, area.min.y + 68.0), &small.shortened(&summary, right - left), small);

    let total: f64 = parts.iter().map(|(_, value)| value).sum();
    let mut y = area.min.y + 96.0;
    if let Some(words) = map_words(&pilot.spec) {
        canvas.text(point(left, y - 12.0), words, small.colored(theme.text));
        y += 12.0;
    }
    entry(canvas, sides, y, ("FITNESS OF THIS FLIGHT", theme.label()), (&rounded(total, 2), theme.body()));
    let largest = parts.iter().fold(1e-9, |largest, (_, value)| value.abs().max(largest));
    for (name, value) in parts.iter().filter(|(_, value)| *value != 0.0) {
        y += 16.0;
        entry(canvas, sides, y + 3.0, (name, small), (&rounded(*value, 2), small.colored(theme.text)));
        let zero = point(left + 142.0, y + 3.0);
        canvas.line(
            zero,
            zero + point(58.0 * value / largest, 0.0),
            Pen::new(if *value < 0.0 { theme.crashed } else { theme.landed }, 2.6),
        );
    }
    let rest = Rect { min: point(left, y + 34.0), max: point(right, area.max.y - 16.0) };
    match &pilot.spec.policy {
        Policy::Network(network) => super::network::draw(canvas, rest, network, inspection, theme),
        policy => {
            canvas.text(rest.min, "COMMANDS", theme.label());
            let mut y = rest.min.y;
            for channel in [Channel::Throttle, Channel::Turn] {
                y += 20.0;
                let value = f64::from(inspection.commands.channel(channel));
                entry(
                    canvas,
                    sides,
                    y,
                    (channel.name(), small),
                    (&rounded(value, 2), small.colored(theme.text)),
                );
                let filled = if channel.is_sided() { (value + 1.0) / 2.0 } else { value };
                bar(canvas, point(left + 84.0, y), point(right - 60.0, y), filled, theme.flame, theme);
            }
            for (gain, &gene) in GAINS.iter().zip(&pilot.genes).filter(|_| matches!(policy, Policy::Gains(_)))
            {
                y += 20.0;
                entry(
                    canvas,
                    sides,
                    y + 10.0,
                    (&gain.name.replace('_', " "), small),
                    (&rounded(gain.value(gene.into()), 2), small.colored(theme.text)),
                );
            }
            None
        }
    }
}
