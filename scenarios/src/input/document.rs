//! A parsed TOML file that remembers where each value was written.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};
use toml::de::{DeTable, DeValue};

use super::error::excerpt;
use super::record::Shelf;
use super::{Dimension, Fields, InputError, Place, Value, foreign};

/// The largest input file that is read.
pub const MAX_FILE_BYTES: u64 = 4 << 20;

/// A TOML file, parsed but not yet interpreted.
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: Arc<str>,
    /// Whether users can see the lines of the text.
    has_lines: bool,
    pub(super) root: Node,
    pub(super) settings: Vec<String>,
    pub(super) shelf: Arc<Shelf>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub span: Range<usize>,
    pub kind: Kind,
    /// Unless it was written in the file.
    pub typed: Option<Arc<Typed>>,
}

/// A setting, and the text that its nodes' spans are in.
#[derive(Debug)]
pub(super) struct Typed {
    pub setting: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Number(f64),
    Text(String),
    Flag(bool),
    Date,
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
    /// No value: it notes what the reader takes it for, and is refused.
    Question(Arc<OnceLock<Dimension>>),
}

impl Document {
    /// Reads and parses the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let place = Place::named(path.display().to_string());
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| InputError::Unreadable {
                file: place.file.clone(),
                cause,
            })?;
        if let Some(problem) = foreign::kind_and_fix(path, &bytes) {
            return Err(place.error(problem));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(place.error(format!("the file is larger than the limit of {limit} MiB")));
        }
        let text = text::decode(&bytes);
        if text.contains('\0') {
            return Err(place.error("the file is not plain text; save it with the UTF-8 encoding"));
        }
        Self::parse(path, &text)
    }

    /// Parses `text`; errors call it `name`.
    pub fn parse(name: impl AsRef<Path>, text: &str) -> Result<Self, InputError> {
        // One text, and so one hash, however the editor ended its lines.
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let path = name.as_ref().to_owned();
        let root = match DeTable::parse(&text) {
            Ok(table) => Node::parsed(0..0, &DeValue::Table(table.into_inner())),
            Err(error) => return Err(syntax_error(&path, &text, &error)),
        };
        Ok(Self {
            path,
            text: text.into(),
            has_lines: true,
            shelf: Shelf::new(root.clone()),
            root,
            settings: Vec::new(),
        })
    }

    /// The same for text that a program made and its user never saw, so errors name no line.
    pub fn generated(name: impl AsRef<Path>, text: &str) -> Result<Self, InputError> {
        Ok(Self {
            has_lines: false,
            ..Self::parse(name, text)?
        })
    }

    /// The top-level table, which may hold only `keys`.
    pub fn root(&self, keys: &[&str]) -> Result<Fields<'_>, InputError> {
        Value::new(self, &self.root, String::new()).table(keys)
    }

    /// The top-level table, once its keys have been checked.
    pub(crate) fn top(&self) -> Fields<'_> {
        Fields::unchecked(Value::new(self, &self.root, String::new()))
    }

    /// The settings that have changed it, as `PATH = VALUE`.
    pub fn settings(&self) -> &[String] {
        &self.settings
    }

    /// Whether the top level has `key`.
    pub fn has(&self, key: &str) -> bool {
        self.root.get(key).is_some()
    }

    /// The path or name that the document was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's text, with Unix line ends and no byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The SHA-256 of [`text`](Self::text), in hexadecimal.
    pub fn hash(&self) -> String {
        hex::encode(Sha256::digest(self.text()))
    }

    /// A path written in the file, taken relative to the file's folder.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// The file as a whole, as the place of an error.
    pub fn place(&self) -> Place {
        Place::named(self.path.display().to_string())
    }

    /// The place of a table, or of one in a list, or of its key: the nearest that the file has.
    pub(crate) fn place_near(&self, table: &str, index: Option<usize>, key: Option<&str>) -> Place {
        let Some(mut node) = self.root.get(table) else {
            return self.place();
        };
        if let Kind::List(items) = &node.kind {
            node = index.and_then(|index| items.get(index)).unwrap_or(node);
        }
        self.place_of(key.and_then(|key| node.get(key)).unwrap_or(node))
    }

    /// The value of a document with one key.
    pub(super) fn into_only_value(self) -> Option<Node> {
        match self.root.kind {
            Kind::Table(mut entries) if entries.len() == 1 => Some(entries.pop()?.1),
            _ => None,
        }
    }

    pub(super) fn place_of(&self, node: &Node) -> Place {
        if let Some(typed) = &node.typed {
            return Place::named(format!(
                "{} with {}",
                self.path.display(),
                excerpt(&typed.setting)
            ));
        }
        let has_line = self.has_lines && !node.span.is_empty();
        let line = has_line.then(|| line_at(&self.text, node.span.start));
        Place {
            line,
            ..self.place()
        }
    }
}

impl Node {
    pub fn new(span: Range<usize>, kind: Kind) -> Self {
        Self {
            span,
            kind,
            typed: None,
        }
    }

    /// The value of a table's key, in any letter case.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut entries = self.entries().iter();
        Some(&entries.find(|(name, _)| name.eq_ignore_ascii_case(key))?.1)
    }

    /// None unless it is a table.
    pub fn entries(&self) -> &[(String, Self)] {
        match &self.kind {
            Kind::Table(entries) => entries,
            _ => &[],
        }
    }

    /// A table's `name`.
    pub fn name(&self) -> Option<String> {
        match &self.get("name")?.kind {
            Kind::Text(name) => Some(name.trim().to_owned()),
            Kind::Number(tag) => Some(tag.to_string()),
            _ => None,
        }
    }

    /// Marks it, and all within it, as given by a setting.
    pub fn mark(&mut self, typed: &Arc<Typed>) {
        self.typed = Some(typed.clone());
        match &mut self.kind {
            Kind::List(items) => items.iter_mut().for_each(|item| item.mark(typed)),
            Kind::Table(entries) => entries.iter_mut().for_each(|(_, own)| own.mark(typed)),
            _ => {}
        }
    }

    fn parsed(span: Range<usize>, value: &DeValue) -> Self {
        let child = |value: &toml::Spanned<DeValue>| Self::parsed(value.span(), value.get_ref());
        let kind = match value {
            DeValue::String(text) => Kind::Text(text.to_string()),
            DeValue::Integer(integer) => Kind::Number(
                i128::from_str_radix(integer.as_str(), integer.radix())
                    .map_or(f64::INFINITY, |integer| integer as f64),
            ),
            DeValue::Float(float) => Kind::Number(float.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Kind::Flag(*flag),
            DeValue::Datetime(_) => Kind::Date,
            DeValue::Array(items) => Kind::List(items.iter().map(child).collect()),
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table
                    .iter()
                    .map(|(key, value)| (key.get_ref().to_string(), child(value)))
                    .collect();
                entries.sort_by_key(|(_, node)| node.span.start);
                Kind::Table(entries)
            }
        };
        Self::new(span, kind)
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

fn syntax_error(path: &Path, text: &str, error: &toml::de::Error) -> InputError {
    let line = error.span().map(|span| line_at(text, span.start));
    let written = line
        .and_then(|line| text.lines().nth(line - 1))
        .unwrap_or_default();
    let fix = likely_fix(written).filter(|_| !error.message().contains("duplicate"));
    let problem = format!(
        "cannot read `{}`: {}",
        excerpt(written),
        fix.unwrap_or(error.message())
    );
    InputError::Syntax {
        place: Place {
            file: path.display().to_string(),
            line,
        },
        problem,
    }
}

/// Recognises the slips that people make in TOML, for which the parser's own words help little.
fn likely_fix(line: &str) -> Option<&'static str> {
    let line = line.split('#').next()?.trim_ascii();
    if line.contains(['“', '”', '‘', '’']) {
        return Some("use straight quotes (\"), not curly ones");
    }
    if line.starts_with("```") {
        return Some("delete this Markdown fence, and the one that closes it");
    }
    let mut unquoted = line.split(['"', '\'']).step_by(2);
    if unquoted.any(|part| part.contains(['\u{a0}', '\u{202f}'])) {
        return Some("it holds a no-break space; retype the line");
    }
    let Some((_, value)) = line.split_once('=') else {
        return line
            .starts_with(char::is_alphabetic)
            .then_some("write `key = value`, or start a comment with #");
    };
    let value = value.trim();
    let unsigned = value.trim_start_matches(['-', '+', '−']);
    if value.starts_with('"') && value.contains('\\') {
        Some("put a path with backslashes in single quotes, or use /")
    } else if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        None
    } else if value.contains(',') && !value.ends_with(',') {
        Some("write a decimal point, not a comma, and no thousands separator")
    } else if value.starts_with('−') {
        Some("write the minus sign as a plain hyphen (-)")
    } else if value.parse::<f64>().is_ok() {
        Some("write a digit on both sides of the decimal point, and no leading zero")
    } else {
        Some("a value with a unit goes in quotes, as in \"98 ft\"")
    }
}
