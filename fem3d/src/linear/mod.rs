//! Solves Newton's linear systems: a minimal-residual Krylov method, preconditioned by multigrid.

mod aggregates;
mod hierarchy;
mod krylov;
mod matrix;
mod planes;
mod vector;

pub(crate) use hierarchy::Hierarchy;
pub(crate) use krylov::LinearSolver;
pub(crate) use matrix::{Matrix, Pattern};
pub(crate) use planes::Soils;
