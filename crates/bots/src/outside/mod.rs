//! Players that are not Rust code: programs, objects of another language, and people.

mod channel;
mod error_log;
mod person;
#[cfg(unix)]
mod program;
mod protocol;
mod protocol_bot;

pub use channel::Channel;
pub use error_log::ErrorLog;
pub use person::{Person, Prompt, seat_person};
pub use protocol_bot::{Launch, ProtocolBot};
