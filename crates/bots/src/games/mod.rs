//! The built-in bots, in a folder for each game.

pub mod beaver_gang;
pub mod catching_farmers;
pub mod golf;
mod memory;
