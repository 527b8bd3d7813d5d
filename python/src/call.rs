//! Runs a command, and gathers what it has to say.

use std::ffi::OsString;
use std::fmt::Display;
use std::sync::{Arc, Mutex};

use cli::{Caller, Error, Invocation, Kept};
use indicatif::ProgressDrawTarget;
use progress::Cancelled;
use pyo3::prelude::*;
use scenarios::input::Document;

use crate::flow::Flow;
use crate::line::Line;
use crate::table::Table;
use crate::{document, locked, work};

/// A result, as the command would print it, and what it was made from.
#[pyclass(frozen, get_all, module = "seepwrap._native")]
#[derive(Default)]
pub struct Reply {
    pub json: String,
    pub text: String,
    pub flow: Option<Flow>,
    pub table: Option<Table>,
}

/// Runs a command. `document` and `table` stand in for its input file, and `listener` is told its
/// notes, its warnings and its progress.
#[pyfunction]
#[pyo3(signature = (arguments, listener, document=None, table=None))]
pub fn run(
    arguments: Vec<OsString>,
    listener: &Bound<PyAny>,
    document: Option<&Bound<PyAny>>,
    table: Option<Table>,
) -> PyResult<Reply> {
    let invocation = Invocation::from_program(arguments).map_err(work::raised)?;
    let call = Arc::new(Call {
        document: document.map(document::read).transpose()?,
        table: Mutex::new(table),
        ..Call::default()
    });
    let (threads, caller) = (invocation.threads(), Arc::clone(&call) as Arc<dyn Caller>);
    let job = move || match invocation.run(&caller) {
        // The result itself says what was missed.
        Err(Error::Unmet(cause)) => {
            caller.warn(&cause);
            Ok(())
        }
        outcome => outcome,
    };
    let outcome = work::run_watched(listener.py(), threads, || call.tell(listener), job);
    call.tell(listener)?;
    outcome.map(|()| std::mem::take(&mut *locked(&call.reply)))
}

#[derive(Default)]
struct Call {
    document: Option<Document>,
    table: Mutex<Option<Table>>,
    /// Each with the listener's method that takes it.
    untold: Mutex<Vec<(&'static str, String)>>,
    bar: Arc<Mutex<String>>,
    reply: Mutex<Reply>,
}

impl Call {
    fn tell(&self, listener: &Bound<PyAny>) -> PyResult<()> {
        let untold = std::mem::take(&mut *locked(&self.untold));
        let bar = ("draw", locked(&self.bar).clone());
        for (method, text) in untold.into_iter().chain([bar]) {
            listener.call_method1(method, (text,))?;
        }
        Ok(())
    }
}

impl Caller for Call {
    fn show(&self, json: &dyn Fn() -> cli::Result<String>, text: &dyn Display) -> cli::Result {
        // Work that outlived its call must replace no files.
        if work::is_cancelled() {
            return Err(Error::failed(Cancelled));
        }
        let (json, text) = (json()?, text.to_string());
        let mut reply = locked(&self.reply);
        (reply.json, reply.text) = (json, text);
        Ok(())
    }

    fn note(&self, message: &dyn Display) {
        locked(&self.untold).push(("note", message.to_string()));
    }

    fn warn(&self, message: &dyn Display) {
        locked(&self.untold).push(("warn", message.to_string()));
    }

    fn bar_target(&self) -> ProgressDrawTarget {
        ProgressDrawTarget::term_like_with_hz(Box::new(Line::shown_in(&self.bar)), 5)
    }

    fn has_cancelled(&self) -> bool {
        work::is_cancelled()
    }

    fn document(&self) -> Option<Document> {
        self.document.clone()
    }

    fn table(&self) -> Option<tables::Table> {
        Some(Arc::unwrap_or_clone(locked(&self.table).take()?.0))
    }

    fn keep(&self, kept: Kept) {
        let mut reply = locked(&self.reply);
        match kept {
            Kept::Flow(file, solution) => reply.flow = Some(Flow::new(*file, *solution)),
            Kept::Table(table) => reply.table = Some(Table(table.into())),
        }
    }
}
