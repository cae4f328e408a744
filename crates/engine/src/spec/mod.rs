//! Specs such as `mc:samples=200`: their grammar, their numbers, and what they are checked against.

mod grammar;
mod number;
mod param;
mod settings;

pub use grammar::{
    LabelledSpec, Spec, is_rules_file, join_choices, normal_key, split_choices, split_list,
};
pub use number::{NumberError, real_number, whole_number};
pub use param::{Param, Span};
pub use settings::{ChangedOptions, Declaration, Settings, undeclared};
