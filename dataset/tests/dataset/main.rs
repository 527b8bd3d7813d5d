//! The crate, used as a library.

mod formats;
