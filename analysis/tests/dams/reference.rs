//! Eight dams from an independent finite-volume solver, extrapolated from two grids. They are good
//! to about 0.5% in discharge and 0.005 in Rg.

use super::{REFERENCE, reference_dam, solve, solver};
use scenarios::dam::Dam;

/// Discharge, head as a share of the reservoir level, and Rg.
const LIMITS: [f64; 3] = [0.01, 0.005, 0.01];

/// The worst errors of `dam`, against the values for the reference dam `name`.
fn errors(name: &str, dam: &Dam, refine: f64) -> [f64; 3] {
    let [baseline, solved] = solve(dam, refine);
    let table = std::fs::read_to_string(format!("{REFERENCE}/expected.csv")).unwrap();
    let rows = table
        .lines()
        .map(|line| line.split(',').collect::<Vec<_>>());
    let mut worst = [f64::NAN; 3];
    for row in rows.filter(|row| row[0] == name) {
        let expected = |column: usize| row[column].parse::<f64>().unwrap();
        let index = solved
            .model
            .probes
            .iter()
            .position(|probe| probe.name == row[1]);
        let probe = solved.probes[index.unwrap()];
        for (quantity, error) in [
            (0, solved.flow.discharge() / expected(8) - 1.0),
            (0, baseline.flow.discharge() / expected(9) - 1.0),
            (1, (probe.head.unwrap() - expected(5)) / dam.reservoir_level),
            (2, probe.reduction().unwrap() - expected(7)),
        ] {
            assert!(error.is_finite(), "{name}: {row:?}");
            worst[quantity] = worst[quantity].max(error.abs());
        }
    }
    worst
}

#[test]
fn all_eight_are_within_the_limits() {
    for name in [
        "plain-10",
        "plain-50",
        "sand-on-sand-30",
        "sand-on-sand-90",
        "clay-with-cutoff-50",
        "clay-with-cutoff-117",
        "clay-on-rock-70",
        "clay-on-rock-187",
    ] {
        // Their ground is uniform and shallow, so it is as good as endless where they end it.
        let (ended, mut endless) = (reference_dam(name), reference_dam(name));
        endless
            .foundation
            .iter_mut()
            .for_each(|foundation| foundation.extent = None);
        for errors in [ended, endless].map(|dam| errors(name, &dam, 1.0)) {
            assert!((0..3).all(|k| errors[k] < LIMITS[k]), "{name}: {errors:?}");
        }
    }
}

#[test]
fn a_finer_mesh_is_within_the_references_own_errors() {
    for name in ["plain-10", "clay-on-rock-187"] {
        let errors = errors(name, &reference_dam(name), 2.0);
        let limits = [0.005, 0.003, 0.005];
        assert!((0..3).all(|k| errors[k] < limits[k]), "{name}: {errors:?}");
    }
}

#[test]
fn the_work_of_a_solve_is_pinned() {
    for (name, nodes, newton_steps, linear_iterations) in [
        ("plain-50", 17_500, 7, 31),
        ("clay-with-cutoff-117", 26_000, 4, 20),
    ] {
        let [_, solved] = solve(&reference_dam(name), 1.0);
        let work = solved.flow.work();
        assert!(solved.flow.mesh().nodes().len() <= nodes);
        assert!(work.newton_steps <= newton_steps, "{name}: {work:?}");
        assert!(
            work.linear_iterations <= linear_iterations,
            "{name}: {work:?}"
        );
    }
}

#[test]
fn later_lengths_and_finer_meshes_start_from_earlier_solves() {
    let dam = reference_dam("sand-on-sand-90");
    let mut solver = solver(&dam, 1.0);
    assert_eq!(solver.baseline().flow.work().newton_steps, 0);
    let [.., last] = [60.0, 70.0, 80.0].map(|length| solver.solve(length).unwrap().flow.work());
    assert!(
        last.newton_steps <= 3 && last.linear_iterations <= 11,
        "{last:?}"
    );
    let fine = solve(&dam, 2.0)[1].flow.work();
    assert!(
        fine.newton_steps <= 6 && fine.linear_iterations <= 24,
        "{fine:?}"
    );
}
