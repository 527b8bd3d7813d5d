//! What `solve` shows: its text, its report and its files.
//!
//! ```
//! use report::folder::{Guard, Writer};
//! use report::solution::{Record, Text, file_names};
//! use scenarios::{Model, ModelFile, input::Document};
//! # let parent = tempfile::tempdir()?;
//! # let out = parent.path().join("results");
//!
//! let file = ModelFile::from_document(&Document::parse("dam.toml", Model::STARTER)?, &[])?;
//! let options = analysis::Options::refined(0.5);
//! let folder = Guard::new(["dam.toml"], false).folder(&out, Writer::Solve, file_names(&file.model))?;
//!
//! let solution = analysis::solve(&file.model, &options)?;
//! println!("{}", Text(&solution, &file.load_cases[0].limits));
//! Record::new(&file, &folder).finish(&solution)?;
//! folder.publish()?;
//! assert!(out.join("report.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod errors;
mod files;
pub(crate) mod history;
mod page;

use std::fmt::{self, Display};

use analysis::Solution;
use analysis::contact::Measures;
use fem3d::Polyline;
use scenarios::{Limit, ModelFile};
use tables::WriteError;

use crate::exhibits::{Plane, checks, contact, flow_unit, probes, water_balance};
use crate::folder::Folder;
pub use files::file_names;
use history::History;

/// The gradients along the contact: each one's name in a legend, its key, and how to read it.
const CONTACT_GRADIENTS: [(&str, &str, ReadMeasure); 3] = [
    ("Along the wall", "contact_gradient", |own| {
        own.contact_gradient
    }),
    ("At the tip", "tip_gradient", |own| own.tip_gradient),
    ("At the exit", "exit_gradient", |own| own.exit_gradient),
];

type ReadMeasure = fn(&Measures) -> Option<f64>;

/// A solution's figures as tables of plain text, and how they stand against some limits.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub &'a Solution, pub &'a [Limit]);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (solution, state) = (self.0, self.0.state());
        if let Some(history) = History::of(solution) {
            writeln!(f, "{}", history.table())?;
        }
        writeln!(f, "{}", page::totals(solution, &state))?;
        writeln!(
            f,
            "{}",
            water_balance(&state.boundaries, flow_unit(&solution.flow))
        )?;
        let probes = Some(probes::table(&solution.model, &state)).filter(|own| !own.is_empty());
        for table in [page::seepage_faces(solution, &state), probes]
            .iter()
            .flatten()
        {
            writeln!(f, "{table}")?;
        }
        if let Some(along) = solution.contact() {
            writeln!(f, "{}", contact::facts(solution, along))?;
            contact::others(along).map_or(Ok(()), |table| writeln!(f, "{table}"))?;
        }
        writeln!(f, "{}", checks::facts(solution))?;
        for table in [checks::lines(solution), checks::verdicts(solution, self.1)]
            .iter()
            .flatten()
        {
            writeln!(f, "{table}")?;
        }
        match errors::table(solution, &state) {
            Some(table) => writeln!(f, "{table}")?,
            None => writeln!(f, "{}", errors::absence(solution))?,
        }
        errors::outcome(solution).map_or(Ok(()), |outcome| writeln!(f, "{outcome}"))
    }
}

/// Fills a folder with the results of one solve.
pub struct Record<'a> {
    file: &'a ModelFile,
    folder: &'a Folder,
    /// At a few of the times of a transient run.
    phreatic_lines: Vec<(f64, Vec<Polyline>)>,
}

impl<'a> Record<'a> {
    /// For a solve of `file`.
    pub fn new(file: &'a ModelFile, folder: &'a Folder) -> Self {
        Self {
            file,
            folder,
            phreatic_lines: Vec::new(),
        }
    }

    /// Saves one moment of a transient run, where it can be watched as the run goes on.
    pub fn add_moment(&mut self, moment: &Solution) -> Result<(), WriteError> {
        let count = 1 + moment
            .model
            .transient
            .as_ref()
            .map_or(0, |run| run.times.len());
        if moment.history.len() == 1 {
            // The run may be starting again, on a finer mesh.
            self.phreatic_lines.clear();
        }
        if history::is_sampled(moment.history.len() - 1, count, history::MOST_SERIES) {
            let Plane { normal, at } = Plane::main(&self.file.presentation.view, moment);
            let lines = moment.flow.slice(normal, at).phreatic_lines();
            self.phreatic_lines.push((moment.flow.time(), lines));
        }
        files::write_step(self.folder, moment)
    }

    /// Writes the report, the field and the tables of the steady flow, or of the end of the run.
    pub fn finish(self, solution: &Solution) -> Result<(), WriteError> {
        let state = solution.state();
        files::write(self.folder.draft(), self.file, solution, &state)?;
        page::build(&self, solution, &state).write(self.folder.draft())
    }
}
