//! A model at one resolution, which starts each steady solve from the best guess that it has.

use std::sync::Mutex;

use fem3d::{Flow, Problem};
use meshing::{Mesher, Planes, Projection};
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
    /// A guess at the head at each point of the section.
    start: Option<Vec<f64>>,
    /// For a section.
    guesses: Option<Guesses>,
    /// For an extruded one: its flow as if far from any concrete.
    pub far_field: Option<Flow>,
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
        let start = other.as_deref().and_then(|(other, projection)| {
            Some(projection.apply(&other.guesses.as_ref()?.far_field))
        });
        Ok(Self {
            other,
            ..Self::guessed(poser, start)?
        })
    }

    /// With a guess at the head at each point of its section.
    pub fn guessed(poser: Poser, start: Option<Vec<f64>>) -> Result<Self, AnalysisError> {
        let mut meshed = Self {
            poser,
            start,
            guesses: None,
            far_field: None,
            other: None,
        };
        if let Some(mesher) = meshed.poser.extruder() {
            // Without its concrete, or what lies along only a part of it, a section may have no flow.
            let flow = meshed.pose_plane(mesher).and_then(|posed| posed.solve());
            meshed.far_field = unless_failed(flow)?;
            let far_field = meshed.far_field.as_ref();
            meshed.guesses = far_field.map(|flow| Guesses::new(&meshed.poser.model, flow));
        }
        Ok(meshed)
    }

    fn pose_plane(&self, mesher: &Mesher) -> Result<Posed, AnalysisError> {
        let guess = self.start.as_ref().map(|heads| heads.repeat(2));
        Ok(Posed::new(self.poser.pose(&mesher.plane()?)?, guess))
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
        let posed = self.pose(self.poser.planes(length)?, None)?;
        let flow = posed.solve()?;
        let heads = self.read(&posed, &flow);
        Ok((flow, heads))
    }

    /// The problem on these `planes`. Its guess is from the weighted heads that a like model has
    /// `lent`, or else from this one's earlier solves.
    pub fn pose(&self, planes: Planes, lent: Option<(f64, Heads)>) -> Result<Posed, AnalysisError> {
        if let Some(mesher) = self.poser.mesher().filter(|_| self.poser.model.is_plane()) {
            return self.pose_plane(mesher);
        }
        let problem = self.poser.problem(&planes)?;
        let Some((guesses, mesher)) = self.guesses.as_ref().zip(self.poser.extruder()) else {
            return Ok(Posed::new(problem, None));
        };
        let mut sources = guesses.nearest(planes.length);
        let borrowed = lent.or_else(|| {
            let is_needed = sources.is_empty() && planes.z.len() > 3;
            let (other, projection) = self.other.as_deref().filter(|_| is_needed)?;
            let known = other.guesses.as_ref()?.known(planes.length).cloned();
            let heads = known.or_else(|| other.solve_and_read(planes.length).ok()?.1)?;
            Some((1.0, heads.projected(projection)))
        });
        if let Some((weight, heads)) = &borrowed {
            sources = vec![(*weight, heads)];
        }
        let places = mesher.places(&planes, problem.mesh());
        Ok(Posed {
            problem,
            guess: Some(guesses.guess(mesher, &planes, &places, &sources)),
            layout: Some((planes, places)),
        })
    }

    /// What a problem's `flow` says of others, if the section is extruded.
    pub fn read(&self, posed: &Posed, flow: &Flow) -> Option<Heads> {
        let (planes, places) = posed.layout.as_ref()?;
        Some(self.guesses.as_ref()?.read(planes.clone(), places, flow))
    }
}

/// `None` for a failure that other work can go on without. Cancelling is none.
pub(crate) fn unless_failed<T>(
    outcome: Result<T, AnalysisError>,
) -> Result<Option<T>, AnalysisError> {
    match outcome {
        Err(error @ AnalysisError::Cancelled(_)) => Err(error),
        outcome => Ok(outcome.ok()),
    }
}

/// A problem, and a guess at its heads.
#[derive(Debug)]
pub(crate) struct Posed {
    pub problem: Problem,
    pub guess: Option<Vec<f64>>,
    /// Its planes, and the plane and the point of each node.
    pub layout: Option<(Planes, Vec<[u32; 2]>)>,
}

impl Posed {
    pub fn new(problem: Problem, guess: Option<Vec<f64>>) -> Self {
        Self {
            problem,
            guess,
            layout: None,
        }
    }

    pub fn solve(&self) -> Result<Flow, AnalysisError> {
        Ok(match &self.guess {
            Some(guess) => self.problem.solve_steady_from(guess)?,
            None => self.problem.solve_steady()?,
        })
    }
}
