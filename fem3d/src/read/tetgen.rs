//! TetGen's `.node`, `.ele` and `.face` files: a header row, then a numbered row for each item.
//!
//! A header may stop after its count, and the rest then has TetGen's defaults.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use super::cursor::{COORDINATE, Cursor, parse, parse_unsigned, unexpected, within_limit};
use super::error::{ReadError, ReadFault};
use super::tags::NodeTags;
use super::{Solid, parse_file};

pub(super) fn read(path: &Path) -> Result<Solid, ReadError> {
    let mut reader = Reader::default();
    let is_upper_case =
        (path.extension()).is_some_and(|ending| ending == ending.to_ascii_uppercase());
    let [nodes, tetrahedra, faces] = ["node", "ele", "face"].map(|ending| match is_upper_case {
        true => path.with_extension(ending.to_ascii_uppercase()),
        false => path.with_extension(ending),
    });
    parse_file(&nodes, |cursor| reader.nodes(cursor))?;
    parse_file(&tetrahedra, |cursor| reader.tetrahedra(cursor))?;
    if faces.exists() {
        parse_file(&faces, |cursor| reader.faces(cursor))?;
    }
    Ok(reader.contents)
}

#[derive(Default)]
struct Reader {
    contents: Solid,
    tags: NodeTags,
    second_order: bool,
}

impl Reader {
    fn nodes(&mut self, cursor: &mut Cursor) -> Result<(), ReadFault> {
        let mut row = Row::default();
        let count = row.header(cursor)?;
        if !matches!(row.word(1), b"3" | b"") {
            return Err(unexpected("3 dimensions", row.word(1)));
        }
        for _ in 0..count {
            row.advance(cursor);
            self.tags
                .push(parse_unsigned(row.word(0), "a node number")?)?;
            let coordinate = |column| row.parse(column, COORDINATE);
            self.contents
                .nodes
                .push([coordinate(1)?, coordinate(2)?, coordinate(3)?]);
        }
        row.end(cursor)
    }

    fn tetrahedra(&mut self, cursor: &mut Cursor) -> Result<(), ReadFault> {
        let mut row = Row::default();
        let count = row.header(cursor)?;
        let nodes = match row.word(1) {
            b"4" | b"" => 4,
            b"10" => 10,
            other => return Err(unexpected("4 or 10 nodes per tetrahedron", other)),
        };
        self.second_order = nodes == 10;
        let attributes = row.count(2, "the number of attributes")?;
        let mut regions = BTreeMap::<i64, Vec<u32>>::new();
        for index in 0..count as u32 {
            row.advance(cursor);
            self.contents.tetrahedra.push(self.corners(&row)?);
            // TetGen puts the region after any attributes that its input had.
            let region = if attributes > 0 {
                row.whole(nodes + attributes)?
            } else {
                0
            };
            regions.entry(region).or_default().push(index);
        }
        self.contents.regions = named(regions);
        row.end(cursor)
    }

    fn faces(&mut self, cursor: &mut Cursor) -> Result<(), ReadFault> {
        let mut row = Row::default();
        let count = row.header(cursor)?;
        let has_markers = row.count(1, "0 or 1 markers")? > 0;
        let mut surfaces = BTreeMap::<i64, Vec<[u32; 3]>>::new();
        for _ in 0..count {
            row.advance(cursor);
            // Second-order meshes may list the nodes at the middle of each side before the marker.
            let column = if self.second_order && row.words.len() >= 8 {
                7
            } else {
                4
            };
            let marker = if has_markers { row.whole(column)? } else { 0 };
            surfaces
                .entry(marker)
                .or_default()
                .push(self.corners(&row)?);
        }
        self.contents.surfaces = named(surfaces);
        row.end(cursor)
    }

    fn corners<const N: usize>(&self, row: &Row) -> Result<[u32; N], ReadFault> {
        let mut corners = [0; N];
        for (column, corner) in (1..).zip(&mut corners) {
            *corner = self
                .tags
                .find(parse_unsigned(row.word(column), "a node number")?)?;
        }
        Ok(corners)
    }
}

fn named<T>(groups: BTreeMap<i64, T>) -> Vec<(String, T)> {
    groups
        .into_iter()
        .map(|(tag, members)| (tag.to_string(), members))
        .collect()
}

/// The words of one line, without its comment.
#[derive(Default)]
struct Row<'a> {
    words: Vec<&'a [u8]>,
}

impl<'a> Row<'a> {
    /// Moves to the next line that has words. Past the last one, the row is empty.
    fn advance(&mut self, cursor: &mut Cursor<'a>) {
        self.words.clear();
        loop {
            let data = cursor
                .rest_of_line()
                .split(|&byte| byte == b'#')
                .next()
                .unwrap_or_default();
            // Among spaces, a comma within a word could be a decimal mark, and so is left to fail.
            let data = data.trim_ascii();
            let has_spaces = data.iter().any(u8::is_ascii_whitespace);
            let words =
                data.split(|&byte| byte.is_ascii_whitespace() || byte == b',' && !has_spaces);
            let words = words.map(|word| word.strip_suffix(b",").unwrap_or(word));
            self.words.extend(words.filter(|word| !word.is_empty()));
            if !self.words.is_empty() || !cursor.next_line() {
                return;
            }
        }
    }

    fn header(&mut self, cursor: &mut Cursor<'a>) -> Result<usize, ReadFault> {
        self.advance(cursor);
        within_limit(self.parse(0, "the number of rows")?)
    }

    /// Refuses rows past the header's count, which would otherwise be dropped unseen.
    fn end(&mut self, cursor: &mut Cursor<'a>) -> Result<(), ReadFault> {
        self.advance(cursor);
        match self.words.first() {
            Some(word) => Err(unexpected("no more rows than the header counts", word)),
            None => Ok(()),
        }
    }

    fn word(&self, column: usize) -> &'a [u8] {
        self.words.get(column).copied().unwrap_or_default()
    }

    fn parse<T: FromStr>(&self, column: usize, what: &'static str) -> Result<T, ReadFault> {
        parse(self.word(column), what)
    }

    /// A count in a header, which is 0 if left out.
    fn count(&self, column: usize, what: &'static str) -> Result<usize, ReadFault> {
        match self.word(column) {
            b"" => Ok(0),
            word => parse::<u16>(word, what).map(usize::from),
        }
    }

    /// A region or marker. TetGen holds regions as real numbers, and may write `2.0`.
    fn whole(&self, column: usize) -> Result<i64, ReadFault> {
        const WHAT: &str = "a whole number for the region or marker";
        match self.parse::<f64>(column, WHAT)? {
            value if value.fract() == 0.0 => Ok(value as i64),
            _ => Err(unexpected(WHAT, self.word(column))),
        }
    }
}
