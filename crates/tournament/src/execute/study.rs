//! A study is a row of numbered units of work, each of which adds to an exact tally.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering;

use super::runner::{self, Crew};
use super::{Tallies, Tally};
use crate::error::Error;
use crate::formats::{Lines, Manifest, Streams};
use crate::monitor::{Monitor, WithinPieces};
use crate::settings::all_threads;
use crate::tables::{GAME, Plan, Workers};

/// More threads than this for each core only get in each other's way, unless they wait for visitors.
const THREADS_A_CORE: usize = 4;

/// What one kind of study does. A unit's yield must depend on nothing but its number.
pub(crate) trait Study: Sync {
    /// How its units are grouped.
    fn segments(&self, manifest: &Manifest) -> Vec<Segment>;

    /// Plays some units of one segment.
    fn play(
        &self,
        plan: &Plan,
        workers: &mut Workers,
        piece: &Piece,
        streams: Streams,
    ) -> Result<Harvest, Error>;

    /// Whether it can be of these tables, if both were read from a file.
    fn fits(&self, _manifest: &Manifest) -> bool {
        true
    }

    /// What its progress is counted in.
    fn noun(&self) -> &'static str {
        "games"
    }

    /// At how many tables each unit is played.
    fn tables_a_unit(&self) -> u64 {
        1
    }

    /// Whether it may end early, at the end of a segment.
    fn is_open_ended(&self) -> bool {
        false
    }

    /// Whether it ends with these tallies, which reach from the start to the end of a segment.
    fn is_settled(&self, _manifest: &Manifest, _tallies: &Tallies) -> bool {
        false
    }
}

/// Units that follow each other and share a tally, such as the blocks of one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub units: u64,
    /// The games, or whatever else progress counts, in one unit.
    pub weight: u64,
    /// The cells of its tally.
    pub cells: usize,
}

/// Some units of one segment, numbered within it.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub segment: usize,
    pub units: Range<u64>,
}

/// What a piece yields.
pub(crate) struct Harvest {
    pub tally: Tally,
    pub lines: Lines,
}

impl From<Tally> for Harvest {
    fn from(tally: Tally) -> Self {
        Self { tally, lines: Lines::default() }
    }
}

/// A study's segments. Ranges here number the units of all of them together.
#[derive(Clone, Debug)]
pub(crate) struct Layout(pub Vec<Segment>);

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

/// A study with its tables.
pub(crate) struct Work<'a> {
    pub study: &'a dyn Study,
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    /// As the user asked.
    pub threads: usize,
}

impl Work<'_> {
    pub fn threads(&self) -> usize {
        let may_wait = self.plan.has_own_code || self.plan.seated_visitors().next().is_some();
        if may_wait { self.threads } else { self.threads.min(THREADS_A_CORE * all_threads()) }
    }

    /// Whether `tallies` end an open-ended study.
    pub fn is_settled(&self, tallies: &Tallies) -> bool {
        self.study.is_open_ended()
            && tallies.ends_segment(self.layout)
            && self.study.is_settled(&self.plan.manifest, tallies)
    }

    /// Plays on from `tallies` to the unit `end`. `sink` gets each piece's lines in order, with the
    /// tallies that include it.
    pub fn advance(
        &self,
        tallies: &mut Tallies,
        end: u64,
        streams: Streams,
        monitor: &mut dyn Monitor,
        sink: &mut dyn FnMut(&Tallies, &Lines) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let total = self.layout.weight(tallies.range().start..end);
        let mut done = self.layout.weight(tallies.range());
        monitor.progress(done, total);
        if self.is_settled(tallies) {
            return Ok(());
        }
        let crew = Crew {
            threads: self.threads(),
            least: self.plan.least_blocks(),
            stop: &self.plan.stop,
            play: &|workers, piece| {
                let harvest = self.study.play(self.plan, workers, piece, streams);
                workers.end_piece(self.plan);
                harvest
            },
        };
        let pieces = self.layout.pieces(tallies.range().end..end);
        let game = GAME * self.study.tables_a_unit();
        let under_way = &|| self.plan.under_way.load(Ordering::Relaxed) / game;
        let monitor = &mut WithinPieces { monitor, under_way, done, shown: done, total };
        runner::run(&crew, pieces, monitor, &mut |piece, harvest, monitor| {
            tallies.add(piece.segment, &harvest.tally);
            done += harvest.tally.units * self.layout.0[piece.segment].weight;
            monitor.progress(done, total);
            sink(tallies, &harvest.lines)?;
            Ok(match self.is_settled(tallies) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })
    }
}
