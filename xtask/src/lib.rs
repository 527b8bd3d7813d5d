//! The `seepwrap` command, for a terminal or for any other [`Caller`].

mod arguments;
mod caller;
mod commands;
mod error;
mod output;
mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

pub use arguments::Invocation;
pub use caller::{Caller, Kept};
pub use error::{Error, Result};
use terminal::Terminal;

/// A solve touches tens of megabytes once; the system's allocator pays a page fault for every 4 kB.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs a command line that starts with the program's name, and gives its exit status.
/// `program` is what a cluster's jobs run, if that is not this executable.
pub fn main(line: impl IntoIterator<Item = OsString>, program: Option<PathBuf>) -> u8 {
    let invocation = Invocation::from_terminal(line);
    let terminal: Arc<dyn Caller> = Arc::new(Terminal {
        json: invocation.json,
        program,
    });
    let pool = invocation.threads().map_or(Ok(()), |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build_global().map_err(Error::failed)
    });
    match pool.and_then(|()| invocation.run(&terminal)) {
        Ok(()) => 0,
        Err(error) => {
            // A library names its own option, which is this flag.
            let message = error.to_string().replace("`refine`", "--refine");
            terminal.note(&format_args!("error: {message}"));
            error.exit_status()
        }
    }
}
