use crate::support::{Desk, Ended, records, repository, signal, wait_until};

/// A bot that runs `answer` for each `act`, with the first legal action in `$first`.
fn mock(answer: &str) -> String {
    format!(
        r#"echo $$ >> pids
while read -r line; do case $line in
  *'"type":"start"'*) seed=${{line##*:}}; games=$((games + 1));;
  *'"type":"act"'*) first=${{line##*\"legal\":[\"}}; first=${{first%%\"*}}; {answer};;
esac; done"#
    )
}

fn desk(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("my bot.sh", script);
    desk
}

const RUN: &str =
    "run --game beaver-gang --bots mock,random --exec 'mock=sh \"my bot.sh\"' --seed 7";

/// An ended process that nobody has reaped still has a number, and so its state is read.
fn assert_all_gone(desk: &Desk) {
    for pid in desk.read("pids").lines() {
        wait_until(|| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |stat| stat.contains(") Z "))
        });
    }
}

#[test]
fn each_failure_ends_the_run_and_is_explained() {
    for (answer, causes) in [
        ("echo goodbye >&2; exit 3", &["exited with status 3", "goodbye"][..]),
        ("kill -9 $$", &["signal 9"]),
        ("sleep 600 & echo $! >> pids; wait", &["no answer within 1 s", "flush"]),
        ("exec <&-; echo $first; sleep 600", &["stopped reading"]),
        ("exec <&-; sleep 600", &["stopped reading"]),
        ("exec >&-; sleep 600", &["closed its output"]),
        ("echo resign", &["`resign` is not legal"]),
        ("printf '%s\\n%s\\n' $first $first", &["more than one line"]),
        ("while :; do printf xxxxxxxxxxxxxxxx; done", &["limit of 4096 bytes"]),
        ("printf '\\377\\376\\n'", &["not UTF-8"]),
        ("yes chatter >&2", &["floods its standard error", "chatter"]),
    ] {
        let desk = desk(&mock(answer));
        let timeout = if causes.contains(&"flush") { 1 } else { 100 };
        let ended = desk.run(&format!("{RUN} --threads 1 --move-timeout {timeout} --out out.csv"));
        ended.fails(
            1,
            &[causes, &["starting the program", "`mock`", "game 0 (seed 7)", "\"legal\":["]]
                .concat(),
        );
        assert!(ended.out.is_empty() && !desk.path("out.csv").exists());
        assert_all_gone(&desk);
    }
    Desk::new()
        .run("run --game beaver-gang --bots x,random --exec x=./nowhere")
        .fails(1, &["`x`", "`./nowhere` cannot be started"]);
}

#[test]
fn a_forced_move_is_checked_in_its_own_game_although_it_is_not_waited_for() {
    // A seat's last card of a round is always forced, and in round 2 no question follows it.
    let last_card = r#"*'"round":ROUND'*'"hand":["'$first'"]'*"#;
    for round in ["1", "2"] {
        for (answer, cause) in [
            ("echo resign", "`resign` is not legal"),
            ("exit 3", "exited with status 3"),
            ("sleep 600", "no answer within 1 s"),
            ("printf '%5000s\\n' $first", "limit of 4096 bytes"),
        ] {
            let pattern = last_card.replace("ROUND", round);
            let desk = desk(&mock(&format!(
                "case $games$line in 3{pattern}) {answer};; *) printf '%3000s\\n' $first;; esac"
            )));
            let timeout = if answer.starts_with("sleep") { 1 } else { 100 };
            let run = RUN.replace("beaver-gang", "catching-farmers:rounds=2 --players 4");
            desk.run(&format!(
                "{run} --games 8 --deals independent --threads 1 --move-timeout {timeout}"
            ))
            .fails(1, &[cause, "game 2 (seed 7)", &format!("\"act\",\"round\":{round}")]);
        }
    }
}

#[test]
fn a_stop_leaves_no_child() {
    let desk = desk(&mock("trap '' INT TERM; sleep 600 & echo $! >> pids; touch waiting; wait"));
    let child = desk.command(&format!("{RUN} --move-timeout 600")).spawn().unwrap();
    wait_until(|| desk.path("waiting").exists());
    signal(&child, "TERM");
    assert_eq!(Ended::of(child).status, Some(130));
    assert_all_gone(&desk);
}

#[test]
fn the_checkpoint_survives_a_failure() {
    let desk = desk(&mock("[ -e broken ] && [ $games -gt 30 ] && exit; echo $first"));
    let whole = desk.ok(&format!("{RUN} --games 100 --out -"));
    desk.write("broken", "");
    let ended = desk.run(&format!("{RUN} --games 100 --out out.csv --threads 1"));
    ended.fails(1, &["game 60 ", "--resume"]);
    assert!(ended.out.starts_with("PARTIAL") && ended.out.contains("win rate"), "{ended:?}");
    std::fs::remove_file(desk.path("broken")).unwrap();
    desk.ok(&format!("{RUN} --games 100 --out out.csv --resume"));
    assert_eq!(desk.read("out.csv"), whole);
}

#[test]
fn a_seeded_program_plays_alike_on_any_threads_and_is_started_once_for_each_rotation() {
    let desk = desk(&mock(
        r#"case $first$seed in knock*[0-4]?) first=pass;; esac; printf '  %s \r\n' $first"#,
    ));
    let one = desk.ok(&format!("{RUN} --games 200 --threads 1 --record -"));
    assert_eq!(desk.read("pids").lines().count(), 2);
    assert!(one == desk.ok(&format!("{RUN} --games 200 --threads 3 --record -")));
    assert!(desk.ok("compare mock random --game beaver-gang --field random --games 8 --exec 'mock=sh \"my bot.sh\"'").contains("Verdict"));
    assert_all_gone(&desk);
}

#[test]
fn the_documented_messages_are_real_and_hide_the_others_cards() {
    let desk = desk(&format!("tee -a log | {{ {} ; }}", mock("echo $first")));
    for game in ["catching-farmers:rounds=2 --players 4", "beaver-gang:rounds=1 --players 2"] {
        desk.ok(&format!("run --game {game} --bots mock,heuristic --seating fixed --games 1 --threads 1 --exec 'mock=sh \"my bot.sh\"'"));
    }
    let (sent, docs) = (
        records(&desk.read("log")),
        std::fs::read_to_string(repository().join("docs/protocol.md")).unwrap(),
    );
    let examples: Vec<serde_json::Value> = docs
        .split("```json")
        .skip(1)
        .map(|block| serde_json::from_str(block.split("```").next().unwrap()).unwrap())
        .collect();
    assert!(examples.iter().all(|example| sent.contains(example)), "{}", desk.read("log"));
    for message in &sent {
        assert!(examples.iter().any(|example| example["type"] == message["type"]));
        for event in message["events"].as_array().into_iter().flatten() {
            let kind = event["event"].as_str().unwrap();
            assert!(docs.contains(&format!("`{kind}`")), "{kind}");
            assert!(!["dealt", "looked", "held"].contains(&kind) || event["seat"] == 0, "{event}");
        }
    }
}

#[test]
fn standard_error_can_be_logged() {
    let desk = desk(&(mock("echo \"game $games\" >&2; echo $first") + "; printf farewell >&2"));
    let ended = desk
        .run(&format!("{RUN} --games 2 --deals independent --threads 1 --exec-log logs/bots.log"));
    assert_eq!(ended.status, Some(0));
    let source = format!("mock[{}]", desk.read("pids").trim());
    let log = desk.read("logs/bots.log");
    assert!(log.starts_with(&format!("{source}: game 1\n")), "{log}");
    assert!(log.ends_with(&format!("{source}: game 2\n{source}: farewell\n")), "{log}");
}
