//! Solves one variant, from the best guess that its base gives.
//!
//! In 3D that is the variant's own section, which is cheap to solve, changed as the concrete
//! changes the base's.

use fem3d::{Flow, Problem};
use meshing::{Projection, extent};
use scenarios::Model;

use super::field::Elements;
use super::shared::{built, variant};
use super::{Extrusion, Field, Request, Variants, likeness};
use crate::AnalysisError;
use crate::guess::{Guesses, Heads};
use crate::meshed::{MeshedModel, Posed, unless_failed};
use crate::pose::Poser;

pub(super) struct VariantSolver<'a> {
    variants: &'a Variants,
    model: &'a Model,
    request: Request<'a>,
    section: Section,
}

enum Section {
    /// The base's mesh, with the variant's far field if it is extruded.
    Shared(Option<Guesses>),
    /// A mesh of its own, and the way to it from the base's if their flows are alike.
    Own(Box<MeshedModel>, Option<Projection>),
}

impl<'a> VariantSolver<'a> {
    pub fn new(
        variants: &'a Variants,
        model: &'a Model,
        request: Request<'a>,
    ) -> Result<Self, AnalysisError> {
        let is_shared = match request.length {
            Some(_) => variants.shares_section(model),
            None => variants.shares_mesh(model),
        };
        let section = match is_shared {
            true => Section::shared(&variants.base, model)?,
            false => Section::own(variants, model)?,
        };
        Ok(Self {
            variants,
            model,
            request,
            section,
        })
    }

    /// The wraparound's length; 0 if it has no width.
    pub fn length(&self) -> Result<f64, AnalysisError> {
        let meshed = match &self.section {
            Section::Shared(_) => &self.variants.base,
            Section::Own(meshed, _) => meshed,
        };
        let length = (self.request.length).unwrap_or(Extrusion::own(self.model).length);
        Ok(meshed.poser.planes(length)?.length)
    }

    pub fn flow(&self, length: f64) -> Result<Flow, AnalysisError> {
        let extrusion = Extrusion {
            length,
            widest_layer: self.request.field.map(Field::widest_layer),
        };
        let mut posed = match &self.section {
            Section::Shared(far_field) => self.on_shared_mesh(extrusion, far_field.as_ref())?,
            Section::Own(meshed, projection) => {
                self.on_own_mesh(extrusion, meshed, projection.as_ref())?
            }
        };
        if let Some(start) = self.given_start(&posed.problem) {
            posed.guess = Some(start.heads().to_vec());
        }
        match posed.solve() {
            Err(AnalysisError::Solve(_)) if posed.guess.is_some() => {
                Ok(posed.problem.solve_steady()?)
            }
            outcome => outcome,
        }
    }

    fn given_start(&self, problem: &Problem) -> Option<&Flow> {
        let start = self.request.start?;
        let mut flows = std::iter::once(&start.flow).chain(&start.baseline);
        flows.find(|flow| flow.mesh().nodes() == problem.mesh().nodes())
    }

    fn on_shared_mesh(
        &self,
        extrusion: Extrusion,
        far_field: Option<&Guesses>,
    ) -> Result<Posed, AnalysisError> {
        let (model, base) = (self.model, &self.variants.base.poser);
        let shared = self.variants.shared(extrusion)?;
        let mut changes = variant(shared.problem(), &base.model, model);
        if let Some(field) = self.request.field {
            changes = shared.elements(model).vary(changes, model, field);
        }
        let guess = (far_field.zip(base.extruder()))
            .and_then(|(far_field, mesher)| shared.guess(far_field, mesher, self.weight()))
            .or_else(|| Some(shared.flow.as_ref()?.heads().to_vec()));
        Ok(Posed::new(built(changes, model)?, guess))
    }

    fn on_own_mesh(
        &self,
        extrusion: Extrusion,
        meshed: &MeshedModel,
        projection: Option<&Projection>,
    ) -> Result<Posed, AnalysisError> {
        let (model, planes) = (self.model, extrusion.planes(&meshed.poser)?);
        let lent = match projection.filter(|_| planes.z.len() > 3) {
            Some(projection) => {
                (self.nearest(extrusion)?).map(|heads| (self.weight(), heads.projected(projection)))
            }
            None => None,
        };
        let mut posed = meshed.pose(planes, lent)?;
        if let Some(field) = self.request.field {
            let elements = Elements::new(model, &posed.problem);
            posed.problem = built(elements.vary(posed.problem.variant(), model, field), model)?;
        }
        Ok(posed)
    }

    /// What the concrete changes in the base's flow. A length that only this variant has is not
    /// worth a solve of the base.
    fn nearest(&self, mut extrusion: Extrusion) -> Result<Option<Heads>, AnalysisError> {
        if extrusion.length > 0.0 && self.request.length.is_none() {
            extrusion.length = Extrusion::own(&self.variants.base.poser.model).length;
            if extrusion.length == 0.0 {
                return Ok(None);
            }
        }
        let shared = unless_failed(self.variants.shared(extrusion))?;
        Ok(shared.and_then(|mesh| mesh.heads.clone()))
    }

    /// What the concrete changes is in proportion to the net head.
    fn weight(&self) -> f64 {
        let ratio = self.model.net_head(0.0) / self.variants.base.poser.model.net_head(0.0);
        if ratio.is_finite() { ratio } else { 1.0 }
    }
}

impl Section {
    fn shared(base: &MeshedModel, model: &Model) -> Result<Self, AnalysisError> {
        let Some(start) = &base.far_field else {
            return Ok(Self::Shared(None));
        };
        let problem = built(variant(start.problem(), &base.poser.model, model), model)?;
        let flow = unless_failed(problem.solve_steady_from(start.heads()).map_err(Into::into))?;
        Ok(Self::Shared(flow.map(|flow| Guesses::new(model, &flow))))
    }

    fn own(variants: &Variants, model: &Model) -> Result<Self, AnalysisError> {
        let base = &variants.base;
        let poser = Poser::new(model, &base.poser.options)?;
        let projection = (base.poser.mesher().zip(poser.mesher()))
            .filter(|_| likeness::has_same_wall(&base.poser.model, model))
            .and_then(|(from, to)| Projection::new(from, to).ok());
        let flow = match model.is_plane() && projection.is_some() {
            true => variants.shared(Extrusion::own(model))?.flow.clone(),
            false => base.far_field.clone(),
        };
        let (Some(projection), Some(flow)) = (projection, flow) else {
            return Ok(Self::Own(Box::new(MeshedModel::of(poser)?), None));
        };
        // Points that the base lacks get 0 from the projection, and so start wet.
        let [_, highest] = extent(flow.heads().iter().copied());
        let below: Vec<f64> = flow.heads().iter().map(|head| head - highest).collect();
        let start = projection
            .apply(&below)
            .into_iter()
            .map(|head| head + highest);
        let meshed = MeshedModel::guessed(poser, Some(start.collect()))?;
        Ok(Self::Own(Box::new(meshed), Some(projection)))
    }
}
