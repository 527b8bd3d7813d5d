//! The classical rectangular dam, as the limit of a soil without capillarity.

use fem3d::{Boundary, Flow};

use super::{CaseError, examples, measure};

/// The finite element solution for a rectangular dam that is as high as its reservoir.
#[derive(Clone, Debug)]
pub struct RectangularFlow {
    flow: Flow,
    reservoir: f64,
    width: f64,
}

impl RectangularFlow {
    /// Solves a dam of unit horizontal conductivity, with element sizes divided by `refine`.
    pub fn solve(
        reservoir: f64,
        width: f64,
        tailwater: f64,
        anisotropy: f64,
        refine: f64,
    ) -> Result<Self, CaseError> {
        let model = examples::RECTANGULAR_DAM.model()?.edited(|model| {
            let dam = &mut model.zones[0];
            (dam.soil.ks, dam.soil.anisotropy) = (1.0, anisotropy);
            // Solved at the example's unit height, where the fringe is a thousandth of the dam.
            dam.outline[1..3]
                .iter_mut()
                .for_each(|corner| corner[0] = width / reservoir);
            model.boundaries[1].along = vec![dam.outline[1..3].to_vec()];
            model.boundaries[1].condition = Boundary::WaterLevel((tailwater / reservoir).into());
        })?;
        Ok(Self {
            flow: examples::steady(&model, refine)?,
            reservoir,
            width,
        })
    }

    /// The height of the free surface at `x`, from 0 to the width.
    pub fn surface(&self, x: f64) -> f64 {
        self.reservoir * measure::water_table(&self.flow, x / self.reservoir, [0.0, 1.0])
    }

    /// The top of the seepage face.
    pub fn exit_height(&self) -> f64 {
        self.surface(self.width)
    }

    /// The discharge per metre of length, for unit conductivity.
    pub fn discharge(&self) -> f64 {
        self.reservoir * self.flow.discharge()
    }

    /// The number of nodes in the section.
    pub fn nodes(&self) -> usize {
        self.flow.mesh().independent_nodes()
    }
}
