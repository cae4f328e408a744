//! Files on disk: where they are, and reading and writing them without loss.

mod output;
mod paths;
pub(crate) mod sealed;
mod text;

pub(crate) use output::Mark;
pub use output::{Output, write_whole};
pub(crate) use paths::{beside, destination, expand_home, refuse_link};
pub use paths::{is_standard_output, keep_apart};
pub use text::read_text;
