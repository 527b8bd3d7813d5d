//! Solves the network's equations: once for steady flow, and once a step for transient flow.

mod corners;
mod equations;
mod history;
mod misfit;
mod newton;
mod relax;
mod steady;
mod step;
mod step_error;
mod transient;

pub(crate) use equations::{isolate, steady_jacobian};
pub(crate) use steady::steady;
pub use transient::{Start, Transient};

/// How much computing a result took. Unlike time, it is the same on every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Linear systems solved.
    pub newton_steps: usize,
    /// Multigrid cycles, over all of them.
    pub linear_iterations: usize,
    /// Time steps accepted; 0 for steady flow.
    pub time_steps: usize,
}
