//! A column's name and its unit.

/// The head of a record's column, such as `PZ1 (kPa)` or `PZ1 [kPa]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The whole cell.
    pub written: String,
    /// That without its unit.
    pub name: String,
    /// What is in its last brackets, or in a row of units below it.
    pub unit: Option<String>,
}

impl Header {
    pub(super) fn new(written: &str, below: Option<&str>) -> Self {
        let words: Vec<_> = written.split_whitespace().collect();
        let written = words.join(" ");
        let (name, unit) = match bracketed(&written) {
            Some((name, unit)) => (name, Some(unit)),
            None => {
                let unit = below.map(|cell| bracketed(cell).map_or(cell, |(_, unit)| unit));
                (&written[..], unit)
            }
        };
        Self {
            name: name.to_owned(),
            unit: unit.filter(|own| !own.is_empty()).map(str::to_owned),
            written,
        }
    }
}

/// What is before the brackets that end `text`, and what is in them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inside = |[open, close]: [char; 2]| text.strip_suffix(close)?.rsplit_once(open);
    let (before, within) = inside(['(', ')']).or_else(|| inside(['[', ']']))?;
    Some((before.trim_end_matches([' ', '_']), within.trim()))
}
