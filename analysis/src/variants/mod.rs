//! Solves many variants of one model, which share a mesh where they can.
//!
//! ```
//! use analysis::Options;
//! use analysis::variants::Variants;
//! use scenarios::ModelFile;
//! use scenarios::dam::Dam;
//! use scenarios::input::Document;
//!
//! let file = ModelFile::from_document(&Document::parse("dam.toml", Dam::STARTER)?, &[])?;
//! let variants = Variants::new(&file.model, &Options::default())?;
//! let looser = file.model.edited(|parts| {
//!     parts.zones.iter_mut().for_each(|zone| zone.soil.ks *= 3.0);
//! })?;
//! let [before, after] = [&file.model, &looser].map(|model| variants.solve(model));
//! assert!((after?.flow.discharge() / before?.flow.discharge() - 3.0).abs() < 1e-5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod extrusion;
mod field;
mod likeness;
mod relatives;
mod shared;
mod soils;
mod solver;

use std::sync::{Arc, Mutex};

use fem3d::Problem;
use scenarios::Model;

pub use field::{Field, Multipliers, Places};
pub(crate) use likeness::in_shape_of;
pub use soils::{Sensitivities, SoilSolver, Trial};

use crate::meshed::MeshedModel;
use crate::pose::Poser;
use crate::{AnalysisError, Options, Solution};
use extrusion::Extrusion;
use relatives::Relatives;
use shared::SharedMesh;
use solver::VariantSolver;

/// The meshes of wraparound lengths further back than this are made again if they are needed.
const MOST_KEPT: usize = 4;

/// A model that has been meshed and solved, from which to solve others like it on any thread.
///
/// A result depends on the base, the variant and the [`Request`], and not on what was solved before.
#[derive(Debug)]
pub struct Variants {
    base: MeshedModel,
    is_on_one_mesh: bool,
    relatives: Option<Relatives>,
    /// One for each wraparound length, with the last to be used first.
    meshes: Mutex<Vec<Arc<SharedMesh>>>,
}

/// How to solve a variant, where that is not in the usual way.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The wraparound's length, in place of the variant's own. The base is solved once with it too,
    /// so it pays to ask for one length many times in a row.
    pub length: Option<f64>,
    /// Whether to solve it with no wraparound too, as gradient reductions need.
    pub baseline: bool,
    /// What to start from in place of the base's flow. It is ignored unless it is on the same mesh.
    pub start: Option<&'a Solution>,
    /// What varies the conductivity within the zones. The section's mesh does not follow it.
    pub field: Option<&'a dyn Field>,
}

impl Variants {
    /// Meshes `base`. A variant of the same shape shares that mesh, unless its soils, levels or
    /// contact layer ask for one that is graded otherwise.
    pub fn new(base: &Model, options: &Options) -> Result<Self, AnalysisError> {
        Ok(Self {
            relatives: Some(Relatives::default()),
            ..Self::alone(base, options)?
        })
    }

    fn alone(base: &Model, options: &Options) -> Result<Self, AnalysisError> {
        let poser = Poser::new(base, options)?;
        poser.own_planes()?;
        Ok(Self {
            base: MeshedModel::of(poser)?,
            is_on_one_mesh: false,
            relatives: None,
            meshes: Mutex::default(),
        })
    }

    /// The same, but every variant of the base's shape shares its mesh. Results then vary smoothly,
    /// and lose accuracy far from the base.
    pub fn on_one_mesh(base: &Model, options: &Options) -> Result<Self, AnalysisError> {
        Ok(Self {
            is_on_one_mesh: true,
            ..Self::alone(base, options)?
        })
    }

    /// Whether `model`, with its own wraparound, can be solved on the base's mesh.
    pub fn shares_mesh(&self, model: &Model) -> bool {
        Extrusion::own(model) == Extrusion::own(&self.base.poser.model)
            && self.shares_section(model)
    }

    fn shares_section(&self, model: &Model) -> bool {
        let base = &self.base.poser.model;
        likeness::has_same_shape(base, model)
            && (self.is_on_one_mesh || likeness::is_graded_alike(base, model))
    }

    /// The problem of `model` with its own wraparound, and with its boundaries as they vary in time.
    pub fn problem(&self, model: &Model) -> Result<Problem, AnalysisError> {
        if !self.shares_mesh(model) {
            return crate::problem(model, &self.base.poser.options);
        }
        let (mesh, base) = (self.shared(Extrusion::own(model))?, &self.base.poser.model);
        shared::built(shared::variant(mesh.problem(), base, model), model)
    }

    /// The steady flow through `model` at time zero, with no baseline and no estimate of its error.
    pub fn solve(&self, model: &Model) -> Result<Solution, AnalysisError> {
        self.solve_with(model, Request::default())
    }

    /// The same, as `request` asks.
    pub fn solve_with(&self, model: &Model, request: Request) -> Result<Solution, AnalysisError> {
        if let Some(relatives) = &self.relatives
            && let Some(nearest) = relatives.nearest(&self.base.poser, model)?
        {
            return nearest.solve_with(model, request);
        }
        let model = &model.steady();
        let solver = VariantSolver::new(self, model, request)?;
        let length = solver.length()?;
        let mut solution = match request.baseline {
            true => {
                let walled = (length > 0.0).then(|| solver.flow(length)).transpose()?;
                Solution::compared(model, length, solver.flow(0.0)?, walled)
            }
            false => Solution::read(model, length, solver.flow(length)?),
        };
        solution.refine = self.base.poser.options.refine;
        Ok(solution)
    }

    fn shared(&self, extrusion: Extrusion) -> Result<Arc<SharedMesh>, AnalysisError> {
        let meshes = || self.meshes.lock().expect("no holder panics");
        let known = (meshes().iter().find(|own| own.extrusion == extrusion)).cloned();
        // The lock is not held meanwhile, since a solve may run other work of its pool.
        let mesh = match known {
            Some(known) => known,
            None => Arc::new(SharedMesh::new(&self.base, extrusion)?),
        };
        let mut meshes = meshes();
        meshes.retain(|other| other.extrusion != extrusion);
        meshes.insert(0, Arc::clone(&mesh));
        meshes.truncate(MOST_KEPT);
        Ok(mesh)
    }
}
