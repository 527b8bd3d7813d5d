//! The base model on one set of planes, whose discretisation its variants share.

use std::sync::OnceLock;

use fem3d::{Flow, Problem, Variant};
use meshing::{Culprit, Mesher};
use scenarios::Model;

use super::Extrusion;
use super::field::Elements;
use crate::AnalysisError;
use crate::guess::{Guesses, Heads};
use crate::meshed::{MeshedModel, Posed, unless_failed};

#[derive(Debug)]
pub(super) struct SharedMesh {
    pub extrusion: Extrusion,
    posed: Posed,
    /// `None` if the base does not converge, as its variants still may.
    pub flow: Option<Flow>,
    /// How far that is from the far field.
    pub heads: Option<Heads>,
    elements: OnceLock<Elements>,
}

impl SharedMesh {
    pub fn new(base: &MeshedModel, extrusion: Extrusion) -> Result<Self, AnalysisError> {
        let posed = base.pose(extrusion.planes(&base.poser)?, None)?;
        let flow = unless_failed(posed.solve())?;
        Ok(Self {
            extrusion,
            heads: flow.as_ref().and_then(|flow| base.read(&posed, flow)),
            posed,
            flow,
            elements: OnceLock::new(),
        })
    }

    pub fn problem(&self) -> &Problem {
        (self.flow.as_ref()).map_or(&self.posed.problem, Flow::problem)
    }

    pub fn elements(&self, model: &Model) -> &Elements {
        (self.elements).get_or_init(|| Elements::new(model, self.problem()))
    }

    /// A variant's far field, changed by `weight` times as much as the base's is.
    pub fn guess(&self, variant: &Guesses, mesher: &Mesher, weight: f64) -> Option<Vec<f64>> {
        let (planes, places) = self.posed.layout.as_ref()?;
        Some(variant.guess(mesher, planes, places, &[(weight, self.heads.as_ref()?)]))
    }
}

/// A problem of `base`, with the values that `model` has in their place.
pub(super) fn variant<'a>(problem: &'a Problem, base: &Model, model: &Model) -> Variant<'a> {
    let (mesh, mut variant) = (problem.mesh(), problem.variant());
    for (before, zone) in base.zones.iter().zip(&model.zones) {
        if before.soil != zone.soil && mesh.region(&zone.name).is_ok() {
            variant = variant.soil(&zone.name, zone.soil.clone());
        }
    }
    for (before, own) in base.boundaries.iter().zip(&model.boundaries) {
        if before.condition != own.condition && mesh.surface(&own.name).is_ok() {
            variant = variant.varying_boundary(&own.name, own.condition.clone());
        }
    }
    for own in model.concrete() {
        if base.added_thickness() != model.added_thickness() && mesh.surface(&own.surface).is_ok() {
            variant = variant.contact(&own.surface, model.added_thickness());
        }
    }
    variant
}

pub(super) fn built(variant: Variant, model: &Model) -> Result<Problem, AnalysisError> {
    Ok((variant.build()).map_err(|error| model.error(Culprit::Section, error))?)
}
