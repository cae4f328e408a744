//! Training: the policy gradient over all candidates, whose gains come from playouts.
//!
//! A fixed number of actors each play some games and work out their gradient. Those are added in a
//! fixed order, so the threads change no bit.

mod actor;
mod adam;
mod experience;
mod learner;
mod opponent_copies;
mod pass;
#[cfg(test)]
mod tests;
mod training_loop;

pub use actor::{TrainingFault, TrainingTable};
pub use experience::Recorder;
pub(crate) use learner::Learner;
pub use opponent_copies::Opponent;
pub use training_loop::{TrainingConfig, TrainingLoop};
