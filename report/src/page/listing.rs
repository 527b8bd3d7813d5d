//! Tables and key-value lists, which print as aligned text and go into a report unchanged.

use std::fmt::{self, Display};

/// Rows of text under a header. Columns of numbers align on the right.
#[derive(Clone, Debug)]
pub struct Listing {
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Listing {
    /// An empty table. Units belong in the header: `"Head (m)"`.
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row. A short one is filled with empty cells.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        let mut row: Vec<String> = cells.into_iter().map(Into::into).collect();
        row.resize(self.header.len(), String::new());
        self.rows.push(row);
        self
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether it may run over the end of a printed page.
    pub(super) fn is_long(&self) -> bool {
        let lines = |row: &Vec<String>| 1 + row.iter().map(|cell| width(cell)).sum::<usize>() / 100;
        self.rows.iter().map(lines).sum::<usize>() > 14
    }

    /// For each column, whether it holds numbers, with at most a short word ("dry") among them.
    pub(super) fn numeric_columns(&self) -> Vec<bool> {
        let is_number = |cell: &str| {
            let word = cell.split(' ').next().unwrap_or_default();
            word.replace([',', '%', '×'], "").parse::<f64>().is_ok()
        };
        (0..self.header.len())
            .map(|column| {
                let mut cells = self.rows.iter().map(|row| row[column].as_str());
                cells.clone().any(is_number) && cells.all(|cell| width(cell) <= 20)
            })
            .collect()
    }
}

impl Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = || std::iter::once(&self.header).chain(&self.rows);
        let widths: Vec<usize> = (0..self.header.len())
            .map(|column| lines().map(|row| width(&row[column])).max().unwrap_or(0))
            .collect();
        let numeric = self.numeric_columns();
        for row in lines() {
            let cells: Vec<String> = (row.iter().zip(&widths).zip(&numeric))
                .map(|((cell, &width), numeric)| match numeric {
                    true => format!("{cell:>width$}"),
                    false => format!("{cell:<width$}"),
                })
                .collect();
            writeln!(f, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}

/// Named values, one to a line. Units go with the value: `("Height", "30 m")`.
#[derive(Clone, Debug, Default)]
pub struct Facts(pub(super) Vec<(String, String)>);

impl Facts {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line.
    pub fn add(&mut self, name: impl Into<String>, value: impl Into<String>) -> &mut Self {
        self.0.push((name.into(), value.into()));
        self
    }
}

impl Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.iter().map(|(name, _)| width(name));
        let width = names.max().unwrap_or(0);
        (self.0.iter()).try_for_each(|(name, value)| writeln!(f, "{name:<width$}  {value}"))
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_align_right_and_words_left() {
        let mut table = Listing::new(["Probe", "Flow (m³/s)"]);
        table.row(["toe", "1.5e-6"]).row(["crest", "dry"]);
        let expected = "Probe  Flow (m³/s)\ntoe         1.5e-6\ncrest          dry\n";
        assert_eq!(table.to_string(), expected);
    }
}
