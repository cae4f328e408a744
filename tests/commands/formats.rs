//! What a release wrote must open whole in every later one. Never change the fixtures: add a folder.

use crate::support::{Desk, records, rows};

fn desk() -> Desk {
    Desk::new().with("tests/fixtures/format-1")
}

/// Later releases may add columns, and nothing else.
#[track_caller]
pub fn assert_holds(stored: &str, fresh: &str) {
    let (stored, fresh) = (rows(stored), rows(fresh));
    assert_eq!(stored.len(), fresh.len());
    for (stored, fresh) in stored.iter().zip(&fresh) {
        stored
            .iter()
            .filter(|(column, _)| *column != "format")
            .for_each(|(column, cell)| assert_eq!(&fresh[column], cell, "{column}"));
    }
}

/// This pins a seed's deals, the seating and the play of the fixed bots.
#[test]
fn the_stored_experiment_gives_the_stored_games() {
    let desk = desk();
    desk.ok("run experiment.toml --out new.csv --record new.jsonl --rows new-rows.csv --per round");
    assert_holds(&desk.read("results.csv"), &desk.read("new.csv"));
    assert_holds(&desk.read("rows.csv"), &desk.read("new-rows.csv"));
    let (stored, fresh) = (records(&desk.read("games.jsonl")), records(&desk.read("new.jsonl")));
    assert_eq!(stored.len(), fresh.len());
    for (stored, fresh) in stored.iter().zip(&fresh) {
        stored
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| *key != "format")
            .for_each(|(key, value)| assert_eq!(&fresh[key], value));
    }
}

#[test]
fn stored_files_open() {
    let desk = desk();
    assert_holds(&desk.read("results.csv"), &desk.ok("merge shard-1.json shard-2.json --out -"));
    assert!(desk.ok("replay games.jsonl --check").contains("all records"));
    assert!(desk.ok("report results.csv bench.csv --out -").contains("<img"));
    assert!(desk.ok("report compare.csv --out -").contains("heuristic compared with random"));
    // It stopped by an earlier rule, so the same games need a fixed size now.
    let stored = &rows(&desk.read("compare.csv"))[0];
    let compare = "compare heuristic random --game beaver-gang --field random";
    let again = &rows(&desk.ok(&format!("{compare} --games {} --out -", stored["games"])))[0];
    for column in ["blocks", "win_rate_difference", "score_difference", "verdict"] {
        assert_eq!(stored[column], again[column]);
    }

    let run = "run --game beaver-gang --bots heuristic,random --games 400k";
    assert!(desk.run(&format!("{run} --out long.csv --resume")).err.contains("going on after"));
    assert_eq!(desk.read("long.csv"), desk.ok(&format!("{run} --out -")));
}
