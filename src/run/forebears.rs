//! The champion's line of first parents, back to its founder, flown on one showcase.

use std::rc::Rc;

use super::swarms::with_champion;
use crate::error::{Result, refuse};
use crate::evolve::{OptimizerKind, Population};
use crate::snapshot::swarm::Swarm;
use crate::train::trainer::Trainer;

/// Forebears are taken more densely early on, where most changes.
const MOST_FOREBEARS: u32 = 24;

struct Forebear {
    genes: Vec<f32>,
    generation: u64,
    earlier: Option<Rc<Forebear>>,
}

/// It trains the run again from its start. `None` if `carry_on`, which is told the progress, says to stop.
pub fn forebears(last: &Trainer, mut carry_on: impl FnMut(f64) -> bool) -> Result<Option<Swarm>> {
    let (OptimizerKind::Ga, Some(champion)) = (last.config.settings.optimizer, last.champion()) else {
        refuse!("this run's pilots have no forebears: only those of `--optimizer ga` do");
    };
    let end = champion.generation.clamp(1, last.generation());
    let step =
        |index: u32| (end as f64).powf(f64::from(index) / f64::from(MOST_FOREBEARS - 1)).round() as u64;
    let taken: Vec<u64> = (0..MOST_FOREBEARS).map(step).collect();

    // Each genome holds its own line, so a line is dropped when it dies out.
    let (mut trainer, mut lines) = (Trainer::new(last.config.clone(), last.executor.clone())?, Vec::new());
    while trainer.generation() < end {
        if !carry_on(trainer.generation() as f64 / end as f64) {
            return Ok(None);
        }
        let generation = trainer.step()?.generation;
        let parents = trainer.optimizer.lineage().into_iter().flat_map(|lineage| &lineage.parents);
        let line = |([parent, _], genes): (&[Option<u32>; 2], &[f32])| -> Option<Rc<Forebear>> {
            let earlier = parent.and_then(|parent| Option::clone(&lines[parent as usize]));
            match taken.contains(&generation) || parent.is_none() {
                true => Some(Rc::new(Forebear { genes: genes.to_vec(), generation, earlier })),
                false => earlier,
            }
        };
        lines = parents.zip(trainer.population().genomes()).map(line).collect();
    }
    // The champion may be a generation's mean, and then its nearest relative stands for it.
    let distance =
        |own: &Forebear| own.genes.iter().zip(&champion.genes).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    let nearest = lines.iter().flatten().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut line: Vec<_> = std::iter::successors(nearest, |forebear| forebear.earlier.as_ref()).collect();
    line.reverse();
    line.dedup_by(|later, earlier| later.genes == earlier.genes);

    let genomes =
        Population::new(champion.genes.len(), line.iter().flat_map(|own| &own.genes).copied().collect());
    let mut ghosts = last.ghosts(&genomes, line.len());
    ghosts.flights.iter_mut().zip(&line).for_each(|(ghost, forebear)| ghost.generation = forebear.generation);
    Ok(Some(Swarm { are_forebears: true, ..with_champion(last, ghosts, genomes, line.len()) }))
}
