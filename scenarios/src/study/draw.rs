//! Drawing distinct, feasible dams that use each factor's values evenly.
//!
//! The start is a Latin hypercube. Each dam that is infeasible, or repeats another, then trades
//! some of its values with another dam, which leaves every factor's tally as it was. Only when no
//! trade is found are values drawn afresh.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::family::Family;
use crate::dam::InvalidDam;

const TRADES: usize = 5000;
const FRESH_DRAWS: usize = 50_000;

/// The random stream of one height or one column, which no other affects.
pub(super) fn stream(seed: u64, key: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(key);
    rng
}

/// The values of `count` dams; `None` if that many different ones could not be found.
pub(super) fn dams(
    family: &Family,
    height: f64,
    count: usize,
    rng: &mut ChaCha8Rng,
) -> Option<Vec<Vec<f64>>> {
    if family.size().is_some_and(|size| size < count) {
        return None;
    }
    let mut draw = Draw {
        family,
        height,
        rows: hypercube(family, count, rng),
        taken: HashSet::new(),
    };
    let mut trades = TRADES;
    for row in 0..count {
        if !draw.is_free(&draw.rows[row]) && !(0..trades).any(|_| draw.trade(row, rng)) {
            // Even use is out of reach, so later dams spend less time on trying for it.
            trades = (trades / 2).max(20);
            (0..FRESH_DRAWS).find(|_| draw.redraw(row, rng))?;
        }
        draw.taken.insert(bits(&draw.rows[row]));
    }
    Some(draw.rows)
}

/// Checks that each level, and each end of a range, is part of some feasible dam. One that is not
/// is a mistake in the file, which drawing would otherwise hide.
pub(super) fn check_landmarks(family: &Family) -> Result<(), InvalidDam> {
    const TRIES: usize = 5000;
    let rng = &mut stream(0, 0);
    for (index, column) in family.columns.iter().enumerate() {
        for landmark in column.factor.landmarks() {
            let attempts = (0..TRIES).map_while(|_| {
                let mut values = random_corner(family, rng);
                values[index] = landmark;
                family.dam(&values, family.reference_height).err()
            });
            let errors: Vec<_> = attempts.collect();
            if errors.len() == TRIES {
                let is_own =
                    |error: &&InvalidDam| (error.table, error.key) == (column.table, column.key);
                return Err(errors.iter().find(is_own).unwrap_or(&errors[0]).clone());
            }
        }
    }
    Ok(())
}

/// A dam made of landmarks, since the end of one range may fit only the end of another.
fn random_corner(family: &Family, rng: &mut ChaCha8Rng) -> Vec<f64> {
    let pick = |landmarks: Vec<f64>| landmarks[rng.random_range(0..landmarks.len())];
    family
        .columns
        .iter()
        .map(|column| column.factor.landmarks())
        .map(pick)
        .collect()
}

fn hypercube(family: &Family, count: usize, rng: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
    let mut rows = vec![Vec::new(); count];
    for column in &family.columns {
        let offset: f64 = rng.random();
        let mut values: Vec<f64> = (0..count)
            .map(|i| column.factor.at((i as f64 + offset) / count as f64))
            .collect();
        values.shuffle(rng);
        rows.iter_mut()
            .zip(values)
            .for_each(|(row, value)| row.push(value));
    }
    rows
}

/// A draw in progress. The rows before the current one are settled: feasible, and in `taken`.
struct Draw<'a> {
    family: &'a Family,
    height: f64,
    rows: Vec<Vec<f64>>,
    taken: HashSet<Vec<u64>>,
}

impl Draw<'_> {
    fn is_free(&self, values: &[f64]) -> bool {
        self.family.dam(values, self.height).is_ok() && !self.taken.contains(&bits(values))
    }

    /// Tries to mend `row` by swapping some of its values with another row's. A swap that only
    /// spoils no settled row is kept too, since it may open the way for the next.
    fn trade(&mut self, row: usize, rng: &mut ChaCha8Rng) -> bool {
        let other = rng.random_range(0..self.rows.len());
        let (mut mine, mut theirs) = (self.rows[row].clone(), self.rows[other].clone());
        for (a, b) in mine.iter_mut().zip(&mut theirs) {
            if rng.random() {
                std::mem::swap(a, b);
            }
        }
        if other < row && theirs != self.rows[other] {
            if !self.is_free(&theirs) {
                return false;
            }
            self.taken.remove(&bits(&self.rows[other]));
            self.taken.insert(bits(&theirs));
        }
        (self.rows[row], self.rows[other]) = (mine, theirs);
        self.is_free(&self.rows[row])
    }

    /// Tries to mend `row` by drawing some of its values afresh.
    fn redraw(&mut self, row: usize, rng: &mut ChaCha8Rng) -> bool {
        for (value, column) in self.rows[row].iter_mut().zip(&self.family.columns) {
            if rng.random() {
                *value = column.factor.at(rng.random());
            }
        }
        self.is_free(&self.rows[row])
    }
}

fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}
