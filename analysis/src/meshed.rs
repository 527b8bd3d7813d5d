//! A model at one resolution, which starts each steady solve from the best guess that it has.

use fem3d::Flow;
use meshing::{Mesher, Projection};
use scenarios::Model;

use crate::guess::{Guesses, Heads};
use crate::pose::Poser;
use crate::{AnalysisError, Options};

/// With more points than this in the section, a solve on a mesh half as fine saves more than it costs.
const STARTS_COARSER: usize = 1500;

#[derive(Clone, Debug)]
pub(crate) struct MeshedModel {
    pub poser: Poser,
    /// For an extruded section.
    guesses: Option<Guesses>,
    coarser: Option<Box<(Self, Projection)>>,
}

impl MeshedModel {
    /// Meshes the section and, if it is extruded, solves it as if far from any concrete.
    pub fn new(model: &Model, options: &Options) -> Result<Self, AnalysisError> {
        let poser = Poser::new(model, options)?;
        let planes = poser.own_planes()?;
        let mut meshed = Self {
            poser,
            guesses: None,
            coarser: None,
        };
        let Some(mesher) = meshed.poser.extruder() else {
            return Ok(meshed);
        };
        if mesher.points().len() > STARTS_COARSER
            && (planes.z.len() > 3 || model.wraparound.is_some())
        {
            meshed.coarser = Self::new(model, &options.finer(0.5))
                .ok()
                .and_then(|coarser| {
                    let projection = Projection::new(coarser.poser.extruder()?, mesher).ok()?;
                    Some(Box::new((coarser, projection)))
                });
        }
        // Without its concrete, or what lies along only a part of it, a section may have no flow.
        meshed.guesses = match meshed.far_field(mesher) {
            Err(error @ AnalysisError::Cancelled(_)) => return Err(error),
            far_field => far_field.ok().map(|heads| Guesses::new(model, heads)),
        };
        Ok(meshed)
    }

    fn far_field(&self, mesher: &Mesher) -> Result<Vec<f64>, AnalysisError> {
        let problem = self.poser.pose(&mesher.plane()?)?;
        let guess = self.coarser.as_deref().and_then(|(coarser, projection)| {
            Some(projection.apply(&coarser.guesses.as_ref()?.far_field))
        });
        let flow = match guess {
            Some(guess) => problem.solve_steady_from(&guess.repeat(2))?,
            None => problem.solve_steady()?,
        };
        Ok(flow.heads()[..mesher.points().len()].to_vec())
    }

    /// The steady flow with a wraparound of `length`.
    pub fn solve(&self, length: f64) -> Result<Flow, AnalysisError> {
        Ok(self.solve_and_read(length)?.0)
    }

    /// The same, and later solves start from it.
    pub fn solve_and_remember(&mut self, length: f64) -> Result<Flow, AnalysisError> {
        let (flow, heads) = self.solve_and_read(length)?;
        if let Some((guesses, heads)) = self.guesses.as_mut().zip(heads) {
            guesses.remember(heads);
        }
        Ok(flow)
    }

    fn solve_and_read(&self, length: f64) -> Result<(Flow, Option<Heads>), AnalysisError> {
        let planes = self.poser.planes(length)?;
        let Some((guesses, mesher)) = self.guesses.as_ref().zip(self.poser.extruder()) else {
            return Ok((self.poser.problem(&planes)?.solve_steady()?, None));
        };
        let mut sources = guesses.nearest(planes.length);
        let coarse = (self.coarser.as_deref())
            .filter(|_| sources.is_empty() && planes.z.len() > 3)
            .and_then(|(coarser, projection)| {
                Some(
                    coarser
                        .solve_and_read(length)
                        .ok()?
                        .1?
                        .projected(projection),
                )
            });
        sources.extend(coarse.iter().map(|heads| (1.0, heads)));
        let problem = self.poser.problem(&planes)?;
        let places = mesher.places(&planes, problem.mesh());
        let guess = guesses.guess(mesher, &planes, &places, &sources);
        let flow = problem.solve_steady_from(&guess)?;
        let heads = guesses.read(planes, &places, &flow);
        Ok((flow, Some(heads)))
    }
}
