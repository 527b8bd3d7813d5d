//! Tables to CSV with commas and decimal points, formatted in parallel.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::column::{Cell, Values};
use super::parquet::Stored;
use super::{Table, number};

/// A thread formats this many rows at a time.
const BLOCK_ROWS: usize = 2048;

/// Cells are fetched this many rows at a time, because reading across dozens of columns defeats the cache.
const TILE_ROWS: usize = 128;

pub(super) fn write(mut file: impl Write + Send, table: &Table) -> io::Result<()> {
    let mut header = Vec::new();
    // Excel takes a file without this mark to be in the system's code page. Programs that do not
    // expect the mark are spared it where it would change nothing.
    if !is_ascii(table) {
        header.extend_from_slice("\u{feff}".as_bytes());
    }
    for name in table.names() {
        push_text(&mut header, name.as_bytes());
        header.push(b',');
    }
    end_line(&mut header);

    // One batch of blocks goes to the disk while the next is formatted.
    let blocks = 4 * rayon::current_num_threads();
    let (mut ready, mut next) = (vec![Vec::new(); blocks], vec![Vec::new(); blocks]);
    ready[0] = header;
    let mut flush = |batch: &[Vec<u8>]| batch.iter().try_for_each(|block| file.write_all(block));
    for start in (0..table.row_count()).step_by(blocks * BLOCK_ROWS) {
        let format = |(index, block): (usize, &mut Vec<u8>)| {
            let first = start + index * BLOCK_ROWS;
            block.clear();
            push_rows(
                block,
                table,
                first..table.row_count().min(first + BLOCK_ROWS),
            );
        };
        rayon::join(
            || flush(&ready),
            || {
                next.par_iter_mut()
                    .enumerate()
                    .with_max_len(1)
                    .for_each(format)
            },
        )
        .0?;
        std::mem::swap(&mut ready, &mut next);
    }
    flush(&ready)
}

fn is_ascii(table: &Table) -> bool {
    table.columns.iter().all(|(name, column)| {
        name.is_ascii()
            && match &column.values {
                Values::Texts(texts) | Values::Written(texts, _) => texts.is_ascii(),
                _ => true,
            }
    })
}

fn push_rows(out: &mut Vec<u8>, table: &Table, rows: Range<usize>) {
    // Numbers often repeat down a column, and copying text is quicker than making it.
    let mut above = vec![(f64::NAN.to_bits(), 0..0); table.columns.len()];
    let mut tile = Vec::new();
    for row in rows.clone() {
        let offset = (row - rows.start) % TILE_ROWS;
        if offset == 0 {
            tile.clear();
            for (_, column) in &table.columns {
                tile.extend((row..row + TILE_ROWS).map(|row| column.cell(row.min(rows.end - 1))));
            }
        }
        let columns = tile.chunks(TILE_ROWS).zip(&table.columns);
        for ((cells, (_, column)), (bits, text)) in columns.zip(&mut above) {
            match cells[offset] {
                Cell::Missing => {}
                Cell::Number(value) if value.to_bits() == *bits => {
                    out.extend_from_within(text.clone())
                }
                Cell::Number(value) => {
                    let start = out.len();
                    match column.stored.as_ref().is_some_and(Stored::is_single) {
                        true => push_number(out, value as f32),
                        false => push_number(out, value),
                    }
                    (*bits, *text) = (value.to_bits(), start..out.len());
                }
                Cell::Integer(value) => {
                    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes())
                }
                Cell::Flag(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
                Cell::Written(text, _) if number::plain(text).is_some() => {
                    out.extend_from_slice(text)
                }
                Cell::Written(text, marks)
                    if column.is_numeric
                        && let Ok(value) = number::parse(text, marks) =>
                {
                    push_number(out, value)
                }
                Cell::Text(text) | Cell::Written(text, _) => push_text(out, text),
            }
            out.push(b',');
        }
        end_line(out);
    }
}

/// Turns the comma after the last cell into the end of the line.
fn end_line(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}

/// The shortest text that reads back as exactly this number.
fn push_number(out: &mut Vec<u8>, value: impl zmij::Float) {
    out.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
}

fn push_text(out: &mut Vec<u8>, text: &[u8]) {
    // Other locales cut at semicolons and tabs, where a formula could then start.
    let quoted = text
        .iter()
        .any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n' | b';' | b'\t'));
    out.extend(quoted.then_some(b'"'));
    // An apostrophe stops a spreadsheet from running the cell as a formula.
    out.extend(is_formula(text).then_some(b'\''));
    if quoted {
        for &byte in text {
            out.extend((byte == b'"').then_some(b'"'));
            out.push(byte);
        }
        out.push(b'"');
    } else {
        out.extend_from_slice(text);
    }
}

/// Whether a spreadsheet would run the text. A sign before a number, a phone number or a measure
/// such as `-5 m` calls nothing and refers to nothing.
fn is_formula(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'=' | b'@', _, ..] => true,
        [b'+' | b'-', rest @ ..] if !rest.is_empty() => {
            let is_figure = |byte: &u8| byte.is_ascii_digit() || b" .,-()%".contains(byte);
            let (figures, unit) = rest.split_at(rest.iter().take_while(|b| is_figure(b)).count());
            let follows_number = matches!(figures, [.., b'0'..=b'9', b' ']);
            let is_measure = follows_number && unit.iter().all(u8::is_ascii_alphabetic);
            !(unit.is_empty() || is_measure || number::is_number(text))
        }
        _ => false,
    }
}
