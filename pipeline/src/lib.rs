//! The work that joins the solver, datasets and networks.
//!
//! Each module starts from plain options and ends in a typed result, which serialises as the
//! command's JSON. Nothing here prints: warnings are data, and long work reports to a
//! [`progress::Progress`], which can cancel it.

mod dams;
pub mod design;
pub mod estimate;
pub mod pinn;
pub mod predict;
pub mod risk;
pub mod sweep;
pub mod train;
pub mod verify;
