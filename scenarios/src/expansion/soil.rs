//! A soil, as a file has it.

use fem3d::{Curve, Interpolation, Soil};

use super::syntax::{inline, quoted, rows};
use crate::input::exactly as number;
use crate::input::soil::TIGHTEST_BULK;

/// A preset with its changes, where the curve is a preset's.
pub(super) fn soil(soil: &Soil) -> String {
    let numbers = |soil: &Soil| {
        [
            ("ks", soil.ks),
            ("anisotropy", soil.anisotropy),
            ("theta_r", soil.theta_r),
            ("theta_s", soil.theta_s),
            ("specific_storage", soil.specific_storage),
        ]
    };
    let mut own = numbers(soil).to_vec();
    own.extend((soil.angle != 0.0).then_some(("angle", soil.angle)));
    own.extend(soil.unit_weight.map(|weight| ("unit_weight", weight)));
    let mut entries = match (
        &soil.curve,
        Soil::PRESETS
            .iter()
            .find(|(_, own)| own.curve == soil.curve),
    ) {
        (_, Some((name, preset))) if preset == soil => return quoted(name),
        (_, Some((name, preset))) => {
            own.retain(|entry| !numbers(preset).contains(entry));
            vec![("preset", quoted(name))]
        }
        (Curve::Saturated, _) => vec![("curve", quoted("saturated"))],
        (Curve::Sharp, _) => Vec::new(),
        (&Curve::Gardner { alpha }, _) => {
            vec![("curve", quoted("gardner")), ("alpha", number(alpha))]
        }
        (
            &Curve::VanGenuchten {
                alpha,
                n,
                air_entry,
                l,
            },
            _,
        ) => {
            own.splice(1..1, [("alpha", alpha), ("n", n), ("air_entry", air_entry)]);
            own.extend((l != Curve::MUALEM_L).then_some(("l", l)));
            Vec::new()
        }
        (
            &Curve::BrooksCorey {
                air_entry,
                lambda,
                l,
            },
            _,
        ) => {
            own.splice(
                1..1,
                [("air_entry", air_entry), ("lambda", lambda), ("l", l)],
            );
            vec![("curve", quoted("brooks-corey"))]
        }
        (Curve::Tabulated(points, way), _) => {
            let drainable = soil.theta_s - soil.theta_r;
            let conductivity = points
                .iter()
                .map(|row| [row.suction, soil.ks * row.conductivity]);
            let content = points
                .iter()
                .map(|row| [row.suction, soil.theta_r + drainable * row.saturation]);
            let mut tables = vec![("conductivity", rows(&Vec::from_iter(conductivity)))];
            if points.iter().any(|row| row.saturation < 1.0) {
                own.retain(|(key, _)| !key.starts_with("theta"));
                tables.push(("water_content", rows(&Vec::from_iter(content))));
            }
            if *way != Interpolation::default() {
                tables.push(("interpolation", quoted(way.name())));
            }
            tables
        }
    };
    entries.extend(own.into_iter().map(|(key, value)| match key {
        "ks" if value < TIGHTEST_BULK => (key, quoted(&format!("{} m/s", number(value)))),
        _ => (key, number(value)),
    }));
    inline(&entries)
}
