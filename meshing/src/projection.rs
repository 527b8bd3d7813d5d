//! Carries values from the points of one section to those of another.

use fem3d::MeshError;

use crate::Mesher;

/// For each point of the second section, the corners round it in the first, and their weights.
#[derive(Clone, Debug)]
pub struct Projection(Vec<[(usize, f64); 4]>);

impl Projection {
    /// A point outside `from`, as the very end of a toe can be, gets 0.
    pub fn new(from: &Mesher, to: &Mesher) -> Result<Self, MeshError> {
        let plane = from.plane()?;
        let corners = |&[x, y]: &[f64; 2]| {
            let location = plane.locate([x, y, 0.0])?;
            let corners = plane.tetrahedra()[location.tetrahedron];
            let point = |k: usize| corners[k] as usize % plane.independent_nodes();
            Some(std::array::from_fn(|k| (point(k), location.weights[k])))
        };
        let points = to.points().iter();
        Ok(Self(
            points
                .map(|point| corners(point).unwrap_or_default())
                .collect(),
        ))
    }

    /// From a value for each point of the first section, one for each of the second.
    pub fn apply(&self, values: &[f64]) -> Vec<f64> {
        let share = |&(point, weight): &(usize, f64)| weight * values[point];
        self.0
            .iter()
            .map(|corners| corners.iter().map(share).sum())
            .collect()
    }
}
