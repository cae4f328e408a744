//! No file is lost, no program starts unasked, and no two bots pass for one.

use std::collections::HashSet;

use crate::support::{Desk, Ended, number, records, repository, rows, signal, wait_until};

/// Plays the first legal action, and logs its process with each hand that it is dealt.
const WATCHER: &str = r#"while read -r line; do case $line in *'"type":"act"'*)
  case $line in *'"event":"dealt"'*) hand=${line#*\"hand\":[}; echo "$$ ${hand%%]*}" >> hands;; esac
  line=${line##*\"legal\":[\"}; echo "${line%%\"*}";;
esac; done"#;
const EXEC: &str = "--game catching-farmers:rounds=2 --exec 'mine=sh bot.sh'";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("bot.sh", WATCHER);
    desk
}

#[test]
fn no_process_meets_a_deal_twice() {
    for study in [
        "run --bots mine,random --players 4",
        "compare memory random --field mine",
        "league --bots mine,random",
    ] {
        let desk = desk();
        desk.ok(&format!("{study} {EXEC} --games 8 --threads 1 --out out.csv"));
        let hands = desk.read("hands");
        let mut by_process = std::collections::HashMap::<_, usize>::new();
        hands.lines().for_each(|line| *by_process.entry(line.split(' ').next()).or_default() += 1);
        // There are two deals of two rounds each.
        assert!(by_process.values().all(|&rounds| rounds == 4), "{study}: {by_process:?}");
        assert_eq!(hands.lines().collect::<HashSet<_>>().len(), hands.lines().count());
    }
}

#[test]
fn shards_of_an_edited_program_are_not_merged() {
    for command in ["sh bot.sh", "sh -c \"sh bot.sh 2>>errors\"", "sh bot.sh hands"] {
        let desk = desk();
        desk.write("hands", "");
        let run = format!(
            "run --game catching-farmers --exec 'mine={command}' --bots mine,random --players 4 --games 8"
        );
        desk.ok(&format!("{run} --shard 1/2 --out 1.json"));
        desk.ok(&format!("{run} --shard 2/2 --out 2.json"));
        desk.ok("merge 1.json 2.json");
        desk.write("bot.sh", format!("{WATCHER}\n# Now it is better."));
        desk.ok(&format!("{run} --shard 2/2 --out 2.json --resume"));
        desk.run("merge 1.json 2.json").fails(2, &["bot.sh is not the same"]);
        desk.run(&format!("{run} --out bot.sh")).fails(2, &["would be lost"]);
    }
}

#[test]
fn a_program_that_changes_during_a_study_is_not_started_again() {
    let desk = desk();
    desk.write("bot.sh", format!("echo '#' >> bot.sh\n{WATCHER}\n"));
    let league = format!("league {EXEC} --bots mine,random --games 4 --threads 1");
    desk.run(&league).fails(1, &["bot.sh has changed"]);
}

#[test]
fn shards_of_a_learned_reply_name_it() {
    let desk = Desk::new();
    let exploit = "exploit --game beaver-gang --bot heuristic --steps 100 --games 40";
    for part in [1, 2] {
        desk.ok(&format!("{exploit} --shard {part}/2 --out {part}.json --save reply"));
    }
    let merged = rows(&desk.ok("merge 1.json 2.json --out -")).remove(0);
    let checksum = crc32fast::hash(&std::fs::read(desk.path("reply")).unwrap());
    assert_eq!(merged["reply"], format!("{checksum:08x}"));
    assert!(number(&merged, "steps_played") > 100.0);

    // As if another CPU had trained the second.
    let mut shard: serde_json::Value = serde_json::from_str(&desk.read("2.json")).unwrap();
    shard["body"]["tallies"]["network"]["checksum"] = (checksum ^ 1).into();
    shard["crc32"] = crc32fast::hash(shard["body"].to_string().as_bytes()).into();
    desk.write("2.json", shard.to_string());
    desk.run("merge 1.json 2.json").fails(2, &["two different networks"]);
}

#[test]
fn two_bots_of_one_label_are_not_pooled() {
    let desk = Desk::new();
    let record = |bot| {
        desk.ok(&format!("run --game beaver-gang --bots me={bot},random --games 2 --record -"))
    };
    desk.write("games.jsonl", record("memory") + &record("heuristic"));
    desk.run("analyse games.jsonl --bot me").fails(2, &["line 3", "two bots"]);
}

#[test]
fn a_files_programs_need_leave() {
    let desk = desk();
    let top = "game = 'catching-farmers'\ngames = 4\nplayers = 4\nexec = 'mine=sh bot.sh'\n";
    desk.write("run.toml", format!("{top}bots = 'mine,random'"));
    desk.write("rate.toml", format!("{top}bots = 'mine,random'\nstudy = 'rate'"));
    let lines = ["run run.toml", "league run.toml", "replay run.toml", "run rate.toml"];
    for line in lines {
        desk.run(line).fails(2, &["sh bot.sh", "--allow-exec"]);
    }
    desk.write("sly.toml", format!("{top}bots = 'mine,random'\nallow-exec = true"));
    desk.run("run sly.toml").fails(2, &["line 6", "--allow-exec"]);
    assert!(!desk.path("hands").exists());
    for line in lines {
        desk.ok(&format!("{line} --allow-exec"));
    }
}

#[test]
fn a_files_outputs_replace_only_what_cardlab_wrote() {
    let top = "game = 'beaver-gang'\nbots = 'random,memory'\ngames = 4\nrestart = true\n";
    for (keys, victim) in [
        ("out = 'notes'", "notes"),
        ("out = 'notes'", "notes.part"),
        ("out = 'notes'", "notes.checkpoint"),
        ("out = 'notes'\nstudy = 'rate'", "notes"),
        ("out = 'a'\nrecord = 'notes'", "notes"),
        ("out = 'a'\nrows = 'notes'", "notes"),
        ("out = 'a'\nmetrics = 'notes'", "notes"),
        ("out = 'a'\nexec-log = 'notes'", "notes"),
    ] {
        let desk = Desk::new();
        desk.write("a.toml", format!("{top}{keys}"));
        desk.write(victim, "game,players\nmy thesis");
        desk.run("run a.toml").fails(2, &[victim, "did not write"]);
        assert_eq!(desk.read(victim), "game,players\nmy thesis");
        std::fs::remove_file(desk.path(victim)).unwrap();
        desk.ok("run a.toml");
        desk.ok("run a.toml");
    }
}

#[test]
fn a_tuning_does_not_write_over_a_candidate() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("models")).unwrap();
    for name in ["a.st", "models/b.st"] {
        std::fs::copy(
            repository().join("crates/learning/weights/golf.safetensors"),
            desk.path(name),
        )
        .unwrap();
    }
    let tune =
        "tune net --game golf:rounds=1 --vary weights=a.st/[models/b.st] --games 8 --confirm 4";
    desk.run(&format!("{tune} --out models/b.st")).fails(2, &["would be lost"]);
    assert_eq!(rows(&desk.ok(&format!("{tune} --out -")))[0]["vary"], "weights=a.st/[models/b.st]");
}

#[test]
fn play_adds_to_its_record_and_keeps_finished_rounds() {
    let desk = Desk::new();
    let play = "play --game beaver-gang:rounds=9 --bots memory --seed 3 --record mine.jsonl";
    let turn = "draw\nkeep 1\ndiscard\npeek:0\nexchange 0 1 0\nknock\n";
    for turns in [60, 4, 60] {
        assert_eq!(desk.typing(play, &turn.repeat(turns)).status, Some(0));
    }
    let games = records(&desk.read("mine.jsonl"));
    let shape = |game: &serde_json::Value| (game["index"].as_u64(), game["unfinished"].as_bool());
    assert_eq!(
        Vec::from_iter(games.iter().map(shape)),
        [(Some(0), None), (Some(1), Some(true)), (Some(2), None)]
    );
    assert_eq!(games[1]["rounds"][0], games[0]["rounds"][0]);
    desk.ok("replay mine.jsonl --check");
    assert!(desk.ok("replay mine.jsonl --index 1").contains("unfinished"));
    desk.ok("analyse mine.jsonl --index 1 --samples 2");
    assert!(desk.ok("analyse mine.jsonl --bot you --samples 2").contains("2 of its 2 games"));

    desk.write("mine.jsonl", "my thesis");
    desk.run(play).fails(2, &["no game can be added"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_stops_a_report() {
    for name in ["INT", "TERM"] {
        let desk = Desk::new();
        // It reads on until its input ends.
        let wrapper = format!("env --default-signal={name}");
        let mut child =
            desk.command_under(&wrapper, "report /dev/stdin --out a.html").spawn().unwrap();
        let _input = child.stdin.take();
        wait_until(|| std::fs::read_link(format!("/proc/{}/fd/5", child.id())).is_ok());
        signal(&child, name);
        assert_eq!(Ended::of(child).status, Some(130));
        assert!(desk.files().is_empty());
    }
}
