//! Dam, model and study files, with their meshes, probes and design criteria.

pub mod contact;
pub mod dam;
pub mod design;
pub mod features;
pub mod input;
pub mod model;
mod refine;
mod section;
pub mod study;
pub mod verify;

pub use refine::{RefineError, check_refine};

/// Raised whenever a change to the mesh or the solver changes results, so that saved work from
/// another version is never mixed in.
pub const SOLVER_VERSION: u32 = 2;
