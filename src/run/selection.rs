//! Breeds a run's next generation ahead of time, with the run's own random numbers, to show how that is done.

use std::any::Any;

use crate::evolve::breeding::{Crossover, Event};
use crate::evolve::genetic::Genetic;
use crate::evolve::{Lineage, Optimizer, Population, rank_weights, ranking};
use crate::math::geometry::point;
use crate::math::random::{Purpose, Random};
use crate::math::vectors::dot;
use crate::snapshot::selection::{Birth, Gene, Offspring, Selection, Shift};
use crate::snapshot::swarm::Swarm;
use crate::train::flights::FlightPolicy;
use crate::train::ghosts::Ghost;
use crate::train::trainer::Trainer;

/// Breeding a larger population a second time would hold up the run.
const MOST_PILOTS: usize = 5_000;
const CHILDREN_FLOWN: usize = 24;

/// The trainer's own swarm, with its selection if it has one to show. An archive has none, and nor has a search
/// that is about to start again.
pub fn with_selection(trainer: &Trainer, swarm: Swarm) -> Swarm {
    let size = trainer.population().size();
    let can_show = swarm.archive.is_none() && swarm.ghosts.flights.len() == size && size <= MOST_PILOTS;
    Swarm { selection: can_show.then(|| selection(trainer)).flatten(), ..swarm }
}

fn next_random(trainer: &Trainer) -> Random {
    Random::stream(trainer.config.settings.seed, Purpose::Breeding, trainer.generation() + 1, 0)
}

fn selection(trainer: &Trainer) -> Option<Selection> {
    let (config, optimizer) = (&trainer.config, &*trainer.optimizer);
    let search = config.search_settings();
    let mut next = config.settings.optimizer.restore(&search, optimizer.ask().clone(), &optimizer.state())?;
    next.tell(trainer.progress.scores(), &mut next_random(trainer));
    let (chosen, offspring) = match (optimizer as &dyn Any).downcast_ref::<Genetic>() {
        Some(genetic) => (parents(next.lineage()?)?, Offspring::Bred(birth(trainer, genetic)?)),
        None => {
            let fitness = &trainer.progress.fitness;
            let chosen: Vec<_> = ranking(fitness).into_iter().zip(rank_weights(fitness.len())).collect();
            let shift = shift(trainer, &*next, &chosen)?;
            (chosen, Offspring::Sampled(shift))
        }
    };
    let other_flights = (config.method.flights != FlightPolicy::Showcase).then_some(config.settings.episodes);
    Some(Selection { chosen, other_flights, offspring })
}

fn fly(trainer: &Trainer, genomes: &Population) -> Vec<Ghost> {
    trainer.ghosts(genomes, trainer.population().size()).flights
}

/// Every parent, with its share of all parenthoods.
fn parents(lineage: &Lineage) -> Option<Vec<(usize, f64)>> {
    let mut counts = vec![0.0; lineage.parents.len()];
    lineage.parents.iter().flatten().flatten().for_each(|&parent| counts[parent as usize] += 1.0);
    let total: f64 = counts.iter().sum();
    let parents = ranking(&counts).into_iter().filter(|&parent| counts[parent] > 0.0);
    (total > 0.0).then(|| parents.map(|parent| (parent, counts[parent] / total)).collect())
}

/// The first child that has two different parents, or else the first child.
fn birth(trainer: &Trainer, genetic: &Genetic) -> Option<Birth> {
    let parents_in = |events: &[Event]| -> Vec<usize> {
        let parent = |event: &Event| if let Event::Parent { genome } = event { Some(*genome) } else { None };
        events.iter().filter_map(parent).collect()
    };
    let has_two = |events: &[Event]| matches!(parents_in(events)[..], [first, second] if first != second);
    let (mut events, mut place) = (Vec::new(), 0);
    let mut shown: Option<(usize, Vec<Event>)> = None;
    let next = genetic.breed(&trainer.progress.fitness, &mut next_random(trainer), |event| match event {
        Event::Elite { .. } => place += 1,
        Event::Born => {
            if shown.as_ref().is_none_or(|(_, own)| has_two(&events) && !has_two(own)) {
                shown = Some((place, events.clone()));
            }
            events.clear();
            place += 1;
        }
        event => events.push(event),
    });
    let (place, events) = shown?;
    let parent = (trainer.config.settings.crossover != Crossover::Line).then_some(0);
    let mut genes: Vec<Gene> =
        next.genome(place).iter().map(|&value| Gene { parent, mutated_from: None, value }).collect();
    for event in &events {
        match *event {
            Event::Crossed { gene } => genes[gene].parent = Some(1),
            Event::Mutated { gene, from } => genes[gene].mutated_from = Some(from),
            _ => {}
        }
    }
    Some(Birth { parents: parents_in(&events), genes, child: fly(trainer, &next.chosen([place])).pop()? })
}

fn normalized(vector: Vec<f64>) -> Vec<f64> {
    let length = dot(&vector, &vector).sqrt().max(f64::MIN_POSITIVE);
    vector.into_iter().map(|part| part / length).collect()
}

fn shift(trainer: &Trainer, next: &dyn Optimizer, chosen: &[(usize, f64)]) -> Option<Shift> {
    let (pilots, old, new) = (trainer.population(), trainer.optimizer.mean(), next.mean());
    let offset = |genes: &[f32]| -> Vec<f64> {
        genes.iter().zip(&old).map(|(&gene, &centre)| f64::from(gene - centre)).collect()
    };
    let along = normalized(offset(&new));
    // Any direction at right angles to the step would do. This one is that of a pilot that had no part in it.
    let aside = offset(pilots.genome(*ranking(&trainer.progress.fitness).last()?));
    let overlap = dot(&aside, &along);
    let across = normalized(aside.iter().zip(&along).map(|(part, along)| part - overlap * along).collect());
    let project = |genes: &[f32]| {
        let offset = offset(genes);
        point(dot(&offset, &along), dot(&offset, &across))
    };
    let centre = project(&new);
    // A search that starts again goes somewhere else than to the chosen.
    let pull: f64 = chosen.iter().map(|&(pilot, share)| share * project(pilots.genome(pilot)).x).sum();
    if (pull - centre.x).abs() > 0.5 * centre.x {
        return None;
    }
    let children = next.ask();
    Some(Shift {
        pilots: pilots.genomes().map(project).collect(),
        centre,
        children: children.genomes().map(project).collect(),
        centre_flight: fly(trainer, &Population::new(new.len(), new.clone())).pop()?,
        flights: fly(trainer, &children.chosen(0..children.size().min(CHILDREN_FLOWN))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evolve::OptimizerKind;
    use crate::run::swarms::flown_swarm;
    use crate::store::scenario::builtin;
    use crate::train::config::RunConfig;
    use crate::train::config::settings::Request;
    use crate::train::execution::executor::Executor;

    /// The selection after generation 2, that generation's genomes, and the run at generation 3.
    fn foreseen(optimizer: OptimizerKind) -> (Selection, Population, Trainer) {
        let request = Request {
            optimizer: Some(optimizer),
            population: Some(16),
            episodes: Some(1),
            ..Request::default()
        };
        let config = RunConfig::new(&builtin("scatter").unwrap().scenario, &request).unwrap();
        let mut trainer = Trainer::new(config, Executor::new(Some(1)).unwrap()).unwrap();
        (0..2).for_each(|_| _ = trainer.step().unwrap());
        let selection = with_selection(&trainer, flown_swarm(&trainer)).selection.unwrap();
        let before = trainer.population().clone();
        trainer.step().unwrap();
        (selection, before, trainer)
    }

    #[test]
    fn the_child_on_show_is_in_the_next_generation_and_has_its_parents_genes() {
        let (selection, before, trainer) = foreseen(OptimizerKind::Ga);
        let Offspring::Bred(Birth { parents, genes, child }) = selection.offspring else { panic!() };
        let values: Vec<f32> = genes.iter().map(|gene| gene.value).collect();
        let place = trainer.population().genomes().position(|genome| genome == values).unwrap();
        let recorded = trainer.optimizer.lineage().unwrap().parents[place];
        assert_eq!(recorded.map(|parent| parent.unwrap() as usize), parents[..]);
        for (index, gene) in genes.iter().enumerate() {
            let inherited = before.genome(parents[gene.parent.unwrap()])[index];
            assert_eq!(gene.mutated_from.unwrap_or(gene.value), inherited);
        }
        assert_eq!(flown_swarm(&trainer).ghosts.flights[place].path, child.path);
        assert!(parents.iter().all(|parent| selection.chosen.iter().any(|(chosen, _)| chosen == parent)));
    }

    #[test]
    fn a_strategy_moves_to_the_middle_of_the_chosen_and_its_children_are_the_next_generation() {
        for optimizer in [OptimizerKind::Es, OptimizerKind::Cma] {
            let (Selection { chosen, offspring, .. }, _, trainer) = foreseen(optimizer);
            let Offspring::Sampled(shift) = offspring else { panic!() };
            let middle: glam::DVec2 = chosen.iter().map(|&(pilot, share)| share * shift.pilots[pilot]).sum();
            assert!(chosen.len() == 8 && middle.abs_diff_eq(shift.centre, 1e-3), "{middle} {}", shift.centre);
            let next = flown_swarm(&trainer).ghosts.flights;
            assert!(shift.flights.iter().map(|child| &child.path).eq(next.iter().map(|ghost| &ghost.path)));
        }
    }
}
