//! Games that learners step through.

mod batch;
mod progress;
mod sandbox;
mod single;
mod sub_env;

pub(crate) use batch::Games;
pub use batch::{Batch, BatchError, Outputs, Poll, Terms};
pub use progress::{Illegal, Reward};
pub(crate) use sandbox::{Bench, Searching, World};
pub use sandbox::{Sandbox, Searcher};
pub(crate) use single::OneGame;
pub use single::Single;
