//! Fluxes that no soil could supply are named, and soon.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use analysis::AnalysisError;
use fem3d::SolveError;
use progress::Progress;

use super::*;

const SLOPE: &str = "zone = [{ name = 'loam', soil = 'loam', outline = [[0, 0], [60, 0], [60, 5], [40, 5], [20, 15], [0, 15]] }]";

/// Why a slope with this flux on its surface has no flow, and the Newton steps that it took to find out.
fn refusal(flux: &str, run: &str) -> (SolveError, usize) {
    let model = model(&format!(
        "{SLOPE}\n{run}
         boundary = [
            {{ name = 'river', along = [[0, 0], [0, 15]], water_level = 4 }},
            {{ name = 'sun', along = [[0, 15], [20, 15], [40, 5], [60, 5]], flux = {flux} }},
         ]"
    ));
    let steps = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&steps);
    let progress = Progress::new(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    });
    let options = Options {
        progress,
        ..Options::default()
    };
    match analysis::solve(&model, &options) {
        Err(AnalysisError::Solve(error)) => (error, steps.load(Ordering::Relaxed)),
        outcome => panic!("{:?}", outcome.err()),
    }
}

#[test]
fn steady_evaporation_far_above_the_water_table() {
    let (error, steps) = refusal("'-4 mm/day'", "");
    let message = error.to_string();
    assert!(
        message.starts_with("boundary \"sun\" takes out 4.630e-8 m/s, but"),
        "{message}"
    );
    assert!(steps <= 60, "{steps}");
}

#[test]
fn a_flux_that_becomes_too_much() {
    let run = "transient = { start = { water_table = 4 }, end = '3 days' }";
    let (error, steps) = refusal("[[0, 0], ['1.2 days', 0], ['1.3 days', -1e-3]]", run);
    let SolveError::DriedOut { boundary, time, .. } = error else {
        panic!("{error}");
    };
    assert_eq!(boundary, "sun");
    assert!((1.2..1.21).contains(&(time.unwrap() / 86_400.0)));
    assert!(steps <= 25, "{steps}");
}

/// So little water moves that every node is within a nanometre of balance before the sum is.
#[test]
fn a_faint_flux_over_a_shallow_water_table_balances() {
    let model = model(&format!(
        "{}
         transient = {{ start = {{ water_table = 14.5 }}, end = '10 days' }}
         boundary = [
            {{ name = 'sun', along = [[0, 15], [20, 15]], flux = '-0.01 mm/day' }},
            {{ name = 'river', along = [[0, 0], [0, 15]], water_level = 14.5 }},
         ]",
        SLOPE.replace("soil = 'loam'", "soil = 'loamy-sand'")
    ));
    let flow = analysis::solve(&model, &Options::default()).unwrap().flow;
    assert!(flow.mass_balance() < 1e-5, "{}", flow.mass_balance());
}
