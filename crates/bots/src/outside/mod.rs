//! Players that are not Rust code: programs, objects of another language, and people.

mod person;
#[cfg(unix)]
mod program;
mod protocol;

pub use person::{Person, Prompt, seat_person};
pub use protocol::{Channel, Guest};
