//! The worlds that agree with a view.

pub(super) mod inference;
pub(super) mod redeal;
pub(super) mod sampler;
