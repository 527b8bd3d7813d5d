//! What `design` shows: its answer in words, and the calculation note that a checker reads.

mod charts;
mod page;
mod text;

use analysis::Options;
use analysis::design::FINER;
use pipeline::design::DesignOutcome;
use scenarios::ModelFile;

use crate::exhibits::{Exports, cases};
use crate::folder::{Folder, RecordError};
use crate::page::Report;
pub use text::Text;

/// The files that a design of `file` writes.
pub fn file_names(file: &ModelFile) -> Vec<String> {
    Exports::names(file)
        .chain(["report.html".to_owned()])
        .collect()
}

/// Writes the pore pressures and the section of every load case, and gives the report to write beside
/// them. `options` are those of the search: the cases that do not govern are solved again with them.
pub fn record(
    file: &ModelFile,
    outcome: &DesignOutcome,
    options: &Options,
    folder: &Folder,
) -> Result<Report, RecordError> {
    let (design, mut exports) = (&outcome.design, Exports::new(file, folder.draft()));
    let request = cases::Request {
        file,
        shown: design.case_name(design.governing()),
        length: design.length,
        options: &Options {
            refine: FINER * options.refine,
            ..options.clone()
        },
        is_judged: false,
    };
    let cases = request.solve(&mut exports)?;
    exports.finish(&design.solution)?;
    Ok(page::build(file, outcome, cases))
}
