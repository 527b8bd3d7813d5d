//! The pages, drawings and result files of seepwrap.

pub mod folder;
pub mod page;
pub mod sweep;
