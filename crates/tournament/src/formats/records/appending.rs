//! A file of records that grows by one game at a time, as a person plays.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use cardlab_engine::InputError;
use serde_json::{Map, Value};

use super::RecordFile;
use super::game::{Address, parse};
use crate::error::{Error, refusal, writing};
use crate::storage::{Output, destination, write_whole};

/// Where a game will be added.
pub struct RecordLog {
    path: PathBuf,
    /// `None` for a pipe or a device.
    file: Option<PathBuf>,
}

/// The number after that of the last game at the first table.
fn next_index(file: &Path) -> Result<u64, Error> {
    let mut records = RecordFile::open(file)?;
    let mut next = 0;
    while records.advance().map_err(|error| records.here(error))? {
        let Address { table, index } =
            Address::of(records.text()).map_err(|error| records.here(error))?;
        if table == 1 {
            next = next.max(index.saturating_add(1));
        }
    }
    Ok(next)
}

impl RecordLog {
    /// Makes sure that `path` can be written, and that it is new or holds records.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let file = destination(path)?;
        if let Some(file) = &file {
            Output::claim(path)?;
            let fault =
                |error| refusal(format!("no game can be added to {}: {error}", path.display()));
            file.exists().then(|| next_index(file)).transpose().map_err(fault)?;
        }
        Ok(Self { path: path.to_owned(), file })
    }

    /// Adds the record in `line` under the next free number, which it returns.
    pub fn add(&self, line: &[u8], is_unfinished: bool) -> Result<u64, Error> {
        let numbered = |index: u64| {
            let mut record: Map<String, Value> = parse(line)?;
            record.insert("index".to_owned(), index.into());
            record.extend(is_unfinished.then(|| ("unfinished".to_owned(), true.into())));
            Ok::<_, InputError>(format!("{}\n", Value::Object(record)))
        };
        let Some(path) = &self.file else {
            return write_whole(&self.path, numbered(0)?.as_bytes()).map(|()| 0);
        };
        let fault = |error| writing(&self.path, &error);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(fault)?;
        // Another game may end at the same time. Some network file systems have no locks.
        file.lock().ok();
        // The game is worth keeping even if the file was damaged meanwhile.
        let index = next_index(path).unwrap_or(0);
        let mut last = [b'\n'];
        file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).ok();
        let text = if last == [b'\n'] { "" } else { "\n" }.to_owned() + &numbered(index)?;
        file.write_all(text.as_bytes()).and_then(|()| file.sync_data()).map_err(fault)?;
        Ok(index)
    }
}
