//! A transient run with the wraparound, in step with one without.

use std::sync::Arc;

use fem3d::Transient;

use crate::accuracy::Errors;
use crate::pose::Poser;
use crate::{AnalysisError, Solution};

/// The end of the run. At its start and at each output time, the errors are an `estimate` from the
/// solution, whose history stops just before it; then that is visited. A `finer` mesh, with which
/// this one is to be compared, chooses how conductivity is averaged.
pub(crate) fn march<E: From<AnalysisError>>(
    poser: &Poser,
    finer: Option<&Poser>,
    estimate: impl Fn(&Solution) -> Option<Errors>,
    mut visit: impl FnMut(&Solution) -> Result<(), E>,
) -> Result<Solution, E> {
    let (model, options) = (&poser.model, &poser.options);
    let run = model.transient.as_ref().expect("the model is transient");
    let length = poser.own_planes()?.length;
    let begin = |length| -> Result<Transient, AnalysisError> {
        let pose = |poser: &Poser| poser.problem(&poser.planes(length)?);
        let (problem, finer) = (pose(poser)?, finer.map(pose).transpose()?);
        let transient =
            problem.transient_like(finer.as_ref().unwrap_or(&problem), run.start.clone())?;
        // The steps' error then falls with the mesh's, and is part of the change between two meshes.
        Ok(transient.with_shorter_steps(options.refine.sqrt()))
    };
    let (walled, unwalled) = rayon::join(|| (length > 0.0).then(|| begin(length)), || begin(0.0));
    let (mut walled, mut unwalled) = (walled.transpose()?, unwalled?);

    let report = |done| (options.progress).report("Output times", done, Some(run.times.len() + 1));
    let mut advance_to = |time: f64, history: Vec<_>| -> Result<Solution, AnalysisError> {
        report(history.len())?;
        let (with, without) = rayon::join(
            || walled.as_mut().map(|run| run.advance_to(time)),
            || unwalled.advance_to(time),
        );
        let mut solution = Solution::compared(model, length, without?, with.transpose()?);
        (solution.refine, solution.history) = (options.refine, history);
        solution.error = estimate(&solution);
        solution.history.push(Arc::new(solution.state()));
        report(solution.history.len())?;
        Ok(solution)
    };
    let mut solution = advance_to(0.0, Vec::new())?;
    visit(&solution)?;
    for &time in &run.times {
        solution = advance_to(time, solution.history)?;
        visit(&solution)?;
    }
    Ok(solution)
}
