//! `seepwrap import`.
