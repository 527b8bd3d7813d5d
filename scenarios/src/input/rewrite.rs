//! A file's text with its settings written in, and its comments and layout kept.

use std::path;

use toml_edit::{DocumentMut, Item, Value};

use super::document::{Kind, Node};
use super::{Document, exactly};

impl Document {
    /// The text of a file that says what this one does with its settings, wherever it is saved.
    pub fn rewritten(&self) -> String {
        let mut text: DocumentMut = self.text().parse().expect("it has been parsed before");
        self.write(text.as_item_mut(), "", &self.root);
        text.to_string()
    }

    fn write(&self, item: &mut Item, key: &str, node: &Node) {
        match &node.kind {
            _ if node.typed.is_some() => replace(item, self.value(key, node)),
            Kind::Text(_) if is_path(key) => replace(item, self.value(key, node)),
            // A lone table stands for a list of one.
            Kind::List(items) if item.is_table_like() => self.write(item, key, &items[0]),
            Kind::List(items) => {
                for (index, node) in items.iter().enumerate() {
                    self.write(&mut item[index], "", node);
                }
            }
            Kind::Table(entries) => {
                let count = item.as_table_like().map(|table| table.len());
                for (key, node) in entries {
                    self.write(&mut item[key], key, node);
                }
                if let Some(table) = item.as_inline_table_mut()
                    && count != Some(table.len())
                {
                    table.fmt();
                }
            }
            _ => {}
        }
    }

    fn value(&self, key: &str, node: &Node) -> Value {
        let parsed = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
        match &node.kind {
            Kind::Number(number) => parsed(&exactly(*number)),
            Kind::Text(file) if is_path(key) => {
                let file = self.resolve(file.trim());
                (path::absolute(&file).unwrap_or(file).display().to_string()).into()
            }
            Kind::Text(text) => text.into(),
            Kind::Flag(flag) => (*flag).into(),
            Kind::List(items) => items.iter().map(|item| self.value("", item)).collect(),
            Kind::Table(entries) => (entries.iter())
                .map(|(key, node)| (key, self.value(key, node)))
                .collect(),
            _ => {
                let text = node.typed.as_ref().map_or(self.text(), |own| &own.text);
                parsed(&text[node.span.clone()])
            }
        }
    }
}

fn is_path(key: &str) -> bool {
    key.eq_ignore_ascii_case("file")
}

/// Keeps the spaces and the comment round the old value.
fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}
