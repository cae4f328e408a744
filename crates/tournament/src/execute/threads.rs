//! Plays pieces of work on all threads, and hands back what they yield in order.
//!
//! A thread claims a piece of about 20 ms, and shares nothing while it plays it. Nobody waits for a
//! slow piece unless the pieces behind it would fill the memory.

use cardlab_engine::catch_faults;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, Sender, {self},
};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Piece, Tally, TaskOutput};
use crate::error::Error;
use crate::monitor::Monitor;
use crate::tables::Workers;

const PIECE_TIME: Duration = Duration::from_millis(20);
const PIECE_BYTES: usize = 256 << 10;
/// How many pieces for each thread may be ahead of the oldest unfinished one.
const LEAD: u64 = 4096;
const LEAD_WITH_LINES: u64 = 12;
/// How often the monitor is asked whether to stop, at least.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

type Play<'a> = dyn Fn(&mut Workers, &Piece) -> Result<TaskOutput, Error> + Sync + 'a;
type Sink<'a> =
    dyn FnMut(&Piece, TaskOutput, &mut dyn Monitor) -> Result<ControlFlow<()>, Error> + 'a;

/// Who does the work.
pub(super) struct ThreadPool<'a> {
    pub threads: usize,
    /// The fewest units of a piece.
    pub least: u64,
    /// Tells the players to give up.
    pub stop: &'a AtomicBool,
    pub play: &'a Play<'a>,
}

pub fn too_many_threads(threads: usize, error: &std::io::Error) -> Error {
    Error::Failed(format!("cannot start {threads} threads: {error}"))
}

struct Queue {
    /// What is left, last first.
    pieces: Vec<Piece>,
    claimed: u64,
    consumed: u64,
}

/// How much one thread claims, by its last piece.
struct ClaimSize {
    segment: Option<usize>,
    units: u64,
    lead: u64,
}

struct Played {
    number: u64,
    piece: Piece,
    output: Result<TaskOutput, Error>,
}

struct Shared<'a> {
    pool: &'a ThreadPool<'a>,
    queue: Mutex<Queue>,
    room: Condvar,
}

impl Shared<'_> {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn halt(&self) {
        let _queue = self.lock();
        self.pool.stop.store(true, Ordering::Relaxed);
        self.room.notify_all();
    }

    /// The next piece and its number. Of a segment that is new to the thread it has the fewest units.
    fn claim(&self, claim_size: &ClaimSize) -> Option<(u64, Piece)> {
        let lead = claim_size.lead * self.pool.threads as u64;
        let is_stopped = || self.pool.stop.load(Ordering::Relaxed);
        let is_full = |queue: &mut Queue| queue.claimed - queue.consumed >= lead && !is_stopped();
        let mut queue =
            self.room.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let rest = queue.pieces.last_mut().filter(|_| !is_stopped())?;
        let size = if claim_size.segment == Some(rest.segment) { claim_size.units } else { 1 };
        let size = size.max(self.pool.least);
        let end = rest.units.end.min(rest.units.start + size);
        let piece = Piece { segment: rest.segment, units: rest.units.start..end };
        rest.units.start = end;
        queue.pieces.pop_if(|rest| rest.units.is_empty());
        queue.claimed += 1;
        Some((queue.claimed - 1, piece))
    }

    fn work(&self, played: &Sender<Played>) {
        let _guard = HaltOnPanic(self);
        let mut workers = Workers::default();
        let mut claim_size = ClaimSize { segment: None, units: 1, lead: LEAD };
        while let Some((number, piece)) = self.claim(&claim_size) {
            let start = Instant::now();
            let output = catch_faults(|| (self.pool.play)(&mut workers, &piece))
                .unwrap_or_else(|fault| Err(fault.into()));
            let mut growth = PIECE_TIME.div_duration_f64(start.elapsed()).min(8.0);
            let size = |output: &TaskOutput| output.lines.records.len() + output.lines.rows.len();
            if let Ok(bytes @ 1..) = output.as_ref().map(size) {
                growth = growth.min(PIECE_BYTES as f64 / bytes as f64);
                claim_size.lead = LEAD_WITH_LINES;
            }
            claim_size.segment = Some(piece.segment);
            claim_size.units =
                (((piece.units.end - piece.units.start) as f64 * growth) as u64).max(1);
            let has_failed = output.is_err();
            if played.send(Played { number, piece, output }).is_err() || has_failed {
                return;
            }
        }
    }

    fn collect(
        &self,
        played: &Receiver<Played>,
        monitor: &mut dyn Monitor,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let mut waiting = BTreeMap::new();
        let mut next = 0;
        while !monitor.is_interrupted() {
            match played.recv_timeout(POLL_INTERVAL) {
                Ok(Played { number, piece, output }) => {
                    _ = waiting.insert(number, (piece, output?))
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            while let Some((piece, output)) = waiting.remove(&next) {
                if sink(&piece, output, monitor)?.is_break() {
                    return Ok(());
                }
                next += 1;
                self.lock().consumed = next;
                // There is room for one more piece.
                self.room.notify_one();
            }
        }
        Err(Error::Interrupted)
    }
}

/// Stops all threads if this one unwinds, as its piece would never come.
struct HaltOnPanic<'a>(&'a Shared<'a>);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.halt();
        }
    }
}

/// Plays `pieces` in smaller ones, and gives each of those to `sink` in order.
pub(super) fn run(
    pool: &ThreadPool<'_>,
    mut pieces: Vec<Piece>,
    monitor: &mut dyn Monitor,
    sink: &mut Sink<'_>,
) -> Result<(), Error> {
    pieces.reverse();
    pool.stop.store(false, Ordering::Relaxed);
    let queue = Mutex::new(Queue { pieces, claimed: 0, consumed: 0 });
    let shared = &Shared { pool, queue, room: Condvar::new() };
    let (sender, played) = mpsc::channel();
    thread::scope(|scope| {
        let _guard = HaltOnPanic(shared);
        let spawn = |sender| {
            let work = move || {
                shared.work(&sender);
                // Another thread may be waiting for room, though no work is left.
                shared.room.notify_one();
            };
            thread::Builder::new().spawn_scoped(scope, work).map(drop)
        };
        let started = vec![sender; pool.threads].into_iter().try_for_each(spawn);
        let ending = match started {
            Ok(()) => shared.collect(&played, monitor, sink),
            Err(error) => Err(too_many_threads(pool.threads, &error)),
        };
        shared.halt();
        // Only the monitor can stop a bot of the host language that never returns.
        while !matches!(played.recv_timeout(POLL_INTERVAL), Err(RecvTimeoutError::Disconnected)) {
            monitor.is_interrupted();
        }
        ending
    })
}

/// Does some `work` on another thread, so that `monitor` can stop it.
pub fn alone<T: Send>(
    stop: &AtomicBool,
    monitor: &mut dyn Monitor,
    work: impl Fn(&mut Workers) -> Result<T, Error> + Sync,
) -> Result<T, Error> {
    let (sender, done) = mpsc::channel();
    let play = &|workers: &mut Workers, _: &Piece| {
        sender.send(work(workers)?).ok();
        Ok(Tally::default().into())
    };
    let pieces = vec![Piece { segment: 0, units: 0..1 }];
    let pool = ThreadPool { threads: 1, least: 1, stop, play };
    run(&pool, pieces, monitor, &mut |_, _, _| Ok(ControlFlow::Continue(())))?;
    done.try_recv().map_err(|_| Error::Interrupted)
}
