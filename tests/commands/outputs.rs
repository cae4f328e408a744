//! No file is lost or left unfinished.

use std::io::Read;
use std::os::unix::fs::symlink;

use crate::support::{Desk, Ended};

const RUN: &str = "run --game beaver-gang --bots heuristic,random";
const REPLY: &str = "exploit --game beaver-gang --bot random --steps 1";

#[test]
fn a_reader_that_leaves_does_not_cost_the_files() {
    let desk = Desk::new();
    let expected = desk.ok(&format!("{RUN} --games 20k --out -"));
    for stream in ["rows", "record"] {
        let mut child =
            desk.command(&format!("{RUN} --games 20k --out h.csv --{stream} -")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        assert_eq!(Ended::of(child).status, Some(0));
        assert_eq!(desk.read("h.csv"), expected);
        std::fs::remove_file(desk.path("h.csv")).unwrap();
    }
    let mut child =
        desk.command(&format!("{RUN} --games 20k --out - --rows rows.csv")).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Ended::of(child).status, Some(0));
    assert_eq!(desk.read("rows.csv").lines().count(), 40_001);
}

#[test]
fn a_failed_write_leaves_the_table() {
    let desk = Desk::new();
    for (line, table) in [
        (format!("{RUN} --games 100"), "win rate"),
        ("compare memory random --game beaver-gang --field random".to_owned(), "A minus B"),
        ("exploit --game bauernfangen:jacks=0/0/0/1 --bot heuristic --hands 8".to_owned(), "gains"),
    ] {
        let ended = desk.run(&format!("{line} --out /dev/full"));
        ended.fails(1, &["No space left"]);
        assert!(ended.out.contains(table), "{ended:?}");
    }
}

#[test]
fn working_files_cost_no_other_file() {
    let desk = Desk::new();
    let experiment = "game = 'beaver-gang'\nbots = 'random,random'\ngames = 4";
    desk.write("in.part", experiment);
    desk.write("in.checkpoint", experiment);
    desk.write("precious", "kept");
    symlink("precious", desk.path("soft.part")).unwrap();
    symlink("precious", desk.path("linked.checkpoint")).unwrap();
    symlink("precious", desk.path("taught.training")).unwrap();
    symlink("a.csv.part", desk.path("alias")).unwrap();
    std::fs::hard_link(desk.path("precious"), desk.path("hard.part")).unwrap();
    desk.write("r.csv.part", desk.ok("run in.part --out -"));
    desk.ok("run in.part --shard 1/1 --out s.part");
    let snapshot = || {
        desk.files()
            .into_iter()
            .map(|name| std::fs::read(desk.path(&name)).ok())
            .collect::<Vec<_>>()
    };
    let before = snapshot();
    for (line, cause) in [
        (format!("{RUN} --out a.csv --rows a.csv.part"), "named twice"),
        (format!("{RUN} --out a.csv --record new/../a.csv.checkpoint"), "named twice"),
        (format!("{RUN} --out a.csv --rows a.csv.checkpoint.part"), "named twice"),
        (format!("{RUN} --out a.csv.part --rows a.csv"), "named twice"),
        (format!("{RUN} --out a.csv --rows alias"), "named twice"),
        (format!("{RUN} --out a.csv --exec-log a.csv.part"), "named twice"),
        (format!("{RUN} --out soft"), "is a link"),
        (format!("{RUN} --record hard"), "is a link"),
        (format!("{RUN} --out linked --restart"), "is a link"),
        ("train --game beaver-gang --steps 1 --out linked --restart".to_owned(), "is a link"),
        (format!("{REPLY} --out taught --restart"), "is a link"),
        ("run in.part --out in".to_owned(), "also an input"),
        ("run in.checkpoint --out in --restart".to_owned(), "also an input"),
        ("merge s.part --out s".to_owned(), "also an input"),
        ("report r.csv.part --out r.csv".to_owned(), "also an input"),
        ("bench --out soft".to_owned(), "is a link"),
    ] {
        desk.run(&line).fails(2, &[cause]);
        assert!(snapshot() == before, "{line}");
    }
}

#[test]
fn a_tilde_is_the_home_folder() {
    let desk = Desk::new();
    let at_home =
        |line: &str| Ended::of(desk.command(line).env("HOME", desk.path("home")).spawn().unwrap());
    desk.write(
        "a.toml",
        "game = 'beaver-gang'\nbots = 'random,memory'\ngames = 4\nout = '~/r.csv'\nrecord = '~/g'",
    );
    for line in ["run a.toml", "report ~/r.csv --out=~/r.html --svg=~/plots", "replay ~/g --check"]
    {
        assert_eq!(at_home(line).status, Some(0), "{line}");
    }
    assert_eq!(desk.files(), ["a.toml", "home"]);
    assert!(desk.read("home/r.html").contains("<img") && desk.path("home/plots/r-1.svg").exists());
}
