//! The two kinds of multigrid, behind one face.

use std::sync::Arc;

use super::matrix::{Matrix, Pattern};
use super::{Soils, aggregates, planes};

/// The part of multigrid that does not depend on the matrix's values, and so is built once.
#[derive(Debug)]
pub(crate) struct Hierarchy(Kind);

#[derive(Debug)]
enum Kind {
    Aggregates(aggregates::Coarsening),
    Planes(Arc<planes::Stack>, Soils),
}

/// An approximate inverse whose quality does not fall with the mesh's size.
pub(super) trait Preconditioner: Send {
    /// Takes the values of `matrix`, in which the `held` rows have only a diagonal.
    fn update(&mut self, matrix: &Matrix, held: &[usize]);

    /// Does whatever costs too much for every update, since it has done badly on `matrix`.
    fn adapt(&mut self, _matrix: &Matrix) {}

    /// Sets `x` near the solution for `right`, and `residual = right - matrix × x`.
    fn apply(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], residual: &mut [f64]);
}

impl Hierarchy {
    /// For one plane of nodes, whose edges have the saturated conductances `weights`.
    pub fn of_aggregates(pattern: Pattern, weights: Vec<f64>) -> Self {
        Self(Kind::Aggregates(aggregates::Coarsening::new(
            pattern, weights,
        )))
    }

    /// For several planes, which stand at `z`. An `earlier` one of the same planes is shared if it
    /// has the same edges.
    pub fn of_planes(pattern: Pattern, z: &[f64], soils: Soils, earlier: Option<&Self>) -> Self {
        let stack = match earlier {
            Some(Self(Kind::Planes(stack, _))) if stack.pattern.edges == pattern.edges => {
                Arc::clone(stack)
            }
            _ => Arc::new(planes::Stack::new(pattern, z)),
        };
        Self(Kind::Planes(stack, soils))
    }

    pub fn pattern(&self) -> &Pattern {
        match &self.0 {
            Kind::Aggregates(coarsening) => coarsening.finest(),
            Kind::Planes(stack, _) => &stack.pattern,
        }
    }

    pub(super) fn preconditioner(&self) -> Box<dyn Preconditioner + '_> {
        match &self.0 {
            Kind::Aggregates(coarsening) => Box::new(aggregates::Multigrid::new(coarsening)),
            Kind::Planes(stack, soils) => planes::preconditioner(stack, *soils),
        }
    }
}
