//! The size of the gradient over a cut.

use foldhash::HashMap;
use nalgebra::Vector3;

use super::cut::{cross, step};
use super::{Field, Slice};

impl Slice<'_> {
    /// The size of the head's gradient, with its part across the plane. At each point it is the mean
    /// of the elements round it, by area; each region has its own, so that it jumps between soils.
    ///
    /// It leaves out the elements whose pressure heads are all below `least`.
    pub fn gradients(&self, least: f64) -> Field {
        let pressure_heads = self.pressure_heads().values;
        let (mesh, cut) = (self.flow.mesh(), &self.cut);
        let mut region_of = vec![u32::MAX; mesh.tetrahedra().len()];
        for (index, region) in (0..).zip(mesh.regions()) {
            (region.tetrahedra.iter()).for_each(|&own| region_of[own as usize] = index);
        }
        let mut numbers: HashMap<[u32; 2], u32> = HashMap::default();
        let (mut points, mut sums) = (Vec::new(), Vec::<(Vector3<f64>, f64)>::new());
        let mut triangles = Vec::with_capacity(cut.triangles.len());
        for (corners, &parent) in cut.triangles.iter().zip(&cut.parents) {
            if corners
                .iter()
                .all(|&own| pressure_heads[own as usize] < least)
            {
                continue;
            }
            let [a, b, c] = corners.map(|point| cut.points[point as usize]);
            let area = cross(step(a, b), step(a, c)).max(f64::MIN_POSITIVE.sqrt());
            let gradient = self.flow.gradient(parent as usize);
            triangles.push(corners.map(|point| {
                let key = [point, region_of[parent as usize]];
                let number = *numbers.entry(key).or_insert_with(|| {
                    points.push(cut.points[point as usize]);
                    sums.push((Vector3::zeros(), 0.0));
                    points.len() as u32 - 1
                });
                let (sum, weight) = &mut sums[number as usize];
                (*sum, *weight) = (*sum + area * gradient, *weight + area);
                number
            }));
        }
        let values = sums.iter().map(|(sum, weight)| (sum / *weight).norm());
        Field {
            points,
            triangles,
            values: values.collect(),
        }
    }
}
