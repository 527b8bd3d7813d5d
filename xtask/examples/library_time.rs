//! Prints the least of 1,000 times, in seconds, that the library takes to read and solve a file.
//! `benchmarks/calls.py` sets it beside the same call from Python.

use std::hint::black_box;
use std::time::Instant;

// For the command's allocator.
use cli as _;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a model file")?;
    let mut least = f64::INFINITY;
    for _ in 0..1000 {
        let start = Instant::now();
        let file = scenarios::ModelFile::read(&path, &[])?;
        black_box(analysis::solve(&file.model, &analysis::Options::default())?.state());
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("{least}");
    Ok(())
}
