//! Lines for someone who has never heard of a genetic algorithm.

use super::Lab;
use super::worker::Subject;
use crate::evolve::OptimizerKind;
use crate::scene::lab::{selection, standing};
use crate::snapshot::swarm::Swarm;
use crate::train::config::RunConfig;
use crate::train::config::settings::Genome;
use crate::words::grouped;

pub fn first_generation(config: &RunConfig) -> &'static str {
    match config.settings.genome {
        _ if config.first_genes.is_some() => {
            "Every line is a variation of the pilot that the run began with."
        }
        Genome::Plan => "Every line is a flight plan made at random.",
        Genome::Gains => "Every line is the autopilot, with other settings.",
        Genome::Network => "Every line is a pilot with random genes. None knows how to fly.",
    }
}

/// For the first generation after an edit, or on a new world.
pub fn new_ground(swarm: &Swarm) -> String {
    let since = swarm.source.as_ref().map(|source| source.since);
    let Some(world) = swarm.world.as_ref().filter(|world| since == Some(world.since)) else {
        return "The flight has changed. The pilots carry on from what they know.".to_owned();
    };
    if !world.is_new {
        return format!("No new world has come, so they fly world {}: {}.", grouped(world.id), world.words);
    }
    let news = match &world.new_features[..] {
        [] => String::new(),
        features => format!(" New: {}.", features.join(", ")),
    };
    format!("World {} has evolved: {}.{news}", grouped(world.id), world.words)
}

/// Neither an archive nor a run whose worlds keep changing is meant to land more and more often.
pub fn can_stick(swarm: &Swarm) -> bool {
    swarm.archive.is_none() && swarm.world.as_ref().is_none_or(|world| world.since == 0)
}

pub fn stuck(generations: u64) -> String {
    format!("The run is stuck: {} generations have brought next to nothing.", grouped(generations))
}

impl Lab {
    /// The line over the timeline.
    pub(super) fn narration(&self, swarm: &Swarm) -> Option<String> {
        let (status, generation) = (self.player.status(), swarm.row.generation);
        let since = swarm.source.as_ref().map_or(0, |source| source.since);
        let words = match (generation, status.run.config.settings.optimizer) {
            _ if self.player.awaited.is_some_and(Subject::spans_the_run) || self.picked.is_some() => {
                return None;
            }
            _ if let Some(editing) = &self.editing => editing.tool.hint(),
            _ if let Some((own, age_s)) = swarm.selection.as_ref().zip(self.player.selection_s()) => {
                return Some(selection::words(swarm, own, age_s));
            }
            _ if swarm.is_exposure() => return None,
            (1, _) => first_generation(&status.run.config),
            _ if since > 1 && generation < since + 3 => return Some(new_ground(swarm)),
            (2..=4, OptimizerKind::Ga) => {
                "The least bad become parents. Their children are mixtures, with a few mutations."
            }
            (2..=4, OptimizerKind::MapElites) => {
                "Each cell of the map keeps its best pilot. Children are bred from them all."
            }
            (2..=4, OptimizerKind::Nsga2) => "A pilot is kept unless another beats it on both measures.",
            (2..=4, _) => "Each new generation is drawn from around the least bad of the last.",
            _ if can_stick(swarm)
                && let Some(window) = standing::stuck_for(status.history.rows(), since, generation) =>
            {
                return Some(format!("{} Try other settings, with Tab.", stuck(window)));
            }
            _ if self.player.is_at_end() && swarm.archive.is_some() => {
                "The run is over. Click a pilot in the chart on the left to follow it."
            }
            _ if self.player.is_at_end() && self.player.time_s.is_none() => {
                "The run is over. Click a ghost to follow it, try the long exposure, or export a poster."
            }
            _ => return None,
        };
        Some(words.to_owned())
    }
}
