//! Ctrl-C, and the other signals that ask a command to stop.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static IS_ABORTABLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Lets Ctrl-C, a scheduler's SIGTERM and a closed terminal stop a command in good order.
pub fn catch_interrupts() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| catch(&wanted()));
}

/// Does `work` that leaves nothing behind, and that never asks whether to stop: a signal during it
/// ends the process at once.
pub fn abortable<T>(work: impl FnOnce() -> T) -> T {
    IS_ABORTABLE.store(true, Ordering::SeqCst);
    if is_interrupted() {
        std::process::exit(130);
    }
    let result = work();
    IS_ABORTABLE.store(false, Ordering::SeqCst);
    result
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// A signal that is ignored, as under `nohup`, stays so. Only Linux tells safe code which those
/// are, so elsewhere SIGHUP is left alone.
fn wanted() -> Vec<c_int> {
    const SIGHUP: c_int = 1;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let Some(ignored) = ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) else {
        return vec![SIGINT, SIGTERM];
    };
    [SIGHUP, SIGINT, SIGTERM]
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0)
        .collect()
}

/// A second signal ends the process soon in any case, for a bot that never returns.
#[cfg(unix)]
fn catch(signals: &[c_int]) {
    let Ok(mut signals) = signal_hook::iterator::Signals::new(signals) else { return };
    std::thread::spawn(move || {
        for _ in signals.forever() {
            let is_second = INTERRUPTED.swap(true, Ordering::SeqCst);
            if IS_ABORTABLE.load(Ordering::SeqCst) {
                std::process::exit(130);
            } else if is_second {
                std::thread::sleep(std::time::Duration::from_secs(2));
                std::process::exit(130);
            }
        }
    });
}

#[cfg(not(unix))]
fn catch(signals: &[c_int]) {
    for &signal in signals {
        signal_hook::flag::register_conditional_shutdown(signal, 130, Arc::clone(&INTERRUPTED))
            .ok();
        signal_hook::flag::register_conditional_shutdown(signal, 130, Arc::clone(&IS_ABORTABLE))
            .ok();
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED)).ok();
    }
}
