//! A soil's saturated conductivity in space.

use std::ops::Mul;

use nalgebra::Vector3;

use super::Soil;
use crate::Axis;

/// A symmetric tensor. Most soils do not dip, and need only its diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conductivity {
    pub diagonal: Vector3<f64>,
    /// The term between the axes in whose plane the soil dips.
    between: f64,
    axes: [u8; 2],
}

impl Conductivity {
    pub const UNIT: Self = Self {
        diagonal: Vector3::new(1.0, 1.0, 1.0),
        between: 0.0,
        axes: [0, 1],
    };

    /// That of `soil`, scaled to `ks`.
    #[inline(always)]
    pub fn new(soil: &Soil, ks: f64, up: Axis) -> Self {
        let axes = [u8::from(up == Axis::X), up as u8];
        let (mut level, mut upward, mut between) = (ks, ks / soil.anisotropy, 0.0);
        if soil.dips() {
            [level, upward, between] = soil.tensor().map(|part| part * (ks / soil.ks));
        }
        let diagonal = match up {
            Axis::X => Vector3::new(upward, level, ks),
            Axis::Y => Vector3::new(level, upward, ks),
            Axis::Z => Vector3::new(level, ks, upward),
        };
        Self {
            diagonal,
            between,
            axes,
        }
    }
}

impl Mul<f64> for Conductivity {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self {
            diagonal: self.diagonal * factor,
            between: self.between * factor,
            ..self
        }
    }
}

impl Mul<Vector3<f64>> for Conductivity {
    type Output = Vector3<f64>;

    #[inline(always)]
    fn mul(self, gradient: Vector3<f64>) -> Vector3<f64> {
        let mut flux = gradient.component_mul(&self.diagonal);
        if self.between != 0.0 {
            let [level, up] = self.axes.map(usize::from);
            flux[level] += self.between * gradient[up];
            flux[up] += self.between * gradient[level];
        }
        flux
    }
}
