//! What flags, keywords, an experiment file or a builder's methods have said of one study.

use std::path::{Path, PathBuf};

use cardlab_engine::InputError;

use super::outline::Outline;
use super::setting::{Setting, Values, find_setting};
use super::written::Written;

/// The settings of one study, as they were given.
#[derive(Clone, Debug)]
pub struct Given {
    /// The settings that the study takes.
    pub declared: Vec<Setting>,
    /// The values of those that were given.
    pub values: Values,
    /// The tables and sweeps, if the study can have several tables.
    pub outline: Option<Outline>,
    /// The experiment file, or the records to analyse.
    pub file: Option<PathBuf>,
    /// Whether a run counts its metrics even without a file for them.
    pub keeps_metrics: bool,
    /// A builder's first bad value, which is reported when the study is played.
    pub(crate) fault: Option<InputError>,
}

impl Given {
    /// Sets what the flag `key` sets.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        self.values.set(find_setting(&self.declared, key)?, vec![Written::new(text)])
    }

    /// Sets `key` for a builder, which reports a bad value only when it is played.
    pub fn give(&mut self, key: &str, value: impl ToString) {
        let fault = self.set(key, &value.to_string()).err();
        self.fault = self.fault.take().or(fault);
    }

    /// Sets a list for a builder.
    pub fn give_list(&mut self, key: &str, entries: impl IntoIterator<Item = impl AsRef<str>>) {
        let entries = entries.into_iter().map(|entry| entry.as_ref().to_owned());
        self.give(key, Vec::from_iter(entries).join(","));
    }

    /// Sets a path for a builder.
    pub fn give_path(&mut self, key: &str, path: &Path) {
        let fault = || InputError::new(format!("{key}: {} is not UTF-8", path.display()));
        match path.to_str() {
            Some(text) => self.give(key, text),
            None => _ = self.fault.get_or_insert_with(fault),
        }
    }

    /// Has a run count its metrics, with or without a file.
    pub fn keep_metrics(&mut self) -> Result<(), InputError> {
        find_setting(&self.declared, "metrics")?;
        self.keeps_metrics = true;
        Ok(())
    }

    /// Gives a run a table for each of the `values` of a setting or a placeholder.
    pub fn sweep(&mut self, key: &str, values: Vec<String>) -> Result<(), InputError> {
        let fault = || InputError::new("only a run or a league has sweeps");
        self.outline.as_mut().ok_or_else(fault)?.sweep(key, values)
    }
}
