//! The `seepwrap` binary, run as a user runs it. One module per command.

mod calibrate;
mod design;
mod errors;
mod general;
mod import;
mod init;
mod meshes;
mod models;
mod out;
mod pinn;
mod records;
mod report;
mod risk;
mod sandbox;
mod shared_files;
#[cfg(unix)]
mod slurm;
mod solve;
mod studies;
mod surrogate;
mod sweep;
mod varied;
mod verify;
