//! Training: the policy gradient, with a critic that also sees the hidden cards.
//!
//! A fixed number of lanes each play some games and work out their gradient. Those are added in a
//! fixed order, so the threads change no bit.

mod adam;
mod experience;
mod lane;
mod pass;
mod reward;
#[cfg(test)]
mod tests;
mod trainer;

pub(crate) use experience::Learner;
pub use experience::Recorder;
pub use lane::{Arena, TrainingFault};
pub use reward::Aim;
pub(crate) use reward::round_noise;
pub use trainer::{Course, Trainer};
