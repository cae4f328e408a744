//! What a study is to the runner, and how one is started.

mod job;
mod kind;
mod merge;
mod probe;
mod request;
mod single;
mod unfinished;

pub use job::{Job, Preparation, Procedure};
pub use kind::{Declared, Input, Study, StudyKind, Usage, play};
pub use merge::merge;
pub use request::Request;
pub use single::{PERSON, person};
pub use unfinished::{Completion, Unfinished};
