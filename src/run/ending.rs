//! When a run ends.

use crate::error::Result;
use crate::store::run::Run;
use crate::train::config::settings::{Genome, Limits};
use crate::train::history::Row;

/// A search that has not landed goes on for up to this many times its usual generations.
const OVERTIME: u64 = 10;

impl Run {
    /// Its limits. A run that has none is as long as it has become.
    pub fn length(&self) -> Result<Limits> {
        Ok(match self.limits == Limits::NONE || self.limits == Limits::default() {
            true => Limits { generations: Some(self.saved_row()?.generation), steps: None },
            false => self.limits,
        })
    }

    /// A way past the guns is found by chance, and sometimes late. So a search for a plan in a battle that has the
    /// usual limits goes on until a generation has a landing.
    pub fn ends_at(&self, row: Row, limits: Limits) -> bool {
        let (settings, scenario) = (&self.config.settings, &self.config.scenario);
        let is_search =
            scenario.has_battle() && settings.genome == Genome::Plan && !settings.optimizer.keeps_archive();
        let goes_on = is_search && row.landed == 0.0 && limits == Limits::usual(settings, scenario);
        let generations = limits.generations.map(|usual| if goes_on { OVERTIME * usual } else { usual });
        Limits { generations, ..limits }.reached(row.generation, row.steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::scenario::builtin;
    use crate::train::config::RunConfig;
    use crate::train::config::settings::Request;

    #[test]
    fn only_a_search_in_a_battle_with_the_usual_limits_goes_on_for_a_landing() {
        let ends = |name: &str, given: Option<u64>, [generations_over, landed]: [f64; 2]| {
            let config = RunConfig::new(&builtin(name).unwrap().scenario, &Request::default()).unwrap();
            let usual = Limits::usual(&config.settings, &config.scenario);
            let limits = Limits { generations: given, steps: None }.or(usual);
            let generation = (limits.generations.unwrap() as f64 + generations_over) as u64;
            let run = Run { folder: Default::default(), config, limits, physics: 0 };
            run.ends_at(Row { generation, landed, ..Row::default() }, limits)
        };
        let rows = [[-1.0, 0.5], [0.0, 0.5], [0.0, 0.0], [70.0, 0.01], [1800.0, 0.0]];
        assert_eq!(rows.map(|row| ends("titan", None, row)), [false, true, false, true, true]);
        assert!(ends("titan", Some(200), [0.0, 0.0]) && ends("scatter", None, [0.0, 0.0]));
    }
}
