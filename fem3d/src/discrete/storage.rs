//! The water held at each node, lumped so that it is conserved exactly.

use super::ground::{Ground, widen};
use super::network::Network;
use super::table::Table;
use crate::groups::Groups;

#[derive(Debug)]
pub(crate) struct Storage {
    cells: Groups<Cell>,
    soils: Vec<Retention>,
    /// The volume of soil that each node stands for.
    pub volumes: Vec<f64>,
}

/// A node's share of the elements of one soil. Like conductivity, saturation is averaged over its
/// height, so that a coarse mesh drains smoothly.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    soil: u32,
    volume: f64,
    band: [f64; 2],
}

#[derive(Debug)]
struct Retention {
    saturation: Table,
    drainable: f64,
    specific_storage: f64,
}

/// Water in m³, from an arbitrary zero, and its derivative by head.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stored {
    pub volume: f64,
    pub capacity: f64,
}

impl Storage {
    pub fn new(ground: &Ground, network: &Network) -> Self {
        let mesh = &ground.mesh;
        let mut cells: Vec<Vec<Cell>> = vec![Vec::new(); network.node_count()];
        for (index, (corners, &soil)) in mesh.tetrahedra().iter().zip(&ground.soil_of).enumerate() {
            let (volume, reach) = (mesh.shape(index).volume() / 4.0, ground.reach(corners));
            for &node in corners {
                let band = reach.map(|limit| 0.5 * (limit + ground.elevation(node)));
                let list = &mut cells[network.number(ground, node)];
                match list.iter_mut().find(|cell| cell.soil == soil) {
                    Some(cell) => {
                        cell.volume += volume;
                        cell.band = widen(cell.band, band);
                    }
                    None => list.push(Cell { soil, volume, band }),
                }
            }
        }
        let retention = |soil: &crate::Soil| {
            let saturation = Table::new(|suction| soil.curve.effective_saturation(suction));
            Retention {
                drainable: (soil.theta_s - soil.theta_r) * (1.0 - saturation.tail),
                saturation,
                specific_storage: soil.specific_storage,
            }
        };
        let by_node = (0..).zip(&cells);
        let pairs = by_node.flat_map(|(node, list)| list.iter().map(move |&cell| (node, cell)));
        Self {
            cells: Groups::new(cells.len(), pairs),
            soils: ground.soils.iter().map(retention).collect(),
            volumes: cells
                .iter()
                .map(|list| list.iter().map(|cell| cell.volume).sum())
                .collect(),
        }
    }

    /// The drainable water at `node`, plus that held by compression: Ss ∫ Se dψ.
    #[inline]
    pub fn at(&self, node: usize, head: f64, elevation: f64) -> Stored {
        let mut stored = Stored::default();
        for cell in self.cells.of(node) {
            let soil = &self.soils[cell.soil as usize];
            let (table, [bottom, top]) = (&soil.saturation, cell.band);
            let pores = cell.volume * soil.drainable;
            if head >= top {
                stored.volume += pores;
            } else {
                let (wet, dry) = (table.at(head - bottom), table.at(head - top));
                stored.volume += pores * (wet.integral - dry.integral) / (top - bottom);
                stored.capacity += pores * (wet.value - dry.value) / (top - bottom);
            }
            if soil.specific_storage > 0.0 {
                let pressure_head = head - elevation;
                let (sample, tail) = (table.at(pressure_head), table.tail);
                let elastic = cell.volume * soil.specific_storage;
                let from_saturation = sample.integral - table.length_scale();
                stored.volume += elastic * (tail * pressure_head + (1.0 - tail) * from_saturation);
                stored.capacity += elastic * (tail + (1.0 - tail) * sample.value);
            }
        }
        stored
    }
}
