//! A spreadsheet's row of sums, which would pass for data.

use super::{Table, TableFault};

impl Table {
    /// Refuses a table that ends in one.
    pub(super) fn without_totals(self) -> Result<Self, TableFault> {
        match self.row_count().checked_sub(1) {
            Some(last) if ends_in_totals(&self) => Err(TableFault::Totals(self.place(last))),
            _ => Ok(self),
        }
    }
}

/// Whether each number in the last row is the sum of its column, too often for chance.
fn ends_in_totals(table: &Table) -> bool {
    /// A spreadsheet saves sums as it shows them, rounded.
    const ROUNDING: f64 = 1e-3;
    /// A sum of fewer terms than this proves nothing: 1, 2, 3 is a common column.
    const LEAST_TERMS: usize = 3;
    let last = table.row_count() - 1;
    let mut proofs = 0;
    for (_, column) in &table.columns {
        let number = |row| column.cell(row).number().ok().flatten();
        let Some(total) = number(last) else { continue };
        let terms = (0..last).filter_map(number).filter(|&term| term != 0.0);
        let (sum, count) = terms.fold((0.0, 0), |(sum, count), term| (sum + term, count + 1));
        if (sum - total).abs() > ROUNDING * total.abs() {
            return false;
        }
        proofs += usize::from(count >= LEAST_TERMS && total != 0.0);
    }
    proofs >= 2
}
