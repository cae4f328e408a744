//! What outside programs write to standard error.

use std::fs::OpenOptions;
use std::io::{
    Write, {self},
};
use std::path::PathBuf;

/// A file that gains the programs' lines, each behind its bot's name and its process's number.
#[derive(Clone, Debug)]
pub struct ErrorLog(pub PathBuf);

impl ErrorLog {
    /// Adds `lines` in one write, so that those of other processes stay whole. The file is opened
    /// each time, as a run has few open files to spare.
    pub fn append(&self, source: &str, lines: &[u8]) -> io::Result<()> {
        let mut text = Vec::new();
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            write!(text, "{source}: ")?;
            text.extend(line.strip_suffix(b"\n").unwrap_or(line));
            text.push(b'\n');
        }
        OpenOptions::new().append(true).create(true).open(&self.0)?.write_all(&text)
    }
}
