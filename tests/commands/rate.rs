use cardlab::{Rate, Registry};

use crate::support::{Desk, Row, after, number, rows};

const RATE: &str =
    "rate --game beaver-gang --bots random,heuristic,memory,heuristic:knock=16,x=memory:recall=0.5";

fn rate(flags: &str) -> Vec<Row> {
    let csv = Desk::new().ok(&format!("rate {flags} --out -"));
    assert!(!csv.contains("NaN") && !csv.contains("inf"), "{csv}");
    rows(&csv)
}

#[test]
fn bots_are_ranked_from_balanced_tables() {
    let csv = Desk::new().ok(&format!("{RATE} --games 20k --anchor heuristic --out -"));
    let rows = rows(&csv);
    let bots: Vec<&str> = rows.iter().map(|row| row["bot"].as_str()).collect();
    assert_eq!((bots[0], bots[4]), ("memory", "random"));
    assert!(rows.iter().all(|row| row["games"] == "16000"));
    assert_eq!([&rows[0]["rank_low"], &rows[0]["rank_high"]], ["1", "1"]);
    let anchor = rows.iter().find(|row| row["bot"] == "heuristic").unwrap();
    assert!(["elo", "elo_low", "elo_high"].iter().all(|column| number(anchor, column) == 0.0));
    let total: f64 = rows.iter().map(|row| number(row, "win_rate")).sum();
    assert!((total - 1.25).abs() < 1e-5);
}

#[test]
fn two_bots_at_a_table_of_two_are_their_odds_apart() {
    let rows = rate("--game beaver-gang --bots memory,heuristic --players 2 --games 4000");
    let odds = number(&rows[0], "win_rate") / number(&rows[1], "win_rate");
    let gap = number(&rows[0], "elo") - number(&rows[1], "elo");
    assert!((gap - 400.0 * odds.log10()).abs() < 0.01, "{rows:?}");
}

#[test]
fn copies_few_bots_few_games_and_a_bot_that_never_wins_give_numbers() {
    let copies = rate("--game catching-farmers --bots heuristic,heuristic,random --games 2000");
    let copy = |name: &str| copies.iter().find(|row| row["bot"] == name).unwrap();
    assert!(["heuristic", "heuristic (2)"].map(copy).iter().all(|row| row["rank_high"] == "2"));
    assert_eq!(rate("--game beaver-gang --bots memory,random --players 6 --games 600").len(), 2);
    assert_eq!(rate("--game beaver-gang --bots memory,random,heuristic --games 1").len(), 3);

    let line = "rate --game beaver-gang:rounds=60 --bots memory,heuristic,random --players 3";
    let ended = Desk::new().run(&format!("{line} --games 300 --anchor memory --out -"));
    let loser = &rows(&ended.out)[2];
    assert_eq!((number(loser, "win_rate"), loser["elo_low"].as_str()), (0.0, ""));
    assert!(number(loser, "elo") < -400.0 && ended.err.contains("only a guess"), "{ended:?}");
}

#[test]
fn thirty_bots_play_equally_often() {
    let bots: Vec<String> = (0..30).map(|knock| format!("heuristic:knock={knock}")).collect();
    let rows = rate(&format!("--game beaver-gang --bots {} --games 30k", bots.join(",")));
    assert!(rows.len() == 30 && rows.iter().all(|row| row["games"] == rows[0]["games"]));
    let rank = |bot: &str| number(rows.iter().find(|row| row["bot"] == bot).unwrap(), "rank");
    assert!(rank("heuristic:knock=9") < rank("heuristic:knock=29"));
}

#[test]
fn intervals_cover_in_real_games() {
    let bots = ["random", "heuristic", "memory", "heuristic:knock=16", "heuristic:knock=4"];
    let rate = |games, seed| {
        let study = Rate::new("beaver-gang:rounds=1", bots).players(3).anchor("heuristic");
        study.games(games).seed(seed).threads(1).play(&Registry::new()).unwrap().rows
    };
    let truth = rate(3_000_000, 0);
    let mut covered = 0;
    for row in (1..=250).flat_map(|seed| rate(3000, seed)).filter(|row| row.bot != "heuristic") {
        let true_elo = truth.iter().find(|other| other.bot == row.bot).unwrap().elo.estimate;
        let (low, high) = row.elo.bounds.unwrap();
        covered += u32::from((low..=high).contains(&true_elo));
    }
    assert!((920..=975).contains(&covered), "{covered} of 1000");
}

#[test]
fn threads_shards_files_and_resuming_change_nothing() {
    let desk = Desk::new();
    let line = format!("{RATE} --games 8000");
    let whole = desk.ok(&format!("{line} --threads 1 --out -"));
    assert_eq!(desk.ok(&format!("{line} --threads 5 --out -")), whole);
    for part in 1..=3 {
        desk.ok(&format!("{line} --shard {part}/3 --out {part}.json"));
    }
    assert_eq!(desk.ok("merge 3.json 1.json 2.json --out -"), whole);

    let bots = RATE.rsplit(' ').next().unwrap();
    desk.write(
        "a.toml",
        format!("study = 'rate'\ngame = 'beaver-gang'\nbots = '{bots}'\ngames = 8000"),
    );
    for command in ["run", "rate"] {
        assert_eq!(desk.ok(&format!("{command} a.toml --out -")), whole);
    }
    let study = Rate::read(desk.path("a.toml")).unwrap().threads(1).out(desk.path("out.csv"));
    let stopped = study.watch(&Registry::new(), &mut after(1000)).unwrap_err();
    assert!(stopped.partial.unwrap().games < 8000);
    assert!(desk.run(&format!("{line} --out out.csv --resume")).err.contains("going on after"));
    assert_eq!(desk.read("out.csv"), whole);
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::new();
    desk.write("a.toml", "study = 'rate'\ngame = 'beaver-gang'\nbots = 'memory,random'");
    let many = vec!["random"; 101].join(",");
    for (line, cause) in [
        ("rate --game beaver-gang --bots memory".to_owned(), "2 to 100 bots"),
        (format!("rate --game beaver-gang --bots {many}"), "2 to 100 bots"),
        (format!("{RATE} --anchor memry"), "did you mean `memory`"),
        ("rate --game beaver-gang --bots x=memory,x=random".to_owned(), "`x`"),
        ("replay a.toml --index 0".to_owned(), "only a run's"),
    ] {
        desk.run(&line).fails(2, &[cause]);
    }
}
