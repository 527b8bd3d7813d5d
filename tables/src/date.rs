//! Dates and times of day as people, loggers and spreadsheets write them.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

/// Years of two digits are read as 1950 to 2049, as spreadsheets do.
const CENTURY_TURNS: i16 = 50;

/// Each month in English, Portuguese, Spanish, French and German. Three letters are enough.
const MONTHS: [&str; 12] = [
    "january janeiro enero janvier januar",
    "february fevereiro febrero février fevrier februar",
    "march março marco marzo mars märz mrz",
    "april abril avril",
    "may maio mayo mai",
    "june junho junio juin juni",
    "july julho julio juillet juli",
    "august agosto août aout",
    "september setembro septiembre septembre",
    "october outubro octubre octobre oktober",
    "november novembro noviembre novembre",
    "december dezembro diciembre décembre decembre dezember",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: [&str; 9] = ["t", "st", "nd", "rd", "th", "of", "de", "at", "º"];

/// Which number comes first in a date such as `01/02/24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DateOrder {
    /// 1 February 2024.
    DayFirst,
    /// 2 January 2024.
    MonthFirst,
    /// 24 February 2001.
    YearFirst,
}

impl DateOrder {
    /// Every order.
    pub const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];

    /// Its name in files and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::DayFirst => "day-first",
            Self::MonthFirst => "month-first",
            Self::YearFirst => "year-first",
        }
    }
}

impl fmt::Display for DateOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Why text gives no date. Each message follows the text itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    /// It has another form, or is not in the calendar.
    #[error("is not a date; write one as 2024-01-31, or 2024-01-31 18:00")]
    NotADate,
    /// As `01/02/2024`, where nothing tells the order.
    #[error("could be {} or {}; write it as {} or {}", spelled(.0), spelled(.1), .0, .1)]
    Ambiguous(Date, Date),
    /// As `01/31/2024` among dates that are day-first.
    #[error("is not a date when read {0}; write all dates in one order")]
    OtherOrder(DateOrder),
}

pub(crate) fn spelled(date: &Date) -> impl fmt::Display {
    date.strftime("%-d %B %Y")
}

/// Reads a date, with or without a time of day. Any time zone is ignored.
///
/// ```
/// use tables::{DateOrder, parse_date};
///
/// assert_eq!(parse_date("31 Jan 2024, 6:30 pm", None)?, parse_date("2024-01-31T18:30", None)?);
/// assert_eq!(parse_date("1/2/24", Some(DateOrder::DayFirst))?.month(), 2);
/// assert!(parse_date("1/2/24", None).is_err());
/// # Ok::<(), tables::DateError>(())
/// ```
pub fn parse_date(text: &str, order: Option<DateOrder>) -> Result<DateTime, DateError> {
    let stamp = Stamp::parse(text).ok_or(DateError::NotADate)?;
    if let Some(order) = order {
        return stamp.read(order);
    }
    match [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| stamp.read(order)) {
        [Ok(a), Ok(b)] if a != b => Err(DateError::Ambiguous(a.date(), b.date())),
        [Ok(only), _] | [_, Ok(only)] => Ok(only),
        _ => Err(DateError::NotADate),
    }
}

/// A date as it was written, before the order of its numbers is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp {
    /// In each of [`DateOrder::ALL`].
    dates: [Option<Date>; 3],
    pub clock: Clock,
}

impl Stamp {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (date, clock) = match text.split_once(':') {
            Some((before, _)) => {
                let date = before.trim_end_matches(|c: char| c.is_ascii_digit());
                (date, Clock::parse(&text[date.len()..])?)
            }
            None => (&text[..], Clock::default()),
        };
        let dates = dates(&parts(date)?)?;
        (dates != [None; 3]).then_some(Self { dates, clock })
    }

    pub fn read(&self, order: DateOrder) -> Result<DateTime, DateError> {
        let date = self.dates[order as usize].ok_or(DateError::OtherOrder(order))?;
        let midnight = date.to_datetime(Time::midnight());
        Ok(midnight.saturating_add(self.clock.since_midnight))
    }

    /// Whether it says for itself which number is which, as `2024-01-02` and `2 Jan 2024` do.
    pub fn is_plain(&self) -> bool {
        self.dates.iter().all(|date| *date == self.dates[0])
    }
}

/// A time of day.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    since_midnight: SignedDuration,
    /// Ahead of UTC, if it says so.
    pub offset: Option<SignedDuration>,
}

impl Clock {
    /// From `18:30`, `6:30:15.5 PM`, `24:00` or `18:30+05:30`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let end = text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c));
        let (digits, rest) = text.split_at(end.unwrap_or(text.len()));
        let (hour, digits) = digits.split_once(':')?;
        let (minute, second) = digits.split_once(':').unwrap_or((digits, "0"));
        let (hour, minute): (u8, u8) = (hour.parse().ok()?, minute.parse().ok()?);
        let second: f64 = second.replace(',', ".").parse().ok()?;
        let rest = rest.replace([' ', '.', '\u{202f}'], "");
        let (hour, zone) = match rest.split_at_checked(2) {
            Some(("am", zone)) if hour <= 12 => (hour % 12, zone),
            Some(("pm", zone)) if hour <= 12 => (hour % 12 + 12, zone),
            _ => (hour, &rest[..]),
        };
        let seconds = 3600.0 * f64::from(hour) + 60.0 * f64::from(minute) + second;
        if minute > 59 || second > 60.0 || seconds > 86_400.0 {
            return None;
        }
        Some(Self {
            since_midnight: SignedDuration::from_secs_f64(seconds),
            offset: match zone {
                "" => None,
                _ => Some(offset(zone)?),
            },
        })
    }
}

/// From `z`, `utc`, `-03`, `+0530` or `gmt+05:30`.
fn offset(zone: &str) -> Option<SignedDuration> {
    let shift = (["z", "utc", "gmt"].iter())
        .find_map(|name| zone.strip_prefix(name))
        .unwrap_or(zone);
    let Some((sign, digits)) = shift.split_at_checked(1) else {
        return shift.is_empty().then_some(SignedDuration::ZERO);
    };
    let digits = digits.replace(':', "");
    let number = i64::from(digits.parse::<u16>().ok()?);
    let minutes = match digits.len() {
        ..=2 => 60 * number,
        _ => 60 * (number / 100) + number % 100,
    };
    match sign {
        "+" => Some(SignedDuration::from_mins(minutes)),
        "-" => Some(SignedDuration::from_mins(-minutes)),
        _ => None,
    }
}

#[derive(Clone, Copy)]
enum Part {
    /// Of one or two digits.
    Short(i8),
    Year(i16),
    Month(i8),
}

/// The numbers and month names in a date, unless it holds anything that no date does.
fn parts(mut text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::with_capacity(3);
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || "-/.,".contains(c));
        let Some(first) = text.chars().next() else {
            return Some(parts);
        };
        let is_like = |c: char| match first.is_ascii_digit() {
            true => c.is_ascii_digit(),
            false => c.is_alphabetic(),
        };
        let (word, rest) = text.split_at(text.find(|c| !is_like(c)).unwrap_or(text.len()));
        text = rest;
        let starts = |names: &str| {
            word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(word))
        };
        match (first.is_ascii_digit(), word.len()) {
            (true, 1 | 2) => parts.push(Part::Short(word.parse().ok()?)),
            (true, 4) => parts.push(Part::Year(word.parse().ok()?)),
            (true, 8) => parts.extend([
                Part::Year(word[..4].parse().ok()?),
                Part::Short(word[4..6].parse().ok()?),
                Part::Short(word[6..].parse().ok()?),
            ]),
            _ if FILLERS.contains(&word) || starts(WEEKDAYS) => {}
            _ => {
                let mut months = (1..).zip(MONTHS).filter(|(_, names)| starts(names));
                let (month, _) = months.next().filter(|_| months.next().is_none())?;
                parts.push(Part::Month(month));
            }
        }
    }
}

/// What the parts mean in each order.
fn dates(parts: &[Part]) -> Option<[Option<Date>; 3]> {
    use Part::*;
    let date = |year, month, day| Date::new(year, month, day).ok();
    let full = |year: i8| match i16::from(year) {
        year @ CENTURY_TURNS.. => 1900 + year,
        year => 2000 + year,
    };
    Some(match *parts {
        [Year(y), Short(m) | Month(m), Short(d)]
        | [Short(d), Month(m), Year(y)]
        | [Month(m), Short(d), Year(y)] => [date(y, m, d); 3],
        [Year(y), Short(m) | Month(m)] | [Short(m) | Month(m), Year(y)] => [date(y, m, 1); 3],
        [Month(m), Short(d), Short(y)] => [date(full(y), m, d); 3],
        [Short(a), Month(m), Short(b)] => {
            let usual = date(full(b), m, a);
            [usual, usual, date(full(a), m, b)]
        }
        [Short(a), Short(b), Year(y)] => [date(y, b, a), date(y, a, b), None],
        [Short(a), Short(b), Short(c)] => [
            date(full(c), b, a),
            date(full(c), a, b),
            date(full(a), b, c),
        ],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_date_with_one_meaning_needs_no_order() {
        let days = [
            "2024-03-25",
            "2024/3/25",
            "20240325",
            "25/03/2024",
            "3/25/2024",
            "25.03.24",
            "25-Mar-24",
            "25MAR2024",
            "Monday, March 25th, 2024",
            "25 de março de 2024",
            "25. März 2024",
            "2024-03-24 24:00",
            "3/25/24 12:00 AM",
        ];
        for text in days {
            assert_eq!(
                parse_date(text, None),
                Ok(date(2024, 3, 25).into()),
                "{text}"
            );
        }
        let evenings = [
            "1987-03-25T18:30",
            "1987-03-25 18:30:00.000Z",
            "1987-03-25 18:30:00 -03:00",
            "25/3/87 6:30 p.m.",
        ];
        for text in evenings {
            let evening = date(1987, 3, 25).at(18, 30, 0, 0);
            assert_eq!(parse_date(text, None), Ok(evening), "{text}");
        }
    }

    #[test]
    fn near_misses_are_not_dates() {
        let texts = [
            "",
            "dry",
            "12.5",
            "45292",
            "2023-02-29",
            "13/13/2024",
            "Jan-24",
            "1 jui 2024",
            "12:30",
            "2024-01-01 25:00",
            "2024-01-01 10:60",
            "2024-01-01 ?",
            "2024-01-01 1:00é",
        ];
        for text in texts {
            assert_eq!(parse_date(text, None), Err(DateError::NotADate), "{text}");
        }
    }
}
