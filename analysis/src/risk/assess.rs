//! One run, from the file to its [`Risk`].

use progress::Tally;
use scenarios::{Criterion, Limit, LoadCase, ModelFile};

use super::case::{scores, unsolved};
use super::lengths::against_length;
use super::record::{Record, Subject};
use super::sampler::{Budget, Sampler};
use super::scores::{Event, Events};
use super::simulator::Simulator;
use super::space::Draw;
use super::{
    CaseRisk, Probability, Ranking, Risk, RiskError, SAMPLING, Sample, Sampling, USUAL_SAMPLES,
};
use crate::accuracy::Accuracy;
use crate::{Options, Solution};

impl Risk {
    /// Samples a file's `[uncertain]`, and solves each sample in every load case.
    pub fn assess(
        file: &ModelFile,
        sampling: &Sampling,
        options: &Options,
    ) -> Result<Self, RiskError> {
        Self::assess_visiting(file, sampling, options, |_| Ok(()))
    }

    /// The same, with a call to `visit` for each sample in turn, since they are not kept.
    pub fn assess_visiting<E: From<RiskError>>(
        file: &ModelFile,
        sampling: &Sampling,
        options: &Options,
        mut visit: impl FnMut(&Sample) -> Result<(), E>,
    ) -> Result<Self, E> {
        let count = sampling.count()?;
        let simulator = Simulator::new(file, sampling, options)?;
        let (central, events) = central(&simulator.central, options)?;
        let (mut record, budget) = (Record::default(), budget(count, &events));
        let start =
            |task, total| Tally::start(&options.progress, task, total).map_err(RiskError::from);
        let mut tally = start(SAMPLING, budget.least)?;
        let mut judge = |draws: &[Draw]| {
            if record.samples == budget.least {
                tally = start("Rare misses", budget.guided)?;
            }
            let samples = (simulator.solve_all(draws, None, &tally)).map_err(RiskError::from)?;
            for sample in &samples {
                record.add(sample);
                visit(sample)?;
            }
            Ok::<_, E>(samples.iter().map(Sample::scores).collect())
        };
        let estimates = Sampler::new(simulator.space, &mut judge).estimate(&events, budget)?;
        Ok(Self::new(
            &simulator, record, &estimates, central, sampling, options,
        )?)
    }

    fn new(
        simulator: &Simulator,
        mut record: Record,
        estimates: &[Probability],
        central: Solution,
        sampling: &Sampling,
        options: &Options,
    ) -> Result<Self, RiskError> {
        let failures = std::mem::take(&mut record.failures);
        if let Some(reason) =
            (failures.first_failure.as_ref()).filter(|_| failures.failed == record.samples)
        {
            return Err(RiskError::AllFailed(reason.clone()));
        }
        let of = |event: Event| estimates[event.position()];
        let (any, of_limits) = (of(Event::Any), &estimates[Event::Limit(0).position()..]);
        let interval = [
            of(Event::Solved).interval[0].min(any.interval[0]),
            any.interval[1],
        ];
        let widest = [
            of(Event::Surely).interval[0].min(interval[0]),
            of(Event::Perhaps).interval[1].max(interval[1]),
        ];
        let rankings = rankings(simulator, &record, of_limits, options)?;
        let (samples, plain_samples) = (record.samples, record.plain);
        let mut remaining = of_limits.iter().copied();
        let cases = (simulator
            .central
            .load_cases
            .iter()
            .zip(record.into_spreads()))
        .map(|(case, quantities)| CaseRisk {
            name: case.name.clone(),
            limits: case.limits.iter().copied().zip(&mut remaining).collect(),
            quantities,
        });
        Ok(Self {
            inputs: simulator.inputs().to_vec(),
            posterior: sampling.posterior.clone(),
            seed: sampling.seed,
            samples,
            plain_samples,
            failures,
            probability: of_limits.first().map(|_| Probability { interval, ..any }),
            with_mesh_error: of_limits.first().map(|_| widest),
            cases: cases.collect(),
            rankings,
            lengths: match sampling.has_lengths {
                true => {
                    against_length(simulator, central.length, plain_samples, &options.progress)?
                }
                false => Vec::new(),
            },
            central,
        })
    }
}

fn budget(samples: Option<usize>, events: &Events) -> Budget {
    let (first, guided, least) = match samples {
        None => (USUAL_SAMPLES, 2 * USUAL_SAMPLES, USUAL_SAMPLES),
        Some(count) => (count - count / 2, count / 2, count),
    };
    let guided = if events.errors.is_empty() { 0 } else { guided };
    Budget {
        first,
        guided,
        least,
    }
}

/// The base case's solution, and each limit's mesh error, with every input at its median.
fn central(file: &ModelFile, options: &Options) -> Result<(Solution, Events), RiskError> {
    let (mut base, mut errors) = (None, Vec::new());
    let options = Options {
        accuracy: Accuracy::Usual,
        ..options.clone()
    };
    let is_needed = |case: &&LoadCase| case.name == LoadCase::BASE || !case.limits.is_empty();
    for case in file.load_cases.iter().filter(is_needed) {
        let solution =
            crate::solve(&case.model, &options).map_err(|cause| unsolved(case, cause))?;
        scores(case, &solution)?;
        errors.extend(
            case.limits
                .iter()
                .map(|&limit| mesh_error(&solution, limit).unwrap_or(0.0)),
        );
        base.get_or_insert(solution);
    }
    Ok((base.expect("a file has a base case"), Events { errors }))
}

/// That of a limit's score. Creep ratios and Sellmeijer's rule come from the geometry, and have none.
fn mesh_error(solution: &Solution, Limit { criterion, value }: Limit) -> Option<f64> {
    let errors = solution.error?;
    let (error, scale) = match criterion {
        Criterion::GradientReduction => (errors.reduction, Some(value)),
        Criterion::ContactGradient => (errors.contact_gradient, solution.value(criterion)),
        Criterion::TipGradient => (errors.tip_gradient, solution.value(criterion)),
        Criterion::ExitGradient => (errors.exit_gradient, solution.value(criterion)),
        Criterion::Discharge => (Some(errors.discharge), solution.value(criterion)),
        Criterion::Heave => (
            errors.heave_gradient,
            solution
                .safety()
                .heave
                .as_ref()
                .map(|own| own.largest_gradient),
        ),
        Criterion::CreepRatio | Criterion::Gap | Criterion::Piping => return None,
    };
    Some(error? / scale?).filter(|share| share.is_finite())
}

/// Of the limits whose results vary, that which is most often missed or else the nearest; then the discharge.
fn rankings(
    simulator: &Simulator,
    record: &Record,
    of_limits: &[Probability],
    options: &Options,
) -> Result<Vec<Ranking>, RiskError> {
    let (cases, redrawn) = (
        &simulator.central.load_cases,
        record.redrawn(simulator, &options.progress)?,
    );
    let ranking = |subject, case: &LoadCase, quantity| {
        let shares = record.importance(subject, simulator, &redrawn)?;
        Some(Ranking {
            case: case.name.clone(),
            quantity,
            shares,
        })
    };
    let limits = cases
        .iter()
        .flat_map(|case| case.limits.iter().map(move |limit| (case, limit.criterion)));
    let mut limits = Vec::from_iter(limits.zip(of_limits).enumerate().map(
        |(position, (limit, own))| {
            let (subject, seen) = (
                Subject::Score(position),
                own.value * f64::from(own.misses > 0),
            );
            ([-seen, record.clearance(subject)], subject, limit)
        },
    ));
    limits.sort_by(|([a, b], ..), ([c, d], ..)| a.total_cmp(c).then(b.total_cmp(d)));
    let governing = limits
        .into_iter()
        .find_map(|(_, subject, (case, criterion))| ranking(subject, case, criterion));
    let is_ranked =
        |own: &Ranking| own.quantity == Criterion::Discharge && own.case == LoadCase::BASE;
    let discharge = ranking(Subject::Discharge, &cases[0], Criterion::Discharge)
        .filter(|_| !governing.as_ref().is_some_and(is_ranked));
    Ok(governing.into_iter().chain(discharge).collect())
}
