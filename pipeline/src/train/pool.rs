//! The complete rows of several tables, as one.

use scenarios::features::DAM_FEATURES;
use surrogate::{DamColumns, FEATURES};
use tables::{Table, TableError};

use crate::dams;

/// The complete rows of the files read so far.
#[derive(Default)]
pub(super) struct Pool {
    /// Each row's inputs, and then its target.
    values: Vec<f64>,
    pub groups: Option<Vec<u32>>,
    pub dams: DamColumns,
}

impl Pool {
    /// Adds the rows that have all these `columns` and a `group`, and says how many there were.
    pub fn add(
        &mut self,
        table: &Table,
        columns: &[&str],
        group: Option<&str>,
    ) -> Result<usize, TableError> {
        let names: Vec<String> =
            (columns.iter().map(|name| dams::column_for(table, name))).collect();
        let complete = table.complete_rows(&names)?;
        let ids = group.map(|column| table.groups(column));
        let ids = ids.transpose()?;
        let mut kept = Vec::new();
        for (values, &row) in complete.values.chunks(columns.len()).zip(&complete.rows) {
            if let Some(ids) = &ids {
                let Some(id) = ids[row] else { continue };
                self.groups.get_or_insert_with(Vec::new).push(id);
            }
            self.values.extend_from_slice(values);
            kept.push(row);
        }
        // Any other table may use the same names for other things.
        let is_of_dams = FEATURES[..DAM_FEATURES].iter().all(|name| table.has(name));
        let source = if is_of_dams { table } else { &Table::new() };
        dams::read_into(&mut self.dams, source, &kept)?;
        Ok(kept.len())
    }

    /// For rows `width` wide, with the `added` values of their dams as further inputs.
    pub fn inputs_and_targets(&self, width: usize, added: &[&str]) -> (Vec<f64>, Vec<f64>) {
        let added: Vec<&[f64]> = added
            .iter()
            .flat_map(|name| self.dams.numbers(name))
            .collect();
        let (mut inputs, mut targets) = (Vec::new(), Vec::new());
        for (row, values) in self.values.chunks(width).enumerate() {
            inputs.extend_from_slice(&values[..width - 1]);
            inputs.extend(added.iter().map(|column| column[row]));
            targets.push(values[width - 1]);
        }
        (inputs, targets)
    }
}
