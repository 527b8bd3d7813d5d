use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fem3d::{Boundary, Problem, Soil, SolveError, Start};
use progress::{Progress, Step};

use crate::cube;
use crate::extruded::{dam, square};

/// A watcher that breaks once only, at its `last` report, and all that it is told.
fn breaking_at(last: usize) -> (Progress, Arc<Mutex<Vec<Step>>>) {
    let steps = Arc::new(Mutex::new(Vec::new()));
    let told = Arc::clone(&steps);
    let progress = Progress::new(move |step| {
        let mut told = told.lock().unwrap();
        told.push(step);
        if told.len() == last {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    (progress, steps)
}

fn section_of_loam() -> Problem {
    let mesh = square(10, 0.3).plane_mesh().unwrap();
    dam(&mesh, [Soil::LOAM, Soil::SANDY_LOAM])
}

/// Runs `solve` to its end, and then breaks it at every `stride`th step.
fn stops_at_once<T>(problem: &Problem, stride: usize, solve: fn(Problem) -> Result<T, SolveError>) {
    let (progress, steps) = breaking_at(0);
    let outcome = solve(problem.clone().watched(progress));
    assert_ne!(outcome.err(), Some(SolveError::Cancelled));
    let count = steps.lock().unwrap().len();
    assert!(count > 5 * stride);
    for last in (1..=count).step_by(stride) {
        let (progress, steps) = breaking_at(last);
        let outcome = solve(problem.clone().watched(progress));
        assert_eq!(outcome.err(), Some(SolveError::Cancelled));
        assert_eq!(steps.lock().unwrap().len(), last);
    }
}

#[test]
fn every_newton_step_is_reported() {
    let (progress, steps) = breaking_at(0);
    let flow = section_of_loam().watched(progress).solve_steady().unwrap();
    let expected = (1..=flow.work().newton_steps).map(|done| Step {
        task: "Newton steps",
        done,
        total: None,
    });
    assert_eq!(*steps.lock().unwrap(), expected.collect::<Vec<_>>());
}

#[test]
fn a_steady_solve_stops_at_any_step() {
    stops_at_once(&section_of_loam(), 1, |problem| problem.solve_steady());
}

#[test]
fn a_transient_run_stops_without_trying_a_shorter_step() {
    stops_at_once(&section_of_loam(), 7, |problem| {
        problem.transient(Start::Hydrostatic(2.0))?.advance_to(2e5)
    });
}

/// No heads meet so tight a tolerance, so the solver tries all that it knows, but not for long.
#[test]
fn a_solve_stops_within_its_fallbacks() {
    let problem = Problem::builder(&cube(10.0, 3, 0.25))
        .soil("soil", Soil::LOAM)
        .boundary("x0", Boundary::WaterLevel(1e9))
        .boundary("x1", Boundary::WaterLevel(2.0))
        .build()
        .unwrap()
        .tightened(1e30);
    let outcome = problem.solve_steady();
    let Err(SolveError::NotConverged { steps, .. }) = outcome else {
        panic!("it should not converge");
    };
    assert!(steps <= 400, "{steps}");
    stops_at_once(&problem, 23, |problem| problem.solve_steady());
}
