//! A chapter's list of missions.

use std::ops::Range;

use crate::error::Result;
use crate::game::campaign::{self, CampaignMission, MEDALS};
use crate::game::flight::Flight;
use crate::game::menu::{Item, Page, PageMode, Step};
use crate::game::mode::{Context, Next};
use crate::math::geometry::point;
use crate::scene::{ghosts, menu};
use crate::snapshot::scenery::Scenery;
use crate::store::builtin::{CHAPTERS, MISSIONS};
use crate::strokes::{Canvas, TextStyle};

struct Missions {
    name: &'static str,
    missions: Range<usize>,
    /// The last one looked at.
    preview: Option<(usize, CampaignMission)>,
}

pub fn open(chapter: usize, context: &Context) -> Next {
    let (name, missions) = CHAPTERS[chapter].clone();
    let unwon = missions.clone().position(|index| campaign::medal(index, &context.scores) == 0);
    PageMode::open(Missions { name, missions, preview: None }, unwon.unwrap_or(0))
}

impl Page for Missions {
    type Action = usize;

    fn name(&self) -> &'static str {
        self.name
    }

    fn heading(&self, context: &Context) -> [String; 2] {
        [
            self.name.to_uppercase(),
            format!(
                "{} of {} landed. Each landing opens the next two.",
                campaign::medal_count(self.missions.clone(), &context.scores),
                self.missions.len()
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
            let label = format!("{:>2}  {}", index + 1 - self.missions.start, campaign::title(index));
            Item::new(index, label, "")
                .showing(result.unwrap_or(if open { "" } else { "locked" }.to_owned()))
                .locked(!open)
        };
        self.missions.clone().map(item).collect()
    }

    fn choose(&mut self, index: usize, _step: Step, context: &mut Context) -> Result<Next> {
        Ok(Next::push(Flight::new(CampaignMission::new(index)?, context)?))
    }

    fn draw_aside(&mut self, index: usize, canvas: &mut Canvas, context: &Context) {
        self.preview = self
            .preview
            .take()
            .filter(|(shown, _)| *shown == index)
            .or_else(|| Some((index, CampaignMission::new(index).ok()?)));
        let (Some((_, mission)), theme, mut area) =
            (&self.preview, context.theme(), menu::aside(canvas.size()))
        else {
            return;
        };
        area.max.y -= 50.0;
        ghosts::thumbnail(canvas, area, &Scenery::of(&mission.setup), &[], &theme);
        let description = format!("{}.", mission.setup.scenario.description);
        let y = canvas.paragraph(
            point(area.min.x, area.max.y + 24.0),
            area.size().x,
            &description,
            TextStyle::new(10.0, theme.text),
        );
        canvas.paragraph(point(area.min.x, y + 4.0), area.size().x, &mission.medal_line(), theme.small());
    }
}
