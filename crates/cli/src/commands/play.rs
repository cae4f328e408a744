//! `cardlab play`: sets the table, and tells how the game ended.

mod terminal;

use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use cardlab_engine::{Spec, split_list};
use cardlab_tournament::{Error, GameRecord, PERSON, Plan, Registry};

use self::terminal::Terminal;
use super::replay::score_sheet;
use crate::args::PlayArgs;
use crate::console::{self, Destination};
use crate::progress::is_interrupted;

pub fn play(registry: &Registry, args: &PlayArgs) -> Result<(), Error> {
    let game = registry.game(args.game.parse::<Spec>()?.name())?;
    let has_bot = |name: &str| game.bots().iter().any(|bot| bot.name == name);
    let mut bots = split_list(args.bots.as_deref().unwrap_or(if has_bot("memory") {
        "memory"
    } else {
        "random"
    }))?;
    let allowed = game.info().players;
    let usual = if args.bots.is_some() { bots.len() + 1 } else { 4.min(*allowed.end()) };
    let players = args.players.map_or(usual.max(*allowed.start()), usize::from);
    if bots.len() >= players || args.seat >= players {
        return Err(Error::input(format!(
            "{players} seats do not fit {} bots and you in seat {}",
            bots.len(),
            args.seat
        )));
    }
    bots.resize(players - 1, bots[bots.len() - 1]);
    bots.insert(args.seat, PERSON);

    let clock = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() % 1_000_000_000;
    let (seed, bots, players) =
        (args.seed.clone().unwrap_or(clock.to_string()), bots.join(","), players.to_string());
    let table = vec![
        ("game", args.game.as_str()),
        ("bots", &bots),
        ("players", &players),
        ("seed", &seed),
        ("seating", "fixed"),
    ];
    let plan = Plan::new(
        registry,
        &super::experiment(None, [table, args.programs.flags()].concat())?,
        vec![Plan::person()],
    )?;
    let adviser = args
        .adviser
        .as_deref()
        .or(has_bot("mc").then_some("mc:samples=2000"))
        .map(str::parse::<Spec>)
        .transpose()?;
    let out = Destination::claim(args.record.as_deref())?;
    plan.notes.iter().for_each(|note| console::tell("note", note));

    let (header, rules, stop) = (&plan.manifest.tables[0], plan.rules(0), plan.stop_flag());
    let names: Vec<String> =
        header.lineup.iter().map(|&bot| header.bots[usize::from(bot)].name.clone()).collect();
    let title = format!("{}, seed {}", header.game, header.seed);
    std::thread::spawn(move || {
        while !is_interrupted() {
            std::thread::sleep(Duration::from_millis(50));
        }
        stop.store(true, Ordering::Relaxed);
    });
    let (terminal, has_left) =
        Terminal::new(plan.rules(0), &title, names.clone(), args.seat, args.memory_aid);
    let line = match plan.host(Box::new(terminal), adviser.as_ref()) {
        Err(_) if is_interrupted() => return Err(Error::Interrupted),
        Err(_) if has_left.load(Ordering::Relaxed) => {
            let unsaved =
                if args.record.is_some() { " An unfinished game is not saved." } else { "" };
            return console::print(&format!("You left the game ({title}).{unsaved}\n"));
        }
        line => line?,
    };

    let record = GameRecord::parse(&line)?;
    let best = record.scores.iter().map(|score| score * game.info().goal.sign()).max();
    let has_won = |seat: &usize| Some(record.scores[*seat] * game.info().goal.sign()) == best;
    let winners: Vec<String> = (0..names.len())
        .filter(has_won)
        .map(|seat| format!("{} (seat {seat})", names[seat]))
        .collect();
    let sheet = score_sheet(&names, &record.replay(rules.as_ref(), None)?);
    out.deliver(&line, &format!("{title}\n\n{sheet}\nWon by {}.\n", winners.join(" and ")))
}
