//! A solution's fields, tables and drawing.

use std::sync::Arc;

use analysis::Solution;
use pyo3::prelude::*;
use scenarios::ModelFile;

use crate::table::Table;
use crate::work;

/// Where an array starts in memory, and its number of rows.
type Span = (usize, usize);

/// A solution, and its file. It never changes, so its arrays last as long as it does.
#[pyclass(frozen, module = "seepwrap._native")]
#[derive(Clone)]
pub struct Flow(Arc<(ModelFile, Solution)>);

impl Flow {
    pub fn new(file: ModelFile, solution: Solution) -> Self {
        Self(Arc::new((file, solution)))
    }

    fn solution(&self) -> &Solution {
        &self.0.1
    }

    fn read<T: Send + 'static>(
        &self,
        python: Python,
        read: impl FnOnce(&ModelFile, &Solution) -> cli::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let whole = Arc::clone(&self.0);
        work::run(python, move || read(&whole.0, &whole.1))
    }

    /// A section's second plane only repeats its first.
    fn at_nodes<T>(&self, values: &[T]) -> Span {
        span(&values[..self.solution().flow.mesh().independent_nodes()])
    }
}

fn span<T>(rows: &[T]) -> Span {
    (rows.as_ptr().expose_provenance(), rows.len())
}

#[pymethods]
impl Flow {
    /// One f64 a row.
    fn heads(&self) -> Span {
        self.at_nodes(self.solution().flow.heads())
    }

    /// Three f64 a row.
    fn points(&self) -> Span {
        self.at_nodes(self.solution().flow.mesh().nodes())
    }

    /// Four u32 a row.
    fn tetrahedra(&self) -> Span {
        span(self.solution().flow.mesh().tetrahedra())
    }

    fn is_plane(&self) -> bool {
        self.solution().flow.mesh().is_plane()
    }

    fn quantities(&self, python: Python) -> PyResult<Vec<(String, Option<f64>)>> {
        self.read(python, |_, solution| Ok(solution.quantities()))
    }

    /// The names of its tables, and the one called `name` if it has that.
    fn table(&self, python: Python, name: String) -> PyResult<(Vec<&'static str>, Option<Table>)> {
        self.read(python, move |file, solution| {
            let state = solution.state();
            let all = report::solution::tables(file, solution, &state);
            let wanted = all.iter().find(|(own, _)| *own == name);
            let table = wanted.map(|(_, make)| Table(make().into()));
            Ok((all.iter().map(|&(name, _)| name).collect(), table))
        })
    }

    fn flow_net(&self, python: Python) -> PyResult<String> {
        self.read(python, |file, solution| {
            Ok(report::solution::flow_net(file, solution))
        })
    }
}
