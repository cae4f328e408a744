//! `cardlab list`.

use cardlab_engine::{Goal, Param};
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::{AnyGame, Catalogue};
use clap::Command;

use crate::console;
use crate::flags::{Call, positional};

pub fn define() -> Command {
    Command::new("list")
        .about("Show the games and bots, with their options and defaults")
        .after_help("Example:\n  cardlab list beaver-gang")
        .arg(positional("game", "GAME", "Only this game"))
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let catalogue = Catalogue(call.registry);
    let games = match call.text("game") {
        Some(name) => vec![catalogue.game(name)?],
        None => catalogue
            .names()
            .into_iter()
            .map(|name| catalogue.game(name))
            .collect::<Result<_, _>>()?,
    };
    let texts: Vec<String> = games.into_iter().map(describe).collect();
    console::print(&format!(
        "{}\nOptions and parameters follow a name: beaver-gang:rounds=4, mc:rollout=[heuristic:knock=8]\n",
        texts.join("\n")
    ))
}

fn describe(game: &dyn AnyGame) -> String {
    let info = game.info();
    let goal = if info.goal == Goal::Most { "most" } else { "fewest" };
    let mut text = format!(
        "{}: {} players, {goal} points wins\n  {}\n",
        info.name,
        info.players_text(),
        info.summary
    );
    for (alias, spec) in info.aliases {
        text += &format!("  {alias} is a name for {spec}\n");
    }
    let options = info.params(*info.players.start());
    if !options.is_empty() {
        text += &format!("\n  Options, with their defaults\n{}", params(&options, 4));
    }
    text += "\n  Bots, with their parameters' defaults\n";
    for bot in game.bots() {
        text += &format!(
            "    {} (version {}): {}\n{}",
            bot.name,
            bot.version,
            bot.about,
            params(bot.params, 6)
        );
    }
    text
}

fn params(params: &[Param], indent: usize) -> String {
    let lines = params.iter().map(|param| {
        let setting = format!("{}={}", param.name(), param.default_text());
        let width = 28 - indent;
        format!(
            "{:indent$}{setting:width$} {}\n{:29}Takes {}.\n",
            "",
            param.description(),
            "",
            param.allowed()
        )
    });
    lines.collect()
}
