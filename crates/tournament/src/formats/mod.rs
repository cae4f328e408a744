//! What the files hold. Each file's columns or keys have one owner here.

mod columns;
mod csv;
mod manifest;
mod records;
mod streams;

pub use self::csv::{Csv, CsvRow, SWEEP_PREFIX, as_written, unguard_cell};
pub use columns::{
    BenchRow, CompareRow, CurveRow, ExploitRow, RESULTS_FORMAT, RateRow, ResultRow, TUNED_PREFIX,
    TuneRow,
};
pub use manifest::{BotId, Header, Manifest};
pub use records::{GameRecord, RecordFile, ReplayStep, check_all, narrate, rules_of, search};
pub(crate) use streams::{Encoder, Lines, Streams, rows_header};
