//! What `verify` shows.

use std::fmt::{self, Display};

use pipeline::verify::{Judged, Verification};

use crate::page::Listing;
use crate::page::number::{percent, plain, significant};

/// A table of each case's figures, and how many are met.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub &'a Verification);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for case in &self.0.cases {
            writeln!(f, "[{}] {}", case.name, case.source)?;
            let mut table =
                Listing::new(["Quantity", "Expected", "Computed", "Error", "Allowed", ""]);
            for row in &case.checks {
                table.row(cells(row));
            }
            match &case.failure {
                Some(failure) => writeln!(f, "FAILED: {failure}")?,
                None => write!(f, "{table}")?,
            }
            if let Some(explanation) = case.checks.iter().find_map(|row| row.explanation) {
                writeln!(f, "* {explanation}")?;
            }
            writeln!(f)?;
        }
        let rows = || self.0.cases.iter().flat_map(|case| &case.checks);
        let within = rows().filter(|row| row.within_tolerance).count();
        write!(
            f,
            "{within} of {} figures are within tolerance",
            rows().count()
        )?;
        match rows().filter(|row| row.explanation.is_some()).count() {
            0 => writeln!(f, "."),
            explained => writeln!(f, "; {explained} missed for the reason marked *."),
        }
    }
}

fn cells(row: &Judged) -> [String; 6] {
    let [error, tolerance] = match row.relative {
        true => [percent(row.error, 2), percent(row.tolerance, 1)],
        false => [significant(row.error, 2), plain(row.tolerance)],
    };
    let verdict = match (row.within_tolerance, row.explanation) {
        (true, _) => "ok",
        (false, Some(_)) => "missed *",
        (false, None) => "MISSED",
    };
    [
        row.quantity.clone(),
        plain(row.expected),
        significant(row.computed, 5),
        error,
        tolerance,
        verdict.to_owned(),
    ]
}
