//! Tables to and from the columns of a data frame.

use std::path::PathBuf;
use std::sync::Arc;

use cli::Error;
use pyo3::IntoPyObjectExt;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use tables::{Cells, Column};

use crate::work;

/// Named columns, each of one kind: "numbers", "integers", "flags" or "texts". Numbers cross as
/// buffers of f64, and the rest as lists with `None` where a cell is missing.
#[pyclass(frozen, from_py_object, module = "seepwrap._native")]
#[derive(Clone)]
pub struct Table(pub Arc<tables::Table>);

type Crossing<'py> = (String, String, Bound<'py, PyAny>);

#[pymethods]
impl Table {
    #[new]
    fn new(python: Python, name: PathBuf, columns: Vec<Crossing>) -> PyResult<Self> {
        let column = |(name, kind, cells): Crossing| {
            let column = match &kind[..] {
                "numbers" => Column::numbers(PyBuffer::<f64>::get(&cells)?.to_vec(python)?),
                "integers" => Column::integers(cells.extract::<Vec<Option<i64>>>()?),
                "flags" => Column::flags(cells.extract::<Vec<Option<bool>>>()?),
                _ => {
                    let texts: Vec<Option<String>> = cells.extract()?;
                    Column::texts(texts.into_iter().map(Option::unwrap_or_default))
                }
            };
            Ok((name, column))
        };
        let columns: Vec<_> = columns.into_iter().map(column).collect::<PyResult<_>>()?;
        work::run(python, move || {
            let add = |table: tables::Table, (name, column)| table.with(name, column);
            let table = columns.into_iter().fold(tables::Table::named(name), add);
            Ok(Self(table.into()))
        })
    }

    #[staticmethod]
    fn read(python: Python, path: PathBuf) -> PyResult<Self> {
        work::run(python, move || {
            Ok(Self(dataset::read(path).map_err(Error::bad_input)?.into()))
        })
    }

    fn write(&self, python: Python, path: PathBuf) -> PyResult<()> {
        let table = Arc::clone(&self.0);
        work::run(python, move || Ok(table.write(path)?))
    }

    fn names(&self) -> Vec<&str> {
        self.0.names().collect()
    }

    /// The kind and the cells of a column, counted from 0.
    fn column<'py>(
        &self,
        python: Python<'py>,
        index: usize,
    ) -> PyResult<(&'static str, Bound<'py, PyAny>)> {
        Ok(match self.0.columns()[index].1.cells_by_type() {
            Cells::Numbers(values) => {
                let buffer = PyByteArray::new_with(python, size_of_val(&*values), |bytes| {
                    let cells = bytes.as_chunks_mut().0.iter_mut().zip(&*values);
                    cells.for_each(|(cell, value)| *cell = value.to_ne_bytes());
                    Ok(())
                });
                ("numbers", buffer?.into_any())
            }
            Cells::Integers(values) => ("integers", (&*values).into_bound_py_any(python)?),
            Cells::Flags(values) => ("flags", values.into_bound_py_any(python)?),
            Cells::Texts(values) => ("texts", values.into_bound_py_any(python)?),
        })
    }
}
