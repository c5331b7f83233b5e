//! What the lab saves: pilots, scenarios, posters and films.

use super::Lab;
use super::commands::Command;
use crate::error::Result;
use crate::film::RunFilm;
use crate::game::shell::filming;
use crate::game::shell::mode::{Context, Photo};
use crate::pictures;
use crate::pictures::{Charts, Framing};
use crate::scenario::Scenario;
use crate::store;
use crate::store::disk::{files, home};
use crate::train::execution::executor::Executor;

impl Lab {
    pub(super) fn save(&self, what: Command, context: &mut Context) -> Result<()> {
        let (source, run) = (self.source()?, &self.player.status().run);
        let stem = home::stamped(&run.config.scenario.name);
        let (folder, extension, text) = if what == Command::SavePilot {
            let trained = store::formats::pilot::provenance(&run.config, self.player.generation());
            (context.home.pilots(), "json", store::formats::pilot::to_json(&source.pilot(None), trained))
        } else {
            (
                context.home.scenarios(),
                "toml",
                store::scenario::to_toml(&Scenario {
                    name: stem.clone(),
                    ..Scenario::clone(&source.scenario)
                })?,
            )
        };
        let path = files::save_new(&folder, &stem, extension, |out| out.write_all(text.as_bytes()))?;
        context.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(super) fn framing(&self, size: [u32; 2], context: &Context) -> Framing {
        let view = self.viewport.camera.map(|camera| camera.view(context.page()));
        Framing {
            size,
            view,
            roll: self.viewport.camera.map_or(0.0, |camera| camera.roll),
            time_s: self.player.time_s,
            color_by: Some(self.color_by()),
            theme: context.theme_name(),
            interface: self.interface,
            ..Framing::default()
        }
    }

    pub(super) fn export_film(&self, context: &mut Context) {
        let (status, threads) = (self.player.status(), self.threads);
        let (theme, color_by, interface) = (context.theme_name(), self.color_by, self.interface);
        let title = format!("{:.20} evolution film", status.run.config.scenario.name);
        let prepare: filming::Prepare = Box::new(move |report| {
            let (run, history) = (status.run.clone(), status.history.rows().to_vec());
            Ok(Box::new(RunFilm::new(run, history, &Executor::new(Some(threads))?, report)?))
        });
        filming::toggle(
            context,
            title,
            Framing { theme, color_by, interface, ..Framing::default() },
            None,
            prepare,
        );
    }

    /// A poster that was asked for waits until what the viewer asked to see has come.
    pub(super) fn export_poster(&mut self, context: &mut Context) {
        let is_gliding = self.glide.is_some() && self.menu.is_none();
        self.owes_poster = self.player.awaited.is_some() || is_gliding;
        if self.owes_poster {
            return context.tell("The poster will be drawn as soon as the picture is complete.");
        }
        let (Some(swarm), status) = (&self.player.swarm, self.player.status()) else { return };
        let charts = if self.poster_charts { Charts::Beside } else { Charts::None };
        let framing = Framing { charts, ..self.framing(self.poster_size.map(|side| side.max(1)), context) };
        let list = pictures::runs::swarm_picture(
            swarm,
            &pictures::runs::summary(&status.run, status.history.rows()),
            &framing,
        );
        let notes = pictures::runs::run_notes(&status.run, swarm, &framing);
        context.photos.push(Photo { list, size: framing.size, description: Box::new(|| Ok(notes)) });
        context.tell(format!("Drawing a poster of {} × {}…", framing.size[0], framing.size[1]));
    }
}
