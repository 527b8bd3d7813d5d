//! Draws a random field at a million scattered points, for `benchmarks/random_fields.py`.
//!
//! It takes a seed, and writes each point's x, y, z and value as 64-bit floats.

use std::io::{self, Write};

use analysis::risk::RandomField;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use scenarios::uncertain::Field;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).ok_or("give a seed")?.parse()?;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let point = |_| [400.0, 40.0, 400.0].map(|side| side * random.random::<f64>());
    let points: Vec<[f64; 3]> = (0..1_000_000).map(point).collect();
    let lengths = Field {
        level: 20.0,
        upright: 2.0,
    };
    let values = RandomField::new(seed).at(lengths, &points);
    let rows = points
        .into_iter()
        .zip(values)
        .flat_map(|([x, y, z], value)| [x, y, z, value]);
    Ok(io::stdout().write_all(&Vec::from_iter(rows.flat_map(f64::to_le_bytes)))?)
}
