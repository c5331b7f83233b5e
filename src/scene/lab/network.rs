//! A network at work. Links are as bright as the signal through them: cyan where it adds, amber where it takes away.

use super::inputs::{Group, meaning};
use super::inspector::Inspection;
use crate::math::geometry::{Rect, lerp, point};
use crate::pilot::policies::network::Network;
use crate::pilot::senses::Reach;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::{entry, rounded};
use crate::strokes::{Canvas, Pen, TextStyle};

/// Of more links than this between two layers, only the strongest are drawn.
const MOST_LINKS: usize = 150;
/// The height that a sense needs with its name, and as a bare dot.
const NAMED_ROW: f64 = 11.0;
const BARE_ROW: f64 = 1.5;
const HEADING_ROW: f64 = 16.0;

/// Where a network's senses go, group by group.
struct Layout {
    /// The middle and the height of each sense's row, measured from the top.
    rows: Vec<[f64; 2]>,
    headings: Vec<(Group, f64)>,
}

impl Layout {
    fn new(network: &Network, genes: &[f32], height: f64) -> Self {
        let group = |sense: usize| Group::of(network.senses()[sense]);
        let mut order: Vec<usize> = (0..network.senses().len()).collect();
        order.sort_by_key(|&sense| (group(sense), network.senses()[sense] as usize));
        let groups: Vec<&[usize]> = order.chunk_by(|&a, &b| group(a) == group(b)).collect();
        let heights = heights(network, genes, height - HEADING_ROW * groups.len() as f64);
        let (mut layout, mut y) = (Self { rows: vec![[0.0; 2]; order.len()], headings: Vec::new() }, 0.0);
        for senses in groups {
            layout.headings.push((group(senses[0]), y + 0.6 * HEADING_ROW));
            y += HEADING_ROW;
            for &sense in senses {
                layout.rows[sense] = [y + heights[sense] / 2.0, heights[sense]];
                y += heights[sense];
            }
        }
        layout
    }
}

/// The height of each sense's row. If they cannot all be named, those with the largest weights are, but the rays
/// come last, since they are drawn on the world.
fn heights(network: &Network, genes: &[f32], height: f64) -> Vec<f64> {
    let count = network.senses().len();
    let room = height - BARE_ROW * count as f64;
    let named = ((room / (NAMED_ROW - BARE_ROW)) as usize).min(count);
    if named == count || named == 0 {
        return vec![height / count as f64; count];
    }
    let claim = |sense: usize| {
        let weights = (0..network.shape()[1]).map(|to| network.weight(genes, 0, sense, to).abs());
        (network.senses()[sense].reach() != Reach::Rays, weights.sum::<f32>())
    };
    let mut claims: Vec<_> = (0..count).map(|sense| (claim(sense), sense)).collect();
    claims.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut rows = vec![BARE_ROW; count];
    claims[..named].iter().for_each(|&(_, sense)| rows[sense] += room / named as f64);
    rows
}

/// Returns the meaning of the sense that is pointed at.
pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    network: &Network,
    inspection: &Inspection,
    theme: &Theme,
) -> Option<&'static str> {
    let (shape, last) = (network.shape(), network.shape().len() - 1);
    let value = |layer: usize, index: usize| {
        f64::from(
            inspection.neurons.get(shape[..layer].iter().sum::<usize>() + index).copied().unwrap_or(0.0),
        )
    };
    let (top, height) = (area.min.y + 12.0, area.size().y - 8.0);
    let Layout { rows, headings } = Layout::new(network, &inspection.pilot.genes, height);
    let row =
        |layer: usize, index: usize| if layer == 0 { rows[index][1] } else { height / shape[layer] as f64 };
    let place = |layer: usize, index: usize| {
        let x = lerp(area.min.x + 136.0, area.max.x - 58.0, layer as f64 / last as f64);
        point(x, top + if layer == 0 { rows[index][0] } else { (index as f64 + 0.5) * row(layer, index) })
    };
    let pointed = inspection
        .pointer
        .filter(|at| (area.min.x..area.min.x + 146.0).contains(&at.x))
        .and_then(|at| (0..shape[0]).find(|&sense| (at.y - place(0, sense).y).abs() <= row(0, sense) / 2.0));
    let named: Vec<usize> = (0..shape[0]).filter(|&sense| row(0, sense) >= NAMED_ROW).collect();
    let title = if named.len() < shape[0] {
        format!("{} OF {} SENSES", named.len(), shape[0])
    } else {
        "SENSES".to_owned()
    };
    let signed = |value: f64| if value < 0.0 { theme.crashed } else { theme.landed };
    entry(canvas, [area.min.x, area.max.x], area.min.y, (&title, theme.label()), ("COMMANDS", theme.label()));
    for layer in 0..last {
        let link = |from, to| {
            (
                value(layer, from) * f64::from(network.weight(&inspection.pilot.genes, layer, from, to)),
                from,
                to,
            )
        };
        let mut links: Vec<_> =
            (0..shape[layer]).flat_map(|from| (0..shape[layer + 1]).map(move |to| link(from, to))).collect();
        links.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let brightness = (80.0 / links.len() as f64).clamp(0.45, 1.0);
        for (signal, from, to) in links.into_iter().take(MOST_LINKS) {
            let color = signed(signal).faded(brightness * (0.14 + 0.42 * signal.abs().min(1.4)));
            canvas.line(place(layer, from), place(layer + 1, to), Pen::new(color, 0.7));
        }
    }
    for (layer, &count) in shape.iter().enumerate() {
        for (index, value) in (0..count).map(|index| (index, value(layer, index))) {
            let size = (3.0 + 4.0 * value.abs().min(1.0)).min(0.7 * row(layer, index));
            canvas
                .dot(place(layer, index), Pen::new(theme.dim.toward(signed(value), 0.3 + value.abs()), size));
        }
    }
    let small = TextStyle::new(8.0, theme.dim);
    for (group, y) in headings {
        canvas.text(point(area.min.x - 8.0, top + y), group.name(), small.colored(theme.text));
    }
    pointed.into_iter().for_each(|sense| canvas.circle(place(0, sense), 6.0, Pen::new(theme.hero, 1.2)));
    for index in named {
        let reading = (&*rounded(value(0, index), 1), small.colored(theme.text));
        entry(
            canvas,
            [area.min.x - 2.0, area.min.x + 130.0],
            place(0, index).y,
            (network.senses()[index].label(), small),
            reading,
        );
    }
    for (index, &channel) in network.commands().iter().enumerate() {
        let (at, command) = (place(last, index) + point(9.0, 0.0), inspection.commands.channel(channel));
        canvas.text(at - point(0.0, 7.0), channel.name(), small);
        canvas.text(at + point(0.0, 8.0), &rounded(command.into(), 2), small.colored(theme.text));
    }
    pointed.map(|sense| meaning(network.senses()[sense]))
}
