//! `cardlab replay`.

use std::path::Path;

use cardlab_engine::{Seat, one_line};
use cardlab_studies::run::Run;
use cardlab_tournament::catalogue::{Narration, Registry, Viewer};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::formats::{GameRecord, RecordFile, check_all, narrate, rules_of, search};
use cardlab_tournament::monitor::Quiet;
use cardlab_tournament::settings::count::{INDEX, SEAT, TABLE, grouped};
use cardlab_tournament::study::{Input, StudyKind};
use clap::{Arg, Command};

use crate::console;
use crate::flags::{
    Call, number, path, positional, switch, {self},
};
use crate::progress::Progress;
use crate::score_sheet::score_sheet;

pub fn define() -> Command {
    let file = "A file of records, or an experiment file (.toml) to play the game again";
    let check = switch("check", "Check every record against the rules");
    Command::new("replay")
        .about("Show a game move by move, or check a file of records")
        .after_help(
            "Examples:
  cardlab replay games.jsonl --index 17 --seat 2
  cardlab replay games.jsonl --check
  cardlab replay --game beaver-gang --bots mc,memory --seed 1 --index 17",
        )
        .arg(path(positional("file", "FILE", file)))
        .arg(number("index", "The game's number, from 0 [default: the first]"))
        .arg(number("table", "The table's number, from 1 [default: the first]"))
        .arg(number("seat", "Show only what this seat knows"))
        .arg(check.requires("file").conflicts_with_all(["index", "table", "seat"]))
        .arg(number("games", "Has no effect, so that a run's flags can be pasted here").hide(true))
        .args(run_flags())
}

fn run_flags() -> Vec<Arg> {
    flags::of_run(&[
        "game",
        "bots",
        "players",
        "seed",
        "deals",
        "seating",
        "exec",
        "move_timeout",
        "exec_log",
        "allow_exec",
    ])
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let table = call.count("table", &TABLE)?;
    let index = call.count("index", &INDEX)?;
    let seat = call.count("seat", &SEAT)?.map(|seat| seat as usize);
    let wants_check = call.matches.get_flag("check");
    let is_experiment =
        |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
    let Some(path) = call.path("file").filter(|path| wants_check || !is_experiment(path)) else {
        let record = play_again(call, table.unwrap_or(1), index.unwrap_or(0))?;
        return show(call.registry, &record, seat);
    };
    if let Some(flag) = call.given(&run_flags()).next() {
        return Err(refusal(format!(
            "--{flag} is for playing a game again, and cannot go with a file of records"
        )));
    }
    let mut file = RecordFile::open(path)?;
    if wants_check {
        let count = grouped(check_all(file, call.registry, &mut Progress::new(None))?);
        return console::print(&format!(
            "{}: all records keep the rules ({count})\n",
            path.display()
        ));
    }
    let record = search(&mut file, table, index, &mut Progress::new(None))?;
    show(call.registry, &record, seat)
}

fn play_again(call: &Call<'_>, table: u64, index: u64) -> Result<GameRecord, Error> {
    if call.path("file").is_none() && call.text("game").is_none() {
        return Err(refusal("give a file of records, or the --game and --bots of a run"));
    }
    let (kind, mut given) = StudyKind::of::<Run>().open(call.studies, call.path("file"))?;
    if kind.usage.input != Input::Tables {
        return Err(refusal(
            "the file is of another study, and only a run's games can be replayed",
        ));
    }
    call.configure(&run_flags(), &mut given)?;
    let job = kind.job(&given, call.registry, Vec::new(), &mut Quiet)?;
    Ok(GameRecord::parse(&job.record_of(table, index, &mut Progress::new(None))?)?)
}

fn show(registry: &Registry, record: &GameRecord, seat: Option<usize>) -> Result<(), Error> {
    let rules = rules_of(record, registry)?;
    if let Some(seat) = seat.filter(|&seat| seat >= rules.players()) {
        return Err(refusal(format!(
            "there is no seat {seat}: the seats are 0 to {}",
            rules.players() - 1
        )));
    }
    let mut rounds = Vec::<String>::new();
    let mut shown = String::new();
    let mut add = |round: usize, Narration { sentences, picture }| {
        if round == rounds.len() {
            rounds.push(format!("\nRound {}\n", round + 1));
            shown.clear();
        }
        // Of the picture, only what the move changed.
        let changed = picture.lines().filter(|line| !shown.lines().any(|old| old == *line));
        let lines = sentences.iter().map(|sentence| format!("  {sentence}\n"));
        rounds[round]
            .extend(lines.chain(changed.map(|line| format!("{:8}| {}\n", "", line.trim_end()))));
        shown = picture;
    };
    let scores =
        narrate(record, rules.as_ref(), Some(Viewer { seat: seat.map(Seat::new), show: &mut add }));
    let scores = scores.map_err(|error| {
        Error::Failed(format!("game {} breaks the rules: {error}", record.index))
    })?;

    let numbers = [("table", record.table), ("seed", record.seed), ("game", Some(record.index))];
    let numbers: Vec<String> = numbers
        .iter()
        .filter_map(|(name, number)| Some(format!("{name} {}", (*number)?)))
        .collect();
    let knowledge =
        seat.map_or("all cards open".to_owned(), |seat| format!("as seat {seat} knows it"));
    let seats: Vec<String> = record
        .bots
        .iter()
        .enumerate()
        .map(|(seat, bot)| format!("seat {seat}: {}", one_line(bot)))
        .collect();
    let heading = format!(
        "{}, {}, {knowledge}\n{}\n",
        one_line(&record.game),
        numbers.join(", "),
        seats.join(", ")
    );
    let rounds: String = rounds
        .iter()
        .zip(&scores)
        .map(|(text, scores)| format!("{text}  scores: {scores:?}\n"))
        .collect();
    let ending = if record.unfinished { "The game was left unfinished.\n" } else { "" };
    let sheet = score_sheet(&record.bots, &scores) + ending;
    console::print(&format!("{heading}{}\n{sheet}", console::paint(&rounds, rules.as_ref())))
}
