//! Training: the policy gradient over all candidates, whose gains come from playouts.
//!
//! A fixed number of lanes each play some games and work out their gradient. Those are added in a
//! fixed order, so the threads change no bit.

mod adam;
mod doubles;
mod experience;
mod lane;
mod learner;
mod pass;
#[cfg(test)]
mod tests;
mod trainer;

pub use doubles::Partner;
pub use experience::Recorder;
pub use lane::{Arena, TrainingFault};
pub(crate) use learner::Learner;
pub use trainer::{Course, Trainer};
