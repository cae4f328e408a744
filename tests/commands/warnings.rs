//! Figures that could mislead are corrected, or say so.

use crate::support::{Desk, number, rows};

#[test]
fn net_outside_its_training_is_named_and_is_no_adviser() {
    let desk = Desk::new();
    for study in [
        "run --players 4 --bots net,heuristic",
        "compare net random --field heuristic",
        "rate --bots net,random",
        "league --bots net,random",
    ] {
        for (game, is_trained) in [("golf:rounds=1:turn-limit=2", false), ("golf:rounds=1", true)] {
            let text = desk.ok(&format!("{study} --game {game} --games 8 --out out.csv"));
            for shown in [text, desk.read("out.csv"), desk.ok("report out.csv --out -")] {
                assert_eq!(
                    shown.contains("was not trained for golf"),
                    !is_trained,
                    "{study}: {shown}"
                );
            }
        }
    }
    desk.ok("run --game golf:turn-limit=2 --bots memory,random --games 2 --record games.jsonl");
    assert!(desk.ok("analyse games.jsonl --round 1").contains("play on as `memory`"));
    assert!(desk.typing("play --game golf:turn-limit=2", "hint\n").out.contains("as `memory`"));

    desk.ok("train --game golf:turn-limit=2 --steps 1 --out own");
    let run = "run --bots net:weights=[own],random --games 8 --players 4 --game";
    assert!(!desk.ok(&format!("{run} golf:turn-limit=2")).contains("not trained"));
    assert!(desk.ok(&format!("{run} golf")).contains("not trained"));
}

#[test]
fn the_turn_limit_dilutes_neither_metrics_nor_agreement() {
    let desk = Desk::new();
    let figures = |limit: u32| {
        let run = format!(
            "run --game golf:rounds=2:turn-limit={limit} --bots heuristic --players 4 --games 200 --deals independent"
        );
        let metrics = rows(&desk.ok(&format!("{run} --record games.jsonl --metrics -")));
        assert!(number(&metrics[0], "rounds_at_limit") > 20.0);
        let value = |metric: &str| {
            number(metrics.iter().find(|row| row["metric"] == metric).unwrap(), "value")
        };
        let losses = rows(&desk.ok(
            "analyse games.jsonl --bot heuristic --games 20 --samples 2 --adviser random --out -",
        ));
        assert!(number(&losses[0], "rounds_at_limit") > 0.0);
        [value("takes"), value("choices"), number(losses.last().unwrap(), "decisions")]
    };
    let usual = figures(100);
    assert_eq!(figures(1000), usual);
    assert!((0.14..0.18).contains(&usual[0]), "{usual:?}");
}

#[test]
fn every_study_and_its_report_tell_of_rounds_at_the_limit() {
    let desk = Desk::new();
    desk.ok("run --game golf:turn-limit=1 --bots memory,random --games 2 --record games.jsonl");
    let game = "--game golf:rounds=1:turn-limit=1";
    for study in [
        format!("run {game} --bots memory,random --games 8 --out"),
        format!("run {game} --bots memory,random --games 8 --metrics"),
        format!("league {game} --bots memory,random --games 8 --out"),
        format!("compare memory random {game} --field random --games 8 --out"),
        format!("rate {game} --bots memory,random --games 8 --out"),
        format!("tune heuristic --vary take=1/2 {game} --games 8 --confirm 8 --out"),
        format!("exploit {game} --bot random --steps 1 --games 8 --out"),
        format!("train {game} --steps 1 --out weights --log"),
        "analyse games.jsonl --bot memory --samples 2 --out".to_owned(),
    ] {
        let text = desk.ok(&format!("{study} out.csv"));
        for shown in [text, desk.ok("report out.csv --out -")] {
            assert!(shown.contains("turn limit ended"), "{study}: {shown}");
        }
    }
}

#[test]
fn a_training_tells_the_steps_that_it_made() {
    let desk = Desk::new();
    let ended = desk.run("train --game beaver-gang --steps 10 --out weights --log log.csv");
    let steps = rows(&desk.read("log.csv")).pop().unwrap()["steps"].clone();
    assert!(
        steps != "10" && ended.err.replace(',', "").contains(&format!("done: {steps} steps")),
        "{ended:?}"
    );
}

#[test]
fn a_position_has_no_unknown_key_and_can_state_its_round() {
    let desk = Desk::new().with("tests/fixtures/faults");
    desk.run("analyse unknown-key.json").fails(2, &["unknown key `phase`", "`round`"]);
    let position = desk.read("unknown-key.json").replace(r#""phase": "plus","#, "");
    let analyse = |keys: &str| {
        desk.write("a.json", position.replacen('{', &format!("{{{keys},"), 1));
        desk.run("analyse a.json --samples 8 --out -")
    };
    let row = rows(&analyse(r#""round": 5, "standings": [-9, -31, 0, 0]"#).out).remove(0);
    assert_eq!((&*row["round"], &*row["kind"]), ("5", "lead-plus"));
    for (keys, cause) in [
        (r#""standing": [0, 0, 0, 0]"#, "did you mean `standings`"),
        (r#""round": 9"#, "the game has 8"),
        (r#""round": 0"#, "from 1"),
        (r#""round": 2, "standings": [1]"#, "1 standings for 4"),
        (r#""standings": [1, 0, 0, 0]"#, "`round` too"),
    ] {
        analyse(keys).fails(2, &[cause]);
    }
}

#[test]
fn a_bots_losses_keep_to_the_limit_on_moves() {
    let desk = Desk::new();
    desk.ok("run --game beaver-gang:rounds=9:turn-limit=1000 --bots memory:knock=0:lead=20:kept=9 --players 6 --games 1 --seating fixed --record games.jsonl");
    desk.run("analyse games.jsonl --bot memory:kept=9:knock=0:lead=20").fails(2, &["20,000 moves"]);
}

#[test]
fn labels_stay_text_in_any_spreadsheet_and_on_paper() {
    let desk = Desk::new();
    let bots = "'[a;=1+1;b]=memory,Wałęsa=random,\u{10fffd}=heuristic'";
    desk.ok(&format!(
        "run --game beaver-gang --bots {bots} --games 3 --out out.csv --rows rows.csv"
    ));
    for csv in [desk.read("out.csv"), desk.read("rows.csv")] {
        assert!(csv.contains(r#","a;'=1+1;b","#) && !csv.contains(";="), "{csv}");
    }
    let ended = desk.run("report out.csv --out - --pdf paper");
    assert!(
        ended.out.contains("a;=1+1;b") && ended.err.contains("boxes for \u{10fffd}"),
        "{ended:?}"
    );

    desk.ok("run --game beaver-gang --bots Wałęsa=random,memory --games 2 --out out.csv");
    assert!(desk.run("report out.csv --latex paper").err.contains("[T1]{fontenc}"));
}
