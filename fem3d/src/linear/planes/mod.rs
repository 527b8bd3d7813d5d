//! Multigrid for an extruded mesh. Its planes are solved directly, side by side in the lanes of
//! vector instructions, and each coarser grid keeps every second plane. Nothing within a plane
//! slows it: not grading, anisotropy, contrast, nor the water table.
//!
//! It works in single precision. The Krylov method corrects that, by residuals in double.

mod changes;
mod elimination;
mod factors;
mod grid;
mod multigrid;
mod removal;
mod sheaf;
mod stack;

pub(super) use multigrid::preconditioner;
pub(crate) use removal::Soils;
pub(super) use stack::Stack;

/// The most planes that are factorised and solved at once.
const MOST_LANES: usize = 16;
type Lanes<const N: usize> = crate::lanes::Lanes<f32, N>;
