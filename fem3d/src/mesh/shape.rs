//! The geometry of one linear element.

use nalgebra::Vector3;

use super::Point;

/// A tetrahedron as three edges from its first corner, which keeps UTM coordinates accurate.
pub(crate) struct Tetrahedron {
    origin: Vector3<f64>,
    edges: [Vector3<f64>; 3],
}

impl Tetrahedron {
    #[inline]
    pub fn new(nodes: &[Point], corners: [u32; 4]) -> Self {
        let corner = |k: usize| Vector3::from(nodes[corners[k] as usize]);
        let origin = corner(0);
        Self {
            origin,
            edges: [corner(1) - origin, corner(2) - origin, corner(3) - origin],
        }
    }

    /// Negative when the corners are in left-handed order.
    #[inline]
    pub fn volume(&self) -> f64 {
        let [a, b, c] = &self.edges;
        a.dot(&b.cross(c)) / 6.0
    }

    /// Whether the volume is lost in rounding error.
    #[inline]
    pub fn is_flat(&self) -> bool {
        let [a, b, c] = &self.edges;
        let box_volume_squared = a.norm_squared() * b.norm_squared() * c.norm_squared();
        self.volume().powi(2) <= 1e-30 * box_volume_squared
    }

    /// The gradient of each corner's shape function.
    #[inline]
    pub fn gradients(&self) -> [Vector3<f64>; 4] {
        let [a, b, c] = &self.edges;
        let scale = 1.0 / (6.0 * self.volume());
        let (g1, g2, g3) = (b.cross(c) * scale, c.cross(a) * scale, a.cross(b) * scale);
        [-(g1 + g2 + g3), g1, g2, g3]
    }

    /// Each corner's shape function at `point`.
    pub fn weights(&self, point: Point) -> [f64; 4] {
        self.weigher()(point)
    }

    /// The same, for many points.
    #[inline]
    pub fn weigher(&self) -> impl Fn(Point) -> [f64; 4] + use<> {
        let (origin, gradients) = (self.origin, self.gradients());
        move |point| {
            let offset = Vector3::from(point) - origin;
            let mut weights = gradients.map(|gradient| gradient.dot(&offset));
            weights[0] += 1.0;
            weights
        }
    }
}

/// A triangle in space.
pub(crate) struct Triangle([Vector3<f64>; 3]);

impl Triangle {
    pub fn new(nodes: &[Point], corners: [u32; 3]) -> Self {
        Self(corners.map(|node| Vector3::from(nodes[node as usize])))
    }

    /// Twice its area long.
    pub fn normal(&self) -> Vector3<f64> {
        let [a, b, c] = &self.0;
        (b - a).cross(&(c - a))
    }

    pub fn area(&self) -> f64 {
        self.normal().norm() / 2.0
    }

    /// The gradient of each corner's shape function, within the triangle's plane.
    pub fn gradients(&self) -> [Vector3<f64>; 3] {
        let [a, b, c] = &self.0;
        let normal = self.normal();
        [c - b, a - c, b - a].map(|opposite| normal.cross(&opposite) / normal.norm_squared())
    }
}
