//! Every study stops, resumes and is split in the same way.

use cardlab::{Compare, Error, Exploit, League, Registry};

use crate::support::{Desk, after};

const COMPARE: &str = "compare memory heuristic --game beaver-gang --field heuristic";
const EXPLOIT: &str = "exploit --game catching-farmers:jacks=0/0/0/1 --bot heuristic --hands 16";

#[test]
fn a_stopped_comparison_has_no_verdict_and_resumes_to_the_same_bytes() {
    let compare = Compare::new("beaver-gang", "memory", "heuristic", ["heuristic"]).threads(1);
    for (study, flags) in [(compare.clone(), ""), (compare.games(4000), "--games 4000")] {
        let desk = Desk::new();
        let stopped =
            study.out(desk.path("out.csv")).watch(&Registry::new(), &mut after(100)).unwrap_err();
        assert!(matches!(stopped.error, Error::Interrupted) && stopped.checkpoint.is_some());
        assert!(stopped.partial.unwrap().to_string().contains("stopped before a verdict"));
        let line = format!("{COMPARE} {flags} --out out.csv");
        desk.run(&format!("{line} --resume --alpha 0.01")).fails(2, &["another run", "alpha"]);
        assert!(desk.run(&format!("{line} --resume")).err.contains("going on after"));
        assert_eq!(desk.read("out.csv"), desk.ok(&format!("{COMPARE} {flags} --out -")));
        assert_eq!(desk.files(), ["out.csv"]);
    }
}

#[test]
fn a_stopped_best_reply_tells_what_it_has_and_resumes() {
    let desk = Desk::new();
    let exploit = Exploit::new("catching-farmers:jacks=0/0/0/1", "heuristic").hands(16).threads(1);
    let exploit = exploit.out(desk.path("out.csv")).resume();
    let early = exploit.watch(&Registry::new(), &mut after(1)).unwrap_err().partial.unwrap();
    assert!(early.gain.estimate.is_nan() && early.to_string().contains("until each position"));
    assert!(desk.run(&format!("{EXPLOIT} --out out.csv --resume")).err.contains("going on after"));
    assert_eq!(desk.read("out.csv"), desk.ok(&format!("{EXPLOIT} --out -")));
}

#[test]
fn a_stopped_league_gives_no_rating() {
    let league =
        League::new("beaver-gang", ["random", "heuristic", "memory"]).games(40_000).threads(1);
    let results = league.watch(&Registry::new(), &mut after(1)).unwrap_err().partial.unwrap();
    let ranking = &results.rankings()[0];
    assert!(ranking.bots.len() == 3 && ranking.rating(0).is_none());
    let text = results.to_string();
    assert!(
        text.contains("tables are missing: heuristic against memory") && !text.contains("1. "),
        "{text}"
    );
}

#[test]
fn the_shards_of_each_study_merge_to_its_bytes() {
    for line in [format!("{COMPARE} --games 2000"), EXPLOIT.to_owned()] {
        let desk = Desk::new();
        for part in 1..=3 {
            desk.ok(&format!("{line} --shard {part}/3 --out {part}.json"));
        }
        assert_eq!(
            desk.ok("merge 2.json 3.json 1.json --out -"),
            desk.ok(&format!("{line} --out -"))
        );
        desk.ok("run --game beaver-gang --bots random,random --games 6 --shard 2/3 --out 2.json");
        desk.run("merge 1.json 2.json 3.json").fails(2, &["2.json is of another run"]);
    }
    Desk::new()
        .run(&format!("{COMPARE} --shard 1/2 --out x"))
        .fails(2, &["fixed size: add --games"]);
}

#[test]
fn a_finished_shard_is_not_played_again() {
    let desk = Desk::new();
    let bot = r#"touch started; while read -r l; do case $l in *'"act"'*) l=${l##*\"legal\":[\"}; echo "${l%%\"*}";; esac; done"#;
    desk.write("bot.sh", bot);
    let line = "run --game beaver-gang --bots x,random --exec 'x=sh bot.sh' --shard 1/2 --out 1.json --resume";
    let plays = |flags: &str| {
        desk.ok(&format!("{line} {flags}"));
        std::fs::remove_file(desk.path("started")).is_ok()
    };
    assert!(plays("--games 8"));
    let shard = desk.read("1.json");
    assert!(!plays("--games 8") && desk.read("1.json") == shard);
    assert!(plays("--games 8 --record games.jsonl") && !plays("--games 8 --record games.jsonl"));
    assert!(plays("--games 12"));
}
