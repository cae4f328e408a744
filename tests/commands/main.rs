//! The `cardlab` program, run as its users run it.

mod analyse;
mod bad_input;
mod balance;
mod blending;
mod calibration;
mod coaching;
mod compare;
mod determinism;
mod exact_reply;
mod experiments;
mod faults;
mod faulty_rules;
mod formats;
mod golf;
mod intervals;
mod learning_rules;
mod loaded_games;
mod losses;
mod metrics;
#[cfg(target_os = "linux")]
mod outputs;
mod own_bots;
mod paper;
mod play;
mod playouts;
#[cfg(unix)]
mod programs;
mod rate;
mod readers;
mod released;
mod replay;
mod report;
mod rules_files;
#[cfg(unix)]
mod safety;
#[cfg(target_os = "linux")]
mod signals;
mod statistics;
#[cfg(unix)]
mod studies;
mod support;
#[cfg(unix)]
mod survival;
mod training;
mod tune;
mod warnings;
mod weights;
