//! The photo mode: time stands still, the camera is free, and its view can be saved as a poster or a film.

mod subject;

pub use subject::Subject;

use crate::choice::Choice;
use crate::error::Result;
use crate::game::flight::debrief;
use crate::game::shell::bindings::Action;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::key::Key;
use crate::game::shell::menu::Step;
use crate::game::shell::mode::{Context, Description, Mode, Next, Photo};
use crate::game::shell::{filming, viewport};
use crate::math::geometry::{Point, Rect, point};
use crate::math::real::normal_degrees;
use crate::pictures::Framing;
use crate::pictures::flights::{flight_notes, flight_title};
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::ui::theme::ThemeName;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::sound::Cue;
use crate::strokes::Canvas;

const TURN_DEGREES_PER_S: f64 = 40.0;
/// A poster has the window's shape, and one of these as its longer side.
const POSTER_SIDES: [u32; 3] = [1_920, 3_840, 7_680];
/// The keys that act for as long as they are held, in pairs that work against each other.
const ACROSS: [&[Key]; 2] = [&[Key::KeyA, Key::ArrowLeft], &[Key::KeyD, Key::ArrowRight]];
const UP: [&[Key]; 2] = [&[Key::KeyS, Key::ArrowDown], &[Key::KeyW, Key::ArrowUp]];
const TURN: [&[Key]; 2] = [&[Key::KeyQ, Key::PadLeft], &[Key::KeyE, Key::PadRight]];
const TIME: [&[Key]; 2] = [&[Key::Comma, Key::PadDown], &[Key::Period, Key::PadUp]];

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Reset,
    WholePath,
    Theme,
    Hide,
    Size,
    Poster,
    Film,
    Back,
}

/// In the order of the toolbar, with a key and a gamepad's button each.
const COMMANDS: [(Command, Key, Option<Key>); 8] = [
    (Command::Reset, Key::KeyR, Some(Key::PadSelect)),
    (Command::WholePath, Key::KeyL, Some(Key::PadLeftThumb)),
    (Command::Theme, Key::KeyT, Some(Key::PadNorth)),
    (Command::Hide, Key::KeyH, Some(Key::PadWest)),
    (Command::Size, Key::KeyZ, None),
    (Command::Poster, Key::KeyP, Some(Key::PadSouth)),
    (Command::Film, filming::KEY, Some(Key::PadRightThumb)),
    (Command::Back, Key::Escape, None),
];

pub struct PhotoMode {
    subject: Subject,
    time_s: f64,
    shows_whole_path: bool,
    camera: Camera,
    first_camera: Camera,
    theme: ThemeName,
    shows_interface: bool,
    poster_side: u32,
    /// The point of the world that the pointer is dragging.
    held: Option<Point>,
    is_scrubbing: bool,
    is_steered: bool,
    /// The buttons of `COMMANDS`, as last drawn.
    toolbar: Vec<Rect>,
}

impl PhotoMode {
    pub fn new(subject: Subject, time_s: f64, camera: Camera, context: &Context) -> Self {
        Self {
            time_s: time_s.min(subject.length_s()),
            subject,
            shows_whole_path: false,
            camera,
            first_camera: camera,
            theme: context.theme_name(),
            shows_interface: true,
            poster_side: POSTER_SIDES[1],
            held: None,
            is_scrubbing: false,
            is_steered: false,
            toolbar: Vec::new(),
        }
    }

    fn shown_time(&self) -> Option<f64> {
        (!self.shows_whole_path).then_some(self.time_s)
    }

    fn seek(&mut self, time_s: f64) {
        (self.time_s, self.shows_whole_path) = (time_s.clamp(0.0, self.subject.length_s()), false);
    }

    fn poster_size(&self, context: &Context) -> [u32; 2] {
        let page = context.page();
        (page * f64::from(self.poster_side) / page.max_element()).round().max(Point::ONE).as_uvec2().into()
    }

    fn framing(&self, size: [u32; 2], context: &Context) -> Framing {
        let usual = context.framing(&self.camera, size, self.time_s);
        Framing { time_s: self.shown_time(), interface: self.shows_interface, theme: self.theme, ..usual }
    }

    /// `kind` ends the picture's title. A flight that has no file yet gets one, so that it can be drawn again.
    fn description(&self, framing: Framing, kind: &'static str, context: &Context) -> Description {
        let Subject { recording, file, .. } = self.subject.clone();
        let (title, folder) = (self.picture_title(kind), context.home.photographed_flights());
        Box::new(move || {
            let file = file.map_or_else(|| debrief::save(&folder, &recording), Ok)?;
            let mut notes = flight_notes(&file, &recording, &framing);
            notes.retain(|(keyword, _)| *keyword != "Title");
            notes.insert(0, ("Title", title));
            Ok(notes)
        })
    }

    fn picture_title(&self, kind: &str) -> String {
        format!("{} {kind}", flight_title(&self.subject.recording, self.shown_time()))
    }

    fn obey(&mut self, command: Command, context: &mut Context) -> Result<Next> {
        match command {
            Command::Reset => self.camera = self.first_camera,
            Command::WholePath if self.subject.flown_s.is_some() => {
                context.tell("The whole path can be shown once the flight is over.")
            }
            Command::WholePath => {
                self.shows_whole_path ^= true;
                if self.shows_whole_path {
                    let (Subject { recording, scenery, .. }, page) = (&self.subject, context.page());
                    let area = Rect { min: page * point(0.06, 0.1), max: page * point(0.94, 0.84) };
                    self.camera = Camera::on_extent(scenery, flight::extent(recording, scenery), area, page);
                }
            }
            Command::Theme => self.theme = Step::More.cycle(self.theme),
            Command::Hide => self.shows_interface ^= true,
            Command::Size => self.poster_side = Step::Accept.climb(self.poster_side, &POSTER_SIDES),
            Command::Poster => {
                let framing @ Framing { size, .. } = self.framing(self.poster_size(context), context);
                let list = self.subject.picture(self.shown_time(), &self.camera, &framing);
                let description = self.description(framing, "poster", context);
                context.photos.push(Photo { list, size, description });
                context.cues.push(Cue::Shutter);
                context.tell(format!("Drawing a poster of {} × {}…", size[0], size[1]));
            }
            Command::Film if filming::stop(context) => {}
            Command::Film => {
                let film = self.subject.film(self.time_s, self.camera, context.page())?;
                let (title, framing) = (self.picture_title("film"), self.framing(context.pixels, context));
                filming::toggle(context, title, framing, None, Box::new(|_| Ok(Box::new(film))));
            }
            Command::Back => return Ok(Next::Pop),
        }
        Ok(Next::Stay)
    }

    fn command_buttons(&self, context: &Context) -> Vec<Button> {
        let button = |&(command, key, _): &(Command, Key, Option<Key>)| {
            let label = match command {
                Command::Reset => "reset".to_owned(),
                Command::WholePath => "whole path".to_owned(),
                Command::Theme => self.theme.name().to_owned(),
                Command::Hide => "hide".to_owned(),
                Command::Size => self.poster_size(context).map(|side| side.to_string()).join("×"),
                Command::Poster => "poster".to_owned(),
                Command::Film => "film".to_owned(),
                Command::Back => "back".to_owned(),
            };
            Button::new(context.input.key_name(key), label)
                .lit(command == Command::WholePath && self.shows_whole_path)
        };
        COMMANDS.iter().map(button).collect()
    }

    fn press(&mut self, at: Point, context: &mut Context) -> Result<Next> {
        let button = self.toolbar.iter().position(|area| area.contains(at));
        match button.filter(|_| self.shows_interface) {
            Some(index) => return self.obey(COMMANDS[index].0, context),
            None if self.shows_interface && widgets::timeline_area(context.page()).contains(at) => {
                self.is_scrubbing = true
            }
            None => self.held = Some(self.camera.in_world(at, context.page())),
        }
        self.drag(at, context.page());
        Ok(Next::Stay)
    }

    fn drag(&mut self, at: Point, page: Point) {
        if let Some(held) = self.held {
            self.camera = self.camera.holding(held, at, page);
        } else if self.is_scrubbing {
            let track = widgets::timeline_area(page);
            self.seek(self.subject.length_s() * (at.x - track.min.x) / track.size().x);
        }
    }
}

fn key_pair(keys: [&[Key]; 2], context: &Context) -> String {
    keys.map(|keys| context.input.key_name(keys[0])).join(" ")
}

impl Mode for PhotoMode {
    fn title(&self) -> String {
        format!("{} - photo mode", self.subject.recording.scenario.name)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let (page, key) = (context.page(), event.pressed());
        let pointer = context.input.pointer.unwrap_or(page / 2.0);
        let pressed =
            COMMANDS.iter().find(|(_, own, button)| key.is_some() && [Some(*own), *button].contains(&key));
        match (event, pressed) {
            // With nothing on the screen to say which key does what, the first step back shows it again.
            _ if event.nav() == Some(Nav::Back) && !self.shows_interface => self.shows_interface = true,
            _ if event.nav() == Some(Nav::Back) => return Ok(Next::Pop),
            (_, Some(&(command, ..))) => return self.obey(command, context),
            _ if key.and_then(|key| Action::of(key, &context.preferences)) == Some(Action::Photo) => {
                return Ok(Next::Pop);
            }
            (Event::Press, _) => return self.press(pointer, context),
            (Event::Pointer(at), _) => self.drag(*at, page),
            (Event::Release, _) => self.interrupt(),
            (Event::Wheel(notches), _) => {
                self.camera = self.camera.zoomed(viewport::ZOOM_PER_NOTCH.powf(*notches), pointer, page)
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        let (input, page) = (&context.input, context.page());
        let axis = |keys: [&[Key]; 2]| {
            let [less, more] = keys.map(|keys| f64::from(keys.iter().any(|&key| input.is_active(key))));
            more - less
        };
        let steering = viewport::steered(point(axis(ACROSS), axis(UP)), input, elapsed_s);
        if let Some((pan, zoom)) = steering {
            self.camera = self.camera.shifted(0.6 * pan * page.y, page).zoomed(zoom, page / 2.0, page);
        }
        let (turn, time) = (axis(TURN), axis(TIME));
        if turn != 0.0 {
            self.camera.roll = normal_degrees(self.camera.roll - turn * TURN_DEGREES_PER_S * elapsed_s);
        }
        if time != 0.0 {
            self.seek(self.time_s + time * elapsed_s);
        }
        self.is_steered = steering.is_some() || turn != 0.0 || time != 0.0;
        context.input.forget_taps();
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn theme(&self) -> Option<ThemeName> {
        Some(self.theme)
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        self.subject.draw(canvas, self.shown_time(), &self.camera, &context.theme());
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        if !self.shows_interface {
            return;
        }
        let (theme, page) = (context.theme(), canvas.size());
        self.subject.draw_caption(canvas, self.shown_time(), &theme);
        widgets::scrim(canvas, Rect::new(0.0, page.y - 60.0, page.x, 60.0), point(0.0, -40.0), 0.75, &theme);
        let place = self.shown_time().map_or(1.0, |time_s| time_s / self.subject.length_s().max(1e-9));
        widgets::timeline(canvas, place, place, &[], &theme);
        let hints = [
            Button::new("Drag", "move"),
            Button::new("+ -", "zoom"),
            Button::new(key_pair(TURN, context), "turn"),
        ];
        let buttons = [&hints[..], &self.command_buttons(context)].concat();
        self.toolbar =
            widgets::toolbar(canvas, &buttons, context.input.pointer, &theme).split_off(hints.len());
    }

    fn is_moving(&self, _context: &Context) -> bool {
        self.is_steered
    }

    fn interrupt(&mut self) {
        (self.held, self.is_scrubbing) = (None, false);
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        let steering = [
            Button::new("Drag, arrows", "Move the camera"),
            Button::new("+ -, wheel", "Zoom"),
            Button::new(key_pair(TURN, context), "Turn the camera"),
            Button::new(key_pair(TIME, context), "Earlier and later"),
        ];
        let explained = COMMANDS.map(|(command, key, _)| {
            let label = match command {
                Command::Reset => "The first view again",
                Command::WholePath => "The whole path, strobed",
                Command::Theme => "The next theme",
                Command::Hide => "Hide the words, in posters too",
                Command::Size => "The poster's size",
                Command::Poster => "Save a poster of this view",
                Command::Film => "Save a film of this view",
                Command::Back => "Back",
            };
            Button::new(context.input.key_name(key), label)
        });
        steering.into_iter().chain(explained).collect()
    }

    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        self.description(self.framing(size, context), "photo", context)
    }
}
