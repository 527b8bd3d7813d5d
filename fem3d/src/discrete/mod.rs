//! Richards' equation on a mesh, as a network of nodes joined by nonlinear links.
//!
//! The stiffness matrix of linear elements has zero row sums, so it is a sum over edges: the flow
//! from node a to node b is `T (h_a - h_b)`. Unsaturated soil replaces each head by a potential,
//!
//! ```text
//! flow = T (G(h_a) - G(h_b)),    G(h) = mean over y in the link's band of ∫ kr(h - y) dh,
//! ```
//!
//! where the band is the range of elevations that the link's flow passes through. Still water
//! stays still, a higher head never draws more water in (where T ≥ 0), and the water table moves
//! smoothly through elements that are far taller than the capillary fringe.

mod assembly;
mod conditions;
mod ground;
mod link;
mod network;
mod order;
mod storage;
mod table;

pub(crate) use conditions::{BoundaryPatch, Conditions, Hold, Rule};
pub(crate) use ground::{Contact, Ground};
pub(crate) use link::{End, Link, Transfer};
pub(crate) use network::Network;
pub(crate) use storage::Storage;
