//! Free drainage, evaporation, dipping beds, wells and buried drains.

use std::f64::consts::PI;

use super::Tolerance::{Absolute, Relative};
use super::examples::*;
use super::measure::{head, pressure_head};
use super::{Checks, DISCHARGE};

/// The soil conducts the rain's rate at this pressure head, and so has it at every depth.
pub(super) fn free_drainage(refine: f64) -> Checks {
    let flow = FREE_DRAINAGE.steady(refine)?;
    let check = |y: f64| {
        Absolute(0.005).check(
            format!("pressure head (m) at y = {y}"),
            -3.310,
            pressure_head(&flow, [0.5, y]),
        )
    };
    Ok([0.0, 1.5].map(check).into())
}

pub(super) fn evaporation(refine: f64) -> Checks {
    let lost = (EVAPORATION.history(refine)?.last()).map_or(f64::NAN, |end| -1000.0 * end.stored());
    Ok(vec![Relative(0.1).check(
        "water lost in 10 days (mm)",
        4.35,
        lost,
    )])
}

/// A long strip conducts the determinant of its conductivity, over the part across it.
pub(super) fn bedding(refine: f64) -> Checks {
    let discharge = TILTED_BEDDING.steady(refine)?.discharge();
    Ok(vec![Relative(0.002).check(DISCHARGE, 3.077e-9, discharge)])
}

pub(super) fn wells(refine: f64) -> Checks {
    let charny = PI * 1e-4 * (10.0 * 10.0 - 4.0 * 4.0) / f64::ln(50.0 / 0.5);
    let mut checks = vec![Relative(0.003).check(
        "unconfined discharge (m³/s)",
        charny,
        WELL.steady(refine)?.discharge(),
    )];
    let pumped = THEIS.history(refine)?;
    for (radius, exact) in [(3.0, 6.2249), (50.0, 1.7960)] {
        let drawdown = pumped
            .last()
            .map_or(f64::NAN, |end| 50.0 - head(end, [radius, 5.0]));
        checks.push(Relative(0.005).check(
            format!("confined drawdown (m) at {radius} m"),
            exact,
            drawdown,
        ));
    }
    Ok(checks)
}

/// A row of sinks under a pond. A strip draws as a pipe whose radius is a quarter of its width.
pub(super) fn buried_drain(refine: f64) -> Checks {
    let exact = 2.0 * PI * 1e-5 * 3.0 / f64::ln((0.4 * PI).sinh() / (0.005 * PI));
    Ok(vec![Relative(0.005).check(
        DISCHARGE,
        exact,
        BURIED_DRAIN.steady(refine)?.discharge(),
    )])
}
