use cardlab_bots::beaver_gang::Heuristic;
use cardlab_bots::{BotKind, Policy, Random};
use cardlab_engine::beaver_gang::{Action, BeaverGang, Legal, View};
use cardlab_engine::{Param, Rng};
use cardlab_tournament::catalogue::Registry;

use super::axis::Axis;
use super::methods::{Point, Space};
use super::*;
use crate::compare::Verdict;
use crate::run::Run;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const OPTIMUM: [f64; 6] = [0.15, 0.8, 0.35, 0.9, 0.6, 0.25];
const GAME: &str = "beaver-gang:rounds=1";

/// Some parameters matter eight times as much as others.
fn lapses(values: [f64; 6]) -> f64 {
    let weights = [0.8, 0.4, 0.4, 0.2, 0.2, 0.1];
    (0..6).map(|at| weights[at] * (values[at] - OPTIMUM[at]).powi(2)).sum()
}

/// `heuristic`, with a chance of a random move.
#[derive(Clone)]
struct Sloppy(f64);

impl Policy<BeaverGang> for Sloppy {
    fn act(&self, game: &BeaverGang, view: &View, legal: Legal, rng: &mut Rng) -> Action {
        match rng.fraction() < self.0 {
            true => Random.act(game, view, legal, rng),
            false => Heuristic::default().act(game, view, legal, rng),
        }
    }
}

fn registry() -> Registry {
    let kind = BotKind::rule("sloppy", 1, |setup| {
        Ok(Sloppy(lapses(NAMES.map(|name| setup.number(name)))))
    });
    let params = NAMES.map(|name| Param::number(name, 0.5, 0.0..=1.0));
    Registry::new().with_bot(params.into_iter().fold(kind, BotKind::param))
}

/// The lapses of the best of so many random settings, which share the deals and the budget.
fn random_search(candidates: u64, budget: u64, seed: u64) -> f64 {
    let mut rng = Rng::new(seed);
    let registry = registry();
    let try_one = |_| {
        let values = NAMES.map(|_| rng.fraction());
        let spec: String =
            NAMES.iter().zip(values).map(|(name, x)| format!(":{name}={x}")).collect();
        let run =
            Run::new(GAME, [&format!("x=sloppy{spec}"), "heuristic"]).games(budget / candidates);
        let rows = run.seed(seed).threads(1).play(&registry).unwrap().rows();
        (rows.iter().find(|row| row.bot == "x").unwrap().win_rate.estimate, lapses(values))
    };
    (0..candidates).map(try_one).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

#[test]
fn six_parameters_come_nearer_their_optimum_than_by_random_search() {
    const BUDGET: u64 = 100_000;
    const SEEDS: u64 = 5;
    let mean = |lapses: &dyn Fn(u64) -> f64| (1..=SEEDS).map(lapses).sum::<f64>() / SEEDS as f64;
    let tuned = mean(&|seed| {
        let tune = Tune::new(GAME, "sloppy", NAMES).field(["heuristic"]).players(2);
        let tuning = tune.games(BUDGET).seed(seed).play(&registry()).unwrap();
        assert_eq!((tuning.games, tuning.comparison.unwrap().verdict), (BUDGET, Verdict::Better));
        lapses(std::array::from_fn(|at| tuning.values[at].1.parse().unwrap()))
    });
    let random =
        [20, 100, 400].map(|candidates| mean(&|seed| random_search(candidates, BUDGET, seed)));
    println!("lapses: start {:.4}, tuned {tuned:.4}, random search {random:.4?}", lapses([0.5; 6]));
    assert!(random.iter().all(|&random| tuned < random / 2.0));
}

/// Where a search ends if each block gains `worth` and some noise, and the blocks that it used.
fn search(vary: &[&str], blocks: u64, worth: impl Fn(&Point) -> f64) -> (Point, u64) {
    let axes: Vec<Axis> = vary.iter().map(|text| Axis::parse(text, None).unwrap()).collect();
    let mut best = axes.iter().map(Axis::middle).collect();
    let mut noise = Rng::new(2);
    let mut used = 0;
    let mut objective = |_: &Point, points: &[Point], each: u64| {
        assert!(each > 0);
        used += each * points.len() as u64;
        let sum =
            |point| each as f64 * worth(point) + (each as f64).sqrt() * (noise.fraction() - 0.5);
        Ok(points.iter().map(sum).map(|sum| (1e6 * sum) as i128).collect())
    };
    Space::new(&axes).search(&mut best, blocks, &mut Rng::new(1), &mut objective).unwrap();
    (best, used)
}

fn number(text: &str) -> f64 {
    text.parse().unwrap()
}

#[test]
fn whole_numbers_ratios_bounds_and_choices_are_found_together() {
    let vary = ["n=0..3", "ratio=0.001..10", "edge=-5..5.0", "mode=a/b/c"];
    let (best, _) = search(&vary, 1_000_000, |point| {
        let off = (number(&point[0]) - 1.0).powi(2) + (number(&point[1]) / 0.02).log10().powi(2);
        number(&point[2]) / 10.0 - off + f64::from(point[3] == "c")
    });
    assert!(best[0] == "1" && number(&best[2]) > 4.8 && best[3] == "c", "{best:?}");
    assert!((0.017..0.023).contains(&number(&best[1])), "{best:?}");
}

#[test]
fn a_race_finds_a_lone_peak() {
    let (best, _) =
        search(&["n=0..20", "mode=a/b"], 10_000, |point| f64::from(point == &["19", "b"]));
    assert_eq!(best, ["19", "b"]);
}

#[test]
fn the_least_budget_serves_and_none_is_passed() {
    for vary in
        [&["n=0..20"][..], &["n=0..1"], &["x=0..1.0"], &["x=0..1.0", "m=a/b/c/d/e", "k=a/b/c"]]
    {
        let axes: Vec<Axis> = vary.iter().map(|text| Axis::parse(text, None).unwrap()).collect();
        let least = Space::new(&axes).least_blocks();
        for blocks in [least, least + 1, 3 * least + 7, 12_345] {
            let (_, used) = search(vary, blocks, |_| 0.0);
            assert!(used <= blocks && used + 16 > blocks, "{vary:?}: {used} of {blocks}");
        }
    }
}
