//! Real sections.

use analysis::Options;
use rayon::prelude::*;

use super::any_site::any_site;
use super::{assert_close, read, solve, solved};

const REAL_SECTION: &str = include_str!("../../../docs/real-section.toml");

fn stored(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/sites/files/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// The values are from an independent finite-volume solver, and are good to about 1% in discharge
/// and 0.3% of the net head.
#[test]
fn three_sites_agree_with_another_solver_with_and_without_their_walls() {
    let table = stored("expected.csv");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect();
    assert_eq!(rows.len(), 27);
    for site in rows.chunk_by(|a, b| a[0] == b[0]) {
        let solution = solve(&stored(&format!("{}.toml", site[0][0])), &[]);
        let flows = [&solution.flow, solution.baseline.as_ref().unwrap()];
        for (row, probe) in site.iter().zip(&solution.model.probes) {
            let expected = |column: usize| row[column].parse::<f64>().unwrap();
            for (flow, offset) in flows.into_iter().zip(0..) {
                assert_close(flow.discharge(), expected(5 + offset), 0.02);
                let error = (flow.head_at(probe.at).unwrap() - expected(2 + offset)) / expected(4);
                assert!(
                    row[1] == probe.name && error.abs() < 0.01,
                    "{row:?}: {error}"
                );
            }
        }
    }
}

#[test]
fn an_extruded_section_with_no_wall_equals_its_plane_flow() {
    let walled = read(
        REAL_SECTION,
        &["wraparound.length = 0", "contact.factor = 1"],
    )
    .unwrap()
    .model;
    let extruded = walled
        .edited(|parts| (parts.wraparound, parts.contact.factor) = (None, None))
        .unwrap();
    let plane = extruded.edited(|parts| {
        parts.geometry = scenarios::model::Geometry::default();
        parts.probes.iter_mut().for_each(|probe| probe.at[2] = 0.5);
    });
    let plane = solved(&plane.unwrap());
    // With a spillway wall, the section is meshed more sparingly.
    for (model, tolerance) in [(extruded, 1e-6), (walled, 0.004)] {
        let solution = solved(&model);
        assert_close(
            solution.flow.discharge(),
            300.0 * plane.flow.discharge(),
            tolerance,
        );
        for (a, b) in solution.probes.iter().zip(&plane.probes) {
            assert!(
                (a.head.unwrap() - b.head.unwrap()).abs() < 38.5 * tolerance,
                "{a:?}, {b:?}"
            );
        }
    }
}

/// At a quarter of the size, the grid gives 0.178 and the quadtree 0.180. Without grading it is 0.207.
#[test]
fn a_gradient_that_peaks_at_the_waterline_is_resolved() {
    let dam = "[dam]\nheight = 65.5\nlength = 393\ncrest_width = 19.7\nupstream_slope = 2.82
        downstream_slope = 1.84\nreservoir_level = 50.4\nsoil = { preset = 'loam', anisotropy = 3 }
        [foundation]\nthickness = 31.1\nsoil = { preset = 'sand', ks = 9.25e-6 }
        [drain]\nblanket_length = 76.6\n[wraparound]\nwidth = 3.3\nlength = 125.6";
    let model = read(dam, &[]).unwrap().expansion().unwrap();
    // A stated top rules out the grid.
    let solution = solve(&model, &["wraparound.top = 70"]);
    let peak = solution.contact().unwrap().contact_peak.unwrap();
    assert!(peak.at[1] > 47.0, "{peak:?}");
    assert_close(peak.gradient, 0.179, 0.03);
}

#[test]
fn the_work_on_a_real_section_is_pinned() {
    let flow = solve(REAL_SECTION, &[]).flow;
    let (nodes, work) = (flow.mesh().nodes().len(), flow.work());
    assert!(
        nodes < 70_000 && work.newton_steps <= 6 && work.linear_iterations <= 30,
        "{nodes}, {work:?}"
    );
}

fn assert_all_solve(seeds: std::ops::Range<u64>) {
    let failure = |seed| {
        let outcome = read(&any_site(seed), &[]).and_then(|file| {
            analysis::solve(&file.model, &Options::default()).map_err(|error| error.to_string())
        });
        match outcome.map(|solution| solution.state()) {
            Ok(state)
                if state.mass_balance < 1e-4
                    && state.error.is_some()
                    && state.contact?.contact_gradient > Some(0.0) =>
            {
                None
            }
            outcome => Some(format!("{seed}: {outcome:?}")),
        }
    };
    let failures: Vec<String> = seeds.into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn twenty_five_sites_solve_and_balance() {
    assert_all_solve(0..25);
}

#[test]
#[ignore = "takes a minute or two"]
fn two_hundred_sites_solve_and_balance() {
    assert_all_solve(0..200);
}
