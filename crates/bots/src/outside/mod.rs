//! Players that are not Rust code: programs, objects of another language, and people.

mod channel;
mod error_log;
mod guest;
mod person;
#[cfg(unix)]
mod program;
mod protocol;

pub use channel::Channel;
pub use error_log::ErrorLog;
pub use guest::{Guest, Launch};
pub use person::{Person, Prompt, seat_person};
