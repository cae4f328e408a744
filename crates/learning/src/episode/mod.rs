//! Games that learners step through.

mod batch;
mod progress;
mod single;

pub(crate) use batch::Games;
pub use batch::{Batch, BatchError, Outputs};
pub use progress::Reward;
pub(crate) use single::OneGame;
pub use single::Single;
