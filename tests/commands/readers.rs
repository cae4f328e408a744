//! A report, as someone reads it who did not run it.

use crate::support::{Desk, first_command};

const NEEDS: &str = "This command needs ";

#[test]
fn every_command_works_in_an_empty_folder_or_names_what_it_needs() {
    let desk = Desk::new();
    desk.write("own.lua", desk.ok("rules kuhn-poker"));
    desk.ok("train --game kuhn-poker --steps 2k --out own.safetensors");
    desk.ok("run --game golf:rounds=1 --bots memory,random --games 4 --record games.jsonl");
    let golf = "--game golf:rounds=1 --players 2";
    for (line, need) in [
        (format!("run {golf} --bots memory,net --games 8 --out"), None),
        (format!("run {golf} --bots memory,random --games 8 --metrics"), None),
        (format!("league {golf} --bots memory,random --games 8 --out"), None),
        (format!("compare memory heuristic {golf} --games 40 --out"), None),
        (format!("rate {golf} --bots memory,heuristic,random --games 60 --out"), None),
        (
            "tune heuristic --vary knock=4..12 --game beaver-gang --games 400 --confirm 80 --out"
                .into(),
            None,
        ),
        ("exploit --game kuhn-poker --bot random --out".into(), None),
        ("balance --game kuhn-poker --steps 2k --games 40 --trainings 2 --out".into(), None),
        (
            "run --game own.lua --bots random,random --games 8 --out".into(),
            Some("the rules file own.lua"),
        ),
        (
            "compare net:weights=own.safetensors random --game kuhn-poker --games 40 --out".into(),
            Some("the weights own.safetensors"),
        ),
        (
            "analyse games.jsonl --bot memory --adviser memory --samples 4 --out".into(),
            Some("the games in games.jsonl"),
        ),
    ] {
        desk.ok(&format!("{line} results.csv"));
        let page = desk.ok("report results.csv --out -");
        assert!(!page.contains(">results</h1>"), "{line} is headed by its file's name");
        let tables = page.split("<pre>").skip(1);
        assert!(tables.clone().count() > 0, "{line}");
        for table in tables {
            let ended = Desk::new().run(&first_command(table));
            assert_eq!(ended.status == Some(0), need.is_none(), "{line}: {}", ended.err);
            assert_eq!(table.contains(NEEDS), need.is_some(), "{line}");
            assert!(need.is_none_or(|need| table.contains(&format!("{NEEDS}{need}"))), "{table}");
        }
    }
}

#[test]
fn a_bot_of_another_build_is_named() {
    let desk = Desk::new();
    let csv = desk.ok("run --game golf:rounds=1 --bots memory,random --games 8 --out -");
    desk.write("own.csv", csv.replace("random", "halving"));
    assert!(
        desk.ok("report own.csv --out -").contains("the build of cardlab that has the bot halving")
    );
}

#[test]
fn plots_say_who_played_whom() {
    let desk = Desk::new();
    let table = |bot: &str, field: &str| {
        format!(
            "[[table]]\nname = 'Ladder'\nbots = ['{{bot}}', '{field}']\nsweep = {{ bot = ['{bot}'], players = [2, 3] }}\n"
        )
    };
    let tables = table("heuristic", "random") + &table("memory", "heuristic");
    desk.write("ladder.toml", format!("game = 'beaver-gang'\ngames = 60\n{tables}"));
    desk.ok("run ladder.toml --out ladder.csv");
    desk.ok("report ladder.csv --out ladder.html --svg .");
    let lineups = "Who played: 1 × heuristic against random in all other seats; 1 × memory against heuristic in all";
    assert!(desk.read("ladder.html").contains(lineups));
    let plot = desk.read("ladder-1.svg");
    assert!(
        plot.contains("heuristic against random") && plot.contains("memory against heuristic"),
        "{plot}"
    );
}

#[test]
fn every_built_in_metric_is_defined_where_it_is_shown() {
    let desk = Desk::new().with("tests/fixtures/format-1-explain");
    assert!(
        desk.ok("report metrics.csv --out -")
            .contains("takes: The share of its turns in which it took")
    );
    let rules_files =
        ["skyjo", "cabo", "hearts", "kuhn-poker", "leduc-poker", "euchre", "crazy-eights"];
    for game in ["catching-farmers", "beaver-gang", "golf"].into_iter().chain(rules_files) {
        let players = if game.ends_with("poker") { 2 } else { 4 };
        desk.ok(&format!(
            "run --game {game} --bots random --players {players} --games 4 --metrics own.csv"
        ));
        let page = desk.ok("report own.csv --out -");
        assert!(
            !page.contains("has not described") && !page.contains("rules file counts"),
            "{game}"
        );
    }
    desk.write(
        "own.lua",
        desk.ok("rules kuhn-poker")
            .replace("{ share = true,", "{ about = 'Its <bluffs>.', share = true,"),
    );
    desk.ok("run --game own.lua --bots random,random --games 40 --metrics own.csv");
    assert!(desk.ok("report own.csv --out -").contains("bluffs: Its &lt;bluffs&gt;."));
}
