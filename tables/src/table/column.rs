//! A column's cells, and what each can be read as.

use std::cmp::Ordering;

use super::number::{self, Marks, NumberError};
use super::parquet::Stored;

/// One column of a [`Table`](super::Table). Each constructor takes values, or options where some are missing.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) values: Values,
    /// How a Parquet file held it.
    pub(super) stored: Option<Stored>,
    /// Whether written cells are known to be numbers, whose spelling need not be kept.
    pub(super) is_numeric: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Values {
    /// NaN where missing.
    Numbers(Vec<f64>),
    Integers(Vec<Option<i64>>),
    Flags(Vec<Option<bool>>),
    Texts(Texts),
    /// A CSV file's cells, which may be text or numbers with these decimal marks.
    Written(Texts, Marks),
}

impl Column {
    pub(super) fn new(values: Values) -> Self {
        Self {
            values,
            stored: None,
            is_numeric: false,
        }
    }

    /// A column of real numbers. NaN counts as missing.
    pub fn numbers(values: impl IntoIterator<Item: Into<Option<f64>>>) -> Self {
        let values = values
            .into_iter()
            .map(|value| value.into().unwrap_or(f64::NAN));
        Self::new(Values::Numbers(values.collect()))
    }

    /// A column of whole numbers.
    pub fn integers(values: impl IntoIterator<Item: Into<Option<i64>>>) -> Self {
        Self::new(Values::Integers(
            values.into_iter().map(Into::into).collect(),
        ))
    }

    /// A column of true and false.
    pub fn flags(values: impl IntoIterator<Item: Into<Option<bool>>>) -> Self {
        Self::new(Values::Flags(values.into_iter().map(Into::into).collect()))
    }

    /// A column of text. Empty text counts as missing.
    pub fn texts(values: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::new(Values::Texts(values.into_iter().collect()))
    }

    /// One column's parts from several files, end to end.
    pub(super) fn joined(parts: &[&Self]) -> Self {
        let cells = || parts.iter().flat_map(|part| part.cells());
        let all = |is: fn(&Values) -> bool| parts.iter().all(|part| is(&part.values));
        let texts = || {
            cells()
                .map(|cell| cell.text().unwrap_or_default())
                .collect()
        };
        let column = if all(|values| matches!(values, Values::Numbers(_))) {
            Self::numbers(cells().map(Cell::real))
        } else if all(|values| matches!(values, Values::Integers(_))) {
            Self::integers(cells().map(Cell::integer))
        } else if all(|values| matches!(values, Values::Texts(_))) {
            Self::new(Values::Texts(texts()))
        } else {
            Self::new(Values::Written(texts(), Marks::POINT))
        };
        Self {
            stored: Stored::joined(parts.iter().map(|part| part.stored.as_ref())),
            ..column
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.cell(row))
    }

    pub(super) fn len(&self) -> usize {
        match &self.values {
            Values::Numbers(values) => values.len(),
            Values::Integers(values) => values.len(),
            Values::Flags(values) => values.len(),
            Values::Texts(texts) | Values::Written(texts, _) => texts.ends.len(),
        }
    }

    #[inline(always)]
    pub(super) fn cell(&self, row: usize) -> Cell<'_> {
        let cell = match &self.values {
            Values::Numbers(values) => (!values[row].is_nan()).then(|| Cell::Number(values[row])),
            Values::Integers(values) => values[row].map(Cell::Integer),
            Values::Flags(values) => values[row].map(Cell::Flag),
            Values::Texts(texts) => texts.get(row).map(Cell::Text),
            Values::Written(texts, marks) => texts.get(row).map(|text| Cell::Written(text, *marks)),
        };
        cell.unwrap_or(Cell::Missing)
    }

    /// Each cell's rank among the distinct values. Numbers come first, and rank alike from any kind of file.
    pub(super) fn ranks(&self) -> Vec<Option<u32>> {
        let mut keys: Vec<_> = (0..self.len())
            .filter_map(|row| Some((self.cell(row).key()?, row)))
            .collect();
        keys.sort_unstable_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        let mut ranks = vec![None; self.len()];
        for (group, rank) in keys.chunk_by(|(a, _), (b, _)| a == b).zip(0..) {
            group.iter().for_each(|&(_, row)| ranks[row] = Some(rank));
        }
        ranks
    }
}

/// Many short texts in one buffer, in UTF-8.
#[derive(Clone, Debug, Default)]
pub(super) struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }

    pub fn is_ascii(&self) -> bool {
        self.bytes.is_ascii()
    }

    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.ends.len()).filter_map(|row| self.get(row))
    }

    #[inline]
    fn get(&self, row: usize) -> Option<&[u8]> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.bytes[start..self.ends[row]]).filter(|text| !text.is_empty())
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut texts = Self::default();
        for text in values {
            texts.push(text.as_ref().as_bytes());
        }
        texts
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell<'a> {
    Missing,
    Number(f64),
    Integer(i64),
    Flag(bool),
    Text(&'a [u8]),
    Written(&'a [u8], Marks),
}

#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    /// With the whole part, which tells apart ids too long for an `f64`.
    Number(f64, i64),
    Text(&'a [u8]),
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn number(self) -> Result<Option<f64>, NumberError> {
        match self {
            Self::Missing => Ok(None),
            Self::Number(value) if value.is_finite() => Ok(Some(value)),
            Self::Number(_) => Err(NumberError::NotANumber),
            Self::Integer(value) => Ok(Some(value as f64)),
            Self::Flag(value) => Ok(Some(value.into())),
            Self::Text(text) => written_number(text, Marks::POINT),
            Self::Written(text, marks) => written_number(text, marks),
        }
    }

    fn real(self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Text(text) | Self::Written(text, _) => {
                str::from_utf8(text).ok()?.trim().parse().ok()
            }
            _ => None,
        }
    }

    pub fn text(self) -> Option<String> {
        match self {
            Self::Missing => None,
            Self::Number(value) => Some(value.to_string()),
            Self::Integer(value) => Some(value.to_string()),
            Self::Flag(value) => Some(value.to_string()),
            Self::Text(text) | Self::Written(text, _) => {
                Some(String::from_utf8_lossy(text).into_owned())
            }
        }
    }

    fn key(self) -> Option<Key<'a>> {
        match (self.number(), self) {
            (Ok(value), _) => {
                value.map(|value| Key::Number(value, self.integer().unwrap_or(value as i64)))
            }
            (Err(_), Self::Text(text) | Self::Written(text, _)) => {
                Some(Key::Text(text.trim_ascii()))
            }
            (Err(_), _) => None,
        }
    }
}

fn written_number(text: &[u8], marks: Marks) -> Result<Option<f64>, NumberError> {
    number::parse(text, marks)
        .map(Some)
        .or_else(|error| match number::flag(text) {
            Some(flag) => Ok(Some(flag.into())),
            None if number::is_missing(text) => Ok(None),
            None => Err(error),
        })
}
