//! The water held at each node, lumped so that it is conserved exactly.

use multiversion::multiversion;

use super::averaging::Averaging;
use super::ground::{Ground, Zone, widen};
use super::network::Network;
use super::table::CurveTable;
use crate::Curve;
use crate::groups::Groups;
use crate::lanes::{Lanes, WIDE, runs};
use crate::mesh::base;
use crate::mesh::cells::Cells;
use crate::mesh::shape::Triangle;

#[derive(Debug)]
pub(crate) struct Storage {
    planes: usize,
    /// Those of each point.
    cells: Groups<Cell>,
    /// Of each cell on each plane.
    cell_volumes: Vec<f64>,
    soils: Vec<Retention>,
    /// The volume of soil that each node stands for.
    pub volumes: Vec<f64>,
}

/// A point's share of the elements of one zone.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    zone: u32,
    /// Where its volumes start.
    first: usize,
    elevation: f64,
    /// The elevations of its bottom and top.
    band: [f64; 2],
}

#[derive(Debug)]
struct Retention {
    saturation: CurveTable,
    /// Saturation is averaged as conductivity is.
    averaging: Averaging,
    drainable: f64,
    specific_storage: f64,
    /// Whether the soil is saturated under suction too.
    stays_saturated: bool,
}

/// Water in m³, from an arbitrary zero, and its derivative by head.
pub(crate) struct Stored<const N: usize> {
    pub volume: Lanes<f64, N>,
    pub capacity: Lanes<f64, N>,
}

impl Storage {
    pub fn new(ground: &Ground, network: &Network) -> Self {
        let (mesh, planes) = (&ground.mesh, network.planes);
        let mut cells: Vec<Vec<Cell>> = vec![Vec::new(); network.node_count() / planes];
        let mut cell_volumes = Vec::new();
        // `add` puts the element's share for the corner with an index on the planes of its cell.
        let mut share_out = |corners: &[u32], zone, add: &dyn Fn(usize, &mut [f64])| {
            let reach = ground.reach(corners);
            for (corner, &node) in corners.iter().enumerate() {
                let (number, elevation) = (network.number(ground, node), ground.elevation(node));
                let band = reach.map(|limit| 0.5 * (limit + elevation));
                let list = &mut cells[number / planes];
                let known = list.iter().position(|cell| cell.zone == zone);
                let place = known.unwrap_or_else(|| {
                    let first = cell_volumes.len();
                    cell_volumes.resize(first + planes, 0.0);
                    list.push(Cell {
                        zone,
                        first,
                        elevation,
                        band,
                    });
                    list.len() - 1
                });
                list[place].band = widen(list[place].band, band);
                add(corner, &mut cell_volumes[list[place].first..][..planes]);
            }
        };
        if let Some(layers) = ground.layers() {
            // A prism's tetrahedra would give one corner three times the share of another.
            for column in ground.columns.iter() {
                let corners = column.corners(mesh.tetrahedra());
                let area = Triangle::new(mesh.nodes(), corners).area() / 3.0;
                let add = |_, volumes: &mut [f64]| layers.lump(area, &column.layers, volumes);
                share_out(&corners, ground.zone_of[column.tetrahedron], &add);
            }
        } else if mesh.is_axisymmetric() && ground.has_whole_prisms {
            for (index, &corners) in mesh.tetrahedra().iter().enumerate().step_by(3) {
                let corners = base(corners);
                let rings = Cells::new(mesh, corners, ground.conductivity(index)).areas;
                let add = |corner: usize, volumes: &mut [f64]| volumes[0] += rings[corner];
                share_out(&corners, ground.zone_of[index], &add);
            }
        } else {
            for (index, corners) in mesh.tetrahedra().iter().enumerate() {
                let volume = mesh.volume_of(index, &mesh.shape(index)) / 4.0;
                share_out(corners, ground.zone_of[index], &|_, volumes| {
                    volumes[0] += volume
                });
            }
        }
        let mut volumes = vec![0.0; network.node_count()];
        for (sums, list) in volumes.chunks_mut(planes).zip(&cells) {
            for cell in list {
                for (sum, volume) in sums.iter_mut().zip(&cell_volumes[cell.first..]) {
                    *sum += volume;
                }
            }
        }
        let retention = |Zone { soil, .. }: &Zone| {
            let saturation =
                CurveTable::new(|suction| ground.curve_at(&soil.curve, suction).saturation);
            Retention {
                drainable: (soil.theta_s - soil.theta_r) * (1.0 - saturation.tail),
                saturation,
                averaging: network.averaging.of(&soil.curve),
                specific_storage: soil.specific_storage,
                stays_saturated: soil.curve == Curve::Saturated,
            }
        };
        let by_point = (0..).zip(&cells);
        let pairs = by_point.flat_map(|(point, list)| list.iter().map(move |&cell| (point, cell)));
        Self {
            planes,
            cells: Groups::new(cells.len(), pairs),
            cell_volumes,
            soils: ground.zones.iter().map(retention).collect(),
            volumes,
        }
    }

    /// The drainable water at `point`, plus that held by compressing saturated soil. It is for `N`
    /// planes from `plane`.
    #[inline(always)]
    pub fn at<const N: usize>(
        &self,
        point: usize,
        plane: usize,
        heads: Lanes<f64, N>,
    ) -> Stored<N> {
        let zero = Lanes::splat(0.0);
        let (mut volume, mut capacity) = (zero, zero);
        for cell in self.cells.of(point) {
            let soil = &self.soils[cell.zone as usize];
            let (table, [bottom, top]) = (&soil.saturation, cell.band);
            let volumes = Lanes::load(&self.cell_volumes, cell.first + plane);
            let pores = volumes * soil.drainable;
            let pressure_heads = heads - cell.elevation;
            if soil.stays_saturated || heads.all(|head| head >= top) {
                volume = volume + pores;
            } else if soil.averaging == Averaging::AtLevel {
                let saturation = table.at_each(pressure_heads);
                volume = volume + pores * saturation.value;
                capacity = capacity + pores * saturation.slope;
            } else {
                let (wet, dry) = (table.at_each(heads - bottom), table.at_each(heads - top));
                let per_height = pores * (top - bottom).recip();
                volume = volume
                    + heads.at_least(
                        Lanes::splat(top),
                        pores,
                        per_height * (wet.integral - dry.integral),
                    );
                capacity = capacity + per_height * (wet.value - dry.value);
            }
            let mut elastic = volumes * soil.specific_storage;
            if !soil.stays_saturated {
                elastic = pressure_heads.at_least(zero, elastic, zero);
            }
            (volume, capacity) = (volume + elastic * pressure_heads, capacity + elastic);
        }
        Stored { volume, capacity }
    }

    /// The water at every node.
    pub fn water(&self, heads: &[f64]) -> Vec<f64> {
        if self.planes > WIDE {
            water::<WIDE>(self, heads)
        } else {
            water::<1>(self, heads)
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn water<const N: usize>(storage: &Storage, heads: &[f64]) -> Vec<f64> {
    let mut water = vec![0.0; heads.len()];
    for point in 0..storage.cells.len() {
        for (plane, _) in runs::<N>(storage.planes) {
            let node = point * storage.planes + plane;
            let stored = storage.at::<N>(point, plane, Lanes::load(heads, node));
            stored.volume.store(&mut water, node);
        }
    }
    water
}
