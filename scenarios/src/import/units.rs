//! The unit of a drawing's coordinates.

use std::ops::RangeInclusive;
use std::str::FromStr;

use dxf::Drawing;
use dxf::enums::Units;

use super::ImportFault;
use crate::input::{Dimension, UnitError, rounded};

/// Metres across: from a laboratory's tank to a long levee section.
const LIKELY: RangeInclusive<f64> = 0.5..=10_000.0;
/// With no unit stated, a drawing this many units across is taken to be in metres.
const LIKELY_METRES: RangeInclusive<f64> = 0.5..=1_000.0;
/// Templates state inches or millimetres whatever is drawn, so fewer metres across than this is suspect.
const SMALL: f64 = 15.0;

/// Ends closer than this share of the drawing's size meet, and at most this many metres apart.
const NEAR_SHARE: f64 = 5e-5;
const NEAR_METRES: f64 = 0.005;

/// The length of one unit of a drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawingUnit {
    pub(super) metres: f64,
}

impl FromStr for DrawingUnit {
    type Err = UnitError;

    /// From a unit of length, such as `ft`.
    fn from_str(name: &str) -> Result<Self, UnitError> {
        Dimension::Length.unit(name).map(|metres| Self { metres })
    }
}

impl DrawingUnit {
    /// How near two points must be to meet, in a drawing of `size` units.
    pub(super) fn tolerance(self, size: f64) -> f64 {
        f64::min(NEAR_SHARE * size, NEAR_METRES / self.metres)
    }
}

pub(super) fn unit(
    drawing: &Drawing,
    given: Option<DrawingUnit>,
    size: f64,
    warnings: &mut Vec<String>,
) -> Result<DrawingUnit, ImportFault> {
    if size <= 0.0 {
        return Err(ImportFault::NoOutline);
    }
    let doubt = match (given, stated(drawing.header.default_drawing_units)) {
        (Some(unit), _) => return Ok(unit),
        (_, Some((name, metres))) => {
            let across = format!("{name}, which makes it {} m", rounded(size * metres));
            if LIKELY.contains(&(size * metres)) {
                if size * metres < SMALL && metres < 0.1 && LIKELY_METRES.contains(&size) {
                    warnings.push(format!("the drawing says that it is in {across} across"));
                }
                return Ok(DrawingUnit { metres });
            }
            format!("says that they are {across}")
        }
        _ if LIKELY_METRES.contains(&size) => {
            let size = rounded(size);
            warnings.push(format!(
                "the drawing states no unit, so it is taken to be in metres, and {size} m across"
            ));
            return Ok(DrawingUnit { metres: 1.0 });
        }
        _ => "does not say what they are".to_owned(),
    };
    Err(ImportFault::DoubtfulUnit { size, doubt })
}

fn stated(units: Units) -> Option<(&'static str, f64)> {
    Some(match units {
        Units::Unitless => return None,
        Units::Millimeters => ("millimetres", 1e-3),
        Units::Centimeters => ("centimetres", 0.01),
        Units::Decimeters => ("decimetres", 0.1),
        Units::Meters => ("metres", 1.0),
        Units::Kilometers => ("kilometres", 1e3),
        Units::Inches | Units::USSurveyInch => ("inches", 0.0254),
        Units::Feet => ("feet", 0.3048),
        Units::USSurveyFeet => ("US survey feet", 1200.0 / 3937.0),
        Units::Yards | Units::USSurveyYard => ("yards", 0.9144),
        Units::Miles | Units::USSurveyMile => ("miles", 1609.344),
        _ => return None,
    })
}
