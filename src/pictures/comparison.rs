//! The chart of `perilune compare`.

use super::{Framing, caption};
use crate::analysis::Group;
use crate::math::geometry::point;
use crate::scene::chart::{Chart, Series};
use crate::strokes::Pen;
use crate::strokes::list::DisplayList;

pub fn chart(groups: &[Group], framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let mut area = caption(
        &mut canvas,
        "How fast they learned",
        "Runs that differ only by seed are one line: their median, inside their range.",
        &theme,
    );
    let mut series = Vec::new();
    for (index, (group, color)) in groups.iter().zip(theme.series().into_iter().cycle()).enumerate() {
        if index < 10 {
            let label = format!(
                "{} ({} {})",
                group.label(),
                group.entries.len(),
                if group.entries.len() == 1 { "run" } else { "runs" }
            );
            canvas.line(area.min, area.min + point(18.0, 0.0), Pen::new(color, 2.4));
            canvas.text(
                area.min + point(28.0, 0.0),
                &theme.small().shortened(&label, area.size().x - 28.0),
                theme.small().colored(theme.text),
            );
            area.min.y += 20.0;
        }
        let end = group.spread(|entry| Some(entry.steps())).map_or(0.0, |steps| steps.min);
        let stops = (0..=200).map(|stop| end * f64::from(stop) / 200.0);
        let (points, band) = stops
            .filter_map(|steps| {
                group
                    .spread(|entry| entry.landing_at(steps))
                    .map(|at| (point(steps, at.median), [at.min, at.max]))
            })
            .unzip();
        series.push(Series { name: String::new(), color, points, band });
    }
    area.min.y += 8.0;
    let chart = Chart {
        title: "LANDED IN TRAINING, %".to_owned(),
        series,
        y_includes: vec![0.0, 100.0],
        x_name: Some("steps".to_owned()),
        ..Chart::default()
    };
    chart.draw(&mut canvas, area, &theme);
    canvas.finish()
}
