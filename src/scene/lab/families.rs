//! A chart of the founders' families: a band for each, as thick as its share of the population.

use super::ghosts::founder_tone;
use crate::math::geometry::{Rect, point};
use crate::scene::ui::chart::Chart;
use crate::scene::ui::theme::{Theme, between_tones};
use crate::snapshot::families::FamilyHistory;
use crate::strokes::{Canvas, Pen};

const MOST_BANDS: usize = 14;

pub fn chart(canvas: &mut Canvas, area: Rect, history: &FamilyHistory, generation: u64, theme: &Theme) {
    let last = history.0.len();
    let chart = Chart {
        title: "FOUNDERS' FAMILIES, %".to_owned(),
        x_includes: vec![1.0, last.max(2) as f64],
        y_includes: vec![0.0, 100.0],
        x_name: Some("generation".to_owned()),
        cursor: (generation <= last as u64).then_some(generation as f64),
        ..Chart::default()
    };
    let (plot, mut floor) = (chart.plot(area, theme), vec![0.0; last]);
    let edge = |shares: &[f64]| -> Vec<_> {
        shares.iter().zip(1..).map(|(share, x)| plot.place(point(f64::from(x), 100.0 * share))).collect()
    };
    for founder in history.largest(MOST_BANDS) {
        let roof: Vec<f64> =
            floor.iter().zip(1..).map(|(floor, x)| floor + history.share(x, founder)).collect();
        let color = between_tones(&theme.families, founder_tone(founder).into());
        for (&[a, b], &[d, c]) in edge(&floor).array_windows().zip(edge(&roof).array_windows()) {
            if a != d || b != c {
                canvas.fill(&[a, b, c, d], color.faded(0.13));
                canvas.line(d, c, Pen::new(color, 0.9));
            }
        }
        floor = roof;
    }
    chart.draw(canvas, area, theme);
}
