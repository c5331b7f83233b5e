use super::demo_flight::DemoFlight;
use super::handles::Grip;
use super::pages::PAGES;
use super::sheet::Layout;
use super::{Place, School};
use crate::game::shell::input::Event;
use crate::game::tests::Player;
use crate::math::geometry::{Point, point};
use crate::render::Renderer;
use crate::sim::mission::outcome::Outcome;

/// At a step, counted from one as on the screen, once `arrange` has had each handle.
fn arranged(page: usize, step: usize, arrange: impl Fn(&mut Grip)) -> Player {
    Player::new(|context| {
        let mut school = School::open(context).unwrap();
        school.go(Place { page: page - 1, step: step - 1 }, context).unwrap();
        school.handles.all.iter_mut().for_each(|handle| arrange(&mut handle.grip));
        Some(Box::new(school))
    })
}

pub(super) fn at(page: usize, step: usize) -> Player {
    arranged(page, step, |_| {})
}

/// With every vector of no length.
pub(super) fn zeroed(page: usize, step: usize) -> Player {
    arranged(page, step, |grip| {
        if let Grip::Pin { at, .. } = grip {
            *at = Point::ZERO;
        }
    })
}

impl Player {
    pub(super) fn repeat(&mut self, key: &str, times: usize) -> &mut Self {
        (0..times).for_each(|_| self.press(key));
        self
    }

    /// A row's value is drawn just before its name.
    #[track_caller]
    pub(super) fn reading(&mut self, name: &str) -> String {
        let texts = self.texts();
        let row = texts.iter().rposition(|text| text == name);
        texts[row.unwrap_or_else(|| panic!("no `{name}` in {texts:?}")) - 1].clone()
    }

    #[track_caller]
    pub(super) fn number(&mut self, name: &str) -> f64 {
        self.reading(name).split([' ', '°']).next().unwrap().parse().unwrap()
    }

    #[track_caller]
    pub(super) fn reads(&mut self, expected: &[(&str, &str)]) -> &mut Self {
        for (name, value) in expected {
            assert_eq!(self.reading(name), *value, "{name}");
        }
        self
    }

    /// On a board whose origin is in the middle of the diagram.
    pub(super) fn drag_pin(&mut self, from: (f64, f64), to: (f64, f64)) -> &mut Self {
        let diagram = Layout::of(self.game.context.page()).diagram;
        let unit = (diagram.size() / point(16.0, 12.0)).min_element();
        self.drag(&[from, to].map(|(x, y)| diagram.centre() + point(x, -y) * unit));
        self
    }

    fn place_of(&mut self, text: &str) -> Point {
        self.game.compose(false).labels.iter().rfind(|(_, label)| label == text).unwrap().0.centre()
    }

    fn click(&mut self, text: &str) -> &mut Self {
        let place = self.place_of(text);
        self.drag(&[place]);
        self
    }

    /// Takes the selected dial to its end.
    pub(super) fn finish(&mut self) -> &mut Self {
        self.repeat("ArrowRight", 400)
    }
}

#[test]
fn the_title_leads_through_every_step_and_each_is_drawn() {
    let (mut player, mut renderer) = (Player::new(|_| None), Renderer::offscreen().unwrap());
    player.click("More");
    player.click("The mathematics");
    let (mut titles, mut sheet) = (Vec::new(), image::RgbImage::new(5 * 160, 8 * 90));
    while player.game.title() != "Perilune - more" {
        player.wait(2.0);
        titles.push(player.game.title());
        let (place, image) =
            (titles.len() as i64 - 1, renderer.capture(&player.game.frame(), [160, 90]).unwrap());
        image::imageops::replace(&mut sheet, &image, place % 5 * 160, place / 5 * 90);
        player.press("Enter");
    }
    crate::references::assert_looks_like(&sheet, "school");
    for page in PAGES {
        let last = titles.iter().rfind(|title| title.contains(&format!("- {} -", page.name)));
        assert!(last.is_some_and(|title| title.ends_with("In a flight")), "{}", page.name);
    }
}

#[test]
fn every_step_stays_legible_wherever_its_handles_are() {
    for (page, steps) in (1..).zip(PAGES.iter().map(|page| (page.steps)().unwrap().len())) {
        for (step, end) in (1..=steps).flat_map(|step| [-1.0, 0.0, 0.4, 1.0].map(|end| (step, end))) {
            let mut player = arranged(page, step, |grip| match grip {
                Grip::Pin { at, pin } if end != 0.4 => *at = (pin.middle + end * point(7.5, 5.5)) * end.abs(),
                Grip::Dial { value, scale } if end != 0.0 => {
                    *value = (scale.low + end.max(0.0) * (scale.high - scale.low)).round()
                }
                _ => {}
            });
            player.check_layout();
            for text in player.texts() {
                let is_broken = |word: &str| ["NaN", "inf"].contains(&word) || word.contains('…');
                assert!(!text.split([' ', '(', ')', ',', '-']).any(is_broken), "{page}.{step}: {text}");
            }
            assert!(player.game.frame().vertices.iter().flat_map(|vertex| vertex.at).all(f32::is_finite));
        }
    }
}

#[test]
fn the_flights_that_pages_end_on_land() {
    for demo_flight in [DemoFlight::fly(), DemoFlight::round_a_moon()] {
        assert_eq!(demo_flight.unwrap().recording.ending.outcome, Outcome::Landed);
    }
}

#[test]
fn a_paused_page_needs_no_frames() {
    let mut player = at(6, 1);
    let mut is_moving = |keys: &str| {
        player.press(keys);
        player.wait(1.0);
        player.game.frame();
        player.game.needs_frame()
    };
    assert_eq!(
        ["Tab", "Space", "Space", "Tab ArrowRight", "Digit4"].map(&mut is_moving),
        [true, false, true, false, false]
    );
}

#[test]
fn the_mouse_and_a_gamepad_reach_pages_steps_and_handles() {
    let mut player = at(1, 1);
    player.click("vertices").reads(&[("vertices", "← off →")]).click("4 VECTORS").click("Next step");
    let row = player.place_of("k");
    player.drag(&[row.with_x(200.0), point(2e4, 0.0)]);
    player.game.handle(&Event::Pointer(row));
    player.reads(&[("k", "2.0"), ("k × v", "(8.00, 6.00)")]).press("PadWest PadUp PadUp PadLeft");
    player.reads(&[("v", "(3.5, 4.0)")]).press("PadLeftBumper PadLeftBumper Digit9 Digit0");
    assert_eq!(player.game.title(), "Perilune - the mathematics - the stack - In a flight");
    player.press("PadEast");
    assert_eq!(player.game.title(), "Perilune");
}
