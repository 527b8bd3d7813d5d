//! Evaporation from a water table, on both sides of the most that Gardner's soil can lift.

use fem3d::{Boundary, Curve, Problem, Soil, SolveError, Start};

use crate::extruded::{SIDE, square};

const ALPHA: f64 = 0.4;
const KS: f64 = 1e-5;

/// Gardner's (1958) limit, under infinite suction.
fn limit() -> f64 {
    KS / (ALPHA * SIDE).exp_m1()
}

fn evaporating(flux: f64) -> Problem {
    // Turned on its side, the square has "x0" for its base and "x1" for its top.
    let mut section = square(10, 0.0);
    section.points.iter_mut().for_each(|point| point.reverse());
    let soil = Soil {
        ks: KS,
        curve: Curve::Gardner { alpha: ALPHA },
        ..Soil::LOAM
    };
    Problem::builder(&section.plane_mesh().unwrap())
        .soil("left", soil.clone())
        .soil("right", soil)
        .boundary("x0", Boundary::Head(0.0))
        .boundary("x1", Boundary::Flux(-flux))
        .build()
        .unwrap()
}

/// The steady flow, and the end of a run that is long enough to reach it.
fn solutions(share_of_limit: f64) -> [Result<fem3d::Flow, SolveError>; 2] {
    let problem = evaporating(share_of_limit * limit());
    let mut run = problem.transient(Start::Hydrostatic(0.0)).unwrap();
    [problem.solve_steady(), run.advance_to(1e9)]
}

#[test]
fn a_flux_just_under_the_limit_draws_the_exact_suction() {
    for share in [0.5, 0.99] {
        let exact = (1.0_f64 - share).ln() / ALPHA - SIDE;
        for flow in solutions(share) {
            let found = flow.unwrap().pressure_head_at([5.0, SIDE, 0.5]).unwrap();
            assert!((found / exact - 1.0).abs() < 0.01, "{found} for {exact}");
        }
    }
}

#[test]
fn a_flux_just_over_the_limit_is_named() {
    for outcome in solutions(1.01) {
        let Err(SolveError::DriedOut {
            boundary,
            time,
            flux,
            at,
            supplied,
        }) = outcome
        else {
            panic!("{:?}", outcome.err());
        };
        assert_eq!((boundary.as_str(), at[1]), ("x1", SIDE));
        assert!((flux / limit() - 1.01).abs() < 1e-9);
        // A transient run ends as soon as the supply falls below the flux.
        let most = if time.is_some() { 1.01 } else { 1.002 };
        assert!((0.998..most).contains(&(supplied / limit())), "{supplied}");
    }
}
