//! A recorded flight, shown again. Nothing is simulated.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::challenge::Challenge;
use super::photo::{PhotoMode, Subject};
use crate::error::Result;
use crate::film::{Film, FlightFilm};
use crate::game::flight::practice::Practice;
use crate::game::flight::rivals::Rival;
use crate::game::flight::rules::FlightRules;
use crate::game::flight::{Flight, debrief, practice};
use crate::game::shell::chase::Chase;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::key::Key;
use crate::game::shell::menu::{Item, Menu, Step};
use crate::game::shell::mode::{Context, Description, Mode, Next};
use crate::game::shell::{cards, filming};
use crate::game::sound::{Mix, cues_between, sound_of};
use crate::math::geometry::{Point, Rect, point};
use crate::pictures::Framing;
use crate::pictures::card::Card;
use crate::pictures::flights::{flight_notes, flight_title};
use crate::scene::flight;
use crate::scene::flight::Aids;
use crate::scene::flight::hud::Cockpit;
use crate::scene::flight::result;
use crate::scene::flight::{backing, hud};
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::scenery::Scenery;
use crate::strokes::Canvas;

const SPEEDS: [f64; 11] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 30.0, 100.0, 300.0, 1000.0];
const AFTERMATH_S: f64 = 4.0;
const SKIP_S: f64 = 1.0;

pub struct Replay {
    recording: Arc<Recording>,
    file: Option<PathBuf>,
    scenery: Arc<Scenery>,
    time_s: f64,
    speed: f64,
    paused: bool,
    scrubbing: bool,
    all_readouts: bool,
    /// The setup of a practice flight. Such a flight has no score, so it would not pass the check of a challenge.
    practice: Option<Arc<FlightSetup>>,
    chase: Chase,
    menu: Option<Menu>,
    toolbar: Vec<Rect>,
}

/// The key that each button presses, and its label.
const TOOLBAR: [(Key, &str); 13] = [
    (Key::Space, "pause"),
    (Key::ArrowLeft, "back"),
    (Key::ArrowRight, "on"),
    (Key::ArrowDown, "slower"),
    (Key::ArrowUp, "faster"),
    (Key::KeyR, "from the start"),
    (Key::KeyV, "arrows"),
    (Key::KeyG, "race it"),
    (Key::KeyY, "fly on"),
    (Key::KeyK, "card"),
    (Key::KeyO, "photo"),
    (filming::KEY, "film"),
    (Key::Escape, "menu"),
];

fn menu_items() -> Vec<Item<Next>> {
    vec![
        Item::new(Next::Stay, "Resume", "").showing("Esc"),
        Item::new(Next::Pop, "Leave this replay", ""),
        Item::new(Next::Quit, "Quit", ""),
    ]
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(Arc::new(crate::store::formats::flight::load(path)?), Some(path.to_owned())))
    }

    pub fn new(recording: Arc<Recording>, file: Option<PathBuf>) -> Self {
        let scenery = recording.scenery();
        let chase = Chase::new(&recording.moment(&scenery, 0.0));
        Self {
            recording,
            file,
            scenery,
            time_s: 0.0,
            speed: 1.0,
            paused: false,
            scrubbing: false,
            all_readouts: false,
            practice: None,
            chase,
            menu: None,
            toolbar: Vec::new(),
        }
    }

    pub fn of_practice(self, practice: Option<Arc<FlightSetup>>) -> Self {
        Self { practice, ..self }
    }

    fn challenge(&self) -> Result<Challenge> {
        Challenge::new(&self.recording).map_err(|error| error.at("This flight"))
    }

    /// The flight is checked first, as a challenge is, since its commands have to lead to this moment.
    fn fly_on(&mut self, context: &Context) -> Result<Next> {
        let setup = match &self.practice {
            Some(setup) => setup.clone(),
            None => self.challenge()?.assignment()?.setup,
        };
        let original = Rival { name: "replay".to_owned(), flight: self.recording.clone(), contest: None };
        self.paused = true;
        Ok(Next::push(Flight::new(Practice::from_moment(setup, original, self.time_s), context)?))
    }

    fn length_s(&self) -> f64 {
        self.recording.duration_s() + AFTERMATH_S
    }

    fn is_playing(&self) -> bool {
        !self.paused && !self.scrubbing && self.menu.is_none() && self.time_s < self.length_s()
    }

    fn seek(&mut self, time_s: f64) {
        self.time_s = time_s.clamp(0.0, self.length_s());
        self.chase.cut_to(&self.recording.moment(&self.scenery, self.time_s));
    }

    fn scrub(&mut self, pointer: Point, track: Rect) {
        self.scrubbing = true;
        self.seek(self.length_s() * (pointer.x - track.min.x) / track.size().x);
    }
}

impl Mode for Replay {
    fn title(&self) -> String {
        format!(
            "replay of {} - {}",
            self.recording.scenario.name,
            if self.is_playing() { "playing" } else { "paused" }
        )
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if event.nav() == Some(Nav::Back) {
            self.menu = self.menu.is_none().then(Menu::default);
        } else if let Some(menu) = &mut self.menu {
            let chosen = menu.handle(event, menu_items(), context).map(|(next, _)| next);
            self.menu.take_if(|_| chosen.is_some());
            return Ok(chosen.unwrap_or(Next::Stay));
        }
        self.chase.handle(event, &self.recording.moment(&self.scenery, self.time_s), context);
        let (track, pointer) =
            (widgets::timeline_area(context.page()), context.input.pointer.unwrap_or(Point::NEG_ONE));
        match (event, event.nav(), event.pressed()) {
            (_, Some(Nav::Accept), _) if self.time_s >= self.length_s() => self.seek(0.0),
            (_, Some(Nav::Accept), _) => self.paused ^= true,
            (_, Some(Nav::Left), _) => self.seek(self.time_s - SKIP_S * self.speed),
            (_, Some(Nav::Right), _) => self.seek(self.time_s + SKIP_S * self.speed),
            (_, Some(Nav::Down), _) | (.., Some(Key::Comma)) => {
                self.speed = Step::Less.climb(self.speed, &SPEEDS)
            }
            (_, Some(Nav::Up), _) | (.., Some(Key::Period)) => {
                // No faster than would show it all in a few seconds.
                let useful = SPEEDS.partition_point(|&speed| speed <= (self.length_s() / 3.0).max(8.0));
                self.speed = Step::More.climb(self.speed, &SPEEDS[..useful])
            }
            (.., Some(Key::KeyR | Key::Home | Key::PadSelect)) => self.seek(0.0),
            (.., Some(Key::KeyG | Key::PadNorth)) if self.practice.is_some() => {
                context.tell("Practice cannot be raced.")
            }
            (.., Some(Key::KeyG | Key::PadNorth)) => {
                return Ok(Next::push(Flight::new(self.challenge()?, context)?));
            }
            (.., Some(Key::KeyK)) if self.practice.is_some() => context.tell(practice::NO_CARD),
            (.., Some(Key::KeyY | Key::PadWest)) => return self.fly_on(context),
            (.., Some(filming::KEY)) => {
                let film = FlightFilm::new(self.recording.clone());
                let length_s = Some(film.usual_length() / self.speed);
                let framing = Framing { theme: context.theme_name(), ..Framing::default() };
                let title = format!("{} film", flight_title(&self.recording, None));
                filming::toggle(context, title, framing, length_s, Box::new(|_| Ok(Box::new(film))));
            }
            (.., Some(Key::KeyK)) => {
                let Self { recording, scenery, .. } = &*self;
                let title = &recording.scenario.name;
                cards::keep(&Card { title, recording, scenery, medal: None, verdict: None }, context)?
            }
            (.., Some(Key::KeyO | Key::PadLeftThumb)) => {
                self.interrupt();
                let subject = Subject::new(self.recording.clone(), self.file.clone());
                return Ok(Next::push(PhotoMode::new(subject, self.time_s, self.chase.camera, context)));
            }
            (.., Some(Key::KeyI)) => self.all_readouts ^= true,
            (.., Some(Key::End)) => self.seek(self.recording.duration_s()),
            (.., Some(Key::KeyV)) => context.preferences.change(|preferences| preferences.arrows ^= true)?,
            (Event::Press, ..) if track.contains(pointer) => self.scrub(pointer, track),
            (Event::Pointer(_), ..) if self.scrubbing => self.scrub(pointer, track),
            (Event::Release, ..) => self.scrubbing = false,
            (Event::Press, ..) => {
                if let Some(index) = self.toolbar.iter().position(|area| area.contains(pointer)) {
                    return self.handle(&Event::key(TOOLBAR[index].0), context);
                }
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        let was_s = self.time_s;
        if self.is_playing() {
            self.time_s = (was_s + elapsed_s * self.speed).min(self.length_s());
            context.cues.extend(cues_between(
                &self.recording.scenario,
                &self.recording.log,
                [was_s, self.time_s],
            ));
        }
        let moment = self.recording.moment(&self.scenery, self.time_s);
        self.chase.follow(&moment, [elapsed_s, self.time_s - was_s], 0.0, context);
        context.input.forget_taps();
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        let aids = Aids {
            arrows: context.preferences.arrows,
            shake: !context.preferences.reduced_motion,
            ..Aids::default()
        };
        flight::draw(
            canvas,
            &self.recording.moment(&self.scenery, self.time_s),
            &self.chase.camera,
            &aids,
            &context.theme(),
            |_| {},
        );
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        if let Some(menu) = &mut self.menu {
            return menu.draw(
                canvas,
                ["PAUSED", &self.recording.scenario.name],
                menu_items(),
                false,
                context,
            );
        }
        let (moment, theme) = (self.recording.moment(&self.scenery, self.time_s), context.theme());
        let has_ended = self.recording.has_ended_by(self.time_s);
        let notes = [format!("REPLAY ×{}", self.speed)]
            .into_iter()
            .chain(
                self.recording
                    .assisted
                    .then(|| if self.practice.is_some() { "PRACTICE" } else { "ASSISTED" }.to_owned()),
            )
            .collect();
        hud::draw(
            canvas,
            &moment,
            &Cockpit { notes, carries_on: !has_ended, all_readouts: self.all_readouts, ..Cockpit::default() },
            &self.chase.camera,
            &theme,
        );
        if has_ended {
            backing::behind(canvas, backing::WIDE, &theme, |canvas| {
                result::summary(canvas, point(canvas.size().x - 28.0, 40.0), &self.recording, &theme);
                if self.practice.is_some() {
                    canvas.text(
                        point(canvas.size().x - 28.0, 114.0),
                        "PRACTICE",
                        theme.label().colored(theme.text).right(),
                    );
                }
            });
        }
        let page = canvas.size();
        widgets::scrim(canvas, Rect::new(0.0, page.y - 56.0, page.x, 56.0), point(0.0, -36.0), 0.8, &theme);
        let legs = self.recording.log.timeline.legs.iter();
        let endings: Vec<_> = legs
            .map(|(ending, _)| (ending.craft.time_s() / self.length_s(), theme.outcome(ending.outcome)))
            .collect();
        widgets::timeline(
            canvas,
            self.time_s / self.length_s(),
            self.time_s / self.length_s(),
            &endings,
            &theme,
        );
        let buttons = TOOLBAR.map(|(key, label)| {
            Button::new(context.input.key_name(key), label).lit(key == Key::Space && self.paused)
        });
        self.toolbar = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme);
    }

    fn is_moving(&self, _context: &Context) -> bool {
        self.is_playing() || self.chase.is_zooming()
    }

    fn interrupt(&mut self) {
        (self.paused, self.scrubbing) = (true, false);
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        TOOLBAR
            .iter()
            .map(|&(key, label)| Button::new(context.input.key_name(key), label))
            .chain([
                Button::new("Drag", "scrub along the timeline"),
                Button::new("+ -, wheel", "zoom"),
                Button::new(context.input.key_name(Key::KeyI), "every readout of an orbit"),
            ])
            .collect()
    }

    fn sound(&self) -> Mix {
        if self.is_playing() {
            sound_of(&self.recording.moment(&self.scenery, self.time_s))
        } else {
            Mix::default()
        }
    }

    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        let framing = context.framing(&self.chase.camera, size, self.time_s);
        let (file, recording, folder) =
            (self.file.clone(), self.recording.clone(), context.home.photographed_flights());
        Box::new(move || {
            Ok(flight_notes(
                &file.map_or_else(|| debrief::save(&folder, &recording), Ok)?,
                &recording,
                &framing,
            ))
        })
    }
}
