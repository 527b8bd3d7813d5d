//! A trained surrogate: its files, its page and its text.

mod figures;
mod page;
mod text;

use std::path::Path;

use pipeline::train::Assessment;
use serde::Serialize;
use surrogate::{CUTOFF_DEPTH, Kind, Trained};
use tables::{Column, Table};

pub(crate) use text::{scores_table, unit};

use crate::folder::{Folder, Guard, PublishError, Refusal, Writer};

const MODEL: &str = "model.safetensors";
const TEST_ROWS: &str = "test-rows.csv";

/// An assessment, and where its model is. It displays as the command's text.
#[derive(Serialize)]
pub struct SavedModel<'a> {
    #[serde(flatten)]
    assessment: &'a Assessment,
    model: String,
}

/// Claims a folder for [`save`], before the work starts.
pub fn claim(guard: &Guard, path: &Path) -> Result<Folder, Refusal> {
    guard.folder(
        path,
        Writer::TrainSurrogate,
        [MODEL, TEST_ROWS, "report.html"],
    )
}

/// Writes the model, its test rows and its page.
pub fn save(assessment: &Assessment, folder: Folder) -> Result<SavedModel<'_>, PublishError> {
    let saved = SavedModel {
        assessment,
        model: folder.path().join(MODEL).display().to_string(),
    };
    let trained = &assessment.trained;
    tables::write_file(&folder.draft().join(MODEL), trained.model.to_bytes())?;
    test_rows(trained).write(folder.draft().join(TEST_ROWS))?;
    page::build(&saved).write(folder.draft())?;
    folder.publish()?;
    Ok(saved)
}

/// The inputs and the target, so that anyone can repeat the test.
fn test_rows(trained: &Trained) -> Table {
    let samples = &trained.test;
    let rows = || samples.inputs().chunks(samples.features().len());
    let mut table = Table::new();
    for (index, name) in samples.features().iter().enumerate() {
        let values = rows().map(|row| row[index]);
        let column = match &samples.kinds()[index] {
            Kind::Choice(labels) => Column::texts(values.map(|value| &labels[value as usize])),
            Kind::Plain | Kind::Logarithm => Column::numbers(values),
        };
        table = table.with(name, column);
    }
    let targets = Column::numbers(samples.targets().iter().copied());
    table = table.with(samples.target(), targets);
    match trained.model.takes_depth() {
        true => table.with(CUTOFF_DEPTH, Column::numbers(samples.depths())),
        false => table,
    }
}
