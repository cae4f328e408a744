//! Reading game records back: finding one in a large file, and checking all against the rules.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_engine::{InputError, PerSeat};
use serde::Deserialize;
use serde_json::Value;

use crate::rules::Viewer;
use crate::streams::RECORD_FORMAT;
use crate::{Error, Monitor, Registry, Rules};

/// The longest line, in MiB. The longest game that the options allow takes about 25.
const MAX_LINE_MIB: u64 = 64;

/// One game, as a line of a record file holds it.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub struct GameRecord {
    pub game: String,
    pub seed: Option<u64>,
    pub table: Option<u64>,
    pub index: u64,
    pub bots: Vec<String>,
    rounds: Vec<Value>,
    pub scores: Vec<i32>,
}

/// The part of a record that says which it is.
#[derive(Deserialize)]
struct Key {
    format: u64,
    table: Option<u64>,
    index: u64,
}

fn parse<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, InputError> {
    serde_json::from_slice(line).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        InputError::new(if error.is_eof() {
            "the line is cut off".to_owned()
        } else {
            format!("it is no game record: {cause}")
        })
    })
}

fn key(line: &[u8]) -> Result<(u64, u64), InputError> {
    match parse(line)? {
        Key { format: RECORD_FORMAT, table, index } => Ok((table.unwrap_or(1), index)),
        Key { format, .. } => Err(InputError::new(format!(
            "format {format} is not known; this release reads format {RECORD_FORMAT}"
        ))),
    }
}

impl GameRecord {
    /// Reads one line.
    pub fn parse(line: &[u8]) -> Result<Self, InputError> {
        key(line).and_then(|_| parse(line))
    }

    /// The rules that it names.
    pub fn rules(&self, registry: &Registry) -> Result<Arc<dyn Rules>, InputError> {
        registry.rules(&self.game, self.bots.len())
    }

    /// Checks the game against `rules`, and returns each round's scores. A `viewer` is shown each
    /// step, as in [`Rules::replay`].
    pub fn replay(
        &self,
        rules: &dyn Rules,
        viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        let rounds = rules.replay(&self.rounds, viewer)?;
        let totals = PerSeat::from_fn(rules.players(), |seat| {
            rounds.iter().map(|scores| scores[seat]).sum::<i32>()
        });
        if *totals != self.scores {
            return Err(InputError::new(format!(
                "the game's scores are {totals:?}, not {:?}",
                self.scores
            )));
        }
        Ok(rounds)
    }
}

/// A file of records, read one line at a time.
pub struct RecordFile {
    path: PathBuf,
    reader: BufReader<File>,
    /// Zero for a pipe.
    size: u64,
    line: Vec<u8>,
    line_number: u64,
    offset: u64,
}

impl RecordFile {
    /// Opens the file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let fault = |error| Error::reading(path, &error);
        let file = File::open(path).map_err(fault)?;
        let (size, mut reader) = (file.metadata().map_err(fault)?.len(), BufReader::new(file));
        let kind = match reader.fill_buf().map_err(fault)? {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] => {
                "is in UTF-16; save it as UTF-8"
            }
            [0x1f, 0x8b, ..] => "is compressed; unpack it first",
            _ => {
                return Ok(Self {
                    path: path.to_owned(),
                    reader,
                    size,
                    line: Vec::new(),
                    line_number: 0,
                    offset: 0,
                });
            }
        };
        Err(Error::input(format!("{} {kind}", path.display())))
    }

    /// Reads the next line that is not blank, and says whether there was one.
    fn advance(&mut self) -> Result<bool, InputError> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let read = self
                .reader
                .by_ref()
                .take((MAX_LINE_MIB << 20) + 1)
                .read_until(b'\n', &mut self.line);
            let length = read.map_err(|error| InputError::new(error.to_string()))? as u64;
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
    fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    fn here(&self, error: InputError) -> InputError {
        error.within(format!("{}, line {}", self.path.display(), self.line_number))
    }

    fn seek(&mut self, offset: u64) -> Result<(), InputError> {
        (self.offset, self.line_number) = (offset, 0);
        self.reader
            .seek(SeekFrom::Start(offset))
            .map(drop)
            .map_err(|error| InputError::new(error.to_string()))
    }

    /// The game with this number at this table. Without either, the first that fits.
    pub fn find(
        &mut self,
        table: Option<u64>,
        index: Option<u64>,
        monitor: &mut dyn Monitor,
    ) -> Result<GameRecord, Error> {
        if let Some(index) = index.filter(|_| self.size > 0) {
            if let Ok(Some(record)) = self.bisect((table.unwrap_or(1), index)) {
                return Ok(record);
            }
            // A file that was filtered or joined may be in any order.
            self.seek(0)?;
        }
        while self.advance().map_err(|error| self.here(error))? {
            let found = key(self.text()).map_err(|error| self.here(error))?;
            if table.is_none_or(|table| table == found.0)
                && index.is_none_or(|index| index == found.1)
            {
                return Ok(GameRecord::parse(self.text()).map_err(|error| self.here(error))?);
            } else if monitor.is_interrupted() {
                return Err(Error::Interrupted);
            }
        }
        let index = index.map_or(String::new(), |index| format!(" {index}"));
        let table = table.map_or(String::new(), |table| format!(" of table {table}"));
        Err(Error::input(format!("{} has no game{index}{table}", self.path.display())))
    }

    fn bisect(&mut self, wanted: (u64, u64)) -> Result<Option<GameRecord>, InputError> {
        // The wanted line starts at or after `low`, which starts a line, and before `high`.
        let (mut low, mut high) = (0, self.size);
        while low < high {
            let middle = low + (high - low) / 2;
            self.seek(middle.saturating_sub(1))?;
            if middle > 0 {
                let rest = self.reader.by_ref().take(MAX_LINE_MIB << 20).skip_until(b'\n');
                self.offset += rest.map_err(|error| InputError::new(error.to_string()))? as u64;
            }
            // A cut-off last line counts as past the end.
            match self.advance()?.then(|| key(self.text()).ok()).flatten() {
                Some(found) if found == wanted => return GameRecord::parse(self.text()).map(Some),
                Some(found) if found < wanted => low = self.offset,
                _ => high = middle,
            }
        }
        Ok(None)
    }

    /// Checks every record, and returns how many there are.
    pub fn check(&mut self, registry: &Registry, monitor: &mut dyn Monitor) -> Result<u64, Error> {
        let mut known: Option<(String, Arc<dyn Rules>)> = None;
        let mut count = 0;
        loop {
            let mut check_next = || {
                if !self.advance()? {
                    return Ok(false);
                }
                let record = GameRecord::parse(self.text())?;
                known.take_if(|(game, rules)| {
                    *game != record.game || rules.players() != record.bots.len()
                });
                let (_, rules) = match &mut known {
                    Some(known) => known,
                    unknown => unknown.insert((record.game.clone(), record.rules(registry)?)),
                };
                record.replay(rules.as_ref(), None).map(|_| true)
            };
            match check_next().map_err(|error| Error::Failed(self.here(error).to_string()))? {
                true if monitor.is_interrupted() => return Err(Error::Interrupted),
                true => count += 1,
                false if count == 0 => {
                    return Err(Error::Failed(format!("{} holds no record", self.path.display())));
                }
                false => return Ok(count),
            }
            monitor.progress(self.offset, self.size.max(self.offset));
        }
    }
}
