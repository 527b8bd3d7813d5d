//! Joins the zones' triangles into one section, slit open along the cutoffs.

use std::collections::{HashMap, HashSet};

use fem3d::Section;
use rayon::prelude::*;

use super::division::Division;
use super::layout::Layout;
use crate::drawing::Drawing;
use crate::geometry::Vec2;

pub(super) struct Assembly<'a> {
    layout: &'a Layout,
    division: &'a Division,
    points: Vec<Vec2>,
    /// Each triangle's corners, anticlockwise, and its zone.
    triangles: Vec<([usize; 3], usize)>,
}

/// The triangle to the left of each directed edge, and which of its corners the edge starts at.
type Owners = HashMap<[usize; 2], (usize, usize)>;

impl<'a> Assembly<'a> {
    pub fn new(layout: &'a Layout, division: &'a Division) -> Self {
        Self {
            layout,
            division,
            points: division.points.clone(),
            triangles: Vec::new(),
        }
    }

    pub fn add_zone(
        &mut self,
        zone: usize,
        interior: impl Iterator<Item = Vec2>,
        triangles: Vec<[usize; 3]>,
    ) {
        self.points.extend(interior);
        self.triangles
            .extend(triangles.into_iter().map(|corners| (corners, zone)));
    }

    pub fn finish(mut self, drawing: &Drawing) -> Section {
        let owners = self.owners();
        self.slit(&owners);

        // Numbered from left to right, neighbours lie close in memory and in the solver's matrix.
        let mut order: Vec<_> = (0..self.points.len()).collect();
        let key = |point: usize| {
            (
                (self.points[point].x / self.layout.tolerance).round() as i64,
                (self.points[point].y / self.layout.tolerance) as i64,
            )
        };
        order.sort_by_cached_key(|&point| key(point));
        let mut number = vec![0; order.len()];
        order
            .iter()
            .zip(0..)
            .for_each(|(&point, rank)| number[point] = rank);

        let mut edges: Vec<_> = drawing
            .boundaries
            .iter()
            .map(|boundary| (boundary.name.to_owned(), Vec::new()))
            .collect();
        for (segment, chain) in self.layout.segments.iter().zip(&self.division.chains) {
            for (boundary, piece) in segment
                .boundaries
                .iter()
                .flat_map(|&boundary| chain.windows(2).map(move |piece| (boundary, piece)))
            {
                let faces = [[piece[0], piece[1]], [piece[1], piece[0]]];
                let sides = faces
                    .iter()
                    .filter_map(|face| owners.get(face))
                    .take(1 + usize::from(segment.cutoff));
                let ends = |&(triangle, corner): &(usize, usize)| {
                    [corner, (corner + 1) % 3].map(|end| number[self.triangles[triangle].0[end]])
                };
                edges[boundary].1.extend(sides.map(ends));
            }
        }

        let mut triangles: Vec<_> = self
            .triangles
            .iter()
            .map(|&(corners, zone)| (corners.map(|point| number[point]), zone))
            .collect();
        triangles.par_sort_unstable_by_key(|&(corners @ [a, b, c], _)| (a.min(b).min(c), corners));
        let mut regions = vec![(String::new(), Vec::new()); self.layout.stacks.len()];
        triangles
            .iter()
            .zip(0..)
            .for_each(|(&(_, zone), triangle)| regions[zone].1.push(triangle));
        Section {
            points: order
                .iter()
                .map(|&point| (self.points[point] + self.layout.origin).into())
                .collect(),
            triangles: triangles.into_iter().map(|(corners, _)| corners).collect(),
            regions,
            edges,
        }
    }

    /// The owners of the edges that touch a segment.
    fn owners(&self) -> Owners {
        let mut owners = Owners::new();
        for (triangle, (corners, _)) in self.triangles.iter().enumerate() {
            for corner in 0..3 {
                let edge @ [from, to] = [corners[corner], corners[(corner + 1) % 3]];
                if from.min(to) < self.division.points.len() {
                    owners.insert(edge, (triangle, corner));
                }
            }
        }
        owners
    }

    /// Gives a node of its own to each fan of triangles that water can pass through. That opens the
    /// cutoffs, and parts zones that touch only at a point.
    fn slit(&mut self, owners: &Owners) {
        let walls = self
            .layout
            .segments
            .iter()
            .zip(&self.division.chains)
            .filter(|(segment, _)| segment.cutoff);
        let walls: HashSet<_> = walls
            .flat_map(|(_, chain)| chain.windows(2))
            .flat_map(|piece| [[piece[0], piece[1]], [piece[1], piece[0]]])
            .collect();
        let before = self.triangles.clone();
        // A fan starts at an edge with a wall, or nothing, on its right.
        let starts_fan = |&[from, to]: &[usize; 2]| {
            walls.contains(&[from, to]) || !owners.contains_key(&[to, from])
        };
        let mut starts: Vec<_> = owners.keys().copied().filter(starts_fan).collect();
        starts.sort_unstable();
        for pair in starts.windows(2).filter(|pair| pair[0][0] == pair[1][0]) {
            let (node, mut edge) = (pair[1][0], pair[1]);
            self.points.push(self.points[node]);
            while let Some(&(triangle, corner)) = owners.get(&edge) {
                self.triangles[triangle].0[corner] = self.points.len() - 1;
                edge = [node, before[triangle].0[(corner + 2) % 3]];
                if walls.contains(&edge) {
                    break;
                }
            }
        }
    }
}
