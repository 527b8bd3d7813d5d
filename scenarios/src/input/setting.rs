//! Paths, which name any value of any file, and settings, which change one.

use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use super::document::{Kind, Node, Typed};
use super::{Dimension, Document, InputError, Place, Value, exactly, suggestion};

/// The top-level keys that hold lists of named tables.
const LISTS: [&str; 7] = [
    "zone",
    "boundary",
    "cutoff",
    "structure",
    "probe",
    "line",
    "load_case",
];

/// A value for a path: its keys joined by dots, with an entry of a list picked by its name, or else
/// by its number from 1.
///
/// ```
/// use scenarios::input::{Document, Setting};
///
/// let document = Document::parse("model.toml", "[[zone]]\nname = 'core'\nsoil = 'clay'")?;
/// let changed = document.with(&"zone.core.soil.ks = 1e-9".parse()?)?;
/// let zones = changed.root(&["zone"])?.tables("zone", &["name", "soil"])?;
/// assert_eq!(zones[0].required("soil")?.soil()?.ks, 1e-9);
///
/// let error = document.with(&Setting::new("zone.cor.soil", "sand")?).unwrap_err();
/// assert!(error.to_string().ends_with("did you mean `core`?"));
/// # Ok::<(), scenarios::input::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setting {
    path: String,
    node: Node,
}

impl Setting {
    /// `value` is written as in a file, but that text needs no quotes.
    pub fn new(path: &str, value: &str) -> Result<Self, InputError> {
        let (path, value) = (path.trim(), value.trim());
        let (setting, text) = (format!("{path} = {value}"), format!("value = {value}"));
        let parsed = Document::parse(&setting, &text).map(Document::into_only_value);
        let mut node = match parsed {
            Ok(Some(node)) => node,
            Err(InputError::Syntax { place, .. }) if value.starts_with(['[', '{', '"', '\'']) => {
                let place = Place {
                    line: None,
                    ..place
                };
                return Err(place.error("cannot read that value; write it as in a file"));
            }
            _ => Node::new(
                text.len() - value.len()..text.len(),
                Kind::Text(value.into()),
            ),
        };
        node.mark(&Arc::new(Typed { setting, text }));
        let path = path.to_owned();
        Ok(Self { path, node })
    }

    /// A number in SI units.
    pub fn number(path: &str, value: f64) -> Self {
        let text = exactly(value);
        let mut node = Node::new(0..text.len(), Kind::Number(value));
        let setting = format!("{path} = {text}");
        node.mark(&Arc::new(Typed { setting, text }));
        let path = path.to_owned();
        Self { path, node }
    }

    /// In place of the value, a note of the dimension that the file's reader then asks for.
    pub(crate) fn into_question(mut self) -> (Self, Arc<OnceLock<Dimension>>) {
        let answer = Arc::new(OnceLock::new());
        self.node.kind = Kind::Question(Arc::clone(&answer));
        (self, answer)
    }

    /// Where it was written, in or for `document`.
    pub(crate) fn place(&self, document: &Document) -> Place {
        document.place_of(&self.node)
    }

    /// The path, as it was given.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl FromStr for Setting {
    type Err = InputError;

    /// From `PATH=VALUE`.
    fn from_str(text: &str) -> Result<Self, InputError> {
        let (path, value) = text.split_once('=').ok_or_else(|| {
            Place::named(text).error("write PATH=VALUE, as in wraparound.length=40")
        })?;
        Self::new(path, value)
    }
}

impl Value<'_> {
    /// This value, for `path` in its own document.
    pub(crate) fn setting(&self, path: impl Into<String>) -> Setting {
        let (path, node) = (path.into(), self.node().clone());
        Setting { path, node }
    }

    /// The entries of a table from paths to values. A path need not be in quotes.
    pub(crate) fn settings(&self) -> Result<Vec<(Setting, Self)>, InputError> {
        if !self.is_table() {
            return Err(self.error("must be a table such as { \"zone.core.soil.ks\" = 1e-7 }"));
        }
        let is_whole =
            |path: &str, table: &Self| table.written().starts_with('{') && path.contains('.');
        let entries = self.gather("", &is_whole).into_iter();
        Ok(entries
            .map(|(path, own)| (own.setting(path), own))
            .collect())
    }

    /// The same where the values are tables, as in `"dam.soil.ks" = { factor = 3 }`.
    pub(crate) fn tables_by_path(&self) -> Vec<(String, Self)> {
        let is_whole = |_: &str, table: &Self| table.entries().all(|(_, own)| !own.is_table());
        self.gather("", &is_whole)
    }

    fn gather(&self, start: &str, is_whole: &impl Fn(&str, &Self) -> bool) -> Vec<(String, Self)> {
        let within = |(key, value): (&str, Self)| {
            let path = format!("{start}{key}");
            match value.is_table() && !is_whole(&path, &value) {
                true => value.gather(&format!("{path}."), is_whole),
                false => vec![(path, value)],
            }
        };
        self.entries().flat_map(within).collect()
    }
}

impl Document {
    /// The document with one value changed or added. Whether the path's keys exist shows when the
    /// result is read, like those of any file.
    pub fn with(&self, setting: &Setting) -> Result<Self, InputError> {
        let mut changed = self.clone();
        put(&mut changed.root, "", &setting.path, &setting.node)
            .map_err(|problem| setting.place(self).error(problem))?;
        let typed = setting.node.typed.iter();
        changed
            .settings
            .extend(typed.map(|typed| typed.setting.clone()));
        Ok(changed)
    }

    /// The value that is written at `path`.
    pub(crate) fn at(&self, path: &str) -> Option<Value<'_>> {
        let (mut node, mut rest) = (&self.root, Some(path));
        let mut is_list = false;
        while let Some(path) = rest {
            let items = match &node.kind {
                Kind::List(items) => &items[..],
                _ if is_list => std::slice::from_ref(node),
                _ => {
                    let key;
                    (key, rest) = split_key(node.entries(), path);
                    is_list = std::ptr::eq(node, &self.root) && names_list(key);
                    node = node.get(key)?;
                    continue;
                }
            };
            let (index, length) = pick(items, "", path).ok()?;
            (node, rest, is_list) = (&items[index], path.get(length + 1..), false);
        }
        Some(Value::new(self, node, path.to_owned()))
    }
}

fn names_list(path: &str) -> bool {
    LISTS.iter().any(|list| list.eq_ignore_ascii_case(path))
}

/// The key of a table that `path` starts with, and what follows it. A key may itself be a path.
fn split_key<'p>(entries: &[(String, Node)], path: &'p str) -> (&'p str, Option<&'p str>) {
    let quoted =
        (['"', '\''].into_iter()).find_map(|mark| path.strip_prefix(mark)?.split_once(mark));
    if let Some((key, rest)) = quoted.filter(|(_, rest)| rest.is_empty() || rest.starts_with('.')) {
        return (key, rest.get(1..));
    }
    let is_key =
        |&end: &usize| (entries.iter()).any(|(key, _)| key.eq_ignore_ascii_case(&path[..end]));
    let end = (ends(path).find(is_key).or(path.find('.'))).unwrap_or(path.len());
    (&path[..end], path.get(end + 1..))
}

/// Where each key of `path` ends, from the last to the first.
fn ends(path: &str) -> impl Iterator<Item = usize> {
    let dots = path.rmatch_indices('.').map(|(end, _)| end);
    [path.len()].into_iter().chain(dots)
}

/// Sets `path` within `node`, which is itself at the path `passed`.
fn put(node: &mut Node, passed: &str, path: &str, value: &Node) -> Result<(), String> {
    let made = |kind| Node {
        kind,
        ..value.clone()
    };
    let is_soil = passed.to_ascii_lowercase().ends_with("soil");
    match node.kind {
        Kind::Text(_) if is_soil => {
            *node = made(Kind::Table(vec![("preset".into(), node.clone())]))
        }
        Kind::Table(ref entries) if names_list(passed) => {
            let only = (!entries.is_empty()).then(|| node.clone());
            node.kind = Kind::List(only.into_iter().collect());
        }
        _ => {}
    }
    let (child, key, rest) = match &mut node.kind {
        Kind::Table(entries) => {
            let (key, rest) = split_key(entries, path);
            if key.is_empty() {
                return Err("a path is keys joined by single dots, as in wraparound.length".into());
            }
            let known = (entries.iter()).position(|(known, _)| known.eq_ignore_ascii_case(key));
            let index = known.unwrap_or_else(|| {
                entries.push((key.to_owned(), made(Kind::Table(Vec::new()))));
                entries.len() - 1
            });
            (&mut entries[index].1, key, rest)
        }
        Kind::List(items) => {
            let (index, length) = pick(items, passed, path)?;
            (&mut items[index], &path[..length], path.get(length + 1..))
        }
        _ => return Err(format!("{passed} is one value, and has no `{path}`")),
    };
    match rest {
        Some(rest) => put(
            child,
            format!("{passed}.{key}").trim_start_matches('.'),
            rest,
            value,
        )?,
        None => child.clone_from(value),
    }
    Ok(())
}

/// The item that `path` starts with, and how much of the path names it. Names may hold dots.
fn pick(items: &[Node], list: &str, path: &str) -> Result<(usize, usize), String> {
    let names = (items.iter().enumerate()).filter_map(|(index, item)| Some((index, item.name()?)));
    let names: Vec<(usize, String)> = names.collect();
    for end in ends(path) {
        let (start, unquoted) = (
            &path[..end],
            path[..end].trim_matches(['"', '\'']).to_lowercase(),
        );
        let exact = names.iter().find(|(_, name)| name == start);
        let alike = || {
            names
                .iter()
                .find(|(_, name)| name.to_lowercase() == unquoted)
        };
        if let Some(&(index, _)) = exact.or_else(alike) {
            return Ok((index, end));
        }
    }
    let word = path.split('.').next().unwrap_or_default();
    // Where tags are the names, a number that is none of them is a slip.
    let has_tags = names.iter().any(|(_, name)| name.parse::<usize>().is_ok());
    match word.parse::<usize>() {
        Ok(number) if (1..=items.len()).contains(&number) && !has_tags => {
            Ok((number - 1, word.len()))
        }
        _ if items.is_empty() => Err(format!("the file has no [[{list}]]")),
        _ if names.is_empty() => Err(format!(
            "pick one of {list} by its number, from 1 to {}",
            items.len()
        )),
        _ => {
            let names: Vec<&String> = names.iter().map(|(_, name)| name).collect();
            Err(format!(
                "there is no {list} \"{word}\"; {}",
                suggestion(word, &names)
            ))
        }
    }
}
