//! The network: its weights, their file, and the integer form that plays.

mod file;
mod integer;
mod kernels;
mod layers;
mod tensors;

pub use file::{MAX_FILE_MIB, Origin, Tables, Weights};
pub use integer::Network;
pub(crate) use integer::Query;
pub(crate) use kernels::GROUP;
pub use layers::Widths;
pub(crate) use layers::{CEILING, Head, Layers, WIDE_STEP};
pub(crate) use tensors::{Tensor, TensorFile, pack};

use cardlab_engine::{InputError, catch_faults};

use crate::features::Features;

/// The most inputs, and the most outputs. Each has a number of 16 bits.
const MAX_INPUTS: usize = 65_000;
const RULES_FILE: &str = "a rules file";

/// What a game's networks are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimensions {
    /// Every rules file has the same name here, since weights play all that have their sizes.
    pub(crate) game: &'static str,
    pub(crate) rules_checksum: Option<&'static str>,
    pub(crate) layout: u32,
    /// With the one that is always on.
    pub(crate) inputs: usize,
    /// With the critic's, which comes last, if there is one.
    pub(crate) outputs: usize,
    pub(crate) has_critic: bool,
    pub(crate) needs_mixing: bool,
}

impl Dimensions {
    pub(crate) fn of<G: Features>(game: &G) -> Result<Self, InputError> {
        let (inputs, outputs) = catch_faults(|| game.sizes())?;
        if inputs.max(outputs) > MAX_INPUTS {
            return Err(InputError::new(format!(
                "its network would have {inputs} inputs and {outputs} outputs, and the limit is {MAX_INPUTS} of each"
            )));
        }
        let rules_checksum = game.info().checksum;
        Ok(Self {
            game: if rules_checksum.is_some() { RULES_FILE } else { game.info().name },
            rules_checksum,
            layout: G::LAYOUT,
            inputs: inputs + 1,
            outputs: outputs + usize::from(G::NEEDS_CRITIC),
            has_critic: G::NEEDS_CRITIC,
            needs_mixing: G::NEEDS_MIXING,
        })
    }

    /// Whether its training learns a critic, and does not try actions out.
    pub fn has_critic(&self) -> bool {
        self.has_critic
    }

    /// Whether weights for it can play a game of the `other` dimensions.
    pub fn fits(&self, other: &Self) -> bool {
        Self { rules_checksum: other.rules_checksum, ..*self } == *other
    }

    /// Refuses `widths` whose file would be too large to read.
    pub fn check(&self, widths: Widths) -> Result<(), InputError> {
        let mib =
            (2 * (self.inputs * widths.wide + (self.outputs + widths.wide) * widths.narrow)) >> 20;
        match (mib as u64) < MAX_FILE_MIB - 1 {
            true => Ok(()),
            false => Err(InputError::new(format!(
                "with layers of {widths} its weights would take {mib} MiB, and the limit is {MAX_FILE_MIB} MiB"
            ))),
        }
    }
}
