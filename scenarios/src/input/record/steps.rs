//! Totals or means over intervals, such as daily rain, kept as steps so that no water is lost or made.

use super::source::{DAY, duration};
use super::{Run, Source};
use crate::input::InputError;

/// Rows further apart than this many of the usual intervals have a gap between them.
const GAP: f64 = 1.5;
/// Times closer than this many seconds differ only by rounding.
const ROUNDING: f64 = 1e-3;

impl Source<'_> {
    /// From the start of the run to its end. `rate` takes a row's number and the length of its interval.
    pub(super) fn steps(
        &self,
        run: Run,
        rate: impl Fn(f64, f64) -> f64,
    ) -> Result<Vec<[f64; 2]>, InputError> {
        let is_zero_if_missing = self.missing_total()? == Some("zero");
        // Nothing has fallen yet at the start, so a steady start does not hang on one day's weather.
        let mut points = vec![[run.start, 0.0]];
        let mut step = |from: f64, to: f64, rate: f64| match &mut points[..] {
            [.., [_, before], [end, last]] if *before == rate && *last == rate => *end = to,
            [.., [_, last]] if *last == rate => points.push([to, rate]),
            _ => points.extend([[from, rate], [to, rate]]),
        };
        let mut reached = run.start;
        for (row, [from, to]) in self.intervals()?.into_iter().enumerate() {
            let (start, end) = (from.max(reached), to.min(run.end));
            if end <= start + ROUNDING {
                continue;
            }
            if start > reached + ROUNDING {
                if !is_zero_if_missing {
                    return Err(self.gap_before(row, [reached, start]));
                }
                step(reached, start, 0.0);
                reached = start;
            }
            let number = self.numbers[row].or(is_zero_if_missing.then_some(0.0));
            let number = number.ok_or_else(|| {
                self.problem_at(
                    row,
                    "there is no value; fill it in, or add missing = \"zero\" if nothing fell",
                )
            })?;
            step(reached, end, rate(number, to - from));
            reached = end;
        }
        if reached + ROUNDING < run.end {
            if !is_zero_if_missing {
                return Err(self.shortfall(reached, run));
            }
            step(reached, run.end, 0.0);
        }
        Ok(points)
    }

    /// The time that each row stands for.
    pub(super) fn intervals(&self) -> Result<Vec<[f64; 2]>, InputError> {
        let mut spacings: Vec<f64> = self.times.array_windows().map(|[a, b]| b - a).collect();
        if let Some(row) = spacings.iter().position(|&spacing| spacing < ROUNDING) {
            let other = self.record.place(row);
            return Err(self.problem_at(
                row + 1,
                format!("{other} has the same time; make them one row"),
            ));
        }
        spacings.sort_by(f64::total_cmp);
        let has_clock = self.is_dated() && self.times.iter().any(|time| time % DAY != 0.0);
        // A list of wet days alone shows its interval only where two are neighbours. A logger's odd row must not set it.
        let usual = spacings.get(if has_clock { spacings.len() / 2 } else { 0 });
        let usual = usual.copied().unwrap_or(DAY);
        // A day's total has that day's date, but a gauge is read when its interval is over.
        let starts_by_custom = if self.is_dated() {
            !has_clock
        } else {
            self.times[0] == 0.0
        };
        let stamp = self
            .table
            .optional("stamp", |own| own.choice(&["start", "end"]))?;
        let starts = stamp.map_or(starts_by_custom, |stamp| stamp == "start");
        let has_gaps = self.missing_total()? != Some("none");
        let interval = |(row, &time): (usize, &f64)| {
            let neighbour = if starts {
                Some(row + 1)
            } else {
                row.checked_sub(1)
            };
            let neighbour = neighbour.and_then(|row| self.times.get(row).copied());
            let other = neighbour.filter(|other| !has_gaps || (other - time).abs() <= GAP * usual);
            match starts {
                true => [time, other.unwrap_or(time + usual)],
                false => [other.unwrap_or(time - usual), time],
            }
        };
        Ok(self.times.iter().enumerate().map(interval).collect())
    }

    fn missing_total(&self) -> Result<Option<&'static str>, InputError> {
        self.missing(&["zero", "none"])
    }

    fn gap_before(&self, row: usize, gap: [f64; 2]) -> InputError {
        let [from, to] = gap.map(|time| self.when(time));
        let other = match row {
            0 => "start the run later, with `date` in [transient]",
            _ => "missing = \"none\" if each total runs to the next row",
        };
        self.problem_at(row, format!(
            "nothing is recorded from {from} to {to}; add missing = \"zero\" if nothing fell, or {other}"
        ))
    }

    fn shortfall(&self, reached: f64, run: Run) -> InputError {
        let [from, to] = [reached, run.end].map(|time| self.when(time));
        let fix = match reached > run.start {
            true => format!("end it by \"{}\"", duration(reached - run.start)),
            false => "move it with `date` in [transient]".to_owned(),
        };
        self.problem(format!(
            "nothing is recorded from {from} to the end of the run, {to}; {fix}, \
             or add missing = \"zero\" if nothing fell"
        ))
    }
}
