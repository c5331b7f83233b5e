//! One thread's flights, one at a time, for worlds that do not fit on lanes.

use std::sync::Arc;

use super::executor::{Batch, FinishedFlight, Pilots, Queue};
use crate::pilot::{Controller, Pilot};
use crate::sim::episode::Episode;

pub(super) fn fly(batch: Batch, queue: &Queue, report: &mut dyn FnMut(usize, FinishedFlight)) {
    let Batch { pilots: Pilots { design, population }, setups, sample_every } = batch;
    let (mut samples, every) = (Vec::new(), sample_every.map(|decisions| decisions * design.decide_every));
    for flight in std::iter::repeat_with(|| queue.take()).take_while(|taken| !taken.is_empty()).flatten() {
        let setup = Arc::new(setups[flight % setups.len()].clone());
        let pilot =
            Pilot { design: design.clone(), genes: population.genome(flight / setups.len()).to_vec() };
        let (mut controller, mut episode) =
            (Controller::new(Arc::new(pilot), &setup), Episode::new(setup.clone()));
        samples.clear();
        let ending = episode.finish(|episode| {
            samples.extend(
                every
                    .filter(|&every| episode.ticks().is_multiple_of(every))
                    .map(|_| episode.seen_from_anchor()),
            );
            controller.commands(episode)
        });
        report(
            flight,
            FinishedFlight {
                setup: &setup,
                ending: &ending,
                samples: &samples,
                last: episode.seen_from_anchor(),
            },
        );
    }
}
