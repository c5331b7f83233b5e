use super::handles::Grip;
use super::pages::PAGES;
use super::sheet::Layout;
use super::{Place, School};
use crate::game::input::Event;
use crate::game::tests::Player;
use crate::math::geometry::{Point, point};
use crate::render::Renderer;

/// At a step, counted from one as on the screen, once `arrange` has had each handle.
fn arranged(page: usize, step: usize, arrange: impl Fn(&mut Grip)) -> Player {
    Player::new(|context| {
        let mut school = School::open(context).unwrap();
        school.go(Place { page: page - 1, step: step - 1 }, context).unwrap();
        school.handles.all.iter_mut().for_each(|handle| arrange(&mut handle.grip));
        Some(Box::new(school))
    })
}

fn at(page: usize, step: usize) -> Player {
    arranged(page, step, |_| {})
}

/// With every vector of no length.
fn zeroed(page: usize, step: usize) -> Player {
    arranged(page, step, |grip| {
        if let Grip::Pin { at, .. } = grip {
            *at = Point::ZERO;
        }
    })
}

impl Player {
    fn repeat(&mut self, key: &str, times: usize) -> &mut Self {
        (0..times).for_each(|_| self.press(key));
        self
    }

    /// A row's value is drawn just before its name.
    #[track_caller]
    fn reading(&mut self, name: &str) -> String {
        let texts = self.texts();
        let row = texts.iter().rposition(|text| text == name);
        texts[row.unwrap_or_else(|| panic!("no `{name}` in {texts:?}")) - 1].clone()
    }

    #[track_caller]
    fn number(&mut self, name: &str) -> f64 {
        self.reading(name).split([' ', '°']).next().unwrap().parse().unwrap()
    }

    #[track_caller]
    fn reads(&mut self, expected: &[(&str, &str)]) -> &mut Self {
        for (name, value) in expected {
            assert_eq!(self.reading(name), *value, "{name}");
        }
        self
    }

    /// On a board whose origin is in the middle of the stage.
    fn drag_pin(&mut self, from: (f64, f64), to: (f64, f64)) -> &mut Self {
        let stage = Layout::of(self.game.context.page()).stage;
        let unit = (stage.size() / point(16.0, 12.0)).min_element();
        self.drag(&[from, to].map(|(x, y)| stage.centre() + point(x, -y) * unit));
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
    fn finish(&mut self) -> &mut Self {
        self.repeat("ArrowRight", 400)
    }
}

#[test]
fn the_title_leads_through_every_step_and_each_is_drawn() {
    let (mut player, mut renderer) = (Player::new(|_| None), Renderer::offscreen().unwrap());
    player.click("Flight school");
    let mut titles = Vec::new();
    while player.game.title() != "Perilune" {
        player.wait(2.0);
        titles.push(player.game.title());
        let image = renderer.capture(&player.game.frame(), [320, 180]).unwrap();
        let on_stage = image.pixels.chunks(320).skip(16).take(150).flat_map(|row| &row[110..]);
        assert!(on_stage.filter(|pixel| pixel.iter().any(|&light| light > 70)).count() > 40, "{titles:?}");
        player.press("Enter");
    }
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
    assert_eq!(player.game.title(), "Perilune - flight school - the stack - In a flight");
    player.press("PadEast");
    assert_eq!(player.game.title(), "Perilune");
}

#[test]
fn shapes_are_counted_from_their_display_lists() {
    let mut player = at(1, 1);
    let smooth = player.reads(&[("rectangle", "4 lines"), ("rocket", "13 lines")]).number("circle");
    assert!(player.repeat("ArrowLeft", 12).number("circle") < smooth / 3.0);
    at(1, 2)
        .drag_pin((-4.0, -1.5), (1.0, -2.5))
        .reads(&[("length of the line", "5.00"), ("length of the box", "7.40")]);
    zeroed(1, 2).reads(&[("length of the box", "2.40")]);
    at(1, 3).repeat("ArrowLeft", 2).reads(&[("triangles for lines", "8"), ("triangles for fills", "2")]);
}

#[test]
fn transforms_move_the_foot_as_worked_by_hand() {
    // A quarter turn clockwise takes (1.5, -1.5) to (-1.5, -1.5), and a shear of 1 takes it to (0, -1.5).
    let mut player = at(2, 1);
    player.repeat("Tab", 1).repeat("ArrowRight", 14).reads(&[("and goes to", "(1.75, -0.25)")]);
    player.repeat("Tab", 2).repeat("ArrowRight", 10);
    player.reads(&[("and goes to", "(1.75, 2.00)"), ("areas grow by", "2.25 ×")]);
    let orders = [("turn, then move", "(4.00, 1.50)"), ("move, then turn", "(1.50, -4.00)")];
    at(2, 2).repeat("Tab", 1).repeat("ArrowRight", 2).reads(&orders);
    zeroed(2, 2).reads(&[("apart by", "0.00")]);
    // Halfway from 1 to 1.5 turned right round, which is -1.5.
    let halfway = [("scale, taken apart", "1.25"), ("scale, number by number", "0.25")];
    at(2, 3)
        .repeat("Tab", 3)
        .repeat("ArrowRight", 4)
        .repeat("Tab", 1)
        .repeat("ArrowRight", 10)
        .reads(&halfway);
}

#[test]
fn the_stack_returns_to_the_craft_after_each_part() {
    let mut player = at(3, 1);
    player.repeat("ArrowRight", 9).reads(&[("doing", "transform"), ("the origin is at", "(2.50, 0.00)")]);
    player
        .repeat("ArrowRight", 2)
        .reads(&[("matrices on the stack", "1"), ("the origin is at", "(4.50, 0.00)")]);
    let mut player = zeroed(3, 2);
    player.repeat("Tab", 1).repeat("ArrowRight", 3).repeat("Tab", 1).repeat("ArrowLeft", 10);
    player.reads(&[("on the craft", "(2.50, 0.50)"), ("in the world", "(5.00, 1.00)")]);
    at(3, 3).finish().reads(&[("on the craft", "(1.50, -1.50)")]);
}

#[test]
fn vectors_add_scale_and_split() {
    at(4, 1).repeat("ArrowDown", 4).reads(&[("a + b", "(3.0, 3.0)"), ("a - b", "(7.0, -5.0)")]);
    let mut player = at(4, 2);
    player
        .reads(&[("length of v", "5.00"), ("unit vector", "(0.80, 0.60)")])
        .drag_pin((4.0, 3.0), (0.3, -0.2));
    player.repeat("ArrowLeft ArrowUp", 1).reads(&[("length of v", "0.00"), ("unit vector", "none")]);
    let mut player = at(4, 3);
    player.reads(&[("amount of a", "2.00"), ("amount of b", "1.50")]).repeat("Tab", 1);
    player.repeat("ArrowUp", 7).reads(&[("the axes are parallel", "no one answer")]);
    zeroed(4, 3).reads(&[("the axes are parallel", "no one answer")]);
}

#[test]
fn dot_and_cross_answer_their_questions() {
    at(5, 1).reads(&[("a · b", "20.00"), ("projection", "(3.00, 1.00)")]);
    at(5, 1).drag_pin((6.0, 2.0), (0.0, 0.0)).reads(&[("a along b", "0.00"), ("projection", "(0.00, 0.00)")]);
    let square = [("a × b", "10.00"), ("b is", "to the left"), ("turn from a to b", "-90.0°")];
    at(5, 2).drag_pin((4.0, 1.0), (-3.0, -1.0)).reads(&square);
    zeroed(5, 2).reads(&[("b is", "in line"), ("turn from a to b", "0.0°")]);
    at(5, 3)
        .reads(&[("the target is", "seen")])
        .repeat("ArrowDown", 8)
        .reads(&[("angle", "45.0°"), ("the target is", "hidden")]);
    at(5, 4).drag_pin((0.0, 2.5), (-2.0, 2.0)).reads(&[("velocity after", "(-3.00, 5.00)")]);
    at(5, 4).drag_pin((0.0, 2.5), (0.0, 0.0)).reads(&[("velocity after", "(5.00, -3.00)")]);
    let past_the_end = [("nearest", "(4.00, 1.00)"), ("distance", "5.00")];
    at(5, 5).reads(&[("nearest", "(0.80, -0.60)")]).drag_pin((-1.0, 3.0), (7.0, 5.0)).reads(&past_the_end);
    zeroed(5, 5).reads(&[("distance", "0.00")]);
    let mut player = at(5, 6);
    player.reads(&[("edges crossed", "3"), ("the point is", "inside")]).repeat("ArrowUp", 5);
    player.reads(&[("edges crossed", "2"), ("the point is", "outside")]);
}

#[test]
fn motion_agrees_with_the_closed_forms() {
    // Four seconds of falling at 1.625 m/s² from 40 m.
    at(6, 1)
        .repeat("Tab", 2)
        .repeat("ArrowRight", 8)
        .reads(&[("height", "27.0 m"), ("velocity", "-6.50 m/s")]);
    for push in ["ArrowRight ArrowLeft", "ArrowRight"] {
        let mut player = at(6, 2);
        player.repeat(push, 1).repeat("Tab", 2).finish();
        player.reads(&[("speed of 5 t", "8.00 m/s"), ("speed of 20 t", "2.00 m/s")]);
        assert!(player.texts().iter().any(|text| text.ends_with("momentum 40.0 kN s     energy 80.0 kJ")));
    }
    let thrown = [("after 200 ticks", "(12.000, 15.000) m"), ("by the formula", "(12.000, 15.000) m")];
    at(6, 3).repeat("Tab", 1).repeat("ArrowRight", 8).reads(&thrown);
    zeroed(6, 3).reads(&[("range", "0.0 m")]);
    // 311 s × 9.80665 m/s² × ln 3, and 45 kN on the 5 t that are left.
    at(6, 4).repeat("Tab", 1).finish().reads(&[("speed", "3350 m/s"), ("acceleration", "9.00 m/s²")]);
    let mut player = at(6, 5);
    assert!(player.finish().number("velocity").abs() < 2.0 && player.number("height").abs() < 0.1);
}

#[test]
fn a_child_comes_of_the_winners_of_its_tournaments() {
    let mut player = at(8, 1);
    let fitness: Vec<f64> =
        (0..12).map(|_| (player.number("its fitness"), player.press("ArrowRight")).0).collect();
    player.repeat("Enter Tab", 1).finish();
    let parents = ["first", "second"].map(|parent| {
        let drawn = player.reading(&format!("for the {parent} parent"));
        let marks: Vec<f64> =
            drawn.split(", ").map(|genome| fitness[genome.parse::<usize>().unwrap() - 1]).collect();
        assert_eq!(marks.len(), 3);
        marks.into_iter().fold(f64::MIN, f64::max)
    });
    player.repeat("Enter Tab", 1).finish();
    let shares = ["first", "second"].map(|parent| player.number(&format!("genes from the {parent} parent")));
    assert!(shares[0] + shares[1] == 49.0 && shares.iter().all(|&share| share > 10.0), "{shares:?}");
    player.press("Enter");
    assert_eq!(
        ["first", "second"].map(|parent| player.number(&format!("fitness of the {parent} parent"))),
        parents
    );
    player.press("Enter");
    let best: Vec<f64> =
        (0..30).map(|_| (player.number("best fitness"), player.press("ArrowRight")).0).collect();
    assert!(best.is_sorted() && best[0] == fitness.into_iter().fold(f64::MIN, f64::max), "{best:?}");
    assert!(player.number("landed") > 0.0);
}

#[test]
fn the_textbook_fitness_hovers_where_the_default_lands() {
    let verdicts = [("textbook prefers one that", "hovers"), ("default prefers one that", "crashes")];
    at(8, 6).reads(&verdicts).repeat("ArrowLeft", 3).repeat("Tab", 1).finish().reads(&verdicts);
    let mut player = at(8, 7);
    player.finish().wait(1.0);
    while player.game.needs_frame() {
        player.game.update(0.02);
        player.game.frame();
    }
    let [landed, astray] = ["land", "never arrive"].map(|name| {
        player.reading(name).split(" / ").map(|count| count.parse().unwrap()).collect::<Vec<u32>>()
    });
    assert!(landed[0] == 0 && astray[0] > 20 && landed[1] > 20, "{landed:?} {astray:?}");
}

#[test]
fn gravity_falls_off_and_the_cannon_orbits_and_escapes() {
    // G × 7.34e22 kg over (1,738 km)², then at two radii and at the centre.
    let mut player = at(7, 1);
    player.drag_pin((4.0, 3.0), (0.0, 2.0)).reads(&[("pull", "1.622 m/s²")]);
    player
        .drag_pin((0.0, 2.0), (-4.0, 0.0))
        .reads(&[("pull", "0.405 m/s²"), ("of that at the surface", "25.0%")]);
    zeroed(7, 1).reads(&[("pull", "0.000 m/s²")]);
    // From 1,988 km off the centre a circle takes 1,570 m/s and 132.6 minutes, and escape 2,220 m/s.
    let mut player = at(7, 2);
    player.reads(&[("speed for a circle", "1570 m/s"), ("the ball", "falls to the ground")]);
    player.repeat("ArrowRight", 17).reads(&[("the ball", "orbits")]).repeat("Tab", 1).finish();
    assert!((player.number("height") - 250.0).abs() < 2.0 && player.reading("time").starts_with("132"));
    let mut player = at(7, 3);
    player.reads(&[("speed to escape", "2220 m/s"), ("the ball", "escapes")]).repeat("ArrowLeft", 9);
    let total = player.reads(&[("the ball", "orbits")]).number("their sum");
    assert!(total < 0.0 && player.repeat("Tab", 1).finish().number("their sum") == total);
}
