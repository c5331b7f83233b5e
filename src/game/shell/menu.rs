//! How every menu answers the keyboard, the mouse and a gamepad.

use super::input::{Event, Nav};
use super::key::Key;
use super::mode::{Context, Mode, Next};
use crate::choice::Choice;
use crate::error::Result;
use crate::game::sound::Cue;
use crate::scene::ui::menu::{Row, Sheet, Target, USUAL_WIDTH};
use crate::strokes::Canvas;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    Accept,
    Less,
    More,
    Digit(u8),
    Erase,
}

impl Step {
    /// The neighbour of `index` in a ring of `count`.
    pub fn around(self, index: usize, count: usize) -> usize {
        match self {
            Self::Less => (index + count.max(1) - 1) % count.max(1),
            Self::Accept | Self::More => (index + 1) % count.max(1),
            Self::Digit(_) | Self::Erase => index,
        }
    }

    pub fn cycle<C: Choice>(self, choice: C) -> C {
        C::ALL[self.around(C::ALL.iter().position(|&other| other == choice).unwrap_or(0), C::ALL.len())]
    }

    /// The next rung up or down, from a value that need not be on one.
    pub fn climb<T: Copy + PartialOrd>(self, value: T, rungs: &[T]) -> T {
        match self {
            Self::Less => rungs.iter().rfind(|&&rung| rung < value),
            Self::More => rungs.iter().find(|&&rung| rung > value),
            Self::Accept => rungs.iter().find(|&&rung| rung > value).or(rungs.first()),
            Self::Digit(_) | Self::Erase => None,
        }
        .copied()
        .unwrap_or(value)
    }

    /// `climb`, for a whole number that can also be typed. Typing past `most` starts a new number.
    pub fn count(self, value: u64, rungs: &[u64], most: u64) -> u64 {
        match self {
            Self::Digit(digit) => value
                .checked_mul(10)
                .and_then(|tens| tens.checked_add(digit.into()))
                .filter(|&typed| typed <= most)
                .unwrap_or(digit.into()),
            Self::Erase => value / 10,
            _ => self.climb(value, rungs),
        }
    }

    pub fn seed(self, seed: u64) -> u64 {
        match self {
            Self::Accept => super::mode::fresh_seed(),
            _ => self.count(seed, &[seed.saturating_sub(1), seed.saturating_add(1)], u64::MAX),
        }
    }
}

pub struct Item<A> {
    pub row: Row,
    pub action: A,
}

impl<A> Item<A> {
    pub fn new(action: A, label: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { row: Row { label: label.into(), hint: hint.into(), ..Row::default() }, action }
    }

    pub fn showing(mut self, value: impl ToString) -> Self {
        self.row.value = value.to_string();
        self
    }

    pub fn adjustable(mut self, value: impl ToString) -> Self {
        self.row.adjustable = true;
        self.showing(value)
    }

    pub fn switch(self, on: bool) -> Self {
        self.adjustable(if on { "on" } else { "off" })
    }

    pub fn locked(mut self, locked: bool) -> Self {
        self.row.locked = locked;
        self
    }
}

#[derive(Default)]
pub struct Menu {
    pub selected: usize,
    first: usize,
    /// The part of a notch that has not yet moved a row. A touchpad scrolls by many small parts.
    scrolled: f64,
    /// If it is not the usual one.
    width: Option<f64>,
    /// The targets as they were last drawn.
    targets: Vec<Target>,
}

impl Menu {
    pub fn handle<A>(
        &mut self,
        event: &Event,
        mut items: Vec<Item<A>>,
        context: &mut Context,
    ) -> Option<(A, Step)> {
        let (before, last) = (self.selected, items.len().checked_sub(1)?);
        let under_pointer = context
            .input
            .pointer
            .and_then(|at| Some((at, *self.targets.iter().find(|target| target.area.contains(at))?)));
        let mut step = None;
        match (event, event.nav(), under_pointer) {
            (_, Some(Nav::Up), _) => self.selected = Step::Less.around(self.selected, items.len()),
            (_, Some(Nav::Down), _) => self.selected = Step::More.around(self.selected, items.len()),
            (_, Some(Nav::Left), _) => step = Some(Step::Less),
            (_, Some(Nav::Right), _) => step = Some(Step::More),
            (_, Some(Nav::Accept), _) => step = Some(Step::Accept),
            (Event::Key { key: Key::Backspace, .. }, ..) => step = Some(Step::Erase),
            (Event::Key { key, .. }, ..) => step = key.digit().map(Step::Digit),
            (Event::Wheel(notches), ..) => {
                let total = self.scrolled + notches;
                (self.selected, self.scrolled) =
                    (self.selected.saturating_add_signed(-total as isize), total.fract());
            }
            (Event::Pointer(_), _, Some((_, target))) => self.selected = target.row,
            (Event::Press, _, Some((at, target))) => {
                self.selected = target.row;
                step =
                    Some(target.less.map_or(Step::Accept, |less| {
                        if less.contains(at) { Step::Less } else { Step::More }
                    }));
            }
            _ => {}
        }
        self.selected = self.selected.min(last);
        let Item { row, action } = items.swap_remove(self.selected);
        let step = step.filter(|&step| !row.locked && (row.adjustable || step == Step::Accept));
        context.cues.extend((step.is_some() || self.selected != before).then_some(Cue::Click));
        step.map(|step| (action, step))
    }

    pub fn draw<A>(
        &mut self,
        canvas: &mut Canvas,
        [title, subtitle]: [&str; 2],
        items: Vec<Item<A>>,
        grand: bool,
        context: &Context,
    ) {
        let rows: Vec<Row> = items.into_iter().map(|item| item.row).collect();
        self.selected = self.selected.min(rows.len().saturating_sub(1));
        self.targets = Sheet {
            title,
            subtitle,
            rows: &rows,
            selected: self.selected,
            grand,
            width: self.width.unwrap_or(USUAL_WIDTH),
        }
        .draw(canvas, &mut self.first, &context.theme());
    }
}

/// A screen that is only a menu. It gets a last row that goes back.
pub trait Page {
    type Action;

    /// Its title, and a line under that.
    fn heading(&self, context: &Context) -> [String; 2];
    fn name(&self) -> &'static str;
    fn items(&self, context: &Context) -> Vec<Item<Self::Action>>;
    fn choose(&mut self, action: Self::Action, step: Step, context: &mut Context) -> Result<Next>;

    fn width(&self) -> Option<f64> {
        None
    }

    /// Called before it is drawn, with the selected row.
    fn prepare(&mut self, _row: usize) {}

    /// A picture of the selected row.
    fn draw_aside(&mut self, _action: Self::Action, _canvas: &mut Canvas, _context: &Context) {}

    /// Whether it is waiting for any key at all, which then goes to `capture`.
    fn is_capturing(&self) -> bool {
        false
    }

    fn capture(&mut self, _key: Key, _context: &mut Context) -> Result<()> {
        Ok(())
    }
}

pub struct PageMode<P> {
    page: P,
    menu: Menu,
}

impl<P: Page + 'static> PageMode<P> {
    pub fn open(page: P, selected: usize) -> Next {
        Next::push(Self { menu: Menu { selected, width: page.width(), ..Menu::default() }, page })
    }

    fn items(&self, context: &Context) -> Vec<Item<Option<P::Action>>> {
        let own = self
            .page
            .items(context)
            .into_iter()
            .map(|Item { row, action }| Item { row, action: Some(action) });
        own.chain([Item::new(None, "Back", "")]).collect()
    }
}

impl<P: Page + 'static> Mode for PageMode<P> {
    fn title(&self) -> String {
        self.page.name().to_owned()
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if self.page.is_capturing() {
            let key = if *event == Event::Press { Some(Key::Escape) } else { event.pressed() };
            return key.map_or(Ok(()), |key| self.page.capture(key, context)).map(|()| Next::Stay);
        }
        match self.menu.handle(event, self.items(context), context) {
            _ if event.nav() == Some(Nav::Back) => Ok(Next::Pop),
            Some((None, _)) => Ok(Next::Pop),
            Some((Some(action), step)) => self.page.choose(action, step, context),
            None => Ok(Next::Stay),
        }
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        canvas.fill(&canvas.bounds().corners(), context.theme().space.faded(0.7));
        self.page.prepare(self.menu.selected);
        let [title, subtitle] = self.page.heading(context);
        self.menu.draw(canvas, [&title, &subtitle], self.items(context), false, context);
        if let Some(action) = self.items(context).swap_remove(self.menu.selected).action {
            self.page.draw_aside(action, canvas, context);
        }
    }

    fn wants_every_key(&self) -> bool {
        self.page.is_capturing()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::Player;

    #[test]
    fn a_row_takes_a_whole_notch_of_scrolling() {
        let (mut player, mut menu) = (Player::new(|_| None), Menu::default());
        let rows = [0.0, -0.25, -0.25, -0.25, -0.25, 0.0, -2.0, 1.0].map(|notches| {
            let items = (0..9).map(|row| Item::new(row, "", "")).collect();
            menu.handle(&Event::Wheel(notches), items, &mut player.game.context);
            menu.selected
        });
        assert_eq!(rows, [0, 0, 0, 0, 1, 1, 3, 2]);
    }
}
