//! Which of the rows at the top of a sheet or a CSV file is its header.

use std::cmp::Reverse;

use csv::ByteRecord;

use super::column::Texts;
use super::number;
use crate::date::Stamp;

/// How many rows from the top decide the header.
pub(super) const SAMPLE_ROWS: usize = 100;

/// What is known of a table before it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Any,
    /// Each row starts with a date or a time.
    Timed,
}

/// The header's index among `rows`, none of which is blank.
pub(super) fn find(rows: &[&ByteRecord], shape: Shape) -> Option<usize> {
    let words = |row: &ByteRecord| row.iter().filter(|cell| is_word(cell)).count();
    let first_timed = (1..rows.len()).find(|&index| is_timed(rows[index]));
    match first_timed.filter(|_| shape == Shape::Timed) {
        Some(end) => {
            let is_units = |index: usize| {
                index > 0
                    && words(rows[index - 1]) >= words(rows[index])
                    && filled(rows[index]).last().is_some_and(is_unit)
                    && filled(rows[index]).skip(1).all(is_unit)
            };
            let candidates = (0..end).filter(|&index| !is_units(index));
            candidates.max_by_key(|&index| words(rows[index]))
        }
        // A title above the header has fewer words than it, and a row below has no more.
        None => (0..rows.len()).min_by_key(|&index| Reverse(words(rows[index]))),
    }
}

/// Each column with its index and its name, but for those that have neither a name nor a cell.
pub(super) fn named(
    header: &ByteRecord,
    columns: Vec<Texts>,
) -> impl Iterator<Item = (usize, String, Texts)> {
    (std::iter::zip(header, columns).enumerate())
        .filter(|(_, (name, cells))| !name.is_empty() || cells.filled().next().is_some())
        .map(|(index, (name, cells))| (index, name_in(name), cells))
}

pub(super) fn name_in(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().to_owned()
}

/// Whether a cell looks like `m`, `mm/day` or `(ft NGVD)`, and not like a name.
fn is_unit(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell.trim_ascii());
    let is_short = |part: &str| {
        let letters = part.trim_end_matches(['³', '²']);
        part == "m3" || letters.len() <= 3 && letters.chars().all(char::is_alphabetic)
    };
    text.starts_with(['(', '[']) || text.split('/').all(is_short)
}

fn filled(row: &ByteRecord) -> impl Iterator<Item = &[u8]> {
    row.iter().filter(|cell| !cell.trim_ascii().is_empty())
}

fn is_word(cell: &[u8]) -> bool {
    !number::is_missing(cell) && !number::is_number(cell)
}

fn is_timed(row: &ByteRecord) -> bool {
    let is_time = |cell| {
        number::is_number(cell) || str::from_utf8(cell).is_ok_and(|own| Stamp::parse(own).is_some())
    };
    filled(row).next().is_some_and(is_time) && filled(row).nth(1).is_some()
}
