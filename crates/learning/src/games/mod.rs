//! How each built-in game looks to learners, and its weights. `weights/remake` trains those.

pub mod beaver_gang;
pub mod catching_farmers;
pub mod golf;
