//! A Latin hypercube of which any one point can be found alone, so that none need be stored.

use rand::RngExt;

use super::draw::stream;

/// The rounds of the Feistel network that shuffles a column. Small counts need more than four.
const ROUNDS: usize = 8;

/// Where `sample` lies in `column`, from 0 to 1. Each of `count` equal parts gets one sample.
pub(super) fn quantile(seed: u64, column: u64, sample: usize, count: usize) -> f64 {
    let rng = &mut stream(seed, column);
    let (keys, offset): ([u64; ROUNDS], f64) = (rng.random(), rng.random());
    (shuffled(sample as u64, count as u64, keys) as f64 + offset) / count as f64
}

/// The place of `index` in a shuffle of the numbers below `count`.
fn shuffled(mut index: u64, count: u64, keys: [u64; ROUNDS]) -> u64 {
    let bits = (count.ilog2() + 2) / 2;
    let mask = (1 << bits) - 1;
    // The network shuffles a power of four. Its cycle leads back below `count`.
    loop {
        let (mut left, mut right) = (index >> bits, index & mask);
        for key in keys {
            (left, right) = (right, left ^ (mixed(right ^ key) & mask));
        }
        index = left << bits | right;
        if index < count {
            return index;
        }
    }
}

/// Every bit of the result depends on every bit of `value`.
fn mixed(value: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    (0..3).fold(value, |so_far, _| {
        (so_far ^ so_far >> 32).wrapping_mul(GOLDEN)
    }) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(column: u64, count: usize) -> Vec<f64> {
        let samples = 0..count;
        samples
            .map(|sample| quantile(1, column, sample, count))
            .collect()
    }

    #[test]
    fn each_part_of_a_column_gets_one_sample() {
        for count in [1, 2, 3, 4, 5, 63, 64, 65, 1000] {
            let parts = column(3, count)
                .into_iter()
                .map(|own| (own * count as f64) as usize);
            let mut parts: Vec<usize> = parts.collect();
            parts.sort_unstable();
            assert_eq!(parts, Vec::from_iter(0..count));
        }
    }

    #[test]
    fn columns_are_as_unrelated_as_chance_makes_them() {
        let columns = Vec::from_iter((0..20).map(|index| column(index, 1000)));
        let mut squares = Vec::new();
        for (index, a) in columns.iter().enumerate() {
            for b in &columns[..index] {
                let products = a.iter().zip(b).map(|(a, b)| (a - 0.5) * (b - 0.5));
                squares.push((12.0 * products.sum::<f64>() / 1000.0).powi(2));
            }
        }
        let mean = squares.iter().sum::<f64>() / squares.len() as f64;
        assert!((0.7e-3..1.3e-3).contains(&mean), "{mean}");
    }
}
