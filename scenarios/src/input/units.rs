//! Numbers with units, such as `98 ft` or `1e-3 cm/s`.

/// No physical input comes near this, and products of such numbers stay finite.
const LARGEST: f64 = 1e12;

/// Metres of water per kilopascal.
const KILOPASCAL: f64 = 1.0 / fem3d::UNIT_WEIGHT_OF_WATER;

/// Spellings, in lower case, and the size of the unit in SI.
type Units = &'static [(&'static [&'static str], f64)];

const LENGTHS: Units = &[
    (&["m", "metre", "metres", "meter", "meters"], 1.0),
    (&["cm"], 0.01),
    (&["mm"], 0.001),
    (&["km"], 1000.0),
    (&["ft", "foot", "feet", "'"], 0.3048),
    (&["in", "inch", "inches"], 0.0254),
];
const TIMES: Units = &[
    (&["s", "sec", "second", "seconds"], 1.0),
    (&["min", "minute", "minutes"], 60.0),
    (&["h", "hr", "hour", "hours"], 3600.0),
    (&["d", "day", "days"], 86_400.0),
    (&["week", "weeks"], 604_800.0),
    (&["yr", "year", "years"], 365.25 * 86_400.0),
];
const PRESSURES: Units = &[
    (&["kpa"], KILOPASCAL),
    (&["pa"], 1e-3 * KILOPASCAL),
    (&["psf"], 0.047_880_259 * KILOPASCAL),
    (&["psi"], 6.894_757_3 * KILOPASCAL),
];

const UNIT_WEIGHTS: Units = &[
    (&["kn/m3"], 1.0),
    (&["pcf", "lb/ft3", "lbf/ft3"], 0.157_087_46),
    (&["t/m3", "g/cm3"], 9.81),
    (&["kg/m3"], 9.81e-3),
];
const STRESSES: Units = &[
    (&["pa", "n/m2"], 1.0),
    (&["kpa", "kn/m2"], 1000.0),
    (&["psf"], 47.880_259),
];
const ANGLES: Units = &[(&["°", "deg", "degree", "degrees"], 1.0)];
const VOLUMES: Units = &[
    (&["m3", "m2"], 1.0),
    (&["l"], 1e-3),
    (&["ft3"], 0.028_316_846_592),
    (&["ft2"], 0.092_903_04),
    (&["gal"], 3.785_411_784e-3),
];

fn plain_powers(unit: &str) -> String {
    unit.replace('³', "3").replace('²', "2").replace('^', "")
}

/// A volume over a time, and perhaps over a length of section too.
fn discharge(unit: &str) -> Option<f64> {
    let unit = match unit {
        "cfs" => "ft3/s",
        "gpm" => "gal/min",
        "lps" => "l/s",
        other => other,
    };
    let mut parts = unit.split('/');
    let flow = size(VOLUMES, parts.next()?)? / size(TIMES, parts.next()?)?;
    let width = parts.next().map_or(Some(1.0), |own| size(LENGTHS, own))?;
    parts.next().is_none().then_some(flow / width)
}

/// What a number measures, which decides the units that it may carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// Metres.
    Length,
    /// Metres of water; also written as a pressure.
    Suction,
    /// Metres per second: conductivities and fluxes.
    Velocity,
    /// Per metre of water; also written per unit of pressure.
    PerLength,
    /// Seconds.
    Time,
    /// Kilonewtons per cubic metre; also written as a density.
    UnitWeight,
    /// Pascals.
    Stress,
    /// Cubic metres per second, or that per metre of a plane section.
    Discharge,
    /// Degrees.
    Angle,
    /// A pure number; also written in per cent.
    Ratio,
}

/// Why text is not a quantity. Each message continues "the value is … but".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnitError {
    /// The text does not start with a number.
    #[error("must be {}", .0.example())]
    NotANumber(Dimension),
    /// As in `1,200`.
    #[error(
        "its separator could mark decimals or thousands; write a decimal point, and no thousands separator"
    )]
    AmbiguousSeparator,
    /// The unit is unknown, or measures something else.
    #[error("its unit must be {}", .0.units())]
    UnknownUnit(Dimension),
    /// Infinite, not a number, or absurdly large.
    #[error("must be a finite number, smaller than {LARGEST:e} in SI units")]
    OutOfRange,
}

impl Dimension {
    /// Reads a number with an optional unit, and gives it in SI units.
    pub fn parse(self, text: &str) -> Result<f64, UnitError> {
        let text = text.trim().replace('−', "-");
        let (number, unit) = split_number(&text);
        let number = decimal(number)?.ok_or(UnitError::NotANumber(self))?;
        if unit.trim_start().starts_with(|c: char| c.is_ascii_digit()) && !unit.contains('/') {
            return Err(UnitError::AmbiguousSeparator);
        }
        Self::checked(number * self.unit(unit)?)
    }

    /// The size of `unit` in SI units; 1 for no unit.
    pub fn unit(self, unit: &str) -> Result<f64, UnitError> {
        let unit: String = unit.split_whitespace().collect::<String>().to_lowercase();
        let suction = |unit| size(LENGTHS, unit).or_else(|| size(PRESSURES, unit));
        let found = match self {
            _ if unit.is_empty() => Some(1.0),
            Self::Length => size(LENGTHS, &unit),
            Self::Suction => suction(&unit),
            Self::Time => size(TIMES, &unit),
            Self::UnitWeight => size(UNIT_WEIGHTS, &plain_powers(&unit)),
            Self::Stress => size(STRESSES, &plain_powers(&unit)),
            Self::Angle => size(ANGLES, &unit),
            Self::Discharge => discharge(&plain_powers(&unit)),
            Self::Ratio => (unit == "%").then_some(0.01),
            Self::Velocity => unit
                .split_once('/')
                .and_then(|(length, time)| Some(size(LENGTHS, length)? / size(TIMES, time)?)),
            Self::PerLength => {
                let prefixed = ["1/", "/"]
                    .iter()
                    .find_map(|prefix| unit.strip_prefix(prefix));
                let suffixed = ["^-1", "-1", "⁻¹"]
                    .iter()
                    .find_map(|suffix| unit.strip_suffix(suffix));
                prefixed.or(suffixed).and_then(suction).map(f64::recip)
            }
        };
        found.ok_or(UnitError::UnknownUnit(self))
    }

    pub(super) fn checked(number: f64) -> Result<f64, UnitError> {
        // Adding zero turns -0 into 0.
        if number.abs() < LARGEST {
            Ok(number + 0.0)
        } else {
            Err(UnitError::OutOfRange)
        }
    }

    pub(super) fn example(self) -> &'static str {
        match self {
            Self::Length => "a length, such as 30 (metres) or \"98 ft\"",
            Self::Suction => "a suction, such as 0.02 (metres of water) or \"10 kPa\"",
            Self::Velocity => "a rate, such as 1e-5 (m/s) or \"1e-3 cm/s\"",
            Self::PerLength => "a number such as 14.5 (1/m) or \"0.145 1/cm\"",
            Self::Time => "a time since the start, such as 3600 (seconds) or \"5 days\"",
            Self::UnitWeight => "a unit weight, such as 19 (kN/m³) or \"120 pcf\"",
            Self::Stress => "a stress, such as 5 (Pa) or \"0.1 psf\"",
            Self::Discharge => "a flow, such as 0.002 (m³/s) or \"2 L/s\"",
            Self::Angle => "an angle in degrees, such as 30",
            Self::Ratio => "a number",
        }
    }

    fn units(self) -> &'static str {
        match self {
            Self::Length => "m, cm, mm, km, ft or in",
            Self::Suction => "m, cm, mm, ft, in, kPa, Pa, psf or psi",
            Self::Velocity => "a length over a time, such as m/s, cm/s, m/day or ft/day",
            Self::PerLength => "1/m, 1/cm, 1/ft, 1/kPa or the like, after a space",
            Self::Time => "s, min, h, days, weeks or years",
            Self::UnitWeight => "kN/m³, pcf, kg/m³ or t/m³",
            Self::Stress => "Pa, kPa or psf",
            Self::Discharge => "a volume over a time, such as m³/s, L/s, m³/day, cfs or gpm",
            Self::Angle => "deg or left out",
            Self::Ratio => "% or left out",
        }
    }
}

fn size(units: Units, unit: &str) -> Option<f64> {
    units
        .iter()
        .find(|(names, _)| names.contains(&unit))
        .map(|&(_, size)| size)
}

/// Splits text after its leading number. No unit starts with an `e`.
fn split_number(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_digit() && !".,+-eE".contains(c));
    text.split_at(end.unwrap_or(text.len()))
}

/// Reads a number written with a decimal point, or with a comma that can only be a decimal comma.
fn decimal(number: &str) -> Result<Option<f64>, UnitError> {
    if let Some((whole, rest)) = number.split_once(',') {
        let whole = whole.trim_start_matches(['-', '+']);
        let like_thousands = rest.len() == 3 && !rest.contains(['e', 'E']) && whole != "0";
        if like_thousands || number.contains('.') || rest.contains(',') {
            return Err(UnitError::AmbiguousSeparator);
        }
    }
    Ok(number.replace(',', ".").parse().ok())
}
