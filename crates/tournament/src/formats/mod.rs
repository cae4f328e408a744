//! What the files hold. Each file's columns or keys have one owner here.

mod columns;
mod csv;
mod explanations;
mod manifest;
mod records;
mod streams;
mod valuation;

pub use self::csv::{Csv, CsvRow, SWEEP_PREFIX, as_written, unguard_cell};
pub use columns::{
    BenchRow, CompareRow, CurveRow, ExploitRow, RESULTS_FORMAT, RateRow, ResultRow, TUNED_PREFIX,
    TuneRow, Warnings,
};
pub use explanations::{LossRow, MetricRow, ValueRow};
pub(crate) use manifest::distinct_caveats;
pub use manifest::{BotId, Header, Manifest};
pub use records::{
    GameRecord, RecordFile, RecordLog, ReplayStep, check_all, narrate, rules_of, search,
};
pub(crate) use records::{Position, Sample, Wanted};
pub(crate) use streams::{Encoder, Lines, Streams, rows_header};
pub(crate) use valuation::{MILLIONTHS, Points, Regret, Valued};
