//! `seepwrap solve`.

mod dam;
mod files;
mod history;
mod model;
mod page;
mod state;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use fem3d::{Axis, Flow, Soil};
use report::folder::{Folder, Writer};
use scenarios::dam::DamFile;
use scenarios::input::Document;
use scenarios::model::Model;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};
use history::History;
use state::State;

const EXAMPLE: &str = "\
Example:
  seepwrap init dam > dam.toml
  seepwrap solve dam.toml --refine 2 --out results";

/// Solve a dam file or a model file
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A dam file or a model file
    file: PathBuf,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Also write report.html, result.vtu and CSV tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: Args, output: Output) -> Result {
    scenarios::check_refine(args.resolution.refine).map_err(Error::bad_input)?;
    let document = &Document::read(&args.file).map_err(Error::bad_input)?;
    let job = Job {
        document,
        refine: args.resolution.refine,
        out: None,
        output,
    };
    if DamFile::is_one(document) {
        let file = DamFile::from_document(document).map_err(Error::bad_input)?;
        let times = file.transient.as_ref().map(|run| &run.times[..]);
        let folder = args.claim(None, files::names(true, times))?;
        dam::solve(job.writing(&folder), file)?;
        Ok(folder.map_or(Ok(()), Folder::publish)?)
    } else {
        let model = Model::from_document(document).map_err(Error::bad_input)?;
        let times = model.transient.as_ref().map(|run| &run.times[..]);
        let folder = args.claim(model.mesh_file(), files::names(false, times))?;
        model::solve(job.writing(&folder), model)?;
        Ok(folder.map_or(Ok(()), Folder::publish)?)
    }
}

impl Args {
    fn claim(&self, mesh: Option<&Path>, names: Vec<String>) -> Result<Option<Folder>> {
        let guard = self.overwrite.guard(mesh.into_iter().chain([&*self.file]));
        let folder = self.out.as_deref();
        Ok((folder.map(|out| guard.folder(out, Writer::Solve, names))).transpose()?)
    }
}

/// What the user asked for.
#[derive(Clone, Copy)]
struct Job<'a> {
    document: &'a Document,
    refine: f64,
    out: Option<&'a Folder>,
    output: Output,
}

/// What the files need to know of a dam or a model.
struct Subject<'a> {
    /// The soil of each region.
    soils: Vec<(String, &'a Soil)>,
    /// The plane on which the phreatic line is traced: its normal, and where along that.
    section: (Axis, f64),
}

impl<'a> Job<'a> {
    fn writing(self, folder: &'a Option<Folder>) -> Self {
        let out = folder.as_ref();
        Self { out, ..self }
    }

    /// Prints the last `state`, with `tables` below its totals. Then writes the files that dams and
    /// models share, if the user wants them.
    fn finish(self, subject: &Subject, solved: &Solved, tables: &[&dyn Display]) -> Result {
        let mesh = solved.flow.mesh();
        self.output.print(&Printed {
            state: &solved.state,
            nodes: mesh.independent_nodes(),
            history: solved.history.as_ref().map(|history| &history.states[..]),
            solved,
            tables,
        })?;
        self.out
            .map_or(Ok(()), |out| files::write(out.draft(), subject, solved))
    }
}

/// A steady flow, or the end of a transient run.
struct Solved {
    flow: Flow,
    state: State,
    history: Option<History>,
}

impl Solved {
    fn steady((flow, state): (Flow, State)) -> Self {
        Self {
            flow,
            state,
            history: None,
        }
    }
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    state: &'a State,
    nodes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<&'a [State]>,
    #[serde(skip)]
    solved: &'a Solved,
    #[serde(skip)]
    tables: &'a [&'a dyn Display],
}

impl Display for Printed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Solved { flow, history, .. } = self.solved;
        if let Some(history) = history {
            writeln!(f, "{}", history.table(flow))?;
        }
        writeln!(f, "{}", page::totals(self.solved))?;
        writeln!(f, "{}", crate::exhibits::water_balance(flow))?;
        if let Some(faces) = page::seepage_faces(self.solved) {
            writeln!(f, "{faces}")?;
        }
        (self.tables.iter()).try_for_each(|table| writeln!(f, "{table}"))
    }
}
