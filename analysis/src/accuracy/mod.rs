//! How far a solution's figures may lie from those of an infinitely fine mesh.

mod given;
mod meshes;
mod tolerance;

use serde::Serialize;

use crate::Solution;
pub(crate) use given::of_given_mesh;
pub(crate) use meshes::{Comparison, Figure};
pub(crate) use tolerance::next_refine;
pub use tolerance::{Reached, Tolerance, ToleranceError};

/// What a solve is to say of its error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Accuracy {
    /// Nothing.
    Unstated,
    /// An estimate for steady flow, and nothing for a transient run.
    #[default]
    Usual,
    /// An estimate, for a transient run too.
    Estimated,
    /// An estimate, on a mesh that is refined until it is small enough.
    Within(Tolerance),
}

/// The estimated size of the mesh's error in each figure, in its own units. One is `None` where
/// there is no such figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Errors {
    /// In the discharge.
    pub discharge: f64,
    /// The largest at any probe.
    pub head: Option<f64>,
    /// In the contact gradient.
    pub contact_gradient: Option<f64>,
    /// In the tip gradient.
    pub tip_gradient: Option<f64>,
    /// In the exit gradient.
    pub exit_gradient: Option<f64>,
    /// In the largest upward gradient.
    pub heave_gradient: Option<f64>,
    /// The largest in Rg at any probe.
    pub reduction: Option<f64>,
}

impl Solution {
    /// What an error in head is a share of: the greatest net head or, if no levels set one, the
    /// range of the heads.
    pub fn head_scale(&self) -> f64 {
        match self.model.greatest_net_head() {
            0.0 => {
                let [low, high] = meshing::extent(self.flow.heads().iter().copied());
                high - low
            }
            net_head => net_head,
        }
    }
}

impl Errors {
    /// In the order of [`Measures::gradients`](crate::contact::Measures::gradients).
    pub fn gradients(self) -> [Option<f64>; 3] {
        [self.contact_gradient, self.tip_gradient, self.exit_gradient]
    }
}
