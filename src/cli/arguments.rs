//! The command line. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Parser, Subcommand, value_parser};

use super::bench::BenchScene;
use super::training_flags::Training;
use super::values::{choice, degrees, generation, moment, positive, size, view};
use crate::math::geometry::Rect;
use crate::pictures::Charts;
use crate::render::Quality;
use crate::run::analysis::curves::{Against, Curve};
use crate::run::swarms::Generation;
use crate::run::sweep::Varied;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::ThemeName;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::config::settings::Preset;
use crate::train::evaluation::{USUAL_EPISODES, UnseenFlights};
use crate::train::execution::executor::MAX_THREADS;
use crate::train::ghosts::MAX_GHOSTS;

/// A lunar lander to fly, to evolve pilots for, and to photograph.
///
/// SCENARIO is a built-in name, a scenario .toml, or an elevation profile (.csv, .tsv, .txt).
/// PILOT is a pilot file, a run's folder, RUN#ID for one of the many that a run keeps, `champion`, `explorer`, `fighter`, `specialist` or `autopilot`.
/// An output called `-` goes to stdout.
#[derive(Parser)]
#[command(name = "perilune", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: Window,
}

#[derive(Subcommand)]
pub enum Command {
    /// Go straight into a flight, or race a recorded one
    Play(Play),
    /// Watch a population evolve, or go back through a saved run
    Watch(Watch),
    /// Draw a level
    Edit {
        /// A scenario on flat ground to start from, or the name of a new .toml
        scenario: Option<PathBuf>,
        #[command(flatten)]
        window: Window,
    },
    /// Show a recorded flight
    Replay {
        flight: PathBuf,
        #[command(flatten)]
        window: Window,
    },
    /// Evolve a pilot, and save the run in a folder
    Train(Train),
    /// Fly a pilot on many flights that training never sees
    Eval(Eval),
    /// Fly one flight without a window
    Fly(Fly),
    /// Draw runs, flights or a scenario as a PNG, a JPEG or an SVG, without a window
    Shot(Shot),
    /// Film a run's story, a flight or a crowd of flights, as an MP4, a WebM, a GIF or numbered PNGs
    Clip(Clip),
    /// Train every combination of some flags over several seeds, and compare them
    Sweep(SweepArguments),
    /// Rank runs, sweeps and pilots on the same unseen flights, and chart how fast they learned; or check and rank recorded flights
    Compare(Compare),
    /// Write a generation's genomes, parents, results and paths as CSV
    Export(Export),
    /// Print a scenario's ground as CSV
    Terrain {
        /// A built-in, a scenario file or an elevation profile
        scenario: PathBuf,
        #[command(flatten)]
        seed: Seed,
    },
    /// List the built-in scenarios, or print one as TOML
    Scenarios { name: Option<String> },
    /// Measure speed
    #[command(subcommand)]
    Bench(Bench),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Seed {
    /// Chooses the ground, the start and all other chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Threads {
    /// How many threads fly; the results are the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_THREADS as u64).map(|count| count as usize))]
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Copy)]
pub struct Json {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Window {
    /// Fill the screen, as on the first start
    #[arg(long, conflicts_with = "windowed")]
    fullscreen: bool,
    /// Open in a window
    #[arg(long)]
    windowed: bool,
}

impl Window {
    /// `None` leaves it to the player's settings.
    pub fn fullscreen(&self) -> Option<bool> {
        (self.fullscreen || self.windowed).then_some(self.fullscreen)
    }
}

#[derive(Args)]
pub struct Play {
    /// A built-in, a scenario file or an elevation profile; or a flight to race
    #[arg(value_name = "SCENARIO | FLIGHT", default_value = crate::store::scenario::builtin::FOR_PEOPLE)]
    pub scenario: PathBuf,
    /// Let a pilot fly; Tab takes the controls from it
    #[arg(long)]
    pub pilot: Option<PathBuf>,
    /// Chooses the ground and the start [default: drawn afresh, or a plan's own]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub window: Window,
}

#[derive(Args)]
pub struct Watch {
    /// [default: endless; with flags of training, a cave for pilots with no map; scatter with --from, --preset or --genome]
    #[arg(value_name = "SCENARIO | RUN")]
    pub source: Option<PathBuf>,
    /// The folder for the run [default: among the saved runs]
    #[arg(long, value_name = "RUN")]
    pub out: Option<PathBuf>,
    /// Full screen and unattended: it explains itself, and starts again when a run is over
    #[arg(long)]
    pub exhibit: bool,
    #[command(flatten)]
    pub window: Window,
    #[command(flatten)]
    pub training: Training,
}

#[derive(Args)]
pub struct Look {
    /// What the ghosts' colours show [default: outcome; generation for a long exposure, and measures for kept pilots]
    #[arg(long, value_name = "WHAT", alias = "colour-by", value_parser = choice::<ColorBy>())]
    pub color_by: Option<ColorBy>,
    /// `paper` is for print; `projector` has thick lines and large text [default: dark, or paper for a figure]
    #[arg(long, value_name = "NAME", value_parser = choice::<ThemeName>())]
    pub theme: Option<ThemeName>,
    /// For a paper: axes in metres, and no sky or other scenery
    #[arg(long)]
    pub figure: bool,
    /// Of a run: its charts beside the ghosts, or only they [default: none, and beside in a film]
    #[arg(long, value_name = "WHERE", value_parser = choice::<Charts>())]
    pub charts: Option<Charts>,
    /// The part of the world to show, in metres
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = view)]
    pub view: Option<Rect>,
    /// With --view: turn it clockwise round the world's origin, for ground that is not at the top of a body
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, requires = "view", value_parser = degrees)]
    pub roll: Option<f64>,
    /// Leave out text, instruments and charts
    #[arg(long)]
    pub no_ui: bool,
}

#[derive(Args)]
pub struct Shot {
    /// Several flights, or a folder of them, are ranked and drawn on one ground, and several runs side by side
    #[arg(value_name = "RUN | FLIGHT | FOLDER | SCENARIO", required = true)]
    pub sources: Vec<PathBuf>,
    /// A .png, a .jpg or an .svg
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    pub size: [u32; 2],
    /// Of a run; `all` is a long exposure, and `forebears` the champion's line of descent [default: the last]
    #[arg(long, value_name = "G|all|forebears", value_parser = generation)]
    pub generation: Option<Generation>,
    /// Of an endless run: its worlds, from the first to the newest
    #[arg(long, conflicts_with_all = ["time", "view", "roll", "color_by", "charts", "figure"])]
    pub worlds: bool,
    /// The moment to show, in seconds [default: whole flights]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = moment)]
    pub time: Option<f64>,
    #[command(flatten)]
    pub look: Look,
    /// Of a scenario: draw this pilot's flights from many starts, as ghosts
    #[arg(long)]
    pub pilot: Option<PathBuf>,
    /// With --pilot: how many flights [default: 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GHOSTS as u64))]
    pub episodes: Option<u64>,
    /// Of a scenario: chooses the ground and the start [default: 0, or a plan's own flight]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Clip {
    /// Several flights, or a folder of them, fly together
    #[arg(value_name = "RUN | FLIGHT | FOLDER", required = true)]
    pub sources: Vec<PathBuf>,
    /// An .mp4 or a .webm, which need ffmpeg; a .gif; or FOLDER/ for numbered PNGs
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// In pixels [default: 1920x1080, and 960x540 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Speed it up or slow it down to last this long [default: real time, and 30 for a run's story]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = positive)]
    pub seconds: Option<f64>,
    /// Frames a second [default: 30, and 20 for a GIF]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=240))]
    pub fps: Option<u32>,
    /// Of a run: only this generation flying, or only the long exposure or the champion's forebears building up
    #[arg(long, value_name = "G|all|forebears", value_parser = generation)]
    pub generation: Option<Generation>,
    #[command(flatten)]
    pub look: Look,
}

#[derive(Args)]
pub struct SweepArguments {
    /// A built-in, a scenario file or an elevation profile
    pub scenario: PathBuf,
    /// The folder for the runs, results.csv and the chart; the same command goes on where it stopped
    #[arg(long, value_name = "FOLDER")]
    pub out: PathBuf,
    /// A flag of training or a scenario's key, and its values, such as mutation-rate=0.05,0.2 or world.gravity=1,2; in a value, + stands for a comma
    #[arg(long, value_name = "FLAG=A,B,...", allow_hyphen_values = true)]
    pub vary: Vec<Varied>,
    /// How many runs each combination gets, with seeds counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..).map(|count| count as usize))]
    pub seeds: usize,
    /// Train nothing: only begin the runs, and list those that `train --resume` has yet to finish, perhaps on other machines
    #[arg(long)]
    pub prepare: bool,
    #[command(flatten)]
    pub json: Json,
    #[command(flatten)]
    pub training: Training,
}

#[derive(Args)]
pub struct Export {
    pub run: PathBuf,
    /// The folder for genomes.csv, flights.csv and trajectories.csv
    #[arg(long, value_name = "FOLDER")]
    pub out: PathBuf,
    /// From 1 [default: the last]
    #[arg(long, value_name = "G")]
    pub generation: Option<u64>,
}

#[derive(Args)]
pub struct Compare {
    /// A FOLDER holds runs, as a sweep does, or pilots, or flights
    #[arg(value_name = "RUN | PILOT | FLIGHT | FOLDER", required = true)]
    pub sources: Vec<PathBuf>,
    /// Write a row for each run, pilot or flight here
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Chart the landing rate here, or draw the flights, as a .png, a .jpg or an .svg
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Chart the saved pilot on unseen flights, or the population on its training flights [default: held-out]
    #[arg(long, value_parser = choice::<Curve>())]
    pub curve: Option<Curve>,
    /// What the chart runs along [default: steps]
    #[arg(long, value_parser = choice::<Against>())]
    pub against: Option<Against>,
    /// Of the chart [default: 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Of the chart [default: dark]
    #[arg(long, value_name = "NAME", value_parser = choice::<ThemeName>())]
    pub theme: Option<ThemeName>,
    /// Fly the pilots here, or rank only the flights of this [default: the first run's scenario, or scatter; that of most flights]
    #[arg(long)]
    pub scenario: Option<PathBuf>,
    #[command(flatten)]
    pub unseen: Unseen,
    #[command(flatten)]
    pub json: Json,
}

#[derive(Args)]
pub struct BenchRender {
    /// The lab with its ghosts, or a landing with its instruments
    #[arg(long, default_value = "lab", value_parser = choice::<BenchScene>())]
    pub scene: BenchScene,
    /// As in the game's settings: low has no glow, and coarser ghosts
    #[arg(long, default_value = "high", value_parser = choice::<Quality>())]
    pub quality: Quality,
    /// How many pilots of a first generation on `scatter` the lab draws [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GHOSTS as u64))]
    pub ghosts: Option<u64>,
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    pub size: [u32; 2],
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    pub json: Json,
}

#[derive(Args)]
pub struct Train {
    /// A scenario, several to mix evenly, or a run to repeat with its settings and edits
    #[arg(value_name = "SCENARIO", required_unless_present = "resume")]
    pub scenarios: Vec<PathBuf>,
    /// The folder for the run
    #[arg(long, value_name = "RUN")]
    pub out: PathBuf,
    /// Continue the run in that folder, with its own settings
    #[arg(long, conflicts_with = "force")]
    pub resume: bool,
    /// Replace the run in that folder
    #[arg(long)]
    pub force: bool,
    /// Do not draw the ghost picture and the fitness chart
    #[arg(long)]
    pub no_pictures: bool,
    #[command(flatten)]
    pub json: Json,
    #[command(flatten)]
    pub training: Training,
}

#[derive(Args)]
pub struct Unseen {
    /// How many unseen flights [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub episodes: Option<u64>,
    /// Chooses the unseen flights. Without it, a plan or a pilot of an archive flies its own flight [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
}

impl Unseen {
    pub fn flights<'a>(&self, sampler: &'a FlightSampler) -> UnseenFlights<'a> {
        UnseenFlights {
            sampler,
            seed: self.seed.unwrap_or(0),
            episodes: self.episodes.unwrap_or(USUAL_EPISODES),
        }
    }
}

#[derive(Args)]
pub struct Eval {
    /// A built-in, a scenario file or an elevation profile
    pub scenario: PathBuf,
    /// A pilot file, a run's folder, `champion`, `explorer`, `fighter`, `specialist` or `autopilot`
    #[arg(long)]
    pub pilot: PathBuf,
    /// Write a row for each flight here: how it ended, and what was drawn for it
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    #[command(flatten)]
    pub unseen: Unseen,
    #[command(flatten)]
    pub json: Json,
}

#[derive(Args)]
pub struct Fly {
    /// A built-in, a scenario file or an elevation profile
    pub scenario: PathBuf,
    /// A pilot file, a run's folder, `champion`, `explorer`, `fighter`, `specialist` or `autopilot`; with no pilot and no controls it coasts
    #[arg(long, conflicts_with = "controls")]
    pub pilot: Option<PathBuf>,
    /// Commands by time: a column `t` and one for each channel
    #[arg(long, value_name = "CSV")]
    pub controls: Option<PathBuf>,
    /// Write every tick here; it is itself a controls file
    #[arg(long, value_name = "CSV")]
    pub telemetry: Option<PathBuf>,
    /// Save the flight, for `replay`, `shot` and `clip`
    #[arg(long, value_name = "FLIGHT")]
    pub record: Option<PathBuf>,
    /// Fly this flight, from 0, of those that `eval` flies with the same seed
    #[arg(long, value_name = "I")]
    pub episode: Option<u64>,
    /// Chooses the ground, the start and all other chance [default: 0, or the flight that a plan or a pilot of an archive was evolved for]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub json: Json,
}

#[derive(Subcommand)]
pub enum Bench {
    /// Steps a second over whole generations on `scatter`, breeding included
    Sim(BenchSim),
    /// The time to count ghosts, and the time for a frame once they are counted
    Render(BenchRender),
}

#[derive(Args)]
pub struct BenchSim {
    /// Ticks between a pilot's decisions
    #[arg(long, value_name = "TICKS")]
    pub decide_every: Option<u32>,
    /// Genomes in a generation
    #[arg(long, value_name = "N", default_value_t = 1024)]
    pub population: usize,
    /// The network to fly
    #[arg(long, value_parser = choice::<Preset>())]
    pub preset: Option<Preset>,
    /// How long to measure
    #[arg(long, value_name = "S", default_value_t = 2.0, value_parser = positive)]
    pub seconds: f64,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    pub json: Json,
}
