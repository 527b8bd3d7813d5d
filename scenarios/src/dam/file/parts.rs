//! The tables that describe the dam itself.

use fem3d::Soil;

use crate::dam::{ContactLayer, Dam, DamWall, Drain, Foundation, InvalidDam};
use crate::input::Dimension::{self, Length, Ratio};
use crate::input::{Fields, InputError, Value};

/// Each table's name and keys.
pub(crate) const TABLES: [(&str, &[&str]); 5] = [
    (
        "dam",
        &[
            "height",
            "length",
            "crest_width",
            "upstream_slope",
            "downstream_slope",
            "soil",
            "reservoir_level",
            "tailwater_level",
        ],
    ),
    (
        "foundation",
        &["thickness", "soil", "cutoff_depth", "cutoff_soil", "extent"],
    ),
    ("drain", &["blanket_length", "rockfill_width"]),
    ("wraparound", &["length", "width", "base"]),
    ("contact", &["factor", "thickness", "gauge"]),
];

/// Those of the [`TABLES`] that a file has.
pub(super) struct DamTables<'a> {
    body: Fields<'a>,
    tables: Vec<(&'static str, Fields<'a>)>,
    is_transient: bool,
}

impl<'a> DamTables<'a> {
    pub(super) fn open(root: &Fields<'a>) -> Result<Self, InputError> {
        let mut tables = Vec::new();
        for (name, keys) in TABLES {
            tables.extend(root.optional(name, |value| Ok((name, value.table(keys)?)))?);
        }
        Ok(Self {
            body: root.required("dam")?.table(TABLES[0].1)?,
            tables,
            is_transient: root.get("transient").is_some(),
        })
    }

    /// The dam, without zones or probes.
    pub(super) fn dam(&self) -> Result<Dam, InputError> {
        let body = &self.body;
        let height = body.required("height")?.quantity(Length)?;
        let usual = ContactLayer::usual(height);
        let dam = Dam {
            height,
            length: body.required("length")?.quantity(Length)?,
            crest_width: body.required("crest_width")?.quantity(Length)?,
            upstream_slope: body.required("upstream_slope")?.slope()?,
            downstream_slope: body.required("downstream_slope")?.slope()?,
            soil: self.bulk_soil(&body.required("soil")?)?,
            reservoir_level: body.required("reservoir_level")?.quantity(Length)?,
            tailwater_level: self.number("dam", "tailwater_level", Length, 0.0)?,
            foundation: self
                .table("foundation")
                .map(|table| self.foundation(table))
                .transpose()?,
            drain: Drain {
                blanket_length: self.number("drain", "blanket_length", Length, 0.0)?,
                rockfill_width: self.number("drain", "rockfill_width", Length, 0.0)?,
            },
            wraparound: self.wraparound()?,
            contact: ContactLayer {
                factor: self.number("contact", "factor", Ratio, usual.factor)?,
                thickness: self.number("contact", "thickness", Length, usual.thickness)?,
                gauge: self.number("contact", "gauge", Length, usual.gauge)?,
            },
            zones: Vec::new(),
            probes: Vec::new(),
        };
        dam.validate().map_err(|error| self.locate(&error))?;
        Ok(dam)
    }

    /// A soil, with all that the file's kind of run needs of it.
    pub(super) fn soil(&self, value: &Value) -> Result<Soil, InputError> {
        if self.is_transient {
            value.storing_soil()
        } else {
            value.soil()
        }
    }

    /// The same, for one that cannot be a thin barrier.
    fn bulk_soil(&self, value: &Value) -> Result<Soil, InputError> {
        let soil = self.soil(value)?;
        value.question_bulk_ks(&soil)?;
        Ok(soil)
    }

    fn foundation(&self, table: &Fields) -> Result<Foundation, InputError> {
        let thickness = table.required("thickness")?;
        if thickness.quantity(Length)? == 0.0 {
            return Err(
                thickness.error("must be above 0; for a dam on rock, leave out [foundation]")
            );
        }
        if let (Some(soil), None) = (table.get("cutoff_soil"), table.get("cutoff_depth")) {
            return Err(soil.problem("there is no trench to fill; add cutoff_depth"));
        }
        Ok(Foundation {
            thickness: thickness.quantity(Length)?,
            soil: self.bulk_soil(&table.required("soil")?)?,
            cutoff_depth: self.number("foundation", "cutoff_depth", Length, 0.0)?,
            cutoff_soil: table.optional("cutoff_soil", |value| self.soil(&value))?,
            extent: table.optional("extent", |value| value.quantity(Length))?,
        })
    }

    fn wraparound(&self) -> Result<DamWall, InputError> {
        let length = self.number("wraparound", "length", Length, 0.0)?;
        let width = match self.table("wraparound") {
            Some(table) if length != 0.0 => table.required("width")?.quantity(Length)?,
            _ => self.number("wraparound", "width", Length, 0.0)?,
        };
        let base = self.get("wraparound", "base");
        // Either size being 0 means that there is no wall.
        Ok(DamWall {
            length: if width == 0.0 {
                length.min(0.0)
            } else {
                length
            },
            width,
            base: base.map(|value| value.quantity(Length)).transpose()?,
        })
    }

    fn table(&self, name: &str) -> Option<&Fields<'a>> {
        self.tables
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, table)| table)
    }

    fn get(&self, table: &str, key: &str) -> Option<Value<'a>> {
        self.table(table)?.get(key)
    }

    fn number(
        &self,
        table: &str,
        key: &str,
        dimension: Dimension,
        default: f64,
    ) -> Result<f64, InputError> {
        self.get(table, key)
            .map_or(Ok(default), |value| value.quantity(dimension))
    }

    fn locate(&self, error: &InvalidDam) -> InputError {
        match self.get(error.table, error.key) {
            Some(value) => value.error(format!("must be {}", error.requirement)),
            None => self.body.place().error(error),
        }
    }
}
