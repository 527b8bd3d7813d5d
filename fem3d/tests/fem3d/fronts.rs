//! A first filling, whose steps are solved only about as closely as they are right.

use fem3d::{Boundary, Flow, Problem, Series, Soil, Start};

use crate::extruded::{planes, square};

const DAY: f64 = 86_400.0;
const POOL: f64 = 9.0;

/// Dry sandy loam beside loam, under a pool that takes five days to fill. A wall stands in half its length.
fn filling(plane_count: usize) -> Problem {
    const CELLS: u32 = 20;
    let in_wall = |triangle: usize| triangle as u32 / 2 / CELLS == 6;
    let is_kept = |triangle, layer| 2 * layer >= plane_count || !in_wall(triangle);
    let mesh = square(CELLS, 0.0).extrude(&planes(plane_count), is_kept);
    let pool = Series::new(vec![[0.0, 0.0], [5.0 * DAY, POOL]]).unwrap();
    Problem::builder(&mesh.build().unwrap())
        .soil("left", Soil::SANDY_LOAM)
        .soil("right", Soil::LOAM)
        .varying_boundary("x0", Boundary::WaterLevel(pool))
        .boundary("x1", Boundary::WaterLevel(0.0))
        .build()
        .unwrap()
}

fn after_a_month(problem: &Problem, shorter_steps: f64) -> Flow {
    let run = problem.transient(Start::Hydrostatic(0.0)).unwrap();
    let mut run = run.with_shorter_steps(shorter_steps);
    run.advance_to(30.0 * DAY).unwrap()
}

/// Each number of planes takes vectors of another width.
#[test]
fn a_first_filling_takes_few_steps_and_loses_no_water() {
    for plane_count in [4, 8, 12, 21, 27] {
        let flow = after_a_month(&filling(plane_count), 1.0);
        let work = flow.work();
        assert!(
            work.time_steps <= 85 && work.newton_steps <= 235 && work.linear_iterations <= 510,
            "{plane_count}: {work:?}"
        );
        assert!(flow.mass_balance() < 1e-5, "{}", flow.mass_balance());
    }
}

#[test]
fn shorter_steps_move_no_saturated_head_by_a_third_of_a_percent() {
    let problem = filling(4);
    let [usual, closer] = [1.0, 5.0].map(|factor| after_a_month(&problem, factor));
    assert!(closer.work().time_steps > 3 * usual.work().time_steps);
    let pairs = usual
        .pressure_heads()
        .into_iter()
        .zip(closer.pressure_heads());
    let errors = pairs.map(|(usual, closer)| (usual.max(0.0) - closer.max(0.0)).abs());
    let worst = errors.fold(0.0, f64::max);
    assert!(worst < POOL / 300.0, "{worst}");
    assert!((usual.stored() / closer.stored() - 1.0).abs() < 3e-3);
}

/// A very short step must not have to make up for what a long one left over.
#[test]
fn outputs_close_together_agree() {
    let mut run = filling(4).transient(Start::Hydrostatic(0.0)).unwrap();
    let [first, second] = [0.0, 1.0].map(|delay| run.advance_to(3.0 * DAY + delay).unwrap());
    let (gained, entered) = (second.stored() - first.stored(), second.discharge());
    assert!(
        (0.0..1.001).contains(&(gained / entered)),
        "{gained} of {entered}"
    );
    assert!((first.discharge() / entered - 1.0).abs() < 0.03);
    assert!(run.advance_to(30.0 * DAY).unwrap().mass_balance() < 1e-5);
}
