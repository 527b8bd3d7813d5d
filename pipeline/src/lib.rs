//! The work that joins the solver, datasets and networks.

pub mod estimate;
pub mod sweep;
