//! Brings what earlier releases stored into today's form, as it is loaded.

use cardlab_engine::Spec;

/// The parameters of Beaver Gang's `memory` that format 1 may leave out, with the values that it
/// then had.
const OMITTED: [(&str, &str); 6] = [
    ("draw-twice", "4"),
    ("kept", "2.75"),
    ("knock", "9"),
    ("lead", "4"),
    ("takes", "4"),
    ("tolerance", "0.75"),
];

/// The full spec of a bot, from the one that was `stored` for it in `game`.
pub(super) fn spelled_out(game: &str, stored: &str) -> String {
    let is_beaver_gang = game.split(':').next() == Some("beaver-gang");
    let Some(spec) = stored.parse::<Spec>().ok().filter(|_| is_beaver_gang) else {
        return stored.to_owned();
    };
    let mut full = spec.clone();
    if let Some(rollout) = spec.get("rollout").filter(|_| matches!(spec.name(), "mc" | "ismcts")) {
        full.set("rollout", &spelled_out(game, rollout));
    } else if spec.name() == "memory" && spec.get("recall").is_some() {
        let missing = OMITTED.iter().filter(|(key, _)| spec.get(key).is_none());
        missing.for_each(|(key, value)| full.set(key, value));
    } else {
        return stored.to_owned();
    }
    cardlab_engine::undeclared(&full).full_spec()
}
