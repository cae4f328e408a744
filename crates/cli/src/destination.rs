//! The one output of a command that is no study.

use std::path::Path;

use cardlab_tournament::Error;
use cardlab_tournament::storage::{Output, is_standard_output, keep_apart};

use crate::console::print;

/// It is claimed before the work starts, so that a bad path wastes none.
pub struct Destination {
    output: Option<Output>,
    replaces_table: bool,
}

impl Destination {
    /// Refuses a `path` that would cost one of `inputs`.
    pub fn claim(path: Option<&Path>, inputs: &[&Path]) -> Result<Self, Error> {
        keep_apart(path.as_slice(), inputs)?;
        Ok(Self {
            output: path.map(Output::open).transpose()?,
            replaces_table: path.is_some_and(is_standard_output),
        })
    }

    /// Writes `data`, and prints `table` unless the data took its place.
    pub fn deliver(self, data: &[u8], table: &str) -> Result<(), Error> {
        let write = |mut output: Output| output.write(data).and_then(|()| output.finish());
        let written = self.output.map_or(Ok(()), write);
        // If the disk is full, the table is all that the user has.
        written.and(if self.replaces_table { Ok(()) } else { print(table) })
    }
}
