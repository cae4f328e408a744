//! Plays ranges of blocks on all threads, and hands back what they yield in block order.
//!
//! A thread claims a piece of about 20 ms, and shares nothing while it plays it. Nobody waits for a
//! slow piece unless the pieces behind it would fill the memory.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Error;

const PIECE_TIME: Duration = Duration::from_millis(20);
const PIECE_BYTES: usize = 256 << 10;
/// How many pieces for each thread may be ahead of the oldest unfinished one.
const LEAD: u64 = 4096;
const LEAD_WITH_STREAMS: u64 = 12;

/// Watches a run from the thread that started it.
pub trait Monitor {
    /// Something that the user should know.
    fn note(&mut self, _note: &str) {}

    /// `done` of `total` units of work, usually games, are finished.
    fn progress(&mut self, _done: u64, _total: u64) {}

    /// Whether to stop. It is asked many times a second.
    fn is_interrupted(&mut self) -> bool {
        false
    }
}

/// A monitor that does nothing.
pub struct Quiet;

impl Monitor for Quiet {}

/// Some blocks of one table.
pub(crate) type Piece = (usize, Range<u64>);

pub(crate) trait Job: Sync {
    /// What a thread keeps between pieces, such as its bots.
    type Worker: Default;
    type Yield: Send;

    fn play(&self, worker: &mut Self::Worker, piece: Piece) -> Result<Self::Yield, Error>;

    /// The size of a yield, if the job streams data.
    fn bytes(&self, _yielded: &Self::Yield) -> Option<usize> {
        None
    }
}

pub(crate) fn all_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Failed(format!("cannot start {threads} threads: {error}")))
}

struct Queue {
    /// What is left, last first.
    segments: Vec<Piece>,
    claimed: u64,
    consumed: u64,
}

struct Shared<'a> {
    queue: Mutex<Queue>,
    room: Condvar,
    stop: &'a AtomicBool,
}

impl Shared<'_> {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn halt(&self) {
        let _queue = self.lock();
        self.stop.store(true, Ordering::Relaxed);
        self.room.notify_all();
    }

    /// The next piece and its number. It has `size` blocks if it is of `table`, else one.
    fn claim(&self, table: usize, size: u64, lead: u64) -> Option<(u64, Piece)> {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let is_full = |queue: &mut Queue| queue.claimed - queue.consumed >= lead && !is_stopped();
        let mut queue =
            self.room.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let (next_table, blocks) = queue.segments.last_mut().filter(|_| !is_stopped())?;
        let end = blocks.end.min(blocks.start + if *next_table == table { size } else { 1 });
        let piece = (*next_table, std::mem::replace(&mut blocks.start, end)..end);
        queue.segments.pop_if(|(_, blocks)| blocks.is_empty());
        queue.claimed += 1;
        Some((queue.claimed - 1, piece))
    }
}

/// Stops all threads if this one unwinds, as its piece would never come.
struct HaltOnPanic<'a>(&'a Shared<'a>);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.halt();
        }
    }
}

type Played<J> = (u64, Piece, Result<<J as Job>::Yield, Error>);

fn work<J: Job>(job: &J, shared: &Shared<'_>, threads: u64, played: &Sender<Played<J>>) {
    let (_guard, mut worker) = (HaltOnPanic(shared), J::Worker::default());
    let (mut table, mut size, mut lead) = (usize::MAX, 1, LEAD);
    while let Some((number, piece)) = shared.claim(table, size, lead * threads) {
        let start = Instant::now();
        let yielded = job.play(&mut worker, piece.clone());
        let mut growth = PIECE_TIME.div_duration_f64(start.elapsed()).min(8.0);
        if let Some(bytes) = yielded.as_ref().ok().and_then(|yielded| job.bytes(yielded)) {
            (growth, lead) = (growth.min(PIECE_BYTES as f64 / bytes as f64), LEAD_WITH_STREAMS);
        }
        (table, size) = (piece.0, (((piece.1.end - piece.1.start) as f64 * growth) as u64).max(1));
        let has_failed = yielded.is_err();
        if played.send((number, piece, yielded)).is_err() || has_failed {
            return;
        }
    }
}

/// Plays `segments`, and gives each piece to `sink` in order. No piece spans two segments.
pub(crate) fn run<J: Job>(
    job: &J,
    mut segments: Vec<Piece>,
    (threads, stop): (usize, &AtomicBool),
    monitor: &mut dyn Monitor,
    mut sink: impl FnMut(Piece, J::Yield, &mut dyn Monitor) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    segments.reverse();
    stop.store(false, Ordering::Relaxed);
    let shared = Shared {
        queue: Mutex::new(Queue { segments, claimed: 0, consumed: 0 }),
        room: Condvar::new(),
        stop,
    };
    let (sender, receiver) = mpsc::channel::<Played<J>>();
    thread_pool(threads)?.in_place_scope(|scope| {
        let (_guard, shared) = (HaltOnPanic(&shared), &shared);
        for sender in vec![sender; threads] {
            scope.spawn(move |_| work(job, shared, threads as u64, &sender));
        }
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        let mut collect = || loop {
            if monitor.is_interrupted() {
                return Err(Error::Interrupted);
            }
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok((number, piece, yielded)) => drop(waiting.insert(number, (piece, yielded?))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            while let Some((piece, yielded)) = waiting.remove(&next) {
                if sink(piece, yielded, monitor)?.is_break() {
                    return Ok(());
                }
                next += 1;
                shared.lock().consumed = next;
                shared.room.notify_all();
            }
        };
        let ending = collect();
        shared.halt();
        ending
    })
}
