//! The `seepwrap` binary, run as a user runs it. One module per command.

mod design;
mod errors;
mod general;
mod init;
mod models;
mod out;
mod pinn;
mod sandbox;
mod shared_files;
#[cfg(unix)]
mod slurm;
mod solve;
mod surrogate;
mod sweep;
mod varied;
mod verify;
