//! The campaign as a map: a trail of missions, each a picture of its own ground with the medal won on it.

use std::sync::Arc;

use super::campaign;
use super::campaign::CampaignMission;
use crate::choice::Choice;
use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::flight::debrief::best_flight;
use crate::game::flight::rivals::Rival;
use crate::game::shell::bindings::Action;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::key::Key;
use crate::game::shell::mode::{Context, Mode, Next};
use crate::game::sound::Cue;
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::scenario::Medal;
use crate::scene::flight::medal;
use crate::scene::lab::ghosts;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::{Button, grouped};
use crate::sim::recording::Recording;
use crate::snapshot::scenery::Scenery;
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::strokes::{Canvas, Pen, TextStyle};

/// Of each mission: how far across the map it is, and its row. The trail winds down, and Titan lies apart.
const PLACES: [(f64, f64); 16] = [
    (0.0, 0.0),
    (0.25, 0.1),
    (0.5, -0.04),
    (0.75, 0.08),
    (1.0, 0.22),
    (0.88, 1.22),
    (0.6, 1.08),
    (0.32, 1.2),
    (0.04, 1.12),
    (0.12, 2.16),
    (0.41, 2.26),
    (0.7, 2.2),
    (0.99, 2.28),
    (0.36, 3.42),
    (0.66, 3.42),
    (0.96, 3.42),
];
const LAST_ROW: f64 = 3.42;

#[derive(Clone, Copy)]
enum Command {
    Fly,
    ShowHow,
    Back,
}

pub struct CampaignMap {
    missions: Vec<(CampaignMission, Arc<Scenery>)>,
    selected: usize,
    /// The player's best on the mission last drawn, and the file that it came from.
    best: Option<(Option<String>, Option<Rival>)>,
    toolbar: Vec<(Rect, Command)>,
}

/// Where the trail goes, and where the selected mission does.
fn areas(page: Point) -> [Rect; 2] {
    let whole = Rect::centred(
        page / 2.0 + point(0.0, 18.0),
        (page - point(2.0 * MARGIN, 150.0)).min(point(1_400.0, 700.0)),
    );
    let split = whole.max.x - (0.33 * whole.size().x).max(300.0);
    [
        Rect { max: point(split - 30.0, whole.max.y), ..whole },
        Rect { min: point(split, whole.min.y), ..whole },
    ]
}

fn card(index: usize, page: Point) -> Rect {
    let [map, _] = areas(page);
    let size = point(0.17 * map.size().x, (0.115 * map.size().x).min(0.14 * map.size().y));
    let inner =
        Rect { min: map.min + size / 2.0 + point(6.0, 6.0), max: map.max - size / 2.0 - point(6.0, 22.0) };
    let (across, row) = PLACES[index];
    Rect::centred(
        point(lerp(inner.min.x, inner.max.x, across), lerp(inner.min.y, inner.max.y, row / LAST_ROW)),
        size,
    )
}

fn path_of(flight: &Recording) -> Vec<Point> {
    flight
        .log
        .frames
        .iter()
        .step_by(10)
        .map(|frame| frame.craft.position())
        .chain([flight.log.last.position()])
        .collect()
}

impl CampaignMap {
    pub fn open(context: &Context) -> Result<Self> {
        let with_scenery =
            |index| CampaignMission::new(index).map(|mission| (Scenery::of(&mission.setup), mission));
        let missions =
            (0..MISSIONS.len()).map(|index| with_scenery(index).map(|(scenery, mission)| (mission, scenery)));
        let next = (0..MISSIONS.len()).find(|&index| campaign::record(index, &context.scores).is_none());
        Ok(Self {
            missions: missions.collect::<Result<_>>()?,
            selected: next.unwrap_or(0),
            best: None,
            toolbar: Vec::new(),
        })
    }

    /// The nearest mission in a direction on the page.
    fn neighbour(&self, way: Point, page: Point) -> usize {
        let offset = |index: usize| card(index, page).centre() - card(self.selected, page).centre();
        let cost = |index: usize| offset(index).dot(way) + 2.0 * offset(index).perp_dot(way).abs();
        let is_ahead =
            |&index: &usize| offset(index).dot(way) > 0.6 * card(index, page).size().dot(way.abs());
        (0..MISSIONS.len())
            .filter(is_ahead)
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(self.selected)
    }

    fn obey(&self, command: Command, context: &mut Context) -> Result<Next> {
        let flight = |context: &Context| Flight::new(CampaignMission::new(self.selected)?, context);
        Ok(match command {
            Command::Back => Next::Pop,
            _ if !campaign::is_open(self.selected, &context.scores) => {
                context.tell("Land one of the two missions before it first.");
                Next::Stay
            }
            Command::Fly => Next::push(flight(context)?),
            Command::ShowHow => Next::push(flight(context)?.showing_how()),
        })
    }

    fn draw_trail(&self, canvas: &mut Canvas, context: &Context) {
        let (theme, page, scores) = (context.theme(), canvas.size(), &context.scores);
        for index in CHAPTERS.into_iter().flat_map(|(_, missions)| missions.skip(1)) {
            let [from, to] = [index - 1, index].map(|index| card(index, page).centre());
            match campaign::record(index - 1, scores) {
                Some(_) => canvas.line(from, to, Pen::new(theme.landed.faded(0.8), 1.8)),
                None => canvas.dashed(from, to, 7.0, Pen::new(theme.faint.faded(1.4), 1.3)),
            }
        }
        let titan = card(CHAPTERS[1].1.start, page);
        let right = point(titan.min.x - 22.0, titan.centre().y);
        canvas.text(
            right - point(0.0, 9.0),
            "TITAN",
            TextStyle::new(13.0, theme.hostile).spaced(0.2).right(),
        );
        canvas.text(right + point(0.0, 12.0), "is defended", theme.small().right());
        for (index, (_, scenery)) in self.missions.iter().enumerate() {
            let (area, is_open, is_chosen) =
                (card(index, page), campaign::is_open(index, scores), index == self.selected);
            ghosts::thumbnail(canvas, area, scenery, &[], &theme);
            if !is_open {
                canvas.fill(&area.grown(1.0).corners(), theme.space.faded(0.68));
                widgets::padlock(canvas, area.centre(), theme.dim);
            }
            if is_chosen {
                canvas.outline(&area.grown(3.0).corners(), Pen::new(theme.landed, 2.0));
            }
            let color = if is_chosen {
                theme.landed
            } else if is_open {
                theme.text
            } else {
                theme.dim.faded(0.7)
            };
            let (name, style) = (campaign::title(index), theme.small().colored(color).centred());
            let label = Rect::centred(
                point(area.centre().x, area.max.y + 14.0),
                point(style.width(&name) + 6.0, 15.0),
            );
            canvas.fill(&label.corners(), theme.space.faded(0.85));
            canvas.text(label.centre(), &name, style);
            if let Some(won) = campaign::medal(index, scores) {
                medal::draw(canvas, point(area.max.x - 5.0, area.min.y + 5.0), 13.0, won, &theme);
            }
        }
    }

    fn draw_selected(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, [_, area], record) =
            (context.theme(), areas(canvas.size()), campaign::record(self.selected, &context.scores));
        let file = record.and_then(|record| record.flight.clone());
        self.best.take_if(|(loaded, _)| *loaded != file);
        let (_, best) = self
            .best
            .get_or_insert_with(|| (file, best_flight(MISSIONS[self.selected].scenario.name, context)));
        let (mission, scenery) = &self.missions[self.selected];
        let picture = Rect { max: point(area.max.x, area.max.y - 232.0), ..area };
        let own = best.iter().map(|best| (path_of(&best.flight), theme.hero));
        let paths: Vec<_> =
            [(path_of(&mission.evolved), theme.landed.faded(0.7))].into_iter().chain(own).collect();
        ghosts::thumbnail(canvas, picture, scenery, &paths, &theme);
        let (left, width) = (area.min.x, area.size().x);
        canvas.text(
            point(left, picture.max.y + 26.0),
            &campaign::title(self.selected).to_uppercase(),
            TextStyle::new(15.0, theme.text).spaced(0.12),
        );
        canvas.paragraph(
            point(left, picture.max.y + 54.0),
            width,
            &format!("{}.", mission.setup.scenario.description),
            TextStyle::new(9.5, theme.dim),
        );
        draw_medals(
            canvas,
            Rect::new(left, area.max.y - 96.0, width, 52.0),
            mission,
            campaign::medal(self.selected, &context.scores),
            &theme,
        );
        let beaten = record
            .and_then(|record| record.generations)
            .map(|count| format!("You beat {} generations.", grouped(count)));
        let used = best
            .as_ref()
            .map(|best| format!("Your best: {}.", mission.setup.scenario.judged_by.amount(best.cost())));
        let result = match record {
            Some(record) if record.medal == 0 => "Landed with help, so no medal yet.".to_owned(),
            _ => used.into_iter().chain(beaten).collect::<Vec<_>>().join(" "),
        };
        canvas.paragraph(point(left, area.max.y - 20.0), width, &result, TextStyle::new(10.0, theme.text));
    }
}

/// Each medal with the fuel or time that it allows, dim until it is won.
fn draw_medals(
    canvas: &mut Canvas,
    area: Rect,
    mission: &CampaignMission,
    won: Option<Medal>,
    theme: &Theme,
) {
    for (place, &each) in Medal::ALL.iter().enumerate() {
        let x = area.min.x + area.size().x * (place as f64 + 0.5) / Medal::ALL.len() as f64;
        let limit = if each == Medal::Bronze {
            "land".to_owned()
        } else {
            format!("{} {}", mission.medals.limit(each), mission.setup.scenario.judged_by.unit())
        };
        let is_won = won.is_some_and(|won| won.rank() >= each.rank());
        canvas.faded(if is_won { 1.0 } else { 0.3 }, |canvas| {
            medal::draw(canvas, point(x, area.min.y + 16.0), 16.0, each, theme)
        });
        canvas.text(
            point(x, area.max.y - 4.0),
            &limit,
            theme.small().colored(if is_won { theme.text } else { theme.dim }).centred(),
        );
    }
}

impl Mode for CampaignMap {
    fn title(&self) -> String {
        "campaign".to_owned()
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let (page, before, pointer) =
            (context.page(), self.selected, context.input.pointer.unwrap_or(Point::NEG_ONE));
        let pointed = (0..MISSIONS.len()).find(|&index| card(index, page).grown(6.0).contains(pointer));
        let shows_how = event.pressed().is_some_and(|key| {
            key == Key::PadNorth || Action::of(key, &context.preferences) == Some(Action::ShowHow)
        });
        self.selected = match (event, event.nav()) {
            _ if shows_how => return self.obey(Command::ShowHow, context),
            (_, Some(Nav::Accept)) => return self.obey(Command::Fly, context),
            (_, Some(Nav::Back)) => return self.obey(Command::Back, context),
            (_, Some(Nav::Left)) => self.neighbour(Point::NEG_X, page),
            (_, Some(Nav::Right)) => self.neighbour(Point::X, page),
            (_, Some(Nav::Up)) => self.neighbour(Point::NEG_Y, page),
            (_, Some(Nav::Down)) => self.neighbour(Point::Y, page),
            (Event::Pointer(_), _) => pointed.unwrap_or(before),
            (Event::Press, _) => {
                self.selected = pointed.unwrap_or(before);
                let button =
                    self.toolbar.iter().find(|(area, _)| area.contains(pointer)).map(|(_, command)| *command);
                return button
                    .or(pointed.map(|_| Command::Fly))
                    .map_or(Ok(Next::Stay), |command| self.obey(command, context));
            }
            _ => before,
        };
        context.cues.extend((self.selected != before).then_some(Cue::Click));
        Ok(Next::Stay)
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, [map, _]) = (context.theme(), areas(canvas.size()));
        canvas.fill(&canvas.bounds().corners(), theme.space.faded(0.93));
        let landed = campaign::landed_count(0..MISSIONS.len(), &context.scores);
        let width = canvas.text(map.min - point(0.0, 40.0), "CAMPAIGN", theme.heading());
        let progress = format!("{landed} of {} landed. Each landing opens the next two.", MISSIONS.len());
        canvas.text(map.min + point(width + 24.0, -36.0), &progress, theme.small());
        self.draw_trail(canvas, context);
        self.draw_selected(canvas, context);
        let buttons = [
            Button::new("Enter", "fly"),
            Button::new(context.key_for(Action::ShowHow), "show me how"),
            Button::new("Esc", "back"),
        ];
        let areas = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme);
        self.toolbar = areas.into_iter().zip([Command::Fly, Command::ShowHow, Command::Back]).collect();
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        let keys = [
            ("← ↑ ↓ →", "Choose a mission"),
            ("Enter", "Fly it"),
            (&context.key_for(Action::ShowHow), "Show me how"),
            ("Esc", "Back"),
        ];
        keys.map(|(key, label)| Button::new(key, label)).into()
    }
}
