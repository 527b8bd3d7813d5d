//! The parallel, resumable seepage sweep and its tables.
