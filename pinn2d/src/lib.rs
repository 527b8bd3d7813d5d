//! Physics-informed networks for the free surface in a rectangular dam.

mod dam;
mod exact;
mod quadrature;
mod roots;

pub use dam::{DamError, RectangularDam};
pub use exact::ExactSolution;
