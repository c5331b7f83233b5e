//! Flying the pilots that a `map-elites` or `nsga2` run keeps.

use crate::evolve::map_elites::{CELLS, cell};
use crate::evolve::{OptimizerKind, Population, ranking};
use crate::math::geometry::{Point, Rect, point};
use crate::snapshot::archive::{ArchiveView, PlacedPilot};
use crate::train::trainer::Trainer;

/// Once so many of the kept pilots land, the others would only hide them.
const ENOUGH_LANDINGS: usize = 16;

/// No more than so many, with their genomes. None if the run keeps no archive.
pub(super) fn shown(trainer: &Trainer, most: usize) -> Option<(ArchiveView, Population)> {
    let (settings, archive) = (&trainer.config.settings, trainer.archive()?);
    let (measures, landings) = (settings.measures()?, archive.kept.min(archive.feasible()));
    let count = if landings >= ENOUGH_LANDINGS { landings } else { archive.genomes.size() };
    let ids: Vec<usize> = (0..count).step_by(count.div_ceil(most)).collect();
    let genomes = archive.genomes.chosen(ids.iter().copied());

    let (places, bounds, cell_size): (Vec<Point>, _, _) = if settings.optimizer == OptimizerKind::MapElites {
        let [x, y] = measures.map(|measure| measure.range(&trainer.phase.showcase));
        let bounds = Rect { min: point(x[0], y[0]), max: point(x[1], y[1]) };
        let size = bounds.size() / CELLS as f64;
        let centre = |&id: &usize| {
            bounds.min
                + size * Point::from(cell(archive.behaviours[id].measures).map(|index| index as f64 + 0.5))
        };
        (ids.iter().map(centre).collect(), bounds, Some(size))
    } else {
        let flights = trainer.measure(&genomes, &measures);
        let places: Vec<Point> = flights
            .iter()
            .map(|flight| Point::from([0, 1].map(|which| flight.values[which].unwrap_or(0.0))))
            .collect();
        let tight = Rect::around(places.iter().copied());
        let margin = (0.05 * tight.size()).max(Point::splat(0.01));
        (places, Rect { min: tight.min - margin, max: tight.max + margin }, None)
    };
    let along = |place: &Point| -cell_size.map_or(place.x, |size| (*place / size).element_sum());
    let mut ranks = vec![0.0; ids.len()];
    for (rank, pilot) in ranking(&places.iter().map(along).collect::<Vec<_>>()).into_iter().enumerate() {
        ranks[pilot] = rank as f32 / ids.len() as f32;
    }
    let placed =
        |((id, place), rank)| PlacedPilot { id: Some(id).filter(|&id| id < archive.kept), place, rank };
    let pilots = ids.into_iter().zip(places).zip(ranks).map(placed).collect();
    Some((ArchiveView { measures, bounds, cell_size, pilots }, genomes))
}
