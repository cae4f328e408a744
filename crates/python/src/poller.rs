//! Notices Ctrl-C and the end of memory while an environment works without the GIL.

use std::time::{Duration, Instant};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

const INTERVAL: Duration = Duration::from_millis(20);
/// A failed allocation would abort the interpreter. The games take less than this between two polls.
const HEADROOM: usize = 128 << 20;

pub struct Poller {
    last: Instant,
    /// Why the work must stop.
    pub exception: Option<PyErr>,
}

impl Poller {
    pub fn new() -> Self {
        Self { last: Instant::now(), exception: None }
    }

    pub fn must_stop(&mut self) -> bool {
        if self.last.elapsed() < INTERVAL {
            return false;
        }
        self.exception = match has_headroom() {
            true => Python::attach(|py| py.check_signals()).err(),
            false => {
                Some(PyMemoryError::new_err("the games do not fit the memory: lower num_envs"))
            }
        };
        self.last = Instant::now();
        self.exception.is_some()
    }
}

fn has_headroom() -> bool {
    // Linux promises more memory than it has, and ends the process that takes it.
    let status = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let available = status.lines().find_map(|line| line.strip_prefix("MemAvailable:"));
    let kib = available.and_then(|text| text.split_whitespace().next()?.parse::<usize>().ok());
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(HEADROOM).is_ok();
    std::hint::black_box(trial);
    is_granted && kib.is_none_or(|kib| kib >= HEADROOM >> 10)
}
