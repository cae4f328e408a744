//! Whether a network plays at a table like those at which it was trained.

use cardlab_engine::{Game, Settings, Spec, excerpt};

use crate::network::Origin;

/// A sentence, if `bot` was not trained at any table like `game` with these `options`.
pub(super) fn caveat(
    game: &impl Game,
    bot: &str,
    origin: &Origin,
    options: &Settings,
) -> Option<String> {
    let Origin { tables, rules_checksum } = origin;
    let name = game.info().name;
    if rules_checksum.as_deref().is_some_and(|trained| Some(trained) != game.info().checksum) {
        let bot = excerpt(bot);
        return Some(format!(
            "`{bot}` was trained for another text than that of {name}, and may play badly there."
        ));
    }
    let players = game.players();
    // These change how many rounds are played and who starts, and nothing within a round.
    let first_seat = format!("first-{}", game.info().first_seat);
    let rules = |options: &Settings| -> Vec<String> {
        let within_a_round =
            options.iter().filter(|(key, _)| *key != "rounds" && *key != first_seat);
        within_a_round.map(|(key, value)| format!("{key}={value}")).collect()
    };
    let is_alike = |(spec, count): &(String, usize)| {
        let trained = spec.parse().and_then(|spec: Spec| {
            // The same text may have had another path.
            let spec = if rules_checksum.is_some() { spec.renamed(name) } else { spec };
            game.info().settings(&spec, *count)
        });
        *count == players && trained.is_ok_and(|trained| rules(&trained) == rules(options))
    };
    (!tables.is_empty() && !tables.iter().any(is_alike)).then(|| {
        let game = options.short_spec();
        format!(
            "`{}` was not trained for {game} with {players} players, and may play badly there.",
            excerpt(bot)
        )
    })
}
