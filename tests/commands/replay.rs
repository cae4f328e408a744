use serde_json::Value;

use crate::support::{Desk, records};

const RUN: &str = "--game rat-a-tat-cat --bots memory,random,heuristic --seed 5 --games 300";

fn recorded() -> (Desk, String) {
    let desk = Desk::new();
    desk.ok(&format!("run {RUN} --record games.jsonl"));
    let text = desk.read("games.jsonl");
    (desk, text)
}

#[test]
fn a_game_is_found_or_played_again() {
    let (desk, text) = recorded();
    desk.write("reversed.jsonl", text.lines().rev().collect::<Vec<_>>().join("\n"));
    desk.write("saved.jsonl", format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")));
    for index in [0, 1, 151, 299] {
        let again = desk.ok(&format!("replay {RUN} --index {index}"));
        assert!(again.contains(&format!("game {index},")) && again.contains("Round 3"));
        for file in ["games", "reversed", "saved"] {
            assert!(desk.ok(&format!("replay {file}.jsonl --index {index}")) == again);
        }
    }
    assert!(desk.ok("replay saved.jsonl --check").contains("(300)"));
    desk.run("replay games.jsonl --index 300").fails(2, &["has no game 300"]);
    desk.run("replay games.jsonl --index 3 --table 2").fails(2, &["of table 2"]);
    desk.run("replay games.jsonl --seat 3").fails(2, &["no seat 3"]);
}

#[test]
fn a_seat_is_shown_only_what_it_saw() {
    let (desk, _) = recorded();
    let (open, seat) = (desk.ok("replay games.jsonl"), desk.ok("replay games.jsonl --seat 1"));
    for secret in ["seat 0 sees", "seat 2 sees", "seat 0 holds"] {
        assert!(open.contains(secret) && !seat.contains(secret), "{secret}");
    }
    assert!(seat.contains("seat 1 sees") && seat.contains("[?]"));
}

#[test]
fn check_names_the_first_record_that_breaks_the_rules() {
    let (desk, text) = recorded();
    type Damage = fn(&mut Value);
    let damages: [(Damage, &str); 9] = [
        (
            |game| game["rounds"][1]["actions"][0] = "knock".into(),
            "round 2: action 1: `knock` is not legal",
        ),
        (
            |game| drop(game["rounds"][0]["actions"].as_array_mut().unwrap().pop()),
            "the round is not over",
        ),
        (|game| game["rounds"][0]["drawn"].as_array_mut().unwrap().push("9".into()), "never drawn"),
        (|game| game["rounds"][0]["drawn"][0] = "peek".into(), "must be a number"),
        (|game| game["rounds"][0]["displays"][0] = vec!["peek"; 4].into(), "than the pack holds"),
        (|game| game["rounds"][2]["scores"][0] = 99.into(), "round 3: the scores are"),
        (|game| game["rounds"][1] = game["rounds"][0].clone(), "round 2: the starter must be"),
        (|game| game["scores"][0] = 999.into(), "the game's scores"),
        (|game| game["format"] = 2.into(), "format 2"),
    ];
    for (damage, cause) in damages {
        let mut games = records(&text);
        damage(&mut games[6]);
        desk.write("bad.jsonl", games.iter().map(|game| format!("{game}\n")).collect::<String>());
        desk.run("replay bad.jsonl --check").fails(1, &["bad.jsonl, line 7", cause]);
    }
    desk.write("bad.jsonl", &text[..text.len() - 30]);
    desk.run("replay bad.jsonl --check").fails(1, &["line 300", "cut off"]);
    desk.write("bad.jsonl", vec![b'x'; 65 << 20]);
    desk.run("replay bad.jsonl --check").fails(1, &["line 1", "limit of 64 MiB"]);
}

#[test]
fn a_record_needs_only_its_documented_keys() {
    let (desk, text) = recorded();
    let mut game = records(&text).remove(0);
    game.as_object_mut()
        .unwrap()
        .retain(|key, _| !["table", "block", "specs"].contains(&key.as_str()));
    desk.write("bare.jsonl", game.to_string());
    assert!(desk.ok("replay bare.jsonl --check").contains("(1)"));
}
