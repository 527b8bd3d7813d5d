//! Training on dams with a known law, the model file, and the built-in model.

mod built_in;
mod cutoff;
mod dams;
mod file;
mod interval;
mod training;
