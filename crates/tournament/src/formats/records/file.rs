//! A file of records of any size: reading it through, and finding one game in it.

use std::fs::File;
use std::io::{
    BufRead, BufReader, Read, Seek, SeekFrom, {self},
};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_engine::InputError;
use encoding_rs::{Encoding, UTF_8};
use serde::de::DeserializeOwned;

use super::game::{Address, GameRecord, narrate, rules_of};
use crate::catalogue::{Registry, Rules};
use crate::error::{Error, reading, refusal};
use crate::monitor::{Monitor, Quiet};
use crate::storage::expand_home;

/// The longest line, in MiB. The longest game that the options allow takes about 25.
const MAX_LINE_MIB: u64 = 64;
const BOM: &[u8] = "\u{feff}".as_bytes();
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// A file of records, read one line at a time. As an iterator it ends after its first error.
pub struct RecordFile {
    pub(super) path: PathBuf,
    reader: BufReader<File>,
    /// Zero for a pipe.
    size: u64,
    line: Vec<u8>,
    line_number: u64,
    offset: u64,
    has_failed: bool,
}

fn unreadable(error: io::Error) -> InputError {
    InputError::new(error.to_string())
}

impl RecordFile {
    /// Opens the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let fault = |error| reading(path, &error);
        let file = File::open(expand_home(path)).map_err(fault)?;
        let size = file.metadata().map_err(fault)?.len();
        let mut reader = BufReader::new(file);
        let start = reader.fill_buf().map_err(fault)?;
        if Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8) {
            return Err(refusal(format!("{} is in UTF-16; save it as UTF-8", path.display())));
        } else if start.starts_with(&GZIP) {
            return Err(refusal(format!("{} is compressed; unpack it first", path.display())));
        }
        Ok(Self {
            path: path.to_owned(),
            reader,
            size,
            line: Vec::new(),
            line_number: 0,
            offset: 0,
            has_failed: false,
        })
    }

    /// The game with the number `index` at the table with the number `table`. In a file that is in
    /// order it is found by bisection.
    pub fn game(mut self, table: u64, index: u64) -> Result<GameRecord, Error> {
        search(&mut self, Some(table), Some(index), &mut Quiet)
    }

    /// Reads the next line that is not blank, and says whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool, InputError> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let mut limited = self.reader.by_ref().take((MAX_LINE_MIB << 20) + 1);
            let length = limited.read_until(b'\n', &mut self.line).map_err(unreadable)? as u64;
            self.offset += length;
            if length > MAX_LINE_MIB << 20 {
                return Err(InputError::new(format!(
                    "the line is longer than the limit of {MAX_LINE_MIB} MiB"
                )));
            } else if length == 0 || !self.text().is_empty() {
                return Ok(length > 0);
            }
        }
    }

    /// Files that were joined can have a byte-order mark on any line.
    pub(super) fn text(&self) -> &[u8] {
        self.line.strip_prefix(BOM).unwrap_or(&self.line).trim_ascii()
    }

    pub(super) fn here(&self, error: InputError) -> InputError {
        error.within(format!("{}, line {}", self.path.display(), self.line_number))
    }

    /// Tells `monitor` how far the file is read, and ends if that says so.
    pub(super) fn report(&self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        monitor.progress(self.offset, self.size.max(self.offset));
        if monitor.is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The JSON at its start, which may be spread over lines.
    pub(super) fn first<T: DeserializeOwned>(&mut self) -> Result<T, InputError> {
        if self.reader.fill_buf().map_err(unreadable)?.starts_with(BOM) {
            self.reader.consume(BOM.len());
        }
        let limited = self.reader.by_ref().take(MAX_LINE_MIB << 20);
        let cause = match serde_json::Deserializer::from_reader(limited).into_iter().next() {
            Some(Ok(first)) => return Ok(first),
            Some(Err(error)) if error.is_eof() => {
                format!("it is cut off, or longer than the limit of {MAX_LINE_MIB} MiB")
            }
            Some(Err(error)) => format!("it is no game record: {error}"),
            None => "it holds no record".to_owned(),
        };
        Err(InputError::new(cause).within(self.path.display()))
    }

    fn seek(&mut self, offset: u64) -> Result<(), InputError> {
        self.offset = offset;
        self.line_number = 0;
        self.reader.seek(SeekFrom::Start(offset)).map(drop).map_err(unreadable)
    }

    /// Goes to the `wanted` line, and says whether there is one.
    fn bisect(&mut self, wanted: Address) -> Result<bool, InputError> {
        // The wanted line starts at or after `low`, which starts a line, and before `high`.
        let mut low = 0;
        let mut high = self.size;
        while low < high {
            let middle = low + (high - low) / 2;
            self.seek(middle.saturating_sub(1))?;
            if middle > 0 {
                let rest = self.reader.by_ref().take(MAX_LINE_MIB << 20).skip_until(b'\n');
                self.offset += rest.map_err(unreadable)? as u64;
            }
            // A cut-off last line counts as past the end.
            match self.advance()?.then(|| Address::of(self.text()).ok()).flatten() {
                Some(found) if found == wanted => return Ok(true),
                Some(found) if found < wanted => low = self.offset,
                _ => high = middle,
            }
        }
        Ok(false)
    }
}

impl Iterator for RecordFile {
    type Item = Result<GameRecord, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let record = match self.advance() {
            Ok(false) => return None,
            read => read.and_then(|_| GameRecord::parse(self.text())),
        };
        self.has_failed = record.is_err();
        Some(record.map_err(|error| self.here(error)))
    }
}

/// The game with this number at this table. Without either, the first that fits.
pub fn search(
    file: &mut RecordFile,
    table: Option<u64>,
    index: Option<u64>,
    monitor: &mut dyn Monitor,
) -> Result<GameRecord, Error> {
    search_as(file, table, index, monitor, GameRecord::parse)
}

pub(super) fn search_as<T>(
    file: &mut RecordFile,
    table: Option<u64>,
    index: Option<u64>,
    monitor: &mut dyn Monitor,
    parse: fn(&[u8]) -> Result<T, InputError>,
) -> Result<T, Error> {
    if let Some(index) = index.filter(|_| file.size > 0) {
        if file.bisect(Address { table: table.unwrap_or(1), index }) == Ok(true)
            && let Ok(record) = parse(file.text())
        {
            return Ok(record);
        }
        // A file that was filtered or joined may be in any order.
        file.seek(0)?;
    }
    while file.advance().map_err(|error| file.here(error))? {
        let found = Address::of(file.text()).map_err(|error| file.here(error))?;
        if table.is_none_or(|table| table == found.table)
            && index.is_none_or(|index| index == found.index)
        {
            return Ok(parse(file.text()).map_err(|error| file.here(error))?);
        } else if monitor.is_interrupted() {
            return Err(Error::Interrupted);
        }
    }
    let index = index.map_or(String::new(), |index| format!(" {index}"));
    let table = table.map_or(String::new(), |table| format!(" of table {table}"));
    Err(refusal(format!("{} has no game{index}{table}", file.path.display())))
}

/// Checks every record against the rules, and returns how many there are.
pub fn check_all(
    mut file: RecordFile,
    registry: &Registry,
    monitor: &mut dyn Monitor,
) -> Result<u64, Error> {
    let failed = |error: InputError| Error::Failed(error.to_string());
    let mut known: Option<(String, Arc<dyn Rules>)> = None;
    let mut count = 0;
    while let Some(record) = file.next() {
        let record = record.map_err(failed)?;
        let blame = |error| failed(file.here(error));
        known.take_if(|(game, rules)| *game != record.game || rules.players() != record.bots.len());
        let (_, rules) = match &mut known {
            Some(known) => known,
            none => none.insert((record.game.clone(), rules_of(&record, registry).map_err(blame)?)),
        };
        narrate(&record, rules.as_ref(), None).map_err(blame)?;
        count += 1;
        file.report(monitor)?;
    }
    if count == 0 {
        return Err(Error::Failed(format!("{} holds no record", file.path.display())));
    }
    Ok(count)
}
