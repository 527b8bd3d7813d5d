//! A table whose keys have been checked.

use std::collections::HashSet;
use std::fmt::Display;

use super::error::excerpt;
use super::{InputError, Place, Value, suggestion};

/// A TOML table that holds only known keys. Keys match in any letter case.
#[derive(Clone, Debug)]
pub struct Fields<'a> {
    whole: Value<'a>,
}

impl<'a> Fields<'a> {
    pub(super) fn unchecked(whole: Value<'a>) -> Self {
        Self { whole }
    }

    pub(super) fn new(whole: Value<'a>, keys: &[&str]) -> Result<Self, InputError> {
        let mut seen = HashSet::new();
        for (key, node) in whole.node().entries() {
            let value = whole.field(&excerpt(key), node);
            if !keys.iter().any(|known| known.eq_ignore_ascii_case(key)) {
                let fix = suggestion(&excerpt(key), keys);
                return Err(value
                    .place()
                    .error(format!("unknown key `{}`; {fix}", value.key())));
            }
            if !seen.insert(key.to_ascii_lowercase()) {
                return Err(value
                    .place()
                    .error(format!("{} is given twice; keep one", value.key())));
            }
        }
        Ok(Self { whole })
    }

    /// The value of `key`, if it is there.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        Some(self.whole.field(key, self.whole.node().get(key)?))
    }

    /// The value of `key`, which must be there.
    pub fn required(&self, key: &str) -> Result<Value<'a>, InputError> {
        self.get(key)
            .ok_or_else(|| self.error(format!("`{key}` is missing; add it")))
    }

    /// The value of `key` as `read` reads it, if it is there.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(key).map(read).transpose()
    }

    /// The `[[key]]` tables, each of which may hold only `keys`; none if `key` is absent.
    pub fn tables(&self, key: &str, keys: &[&str]) -> Result<Vec<Self>, InputError> {
        match self.get(key) {
            None => Ok(Vec::new()),
            Some(value) if value.is_table() => Ok(vec![value.table(keys)?]),
            Some(value) => value.list()?.iter().map(|item| item.table(keys)).collect(),
        }
    }

    /// The one of `keys` that is there, with its value.
    pub fn one_of<'k>(&self, keys: &[&'k str]) -> Result<(&'k str, Value<'a>), InputError> {
        let mut given = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(self.error(format!("give one of {}", keys.join(", ")))),
            (Some((first, _)), Some((_, second))) => {
                Err(second.problem(format!("`{first}` is given too; keep one of them")))
            }
        }
    }

    /// Where the table starts.
    pub fn place(&self) -> Place {
        self.whole.place()
    }

    /// An error about the table as a whole.
    pub fn error(&self, problem: impl Display) -> InputError {
        self.whole.problem(problem)
    }
}

/// The `name` of each table; no two may be the same.
pub fn unique_names(tables: &[Fields]) -> Result<Vec<String>, InputError> {
    let mut seen = HashSet::new();
    let read = |table: &Fields| {
        let value = table.required("name")?;
        let name = value.name()?;
        if seen.insert(name.clone()) {
            Ok(name)
        } else {
            Err(value.error("that name is already taken; give each its own"))
        }
    };
    tables.iter().map(read).collect()
}
