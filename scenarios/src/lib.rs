//! Dam, model and study files, with their meshes, probes and design criteria.
//!
//! ```
//! use scenarios::dam::{DamFile, DamSolver};
//! use scenarios::input::Document;
//!
//! let dam = DamFile::from_document(&Document::parse("dam.toml", DamFile::STARTER)?)?.dam;
//! let mut solver = DamSolver::new(&dam, 1.0)?;
//! let with_wall = solver.solve(40.0)?;
//!
//! assert!(with_wall.flow.discharge() < solver.baseline().flow.discharge());
//! println!("Rg at {} is {:.2}", with_wall.probes[0].name, with_wall.probes[0].reduction?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub const SOLVER_VERSION: u32 = 4;
