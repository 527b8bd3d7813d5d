//! One number for each of several planes of an extruded mesh, in the shape of a vector register.
//!
//! Arithmetic goes lane by lane and is never fused, so every processor gives the same bits.

use std::array::from_fn;

/// The planes that the equations take at once, where there are that many.
pub(crate) const WIDE: usize = 8;
/// The same, where there are fewer.
pub(crate) const NARROW: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes<T, const N: usize>(pub [T; N]);

impl<T: Copy, const N: usize> Lanes<T, N> {
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    pub fn from_fn(lane: impl FnMut(usize) -> T) -> Self {
        Self(from_fn(lane))
    }

    #[inline(always)]
    pub fn load(values: &[T], first: usize) -> Self {
        let values = &values[first..first + N];
        Self::from_fn(|lane| values[lane])
    }

    #[inline(always)]
    pub fn store(self, values: &mut [T], first: usize) {
        values[first..first + N].copy_from_slice(&self.0);
    }

    /// Like [`Lanes::load`], with `outside` beyond the ends. `first` may have wrapped below 0.
    #[inline(always)]
    pub fn window(values: &[T], first: usize, outside: T) -> Self {
        // One load from either place. Two would be merged lane by lane, and spoil all that follows.
        let padded;
        let values = match values.get(first..first.wrapping_add(N)) {
            Some(values) => values,
            None => {
                padded = Self::padded(values, first, outside);
                &padded.0[..]
            }
        };
        Self::load(values, 0)
    }

    #[cold]
    #[inline(never)]
    fn padded(values: &[T], first: usize, outside: T) -> Self {
        Self::from_fn(|lane| *values.get(first.wrapping_add(lane)).unwrap_or(&outside))
    }

    /// Like [`Lanes::store`], but only the lanes that fit.
    #[inline(always)]
    pub fn store_within(self, values: &mut [T], first: usize) {
        match values.len() - first {
            room if room >= N => self.store(values, first),
            room => values[first..].copy_from_slice(&self.0[..room]),
        }
    }

    #[inline(always)]
    pub fn map<U: Copy>(self, change: impl Fn(T) -> U) -> Lanes<U, N> {
        Lanes::from_fn(|lane| change(self.0[lane]))
    }

    #[inline(always)]
    pub fn zip<U: Copy>(self, other: Self, combine: impl Fn(T, T) -> U) -> Lanes<U, N> {
        Lanes::from_fn(|lane| combine(self.0[lane], other.0[lane]))
    }

    #[inline(always)]
    pub fn all(self, test: impl Fn(T) -> bool) -> bool {
        self.0.iter().fold(true, |all, &value| all & test(value))
    }
}

impl<const N: usize> Lanes<f64, N> {
    #[inline(always)]
    pub fn add_to(self, sums: &mut [f64], first: usize) {
        (Self::load(sums, first) + self).store(sums, first);
    }

    /// Zero in the lanes that an earlier one of the [`runs`] has `covered`.
    #[inline(always)]
    pub fn past(self, covered: usize) -> Self {
        static STEP: [[f64; WIDE]; 2] = [[0.0; WIDE], [1.0; WIDE]];
        self * Self::load(STEP.as_flattened(), WIDE - covered)
    }

    /// Unlike [`f64::min`], one instruction.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    /// `then` where this is at least `limit`, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn at_least(self, limit: Self, then: Self, otherwise: Self) -> Self {
        Self::from_fn(|lane| {
            if self.0[lane] >= limit.0[lane] {
                then.0[lane]
            } else {
                otherwise.0[lane]
            }
        })
    }
}

/// Covers `count` planes with runs of `N`: each run's first plane, and how many of its lanes the run
/// before it has already covered.
#[inline(always)]
pub(crate) fn runs<const N: usize>(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count.div_ceil(N)).map(move |run| {
        let first = (run * N).min(count - N);
        (first, run * N - first)
    })
}

macro_rules! lane_by_lane {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Copy + std::ops::$name<Output = T>, const N: usize> std::ops::$name for Lanes<T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, T::$method)
            }
        }

        impl<const N: usize> std::ops::$name<f64> for Lanes<f64, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.map(|own| own.$method(other))
            }
        }
    )*};
}

lane_by_lane!(Add add, Sub sub, Mul mul, Div div);
