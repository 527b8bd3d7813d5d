//! Roots of functions of one variable.

/// Two positions between which a function changes sign, narrowed by the Illinois method.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bracket {
    older: (f64, f64),
    newer: (f64, f64),
}

impl Bracket {
    /// From two pairs of position and value.
    pub fn new(older: (f64, f64), newer: (f64, f64)) -> Self {
        Self { older, newer }
    }

    /// The best estimate of the root, and so the next position to try.
    pub fn guess(&self) -> f64 {
        let ((a, at_a), (b, at_b)) = (self.older, self.newer);
        if at_a == at_b {
            b
        } else {
            b - at_b * (b - a) / (at_b - at_a)
        }
    }

    /// Takes in the function's value at [`Self::guess`].
    pub fn narrow(&mut self, value: f64) {
        let tried = (self.guess(), value);
        if (value < 0.0) == (self.newer.1 < 0.0) {
            self.older.1 *= 0.5;
        } else {
            self.older = self.newer;
        }
        self.newer = tried;
    }

    /// Whether the next guess would move by no more than `tolerance`.
    pub fn is_settled(&self, tolerance: f64) -> bool {
        (self.guess() - self.newer.0).abs() <= tolerance
    }
}

/// The root of a rising function, looked for outwards from `start`.
pub(crate) fn rising_root(start: f64, mut function: impl FnMut(f64) -> f64) -> f64 {
    let mut near = (start, function(start));
    let mut stride = if near.1 < 0.0 { 1.0 } else { -1.0 };
    let mut bracket = loop {
        let far = (near.0 + stride, function(near.0 + stride));
        if far.1 * stride >= 0.0 || !far.1.is_finite() {
            break Bracket::new(near, far);
        }
        (near, stride) = (far, 2.0 * stride);
    };
    for _ in 0..200 {
        bracket.narrow(function(bracket.guess()));
        if bracket.is_settled(1e-14 * (1.0 + bracket.guess().abs())) {
            break;
        }
    }
    bracket.guess()
}
