//! Watching and cancelling each kind of work.

mod pinn;
mod surrogate;
mod watcher;
