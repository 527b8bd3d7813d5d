//! Seepage in earth dams: how long a wraparound wall must be.

mod cli;
mod commands;
mod error;
mod exhibits;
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
            output::note(format_args!("error: {error}"));
            error.exit_code()
        }
    }
}
