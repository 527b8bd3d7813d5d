//! First guesses at the heads round a wraparound. They change the work, never the answer.

use fem3d::Flow;

use super::mesh::DamSection;

/// Where the section's planes stand for one wraparound.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub length: f64,
    pub planes: Vec<f64>,
}

/// A head for every point of the section on every plane, in the wall too.
#[derive(Clone, Debug)]
pub(super) struct Heads {
    layout: Layout,
    by_plane: Vec<Vec<f64>>,
}

impl Layout {
    pub fn remember(self, section: &DamSection, flow: &Flow, far_field: &[f64]) -> Heads {
        let mut solved = flow.heads().iter();
        let mut by_plane = vec![far_field.to_vec(); self.planes.len()];
        for (heads, &z) in by_plane.iter_mut().zip(&self.planes) {
            let points = heads.iter_mut().enumerate();
            let in_soil = points.filter(|(point, _)| !section.is_in_wall(*point, z, self.length));
            in_soil
                .zip(&mut solved)
                .for_each(|((_, head), solved)| *head = *solved);
        }
        Heads {
            layout: self,
            by_plane,
        }
    }

    /// A head for each node of the mesh.
    pub fn guess(&self, section: &DamSection, far_field: &[f64], last: Option<&Heads>) -> Vec<f64> {
        let mut heads = Vec::with_capacity(self.planes.len() * far_field.len());
        for &z in &self.planes {
            let points =
                (0..far_field.len()).filter(|&point| !section.is_in_wall(point, z, self.length));
            match last {
                None => heads.extend(points.map(|point| far_field[point])),
                Some(last) => {
                    let (planes, length) = (&last.layout.planes, last.layout.length);
                    // The flow round the tip moves with it.
                    let z = if z < self.length {
                        z * length / self.length
                    } else {
                        z - self.length + length
                    };
                    let next = planes
                        .partition_point(|&plane| plane <= z)
                        .clamp(1, planes.len() - 1);
                    let share =
                        ((z - planes[next - 1]) / (planes[next] - planes[next - 1])).min(1.0);
                    let (near, far) = (&last.by_plane[next - 1], &last.by_plane[next]);
                    heads.extend(
                        points.map(|point| near[point] + share * (far[point] - near[point])),
                    );
                }
            }
        }
        heads
    }
}
