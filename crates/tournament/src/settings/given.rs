//! What flags, keywords or a builder's methods have said.

use std::path::PathBuf;

use cardlab_engine::InputError;

use super::{Execution, Key, TableSettings, Written, title};

/// The settings that all studies share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Given {
    pub table: TableSettings,
    pub execution: Execution,
    pub title: String,
    /// The experiment file that was read first, and its part of the execution.
    pub file: Option<PathBuf>,
    file_execution: Execution,
    /// A builder's first bad value, which is reported when the study is played.
    fault: Option<InputError>,
}

impl Given {
    /// Those of a builder's `new`.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut given = Self::default();
        given.table.game = Some(Written::new(game));
        given.table.bots = given.entries(Key::Bots, bots);
        given
    }

    /// The entries of a builder's list of bots, unless they are a fault.
    pub fn entries(
        &mut self,
        key: Key,
        bots: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Option<Vec<Written>> {
        let bots: Vec<String> = bots.into_iter().map(|bot| bot.as_ref().to_owned()).collect();
        self.accept(key, Written::new(bots.join(",")).entries())
    }

    /// Sets a key of a table or of the execution from its text.
    pub fn set(&mut self, key: Key, text: &str) -> Result<(), InputError> {
        self.set_written(key, &Written::new(text))
    }

    /// As [`set`](Self::set), for the title too, with a value that may stand in a file.
    pub fn set_written(&mut self, key: Key, written: &Written) -> Result<(), InputError> {
        if key == Key::Title {
            self.title = written.read(key, title)?;
        } else if !self.table.set(key, written)? {
            let is_set = self.execution.set(key, &written.value);
            assert!(is_set.map_err(|error| written.blame(error))?, "`{key}` is a study's own");
        }
        Ok(())
    }

    /// Notes that all settings so far came from `file`, so that later ones override them.
    pub fn end_file(&mut self, file: PathBuf) {
        self.file = Some(file);
        self.file_execution = std::mem::take(&mut self.execution);
    }

    /// The execution, with the file's where nothing else is given.
    pub fn whole_execution(&self) -> Execution {
        self.execution.or(&self.file_execution)
    }

    /// The value, unless it is a fault, which is kept.
    pub fn accept<T>(&mut self, key: Key, checked: Result<T, InputError>) -> Option<T> {
        checked.map_err(|error| _ = self.fault.get_or_insert(error.within(key))).ok()
    }

    pub fn check(&self) -> Result<(), InputError> {
        self.fault.clone().map_or(Ok(()), Err)
    }
}
