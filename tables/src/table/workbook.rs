//! One sheet of a workbook: xlsx, xls, xlsb or ods.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible};
use csv::ByteRecord;

use super::column::{Column, Texts, Values};
use super::header::{self, SAMPLE_ROWS};
use super::number::{self, Marks};
use super::{Reading, Table, TableFault, alike};
use crate::quietly;

/// Whether a file is a zip archive or an OLE container, as workbooks are.
pub(super) fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub(super) fn read(bytes: &[u8], reading: Reading) -> Result<Table, TableFault> {
    let sheet = quietly(|| sheet(bytes, reading.sheet)).ok_or(TableFault::NotATable)??;
    let first = sheet.start().map_or(0, |(row, _)| u64::from(row)) + 1;
    let mut rows = (first..).zip(sheet.rows()).filter_map(|(number, row)| {
        let cells: ByteRecord = row.iter().map(spelled).collect();
        (!cells.as_slice().trim_ascii().is_empty()).then_some((number, cells))
    });
    let mut sample: Vec<_> = rows.by_ref().take(SAMPLE_ROWS).collect();
    let top: Vec<_> = sample.iter().map(|(_, cells)| cells).collect();
    let header = header::find(&top, reading.shape).ok_or(TableFault::Empty)?;
    let below = sample.split_off(header + 1);

    let (mut columns, mut lines) = (vec![Texts::default(); sheet.width()], Vec::new());
    for (number, cells) in below.into_iter().chain(rows) {
        std::iter::zip(&mut columns, &cells).for_each(|(column, cell)| column.push(cell));
        lines.push(number);
    }
    // A number that is stored as one is spelled with a point, whatever the text beside it has.
    let has_fraction = |index: usize| {
        let mut cells = sheet.rows().map(|row| &row[index]);
        cells.any(|cell| matches!(cell, Data::Float(number) if number.fract() != 0.0))
    };
    let column = |(index, name, cells): (usize, String, Texts)| {
        let marks = match has_fraction(index) {
            true => Marks::POINT,
            false => Marks::proved_in(&cells).or_if_none(Marks::POINT),
        };
        (name, Column::new(Values::Written(cells, marks)))
    };
    let table = Table {
        columns: header::named(&sample[header].1, columns)
            .map(column)
            .collect(),
        lines,
        is_sheet: true,
        ..Table::default()
    };
    table.without_totals()
}

/// The sheet with this name, or else the only one in sight that holds a table of numbers.
fn sheet(bytes: &[u8], name: Option<&str>) -> Result<Range<Data>, TableFault> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| TableFault::NotATable)?;
    let (names, sheets) = (book.sheet_names(), book.sheets_metadata().to_vec());
    let mut open = |name: &str| {
        let details = |error: calamine::Error| error.to_string();
        let range = book.worksheet_range(name).map_err(details);
        range.map_err(|details| TableFault::DamagedWorkbook { details })
    };
    if let Some(name) = name {
        return match names.iter().find(|known| alike(known, name)) {
            Some(known) => open(known),
            None => Err(TableFault::MissingSheet {
                name: name.to_owned(),
                known: names,
            }),
        };
    }
    let mut tables = Vec::new();
    for sheet in sheets {
        if sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet {
            tables.push((open(&sheet.name)?, sheet.name));
        }
    }
    tables.retain(|(range, _)| !range.is_empty());
    if tables.iter().any(|(range, _)| has_numbers(range)) {
        tables.retain(|(range, _)| has_numbers(range));
    }
    match tables.len() {
        0 => Err(TableFault::Empty),
        1 => Ok(tables.remove(0).0),
        _ => Err(TableFault::SeveralSheets(
            tables.into_iter().map(|(_, name)| name).collect(),
        )),
    }
}

/// Whether two rows have a number. A cover sheet may have one, such as a revision.
fn has_numbers(sheet: &Range<Data>) -> bool {
    let is_number = |cell| number::is_number(spelled(cell).as_bytes());
    let mut rows = sheet.rows().filter(|row| row.iter().any(is_number));
    rows.nth(1).is_some()
}

fn spelled(cell: &Data) -> String {
    match cell {
        Data::DateTime(moment) => spelled_moment(moment),
        other => other.to_string(),
    }
}

fn spelled_moment(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round();
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = seconds as i64;
        let (hour, minute) = (seconds / 3600, seconds / 60 % 60);
        return format!("{hour:02}:{minute:02}:{:02}", seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
