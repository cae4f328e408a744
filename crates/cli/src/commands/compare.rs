//! `cardlab compare`.

use cardlab_tournament::Error;
use cardlab_tournament::studies::Request;
use clap::{Arg, Command};

use crate::flags::{self, Call, flag, number, positional};
use crate::study;

pub fn define() -> Command {
    Command::new("compare")
        .about("Find out whether bot A is better than bot B, and stop as soon as that is known")
        .after_help("Example:\n  cardlab compare heuristic:knock=14 heuristic --game beaver-gang --field memory")
        .arg(positional("a", "A", "The first bot").required(true))
        .arg(positional("b", "B", "The second bot").required(true))
        .args(settings())
}

fn settings() -> Vec<Arg> {
    let margin = "The largest difference in win rate that counts as equivalent [default: 0.005]";
    let own = vec![
        flags::game().required(true),
        flag("field", "SPEC,…", "The other seats' bots; the last fills the table").required(true),
        flags::seats(),
        number("games", "Play exactly so many games with each bot, for an estimate to publish"),
        number("max-games", "Give up after so many games with each bot [default: 1M]"),
        number("margin", margin).value_name("X"),
        number("alpha", "The chance of a false verdict [default: 0.05]").value_name("X"),
        number("seed", "Its deals are apart from those of `run` [default: 1]"),
        flags::deals(),
    ];
    [own, flags::programs(), flags::study()].concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let [a, b] = ["a", "b"].map(|bot| call.text(bot).unwrap_or_default());
    study::play(call, Request::compare(a, b), &settings())
}
