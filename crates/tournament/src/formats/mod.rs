//! What the files of all studies hold. The columns of a study's CSV are in its own folder.

mod csv;
mod manifest;
mod migration;
mod records;
mod streams;
mod valuation;

pub use manifest::{Header, Manifest, distinct_caveats};
pub use records::{
    GameRecord, Position, RecordFile, RecordLog, ReplayStep, Sample, Wanted, check_all, narrate,
    rules_of, search,
};
pub use streams::{Encoder, Lines, Streams, rows_header};
pub use valuation::{Breakdown, MILLIONTHS, Points, Regret, Valued};

pub use self::csv::{
    Csv, CsvRow, DECIMALS, RESULTS_FORMAT, SWEEP_PREFIX, as_written, unguard_cell,
};
