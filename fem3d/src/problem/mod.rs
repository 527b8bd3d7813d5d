//! A mesh with soils and boundaries, ready to solve.

mod boundary;
mod builder;
mod error;
mod regime;
mod supply;
#[cfg(test)]
mod tests;
mod variant;

use std::sync::Arc;

use nalgebra_sparse::{CooMatrix, CsrMatrix};
use progress::Progress;

pub use boundary::Boundary;
pub use builder::ProblemBuilder;
pub use error::{ProblemError, SolveError};
pub(crate) use supply::Supply;
pub use variant::Variant;

use crate::blocks::within_pool;
use crate::discrete::{Averaging, BoundaryPatch, Conditions, Draw, Ground, Network};
use crate::{Flow, Mesh, Point, Start, Transient, UnknownName};

/// Flow through a mesh, with its equations set up. Clones share their data.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) posed: Arc<Posed>,
    pub(crate) tolerance: f64,
    pub(crate) progress: Progress,
}

#[derive(Debug)]
pub(crate) struct Posed {
    pub ground: Ground,
    pub network: Arc<Network>,
    pub patches: Vec<BoundaryPatch>,
}

impl Problem {
    /// A solve ends when no node's imbalance, divided by its conductance, is more than this share
    /// of the range of heads. Clay then counts as much as sand. A flow that is saturated
    /// throughout is solved a hundred times closer.
    pub const TOLERANCE: f64 = 3e-8;

    /// Starts a problem on `mesh`.
    pub fn builder<'a>(mesh: &Mesh) -> ProblemBuilder<'a> {
        ProblemBuilder::new(mesh)
    }

    /// The mesh.
    pub fn mesh(&self) -> &Mesh {
        &self.posed.ground.mesh
    }

    /// Whether the equations are lumped and solved plane by plane. They are on a mesh from
    /// [`Section::extrude`](crate::Section::extrude), unless it has fewer than three planes, they
    /// do not ascend, z is up, or a soil or contact cuts through a prism.
    pub fn is_solved_by_planes(&self) -> bool {
        self.posed.ground.layers().is_some()
    }

    /// Starts a problem that differs from this one in its soils, contacts or boundaries, and shares
    /// its set-up.
    pub fn variant(&self) -> Variant<'_> {
        Variant::new(self)
    }

    /// The number of elements, each of which can have its own conductivity. They are the prisms of a
    /// mesh that was made from a [`Section`](crate::Section), in order, unless a zone cuts through
    /// one. In any other mesh they are the tetrahedra.
    pub fn element_count(&self) -> usize {
        self.posed.ground.element_count()
    }

    /// The element that a tetrahedron is, or is part of.
    pub fn element_of(&self, tetrahedron: usize) -> usize {
        self.posed.ground.element_of(tetrahedron)
    }

    /// The centroid of each element.
    pub fn element_centres(&self) -> Vec<Point> {
        let ground = &self.posed.ground;
        let centre = |element| {
            // A prism's tetrahedra have equal volumes.
            let corners = ground.mesh.tetrahedra()[ground.tetrahedra(element)].as_flattened();
            let sum = |k: usize| corners.iter().map(|&node| ground.position(node)[k]).sum();
            [0, 1, 2]
                .map(sum)
                .map(|sum: f64| sum / corners.len() as f64)
        };
        (0..self.element_count()).map(centre).collect()
    }

    /// The plan area that a boundary's rain falls on, m²; 0 for any other kind.
    pub fn catchment(&self, boundary: &str) -> Result<f64, UnknownName> {
        let patch = &self.posed.patches[self.posed.patch(boundary)?];
        Ok(patch
            .catchments(&self.posed.ground)
            .iter()
            .fold(0.0, |sum, area| sum + area))
    }

    /// The saturated conductivity of each element along its bedding, m/s.
    pub fn element_conductivities(&self) -> Vec<f64> {
        let ground = &self.posed.ground;
        let ks = |element| ground.ks(ground.tetrahedra(element).start);
        (0..self.element_count()).map(ks).collect()
    }

    /// Divides [`Problem::TOLERANCE`] by `factor`, to check that a result does not depend on it.
    #[must_use]
    pub fn tightened(mut self, factor: f64) -> Self {
        self.tolerance = Self::TOLERANCE / factor.max(1.0);
        self
    }

    /// Reports each Newton step, steady or transient, as the task "Newton steps". If the watcher
    /// breaks, the solve ends with [`SolveError::Cancelled`].
    #[must_use]
    pub fn watched(mut self, progress: Progress) -> Self {
        self.progress = progress;
        self
    }

    /// The steady flow, with the boundaries as they are at time 0.
    pub fn solve_steady(&self) -> Result<Flow, SolveError> {
        self.steady(None)
    }

    /// The same flow, sooner if `guess`, a head for each node, is close to it.
    pub fn solve_steady_from(&self, guess: &[f64]) -> Result<Flow, SolveError> {
        self.steady(Some(guess))
    }

    /// Obtuse links can trap Newton's method. Their two rules agree as the mesh is refined, and
    /// seldom trap it in the same model.
    fn steady(&self, guess: Option<&[f64]>) -> Result<Flow, SolveError> {
        let solve = |problem: &Self| {
            let posed = &problem.posed;
            let guess = guess.map(|heads| posed.network_heads(heads)).transpose()?;
            within_pool(posed.network.node_count(), || {
                crate::solve::steady(problem, guess)
            })
        };
        let Posed {
            ground,
            network,
            patches,
        } = &*self.posed;
        let has_choice = || regime::has_choice(ground, patches, network.averaging);
        match solve(self) {
            Err(first @ SolveError::NotConverged { .. }) if has_choice() => {
                solve(&self.with_other_reading()).map_err(|second| match second {
                    SolveError::Cancelled => second,
                    _ => first,
                })
            }
            outcome => outcome,
        }
    }

    /// Starts a transient run at time 0.
    pub fn transient(&self, start: Start) -> Result<Transient, SolveError> {
        self.transient_like(self, start)
    }

    /// The same, with conductivity averaged as in a run of `other`, which is this problem on another
    /// mesh. The rule depends on the elements' size, and two meshes can be compared only under one.
    pub fn transient_like(&self, other: &Self, start: Start) -> Result<Transient, SolveError> {
        let averaging = regime::transient(&other.posed.ground, &other.posed.patches, &start);
        let problem = self.with_averaging(averaging);
        match Transient::new(&problem, start) {
            // The other rule's steady flow is easier to find, and within the mesh's error of this one's.
            Err(SolveError::NotConverged { .. }) if averaging != self.posed.network.averaging => {
                let heads = self.solve_steady()?.heads().to_vec();
                Transient::new(&problem, Start::Heads(heads))
            }
            outcome => outcome,
        }
    }

    fn with_other_reading(&self) -> Self {
        let mut ground = self.posed.ground.clone();
        ground.is_obtuse_at_level ^= true;
        self.rebuilt(ground, self.posed.network.averaging)
    }

    fn with_averaging(&self, averaging: Averaging) -> Self {
        if self.posed.network.averaging == averaging {
            return self.clone();
        }
        self.rebuilt(self.posed.ground.clone(), averaging)
    }

    fn rebuilt(&self, ground: Ground, averaging: Averaging) -> Self {
        let network = Network::new(&ground, averaging, Some(&self.posed.network));
        self.with(Posed {
            network: Arc::new(network.expect("this mesh has made a network before")),
            ground,
            patches: self.posed.patches.clone(),
        })
    }

    /// Other equations, with the same tolerance and watcher.
    fn with(&self, posed: Posed) -> Self {
        Self {
            posed: Arc::new(posed),
            ..self.clone()
        }
    }

    /// The finite element stiffness matrix when all soil is saturated, before any boundary is
    /// applied, with a row for each of [`Mesh::independent_nodes`]. In m²/s. An extruded mesh's is
    /// lumped, as [`Section::extrude`](crate::Section::extrude) describes.
    pub fn saturated_stiffness(&self) -> CsrMatrix<f64> {
        let size = self.mesh().independent_nodes();
        let mut entries = CooMatrix::new(size, size);
        let network = &self.posed.network;
        let mut node_of = vec![0; network.node_count()];
        for (node, &number) in network.numbering.number_of.iter().enumerate() {
            node_of[number as usize] = node;
        }
        for (link, conductances) in (0..network.links.len()).map(|index| network.link(index)) {
            for (lane, &conductance) in conductances.iter().enumerate().filter(|(_, c)| **c != 0.0)
            {
                let [a, b] = link.nodes.map(|node| node_of[node as usize + lane]);
                for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                    entries.push(row, column, sign * conductance);
                }
            }
        }
        CsrMatrix::from(&entries)
    }
}

impl Posed {
    /// The index of the boundary on `surface`.
    pub fn patch(&self, surface: &str) -> Result<usize, UnknownName> {
        let names = self.patches.iter().map(|patch| patch.name.as_str());
        UnknownName::find("boundary", surface, names)
    }

    pub fn conditions(&self, time: f64) -> Conditions {
        let demands = self
            .patches
            .iter()
            .flat_map(|patch| patch.demands(&self.ground, &self.network, time));
        let patches = self.patches.iter().enumerate();
        let draws = patches.flat_map(|patch| Draw::all(patch, &self.ground, &self.network, time));
        Conditions::new(demands, draws.collect(), &self.network)
    }

    /// Where the node with a network's number is.
    pub fn position(&self, number: usize) -> Point {
        let mut numbers = self.network.numbering.number_of.iter();
        let node = numbers.position(|&other| other as usize == number);
        self.ground.mesh.nodes()[node.unwrap_or(0)]
    }

    /// Heads at the mesh's nodes, in the network's order and above its datum.
    pub fn network_heads(&self, heads: &[f64]) -> Result<Vec<f64>, SolveError> {
        let nodes = self.ground.mesh.nodes().len();
        if heads.len() != nodes || !heads.iter().all(|head| head.is_finite()) {
            return Err(SolveError::BadHeads { nodes });
        }
        let mut renumbered = vec![0.0; self.network.node_count()];
        for (&number, head) in self.network.numbering.number_of.iter().zip(heads) {
            renumbered[number as usize] = head - self.ground.datum;
        }
        Ok(renumbered)
    }
}
