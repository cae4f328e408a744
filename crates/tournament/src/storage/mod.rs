//! Files on disk: where they are, and reading and writing them without loss.

mod input;
mod named_file;
mod output;
mod paths;
mod provenance;
pub(crate) mod sealed;

pub(crate) use input::read_bytes;
pub use input::read_text;
pub(crate) use named_file::NamedFile;
pub(crate) use output::Mark;
pub use output::{Output, write_whole};
pub(crate) use paths::{beside, destination, expand_home, in_folder, refuse_link};
pub use paths::{is_standard_output, keep_apart};
pub(crate) use provenance::{Content, refuse_foreign};
