//! Many games: the schedule, the parallel runner, tallies, statistics and result files.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod bench;
mod compare;
mod count;
mod error;
mod experiment;
mod exploit;
mod league;
mod lineup;
mod manifest;
mod plan;
mod records;
mod registry;
mod results;
mod rules;
mod run;
mod runner;
mod schedule;
mod session;
mod single;
mod stats;
mod storage;
mod streams;
mod tally;
mod text;
mod worker;

pub use bench::{Bench, Measurement, cpu_name};
pub use compare::{Compare, Comparison, Verdict};
pub use count::{MAX_GAMES, grouped, parse_games, parse_seed, parse_threads};
pub use error::Error;
pub use experiment::{Experiment, KEYS, RunOptions, TableSettings};
pub use exploit::{Exploit, Exploitation};
pub use league::League;
pub use manifest::{By, Deals, Header, Manifest, Seating};
pub use plan::Plan;
pub use records::{GameRecord, RecordFile};
pub use registry::{AnyGame, BotInfo, Registry};
pub use results::{RESULTS_FORMAT, Results, Row};
pub use rules::{Contestant, Rules, Step};
pub use run::Run;
pub use runner::{Monitor, Quiet};
pub use session::{Finish, Session, Start};
pub use single::PERSON;
pub use stats::{Interval, Moments};
pub use storage::{Output, Shard, Tallies, merge, write_whole};
pub use streams::Per;
pub use text::{csv_bytes, decode_text, guard_cell, read_text, unguard_cell};
