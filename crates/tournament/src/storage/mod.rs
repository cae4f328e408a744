//! Files on disk: where they are, and reading and writing them without loss.

mod input;
mod named_file;
mod output;
mod paths;
mod provenance;
pub mod sealed;

pub use input::{read_bytes, read_text};
pub use named_file::NamedFile;
pub use output::{Mark, Output, write_whole};
pub use paths::{
    beside, destination, expand_home, in_folder, is_standard_output, keep_apart, refuse_link,
};
pub use provenance::{Content, refuse_foreign};
