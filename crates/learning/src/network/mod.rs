//! The network: its weights, their file, and the integer form that plays.

mod file;
mod integer;
mod layers;

pub use file::{MAX_FILE_MIB, Tables, Weights};
pub(crate) use file::{Tensor, pack, unpack};
pub use integer::Network;
pub(crate) use layers::{CEILING, Head, Layers, NARROW, WIDE};

use cardlab_engine::InputError;

use crate::features::Features;

/// The most inputs, and the most outputs. Each has a number of 16 bits.
const MAX_INPUTS: usize = 65_000;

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
    pub(crate) fn of<G: Features>(game: &G) -> Result<Self, InputError> {
        let (inputs, outputs) = game.sizes();
        if inputs.max(outputs) > MAX_INPUTS {
            return Err(InputError::new(format!(
                "its network would have {inputs} inputs and {outputs} outputs, and the limit is {MAX_INPUTS} of each"
            )));
        }
        Ok(Self { game: game.info().name, layout: G::LAYOUT, inputs: inputs + 1, outputs })
    }
}
