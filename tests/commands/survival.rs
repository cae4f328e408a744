use crate::support::{Desk, Ended, signal, wait_until};

/// A first-legal bot that stops answering once it has played so many games, if `gate` is there.
/// Such a run cannot finish before it is stopped, however fast the machine.
const GATED: &str = r#"games=0
while read -r line; do case $line in
  *'"type":"start"'*) games=$((games + 1));;
  *'"type":"act"'*)
    while [ -e gate ] && [ $games -gt 20 ]; do touch waiting; [ -e slow ] && sleep 0.02 && break; sleep 0.05; done
    line=${line##*\"legal\":[\"}; echo "${line%%\"*}";;
esac; done"#;

const SWEEP: &str = "game = 'beaver-gang'\nplayers = 3\ngames = 300\nexec = 'gated=sh gated.sh'\n\
    [[table]]\nleague = true\nbots = 'memory,random'\n[[table]]\nbots = 'gated,heuristic:knock={k}'\nsweep.k = [9, 12]";
const RUN: &str = "run a.toml --allow-exec --out out.csv --record games.jsonl --rows rows.csv";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("a.toml", SWEEP);
    desk.write("gated.sh", GATED);
    desk
}

fn outputs(desk: &Desk) -> [String; 3] {
    ["out.csv", "games.jsonl", "rows.csv"].map(|name| desk.read(name))
}

fn interrupted() -> (Desk, Ended) {
    let desk = desk();
    desk.write("gate", "");
    desk.write("out.csv", "earlier");
    let child = desk.command(&format!("{RUN} --threads 2")).spawn().unwrap();
    wait_until(|| desk.path("waiting").exists());
    desk.run(&format!("{RUN} --restart")).fails(2, &["another run is writing it"]);
    signal(&child, "TERM");
    let ended = Ended::of(child);
    std::fs::remove_file(desk.path("gate")).unwrap();
    (desk, ended)
}

fn unbroken() -> [String; 3] {
    let desk = desk();
    desk.ok(&format!("{RUN} --resume"));
    outputs(&desk)
}

#[test]
fn after_a_stop_resume_gives_the_bytes_of_an_unbroken_run() {
    let (desk, ended) = interrupted();
    ended.fails(130, &["--resume"]);
    assert!(ended.out.starts_with("PARTIAL") && desk.read("out.csv") == "earlier");
    assert!(desk.run(&format!("{RUN} --resume --threads 3")).err.contains("going on after"));
    assert!(outputs(&desk) == unbroken());
    assert_eq!(
        desk.files(),
        ["a.toml", "games.jsonl", "gated.sh", "out.csv", "rows.csv", "waiting"]
    );
}

#[test]
fn after_kill_9_too() {
    let desk = desk();
    ["gate", "slow"].iter().for_each(|file| desk.write(file, ""));
    let mut child = desk.command(&format!("{RUN} --threads 1")).spawn().unwrap();
    wait_until(|| desk.path("out.csv.checkpoint").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    std::fs::remove_file(desk.path("gate")).unwrap();
    // As if it had died in mid-line, and with one stream already renamed.
    desk.write("games.jsonl.part", desk.read("games.jsonl.part") + "{\"format\":1,\"ga");
    std::fs::rename(desk.path("rows.csv.part"), desk.path("rows.csv")).unwrap();
    assert!(desk.run(&format!("{RUN} --resume --threads 2")).err.contains("going on after"));
    assert!(outputs(&desk) == unbroken());
}

#[test]
fn a_wrong_checkpoint_is_refused_and_left_in_place() {
    let (desk, _) = interrupted();
    let (checkpoint, part) = (desk.read("out.csv.checkpoint"), desk.read("games.jsonl.part"));
    desk.run(RUN).fails(2, &["--resume", "--restart"]);
    desk.run(&format!("{RUN} --resume --seed 2")).fails(2, &["its seed is 1, not 2"]);
    desk.run(&format!("{RUN} --resume --exec 'gated=sh other.sh'")).fails(2, &["outside programs"]);
    desk.run("run a.toml --allow-exec --out out.csv --resume").fails(2, &["started with --record"]);
    assert!(desk.read("out.csv.checkpoint") == checkpoint && desk.read("games.jsonl.part") == part);
    desk.write("games.jsonl.part", &part[..part.len() / 2]);
    desk.run(&format!("{RUN} --resume")).fails(2, &["--record is missing, or not as"]);
    for (damaged, cause) in [
        (checkpoint[..200].to_owned(), "truncated"),
        (checkpoint.replace("\"turns\":", "\"turns\":1"), "checksum"),
    ] {
        desk.write("out.csv.checkpoint", &damaged);
        desk.run(&format!("{RUN} --resume")).fails(2, &[cause, "left in place"]);
        assert_eq!(desk.read("out.csv.checkpoint"), damaged);
    }
    desk.ok(&format!("{RUN} --restart --games 3"));
}

#[test]
fn a_checkpoint_of_another_executable_is_refused() {
    let (desk, _) = interrupted();
    let registry = cardlab::Registry::new().with_bot(cardlab::BotKind::<
        cardlab::beaver_gang::BeaverGang,
    >::rule("own", 1, |_| {
        Ok(cardlab::Random)
    }));
    let experiment = cardlab::Experiment::read(desk.path("a.toml")).unwrap().allow_exec();
    let error = experiment.out(desk.path("out.csv")).resume().play(&registry).unwrap_err();
    assert!(error.to_string().contains("another executable"), "{error}");
}

#[test]
fn merged_shards_are_the_whole_run_and_a_wrong_one_is_named() {
    let (desk, whole) = (desk(), unbroken());
    for part in 1..=3 {
        desk.ok(&format!(
            "run a.toml --allow-exec --shard {part}/3 --out {part}.json --record {part}.jsonl"
        ));
    }
    assert_eq!(desk.ok("merge 3.json 1.json 2.json --out -"), whole[0]);
    assert!(["1.jsonl", "2.jsonl", "3.jsonl"].map(|name| desk.read(name)).concat() == whole[1]);

    desk.ok("run a.toml --allow-exec --shard 2/3 --out foreign.json --games 30");
    desk.write("cut.json", &desk.read("2.json")[..500]);
    for (shards, cause) in [
        ("1.json 3.json", "missing shards: 2/3"),
        ("1.json 2.json 3.json 2.json", "shard 2/3 is given twice"),
        ("1.json cut.json 3.json", "cut.json is a truncated shard"),
        ("1.json foreign.json 3.json", "foreign.json is of another run"),
        ("1.json a.toml", "a.toml is damaged, or is no shard"),
    ] {
        desk.run(&format!("merge {shards} --out merged.csv")).fails(2, &[cause]);
    }
    desk.run("merge 1.json 2.json 3.json --out 1.json").fails(2, &["also an input"]);
}
