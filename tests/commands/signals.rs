//! Signals that stop, suspend or leave a study.

use std::time::Duration;

use crate::support::{Desk, Ended, signal, wait_until};

/// A first-legal bot that holds its answer while `gate` is there.
const GATED: &str = r#"while read -r line; do case $line in *'"type":"act"'*)
  while [ -e gate ]; do touch waiting; sleep 0.02; done
  line=${line##*\"legal\":[\"}; echo "${line%%\"*}";;
esac; done"#;
const RUN: &str =
    "run --game beaver-gang --bots gated,random --exec 'gated=sh gated.sh' --games 2 --threads 1";

fn waiting(wrapper: &str, flags: &str) -> (Desk, std::process::Child) {
    let desk = Desk::new();
    desk.write("gated.sh", GATED);
    desk.write("gate", "");
    let child = desk.command_under(wrapper, &format!("{RUN} {flags}")).spawn().unwrap();
    wait_until(|| desk.path("waiting").exists());
    (desk, child)
}

#[test]
fn each_signal_stops_a_run_unless_it_is_ignored() {
    for name in ["HUP", "INT", "TERM"] {
        let (_desk, child) = waiting(&format!("env --default-signal={name}"), "--move-timeout 600");
        signal(&child, name);
        assert_eq!(Ended::of(child).status, Some(130), "{name}");

        let (desk, child) = waiting(&format!("env --ignore-signal={name}"), "--move-timeout 600");
        signal(&child, name);
        std::thread::sleep(Duration::from_millis(200));
        std::fs::remove_file(desk.path("gate")).unwrap();
        assert_eq!(Ended::of(child).status, Some(0), "{name}");
    }
}

#[test]
fn a_pause_is_not_held_against_a_program() {
    let (desk, child) = waiting("", "--move-timeout 2");
    signal(&child, "STOP");
    std::thread::sleep(Duration::from_millis(2500));
    signal(&child, "CONT");
    std::thread::sleep(Duration::from_millis(200));
    std::fs::remove_file(desk.path("gate")).unwrap();
    let ended = Ended::of(child);
    assert_eq!(ended.status, Some(0), "{ended:?}");
}

#[test]
fn a_file_gets_a_line_of_progress_even_while_no_game_ends() {
    let (desk, child) = waiting("sh -c 'exec \"$@\" 2>log' sh", "--move-timeout 600");
    wait_until(|| desk.read("log").contains("progress: 0%, 0 games"));
    signal(&child, "TERM");
    assert_eq!(Ended::of(child).status, Some(130));
}

#[test]
fn a_lack_of_open_files_is_not_blamed_on_the_bot() {
    let desk = Desk::new();
    desk.write("gated.sh", GATED);
    desk.write("gate", "");
    let line = RUN.replace("--games 2 --threads 1", "--games 400 --threads 30");
    let mut command = desk.command_under("sh -c 'ulimit -n 40; exec \"$@\"' sh", &line);
    let ended = Ended::of(command.spawn().unwrap());
    ended.fails(1, &["Too many open files", "lower --threads"]);
    assert!(!ended.err.contains("failed in game"), "{ended:?}");
}
