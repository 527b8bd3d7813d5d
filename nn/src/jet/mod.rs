//! Derivatives of a network by position, carried forward through its layers.
//!
//! Candle's second `backward()` is silently wrong, and nested reverse passes are slow anyway. A
//! value, its gradient and its Laplacian are closed under linear maps and under tanh, so one forward
//! pass gives all three, and one reverse pass over that gives their derivatives by the parameters.

mod candle;
mod pass;
mod tanh;

use std::ops::{Add, Mul, Sub};

/// A function of the plane at one point: its value, gradient and Laplacian.
///
/// Arithmetic on jets applies the product and chain rules.
///
/// ```
/// use nn::Jet;
///
/// let (x, y) = (Jet::x(3.0), Jet::y(4.0));
/// let potential = (x * x + y * y).ln();
/// assert!((potential.dx - 6.0 / 25.0).abs() < 1e-15 && potential.laplacian.abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet {
    /// f.
    pub value: f64,
    /// ∂f/∂x.
    pub dx: f64,
    /// ∂f/∂y.
    pub dy: f64,
    /// ∂²f/∂x² + ∂²f/∂y².
    pub laplacian: f64,
}

/// How much of a [`Jet`] a network should compute. The rest is left at zero, and costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The value alone.
    Value = 1,
    /// The value and the gradient.
    Gradient = 3,
    /// All of it.
    Laplacian = 4,
}

impl Jet {
    /// The jet of the zero function.
    pub const ZERO: Self = Self::constant(0.0);

    /// A constant.
    pub const fn constant(value: f64) -> Self {
        Self {
            value,
            dx: 0.0,
            dy: 0.0,
            laplacian: 0.0,
        }
    }

    /// The coordinate x.
    pub const fn x(value: f64) -> Self {
        Self {
            value,
            dx: 1.0,
            ..Self::ZERO
        }
    }

    /// The coordinate y.
    pub const fn y(value: f64) -> Self {
        Self {
            value,
            dy: 1.0,
            ..Self::ZERO
        }
    }

    /// The natural logarithm.
    #[inline]
    pub fn ln(self) -> Self {
        let slope = self.value.recip();
        self.chain(self.value.ln(), slope, -slope * slope)
    }

    /// One over the square root.
    #[inline]
    pub fn recip_sqrt(self) -> Self {
        let inverse = self.value.recip();
        let value = inverse.sqrt();
        self.chain(
            value,
            -0.5 * value * inverse,
            0.75 * value * inverse * inverse,
        )
    }

    /// g(self), from the value, slope and second derivative of g at `self.value`.
    #[inline]
    pub fn chain(self, value: f64, slope: f64, second: f64) -> Self {
        Self {
            value,
            dx: slope * self.dx,
            dy: slope * self.dy,
            laplacian: slope * self.laplacian + second * (self.dx * self.dx + self.dy * self.dy),
        }
    }

    /// Turns a loss's derivatives by the parts of `factor * f` into those by the parts of f.
    #[inline]
    pub fn before_product(self, factor: Self) -> Self {
        Self {
            value: self.dot(factor),
            dx: self.dx * factor.value + 2.0 * self.laplacian * factor.dx,
            dy: self.dy * factor.value + 2.0 * self.laplacian * factor.dy,
            laplacian: self.laplacian * factor.value,
        }
    }

    /// The sum of the products of matching parts.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.parts()
            .iter()
            .zip(other.parts())
            .map(|(a, b)| a * b)
            .sum()
    }

    #[inline]
    fn parts(self) -> [f64; 4] {
        [self.value, self.dx, self.dy, self.laplacian]
    }

    #[inline]
    fn from_parts(part: impl FnMut(usize) -> f64) -> Self {
        let [value, dx, dy, laplacian] = std::array::from_fn(part);
        Self {
            value,
            dx,
            dy,
            laplacian,
        }
    }
}

impl Add for Jet {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_parts(|part| self.parts()[part] + other.parts()[part])
    }
}

impl Sub for Jet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_parts(|part| self.parts()[part] - other.parts()[part])
    }
}

impl Mul for Jet {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let cross = 2.0 * (self.dx * other.dx + self.dy * other.dy);
        Self {
            value: self.value * other.value,
            dx: self.dx * other.value + self.value * other.dx,
            dy: self.dy * other.value + self.value * other.dy,
            laplacian: self.laplacian * other.value + self.value * other.laplacian + cross,
        }
    }
}

impl Add<f64> for Jet {
    type Output = Self;

    #[inline]
    fn add(self, constant: f64) -> Self {
        Self {
            value: self.value + constant,
            ..self
        }
    }
}

impl Sub<f64> for Jet {
    type Output = Self;

    #[inline]
    fn sub(self, constant: f64) -> Self {
        Self {
            value: self.value - constant,
            ..self
        }
    }
}

impl Mul<f64> for Jet {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::from_parts(|part| self.parts()[part] * factor)
    }
}
