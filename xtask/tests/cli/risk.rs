//! `seepwrap risk`.
