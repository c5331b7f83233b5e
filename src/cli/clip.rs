//! `perilune clip`.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Clip;
use super::inputs::Inputs;
use super::pictures::{not_drawable, print_path};
use super::progress::Progress;
use super::{crowd, warn, warn_of_unused};
use crate::error::{Result, refuse};
use crate::film;
use crate::film::{Film, FlightFilm, GenerationFilm, Report, RunFilm};
use crate::pictures::Charts;
use crate::run::swarms::{Generation, run_swarm};
use crate::scene::ui::widgets::clock;
use crate::store;
use crate::store::disk::kind::Kind;
use crate::store::exports::film::{Encoders, Encoding, FilmFormat};
use crate::store::exports::picture;
use crate::store::run::Run;
use crate::train::execution::executor::Executor;

/// A film that would be longer than this without being asked to gets a warning.
const LONG_S: f64 = 300.0;

fn encoding(Clip { out, size, fps, .. }: &Clip) -> Result<Encoding> {
    let format = FilmFormat::of(out)?;
    if let Some(extension) = picture::unknown_extension(out).filter(|_| format == FilmFormat::Gif) {
        warn(format_args!(
            "--out ends in .{extension}, but it will hold a GIF: use .gif, .mp4, .webm or FOLDER/"
        ));
    }
    let usual = Encoding::usual(format);
    let encoding = Encoding { fps: fps.unwrap_or(usual.fps), ..usual.sized(size.unwrap_or(usual.size)) };
    if format == FilmFormat::Gif && encoding.fps > Encoding::FASTEST_GIF {
        refuse!(
            "--fps {} is too fast for a GIF: give up to {}, or make an .mp4",
            encoding.fps,
            Encoding::FASTEST_GIF
        );
    }
    if size.is_some_and(|size| size != encoding.size) {
        let [width, height] = encoding.size;
        warn(format_args!("--size is rounded up to {width}x{height}, since an MP4 needs even sides"));
    }
    Ok(encoding)
}

fn run_film(
    folder: &Path,
    generation: Option<Generation>,
    executor: &Executor,
    progress: &Progress,
    report: Report,
) -> Result<Box<dyn Film>> {
    let run = Run::open(folder)?;
    let history = run.history()?.rows().to_vec();
    let Some(generation) = generation else {
        return Ok(Box::new(RunFilm::new(run, history, executor, report)?));
    };
    let told = |share| progress.set(share, "flying its generations again".to_owned());
    let swarm = run_swarm(&run, generation, &history, executor, told)?;
    Ok(match swarm.is_exposure() {
        true => Box::new(RunFilm::of_exposure(run, history, swarm)),
        false => Box::new(GenerationFilm { run, history, swarm }),
    })
}

pub fn clip(arguments: &Clip) -> Result<()> {
    let (sources, look, mut inputs) = (&arguments.sources, &arguments.look, Inputs::default());
    let submissions = crowd::submissions(sources, &mut inputs)?;
    let (source, kind) =
        (&sources[0], if submissions.is_some() { Kind::Flight } else { Kind::of(&sources[0]) });
    let submissions = submissions.filter(|_| crowd::is_crowd(sources));
    let is_one_flight = kind == Kind::Flight && submissions.is_none();
    inputs.add(source);
    inputs.check(&[("--out", Some(&arguments.out))])?;
    if !matches!(kind, Kind::Run | Kind::Flight) {
        return Err(not_drawable(source, "a run or a flight"));
    }
    if kind == Kind::Run && sources.len() > 1 {
        refuse!(
            "{}: does not go with a run: `clip` takes one run, or any number of flights",
            sources[1].display()
        );
    }
    if look.charts == Some(Charts::Only) {
        refuse!("--charts only is for `shot`: a film has them `beside`, or has `none`");
    }
    let encoding = encoding(arguments)?;
    let framing = look.framing(encoding.size, None, Charts::Beside, kind == Kind::Run);
    warn_of_unused(&[
        ("--color-by", framing.color_by.is_some() && is_one_flight, "on a picture without ghosts"),
        ("--generation", arguments.generation.is_some() && kind == Kind::Flight, "except on a run"),
    ]);
    if encoding.format.needs_ffmpeg() {
        Encoders::find()?.check(encoding, is_one_flight)?;
    }
    let executor = Executor::new(None)?;
    let progress = Progress::new(&executor, "starting", None);
    let report = &mut |share, doing| {
        progress.set(share, doing);
        Ok(())
    };
    let film: Box<dyn Film> = match (kind, submissions) {
        (_, Some(submissions)) => {
            Box::new(crowd::view(&crowd::check_aloud(&submissions, &executor, &progress)?, &framing))
        }
        (Kind::Run, _) => run_film(source, arguments.generation, &executor, &progress, report)?,
        _ => Box::new(FlightFilm::new(Arc::new(store::formats::flight::load(source)?))),
    };
    let length_s = arguments.seconds.unwrap_or(film.usual_length());
    if arguments.seconds.is_none() && length_s > LONG_S {
        warn(format_args!("in real time this film lasts {}: --seconds speeds it up", clock(length_s)));
    }
    film::save(&*film, length_s, framing, (&arguments.out, encoding), report)?;
    drop(progress);
    print_path(&arguments.out)
}
