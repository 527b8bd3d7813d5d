//! Zones, boundaries and walls over a part of a block's width, against exact flows.

use std::f64::consts::PI;

use super::{assert_close, block, read, solve};

const WHOLE: &str = "[[0, 0], [60, 0], [60, 5], [0, 5]]";

fn zone(name: &str, outline: &str, rest: &str) -> String {
    format!("[[zone]]\nname = '{name}'\noutline = {outline}\nsoil = {{ ks = 4 }}\n{rest}\n")
}

fn discharge(tables: &str, settings: &[&str]) -> f64 {
    solve(&block(tables), settings).flow.discharge()
}

#[test]
fn soils_side_by_side_add_their_flows() {
    let part = zone("part", WHOLE, "z = [2, 5]");
    assert_close(discharge(&part, &[]), 0.5 * (7.0 + 3.0 * 4.0), 1e-7);
    // With no zone along the whole length, and with none at all along a part of it.
    assert_close(
        discharge(&part, &["zone.soil.z = [5, 10]"]),
        0.5 * (5.0 + 3.0 * 4.0),
        1e-7,
    );
    let strip = zone(
        "strip",
        "[[-9, 1], [70, 1], [70, 3], [-9, 3]]",
        "z = [0, 5]\noverlay = true",
    );
    assert_close(discharge(&strip, &[]), 0.1 * (40.0 + 10.0 * 4.0), 1e-7);
}

#[test]
fn an_overlay_replaces_soil_and_adds_none() {
    let first = zone(
        "first",
        "[[10, -3], [40, -3], [40, 9], [10, 9]]",
        "overlay = true",
    );
    let second = zone(
        "second",
        "[[30, 0], [50, 0], [50, 5], [30, 5]]",
        "overlay = true",
    );
    let resistance = 20.0 + 20.0 / 4.0 + 20.0 / 0.5;
    assert_close(
        discharge(&(first + &second), &["zone.second.soil.ks = 0.5"]),
        300.0 / resistance,
        1e-7,
    );
}

#[test]
fn a_berm_along_a_part_of_the_length_carries_its_share() {
    let berm = zone("berm", "[[0, 5], [60, 5], [60, 7], [0, 7]]", "z = [6, 10]");
    let ends = [
        "boundary.in.along = [[0, 0], [0, 7]]",
        "boundary.out.along = [[60, 0], [60, 7]]",
    ];
    assert_close(discharge(&berm, &ends), 0.1 * (50.0 + 8.0 * 4.0), 1e-7);
}

/// The length of channel that resists as much as a thin wall which leaves `open` of its 10 m.
fn wall_length(open: f64) -> f64 {
    -40.0 / PI * f64::sin(PI * open / 20.0).ln()
}

/// The same, from the flow.
fn added_length(discharge: f64) -> f64 {
    300.0 / discharge - 60.0
}

#[test]
fn a_cutoff_that_ends_resists_as_a_thin_wall_does() {
    for (z, open) in [("[0, 7]", 3.0), ("[5, 10]", 5.0)] {
        let found = discharge(
            &format!("[[cutoff]]\nalong = [[30, 0], [30, 5]]\nz = {z}"),
            &[],
        );
        assert_close(added_length(found), wall_length(open), 0.05);
    }
}

#[test]
fn a_thin_wraparound_has_the_exact_resistance_and_force() {
    let wall = "[wraparound]\nx = 30\nwidth = 0.002\nlength = 7\n[contact]\nfactor = 1";
    let solution = solve(&block(wall), &[]);
    let discharge = solution.flow.discharge();
    assert_close(added_length(discharge), wall_length(3.0), 0.04);
    assert_close(solution.baseline.as_ref().unwrap().discharge(), 5.0, 1e-7);
    // The wall bears the head that the soil does not.
    let force = 9.81 * (6.0 * 50.0 - discharge * 60.0);
    assert_close(solution.contact().unwrap().measures.force, force, 1e-5);
}

#[test]
fn a_boundary_over_a_part_of_the_length_is_half_of_such_a_wall() {
    let narrow = discharge("", &["boundary.out.z = [0, 3]"]);
    assert_close(added_length(narrow), wall_length(3.0) / 2.0, 0.06);
    let gate = "[[boundary]]\nname = 'gate'\nalong = [[60, 0], [60, 5]]\nhead = 10\nz = [6, 9]";
    let flow = solve(&block(gate), &[]).flow;
    assert_close(flow.outflow("gate").unwrap(), 1.5, 1e-6);
    assert_close(flow.outflow("out").unwrap(), 3.5, 1e-6);
}

#[test]
fn a_probe_reads_the_gradient_wherever_it_is() {
    let places = ["[30, 2, 5]", "[0, 0, 0]", "[60, 5, 10]", "[59.9, 4.9, 0.1]"];
    let probes = places
        .map(|at| format!("[[probe]]\nname = '{at}'\nat = {at}\n"))
        .concat();
    for reading in solve(&block(&probes), &[]).probes {
        assert_close(reading.gradient.unwrap(), 0.1, 1e-6);
    }
    // Its gauge stops at a sheet pile, across which the head jumps.
    let plane =
        block("[[cutoff]]\nalong = [[30, 0.5], [30, 5]]\n[[probe]]\nname = 'P'\nat = [29.9, 4.9]");
    assert!(
        solve(&plane.replace("length = 10", ""), &[]).probes[0]
            .gradient
            .unwrap()
            < 0.01
    );
}

#[test]
fn mistakes_along_the_length_are_named() {
    let conduit = "[[structure]]\nname = 'c'\noutline = [[0, 20], [9, 20], [9, 22]]";
    let two = zone("a", WHOLE, "z = [0, 6]") + &zone("b", WHOLE, "z = [5, 10]");
    for (tables, expected) in [
        (
            &zone("a", WHOLE, "z = [4, 11]")[..],
            "site.toml:19: zone[2].z is [4, 11] but must be",
        ),
        (&two, "zones \"a\" and \"b\" overlap"),
        (&zone("a", WHOLE, ""), "overlay = true"),
        (
            &zone("a", "[[0, 6], [9, 6], [9, 9]]", "overlay = true"),
            "zone \"a\" lies outside the soil",
        ),
        (conduit, "structure \"c\" lies outside the soil"),
        (
            "[wraparound]\nx = 70\nwidth = 1",
            "site.toml:16: wraparound.x is 70",
        ),
        (
            "[wraparound]\nx = 9\nwidth = 1\nlength = 10",
            "less than the section's length",
        ),
        (
            "[wraparound]\nx = 9\nwidth = 1\nbase = 5",
            "below the top of the soil",
        ),
        ("[contact]\nfactor = 5", "there is no concrete"),
        (
            "[[load_case]]\nname = 'a'\ndrain_blocked = true",
            "the model has no drain",
        ),
        (
            "[[probe]]\nname = 'P'\nat = [1, 1, 11]",
            "outside the model",
        ),
    ] {
        let message = read(&block(tables), &[]).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    let plane = block("[wraparound]\nx = 9\nwidth = 1").replace("length = 10", "");
    assert!(
        read(&plane, &[])
            .unwrap_err()
            .contains("add `length` to [section]")
    );
}
