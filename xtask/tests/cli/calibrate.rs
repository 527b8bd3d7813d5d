//! `seepwrap calibrate`.
