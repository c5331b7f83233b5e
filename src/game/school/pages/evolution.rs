//! One generation of the genetic algorithm, in slow motion.

use std::rc::Rc;

use super::generation::{Birth, Generation, SIZE, path};
use super::rivals;
use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::Board;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::scene::lab::ghosts::thumbnail;
use crate::scene::ui::widgets::rounded;
use crate::strokes::{Color, Pen};

const GENERATIONS: u64 = 30;
/// The list of genomes runs between these, and their fitness ends at `FITNESS_RIGHT`.
const LIST: [f64; 2] = [-7.1, -0.3];
const FITNESS_RIGHT: f64 = 1.4;
const BESIDE_LIST: [(f64, f64); 2] = [(2.0, 5.8), (7.9, -5.8)];
/// A genome that is shown large runs between these.
const WIDE: [f64; 2] = [-7.7, 7.7];

pub fn steps() -> Result<Vec<Step>> {
    let generations = Rc::new(Generation::breed(GENERATIONS)?);
    let bred = |show: fn(&mut Board, &[Generation])| {
        let generations = generations.clone();
        move |board: &mut Board| show(board, &generations)
    };
    let mut steps = vec![
        Step::new(
            "Fitness",
            "A pilot is a small neural network, and its genome is the list of its weights, drawn here as \
             bars. These twelve are random. Each flies from the same start and gets one number, its fitness: \
             higher for ending slower, straighter and nearer the pad.",
            bred(fitness),
        ),
        Step::new(
            "Tournament",
            "To find a parent, draw three genomes at random and keep the fittest. Then do it again for the \
             other parent.\nGood genomes breed often, yet the middling ones still get a chance, which keeps \
             the population varied.",
            bred(tournament),
        ),
        Step::new(
            "Crossover",
            "A coin is tossed for each gene, to say which parent the child takes it from. With luck it gets \
             what was good in both.",
            bred(crossover),
        ),
        Step::new(
            "Mutation",
            "Crossover only shuffles what is there. So about one gene in ten is also nudged by a random \
             amount. Most nudges do harm, but they are the only source of anything new.",
            bred(mutation),
        ),
        Step::new(
            "Elites, and again",
            "The best two are copied unchanged, so that the best flight so far is never lost. Children fill \
             the other places, and it all begins again. Watch the genomes grow alike as the flights close \
             in.",
            bred(elites),
        ),
    ];
    steps.extend(rivals::steps()?);
    Ok(steps)
}

fn gene_x(span: [f64; 2], gene: usize, genes: usize) -> f64 {
    lerp(span[0], span[1], (gene as f64 + 0.5) / genes as f64)
}

/// Genes as bars from a line at `y`. A gene without a colour is left out.
fn bars(
    board: &mut Board,
    span: [f64; 2],
    [y, height]: [f64; 2],
    genes: &[f32],
    color: impl Fn(usize) -> Option<Color>,
) {
    let width = 0.5 * (span[1] - span[0]) * board.unit() / genes.len() as f64 / board.theme.weight;
    board.draw(|canvas| {
        for (gene, &value) in genes.iter().enumerate() {
            let foot = point(gene_x(span, gene, genes.len()), y);
            let tip = foot + point(0.0, height * f64::from(value).clamp(-1.4, 1.4));
            color(gene).into_iter().for_each(|color| canvas.line(foot, tip, Pen::new(color, width.min(5.0))));
        }
    });
}

fn row_y(genome: usize) -> f64 {
    4.85 - 0.94 * genome as f64
}

/// The whole population, a genome to a row. Those without a colour are dimmed.
fn list(board: &mut Board, generation: &Generation, lit: impl Fn(usize) -> Option<Color>) {
    let heading = board.theme.label();
    board.caption(point(LIST[0], 5.7), "GENES", heading);
    board.caption(point(FITNESS_RIGHT, 5.7), "FITNESS", heading.right());
    for (genome, genes) in generation.genomes.genomes().enumerate() {
        let (y, color) = (row_y(genome), lit(genome).unwrap_or(board.ink.guide.faded(0.62)));
        let style = board.lettering(lit(genome).unwrap_or(board.ink.guide)).right();
        board.caption(point(LIST[0] - 0.25, y), &(genome + 1).to_string(), style);
        bars(board, LIST, [y, 0.3], genes, |_| Some(color));
        board.caption(point(FITNESS_RIGHT, y), &rounded(generation.fitness[genome], 2), style);
    }
}

/// The generation's flights, with those that are `lit` on top.
fn flights(board: &mut Board, generation: &Generation, lit: impl Fn(usize) -> bool) {
    let (swarm, theme) = (&generation.swarm, board.theme);
    let colored = |genome: usize| {
        let (points, color) = path(swarm, genome, &theme);
        (points, if lit(genome) { theme.hero.faded(1.3) } else { color.faded(0.7) })
    };
    pictured(board, board.area(BESIDE_LIST), generation, &(0..SIZE).map(colored).collect::<Vec<_>>());
}

fn pictured(board: &mut Board, area: Rect, generation: &Generation, paths: &[(Vec<Point>, Color)]) {
    thumbnail(board.canvas, area, &generation.swarm.scenery, paths, &board.theme);
}

fn fitness(board: &mut Board, generations: &[Generation]) {
    let (generation, ink) = (&generations[0], board.ink);
    let chosen = board.clock("genome", Scale::counting(1, SIZE), 0.6) as usize - 1;
    list(board, generation, |genome| (genome == chosen).then_some(ink.result));
    flights(board, generation, |genome| genome == chosen);
    let outcome = generation.swarm.ghosts.flights[chosen].outcome;
    board.read("genes", generation.genomes.genome_length(), ink.guide);
    board.read("its flight", outcome.name().replace('_', " "), board.theme.outcome(outcome));
    board.measure("its fitness", generation.fitness[chosen], 2, "", ink.result);
    board.measure("the best", generation.best(), 2, "", ink.guide);
}

/// The birth that the student has picked, and the child's place in the next generation.
fn chosen_birth<'a>(board: &mut Board, generation: &'a Generation) -> (&'a Birth, usize) {
    let child = board.dial("child", 1.0, Scale::counting(1, generation.births.len())) as usize - 1;
    (&generation.births[child], generation.elites.len() + child)
}

fn tournament(board: &mut Board, generations: &[Generation]) {
    let (generation, ink) = (&generations[0], board.ink);
    let (birth, _) = chosen_birth(board, generation);
    let all: usize = birth.tournaments.iter().map(|tournament| tournament.contestants.len()).sum();
    let mut left = board.clock("drawn", Scale::counting(0, all), 1.2) as usize;
    let mut lit = [None; SIZE];
    let sides = [("first parent", ink.first, 2.6), ("second parent", ink.second, -2.6)];
    for (tournament, (name, color, y)) in birth.tournaments.iter().zip(sides) {
        let drawn = &tournament.contestants[..left.min(tournament.contestants.len())];
        let (is_decided, ring) = (drawn.len() == tournament.contestants.len(), point(5.6, y));
        left -= drawn.len();
        for &genome in drawn {
            let has_won = is_decided && genome == tournament.winner;
            let strength = if has_won { 1.15 } else { 0.6 };
            let from = point(FITNESS_RIGHT + 0.3, row_y(genome));
            let along = |step: u32| {
                let part = f64::from(step) / 24.0;
                point(lerp(from.x, ring.x - 0.8, part), lerp(from.y, ring.y, smoothstep(part)))
            };
            board.draw(|canvas| {
                canvas.path((0..=24).map(along), Pen::new(color.faded(strength), 2.0 * strength))
            });
            lit[genome] = if has_won { Some(color) } else { lit[genome].or(Some(color.faded(0.7))) };
        }
        let winner = if is_decided { (tournament.winner + 1).to_string() } else { "?".to_owned() };
        board.draw(|canvas| canvas.circle(ring, 0.8, Pen::new(color, 1.6)));
        board.caption(ring, &winner, board.theme.heading().colored(color).centred());
        board.caption(ring - point(0.0, 1.3), name, board.lettering(color).centred());
        let numbers: Vec<String> = drawn.iter().map(|genome| (genome + 1).to_string()).collect();
        board.read(format!("for the {name}"), numbers.join(", "), color);
    }
    list(board, generation, |genome| lit[genome]);
}

/// The child's genes as they were with only so many of its mutations made.
fn child_genes(generations: &[Generation], (birth, place): (&Birth, usize), mutations: usize) -> Vec<f32> {
    let mut genes = generations[1].genomes.genome(place).to_vec();
    birth.mutated.iter().skip(mutations).for_each(|&(gene, from)| genes[gene] = from);
    genes
}

fn crossover(board: &mut Board, generations: &[Generation]) {
    let ((birth, place), ink) = (chosen_birth(board, &generations[0]), board.ink);
    let genes = child_genes(generations, (birth, place), 0);
    let tossed = board.clock("coins tossed", Scale::counting(0, genes.len()), 7.0) as usize;
    let (parent_of, colors) =
        (|gene: usize| usize::from(birth.crossed.contains(&gene)), [ink.first, ink.second]);
    for ((parent, tournament), y) in birth.tournaments.iter().enumerate().zip([3.7, -3.9]) {
        let (color, name) = (colors[parent], format!("genome {}", tournament.winner + 1));
        let passed_over = |gene: usize| gene < tossed && parent_of(gene) != parent;
        let own = generations[0].genomes.genome(tournament.winner);
        bars(board, WIDE, [y, 1.0], own, |gene| Some(color.faded(if passed_over(gene) { 0.3 } else { 1.0 })));
        board.caption(
            point(WIDE[0], y + 1.7),
            &format!("{} parent: {name}", ["first", "second"][parent]),
            board.lettering(color),
        );
        let given = (0..tossed).filter(|&gene| parent_of(gene) == parent).count();
        board.read(format!("genes from the {} parent", ["first", "second"][parent]), given, color);
    }
    board.line(point(WIDE[0], -0.1), point(WIDE[1], -0.1), board.theme.faint);
    bars(board, WIDE, [-0.1, 1.0], &genes, |gene| (gene < tossed).then(|| colors[parent_of(gene)]));
    board.caption(point(WIDE[0], 1.6), "child", board.lettering(ink.result));
}

fn mutation(board: &mut Board, generations: &[Generation]) {
    let ((birth, place), ink, theme) = (chosen_birth(board, &generations[0]), board.ink, board.theme);
    let made = board.clock("mutations", Scale::counting(0, birth.mutated.len()), 1.0) as usize;
    let (genes, changed) = (child_genes(generations, (birth, place), made), &birth.mutated[..made]);
    let is_changed = |gene: usize| changed.iter().any(|change| change.0 == gene);
    bars(board, WIDE, [4.1, 1.1], &genes, |gene| {
        Some(if is_changed(gene) { ink.other.faded(1.3) } else { ink.guide.faded(0.7) })
    });
    for &(gene, from) in changed {
        let was = point(gene_x(WIDE, gene, genes.len()), 4.1 + 1.1 * f64::from(from));
        board.line(was - point(0.17, 0.0), was + point(0.17, 0.0), ink.result);
    }
    if let Some(&(gene, from)) = changed.last() {
        let change = format!("{} → {}", rounded(from.into(), 2), rounded(genes[gene].into(), 2));
        board.read(format!("gene {}", gene + 1), change, ink.other);
    } else {
        board.read("gene", "none yet", ink.other);
    }
    let parents = birth.tournaments.iter().map(|tournament| (&generations[0], tournament.winner));
    let family = [("first parent", ink.first), ("second parent", ink.second), ("child", ink.result)];
    let mut paths = Vec::new();
    for ((generation, genome), (name, color)) in parents.chain([(&generations[1], place)]).zip(family) {
        paths.push((path(&generation.swarm, genome, &theme).0, color));
        board.measure(&format!("fitness of the {name}"), generation.fitness[genome], 2, "", color);
    }
    pictured(board, board.area([(WIDE[0], 2.1), (WIDE[1], -5.8)]), &generations[0], &paths);
}

fn elites(board: &mut Board, generations: &[Generation]) {
    let (number, ink) =
        (board.clock("generation", Scale::counting(1, generations.len()), 1.5) as usize, board.ink);
    let generation = &generations[number - 1];
    list(board, generation, |genome| generation.elites.contains(&genome).then_some(ink.result));
    flights(board, generation, |genome| generation.elites.first() == Some(&genome));
    let numbers: Vec<String> = generation.elites.iter().map(|genome| (genome + 1).to_string()).collect();
    board.read("elites", numbers.join(" and "), ink.result);
    board.measure("best fitness", generation.best(), 2, "", ink.result);
    board.measure("spread of the genes", generation.genomes.diversity(), 2, "", ink.guide);
    board.read("landed", format!("{} of {SIZE}", generation.swarm.counts[0]), ink.first);
}
