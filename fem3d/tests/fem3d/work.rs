use fem3d::{Boundary, Flow, Problem, Soil};

use crate::cube;
use crate::extruded::square;

fn block_of_loam(cells: u32, threads: usize) -> Flow {
    let problem = Problem::builder(&cube(10.0, cells, 0.0))
        .soil("soil", Soil::LOAM)
        .boundary("x0", Boundary::WaterLevel(10.0))
        .boundary("y1", Boundary::WaterLevel(2.5))
        .build()
        .unwrap();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    pool.install(|| problem.solve_steady()).unwrap()
}

#[test]
fn work_hardly_grows_with_the_mesh_and_threads_change_no_bit() {
    let (small, large) = (block_of_loam(8, 1), block_of_loam(36, 1));
    for work in [small.work(), large.work()] {
        assert!(
            work.newton_steps <= 14 && work.linear_iterations <= 45,
            "{work:?}"
        );
    }
    assert_eq!(large.heads(), block_of_loam(36, 3).heads());
}

#[test]
fn confined_flow_takes_a_step_or_two() {
    let problem = Problem::builder(&cube(10.0, 12, 0.0))
        .soil("soil", Soil::LOAM)
        .boundary("x0", Boundary::Head(30.0))
        .boundary("y1", Boundary::Head(20.0));
    let work = problem.build().unwrap().solve_steady().unwrap().work();
    assert!(
        work.newton_steps <= 2 && work.linear_iterations <= 25,
        "{work:?}"
    );
}

/// Rough linear solves balance the tight ground by lifting the film of water in the blanket, and
/// then take thirty steps.
#[test]
fn water_that_rises_into_a_blanket_takes_few_steps() {
    const CELLS: u32 = 12;
    let mut section = square(CELLS, 0.0);
    let layers = [("ground", 0..3), ("blanket", 3..4), ("fill", 4..CELLS)];
    section.regions = Vec::from(layers.map(|(name, rows)| {
        let within =
            (0..2 * CELLS * CELLS).filter(|triangle| rows.contains(&(triangle / 2 % CELLS)));
        (name.into(), within.collect())
    }));
    let floor = (0..CELLS).map(|i| [i, i + 1].map(|column| column * (CELLS + 1)));
    section.edges.push(("floor".into(), floor.collect()));
    for [x, y] in &mut section.points {
        (*x, *y) = (20.0 * (*x - 0.3 * *y), 0.4 * f64::from(CELLS) * *y);
    }
    let sand = |ks, anisotropy| Soil {
        ks,
        anisotropy,
        ..Soil::SAND
    };
    let problem = Problem::builder(&section.plane_mesh().unwrap())
        .soil("ground", sand(1e-8, 1.0))
        .soil("blanket", sand(4e-4, 2.0))
        .soil(
            "fill",
            Soil {
                ks: 1e-7,
                ..Soil::CLAY
            },
        )
        .boundary("floor", Boundary::Head(14.0))
        .boundary("x1", Boundary::WaterLevel(12.0));
    let work = problem.build().unwrap().solve_steady().unwrap().work();
    assert!(work.newton_steps <= 10, "{work:?}");
}
