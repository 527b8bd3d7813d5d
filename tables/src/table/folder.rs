//! A folder of Parquet files as one table, as pyarrow, DuckDB and Spark partition it.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use walkdir::{DirEntry, WalkDir};

use super::column::Values;
use super::number::Marks;
use super::{Checks, Column, Table, TableError, TableFault, is_parquet};

/// What writers call a partition whose key has no value.
const MISSING: [&str; 2] = ["__HIVE_DEFAULT_PARTITION__", "NULL"];

pub(super) fn read(folder: &Path, checks: &dyn Checks) -> Result<Table, TableError> {
    let error = |path: &Path, fault| TableError {
        path: path.to_owned(),
        fault,
    };
    let files = files(folder).map_err(|cause| {
        let path = cause.path().unwrap_or(folder).to_owned();
        let cause = (cause.into_io_error()).unwrap_or(io::Error::other("its links form a loop"));
        error(&path, TableFault::Unreadable(cause))
    })?;
    let parts = files.iter().map(|file| part(folder, file, checks));
    let mut parts: Vec<Table> = parts.collect::<Result<_, _>>()?;
    let Some(first) = parts.first() else {
        return Err(error(folder, TableFault::NoParts));
    };
    let names: Vec<String> = first.names().map(str::to_owned).collect();
    let mut metadata = first.metadata.clone();
    for part in &mut parts {
        if !part.names().eq(&names) {
            let place = |name: &String| names.iter().position(|known| known == name);
            part.columns.sort_by_cached_key(|(name, _)| place(name));
        }
        if !part.names().eq(&names) {
            return Err(error(&part.path, TableFault::UnlikePart(files[0].clone())));
        }
        metadata.retain(|key, value| part.metadata.get(key) == Some(value));
    }
    let columns = names.into_iter().enumerate().map(|(index, name)| {
        let pieces: Vec<_> = parts.iter().map(|part| &part.columns[index].1).collect();
        (name, Column::joined(&pieces))
    });
    Ok(Table {
        columns: columns.collect(),
        metadata,
        path: folder.to_owned(),
        files,
        ..Table::default()
    })
}

/// In the order of their names. Writers keep their own records under names that start with `_` or `.`.
fn files(folder: &Path) -> Result<Vec<PathBuf>, walkdir::Error> {
    let is_data = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with(['_', '.']) || name.contains('=')
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_data) {
        let entry = entry?;
        if entry.file_type().is_file() && is_parquet(entry.path()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A file's table, with a column for each folder above it that is named `KEY=VALUE`.
fn part(folder: &Path, file: &Path, checks: &dyn Checks) -> Result<Table, TableError> {
    let mut table = Table::read_with(file, checks)?;
    let levels = file.strip_prefix(folder).ok().and_then(Path::parent);
    for level in levels.into_iter().flatten() {
        let level = level.to_string_lossy();
        let Some(pair) = level.split_once('=') else {
            continue;
        };
        let [key, value] =
            [pair.0, pair.1].map(|text| percent_decode_str(text).decode_utf8_lossy());
        if table.names().all(|name| name != key) {
            let value = if MISSING.contains(&&*value) {
                ""
            } else {
                &value
            };
            let cells = std::iter::repeat_n(value, table.row_count()).collect();
            table = table.with(key, Column::new(Values::Written(cells, Marks::POINT)));
        }
    }
    Ok(table)
}
