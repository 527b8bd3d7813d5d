//! A model at one resolution, which starts each steady solve from the best guess that it has.

use std::sync::Mutex;

use fem3d::Flow;
use meshing::{Mesher, Projection};
use scenarios::Model;

use crate::guess::{Guesses, Heads};
use crate::pose::Poser;
use crate::{AnalysisError, Options, Solution};

/// With more points than this in the section, a solve on a mesh half as fine saves more than it costs.
const STARTS_COARSER: usize = 1500;
const PLANE_STARTS_COARSER: usize = 8000;

#[derive(Clone, Debug)]
pub(crate) struct MeshedModel {
    pub poser: Poser,
    /// For a section.
    guesses: Option<Guesses>,
    /// The same model on a coarser mesh, as a rule.
    other: Option<Box<(Self, Projection)>>,
}

impl MeshedModel {
    /// Meshes the section and, if it is extruded, solves it as if far from any concrete.
    pub fn new(model: &Model, options: &Options) -> Result<Self, AnalysisError> {
        Self::of(Poser::new(model, options)?)
    }

    pub fn of(poser: Poser) -> Result<Self, AnalysisError> {
        let (model, planes) = (&poser.model, poser.own_planes()?);
        let points = poser.mesher().map_or(0, |own| own.points().len());
        let is_large = match model.is_plane() {
            true => points > PLANE_STARTS_COARSER,
            false => points > STARTS_COARSER && (planes.z.len() > 3 || model.wraparound.is_some()),
        };
        let coarser = is_large.then(|| {
            let mut coarser = Self::new(model, &poser.options.finer(0.5)).ok()?;
            (!model.is_plane() || coarser.solution().is_ok()).then_some(coarser)
        });
        Self::starting_from(poser, coarser.flatten())
    }

    /// With its guesses from the same model on an `other` mesh.
    pub fn starting_from(poser: Poser, other: Option<Self>) -> Result<Self, AnalysisError> {
        let other = other.and_then(|other| {
            let projection = Projection::new(other.poser.mesher()?, poser.mesher()?).ok()?;
            Some(Box::new((other, projection)))
        });
        let mut meshed = Self {
            poser,
            guesses: None,
            other,
        };
        let Some(mesher) = meshed.poser.extruder() else {
            return Ok(meshed);
        };
        // Without its concrete, or what lies along only a part of it, a section may have no flow.
        meshed.guesses = match meshed.plane_flow(mesher) {
            Err(error @ AnalysisError::Cancelled(_)) => return Err(error),
            flow => flow
                .ok()
                .map(|flow| Guesses::new(&meshed.poser.model, &flow)),
        };
        Ok(meshed)
    }

    fn plane_flow(&self, mesher: &Mesher) -> Result<Flow, AnalysisError> {
        let problem = self.poser.pose(&mesher.plane()?)?;
        let guess = self.other.as_deref().and_then(|(other, projection)| {
            Some(projection.apply(&other.guesses.as_ref()?.far_field))
        });
        Ok(match guess {
            Some(guess) => problem.solve_steady_from(&guess.repeat(2))?,
            None => problem.solve_steady()?,
        })
    }

    /// The model with its own wraparound and without it. Later solves start from both.
    pub fn solution(&mut self) -> Result<Solution, AnalysisError> {
        let (length, model) = (self.poser.own_planes()?.length, &self.poser.model);
        let found = Mutex::new(Vec::new());
        let mut solution = Solution::solved(model, length, |length| {
            let (flow, heads) = self.solve_and_read(length)?;
            found.lock().expect("no holder panics").extend(heads);
            Ok::<_, AnalysisError>(flow)
        })?;
        if model.is_plane() {
            self.guesses = Some(Guesses::new(model, &solution.flow));
        }
        if let Some(guesses) = &mut self.guesses {
            let found = found.into_inner().expect("no holder panics");
            found.into_iter().for_each(|heads| guesses.remember(heads));
        }
        solution.refine = self.poser.options.refine;
        Ok(solution)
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
        if let Some(mesher) = self.poser.mesher().filter(|_| self.poser.model.is_plane()) {
            return Ok((self.plane_flow(mesher)?, None));
        }
        let Some((guesses, mesher)) = self.guesses.as_ref().zip(self.poser.extruder()) else {
            return Ok((self.poser.problem(&planes)?.solve_steady()?, None));
        };
        let mut sources = guesses.nearest(planes.length);
        let coarse = (self.other.as_deref())
            .filter(|_| sources.is_empty() && planes.z.len() > 3)
            .and_then(|(other, projection)| {
                let known = other.guesses.as_ref()?.known(planes.length).cloned();
                let heads = known.or_else(|| other.solve_and_read(length).ok()?.1)?;
                Some(heads.projected(projection))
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
