//! One thread's flights, one at a time, for worlds that do not fit on lanes.

use std::sync::Arc;

use super::batch::{Batch, Flown, Queue};
use crate::pilot::{Helm, Pilot};
use crate::sim::episode::Episode;

pub(super) fn fly(batch: Batch, queue: &Queue, report: &mut dyn FnMut(usize, Flown)) {
    let Batch { design, population, sites, sample_every } = batch;
    let (mut samples, every) = (Vec::new(), sample_every.map(|decisions| decisions * design.decide_every));
    for flight in std::iter::repeat_with(|| queue.take()).take_while(|taken| !taken.is_empty()).flatten() {
        let site = Arc::new(sites[flight % sites.len()].clone());
        let pilot = Pilot { design: design.clone(), genes: population.genome(flight / sites.len()).to_vec() };
        let (mut helm, mut episode) =
            (Helm::new(Arc::new(pilot), &site, site.target), Episode::new(site.clone()));
        samples.clear();
        let ending = episode.finish(|episode| {
            samples.extend(
                every
                    .filter(|&every| episode.ticks().is_multiple_of(every))
                    .map(|_| episode.seen_from_anchor()),
            );
            helm.commands(episode)
        });
        report(
            flight,
            Flown { site: &site, ending: &ending, samples: &samples, last: episode.seen_from_anchor() },
        );
    }
}
