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
//! let folder = Guard::new(["dam.toml"], false).folder(&out, Writer::Solve, file_names(&file))?;
//!
//! let solution = analysis::solve(&file.model, &options)?;
//! println!("{}", Text(&solution, &file));
//! Record::new(&file, &folder).finish(&solution, &options)?;
//! folder.publish()?;
//! assert!(out.join("report.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod errors;
mod files;
mod history;
mod page;
mod verdict;

use std::fmt::{self, Display};
use std::path::PathBuf;

use analysis::{Options, Solution};
use scenarios::{LoadCase, ModelFile};
use tables::WriteError;

use crate::exhibits::clock::Clock;
use crate::exhibits::{
    Drawings, Exports, Plane, balance, cases, checks, contact, flow_unit, inputs, probes,
    water_balance,
};
use crate::folder::{Folder, RecordError};
use crate::page::Report;
pub use files::{MakeTable, file_names, tables};
use history::{Highlight, History};

/// The name in a legend and the key of each of [`Measures::gradients`](analysis::contact::Measures::gradients).
const CONTACT_GRADIENTS: [(&str, &str); 3] = [
    ("Along the wall", "contact_gradient"),
    ("At the tip", "tip_gradient"),
    ("At the exit", "exit_gradient"),
];

/// A solution's figures as tables of plain text, and how they stand against the limits of its file.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub &'a Solution, pub &'a ModelFile);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (solution, state) = (self.0, self.0.state());
        if let Some(history) = History::of(solution) {
            if let Some(date) = inputs::time_zero(self.1) {
                writeln!(f, "Time zero is {date}.\n")?;
            }
            writeln!(f, "{}", history.table())?;
        }
        writeln!(f, "{}", page::totals(solution, &state))?;
        writeln!(
            f,
            "{}",
            water_balance(&state.boundaries, flow_unit(&solution.flow))
        )?;
        let probes = Some(probes::table(&solution.model, &state)).filter(|own| !own.is_empty());
        for table in [
            balance::volumes(&solution.flow, &state),
            balance::rain(&solution.flow, &state),
            page::seepage_faces(solution, &state),
            probes,
        ]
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
        for table in [
            checks::lines(solution),
            checks::verdicts(solution, &self.1.load_cases[0].limits),
        ]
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

/// The flow net on the main section, as HTML to stand within another page.
pub fn flow_net(file: &ModelFile, solution: &Solution) -> String {
    let mut report = Report::new("", "");
    Drawings::new(file, solution).add_main_flow_net(&mut report);
    report.excerpt()
}

/// Fills a folder with the results of one solve.
pub struct Record<'a> {
    file: &'a ModelFile,
    folder: &'a Folder,
    exports: Exports<'a>,
    highlight: Option<Highlight>,
}

impl<'a> Record<'a> {
    /// For a solve of `file`.
    pub fn new(file: &'a ModelFile, folder: &'a Folder) -> Self {
        Self {
            file,
            folder,
            exports: Exports::new(file, folder.draft()),
            highlight: None,
        }
    }

    /// Saves one moment of a transient run, where it can be watched as the run goes on.
    pub fn add_moment(&mut self, moment: &Solution) -> Result<(), WriteError> {
        let step = moment.history.len() - 1;
        if step == 0 {
            // The run may be starting again, on a finer mesh.
            *self = Self::new(self.file, self.folder);
        }
        let section = Plane::main(self.file, moment).cut(&moment.flow);
        let time = Clock::of(&moment.model).map_or_default(|clock| clock.time(moment.flow.time()));
        self.exports
            .add(time, &Exports::step_name(step), &section)?;
        self.highlight = Highlight::choose(self.highlight.take(), moment, &section);
        files::write_step(self.folder, moment)
    }

    /// Writes the report, the field and the tables of the steady flow, or of the end of the run.
    /// The file's other load cases are solved for them, on the mesh of `options`.
    pub fn finish(mut self, solution: &Solution, options: &Options) -> Result<(), RecordError> {
        let request = cases::Request {
            file: self.file,
            shown: LoadCase::BASE,
            length: solution.length,
            options,
            is_judged: true,
        };
        let (cases, state) = (request.solve(&mut self.exports)?, solution.state());
        self.exports.finish(solution)?;
        files::write(self.folder.draft(), self.file, solution, &state)?;
        Ok(page::build(&self, solution, &state, cases).write(self.folder.draft())?)
    }
}

/// The files that a solve of `file` reads, which no result may replace.
pub fn input_files(file: &ModelFile) -> Vec<PathBuf> {
    [
        inputs::other_files(file),
        vec![file.document().path().to_owned()],
    ]
    .concat()
}
