//! The checksum of the Parquet files that we write.
//!
//! It is the SHA-256 of the whole file, taken with its own digits as zeros. It stands in the
//! footer's `created_by`, and not among the key-value pairs: a program that filters a table may
//! copy those, but names itself as the writer.

use std::io::{self, Write};
use std::ops::Range;

use sha2::{Digest, Sha256};

const LEAD: &str = "seepwrap, SHA-256 ";
const ZEROS: [u8; 64] = [b'0'; 64];

/// After `created_by` come only three bytes for each column, and nine more.
const TAIL_BYTES: usize = 1 << 20;

/// The `created_by` of a file that is written through a [`Summing`].
pub(super) fn blank_signature() -> String {
    format!("{LEAD}{}", ZEROS.escape_ascii())
}

pub(super) fn is_signature(created_by: &str) -> bool {
    created_by.starts_with(LEAD)
}

/// Whether a file has a checksum, and is not as it was written. The footer is not parsed for this,
/// since it may be the damaged part.
pub(super) fn is_broken(file: &[u8]) -> bool {
    find_digits(file).is_some_and(|digits| {
        let hash = Sha256::new()
            .chain_update(&file[..digits.start])
            .chain_update(ZEROS)
            .chain_update(&file[digits.end..]);
        file[digits] != *hex::encode(hash.finalize()).as_bytes()
    })
}

fn find_digits(bytes: &[u8]) -> Option<Range<usize>> {
    let tail = bytes.len().saturating_sub(TAIL_BYTES);
    let mut windows = bytes[tail..].windows(LEAD.len() + ZEROS.len());
    let lead = windows.rposition(|window| window.starts_with(LEAD.as_bytes()))?;
    let start = tail + lead + LEAD.len();
    Some(start..start + ZEROS.len())
}

/// Passes a file on, but holds its end back until the checksum can be filled in.
pub(super) struct Summing<W> {
    file: W,
    hash: Sha256,
    tail: Vec<u8>,
}

impl<W: Write> Summing<W> {
    pub fn new(file: W) -> Self {
        Self {
            file,
            hash: Sha256::new(),
            tail: Vec::new(),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        let digits = find_digits(&self.tail).ok_or(io::Error::other("it has too many columns"))?;
        let checksum = hex::encode(self.hash.finalize());
        self.tail[digits].copy_from_slice(checksum.as_bytes());
        self.file.write_all(&self.tail)
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hash.update(bytes);
        self.tail.extend_from_slice(bytes);
        if self.tail.len() > 2 * TAIL_BYTES {
            let ready = self.tail.drain(..self.tail.len() - TAIL_BYTES);
            self.file.write_all(ready.as_slice())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
