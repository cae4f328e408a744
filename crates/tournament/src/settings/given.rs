//! What flags, keywords or a builder's methods have said.

use cardlab_engine::InputError;

use super::{Execution, Key, TableSettings, Written};

/// The settings that all studies share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Given {
    pub table: TableSettings,
    pub execution: Execution,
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
        let is_set = self.table.set(key, &Written::new(text))? || self.execution.set(key, text)?;
        assert!(is_set, "`{key}` is a study's own setting");
        Ok(())
    }

    /// The value, unless it is a fault, which is kept.
    pub fn accept<T>(&mut self, key: Key, checked: Result<T, InputError>) -> Option<T> {
        checked.map_err(|error| _ = self.fault.get_or_insert(error.within(key))).ok()
    }

    pub fn check(&self) -> Result<(), InputError> {
        self.fault.clone().map_or(Ok(()), Err)
    }
}
