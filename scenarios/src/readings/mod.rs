//! A dam's instruments, and what they have read.
//!
//! ```
//! use scenarios::input::Document;
//! use scenarios::readings::Readings;
//! use scenarios::{ModelFile, dam::Dam};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("readings.csv");
//!
//! std::fs::write(&path, "date,reservoir_level,s1p1 (kPa)\n2024-01-31,20,49.05\n")?;
//! let file = ModelFile::from_document(&Document::parse("dam.toml", Dam::STARTER)?, &[])?;
//! let readings = Readings::read(&file, &path)?;
//! assert!((readings.instruments[0].readings[0].value - 5.0).abs() < 0.01);
//! assert_eq!(readings.held_at(0, &file.model)?.net_head(0.0), 20.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod instrument;
mod level;
mod roles;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use clock::{Clock, TimeError};
use fem3d::Series;
pub use instrument::{Instrument, Measurement, Noise, Sensor};
pub use level::Level;
use roles::Role;
use sheet::Sheet;

use crate::input::InputError;
use crate::{Model, ModelFile};

/// The most readings that a file may hold, of all its instruments together.
pub const MAX_READINGS: usize = 1_000_000;

/// The most instruments that a file may hold.
pub const MAX_INSTRUMENTS: usize = 300;

/// A record of water levels and instruments, in the model's terms.
#[derive(Clone, Debug)]
pub struct Readings {
    /// The file.
    pub path: PathBuf,
    /// When each row was read.
    pub clock: Clock,
    /// The water levels that were recorded. Any others stay as the model has them.
    pub levels: Vec<Level>,
    /// In the order of their columns. Each has a reading.
    pub instruments: Vec<Instrument>,
    /// What was left out or assumed, for the user to check.
    pub notes: Vec<String>,
}

impl Readings {
    /// Reads the table at `path`, as the file's probes, boundaries and `[readings]` say.
    pub fn read(file: &ModelFile, path: impl AsRef<Path>) -> Result<Self, InputError> {
        let sheet = Sheet::open(file, path.as_ref())?;
        let (mut levels, mut instruments, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (column, role) in roles::of_columns(&sheet, &mut notes)? {
            match role {
                Role::Level { boundaries } => {
                    levels.extend(Level::read(&sheet, column, boundaries, &mut notes)?);
                }
                Role::Instrument(mount) => {
                    instruments.push(Instrument::read(&sheet, column, mount, &mut notes)?);
                }
            }
        }
        instrument::set_noises(&sheet, &mut instruments)?;
        let mut readings = Self {
            path: path.as_ref().to_owned(),
            clock: sheet.clock.clone(),
            levels,
            instruments,
            notes,
        };
        readings.keep_what_can_be_computed(&file.model);
        match readings.count() {
            0 => Err(sheet.error(
                "no piezometer or weir has a reading on a date with a water level; name a column \
                 after a probe, or outflow_NAME after a boundary",
            )),
            count if count > MAX_READINGS => Err(sheet.error(format!(
                "it holds {count} readings, past the limit of {MAX_READINGS}; keep one a day"
            ))),
            _ => Ok(readings),
        }
    }

    /// How many readings the instruments have in all.
    pub fn count(&self) -> usize {
        self.instruments.iter().map(|own| own.readings.len()).sum()
    }

    /// The rows in which any instrument was read, in order.
    pub fn rows(&self) -> Vec<usize> {
        let all = self.instruments.iter().flat_map(|own| &own.readings);
        let mut rows: Vec<usize> = all.map(|reading| reading.row).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// `model` with its water held at the levels of one row.
    pub fn held_at(&self, row: usize, model: &Model) -> Result<Model, InputError> {
        self.with_levels(model, |level| Series::constant(level.by_row[row]))
    }

    /// `model` with its water following the record.
    pub fn following(&self, model: &Model) -> Result<Model, InputError> {
        self.with_levels(model, |level| level.series.clone())
    }

    fn with_levels(
        &self,
        model: &Model,
        series: impl Fn(&Level) -> Series,
    ) -> Result<Model, InputError> {
        let mut changed = model.edited(|parts| {
            for boundary in &mut parts.boundaries {
                let mut levels = self.levels.iter();
                if let Some(level) = levels.find(|own| own.boundaries.contains(&boundary.name)) {
                    boundary.condition = boundary.condition.map(|_| series(level));
                }
            }
        })?;
        // The contact layer is as thick under a low pool as under a high one.
        changed.read_like(model);
        Ok(changed)
    }

    /// A reading needs its day's levels or, in a transient run, to come after the start.
    fn keep_what_can_be_computed(&mut self, model: &Model) {
        let (before, times) = (self.count(), &self.clock.times);
        let (reason, is_known): (_, Vec<bool>) = match model.transient {
            Some(_) => (
                "from before the run's start",
                times.iter().map(|&time| time >= 0.0).collect(),
            ),
            None => (
                "on dates without a water level",
                (0..times.len())
                    .map(|row| self.levels.iter().all(|level| level.is_known[row]))
                    .collect(),
            ),
        };
        for instrument in &mut self.instruments {
            instrument.readings.retain(|own| is_known[own.row]);
        }
        if let lost @ 1.. = before - self.count() {
            (self.notes).push(format!(
                "readings {reason} are left out ({lost} of {before})"
            ));
        }
        let unread = (self.instruments).extract_if(.., |own| own.readings.is_empty());
        (self.notes).extend(unread.map(|own| format!("{} has no reading", own.name)));
    }
}
