//! The soils of a model, with every property that the result rests on.

use crate::page::number::{optional, plain, significant};
use crate::page::{Listing, Report};
use fem3d::{Curve, Soil};
use scenarios::model::Zone;

/// Adds a table of the soil in each zone, and says what an air entry does if any has one.
pub fn add_soils(report: &mut Report, zones: &[Zone]) {
    let mut table = Listing::new([
        "Zone",
        "Ks (m/s)",
        "Kh/Kv",
        "Curve",
        "α (1/m)",
        "n",
        "Air entry (m)",
        "θr",
        "θs",
        "Ss (1/m)",
    ]);
    for Zone { name, soil, .. } in zones {
        let (curve, parameters) = match &soil.curve {
            Curve::Saturated => ("always saturated".to_owned(), [None; 3]),
            Curve::Sharp => ("sharp water table".to_owned(), [None; 3]),
            Curve::Gardner { alpha } => ("Gardner".to_owned(), [Some(alpha), None, None]),
            Curve::BrooksCorey { air_entry, .. } => {
                ("Brooks-Corey".to_owned(), [None, None, Some(air_entry)])
            }
            Curve::Tabulated(points, _) => (format!("table of {} points", points.len()), [None; 3]),
            Curve::VanGenuchten {
                alpha,
                n,
                air_entry,
                ..
            } => ("van Genuchten".to_owned(), [alpha, n, air_entry].map(Some)),
        };
        let conductivity = [significant(soil.ks, 3), plain(soil.anisotropy), curve];
        let parameters = parameters.map(|value| optional(value.copied(), plain));
        let storage = [soil.theta_r, soil.theta_s, soil.specific_storage].map(plain);
        let cells = [conductivity, parameters, storage].concat();
        table.row([name.clone()].into_iter().chain(cells));
    }
    report.table(
        &table,
        "Soils. Ks is the saturated horizontal conductivity, and Ss the specific storage.",
    );
    let has_air_entry = |soil: &Soil| matches!(soil.curve, Curve::VanGenuchten { air_entry, .. } if air_entry > 0.0);
    if zones.iter().any(|zone| has_air_entry(&zone.soil)) {
        report.paragraph(
            "A soil stays saturated up to its air-entry suction, which is 0.02 m in the presets \
             whose n is below 2 (Vogel et al. 2001). This raises the unsaturated conductivity of a clay \
             about tenfold over the plain van Genuchten curve. The key air_entry sets it.",
        );
    }
}
