//! `cardlab play`: sets the table, and tells how the game ended.

mod hints;
mod terminal;

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use cardlab_engine::{PerSeat, Seat, one_line, split_list, win_shares};
use cardlab_studies::run::Run;
use cardlab_tournament::catalogue::{AnyGame, Catalogue};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::formats::{GameRecord, RecordLog, narrate};
use cardlab_tournament::monitor::Quiet;
use cardlab_tournament::settings::count::PLAYERS;
use cardlab_tournament::settings::count::SEAT;
use cardlab_tournament::storage::{is_standard_output, keep_apart};
use cardlab_tournament::study::{Job, PERSON, StudyKind, person};
use clap::{Arg, Command};

use self::terminal::{Scene, Terminal};
use crate::console;
use crate::flags::{
    Call, flag, number, output, path, switch, {self},
};
use crate::score_sheet::score_sheet;
use crate::signals::is_interrupted;

pub fn define() -> Command {
    Command::new("play")
        .about("Take a seat among the bots")
        .after_help("Example:\n  cardlab play --game beaver-gang --bots net,memory --memory-aid")
        .args(run_flags())
        .mut_arg("game", |game| game.required(true))
        .arg(flag("bots", "SPEC,…", "The other players [default: memory, or else heuristic]"))
        .arg(number("players", "Repeat the last bot to fill N seats, yours included"))
        .arg(number("seat", "Your seat [default: 0]"))
        .arg(number("seed", "Decides the deals [default: a new one each time]"))
        .arg(switch("memory-aid", "Keep showing what you have seen"))
        .arg(flag(
            "adviser",
            "SPEC",
            "Whose play the hints assume [default: net, or memory where net was not trained]",
        ))
        .arg(path(output("record", "Add the game to this file, for `replay` and `analyse`")))
}

fn run_flags() -> Vec<Arg> {
    flags::of_run(&["game", "exec", "move_timeout", "exec_log"])
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let game = Catalogue(call.registry).game(call.text("game").unwrap_or_default())?;
    let seat = call.count("seat", &SEAT)?.unwrap_or(0) as usize;
    let job = set_table(call, game, seat)?;
    let rules = job.rules();
    let (adviser, assumption) =
        hints::adviser(rules.as_ref(), call.text("adviser"), &job.known_bots())?.unzip();
    let record_path = call.path("record");
    job.open_log(record_path.as_slice())?;
    keep_apart(record_path.as_slice(), &job.inputs())?;
    let log = record_path.map(RecordLog::claim).transpose()?;
    let caveats = &job.manifest().tables[0].caveats;
    job.announcements().iter().chain(caveats).for_each(|note| console::tell("note", note));

    let header = &job.manifest().tables[0];
    let names: Vec<String> =
        (0..header.players()).map(|seat| one_line(&header.bot(seat).name)).collect();
    let title = format!("{}, seed {}", header.game, header.seed);
    let stop = job.stop_flag();
    std::thread::spawn(move || {
        while !is_interrupted() {
            std::thread::sleep(Duration::from_millis(50));
        }
        stop.store(true, Ordering::Relaxed);
    });
    let scene =
        Scene { rules: job.rules(), title: title.clone(), names: names.clone(), seat, assumption };
    let terminal = Terminal::new(scene, call.matches.get_flag("memory-aid"));
    let has_left = terminal.departure();
    let (line, ending) = job.host(Box::new(terminal), adviser.as_ref());
    let record = (!line.is_empty()).then(|| GameRecord::parse(&line)).transpose()?;
    let is_whole = record.as_ref().is_some_and(|record| record.check(call.registry).is_ok());
    let saved = save(log.as_ref().zip(record_path), &line, is_whole);
    let Some(record) = record.filter(|_| is_whole) else {
        saved?;
        return match ending {
            _ if is_interrupted() => Err(Error::Interrupted),
            Err(_) if has_left.load(Ordering::Relaxed) => {
                console::print(&format!("You left the game ({title}).\n"))
            }
            ending => ending,
        };
    };
    let totals = PerSeat::from_fn(names.len(), |seat| record.scores[seat.index()]);
    let shares = win_shares(&totals, game.info().goal);
    let winners = Seat::all(names.len()).filter(|&seat| shares[seat] > 0);
    let winners: Vec<String> =
        winners.map(|seat| format!("{} (seat {seat})", names[seat.index()])).collect();
    let sheet = score_sheet(&names, &narrate(&record, rules.as_ref(), None)?);
    if !record_path.is_some_and(is_standard_output) {
        console::print(&format!("{title}\n\n{sheet}\nWon by {}.\n", winners.join(" and ")))?;
    }
    saved
}

/// Adds the record in `line` to the `log`, if there are both, and tells the user.
fn save(log: Option<(&RecordLog, &Path)>, line: &[u8], is_whole: bool) -> Result<(), Error> {
    let Some((log, path)) = log else { return Ok(()) };
    if line.is_empty() {
        console::tell("note", "no round was finished, so nothing is saved");
        return Ok(());
    }
    let index = log.add(line, !is_whole)?;
    let what = if is_whole { "the game is" } else { "the finished rounds are" };
    console::tell("note", &format!("{what} in {}, at --index {index}", path.display()));
    Ok(())
}

/// A run whose first game has the person in `seat`.
fn set_table(call: &Call<'_>, game: &dyn AnyGame, seat: usize) -> Result<Job, Error> {
    let has = |name: &&str| game.bots().iter().any(|bot| bot.name == *name);
    let usual_bot = ["memory", "heuristic"].into_iter().find(has).unwrap_or("random");
    let mut bots = split_list(call.text("bots").unwrap_or(usual_bot))?;
    let usual = match call.text("bots") {
        Some(_) => (bots.len() + 1).max(*game.info().players.start()),
        None => game.usual_players(),
    };
    let players = call.count("players", &PLAYERS)?.map_or(usual, |players| players as usize);
    if bots.len() >= players || seat >= players {
        let count = bots.len();
        return Err(refusal(format!(
            "{players} seats do not fit {count} bots and you in seat {seat}"
        )));
    }
    bots.resize(players - 1, bots[bots.len() - 1]);
    bots.insert(seat, PERSON);

    let clock = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() % 1_000_000_000;
    let run = StudyKind::of::<Run>();
    let mut given = run.given();
    given.set("bots", &bots.join(","))?;
    given.set("seating", "fixed")?;
    given.set("seed", call.text("seed").unwrap_or(&clock.to_string()))?;
    call.configure(&run_flags(), &mut given)?;
    run.job(&given, call.registry, vec![person()], &mut Quiet)
}
