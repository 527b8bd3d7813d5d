//! CSV files as spreadsheets save them.

use csv::ByteRecord;
use rayon::prelude::*;

use super::column::{Column, Texts, Values};
use super::header::{self, SAMPLE_ROWS, Shape};
use super::number::{self, Marks};
use super::{Table, TableFault};

/// On a tie the later one wins: `1,5;2,5` holds two numbers whichever way it is cut.
const SEPARATORS: [u8; 4] = *b",|\t;";

pub(super) fn read(text: &str, shape: Shape) -> Result<Table, TableFault> {
    let bytes = text.as_bytes();
    let layout = Layout::best(bytes, shape)?;
    let (cells, lines) = layout.cells(bytes)?;

    let (names, cells): (Vec<_>, Vec<_>) = header::named(&layout.header, cells)
        .map(|(_, name, cells)| (name, cells))
        .unzip();
    let marks = decimal_marks(&cells, layout.separator);
    let columns = std::iter::zip(cells, marks)
        .map(|(cells, marks)| Column::new(Values::Written(cells, marks)));
    let table = Table {
        columns: std::iter::zip(names, columns).collect(),
        lines,
        ..Table::default()
    };
    table.without_totals()
}

/// The header's names, for which the top of a file is enough.
pub(super) fn names(text: &str) -> Result<Vec<String>, TableFault> {
    let header = Layout::best(text.as_bytes(), Shape::Any)?.header;
    Ok(header.iter().map(header::name_in).collect())
}

/// Each column's marks: those that its own cells prove, or else the file's only one, or else the usual one for the separator.
fn decimal_marks(columns: &[Texts], separator: u8) -> Vec<Marks> {
    let proved: Vec<Marks> = columns.par_iter().map(Marks::proved_in).collect();
    let file = match proved.iter().copied().fold(Marks::NONE, Marks::and) {
        only @ (Marks::POINT | Marks::COMMA) => only,
        _ if separator == b';' => Marks::COMMA,
        _ => Marks::POINT,
    };
    proved
        .into_iter()
        .map(|marks| marks.or_if_none(file))
        .collect()
}

/// How the top of a file looks under one separator.
struct Layout {
    separator: u8,
    header: ByteRecord,
    header_line: u64,
    /// How many cells are numbers: most under the right separator.
    numbers: usize,
}

impl Layout {
    fn best(bytes: &[u8], shape: Shape) -> Result<Self, TableFault> {
        if bytes.iter().take(4096).any(|&byte| byte == 0) {
            return Err(TableFault::NotATable);
        }
        let layouts = SEPARATORS
            .into_iter()
            .filter_map(|separator| Self::under(separator, bytes, shape));
        layouts
            .max_by_key(|layout| (layout.numbers, layout.header.len()))
            .ok_or(TableFault::Empty)
    }

    fn under(separator: u8, bytes: &[u8], shape: Shape) -> Option<Self> {
        let mut rows = Rows::new(separator, bytes);
        let sample: Vec<_> = std::iter::from_fn(|| Some((rows.advance()?, rows.row.clone())))
            .take(SAMPLE_ROWS)
            .collect();
        let numbers = sample
            .iter()
            .flat_map(|(_, row)| row)
            .filter(|cell| number::is_number(cell))
            .count();
        let top: Vec<_> = sample.iter().map(|(_, row)| row).collect();
        let (header_line, header) = sample[header::find(&top, shape)?].clone();
        Some(Self {
            separator,
            header,
            header_line,
            numbers,
        })
    }

    /// The cells below the header, by column, and the line of each row.
    fn cells(&self, bytes: &[u8]) -> Result<(Vec<Texts>, Vec<u64>), TableFault> {
        let width = |row: &ByteRecord| {
            row.len() - row.iter().rev().take_while(|cell| is_blank(cell)).count()
        };
        let named = width(&self.header);
        let mut columns = vec![Texts::default(); self.header.len()];
        let mut lines = Vec::new();
        let mut rows = Rows::new(self.separator, bytes);
        while let Some(line) = rows.advance() {
            if rows.left_a_quote_open() {
                return Err(TableFault::OpenQuote { line });
            }
            if line <= self.header_line {
                continue;
            }
            // With a cell too many or too few, the others could be under the wrong names.
            if rows.row.len() < named || width(&rows.row) > columns.len() {
                return Err(TableFault::RaggedRow {
                    line,
                    cells: rows.row.len(),
                    header_line: self.header_line,
                    columns: named,
                    separator: self.separator.into(),
                });
            }
            for (index, column) in columns.iter_mut().enumerate() {
                column.push(rows.row.get(index).unwrap_or_default());
            }
            lines.push(line);
        }
        Ok((columns, lines))
    }
}

fn is_blank(cell: &[u8]) -> bool {
    cell.trim_ascii().is_empty()
}

/// The rows that are not blank.
struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    bytes: &'a [u8],
    row: ByteRecord,
    /// Where the row starts in `bytes`, and on which line. The reader's own count is off after CR and blank lines.
    start: usize,
    line: u64,
}

impl<'a> Rows<'a> {
    fn new(separator: u8, bytes: &'a [u8]) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(bytes);
        Self {
            reader,
            bytes,
            row: ByteRecord::new(),
            start: 0,
            line: 1,
        }
    }

    /// Reads the next row, and returns its line.
    fn advance(&mut self) -> Option<u64> {
        loop {
            let after = self.reader.position().byte() as usize;
            // A flexible reader of bytes in memory has no way to fail.
            if !self.reader.read_byte_record(&mut self.row).ok()? {
                return None;
            }
            let start = after
                + self.bytes[after..]
                    .iter()
                    .take_while(|byte| b"\r\n".contains(byte))
                    .count();
            let count = |end: u8| {
                self.bytes[self.start..start]
                    .iter()
                    .filter(|&&byte| byte == end)
                    .count()
            };
            self.line += count(b'\n').max(count(b'\r')) as u64;
            self.start = start;
            if !self.row.iter().all(is_blank) {
                return Some(self.line);
            }
        }
    }

    /// Whether the row's last cell has swallowed the rest of the file.
    fn left_a_quote_open(&self) -> bool {
        self.reader.position().byte() as usize == self.bytes.len()
            && self
                .row
                .iter()
                .next_back()
                .is_some_and(|cell| cell.trim_ascii().contains(&b'\n'))
            && !self.bytes.trim_ascii_end().ends_with(b"\"")
    }
}
