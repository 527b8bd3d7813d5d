//! A column as values of one type, for a format or a program that has types.

use std::borrow::Cow;

use super::column::{Cell, Values};
use super::{Column, number};

/// All the cells of a [`Column`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cells<'a> {
    /// NaN where missing.
    Numbers(Cow<'a, [f64]>),
    /// Whole numbers.
    Integers(Cow<'a, [Option<i64>]>),
    /// True and false.
    Flags(&'a [Option<bool>]),
    /// Anything else.
    Texts(Vec<Option<String>>),
}

impl Column {
    /// Its cells. Those of a CSV file become numbers only if nothing is lost by it.
    pub fn cells_by_type(&self) -> Cells<'_> {
        let texts = || Cells::Texts(self.cells().map(Cell::text).collect());
        let written = match &self.values {
            Values::Numbers(values) => return Cells::Numbers(values.into()),
            Values::Integers(values) => return Cells::Integers(values.into()),
            Values::Flags(values) => return Cells::Flags(values),
            Values::Texts(_) => return texts(),
            Values::Written(written, _) => written,
        };
        let is_whole = |text: &[u8]| {
            let value = Cell::Text(text).integer();
            value.is_some_and(|value| itoa::Buffer::new().format(value).as_bytes() == text)
        };
        let is_number = |text| match self.is_numeric {
            true => number::flag(text).is_none(),
            false => number::is_canonical(text),
        };
        let is_gap = |text| self.is_numeric && number::is_missing(text);
        let number = |cell: Cell| cell.number().map(|own| own.unwrap_or(f64::NAN));
        if written.filled().all(|text| is_whole(text) || is_gap(text)) {
            Cells::Integers(self.cells().map(Cell::integer).collect())
        } else if written.filled().all(is_number)
            && let Ok(numbers) = self.cells().map(number).collect()
        {
            Cells::Numbers(numbers)
        } else {
            texts()
        }
    }
}
