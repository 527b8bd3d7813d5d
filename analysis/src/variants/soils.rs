//! One file on one mesh with other soils, for an optimiser.

use fem3d::{Flow, Linearisation};
use rayon::prelude::*;
use scenarios::input::Setting;
use scenarios::{Model, ModelFile};

use super::likeness::{in_shape_of, is_graded_alike};
use super::{Extrusion, Request, Variants, shared};
use crate::{AnalysisError, Options, Solution};

/// The relative step of a derivative from the linearised flow, and of one from a second solve.
const NUDGE: f64 = 1e-6;
const STRIDE: f64 = 1e-2;
/// A dam's ground reaches four leakage lengths beyond each toe, and about half of that will do.
const MOST_WIDENING: f64 = 1.5;

/// Solves a file's steady flow with new soils, always on the mesh of its own, so that results vary
/// smoothly.
///
/// ```
/// use analysis::{Options, variants::SoilSolver};
/// use scenarios::{ModelFile, dam::Dam, input::Document};
///
/// let file = ModelFile::from_document(&Document::parse("dam.toml", Dam::STARTER)?, &[])?;
/// let solver = SoilSolver::new(file, &Options::refined(0.5))?;
/// let trial = solver.solve(&["dam.soil.ks = 2e-6".parse()?])?;
/// let slopes = solver.sensitivities(&trial, &["dam.soil.ks"])?;
/// let (_, by_path) = slopes.iter().find(|(name, _)| name == "discharge").unwrap();
/// assert!(by_path[0] > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SoilSolver {
    file: ModelFile,
    variants: Variants,
}

/// One solve of a [`SoilSolver`].
#[derive(Clone, Debug)]
pub struct Trial {
    /// The file, with the new soils.
    pub file: ModelFile,
    /// Its flow, with no estimate of the error.
    pub solution: Solution,
    /// Whether the soils are so near the file's own that the mesh keeps its accuracy.
    pub suits_mesh: bool,
}

/// Each quantity's name, and its derivative by each path in SI units.
pub type Sensitivities = Vec<(String, Vec<f64>)>;

impl SoilSolver {
    /// Meshes the file's model, and solves it as it stands.
    pub fn new(file: ModelFile, options: &Options) -> Result<Self, AnalysisError> {
        if file.model.transient.is_some() {
            let problem = "a solver is for steady flow; take out [transient], or solve the file";
            return Err(file.document().place().error(problem).into());
        }
        let variants = Variants::on_one_mesh(&file.model, options)?;
        variants.shared(Extrusion::own(&file.model))?;
        Ok(Self { file, variants })
    }

    /// The flow with `settings` in place of the file's soils, or of its contact layer.
    pub fn solve(&self, settings: &[Setting]) -> Result<Trial, AnalysisError> {
        let (file, model) = self.changed(&self.file, settings)?;
        Ok(Trial {
            suits_mesh: is_graded_alike(&self.file.model, &model),
            solution: self.solution(&model, None)?,
            file,
        })
    }

    /// The derivatives of each of [`Solution::quantities`] that has a value. A path costs one linear solve.
    pub fn sensitivities(
        &self,
        trial: &Trial,
        paths: &[impl AsRef<str> + Sync],
    ) -> Result<Sensitivities, AnalysisError> {
        let (flow, baseline) = (&trial.solution.flow, trial.solution.baseline.as_ref());
        let linearise = || [Some(flow), baseline].map(|own| own?.linearise().ok());
        let here = trial.solution.quantities();
        let share = paths.len().div_ceil(rayon::current_num_threads());
        let moved = paths.par_iter().with_min_len(share);
        let moved = moved.map_init(linearise, |linear, path| {
            let (step, solution) = self.moved(trial, path.as_ref(), linear)?;
            Ok((step, solution.quantities()))
        });
        let moved: Vec<_> = moved.collect::<Result<_, AnalysisError>>()?;
        let slopes = |(index, (name, value)): (usize, (String, Option<f64>))| {
            let value = value?;
            let slope = |(step, there): &(f64, Vec<(String, Option<f64>)>)| {
                (there[index].1).map_or(f64::NAN, |there| (there - value) / step)
            };
            Some((name, moved.iter().map(slope).collect()))
        };
        Ok(here.into_iter().enumerate().filter_map(slopes).collect())
    }

    /// A small step in the value at `path`, and the flow after it.
    fn moved(
        &self,
        trial: &Trial,
        path: &str,
        linear: &mut [Option<Linearisation>; 2],
    ) -> Result<(f64, Solution), AnalysisError> {
        (self.variants.base.poser.options.progress).report("Derivatives", 0, None)?;
        self.refuse_unless_soil(path)?;
        let value = trial.file.number(path)?;
        let stepped = |share: f64| {
            let step = share * if value == 0.0 { 1.0 } else { value };
            let moved = |step| {
                let (_, model) =
                    self.changed(&trial.file, &[Setting::number(path, value + step)])?;
                Ok::<_, AnalysisError>((step, model))
            };
            moved(step).or_else(|_| moved(-step))
        };
        let (step, model) = stepped(NUDGE)?;
        if let Some(solution) = self.nearby(&trial.solution, &model, linear) {
            return Ok((step, solution));
        }
        let (step, model) = stepped(STRIDE)?;
        Ok((step, self.solution(&model, Some(&trial.solution))?))
    }

    /// `None` if a flow cannot be linearised, or if the step changes how it is discretised.
    fn nearby(
        &self,
        start: &Solution,
        model: &Model,
        [own, baseline]: &mut [Option<Linearisation>; 2],
    ) -> Option<Solution> {
        let nearby = |linear: &mut Option<Linearisation>, flow: &Flow| {
            let problem = shared::variant(flow.problem(), &start.model, model).build();
            linear.as_mut()?.nearby(&problem.ok()?).ok()
        };
        let flow = nearby(own, &start.flow)?;
        Some(
            match start.baseline.as_ref().filter(|_| start.length > 0.0) {
                Some(before) => {
                    Solution::compared(model, start.length, nearby(baseline, before)?, Some(flow))
                }
                None => Solution::unwalled(model, flow),
            },
        )
    }

    fn solution(&self, model: &Model, start: Option<&Solution>) -> Result<Solution, AnalysisError> {
        let request = Request {
            baseline: true,
            start,
            ..Request::default()
        };
        self.variants.solve_with(model, request)
    }

    /// `file` with `settings`, and its model in the shape of the mesh.
    fn changed(
        &self,
        file: &ModelFile,
        settings: &[Setting],
    ) -> Result<(ModelFile, Model), AnalysisError> {
        let file = file.with(settings)?;
        (settings.iter()).try_for_each(|own| self.refuse_unless_soil(own.path()))?;
        let model = in_shape_of(&self.file.model, file.model.clone())?;
        if width(&file.model) > MOST_WIDENING * width(&model) && file.dam().is_some() {
            let reach = ((width(&file.model) - width(&model)) / 2.0).ceil();
            let problem = format!(
                "with these soils water flows through {reach} m more ground on each side than the \
                 mesh has; make the solver with them, or with a longer foundation.extent"
            );
            return Err(file.document().place().error(problem).into());
        }
        if !self.variants.shares_mesh(&model) {
            let problem = "these soils need another mesh; make a solver with them";
            return Err(file.document().place().error(problem).into());
        }
        Ok((file, model))
    }

    /// The mesh is graded for the file's levels and sizes, and misreads gradients at others.
    fn refuse_unless_soil(&self, path: &str) -> Result<(), AnalysisError> {
        let lower = path.to_ascii_lowercase();
        match Vec::from_iter(lower.split('.'))[..] {
            ["contact", "factor" | "thickness"] | [_, .., "soil"] | [_, .., "soil", _] => Ok(()),
            ["foundation", "cutoff_soil", ..] => Ok(()),
            _ => Err((self.file.document().place()).error(format!(
                "{path} is not of a soil or the contact layer, so it needs another mesh; \
                 make a solver with it, or solve the file"
            )))?,
        }
    }
}

fn width(model: &Model) -> f64 {
    let corners = model.zones.iter().flat_map(|zone| &zone.outline);
    let [left, right] = meshing::extent(corners.map(|&[x, _]| x));
    right - left
}
