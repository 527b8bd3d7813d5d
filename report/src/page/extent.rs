//! The stretch that some numbers cover.

/// From the lowest to the highest of some numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    /// The lowest.
    pub low: f64,
    /// The highest.
    pub high: f64,
}

impl Extent {
    /// Of the values that are finite; `None` if there is none.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        (values.into_iter().filter(|value| value.is_finite()))
            .map(|value| Self {
                low: value,
                high: value,
            })
            .reduce(|a, b| Self {
                low: a.low.min(b.low),
                high: a.high.max(b.high),
            })
    }

    /// The distance between the ends.
    pub fn size(self) -> f64 {
        self.high - self.low
    }

    /// Halfway between the ends.
    pub fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }
}
