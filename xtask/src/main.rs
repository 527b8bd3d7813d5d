//! Seepage in earth dams: how long a wraparound wall must be.

fn main() {}
