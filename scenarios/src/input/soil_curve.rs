//! Tabulated soil curves, in the form that other programs export: conductivity against suction
//! and water content against suction, each at its own suctions.

use fem3d::{Curve, CurvePoint, Interpolation, Soil};

use super::{Dimension, Fields, InputError, Value};

const MAX_ROWS: usize = 1000;

/// `soil` with the curves of `table`. Their wettest rows give its `ks` and `theta_s`.
pub(super) fn tabulated(table: &Fields, mut soil: Soil) -> Result<Soil, InputError> {
    let unit = table.optional("suction_unit", |value| {
        Dimension::Suction
            .unit(value.text()?)
            .map_err(|error| value.error(error))
    })?;
    let unit = unit.unwrap_or(1.0);

    let given = table.required("conductivity")?;
    let conductivity = rows(&given, unit, Dimension::Velocity, "conductivity")?;
    soil.ks = conductivity[0][1];
    if conductivity.iter().any(|row| row[1] == 0.0) {
        return Err(given
            .problem("a conductivity is 0; give a small positive one, or end the list before it"));
    }
    let relative = |row: &[f64; 2]| point(row[0], 1.0, row[1] / soil.ks);
    let conducting: Vec<_> = conductivity.iter().map(relative).collect();

    let mut retaining = Vec::new();
    if let Some(given) = table.get("water_content") {
        if let Some(theta) = table.get("theta_r").or(table.get("theta_s")) {
            return Err(theta.problem("`water_content` already gives this; remove it"));
        }
        let content = rows(&given, unit, Dimension::Ratio, "water content")?;
        (soil.theta_s, soil.theta_r) = (content[0][1], content[content.len() - 1][1]);
        let drainable = soil.theta_s - soil.theta_r;
        if drainable == 0.0 {
            return Err(given.problem("the water content must fall as suction rises"));
        }
        retaining.extend(
            content
                .iter()
                .map(|row| point(row[0], (row[1] - soil.theta_r) / drainable, 1.0)),
        );
    }
    let way = table.optional("interpolation", interpolation)?;
    soil.curve = merged(conducting, retaining, way.unwrap_or_default());
    Ok(soil)
}

fn interpolation(value: Value) -> Result<Interpolation, InputError> {
    let name = value.choice(&Interpolation::ALL.map(Interpolation::name))?;
    let mut ways = Interpolation::ALL.into_iter();
    Ok(ways
        .find(|way| way.name() == name)
        .expect("it is one of them"))
}

/// The value in a list of conductivities that gave `ks`.
pub(super) fn wettest_conductivity<'a>(list: &Value<'a>, ks: f64) -> Result<Value<'a>, InputError> {
    let mut values = list
        .list()?
        .into_iter()
        .filter_map(|row| row.list().ok()?.pop());
    let found = values.find(|value| value.quantity(Dimension::Velocity).ok() == Some(ks));
    Ok(found.unwrap_or_else(|| list.clone()))
}

fn point(suction: f64, saturation: f64, conductivity: f64) -> CurvePoint {
    CurvePoint {
        suction,
        saturation,
        conductivity,
    }
}

/// One curve with a point at every suction of either list.
fn merged(conducting: Vec<CurvePoint>, retaining: Vec<CurvePoint>, way: Interpolation) -> Curve {
    let mut suctions: Vec<f64> = conducting
        .iter()
        .chain(&retaining)
        .map(|point| point.suction)
        .collect();
    suctions.sort_by(f64::total_cmp);
    suctions.dedup();
    let [conducting, retaining] = [conducting, retaining].map(|own| Curve::Tabulated(own, way));
    let points = suctions
        .into_iter()
        .scan(point(0.0, 1.0, 1.0), |wetter, suction| {
            // Rounding in the interpolation must not make either curve rise.
            let saturation = retaining
                .effective_saturation(suction)
                .clamp(0.0, wetter.saturation);
            let conductivity = conducting
                .relative_conductivity(suction)
                .min(wetter.conductivity);
            *wetter = point(suction, saturation, conductivity);
            Some(*wetter)
        });
    Curve::Tabulated(points.collect(), way)
}

/// `[suction, value]` rows from wet to dry, in whichever order they were listed.
/// A suction without a unit of its own is in units of `unit` metres.
fn rows(
    list: &Value,
    unit: f64,
    dimension: Dimension,
    name: &str,
) -> Result<Vec<[f64; 2]>, InputError> {
    let items = list.list()?;
    if !(2..=MAX_ROWS).contains(&items.len()) {
        return Err(list.error(format!(
            "must list 2 to {MAX_ROWS} rows of [suction, {name}]"
        )));
    }
    let mut rows = Vec::new();
    for item in &items {
        let [suction, value] =
            item.row([Dimension::Suction, dimension], &format!("suction, {name}"))?;
        if suction < 0.0 || value < 0.0 {
            return Err(item.error("cannot be negative; give suction, not pore pressure"));
        }
        let is_bare = item.list()?[0].quantity(Dimension::Ratio).is_ok();
        rows.push((
            [if is_bare { suction * unit } else { suction }, value],
            item,
        ));
    }
    rows.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    for pair in rows.windows(2) {
        let ((wetter, _), (drier, item)) = (pair[0], pair[1]);
        if drier[0] == wetter[0] {
            return Err(item.error("another row has the same suction; keep one"));
        }
        if drier[1] > wetter[1] {
            return Err(item.error(format!("{name} cannot rise with suction")));
        }
    }
    Ok(rows.into_iter().map(|(row, _)| row).collect())
}
