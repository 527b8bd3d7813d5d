//! The layers of an extruded mesh, which let most work be done once for its section.

use std::ops::Range;

/// A section's triangles, extruded through planes. Each triangle starts at some plane and runs on
/// to the last, so the last layer is whole.
#[derive(Debug)]
pub(crate) struct Prisms {
    /// In the section.
    pub points: usize,
    /// The planes, ascending.
    pub z: Vec<f64>,
    /// Half the thickness of the layers on either side of each.
    widths: Vec<f64>,
    /// Each triangle's first layer.
    pub starts: Vec<usize>,
    /// The first of each prism's three tetrahedra, layer by layer.
    pub(super) firsts: Vec<Option<u32>>,
    /// The point and plane of each node.
    pub places: Vec<[u32; 2]>,
}

impl Prisms {
    /// `None` unless the prisms that have `firsts` are arranged as described above.
    pub(super) fn new(points: usize, z: &[f64], firsts: Vec<Option<u32>>) -> Option<Self> {
        let (first, last) = (z.first()?, z.last()?);
        let ascends = |pair: &[f64]| pair[1] - pair[0] > 1e-9 * (last - first).abs();
        if z.len() < 3 || firsts.is_empty() || !z.windows(2).all(ascends) {
            return None;
        }
        let mut starts = vec![0; firsts.len() / (z.len() - 1)];
        for (layer, prisms) in firsts.chunks(starts.len()).enumerate() {
            for (start, _) in starts.iter_mut().zip(prisms).filter(|(_, p)| p.is_none()) {
                if *start != layer || layer + 2 == z.len() {
                    return None;
                }
                *start += 1;
            }
        }
        let places = (0..z.len() as u32)
            .flat_map(|plane| (0..points as u32).map(move |point| [point, plane]))
            .collect();
        let width = |k: usize| 0.5 * (z[(k + 1).min(z.len() - 1)] - z[k.saturating_sub(1)]);
        Some(Self {
            points,
            z: z.to_vec(),
            widths: (0..z.len()).map(width).collect(),
            starts,
            firsts,
            places,
        })
    }

    pub fn last_layer(&self) -> usize {
        self.z.len() - 2
    }

    /// The tetrahedra of one prism; none if it is left out.
    #[inline]
    pub fn tetrahedra(&self, triangle: usize, layer: usize) -> Range<usize> {
        let first = self.firsts[layer * self.starts.len() + triangle];
        first.map_or(0..0, |first| first as usize..first as usize + 3)
    }

    /// For each triangle: its corners on the last layer, a tetrahedron there, and its first layer.
    pub fn columns(
        &self,
        tetrahedra: &[[u32; 4]],
    ) -> impl Iterator<Item = ([u32; 3], usize, usize)> {
        self.starts.iter().enumerate().map(|(triangle, &start)| {
            let first = self.tetrahedra(triangle, self.last_layer()).start;
            let [a, b, c, d] = tetrahedra[first];
            ([a, b, c.min(d)], first, start)
        })
    }

    /// Adds to each plane its share of something that runs from the layer `start` to the last.
    #[inline]
    pub fn lump(&self, per_metre: f64, start: usize, by_plane: &mut [f64]) {
        by_plane[start] += per_metre * 0.5 * (self.z[start + 1] - self.z[start]);
        for (sum, width) in by_plane[start + 1..]
            .iter_mut()
            .zip(&self.widths[start + 1..])
        {
            *sum += per_metre * width;
        }
    }

    /// Whether a triangle lies in a plane, or on the side of a prism.
    pub fn is_square_on(&self, corners: [u32; 3]) -> bool {
        let [a, b, c] = corners.map(|node| self.places[node as usize]);
        (a[1] == b[1] && b[1] == c[1]) || a[0] == b[0] || b[0] == c[0] || c[0] == a[0]
    }

    /// Marks the nodes that are corners of the `tetrahedra`, before any node is dropped.
    pub(super) fn mark_used(&self, tetrahedra: &[[u32; 4]], is_used: &mut [bool]) {
        for (triangle, &start) in self.starts.iter().enumerate() {
            for &node in tetrahedra[self.tetrahedra(triangle, start)].as_flattened() {
                is_used[node as usize] = true;
            }
        }
        for node in self.points..is_used.len() {
            is_used[node] |= is_used[node - self.points];
        }
    }

    /// Whether each triangle's tetrahedra all have the same one of `values`.
    pub fn is_uniform<T: PartialEq>(&self, values: &[T]) -> bool {
        let triangles = self.starts.len();
        let last = &values[values.len() - 3 * triangles..];
        let is_like_last = |layer: &[Option<u32>]| {
            layer
                .iter()
                .zip(last.as_chunks::<3>().0)
                .all(|(first, last)| {
                    first.is_none_or(|first| values[first as usize..][..3] == last[..])
                })
        };
        self.firsts.chunks(triangles).all(is_like_last)
    }
}
