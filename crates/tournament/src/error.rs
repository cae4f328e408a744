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

/// Bad input, with this message.
pub fn refusal(message: impl Into<String>) -> Error {
    Error::Input(InputError::new(message))
}

/// A write to `path` has failed.
pub fn writing(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Error::ClosedPipe,
        _ if path == Path::new("-") => {
            Error::Failed(format!("cannot write to standard output: {error}"))
        }
        _ => Error::Failed(format!("cannot write {}: {error}", path.display())),
    }
}

pub fn reading(path: &Path, error: &io::Error) -> Error {
    refusal(format!("cannot read {}: {error}", path.display()))
}
