//! Numbers and words out of a file's bytes, as text or as little-endian binary.

use std::str::FromStr;

use super::MAX_ITEMS;
use super::error::{Position, ReadFault};

/// How the numbers at the cursor are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    /// With sizes and tags this many bytes wide: 4 or 8.
    Binary(usize),
}

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    offset: usize,
    pub encoding: Encoding,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            offset: 0,
            encoding: Encoding::Text,
        }
    }

    pub fn position(&self) -> Position {
        let before = &self.bytes[..self.offset];
        match self.encoding {
            Encoding::Text => {
                let count = |end| memchr::memchr_iter(end, before).count();
                Position::Line(1 + count(b'\n').max(count(b'\r')))
            }
            Encoding::Binary(_) => Position::Byte(self.offset),
        }
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.offset..];
        let length = rest
            .iter()
            .position(|&byte| !keep(byte))
            .unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// The next word, which is empty at the end of the file.
    pub fn word(&mut self) -> &'a [u8] {
        self.take_while(|byte| byte.is_ascii_whitespace());
        self.take_while(|byte| !byte.is_ascii_whitespace())
    }

    /// What is left of the line. The cursor stays on it.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        self.take_while(|byte| !b"\r\n".contains(&byte))
            .trim_ascii()
    }

    /// Moves to the start of the next line, if there is one.
    pub fn next_line(&mut self) -> bool {
        self.rest_of_line();
        self.offset += usize::from(self.bytes[self.offset..].starts_with(b"\r\n"));
        self.take::<1>("a line").is_ok()
    }

    /// Moves past `marker`, if the file has it.
    pub fn skip_past(&mut self, marker: &[u8]) -> bool {
        let found = memchr::memmem::find(&self.bytes[self.offset..], marker);
        self.offset += found.map_or(0, |start| start + marker.len());
        found.is_some()
    }

    pub fn expect(&mut self, marker: &'static str) -> Result<(), ReadFault> {
        match self.word() {
            word if word == marker.as_bytes() => Ok(()),
            word => Err(unexpected(marker, word)),
        }
    }

    fn take<const N: usize>(&mut self, what: &'static str) -> Result<[u8; N], ReadFault> {
        let Some(&bytes) = self.bytes[self.offset..].first_chunk() else {
            return Err(ReadFault::Truncated(what));
        };
        self.offset += N;
        Ok(bytes)
    }

    /// A count, or a node's or element's tag.
    pub fn size(&mut self, what: &'static str) -> Result<u64, ReadFault> {
        match self.encoding {
            Encoding::Text => parse_unsigned(self.word(), what),
            Encoding::Binary(4) => self.take(what).map(u32::from_le_bytes).map(u64::from),
            Encoding::Binary(_) => self.take(what).map(u64::from_le_bytes),
        }
    }

    /// A number of things that follow. It bounds loops; it never sizes an allocation.
    pub fn count(&mut self, what: &'static str) -> Result<usize, ReadFault> {
        within_limit(self.size(what)?)
    }

    pub fn integer(&mut self, what: &'static str) -> Result<i64, ReadFault> {
        match self.encoding {
            Encoding::Text => parse(self.word(), what),
            Encoding::Binary(_) => self.take(what).map(i32::from_le_bytes).map(i64::from),
        }
    }

    pub fn real(&mut self) -> Result<f64, ReadFault> {
        match self.encoding {
            Encoding::Text => parse(self.word(), COORDINATE),
            Encoding::Binary(_) => self.take(COORDINATE).map(f64::from_le_bytes),
        }
    }

    pub fn point(&mut self) -> Result<[f64; 3], ReadFault> {
        Ok([self.real()?, self.real()?, self.real()?])
    }
}

pub(super) const COORDINATE: &str = "a coordinate such as 1.5";

pub(super) fn within_limit(count: u64) -> Result<usize, ReadFault> {
    if count > MAX_ITEMS as u64 {
        return Err(ReadFault::TooMany(count));
    }
    Ok(count as usize)
}

pub(super) fn parse<T: FromStr>(word: &[u8], what: &'static str) -> Result<T, ReadFault> {
    let parsed = std::str::from_utf8(word)
        .ok()
        .and_then(|text| text.parse().ok());
    parsed.ok_or_else(|| unexpected(what, word))
}

/// Node tags are most of a mesh file, so they skip the UTF-8 and overflow checks where they can.
pub(super) fn parse_unsigned(word: &[u8], what: &'static str) -> Result<u64, ReadFault> {
    if (1..20).contains(&word.len()) && word.iter().all(u8::is_ascii_digit) {
        return Ok(word
            .iter()
            .fold(0, |value, digit| 10 * value + u64::from(digit - b'0')));
    }
    parse(word, what)
}

pub(super) fn unexpected(expected: &'static str, word: &[u8]) -> ReadFault {
    if word.is_empty() {
        return ReadFault::Truncated(expected);
    }
    ReadFault::Unexpected {
        expected,
        found: word[..word.len().min(40)].escape_ascii().to_string(),
    }
}
