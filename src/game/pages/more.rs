//! All that the title screen has no room for.

use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::modes::arcade::Arcade;
use crate::game::school::School;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next, fresh_seed};
use crate::words::grouped;

pub type Opener = fn(&mut Context) -> Result<Next>;

struct More;

pub fn open() -> Next {
    PageMode::open(More, 0)
}

impl Page for More {
    type Action = Opener;

    fn name(&self) -> &'static str {
        "more"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["MORE", "Other ways to fly, and what you have kept."].map(str::to_owned)
    }

    fn items(&self, context: &Context) -> Vec<Item<Opener>> {
        let (item, best) = (|label, hint, open: Opener| Item::new(open, label, hint), context.scores.arcade);
        vec![
            item("Arcade", "One tank of fuel, and ever harder ground.", |context| {
                Ok(Next::push(Flight::new(Arcade::new(fresh_seed()), context)?))
            })
            .showing(if best > 0.0 { grouped(best as u64) } else { String::new() }),
            item("Free flight", "Fly any scenario or level, on any ground.", |context| {
                Ok(super::free_flight::open(context))
            }),
            item("Round worlds", "Orbit the Moon, walk round a tiny one, or build your own.", |_| {
                Ok(super::worlds::open())
            }),
            item("Replays", "Every flight is recorded, and can be raced or sent to a friend.", |context| {
                Ok(super::library::flights(context))
            }),
            item("Gallery", "Your cards, posters, screenshots and films.", |context| {
                Ok(super::gallery::open(context))
            }),
            item("Saved runs", "Go back through an earlier evolution, or carry it on.", |context| {
                Ok(super::library::runs(context))
            }),
            item(
                "Open a file",
                "A level, a flight, a card, a pilot or a run from anywhere on this computer.",
                |_| super::files::open(),
            ),
            item("The mathematics", "Vectors, matrices and evolution, with handles to move.", |context| {
                Ok(Next::push(School::open(context)?))
            }),
        ]
    }

    fn choose(&mut self, open: Opener, _step: Step, context: &mut Context) -> Result<Next> {
        open(context)
    }
}
