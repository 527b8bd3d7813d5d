//! Python's dicts and values as TOML, so that the one reader checks them.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyMapping, PySequence, PyString};
use scenarios::input::Document;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use crate::work::{InputError, raised};

/// What messages call a dict, in place of a file's name.
const NAME: &str = "dict";
/// Far more than any file needs. A dict that holds itself would overflow the stack.
const MOST_DEPTH: usize = 16;

/// The document that a dict stands for.
pub fn read(mapping: &Bound<PyAny>) -> PyResult<Document> {
    let mut root = table(mapping.cast()?, "", 0)?.into_table();
    unfold(&mut root);
    let text = DocumentMut::from(root).to_string();
    Document::generated(NAME, &text).map_err(|error| raised(cli::Error::bad_input(error)))
}

/// The value for `path`, as a file would write it.
#[pyfunction]
pub fn toml_value(path: &str, object: &Bound<PyAny>) -> PyResult<String> {
    Ok(value(object, path, 0)?.to_string())
}

/// Tables get headers, but for that of a key that is a path: it is one value, to replace another.
fn unfold(table: &mut Table) {
    for (_, item) in table.iter_mut().filter(|(key, _)| !key.contains('.')) {
        *item = match (std::mem::take(item).into_table()).map_err(Item::into_array_of_tables) {
            Ok(mut table) => {
                unfold(&mut table);
                Item::Table(table)
            }
            Err(Ok(mut tables)) => {
                tables.iter_mut().for_each(unfold);
                Item::ArrayOfTables(tables)
            }
            Err(Err(item)) => item,
        };
    }
}

/// A key whose value is `None` is left out.
fn table(mapping: &Bound<PyMapping>, path: &str, depth: usize) -> PyResult<InlineTable> {
    let mut table = InlineTable::new();
    for entry in mapping.items()? {
        let (key, object): (Bound<PyAny>, Bound<PyAny>) = entry.extract()?;
        let key = key.str()?.to_string();
        let path = format!("{path}{}{key}", if path.is_empty() { "" } else { "." });
        if !object.is_none() {
            table.insert(key, value(&object, &path, depth + 1)?);
        }
    }
    Ok(table)
}

fn value(object: &Bound<PyAny>, path: &str, depth: usize) -> PyResult<Value> {
    let refused = |problem: &str| Err(InputError::new_err(format!("{path} {problem}")));
    let converted = |method| value(&object.call_method0(method)?, path, depth + 1);
    if depth > MOST_DEPTH {
        refused("is nested too deeply; does it hold itself?")
    } else if let Ok(text) = object.cast::<PyString>() {
        Ok(text.to_string().into())
    } else if let Ok(flag) = object.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(number) = object.cast::<PyFloat>() {
        Ok(number.value().into())
    } else if object.is_instance_of::<PyInt>() {
        (object.extract::<i64>().map(Value::from)).or_else(|_| refused("is too large a number"))
    } else if let Ok(mapping) = object.cast::<PyMapping>() {
        Ok(table(mapping, path, depth)?.into())
    } else if object.cast::<PySequence>().is_ok() && !object.is_instance_of::<PyBytes>() {
        (object.try_iter()?.zip(1..))
            .map(|(item, number)| value(&item?, &format!("{path}.{number}"), depth + 1))
            .collect()
    } else if let Some(method) = ["tolist", "isoformat", "__fspath__", "__float__"]
        .into_iter()
        .find(|method| object.hasattr(method).unwrap_or_default())
    {
        converted(method)
    } else {
        let kind = object.get_type().name()?;
        refused(&format!(
            "is a {kind}; give a number, text, a list or a dict"
        ))
    }
}
