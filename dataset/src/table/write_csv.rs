//! Tables to CSV with commas and decimal points, formatted in parallel.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::column::Cell;
use super::{Table, number};

/// A thread formats this many rows at a time.
const BLOCK_ROWS: usize = 2048;

/// Cells are fetched this many rows at a time, because reading across dozens of columns defeats the cache.
const TILE_ROWS: usize = 128;

pub(super) fn write(mut file: impl Write + Send, table: &Table) -> io::Result<()> {
    let mut header = Vec::new();
    for (index, name) in table.names().enumerate() {
        push_text(
            &mut header,
            table
                .header
                .get(index)
                .map_or(name.as_bytes(), Vec::as_slice),
        );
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

fn push_rows(out: &mut Vec<u8>, table: &Table, rows: Range<usize>) {
    // Most of a dam's numbers repeat down its rows, and copying text is quicker than making it.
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
        for (cells, (bits, text)) in tile.chunks(TILE_ROWS).zip(&mut above) {
            match cells[offset] {
                Cell::Missing => {}
                Cell::Number(value) if value.to_bits() == *bits => {
                    out.extend_from_within(text.clone())
                }
                Cell::Number(value) => {
                    let start = out.len();
                    push_number(out, value);
                    (*bits, *text) = (value.to_bits(), start..out.len());
                }
                Cell::Integer(value) => {
                    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes())
                }
                Cell::Flag(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
                Cell::Text(text) => push_text(out, text),
                Cell::Written(text, _) if number::plain(text).is_some() => {
                    out.extend_from_slice(text)
                }
                Cell::Written(text, marks) => match number::parse(text, marks) {
                    Ok(value) => push_number(out, value),
                    Err(_) => push_text(out, text),
                },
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
fn push_number(out: &mut Vec<u8>, value: f64) {
    out.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
}

fn push_text(out: &mut Vec<u8>, text: &[u8]) {
    // Other locales cut at semicolons and tabs, where a formula could then start.
    let quoted = text
        .iter()
        .any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n' | b';' | b'\t'));
    out.extend(quoted.then_some(b'"'));
    // An apostrophe stops a spreadsheet from running the cell as a formula.
    let formula = matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', _, ..])
        && number::plain(text).is_none();
    out.extend(formula.then_some(b'\''));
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
