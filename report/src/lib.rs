//! The pages, drawings and result files of seepwrap.

pub mod folder;
pub mod page;
pub mod pinn;
pub mod predictions;
pub mod surrogate;
pub mod sweep;
