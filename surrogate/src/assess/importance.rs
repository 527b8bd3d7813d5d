//! Permutation importance: how far R² drops when rows swap some of their inputs.

use rayon::prelude::*;
use serde::Serialize;

use super::{Scores, mean_and_deviation};
use crate::Samples;
use crate::dam::{Extra, FEATURES, HEIGHT, PHYSICAL_GROUPS, Ratios};
use crate::fit::Fit;
use crate::split::shuffled;

const REPEATS: u64 = 10;

/// How much a model depends on an input, or on a group of them.
#[derive(Clone, Debug, Serialize)]
pub struct Importance {
    /// The input's or the group's name.
    pub feature: String,
    /// The mean drop in R² over ten shuffles.
    pub drop: f64,
    /// Its standard deviation between them.
    pub spread: f64,
}

pub(crate) fn by_feature(fit: &Fit, test: &Samples, seed: u64) -> Vec<Importance> {
    let names: Vec<&str> = test.features().iter().map(String::as_str).collect();
    ranked(fit, test, seed, &names, |column, row, donor| {
        row[column] = donor[column]
    })
}

/// Swaps ratios in place of lengths, so that each mixed row is still a possible dam and probe.
pub(crate) fn by_physical_group(fit: &Fit, test: &Samples, seed: u64) -> Vec<Importance> {
    if !test.are_dams() {
        return Vec::new();
    }
    let extras = Extra::all_of(test);
    ranked(
        fit,
        test,
        seed,
        &PHYSICAL_GROUPS.map(|(name, _)| name),
        |group, row, donor| {
            let (mut mixed, donor) = (Ratios::of(row), Ratios::of(donor));
            for &index in PHYSICAL_GROUPS[group].1 {
                mixed.0[index] = donor.0[index];
            }
            let growth = mixed.0[HEIGHT] / row[HEIGHT];
            let (papers, others) = row.split_at_mut(FEATURES.len());
            papers.copy_from_slice(&mixed.row());
            let sizes = others
                .iter_mut()
                .zip(&extras)
                .filter(|(_, extra)| extra.is_size);
            sizes.for_each(|(size, _)| *size *= growth);
        },
    )
}

/// `swap` gives a row the part of a donor row that the name at an index stands for.
fn ranked(
    fit: &Fit,
    test: &Samples,
    seed: u64,
    names: &[&str],
    swap: impl Fn(usize, &mut [f64], &[f64]) + Sync,
) -> Vec<Importance> {
    let intact = fit.score(test).r2;
    let donors: Vec<&[f64]> = test.rows().collect();
    let importance = |(index, name): (usize, &&str)| {
        let drop = |repeat: u64| {
            let mut rows = test.inputs().to_vec();
            let order = shuffled(donors.len(), seed.wrapping_add(repeat));
            for (row, donor) in rows.chunks_mut(test.features().len()).zip(order) {
                swap(index, row, donors[donor]);
            }
            intact - Scores::new(test.targets(), &fit.predict(&rows)).r2
        };
        let drops: Vec<f64> = (0..REPEATS).map(drop).collect();
        let (drop, spread) = mean_and_deviation(drops.into_iter());
        Importance {
            feature: (*name).into(),
            drop,
            spread,
        }
    };
    let mut ranking: Vec<_> = names.par_iter().enumerate().map(importance).collect();
    ranking.sort_by(|a, b| b.drop.total_cmp(&a.drop));
    ranking
}
