//! How the numbered units of a study are grouped.

use std::ops::Range;

use crate::formats::Header;

/// Units that follow each other and share a tally, such as the blocks of one table.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub units: u64,
    /// The games, or whatever else progress counts, in one unit.
    pub weight: u64,
    /// The cells of its tally.
    pub cells: usize,
}

/// Some units of one segment, numbered within it.
#[derive(Clone, Debug)]
pub struct Piece {
    pub segment: usize,
    pub units: Range<u64>,
}

/// A study's segments. Ranges here number the units of all of them together.
#[derive(Clone, Debug)]
pub struct Layout(pub Vec<Segment>);

impl Layout {
    pub fn units(&self) -> u64 {
        self.0.iter().map(|segment| segment.units).sum()
    }

    /// Each segment's part of `range`, where it has one.
    pub fn pieces(&self, range: Range<u64>) -> Vec<Piece> {
        let mut start = 0;
        let pieces = self.0.iter().enumerate().map(|(index, segment)| {
            let own = |unit: u64| unit.saturating_sub(start).min(segment.units);
            let units = own(range.start)..own(range.end);
            start += segment.units;
            Piece { segment: index, units }
        });
        pieces.filter(|piece| !piece.units.is_empty()).collect()
    }

    pub fn weight(&self, range: Range<u64>) -> u64 {
        let weigh =
            |piece: &Piece| (piece.units.end - piece.units.start) * self.0[piece.segment].weight;
        self.pieces(range).iter().map(weigh).sum()
    }
}

impl Segment {
    /// All blocks of `table`, with a tally of so many `cells`.
    pub fn of_table(table: &Header, cells: usize) -> Self {
        Self { units: table.blocks, weight: table.block_size(), cells }
    }
}
