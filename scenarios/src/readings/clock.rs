//! When a record's rows were read.

use jiff::civil::Time;
use tables::{DateError, DateOrder, DateTime, Record, Times};

use crate::input::{Dimension, UnitError, rounded};

/// The time of each row, and how the record writes it.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Seconds since time zero, oldest first.
    pub times: Vec<f64>,
    written: Times,
    order: Option<DateOrder>,
    /// That of elapsed times.
    unit: Option<String>,
}

/// Why text names no time in a record. Each message follows the text itself.
#[derive(Debug, thiserror::Error)]
pub enum TimeError {
    /// The record has dates.
    #[error(transparent)]
    Date(#[from] DateError),
    /// It has elapsed times.
    #[error("is not a time like those of the readings: it {0}")]
    Elapsed(#[from] UnitError),
}

impl Clock {
    pub(super) fn new(record: &Record, times: Vec<f64>) -> Self {
        Self {
            times,
            written: record.times().clone(),
            order: record.order(),
            unit: record.time_header().unit.clone(),
        }
    }

    /// A row's date in ISO form, with its time of day if it has one, or its elapsed time.
    pub fn label(&self, row: usize) -> String {
        match &self.written {
            Times::Dates(dates) if dates[row].time() == Time::MIN => dates[row].date().to_string(),
            Times::Dates(dates) => dates[row].to_string(),
            Times::Elapsed(times) => match &self.unit {
                Some(unit) => format!("{} {unit}", rounded(times[row])),
                None => rounded(times[row]),
            },
        }
    }

    /// The rows' times as the record gives them.
    pub fn written(&self) -> &Times {
        &self.written
    }

    /// The unit of elapsed times, if the record gives one.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// How many rows were read up to a date, with the whole of that day, or up to an elapsed time.
    pub fn rows_until(&self, text: &str) -> Result<usize, TimeError> {
        Ok(match &self.written {
            Times::Dates(dates) => {
                let last = tables::parse_date(text, self.order)?;
                let is_whole_day = last.time() == Time::MIN;
                let is_in =
                    |own: &DateTime| *own <= last || is_whole_day && own.date() == last.date();
                dates.partition_point(is_in)
            }
            Times::Elapsed(times) => match Dimension::Ratio.parse(text) {
                Ok(last) => times.partition_point(|&own| own <= last),
                Err(_) => {
                    let last = Dimension::Time.parse(text)?;
                    self.times.partition_point(|&own| own <= last)
                }
            },
        })
    }
}
