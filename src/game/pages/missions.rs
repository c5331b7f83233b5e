//! The campaign's list of missions.

use crate::error::Result;
use crate::game::campaign::{self, MEDALS, Sortie};
use crate::game::flight::Flight;
use crate::game::menu::{Item, Page, PageMode, Step};
use crate::game::mode::{Context, Next};
use crate::math::geometry::point;
use crate::scene::{ghosts, menu};
use crate::store::builtin::MISSIONS;
use crate::strokes::{Canvas, Type};

struct Missions {
    /// The last one looked at.
    preview: Option<(usize, Sortie)>,
}

pub fn open(context: &Context) -> Next {
    let unwon = (0..MISSIONS.len()).find(|&index| campaign::medal(index, &context.scores) == 0);
    PageMode::open(Missions { preview: None }, unwon.unwrap_or(0))
}

impl Page for Missions {
    type Action = usize;

    fn name(&self) -> &'static str {
        "campaign"
    }

    fn heading(&self, context: &Context) -> [String; 2] {
        [
            "CAMPAIGN".to_owned(),
            format!(
                "{} of {} landed. Each landing opens the next two.",
                campaign::medal_count(&context.scores),
                MISSIONS.len()
            ),
        ]
    }

    fn items(&self, context: &Context) -> Vec<Item<usize>> {
        let item = |index: usize| {
            let (open, record) = (
                campaign::is_open(index, &context.scores),
                context.scores.records.get(MISSIONS[index].scenario.name),
            );
            let result = record.map(|record| {
                format!("{}  {:.0}", MEDALS[campaign::medal(index, &context.scores)], record.score)
            });
            let label = format!("{:>2}  {}", index + 1, campaign::title(index));
            Item::new(index, label, "")
                .showing(result.unwrap_or(if open { "" } else { "locked" }.to_owned()))
                .locked(!open)
        };
        (0..MISSIONS.len()).map(item).collect()
    }

    fn choose(&mut self, index: usize, _step: Step, context: &mut Context) -> Result<Next> {
        Ok(Next::push(Flight::new(Sortie::new(index)?, context)?))
    }

    fn draw_aside(&mut self, index: usize, canvas: &mut Canvas, context: &Context) {
        self.preview = self
            .preview
            .take()
            .filter(|(shown, _)| *shown == index)
            .or_else(|| Some((index, Sortie::new(index).ok()?)));
        let (Some((_, sortie)), theme, mut area) =
            (&self.preview, context.theme(), menu::aside(canvas.size()))
        else {
            return;
        };
        area.max.y -= 50.0;
        ghosts::thumbnail(canvas, area, &sortie.evolved.scenery(), &[], &theme);
        let description = format!("{}.", sortie.site.scenario.description);
        let y = canvas.paragraph(
            point(area.min.x, area.max.y + 24.0),
            area.size().x,
            &description,
            Type::new(10.0, theme.text),
        );
        canvas.paragraph(point(area.min.x, y + 4.0), area.size().x, &sortie.medal_line(), theme.small());
    }
}
