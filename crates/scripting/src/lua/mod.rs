//! The interpreter, and the functions that a script can call.

mod arguments;
mod bytecode;
#[allow(unsafe_code)]
mod ffi;
mod functions;
mod machine;
mod metering;
mod operation;
mod pool;
mod traces;
mod value;

pub use machine::{Failure, load};
pub use pool::with_machine;
pub use value::Value;
