//! The soils of a model, with every property that the result rests on.

use fem3d::{Curve, Soil};
use scenarios::input::soil_property;
use scenarios::model::Zone;

use crate::page::number::{optional, plain, significant};
use crate::page::{Listing, Report};

type Read = fn(&Soil) -> Option<f64>;

/// A column is left out if no soil has a value in it.
#[rustfmt::skip]
const SATURATED: [(&str, Read); 7] = [
    ("Ks (m/s)", |soil| Some(soil.ks)),
    ("Anisotropy", |soil| Some(soil.anisotropy)),
    ("Angle (°)", |soil| (soil.angle != 0.0).then_some(soil.angle)),
    ("Unit weight (kN/m³)", |soil| soil.unit_weight),
    ("θr", |soil| Some(soil.theta_r)),
    ("θs", |soil| Some(soil.theta_s)),
    ("Ss (1/m)", |soil| Some(soil.specific_storage)),
];

/// A curve's headings, with their keys.
const PARAMETERS: [(&str, &str); 5] = [
    ("α (1/m)", "alpha"),
    ("n", "n"),
    ("λ", "lambda"),
    ("l", "l"),
    ("Air entry (m)", "air_entry"),
];

pub fn add(report: &mut Report, zones: &[Zone]) {
    let saturated = |soil: &Soil| SATURATED.map(|(_, read)| read(soil));
    report.table(
        &table(zones, None, SATURATED.map(|(name, _)| name), saturated),
        "Soils. Ks is the saturated conductivity along the bedding, and the anisotropy is that over the \
         conductivity across it. Ss is the specific storage.",
    );
    let has_air_entry = |zone: &Zone| matches!(zone.soil.curve, Curve::VanGenuchten { air_entry, .. } if air_entry > 0.0);
    let remark = match zones.iter().any(has_air_entry) {
        true => {
            " A soil stays saturated up to its air-entry suction, which is 0.02 m in the presets whose n \
             is below 2 (Vogel et al. 2001). This raises the unsaturated conductivity of a clay about \
             tenfold over the plain van Genuchten curve. The key air_entry sets it."
        }
        false => "",
    };
    let parameters = |soil: &Soil| PARAMETERS.map(|(_, key)| soil_property(soil, key));
    report.table(
        &table(
            zones,
            Some(curve),
            PARAMETERS.map(|(name, _)| name),
            parameters,
        ),
        format!("The soils under suction.{remark}"),
    );
    add_rows(report, zones);
}

fn table<const N: usize>(
    zones: &[Zone],
    curve: Option<fn(&Curve) -> String>,
    names: [&str; N],
    read: impl Fn(&Soil) -> [Option<f64>; N],
) -> Listing {
    let is_used = |&column: &usize| zones.iter().any(|zone| read(&zone.soil)[column].is_some());
    let columns = Vec::from_iter((0..N).filter(is_used));
    let first = ["Zone"].into_iter().chain(curve.map(|_| "Curve"));
    let mut table = Listing::new(first.chain(columns.iter().map(|&column| names[column])));
    for Zone { name, soil, .. } in zones {
        let first = [name.clone()]
            .into_iter()
            .chain(curve.map(|name| name(&soil.curve)));
        table.row(
            first.chain(
                columns
                    .iter()
                    .map(|&column| optional(read(soil)[column], plain)),
            ),
        );
    }
    table
}

fn curve(curve: &Curve) -> String {
    match curve {
        Curve::Saturated => "always saturated".to_owned(),
        Curve::Sharp => "sharp water table".to_owned(),
        Curve::VanGenuchten { .. } => "van Genuchten".to_owned(),
        Curve::BrooksCorey { .. } => "Brooks-Corey".to_owned(),
        Curve::Gardner { .. } => "Gardner".to_owned(),
        Curve::Tabulated(_, way) => format!("table, {}", way.name()),
    }
}

/// Each tabulated curve, once for all the zones that share it.
fn add_rows(report: &mut Report, zones: &[Zone]) {
    let mut table = Listing::new(["Zones", "Rows"]);
    for (index, Zone { soil, .. }) in zones.iter().enumerate() {
        let is_alike = |other: &&Zone| other.soil == *soil;
        if let Curve::Tabulated(points, _) = &soil.curve
            && !zones[..index].iter().any(|other| is_alike(&other))
        {
            let rows = points.iter().map(|own| {
                let content = soil.theta_r + own.saturation * (soil.theta_s - soil.theta_r);
                let [conductivity, content] =
                    [soil.ks * own.conductivity, content].map(|own| significant(own, 4));
                format!(
                    "({},\u{a0}{conductivity},\u{a0}{content})",
                    plain(own.suction)
                )
            });
            let names = zones.iter().filter(is_alike).map(|zone| zone.name.as_str());
            table.row([
                Vec::from_iter(names).join(", "),
                Vec::from_iter(rows).join(" "),
            ]);
        }
    }
    if !table.is_empty() {
        report.table(
            &table,
            "Tabulated curves: suction (m), conductivity (m/s) and water content.",
        );
    }
}
