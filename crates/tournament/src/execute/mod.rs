//! The one way to run a study: threads, progress, checkpoints and shards.

mod charter;
mod checkpoint;
mod outputs;
mod runner;
mod session;
mod shard;
mod study;
mod tallies;
mod tally;

pub(crate) use charter::{Charter, Signature, Signatures};
pub(crate) use checkpoint::{
    CHECKPOINT, CHECKPOINT_EVERY, KIND as CHECKPOINT_KIND, checkpoint_path,
};
pub(crate) use outputs::open_log;
pub(crate) use runner::{alone, too_many_threads};
pub(crate) use session::{Conclusion, Listener, Session};
pub(crate) use shard::Shards;
pub(crate) use study::{Harvest, Layout, Piece, Segment, Study, Work};
pub use tallies::Tallies;
pub(crate) use tallies::TrainedNetwork;
pub(crate) use tally::{Cell, Tally};
