//! TOML text.

use crate::input::{Value, exactly as number};

/// Keys, with their values as a file has them.
pub(super) type Entries<'a> = Vec<(&'a str, String)>;

/// A table's, as the file and any settings have them.
pub(super) fn entries<'a>(value: &Value<'a>) -> Entries<'a> {
    value
        .entries()
        .map(|(key, own)| (key, as_given(&own)))
        .collect()
}

pub(super) fn as_given(value: &Value) -> String {
    match value.list() {
        Ok(items) => list(items.iter().map(as_given)),
        Err(_) if value.is_table() => inline(&entries(value)),
        Err(_) => value
            .text()
            .map_or_else(|_| value.written().to_owned(), quoted),
    }
}

pub(super) fn table(header: &str, entries: &Entries) -> String {
    let lines = entries
        .iter()
        .map(|(key, value)| format!("{key} = {value}\n"));
    format!("\n{header}\n{}", String::from_iter(lines))
}

pub(super) fn inline(entries: &Entries) -> String {
    let pairs = entries
        .iter()
        .map(|(key, value)| format!("{key} = {value}"));
    format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

pub(super) fn rows(rows: &[[f64; 2]]) -> String {
    list(rows.iter().map(|row| list(row.map(number))))
}

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(super) fn unquoted(quoted: &str) -> String {
    let value = quoted.parse::<toml::Value>().ok();
    (value.as_ref().and_then(toml::Value::as_str))
        .unwrap_or(quoted)
        .to_owned()
}
