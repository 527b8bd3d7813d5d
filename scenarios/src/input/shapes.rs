//! Lists of numbers: points, outlines and time series.

use fem3d::Series;

use super::{Dimension, InputError, Value};

impl Value<'_> {
    /// A point of `N` coordinates, in metres.
    pub fn point<const N: usize>(&self) -> Result<[f64; N], InputError> {
        let form = ["x", "y", "z"][..N.min(3)].join(", ");
        self.row([Dimension::Length; N], &form)
    }

    /// An outline or a polyline of at least `least` points, in metres.
    pub fn points(&self, least: usize) -> Result<Vec<[f64; 2]>, InputError> {
        let items = self.list()?;
        if items.len() < least || !items.iter().all(Value::is_list) {
            let form = "as in [[0, 0], [50, 20], …]";
            return Err(self.error(format!("must list at least {least} points, {form}")));
        }
        items.iter().map(Value::point).collect()
    }

    /// A constant, a table that names a record, or `[time, value]` pairs in order of time. A
    /// repeated time is a jump.
    pub fn series(&self, dimension: Dimension) -> Result<Series, InputError> {
        if self.is_table() {
            return self.recorded_series(dimension);
        }
        if !self.is_list() {
            return Ok(Series::constant(self.quantity(dimension)?));
        }
        let mut points: Vec<[f64; 2]> = Vec::new();
        for item in self.list()? {
            let point = item.row([Dimension::Time, dimension], "time, value")?;
            if point[0] < points.last().map_or(0.0, |last| last[0]) {
                return Err(item.error("times must start at 0 or later, and never go back"));
            }
            points.push(point);
        }
        Series::new(points).map_err(|error| self.problem(error))
    }

    /// A list of exactly `N` quantities, which `form` names.
    pub(crate) fn row<const N: usize>(
        &self,
        dimensions: [Dimension; N],
        form: &str,
    ) -> Result<[f64; N], InputError> {
        let items = self.list().unwrap_or_default();
        if items.len() != N {
            let hint = if items.len() > N {
                ", with decimal points and not commas"
            } else {
                ""
            };
            return Err(self.error(format!("must be [{form}]{hint}")));
        }
        let mut row = [0.0; N];
        for ((number, item), dimension) in row.iter_mut().zip(items).zip(dimensions) {
            *number = item.quantity(dimension)?;
        }
        Ok(row)
    }
}
