//! What a file's ends tell, however long it is.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::{Reading, TableError, TableFault, parquet, read_csv, workbook};

/// Enough of a CSV file for the rows that decide its header.
const HEAD_BYTES: u64 = 1 << 20;

/// Whether a file starts or ends as a Parquet file does. A damaged one may do only one.
pub fn has_parquet_ends(path: &Path) -> bool {
    File::open(path).is_ok_and(|mut file| is_parquet(&mut file).unwrap_or(false))
}

/// The names in a file's header or footer. Only a workbook's rows are read.
pub fn column_names(path: &Path) -> Result<Vec<String>, TableError> {
    let names = || {
        let mut file = File::open(path)?;
        if is_parquet(&mut file)? {
            return Ok(parquet::names(&mut file));
        }
        let mut head = Vec::new();
        file.rewind()?;
        file.take(HEAD_BYTES).read_to_end(&mut head)?;
        if workbook::has_magic(&head) {
            let table = workbook::read(&std::fs::read(path)?, Reading::default());
            return Ok(table.map(|table| table.names().map(str::to_owned).collect()));
        }
        Ok(read_csv::names(&text::decode(&head)))
    };
    let names = names().map_err(TableFault::Unreadable).flatten();
    names.map_err(|fault| TableError {
        path: path.into(),
        fault,
    })
}

fn is_parquet(file: &mut File) -> io::Result<bool> {
    const END_BYTES: u64 = 8;
    let mut ends = Vec::new();
    (&*file).take(END_BYTES).read_to_end(&mut ends)?;
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(END_BYTES)))?;
    (&*file).take(END_BYTES).read_to_end(&mut ends)?;
    Ok(parquet::has_parquet_magic(&ends))
}
