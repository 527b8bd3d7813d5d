//! The pages and the files that other programs take.
