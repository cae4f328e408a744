//! `cardlab check`.

use cardlab_engine::{Spec, one_line};
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::Catalogue;
use cardlab_tournament::settings::count::{PLAYERS, grouped};
use clap::Command;

use crate::console;
use crate::flags::{Call, number, positional};

pub fn define() -> Command {
    Command::new("check")
        .about("Test a rules file in many trial games")
        .after_help("Example:\n  cardlab check house.lua")
        .arg(
            positional("game", "GAME", "The file or a shipped game, with any options")
                .required(true),
        )
        .arg(number("players", "Only this player count [default: each]"))
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let catalogue = Catalogue(call.registry);
    let given = call.text("game").unwrap_or_default();
    let info = catalogue.game(given)?.info();
    let spec: Spec = given.parse()?;
    let file = catalogue.rules_file(&spec)?;
    let players = call.count("players", &PLAYERS)?.map(|players| players as usize);
    // A twin has no aliases, so they are spelled out by the Rust game.
    let is_alias = spec.name() != info.name;
    let spec = if is_alias {
        info.settings(&spec, *info.players.start())?.short_spec().parse()?
    } else {
        spec
    };
    let checked = file.check(&spec, players)?;
    checked.notes.iter().for_each(|note| console::tell("note", note));
    console::print(&format!(
        "{}: no fault in {} rounds with {} moves, at {} tables. Its checksum is {}.\n",
        one_line(info.name),
        grouped(checked.rounds as u64),
        grouped(checked.moves as u64),
        checked.tables,
        file.info().checksum.unwrap_or_default(),
    ))
}
