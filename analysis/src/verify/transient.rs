//! The transient sections.

use super::Tolerance::{Absolute, Relative};
use super::examples::*;
use super::measure::{head, pressure_head, water_table};
use super::{Check, Checks};

/// The water table after 2, 3, 4 and 8 hours: Fig. 10 of Vauclin et al. (1979), as digitised in
/// github.com/Model-Intercomparison-Datasets/Vauclin1979.
#[rustfmt::skip]
const MEASURED: [&[[f64; 2]]; 4] = [
    &[[0.010, 0.786], [0.283, 0.785], [0.489, 0.770], [0.702, 0.751], [0.999, 0.720], [1.302, 0.681], [1.601, 0.664]],
    &[[0.025, 1.027], [0.287, 1.004], [0.491, 0.973], [0.702, 0.938], [0.999, 0.859], [1.304, 0.799], [1.599, 0.762]],
    &[[0.025, 1.121], [0.287, 1.102], [0.491, 1.073], [0.700, 1.038], [0.995, 0.970], [1.302, 0.902], [1.599, 0.836]],
    &[[0.019, 1.211], [0.112, 1.203], [0.289, 1.196], [0.362, 1.198], [0.496, 1.175], [0.698, 1.146], [0.993, 1.097], [1.301, 1.029], [1.601, 0.958]],
];

pub(super) fn vauclin(refine: f64) -> Checks {
    let history = VAUCLIN.history(refine)?;
    let worst = |(flow, measured): (&fem3d::Flow, &[[f64; 2]])| {
        Check::worst(measured.iter().map(|&[x, level]| {
            let quantity = format!(
                "water table at {} h, worst at x = {x} (m)",
                flow.time() / 3600.0
            );
            Absolute(0.07).check(quantity, level, water_table(flow, x, [0.0, 1.5]))
        }))
    };
    Ok(history[1..]
        .iter()
        .zip(MEASURED)
        .filter_map(worst)
        .collect())
}

pub(super) fn drawdown(refine: f64) -> Checks {
    let (slow, instant) = rayon::join(
        || DRAWDOWN_SLOW.history(refine),
        || DRAWDOWN_INSTANT.history(refine),
    );
    let (slow, instant) = (slow?, instant?);
    let [upstream, middle, downstream] = [[20.0, 5.0], [30.0, 3.0], [35.0, 2.0]];
    let figures = [
        ("start", &slow[0], upstream, 7.280),
        ("start", &slow[0], middle, 5.008),
        ("start", &slow[0], downstream, 3.424),
        ("slow, 1.2 days", &slow[2], upstream, 6.509),
        ("slow, 3.4 days", &slow[3], upstream, 5.714),
        ("slow, 8.3 days", &slow[5], upstream, 5.008),
        ("slow, 8.3 days", &slow[5], middle, 4.272),
        ("slow, 30 days", &slow[6], upstream, 3.838),
        ("slow, 30 days", &slow[6], middle, 3.288),
        ("at once, 1.2 days", &instant[2], upstream, 6.051),
        ("at once, 30 days", &instant[5], upstream, 3.808),
        ("at once, 30 days", &instant[5], downstream, 2.331),
    ];
    // 2% of the net head. The heads have fallen by 0.7 to 3.5 m since the start.
    let check = |(when, flow, at @ [x, y], expected): (_, _, [f64; 2], _)| {
        Absolute(0.16).check(
            format!("{when}: head at ({x}, {y}) (m)"),
            expected,
            head(flow, at),
        )
    };
    Ok(figures.map(check).into())
}

/// Only the mass balance is published. The other figures are from a separate finite difference solution.
pub(super) fn celia(refine: f64) -> Checks {
    let history = CELIA.history(refine)?;
    let end = &history[history.len() - 1];
    let mut checks = vec![
        Absolute(1e-4).check("mass balance ratio", 1.0, 1.0 + end.mass_balance()),
        Relative(0.01).check(
            "water gained (m)",
            0.0411,
            end.stored() - history[0].stored(),
        ),
    ];
    for (depth, expected) in [(0.125, -0.775), (0.25, -0.830), (0.4, -1.005)] {
        let quantity = format!("pressure head at depth {depth} (m)");
        checks.push(Absolute(0.01).check(
            quantity,
            expected,
            pressure_head(end, [0.5, 1.0 - depth]),
        ));
    }
    Ok(checks)
}
