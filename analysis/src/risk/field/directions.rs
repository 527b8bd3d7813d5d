//! Which way the water goes where the soil has no field.

use fem3d::{Flow, Mesh, Point};

use crate::variants::Places;

#[derive(Clone, Debug)]
pub(in crate::risk) struct Directions {
    mesh: Mesh,
    /// In each tetrahedron.
    upright_shares: Vec<f32>,
}

impl Directions {
    pub fn new(flow: &Flow) -> Self {
        let share = |(tetrahedron, gradient): (usize, Point)| {
            let squares = gradient.map(|own| own * own);
            let (upright, whole) = (
                squares[flow.mesh().up() as usize],
                squares.iter().sum::<f64>(),
            );
            let level = flow.soil(tetrahedron).anisotropy * (whole - upright);
            (upright / (upright + level + f64::MIN_POSITIVE)) as f32
        };
        Self {
            mesh: flow.mesh().clone(),
            upright_shares: flow
                .gradients()
                .into_iter()
                .enumerate()
                .map(share)
                .collect(),
        }
    }

    /// At each place, the share of the flow's energy that is spent going up or down. One layer stands
    /// for them all.
    pub fn upright_shares(&self, places: &Places) -> impl Iterator<Item = f64> {
        let share = |point| {
            (self.mesh.locate(point)).map_or(0.0, |own| self.upright_shares[own.tetrahedron].into())
        };
        let shares: Vec<f64> = match places {
            Places::Scattered(points) => points.iter().copied().map(share).collect(),
            Places::Extruded { section, z } => {
                let shares = section.iter().map(|&[x, y]| share([x, y, z[z.len() / 2]]));
                Vec::from_iter(shares).repeat(z.len())
            }
        };
        shares.into_iter()
    }
}
