//! Seepage in earth dams: how long a wraparound wall must be.

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main(std::env::args_os(), None).into()
}
