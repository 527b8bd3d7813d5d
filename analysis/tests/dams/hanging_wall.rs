//! Wraparounds that stop above bedrock.

use super::{measures, parse_dam, solve, starter_with};
use scenarios::dam::Dam;

/// The starter dam without its rockfill, with a wall `length` long that is founded at `base`.
fn hanging(length: f64, base: f64, zones: &str) -> Dam {
    let mut dam = parse_dam(&starter_with(zones));
    dam.drain.rockfill_width = 0.0;
    (dam.wraparound.length, dam.wraparound.base) = (length, Some(base));
    dam
}

/// The values are those of the reference dams' solver, good to 1% in discharge and 0.3% of the head.
#[test]
fn hanging_walls_agree_with_an_independent_solver() {
    let cover = "[[zone]]\nname = \"cover\"\nsoil = { preset = \"sand\", ks = 2e-6 }\n\
        outline = [[-60, 0], [-60, -3], [205, -3], [205, 0]]";
    for (dam, discharges, heads) in [
        (
            hanging(50.0, -8.0, ""),
            [0.09517, 0.09479],
            [[7.019, 6.775], [4.413, 4.313], [5.804, 5.690]],
        ),
        (
            hanging(60.0, -12.0, cover),
            [0.05251, 0.05226],
            [[9.806, 9.490], [8.152, 7.998], [8.986, 8.830]],
        ),
    ] {
        let flows = solve(&dam, 1.0);
        for (solved, expected) in flows.iter().zip(discharges) {
            let error = solved.flow.discharge() / expected - 1.0;
            assert!(error.abs() < 0.02, "{error}");
        }
        for (probe, [without, with]) in [0, 1, 3].into_iter().zip(heads) {
            let [before, after] = flows
                .each_ref()
                .map(|solved| solved.probes[probe].head.unwrap());
            assert!((after - with).abs() < 0.01 * 26.0, "{after} is not {with}");
            let held_back = (before - after) / (without - with);
            assert!((held_back - 1.0).abs() < 0.1, "{held_back}");
        }
        let work = flows[1].flow.work();
        assert!(
            work.newton_steps <= 6 && work.linear_iterations <= 25,
            "{work:?}"
        );
    }
}

#[test]
fn a_base_on_bedrock_is_the_default() {
    let given = hanging(50.0, -25.0, "");
    let mut default = given.clone();
    default.wraparound.base = None;
    let [a, b] = [given, default].map(|dam| measures(&solve(&dam, 0.5)[1]));
    assert_eq!(a, b);
}

#[test]
fn the_contact_and_the_loads_follow_a_hanging_wall() {
    let dam = hanging(50.0, -8.0, "");
    let [_, solved] = solve(&dam, 1.0);
    let contact = solved.contact().unwrap();
    let head = |x: f64, y: f64, z: f64| solved.flow.head_at([x, y, z]).unwrap();

    // The way under the base, from x = 65 to 120 m, is far shorter than the way round the tip.
    let shortest = f64::hypot(14.0, 8.0) + 2.0 + f64::hypot(39.0, 8.0);
    assert!((contact.measures.creep_ratio.unwrap() - shortest / 26.0).abs() < 1e-9);

    // The gauge is 3 m long, and the wall 2 m thick.
    let on_spillway_wall = (head(78.5, -8.0, 0.0) - head(81.5, -8.0, 0.0)) / 3.0;
    let under_base = (head(79.0, -7.5, 20.0) - head(81.0, -7.5, 20.0)) / 3.0;
    assert!(contact.measures.contact_gradient.unwrap() >= on_spillway_wall);
    let found = contact
        .unrolled
        .as_ref()
        .unwrap()
        .under_walls
        .iter()
        .find(|peak| peak.distance > 99.0)
        .unwrap();
    assert!(
        (found.gradient / under_base - 1.0).abs() < 0.05,
        "{found:?}, {under_base}"
    );
    assert!(contact.measures.tip_gradient.unwrap() >= found.gradient);

    let (mut force, mut moment) = (0.0, 0.0);
    for (row, column) in (0..76).flat_map(|row| (0..50).map(move |column| (row, column))) {
        let (arm, z) = (0.5 * (f64::from(row) + 0.5), f64::from(column) + 0.5);
        let pressure = |x: f64| 9.81 * (head(x, arm - 8.0, z) - (arm - 8.0)).max(0.0);
        let load = 0.5 * (pressure(79.0) - pressure(81.0));
        (force, moment) = (force + load, moment + load * arm);
    }
    assert!((contact.measures.force / force - 1.0).abs() < 0.005);
    assert!((contact.measures.base_moment / moment - 1.0).abs() < 0.005);
}
