//! One ghost up close: how it ended, what its fitness is made of, what it senses and what its network does.

use super::hud::cause_words;
use super::result::headline;
use super::theme::{MARGIN, Theme};
use super::widgets::{bar, entry, panel, rounded};
use crate::math::geometry::{Point, Rect, mix, point};
use crate::pilot::guidance::GAINS;
use crate::pilot::network::Network;
use crate::pilot::{Pilot, Policy};
use crate::sim::commands::{Channel, Commands};
use crate::sim::outcome::Ending;
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, Pen, TextStyle};

pub const WIDTH: f64 = 310.0;

pub struct Inspection<'a> {
    pub name: &'a str,
    pub pilot: &'a Pilot,
    pub ending: &'a Ending,
    pub parts: &'a [(&'static str, f64)],
    pub commands: Commands,
    /// A network's inputs, hidden values and outputs at this moment.
    pub neurons: &'a [f32],
}

/// In the world's coordinates: the ray to the ground, the ground's normal there, and the way to the pad.
pub fn draw_senses(
    canvas: &mut Canvas,
    moment: &Moment,
    target: Point,
    theme: &Theme,
) -> Vec<(Point, &'static str)> {
    let (from, pixel) = (moment.craft.position(), 1.0 / canvas.magnification());
    canvas.dashed(target, from, 9.0, Pen::new(theme.landed.faded(0.8), 1.1));
    let mut labels = vec![(canvas.to_canvas(target) + point(0.0, 36.0), "target pad")];
    if let Some([a, b]) = moment.world.segment_below(from) {
        let spot = from + moment.horizon.up * (a - from).perp_dot(b - a) / moment.horizon.up.perp_dot(b - a);
        let normal = spot + (b - a).perp().normalize_or_zero() * 30.0 * pixel;
        canvas.dashed(spot, from, 5.0, Pen::new(theme.text.faded(0.85), 1.0));
        canvas.arrow(spot, normal, Pen::new(theme.text, 1.3));
        labels.push((canvas.to_canvas(spot) + point(0.0, 18.0), "ground ray and normal"));
    }
    labels
}

pub fn draw(canvas: &mut Canvas, inspection: &Inspection, theme: &Theme) {
    let Inspection { name, pilot, ending, parts, .. } = inspection;
    let page = canvas.size();
    let area = Rect::new(page.x - MARGIN - WIDTH, MARGIN - 8.0, WIDTH, (page.y - 96.0).min(540.0));
    let (sides @ [left, right], small) = ([area.min.x + 18.0, area.max.x - 18.0], theme.small());
    panel(canvas, area, theme);
    canvas.text(point(left, area.min.y + 22.0), &theme.label().shortened(name, right - left), theme.label());
    canvas.text(
        point(left, area.min.y + 46.0),
        headline(ending.outcome),
        TextStyle::new(14.0, theme.outcome(ending.outcome)).spaced(0.14),
    );
    let cause = ending.outcome.cause().map_or(String::new(), |cause| format!("{}, ", cause_words(cause)));
    let summary = format!(
        "{cause}{:.1} m/s, {:.0} s, {:.0} kg of fuel",
        ending.speed(),
        ending.craft.time_s(),
        ending.craft.fuel_used
    );
    canvas.text(point(left, area.min.y + 68.0), &small.shortened(&summary, right - left), small);

    let total: f64 = parts.iter().map(|(_, value)| value).sum();
    let mut y = area.min.y + 96.0;
    entry(canvas, sides, y, ("FITNESS OF THIS FLIGHT", theme.label()), (&rounded(total, 2), theme.body()));
    let largest = parts.iter().fold(1e-9, |largest, (_, value)| value.abs().max(largest));
    for (name, value) in parts.iter() {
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
    match &pilot.design.policy {
        Policy::Network(network) => draw_network(canvas, rest, network, inspection, theme),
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
            for (gain, &gene) in GAINS.iter().zip(&pilot.genes).filter(|_| *policy == Policy::Gains) {
                y += 20.0;
                entry(
                    canvas,
                    sides,
                    y + 10.0,
                    (&gain.name.replace('_', " "), small),
                    (&rounded(gain.value(gene.into()), 2), small.colored(theme.text)),
                );
            }
        }
    }
}

/// Links are as bright as the signal through them: cyan where it adds, amber where it takes away.
fn draw_network(canvas: &mut Canvas, area: Rect, network: &Network, inspection: &Inspection, theme: &Theme) {
    let shape = network.shape();
    let value = |layer: usize, index: usize| {
        f64::from(
            inspection.neurons.get(shape[..layer].iter().sum::<usize>() + index).copied().unwrap_or(0.0),
        )
    };
    let place = |layer: usize, index: usize| {
        let x = [area.min.x + 118.0, area.min.x + 172.0, area.max.x - 58.0][layer];
        point(x, mix(area.min.y + 12.0, area.max.y + 4.0, (index as f64 + 0.5) / shape[layer] as f64))
    };
    let signed = |value: f64| if value < 0.0 { theme.crashed } else { theme.landed };
    entry(
        canvas,
        [area.min.x, area.max.x],
        area.min.y,
        ("SENSES", theme.label()),
        ("COMMANDS", theme.label()),
    );
    for layer in 0..2 {
        for (from, to) in (0..shape[layer]).flat_map(|from| (0..shape[layer + 1]).map(move |to| (from, to))) {
            let signal =
                value(layer, from) * f64::from(network.weight(&inspection.pilot.genes, layer, from, to));
            canvas.line(
                place(layer, from),
                place(layer + 1, to),
                Pen::new(signed(signal).faded(0.14 + 0.42 * signal.abs().min(1.4)), 0.7),
            );
        }
    }
    for (layer, index) in (0..3).flat_map(|layer| (0..shape[layer]).map(move |index| (layer, index))) {
        let value = value(layer, index);
        canvas.dot(
            place(layer, index),
            Pen::new(theme.dim.toward(signed(value), 0.3 + value.abs()), 3.0 + 4.0 * value.abs().min(1.0)),
        );
    }
    let small = TextStyle::new(8.0, theme.dim);
    for (index, sense) in network.senses().iter().enumerate() {
        entry(
            canvas,
            [area.min.x - 4.0, area.min.x + 110.0],
            place(0, index).y,
            (sense.label(), small),
            (&rounded(value(0, index), 1), small.colored(theme.text)),
        );
    }
    for (index, &channel) in network.commands().iter().enumerate() {
        let at = place(2, index) + point(9.0, 0.0);
        canvas.text(at - point(0.0, 7.0), channel.name(), small);
        canvas.text(
            at + point(0.0, 8.0),
            &rounded(inspection.commands.channel(channel).into(), 2),
            small.colored(theme.text),
        );
    }
}
