//! The surrogate's opinion, where it is entitled to one.

use scenarios::dam::Dam;
use scenarios::features::features;
use scenarios::study::Study;
use scenarios::{Criterion, LoadCase};
use surrogate::{Prediction, Predictor};

/// Why the surrogate proposes no length.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum NoEstimate {
    #[error("it knows only gradient reduction, on which there is no limit")]
    OtherCriteria,
    #[error("the dam or a load case is outside the family that it was trained on")]
    OtherFamily,
    #[error("{0}")]
    OutOfRange(String),
}

/// A length with its interval, or why there is none.
pub type Estimate = Result<Prediction, NoEstimate>;

/// The built-in model, and the family of dams that it was trained on.
pub struct Surrogate {
    model: &'static Predictor,
    family: Study,
}

impl Surrogate {
    /// Needs no file.
    pub fn built_in() -> Self {
        let family = Study::load("continuous").expect("the built-in study is sound");
        Self {
            model: Predictor::built_in(),
            family,
        }
    }

    /// The length that meets every case's limit on gradient reduction.
    pub fn propose(&self, cases: &[LoadCase]) -> Estimate {
        let estimates = cases.iter().filter_map(|case| {
            let limit = case.limit(Criterion::GradientReduction)?;
            Some(self.estimate(case, limit.value))
        });
        longest(estimates.collect::<Result<Vec<_>, _>>()?).ok_or(NoEstimate::OtherCriteria)
    }

    /// The length that gives `reduction` at those probes of the spillway wall that are always wet.
    pub fn estimate(&self, case: &LoadCase, reduction: f64) -> Estimate {
        let dam = case.dam.as_ref().filter(|dam| self.family.spans(dam));
        let dam = dam.ok_or(NoEstimate::OtherFamily)?;
        let probes = dam
            .all_probes()
            .into_iter()
            .take(Dam::WALL_PROBES)
            .filter(|probe| probe.at[1] <= 0.0);
        let depth = dam
            .foundation
            .as_ref()
            .map_or(0.0, |part| part.cutoff_depth);
        let rows = probes.map(|probe| features(dam, probe.at, reduction));
        let predictions = rows.flat_map(|row| self.model.predict_with_depths(&row, &[depth]));
        let prediction = longest(predictions).expect("two probes are at ground level");
        match prediction.out_of_range {
            None => Ok(prediction),
            Some(reason) => Err(NoEstimate::OutOfRange(self.model.explain(reason))),
        }
    }
}

fn longest(predictions: impl IntoIterator<Item = Prediction>) -> Option<Prediction> {
    predictions
        .into_iter()
        .max_by(|a, b| a.value.total_cmp(&b.value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_model_takes_the_features_of_a_dam_in_their_order() {
        assert_eq!(
            Predictor::built_in().features(),
            scenarios::features::FEATURES
        );
    }
}
