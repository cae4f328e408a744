//! How a command can end badly.

use std::io;
use std::path::Path;

use cardlab_engine::InputError;
use thiserror::Error;

/// Why a run did not finish.
#[derive(Clone, Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings or a file are not valid. No game was played.
    #[error(transparent)]
    Input(#[from] InputError),
    /// Something failed while running, such as a bot or the disk.
    #[error("{0}")]
    Failed(String),
    /// The user stopped it.
    #[error("interrupted")]
    Interrupted,
    /// Whoever read the output has gone.
    #[error("the output was closed")]
    ClosedPipe,
}

impl Error {
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(InputError::new(message))
    }

    #[doc(hidden)]
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ if path == Path::new("-") => {
                Self::Failed(format!("cannot write to standard output: {error}"))
            }
            _ => Self::Failed(format!("cannot write {}: {error}", path.display())),
        }
    }

    #[doc(hidden)]
    pub fn reading(path: &Path, error: &io::Error) -> Self {
        Self::input(format!("cannot read {}: {error}", path.display()))
    }
}
