//! Times, in the unit that suits a run.

use fem3d::Series;
use scenarios::Model;

use crate::page::number::{plain, rounded};
use crate::page::{Axis, Figure, Xy};

pub const HOUR: f64 = 3600.0;
pub const DAY: f64 = 24.0 * HOUR;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    unit: &'static str,
    /// In that unit.
    pub seconds: f64,
    /// Of the run, in seconds.
    pub end: f64,
}

impl Clock {
    /// `None` for steady flow.
    pub fn of(model: &Model) -> Option<Self> {
        let end = *model.transient.as_ref()?.times.last()?;
        let units = [("days", DAY), ("h", HOUR), ("min", 60.0)];
        let fitting = units.into_iter().find(|(_, seconds)| end >= 3.0 * seconds);
        let (unit, seconds) = fitting.unwrap_or(("s", 1.0));
        Some(Self { unit, seconds, end })
    }

    /// A time without its unit.
    pub fn number(self, seconds: f64) -> String {
        plain(seconds / self.seconds)
    }

    /// A time with it.
    pub fn time(self, seconds: f64) -> String {
        let count = seconds / self.seconds;
        let number = plain(rounded(count, if count < 1.0 { 6 } else { 3 }));
        match (number.as_str(), self.unit) {
            ("1", "days") => "1 day".to_owned(),
            (number, unit) => format!("{number} {unit}"),
        }
    }

    pub fn label(self) -> String {
        format!("Time ({})", self.unit)
    }

    /// An empty chart of the whole run.
    pub fn chart(self, quantity: Axis) -> Figure {
        let time = Axis::linear(self.label()).including(0.0);
        Figure::chart(time.including(self.end / self.seconds), quantity)
    }

    /// Where a value at a time lies in such a chart.
    pub fn place(self, [seconds, value]: Xy) -> Xy {
        [seconds / self.seconds, value]
    }

    /// A series' own points during the run, so that its jumps stay sharp and no peak is missed.
    pub fn course(self, series: &Series) -> Vec<Xy> {
        let all = series.points().iter().copied();
        let during = all.filter(|[time, _]| (0.0..self.end).contains(time));
        let [first, last] = [0.0, self.end].map(|time| [time, series.at(time)]);
        [first].into_iter().chain(during).chain([last]).collect()
    }
}
