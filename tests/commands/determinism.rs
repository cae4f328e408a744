use serde_json::{Value, json};

use crate::support::{Desk, Ended, records};

const GAMES: [&str; 2] = ["catching-farmers", "beaver-gang"];

fn outputs(desk: &Desk, line: &str, level: &str) -> [String; 3] {
    let line = format!("run {line} --out out.csv --record games.jsonl --rows rows.csv --per round");
    let ended = Ended::of(desk.command(&line).env("CARDLAB_SIMD", level).spawn().unwrap());
    assert!(
        ended.status == Some(0) && ended.err.contains(&format!("vectors: {level}")),
        "{ended:?}"
    );
    ["out.csv", "games.jsonl", "rows.csv"].map(|name| desk.read(name))
}

#[test]
fn threads_and_the_order_of_bots_change_no_byte() {
    let desk = Desk::new();
    for game in GAMES {
        let run = |bots: &str, threads| {
            outputs(
                &desk,
                &format!("--game {game} --bots '{bots}' --games 60 --threads {threads}"),
                "",
            )
        };
        let one = run("mc,memory:recall=0.5,ismcts:iterations=20,expert:samples=64,B=random", 1);
        assert!(
            one == run(
                "B=random, Expert:samples=64, MC, ismcts:iterations=20, memory:recall=.50",
                2
            )
        );
        assert!(
            one == run("memory:recall=0.5,expert:samples=64,B=random,ismcts:iterations=20,mc", 7)
        );
    }
}

#[test]
fn every_vector_level_gives_the_same_bytes() {
    let desk = Desk::new();
    let search =
        "mc:samples=70,mc:rollout=random:inference=choices:samples=20,expert:samples=100,heuristic";
    let tables = [(GAMES[0], 4), (GAMES[0], 5), (GAMES[1], 4)];
    for ((game, players), bots) in
        tables.into_iter().flat_map(|table| [(table, search), (table, "net")])
    {
        let line = format!("--game {game} --bots {bots} --players {players} --games 20");
        let plain = outputs(&desk, &line, "plain");
        for level in cardlab_bots::vector_levels() {
            assert!(outputs(&desk, &line, level) == plain, "{level}");
        }
    }
}

#[test]
fn tables_of_built_in_bots_play_the_same_games_in_lanes() {
    let desk = Desk::new();
    // 40,000 games are enough for some to meet a draw that the lanes leave to the plain loop.
    for table in [
        "bauernfangen --bots random --players 4 --games 40000",
        "bauernfangen --bots heuristic --players 5 --games 2000 --deals independent",
        "bauernfangen:rounds=34:jacks=7/0/100/1 --bots random,heuristic,A=random,heuristic,random --games 2000",
        "bauernfangen --bots mc,memory,heuristic,random --games 2000",
        "beaver-gang --bots memory,heuristic,random,random --games 2000",
        "rat-a-tat-cat --bots memory,heuristic:knock=7 --players 6 --games 2000 --deals independent",
    ] {
        let rows = |level| {
            Ended::of(
                desk.command(&format!("run --game {table} --rows -"))
                    .env("CARDLAB_SIMD", level)
                    .spawn()
                    .unwrap(),
            )
            .out
        };
        let plain = rows("plain");
        assert!(
            plain.lines().count() > 2000
                && cardlab_bots::vector_levels().into_iter().all(|level| rows(level) == plain)
        );
    }
}

#[test]
fn golf_forgetful_bots_and_networks_play_together_as_they_do_alone() {
    let desk = Desk::new();
    for table in [
        "golf --bots memory,heuristic,random --games 300",
        "golf:rounds=1 --bots mc:samples=20,memory --games 8",
        "beaver-gang --bots memory:recall=0.7,memory:recall=0.2,heuristic --games 600",
        "catching-farmers --bots net --players 5 --games 200 --deals independent",
        "catching-farmers --bots net,net:weights=large,memory,random --games 200",
        "beaver-gang --bots net,heuristic --players 4 --games 200",
        "golf:rounds=2 --bots net,memory,net --games 90",
    ] {
        // Games that are recorded are played one at a time, by the plain rules.
        let alone = desk.ok(&format!("run --game {table} --rows - --record games.jsonl"));
        for level in cardlab_bots::vector_levels() {
            let mut command = desk.command(&format!("run --game {table} --rows -"));
            assert!(
                Ended::of(command.env("CARDLAB_SIMD", level).spawn().unwrap()).out == alone,
                "{table} {level}"
            );
        }
    }
}

/// Each game's first seats, hands or displays, and first two cards drawn.
fn deals(desk: &Desk, line: &str) -> Vec<Value> {
    let deal = |round: &Value| {
        json!([
            round["dealer"],
            round["hands"],
            round["starter"],
            round["displays"],
            round["drawn"][0],
            round["drawn"][1]
        ])
    };
    let games = records(&desk.ok(&format!("run {line} --players 4 --games 8 --record -")));
    games.iter().map(|game| game["rounds"].as_array().unwrap().iter().map(deal).collect()).collect()
}

#[test]
fn deals_depend_on_the_whole_seed_and_not_on_the_bots() {
    let desk = Desk::new();
    for game in GAMES {
        let usual = deals(&desk, &format!("--game {game} --bots heuristic"));
        assert_eq!(usual, deals(&desk, &format!("--game {game} --bots mc,memory,heuristic")));
        assert!(usual[0] == usual[3] && usual[3] != usual[4]);
        assert_ne!(
            usual[0],
            deals(&desk, &format!("--game {game} --bots heuristic --seed {}", (1u64 << 32) + 1))[0]
        );
        assert_ne!(
            usual[0],
            deals(&desk, &format!("--game {game} --bots heuristic --seed {}", (1u64 << 52) + 1))[0]
        );
        let independent =
            deals(&desk, &format!("--game {game} --bots heuristic --deals independent"));
        assert_ne!(independent[0], independent[1]);
    }
}

#[test]
fn each_bot_holds_each_seat_once_in_a_block_and_fixed_seats_stay() {
    let (desk, run) = (
        Desk::new(),
        "run --game bauernfangen --bots D=random,C=random,B=random,A=random --games 800 --record -",
    );
    let seatings = |line: &str| {
        records(&desk.ok(line))
            .iter()
            .map(|game| (0..4).map(|seat| game["bots"][seat].as_str().unwrap()).collect())
            .collect::<Vec<String>>()
    };
    let rotating = seatings(run);
    for block in rotating.chunks(4) {
        assert!((0..4).all(|turn| block[turn] == block[0].repeat(2)[turn..turn + 4]));
    }
    assert_eq!(rotating.iter().step_by(4).collect::<std::collections::BTreeSet<_>>().len(), 24);
    assert!(seatings(&format!("{run} --seating fixed")).iter().all(|seating| seating == "DCBA"));
}
