//! The solver against exact solutions and its own invariants.

mod cancelling;
mod cube;
mod drainage;
mod errors;
mod evaporation;
mod exact;
mod extruded;
mod fronts;
mod holes;
mod models;
mod refusals;
mod sensitivities;
mod variants;
mod weather;
mod weights;
mod work;

use cube::cube;
