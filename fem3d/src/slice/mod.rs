//! Plane cuts through a flow, and the lines drawn on them.

mod chain;
mod cut;
mod field;
mod flow_lines;
mod gradients;
#[cfg(test)]
mod tests;

pub use field::{Field, Polyline};

use crate::{Axis, Flow, Region, Surface};
use chain::chain;
use cut::{Crossing, Cut, Plane};
use field::{between, outer_sides, sides};
use flow_lines::Tracer;

/// A flow on a plane: a section or a plan. See [`Flow::slice`].
pub struct Slice<'a> {
    flow: &'a Flow,
    at: f64,
    plane: Plane<'a>,
    cut: Cut,
}

impl Flow {
    /// The flow on the plane where the coordinate `normal` equals `at`. It is empty if the plane
    /// misses the mesh.
    ///
    /// A plane between two layers of elements shows the layer with the lower coordinate.
    pub fn slice(&self, normal: Axis, at: f64) -> Slice<'_> {
        let plane = Plane::new(self.mesh(), normal, at);
        Slice {
            flow: self,
            at,
            cut: plane.cut(),
            plane,
        }
    }
}

impl Slice<'_> {
    /// The mesh's axes that the two coordinates of a point lie along. In a section, the second
    /// is up.
    pub fn axes(&self) -> [Axis; 2] {
        self.plane.axes
    }

    /// A quantity that is given at the mesh's nodes, such as [`Flow::saturations`].
    pub fn field(&self, at_nodes: &[f64]) -> Field {
        Field {
            points: self.cut.points.clone(),
            triangles: self.cut.triangles.clone(),
            values: self.interpolate(at_nodes),
        }
    }

    /// The total head, whose contours are the equipotentials.
    pub fn heads(&self) -> Field {
        self.field(self.flow.heads())
    }

    /// The head less the elevation.
    pub fn pressure_heads(&self) -> Field {
        self.field(&self.flow.pressure_heads())
    }

    /// The parts of an equipotential, a contour of [`Slice::heads`], that are not under suction.
    pub fn saturated_parts(&self, equipotential: &[[f64; 2]], head: f64) -> Vec<Polyline> {
        let is_section = self.axes()[1] == self.flow.mesh().up();
        let pressure = |point: [f64; 2]| head - if is_section { point[1] } else { self.at };
        let mut parts = vec![Vec::new()];
        for ends in equipotential.windows(2) {
            let [before, after] = [ends[0], ends[1]].map(pressure);
            let surface = || between(ends[0], ends[1], before / (before - after));
            match (before >= 0.0, after >= 0.0, parts.last_mut()) {
                (true, true, Some(part)) => part.extend(ends),
                (true, false, Some(part)) => part.extend([ends[0], surface()]),
                (false, true, _) => parts.push(vec![surface(), ends[1]]),
                _ => {}
            }
        }
        parts.iter_mut().for_each(Vec::dedup);
        parts.retain(|part| part.len() > 1);
        parts
    }

    /// Where the pressure falls through zero. A seepage face is on the wet side of it.
    pub fn phreatic_lines(&self) -> Vec<Polyline> {
        (self.pressure_heads()).contours(-self.flow.pressure_rounding())
    }

    /// The closed lines round the soil that is under suction.
    pub fn dry_areas(&self) -> Vec<Polyline> {
        let mut suctions = self.pressure_heads();
        suctions
            .values
            .iter_mut()
            .for_each(|value| *value = -*value);
        suctions
            .areas_above(&[self.flow.pressure_rounding()])
            .concat()
    }

    /// Up to `count` lines along which the water flows, at equal steps of the inflow; or of the
    /// outflow, if the soil is draining. Flow across the plane is ignored.
    pub fn flow_lines(&self, count: usize) -> Vec<Polyline> {
        let Cut {
            crossings,
            triangles,
            parents,
            ..
        } = &self.cut;
        let mut fans = vec![Vec::new(); crossings.len()];
        for (triangle, corners) in triangles.iter().enumerate() {
            (corners.iter()).for_each(|&point| fans[point as usize].push(triangle));
        }
        let (pressure_heads, inflows) = (self.flow.pressure_heads(), self.flow.node_inflows());
        let velocity = |&parent: &u32| {
            let gradient = self.flow.gradient(parent as usize);
            let velocity = (self.flow).velocity(parent as usize, gradient, &pressure_heads);
            self.plane.project(velocity.into())
        };
        // The back of a plane mesh repeats its front.
        let at_node = |node: u32| inflows[node as usize % self.flow.mesh().independent_nodes()];
        // A point is on an inlet or outlet only if the whole edge that it lies on is.
        let inflow = |&Crossing(ends): &Crossing| match ends.map(at_node) {
            [a, b] if a * b > 0.0 => a,
            _ => 0.0,
        };
        let tracer = Tracer {
            cut: &self.cut,
            velocities: parents.iter().map(velocity).collect(),
            heads: self.interpolate(self.flow.heads()),
            inflows: crossings.iter().map(inflow).collect(),
            fans,
            slides_to: vec![true; crossings.len()],
        };
        let rim = self.rim(|_| true);
        let is_draining = inflows.iter().sum::<f64>() < -0.1 * self.flow.discharge();
        if !is_draining {
            return tracer.lines(&rim, count);
        }
        let pressure_heads = self.interpolate(&pressure_heads);
        let mut lines = tracer.reversed(&pressure_heads).lines(&rim, count);
        lines.iter_mut().for_each(|line| line.reverse());
        lines
    }

    /// The closed lines round a region: anticlockwise round its parts, and clockwise round holes.
    pub fn outline(&self, region: &Region) -> Vec<Polyline> {
        let mut is_inside = vec![false; self.flow.mesh().tetrahedra().len()];
        for &tetrahedron in &region.tetrahedra {
            is_inside[tetrahedron as usize] = true;
        }
        self.lines(self.rim(|parent| is_inside[parent as usize]))
    }

    /// The same round all the soil.
    pub fn border(&self) -> Vec<Polyline> {
        self.lines(self.rim(|_| true))
    }

    /// Lines that draw each edge of the elements once. Level and upright ones run straight on.
    pub fn edges(&self) -> Vec<Polyline> {
        let Cut {
            triangles,
            parents,
            points,
            ..
        } = &self.cut;
        let mut edges: Vec<([u32; 2], u32)> = (triangles.iter().zip(parents))
            .flat_map(|(&corners, &parent)| sides(corners).map(|side| (side, parent)))
            .collect();
        for ([a, b], _) in &mut edges {
            if points[*a as usize] > points[*b as usize] {
                std::mem::swap(a, b);
            }
        }
        edges.sort_unstable();
        let mut by_direction = [const { Vec::new() }; 3];
        for alike in edges.chunk_by(|a, b| a.0 == b.0) {
            // An element that is cut in four sides is two triangles.
            if matches!(alike, [first, second] if first.1 == second.1) {
                continue;
            }
            let [a, b] = alike[0].0.map(|point| points[point as usize]);
            by_direction[(0..2).find(|&i| a[i] == b[i]).unwrap_or(2)].push(alike[0].0);
        }
        self.lines(by_direction.iter().flat_map(|links| chain(links)).collect())
    }

    fn lines(&self, paths: Vec<Vec<u32>>) -> Vec<Polyline> {
        let point = |index: u32| self.cut.points[index as usize];
        (paths
            .into_iter()
            .map(|path| path.into_iter().map(point).collect()))
        .collect()
    }

    /// The segments in which the plane cuts a surface.
    pub fn trace(&self, surface: &Surface) -> Vec<[[f64; 2]; 2]> {
        self.links(surface)
            .map(|ends| ends.map(|end| self.plane.point(end)))
            .collect()
    }

    /// The same segments, joined into lines where they meet.
    pub fn joined_trace(&self, surface: &Surface) -> Vec<Polyline> {
        let point = |crossing: Crossing| self.plane.point(crossing);
        let mut links = Vec::from_iter(self.links(surface));
        for link in links.iter_mut().filter(|[a, b]| point(*a) > point(*b)) {
            link.reverse();
        }
        let paths = chain(&links).into_iter();
        paths
            .map(|path| path.into_iter().map(point).collect())
            .collect()
    }

    fn links(&self, surface: &Surface) -> impl Iterator<Item = [Crossing; 2]> {
        let crossings = surface
            .triangles
            .iter()
            .map(|&corners| self.plane.crossings(corners));
        crossings.filter_map(|ends| ends.try_into().ok())
    }

    /// The paths round the triangles whose tetrahedra are chosen.
    fn rim(&self, is_chosen: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
        let triangles = self.cut.triangles.iter().zip(&self.cut.parents);
        let chosen = triangles.filter(|&(_, &parent)| is_chosen(parent));
        chain(&outer_sides(chosen.map(|(&corners, _)| corners)))
    }

    fn interpolate(&self, at_nodes: &[f64]) -> Vec<f64> {
        (self.cut.crossings.iter())
            .map(|&crossing| self.plane.interpolate(crossing, at_nodes))
            .collect()
    }
}
