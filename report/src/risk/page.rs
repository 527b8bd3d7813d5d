//! The calculation note of a risk.

use analysis::calibrate::Posterior;
use analysis::risk::Risk;
use scenarios::uncertain::{Field, Input, Law};
use scenarios::{Criterion, ModelFile};

use super::{Text, charts};
use crate::exhibits::checks::title;
use crate::exhibits::{Drawings, inputs};
use crate::page::number::{plain, significant};
use crate::page::{Listing, Report, Verdict};

const SCOPE: &str = "The probability is that of missing the file's limits in steady flow, given the stated uncertainty. It is not \
    that of the dam's failure, nor one for each year. What [uncertain] leaves out is taken to be exact.";

const METHOD: &str = "Samples are scrambled Sobol' points, and the finite element solver decides each one. If misses are rare, \
    further samples are drawn towards them, and weighted. Spreads and shares come from the plain samples alone. \
    Where a load case sets an uncertain value, a factor or a standard deviation scatters about the case's value, and a range gives way to it.";

/// The report of an assessment of `file`.
pub fn page(file: &ModelFile, risk: &Risk) -> Report {
    let (name, text) = (file.document().path().display().to_string(), Text(risk));
    let mut report = inputs::open("Risk of missing a limit", &name, file);
    report.verdict(Verdict::Neutral, text.headline(), text.details().join(" "));
    if risk.probability.is_some() {
        report
            .table(&text.limits(), "The probability of missing each limit.")
            .paragraph(SCOPE);
    }

    add_uncertain(
        report.section("What is uncertain"),
        &risk.inputs,
        risk.posterior.as_ref(),
    );
    let drawings = Drawings::new(file, &risk.central);
    let mut section = drawings.main_section();
    section.equipotentials().water_table();
    let caption = drawings.main_title();
    report.figure(
        &section.figure,
        format!("{caption}, with every uncertain value at its median."),
    );

    if !risk.rankings.is_empty() {
        report.section("Which inputs matter");
    }
    for ranking in &risk.rankings {
        let caption = format!("Shares of the variance of {}.", text.subject(ranking));
        report.figure(&charts::shares(ranking), caption);
    }
    if !risk.lengths.is_empty() {
        let chart = charts::against_length(&risk.lengths, risk.central.length);
        report
            .section("Other wraparounds")
            .figure(&chart, charts::LENGTHS);
    }

    let is_limited = |criterion: &Criterion| {
        let mut limits = risk.cases.iter().flat_map(|case| &case.limits);
        *criterion == Criterion::Discharge || limits.any(|(limit, _)| limit.criterion == *criterion)
    };
    let distributions = Criterion::ALL
        .into_iter()
        .filter(is_limited)
        .filter_map(|own| {
            Some((
                charts::distribution(risk, own)?,
                format!("The spread of the {}.", title(own).to_lowercase()),
            ))
        });
    report
        .section("The spread of the results")
        .figures(distributions);
    for case in &risk.cases {
        report.table(&text.spreads(case), format!("Load case \"{}\".", case.name));
    }

    inputs::add_inputs(&mut report, file, &risk.central);
    report
        .section("Assumptions")
        .list(inputs::assumptions(&risk.central.model))
        .paragraph(METHOD);
    inputs::add_listing(&mut report, file);
    report
}

pub(super) fn add_uncertain(report: &mut Report, inputs: &[Input], posterior: Option<&Posterior>) {
    let header = ["Value", "Distribution", "In space"].into_iter();
    let mut table = Listing::new(header.chain(posterior.map(|_| "Given the readings (95%)")));
    for (index, input) in inputs.iter().enumerate() {
        let law = match input.law {
            Law::Lognormal { median, factor } => format!(
                "lognormal: median {}, factor {}",
                plain(median),
                plain(factor)
            ),
            Law::Normal { mean, sd } => format!("normal: mean {}, SD {}", plain(mean), plain(sd)),
            Law::Uniform { min, max, log } => {
                let kind = if log { "log-uniform" } else { "uniform" };
                format!("{kind}: from {} to {}", plain(min), plain(max))
            }
        };
        let space = input
            .field
            .map_or("one value".to_owned(), |Field { level, upright }| {
                format!(
                    "correlated over {} m level, {} m upright",
                    plain(level),
                    plain(upright)
                )
            });
        let fitted = posterior.map_or_default(|Posterior { mean, covariance }| {
            let end = |z: f64| {
                input
                    .law
                    .at(mean[index] + z * covariance[(index, index)].sqrt())
            };
            [-1.96, 1.96].map(|z| significant(end(z), 3)).join(" to ")
        });
        table.row([&input.path, &law, &space, &fitted]);
    }
    let joint = match posterior {
        None => "They are independent.",
        Some(_) => "Samples follow their fit to the readings, with its correlations.",
    };
    report.table(
        &table,
        format!("The uncertain values, in SI units. {joint}"),
    );
}
