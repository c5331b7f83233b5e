//! A campaign as a map: a trail of missions, each a picture of its own ground with the medal won on it.

use std::ops::Range;
use std::sync::Arc;

use super::attempts::Attempts;
use super::campaign;
use super::campaign::CampaignMission;
use super::chooser::{BestFlight, areas, draw_details, draw_heading, path_of};
use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::flight::rules::FlightRules;
use crate::game::shell::bindings::Action;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::key::Key;
use crate::game::shell::mode::{Context, Mode, Next};
use crate::game::sound::Cue;
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::scene::flight::medal;
use crate::scene::lab::ghosts;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::snapshot::scenery::Scenery;
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::strokes::{Canvas, Pen, TextStyle};
use crate::words::counted;

/// The missions that share one map.
pub struct Campaign {
    pub name: &'static str,
    pub missions: Range<usize>,
    /// How far across the map each mission is, and its row, down to `LAST_ROW`.
    places: &'static [(f64, f64)],
}

/// Each trail winds down its map, and Titan lies apart.
#[rustfmt::skip]
pub static CAMPAIGNS: [Campaign; 2] = [
    Campaign {
        name: "Campaign",
        missions: 0..CHAPTERS[1].1.end,
        places: &[
            (0.0, 0.0), (0.25, 0.1), (0.5, -0.04), (0.75, 0.08), (1.0, 0.22),
            (0.98, 1.26), (0.735, 1.14), (0.49, 1.06), (0.245, 1.2), (0.0, 1.1),
            (0.02, 2.16), (0.265, 2.28), (0.51, 2.16), (0.755, 2.24), (1.0, 2.34),
            (0.36, 3.42), (0.66, 3.42), (0.96, 3.42),
        ],
    },
    Campaign {
        name: "Long haul",
        missions: CHAPTERS[2].1.start..MISSIONS.len(),
        places: &[
            (0.0, 0.0), (0.33, 0.16), (0.66, 0.0), (0.99, 0.2),
            (1.0, 1.7), (0.67, 1.84), (0.34, 1.62), (0.01, 1.8),
            (0.0, 3.3), (0.33, 3.42), (0.66, 3.24), (1.0, 3.42),
        ],
    },
];
const LAST_ROW: f64 = 3.42;
/// The picture of a mission takes in this much more than its flight, in metres, to show its landmark.
const SURROUNDINGS: Point = point(90.0, 30.0);

#[derive(Clone, Copy)]
enum Command {
    Fly,
    ShowHow,
    Attempts,
    Other,
    Back,
}

pub struct CampaignMap {
    campaign: &'static Campaign,
    missions: Vec<(CampaignMission, Arc<Scenery>)>,
    /// Its index among all the missions.
    selected: usize,
    best: BestFlight,
    toolbar: Vec<(Rect, Command)>,
}

impl Campaign {
    fn card(&self, index: usize, page: Point) -> Rect {
        let [map, _] = areas(page);
        // Cards are larger where there are fewer of them.
        let scale = (16.0 / self.places.len() as f64).sqrt();
        let size = scale * point(0.17 * map.size().x, (0.115 * map.size().x).min(0.14 * map.size().y));
        let inner = Rect {
            min: map.min + size / 2.0 + point(6.0, 6.0),
            max: map.max - size / 2.0 - point(6.0, 22.0),
        };
        let (across, row) = self.places[index - self.missions.start];
        Rect::centred(
            point(lerp(inner.min.x, inner.max.x, across), lerp(inner.min.y, inner.max.y, row / LAST_ROW)),
            size,
        )
    }

    fn other(&self) -> &'static Self {
        &CAMPAIGNS[usize::from(self.missions.start == 0)]
    }
}

impl CampaignMap {
    pub fn open(campaign: &'static Campaign, context: &Context) -> Result<Self> {
        let with_scenery = |mission: CampaignMission| {
            let mut scenery = Scenery::of(&mission.setup);
            if mission.setup.scenario.is_mission() {
                let Rect { min, max } = scenery.extent;
                scenery = Scenery::including(scenery, [min - SURROUNDINGS, max + SURROUNDINGS].into_iter());
            }
            (mission, scenery)
        };
        let missions = campaign.missions.clone().map(|index| CampaignMission::new(index).map(with_scenery));
        let next =
            campaign.missions.clone().find(|&index| campaign::record(index, &context.scores).is_none());
        Ok(Self {
            campaign,
            missions: missions.collect::<Result<_>>()?,
            selected: next.unwrap_or(campaign.missions.start),
            best: BestFlight::default(),
            toolbar: Vec::new(),
        })
    }

    /// The nearest mission in a direction on the page.
    fn neighbour(&self, way: Point, page: Point) -> usize {
        let offset = |index: usize| {
            self.campaign.card(index, page).centre() - self.campaign.card(self.selected, page).centre()
        };
        let cost = |index: usize| offset(index).dot(way) + 2.0 * offset(index).perp_dot(way).abs();
        let is_ahead = |&index: &usize| {
            offset(index).dot(way) > 0.6 * self.campaign.card(index, page).size().dot(way.abs())
        };
        self.campaign
            .missions
            .clone()
            .filter(is_ahead)
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(self.selected)
    }

    fn obey(&mut self, command: Command, context: &mut Context) -> Result<Next> {
        let selected = self.selected;
        let flight = |context: &Context| Flight::new(CampaignMission::new(selected)?, context);
        Ok(match command {
            Command::Back => Next::Pop,
            Command::Other => {
                *self = Self::open(self.campaign.other(), context)?;
                Next::Stay
            }
            _ if !campaign::is_open(self.selected, &context.scores) => {
                context.tell("Finish one of the two missions before it first.");
                Next::Stay
            }
            Command::Attempts => {
                let (mission, _) = &self.missions[selected - self.campaign.missions.start];
                Next::push(Attempts::open(&mission.assignment()?, context))
            }
            Command::Fly => Next::push(flight(context)?),
            Command::ShowHow => Next::push(flight(context)?.showing_how()),
        })
    }

    fn draw_trail(&self, canvas: &mut Canvas, context: &Context) {
        let (theme, page, scores) = (context.theme(), canvas.size(), &context.scores);
        let is_here = |index: &usize| self.campaign.missions.contains(index);
        for index in CHAPTERS.into_iter().flat_map(|(_, missions)| missions.skip(1)).filter(is_here) {
            let [from, to] = [index - 1, index].map(|index| self.campaign.card(index, page).centre());
            match campaign::record(index - 1, scores) {
                Some(_) => canvas.line(from, to, Pen::new(theme.landed.faded(0.8), 1.8)),
                None => canvas.dashed(from, to, 7.0, Pen::new(theme.faint.faded(1.4), 1.3)),
            }
        }
        if let Some(titan) = Some(CHAPTERS[1].1.start).filter(is_here) {
            let titan = self.campaign.card(titan, page);
            let right = point(titan.min.x - 22.0, titan.centre().y);
            canvas.text(
                right - point(0.0, 9.0),
                "TITAN",
                TextStyle::new(13.0, theme.hostile).spaced(0.2).right(),
            );
            canvas.text(right + point(0.0, 12.0), "is defended", theme.small().right());
        }
        for (index, (_, scenery)) in self.campaign.missions.clone().zip(&self.missions) {
            let (area, is_open, is_chosen) =
                (self.campaign.card(index, page), campaign::is_open(index, scores), index == self.selected);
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
        let best = self.best.of(MISSIONS[self.selected].scenario.name, context);
        let (mission, scenery) = &self.missions[self.selected - self.campaign.missions.start];
        let picture = Rect { max: point(area.max.x, area.max.y - 232.0), ..area };
        let own = best.iter().map(|best| (path_of(&best.flight), theme.hero));
        let paths: Vec<_> =
            [(path_of(&mission.evolved), theme.landed.faded(0.7))].into_iter().chain(own).collect();
        ghosts::thumbnail(canvas, picture, scenery, &paths, &theme);
        canvas.text(
            point(area.min.x, picture.max.y + 26.0),
            &campaign::title(self.selected).to_uppercase(),
            TextStyle::new(15.0, theme.text).spaced(0.12),
        );
        let beaten = record
            .and_then(|record| record.generations)
            .map(|count| format!("You beat {}.", counted(count, "generation")));
        let used =
            best.map(|best| format!("Your best: {}.", mission.setup.scenario.judged_by.amount(best.cost())));
        let result = match record {
            Some(record) if record.medal == 0 => "Landed with help, so no medal yet.".to_owned(),
            _ => used.into_iter().chain(beaten).collect::<Vec<_>>().join(" "),
        };
        let won = campaign::medal(self.selected, &context.scores);
        draw_details(canvas, picture, (&mission.medals, &mission.setup.scenario), won, &result, &theme);
    }
}

impl Mode for CampaignMap {
    fn title(&self) -> String {
        self.campaign.name.to_lowercase()
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let (page, before, pointer) =
            (context.page(), self.selected, context.input.pointer.unwrap_or(Point::NEG_ONE));
        let pointed = self
            .campaign
            .missions
            .clone()
            .find(|&index| self.campaign.card(index, page).grown(6.0).contains(pointer));
        let asks = |action: Action, button: Key| {
            event
                .pressed()
                .is_some_and(|key| key == button || Action::of(key, &context.preferences) == Some(action))
        };
        self.selected = match (event, event.nav()) {
            _ if asks(Action::ShowHow, Key::PadNorth) => return self.obey(Command::ShowHow, context),
            _ if asks(Action::Attempts, Key::PadSelect) => return self.obey(Command::Attempts, context),
            _ if matches!(event.pressed(), Some(Key::Tab | Key::PadWest)) => {
                return self.obey(Command::Other, context);
            }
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
        let theme = context.theme();
        let landed = campaign::landed_count(self.campaign.missions.clone(), &context.scores);
        let progress = format!("{landed} of {} done. Each opens the next two.", self.missions.len());
        draw_heading(canvas, &self.campaign.name.to_uppercase(), &progress, &theme);
        self.draw_trail(canvas, context);
        self.draw_selected(canvas, context);
        let buttons = [
            Button::new("Enter", "fly"),
            Button::new(context.key_for(Action::ShowHow), "show me how"),
            Button::new(context.key_for(Action::Attempts), "your attempts"),
            Button::new("Tab", self.campaign.other().name.to_lowercase()),
            Button::new("Esc", "back"),
        ];
        let areas = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme);
        self.toolbar = areas
            .into_iter()
            .zip([Command::Fly, Command::ShowHow, Command::Attempts, Command::Other, Command::Back])
            .collect();
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        let keys = [
            ("← ↑ ↓ →", "Choose a mission"),
            ("Enter", "Fly it"),
            (&context.key_for(Action::ShowHow), "Show me how"),
            (&context.key_for(Action::Attempts), "All your attempts at it"),
            ("Tab", "The other campaign"),
            ("Esc", "Back"),
        ];
        keys.map(|(key, label)| Button::new(key, label)).into()
    }
}
