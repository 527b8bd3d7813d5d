//! One value of a document, and the plain types that it can be read as.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::document::{Kind, Node};
use super::error::excerpt;
use super::{Dimension, Document, Fields, InputError, Place, UnitError, suggestion};

/// A value together with its file, line and key.
#[derive(Clone, Debug)]
pub struct Value<'a> {
    document: &'a Document,
    node: &'a Node,
    key: String,
}

impl<'a> Value<'a> {
    pub(super) fn new(document: &'a Document, node: &'a Node, key: String) -> Self {
        Self {
            document,
            node,
            key,
        }
    }

    pub(super) fn field(&self, name: &str, node: &'a Node) -> Self {
        let key = if self.key.is_empty() {
            name.to_owned()
        } else {
            format!("{}.{name}", self.key)
        };
        Self::new(self.document, node, key)
    }

    pub(super) fn document(&self) -> &'a Document {
        self.document
    }

    pub(super) fn node(&self) -> &'a Node {
        self.node
    }

    /// A table's keys and values.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.node.entries().iter();
        entries.map(|(key, node)| (key.as_str(), self.field(key, node)))
    }

    /// The value as it was written.
    pub(crate) fn written(&self) -> &'a str {
        let typed = self.node.typed.as_ref();
        &typed.map_or(self.document.text(), |typed| &typed.text)[self.node.span.clone()]
    }

    /// The full key, such as `zone[2].soil.n`. Lists count from 1.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Where the value was written.
    pub fn place(&self) -> Place {
        self.document.place_of(self.node)
    }

    /// The error "*key* is *value* but *requirement*".
    pub fn error(&self, requirement: impl Display) -> InputError {
        let written = match self.node.kind {
            Kind::Table(_) => "a table".to_owned(),
            _ => excerpt(self.written()),
        };
        self.place()
            .error(format!("{} is {written} but {requirement}", self.key))
    }

    /// The error "*key*: *problem*", for when quoting the value would not help.
    pub fn problem(&self, problem: impl Display) -> InputError {
        match self.key.as_str() {
            "" => self.place().error(problem),
            key => self.place().error(format!("{key}: {problem}")),
        }
    }

    /// Whether the value is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.node.kind, Kind::List(_))
    }

    /// Whether the value is a table.
    pub fn is_table(&self) -> bool {
        matches!(self.node.kind, Kind::Table(_))
    }

    /// Whether the value is text in quotes.
    pub fn is_text(&self) -> bool {
        matches!(self.node.kind, Kind::Text(_))
    }

    /// A table that may hold only `keys`.
    pub fn table(&self, keys: &[&str]) -> Result<Fields<'a>, InputError> {
        match &self.node.kind {
            Kind::Table(_) => Fields::new(self.clone(), keys),
            _ => Err(self.error(format!(
                "must be one table, with keys from {}",
                keys.join(", ")
            ))),
        }
    }

    /// The items of a list.
    pub fn list(&self) -> Result<Vec<Self>, InputError> {
        let Kind::List(items) = &self.node.kind else {
            return Err(self.error("must be a list in square brackets"));
        };
        let item =
            |(node, number)| Self::new(self.document, node, format!("{}[{number}]", self.key));
        Ok(items.iter().zip(1..).map(item).collect())
    }

    /// Text, without spaces at its ends.
    pub fn text(&self) -> Result<&'a str, InputError> {
        match &self.node.kind {
            Kind::Text(text) => Ok(text.trim()),
            _ => Err(self.error("must be text in quotes")),
        }
    }

    /// A name: one line of text, or a whole number such as a mesh's physical tag.
    pub fn name(&self) -> Result<String, InputError> {
        let name = match self.node.kind {
            Kind::Number(tag) if tag.fract() == 0.0 => tag.to_string(),
            _ => self.text()?.to_owned(),
        };
        if !(1..=200).contains(&name.chars().count()) || name.contains(char::is_control) {
            return Err(self.error("must be one line of 1 to 200 characters"));
        }
        Ok(name)
    }

    /// One of `choices`, in any letter case and with spaces, `_` or `-` between its words.
    pub fn choice<'c>(&self, choices: &[&'c str]) -> Result<&'c str, InputError> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '_', '-'], "");
        let text = self.text()?;
        let found = choices.iter().find(|choice| plain(choice) == plain(text));
        found.copied().ok_or_else(|| {
            self.error(format!(
                "that is not known; {}",
                suggestion(&excerpt(text), choices)
            ))
        })
    }

    /// A date, with or without quotes and a time of day.
    pub fn date(&self) -> Result<tables::DateTime, InputError> {
        let text = self.text().unwrap_or(self.written());
        tables::parse_date(text, None).map_err(|error| self.error(format!("that {error}")))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool, InputError> {
        match self.node.kind {
            Kind::Flag(flag) => Ok(flag),
            _ => Err(self.error("must be true or false, without quotes")),
        }
    }

    /// A whole number within `range`.
    pub fn count(&self, range: RangeInclusive<usize>) -> Result<usize, InputError> {
        let (least, most) = range.into_inner();
        match self.quantity(Dimension::Ratio) {
            Ok(n) if n.fract() == 0.0 && (least as f64..=most as f64).contains(&n) => {
                Ok(n as usize)
            }
            _ => Err(self.error(format!("must be a whole number from {least} to {most}"))),
        }
    }

    /// A finite quantity in SI units: a bare number, or text with a unit.
    pub fn quantity(&self, dimension: Dimension) -> Result<f64, InputError> {
        let quantity = match &self.node.kind {
            Kind::Number(number) => Dimension::checked(*number),
            Kind::Text(text) => dimension.parse(text),
            Kind::Question(answer) => Err(UnitError::NotANumber(*answer.get_or_init(|| dimension))),
            _ => return Err(self.error(format!("must be {}", dimension.example()))),
        };
        quantity.map_err(|error| self.error(error))
    }

    /// A quantity above zero.
    pub fn positive(&self, dimension: Dimension) -> Result<f64, InputError> {
        let quantity = self.quantity(dimension)?;
        if quantity > 0.0 {
            Ok(quantity)
        } else {
            Err(self.error("must be above 0"))
        }
    }

    /// A quantity of zero or more.
    pub fn non_negative(&self, dimension: Dimension) -> Result<f64, InputError> {
        let quantity = self.quantity(dimension)?;
        if quantity >= 0.0 {
            Ok(quantity)
        } else {
            Err(self.error("must be 0 or more"))
        }
    }
}
