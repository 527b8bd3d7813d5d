//! A dam and a probe as columns: the fifteen inputs of the surrogate, and the values that they omit.

use fem3d::{Curve, Interpolation, Point, Soil};
use sha2::{Digest, Sha256};

use crate::dam::{Dam, Foundation};
use crate::input::soil_property;
use crate::study::Case;

/// The inputs' names, in order: embankment conductivity, height, upstream and downstream slopes,
/// crest width, reservoir level, wraparound width, blanket length, whether there is a rockfill
/// toe, foundation conductivity, whether there is a cutoff, the probe's place, and the gradient
/// reduction there.
pub const FEATURES: [&str; 15] = [
    "km", "H", "im", "ij", "Bc", "zs", "Wa", "Lt", "E", "kf", "T", "X", "Y", "Z", "Rg",
];

/// How many of the [`FEATURES`], from the first, describe the dam and not the probe.
pub const DAM_FEATURES: usize = 11;

/// The [`FEATURES`] of a probe of `dam` where the gradient falls by the fraction `reduction`.
/// `E` and `T` are 0 or 1, and `kf` is 0 for a dam on rock.
pub fn features(dam: &Dam, [x, y, z]: Point, reduction: f64) -> [f64; 15] {
    let foundation = dam.foundation.as_ref();
    [
        dam.soil.ks,
        dam.height,
        dam.upstream_slope,
        dam.downstream_slope,
        dam.crest_width,
        dam.reservoir_level,
        dam.wraparound.width,
        dam.drain.blanket_length,
        f64::from(dam.drain.rockfill_width > 0.0),
        foundation.map_or(0.0, |foundation| foundation.soil.ks),
        f64::from(foundation.is_some_and(|foundation| foundation.cutoff_depth > 0.0)),
        x,
        y,
        z,
        reduction,
    ]
}

/// One value of a dam; `None` where the dam has no such part, or leaves it to a default that
/// depends on the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    /// A number, and its unit unless that is empty.
    Number(Option<f64>, &'static str),
    /// A name.
    Label(Option<String>),
}

impl Detail {
    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number, _) => *number,
            Self::Label(_) => None,
        }
    }

    /// The name, if it is one.
    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Number(..) => None,
            Self::Label(label) => label.as_deref(),
        }
    }
}

/// Every value that a study can give a dam and the [`FEATURES`] leave out, under its column's name.
/// Every dam of a study has the same names, in the same order.
///
/// A name is the value's path in a dam file, but for the first three and `zones`.
pub fn details(case: &Case) -> Vec<(String, Detail)> {
    let dam = &case.dam;
    let foundation = dam.foundation.as_ref();
    let metres = |length| Detail::Number(Some(length), "m");
    let below = |length: fn(&Foundation) -> f64| metres(foundation.map_or(0.0, length));
    let own = [
        ("soil", Detail::Label(Some(case.soil_name.clone()))),
        ("rockfill_width", metres(dam.drain.rockfill_width)),
        ("cutoff_depth", below(|part| part.cutoff_depth)),
        ("dam.length", metres(dam.length)),
        ("dam.tailwater_level", metres(dam.tailwater_level)),
        ("foundation.thickness", below(|part| part.thickness)),
        (
            "foundation.extent",
            Detail::Number(foundation.and_then(|part| part.extent), "m"),
        ),
        (
            "contact.factor",
            Detail::Number(Some(dam.contact.factor), ""),
        ),
        ("contact.thickness", metres(dam.contact.thickness)),
        (
            "foundation.soil",
            Detail::Label(case.foundation_name.clone()),
        ),
    ];
    let own = own.into_iter().map(|(name, value)| (name.into(), value));
    own.chain(soil_details("dam", Some(&dam.soil)))
        .chain(soil_details(
            "foundation",
            foundation.map(|part| &part.soil),
        ))
        .chain(zone_details(case))
        .collect()
}

fn zone_details(case: &Case) -> Vec<(String, Detail)> {
    let layout =
        (case.zone_layout.iter()).map(|label| ("zones".into(), Detail::Label(Some(label.clone()))));
    let mut details: Vec<_> = layout.collect();
    for zone in &case.dam.zones {
        let table = format!("zone.{}", zone.name);
        details.push((
            format!("{table}.soil.ks"),
            Detail::Number(Some(zone.soil.ks), "m/s"),
        ));
        details.extend(soil_details(&table, Some(&zone.soil)));
    }
    details
}

/// Those of the [`details`] that belong to the soil of `table`.
pub fn soil_details(table: &str, soil: Option<&Soil>) -> impl Iterator<Item = (String, Detail)> {
    let number = |key, unit| {
        let value = soil.and_then(|soil| soil_property(soil, key));
        (key, Detail::Number(value, unit))
    };
    // An isotropic soil is the same at any angle.
    let angle = soil.map(|soil| if soil.dips() { soil.angle } else { 0.0 });
    let curve = soil.map(|soil| curve_name(&soil.curve));
    let values = [
        number("anisotropy", ""),
        ("curve", Detail::Label(curve)),
        number("alpha", "1/m"),
        number("n", ""),
        number("air_entry", "m"),
        number("theta_r", ""),
        number("theta_s", ""),
        number("specific_storage", "1/m"),
        ("angle", Detail::Number(angle, "deg")),
        number("lambda", ""),
        number("l", ""),
    ];
    (values.into_iter()).map(move |(key, value)| (format!("{table}.soil.{key}"), value))
}

/// As a file names it. A table's name ends in a hash of its points, which tells two apart.
fn curve_name(curve: &Curve) -> String {
    match curve {
        Curve::Saturated => "saturated".into(),
        Curve::Sharp => "sharp".into(),
        Curve::VanGenuchten { .. } => "van-genuchten".into(),
        Curve::BrooksCorey { .. } => "brooks-corey".into(),
        Curve::Gardner { .. } => "gardner".into(),
        Curve::Tabulated(points, way) => {
            let numbers = points
                .iter()
                .flat_map(|point| [point.suction, point.saturation, point.conductivity]);
            // Single precision hides the last digits, in which machines may differ.
            let bytes: Vec<u8> = numbers
                .flat_map(|number| (number as f32).to_le_bytes())
                .collect();
            let hash = hex::encode(&Sha256::digest(bytes)[..4]);
            match way {
                Interpolation::LogLog => format!("tabulated-{hash}"),
                _ => format!("tabulated-{}-{hash}", way.name()),
            }
        }
    }
}
