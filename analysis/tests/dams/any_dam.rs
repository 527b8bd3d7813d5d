//! Seeded dams from far outside the studies' ranges.

use fem3d::Soil;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::invariants::assert_converged;
use super::{parse_dam, solve};
use analysis::Options;
use scenarios::dam::{ContactLayer, Dam, DamWall, Drain, Foundation};

fn any_soil(random: &mut ChaCha8Rng) -> Soil {
    let (_, mut soil) = Soil::PRESETS[random.random_range(0..Soil::PRESETS.len())].clone();
    soil.anisotropy += sometimes(random, 0.4, 0.0..24.0);
    soil
}

/// A value from `range` with probability `chance`, and otherwise 0.
fn sometimes(random: &mut ChaCha8Rng, chance: f64, range: std::ops::Range<f64>) -> f64 {
    if random.random_bool(chance) {
        random.random_range(range)
    } else {
        0.0
    }
}

fn any_dam(seed: u64) -> Dam {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let height = random.random_range(5.0..150.0);
    let length = height * random.random_range(2.0..12.0);
    let reservoir_level = height * random.random_range(0.2..1.05_f64).min(1.0);
    let downstream_slope = random.random_range(1.0..4.0);
    let slope_run = height * downstream_slope;
    let (soil, mut base) = (any_soil(random), any_soil(random));
    base.ks = soil.ks * 10.0_f64.powf(random.random_range(-6.0..6.0));
    let thickness = height * random.random_range(0.05..2.0);
    let foundation = Foundation {
        thickness,
        soil: base,
        cutoff_depth: thickness * sometimes(random, 0.5, 0.05..1.2).min(1.0),
        cutoff_soil: None,
        extent: None,
    };
    let dam = Dam {
        height,
        length,
        crest_width: height * random.random_range(0.1..0.8),
        upstream_slope: random.random_range(1.0..4.0),
        downstream_slope,
        soil,
        reservoir_level,
        tailwater_level: reservoir_level * sometimes(random, 0.4, 0.0..0.9),
        foundation: random.random_bool(0.75).then_some(foundation),
        drain: Drain {
            blanket_length: slope_run * sometimes(random, 0.7, 0.02..0.95),
            rockfill_width: slope_run * sometimes(random, 0.4, 0.02..0.7),
        },
        wraparound: DamWall {
            length: length * random.random_range(0.01..0.9),
            width: height * random.random_range(0.01..0.1),
            base: None,
        },
        contact: ContactLayer::usual(height),
        zones: Vec::new(),
        probes: Vec::new(),
    };
    dam.validate().unwrap();
    dam
}

fn assert_all_solve(seeds: std::ops::Range<u64>) {
    let failure = |seed| {
        let solved = analysis::solve(&any_dam(seed).model().unwrap(), &Options::default());
        match solved {
            Ok(solved) if solved.error.is_none() => Some(format!("{seed}: no estimate")),
            Ok(solved) if solved.flow.mass_balance() <= 1e-4 => None,
            Ok(solved) => Some(format!(
                "{seed}: mass balance {}",
                solved.flow.mass_balance()
            )),
            Err(error) => Some(format!("{seed}: {error}")),
        }
    };
    let failures: Vec<String> = seeds.into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn forty_dams_solve_and_balance() {
    assert_all_solve(0..40);
}

/// Their anisotropy makes the elements under a seeping slope obtuse.
#[test]
fn dams_of_strongly_layered_fill_solve() {
    for seed in [51, 55, 123, 252, 857, 1602] {
        assert_all_solve(seed..seed + 1);
    }
}

#[test]
fn a_dam_whose_coarser_mesh_fails_still_has_its_errors() {
    for seed in [401, 977, 1002] {
        assert_all_solve(seed..seed + 1);
    }
}

#[test]
fn parts_far_smaller_than_the_dam_do_not_break_its_mesh() {
    let plain = super::reference_dam("clay-on-rock-70");
    let changes: [fn(&mut Dam); 3] = [
        |dam| dam.drain.blanket_length = 144.6,
        |dam| {
            dam.wraparound = DamWall {
                length: 0.05,
                width: 0.01,
                base: None,
            }
        },
        |dam| (dam.drain, dam.tailwater_level) = (Drain::default(), 0.001),
    ];
    for change in changes {
        let mut dam = plain.clone();
        change(&mut dam);
        let [_, solved] = solve(&dam, 1.0);
        assert!(solved.flow.mesh().nodes().len() < 50_000 && solved.flow.mass_balance() < 1e-6);
    }
}

/// Its capillary fringe is a hundred times its head, which costs the potentials their last digits.
#[test]
fn a_shallow_pool_behind_very_fine_soil_solves_in_a_few_steps() {
    let text = r#"
        dam = { height = 2.3, length = 15.1, crest_width = 0.76, upstream_slope = 2.43, downstream_slope = 2.58, reservoir_level = 0.3, soil = { ks = 1.81e-8, curve = "gardner", alpha = 0.035 } }
        foundation = { thickness = 0.89, soil = { ks = 1.33e-9, curve = "gardner", alpha = 0.066 } }
        drain = { blanket_length = 3.48 }
        wraparound = { length = 5.22, width = 0.24 }
        [[zone]]
        name = "core"
        outline = [[4.83, 0], [5.62, 2.23], [6.31, 2.23], [5.67, 0]]
        soil = { ks = 5.06e-9, alpha = 0.053, n = 3.98, anisotropy = 20 }
    "#;
    let [_, solved] = solve(&parse_dam(text), 1.0);
    assert!(solved.flow.work().newton_steps <= 8 && solved.flow.mass_balance() < 1e-5);
}

#[test]
fn their_tolerance_does_not_matter() {
    for dam in (40..52).map(any_dam) {
        assert_converged(&dam, &solve(&dam, 1.0));
    }
}

#[test]
#[ignore = "takes minutes"]
fn two_thousand_dams_solve_and_balance() {
    assert_all_solve(0..2000);
}
