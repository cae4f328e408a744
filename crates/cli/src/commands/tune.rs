//! `cardlab tune`.

use cardlab_tournament::Error;
use cardlab_tournament::settings::Kind;
use clap::{Arg, Command};

use crate::flags::{self, Call, flag, number, positional};
use crate::study;

pub fn define() -> Command {
    let bot = "The bot as it starts, or an experiment file FILE.toml with `bot`";
    Command::new("tune")
        .about("Find good values for a bot's parameters, and confirm them on fresh deals")
        .after_help(
            "Examples:
  cardlab tune heuristic --vary knock=0..20 --game beaver-gang --players 2 --games 2M
  cardlab tune memory --vary knock=0..16,lead=0..10,takes --game beaver-gang --field heuristic --games 2M
  cardlab tune mine:knock=12 --vary knock=0..20 --game beaver-gang --field heuristic --games 20k \\
      --exec 'mine=python3 examples/python/beaver_bot.py {knock}'",
        )
        .arg(positional("bot", "BOT", bot).required(true))
        .args(settings())
}

fn settings() -> Vec<Arg> {
    let vary =
        "NAME for all its values, NAME=LOW..HIGH or NAME=A/B. A program gets it through {NAME}";
    let field = "The other seats' bots; the last fills the table [default: the bot as it starts]";
    let confirm = "The games for each bot in the closing comparison [default: a tenth of --games, at least 1000]";
    let own = vec![
        flag("vary", "NAME,…", vary),
        flags::game(),
        flag("field", "SPEC,…", field),
        flags::seats(),
        number("games", "The most that the search may play [default: 100k]"),
        number("confirm", confirm),
        flags::own_seed(),
        flags::deals(),
    ];
    [
        own,
        flags::question(),
        flags::programs(),
        vec![flags::allow_exec()],
        flags::execution(flags::csv()),
    ]
    .concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    study::play(call, study::of_bots_or_file(call, Kind::Tune, &["bot"])?, &settings())
}
