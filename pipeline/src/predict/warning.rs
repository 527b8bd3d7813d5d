//! What the user of some predictions must know.

use dataset::RecallError;
use surrogate::{LEAST_INTERVAL_DAMS, Record};

/// A reason to trust some predictions less.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum PredictWarning {
    #[error("only the table's own columns are checked for range: {0}")]
    NoDetails(RecallError),
    #[error(
        "the model does not record what its dams had in {}, so no row is checked against \
         that; train it again on data with those columns",
        .0.join(", ")
    )]
    Unjudged(Vec<&'static str>),
    #[error(
        "the table varies {}, which the model does not take as an input, so its predictions ignore that",
        .0.join(", ")
    )]
    Blind(Vec<String>),
    #[error(
        "the model gives no interval: it was trained on {dams} dams, and it takes at least \
         {LEAST_INTERVAL_DAMS} to calibrate one"
    )]
    NoInterval { dams: usize },
    #[error(
        "this model's interval was calibrated on rows and not on dams, so it may cover far \
         less than 90%; train the model again"
    )]
    IntervalOfRows,
}

impl PredictWarning {
    pub(super) fn of_interval(record: &Record) -> Option<Self> {
        match (record.coverage, record.interval_dams) {
            (None, _) => Some(Self::NoInterval { dams: record.dams }),
            (Some(_), None) => Some(Self::IntervalOfRows),
            _ => None,
        }
    }
}
