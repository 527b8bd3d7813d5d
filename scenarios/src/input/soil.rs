//! Soils: a preset's name, or a table of properties.

use fem3d::{Curve, Soil};

use super::soil_curve::{tabulated, wettest_conductivity};
use super::{Dimension, Fields, InputError, Value};

/// A soil's numbers, which [`assign`] sets.
pub(crate) const PROPERTIES: [(&str, Dimension); 12] = [
    ("ks", Dimension::Velocity),
    ("anisotropy", Dimension::Ratio),
    ("alpha", Dimension::PerLength),
    ("n", Dimension::Ratio),
    ("air_entry", Dimension::Suction),
    ("theta_r", Dimension::Ratio),
    ("theta_s", Dimension::Ratio),
    ("specific_storage", Dimension::PerLength),
    ("unit_weight", Dimension::UnitWeight),
    ("angle", Dimension::Angle),
    ("lambda", Dimension::Ratio),
    ("l", Dimension::Ratio),
];

/// The keys of a tabulated curve.
const TABLE_KEYS: [&str; 4] = [
    "conductivity",
    "water_content",
    "suction_unit",
    "interpolation",
];

/// Below these, in m/s, a bare number is more likely a permeability in m² than a conductivity: of
/// any zone, even a geomembrane; and of the soil that most of the water passes through.
const TIGHTEST_BARRIER: f64 = 1e-15;
pub(crate) const TIGHTEST_BULK: f64 = 1e-13;
/// ρg/μ of water at 20 °C, in 1/(m s).
const CONDUCTIVITY_PER_PERMEABILITY: f64 = 9.77e6;

impl<'a> Value<'a> {
    /// A soil: the name of a preset, or a table. With `ks` alone it has a sharp water table.
    pub fn soil(&self) -> Result<Soil, InputError> {
        if !self.is_table() {
            return self.preset().map(|(_, soil)| soil);
        }
        let table = self.soil_table()?;
        let mut soil = blank(&table)?;
        for (key, dimension) in PROPERTIES {
            if let Some(value) = table.get(key) {
                assign(&mut soil, key, value.quantity(dimension)?);
            }
        }
        soil.validate()
            .map_err(|error| match table.get(error.field) {
                Some(value) => value.error(format!("must be {}", error.requirement)),
                None => self.problem(error),
            })?;
        self.question_ks(&soil, TIGHTEST_BARRIER)?;
        Ok(soil)
    }

    /// Questions `soil`, which was read from this, if no natural soil or fill is as tight.
    pub(crate) fn question_bulk_ks(&self, soil: &Soil) -> Result<(), InputError> {
        self.question_ks(soil, TIGHTEST_BULK)
    }

    fn question_ks(&self, soil: &Soil, least: f64) -> Result<(), InputError> {
        if soil.ks >= least {
            return Ok(());
        }
        let table = self.soil_table()?;
        let given = match table.get("ks") {
            Some(ks) => ks,
            None => wettest_conductivity(&table.required("conductivity")?, soil.ks)?,
        };
        if given.has_unit() {
            return Ok(());
        }
        Err(given.error(format!(
            "that is far below any soil's conductivity in m/s. If it is a permeability in m², write {:.2e}, which is that for water at 20 °C; if it is meant, write \"{:e} m/s\"",
            soil.ks * CONDUCTIVITY_PER_PERMEABILITY,
            soil.ks
        )))
    }

    /// Whether it is anything but bare numbers.
    pub(crate) fn has_unit(&self) -> bool {
        match self.list() {
            Ok(items) => items.last().is_some_and(Self::has_unit),
            Err(_) => {
                self.is_table()
                    || self
                        .text()
                        .is_ok_and(|own| Dimension::Ratio.parse(own).is_err())
            }
        }
    }

    /// A soil for a transient run, whose timing depends on the water that the soil holds. Unless a
    /// preset does, it must say how much drains from it, and how much pressure stores in it.
    pub fn storing_soil(&self) -> Result<Soil, InputError> {
        self.soil_stating(&["specific_storage"])
    }

    /// The same, for a run that only wets soil under suction, where pressure stores nothing.
    pub(crate) fn wetting_soil(&self) -> Result<Soil, InputError> {
        self.soil_stating(&[])
    }

    fn soil_stating(&self, storage: &[&str]) -> Result<Soil, InputError> {
        let soil = self.soil()?;
        if !self.is_table() {
            return Ok(soil);
        }
        let table = self.soil_table()?;
        let has_preset = table.get("preset").is_some();
        let needed = match soil.curve {
            Curve::Tabulated(..) if has_preset => vec!["water_content"],
            _ if has_preset => Vec::new(),
            Curve::Saturated => vec!["specific_storage"],
            Curve::Tabulated(..) => [&["water_content"], storage].concat(),
            _ => [&["theta_s"], storage].concat(),
        };
        let missing = needed.into_iter().filter(|key| table.get(key).is_none());
        let missing: Vec<_> = missing.map(|key| format!("`{key}`")).collect();
        if missing.is_empty() {
            return Ok(soil);
        }
        Err(self.problem(format!(
            "transient flow depends on how much water the soil holds; add {}, or start from a `preset`",
            missing.join(" and ")
        )))
    }

    /// The name of the soil's preset, or `custom` if it has none.
    pub(crate) fn soil_name(&self) -> Result<&'static str, InputError> {
        let preset = if self.is_table() {
            self.soil_table()?.get("preset")
        } else {
            Some(self.clone())
        };
        preset.map_or(Ok("custom"), |value| Ok(value.preset()?.0))
    }

    pub(crate) fn soil_table(&self) -> Result<Fields<'a>, InputError> {
        let properties = PROPERTIES.map(|(key, _)| key);
        self.table(&[&properties[..], &["preset", "curve"], &TABLE_KEYS].concat())
    }

    fn preset(&self) -> Result<(&'static str, Soil), InputError> {
        if !self.is_text() {
            return Err(
                self.error("must be a preset such as \"sand\", or a table such as { ks = 1e-5 }")
            );
        }
        let name = self.choice(&Soil::PRESETS.map(|(name, _)| name))?;
        Ok((name, Soil::preset(name).expect("the name is a preset's")))
    }
}

/// The soil of `table` before its [`PROPERTIES`] are set: its preset and its kind of curve.
/// Refuses a table that lacks a key which that curve needs, or has one that it would ignore.
pub(crate) fn blank(table: &Fields) -> Result<Soil, InputError> {
    let has = |key: &str| table.get(key).is_some();
    let preset = table
        .optional("preset", |value| value.preset())?
        .map(|(_, soil)| soil);
    let curves = [
        "van-genuchten",
        "brooks-corey",
        "gardner",
        "tabulated",
        "sharp",
        "saturated",
    ];
    let curve = match table.optional("curve", |value| value.choice(&curves))? {
        Some(curve) => curve,
        None if has("conductivity") || has("water_content") => "tabulated",
        None if has("lambda") => "brooks-corey",
        None if ["preset", "alpha", "n", "air_entry", "l"]
            .into_iter()
            .any(has) =>
        {
            "van-genuchten"
        }
        None => "sharp",
    };
    let (needed, allowed): (&[&str], &[&str]) = match curve {
        "van-genuchten" if has("preset") => (&[], &["alpha", "n", "air_entry", "l"]),
        "van-genuchten" => (&["alpha", "n"], &["air_entry", "l"]),
        "brooks-corey" => (&["air_entry", "lambda"], &["l"]),
        "gardner" => (&["alpha"], &[]),
        "tabulated" => (&["conductivity"], &TABLE_KEYS),
        _ => (&[], &[]),
    };
    for key in ["alpha", "n", "air_entry", "lambda", "l"]
        .into_iter()
        .chain(TABLE_KEYS)
    {
        match table.get(key) {
            None if needed.contains(&key) => {
                return Err(table.error(format!("a {curve} curve needs `{key}`; add it")));
            }
            Some(value) if !needed.contains(&key) && !allowed.contains(&key) => {
                return Err(value.problem(format!("a {curve} curve does not use this; remove it")));
            }
            _ => {}
        }
    }
    if preset.is_none() && !has("ks") && curve != "tabulated" {
        return Err(table.error("give a `preset`, or the saturated conductivity `ks`"));
    }
    let soil = preset.unwrap_or(Soil::saturated(f64::NAN));
    let curve = match curve {
        "tabulated" => return tabulated(table, soil),
        "gardner" => Curve::Gardner { alpha: f64::NAN },
        "brooks-corey" => Curve::BrooksCorey {
            air_entry: f64::NAN,
            lambda: f64::NAN,
            l: Curve::BROOKS_COREY_L,
        },
        "sharp" => Curve::Sharp,
        "saturated" => Curve::Saturated,
        _ if has("preset") && !(has("alpha") && has("n")) => return Ok(soil),
        _ => Curve::van_genuchten(f64::NAN, f64::NAN),
    };
    Ok(Soil { curve, ..soil })
}

/// Sets one of the [`PROPERTIES`] of a [`blank`] soil.
pub(crate) fn assign(soil: &mut Soil, key: &str, number: f64) {
    if key == "unit_weight" {
        soil.unit_weight = Some(number);
    }
    *field(soil, key).expect("`blank` refuses a key that its curve lacks") = number;
}

/// The number that a file would give `soil` under `key`, if it has one.
pub fn soil_property(soil: &Soil, key: &str) -> Option<f64> {
    field(&mut soil.clone(), key).copied()
}

fn field<'a>(soil: &'a mut Soil, key: &str) -> Option<&'a mut f64> {
    Some(match (key, &mut soil.curve) {
        ("ks", _) => &mut soil.ks,
        ("anisotropy", _) => &mut soil.anisotropy,
        ("angle", _) => &mut soil.angle,
        ("theta_r", _) => &mut soil.theta_r,
        ("theta_s", _) => &mut soil.theta_s,
        ("specific_storage", _) => &mut soil.specific_storage,
        ("unit_weight", _) => soil.unit_weight.as_mut()?,
        ("alpha", Curve::VanGenuchten { alpha, .. } | Curve::Gardner { alpha }) => alpha,
        ("n", Curve::VanGenuchten { n, .. }) => n,
        (
            "air_entry",
            Curve::VanGenuchten { air_entry, .. } | Curve::BrooksCorey { air_entry, .. },
        ) => air_entry,
        ("lambda", Curve::BrooksCorey { lambda, .. }) => lambda,
        ("l", Curve::VanGenuchten { l, .. } | Curve::BrooksCorey { l, .. }) => l,
        _ => return None,
    })
}
