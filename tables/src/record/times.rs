//! The column that says when each row was read.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use super::Header;
use crate::date::{Clock, DateError, DateOrder, Stamp};

/// When each row of a record was read, oldest first.
#[derive(Clone, Debug, PartialEq)]
pub enum Times {
    /// By the calendar.
    Dates(Vec<DateTime>),
    /// Since some start, in the unit of the column's header.
    Elapsed(Vec<f64>),
}

impl Times {
    /// Puts them in order, and gives each one's former index. Equal times keep their order, as
    /// seen from the oldest end of the file.
    pub(super) fn sort(&mut self) -> Vec<usize> {
        fn sort<T: Copy + PartialOrd>(times: &mut Vec<T>) -> Vec<usize> {
            let mut order: Vec<usize> = (0..times.len()).collect();
            if times.first() > times.last() {
                order.reverse();
            }
            let compare = |&a: &usize, &b: &usize| times[a].partial_cmp(&times[b]);
            order.sort_by(|a, b| compare(a, b).unwrap_or(std::cmp::Ordering::Equal));
            *times = order.iter().map(|&index| times[index]).collect();
            order
        }
        match self {
            Self::Dates(dates) => sort(dates),
            Self::Elapsed(times) => sort(times),
        }
    }
}

/// A column of dates, read in one order and on one clock.
pub(super) struct Calendar {
    pub dates: Vec<DateTime>,
    pub order: Option<DateOrder>,
    pub offset: Option<SignedDuration>,
}

/// Why the cell at an index gives no date.
pub(super) enum Doubt {
    Date(usize, DateError),
    PartlyConverted(usize),
}

impl Calendar {
    /// `clocks` are the times of day, if they have a column of their own.
    pub fn read(
        cells: &[String],
        clocks: Option<&[Clock]>,
        given: Option<DateOrder>,
    ) -> Result<Self, Doubt> {
        let stamp = |(index, cell): (usize, &String)| {
            let mut stamp = Stamp::parse(cell).ok_or(Doubt::Date(index, DateError::NotADate))?;
            stamp.clock = clocks.map_or(stamp.clock, |clocks| clocks[index]);
            Ok(stamp)
        };
        let stamps = cells.iter().enumerate().map(stamp);
        let stamps: Vec<Stamp> = stamps.collect::<Result<_, _>>()?;
        let needs_order = stamps.iter().position(|stamp| !stamp.is_plain());
        let (order, mut dates) = match given {
            Some(order) => (given, read_all(&stamps, order)?),
            None if needs_order.is_none() => (None, read_all(&stamps, DateOrder::DayFirst)?),
            None => only_reading(&stamps)?,
        };
        // A spreadsheet set to the other order swaps the dates that it can, and leaves the rest.
        if let Some(index) = needs_order
            && stamps.iter().any(Stamp::is_plain)
            && cells.iter().any(|cell| cell.get(4..5) == Some("-"))
            && !(dates.is_sorted() || dates.iter().rev().is_sorted())
        {
            return Err(Doubt::PartlyConverted(index));
        }
        let offsets = stamps.iter().map(|stamp| stamp.clock.offset);
        let oldest = std::iter::zip(&dates, offsets.clone()).min();
        let offset = oldest.and_then(|(_, offset)| offset);
        for (date, own) in dates.iter_mut().zip(offsets) {
            if let (Some(common), Some(own)) = (offset, own) {
                *date = date.saturating_add(common - own);
            }
        }
        Ok(Self {
            dates,
            order,
            offset,
        })
    }
}

fn read_all(stamps: &[Stamp], order: DateOrder) -> Result<Vec<DateTime>, Doubt> {
    let dates = stamps.iter().enumerate();
    dates
        .map(|(index, stamp)| stamp.read(order).map_err(|cause| Doubt::Date(index, cause)))
        .collect()
}

/// The dates, if every order that fits all of them gives the same ones, and that order if it is alone.
fn only_reading(stamps: &[Stamp]) -> Result<(Option<DateOrder>, Vec<DateTime>), Doubt> {
    let (mut fits, mut latest) = (Vec::new(), None);
    for order in DateOrder::ALL {
        match read_all(stamps, order) {
            Ok(dates) => fits.push((order, dates)),
            Err(Doubt::Date(index, cause)) if latest.is_none_or(|(last, _)| index > last) => {
                latest = Some((index, cause));
            }
            Err(_) => {}
        }
    }
    // Nearly any `25/03/24` is also a date in 2025, but days taken for years spread a record out.
    let span = |dates: &[DateTime]| Some(dates.iter().max()?.duration_since(*dates.iter().min()?));
    if let [others @ .., (DateOrder::YearFirst, dates)] = &fits[..]
        && others.iter().any(|(_, own)| span(own) <= span(dates))
    {
        fits.pop();
    }
    let mut fits = fits.into_iter();
    let Some((order, dates)) = fits.next() else {
        let (index, cause) = latest.unwrap_or((0, DateError::NotADate));
        return Err(Doubt::Date(index, cause));
    };
    let is_alone = fits.len() == 0;
    for (_, others) in fits {
        if let Some(index) = std::iter::zip(&dates, &others).position(|(a, b)| a != b) {
            let cause = DateError::Ambiguous(dates[index].date(), others[index].date());
            return Err(Doubt::Date(index, cause));
        }
    }
    Ok((is_alone.then_some(order), dates))
}

/// The dates that numbers stand for under a header such as `Date`: days as spreadsheets count them.
pub(super) fn serial_dates(header: &Header, numbers: &[f64]) -> Option<Vec<DateTime>> {
    /// From 1927 to 2119.
    const LIKELY: std::ops::Range<f64> = 10_000.0..80_000.0;
    let name = header.name.to_lowercase();
    let zero = DateTime::from(date(1899, 12, 30));
    let date = |days: &f64| {
        let since = SignedDuration::from_secs((days * 86_400.0).round() as i64);
        LIKELY.contains(days).then(|| zero.saturating_add(since))
    };
    let says_date = ["date", "data", "datum", "fecha"].map(|word| name.contains(word));
    (says_date.contains(&true)).then(|| numbers.iter().map(date).collect())?
}

/// The numbers in cells such as `0`, `1 day` and `10 days`, and the one unit that they have.
pub(super) fn with_one_unit(cells: &[String]) -> Option<(Vec<f64>, String)> {
    let (mut numbers, mut unit) = (Vec::new(), "");
    for cell in cells {
        let digits = cell.trim().trim_end_matches(char::is_alphabetic);
        let (number, own) = (digits.trim().parse().ok()?, &cell.trim()[digits.len()..]);
        if unit.is_empty() {
            unit = own;
        }
        let is_alike = own.trim_end_matches('s') == unit.trim_end_matches('s');
        if !(is_alike || own.is_empty() && number == 0.0) {
            return None;
        }
        numbers.push(number);
    }
    Some((numbers, unit.to_owned()))
}
