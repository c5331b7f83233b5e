//! The pictures, cards and films that have been saved, with a view of the one selected.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::tz::TimeZone;

use crate::error::{Error, Result};
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::job::Job;
use crate::game::shell::menu::{Item, Menu};
use crate::game::shell::mode::{Context, Mode, Next};
use crate::game::shell::opening;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::ui::bitmap::Bitmap;
use crate::scene::ui::theme::Theme;
use crate::store::disk::{files, home, listing};
use crate::store::exports::picture::extension;
use crate::store::formats::card;
use crate::strokes::{Canvas, Pen};

const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "gif"];
const VIDEOS: [&str; 2] = ["mp4", "webm"];
/// A larger view would take too many fills to draw.
const MOST_VIEW_PIXELS: f64 = 1_280.0;

#[derive(Clone, Copy)]
enum Choice {
    File(usize),
    Folder,
    Back,
}

struct Preview {
    /// A video has none.
    bitmap: Option<Bitmap>,
    words: String,
}

pub struct Gallery {
    folder: PathBuf,
    files: Vec<PathBuf>,
    zone: TimeZone,
    menu: Menu,
    /// One file is read at a time, so that scrolling through posters cannot pile up work.
    reading: Option<(usize, Job<Preview>)>,
    preview: Option<(usize, Result<Preview>)>,
    /// The desktop's program for opening things, while it runs.
    opener: Option<Job<()>>,
}

pub fn open(context: &Context) -> Next {
    let is_shown = |path: &PathBuf| {
        path.is_file() && PICTURES.iter().chain(&VIDEOS).any(|known| *known == extension(path))
    };
    let folder = context.home.screenshots.clone();
    Next::push(Gallery {
        files: listing::newest_first(&folder).into_iter().filter(is_shown).collect(),
        folder,
        zone: TimeZone::system(),
        menu: Menu::default(),
        reading: None,
        preview: None,
        opener: None,
    })
}

fn is_card(path: &Path) -> bool {
    extension(path) == "png" && card::flight_text(path).is_ok()
}

/// The part of the page that is for the view.
fn view_area(page: Point) -> Rect {
    Rect { min: point(494.0, 110.0), max: page - point(40.0, 110.0) }
}

/// The picture is made no larger than `pixels`, since the canvas would only skip those that do not fit.
fn preview(path: &Path, pixels: [u32; 2]) -> Result<Preview> {
    if VIDEOS.contains(&extension(path).as_str()) {
        return Ok(Preview { bitmap: None, words: "A film. Enter plays it.".to_owned() });
    }
    let image = image::open(path).map_err(|error| Error::input(format!("It cannot be shown: {error}")))?;
    let (width, height) = (image.width(), image.height());
    let words = match is_card(path) {
        true => "A card, with its flight inside. Enter races it.".to_owned(),
        false if extension(path) == "gif" => "A film. Enter plays it.".to_owned(),
        false => format!("{width} × {height}. Enter opens it."),
    };
    let small =
        if width > pixels[0] || height > pixels[1] { image.thumbnail(pixels[0], pixels[1]) } else { image };
    Ok(Preview { bitmap: Some(Bitmap::new(&small.into_rgb8())), words })
}

/// Has the desktop open a file or a folder in its usual program. No shell is involved.
fn show_on_desktop(path: &Path) -> Result<()> {
    let program = match () {
        () if cfg!(windows) => "explorer",
        () if cfg!(target_os = "macos") => "open",
        () => "xdg-open",
    };
    let path = std::path::absolute(path).map_err(|error| files::cannot_read(path, error))?;
    let mut command = Command::new(program);
    match command.arg(&path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status() {
        // Explorer reports a failure even when it has worked.
        Ok(status) if status.success() || cfg!(windows) => Ok(()),
        _ => Err(Error::failure(format!("`{program}` could not open it. It is at {}", path.display()))),
    }
}

impl Gallery {
    fn items(&self) -> Vec<Item<Choice>> {
        let file = |(index, path): (usize, &PathBuf)| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let (name, when) = home::unstamped(&stem, self.zone.clone());
            Item::new(Choice::File(index), name.replace('-', " "), "").showing(when)
        };
        let folder = Item::new(Choice::Folder, "Open the folder", self.folder.display().to_string());
        let files = self.files.iter().enumerate().map(file);
        // The menu wraps round, so these two are never more than two steps from the newest picture.
        files.chain([folder, Item::new(Choice::Back, "Back", "")]).collect()
    }

    fn shown_preview(&self) -> Option<&Result<Preview>> {
        self.preview.as_ref().filter(|(index, _)| *index == self.menu.selected).map(|(_, preview)| preview)
    }

    fn show(&mut self, path: PathBuf) -> Next {
        self.opener = Some(Job::start(move |_| show_on_desktop(&path)));
        Next::Stay
    }

    fn draw_preview(&self, canvas: &mut Canvas, theme: &Theme) {
        let room = view_area(canvas.size());
        let mut area = Rect::centred(room.centre(), room.size().min(point(1.0, 9.0 / 16.0) * room.size().x));
        let (words, color) = match self.shown_preview() {
            None => return,
            Some(Err(error)) => (error.to_string(), theme.crashed),
            Some(Ok(Preview { bitmap: Some(bitmap), words })) => {
                area = bitmap.draw(canvas, room);
                (words.clone(), theme.text)
            }
            Some(Ok(Preview { bitmap: None, words })) => {
                canvas.fill(&area.corners(), theme.space);
                let play =
                    [(-11.0, -17.0), (19.0, 0.0), (-11.0, 17.0)].map(|(x, y)| area.centre() + point(x, y));
                canvas.outline(&play, Pen::new(theme.landed, 1.6));
                canvas.circle(area.centre(), 38.0, Pen::new(theme.dim, 1.2));
                (words.clone(), theme.text)
            }
        };
        canvas.outline(&area.corners(), Pen::new(theme.faint, 1.0));
        let style = theme.small().colored(color);
        canvas.paragraph(point(area.min.x, area.max.y + 22.0), room.max.x - area.min.x, &words, style);
    }
}

impl Mode for Gallery {
    fn title(&self) -> String {
        "gallery".to_owned()
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        Ok(match self.menu.handle(event, self.items(), context).map(|(choice, _)| choice) {
            _ if event.nav() == Some(Nav::Back) => Next::Pop,
            Some(Choice::Back) => Next::Pop,
            Some(Choice::File(index)) if is_card(&self.files[index]) => {
                Next::Push(opening::open(&self.files[index], context)?)
            }
            Some(Choice::File(index)) => self.show(self.files[index].clone()),
            Some(Choice::Folder) => {
                std::fs::create_dir_all(&self.folder)
                    .map_err(|error| files::cannot_write(&self.folder, error))?;
                self.show(self.folder.clone())
            }
            None => Next::Stay,
        })
    }

    fn update(&mut self, _elapsed_s: f64, context: &mut Context) -> Result<()> {
        if let Some((index, job)) = &mut self.reading
            && let Some(preview) = job.poll()
        {
            (self.preview, self.reading) = (Some((*index, preview)), None);
        }
        if self.reading.is_none()
            && self.shown_preview().is_none()
            && let Some(path) = self.files.get(self.menu.selected).cloned()
        {
            let page = context.page();
            let pixels = view_area(page).size() * f64::from(context.pixels[0]) / page.x;
            let pixels = pixels.clamp(Point::ONE, Point::splat(MOST_VIEW_PIXELS)).as_uvec2().into();
            self.reading =
                Some((self.menu.selected, Job::start(move |channel| channel.send(preview(&path, pixels)))));
        }
        self.opener.as_mut().and_then(Job::poll).unwrap_or(Ok(()))
    }

    fn is_moving(&self, _context: &Context) -> bool {
        self.reading.is_some()
    }

    /// It hides the title's swarm, which would have the view drawn again in every frame.
    fn has_world(&self) -> bool {
        true
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let subtitle = match self.files.is_empty() {
            true => "None yet. Screenshots, cards, posters and films are kept here.",
            false => "The newest first.",
        };
        let items = self.items();
        self.menu.draw(canvas, ["GALLERY", subtitle], items, false, context);
        self.draw_preview(canvas, &context.theme());
    }
}
