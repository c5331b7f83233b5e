//! A landing measured against evolution: the picture that shows it, and the words that say it.

use super::rivals::Rival;
use super::rules::Assignment;
use crate::error::Result;
use crate::game::opponent;
use crate::game::opponent::Duel;
use crate::scene::flight::result::Report;
use crate::scene::flight::verdict::{NamedLine, Verdict};
use crate::sim::recording::Recording;
use crate::words::{capitalised, counted};

pub const PLAYER: &str = "you";

/// Who is credited with a flight. `machine` is the instruments' note for one that had the controls at the end.
pub fn flier(recording: &Recording, machine: Option<&str>) -> String {
    match machine {
        Some(note) => format!("the {}", note.trim_end_matches(" FLYING").to_lowercase()),
        None if recording.assisted => "this assisted flight".to_owned(),
        None => PLAYER.to_owned(),
    }
}

fn line(rival: &Rival) -> NamedLine {
    NamedLine { name: rival.name.clone(), flight: rival.flight.clone() }
}

pub struct ShownDuel {
    pub duel: Duel,
    pub picture: Verdict,
    /// The picture's clock, which lags behind the duel so that each generation is seen.
    pub age_s: f64,
}

impl ShownDuel {
    pub fn start(own: &Rival, raced: Option<&Rival>, assignment: &Assignment) -> Self {
        Self {
            duel: Duel::start(&assignment.setup, assignment.seed, own.cost()),
            picture: Verdict::new(line(own), raced.map(line)),
            age_s: 0.0,
        }
    }

    /// `age_s` counts from the touchdown. With `at_once`, nothing is seen to move.
    pub fn update(&mut self, age_s: f64, at_once: bool) -> Result<()> {
        self.duel.update(|generation, swarm| self.picture.add(generation, swarm, age_s))?;
        self.picture.winner = self.duel.winner.as_ref().map(line);
        self.age_s = if at_once { f64::MAX } else { age_s };
        Ok(())
    }

    pub fn is_moving(&self) -> bool {
        !self.duel.is_over() || self.age_s < self.picture.end_s()
    }

    /// The large result as it stands at an age, after the words that lead up to it.
    fn words(&self, flier: &str, age_s: f64) -> [String; 2] {
        let beaten = self.duel.beaten.min(self.picture.generations_by(age_s));
        let count = counted(beaten, "generation");
        let subject = capitalised(flier);
        let is_open = !self.duel.is_over() || age_s < self.picture.decided_s();
        match &self.duel.winner {
            _ if is_open && beaten == 0 => ["Now evolution tries it", "Can it do better?"].map(str::to_owned),
            _ if is_open => [format!("So far {flier} beat"), count],
            None => [format!("Evolution gave up. {subject} beat all"), count],
            Some(_) if beaten == 0 => {
                [format!("Random genes won. {subject} beat"), "no generation".to_owned()]
            }
            Some(_) if beaten == 1 => [format!("{subject} beat the first"), "generation".to_owned()],
            Some(_) => [format!("{subject} beat the first"), count],
        }
    }

    pub fn write(&self, report: &mut Report) {
        let NamedLine { name, flight } = &self.picture.own;
        [report.lead, report.large] = self.words(name, self.age_s);
        report.footnote = opponent::rules(&flight.scenario, name);
        report.footnote.extend(self.duel.map_words.map(|words| format!(" They are {words}.")));
    }

    /// The picture and the words for a card, which is read by someone else. There are none until a generation has flown.
    pub fn for_card(&self) -> Option<(Verdict, [String; 2])> {
        let name = &self.picture.own.name;
        let [subject, legend] = if name == PLAYER { ["I", "my flight"] } else { [name.as_str(); 2] };
        let mut picture = self.picture.clone();
        picture.own.name = legend.to_owned();
        (self.duel.beaten > 0 || self.duel.is_over()).then(|| (picture, self.words(subject, f64::MAX)))
    }
}
