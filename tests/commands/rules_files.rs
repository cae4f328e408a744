//! Every command serves a rules file.

use cardlab_scripting::SHIPPED;

use crate::formats::assert_holds;
use crate::support::{Desk, number, records, repository, rows};

const TABLE: &str = "--game game.lua --players 3";

pub fn tutorial_game() -> String {
    std::fs::read_to_string(repository().join("examples/no-thanks.lua")).unwrap()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("game.lua", tutorial_game());
    desk
}

#[test]
fn the_tutorial_builds_the_example() {
    let page = std::fs::read_to_string(repository().join("docs/rules-tutorial.md")).unwrap();
    let blocks = page.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    assert_eq!(Vec::from_iter(blocks).join("\n"), tutorial_game());
}

#[test]
fn every_shipped_file_gives_the_same_bytes_on_any_threads_and_replays() {
    let desk = Desk::new();
    for (name, text) in SHIPPED {
        assert_eq!(desk.ok(&format!("rules {name}")), text);
        desk.write("game.lua", text);
        let players = if text.contains("players = 2,") { 2 } else { 4 };
        let outputs = [1, 3].map(|threads| {
            desk.ok(&format!(
                "run --game game.lua:rounds=2 --players {players} --bots heuristic,random --games 200 \
                 --threads {threads} --out a.csv --record a.jsonl --metrics b.csv"
            ));
            let searching = desk.ok(&format!(
                "run --game game.lua:rounds=2 --players {players} --games 3 --deals independent \
                 --bots mc:samples=2,heuristic --threads {threads} --out -"
            ));
            (["a.csv", "a.jsonl", "b.csv"].map(|file| desk.read(file)), searching)
        });
        assert!(outputs[0] == outputs[1], "{name}");
        assert_eq!(rows(&desk.read("a.csv"))[0]["bot"], "heuristic", "{name}");
        assert!(desk.ok("replay a.jsonl --check").contains("all records"));
    }
}

#[test]
fn a_twin_has_the_results_of_its_rust_game_within_chance() {
    let desk = Desk::new();
    for name in ["catching-farmers", "beaver-gang", "golf"] {
        desk.write("twin.lua", desk.ok(&format!("rules {name}")));
        let [rust, twin] = [name, "twin.lua"].map(|game| {
            let run = format!("run --game {game}:rounds=2 --players 4 --bots heuristic,random");
            rows(&desk.ok(&format!("{run} --games 4000 --out -"))).remove(0)
        });
        let margin = number(&rust, "mean_score_high") - number(&rust, "mean_score_low");
        assert!((number(&rust, "mean_score") - number(&twin, "mean_score")).abs() < 1.5 * margin);
    }
}

#[test]
fn the_studies_serve_it() {
    let desk = desk();
    let best = |line: &str| rows(&desk.ok(&format!("{line} {TABLE} --out -"))).remove(0);
    for search in ["mc:samples=16", "ismcts:iterations=40:patience=2"] {
        assert_eq!(best(&format!("run --bots {search},random --games 12"))["bot"], search);
    }
    assert_eq!(
        best("rate --bots heuristic,random,heuristic:limit=35 --games 600")["bot"],
        "heuristic"
    );
    assert!(
        number(&best("compare heuristic random --field random"), "win_rate_difference_low") > 0.0
    );
    assert!(
        number(&best("tune heuristic:limit=30 --vary limit=0..35 --games 6000"), "tuned_limit")
            < 25.0
    );
    assert!(
        desk.ok(&format!("league {TABLE} --bots heuristic,random --games 30")).contains("random")
    );

    desk.ok(&format!(
        "run {TABLE} --bots heuristic,random --games 30 --record a.jsonl --metrics m.csv"
    ));
    let taken = rows(&desk.read("m.csv")).into_iter().filter(|row| row["metric"] == "cards-taken");
    let seats = |bot: &str| if bot == "random" { 2.0 } else { 1.0 };
    let all: f64 = taken.map(|row| number(&row, "value") * seats(&row["bot"])).sum();
    assert!((all - 24.0).abs() < 1e-3, "{all}");
    assert!(desk.ok("replay a.jsonl --index 2 --seat 1").contains("plays take"));
    desk.ok("analyse a.jsonl --index 2 --samples 8 --out game.html");
    assert!(desk.read("game.html").contains("refuse"));

    let bench =
        rows(&desk.ok("bench --game game.lua --bots heuristic --threads 1 --seconds 1 --out -"));
    assert!(bench.iter().all(|row| row["game"] == "game.lua") && !bench.is_empty());
}

#[test]
fn a_person_plays_it() {
    let desk = desk();
    let line = format!("play {TABLE} --bots heuristic --seed 1 --record mine.jsonl");
    let ended = desk.typing(&line, &format!("hint\n{}", "take\n".repeat(24)));
    assert_eq!(ended.status, Some(0), "{ended:?}");
    assert!(["offered", "chips", "refuse"].iter().all(|word| ended.out.contains(word)));
    assert_eq!(records(&desk.read("mine.jsonl"))[0].get("unfinished"), None);
}

#[test]
fn checkpoints_and_shards_refuse_another_text_and_records_do_not() {
    let desk = desk();
    let run = format!("run {TABLE} --bots heuristic,random --games 60");
    let whole = desk.ok(&format!("{run} --out - --record a.jsonl"));
    desk.ok(&format!("{run} --shard 1/2 --out 1.json"));

    // As Notepad saves it.
    desk.write("game.lua", format!("\u{feff}{}", tutorial_game().replace('\n', "\r\n")));
    desk.ok(&format!("{run} --shard 2/2 --out 2.json"));
    assert_eq!(desk.ok("merge 1.json 2.json --out -"), whole);

    desk.write("game.lua", tutorial_game() + "-- Changed.\n");
    desk.ok(&format!("{run} --shard 2/2 --out 2.json"));
    desk.run("merge 1.json 2.json").fails(2, &["rules"]);
    assert!(desk.ok("replay a.jsonl --check").contains("all records"));
    desk.write("game.lua", tutorial_game().replace("chips > 0", "chips > 10"));
    desk.run("replay a.jsonl --check").fails(1, &["refuse"]);

    let stored = Desk::new().with("tests/fixtures/rules-1");
    stored.write("game.lua", stored.read("game.lua") + "-- Changed.\n");
    stored.run(&format!("{STOPPED} --out stopped.csv --resume")).fails(2, &["rules"]);
}

const STOPPED: &str = "run --game game.lua --players 3 --bots heuristic,random --games 60k";

#[test]
fn a_stored_file_of_format_1_plays_as_it_did() {
    let desk = Desk::new().with("tests/fixtures/rules-1");
    desk.ok("run experiment.toml --out new.csv");
    assert_holds(&desk.read("results.csv"), &desk.read("new.csv"));
    assert!(desk.ok("replay games.jsonl --check").contains("all records"));
    assert!(desk.run(&format!("{STOPPED} --out stopped.csv --resume")).err.contains("going on"));
    assert_eq!(desk.read("stopped.csv"), desk.ok(&format!("{STOPPED} --out -")));
}

#[test]
fn an_unknown_option_of_a_rust_game_points_to_its_twin() {
    let ended = Desk::new().run("run --game beaver-gang:penalty=5 --bots random,random");
    ended.fails(2, &["penalty", "cardlab rules beaver-gang"]);
}
