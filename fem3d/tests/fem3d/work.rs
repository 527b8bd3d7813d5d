use fem3d::{Boundary, Flow, Problem, Soil};

use crate::cube;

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
