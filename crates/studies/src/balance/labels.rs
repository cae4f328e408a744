//! Short names for variants, by how their settings differ.

use cardlab_engine::{Spec, one_line};
use indexmap::IndexMap;

use super::rows::BalanceRow;

pub(super) const BASE: &str = "the base";
pub(super) const PLAYERS: &str = "players";
const GAME: &str = "game";

/// The game's name, each of its options, and the number of seats.
pub(super) fn settings(row: &BalanceRow) -> IndexMap<String, String> {
    let spec = row.game_spec.parse::<Spec>().ok();
    let name = spec.as_ref().map_or(&row.game[..], Spec::name);
    let options = spec.iter().flat_map(Spec::options);
    let named = [(GAME, name)]
        .into_iter()
        .chain(options)
        .map(|(key, value)| (key.to_owned(), value.to_owned()));
    named.chain([(PLAYERS.to_owned(), row.players.to_string())]).collect()
}

/// Such as `penalty=5, 3 players`.
pub(super) fn text<'a>(settings: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let part = |(key, value): (&String, &String)| match key.as_str() {
        GAME => value.clone(),
        PLAYERS => format!("{value} players"),
        _ => format!("{key}={value}"),
    };
    one_line(&Vec::from_iter(settings.into_iter().map(part)).join(", "))
}

/// A label for each variant, of which a row is given. No two are the same.
pub(super) fn labels(variants: &[&BalanceRow]) -> Vec<String> {
    let base = variants.iter().find(|row| row.variant == 1);
    let of_base = base.map(|row| settings(row)).unwrap_or_default();
    let mut labels: Vec<String> = Vec::new();
    for row in variants {
        let own = settings(row);
        // A default may go with the number of seats, so an option counts only if the short specs differ in it.
        let is_named = |key: &str| {
            let specs =
                base.into_iter().chain([row]).filter_map(|row| row.game.parse::<Spec>().ok());
            [GAME, PLAYERS].contains(&key) || specs.into_iter().any(|spec| spec.get(key).is_some())
        };
        let label = text(
            own.iter().filter(|&(key, value)| of_base.get(key) != Some(value) && is_named(key)),
        );
        labels.push(match row.variant {
            1 => BASE.to_owned(),
            number if label.is_empty() || labels.contains(&label) => format!("variant {number}"),
            _ => label,
        });
    }
    labels
}
