//! Multigrid for an extruded mesh. Its planes are solved directly, side by side in the lanes of
//! vector instructions, and each coarser grid keeps every second plane. Nothing within a plane
//! slows it: not grading, anisotropy, contrast, nor the water table.
//!
//! It works in single precision. The Krylov method corrects that, by residuals in double.

mod elimination;
mod factors;
mod grid;
mod multigrid;
mod removal;
mod stack;

pub(super) use multigrid::Multigrid;
pub(crate) use removal::Soils;
pub(super) use stack::Stack;

/// The planes that are factorised and solved at once.
const LANES: usize = 16;
type Lanes = crate::lanes::Lanes<f32, LANES>;
