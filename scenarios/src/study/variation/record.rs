//! A study with its base in it, as one text and as one hash.

use std::path::Path;

use sha2::{Digest, Sha256};
use toml_edit::{DocumentMut, TableLike};

use super::{Values, Variation};
use crate::ModelFile;
use crate::model::Geometry;
use crate::study::factor::Spread;

impl Variation {
    /// The study's file with the text of its base in it, before any setting. The files that the base
    /// names are then looked for in `folder`.
    pub fn self_contained(&self, folder: &Path) -> String {
        let base = self.base.document();
        let path = folder.join(base.path().file_name().unwrap_or_default());
        let mut file: DocumentMut = self.document.text().parse().expect("it has been read");
        let header = entry(file.as_table_mut(), "study").as_table_like_mut();
        let header = header.expect("it has been read");
        *entry(header, "base") = toml_edit::value(path.to_string_lossy().as_ref());
        *entry(header, "base_text") = toml_edit::value(base.text().trim());
        file.to_string()
    }

    /// A hash of the base with its settings. How it is worded, and where it is, does not count.
    pub fn base_hash(&self) -> [u8; 32] {
        let (mut hash, document) = (Hash::default(), self.base.document());
        let values = document.text().parse().expect("it has been read");
        hash.toml(&toml::Value::Table(values));
        document.settings().iter().for_each(|own| hash.text(own));
        hash.other_files(&self.base);
        hash.0.finalize().into()
    }

    /// The same for all that decides the samples.
    pub fn hash(&self) -> [u8; 32] {
        let mut hash = Hash(Sha256::new_with_prefix(self.base_hash()));
        hash.text(&format!("{} {}", self.seed, self.samples));
        for input in &self.inputs {
            hash.text(&input.path);
            hash.text(match input.factor.spread {
                Spread::Levels(_) => "levels",
                Spread::Range { log: true, .. } => "logarithms",
                Spread::Range { log: false, .. } => "range",
            });
            hash.numbers(
                input
                    .factor
                    .landmarks()
                    .into_iter()
                    .chain([input.factor.none]),
            );
            if let Values::Choices(choices) = &input.kind {
                for (label, setting) in choices {
                    hash.text(label);
                    if let Ok(file) = self.base.with(std::slice::from_ref(setting)) {
                        hash.other_files(&file);
                    }
                }
            }
        }
        hash.0.finalize().into()
    }
}

/// The item of `key` in any letter case, which is added if there is none.
fn entry<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut toml_edit::Item {
    let mut keys = table.iter().map(|(known, _)| known);
    let key = keys
        .find(|known| known.eq_ignore_ascii_case(key))
        .unwrap_or(key)
        .to_owned();
    drop(keys);
    table.entry(&key).or_insert(toml_edit::value(""))
}

/// Each part ends in a mark, so that no two sequences of parts run together alike.
#[derive(Default)]
struct Hash(Sha256);

impl Hash {
    fn text(&mut self, text: &str) {
        self.0.update(text);
        self.0.update([0xff]);
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item: Into<f64>>) {
        (numbers.into_iter()).for_each(|number| self.0.update(number.into().to_le_bytes()));
        self.text("");
    }

    fn toml(&mut self, value: &toml::Value) {
        match value {
            &toml::Value::Integer(number) => self.numbers([number as f64]),
            &toml::Value::Float(number) => self.numbers([number]),
            toml::Value::Array(items) => items.iter().for_each(|item| self.toml(item)),
            toml::Value::Table(table) => table.iter().for_each(|(key, item)| {
                self.text(key);
                self.toml(item);
            }),
            other => self.text(&other.to_string()),
        }
        self.text("");
    }

    /// The mesh and the series, which may come from files of their own.
    fn other_files(&mut self, file: &ModelFile) {
        let cases = file.load_cases.iter().map(|case| &case.model);
        for model in cases.chain([&file.model]) {
            for series in model
                .boundaries
                .iter()
                .flat_map(|own| own.condition.value())
            {
                self.numbers(series.points().as_flattened().iter().copied());
            }
        }
        if let Geometry::Mesh { mesh, .. } = &file.model.geometry {
            self.numbers(mesh.nodes().as_flattened().iter().copied());
            self.numbers(mesh.tetrahedra().as_flattened().iter().copied());
            for region in mesh.regions() {
                self.text(&region.name);
                self.numbers(region.tetrahedra.iter().copied());
            }
            for surface in mesh.surfaces() {
                self.text(&surface.name);
                self.numbers(surface.triangles.as_flattened().iter().copied());
            }
        }
    }
}
