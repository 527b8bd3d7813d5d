//! Changes that must leave a dam's flow as it is.

use analysis::{NoGradient, Solution};
use fem3d::Soil;

use super::{reference_dam, solve, solver};
use scenarios::dam::{Dam, Drain};
use scenarios::model::Zone;

/// The largest differences between two solutions' probes: in head, and in Rg.
pub(super) fn differences(a: &Solution, b: &Solution) -> [f64; 2] {
    let pairs = a.probes.iter().zip(&b.probes);
    let heads = pairs
        .clone()
        .filter_map(|(a, b)| Some((a.head? - b.head?).abs()));
    let reductions =
        pairs.filter_map(|(a, b)| Some((a.reduction().ok()? - b.reduction().ok()?).abs()));
    // Unlike `f64::max`, this order keeps a difference that is not a number.
    let worst = [
        heads.max_by(f64::total_cmp),
        reductions.max_by(f64::total_cmp),
    ];
    [
        worst[0].expect("some probe is in the soil"),
        worst[1].unwrap_or(0.0),
    ]
}

/// Asserts that a hundredfold tighter tolerance moves no head by 1e-5 of the pool, and no Rg by 1e-4.
pub(super) fn assert_converged(dam: &Dam, [baseline, solved]: &[Solution; 2]) {
    let tighten = |solved: &Solution| {
        let problem = solved.flow.problem().clone().tightened(100.0);
        problem.solve_steady_from(solved.flow.heads()).unwrap()
    };
    let tight_baseline = Solution::unwalled(&baseline.model, tighten(baseline));
    let [head, reduction] = differences(
        solved,
        &tight_baseline.with_wall(solved.length, tighten(solved)),
    );
    assert!(
        head < 1e-5 * dam.reservoir_level && reduction < 1e-4,
        "{head}, {reduction}: {dam:?}"
    );
}

#[test]
fn the_tolerance_does_not_matter_in_sand_or_in_clay_over_sand() {
    let mut tight = reference_dam("clay-with-cutoff-50");
    tight.soil = Soil::BEIT_NETOFA_CLAY;
    for dam in [reference_dam("sand-on-sand-90"), tight] {
        assert_converged(&dam, &solve(&dam, 1.0));
    }
}

#[test]
fn dams_with_no_drain_or_with_tailwater_converge_under_refinement() {
    let undrained = Dam {
        drain: Drain::default(),
        ..reference_dam("clay-on-rock-70")
    };
    let flooded = Dam {
        tailwater_level: 6.0,
        ..reference_dam("sand-on-sand-30")
    };
    for dam in [undrained, flooded] {
        // Each of these meshes is a subdivision of the one before.
        let [default, fine, finest] = [1.0, 2.0, 4.0].map(|refine| solve(&dam, refine)[1].clone());
        let change = |a: &Solution, b: &Solution| {
            let [head, reduction] = differences(a, b);
            let discharge = (a.flow.discharge() / b.flow.discharge() - 1.0).abs();
            [
                discharge / 0.02,
                head / dam.reservoir_level / 0.01,
                reduction / 0.015,
            ]
        };
        let (first, second) = (change(&default, &fine), change(&fine, &finest));
        assert!(
            (0..3).all(|k| first[k] < 0.25 && second[k] < 0.1),
            "{first:?}, then {second:?}"
        );
    }
}

#[test]
fn no_wall_reduces_nothing_and_level_water_does_not_flow() {
    let mut dam = reference_dam("sand-on-sand-30");
    let unwalled = solver(&dam, 0.5).solve(0.0).unwrap();
    assert!(
        unwalled
            .probes
            .iter()
            .all(|probe| probe.reduction() == Ok(0.0))
    );
    dam.tailwater_level = dam.reservoir_level;
    let [_, still] = solve(&dam, 0.5);
    assert_eq!(
        (still.flow.discharge(), still.flow.mass_balance()),
        (0.0, 0.0)
    );
    assert!(
        still
            .probes
            .iter()
            .all(|probe| probe.reduction() == Err(NoGradient::NoFlow))
    );
}

#[test]
fn the_answer_does_not_depend_on_the_solves_before_it() {
    let dam = reference_dam("sand-on-sand-90");
    let mut solver = solver(&dam, 0.5);
    let solved = [10.0, 150.0, 90.0].map(|length| solver.solve(length).unwrap());
    let [head, reduction] = differences(&solved[2], &solve(&dam, 0.5)[1]);
    assert!(head < 1e-4 && reduction < 1e-5);
}

#[test]
fn zones_can_stand_in_for_the_embankment_and_its_trench() {
    let dam = reference_dam("clay-with-cutoff-50");
    let mut zoned = Dam {
        soil: Soil::SAND,
        ..dam.clone()
    };
    zoned.foundation.as_mut().unwrap().cutoff_depth = 0.0;
    let [left, right] = [dam.shape().axis() - 5.0, dam.shape().axis() + 5.0];
    let fill = vec![[-9.0, 0.0], [400.0, 0.0], [150.0, 200.0]];
    let trench = vec![[left, 0.0], [left, -13.0], [right, -13.0], [right, 0.0]];
    zoned.zones = [("fill", fill), ("trench", trench)]
        .map(|(name, outline)| Zone::new(name, outline, dam.soil.clone()))
        .into();
    let ([_, plain], [_, zoned]) = (solve(&dam, 1.0), solve(&zoned, 1.0));
    let [head, reduction] = differences(&plain, &zoned);
    assert!((plain.flow.discharge() / zoned.flow.discharge() - 1.0).abs() < 0.005);
    assert!(
        head < 0.003 * dam.reservoir_level && reduction < 0.005,
        "{head}, {reduction}"
    );
}

/// Water trickles down the first core's face, and crowds under the second's corners.
#[test]
fn dams_with_a_core_change_little_on_a_finer_mesh() {
    let (mut on_rock, mut on_silt) = (
        reference_dam("sand-on-sand-30"),
        reference_dam("sand-on-sand-30"),
    );
    on_rock.foundation = None;
    on_silt.foundation.as_mut().unwrap().soil = Soil::SILT;
    for mut dam in [on_rock, on_silt] {
        let corners = [[-7.0, 0.0], [-2.0, 29.0], [2.0, 29.0], [7.0, 0.0]];
        let outline = corners.map(|[x, y]| [dam.shape().axis() + x, y]).into();
        dam.zones = vec![Zone::new("core", outline, Soil::SILTY_CLAY)];
        let [[_, default], [_, fine]] = [1.0, 2.0].map(|refine| solve(&dam, refine));
        let discharge = default.flow.discharge() / fine.flow.discharge() - 1.0;
        let [_, reduction] = differences(&default, &fine);
        assert!(
            discharge.abs() < 0.012 && reduction < 0.009,
            "{discharge}, {reduction}"
        );
    }
}
