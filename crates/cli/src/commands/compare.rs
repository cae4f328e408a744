//! `cardlab compare`.

use cardlab_tournament::Error;
use cardlab_tournament::settings::Kind;
use clap::{Arg, Command};

use crate::flags::{self, Call, flag, number, positional};
use crate::study;

pub fn define() -> Command {
    Command::new("compare")
        .about("Find out whether bot A is better than bot B, and stop as soon as that is known")
        .after_help(
            "Examples:
  cardlab compare heuristic:knock=14 heuristic --game beaver-gang --field memory
  cardlab compare net memory --game beaver-gang --field heuristic --above 0.005",
        )
        .arg(
            positional("a", "A", "The first bot, or an experiment file FILE.toml with `a` and `b`")
                .required(true),
        )
        .arg(positional("b", "B", "The second bot"))
        .args(settings())
}

fn settings() -> Vec<Arg> {
    let own = vec![
        flags::game(),
        flag("field", "SPEC,…", "The other seats' bots; the last fills the table"),
        flags::seats(),
        number("games", "Play exactly so many games with each bot, for an estimate to publish"),
        number("max-games", "Give up after so many games with each bot [default: 1M]"),
        flags::own_seed(),
        flags::deals(),
    ];
    [own, flags::question(), flags::programs(), vec![flags::allow_exec()], flags::study()].concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    study::play(call, study::of_bots_or_file(call, Kind::Compare, &["a", "b"])?, &settings())
}
