//! Seepage in earth dams: how long a wraparound wall must be.

mod cli;
mod commands;
mod error;
mod output;

use std::process::ExitCode;

use clap::Parser;

/// A solve touches tens of megabytes once; the system's allocator pays a page fault for every 4 kB.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // A library names its own option, which is this flag.
            let message = error.to_string().replace("`refine`", "--refine");
            output::note(format_args!("error: {message}"));
            error.exit_code()
        }
    }
}
