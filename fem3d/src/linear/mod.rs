//! Solves Newton's linear systems: a minimal-residual Krylov method, preconditioned by multigrid.

mod aggregates;
mod hierarchy;
mod krylov;
mod matrix;
mod planes;
mod product;
mod refinement;
mod vector;

pub(crate) use hierarchy::Hierarchy;
pub(crate) use krylov::{LinearSolver, MOST_ITERATIONS};
pub(crate) use matrix::{Matrix, Pattern};
pub(crate) use planes::Soils;
pub(crate) use refinement::Shortfall;
pub(crate) use vector::{add_scaled, dot};
