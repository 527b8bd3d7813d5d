//! The layers of an extruded mesh, which let most work be done once for its section.

use std::ops::Range;

use super::cells::accumulate;
use crate::groups::Groups;

/// A section's triangles, extruded through planes. Any of the prisms may be left out.
#[derive(Debug)]
pub(crate) struct Prisms {
    /// In the section.
    pub points: usize,
    /// Their corners, ascending.
    pub triangles: Vec<[u32; 3]>,
    /// The planes, ascending.
    pub z: Vec<f64>,
    /// The parts of each layer's thickness that belong to its first plane and to its second.
    pub parts: Vec<[f64; 2]>,
    /// The sum of those of each plane that has a layer on either side.
    widths: Vec<f64>,
    /// The reciprocal of each layer's thickness.
    pub per_thickness: Vec<f64>,
    /// The first of each prism's three tetrahedra, layer by layer.
    firsts: Vec<Option<u32>>,
    /// Each as long as it can be.
    columns: Vec<Column>,
    /// The point and plane of each node.
    pub places: Vec<[u32; 2]>,
}

/// One triangle's prisms in consecutive layers.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub triangle: usize,
    pub layers: Range<usize>,
    /// The first tetrahedron of its last prism.
    pub tetrahedron: usize,
}

impl Column {
    /// Its triangle's corners, as nodes on one plane.
    #[inline]
    pub fn corners(&self, tetrahedra: &[[u32; 4]]) -> [u32; 3] {
        base(tetrahedra[self.tetrahedron])
    }
}

/// The corners of a prism on its first plane, from those of its first tetrahedron.
#[inline]
pub(crate) fn base([a, b, c, d]: [u32; 4]) -> [u32; 3] {
    [a, b, c.min(d)]
}

impl Prisms {
    /// `None` unless there are three or more planes, they ascend, and the prisms are in one piece.
    pub(super) fn new(
        points: usize,
        triangles: Vec<[u32; 3]>,
        z: &[f64],
        firsts: Vec<Option<u32>>,
    ) -> Option<Self> {
        let (first, last) = (z.first()?, z.last()?);
        let ascends = |pair: &[f64]| pair[1] - pair[0] > 1e-9 * (last - first).abs();
        if z.len() < 3 || firsts.is_empty() || !z.windows(2).all(ascends) {
            return None;
        }
        let places = (0..z.len() as u32)
            .flat_map(|plane| (0..points as u32).map(move |point| [point, plane]))
            .collect();
        let mut prisms = Self {
            points,
            triangles,
            z: z.to_vec(),
            parts: Vec::new(),
            widths: Vec::new(),
            per_thickness: z.windows(2).map(|z| 1.0 / (z[1] - z[0])).collect(),
            firsts,
            columns: Vec::new(),
            places,
        };
        prisms.divide(&vec![0.0; z.len()]);
        prisms.columns = prisms.columns_by(|_| 0);
        (!prisms.has_gap()).then_some(prisms)
    }

    /// Divides each layer between its planes, by their weights.
    pub(super) fn divide(&mut self, weights: &[f64]) {
        let parts = |(&[from, to], &[first, second]): (&[f64; 2], &[f64; 2])| {
            let lean = (first - second) / (to - from);
            [lean, -lean].map(|lean| 0.5 * (to - from + lean))
        };
        let layers = self.z.array_windows().zip(weights.array_windows());
        self.parts = layers.map(parts).collect();
        let widths = self.parts.array_windows();
        self.widths = widths.map(|[before, after]| before[1] + after[0]).collect();
    }

    /// The tetrahedra, in order, that could have a face among `nodes`.
    pub fn tetrahedra_near(&self, nodes: &[u32]) -> Vec<u32> {
        let (mut is_named, mut low, mut high) = (vec![false; self.points], usize::MAX, 0);
        for [point, plane] in nodes.iter().map(|&node| self.places[node as usize]) {
            is_named[point as usize] = true;
            (low, high) = (low.min(plane as usize), high.max(plane as usize));
        }
        let is_near = |&triangle: &usize| {
            let corners = self.triangles[triangle].into_iter();
            corners.filter(|&point| is_named[point as usize]).count() > 1
        };
        let triangles = Vec::from_iter((0..self.triangles.len()).filter(is_near));
        let mut near = Vec::new();
        for layer in low.saturating_sub(1)..(high + 1).min(self.z.len() - 1) {
            for &triangle in &triangles {
                near.extend(self.tetrahedra(triangle, layer).map(|own| own as u32));
            }
        }
        near
    }

    pub fn layers(&self) -> Range<usize> {
        0..self.z.len() - 1
    }

    /// The tetrahedra of one prism; none if it is left out.
    #[inline]
    pub fn tetrahedra(&self, triangle: usize, layer: usize) -> Range<usize> {
        let first = self.firsts[layer * self.triangles.len() + triangle];
        first.map_or(0..0, |first| first as usize..first as usize + 3)
    }

    /// The unbroken columns, in order of triangle.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The columns, cut wherever the `label` of the prisms' first tetrahedra changes.
    pub fn columns_by(&self, label: impl Fn(usize) -> u32) -> Vec<Column> {
        const LEFT_OUT: u32 = u32::MAX;
        let count = self.triangles.len();
        let (mut labels, mut starts) = (vec![LEFT_OUT; count], vec![0; count]);
        let (mut columns, beyond) = (Vec::with_capacity(count), vec![None; count]);
        for (layer, firsts) in self.firsts.chunks(count).chain([&beyond[..]]).enumerate() {
            for (triangle, (first, before)) in firsts.iter().zip(&mut labels).enumerate() {
                let label = first.map_or(LEFT_OUT, |first| label(first as usize));
                if label != *before {
                    let start = std::mem::replace(&mut starts[triangle], layer);
                    if std::mem::replace(before, label) != LEFT_OUT {
                        columns.push(Column {
                            triangle,
                            layers: start..layer,
                            tetrahedron: self.tetrahedra(triangle, layer - 1).start,
                        });
                    }
                }
            }
        }
        columns.sort_by_key(|column| column.triangle);
        columns
    }

    /// Adds to each plane its share of something that runs through `layers`.
    #[inline]
    pub fn lump(&self, per_metre: f64, layers: &Range<usize>, by_plane: &mut [f64]) {
        let Range { start, end } = *layers;
        accumulate(&mut by_plane[start], per_metre * self.parts[start][0]);
        let widths = &self.widths[start..end - 1];
        for (sum, width) in by_plane[start + 1..end].iter_mut().zip(widths) {
            accumulate(sum, per_metre * width);
        }
        accumulate(&mut by_plane[end], per_metre * self.parts[end - 1][1]);
    }

    /// Whether a triangle lies in a plane, or on the side of a prism.
    pub fn is_square_on(&self, corners: [u32; 3]) -> bool {
        let [a, b, c] = corners.map(|node| self.places[node as usize]);
        (a[1] == b[1] && b[1] == c[1]) || a[0] == b[0] || b[0] == c[0] || c[0] == a[0]
    }

    /// Whether each node is a corner of a prism, before any node is dropped.
    pub(super) fn used_nodes(&self) -> Vec<bool> {
        // How many more columns meet a node than meet the one on the plane before.
        let mut changes = vec![0_i32; self.places.len() + self.points];
        for Column {
            triangle, layers, ..
        } in &self.columns
        {
            for point in self.triangles[*triangle].map(|point| point as usize) {
                changes[layers.start * self.points + point] += 1;
                changes[(layers.end + 1) * self.points + point] -= 1;
            }
        }
        for node in self.points..self.places.len() {
            changes[node] += changes[node - self.points];
        }
        let counts = &changes[..self.places.len()];
        counts.iter().map(|&count| count > 0).collect()
    }

    /// Whether the prisms are in pieces, although their triangles might not be.
    fn has_gap(&self) -> bool {
        let starts = self.columns.iter().map(|column| column.layers.start);
        let ends = self.columns.iter().map(|column| column.layers.end);
        if starts.max() <= ends.min() {
            // One plane meets every column.
            return false;
        }
        let corners = |column: &Column| self.triangles[column.triangle];
        let pairs = (0..)
            .zip(&self.columns)
            .flat_map(|(index, column)| corners(column).map(|point| (point, index)));
        let at_point = Groups::<u32>::new(self.points, pairs);
        let mut is_reached = vec![false; self.columns.len()];
        let mut pending = vec![&self.columns[0]];
        while let Some(column) = pending.pop() {
            for point in corners(column) {
                for &index in at_point.of(point as usize) {
                    let other = &self.columns[index as usize];
                    let meets = other.layers.start <= column.layers.end
                        && column.layers.start <= other.layers.end;
                    if meets && !std::mem::replace(&mut is_reached[index as usize], true) {
                        pending.push(other);
                    }
                }
            }
        }
        is_reached.contains(&false)
    }
}
