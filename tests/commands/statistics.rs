use cardlab::{Deals, Interval, Registry, Row, Run};

use crate::support::{Desk, number, rows};

fn row(run: &Run, bot: &str) -> Row {
    run.play(&Registry::new()).unwrap().rows().into_iter().find(|row| row.bot == bot).unwrap()
}

/// Game, line-up, players, win rate and mean score, from an independent simulation of at least two
/// million games each, with standard errors of at most 0.0002 and 0.01.
const CHECK_VALUES: [(&str, [&str; 2], usize, f64, f64); 6] = [
    ("catching-farmers", ["random", "heuristic"], 4, 0.1117, -5.86),
    ("catching-farmers", ["random", "heuristic"], 5, 0.0985, -4.73),
    ("beaver-gang", ["heuristic", "random"], 2, 0.8616, 29.62),
    ("beaver-gang", ["heuristic", "random"], 4, 0.6644, 64.92),
    ("beaver-gang", ["random", "heuristic"], 4, 0.0117, 87.29),
    ("beaver-gang", ["heuristic", "heuristic"], 4, 0.25, 52.88),
];

#[test]
fn the_fixed_bots_give_the_check_values() {
    let agrees = |found: Interval, expected: f64, error: f64| {
        let (low, high) = found.bounds.unwrap();
        (found.estimate - expected).abs() <= 4.0 * error.hypot((high - low) / 3.92)
    };
    for (game, bots, players, win_rate, score) in CHECK_VALUES {
        let row = row(&Run::new(game, bots).players(players).games(300_000), bots[0]);
        assert!(
            agrees(row.win_rate, win_rate, 0.0002) && agrees(row.mean_score, score, 0.01),
            "{game}: {row:?}"
        );
    }
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    const SEEDS: u64 = 600;
    for (game, bots, players, win_rate, score) in [CHECK_VALUES[0], CHECK_VALUES[4]] {
        for deals in [Deals::Duplicate, Deals::Independent] {
            let mut covered = [0.0; 3];
            for seed in 0..SEEDS {
                let rows = Run::new(game, bots)
                    .players(players)
                    .games(400)
                    .deals(deals)
                    .seed(seed)
                    .threads(1)
                    .play(&Registry::new())
                    .unwrap()
                    .rows();
                let [field, lone] = [&rows[0], &rows[1]];
                let truths = [
                    (lone.win_rate, win_rate),
                    (field.win_rate, (1.0 - win_rate) / 3.0),
                    (lone.mean_score, score),
                ];
                for (covered, (interval, truth)) in covered.iter_mut().zip(truths) {
                    *covered += f64::from(
                        interval.bounds.is_some_and(|(low, high)| low <= truth && truth <= high),
                    ) / SEEDS as f64;
                }
            }
            assert!(
                covered.iter().all(|share| (0.92..0.985).contains(share)),
                "{game}, {deals}: {covered:?}"
            );
        }
    }
}

#[test]
fn each_bot_beats_par_against_the_one_below_at_every_player_count() {
    for (game, counts) in [("catching-farmers", 4..=5), ("beaver-gang", 2..=6)] {
        for players in counts {
            for (bots, games) in [
                (["heuristic", "random"], 1000),
                (["memory", "heuristic"], 2000),
                (["mc", "memory"], 5000),
            ] {
                let row = row(&Run::new(game, bots).players(players).games(games), bots[0]);
                assert!(
                    row.win_rate.bounds.unwrap().0 > 1.0 / players as f64,
                    "{game}, {players}: {row:?}"
                );
            }
        }
    }
}

#[test]
fn the_fit_makes_expert_stronger_against_mc() {
    let win_rate =
        |bot| row(&Run::new("beaver-gang", [bot, "mc"]).players(2).games(8000), bot).win_rate;
    let (fitted, bare) =
        (win_rate("expert:samples=256"), win_rate("expert:judgement=off:reading=off:samples=256"));
    assert!(fitted.bounds.unwrap().0 > bare.estimate.max(0.5), "{fitted:?}, {bare:?}");
}

#[test]
fn forgetting_costs_wins() {
    for game in ["catching-farmers", "beaver-gang"] {
        let bounds = |bot| {
            row(&Run::new(game, [bot, "heuristic"]).players(4).games(30_000), bot)
                .win_rate
                .bounds
                .unwrap()
        };
        assert!(bounds("memory:recall=0.3").1 < bounds("memory").0, "{game}");
    }
}

#[test]
fn the_results_follow_from_the_flat_rows() {
    let desk = Desk::new();
    let run = "run --game beaver-gang:rounds=1 --bots random,memory,memory --games 3000";
    let (results, flat) =
        (rows(&desk.ok(&format!("{run} --out -"))), rows(&desk.ok(&format!("{run} --rows -"))));
    assert!(flat.iter().any(|row| row["win_share"] == "0.500000"));
    for game in flat.chunks(3) {
        let best = game.iter().map(|seat| number(seat, "score")).fold(f64::MAX, f64::min);
        let winners = game.iter().filter(|seat| number(seat, "score") == best).count() as f64;
        assert!(game.iter().all(|seat| {
            (number(seat, "win_share") - f64::from(number(seat, "score") == best) / winners).abs()
                < 1e-6
        }));
    }
    // The mean and its standard error over the 1000 blocks, for the two seats of `memory`.
    let over_blocks = |column: &str| {
        let mean = |block: &[_]| {
            block
                .iter()
                .filter(|row: &&crate::support::Row| row["bot"] == "memory")
                .map(|row| number(row, column))
                .sum::<f64>()
                / 6.0
        };
        let blocks: Vec<f64> = flat.chunks(9).map(mean).collect();
        let mean = blocks.iter().sum::<f64>() / 1000.0;
        (
            mean,
            (blocks.iter().map(|block| (block - mean).powi(2)).sum::<f64>() / 999.0 / 1000.0)
                .sqrt(),
        )
    };
    let ((score, score_error), (rate, rate_error)) =
        (over_blocks("score"), over_blocks("win_share"));
    let (share, z) = (2.0 * rate, 1.959964f64);
    let size = share * (1.0 - share) / (2.0 * rate_error).powi(2);
    let wilson_low = (share + z * z / (2.0 * size)
        - z * (share * (1.0 - share) / size + z * z / (4.0 * size * size)).sqrt())
        / (1.0 + z * z / size);
    for (column, expected) in [
        ("win_rate", rate),
        ("win_rate_low", wilson_low / 2.0),
        ("mean_score", score),
        ("mean_score_high", score + 1.962341 * score_error),
    ] {
        assert!(
            (number(&results[0], column) - expected).abs() < 2e-6,
            "{column}: {expected} in {:?}",
            results[0]
        );
    }
}

#[test]
fn rows_by_seat_and_position_and_the_edge_cases() {
    let desk = Desk::new();
    let run = |flags: &str| {
        desk.run(&format!("run --game bauernfangen --bots heuristic --players 4 --out - {flags}"))
    };
    let alike = run("--games 10");
    assert!(alike.err.contains("rounded up to 12") && alike.err.contains("--deals independent"));
    assert!(
        alike.out.lines().nth(1).unwrap().starts_with(
            "catching-farmers,4,heuristic,4,12,1,0.250000,0.250000,0.250000,0.000000,"
        )
    );
    assert!(run("--games 4").out.contains(",0.250000,,,0.000000,,,"));
    assert!(run("--by seat").err.contains("seats are alike"));

    let (positions, flat) = (
        rows(&run("--by position --games 400").out),
        rows(&desk.ok(
            "run --game bauernfangen --bots heuristic --players 4 --games 400 --rows - --per round",
        )),
    );
    assert_eq!(positions.len(), 8);
    for row in positions {
        let rounds = flat.iter().filter(|round| {
            round["position"] == row["position"]
                && (number(round, "round") <= 4.0) == (row["phase"] == "minus")
        });
        assert_eq!(row["games"], "1600");
        assert!(
            (rounds.map(|round| number(round, "score")).sum::<f64>() / 1600.0
                - number(&row, "mean_score"))
            .abs()
                < 1e-6
        );
    }
    let limited = rows(&desk.ok("run --game beaver-gang:turn-limit=1:knock=after-lap --bots random,random --games 10 --out -"));
    assert_eq!(
        (limited[0]["rounds_at_limit"].as_str(), limited[0]["turns_per_round"].as_str()),
        ("20", "3.000000")
    );
}

#[test]
fn a_bot_is_not_ranked_higher_for_holding_more_seats() {
    let ranked = rows(
        &Desk::new()
            .ok("run --game beaver-gang --bots memory,heuristic --players 4 --games 2000 --out -"),
    );
    assert_eq!([&ranked[0]["bot"], &ranked[1]["bot"]], ["memory", "heuristic"]);
    assert!(number(&ranked[0], "win_rate") < 3.0 * number(&ranked[1], "win_rate"));
}
