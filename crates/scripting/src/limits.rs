//! The limits of a rules file. docs/rules-reference.md states them.

/// The newest version of the script's interface.
pub const FORMAT: i64 = 1;
/// The size of a file, in MiB.
pub const MAX_FILE_MIB: u64 = 1;

pub const MAX_CARDS: usize = 255;
/// A zone of each seat counts once for each seat, as do its slots and counters.
pub const MAX_ZONES: usize = 80;
pub const MAX_SLOTS: usize = 160;
pub const MAX_COUNTERS: usize = 128;
pub const MAX_GAME_COUNTERS: usize = 32;
pub const MAX_SETS: usize = 4096;
pub const MAX_VERBS: usize = 64;
pub const MAX_ARGUMENTS: usize = 3;
pub const MAX_ACTIONS: usize = 2048;
/// The sets that one call takes.
pub const MAX_GIVEN_SETS: usize = 4;
/// The places that `are_equal` takes.
pub const MAX_COMPARED: usize = 4;
/// The options of a game, the parameters of a bot, the bots, the metrics or the kinds of decision.
pub const MAX_LISTED: usize = 32;
pub const MAX_INPUT_VALUES: usize = 1000;
pub const MAX_NAME: usize = 40;

pub const MAX_ROUNDS: usize = 1000;
pub const MAX_MOVES: u32 = 100_000;
/// With this, no sum of totals overflows.
pub const MAX_SCORE: i64 = 100_000;
pub const MAX_NUMBER: i64 = 1_000_000_000;

/// The calls and the turns of loops for one move, or for loading the file.
pub const MAX_STEPS: usize = 2_000_000;
pub const MAX_MEMORY_MIB: usize = 32;
