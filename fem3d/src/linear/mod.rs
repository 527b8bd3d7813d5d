//! Solves Newton's linear systems: a minimal-residual Krylov method, preconditioned by
//! aggregation multigrid.

mod coarsening;
mod krylov;
mod matrix;
mod multigrid;
mod smoother;
mod triangle;
mod vector;

pub(crate) use coarsening::Coarsening;
pub(crate) use krylov::LinearSolver;
pub(crate) use matrix::Matrix;
