//! A study is a row of numbered units of work, each of which adds to an exact tally.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::layout::{Layout, Piece, Segment};
use super::summary::Summary;
use super::tally::TaskOutput;
use super::threads::ThreadPool;
use super::{Tallies, Tally, threads};
use crate::error::Error;
use crate::formats::{GameRecord, Header, Lines, Manifest, Streams};
use crate::monitor::{Monitor, WithinPieces};
use crate::settings::all_threads;
use crate::tables::{GAME, Plan, Workers};

/// More threads than this for each core only get in each other's way, unless they wait for outside bots.
const THREADS_A_CORE: usize = 4;

/// The work of a study, as numbered units. What a unit yields must depend on nothing but its number,
/// so that threads, resuming and shards change no result.
///
/// Its serialised fields are stored in checkpoints and shards, and must hold all that decides the
/// findings beside the tables.
pub trait Work: ToJson + Send + Sync {
    /// What checkpoints and shards call it.
    fn name(&self) -> &'static str;

    /// How its units are grouped.
    fn segments(&self, manifest: &Manifest) -> Vec<Segment>;

    /// Plays some units of one segment.
    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error>;

    /// What these tallies say. They may cover only some of the units.
    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary>;

    /// What checkpoints and shards store of it.
    fn stored(&self) -> Option<Value> {
        Some(json!({ self.name(): self.to_json() }))
    }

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

    /// What the study's next stage needs to know of these tallies, if another stage follows.
    fn sums(&self, _tallies: &Tallies) -> Option<Vec<i128>> {
        None
    }
}

/// Anything that serde can serialise.
pub trait ToJson {
    /// Its JSON.
    fn to_json(&self) -> Value;
}

impl<T: Serialize> ToJson for T {
    fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("it is plain data")
    }
}

/// The work that a shard has `stored`, if it is a `W`.
pub fn restore<W: Work + DeserializeOwned + 'static>(
    stored: Option<&Value>,
) -> Option<Box<dyn Work>> {
    let (name, fields) = stored?.as_object()?.iter().next()?;
    let work = W::deserialize(fields).ok().filter(|work| work.name() == name)?;
    Some(Box::new(work))
}

/// Some units of one segment, for one thread to play.
pub struct Task<'a> {
    #[doc(hidden)]
    pub plan: &'a Plan,
    #[doc(hidden)]
    pub workers: &'a mut Workers,
    /// The segment and the units.
    pub piece: &'a Piece,
    #[doc(hidden)]
    pub streams: Streams,
}

impl<'a> Task<'a> {
    /// The table of its segment, in a study whose segments are its tables.
    pub fn table(&self) -> &'a Header {
        &self.plan.manifest.tables[self.piece.segment]
    }

    /// Plays the block with this number at that table, and returns the record of each game.
    pub fn play_block(&mut self, block: u64) -> Result<Vec<GameRecord>, Error> {
        let size = self.table().block_size();
        let worker = self.workers.only(self.plan, self.piece.segment);
        let game = |index| Ok(GameRecord::parse(&worker.record(self.plan, index)?)?);
        (block * size..(block + 1) * size).map(game).collect()
    }
}

/// Plays the work of a study at its tables.
pub struct Runner<'a> {
    pub work: &'a dyn Work,
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    /// As the user asked.
    pub threads: usize,
}

impl Runner<'_> {
    pub fn threads(&self) -> usize {
        let may_wait = self.plan.has_own_code || self.plan.seated_outside_bots().next().is_some();
        if may_wait { self.threads } else { self.threads.min(THREADS_A_CORE * all_threads()) }
    }

    /// Whether `tallies` end an open-ended study.
    pub fn is_settled(&self, tallies: &Tallies) -> bool {
        self.work.is_open_ended()
            && tallies.ends_segment(self.layout)
            && self.work.is_settled(&self.plan.manifest, tallies)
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
        let pool = ThreadPool {
            threads: self.threads(),
            least: self.plan.least_blocks(),
            stop: &self.plan.stop,
            play: &|workers, piece| {
                let output = self.work.play(Task { plan: self.plan, workers, piece, streams });
                workers.end_piece(self.plan);
                let TaskOutput { tally, lines } = output?;
                Ok(TaskOutput {
                    tally: Tally { units: piece.units.end - piece.units.start, ..tally },
                    lines,
                })
            },
        };
        let pieces = self.layout.pieces(tallies.range().end..end);
        let game = GAME * self.work.tables_a_unit();
        let under_way = &|| self.plan.under_way.load(Ordering::Relaxed) / game;
        let monitor = &mut WithinPieces { monitor, under_way, done, shown: done, total };
        threads::run(&pool, pieces, monitor, &mut |piece, output, monitor| {
            tallies.add(piece.segment, &output.tally);
            done += output.tally.units * self.layout.0[piece.segment].weight;
            monitor.progress(done, total);
            sink(tallies, &output.lines)?;
            Ok(match self.is_settled(tallies) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })
    }
}
