//! The `seepwrap` binary, run as a user runs it. One module per command.

mod general;
mod sandbox;
mod solve;
mod sweep;
mod verify;
