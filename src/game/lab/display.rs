//! What the lab puts on the page.

use super::Lab;
use super::commands::{Command, key_for};
use super::worker::Subject;
use crate::choice::Choice;
use crate::game::editor::tools::Tool;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Rect, point};
use crate::pictures;
use crate::run::milestones::Milestone;
use crate::scene::lab;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::{RunSummary, archive, families, selection};
use crate::scene::ui::theme::MARGIN;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::snapshot::swarm::Swarm;
use crate::strokes::{Canvas, TextStyle};
use crate::words::grouped;

/// An endless run has milestones on every world, and the timeline marks only the latest.
const MOST_MARKS: usize = 60;

impl Lab {
    pub(super) fn draw_ghosts(&self, canvas: &mut Canvas, context: &Context) {
        let (Some(swarm), Some(camera), theme) = (&self.player.swarm, &self.viewport.camera, context.theme())
        else {
            return;
        };
        let color_by = self.color_by();
        let unflown = self.editing.as_ref().and_then(|editing| Some((editing, editing.unflown.as_ref()?)));
        if let Some(picked) = &self.picked {
            return picked.draw_world(
                canvas,
                camera,
                color_by,
                self.interface && self.menu.is_none(),
                &theme,
            );
        } else if let Some(glide) = &self.glide {
            glide.draw(canvas, &swarm.scenery, *camera, &theme);
        } else if let Some((editing, scenery)) = unflown {
            editing.view().draw_ground(canvas, scenery, camera, &theme);
        } else if let Some(age_s) = self.player.selection_s() {
            lab::draw_selection(canvas, swarm, camera, color_by, age_s, &theme);
        } else {
            lab::draw_swarm(canvas, swarm, camera, color_by, self.player.time_s, &theme);
        }
        if let Some(editing) = self.editing.as_ref().filter(|_| self.interface) {
            editing.view().draw_handles(canvas, camera, context);
        }
    }

    /// The right of the page has a followed pilot, or the genes of a selection, or else the charts. Returns any words
    /// that go with that.
    fn draw_side(
        &self,
        canvas: &mut Canvas,
        swarm: &Swarm,
        summary: &RunSummary,
        context: &Context,
    ) -> Option<&'static str> {
        let (theme, page) = (context.theme(), canvas.size());
        if let Some(picked) = &self.picked {
            let hint = picked.has_network().then_some("Point at a sense to see what it means.");
            return picked.draw_panel(canvas, context.input.pointer, &theme).or(hint);
        }
        if let Some((own, age_s)) = swarm.selection.as_ref().zip(self.player.selection_s()) {
            selection::draw_panel(canvas, swarm, own, age_s, &theme);
            return None;
        }
        let height = (0.56 * page.y).min(420.0);
        lab::sidebar(canvas, height, summary, lab::Marker::of(swarm), &theme);
        if self.color_by() == ColorBy::Founder {
            let min = point(page.x - MARGIN - lab::SIDEBAR + 10.0, MARGIN + height + 4.0);
            let area = Rect { min, max: point(page.x - MARGIN, (min.y + 170.0).min(page.y - 96.0)) };
            families::chart(canvas, area, &self.player.status().families, swarm.row.generation, &theme);
        }
        None
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, page, status) = (context.theme(), canvas.size(), self.player.status());
        let Some(swarm) = self.player.swarm.clone() else {
            let words =
                format!("Flying the first {} pilots…", grouped(status.run.config.settings.population as u64));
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
        let aside = self.draw_side(canvas, &swarm, &summary, context);

        let foot = point(page.x / 2.0, page.y - 78.0);
        widgets::scrim(canvas, Rect::new(0.0, page.y - 56.0, page.x, 56.0), point(0.0, -36.0), 0.75, &theme);
        if self.player.awaited.is_some_and(Subject::spans_the_run) {
            let is_of_world = swarm.world.is_some() && self.player.awaited == Some(Subject::Exposure);
            let span = if is_of_world { "the latest world's generations" } else { "the whole run" };
            canvas.text(
                foot,
                &format!("Going through {span}: {:.0}%", 100.0 * self.player.exposure_progress()),
                theme.body().centred(),
            );
        } else if let Some(words) = aside.map(str::to_owned).or_else(|| self.narration(&swarm)) {
            widgets::subtitle(canvas, foot.y, &words, TextStyle::new(10.5, theme.text));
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
            .rev()
            .take(MOST_MARKS)
            .rev()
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
            button(Command::Edit, if swarm.world.is_some() { "editor" } else { "edit" }),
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
            tools
                .chain([
                    button(Command::Undo, "undo"),
                    (Button::new("Y", "redo"), Command::Redo),
                    (Button::new("Esc", "stop editing"), Command::Edit),
                ])
                .collect()
        });
        let (buttons, commands): (Vec<_>, Vec<_>) = tools.unwrap_or(usual).into_iter().unzip();
        self.toolbar = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme)
            .into_iter()
            .zip(commands)
            .collect();
    }
}
