//! The tallies of a range of units: the one thing that threads, resuming, shards and clusters add up.

use std::ops::Range;

use cardlab_engine::InputError;
use serde::{Deserialize, Serialize};

use super::{Layout, Tally};

/// The sums of an unbroken range of a study's units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tallies {
    #[serde(rename = "blocks")]
    range: Range<u64>,
    #[serde(rename = "tables")]
    pub segments: Vec<Tally>,
    /// The network that played, if the study trained one and all units say which.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network: Option<TrainedNetwork>,
}

/// Tells one training's result from another's. The same settings may give another on another CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainedNetwork {
    pub checksum: u32,
    pub steps: u64,
}

impl Tallies {
    /// No units yet. The first to be added is `start`.
    pub fn new(layout: &Layout, start: u64) -> Self {
        let segments = layout.0.iter().map(|segment| Tally::new(segment.cells)).collect();
        Self { range: start..start, segments, network: None }
    }

    /// The units that it covers.
    pub fn range(&self) -> Range<u64> {
        self.range.clone()
    }

    /// Adds the next units, which are of one segment.
    pub fn add(&mut self, segment: usize, tally: &Tally) {
        self.segments[segment].merge(tally);
        self.range.end += tally.units;
    }

    /// Adds the range that follows this one. Any other would lose a unit or count one twice.
    pub fn append(&mut self, next: &Self, layout: &Layout) -> Result<(), InputError> {
        if next.range.start != self.range.end || !next.fits(layout) {
            return Err(InputError::new(format!(
                "blocks {:?} of this study do not follow {:?}",
                next.range, self.range
            )));
        }
        if !next.range.is_empty() {
            self.go_on_with(next.network)?;
        }
        next.segments.iter().enumerate().for_each(|(segment, tally)| self.add(segment, tally));
        Ok(())
    }

    /// Notes that `network` plays the next units, unless another has played those so far.
    pub fn go_on_with(&mut self, network: Option<TrainedNetwork>) -> Result<(), InputError> {
        match (self.network, network) {
            _ if self.range.is_empty() => self.network = network,
            (Some(ours), Some(theirs)) if ours != theirs => {
                return Err(InputError::new(format!(
                    "the games measure two different networks, {:08x} and {:08x}. To measure one in \
                     parts, keep it with --save, and give its weights to `net` in a run",
                    ours.checksum, theirs.checksum
                )));
            }
            (ours, theirs) => self.network = ours.and(theirs),
        }
        Ok(())
    }

    /// Whether it has the segments, cells and counts that its range has in `layout`.
    pub fn fits(&self, layout: &Layout) -> bool {
        let mut units = vec![0; layout.0.len()];
        for piece in layout.pieces(self.range()) {
            units[piece.segment] = piece.units.end - piece.units.start;
        }
        let expected = layout.0.iter().map(|segment| segment.cells).zip(units);
        let found = self.segments.iter().map(|tally| (tally.cells.len(), tally.units));
        self.range.start <= self.range.end && self.range.end <= layout.units() && expected.eq(found)
    }

    /// Whether it reaches from the first unit to the end of some segment.
    pub fn ends_segment(&self, layout: &Layout) -> bool {
        let mut segments = self.segments.iter().zip(&layout.0);
        self.range.start == 0
            && self.range.end > 0
            && segments.all(|(tally, segment)| tally.units == 0 || tally.units == segment.units)
    }
}
