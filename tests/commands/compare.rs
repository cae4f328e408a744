use crate::support::{Desk, Row, number, rows};

fn compare(line: &str) -> Row {
    rows(&Desk::new().ok(&format!("compare {line} --game beaver-gang --out -"))).remove(0)
}

#[test]
fn each_verdict_is_reached_whatever_the_threads() {
    for (line, verdict) in [
        ("memory heuristic --field heuristic", "better"),
        ("random heuristic --field heuristic --players 2", "worse"),
        ("random random --field random", "equivalent"),
        ("heuristic:knock=9 heuristic --field random --max-games 40", "undecided"),
        ("heuristic heuristic --field heuristic --games 1", "undecided"),
    ] {
        let row = compare(&format!("{line} --threads 1"));
        assert!(
            row["verdict"] == verdict && row.values().all(|cell| !cell.contains("NaN")),
            "{row:?}"
        );
        assert_eq!(row, compare(&format!("{line} --threads 5")));
    }
    assert!(number(&compare("memory heuristic --field heuristic"), "games") < 5000.0);
}

#[test]
fn a_fixed_size_gives_the_true_difference_on_fresh_deals() {
    let row = compare("heuristic random --field heuristic --games 20k");
    assert_eq!((row["games"].as_str(), row["method"].as_str()), ("20000", "student-t"));
    let is_near = |column: &str, truth: f64| {
        (number(&row, column) - truth).abs()
            < number(&row, &format!("{column}_high")) - number(&row, &format!("{column}_low"))
    };
    assert!(
        is_near("win_rate_difference", 0.25 - 0.0117) && is_near("score_difference", 52.88 - 87.29),
        "{row:?}"
    );
    let run = rows(&Desk::new().ok(
        "run --game beaver-gang --bots heuristic,heuristic,heuristic,random --games 20k --out -",
    ));
    assert_ne!(run[1]["win_rate"], row["win_rate_b"]);
}

#[test]
fn a_league_ranks_its_bots() {
    let desk = Desk::new();
    let text = desk.ok(
        "league --game bauernfangen --bots random,memory,heuristic --games 2000 --out league.csv",
    );
    assert!(
        ["1. memory", "2. heuristic", "3. random", "no cycle"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let heroes: Vec<_> =
        rows(&desk.read("league.csv")).into_iter().filter(|row| row["series"] == "hero").collect();
    assert!(heroes.len() == 6 && heroes.iter().all(|row| row["seats"] == "1"));
}

#[test]
fn exploit_is_exact_over_all_deals_and_reproducible() {
    let found = |threads| {
        Desk::new().ok(&format!("exploit --game bauernfangen:rounds=2:jacks=0/0/0/1 --bot heuristic --hands 3 --threads {threads} --out -"))
    };
    let text = found(2);
    let row = &rows(&text)[0];
    assert!(
        row["hands"] == "8" && row["deals_per_hand"] == "756756" && number(row, "gain") > 0.0,
        "{row:?}"
    );
    assert_eq!(text, found(3));
}

#[test]
fn two_bots_with_one_label_are_told_apart() {
    let text = Desk::new().ok("compare x=memory x=heuristic --game beaver-gang --field heuristic");
    assert!(text.contains("x=memory:recall=1 wins more than x=heuristic:knock=10"), "{text}");
}
