//! Solves a model as it is described, steady or transient, and estimates the errors.

use meshing::{Mesher, Style};
use scenarios::Model;

use crate::accuracy::{Accuracy, Comparison, Reached, next_refine, of_given_mesh};
use crate::march::march;
use crate::meshed::MeshedModel;
use crate::options::LEAST_REFINE;
use crate::pose::Poser;
use crate::{AnalysisError, Options, Solution};

/// The steady flow, or the end of a transient run with its history.
pub fn solve(model: &Model, options: &Options) -> Result<Solution, AnalysisError> {
    solve_visiting(model, options, |_| Ok(()))
}

/// The same, with a call to `visit` at the start of a transient run and at each output time, since
/// their whole fields are not kept. To meet a tolerance, the run may start again on a finer mesh.
pub fn solve_visiting<E: From<AnalysisError>>(
    model: &Model,
    options: &Options,
    mut visit: impl FnMut(&Solution) -> Result<(), E>,
) -> Result<Solution, E> {
    let mut solution = on_one_mesh(model, options, &mut visit)?;
    while let Some(refine) = next_refine(&solution) {
        let options = Options {
            refine,
            ..options.clone()
        };
        solution = match model.transient {
            Some(_) => on_one_mesh(model, &options, &mut visit)?,
            // What was reached still stands if a finer mesh cannot be solved.
            None => match on_one_mesh(model, &options, |_| Ok(())) {
                Err(error @ AnalysisError::Cancelled(_)) => return Err(error.into()),
                Err(_) => break,
                Ok(finer) => finer,
            },
        };
    }
    Ok(solution)
}

fn on_one_mesh<E: From<AnalysisError>>(
    model: &Model,
    options: &Options,
    visit: impl FnMut(&Solution) -> Result<(), E>,
) -> Result<Solution, E> {
    let poser = Poser::new(model, options)?;
    // A mesh that is too large is refused before its coarser one is solved.
    poser.own_planes()?;
    let mut solution = match model.transient {
        Some(_) => transient(&poser, visit)?,
        None => steady(poser)?,
    };
    if let Accuracy::Within(tolerance) = options.accuracy {
        solution.tolerance = Some(Reached::new(tolerance, &solution));
    }
    Ok(solution)
}

fn steady(poser: Poser) -> Result<Solution, AnalysisError> {
    if poser.options.accuracy == Accuracy::Unstated {
        return MeshedModel::of(poser)?.solution();
    }
    if poser.mesher().is_none() {
        let mut solution = MeshedModel::of(poser)?.solution()?;
        solution.error = of_given_mesh(&solution);
        return Ok(solution);
    }
    let solve = |other| {
        let mut meshed = MeshedModel::of(other)?;
        Ok((meshed.solution()?.state(), meshed))
    };
    let (mut compared, mut start) = (None, None);
    if let Some((comparison, (state, meshed))) = other_mesh(&poser, false, solve)? {
        (compared, start) = (Some((comparison, state)), Some(meshed));
    }
    let mut meshed = MeshedModel::starting_from(poser, start)?;
    let mut solution = meshed.solution()?;
    if compared.is_none() {
        // Only now is a finer mesh worth its cost, since the model is known to solve.
        let finer = other_mesh(&meshed.poser, true, solve)?;
        compared = finer.map(|(comparison, (state, _))| (comparison, state));
    }
    solution.error = compared.map(|(comparison, state)| {
        comparison.errors(&solution.state(), &state, solution.head_scale())
    });
    Ok(solution)
}

fn transient<E: From<AnalysisError>>(
    poser: &Poser,
    visit: impl FnMut(&Solution) -> Result<(), E>,
) -> Result<Solution, E> {
    let other = match poser.options.accuracy {
        Accuracy::Unstated | Accuracy::Usual => None,
        Accuracy::Estimated | Accuracy::Within(_) => other_mesh(poser, false, |other| {
            let finer = Some(poser).filter(|own| own.options.refine > other.options.refine);
            march(&other, finer, |_| None, |_| Ok(())).map(|end| end.history)
        })?,
    };
    let estimate = |moment: &Solution| {
        let (comparison, history) = other.as_ref()?;
        let other = &history[moment.history.len()];
        Some(comparison.errors(&moment.state(), other, moment.head_scale()))
    };
    march(poser, None, estimate, visit)
}

/// What `solve` gives with elements twice the size or, if there is no such mesh, half the size.
/// `None` if that fails: the model's own mesh may still solve, and will say why if it does not.
fn other_mesh<T>(
    poser: &Poser,
    must_be_finer: bool,
    solve: impl FnOnce(Poser) -> Result<T, AnalysisError>,
) -> Result<Option<(Comparison, T)>, AnalysisError> {
    let (model, options) = (&poser.model, &poser.options);
    let (style, coarsest) = match poser.mesher().map(Mesher::style) {
        None => (Style::Sparing, 1.0),
        Some(Style::Fine) => (Style::Fine, 0.0),
        // Below this, the lines that the shape needs are all that is left.
        Some(style) => (style, LEAST_REFINE),
    };
    let comparison = Comparison {
        refine: options.refine,
        is_with_finer: must_be_finer || options.refine < 2.0 * coarsest,
        is_transient: model.transient.is_some(),
        style,
    };
    let other = options.finer(if comparison.is_with_finer { 2.0 } else { 0.5 });
    match Poser::at_any_refine(model, &other).and_then(solve) {
        Err(error @ AnalysisError::Cancelled(_)) => Err(error),
        outcome => Ok(outcome.ok().map(|solved| (comparison, solved))),
    }
}
