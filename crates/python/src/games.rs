//! The built-in games.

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
    Catalogue(&REGISTRY).games().map(|game| game.info().name).collect()
}
