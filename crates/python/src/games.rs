//! The built-in games.

use crate::errors::raise;
use std::sync::{Arc, LazyLock};

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::{Catalogue, Registry, Rules};
use pyo3::prelude::*;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);

pub fn rules(game: &str, players: usize) -> Result<Arc<dyn Rules>, InputError> {
    Catalogue(&REGISTRY).rules(game, players)
}

#[pyfunction]
pub fn game_names() -> Vec<&'static str> {
    Catalogue(&REGISTRY).names()
}

/// The usual player count of a game, its baseline bot, and the checksum of any rules file.
#[pyfunction]
pub fn game_facts(game: &str) -> PyResult<(usize, &'static str, Option<&'static str>)> {
    let game = Catalogue(&REGISTRY).game(game).map_err(raise)?;
    Ok((game.usual_players(), game.baseline(), game.info().checksum))
}
