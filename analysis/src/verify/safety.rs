//! Heave, gap erosion, piping and lines, each read from a solved model.

use std::f64::consts::PI;

use fem3d::UNIT_WEIGHT_OF_WATER;
use scenarios::Model;

use super::Tolerance::Relative;
use super::examples::*;
use super::{CaseError, Checks};
use crate::checks::{Safety, Uplift};
use crate::{Options, solve};

/// The figures of a formula are given to four digits.
const DIGITS: super::Tolerance = Relative(5e-4);

fn safety(model: &Model, refine: f64) -> Result<Safety, CaseError> {
    Ok(solve(model, &Options::unstated(refine))?.safety().clone())
}

/// The gradient and the factor.
fn figures(uplift: Option<&Uplift>) -> [f64; 2] {
    uplift.map_or([f64::NAN; 2], |own| {
        [own.gradient, own.factor.unwrap_or(f64::NAN)]
    })
}

fn heave_of(model: &Model, refine: f64) -> Result<[f64; 2], CaseError> {
    Ok(figures(safety(model, refine)?.heave.as_deref()))
}

pub(super) fn heave(refine: f64) -> Checks {
    let [gradient, factor] = heave_of(&BLANKET.model()?, refine)?;
    let levee = safety(&LEVEE.model()?, refine)?.heave;
    let [at_toe, factor_at_toe] =
        figures(levee.as_ref().and_then(|own| own.blankets.get("blanket")));
    let pile = FLOOR_WITH_CUTOFF.model()?.edited(|model| {
        model.boundaries[0].along[0][1][0] = 0.0;
        model.boundaries[1].along[0][0][0] = 0.0;
    })?;
    Ok(vec![
        DIGITS.check("gradient in a blanket", 0.6667, gradient),
        DIGITS.check("its factor", 1.405, factor),
        Relative(0.02).check("gradient in a levee's blanket", 0.752, at_toe),
        Relative(0.02).check("its factor", 1.246, factor_at_toe),
        // By symmetry, half the head is left at the pile's tip.
        Relative(0.01).check(
            "gradient beside a sheet pile",
            0.1,
            heave_of(&pile, refine)?[0],
        ),
    ])
}

pub(super) fn gap(refine: f64) -> Checks {
    let mut checks = Vec::new();
    for (wall, shear, millimetres) in [(0.0, 8.4071, 2.974), (50.0, 3.4617, 7.222)] {
        let model = (GAP.model()?).edited(|model| {
            model
                .wraparound
                .iter_mut()
                .for_each(|own| own.length = wall)
        })?;
        let gap = safety(&model, refine)?.gap;
        let [found, width] = [
            gap.map(|own| own.shear),
            gap.and_then(|own| own.critical_width),
        ]
        .map(|own| own.unwrap_or(f64::NAN));
        checks.push(DIGITS.check(format!("shear (Pa), wall of {wall} m"), shear, found));
        checks.push(DIGITS.check(
            format!("critical width (mm), wall of {wall} m"),
            millimetres,
            1000.0 * width,
        ));
    }
    Ok(checks)
}

pub(super) fn piping(refine: f64) -> Checks {
    let check = |(millimetres, head): (f64, f64)| {
        let model = FLOOR_ON_SAND.model()?.edited(|model| {
            (model.checks.piping.iter_mut()).for_each(|sand| sand.d70 = millimetres / 1000.0);
        })?;
        let found = safety(&model, refine)?
            .piping
            .map_or(f64::NAN, |own| own.critical_head);
        Ok(DIGITS.check(
            format!("critical head (m), d70 of {millimetres} mm"),
            head,
            found,
        ))
    };
    [(0.208, 5.833), (0.3, 6.753)]
        .into_iter()
        .map(check)
        .collect()
}

/// Under a floor from -b to b, the head is acos(x/b)/π, and the stream function the imaginary part of that.
pub(super) fn lines(refine: f64) -> Checks {
    let model = FLOOR_ON_DEEP_GROUND.model()?;
    let (lines, ks) = (safety(&model, refine)?.lines, model.zones[0].soil.ks);
    let [under, out] = [1, 2].map(|line| lines[line].flow.unwrap_or(f64::NAN) / ks);
    let uplift = 5.0 * UNIT_WEIGHT_OF_WATER / PI;
    Ok(vec![
        Relative(0.01).check(
            "uplift on half the floor (kN/m)",
            uplift,
            lines[0].force.unwrap_or(f64::NAN),
        ),
        Relative(0.01).check("q/kH within b under its middle", 1_f64.asinh() / PI, under),
        Relative(0.01).check("q/kH out within b of its end", 2_f64.acosh() / PI, out),
    ])
}
