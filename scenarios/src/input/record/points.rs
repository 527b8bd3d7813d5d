//! Readings of a moment, such as water levels, joined by straight lines.

use fem3d::Series;

use super::source::duration;
use super::unit::time_unit;
use super::{Run, Source};
use crate::input::{Dimension, InputError};

/// Bare times that span less than this share of the run were hardly meant as seconds.
const LEAST_BARE_SHARE: f64 = 0.01;

impl Source<'_> {
    /// From the start of the run to its end, times `size`.
    pub(super) fn points(
        &self,
        run: Run,
        dimension: Dimension,
        size: f64,
    ) -> Result<Vec<[f64; 2]>, InputError> {
        let is_rate = dimension == Dimension::Velocity;
        let missing = self.missing(if is_rate { &["zero"] } else { &["hold"] })?;
        if let Some(stamp) = self.table.get("stamp") {
            return Err(stamp.problem("this goes with totals, such as rain in mm; remove it"));
        }
        let mut points = Vec::with_capacity(self.times.len());
        for (row, (&time, number)) in self.times.iter().zip(&self.numbers).enumerate() {
            match number {
                Some(number) => points.push([time, size * number]),
                None if !is_rate || time > run.end => {}
                None if missing.is_some() => points.push([time, 0.0]),
                None => {
                    let fix = "fill it in, or add missing = \"zero\"";
                    return Err(self.problem_at(row, format!("there is no value; {fix}")));
                }
            }
        }
        let whole = Series::new(points).map_err(|error| self.problem(error))?;
        if missing.is_none() {
            self.check_reach(whole.points(), run)?;
        }
        let within =
            (whole.points().iter()).filter(|[time, _]| (run.start..run.end).contains(time));
        let [first, last] = [run.start, run.end].map(|time| [time, whole.at(time)]);
        let mut points: Vec<_> = [first]
            .iter()
            .chain(within)
            .chain([&last])
            .copied()
            .collect();
        points.dedup();
        Ok(points)
    }

    /// Times since the start are a scenario, which holds beyond its ends as one in the file does.
    /// Dates are a history, of which nothing is known beyond its ends.
    fn check_reach(&self, points: &[[f64; 2]], run: Run) -> Result<(), InputError> {
        let time = |index: usize| points[index.min(points.len() - 1)][0];
        let (first, last) = (time(0), time(usize::MAX));
        if !self.is_dated() {
            let is_doubtful = last < LEAST_BARE_SHARE * run.end || first >= run.end;
            return match time_unit(&self.record) {
                Ok(None) if is_doubtful && last > first => Err(self.problem(format!(
                    "its times are taken as seconds, and go from {} to {} in a run of {}; \
                     give their unit in the header, as in \"time (days)\"",
                    self.when(first),
                    self.when(last),
                    self.when(run.end)
                ))),
                _ => Ok(()),
            };
        }
        // A reading stands until the next one is due.
        let due = last + (last - time(points.len().saturating_sub(2)));
        let fix = if first > run.start {
            "start it later with `date` in [transient]".to_owned()
        } else if due <= run.start {
            "start it earlier with `date` in [transient]".to_owned()
        } else if due < run.end {
            format!("end it by \"{}\"", duration(due - run.start))
        } else {
            return Ok(());
        };
        let [first, last, start, end] = [first, last, run.start, run.end].map(|own| self.when(own));
        Err(self.problem(format!(
            "its readings go from {first} to {last}, but the run from {start} to {end}; {fix}, \
             or add missing = \"hold\" to keep the nearest reading"
        )))
    }
}
