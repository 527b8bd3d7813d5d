//! What quadratic elements would change in a steady flow, which shows the error of linear ones.
//!
//! The unknowns are a bulge on each edge in saturated soil. They are found by a few steps of
//! conjugate gradients, in each of which the nodes' heads are balanced again by the flow's Jacobian.

mod elements;
mod water_table;

use crate::linear::{add_scaled, dot};
use crate::mesh::halving::{EDGES, Edges};
use crate::mesh::shape::Triangle;
use crate::problem::Posed;
use crate::sensitivity::System;
use crate::solve::steady_jacobian;
use crate::{Boundary, Flow, Mesh, Point, SensitivityError};
use elements::{Elements, Values};

/// Steps end when one adds less than this share to the change's energy.
const SETTLED: f64 = 0.08;
const MOST_STEPS: usize = 30;
/// How far each step cuts the nodes' imbalances.
const REDUCTION: f64 = 0.2;

/// The change from linear elements to quadratic ones; see [`Flow::quadratic_change`].
#[derive(Clone, Debug)]
pub struct QuadraticChange {
    mesh: Mesh,
    edges: Edges,
    heads: Values,
    /// That in the discharge.
    pub discharge: f64,
    /// The share of the flow's energy that is spent in elements which the water table cuts. Quadratic
    /// elements say nothing of the error there.
    pub at_water_table: f64,
}

impl Flow {
    /// Roughly what quadratic elements would change in this steady flow's saturated soil. It is for
    /// a mesh of tetrahedra that is not made from a [`Section`](crate::Section).
    pub fn quadratic_change(&self) -> Result<QuadraticChange, SensitivityError> {
        let (posed, (conditions, heads, held)) = (&*self.problem().posed, self.held_state()?);
        let (mesh, network) = (self.mesh(), &*posed.network);
        let numbers =
            (0..mesh.nodes().len() as u32).map(|node| network.number(&posed.ground, node));
        let numbers = Vec::from_iter(numbers);
        let (imbalances, whole) = steady_jacobian(network, &conditions, &heads);
        let mut system = System::new(network, whole, held.clone());

        let (edges, wetness) = (Edges::new(mesh), water_table::Wetness::new(self));
        let elements = Elements::new(&posed.ground, &edges, &wetness.is_wet);
        let mut residual = vec![0.0; edges.ends.len()];
        let mut inverse_diagonal = residual.clone();
        elements.add_diagonal(&mut inverse_diagonal);
        for (value, ends) in inverse_diagonal.iter_mut().zip(&edges.ends) {
            let is_free = ends.iter().any(|&node| wetness.is_inside[node as usize]);
            *value = if is_free && *value > 0.0 {
                value.recip()
            } else {
                0.0
            };
        }
        elements.add_by_heads(self.heads(), &mut residual);
        let is_held = |node: u32| held.binary_search(&numbers[node as usize]).is_ok();
        apply_boundaries(posed, &edges, is_held, &mut inverse_diagonal, &mut residual);

        let (change, gains) = descend(
            &elements,
            &mut system,
            &numbers,
            &inverse_diagonal,
            residual,
        );
        let entering = held
            .iter()
            .filter(|&&node| imbalances[node] + conditions.rain(node) > 0.0);
        Ok(QuadraticChange {
            discharge: entering.map(|&node| gains[node]).sum(),
            at_water_table: wetness.share_of_energy(network, &heads, &numbers),
            mesh: mesh.clone(),
            heads: change,
            edges,
        })
    }
}

impl QuadraticChange {
    /// That in the head at a point; `None` outside the mesh.
    pub fn head_at(&self, point: Point) -> Option<f64> {
        let location = self.mesh.locate(point)?;
        let (index, weights) = (location.tetrahedron, location.weights);
        let corners = self.mesh.tetrahedra()[index].into_iter().zip(weights);
        let linear = corners.map(|(node, weight)| weight * self.heads.nodes[node as usize]);
        let edges = self.edges.of_tetrahedra[index].into_iter().zip(EDGES);
        let bulges = edges
            .map(|(edge, [i, j])| 4.0 * weights[i] * weights[j] * self.heads.edges[edge as usize]);
        Some(linear.chain(bulges).sum())
    }
}

/// An edge on a boundary that holds its heads cannot bulge, and one under a flux takes its share.
fn apply_boundaries(
    posed: &Posed,
    edges: &Edges,
    is_held: impl Fn(u32) -> bool,
    inverse_diagonal: &mut [f64],
    outflows: &mut [f64],
) {
    let (ground, mesh) = (&posed.ground, &posed.ground.mesh);
    let mut apply = |corners: [u32; 3], flux: f64, can_hold: bool| {
        for edge in edges
            .of_triangle(corners)
            .into_iter()
            .flatten()
            .map(|edge| edge as usize)
        {
            outflows[edge] -= flux * Triangle::new(mesh.nodes(), corners).area() / 3.0;
            if can_hold && edges.ends[edge].into_iter().all(&is_held) {
                inverse_diagonal[edge] = 0.0;
            }
        }
    };
    for patch in &posed.patches {
        let facets = patch
            .exposure(ground)
            .into_iter()
            .flatten()
            .flat_map(|own| &own.facets);
        let triangles = mesh
            .surface(&patch.name)
            .into_iter()
            .flat_map(|own| &own.triangles);
        match patch.boundary().map(|own| own.at(0.0)) {
            Some(Boundary::Flux(flux)) => triangles.for_each(|&own| apply(own, flux, false)),
            Some(Boundary::Rain { rate, .. }) => {
                facets.for_each(|own| apply(own.corners, rate * own.plan_share(ground), true));
            }
            Some(Boundary::FreeDrainage) => {
                facets.for_each(|own| apply(own.corners, -own.drainage(ground), false));
            }
            _ => triangles.for_each(|&own| apply(own, 0.0, true)),
        }
    }
}

/// The change that removes the edges' `outflows`, and that in what each node of the network lets out.
/// `numbers` are the network's, for each node of the mesh.
fn descend(
    elements: &Elements,
    system: &mut System,
    numbers: &[usize],
    inverse_diagonal: &[f64],
    mut outflows: Vec<f64>,
) -> (Values, Vec<f64>) {
    let zeros = Values {
        nodes: vec![0.0; numbers.len()],
        edges: vec![0.0; outflows.len()],
    };
    let (mut change, mut direction) = (zeros.clone(), zeros.edges.clone());
    let mut gains = vec![0.0; system.size()];
    let (mut energy, mut last_size) = (0.0, f64::INFINITY);
    for _ in 0..MOST_STEPS {
        let downhill = outflows.iter().zip(inverse_diagonal).map(|(a, b)| -a * b);
        let mut next = Vec::from_iter(downhill);
        let size = -dot(&next, &outflows);
        add_scaled(
            &mut next,
            size / std::mem::replace(&mut last_size, size),
            &direction,
        );
        direction = next;

        let mut driven = zeros.clone();
        elements.add_by_bulges(&direction, &mut driven);
        let mut pushes = vec![0.0; gains.len()];
        (numbers.iter().zip(&driven.nodes)).for_each(|(&node, outflow)| pushes[node] += outflow);
        let [heads, left] = system.balance_roughly(&pushes, REDUCTION);
        let heads = Vec::from_iter(numbers.iter().map(|&node| heads[node]));
        elements.add_by_heads(&heads, &mut driven.edges);
        let step = size / dot(&direction, &driven.edges);
        if !(step > 0.0 && step.is_finite()) {
            break;
        }
        add_scaled(&mut change.nodes, step, &heads);
        add_scaled(&mut change.edges, step, &direction);
        add_scaled(&mut outflows, step, &driven.edges);
        add_scaled(&mut gains, step, &left);
        energy += step * size;
        if step * size < SETTLED * energy {
            break;
        }
    }
    (change, gains)
}
