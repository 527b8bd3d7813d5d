//! The steady sections.

use super::Tolerance::{Absolute, Relative};
use super::examples::*;
use super::measure::{pressure_head, water_table};
use super::{Check, Checks, DISCHARGE, Explanation};

pub(super) fn clement(refine: f64) -> Checks {
    let flow = CLEMENT.steady(refine)?;
    Ok(vec![
        Relative(0.01).check(DISCHARGE, 6.076e-5, flow.discharge()),
        Absolute(0.25).check(
            "exit height (m)",
            4.8,
            water_table(&flow, 10.0, [0.0, 10.0]),
        ),
    ])
}

pub(super) fn pavlovsky(refine: f64) -> Checks {
    // The floor's half-width and the pile's depth over the layer's thickness, and q/kH.
    const EXACT: [[f64; 3]; 5] = [
        [0.0, 0.25, 0.73461],
        [0.0, 0.5, 0.5],
        [0.25, 0.25, 0.62839],
        [0.5, 0.0, 0.53318],
        [0.5, 0.5, 0.40636],
    ];
    const THICKNESS: f64 = 10.0;
    let check = |[floor, pile, exact]: [f64; 3]| {
        let model = FLOOR_WITH_CUTOFF.model()?.edited(|model| {
            model.boundaries[0].along[0][1][0] = -floor * THICKNESS;
            model.boundaries[1].along[0][0][0] = floor * THICKNESS;
            model.cutoffs[0].along[1][1] = -pile * THICKNESS;
            model.cutoffs.retain(|_| pile > 0.0);
        })?;
        let computed =
            super::examples::steady(&model, refine)?.discharge() / model.zones[0].soil.ks;
        Ok(Relative(0.01).check(
            format!("q/kH, b/T = {floor}, s/T = {pile}"),
            exact,
            computed,
        ))
    };
    EXACT.into_iter().map(check).collect()
}

pub(super) fn bowles(refine: f64) -> Checks {
    let discharge = BOWLES.steady(refine)?.discharge();
    let programs = [("Slide", 2.297e-5), ("SEEP/W", 2.28e-5)];
    Ok(programs
        .map(|(program, figure)| {
            Relative(0.02).check(format!("{DISCHARGE}, {program}"), figure, discharge)
        })
        .into())
}

pub(super) fn fredlund(refine: f64) -> Checks {
    const COARSE_CHART: &str = "The anisotropic chart has the error of a coarse mesh at the drain's tip. scikit-fem \
        reproduces it on elements of 2 m by 1 m (6.53, 4.72), and converges to the figures marked so.";
    const CONVERGED: [f64; 5] = [6.679, 4.853, 3.294, 1.856, 0.403];
    let profile = |label: &str, flow: &fem3d::Flow, figures: [f64; 5], tolerance| -> Vec<Check> {
        let check = |(y, expected): (f64, f64)| {
            let quantity = format!("{label}: pressure head at y = {y} (m)");
            Absolute(tolerance).check(quantity, expected, pressure_head(flow, [26.0, y]))
        };
        [0.0, 2.0, 4.0, 6.0, 8.0]
            .into_iter()
            .zip(figures)
            .map(check)
            .collect()
    };
    let anisotropic = FREDLUND_ANISOTROPIC.steady(refine)?;
    let mut charted = profile(
        "anisotropic",
        &anisotropic,
        [6.5, 4.7, 3.2, 1.85, 0.4],
        0.15,
    );
    for (check, corrected) in charted[..2].iter_mut().zip(CONVERGED) {
        check.explanation = Some(Explanation {
            reason: COARSE_CHART,
            corrected,
        });
    }
    Ok([
        profile(
            "drain",
            &FREDLUND_DRAIN.steady(refine)?,
            [7.15, 5.15, 3.25, 1.30, -0.60],
            0.3,
        ),
        profile(
            "no drain",
            &FREDLUND_NO_DRAIN.steady(refine)?,
            [8.4, 6.4, 4.5, 2.5, 0.55],
            0.15,
        ),
        charted,
        profile("anisotropic, scikit-fem", &anisotropic, CONVERGED, 0.02),
    ]
    .concat())
}

pub(super) fn thiem(refine: f64) -> Checks {
    let exact = std::f64::consts::FRAC_PI_2 * 20.0 / 3_f64.ln();
    Ok(vec![Relative(0.005).check(
        DISCHARGE,
        exact,
        THIEM.steady(refine)?.discharge(),
    )])
}
