//! Plane cuts through a flow, and the lines drawn on them.

mod chain;
mod cut;
mod field;
mod flow_lines;
#[cfg(test)]
mod tests;

use foldhash::HashSet;

pub use field::{Field, Polyline};

use crate::{Axis, Flow, Region, Surface};
use chain::chain;
use cut::{Crossing, Cut, Plane};
use field::{between, sides};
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
        let pressure = self.field(&self.flow.pressure_heads());
        pressure.contours(-self.flow.pressure_rounding())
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
        let point = |index: u32| self.cut.points[index as usize];
        let paths = self.rim(|parent| is_inside[parent as usize]).into_iter();
        paths
            .map(|path| path.into_iter().map(point).collect())
            .collect()
    }

    /// The segments in which the plane cuts a surface.
    pub fn trace(&self, surface: &Surface) -> Vec<[[f64; 2]; 2]> {
        (surface.triangles.iter())
            .filter_map(|&corners| <[Crossing; 2]>::try_from(self.plane.crossings(corners)).ok())
            .map(|ends| ends.map(|end| self.plane.point(end)))
            .collect()
    }

    /// The paths round the triangles whose tetrahedra are chosen.
    fn rim(&self, is_chosen: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
        let mut links: Vec<[u32; 2]> = (self.cut.triangles.iter().zip(&self.cut.parents))
            .filter(|&(_, &parent)| is_chosen(parent))
            .flat_map(|(&corners, _)| sides(corners))
            .collect();
        let all: HashSet<[u32; 2]> = links.iter().copied().collect();
        links.retain(|&[a, b]| !all.contains(&[b, a]));
        chain(&links)
    }

    fn interpolate(&self, at_nodes: &[f64]) -> Vec<f64> {
        (self.cut.crossings.iter())
            .map(|&crossing| self.plane.interpolate(crossing, at_nodes))
            .collect()
    }
}
