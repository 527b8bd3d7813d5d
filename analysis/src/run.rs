//! Solves a model as it is described: once if it is steady, or else at each output time.

use std::sync::Arc;

use fem3d::{Start, Transient};
use progress::Progress;
use scenarios::Model;

use crate::meshed::MeshedModel;
use crate::pose::Poser;
use crate::state::State;
use crate::{AnalysisError, Options, Solution};

/// The steady flow, or the end of a transient run with its history.
pub fn solve(model: &Model, options: &Options) -> Result<Solution, AnalysisError> {
    solve_visiting(model, options, |_| Ok(()))
}

/// The same, with a call to `visit` at the start of a transient run and at each output time, since
/// their whole fields are not kept.
pub fn solve_visiting<E: From<AnalysisError>>(
    model: &Model,
    options: &Options,
    mut visit: impl FnMut(&Solution) -> Result<(), E>,
) -> Result<Solution, E> {
    let Some(transient) = &model.transient else {
        return Ok(steady(model, options)?);
    };
    let mut march = March::start(model, options, &transient.start)?;
    let mut solution = march.advance_to(0.0, Vec::new())?;
    visit(&solution)?;
    for &time in &transient.times {
        solution = march.advance_to(time, solution.history)?;
        visit(&solution)?;
    }
    Ok(solution)
}

fn steady(model: &Model, options: &Options) -> Result<Solution, AnalysisError> {
    let meshed = MeshedModel::new(model, options)?;
    let length = meshed.poser.own_planes()?.length;
    Solution::solved(model, length, |length| meshed.solve(length))
}

/// A transient run with the wraparound, in step with one without.
struct March<'a> {
    model: &'a Model,
    progress: &'a Progress,
    length: f64,
    walled: Option<Transient>,
    unwalled: Transient,
}

impl<'a> March<'a> {
    fn start(model: &'a Model, options: &'a Options, start: &Start) -> Result<Self, AnalysisError> {
        let poser = Poser::new(model, options)?;
        let length = poser.own_planes()?.length;
        let begin = |length| -> Result<Transient, AnalysisError> {
            Ok(poser
                .problem(&poser.planes(length)?)?
                .transient(start.clone())?)
        };
        let (walled, unwalled) =
            rayon::join(|| (length > 0.0).then(|| begin(length)), || begin(0.0));
        Ok(Self {
            model,
            progress: &options.progress,
            length,
            walled: walled.transpose()?,
            unwalled: unwalled?,
        })
    }

    fn advance_to(
        &mut self,
        time: f64,
        history: Vec<Arc<State>>,
    ) -> Result<Solution, AnalysisError> {
        let total = self.model.transient.as_ref().map(|run| run.times.len() + 1);
        let report = |done| self.progress.report("Output times", done, total);
        report(history.len())?;
        let (walled, unwalled) = rayon::join(
            || self.walled.as_mut().map(|run| run.advance_to(time)),
            || self.unwalled.advance_to(time),
        );
        let mut solution =
            Solution::compared(self.model, self.length, unwalled?, walled.transpose()?);
        solution.history = history;
        solution.history.push(Arc::new(solution.state()));
        report(solution.history.len())?;
        Ok(solution)
    }
}
