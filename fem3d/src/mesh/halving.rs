//! A mesh's edges, and the mesh whose nodes include their middles.

use std::collections::HashMap;

use super::{Mesh, MeshError, Section, base};
use crate::groups::Groups;

/// The corners at the ends of a tetrahedron's edges. The first three are a triangle's.
pub(crate) const EDGES: [[usize; 2]; 6] = [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]];

/// Numbers for the edges of a mesh.
#[derive(Clone, Debug)]
pub(crate) struct Edges {
    /// The lower node first.
    pub ends: Vec<[u32; 2]>,
    /// Where each node's edges to higher ones start.
    starts: Vec<u32>,
    /// Those of each tetrahedron, in the order of [`EDGES`].
    pub of_tetrahedra: Vec<[u32; 6]>,
}

impl Edges {
    pub fn new(mesh: &Mesh) -> Self {
        let (nodes, tetrahedra) = (mesh.nodes().len(), mesh.tetrahedra());
        let slots = (0..)
            .zip(tetrahedra)
            .flat_map(|(index, corners): (u32, _)| {
                std::array::from_fn::<_, 6, _>(|edge| {
                    let [a, b] = EDGES[edge].map(|corner| corners[corner]);
                    (a.min(b), [a.max(b), 6 * index + edge as u32])
                })
            });
        let by_node = Groups::<[u32; 2]>::new(nodes, slots);
        let (mut ends, mut starts) = (Vec::new(), vec![0]);
        let mut of_tetrahedra = vec![[0; 6]; tetrahedra.len()];
        let mut newest = vec![u32::MAX; nodes];
        for node in 0..nodes {
            for &[other, slot] in by_node.of(node) {
                let edge = &mut newest[other as usize];
                if *edge == u32::MAX || *edge < starts[node] {
                    *edge = ends.len() as u32;
                    ends.push([node as u32, other]);
                }
                of_tetrahedra.as_flattened_mut()[slot as usize] = *edge;
            }
            starts.push(ends.len() as u32);
        }
        Self {
            ends,
            starts,
            of_tetrahedra,
        }
    }

    /// Those of a triangle, in the order of [`EDGES`]; `None` if it is not on the tetrahedra's edges.
    pub fn of_triangle(&self, corners: [u32; 3]) -> Option<[u32; 3]> {
        let find = |edge: usize| {
            let [a, b] = EDGES[edge].map(|corner| corners[corner]);
            let (low, high) = (a.min(b) as usize, a.max(b));
            (self.starts[low]..self.starts[low + 1]).find(|&own| self.ends[own as usize][1] == high)
        };
        Some([find(0)?, find(1)?, find(2)?])
    }
}

impl Mesh {
    /// The same shape with every edge halved, and so eight times the tetrahedra. The nodes keep their
    /// numbers. A plane mesh stays plane, with four times the triangles.
    pub fn halved(&self) -> Result<Self, MeshError> {
        if self.is_plane() {
            return self.section().halved().slab(self.is_axisymmetric());
        }
        let (edges, first) = (Edges::new(self), self.nodes().len() as u32);
        let middle = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|node| self.nodes()[node as usize]);
            [0, 1, 2].map(|axis| a[axis].midpoint(b[axis]))
        };
        let nodes = [self.nodes(), &Vec::from_iter(edges.ends.iter().map(middle))].concat();
        let length = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|node| nodes[node as usize]);
            (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>()
        };
        let mut tetrahedra = Vec::with_capacity(8 * self.tetrahedra().len());
        for (&[a, b, c, d], own) in self.tetrahedra().iter().zip(&edges.of_tetrahedra) {
            let [ab, ac, bc, ad, bd, cd] = own.map(|edge| first + edge);
            tetrahedra.extend([
                [a, ab, ac, ad],
                [b, ab, bc, bd],
                [c, ac, bc, cd],
                [d, ad, bd, cd],
            ]);
            // The octahedron that is left keeps its shape best if cut along its shortest diagonal.
            let mut diagonals = [[ab, cd], [ac, bd], [ad, bc]];
            diagonals.sort_by(|a, b| length(a).total_cmp(&length(b)));
            let [[from, to], one, other] = diagonals;
            tetrahedra.extend(
                one.into_iter()
                    .flat_map(|p| other.map(|q| [from, to, p, q])),
            );
        }
        let mut builder = Self::builder(nodes, tetrahedra).up(self.up());
        for region in self.regions() {
            let parts = region
                .tetrahedra
                .iter()
                .flat_map(|&own| 8 * own..8 * own + 8);
            builder = builder.region(&region.name, parts.collect());
        }
        for surface in self.surfaces() {
            let mut triangles = Vec::with_capacity(4 * surface.triangles.len());
            for &corners @ [a, b, c] in &surface.triangles {
                let own =
                    (edges.of_triangle(corners)).ok_or_else(|| MeshError::DetachedSurface {
                        surface: surface.name.clone(),
                        at: self.nodes()[a as usize],
                    })?;
                let [ab, ac, bc] = own.map(|edge| first + edge);
                triangles.extend([[a, ab, ac], [ab, b, bc], [ac, bc, c], [ab, bc, ac]]);
            }
            builder = builder.surface(&surface.name, triangles);
        }
        builder.build()
    }

    /// That of a plane mesh.
    fn section(&self) -> Section {
        let count = self.independent_nodes();
        let regions = self.regions().iter().map(|region| {
            let firsts = region.tetrahedra.iter().filter(|&own| own % 3 == 0);
            (region.name.clone(), firsts.map(|own| own / 3).collect())
        });
        let surfaces = self.surfaces().iter().map(|surface| {
            let on_first_plane =
                |&[a, b, _]: &[u32; 3]| (a.max(b) < count as u32).then_some([a, b]);
            let edges = surface.triangles.iter().filter_map(on_first_plane);
            (surface.name.clone(), edges.collect())
        });
        Section {
            points: (self.nodes()[..count].iter().map(|&[x, y, _]| [x, y])).collect(),
            triangles: self
                .tetrahedra()
                .iter()
                .step_by(3)
                .map(|&own| base(own))
                .collect(),
            regions: regions.collect(),
            edges: surfaces.collect(),
        }
    }
}

impl Section {
    /// Its plane mesh, turned about x = 0 or not.
    pub(crate) fn slab(&self, is_axisymmetric: bool) -> Result<Mesh, MeshError> {
        match is_axisymmetric {
            true => self.plane().axisymmetric().build(),
            false => self.plane_mesh(),
        }
    }

    fn halved(mut self) -> Self {
        let mut middles = HashMap::new();
        let mut middle = |ends: [u32; 2]| {
            let [a, b] = ends.map(|point| self.points[point as usize]);
            let key = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            *middles.entry(key).or_insert_with(|| {
                self.points
                    .push([0, 1].map(|axis| a[axis].midpoint(b[axis])));
                self.points.len() as u32 - 1
            })
        };
        let quarters = self.triangles.iter().flat_map(|&[a, b, c]| {
            let [ab, ac, bc] = [[a, b], [a, c], [b, c]].map(&mut middle);
            [[a, ab, ac], [ab, b, bc], [ac, bc, c], [ab, bc, ac]]
        });
        self.triangles = quarters.collect();
        for (_, edges) in &mut self.edges {
            let halves = edges
                .iter()
                .flat_map(|&ends| ends.map(|end| [end, middle(ends)]));
            *edges = halves.collect();
        }
        for (_, members) in &mut self.regions {
            *members = members
                .iter()
                .flat_map(|&own| 4 * own..4 * own + 4)
                .collect();
        }
        self
    }
}
