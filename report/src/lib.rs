//! The pages, drawings and result files of seepwrap.

pub mod calibration;
pub mod design;
mod exhibits;
pub mod folder;
pub mod page;
pub mod pinn;
pub mod predictions;
pub mod risk;
pub mod solution;
pub mod surrogate;
pub mod sweep;
pub mod verify;
