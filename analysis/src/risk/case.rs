//! Solves and scores the samples of one load case.

use progress::Cancelled;
use scenarios::{Criterion, LoadCase};

use super::RiskError;
use super::field::{Directions, VaryingSoil, VaryingZone};
use super::scores::{Scores, score};
use super::space::Draw;
use crate::design::DesignError;
use crate::variants::{Field, Request, Variants};
use crate::{AnalysisError, Options, Solution};

/// A sample's quantities or why it has none, and its scores unless it failed.
type Judgement = (Result<Vec<(String, Option<f64>)>, String>, Option<Scores>);

pub(super) struct CaseSolver {
    variants: Variants,
    /// If any zone has a field.
    fields: Option<(Vec<VaryingZone>, Directions)>,
    refine: f64,
}

impl CaseSolver {
    /// From the case with every input at its median.
    pub fn new(
        case: &LoadCase,
        zones: Vec<VaryingZone>,
        options: &Options,
    ) -> Result<Self, RiskError> {
        if !case.doubtful_drains.is_empty() {
            let (case, zones) = (case.name.clone(), case.doubtful_drains.clone());
            return Err(DesignError::AmbiguousDrain { case, zones }.into());
        }
        let variants =
            Variants::new(&case.model, options).map_err(|cause| unsolved(case, cause))?;
        let unwalled = Request {
            length: Some(0.0),
            ..Request::default()
        };
        let uniform = (!zones.is_empty()).then(|| variants.solve_with(&case.model, unwalled));
        let uniform = uniform.transpose().map_err(|cause| unsolved(case, cause))?;
        Ok(Self {
            variants,
            fields: uniform.map(|own| (zones, Directions::new(&own.flow))),
            refine: options.refine,
        })
    }

    /// With a `length` for the wraparound, the sample has no quantities.
    pub fn judge(
        &self,
        case: &LoadCase,
        draw: &Draw,
        length: Option<f64>,
    ) -> Result<Judgement, Cancelled> {
        let model = &case.model;
        let soil = self.fields.as_ref().map(|(zones, directions)| VaryingSoil {
            model,
            zones,
            fields: &draw.fields,
            directions,
            layer: widest_layer(case) / self.refine,
        });
        // Without a field, a baseline costs next to nothing.
        let is_cheap = length.is_none() && soil.is_none() && model.wraparound.is_some();
        let request = Request {
            length,
            baseline: is_cheap || case.limit(Criterion::GradientReduction).is_some(),
            field: soil.as_ref().map(|own| own as &dyn Field),
            ..Request::default()
        };
        let solution = match self.variants.solve_with(model, request) {
            Err(AnalysisError::Cancelled(cancelled)) => return Err(cancelled),
            Err(error) => return Ok((Err(error.to_string()), None)),
            Ok(solution) => solution,
        };
        Ok(match scores(case, &solution) {
            Ok(scores) if length.is_some() => (Ok(Vec::new()), Some(scores)),
            Ok(scores) => (Ok(solution.quantities()), Some(scores)),
            Err(error) => (Err(error.to_string()), None),
        })
    }
}

/// In correlation lengths. Heave is sought everywhere, so it needs the field's peaks all along the dam.
/// A wall has its own close planes, and feels only the average of the soil far away.
fn widest_layer(case: &LoadCase) -> f64 {
    match (case.limit(Criterion::Heave), case.model.wraparound) {
        (Some(_), _) => 0.25,
        (None, Some(_)) => 4.0,
        (None, None) => 1.0,
    }
}

pub(super) fn scores(case: &LoadCase, solution: &Solution) -> Result<Scores, DesignError> {
    let scores = case
        .limits
        .iter()
        .map(|&limit| match solution.margin(limit) {
            Some(margin) => Ok(score(limit.criterion, margin)),
            None => Err(DesignError::Unreadable {
                case: case.name.clone(),
                criterion: limit.criterion,
                reason: solution.safety().why_unreadable(limit.criterion),
            }),
        });
    scores.collect()
}

pub(super) fn unsolved(case: &LoadCase, cause: AnalysisError) -> RiskError {
    RiskError::Unsolved {
        case: case.name.clone(),
        cause,
    }
}
