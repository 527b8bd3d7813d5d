//! A solved flow field.

mod boundaries;
mod passage;

use std::borrow::Cow;

use nalgebra::Vector3;

use crate::discrete::Conditions;
use crate::{Mesh, Point, Problem, Soil, SolveError, Work};
use boundaries::{BoundaryFlow, boundary_flows};
pub(crate) use passage::Passage;
pub use passage::Rainfall;

/// Heads and flows that have converged and that balance. Lengths are metres and flows m³/s, or
/// m³/s per metre of width on a plane mesh that is not axisymmetric.
#[derive(Clone, Debug)]
pub struct Flow {
    problem: Problem,
    heads: Vec<f64>,
    node_inflows: Vec<f64>,
    boundaries: Vec<BoundaryFlow>,
    discharge: f64,
    mass_balance: f64,
    is_steady: bool,
    time: f64,
    stored: f64,
    work: Work,
}

/// What a solver hands over, in the network's order.
pub(crate) struct Solved<'a> {
    pub heads: &'a [f64],
    pub imbalances: &'a [f64],
    pub conditions: &'a Conditions,
    pub time: f64,
    pub budget: Option<Budget>,
    pub work: Work,
}

/// Volumes since the start of a transient run, m³.
pub(crate) struct Budget {
    pub stored: f64,
    /// The sum of every node's gain or loss.
    pub moved: f64,
    /// In, and out.
    pub crossed: [f64; 2],
    /// Through each boundary.
    pub passed: Vec<Passage>,
    /// The volume of soil.
    pub volume: f64,
}

impl Flow {
    /// A flow whose [`Flow::mass_balance`] would be worse than this is an error.
    pub const WORST_MASS_BALANCE: f64 = 1e-4;

    pub(crate) fn new(problem: &Problem, solved: &Solved) -> Result<Self, SolveError> {
        let (ground, network) = (&problem.posed.ground, &problem.posed.network);
        let [inflow, outflow, _] =
            solved
                .conditions
                .total_flows(solved.heads, solved.imbalances, network.real_curves());
        let (missing, moved) = match &solved.budget {
            None => (inflow - outflow, inflow.max(outflow)),
            Some(budget) => {
                let [entered, left] = budget.crossed;
                let least = 1e-6 * budget.volume;
                (
                    entered - left - budget.stored,
                    entered.max(left).max(budget.moved).max(least),
                )
            }
        };
        let mass_balance = if moved > 0.0 {
            missing.abs() / moved
        } else {
            0.0
        };
        if mass_balance.is_nan() || mass_balance > Self::WORST_MASS_BALANCE {
            return Err(SolveError::Unbalanced { mass_balance });
        }
        let nodes = 0..problem.mesh().nodes().len() as u32;
        let (boundaries, node_inflows) = boundary_flows(problem, solved);
        Ok(Self {
            problem: problem.clone(),
            heads: nodes
                .map(|node| solved.heads[network.number(ground, node)] + ground.datum)
                .collect(),
            node_inflows,
            boundaries,
            discharge: inflow,
            mass_balance,
            is_steady: solved.budget.is_none(),
            time: solved.time,
            stored: solved.budget.as_ref().map_or(0.0, |budget| budget.stored),
            work: solved.work,
        })
    }

    /// The problem that this solves.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The mesh.
    pub fn mesh(&self) -> &Mesh {
        self.problem.mesh()
    }

    /// The soil in a tetrahedron, with its element's own conductivity if it has one.
    pub fn soil(&self, tetrahedron: usize) -> Cow<'_, Soil> {
        let ground = &self.problem.posed.ground;
        let mut soil = Cow::Borrowed(ground.soil(tetrahedron));
        if ground.element_ks.is_some() {
            soil.to_mut().ks = ground.ks(tetrahedron);
        }
        soil
    }

    /// The name of a tetrahedron's zone.
    pub fn zone(&self, tetrahedron: usize) -> &str {
        let ground = &self.problem.posed.ground;
        &ground.zones[ground.zone_of[tetrahedron] as usize].name
    }

    /// Total head at each node.
    pub fn heads(&self) -> &[f64] {
        &self.heads
    }

    /// Head less elevation at each node.
    pub fn pressure_heads(&self) -> Vec<f64> {
        let pressure_head = |(node, head)| head - self.mesh().elevation(node);
        (0..).zip(&self.heads).map(pressure_head).collect()
    }

    /// Water content over its saturated value at each node; between soils, their mean by volume.
    pub fn saturations(&self) -> Vec<f64> {
        let (ground, pressure_heads) = (&self.problem.posed.ground, self.pressure_heads());
        let elements = || self.mesh().tetrahedra().iter().zip(ground.zone_of.iter());
        // Each node's zone, and whether it is in others too.
        let mut zones = vec![(u32::MAX, false); self.heads.len()];
        for (corners, &zone) in elements() {
            for &node in corners {
                let (last, is_between) = &mut zones[node as usize];
                *is_between |= (*last != zone) & (*last != u32::MAX);
                *last = zone;
            }
        }
        let in_zone = |zone: u32, node: usize| {
            (ground.zones[zone as usize].soil).saturation(pressure_heads[node])
        };
        let mut sums = vec![(0.0, 0.0); self.heads.len()];
        for (index, (corners, &zone)) in elements().enumerate() {
            for node in corners.iter().map(|&node| node as usize) {
                if zones[node].1 {
                    let volume = self.mesh().shape(index).volume();
                    sums[node].0 += volume * in_zone(zone, node);
                    sums[node].1 += volume;
                }
            }
        }
        let saturation = |node: usize| match zones[node] {
            (zone, false) => in_zone(zone, node),
            (_, true) => sums[node].0 / sums[node].1,
        };
        (0..self.heads.len()).map(saturation).collect()
    }

    /// The gradient of total head in each tetrahedron. Water flows against it.
    pub fn gradients(&self) -> Vec<Point> {
        (0..self.mesh().tetrahedra().len())
            .map(|index| self.gradient(index).into())
            .collect()
    }

    /// The Darcy velocity in each tetrahedron, m/s, with the mean of its corners' conductivities.
    pub fn velocities(&self) -> Vec<Point> {
        let pressure_heads = self.pressure_heads();
        (0..self.mesh().tetrahedra().len())
            .map(|index| {
                self.velocity(index, self.gradient(index), &pressure_heads)
                    .into()
            })
            .collect()
    }

    pub(crate) fn velocity(
        &self,
        tetrahedron: usize,
        gradient: Vector3<f64>,
        pressure_heads: &[f64],
    ) -> Vector3<f64> {
        let (ground, corners) = (
            &self.problem.posed.ground,
            self.mesh().tetrahedra()[tetrahedron],
        );
        let zone = ground.zone_of[tetrahedron];
        let table = self.problem.posed.network.tables[zone as usize].as_ref();
        let relative = table.map_or(1.0, |table| {
            let values = corners.map(|node| table.at(pressure_heads[node as usize]).value);
            table.tail + (1.0 - table.tail) * values.iter().sum::<f64>() / 4.0
        });
        -relative * (ground.conductivity(tetrahedron) * gradient)
    }

    pub(crate) fn gradient(&self, tetrahedron: usize) -> Vector3<f64> {
        let heads = self.mesh().tetrahedra()[tetrahedron].map(|node| self.heads[node as usize]);
        let gradients = self.mesh().shape(tetrahedron).gradients();
        (1..4).map(|k| gradients[k] * (heads[k] - heads[0])).sum()
    }

    /// Total head at a point, or `None` outside the mesh.
    pub fn head_at(&self, point: Point) -> Option<f64> {
        let location = self.mesh().locate(point)?;
        let corners = self.mesh().tetrahedra()[location.tetrahedron];
        Some(self.head_among(corners, location.weights))
    }

    /// The head where each of these `corners` has that share. Equal heads give it with no rounding.
    pub(crate) fn head_among<const N: usize>(&self, corners: [u32; N], weights: [f64; N]) -> f64 {
        let heads = corners.map(|node| self.heads[node as usize]);
        let rises = (1..N).map(|k| weights[k] * (heads[k] - heads[0]));
        heads[0] + rises.sum::<f64>()
    }

    /// Head less elevation at a point, or `None` outside the mesh.
    pub fn pressure_head_at(&self, point: Point) -> Option<f64> {
        Some(self.head_at(point)? - point[self.mesh().up() as usize])
    }

    pub(crate) fn is_steady(&self) -> bool {
        self.is_steady
    }

    /// What the boundaries let in at each node. On a plane mesh, it is all counted on z = 0.
    pub fn node_inflows(&self) -> &[f64] {
        &self.node_inflows
    }

    /// All the water that enters. Rain that runs off does not.
    pub fn discharge(&self) -> f64 {
        self.discharge
    }

    /// Water unaccounted for, as a share of the water that moves; 0 when none does. In a transient
    /// run, both are volumes since the start.
    pub fn mass_balance(&self) -> f64 {
        self.mass_balance
    }

    /// Seconds since the start of a transient run; 0 for steady flow.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The water gained since the start of a transient run, m³; 0 for steady flow.
    pub fn stored(&self) -> f64 {
        self.stored
    }

    /// The computing done so far.
    pub fn work(&self) -> Work {
        self.work
    }
}
