//! One mesh, solved again and again with new soils.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use analysis::variants::{Sensitivities, SoilSolver, Trial};
use analysis::{Options, check_refine};
use cli::Error;
use pyo3::prelude::*;
use report::solution::Text;
use scenarios::ModelFile;
use scenarios::input::{Document, Setting};

use crate::call::Reply;
use crate::flow::Flow;
use crate::{document, locked, work};

/// A [`SoilSolver`]. Settings are written as `PATH=VALUE`.
#[pyclass(frozen, module = "seepwrap._native")]
pub struct Solver(Arc<Remembering>);

/// An optimiser asks for the value and then for the slopes at one point.
struct Remembering {
    solver: SoilSolver,
    last: Mutex<Option<(Vec<String>, Arc<Trial>)>>,
}

impl Remembering {
    fn trial(&self, settings: Vec<String>) -> cli::Result<Arc<Trial>> {
        let last = locked(&self.last).clone();
        if let Some((_, trial)) = last.filter(|(last, _)| *last == settings) {
            return Ok(trial);
        }
        let trial = Arc::new(self.solver.solve(&parsed(&settings)?)?);
        *locked(&self.last) = Some((settings, Arc::clone(&trial)));
        Ok(trial)
    }
}

fn parsed(settings: &[String]) -> cli::Result<Vec<Setting>> {
    let settings = settings.iter().map(|own| own.parse());
    settings.collect::<Result<_, _>>().map_err(Error::bad_input)
}

#[pymethods]
impl Solver {
    #[new]
    fn new(
        python: Python,
        path: PathBuf,
        document: Option<&Bound<PyAny>>,
        settings: Vec<String>,
        refine: f64,
    ) -> PyResult<Self> {
        let document = document.map(document::read).transpose()?;
        work::run(python, move || {
            check_refine(refine).map_err(Error::bad_input)?;
            let settings = parsed(&settings)?;
            let file = (document.map_or_else(|| Document::read(path), Ok))
                .and_then(|document| ModelFile::from_document(&document, &settings));
            let options = Options {
                progress: work::interruptible(),
                ..Options::unstated(refine)
            };
            Ok(Self(Arc::new(Remembering {
                solver: SoilSolver::new(file.map_err(Error::bad_input)?, &options)?,
                last: Mutex::default(),
            })))
        })
    }

    /// The result, and whether the mesh suits those soils.
    fn solve(&self, python: Python, settings: Vec<String>) -> PyResult<(Reply, bool)> {
        let own = Arc::clone(&self.0);
        work::run(python, move || {
            let trial = own.trial(settings)?;
            let (file, solution) = (&trial.file, &trial.solution);
            let judged = solution.judged(&file.load_cases[0].limits);
            let reply = Reply {
                json: serde_json::to_string(&judged).map_err(Error::failed)?,
                text: Text(solution, file).to_string(),
                flow: Some(Flow::new(file.clone(), solution.clone())),
                table: None,
            };
            Ok((reply, trial.suits_mesh))
        })
    }

    /// The derivatives, and whether the mesh suits those soils.
    fn sensitivities(
        &self,
        python: Python,
        paths: Vec<String>,
        settings: Vec<String>,
    ) -> PyResult<(Sensitivities, bool)> {
        let own = Arc::clone(&self.0);
        work::run(python, move || {
            let trial = own.trial(settings)?;
            Ok((own.solver.sensitivities(&trial, &paths)?, trial.suits_mesh))
        })
    }
}
