//! `compare --playouts` and `--plan`.

use cardlab::{Compare, Comparison, Interval, Registry};

use crate::support::{Desk, first_command, number, rows};

struct Case {
    game: &'static str,
    players: usize,
    bots: [&'static str; 3],
}

impl Case {
    fn compare(&self, games: u64, playouts: u64, seed: u64) -> Comparison {
        let [a, b, field] = self.bots;
        let compare = Compare::new(self.game, a, b, [field]).players(self.players);
        compare.games(games).playouts(playouts).seed(seed).play(&Registry::new()).unwrap()
    }
}

fn differences(comparison: &Comparison) -> [Interval; 3] {
    [
        comparison.win_rate_difference,
        comparison.lead_difference.unwrap(),
        comparison.score_difference,
    ]
}

/// About the standard error.
fn error(interval: &Interval) -> f64 {
    (interval.high().unwrap() - interval.low().unwrap()) / 4.0
}

#[track_caller]
fn assert_unbiased(case: Case, games: u64, plain_games: u64) {
    let valued = case.compare(games, 2, 1);
    let plain = case.compare(plain_games, 0, 2);
    for (valued, plain) in differences(&valued).iter().zip(differences(&plain)) {
        let gap = (valued.estimate - plain.estimate).abs() / error(valued).hypot(error(&plain));
        assert!(gap < 3.5, "{} {:?}: {valued:?} {plain:?}", case.game, case.bots);
    }
    // Or else a wrong sign would pass.
    let lead = valued.lead_difference.unwrap();
    assert!(lead.estimate.abs() > 2.5 * error(&lead), "{} {lead:?}", case.game);
}

#[test]
fn the_estimate_is_that_of_long_plain_runs_in_catching_farmers() {
    let case = |game, players, bots| Case { game, players, bots };
    let two_rounds = "catching-farmers:rounds=2";
    assert_unbiased(
        case("catching-farmers", 4, ["memory", "heuristic", "heuristic"]),
        8000,
        200_000,
    );
    assert_unbiased(case(two_rounds, 5, ["memory", "random", "memory:recall=0.5"]), 4000, 40_000);
    // This field reads the others' play for their cards, and `net` uses the standings.
    let reader = "mc:samples=2:inference=choices";
    assert_unbiased(case(two_rounds, 4, ["random", "net", reader]), 1200, 8000);
}

#[test]
fn the_estimate_is_that_of_long_plain_runs_with_reshuffles() {
    let case = |game, players, bots| Case { game, players, bots };
    let patient = "heuristic:knock=4";
    assert_unbiased(case("beaver-gang", 4, ["memory", "heuristic", "random"]), 12_000, 200_000);
    assert_unbiased(
        case("beaver-gang:rounds=1", 6, ["memory:knock=3:lead=20", patient, patient]),
        6000,
        100_000,
    );
    assert_unbiased(
        case("beaver-gang:rounds=2", 3, ["heuristic", "net", "memory:recall=0.7"]),
        1500,
        20_000,
    );
    assert_unbiased(
        case("golf:rounds=2", 6, ["memory", "heuristic:take=1", "heuristic"]),
        6000,
        40_000,
    );
}

#[test]
fn the_estimate_is_that_of_long_plain_runs_in_rules_files() {
    let case = |game, players| Case { game, players, bots: ["heuristic", "random", "random"] };
    assert_unbiased(case("leduc-poker:rounds=2", 2), 6000, 40_000);
    assert_unbiased(case("cabo:rounds=2", 2), 400, 4000);
    assert_unbiased(case("skyjo:rounds=1", 2), 140, 1000);
}

#[test]
fn the_intervals_cover_the_truth_and_are_narrower() {
    for (game, least_gain) in [("catching-farmers", 1.5), ("beaver-gang", 2.0)] {
        let case = Case { game, players: 4, bots: ["memory", "heuristic", "heuristic"] };
        let truth = differences(&case.compare(400_000, 0, 0));
        let all = Vec::from_iter((1..=100).map(|seed| differences(&case.compare(80, 16, seed))));
        for (index, truth) in truth.iter().enumerate() {
            let covers = |each: &&[Interval; 3]| {
                let (low, high) = each[index].bounds.unwrap();
                (low..=high).contains(&truth.estimate)
            };
            assert!(all.iter().filter(covers).count() >= 88, "{game} {index}");
        }
        let variance =
            all.iter().map(|each| (each[0].estimate - truth[0].estimate).powi(2)).sum::<f64>()
                / 100.0;
        let gain = error(&truth[0]).powi(2) * 400_000.0 / 80.0 / variance;
        assert!(gain > least_gain, "{game}: {gain}");
    }
}

#[test]
fn the_kinds_add_up_and_a_plays_its_own_games() {
    let case =
        Case { game: "beaver-gang", players: 4, bots: ["memory:knock=5", "memory", "memory"] };
    let valued = case.compare(400, 8, 1);
    assert_eq!(valued.win_rates[0], case.compare(400, 0, 1).win_rates[0]);
    let differing = Vec::from_iter(valued.by_kind.iter().filter(|kind| kind.differing > 0.0));
    assert!(
        differing.len() == 1 && differing[0].name == "knock-or-pass" && valued.by_kind.len() == 6
    );
    assert_eq!(differing[0].win_rate.estimate, valued.win_rate_difference.estimate);
    assert!(valued.to_string().contains("knock-or-pass"));
}

#[test]
fn threads_lanes_and_shards_change_no_byte() {
    let desk = Desk::new();
    for (game, a) in
        [("beaver-gang", "memory"), ("catching-farmers", "memory"), ("cabo:rounds=1", "random")]
    {
        let line = format!("compare {a} heuristic --game {game} --playouts 13");
        let whole = desk.ok(&format!("{line} --games 12 --threads 1 --out -"));
        let plain = desk
            .command(&format!("{line} --games 12 --threads 3 --out -"))
            .env("CARDLAB_SIMD", "plain")
            .output();
        assert_eq!(plain.unwrap().stdout, whole.as_bytes());
        (1..=2).for_each(|part| {
            _ = desk.ok(&format!("{line} --games 12 --shard {part}/2 --out {part}"))
        });
        assert_eq!(desk.ok("merge 2 1 --out -"), whole);
        assert_eq!(rows(&whole)[0]["playouts"], "13");
    }
    desk.ok("compare memory heuristic --game golf --playouts 4 --on lead --out a.csv");
    assert_eq!(rows(&desk.read("a.csv"))[0]["verdict"], "better");
    let again = first_command(&desk.ok("report a.csv --out -"));
    assert_eq!(desk.ok(&format!("{again} --threads 3 --out -")), desk.read("a.csv"));
}

#[cfg(unix)]
#[test]
fn a_program_is_asked_nothing_extra_and_cannot_be_b() {
    let desk = Desk::new();
    let program = "import json, sys\nfor line in sys.stdin:\n    legal = json.loads(line).get('legal')\n    \
        if legal:\n        print(file=open('asked', 'a'))\n        print(legal[-1], flush=True)\n";
    desk.write("bot.py", program);
    let flags = "--game catching-farmers:rounds=2 --exec 'mine=python3 bot.py'";
    let asked = |more: &str| {
        desk.write("asked", "");
        desk.ok(&format!("compare mine memory {flags} {more}"));
        desk.read("asked").len()
    };
    let plain = asked("--games 8");
    assert!(plain > 0 && asked("--games 8 --playouts 4") == plain);
    for bots in ["memory mine --field heuristic", "memory heuristic --field mine"] {
        desk.run(&format!("compare {bots} {flags} --playouts 4"))
            .fails(2, &["`mine` cannot be copied"]);
    }
    let plan = desk.run(&format!("compare memory mine {flags} --plan 0.1 --out -"));
    assert!(rows(&plan.out).len() == 1 && plan.err.contains("cannot be copied"), "{plan:?}");
}

#[test]
fn a_plan_says_how_many_games_it_takes_and_replaces_no_file() {
    let desk = Desk::new();
    let compare = "compare memory heuristic --game beaver-gang";
    desk.ok(&format!("{compare} --plan 0.129 --out plan.csv"));
    let plan = rows(&desk.read("plan.csv"));
    for row in plan.iter().filter(|row| ["0", "16"].contains(&row["playouts"].as_str())) {
        let games = |seed| {
            let line = format!("{compare} --playouts {} --seed {seed} --out -", row["playouts"]);
            number(&rows(&desk.ok(&line))[0], "games") as u64
        };
        let mut all = Vec::from_iter((1..=21).map(games));
        all.sort_unstable();
        let ratio = number(row, "games") / all[10] as f64;
        assert!((0.6..1.7).contains(&ratio), "{row:?} {all:?}");
    }
    assert!(number(&plan[0], "fixed_games") > number(plan.last().unwrap(), "fixed_games"));
    assert!(desk.ok("report plan.csv --out -").contains("Cheapest in time"));
    desk.write("kept.csv", "results");
    let shown = desk.run("compare heuristic heuristic --game kuhn-poker --plan 0.1 --out kept.csv");
    assert!(shown.out.contains("too seldom") && shown.err.contains("stays"), "{shown:?}");
    assert_eq!(desk.read("kept.csv"), "results");
    desk.run(&format!("{compare} --plan 2")).fails(2, &["plan", "to 1"]);
}

#[test]
fn a_tuning_finds_the_optimum_with_playouts() {
    let tune = "tune heuristic:knock=30 --vary knock=10/22/30 --game beaver-gang --field heuristic \
        --games 400 --confirm 200 --playouts 16 --out -";
    let row = &rows(&Desk::new().ok(tune))[0];
    assert_eq!([&row["tuned_knock"], &row["playouts"], &row["verdict"]], ["10", "16", "better"]);
}
