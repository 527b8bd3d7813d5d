//! The one result of a solve.

use std::sync::{Arc, OnceLock};

use fem3d::Flow;
use scenarios::Model;

use crate::Reading;
use crate::accuracy::{Errors, Reached};
use crate::checks::Safety;
use crate::contact::Contact;
use crate::state::State;

/// A steady flow, or one moment of a transient run, with what is read from it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// What was solved.
    pub model: Model,
    /// The wraparound's length, which need not be the model's own; 0 for none.
    pub length: f64,
    /// The whole field.
    pub flow: Flow,
    /// The flow with no wraparound, if the model has a spillway wall.
    pub baseline: Option<Flow>,
    /// One for each of the model's probes.
    pub probes: Vec<Reading>,
    /// In a transient run, the figures at the start and at each output time up to this one.
    pub history: Vec<Arc<State>>,
    /// The mesh's estimated errors, if they were asked for and could be found.
    pub error: Option<Errors>,
    /// How near it came to a tolerance, if one was given.
    pub tolerance: Option<Reached>,
    /// The refinement that [`solve`](crate::solve) ended with.
    pub refine: f64,
    contact: OnceLock<Option<Contact>>,
    safety: OnceLock<Safety>,
}

impl Solution {
    /// Reads a flow through `model` with no wraparound.
    pub fn unwalled(model: &Model, flow: Flow) -> Self {
        let mut solution = Self::read(model, 0.0, flow);
        if model.wraparound.is_some() {
            solution.baseline = Some(solution.flow.clone());
            solution.compare(&solution.probes.clone());
        }
        solution
    }

    /// Reads a flow through the same model with a wraparound of `length`, with this as its baseline.
    pub fn with_wall(&self, length: f64, flow: Flow) -> Self {
        let mut solution = Self::read(&self.model, length, flow);
        solution.baseline = Some(self.flow.clone());
        solution.compare(&self.probes);
        solution
    }

    /// Reads the flows that `solve` gives, side by side, with a wraparound of `length` and with none.
    pub(crate) fn solved<E: Send>(
        model: &Model,
        length: f64,
        solve: impl Fn(f64) -> Result<Flow, E> + Sync,
    ) -> Result<Self, E> {
        let (walled, unwalled) =
            rayon::join(|| (length > 0.0).then(|| solve(length)), || solve(0.0));
        Ok(Self::compared(
            model,
            length,
            unwalled?,
            walled.transpose()?,
        ))
    }

    pub(crate) fn compared(
        model: &Model,
        length: f64,
        unwalled: Flow,
        walled: Option<Flow>,
    ) -> Self {
        let baseline = Self::unwalled(model, unwalled);
        match walled {
            Some(flow) => baseline.with_wall(length, flow),
            None => baseline,
        }
    }

    pub(crate) fn read(model: &Model, length: f64, flow: Flow) -> Self {
        let probes = model
            .probes
            .iter()
            .map(|probe| Reading::new(model, probe, &flow));
        Self {
            model: model.clone(),
            length,
            probes: probes.collect(),
            flow,
            baseline: None,
            history: Vec::new(),
            error: None,
            tolerance: None,
            refine: 1.0,
            contact: OnceLock::new(),
            safety: OnceLock::new(),
        }
    }

    pub(crate) fn compare(&mut self, baseline: &[Reading]) {
        for (reading, before) in self.probes.iter_mut().zip(baseline) {
            reading.baseline_gradient = before.gradient.ok();
        }
    }

    /// The flow along the concrete, if there is any.
    pub fn contact(&self) -> Option<&Contact> {
        let read = || Contact::read(&self.model, &self.flow);
        self.contact.get_or_init(read).as_ref()
    }

    /// Heave, and the checks that the model asks for.
    pub fn safety(&self) -> &Safety {
        self.safety.get_or_init(|| Safety::read(self))
    }

    /// The least gradient reduction among the wet probes on the spillway wall.
    pub fn gradient_reduction(&self) -> Option<f64> {
        let readings = self.model.probes.iter().zip(&self.probes);
        let on_wall = readings.filter(|(probe, _)| self.model.is_wall_probe(probe));
        let reductions = on_wall.filter_map(|(_, reading)| reading.reduction().ok());
        reductions.min_by(f64::total_cmp)
    }
}
