//! What makes a dam possible.

use std::ops::RangeInclusive;

use super::Dam;
use crate::input::rounded;

/// The heights that are accepted, in metres: from a laboratory model to three times the tallest dam.
pub const HEIGHTS: RangeInclusive<f64> = 0.05..=1000.0;

const SLOPES: RangeInclusive<f64> = 0.1..=50.0;

/// The smallest and largest size of any part, in heights of the dam.
const SIZES: RangeInclusive<f64> = 1e-4..=1000.0;

/// A size or level that no dam can have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{table}.{key} is {} but must be {requirement}", rounded(*.value))]
pub struct InvalidDam {
    /// The table of the dam file that holds it.
    pub table: &'static str,
    /// Its key in that table.
    pub key: &'static str,
    /// Its value, in SI units.
    pub value: f64,
    /// What it must be.
    pub requirement: String,
}

/// One number of a dam, with its table and key.
#[derive(Clone, Copy)]
pub(crate) struct Field(pub &'static str, pub &'static str, pub f64);

type Checked = Result<(), InvalidDam>;

impl Field {
    pub(crate) fn require(self, is_met: bool, requirement: impl FnOnce() -> String) -> Checked {
        let Self(table, key, value) = self;
        is_met.then_some(()).ok_or_else(|| InvalidDam {
            table,
            key,
            value,
            requirement: requirement(),
        })
    }

    fn within(self, range: RangeInclusive<f64>, unit: &str) -> Checked {
        let (least, most) = (*range.start(), *range.end());
        let requirement = || format!("from {} to {}{unit}", rounded(least), rounded(most));
        self.require(range.contains(&self.2), requirement)
    }

    pub(crate) fn at_most(self, limit: f64, name: &str) -> Checked {
        self.require(self.2 <= limit, || {
            format!("at most {name}, {} m", rounded(limit))
        })
    }

    fn level(self, highest: f64, name: &str) -> Checked {
        self.require(self.2 >= 0.0, || {
            "0 or more; levels are measured up from the ground".into()
        })?;
        self.require(self.2 <= highest, || {
            format!(
                "at most {name}, {} m; levels are measured up from the ground",
                rounded(highest)
            )
        })
    }
}

impl Dam {
    /// Checks every size and level, and that the parts fit together.
    /// Soils have [their own check](fem3d::Soil::validate).
    pub fn validate(&self) -> Result<(), InvalidDam> {
        let Self {
            height,
            drain,
            wraparound: wall,
            contact,
            ..
        } = *self;
        Field("dam", "height", height).within(HEIGHTS, " m")?;
        let size = |field: Field| field.within(height * SIZES.start()..=height * SIZES.end(), " m");
        let size_or_none = |field: Field| match field.2 {
            0.0 => Ok(()),
            _ => size(field).map_err(|error| InvalidDam {
                requirement: format!("0 for none, or {}", error.requirement),
                ..error
            }),
        };

        size(Field("dam", "length", self.length))?;
        size(Field("dam", "crest_width", self.crest_width))?;
        Field("dam", "upstream_slope", self.upstream_slope)
            .within(SLOPES, " (run per unit rise)")?;
        Field("dam", "downstream_slope", self.downstream_slope)
            .within(SLOPES, " (run per unit rise)")?;
        Field("dam", "reservoir_level", self.reservoir_level).level(height, "the dam's height")?;
        Field("dam", "tailwater_level", self.tailwater_level)
            .level(self.reservoir_level, "the reservoir level")?;

        if let Some(foundation) = &self.foundation {
            size(Field("foundation", "thickness", foundation.thickness))?;
            let cutoff = Field("foundation", "cutoff_depth", foundation.cutoff_depth);
            size_or_none(cutoff)?;
            cutoff.at_most(foundation.thickness, "the foundation's thickness")?;
            if let Some(extent) = foundation.extent {
                size(Field("foundation", "extent", extent))?;
            }
        }

        let (length, width) = (
            Field("wraparound", "length", wall.length),
            Field("wraparound", "width", wall.width),
        );
        size_or_none(length)?;
        let shorter = || format!("less than the dam's length, {} m", rounded(self.length));
        length.require(wall.length < self.length, shorter)?;
        if wall.length > 0.0 {
            size(width)?
        } else {
            size_or_none(width)?
        }
        width.at_most(self.crest_width, "the crest width")?;
        if let Some(base) = wall.base {
            let bedrock = self.bedrock();
            let fits = (bedrock - self.tolerance()..height - self.tolerance()).contains(&base);
            Field("wraparound", "base", base).require(fits, || {
                format!(
                    "from bedrock, {} m, to below the crest, {} m; levels are measured up from the ground",
                    rounded(bedrock),
                    rounded(height)
                )
            })?;
        }

        let room = self.toe() - self.axis() - wall.width / 2.0;
        for (key, reach) in [
            ("blanket_length", drain.blanket_length),
            ("rockfill_width", drain.rockfill_width),
        ] {
            let field = Field("drain", key, reach);
            size_or_none(field)?;
            field.require(reach < room, || {
                format!(
                    "less than {} m, so that the drain ends downstream of the wraparound",
                    rounded(room)
                )
            })?;
        }

        Field("contact", "factor", contact.factor).within(1.0..=1e6, " (1 for no leaky layer)")?;
        Field("contact", "thickness", contact.thickness).within(0.0..=100.0, " m")?;
        let gauges = height / 50.0..=height / 2.0;
        let unit = " m, a fiftieth to a half of the height";
        Field("contact", "gauge", contact.gauge).within(gauges, unit)
    }
}
