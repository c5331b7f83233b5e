//! What the lab puts on the page.

use super::Lab;
use super::commands::{Command, key_for};
use super::worker::Subject;
use crate::choice::Choice;
use crate::evolve::OptimizerKind;
use crate::game::editor::tools::Tool;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, point};
use crate::pictures;
use crate::run::milestones::Milestone;
use crate::scene::lab;
use crate::scene::lab::{archive, ghosts, inspector};
use crate::scene::ui::theme::MARGIN;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::scene::world::{battle, effects, mission, terrain};
use crate::snapshot::swarm::Swarm;
use crate::strokes::{Canvas, TextStyle, placed};
use crate::train::config::settings::Genome;

impl Lab {
    pub(super) fn draw_ghosts(&self, canvas: &mut Canvas, context: &Context) {
        let (Some(swarm), Some(camera), theme) = (&self.player.swarm, &self.viewport.camera, context.theme())
        else {
            return;
        };
        let Some(picked) = &self.picked else {
            match self.editing.as_ref().and_then(|editing| Some((editing, editing.unflown.as_ref()?))) {
                Some((editing, scenery)) => editing.view().draw_ground(canvas, scenery, camera, &theme),
                None => lab::draw_swarm(canvas, swarm, camera, self.color_by(), self.player.time_s, &theme),
            }
            if let Some(editing) = self.editing.as_ref().filter(|_| self.interface) {
                editing.view().draw_handles(canvas, camera, context);
            }
            return;
        };
        let (swarm, mut labels) = (&picked.swarm, Vec::new());
        let moment = picked.recording.moment(&swarm.scenery, picked.time_s);
        // Ghosts are measured from the target, which on a round world may have moved since they set out.
        let setup = swarm.source.as_ref().map(|source| &source.setup);
        let moved = setup.map_or(Point::ZERO, |setup| setup.target_in(&moment.world) - setup.target());
        terrain::draw_world_at(canvas, &swarm.scenery, &moment.world, camera, &theme, |canvas| {
            battle::draw(canvas, &moment, &theme);
            mission::draw(canvas, &moment, effects::shown(canvas, &moment, &moment.craft).position(), &theme);

            let ghost = picked.ghost.map_or(&swarm.champion, |index| &swarm.ghosts.flights[index]);
            if self.interface {
                labels = picked.draw_senses(canvas, &moment, &theme);
            }
            canvas.with(placed(moved, 1.0, 0.0), |canvas| {
                canvas.faded(0.45, |canvas| ghosts::draw(canvas, swarm, self.color_by(), None, &theme));
                let craft = moment.craft.moved(moment.craft.position() - moved, Point::ZERO);
                ghosts::draw_followed(canvas, swarm, ghost, &craft, &theme);
            });
        });
        let page = canvas.size();
        let is_clear = |at: &Point| {
            (300.0..page.x - inspector::WIDTH - 110.0).contains(&at.x)
                && (20.0..page.y - 80.0).contains(&at.y)
        };
        for (at, label) in labels.into_iter().filter(|(at, _)| is_clear(at) && self.menu.is_none()) {
            canvas.text(at, label, theme.small().centred());
        }
    }

    /// A line for someone who has never heard of a genetic algorithm.
    fn narration(&self, swarm: &Swarm) -> Option<&'static str> {
        let (settings, since) = (
            self.player.status().run.config.settings,
            swarm.source.as_ref().map_or(0, |source| source.since),
        );
        Some(match (swarm.row.generation, settings.optimizer) {
            _ if self.player.awaited.is_some_and(Subject::spans_the_run) || self.picked.is_some() => {
                return None;
            }
            _ if let Some(editing) = &self.editing => editing.tool.hint(),
            _ if swarm.is_exposure() => return None,
            (generation, _) if since > 0 && generation < since + 3 => {
                "The flight has changed. The pilots carry on from what they know."
            }
            (1, _) if settings.genome == Genome::Plan => "Every line is a flight plan made at random.",
            (1, _) => "Every line is a pilot with random genes. None knows how to fly.",
            (2..=4, OptimizerKind::Ga) => {
                "The least bad become parents. Their children are mixtures, with a few mutations."
            }
            (2..=4, OptimizerKind::MapElites) => {
                "Each cell of the map keeps its best pilot. Children are bred from them all."
            }
            (2..=4, OptimizerKind::Nsga2) => "A pilot is kept unless another beats it on both measures.",
            (2..=4, _) => "Each new generation is drawn from around the least bad of the last.",
            _ if self.player.is_at_end() && swarm.archive.is_some() => {
                "The run is over. Click a pilot in the chart on the left to follow it."
            }
            _ if self.player.is_at_end() && self.player.time_s.is_none() => {
                "The run is over. Click a ghost to follow it, try the long exposure, or export a poster."
            }
            _ => return None,
        })
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, page, status) = (context.theme(), canvas.size(), self.player.status());
        let Some(swarm) = self.player.swarm.clone() else {
            let words = format!(
                "Flying the first {} pilots…",
                widgets::grouped(status.run.config.settings.population as u64)
            );
            canvas.text(page / 2.0, &words, theme.body().centred());
            return;
        };
        let summary = pictures::runs::summary(&status.run, status.history.rows());
        lab::heading(canvas, &swarm, swarm.tally(None), &summary, self.color_by(), &theme);
        if let Some((view, ghost)) =
            self.picked.as_ref().and_then(|picked| picked.swarm.archive.as_ref().zip(picked.ghost))
        {
            archive::mark(canvas, view, ghost, &theme);
        }
        match &self.picked {
            Some(picked) => picked.draw_panel(canvas, &theme),
            None => lab::sidebar(
                canvas,
                (0.56 * canvas.size().y).min(420.0),
                &summary,
                lab::Marker::of(&swarm),
                &theme,
            ),
        }

        let foot = point(page.x / 2.0, page.y - 78.0);
        widgets::scrim(
            canvas,
            crate::math::geometry::Rect::new(0.0, page.y - 56.0, page.x, 56.0),
            point(0.0, -36.0),
            0.75,
            &theme,
        );
        if self.player.awaited.is_some_and(Subject::spans_the_run) {
            canvas.text(
                foot,
                &format!("Going through the whole run: {:.0}%", 100.0 * self.player.exposure_progress()),
                theme.body().centred(),
            );
        } else if let Some(words) = self.narration(&swarm) {
            canvas.text(foot, words, TextStyle::new(10.5, theme.text).centred());
        }
        if let Some((words, left_s)) = self.caption.as_ref().filter(|_| self.picked.is_none()) {
            let style = TextStyle::new(13.0, theme.landed);
            canvas.faded(left_s / 0.6, |canvas| {
                _ = widgets::banner(canvas, point(page.x / 2.0, MARGIN + 14.0), words, style, &theme)
            });
        }

        let along =
            |generation: u64| generation.saturating_sub(1) as f64 / (self.player.span() - 1).max(1) as f64;
        let color = |milestone| match milestone {
            Milestone::SoftTouchdown => theme.off_pad,
            Milestone::First(_) => theme.flame,
            Milestone::PadLanding | Milestone::HalfLanding => theme.landed,
        };
        let marks = status
            .milestones
            .reached
            .iter()
            .map(|&(generation, milestone)| (along(generation), color(milestone)));
        let marks: Vec<_> = marks
            .chain(status.run.config.edits.iter().map(|edit| (along(edit.generation), theme.hero)))
            .collect();
        widgets::timeline(
            canvas,
            along(self.player.generation()),
            along(status.head.generation),
            &marks,
            &theme,
        );

        let playing = self
            .picked
            .as_ref()
            .map_or(!self.player.paused && self.player.is_moving(), |picked| !picked.paused);
        let button = |command, label: &str| (Button::new(key_for(command, context), label), command);
        let lit = |(button, command): (Button, Command), on: bool| (button.lit(on), command);
        let usual = vec![
            button(Command::Pause, if playing { "pause" } else { "play" }),
            (Button::new("1-5", format!("pace: {}", self.player.pace.name())), Command::Pace),
            match self.picked {
                Some(_) => button(Command::Practice, "fly on from here"),
                None => (Button::new("Click", "follow a ghost"), Command::Champion),
            },
            button(Command::Colors, "colours"),
            lit(button(Command::Exposure, "exposure"), self.shows(Subject::Exposure)),
            button(Command::Edit, "edit"),
            button(Command::Race, "race"),
            button(Command::Training, "training"),
            button(Command::Poster, "poster"),
            button(Command::Film, "film"),
            button(Command::Interface, "hide"),
            (Button::new("Esc", "menu"), Command::Menu),
        ];
        let tools = self.editing.as_ref().map(|editing| {
            let tools = Tool::buttons(editing.tool).filter(|(_, tool)| !tool.adds_stage());
            let tools = tools.map(|(button, tool)| (button, Command::Tool(tool)));
            tools.chain([(Button::new("Esc", "stop editing"), Command::Edit)]).collect()
        });
        let (buttons, commands): (Vec<_>, Vec<_>) = tools.unwrap_or(usual).into_iter().unzip();
        self.toolbar = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme)
            .into_iter()
            .zip(commands)
            .collect();
    }
}
