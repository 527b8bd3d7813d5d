//! The crate, used as a library.

mod cancelling;
mod formats;
