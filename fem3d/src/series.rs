//! Values that change with time.

/// A value that is linear between given times and constant outside them.
/// A time given twice is a jump.
#[derive(Clone, Debug, PartialEq)]
pub struct Series(Vec<[f64; 2]>);

/// Why points do not make a [`Series`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SeriesError {
    /// There are no points.
    #[error("the series is empty; give at least one [time, value] pair")]
    Empty,
    /// A time or value is infinite or not a number.
    #[error("point {} of the series is not finite; give two numbers", .index + 1)]
    NotFinite {
        /// The point, from 0.
        index: usize,
    },
    /// Time goes backwards.
    #[error("point {} of the series is at {time} s, before the one above it; list them in order of time", .index + 1)]
    OutOfOrder {
        /// The point, from 0.
        index: usize,
        /// Its time.
        time: f64,
    },
}

impl Series {
    /// A series through `[time in seconds, value]` points.
    pub fn new(points: Vec<[f64; 2]>) -> Result<Self, SeriesError> {
        if points.is_empty() {
            return Err(SeriesError::Empty);
        }
        for (index, &[time, value]) in points.iter().enumerate() {
            if !(time.is_finite() && value.is_finite()) {
                return Err(SeriesError::NotFinite { index });
            }
            if index > 0 && time < points[index - 1][0] {
                return Err(SeriesError::OutOfOrder { index, time });
            }
        }
        Ok(Self(points))
    }

    /// A value that never changes.
    pub fn constant(value: f64) -> Self {
        Self(vec![[0.0, value]])
    }

    /// The `[time, value]` points.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// The lowest and the highest value.
    pub fn range(&self) -> [f64; 2] {
        let values = self.0.iter().map(|point| point[1]);
        let lowest = values.clone().fold(f64::INFINITY, f64::min);
        [lowest, values.fold(lowest, f64::max)]
    }

    /// The value at `time`; at a jump, the value before it.
    ///
    /// ```
    /// let drawdown = fem3d::Series::new(vec![[0.0, 8.0], [0.0, 4.0], [10.0, 0.0]])?;
    /// assert_eq!([0.0, 5.0, 99.0].map(|t| drawdown.at(t)), [8.0, 2.0, 0.0]);
    /// # Ok::<(), fem3d::SeriesError>(())
    /// ```
    pub fn at(&self, time: f64) -> f64 {
        let next = self.0.partition_point(|point| point[0] < time);
        match (next.checked_sub(1).map(|i| self.0[i]), self.0.get(next)) {
            (Some([t0, v0]), Some([t1, v1])) => v0 + (v1 - v0) * ((time - t0) / (t1 - t0)),
            (Some([_, value]), None) | (None, Some(&[_, value])) => value,
            (None, None) => unreachable!("a series has a point"),
        }
    }
}

impl From<f64> for Series {
    fn from(value: f64) -> Self {
        Self::constant(value)
    }
}
