//! The daily flights as a calendar: each past day is a picture of its ground, with the medal won on it.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Span;
use jiff::civil::{Date, date};

use super::chooser::{BestFlight, areas, draw_details, draw_heading, path_of};
use super::daily::{self, DailyFlight, Day};
use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::job::Job;
use crate::game::shell::key::Key;
use crate::game::shell::mode::{Context, Mode, Next};
use crate::game::sound::Cue;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::flight::medal;
use crate::scene::lab::ghosts;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Pen, TextStyle};
use crate::words::counted;

const FIRST_DAY: Date = date(2000, 1, 1);
const WEEKDAYS: [&str; 7] = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];
/// The month's name and the weekdays take this much of the top of the calendar.
const HEAD_PX: f64 = 46.0;

#[derive(Clone, Copy)]
enum Command {
    Fly,
    TurnMonths(i8),
    Today,
    Back,
}

pub struct Calendar {
    today: Date,
    selected: Date,
    /// Those days of the selected month that have been found, which takes a flight of the autopilot for each.
    days: HashMap<Date, (Day, Arc<Scenery>)>,
    finding: Job<(Date, Day)>,
    best: BestFlight,
    toolbar: Vec<(Rect, Command)>,
}

fn days_of_month(any: Date) -> impl Iterator<Item = Date> {
    (1..=any.days_in_month()).map(move |day| date(any.year(), any.month(), day))
}

/// Finds the days of a month up to today, the nearest to the selected one first.
fn find_days(selected: Date, today: Date) -> Job<(Date, Day)> {
    let mut dates: Vec<Date> = days_of_month(selected).filter(|&day| day <= today).collect();
    dates.sort_by_key(|day| day.day().abs_diff(selected.day()));
    Job::start(move |channel| dates.into_iter().try_for_each(|day| channel.send(Ok((day, Day::new(day)?)))))
}

/// Weeks begin on Monday, and the rows of a month fill the calendar.
fn cell(day: Date, page: Point) -> Rect {
    let [area, _] = areas(page);
    let blanks = day.first_of_month().weekday().to_monday_zero_offset();
    let (place, rows) = (blanks + day.day() - 1, (blanks + day.days_in_month() + 6) / 7);
    let size = (area.size() - point(0.0, HEAD_PX)) / point(7.0, rows.into());
    let corner = area.min + point(0.0, HEAD_PX) + size * point((place % 7).into(), (place / 7).into());
    Rect { min: corner, max: corner + size }.grown(-3.0)
}

impl Calendar {
    pub fn open(today: Date) -> Self {
        let finding = find_days(today, today);
        Self {
            today,
            selected: today,
            days: HashMap::new(),
            finding,
            best: BestFlight::default(),
            toolbar: Vec::new(),
        }
    }

    /// No day after today can be chosen.
    fn select(&mut self, day: Date, context: &mut Context) {
        let day = day.min(self.today).max(FIRST_DAY);
        if day.first_of_month() != self.selected.first_of_month() {
            self.days.clear();
            self.finding = find_days(day, self.today);
        }
        context.cues.extend((day != self.selected).then_some(Cue::Click));
        self.selected = day;
    }

    fn step(&mut self, span: Span, context: &mut Context) {
        self.select(self.selected.checked_add(span).unwrap_or(self.selected), context);
    }

    fn obey(&mut self, command: Command, context: &mut Context) -> Result<Next> {
        match command {
            Command::Back => return Ok(Next::Pop),
            Command::Fly => {
                let rules = DailyFlight::new(self.selected, &context.scores)?;
                return Ok(Next::push(Flight::new(rules, context)?));
            }
            Command::TurnMonths(months) => self.step(Span::new().months(months), context),
            Command::Today => self.select(self.today, context),
        }
        Ok(Next::Stay)
    }

    fn draw_month(&self, canvas: &mut Canvas, context: &Context) {
        let (theme, page) = (context.theme(), canvas.size());
        let [area, _] = areas(page);
        let month = self.selected.strftime("%B %Y").to_string().to_uppercase();
        canvas.text(area.min + point(4.0, 8.0), &month, TextStyle::new(13.0, theme.text).spaced(0.14));
        for (column, name) in WEEKDAYS.iter().enumerate() {
            let across = area.size().x * (column as f64 + 0.5) / 7.0;
            canvas.text(area.min + point(across, HEAD_PX - 9.0), name, theme.label().centred());
        }
        for day in days_of_month(self.selected) {
            let whole = cell(day, page);
            let cell = Rect { min: whole.min + point(0.0, 15.0), ..whole };
            match self.days.get(&day) {
                Some((_, scenery)) => ghosts::thumbnail(canvas, cell, scenery, &[], &theme),
                None => canvas.outline(&cell.corners(), Pen::new(theme.faint.faded(0.6), 1.0)),
            }
            let color = match day {
                _ if day == self.selected => theme.landed,
                _ if day > self.today => theme.dim.faded(0.6),
                _ => theme.text,
            };
            let number = if day == self.today { "TODAY".to_owned() } else { day.day().to_string() };
            canvas.text(whole.min + point(1.0, 6.0), &number, theme.small().colored(color));
            if day == self.selected {
                canvas.outline(&cell.grown(2.0).corners(), Pen::new(theme.landed, 2.0));
            }
            if let Some(won) = daily::medal(day, &context.scores) {
                medal::draw(canvas, point(cell.max.x - 9.0, cell.min.y), 11.0, won, &theme);
            }
        }
    }

    fn draw_selected(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, [_, area]) = (context.theme(), areas(canvas.size()));
        let picture = Rect { max: point(area.max.x, area.max.y - 250.0), ..area };
        let title = self.selected.strftime("%A %-d %B").to_string().to_uppercase();
        canvas.text(
            point(area.min.x, picture.max.y + 26.0),
            &title,
            TextStyle::new(13.0, theme.text).spaced(0.1),
        );
        let Some((day, scenery)) = self.days.get(&self.selected) else {
            return widgets::panel(canvas, picture, &theme);
        };
        let name = crate::daily::name(self.selected);
        let record = context.scores.records.get(&name);
        let best = self.best.of(&name, context);
        let paths: Vec<_> = best.iter().map(|best| (path_of(&best.flight), theme.hero)).collect();
        ghosts::thumbnail(canvas, picture, scenery, &paths, &theme);
        let scenario = &day.setup.scenario;
        let result = match (best, record) {
            (Some(best), Some(record)) => {
                let when = if record.late { ", after its day" } else { "" };
                format!("Your best: {}{when}.", scenario.judged_by.amount(best.cost()))
            }
            _ if daily::is_landed(self.selected, &context.scores) => "You have landed it.".to_owned(),
            (_, Some(_)) => "Landed with help, so no medal yet.".to_owned(),
            _ if self.selected < self.today => {
                "A past day wins medals, but adds nothing to your streak.".to_owned()
            }
            _ => "Everyone flies this one today.".to_owned(),
        };
        let won = daily::medal(self.selected, &context.scores);
        draw_details(canvas, picture, (&day.medals, scenario), won, &result, &theme);
    }
}

impl Mode for Calendar {
    fn title(&self) -> String {
        format!("daily flight - {}", self.selected)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let (page, pointer) = (context.page(), context.input.pointer.unwrap_or(Point::NEG_ONE));
        let pointed =
            days_of_month(self.selected).find(|&day| day <= self.today && cell(day, page).contains(pointer));
        let command = match (event, event.pressed(), event.nav()) {
            (_, Some(Key::PageUp | Key::PadWest), _) => Some(Command::TurnMonths(-1)),
            (_, Some(Key::PageDown | Key::PadNorth), _) => Some(Command::TurnMonths(1)),
            (_, Some(Key::Home), _) => Some(Command::Today),
            (_, _, Some(Nav::Accept)) => Some(Command::Fly),
            (_, _, Some(Nav::Back)) => Some(Command::Back),
            (Event::Press, ..) => {
                let button = self.toolbar.iter().find(|(area, _)| area.contains(pointer));
                button.map(|(_, command)| *command).or(pointed.map(|_| Command::Fly))
            }
            _ => None,
        };
        match (event, event.nav()) {
            (Event::Pointer(_) | Event::Press, _) => self.select(pointed.unwrap_or(self.selected), context),
            (_, Some(Nav::Left)) => self.step(Span::new().days(-1), context),
            (_, Some(Nav::Right)) => self.step(Span::new().days(1), context),
            (_, Some(Nav::Up)) => self.step(Span::new().days(-7), context),
            (_, Some(Nav::Down)) => self.step(Span::new().days(7), context),
            _ => {}
        }
        command.map_or(Ok(Next::Stay), |command| self.obey(command, context))
    }

    fn update(&mut self, _elapsed_s: f64, _context: &mut Context) -> Result<()> {
        // The next day's flight appears at midnight.
        if crate::daily::today() > self.today {
            self.today = crate::daily::today();
            self.finding = find_days(self.selected, self.today);
        }
        while let Some(found) = self.finding.poll() {
            let (date, day) = found?;
            let scenery = Scenery::of(&day.setup);
            self.days.insert(date, (day, scenery));
        }
        Ok(())
    }

    fn is_moving(&self, _context: &Context) -> bool {
        !self.finding.is_over
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let theme = context.theme();
        let mut words = daily::next_words();
        let streak = daily::streak(self.today, &context.scores);
        if streak > 0 {
            words = format!("Your streak is {}. {words}", counted(streak, "day"));
        }
        draw_heading(canvas, "DAILY FLIGHT", &words, &theme);
        self.draw_month(canvas, context);
        self.draw_selected(canvas, context);
        let (buttons, commands): (Vec<_>, Vec<_>) = [
            (Button::new("Enter", "fly"), Command::Fly),
            (Button::new("PgUp", "month before"), Command::TurnMonths(-1)),
            (Button::new("PgDn", "month after"), Command::TurnMonths(1)),
            (Button::new("Home", "today"), Command::Today),
            (Button::new("Esc", "back"), Command::Back),
        ]
        .into_iter()
        .unzip();
        let areas = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme);
        self.toolbar = areas.into_iter().zip(commands).collect();
    }

    fn keys(&self, _context: &Context) -> Vec<Button> {
        let keys = [
            ("← ↑ ↓ →", "Choose a day"),
            ("PgUp PgDn", "Choose a month"),
            ("Home", "Today"),
            ("Enter", "Fly it"),
            ("Esc", "Back"),
        ];
        keys.map(|(key, label)| Button::new(key, label)).into()
    }
}
