//! `cardlab replay`.

use cardlab_engine::{PerSeat, Seat};
use cardlab_tournament::{Error, GameRecord, Plan, RecordFile, Registry, Step, grouped};

use crate::args::ReplayArgs;
use crate::tables::columns;
use crate::{Progress, console};

pub fn replay(registry: &Registry, args: &ReplayArgs) -> Result<(), Error> {
    let is_experiment = |path: &std::path::Path| {
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
    };
    let Some(path) = args.file.as_deref().filter(|path| args.check || !is_experiment(path)) else {
        if args.file.is_none() && args.run.game.is_none() {
            return Err(Error::input("give a file of records, or the --game and --bots of a run"));
        }
        let plan = Plan::new(
            registry,
            &super::experiment(args.file.as_deref(), args.run.flags())?,
            Vec::new(),
        )?;
        plan.notes
            .iter()
            .filter(|note| note.starts_with("starting"))
            .for_each(|note| console::tell("note", note));
        let line = plan.record_of(
            args.table.unwrap_or(1),
            args.index.unwrap_or(0),
            &mut Progress::new(None),
        )?;
        return show(registry, &GameRecord::parse(&line)?, args.seat);
    };
    if let Some((flag, _)) = args.run.flags().first() {
        return Err(Error::input(format!(
            "--{flag} is for playing a game again, and cannot go with a file of records"
        )));
    }
    let mut file = RecordFile::open(path)?;
    if args.check {
        let count = file.check(registry, &mut Progress::new(None))?;
        return console::print(&format!(
            "{}: all records keep the rules ({})\n",
            path.display(),
            grouped(count)
        ));
    }
    let record = file.find(args.table, args.index, &mut Progress::new(None))?;
    show(registry, &record, args.seat)
}

fn show(registry: &Registry, record: &GameRecord, seat: Option<usize>) -> Result<(), Error> {
    let rules = record.rules(registry)?;
    if let Some(seat) = seat.filter(|&seat| seat >= rules.players()) {
        return Err(Error::input(format!(
            "there is no seat {seat}: the seats are 0 to {}",
            rules.players() - 1
        )));
    }
    let (mut rounds, mut shown) = (Vec::<String>::new(), String::new());
    let mut add = |round: usize, Step { sentences, picture }| {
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
    let scores = record.replay(rules.as_ref(), Some((seat.map(Seat::new), &mut add)));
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
    let seats: Vec<String> =
        record.bots.iter().enumerate().map(|(seat, bot)| format!("seat {seat}: {bot}")).collect();
    let heading =
        format!("{}, {}, {knowledge}\n{}\n", record.game, numbers.join(", "), seats.join(", "));
    let rounds: String = rounds
        .iter()
        .zip(&scores)
        .map(|(text, scores)| format!("{text}  scores: {scores:?}\n"))
        .collect();
    let sheet = score_sheet(&record.bots, &scores);
    console::print(&format!(
        "{}{}\n{}",
        console::printable(&heading),
        console::paint(&rounds, rules.as_ref()),
        console::printable(&sheet)
    ))
}

/// A column for each seat, and a row for each round.
pub fn score_sheet(names: &[String], rounds: &[PerSeat<i32>]) -> String {
    let row = |name: String, score: &dyn Fn(Seat) -> i32| {
        [name]
            .into_iter()
            .chain(Seat::all(names.len()).map(|seat| score(seat).to_string()))
            .collect()
    };
    let rows = rounds
        .iter()
        .enumerate()
        .map(|(round, scores)| row(format!("round {}", round + 1), &|seat| scores[seat]));
    let total = row("total".to_owned(), &|seat| rounds.iter().map(|scores| scores[seat]).sum());
    let names: Vec<String> =
        names.iter().enumerate().map(|(seat, name)| format!("{seat}: {name}")).collect();
    columns(
        &[""].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>(),
        1,
        rows.chain([total]),
    )
}
