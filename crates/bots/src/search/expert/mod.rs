//! The parameters of `expert`, which are the same in both games: each part can be switched off.

mod win_chance;

use cardlab_engine::{Game, InputError, Param};

pub(crate) use self::win_chance::{Race, RoundNoise};
use crate::api::Bot;
use crate::roster::{BotKind, Setup};
use crate::search::monte_carlo::{inference_param, samples_param};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parts {
    pub samples: usize,
    pub reads_choices: bool,
    pub plays_for_win: bool,
    pub learns: bool,
}

pub(crate) fn kind<G: Game, B: Bot<G>>(
    samples: i64,
    lanes_know: fn(&G) -> bool,
    build: fn(&Setup<'_, G>, Parts) -> B,
) -> BotKind<G> {
    BotKind::new("expert", 1, move |setup| {
        if !lanes_know(setup.game()) {
            return Err(InputError::new(
                "it searches in lanes, which do not know all of these options",
            ));
        }
        let parts = Parts {
            samples: setup.integer("samples") as usize,
            reads_choices: setup.word("inference") == "choices",
            plays_for_win: setup.word("aim") == "win",
            learns: setup.word("opponents") == "learn",
        };
        Ok(build(setup, parts))
    })
    .about("The strongest: learns how the others play, reads their choices, and plays for the win.")
    .param(samples_param(samples))
    .param(inference_param(&["choices", "none"]))
    .param(
        Param::choice("aim", &["win", "points"])
            .about("The game, by the standings; or the round's points."),
    )
    .param(
        Param::choice("opponents", &["learn", "fixed"])
            .about("Whether it fits its model to each seat."),
    )
}
