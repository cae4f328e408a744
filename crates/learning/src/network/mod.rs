//! The network: its weights, their file, and the integer form that plays.

mod file;
mod integer;
mod layers;

pub use file::{MAX_FILE_MIB, Tables, Weights};
pub(crate) use file::{Tensor, pack, unpack};
pub use integer::Network;
pub(crate) use layers::{CEILING, Head, Layers, NARROW, WIDE};

use crate::features::Features;

/// What a game's networks are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimensions {
    pub(crate) game: &'static str,
    pub(crate) layout: u32,
    /// With the one that is always on.
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
}

impl Dimensions {
    pub(crate) fn of<G: Features>(game: &G) -> Self {
        let (inputs, outputs) = game.sizes();
        assert!(inputs.max(outputs) < 1 << 15, "at most 32,767 inputs, and as many outputs");
        Self { game: game.info().name, layout: G::LAYOUT, inputs: inputs + 1, outputs }
    }
}
