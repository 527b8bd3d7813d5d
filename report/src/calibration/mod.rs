//! A calibration as text, as a page, and as the files that carry it on.

mod charts;
mod page;
mod text;

use std::path::Path;

use analysis::calibrate::{Calibration, Status};
pub use page::page;
use scenarios::ModelFile;
use scenarios::readings::Readings;
use tables::{Column, Table, WriteError};
pub use text::Text;

/// What a calibration's folder holds.
pub const FILE_NAMES: [&str; 3] = ["report.html", "calibrated.toml", "residuals.csv"];

/// A calibration, with what it was made from.
#[derive(Clone, Copy)]
pub struct Account<'a> {
    /// With its priors.
    pub file: &'a ModelFile,
    /// What was fitted and judged.
    pub readings: &'a Readings,
    /// What was found.
    pub calibration: &'a Calibration,
}

impl Account<'_> {
    /// Writes every reading beside the model's, and the file with its `calibrated` values.
    pub fn write_tables(self, calibrated: &ModelFile, folder: &Path) -> Result<(), WriteError> {
        tables::write_file(
            &folder.join(FILE_NAMES[1]),
            calibrated.document().rewritten(),
        )?;
        self.residuals().write(folder.join(FILE_NAMES[2]))
    }

    fn residuals(self) -> Table {
        let instruments = self.calibration.instruments.iter();
        let named = instruments.flat_map(|all| all.comparisons.iter().map(|own| (&all.name, own)));
        let mut rows = Vec::from_iter(named);
        rows.sort_by_key(|(_, own)| own.row);
        let all = || rows.iter().map(|(_, own)| own);
        let status = |status| match status {
            Status::Fitted => "fitted",
            Status::Judged => "judged",
            Status::SetAside => "set aside",
            Status::Flagged => "flagged",
        };
        let dates = all().map(|own| self.readings.clock.label(own.row));
        let residuals = all().map(|own| Some(own.measured? - own.computed));
        Table::new()
            .with("date", Column::texts(dates))
            .with(
                "instrument",
                Column::texts(rows.iter().map(|(name, _)| name)),
            )
            .with("measured", Column::numbers(all().map(|own| own.measured)))
            .with("computed", Column::numbers(all().map(|own| own.computed)))
            .with("residual", Column::numbers(residuals))
            .with("low", Column::numbers(all().map(|own| own.band[0])))
            .with("high", Column::numbers(all().map(|own| own.band[1])))
            .with(
                "dry",
                Column::flags(all().map(|own| own.measured.is_none())),
            )
            .with("status", Column::texts(all().map(|own| status(own.status))))
    }
}
