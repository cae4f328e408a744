//! A released bot's play never changes. Every digest and file here was made by a release.

use crate::support::{Desk, as_released, repository, rows};

#[test]
fn every_bot_plays_as_released() {
    let pins = repository().join("tests/fixtures/released-play.csv");
    let pins = rows(&std::fs::read_to_string(pins).unwrap());
    let desk = Desk::new();
    assert!(pins.len() > 100);
    for pin in pins {
        let records = desk.ok(&format!("run {} --record -", pin["flags"]));
        let records = as_released(&records);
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
    assert_eq!(as_released(&desk.read("stopped.csv")), desk.read("results.csv"));

    desk.ok("run search.toml --shard 2/2 --out shard-2.json");
    let merged = desk.ok("merge shard-1.json shard-2.json --out -");
    assert_eq!(as_released(&merged), desk.read("results.csv"));
    desk.ok("run search.toml --shard 1/2 --out again.json");
    let body = |name| desk.read(name).split_once("\"body\"").unwrap().1.to_owned();
    assert_eq!(as_released(&body("again.json")), body("shard-1.json"));
}

/// Later releases add columns at the end.
#[track_caller]
fn assert_extends(written: &str, stored: &str) {
    let written = as_released(written);
    assert_eq!(written.lines().count(), stored.lines().count());
    for (line, stored) in written.lines().zip(stored.lines()) {
        assert!(line == stored || line.starts_with(&format!("{stored},")), "{line}");
    }
}

#[test]
fn a_comparison_and_a_best_reply_give_the_stored_cells() {
    let desk = Desk::new().with("tests/fixtures/format-1-search");
    let compare = "compare mc:samples=20 memory --game catching-farmers --field heuristic";
    assert_extends(&desk.ok(&format!("{compare} --games 800 --out -")), &desk.read("compare.csv"));
    let exploit = "exploit --game catching-farmers:rounds=2:jacks=0/0/1/1 --bot heuristic";
    assert_extends(&desk.ok(&format!("{exploit} --hands 8 --out -")), &desk.read("exploit.csv"));
}

#[test]
fn a_shard_of_a_comparison_without_leads_merges_with_a_new_one() {
    let desk = Desk::new().with("tests/fixtures/format-1-compare");
    let compare = "compare memory heuristic --game beaver-gang --field heuristic --games 2000";
    desk.ok(&format!("{compare} --shard 2/2 --out shard-2.json"));
    let merged = desk.ok("merge shard-1.json shard-2.json --out -");
    assert_extends(&merged, &desk.read("compare.csv"));
    assert_eq!(rows(&merged)[0]["lead_difference"], "");
}

#[test]
fn a_stored_comparison_goes_on_under_its_own_rule() {
    let desk = Desk::new().with("tests/fixtures/format-1-compare");
    for on in ["wins", "lead"] {
        let compare =
            "compare memory memory:knock=8.75 --game beaver-gang --field memory --margin 0";
        let compare = format!("{compare} --max-games 400k --on {on}");
        let resumed = desk.run(&format!("{compare} --out stopped-{on}.csv --resume"));
        assert!(resumed.err.contains("going on"), "{resumed:?}");
        let written = desk.read(&format!("stopped-{on}.csv")).replace("8.75:lead=4", "8.75");
        assert_extends(&written, &desk.read(&format!("{on}.csv")));
    }
}

#[test]
fn a_stored_rating_and_tuning_resume_and_have_a_page() {
    let desk = Desk::new().with("tests/fixtures/format-1-rate-tune");
    for study in ["rate", "tune"] {
        let resumed = desk.run(&format!("run {study}.toml --out stopped-{study}.csv --resume"));
        assert!(resumed.err.contains("going on"), "{resumed:?}");
        let stored = desk.read(&format!("{study}.csv"));
        assert_extends(&desk.read(&format!("stopped-{study}.csv")), &stored);
    }
    desk.ok("run rate.toml --shard 2/2 --out shard-2.json");
    assert_extends(&desk.ok("merge shard-1.json shard-2.json --out -"), &desk.read("rate.csv"));
    assert_eq!(desk.ok("report rate.csv tune.csv --out -").matches("<img").count(), 2);
}

#[test]
fn stored_metrics_and_analyses_merge_and_have_a_page() {
    let desk = Desk::new().with("tests/fixtures/format-1-explain");
    let run = "run --game golf:rounds=2 --bots memory,heuristic,random --games 12 --metrics m.csv";
    let analyse = "analyse games.jsonl --adviser memory --samples 16";
    for (name, line, flag, stored) in [
        ("run", run.to_owned(), "--metrics", "metrics.csv"),
        ("losses", format!("{analyse} --bot memory"), "--out", "losses.csv"),
        ("values", format!("{analyse} --round 2"), "--out", "values.csv"),
    ] {
        desk.ok(&format!("{line} --shard 2/2 --out {name}-2.json"));
        let merged = desk.ok(&format!("merge {name}-1.json {name}-2.json {flag} -"));
        assert_extends(&merged, &desk.read(stored));
        assert!(desk.ok(&format!("report {stored} --out -")).contains("<table"));
    }
    assert_eq!(rows(&desk.ok("analyse position.json --out -"))[0]["action"], "keep:0");
}

#[test]
fn specs_that_left_parameters_out_are_spelled_out_on_loading() {
    let desk = Desk::new().with("tests/fixtures/format-1-short-specs");
    let run =
        "run --game beaver-gang --bots memory:lead=7:recall=0.5,mc:samples=4,memory --games 12";
    assert!(desk.read("shard-1.json").contains(r#""spec":"memory:lead=7:recall=0.5""#));
    desk.ok(&format!("{run} --shard 2/2 --out shard-2.json"));
    let whole = desk.ok(&format!("{run} --out - --record new.jsonl"));
    assert_eq!(desk.ok("merge shard-1.json shard-2.json --out -"), whole);
    assert!(whole.contains(
        "memory:draw-twice=4:kept=2.75:knock=9:lead=7:recall=0.5:takes=4:tolerance=0.75"
    ));

    desk.write("both.jsonl", desk.read("games.jsonl") + &desk.read("new.jsonl"));
    desk.ok("analyse both.jsonl --bot memory --games 3 --adviser heuristic --samples 2");
}
