//! Files that a run writes, and reads back: outputs, checkpoints and shards.

mod checkpoint;
mod output;
mod sealed;
mod shard;
mod tallies;

pub(crate) use checkpoint::{Checkpoint, Mark};
pub(crate) use output::beside;
pub use output::{Output, write_whole};
pub(crate) use shard::ShardFile;
pub use shard::{Shard, merge};
pub use tallies::Tallies;
