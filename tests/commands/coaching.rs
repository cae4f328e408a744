//! `analyse` in words.

use cardlab::{Analyse, Analysis, Registry};
use serde_json::json;

use crate::support::{Desk, rows};

/// Text without its line breaks and columns.
fn flat(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// In its last turn, seat 1 puts a 7 in the place of its 2.
fn blunder(game: &str) -> String {
    let round = json!({
        "starter": 0,
        "displays": [["1", "9", "9", "3"], ["2", "4", "4", "9"]],
        "drawn": ["5", "6", "7"],
        "actions": ["draw", "discard", "knock", "draw", "keep:0"],
    });
    json!({"game": game, "players": 2, "rounds": [round], "bots": ["random", "you"]}).to_string()
}

fn of_bot(desk: &Desk, bot: &str) -> Analysis {
    let analyse = Analyse::new(desk.path("games.jsonl")).bot(bot).adviser("memory");
    analyse.games(60).samples(32).play(&Registry::new()).unwrap()
}

#[test]
fn a_mistake_is_told_with_its_cards() {
    let desk = Desk::new();
    desk.write("position.json", blunder("beaver-gang:rounds=1"));
    let text = flat(&desk.ok("analyse position.json --round 1 --move 5 --adviser heuristic"));
    let verdict = "You chose to replace the 2 in slot 0 with the drawn 7. That was a mistake: it was better \
        to replace the 9 in slot 3 with the drawn 7, by 7.00 points";
    assert!(text.contains(verdict), "{text}");
    assert!(text.contains("keep:3 replace the 9 in slot 3 with the drawn 7 +7.00"), "{text}");
    assert!(text.contains("keep:1 replace the unknown card in slot 1 with the drawn 7"), "{text}");
}

#[test]
fn a_rules_file_gets_words_without_code() {
    let desk = Desk::new();
    desk.write("own.lua", desk.ok("rules beaver-gang"));
    for (game, phrases) in [
        (
            "own.lua:rounds=4",
            &["look at the unknown card in slot ", "'s unknown card in slot ", "from the discards"]
                [..],
        ),
        ("skyjo:rounds=1", &["flip the unknown card in slot 11", " from the hand"]),
        ("hearts:rounds=1", &["pass QS", "play "]),
    ] {
        desk.ok(&format!(
            "run --game {game} --bots random --players 4 --games 4 --deals independent --record games.jsonl"
        ));
        let mut words = String::new();
        for index in 0..4 {
            let csv = desk.ok(&format!(
                "analyse games.jsonl --index {index} --samples 1 --adviser random --out -"
            ));
            words.extend(rows(&csv).iter().map(|row| row["words"].clone() + "\n"));
        }
        let is_told = |phrase: &&str| words.contains(phrase);
        assert!(phrases.iter().all(is_told), "{game}: {words}");
    }
}

#[test]
fn a_seat_gets_the_values_that_it_has_in_the_whole_game() {
    let desk = Desk::new();
    desk.ok("run --game golf:rounds=1 --bots memory,random --seating fixed --games 2 --record games.jsonl");
    let analyse = "analyse games.jsonl --samples 8 --adviser memory";
    let mut whole = rows(&desk.ok(&format!("{analyse} --out -")));
    whole.retain(|row| row["seat"] == "1");
    assert!(!whole.is_empty() && whole == rows(&desk.ok(&format!("{analyse} --seat 1 --out -"))));
    desk.run(&format!("{analyse} --seat 2")).fails(2, &["no seat 2", "0 to 1"]);
    desk.run(&format!("{analyse} --seat 1 --bot memory")).fails(2, &["`memory` never has seat 1"]);
    desk.run(&format!("{analyse} --seat 0 --round 1 --move {}", whole[0]["move"]))
        .fails(2, &["that of seat 1"]);
}

#[test]
fn a_player_gets_its_habits_and_a_scale() {
    let desk = Desk::new();
    let bots = "--bots net,memory,heuristic,timid=memory:knock=0:lead=20";
    desk.ok(&format!("run --game beaver-gang:rounds=4 {bots} --games 60 --record games.jsonl"));
    // A bot that is its own reference loses exactly as much there.
    for (place, bot) in ["net", "memory", "heuristic"].into_iter().enumerate() {
        let analysis = of_bot(&desk, bot);
        assert_eq!(analysis.scale[place], (bot.to_owned(), analysis.losses.last().unwrap().loss));
    }
    let timid = of_bot(&desk, "timid");
    assert_eq!(
        [&timid.habits[0].played, &timid.habits[0].better],
        ["go on without knocking", "knock"]
    );
    assert!(timid.habits.iter().all(|habit| habit.loss.low().unwrap() > 0.0));
    assert!(
        timid.decisions.len() == 10
            && timid.decisions.iter().all(|each| each.loss.unwrap().low().unwrap() > 0.0)
    );
    assert!(timid.scale[1].1.estimate < timid.losses.last().unwrap().loss.estimate);
}

#[test]
fn a_negative_loss_is_explained_where_it_is_shown() {
    let desk = Desk::new();
    let header =
        "kind,decisions,agreement,loss,loss_low,loss_high,bot,game,players,games,adviser,seed";
    for (loss, is_explained) in [(-0.5, true), (0.5, false)] {
        desk.write("own.csv", format!("{header}\nall,10,0.9,{loss},-1,1,net,golf,4,8,net,1\n"));
        assert_eq!(desk.ok("report own.csv --out -").contains("below 0 is chance"), is_explained);
    }
}
