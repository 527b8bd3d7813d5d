//! What a calibration found.

use std::fmt::{self, Display};

use nalgebra::{DMatrix, DVector};
use scenarios::input::Setting;
use serde::{Serialize, Serializer};

/// The fitted values, and a verdict on each instrument.
#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    /// In the order of `[uncertain]`.
    pub parameters: Vec<Parameter>,
    /// In the order of the readings' instruments.
    pub instruments: Vec<Verdict>,
    /// How many steady flows or transient runs were solved.
    pub solves: usize,
    /// Whether the search came to rest. If not, the intervals include the step that it had left.
    pub converged: bool,
    /// The size of the offsets at the piezometers that no values explain, m.
    pub imperfection: f64,
    /// The same at the weirs, as a share of the flow.
    pub flow_imperfection: f64,
    /// The refinement of the search's mesh, and of the one that corrects it, if that was solved.
    pub refine: Option<[f64; 2]>,
    /// In the standard normal variables of `[uncertain]`.
    pub posterior: Posterior,
    /// How many of the record's rows were fitted, if the rest were judged.
    #[serde(skip)]
    pub until: Option<usize>,
}

/// A normal distribution of the variables, whose prior is the standard one.
#[derive(Clone, Debug, Serialize)]
pub struct Posterior {
    /// Its mean.
    #[serde(serialize_with = "as_list")]
    pub mean: DVector<f64>,
    /// Its covariance.
    #[serde(serialize_with = "as_rows")]
    pub covariance: DMatrix<f64>,
}

/// One fitted value, in SI units.
#[derive(Clone, Debug, Serialize)]
pub struct Parameter {
    /// As in `[uncertain]`.
    pub path: String,
    /// The likeliest.
    pub value: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Whether the readings fix it, and not its prior.
    pub identified: bool,
    /// The same in more detail.
    pub sight: Sight,
}

/// How well the readings see a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sight {
    /// They fix it.
    Clear,
    /// They narrow its prior, but leave it loose.
    Faint,
    /// They fix only how it stands to other values.
    Relative,
    /// They say next to nothing of it.
    None,
}

/// How one instrument compares with the fitted model. Sizes are in m, or the model's unit of flow.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// Its name.
    pub name: String,
    /// The root mean square of measured less computed, without its spikes. A dry reading counts by
    /// how far the computed head is above the tip.
    pub rmse: f64,
    /// What is wrong with it, if anything is.
    pub flag: Option<Flag>,
    /// The date or time from which it is.
    pub since: Option<String>,
    /// The standard deviation of one reading, as the fit took it.
    pub noise: f64,
    /// That of the offset which the mesh may give its computed readings.
    pub mesh_error: f64,
    /// How many of its readings were fitted.
    pub fitted: usize,
    /// Whether that noise is a guess, for want of readings.
    #[serde(skip)]
    pub is_noise_assumed: bool,
    /// The record's row for `since`.
    #[serde(skip)]
    pub since_row: Option<usize>,
    /// One for each reading.
    #[serde(skip)]
    pub comparisons: Vec<Comparison>,
}

/// What has gone wrong with an instrument, or with the dam beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// It moves steadily away from the model.
    Drift,
    /// It has moved away at once.
    Jump,
    /// It has stopped following the water.
    Stuck,
    /// No plausible values match it together with the others.
    Unexplained,
    /// A reading after those that were fitted is far outside its band, and later ones are back.
    Spike,
}

/// One reading beside the fitted model.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The record's row.
    pub row: usize,
    /// `None` if the piezometer was dry.
    pub measured: Option<f64>,
    /// The model's.
    pub computed: f64,
    /// Where 95% of readings are expected, with the instrument's own offset.
    pub band: [f64; 2],
    /// Its part in the fit.
    pub status: Status,
}

/// A reading's part in the fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It was fitted; if dry, as an upper bound.
    Fitted,
    /// It came later, and was judged.
    Judged,
    /// It stands alone, far from its neighbours, and was left out.
    SetAside,
    /// It follows its instrument's fault.
    Flagged,
}

impl Calibration {
    /// The fitted values, for the file that they belong to.
    pub fn settings(&self) -> Vec<Setting> {
        let setting = |own: &Parameter| {
            let value = scenarios::input::rounded(own.value).parse();
            Setting::number(&own.path, value.unwrap_or(own.value))
        };
        self.parameters.iter().map(setting).collect()
    }

    /// The instruments that have a flag.
    pub fn flagged(&self) -> impl Iterator<Item = &Verdict> {
        self.instruments.iter().filter(|own| own.flag.is_some())
    }
}

impl Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Drift => "drift",
            Self::Jump => "jump",
            Self::Stuck => "stuck",
            Self::Unexplained => "unexplained",
            Self::Spike => "spike",
        })
    }
}

impl Serialize for Flag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn as_list<S: Serializer>(vector: &DVector<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(vector)
}

fn as_rows<S: Serializer>(matrix: &DMatrix<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(
        matrix
            .row_iter()
            .map(|row| Vec::from_iter(row.iter().copied())),
    )
}
