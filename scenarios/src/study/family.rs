//! The dams that a study draws from: a dam file whose numbers are factors.

use fem3d::Soil;

use super::factor::{Factor, Spread};
use super::zones::FamilyZone;
use crate::dam::{ContactLayer, Dam, DamWall, Drain, Field, Foundation, InvalidDam};
use crate::input::{rounded, soil};

/// A factor, under the table and key that the study file gives it.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub table: &'static str,
    /// Which zone's, if the table is a zone.
    pub zone: Option<usize>,
    /// `soil` picks one of a list of soils, and a soil property such as `ks` changes that soil.
    pub key: &'static str,
    pub factor: Factor,
    /// Whether it grows with the dam's height.
    pub scales: bool,
}

/// Soils with their names, before the columns change them.
pub(super) type Soils = Vec<(&'static str, Soil)>;

/// A set of dams. One value for each column picks one of them.
#[derive(Clone, Debug)]
pub(super) struct Family {
    pub reference_height: f64,
    pub columns: Vec<Column>,
    /// The embankment's.
    pub fills: Soils,
    /// None on rock.
    pub foundations: Soils,
    pub zones: Vec<FamilyZone>,
    /// The wraparound's lengths, and how many of them each dam gets.
    pub lengths: (Factor, usize),
    pub min_run: f64,
    pub rockfill_within_blanket: bool,
}

impl Family {
    /// A size given for the reference height, at `height`.
    pub fn scaled(&self, size: f64, height: f64) -> f64 {
        // A reservoir at the crest must not round to above it.
        if size == self.reference_height {
            height
        } else {
            size * height / self.reference_height
        }
    }

    /// The dam that `values` pick, with the longest of the study's wraparounds, if it is feasible.
    pub fn dam(&self, values: &[f64], height: f64) -> Result<Dam, InvalidDam> {
        let given = |table, key| {
            let index = self.index(table, key)?;
            Some(if self.columns[index].scales {
                self.scaled(values[index], height)
            } else {
                values[index]
            })
        };
        let number = |table, key| given(table, key).unwrap_or(0.0);
        let foundation = || {
            Ok(Foundation {
                thickness: number("foundation", "thickness"),
                soil: self.soil("foundation", None, &self.foundations, values)?,
                cutoff_depth: number("foundation", "cutoff_depth"),
                cutoff_soil: None,
                extent: given("foundation", "extent").filter(|&extent| extent != 0.0),
            })
        };
        let longest = self.lengths.0.landmarks().into_iter().fold(0.0, f64::max);
        let usual = ContactLayer::usual(height);
        let dam = Dam {
            height,
            length: number("dam", "length"),
            crest_width: number("dam", "crest_width"),
            upstream_slope: number("dam", "upstream_slope"),
            downstream_slope: number("dam", "downstream_slope"),
            soil: self.soil("dam", None, &self.fills, values)?,
            reservoir_level: number("dam", "reservoir_level"),
            tailwater_level: number("dam", "tailwater_level"),
            foundation: (!self.foundations.is_empty())
                .then(foundation)
                .transpose()?,
            drain: Drain {
                blanket_length: number("drain", "blanket_length"),
                rockfill_width: number("drain", "rockfill_width"),
            },
            wraparound: DamWall {
                length: self.scaled(longest, height),
                width: number("wraparound", "width"),
                base: None,
            },
            contact: ContactLayer {
                factor: given("contact", "factor").unwrap_or(usual.factor),
                thickness: given("contact", "thickness").unwrap_or(usual.thickness),
                ..usual
            },
            zones: self.zones(values, height)?,
            probes: Vec::new(),
        };
        dam.validate()?;
        self.check_feasible(&dam, 1e-9)?;
        Ok(dam)
    }

    /// The name of the embankment soil that `values` pick.
    pub fn fill_name(&self, values: &[f64]) -> &'static str {
        self.fills[self.soil_choice("dam", None, values)].0
    }

    /// The same for the foundation, if there is one.
    pub fn foundation_name(&self, values: &[f64]) -> Option<&'static str> {
        let chosen = self
            .foundations
            .get(self.soil_choice("foundation", None, values));
        chosen.map(|(name, _)| *name)
    }

    /// Whether `dam` lies within the family's ranges, at its own height and with any wraparound length.
    pub fn spans(&self, dam: &Dam) -> bool {
        let usual = ContactLayer::usual(dam.height);
        let (thickness, cutoff) = dam
            .foundation
            .as_ref()
            .map_or((0.0, 0.0), |f| (f.thickness, f.cutoff_depth));
        let extent = dam.foundation.as_ref().and_then(|f| f.extent);
        let numbers = [
            ("dam", "length", dam.length, 0.0),
            ("dam", "crest_width", dam.crest_width, 0.0),
            ("dam", "upstream_slope", dam.upstream_slope, 0.0),
            ("dam", "downstream_slope", dam.downstream_slope, 0.0),
            ("dam", "reservoir_level", dam.reservoir_level, 0.0),
            ("dam", "tailwater_level", dam.tailwater_level, 0.0),
            ("foundation", "thickness", thickness, 0.0),
            ("foundation", "cutoff_depth", cutoff, 0.0),
            ("foundation", "extent", extent.unwrap_or(0.0), 0.0),
            ("drain", "blanket_length", dam.drain.blanket_length, 0.0),
            ("drain", "rockfill_width", dam.drain.rockfill_width, 0.0),
            ("wraparound", "width", dam.wraparound.width, 0.0),
            ("contact", "factor", dam.contact.factor, usual.factor),
            (
                "contact",
                "thickness",
                dam.contact.thickness,
                usual.thickness,
            ),
        ];
        let is_spanned = |(table, key, value, default): (&str, &str, f64, f64)| {
            self.index(table, key)
                .map(|index| &self.columns[index])
                .map_or(value == default, |column| {
                    column.factor.spans(if column.scales {
                        value * self.reference_height / dam.height
                    } else {
                        value
                    })
                })
        };
        numbers.into_iter().all(is_spanned)
            && self.spans_soil("dam", &self.fills, &dam.soil)
            && dam
                .foundation
                .iter()
                .all(|f| self.spans_soil("foundation", &self.foundations, &f.soil))
            && dam.zones.is_empty()
            && self.zones.is_empty()
            && dam
                .foundation
                .iter()
                .all(|own| own.cutoff_soil.is_none() || own.cutoff_depth == 0.0)
            && dam
                .wraparound
                .base
                .is_none_or(|base| base <= dam.shape().bedrock())
            && self.check_feasible(dam, 0.01).is_ok()
    }

    /// How many different dams there are, feasible or not; `None` if a range makes them countless.
    pub fn size(&self) -> Option<usize> {
        self.columns
            .iter()
            .try_fold(1_usize, |size, column| match column.factor.spread {
                Spread::Levels(_) => size.checked_mul(column.factor.landmarks().len()),
                Spread::Range { .. } => None,
            })
    }

    pub fn index(&self, table: &str, key: &str) -> Option<usize> {
        self.index_in(table, None, key)
    }

    fn index_in(&self, table: &str, zone: Option<usize>, key: &str) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| column.key == key && column.table == table && column.zone == zone)
    }

    fn soil_choice(&self, table: &str, zone: Option<usize>, values: &[f64]) -> usize {
        self.index_in(table, zone, "soil")
            .map_or(0, |index| values[index] as usize)
    }

    pub fn soil(
        &self,
        table: &'static str,
        zone: Option<usize>,
        choices: &[(&str, Soil)],
        values: &[f64],
    ) -> Result<Soil, InvalidDam> {
        let mut chosen = choices[self.soil_choice(table, zone, values)].1.clone();
        for (key, _) in soil::PROPERTIES {
            if let Some(index) = self.index_in(table, zone, key) {
                soil::assign(&mut chosen, key, values[index]);
            }
        }
        chosen.validate().map_err(|error| InvalidDam {
            table,
            key: error.field,
            value: error.value,
            requirement: error.requirement.to_owned(),
        })?;
        Ok(chosen)
    }

    /// Only `ks` may differ from a listed soil: the other properties must be the same.
    fn spans_soil(&self, table: &str, choices: &[(&str, Soil)], soil: &Soil) -> bool {
        choices.iter().any(|(_, choice)| {
            let fixed = Factor::levels(vec![choice.ks]);
            let ks = self
                .index(table, "ks")
                .map_or(&fixed, |index| &self.columns[index].factor);
            ks.spans(soil.ks)
                && choice.curve == soil.curve
                && choice.anisotropy == soil.anisotropy
                && (choice.angle == soil.angle || !(choice.dips() || soil.dips()))
        })
    }

    /// Applies the `[feasible]` table, allowing `slack` heights of error in the run.
    fn check_feasible(&self, dam: &Dam, slack: f64) -> Result<(), InvalidDam> {
        if self.rockfill_within_blanket {
            let rockfill = Field("drain", "rockfill_width", dam.drain.rockfill_width);
            rockfill.at_most(dam.drain.blanket_length, "the blanket's length")?;
        }
        let least = self.scaled(self.min_run, dam.height);
        Field("feasible", "min_run", least).require(
            dam.axis_to_drain() + slack * dam.height >= least,
            || {
                format!(
                    "at most the distance from the axis to the drain's tip, {} m",
                    rounded(dam.axis_to_drain())
                )
            },
        )
    }
}
