//! Runs Rust off the interpreter's thread, which stays free to hear Ctrl-C.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use progress::Progress;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::locked;

pyo3::import_exception!(seepwrap._errors, InputError);
pyo3::import_exception!(seepwrap._errors, SolveError);
pyo3::import_exception!(seepwrap._errors, InternalError);

const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work gets to tidy up, before it is left to end by itself.
const GRACE: Duration = Duration::from_secs(1);
/// That of a program's main thread, on which the command runs.
const STACK_BYTES: usize = 8 << 20;

/// Locked only while attached to the interpreter, and so never across a fork.
static IDLE: Mutex<Vec<Crew>> = Mutex::new(Vec::new());

thread_local!(static IS_CANCELLED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() });

/// The threads of one call at a time, so that no call waits on another or is cancelled with it.
struct Crew {
    pool: ThreadPool,
    threads: Option<usize>,
    process: u32,
    is_cancelled: Arc<AtomicBool>,
}

impl Crew {
    fn hire(threads: Option<usize>) -> PyResult<Self> {
        let (mut idle, process) = (locked(&IDLE), std::process::id());
        // A forked process has none of its parent's threads, and must not wake them to end them.
        (idle.extract_if(.., |own| own.process != process)).for_each(std::mem::forget);
        if let Some(index) = idle.iter().position(|own| own.threads == threads) {
            return Ok(idle.swap_remove(index));
        }
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let shared = Arc::clone(&is_cancelled);
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads.unwrap_or_default())
            .stack_size(STACK_BYTES)
            .start_handler(move |_| IS_CANCELLED.with(|own| _ = own.set(Arc::clone(&shared))))
            .build();
        Ok(Self {
            pool: pool.map_err(|error| raised(cli::Error::failed(error)))?,
            threads,
            process,
            is_cancelled,
        })
    }
}

/// Whether the call that this thread works for has been interrupted.
pub fn is_cancelled() -> bool {
    IS_CANCELLED.with(|own| own.get().is_some_and(|own| own.load(Ordering::Relaxed)))
}

/// Shows nothing, and cancels the work of whichever call is interrupted.
pub fn interruptible() -> Progress {
    Progress::new(|_| match is_cancelled() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    })
}

/// What `job` gives, with the interpreter free meanwhile.
pub fn run<T: Send + 'static>(
    python: Python,
    job: impl FnOnce() -> cli::Result<T> + Send + 'static,
) -> PyResult<T> {
    run_watched(python, None, || Ok(()), job)
}

/// The same on so many `threads`, with calls to `watch` while it lasts.
pub fn run_watched<T: Send + 'static>(
    python: Python,
    threads: Option<usize>,
    mut watch: impl FnMut() -> PyResult<()>,
    job: impl FnOnce() -> cli::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (crew, (sender, mut receiver)) = (Crew::hire(threads)?, mpsc::channel());
    (crew.pool).spawn(move || _ = sender.send(panic::catch_unwind(AssertUnwindSafe(job))));
    let outcome = loop {
        if let Some(outcome) = wait(python, &mut receiver, TICK) {
            break outcome;
        }
        if let Err(interruption) = python.check_signals().and_then(|()| watch()) {
            crew.is_cancelled.store(true, Ordering::Relaxed);
            wait(python, &mut receiver, GRACE);
            return Err(interruption);
        }
    };
    locked(&IDLE).push(crew);
    let outcome = outcome.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        InternalError::new_err(text.unwrap_or("a panic").to_owned())
    });
    outcome?.map_err(raised)
}

fn wait<T: Send>(python: Python, receiver: &mut Receiver<T>, time: Duration) -> Option<T> {
    python.detach(move || receiver.recv_timeout(time).ok())
}

/// The exception that stands for the command's exit status.
pub fn raised(error: cli::Error) -> PyErr {
    match error {
        cli::Error::BadInput(_) => InputError::new_err(error.to_string()),
        _ => SolveError::new_err(error.to_string()),
    }
}
