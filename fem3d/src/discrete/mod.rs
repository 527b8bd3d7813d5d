//! Richards' equation on a mesh, as a network of nodes joined by nonlinear links.
//!
//! The stiffness matrix of linear elements has zero row sums, so it is a sum over edges: the flow
//! from node a to node b is `T (h_a - h_b)`. Unsaturated soil replaces each head by a potential,
//!
//! ```text
//! flow = T (G(h_a) - G(h_b)),    G(h) = mean over y in the link's band of ∫ kr(h - y) dh,
//! ```
//!
//! where [`Averaging`] chooses the band. Water that runs down a link has gravity's own formulas, in
//! `descent`. Still water stays still, and saturated soil drains at its full conductivity.

mod assembly;
mod averaging;
mod conditions;
mod contact;
mod descent;
mod draw;
mod exposure;
mod ground;
mod junction;
mod leverage;
mod link;
mod linking;
mod network;
mod numbering;
mod patch;
mod shares;
mod storage;
mod table;

pub(crate) use averaging::Averaging;
pub(crate) use conditions::{Conditions, driest_head};
pub(crate) use contact::Contact;
pub(crate) use draw::{Draw, Law};
pub(crate) use ground::{Ground, Zone, widen};
pub(crate) use junction::Junction;
pub(crate) use leverage::{ByConductor, Leverage};
pub(crate) use link::{Curves, End, Link, Transfer};
pub(crate) use network::Network;
pub(crate) use patch::{BoundaryPatch, Demand, Hold, Rule};
pub(crate) use storage::Storage;
