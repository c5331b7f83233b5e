//! Each page's numbers, against values worked out apart from the game.

use crate::game::school::tests::{at, zeroed};

#[test]
fn shapes_are_counted_from_their_display_lists() {
    let mut player = at(1, 1);
    let smooth = player.reads(&[("rectangle", "4 lines"), ("rocket", "13 lines")]).number("circle");
    assert!(player.repeat("ArrowLeft", 12).number("circle") < smooth / 3.0);
    at(1, 2)
        .drag_pin((-4.0, -1.5), (1.0, -2.5))
        .reads(&[("length of the line", "5.00"), ("length of the box", "7.40")]);
    zeroed(1, 2).reads(&[("length of the box", "2.40")]);
    at(1, 3).repeat("ArrowLeft", 3).reads(&[("triangles for lines", "8"), ("triangles for fills", "2")]);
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
    let verdicts = [("textbook says", "hover"), ("default says", "try, and crash")];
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
    assert!(landed[0] == 0 && astray[0] > 20 && landed[1] > 12, "{landed:?} {astray:?}");
}

#[test]
fn gravity_falls_off_and_the_cannon_orbits_and_escapes() {
    // G × 7.34e22 kg over (1,738 km)², then at two radii and at the centre.
    let mut player = at(7, 1);
    player.drag_pin((2.6, 2.0), (0.0, 2.0)).reads(&[("pull", "1.622 m/s²")]);
    player
        .drag_pin((0.0, 2.0), (-4.0, 0.0))
        .reads(&[("pull", "0.405 m/s²"), ("of that at the surface", "25.0%")]);
    zeroed(7, 1).reads(&[("the law holds only", "above the ground")]);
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
