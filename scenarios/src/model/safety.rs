//! `[[line]]`, `[gap]` and `[piping]`: the checks that a file asks for.

use super::check::{Checked, Entry, distinct};
use super::{Model, Outline};
use crate::input::Dimension::{Length, Ratio, Stress};
use crate::input::{Fields, InputError, Value, rounded, suggestion};

const MOST_LINES: usize = 100;
const MOST_POINTS: usize = 1000;

/// What is checked besides heave, which always is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SafetyChecks {
    /// The lines that are read.
    pub lines: Vec<Line>,
    /// A gap beside the concrete.
    pub gap: Option<Gap>,
    /// Backward erosion under the dam.
    pub piping: Option<Piping>,
}

/// A polyline in the section, on which the flow and the pore pressure are read.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Its name in results.
    pub name: String,
    /// Its points. In a mesh, they are the coordinates along the flow and up.
    pub along: Outline,
    /// The part of the length that it takes up; `None` for all of it.
    pub z: Option<[f64; 2]>,
}

/// An upright gap between the soil and the concrete, from the reservoir to the exit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// In metres.
    pub width: f64,
    /// The shear at which the soil starts to erode, Pa.
    pub critical_shear: f64,
}

/// A sand under the dam, for Sellmeijer's rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Piping {
    /// The zone's name.
    pub zone: String,
    /// The sieve that 70% of the sand passes, in metres.
    pub d70: f64,
    /// From the entry to the exit; by default from the upstream toe to the first drain or the downstream toe.
    pub length: Option<f64>,
    /// By default the zone's greatest under the dam.
    pub thickness: Option<f64>,
    /// As a fraction.
    pub relative_density: f64,
    /// Of the grains.
    pub specific_gravity: f64,
}

impl Piping {
    /// That of the tests to which the rule was fitted.
    pub const RELATIVE_DENSITY: f64 = 0.725;
    /// Quartz.
    pub const SPECIFIC_GRAVITY: f64 = 2.65;

    fn read(value: Value) -> Result<Self, InputError> {
        let keys = [
            "zone",
            "d70",
            "length",
            "thickness",
            "relative_density",
            "specific_gravity",
        ];
        let table = value.table(&keys)?;
        let number = |key, dimension| table.optional(key, |own| own.quantity(dimension));
        Ok(Self {
            zone: table.required("zone")?.name()?,
            d70: table.required("d70")?.quantity(Length)?,
            length: number("length", Length)?,
            thickness: number("thickness", Length)?,
            relative_density: number("relative_density", Ratio)?.unwrap_or(Self::RELATIVE_DENSITY),
            specific_gravity: number("specific_gravity", Ratio)?.unwrap_or(Self::SPECIFIC_GRAVITY),
        })
    }
}

impl SafetyChecks {
    pub(crate) fn read(root: &Fields) -> Result<Self, InputError> {
        let line = |table: &Fields| {
            Ok(Line {
                name: table.required("name")?.name()?,
                along: table.required("along")?.points(2)?,
                z: table.optional("z", |own| own.row([Length; 2], "from, to"))?,
            })
        };
        let gap = |value: Value| {
            let table = value.table(&["width", "critical_shear"])?;
            Ok(Gap {
                width: table.required("width")?.quantity(Length)?,
                critical_shear: table.required("critical_shear")?.quantity(Stress)?,
            })
        };
        let lines = root.tables("line", &["name", "along", "z"])?;
        Ok(Self {
            lines: lines.iter().map(line).collect::<Result<_, InputError>>()?,
            gap: root.optional("gap", gap)?,
            piping: root.optional("piping", Piping::read)?,
        })
    }
}

impl Model {
    /// The model with these checks in place of its own.
    pub(crate) fn with_checks(self, checks: &SafetyChecks) -> Result<Self, InputError> {
        match self.checks == *checks {
            true => Ok(self),
            false => self.edited(|parts| parts.checks.clone_from(checks)),
        }
    }

    pub(super) fn check_safety(&self) -> Checked {
        let SafetyChecks { lines, gap, piping } = &self.checks;
        if lines.len() > MOST_LINES {
            return Err(
                Entry::item("line", MOST_LINES).fault(format!("the limit is {MOST_LINES} lines"))
            );
        }
        distinct("line", lines.iter().map(|line| &line.name))?;
        for (index, line) in lines.iter().enumerate() {
            self.check_line(line, Entry::item("line", index))?;
        }
        if let Some(gap) = gap {
            let entry = |key| Entry::field("gap", key);
            entry("width").within(gap.width, 1e-6..=0.2, " m; name the unit, as in \"2 mm\"")?;
            entry("critical_shear").within(gap.critical_shear, 1e-4..=1e4, " Pa")?;
        }
        let Some(piping) = piping else { return Ok(()) };
        let entry = |key| Entry::field("piping", key);
        let zones = Vec::from_iter(self.zones.iter().map(|zone| &zone.name));
        if !zones.contains(&&piping.zone) {
            let fix = suggestion(&piping.zone, &zones);
            return Err(entry("zone").fault(format!("there is no zone \"{}\"; {fix}", piping.zone)));
        }
        entry("d70").within(
            piping.d70,
            2e-5..=0.02,
            " m; name the unit, as in \"0.25 mm\"",
        )?;
        for (key, size) in [("length", piping.length), ("thickness", piping.thickness)] {
            size.map_or(Ok(()), |size| entry(key).within(size, 1e-3..=1e5, " m"))?;
        }
        entry("relative_density").within(
            piping.relative_density,
            0.05..=1.0,
            "; write 0.7 or \"70%\"",
        )?;
        entry("specific_gravity").within(piping.specific_gravity, 1.5..=5.0, "")
    }

    fn check_line(&self, line: &Line, entry: Entry) -> Checked {
        let count = line.along.len();
        (entry.key("along")).require(
            count <= MOST_POINTS,
            format_args!("{count} points long"),
            format_args!("at most {MOST_POINTS}"),
        )?;
        if line.along.iter().all(|point| *point == line.along[0]) {
            return Err(entry
                .key("along")
                .fault("a line needs two points that differ"));
        }
        if let Some([from, to]) = line.z {
            if self.is_plane() {
                return Err(entry
                    .key("z")
                    .fault("a plane section has no z; remove this, or add `length` to [section]"));
            }
            let fits = from < to
                && self
                    .length()
                    .is_none_or(|length| 0.0 <= from && to <= length);
            let written = format_args!("[{}, {}]", rounded(from), rounded(to));
            (entry.key("z")).require(
                fits,
                written,
                "[from, to], rising, and within the model's length",
            )?;
        }
        Ok(())
    }
}
