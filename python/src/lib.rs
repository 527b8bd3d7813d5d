//! The native part of the Python package: a second caller of the commands, beside the terminal.

mod call;
mod document;
mod flow;
mod line;
mod solver;
mod table;
mod work;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        call::{Reply, run},
        document::toml_value,
        flow::Flow,
        solver::Solver,
        table::Table,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line as the `seepwrap` program does, and gives its exit status.
    #[pyfunction]
    fn main(python: Python, line: Vec<OsString>, program: PathBuf) -> u8 {
        python.detach(|| cli::main(line, Some(program)))
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
