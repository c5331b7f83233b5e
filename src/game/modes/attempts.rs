//! All of a player's attempts at one flight, as a swarm. They are read from the flights that the game has saved.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::replay::Replay;
use crate::error::Result;
use crate::game::flight::rules::Assignment;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::job::Job;
use crate::game::shell::key::Key;
use crate::game::shell::mode::{Context, Mode, Next};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::flight::attempts::{Swarm, Trace, best_of, extent};
use crate::scene::flight::{backing, result};
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::scene::world::terrain;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::scenery::Scenery;
use crate::store::disk::{attempts, home};
use crate::store::formats::flight;
use crate::strokes::{Canvas, TextStyle};
use crate::words::counted;

/// Of more than this, the first, the best and the latest are shown.
const MOST_SHOWN: usize = 200;
/// The attempts set out within the first of these times, and a usual one is flown in the second.
const SETTING_OUT_S: f64 = 4.0;
const FLYING_S: f64 = 5.0;
const TOOLBAR: [(Key, &str); 6] = [
    (Key::ArrowLeft, "earlier"),
    (Key::ArrowRight, "later"),
    (Key::Enter, "replay it"),
    (Key::Space, "fly them again"),
    (Key::KeyH, "hide"),
    (Key::Escape, "back"),
];

/// What goes with a trace.
struct Entry {
    file: PathBuf,
    /// It counts from 1, among all the attempts.
    number: usize,
    words: String,
}

pub struct Attempts {
    title: String,
    setup: Arc<FlightSetup>,
    scenery: Arc<Scenery>,
    /// It gives `None` for a file that cannot be read.
    reading: Option<Job<Option<(Trace, Entry)>>>,
    traces: Vec<Trace>,
    entries: Vec<Entry>,
    unreadable: u64,
    extent: Rect,
    selected: usize,
    age_s: f64,
    interface: bool,
    toolbar: Vec<Rect>,
}

/// A level may have been edited since, under the same name.
fn is_flight_of(setup: &FlightSetup, flight: &Recording) -> bool {
    let (own, other) = (&setup.scenario, &flight.scenario);
    (&own.world, &own.craft, &own.stages, &setup.pods)
        == (&other.world, &other.craft, &other.stages, &flight.pods)
        && flight.log.frames[0].craft.position().distance(setup.first_craft().position()) < 0.01
        && flight.world == setup.world()
}

/// The files to show, each with its number.
fn within_limit(files: Vec<PathBuf>, best: Option<&str>) -> Vec<(usize, PathBuf)> {
    let mut numbered: Vec<_> = (1..).zip(files).collect();
    let is_kept =
        |(number, file): &(usize, PathBuf)| *number == 1 || best.is_some_and(|best| file.ends_with(best));
    numbered.sort_by_key(|each| (is_kept(each), each.0));
    numbered.drain(..numbered.len().saturating_sub(MOST_SHOWN));
    numbered.sort();
    numbered
}

fn words_for(flight: &Recording) -> String {
    let help = if flight.assisted { ", assisted" } else { "" };
    match flight.is_won() {
        true if flight.scenario.is_mission() => format!("finished {}{help}", flight.spending()),
        true => format!("landed {}{help}", flight.spending()),
        false => format!(
            "{} after {:.0} s{help}",
            result::headline(&flight.ending).to_lowercase(),
            flight.duration_s()
        ),
    }
}

fn chart_area(page: Point) -> Rect {
    Rect::new(MARGIN, page.y - 102.0, page.x - 2.0 * MARGIN, 50.0)
}

impl Attempts {
    pub fn open(assignment: &Assignment, context: &Context) -> Self {
        let (setup, seed, folder) = (assignment.setup.clone(), assignment.seed, context.home.flights());
        let best =
            assignment.record.as_ref().and_then(|name| context.scores.records.get(name)?.flight.clone());
        let reading = Job::start(move |channel| {
            // Each free flight gets a fresh seed, even where that changes nothing.
            let sampler = FlightSampler::new((*setup.scenario).clone());
            let seed = sampler.ok().is_none_or(|sampler| sampler.has_other_flights()).then_some(seed);
            let files = within_limit(attempts::find(&folder, &setup.scenario.name, seed), best.as_deref());
            let (count, mut others) = (files.len(), 0);
            for (done, (number, file)) in files.into_iter().enumerate() {
                channel.set_progress(done as f64 / count as f64)?;
                match flight::load(&file) {
                    Ok(flight) if is_flight_of(&setup, &flight) => {
                        let entry = Entry { file, number: number - others, words: words_for(&flight) };
                        channel.send(Ok(Some((Trace::of(&flight), entry))))?
                    }
                    Ok(_) => others += 1,
                    Err(_) => channel.send(Ok(None))?,
                }
            }
            Ok(())
        });
        let scenery = Scenery::of(&assignment.setup);
        Self {
            title: assignment.title.clone(),
            setup: assignment.setup.clone(),
            extent: scenery.extent,
            scenery,
            reading: Some(reading),
            traces: Vec::new(),
            entries: Vec::new(),
            unreadable: 0,
            selected: 0,
            age_s: 0.0,
            interface: true,
            toolbar: Vec::new(),
        }
    }

    fn swarm(&self) -> Option<Swarm<'_>> {
        (self.reading.is_none() && !self.traces.is_empty()).then(|| Swarm {
            traces: &self.traces,
            best: best_of(&self.traces),
            selected: self.selected,
        })
    }

    /// With no attempts there is only the way back.
    fn tools(&self) -> &'static [(Key, &'static str)] {
        &TOOLBAR[if self.swarm().is_some() { 0 } else { TOOLBAR.len() - 1 }..]
    }

    /// How long an attempt has been flying. They set out in order, but for the best, which comes last.
    fn flown_s(&self, index: usize, best: Option<usize>) -> f64 {
        let count = self.traces.len() as f64;
        let place = if best == Some(index) { count } else { index as f64 };
        let pace = self.traces[best.unwrap_or(self.traces.len() - 1)].duration_s().max(FLYING_S) / FLYING_S;
        let since_s = self.age_s - place * (SETTING_OUT_S / count).min(0.4);
        // A straggler is hurried, so that the picture is soon whole.
        since_s * pace.max(self.traces[index].duration_s() / (2.0 * FLYING_S))
    }

    /// The one thing that the screen says, and a line under it.
    fn headline(&self) -> [String; 2] {
        if let Some(job) = &self.reading {
            return ["Reading your flights".to_owned(), format!("{:.0}%", 100.0 * job.progress())];
        }
        let lost = (self.unreadable > 0)
            .then(|| format!(" {} could not be read.", counted(self.unreadable, "file")));
        let lost = lost.unwrap_or_default();
        let Some(last) = self.entries.last() else {
            return [
                "No attempts yet".to_owned(),
                format!("Every flight that you finish here will be shown.{lost}"),
            ];
        };
        let judged_by = self.setup.scenario.judged_by;
        let own = |trace: &Trace| trace.cost.filter(|_| !trace.assisted);
        let first = self.traces.iter().position(|trace| own(trace).is_some());
        let told = |index: usize| {
            format!(
                "{} at attempt {}",
                judged_by.amount(own(&self.traces[index]).unwrap_or_default()),
                self.entries[index].number
            )
        };
        let progress = match first.zip(best_of(&self.traces)) {
            Some((first, best)) if first == best => format!("Your best is {}.", told(best)),
            Some((first, best)) => format!("From {} to {}.", told(first), told(best)),
            None => "None has succeeded unassisted yet.".to_owned(),
        };
        let is_limited = last.number > self.entries.len() + self.unreadable as usize;
        let limit = if is_limited { format!(" {} are shown.", self.entries.len()) } else { String::new() };
        [counted(last.number as u64, "attempt"), format!("{progress}{limit}{lost}")]
    }

    fn draw_heading(&self, canvas: &mut Canvas, theme: &Theme) {
        let [large, line] = self.headline();
        let width = canvas.size().x - 2.0 * MARGIN;
        backing::behind(canvas, backing::WIDE, theme, |canvas| {
            let place = theme.label().shortened(&self.title.to_uppercase(), width);
            canvas.text(point(MARGIN, MARGIN + 4.0), &place, theme.label());
            canvas.text(point(MARGIN - 2.0, MARGIN + 35.0), &large, TextStyle::new(27.0, theme.hero));
            canvas.text(point(MARGIN, MARGIN + 72.0), &line, theme.body());
        });
    }
}

impl Mode for Attempts {
    fn title(&self) -> String {
        format!("{} - {}", self.title, self.headline()[0].to_lowercase())
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let (chart, pointer) = (chart_area(context.page()), context.input.pointer.unwrap_or(Point::NEG_ONE));
        let pointed = self.swarm().filter(|_| self.interface).and_then(|swarm| {
            (0..self.traces.len()).find(|&index| swarm.column(index, chart).contains(pointer))
        });
        let last = self.traces.len().saturating_sub(1);
        match (event, event.nav(), event.pressed()) {
            (_, Some(Nav::Back), _) => return Ok(Next::Pop),
            (.., Some(Key::Space | Key::PadWest)) => self.age_s = 0.0,
            (.., Some(Key::KeyH | Key::PadSelect)) => self.interface ^= true,
            (_, Some(Nav::Left), _) => self.selected = self.selected.saturating_sub(1),
            (_, Some(Nav::Right), _) => self.selected = (self.selected + 1).min(last),
            (_, Some(Nav::Accept), _) if self.swarm().is_some() => {
                return Replay::open(&self.entries[self.selected].file).map(Next::push);
            }
            (Event::Pointer(_), ..) => self.selected = pointed.unwrap_or(self.selected),
            (Event::Press, ..) if self.interface => {
                let button = self.toolbar.iter().position(|area| area.contains(pointer));
                if let Some(key) = button.map(|index| self.tools()[index].0).or(pointed.map(|_| Key::Enter)) {
                    return self.handle(&Event::key(key), context);
                }
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn update(&mut self, elapsed_s: f64, _context: &mut Context) -> Result<()> {
        let Some(job) = &mut self.reading else {
            self.age_s += elapsed_s;
            return Ok(());
        };
        while let Some(update) = job.poll() {
            match update? {
                Some((trace, entry)) => {
                    self.traces.push(trace);
                    self.entries.push(entry);
                }
                None => self.unreadable += 1,
            }
        }
        if job.is_over {
            self.reading = None;
            self.extent = extent(&self.traces, &self.scenery);
            self.selected = best_of(&self.traces).unwrap_or(self.traces.len().saturating_sub(1));
        }
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        let (page, theme) = (canvas.size(), context.theme());
        let area = Rect { min: point(MARGIN, 110.0), max: page - point(MARGIN, 140.0) };
        let camera = Camera::on_extent(&self.scenery, self.extent, area, page);
        match self.swarm() {
            Some(swarm) => {
                let is_still = context.preferences.reduced_motion;
                let time_of = |index| if is_still { f64::MAX } else { self.flown_s(index, swarm.best) };
                swarm.draw(canvas, &self.scenery, &camera, time_of, &theme)
            }
            None => terrain::draw_world(canvas, &self.scenery, &camera, &theme, |_| {}),
        }
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        if !self.interface {
            return;
        }
        let (page, theme) = (canvas.size(), context.theme());
        self.draw_heading(canvas, &theme);
        widgets::scrim(canvas, Rect::new(0.0, page.y - 110.0, page.x, 110.0), point(0.0, -40.0), 0.8, &theme);
        if let Some(swarm) = self.swarm() {
            swarm.draw_chart(canvas, chart_area(page), &theme);
            let Entry { file, number, words } = &self.entries[self.selected];
            let (_, when) =
                home::unstamped(&file.file_stem().unwrap_or_default().to_string_lossy(), TimeZone::system());
            let best = if swarm.best == Some(self.selected) { ", your best" } else { "" };
            let line = format!("Attempt {number}, {when}: {words}{best}.");
            canvas.text(
                point(page.x / 2.0, page.y - 118.0),
                &line,
                TextStyle::new(10.5, theme.text).centred(),
            );
        }
        self.toolbar = widgets::toolbar(canvas, &self.keys(context), context.input.pointer, &theme);
    }

    fn is_moving(&self, _context: &Context) -> bool {
        self.reading.is_some() || (!self.traces.is_empty() && self.age_s < SETTING_OUT_S + 2.0 * FLYING_S)
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        self.tools().iter().map(|&(key, label)| Button::new(context.input.key_name(key), label)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_the_first_and_the_best_stay_with_the_latest() {
        let files = (1..=250).map(|number| PathBuf::from(format!("flights/{number}.flight"))).collect();
        let numbers = within_limit(files, Some("17.flight")).into_iter().map(|(number, _)| number);
        assert!(numbers.eq([1, 17].into_iter().chain(53..=250)));
    }
}
