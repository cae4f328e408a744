//! The tallies of a range of blocks: the one thing that threads, resuming, shards and clusters add up.

use std::ops::Range;

use cardlab_engine::InputError;
use serde::{Deserialize, Serialize};

use crate::tally::Tally;
use crate::{Manifest, Results};

/// The sums of an unbroken range of a run's blocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tallies {
    pub(crate) blocks: Range<u64>,
    tables: Vec<Tally>,
}

impl Tallies {
    /// No blocks yet. The first to be added is `start`.
    pub fn new(manifest: &Manifest, start: u64) -> Self {
        Self { blocks: start..start, tables: manifest.tables.iter().map(Tally::new).collect() }
    }

    /// Adds the next blocks, which are of one table.
    pub(crate) fn add(&mut self, table: usize, tally: &Tally) {
        self.tables[table].merge(tally);
        self.blocks.end += tally.blocks;
    }

    /// Adds the range that follows this one. Any other would lose a block or count one twice.
    pub fn append(&mut self, next: &Self, manifest: &Manifest) -> Result<(), InputError> {
        if next.blocks.start != self.blocks.end || !next.fits(manifest) {
            return Err(InputError::new(format!(
                "blocks {:?} of this run do not follow {:?}",
                next.blocks, self.blocks
            )));
        }
        next.tables.iter().enumerate().for_each(|(table, tally)| self.add(table, tally));
        Ok(())
    }

    /// Whether it has the tables, rows and block counts that its range has in `manifest`.
    pub(crate) fn fits(&self, manifest: &Manifest) -> bool {
        let mut expected = vec![0; manifest.tables.len()];
        for (table, blocks) in manifest.split(self.blocks.clone()) {
            expected[table] = blocks.end - blocks.start;
        }
        let shapes =
            manifest.tables.iter().zip(expected).map(|(header, blocks)| (header.cells(), blocks));
        let is_in_range =
            self.blocks.start <= self.blocks.end && self.blocks.end <= manifest.blocks();
        is_in_range && shapes.eq(self.tables.iter().map(|tally| (tally.cells.len(), tally.blocks)))
    }

    /// The results of these blocks.
    pub fn results(&self, manifest: &Manifest) -> Results {
        Results { manifest: manifest.clone(), tallies: self.tables.clone() }
    }
}
