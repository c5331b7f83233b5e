//! Flight files. They hold everything that happened, so showing one never needs the physics.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files;
use crate::error::{Error, Result, refuse};
use crate::scenario::Scenario;
use crate::sim::commands::Channel;
use crate::sim::ground::{Ground, Pad};
use crate::sim::outcome::{Ending, Outcome, Score};
use crate::sim::recording::{Frame, Recording};
use crate::sim::tick::Craft;

const FORMAT: u32 = 1;
pub const EXTENSION: &str = "flight";
const MAX_MAGNITUDE: f64 = 1e15;

type Column = (&'static str, fn(&mut Craft<f64>) -> &mut f64);
const STATE: [Column; 12] = [
    ("tick", |craft| &mut craft.ticks),
    ("x", |craft| &mut craft.x),
    ("y", |craft| &mut craft.y),
    ("vx", |craft| &mut craft.vx),
    ("vy", |craft| &mut craft.vy),
    ("angle", |craft| &mut craft.angle),
    ("spin", |craft| &mut craft.spin),
    ("fuel_used", |craft| &mut craft.fuel_used),
    ("valve", |craft| &mut craft.valve),
    ("thrust", |craft| &mut craft.thrust),
    ("torque", |craft| &mut craft.torque),
    ("shove", |craft| &mut craft.shove),
];

#[derive(Serialize, Deserialize)]
struct FlightFile {
    format: u32,
    seed: u64,
    assisted: bool,
    scenario: Scenario,
    ground: StoredGround,
    /// The end of each leg, in order.
    events: Vec<Event>,
    /// The craft's is the first.
    tracks: Vec<Track>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct StoredGround {
    points: Vec<[f64; 2]>,
    /// x, y, width and multiplier.
    pads: Vec<[f64; 4]>,
}

#[derive(Serialize, Deserialize)]
struct Event {
    tick: f64,
    outcome: String,
    cause: Option<String>,
    distance: f64,
    /// The base, fuel, speed and precision parts, then their multiplier.
    score: [f64; 5],
}

/// A row for the start of each tick, and a last one for the instant that it ended.
#[derive(Serialize, Deserialize)]
struct Track {
    name: String,
    columns: Vec<String>,
    rows: Vec<Vec<f64>>,
}

impl StoredGround {
    pub(super) fn of(ground: &Ground) -> Self {
        let pads =
            ground.pads().iter().map(|pad| [pad.centre.x, pad.centre.y, pad.width, pad.multiplier]).collect();
        Self { points: ground.points().iter().map(|at| at.to_array()).collect(), pads }
    }

    pub(super) fn restore(self) -> Result<Ground> {
        let mut numbers = self.points.iter().flatten().chain(self.pads.iter().flatten());
        if self.points.len() < 2 || self.pads.is_empty() || !numbers.all(|value| value.abs() < MAX_MAGNITUDE)
        {
            refuse!("its ground is damaged");
        }
        let pads = self.pads.into_iter().map(|[x, y, width, multiplier]| Pad {
            centre: [x, y].into(),
            width,
            multiplier,
        });
        Ok(Ground::new(self.points.into_iter().map(Into::into).collect(), pads.collect()))
    }
}

pub fn write(out: &mut dyn Write, recording: &Recording) -> io::Result<()> {
    let Recording { scenario, ending, score, .. } = recording;
    let channels = Channel::used_by(scenario.craft.handling);
    let last = Frame { craft: ending.craft, commands: Default::default() };
    let row = |&Frame { mut craft, commands }: &Frame| {
        let state = STATE.map(|(_, field)| *field(&mut craft));
        state.into_iter().chain(channels.iter().map(|&channel| commands.channel(channel).into())).collect()
    };
    let names = STATE.iter().map(|(name, _)| *name).chain(channels.iter().map(|channel| channel.name()));
    let file = FlightFile {
        format: FORMAT,
        seed: recording.seed,
        assisted: recording.assisted,
        scenario: Scenario::clone(scenario),
        ground: StoredGround::of(&recording.ground),
        events: vec![Event {
            tick: ending.craft.ticks,
            outcome: ending.outcome.name().to_owned(),
            cause: ending.outcome.cause().map(|cause| cause.name().to_owned()),
            distance: ending.distance,
            score: [score.base, score.fuel, score.speed, score.precision, score.multiplier],
        }],
        tracks: vec![Track {
            name: "craft".to_owned(),
            columns: names.map(str::to_owned).collect(),
            rows: recording.frames.iter().chain([&last]).map(row).collect(),
        }],
    };
    serde_json::to_writer(&mut *out, &file)?;
    writeln!(out)
}

pub fn save(path: &Path, recording: &Recording) -> Result<()> {
    files::save(path, |out| write(out, recording))
}

pub fn load(path: &Path) -> Result<Recording> {
    restore(files::stream_json(path, "flight", FORMAT)?).map_err(|error| error.at(path.display()))
}

fn restore(file: FlightFile) -> Result<Recording> {
    file.scenario.check()?;
    let (Some(Track { columns, rows, .. }), Some(event)) =
        (file.tracks.into_iter().next(), file.events.last())
    else {
        refuse!("holds no flight: its track or its ending is missing");
    };
    let place = |name: &str| columns.iter().position(|column| column == name);
    let (state, channels) =
        (STATE.map(|(name, _)| place(name)), Channel::ALL.map(|channel| place(channel.name())));
    let mut frames = Vec::with_capacity(rows.len());
    for (index, row) in rows.into_iter().enumerate() {
        let value = |column: Option<usize>| column.and_then(|column| row.get(column)).copied().unwrap_or(0.0);
        let mut frame = Frame { craft: Craft::default(), commands: Default::default() };
        STATE.iter().zip(state).for_each(|((_, field), column)| *field(&mut frame.craft) = value(column));
        Channel::ALL
            .iter()
            .zip(channels)
            .for_each(|(&channel, column)| *frame.commands.channel_mut(channel) = value(column) as f32);
        let on_time = (index as f64 - 1.0..=index as f64).contains(&frame.craft.ticks);
        if row.len() != columns.len() || !on_time || row.iter().any(|value| value.abs() > MAX_MAGNITUDE) {
            refuse!("row {} of its track is damaged", index + 1);
        }
        frames.push(Frame { craft: frame.craft.turned_to(frame.craft.angle), ..frame });
    }
    let last =
        frames.pop().filter(|_| !frames.is_empty()).ok_or_else(|| Error::input("its track is empty"))?;
    let Some(outcome) = Outcome::named(&event.outcome, event.cause.as_deref()) else {
        refuse!("its outcome `{}` is not one that this version knows", event.outcome);
    };
    let [base, fuel, speed, precision, multiplier] = event.score;
    let pad_multiplier = if outcome == Outcome::Landed { multiplier } else { 1.0 };
    Ok(Recording {
        scenario: Arc::new(file.scenario),
        ground: Arc::new(file.ground.restore()?),
        seed: file.seed,
        frames,
        ending: Ending { outcome, craft: last.craft, distance: event.distance, multiplier: pad_multiplier },
        score: Score { base, fuel, speed, precision, multiplier },
        assisted: file.assisted,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pilot::Pilot;
    use crate::store::scenario::builtin;

    #[test]
    fn a_flight_reads_back_as_it_was_flown_and_a_cut_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("one.flight");
        for name in ["needle", "last-resort"] {
            let flown = Pilot::autopilot().fly(&Arc::new(builtin(name).unwrap().showcase(5).unwrap()), 5);
            save(&path, &flown).unwrap();
            let read = load(&path).unwrap();
            assert_eq!(
                (&read.scenario, &read.ground, read.score, read.ending),
                (&flown.scenario, &flown.ground, flown.score, flown.ending)
            );
            let essence = |frame: &Frame| (Craft { sin: 0.0, cos: 0.0, ..frame.craft }, frame.commands);
            assert!(read.frames.iter().map(essence).eq(flown.frames.iter().map(essence)));
        }
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, &text[..text.rfind("],[").unwrap()]).unwrap();
        assert!(load(&path).unwrap_err().to_string().contains("incomplete"));
    }
}
