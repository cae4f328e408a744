//! What `memory` has in common in all games.

use cardlab_engine::{Game, Param};

use crate::api::{Bot, Policy, Rollout};
use crate::roster::{BotKind, BotMaker, PolicyMaker, Setup};

/// The `memory` bot of a game: `policy` at full recall and in playouts, else `forgetful`.
pub(super) fn kind<G: Game, P: Policy<G>, B: Bot<G>>(
    policy: fn(&Setup<'_, G>, f64) -> P,
    forgetful: fn(&Setup<'_, G>, f64) -> B,
) -> BotKind<G> {
    let kind = BotKind::of_maker("memory", 1, true, move |setup| {
        let recall = setup.number("recall");
        Ok(if recall == 1.0 {
            Box::new(PolicyMaker(policy(setup, recall)))
        } else {
            Box::new(BotMaker {
                bot: forgetful(setup, recall),
                rollout: Some(Rollout::new(policy(setup, recall))),
            })
        })
    });
    let kind = kind.deterministic_if(|settings| [0.0, 1.0].contains(&settings.number("recall")));
    kind.with_lanes().about("Rules of thumb on all that the seat has seen; no search.").param(
        Param::number("recall", 1.0, 0.0..=1.0).about("The chance of remembering each thing seen."),
    )
}
