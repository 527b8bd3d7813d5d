//! The shortest wraparound that meets stated limits in every load case.

mod criteria;

pub use criteria::{Criterion, Limit, LoadCase};
