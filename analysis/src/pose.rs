//! The one way from a model to the solver.

use fem3d::{Mesh, Problem, ProblemError};
use meshing::{Culprit, Mesher, Planes};
use scenarios::Model;
use scenarios::input::{InputError, rounded};
use scenarios::model::Geometry;

use crate::{AnalysisError, MOST_TETRAHEDRA, Options, check_refine};

/// The model's own problem, meshed but not solved.
pub fn problem(model: &Model, options: &Options) -> Result<Problem, AnalysisError> {
    let poser = Poser::new(model, options)?;
    poser.problem(&poser.own_planes()?)
}

/// A mesh from a file, with its edges halved until they are divided by `refine`.
fn halved(model: &Model, mesh: &Mesh, refine: f64) -> Result<Mesh, AnalysisError> {
    let halvings = refine.log2();
    if halvings < 0.0 || halvings.fract() != 0.0 {
        let problem = format!(
            "`refine` is {refine}, but a mesh file can be refined only by halving its edges; use 2, 4 or 8"
        );
        return Err(model.error(Culprit::Section, problem).into());
    }
    let axes = if mesh.is_plane() { 2 } else { 3 };
    match mesh.tetrahedra().len() << (axes * halvings as u32) {
        tetrahedra if halvings > 0.0 && tetrahedra > MOST_TETRAHEDRA => {
            Err(AnalysisError::TooLarge { tetrahedra })
        }
        _ => Ok((0..halvings as u32).try_fold(mesh.clone(), |mesh, _| mesh.halved())?),
    }
}

/// A model with its section meshed, from which to pose it with any wraparound.
#[derive(Clone, Debug)]
pub(crate) struct Poser {
    pub model: Model,
    pub options: Options,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Drawn(Box<Mesher>),
    Given(Mesh),
}

impl Poser {
    pub fn new(model: &Model, options: &Options) -> Result<Self, AnalysisError> {
        check_refine(options.refine)?;
        Self::at_any_refine(model, options)
    }

    pub fn at_any_refine(model: &Model, options: &Options) -> Result<Self, AnalysisError> {
        let source = match (&model.geometry, model.drawing()) {
            (Geometry::Mesh { mesh, .. }, _) => Source::Given(halved(model, mesh, options.refine)?),
            (_, Some(drawing)) => {
                let mesher = Mesher::new(drawing, options.refine);
                Source::Drawn(Box::new(
                    mesher.map_err(|error| model.error(error.culprit, error))?,
                ))
            }
            (_, None) => unreachable!("a section has a drawing"),
        };
        Ok(Self {
            model: model.clone(),
            options: options.clone(),
            source,
        })
    }

    /// The planes for the model's own wraparound.
    pub fn own_planes(&self) -> Result<Planes, AnalysisError> {
        self.planes(self.model.wraparound.map_or(0.0, |wall| wall.length))
    }

    /// The mesher, unless the mesh is from a file.
    pub fn mesher(&self) -> Option<&Mesher> {
        match &self.source {
            Source::Drawn(mesher) => Some(mesher),
            Source::Given(_) => None,
        }
    }

    /// The mesher, if the section is extruded.
    pub fn extruder(&self) -> Option<&Mesher> {
        self.mesher().filter(|_| !self.model.is_plane())
    }

    /// The planes for a wraparound of `length`; none unless the section is extruded.
    pub fn planes(&self, length: f64) -> Result<Planes, AnalysisError> {
        let Some((mesher, dam_length)) = self.extruder().zip(self.model.length()) else {
            return Ok(Planes::default());
        };
        if !(0.0..dam_length).contains(&length) {
            return Err(AnalysisError::Length { length, dam_length });
        }
        let planes = mesher.planes(length);
        match mesher.tetrahedra(&planes) {
            ..=MOST_TETRAHEDRA => Ok(planes),
            tetrahedra => Err(AnalysisError::TooLarge { tetrahedra }),
        }
    }

    pub fn problem(&self, planes: &Planes) -> Result<Problem, AnalysisError> {
        match &self.source {
            Source::Drawn(mesher) => self.pose(&mesher.extrude(planes)?),
            Source::Given(mesh) => self.pose(mesh),
        }
    }

    /// Gives the model's soils, boundaries and contact layer to those parts of it that `mesh` has.
    pub fn pose(&self, mesh: &Mesh) -> Result<Problem, AnalysisError> {
        let model = &self.model;
        let has_region = |name: &str| mesh.regions().iter().any(|own| own.name == name);
        let has_surface = |name: &str| mesh.surfaces().iter().any(|own| own.name == name);
        let mut builder = Problem::builder(mesh);
        for zone in model.zones.iter().filter(|zone| has_region(&zone.name)) {
            builder = builder.soil(&zone.name, zone.soil.clone());
        }
        for boundary in model.boundaries.iter().filter(|own| has_surface(&own.name)) {
            builder = builder.varying_boundary(&boundary.name, boundary.condition.clone());
        }
        for concrete in model
            .concrete()
            .into_iter()
            .filter(|own| has_surface(&own.surface))
        {
            builder = builder.contact(concrete.surface, model.added_thickness());
        }
        let problem = builder.build().map_err(|error| self.explain(error))?;
        Ok(problem.watched(self.options.progress.clone()))
    }

    fn explain(&self, error: ProblemError) -> InputError {
        let model = &self.model;
        let (ProblemError::Disconnected { near }, Source::Drawn(_)) = (&error, &self.source) else {
            return model.error(Culprit::Section, error);
        };
        let [x, y, z] = near.map(rounded);
        match model.is_plane() {
            true => model.error(Culprit::Cutoff(0), format!(
                "the cutoffs seal off part of the section near ({x}, {y}); leave a gap, or draw the wall as a zone with a low ks"
            )),
            false => model.error(Culprit::Section, format!(
                "the soil near ({x}, {y}, {z}) is not joined to the rest; make the zones meet, and leave a gap in any cutoff or structure that seals it off"
            )),
        }
    }
}
