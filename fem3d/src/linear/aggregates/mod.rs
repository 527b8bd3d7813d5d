//! Multigrid for any mesh, whose coarse grids are aggregates of strongly coupled nodes.

mod coarsening;
mod multigrid;
mod smoother;
mod triangle;

pub(super) use coarsening::Coarsening;
pub(super) use multigrid::Multigrid;
