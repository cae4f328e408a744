//! What a command needs that an empty folder and the usual `cardlab` lack.

use std::sync::LazyLock;

use cardlab_engine::{LabelledSpec, Spec, is_rules_file, split_list};
use cardlab_tournament::catalogue::{Catalogue, Registry};

/// The values of `weights` that are no files.
const BUILT_IN_WEIGHTS: [&str; 2] = ["shipped", "large"];

static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::new);

fn specs(list: &str) -> impl Iterator<Item = Spec> {
    let entries = split_list(list).unwrap_or_default().into_iter();
    entries.filter_map(|entry| Some(entry.parse::<LabelledSpec>().ok()?.spec))
}

/// What the specs in a list of `games` need.
pub(crate) fn of_games(games: &str) -> impl Iterator<Item = String> {
    let games = split_list(games).unwrap_or_default().into_iter();
    games.filter_map(|game| match game.parse::<Spec>().ok()?.name() {
        file if is_rules_file(file) => Some(format!("the rules file {file}")),
        name if Catalogue(&BUILT_IN).game(name).is_ok() => None,
        name => Some(format!("the build of cardlab that has the game {name}")),
    })
}

/// What the specs in a list of `bots` need in `game`, unless they are among the `programs`.
pub(crate) fn of_bots(bots: &str, game: &str, programs: &[String]) -> Vec<String> {
    // A report never runs a user's rules file, which may have any bots.
    let game = game.parse::<Spec>().ok().filter(|game| !is_rules_file(game.name()));
    let rules = game.and_then(|game| {
        let catalogue = Catalogue(&BUILT_IN);
        catalogue.rules(game.name(), *catalogue.game(game.name()).ok()?.info().players.start()).ok()
    });
    let need = |bot: Spec| {
        let name = bot.name();
        let is_known = programs.iter().any(|program| program == name)
            || rules.as_ref().is_none_or(|rules| rules.bot_names().contains(&name));
        match bot.get("weights").filter(|weights| !BUILT_IN_WEIGHTS.contains(weights)) {
            _ if !is_known => Some(format!("the build of cardlab that has the bot {name}")),
            weights => {
                weights.map(|file| format!("the weights {file}, which `cardlab train` wrote"))
            }
        }
    };
    specs(bots).filter_map(need).collect()
}
