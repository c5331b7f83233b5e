//! Flight files. They hold everything that happened, so showing one never needs the physics.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use super::card;
use super::ground::StoredGround;
use crate::error::{Error, Result, refuse};
use crate::scenario::{Scenario, Side};
use crate::sim::craft::commands::Channel;
use crate::sim::craft::tick::{Craft, TICKS_PER_SECOND};
use crate::sim::mission::outcome::{Damage, Ending, Obstacle, Outcome, Score};
use crate::sim::mission::pods::Pod;
use crate::sim::mission::stages;
use crate::sim::recording::timeline::{Event, EventKind, Pose, Role, Timeline, Track};
use crate::sim::recording::{FlightLog, Frame, Recording};
use crate::store::disk::files;
use crate::store::disk::kind;
use crate::store::disk::kind::Kind;

const FORMAT: u32 = 1;
pub const EXTENSION: &str = "flight";
/// Beyond where the densest bodies that a scenario may have can fling anything in the longest flight.
const MAX_MAGNITUDE: f64 = 1e40;

type Column<T> = (&'static str, fn(&mut T) -> &mut f64);
const CRAFT: [Column<Craft<f64>>; 13] = [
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
    ("shove", |craft| &mut craft.side_thrust),
    ("refuelled", |craft| &mut craft.refuelled),
];
const POD: [Column<Pod>; 5] = [
    ("x", |pod| &mut pod.at.x),
    ("y", |pod| &mut pod.at.y),
    ("mass", |pod| &mut pod.mass),
    ("rope", |pod| &mut pod.rope),
    ("max_speed", |pod| &mut pod.max_speed),
];

/// A pose has two columns whose meaning depends on its track's role.
fn pose_columns(role: StoredRole) -> Vec<Column<Pose>> {
    let mut columns: Vec<Column<Pose>> = vec![
        ("tick", |pose| &mut pose.ticks),
        ("x", |pose| &mut pose.at.x),
        ("y", |pose| &mut pose.at.y),
        ("vx", |pose| &mut pose.velocity.x),
        ("vy", |pose| &mut pose.velocity.y),
        ("angle", |pose| &mut pose.angle),
    ];
    let [condition, action]: [fn(&mut Pose) -> &mut f64; 2] = match role {
        StoredRole::Pod | StoredRole::Depot | StoredRole::Shelter => {
            [|pose| &mut pose.health, |pose| &mut pose.loaded]
        }
        StoredRole::Walker | StoredRole::Crew => [|pose| &mut pose.footing, |pose| &mut pose.facing],
        StoredRole::Airship => [|pose| &mut pose.health, |pose| &mut pose.drive],
        StoredRole::Launcher => [|pose| &mut pose.loaded, |pose| &mut pose.recoil],
        _ => [|pose| &mut pose.health, |pose| &mut pose.recoil],
    };
    columns.extend([("condition", condition), ("action", action)]);
    columns
}

#[derive(Serialize, Deserialize)]
struct FlightFile<CraftRows = Vec<Vec<f64>>> {
    format: u32,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    episode: Option<u64>,
    assisted: bool,
    scenario: Scenario,
    ground: StoredGround,
    /// The pods as they were drawn, since the scenario may give ranges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pods: Option<Rows>,
    legs: Vec<StoredLeg>,
    events: Vec<StoredEvent>,
    /// Each row comes with the commands, which hold until the next row. The last row is where the flight was left.
    craft: Rows<CraftRows>,
    tracks: Vec<StoredTrack>,
}

#[derive(Serialize, Deserialize)]
struct StoredLeg {
    outcome: String,
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    struck: Option<Obstacle>,
    distance: f64,
    damage: f64,
    foes: f64,
    /// The base, fuel, speed and precision parts, then their multiplier.
    score: [f64; 5],
    /// The craft at the leg's end: a row in the world's frame, and one relative to the ground.
    craft: Rows,
}

#[derive(Serialize, Deserialize)]
struct StoredEvent {
    what: EventKind,
    tick: f64,
    x: f64,
    y: f64,
}

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum StoredRole {
    Body,
    Walker,
    Flag,
    Airship,
    /// The one after the scenario's own is the craft.
    Turret,
    Lock,
    Launcher,
    /// Its `condition` is 1 if it is hostile, and its `action` is the number of its weapon.
    Shot,
    Pod,
    Depot,
    Shelter,
    Crew,
}

#[derive(Serialize, Deserialize)]
struct StoredTrack {
    role: StoredRole,
    index: usize,
    poses: Rows,
}

impl StoredTrack {
    fn of(track: &Track) -> Self {
        let role = match track.role {
            Role::Body => StoredRole::Body,
            Role::Walker => StoredRole::Walker,
            Role::Flag => StoredRole::Flag,
            Role::Airship => StoredRole::Airship,
            Role::Turret | Role::ArmedCraft => StoredRole::Turret,
            Role::Lock => StoredRole::Lock,
            Role::Launcher => StoredRole::Launcher,
            Role::Shot { .. } => StoredRole::Shot,
            Role::Pod => StoredRole::Pod,
            Role::Depot => StoredRole::Depot,
            Role::Shelter => StoredRole::Shelter,
            Role::Crew => StoredRole::Crew,
        };
        let mut poses = Rows::of(&pose_columns(role), track.poses.iter().copied());
        if let Role::Shot { side, weapon } = track.role {
            let last_two = poses.rows.iter_mut().filter_map(|row| row.last_chunk_mut());
            last_two.for_each(|columns| *columns = [(side == Side::Hostile).into(), weapon as f64]);
        }
        Self { role, index: track.index, poses }
    }

    fn restore(&self, scenario: &Scenario, last_tick: f64) -> Result<Track> {
        let (mut columns, first) =
            (pose_columns(self.role), |name| self.poses.column(name).next().unwrap_or(0.0));
        let role = match self.role {
            StoredRole::Body => Role::Body,
            StoredRole::Walker => Role::Walker,
            StoredRole::Flag => Role::Flag,
            StoredRole::Airship => Role::Airship,
            StoredRole::Turret if self.index == scenario.turret_count() => Role::ArmedCraft,
            StoredRole::Turret => Role::Turret,
            StoredRole::Lock => Role::Lock,
            StoredRole::Launcher => Role::Launcher,
            StoredRole::Pod => Role::Pod,
            StoredRole::Depot => Role::Depot,
            StoredRole::Shelter => Role::Shelter,
            StoredRole::Crew => Role::Crew,
            StoredRole::Shot => {
                columns.truncate(columns.len() - 2);
                let side = if first("condition") > 0.5 { Side::Hostile } else { Side::Own };
                Role::Shot { side, weapon: first("action") as usize }
            }
        };
        Ok(Track { role, index: self.index, poses: self.poses.read(&columns, last_tick)? })
    }
}

/// The rows are in order of `tick`. A column that is absent reads as zero.
#[derive(Serialize, Deserialize)]
struct Rows<List = Vec<Vec<f64>>> {
    columns: Vec<String>,
    rows: List,
}

impl Rows {
    fn of<T>(columns: &[Column<T>], items: impl IntoIterator<Item = T>) -> Self {
        let row = |mut item: T| columns.iter().map(|(_, field)| *field(&mut item)).collect();
        Self {
            columns: columns.iter().map(|(name, _)| (*name).to_owned()).collect(),
            rows: items.into_iter().map(row).collect(),
        }
    }

    fn column(&self, name: &str) -> impl Iterator<Item = f64> {
        let place = self.columns.iter().position(|column| column == name);
        self.rows.iter().map(move |row| place.and_then(|place| row.get(place)).copied().unwrap_or(0.0))
    }

    fn read<T: Default + Clone>(&self, columns: &[Column<T>], last_tick: f64) -> Result<Vec<T>> {
        let mut latest = 0.0;
        for (index, (row, tick)) in self.rows.iter().zip(self.column("tick")).enumerate() {
            let on_time = (std::mem::replace(&mut latest, tick)..=last_tick).contains(&tick);
            if row.len() != self.columns.len()
                || !on_time
                || row.iter().any(|value| value.abs() > MAX_MAGNITUDE)
            {
                refuse!("row {} of a track is damaged", index + 1);
            }
        }
        if self.rows.is_empty() {
            refuse!("one of its tracks is empty");
        }
        let mut items = vec![T::default(); self.rows.len()];
        for (name, field) in columns {
            items.iter_mut().zip(self.column(name)).for_each(|(item, value)| *field(item) = value);
        }
        Ok(items)
    }

    fn crafts(&self, last_tick: f64) -> Result<Vec<Craft<f64>>> {
        Ok(self.read(&CRAFT, last_tick)?.into_iter().map(|craft| craft.turned_to(craft.angle)).collect())
    }
}

/// The craft's `Rows`, each made as it is written, since a long flight has millions.
struct FlownRows<'a>(&'a FlightLog, &'a [Channel]);

impl Serialize for FlownRows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(FlightLog { frames, last, .. }, channels) = *self;
        let row = |Frame { mut craft, commands }| -> Vec<f64> {
            let given = channels.iter().map(|&channel| commands.channel(channel).into());
            CRAFT.iter().map(|(_, field)| *field(&mut craft)).chain(given).collect()
        };
        let left = Frame { craft: *last, commands: Default::default() };
        serializer.collect_seq(frames.iter().copied().chain([left]).map(row))
    }
}

pub fn write(out: &mut dyn Write, recording: &Recording) -> io::Result<()> {
    let Recording { scenario, log: log @ FlightLog { timeline, .. }, .. } = recording;
    let channels = Channel::used_in(scenario);
    let names = CRAFT.iter().map(|(name, _)| *name).chain(channels.iter().map(|channel| channel.name()));
    let craft = Rows { columns: names.map(str::to_owned).collect(), rows: FlownRows(log, &channels) };
    let leg = |(ending, score): &(Ending, Score)| StoredLeg {
        outcome: ending.outcome.name().to_owned(),
        cause: ending.outcome.cause().map(|cause| cause.name().to_owned()),
        struck: ending.struck,
        distance: ending.distance,
        damage: ending.damage.unwrap_or_default().taken,
        foes: ending.damage.unwrap_or_default().foes_left,
        score: [score.base, score.fuel, score.speed, score.precision, score.multiplier],
        craft: Rows::of(&CRAFT, [ending.craft, ending.local]),
    };
    let event = |&Event { what, ticks, at }: &Event| StoredEvent { what, tick: ticks, x: at.x, y: at.y };
    let file = FlightFile {
        format: FORMAT,
        seed: recording.seed,
        episode: recording.episode,
        assisted: recording.assisted,
        scenario: Scenario::clone(scenario),
        ground: StoredGround::of(&recording.world),
        pods: (!recording.pods.is_empty()).then(|| Rows::of(&POD, recording.pods.iter().copied())),
        legs: timeline.legs.iter().map(leg).collect(),
        events: timeline.events.iter().map(event).collect(),
        craft,
        tracks: timeline.tracks.iter().map(StoredTrack::of).collect(),
    };
    serde_json::to_writer(&mut *out, &file)?;
    writeln!(out)
}

pub fn save(path: &Path, recording: &Recording) -> Result<()> {
    files::save(path, |out| write(out, recording))
}

/// The JSON of a flight file, or of the one in a card.
fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    if !card::is_picture(path) {
        return files::stream_json(path, "flight", FORMAT);
    }
    files::parse_json(&card::flight_text(path)?, "flight", FORMAT).map_err(|error| error.at(path.display()))
}

/// It takes a card too.
pub fn load(path: &Path) -> Result<Recording> {
    restore(read(path).map_err(|error| kind::explain(path, Kind::Flight, error))?)
        .map_err(|error| error.at(path.display()))
}

/// How a flight ended and its score, without the work of building its tracks.
pub fn result(path: &Path) -> Result<(Outcome, f64)> {
    #[derive(Deserialize)]
    struct Legs {
        legs: Vec<StoredLeg>,
    }
    let Legs { legs } = read(path)?;
    let result = |leg: &StoredLeg| {
        let [base, fuel, speed, precision, multiplier] = leg.score;
        Some((
            Outcome::named(&leg.outcome, leg.cause.as_deref())?,
            Score { base, fuel, speed, precision, multiplier }.total(),
        ))
    };
    legs.last().and_then(result).ok_or_else(|| Error::input("holds no flight: its ending is missing"))
}

fn restore_leg(
    leg: &StoredLeg,
    scenario: &Scenario,
    timeline: &Timeline,
    last_tick: f64,
) -> Result<(Ending, Score)> {
    let Some(outcome) = Outcome::named(&leg.outcome, leg.cause.as_deref()) else {
        refuse!("its outcome `{}` is not one that this version knows", leg.outcome);
    };
    let [craft, local] = leg.craft.crafts(last_tick)?[..] else { refuse!("the end of a leg is damaged") };
    let [base, fuel, speed, precision, multiplier] = leg.score;
    let pad_multiplier = if outcome == Outcome::Landed { multiplier } else { 1.0 };
    // On flat ground a leg has the stages that are done while the craft stands, too.
    let mut later = timeline.events[timeline.events_until(craft.ticks).len()..].iter();
    let lift_off =
        later.find(|event| event.what == EventKind::LiftOff).map_or(last_tick, |event| event.ticks - 1.0);
    let until = if scenario.bodies.is_some() { craft.ticks.ceil() } else { lift_off };
    let stages_done = [craft.ticks.ceil() - 1.0, until].map(|ticks| timeline.stages_done(ticks));
    let ending = Ending {
        outcome,
        craft,
        local,
        struck: leg.struck,
        distance: leg.distance,
        multiplier: pad_multiplier,
        damage: (scenario.has_battle()).then_some(Damage { taken: leg.damage, foes_left: leg.foes }),
        stages_left: stages::left_of_leg(scenario, stages_done),
        // Only fitness reads it, and that scores no stored flight.
        waypoints_passed: 0,
    };
    Ok((ending, Score { base, fuel, speed, precision, multiplier }))
}

fn restore(file: FlightFile) -> Result<Recording> {
    let FlightFile { seed, episode, assisted, scenario, .. } = file;
    scenario.check()?;
    let last_tick = scenario.world.time_limit * TICKS_PER_SECOND + 1.0;
    let mut frames: Vec<Frame> = file
        .craft
        .crafts(last_tick)?
        .into_iter()
        .map(|craft| Frame { craft, commands: Default::default() })
        .collect();
    for &channel in Channel::ALL {
        let given = file.craft.column(channel.name());
        frames
            .iter_mut()
            .zip(given)
            .for_each(|(frame, value)| *frame.commands.channel_mut(channel) = value as f32);
    }
    let last =
        frames.pop().filter(|_| !frames.is_empty()).ok_or_else(|| Error::input("its track is empty"))?.craft;
    let event = |StoredEvent { what, tick, x, y }| Event::new(what, tick, [x, y].into());
    let mut timeline = Timeline {
        tracks: file.tracks.iter().map(|track| track.restore(&scenario, last_tick)).collect::<Result<_>>()?,
        events: file.events.into_iter().map(event).collect(),
        legs: Vec::new(),
    };
    timeline.legs = file
        .legs
        .iter()
        .map(|leg| restore_leg(leg, &scenario, &timeline, last_tick))
        .collect::<Result<_>>()?;
    let Some(&(ending, score)) = timeline.legs.last() else {
        refuse!("holds no flight: its ending is missing")
    };
    let world = file.ground.restore(&scenario)?;
    let bodies = timeline.tracks.iter().filter(|track| track.role == Role::Body).map(|track| track.index);
    if !bodies.eq(0..world.bodies().len()) {
        refuse!("its tracks do not belong to its scenario");
    }
    Ok(Recording {
        scenario: Arc::new(scenario),
        world,
        pods: file.pods.map_or(Ok(Vec::new()), |pods| pods.read(&POD, last_tick))?,
        seed,
        episode,
        log: FlightLog::restored(frames, last, timeline),
        ending,
        score,
        assisted,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pilot::Pilot;
    use crate::store::scenario::{builtin, parse};

    #[test]
    fn a_flight_among_the_densest_bodies_can_be_opened() {
        let body = |x: f64| format!("[[body]]\nmass = 1e32\nradius = 0.01\nx = {x}\n");
        let text = format!("extends = 'orbit'\nstart = {{ x = 0, y = 500 }}\n{}{}", body(0.0), body(0.001));
        let flown = Pilot::autopilot().fly(&Arc::new(parse("dense", &text).unwrap().showcase(0).unwrap()), 0);
        let folder = tempfile::tempdir().unwrap();
        save(&folder.path().join("one"), &flown).unwrap();
        let tracks = load(&folder.path().join("one")).unwrap().log.timeline.tracks;
        assert!(tracks == flown.log.timeline.tracks && tracks[0].pose_at(1.0).velocity.x > 1e20);
    }

    #[test]
    fn a_flight_reads_back_as_it_was_flown_and_a_cut_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("one.flight");
        for name in ["tiny-moon", "the-helm", "needle", "freight", "last-resort"] {
            let flown = Pilot::autopilot().fly(&Arc::new(builtin(name).unwrap().showcase(5).unwrap()), 5);
            save(&path, &flown).unwrap();
            let read = load(&path).unwrap();
            assert_eq!(
                (&read.scenario, &read.world, &read.pods, read.score, read.ending.speed()),
                (&flown.scenario, &flown.world, &flown.pods, flown.score, flown.ending.speed())
            );
            assert_eq!(
                (&read.log.timeline.tracks, &read.log.timeline.events),
                (&flown.log.timeline.tracks, &flown.log.timeline.events)
            );
            let essence = |frame: &Frame| (Craft { sin: 0.0, cos: 0.0, ..frame.craft }, frame.commands);
            assert!(read.log.frames.iter().map(essence).eq(flown.log.frames.iter().map(essence)));
        }
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, &text[..text.rfind("],[").unwrap()]).unwrap();
        assert!(load(&path).unwrap_err().to_string().contains("incomplete"));
    }
}
