//! Training: the policy gradient, with gains that come from playouts or from a critic.
//!
//! A batch has a fixed number of actors, which each play some games. Its cases are shuffled into
//! minibatches, whose parts' gradients are added in a fixed order. So the threads change no bit.

mod actor;
mod adam;
mod cases;
mod critic_learner;
mod experience;
mod listener;
mod objective;
mod opponent_copies;
mod pass;
mod playout_learner;
mod schedule;
mod teacher;
#[cfg(test)]
mod tests;
mod training_loop;

pub use actor::{TrainingFault, TrainingTable};
pub(crate) use critic_learner::CriticLearner;
pub use experience::Recorder;
pub use opponent_copies::Opponent;
pub(crate) use playout_learner::PlayoutLearner;
pub use schedule::Hyperparameters;
pub(crate) use teacher::Teacher;
pub use training_loop::{TrainingConfig, TrainingLoop};
