use cardlab::{Analyse, Registry};

use crate::support::{Desk, Row, after, first_command, number, rows};

fn all(csv: &str) -> Row {
    rows(csv).pop().filter(|row| row["kind"] == "all").unwrap()
}

#[test]
fn kinds_add_up_and_the_weaker_bot_loses_more() {
    let desk = Desk::new();
    desk.ok("run --game beaver-gang --bots net,random,heuristic --games 600 --record games.jsonl");
    let loss = |bot: &str| {
        let csv =
            desk.ok(&format!("analyse games.jsonl --bot {bot} --games 30 --samples 24 --out -"));
        assert!(csv.starts_with("kind,decisions,agreement,loss,loss_low,loss_high,"));
        for column in ["decisions", "loss"] {
            let sum: f64 = rows(&csv).iter().map(|row| number(row, column)).sum();
            assert!((sum - 2.0 * number(&all(&csv), column)).abs() < 1e-4);
        }
        all(&csv)
    };
    assert!(number(&loss("random"), "loss_low") > number(&loss("net"), "loss_high") + 5.0);
}

#[test]
fn noise_is_not_counted_as_loss() {
    // Against random play, this bot is nearly perfect. What seems better in twelve worlds is
    // worse, though its lead in those very worlds would come to many points a game.
    let desk = Desk::new();
    desk.ok("run --game catching-farmers --bots mc:rollout=random:samples=200,random --players 4 --games 200 --record games.jsonl");
    let line = "analyse games.jsonl --bot mc:rollout=random:samples=200 --adviser random --samples 12 --out -";
    let all = all(&desk.ok(line));
    assert!(number(&all, "agreement") < 0.98 && number(&all, "loss_high") < 0.1, "{all:?}");
}

const SHORT_GAMES: &str = "run --game catching-farmers:rounds=2 --bots memory,heuristic --players 4 --games 400 --record games.jsonl";

#[test]
fn a_sample_is_of_whole_blocks_and_survives_threads_and_shards() {
    let desk = Desk::new();
    desk.ok(SHORT_GAMES);
    let analyse = "analyse games.jsonl --bot heuristic --games 98 --adviser memory --samples 16";
    let whole = desk.ok(&format!("{analyse} --threads 1 --out -"));
    assert_eq!(all(&whole)["games"], "100");
    assert_eq!(desk.ok(&format!("{analyse} --threads 3 --out -")), whole);
    assert_ne!(
        all(&desk.ok(&format!("{analyse} --seed 2 --out -")))["decisions"],
        all(&whole)["decisions"]
    );

    let text = desk.ok(analyse);
    assert!(text.contains("100 of its 400 games") && text.contains("costliest"), "{text}");
    for part in 1..=3 {
        desk.ok(&format!("{analyse} --shard {part}/3 --out {part}.json"));
    }
    assert_eq!(desk.ok("merge 1.json 2.json 3.json --out merged.csv"), text);
    assert_eq!(desk.read("merged.csv"), whole);
    let page = desk.ok("report merged.csv --out -");
    assert_eq!(desk.ok(&format!("{} --out -", first_command(&page))), whole);
}

#[test]
fn a_stopped_analysis_resumes_to_the_same_bytes() {
    let desk = Desk::new();
    desk.ok(SHORT_GAMES);
    // So many worlds keep it busy until the stop.
    let analyse = "analyse games.jsonl --bot heuristic --games 98 --adviser memory --samples 200";
    let stopped = Analyse::new(desk.path("games.jsonl")).bot("heuristic").games(98).threads(1);
    let stopped = stopped.adviser("memory").samples(200).out(desk.path("stopped.csv"));
    let ending = stopped.watch(&Registry::new(), &mut after(3)).unwrap_err();
    assert!(ending.partial.is_some_and(|partial| partial.games < 100));
    desk.run(&format!("{analyse} --out stopped.csv --resume --seed 2")).fails(2, &["another run"]);
    desk.ok(&format!("{analyse} --out stopped.csv --resume"));
    assert_eq!(desk.read("stopped.csv"), desk.ok(&format!("{analyse} --out -")));
}

#[test]
fn games_whose_points_do_not_add_up_are_refused() {
    let desk = Desk::new();
    let record = |players| {
        desk.ok(&format!(
            "run --game beaver-gang --bots memory,random --players {players} --games 6 --record -"
        ))
    };
    desk.write("games.jsonl", record(2) + &record(3));
    desk.run("analyse games.jsonl --bot memory").fails(2, &["line 7", "--table"]);
    desk.write("games.jsonl", record(2).replacen("\"draw\"", "\"pass\"", 1));
    desk.run("analyse games.jsonl --bot memory").fails(2, &["game 0", "round 1: move"]);
}
