//! The risk of a file, with its samples saved.
