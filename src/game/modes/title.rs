//! The title screen, with a real population evolving behind its menu.

use std::sync::Arc;
use std::time::Duration;

use super::calendar::Calendar;
use super::campaign;
use super::campaign_map::{CAMPAIGNS, Campaign, CampaignMap};
use super::daily;
use crate::error::Result;
use crate::evolve::OptimizerKind;
use crate::game::editor::Editor;
use crate::game::lab::exhibit::{Exhibit, Programme};
use crate::game::lab::{Lab, opening};
use crate::game::pages;
use crate::game::pages::more::Opener;
use crate::game::shell::input::{Event, Nav};
use crate::game::shell::job::{Channel, Job};
use crate::game::shell::menu::{Item, Menu};
use crate::game::shell::mode::{Context, Mode, Next, fresh_seed};
use crate::math::geometry::{Rect, point, smoothstep};
use crate::run::swarms::flown_swarm;
use crate::scenario::Scenario;
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::senses::{map_words, with_map_words};
use crate::scene::ui::theme::MARGIN;
use crate::scene::world::terrain;
use crate::snapshot::swarm::Swarm;
use crate::store;
use crate::strokes::Canvas;
use crate::train::config::RunConfig;
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;
use crate::train::trainer::Trainer;

const GENERATIONS_SHOWN: [u64; 9] = [1, 3, 6, 10, 16, 24, 36, 55, 90];
const FLIGHT_S: f64 = 5.0;
const HOLD_S: f64 = 1.6;
const FADE_S: f64 = 0.5;

#[derive(Default)]
pub struct Title {
    menu: Menu,
    /// Started when first needed. It gets one swarm ahead and then waits, so it costs nothing unseen.
    swarms: Option<Job<Swarm>>,
    swarm: Option<Arc<Swarm>>,
    age_s: f64,
}

/// `wilds`, with a showcase that is worth watching. A bred population lands together sooner than a sampled one.
fn wilds(population: usize) -> Result<(Arc<Scenario>, Request)> {
    let sampler = store::scenario::builtin("wilds")?;
    let (seed, optimizer) = (Some(sampler.scenic_seed(fresh_seed())), Some(OptimizerKind::Ga));
    Ok((sampler.scenario, Request { seed, optimizer, population: Some(population), ..Request::default() }))
}

fn evolve(channel: &Channel<Swarm>) -> Result<()> {
    let executor = Executor::new(Some(1))?;
    loop {
        let (scenario, request) = wilds(400)?;
        let mut trainer = Trainer::new(RunConfig::on_showcase(&scenario, &request)?, executor.clone())?;
        for generation in GENERATIONS_SHOWN {
            while trainer.generation() < generation {
                trainer.step()?;
            }
            channel.send(Ok(flown_swarm(&trainer)))?;
            drop(channel.wait(Duration::MAX, |state| state.unread.is_empty())?);
        }
    }
}

fn items(context: &Context) -> Vec<Item<Opener>> {
    let item = |label, hint, open: Opener| Item::new(open, label, hint);
    let today = crate::daily::today();
    let [progress, hauling_progress] = CAMPAIGNS.each_ref().map(|Campaign { missions, .. }| {
        let done = campaign::landed_count(missions.clone(), &context.scores);
        if done > 0 { format!("{done} / {}", missions.len()) } else { String::new() }
    });
    let streak = daily::streak(today, &context.scores);
    let campaign = if progress.is_empty() {
        "Learn to fly in a minute. Then see how long you can hold off evolution."
    } else {
        "How long can you hold off evolution?"
    };
    let landed = format!("Landed today. {}", daily::next_words());
    let daily = if daily::is_landed(today, &context.scores) {
        landed.as_str()
    } else {
        "New ground and a new craft every day, the same for everyone."
    };
    vec![
        item(CAMPAIGNS[0].name, campaign, |context| {
            Ok(Next::push(CampaignMap::open(&CAMPAIGNS[0], context)?))
        })
        .showing(progress),
        item(
            CAMPAIGNS[1].name,
            "Once you can land: haul pods, rescue crews and race through gates.",
            |context| Ok(Next::push(CampaignMap::open(&CAMPAIGNS[1], context)?)),
        )
        .showing(hauling_progress),
        item("Daily flight", daily, |_| Ok(Next::push(Calendar::open(crate::daily::today()))))
            .showing(if streak > 0 { daily::streak_words(streak) } else { String::new() }),
        item(
            "Watch evolution",
            "Pilots learn to land, and the worlds evolve to stay ahead of them.",
            |context| {
                let (config, limits) = opening::endless(fresh_seed())?;
                Ok(Next::push(Lab::start(config, limits, None, Executor::new(None)?, context)?))
            },
        ),
        item("Exhibit", "Evolution on the whole screen, which needs no keys and never ends.", |context| {
            let (config, limits) = opening::endless(fresh_seed())?;
            let programme = Programme { config, limits, out: None, executor: Executor::new(None)? };
            Ok(Next::push(Exhibit::start(programme, context).in_full_screen(context)))
        }),
        item("Level editor", "Draw a level, fly it, and let evolution set its medals.", |context| {
            Ok(Next::push(Editor::open(None, context)?))
        }),
        item("More", "Arcade, free flight, round worlds, replays and the mathematics.", |_| {
            Ok(pages::more::open())
        }),
        item("Settings", "Keys, sound and picture.", |_| Ok(pages::settings::open())),
        item("Quit", "", |_| Ok(Next::Quit)),
    ]
}

impl Mode for Title {
    fn title(&self) -> String {
        String::new()
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if event.nav() == Some(Nav::Back) {
            self.menu.selected = items(context).len() - 1;
        }
        self.menu.handle(event, items(context), context).map_or(Ok(Next::Stay), |(open, _)| open(context))
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        let swarms = self.swarms.get_or_insert_with(|| Job::start(evolve));
        self.age_s += if context.focused { elapsed_s } else { 0.0 };
        let due = self.age_s > FLIGHT_S + HOLD_S + FADE_S && !context.preferences.reduced_motion;
        // If the job fails the menu has a plain background, and the lab will say why when it is opened.
        if let Some(Ok(swarm)) = (due || self.swarm.is_none()).then(|| swarms.poll()).flatten() {
            (self.swarm, self.age_s) = (Some(Arc::new(swarm)), 0.0);
        }
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn runs_behind(&self) -> bool {
        true
    }

    fn is_moving(&self, context: &Context) -> bool {
        context.focused && (!context.preferences.reduced_motion || self.swarm.is_none())
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        let (Some(swarm), theme, page) = (&self.swarm, context.theme(), canvas.size()) else { return };
        let camera = Camera::framing(
            swarm.scenery.extent,
            Rect { min: page * point(0.42, 0.04), max: page * point(0.97, 0.9) },
            page,
        );
        let still = context.preferences.reduced_motion;
        let time_s = (self.age_s < FLIGHT_S && !still).then(|| swarm.duration_s() * self.age_s / FLIGHT_S);
        terrain::draw_world(canvas, &swarm.scenery, &camera, &theme, |canvas| {
            canvas.faded(
                if still { 1.0 } else { 1.0 - smoothstep((self.age_s - FLIGHT_S - HOLD_S) / FADE_S) },
                |canvas| {
                    ghosts::draw(canvas, swarm, ColorBy::Outcome, time_s, &theme);
                    ghosts::draw_hero(canvas, swarm, &swarm.champion, time_s, &theme);
                },
            );
        });
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        self.menu.draw(
            canvas,
            ["PERILUNE", "Fly it. Evolve it. Photograph it."],
            items(context),
            true,
            context,
        );
        if let Some(swarm) = &self.swarm {
            let words = swarm.source.as_ref().and_then(|source| map_words(&source.spec));
            let caption = format!(
                "{}: generation {}, {} of {} land",
                with_map_words("evolving now".to_owned(), words),
                swarm.row.generation,
                swarm.counts[0],
                swarm.ghosts.flights.len()
            );
            canvas.text(canvas.size() - point(MARGIN, 21.0), &caption, context.theme().small().right());
        }
    }
}
