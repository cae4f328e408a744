//! `train`, and the learned reply of `exploit`.

use cardlab::{Error, Exploit, Monitor, Registry, Train};

use crate::support::Row;
use crate::support::{Desk, number, rows};

const TRAIN: &str = "train --game beaver-gang --players 4,2 --among self,memory --steps 40k";
const REPLY: &str = "exploit --game catching-farmers --bot random --steps 20k --games 400";

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    std::fs::read(desk.path(name)).unwrap()
}

/// Stops a study in the given stage, once so much of it is done.
struct StopIn {
    stage: usize,
    after: u64,
    done: u64,
}

impl Monitor for StopIn {
    fn stage(&mut self, _: &'static str) {
        self.stage = self.stage.wrapping_sub(1);
        self.done = 0;
    }

    fn progress(&mut self, done: u64, _: u64) {
        self.done = done;
    }

    fn is_interrupted(&mut self) -> bool {
        self.stage == 0 && self.done >= self.after
    }
}

#[test]
fn the_file_depends_on_the_seed_and_not_on_the_threads() {
    let desk = Desk::new();
    desk.ok(&format!("{TRAIN} --threads 1 --out one --log one.csv"));
    desk.ok(&format!("{TRAIN} --threads 3 --out three --log three.csv"));
    desk.ok(&format!("{TRAIN} --seed 2 --out other"));
    assert!(bytes(&desk, "one") == bytes(&desk, "three"));
    assert_eq!(desk.read("one.csv"), desk.read("three.csv"));
    let tail = |name| bytes(&desk, name).split_off(10_000);
    assert!(tail("one")[..1000] != tail("other")[..1000]);
    assert_eq!(desk.files(), ["one", "one.csv", "other", "three", "three.csv"]);
}

#[test]
fn it_learns_and_report_plots_the_curve() {
    let desk = Desk::new();
    desk.ok(
        "train --game catching-farmers --field heuristic --steps 400k --out Mine --log curve.csv",
    );
    let curve = rows(&desk.read("curve.csv"));
    assert_eq!((curve.len(), curve[0]["steps"].as_str()), (21, "0"));
    assert!(number(&curve[20], "win_rate_low") > number(&curve[0], "win_rate_high"));
    let run = "run --game catching-farmers --bots net:weights=[Mine],heuristic --players 4";
    let played = rows(&desk.ok(&format!("{run} --games 2000 --out -")));
    assert!(played[0]["bot"].contains("Mine") && number(&played[0], "win_rate_low") > 0.25);
    desk.write("curve.csv", desk.read("curve.csv").replacen(' ', "\u{a0}", 1));
    desk.ok("report curve.csv --svg plots");
    assert!(!desk.path("plots/curve-2.svg").exists());
    assert!(desk.read("plots/curve-1.svg").contains("steps (millions)"));
}

#[test]
fn a_stopped_training_resumes_to_the_same_files() {
    let desk = Desk::new();
    desk.ok(&format!("{TRAIN} --out whole --log whole.csv"));
    let train = Train::new("beaver-gang").players([4, 2]).among(["self", "memory"]).steps(40_000);
    let mut stop = StopIn { stage: 0, after: 10_000, done: 0 };
    let stopped = train.out(desk.path("parts")).watch(&Registry::new(), &mut stop).unwrap_err();
    assert!(matches!(stopped.error, Error::Interrupted) && stopped.checkpoint.is_some());
    assert!(stopped.partial.unwrap().curve().len() > 1);

    desk.run(&format!("{TRAIN} --out parts")).fails(2, &["--resume"]);
    for other in ["--seed 2", "--aim points", "--from net"] {
        desk.run(&format!("{TRAIN} {other} --out parts --resume")).fails(2, &["another training"]);
    }
    assert!(
        desk.run(&format!("{TRAIN} --out parts --log parts.csv --resume")).err.contains("going on")
    );
    assert!(bytes(&desk, "parts") == bytes(&desk, "whole"));
    assert_eq!(desk.read("parts.csv"), desk.read("whole.csv"));
    assert_eq!(desk.files(), ["parts", "parts.csv", "whole", "whole.csv"]);
}

#[test]
fn a_field_of_four_makes_a_table_of_five() {
    let train = Train::new("catching-farmers").field(["random"; 4]).steps(1);
    assert_eq!(rows(&train.play(&Registry::new()).unwrap().to_csv())[0]["players"], "5");
}

#[cfg(unix)]
#[test]
fn it_trains_against_a_program() {
    let desk = Desk::new();
    let bot = crate::support::repository().join("examples/python/farmers_bot.py");
    let train = "train --game catching-farmers --field mine --steps 1 --out a --log -";
    let curve = rows(&desk.ok(&format!("{train} --exec 'mine=python3 {}'", bot.display())));
    assert_eq!(curve.len(), 2);
    desk.run(&format!("{train} --exec mine=false")).fails(1, &["`mine`"]);
    desk.run(&format!("{train} --exec net=false")).fails(2, &["`net` is a built-in bot"]);
}

#[test]
fn a_reply_is_measured_as_a_run_would_measure_it() {
    let desk = Desk::new();
    assert!(desk.ok(REPLY).contains("lower bound"));
    let exploit = "exploit --game beaver-gang --bot heuristic --players 3 --steps 1 --games 6000";
    let reply = &rows(&desk.ok(&format!("{exploit} --save reply --out -")))[0];
    assert_eq!([&reply["method"], &reply["bot"], &reply["hands"]], ["learn", "heuristic", ""]);
    let run = "run --game beaver-gang --bots net:weights=[reply],heuristic --players 3";
    let played = rows(&desk.ok(&format!("{run} --games 30k --out -")));
    let [own, other] = [0, 1].map(|row| number(&played[row], "mean_score"));
    // The fewest points win.
    let gain = (own + 2.0 * other) / 3.0 - own;
    let width =
        |name: &str| number(reply, &format!("{name}_high")) - number(reply, &format!("{name}_low"));
    assert!(
        gain > 1.0 && (number(reply, "gain") - gain).abs() < width("gain"),
        "{reply:?}, {gain}"
    );
    assert!((number(reply, "win_rate") - number(&played[0], "win_rate")).abs() < width("win_rate"));
}

#[test]
fn a_reply_resumes_from_either_stage_and_merges() {
    let desk = Desk::new();
    let whole = desk.ok(&format!("{REPLY} --out -"));
    for stage in [1, 2] {
        let exploit =
            Exploit::new("catching-farmers", "random").steps(20_000).games(400).threads(1);
        let mut stop = StopIn { stage, after: 1, done: 0 };
        let stopped = exploit.out(desk.path("out.csv")).watch(&Registry::new(), &mut stop);
        assert!(stopped.unwrap_err().checkpoint.is_some());
        assert!(desk.run(&format!("{REPLY} --out out.csv --resume")).err.contains("going on"));
        assert_eq!((desk.read("out.csv"), desk.files()), (whole.clone(), vec!["out.csv".into()]));
    }
    for shard in [1, 2] {
        desk.ok(&format!("{REPLY} --shard {shard}/2 --out {shard}.json"));
    }
    assert_eq!(desk.ok("merge 1.json 2.json --out -"), whole);
}

#[test]
fn a_network_learns_to_choose_as_its_teacher_does() {
    let desk = Desk::new();
    let knocks = |teacher: &str| {
        let table = "--game beaver-gang --players 2";
        desk.ok(&format!(
            "train {table} --teacher {teacher} --steps 150k --layers 64,16 --out mine"
        ));
        let run =
            format!("run {table} --bots net:weights=[mine],heuristic --games 400 --metrics -");
        let is_wanted = |row: &Row| row["bot"].starts_with("net") && row["metric"] == "knocks";
        number(&rows(&desk.ok(&run)).into_iter().find(is_wanted).unwrap(), "value")
    };
    assert!(knocks("memory:knock=3:lead=20") < 0.3);
    assert!(knocks("memory:knock=22") > 0.7);
}
