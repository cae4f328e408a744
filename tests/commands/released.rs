//! A released bot's play never changes. Every digest and file here was made by the release.

use crate::support::{Desk, repository, rows};

#[test]
fn every_bot_plays_as_released() {
    let pins = repository().join("tests/fixtures/released-play.csv");
    let pins = rows(&std::fs::read_to_string(pins).unwrap());
    let desk = Desk::new();
    assert!(pins.len() > 100);
    for pin in pins {
        let records = desk.ok(&format!("run {} --record -", pin["flags"]));
        let crc32 = format!("{:08x}", crc32fast::hash(records.as_bytes()));
        assert_eq!(records.len().to_string(), pin["bytes"], "{}", pin["flags"]);
        assert_eq!(crc32, pin["crc32"], "{}", pin["flags"]);
    }
}

#[test]
fn a_stored_run_of_search_bots_resumes_and_merges() {
    let desk = Desk::new().with("tests/fixtures/format-1-search");
    let resumed = desk.run("run search.toml --out stopped.csv --resume");
    assert!(resumed.err.contains("going on after"), "{resumed:?}");
    assert_eq!(desk.read("stopped.csv"), desk.read("results.csv"));

    desk.ok("run search.toml --shard 2/2 --out shard-2.json");
    assert_eq!(desk.ok("merge shard-1.json shard-2.json --out -"), desk.read("results.csv"));
    desk.ok("run search.toml --shard 1/2 --out again.json");
    assert_eq!(desk.read("again.json"), desk.read("shard-1.json"));
}

#[test]
fn a_comparison_and_a_best_reply_give_the_stored_bytes() {
    let desk = Desk::new().with("tests/fixtures/format-1-search");
    let compare = "compare mc:samples=20 memory --game catching-farmers --field heuristic";
    assert_eq!(desk.ok(&format!("{compare} --games 800 --out -")), desk.read("compare.csv"));
    let exploit = "exploit --game catching-farmers:rounds=2:jacks=0/0/1/1 --bot heuristic";
    let written = desk.ok(&format!("{exploit} --hands 8 --out -"));
    assert_eq!(written.lines().count(), 2);
    for (line, stored) in written.lines().zip(desk.read("exploit.csv").lines()) {
        assert!(line.starts_with(&format!("{stored},")), "{line}");
    }
}
