//! The one way to play a study's work: threads, progress, checkpoints and shards.

mod advantages;
mod checkpoint;
mod counter;
mod fingerprint;
mod layout;
mod outputs;
mod session;
mod shard;
mod summary;
mod sums;
mod tallies;
mod tally;
mod threads;
mod work;

pub use advantages::{PlayedBlock, Playouts, played_blocks};
pub use checkpoint::{
    CHECKPOINT, CHECKPOINT_EVERY, KIND as CHECKPOINT_KIND, checkpoint_path, resumed_study,
};
pub use counter::Counter;
pub use fingerprint::{Fingerprint, Signature, Signatures};
pub use layout::{Layout, Piece, Segment};
pub use outputs::open_log;
pub use session::{Conclusion, Listener, Session};
pub use shard::Shards;
pub use summary::Summary;
pub use sums::{BlockSums, Scope, cells_of, first_players_sums, player_sums, tally_blocks};
pub use tallies::{Tallies, TrainedNetwork};
pub use tally::{Cell, Tally, TaskOutput};
pub use threads::{alone, too_many_threads};
pub use work::{Runner, Task, ToJson, Work, restore};
